//! What the index keeps of a document to show a hit. It is read in place, since few of a table's
//! columns match.

use std::io;

use serde::{Deserialize, Serialize};

use crate::text::fold_into;
use crate::{Document, Error};

#[derive(Serialize, Deserialize)]
pub struct Stored<'a> {
    pub name: &'a str,
    pub comment: &'a str,
    /// Each column's name and comment, run together.
    texts: &'a [u8],
    /// The same as [`fold_into`] gives them, with a space after each.
    pub folded: &'a [u8],
    columns: Vec<Ends>,
}

/// Where a column's parts end.
#[derive(Serialize, Deserialize)]
struct Ends {
    name: usize,
    comment: usize,
    folded: usize,
}

impl<'a> Stored<'a> {
    pub fn encode(document: &Document) -> io::Result<Vec<u8>> {
        let (mut texts, mut folded, mut columns) = (String::new(), String::new(), Vec::new());
        for column in &document.columns {
            let [name, comment] = [&column.name, &column.comment].map(|text| {
                texts.push_str(text);
                fold_into(&mut folded, text);
                folded.push(' ');
                texts.len()
            });
            let folded = folded.len();
            columns.push(Ends {
                name,
                comment,
                folded,
            });
        }
        let stored = Stored {
            name: &document.name,
            comment: &document.comment,
            texts: texts.as_bytes(),
            folded: folded.as_bytes(),
            columns,
        };
        let mut bytes = postcard::to_stdvec(&stored).map_err(io::Error::other)?;
        bytes.extend((bytes.len() as u32).to_le_bytes());
        Ok(bytes)
    }

    /// Takes a document as it is stored, which ends with its only stored value. Tantivy's own
    /// decoding copies byte by byte, and would take a fifth of a search.
    pub fn decode(document: &'a [u8]) -> Result<Self, Error> {
        let value = document.split_last_chunk().and_then(|(rest, length)| {
            rest.get(
                rest.len()
                    .checked_sub(u32::from_le_bytes(*length) as usize)?..,
            )
        });
        postcard::from_bytes(value.unwrap_or_default())
            .map_err(|error| Error::Corrupt(error.to_string()))
    }

    /// The column to which this byte of `folded` belongs.
    pub fn column_at(&self, byte: usize) -> usize {
        self.columns.partition_point(|ends| ends.folded <= byte)
    }

    /// A column's name and comment.
    pub fn column(&self, at: usize) -> [&'a str; 2] {
        let start = at
            .checked_sub(1)
            .map_or(0, |last| self.columns[last].comment);
        let Ends { name, comment, .. } = self.columns[at];
        [start..name, name..comment].map(|range| str::from_utf8(&self.texts[range]).unwrap_or(""))
    }

    pub fn column_count(&self) -> usize {
        self.columns.len()
    }
}
