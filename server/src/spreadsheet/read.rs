//! Reads CSV as spreadsheets save it and people type it.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};
use encoding_rs::Encoding;

use super::is_formula;
use crate::error::{Error, Result};

/// How many rows of titles and notes may stand above the header.
const MAX_PREAMBLE: usize = 20;

pub fn decode<'a>(bytes: &'a [u8], encoding: Option<&str>) -> Result<Cow<'a, str>> {
    let label = encoding.unwrap_or("utf-8");
    let encoding = Encoding::for_label(label.as_bytes());
    let encoding = encoding.ok_or_else(|| Error::Invalid(format!("{label} is not an encoding")))?;
    match encoding.decode(bytes) {
        (text, _, false) if !text.contains('\0') => Ok(text),
        _ => Err(Error::Invalid(format!(
            "the file is not {label} text; save it as CSV UTF-8, or name its encoding, as in encoding=gbk"
        ))),
    }
}

pub struct Table {
    /// In lower case, with `_` between words.
    pub header: Vec<String>,
    /// Those that are not blank, each with its line. Cells are trimmed.
    pub rows: Vec<(usize, Vec<String>)>,
}

impl Table {
    /// The header is the first row that has the cell `key`, with any of the usual separators.
    pub fn read(text: &str, key: &str, max_rows: usize) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let records = |delimiter| {
            let mut builder = ReaderBuilder::new();
            builder
                .has_headers(false)
                .flexible(true)
                .delimiter(delimiter);
            builder.from_reader(text.as_bytes()).into_records()
        };
        let is_header = |row: &StringRecord| row.iter().any(|cell| heading(cell) == key);
        let find = |&delimiter: &u8| {
            let mut rows = records(delimiter);
            let header = rows.by_ref().take(MAX_PREAMBLE).flatten().find(is_header)?;
            Some((header, rows))
        };
        let (header, rest) = b",;\t|".iter().find_map(find).ok_or_else(|| {
            Error::Invalid(format!(
                "no row near the top is a header with the column {key}"
            ))
        })?;
        let mut sheet = Self {
            header: header.iter().map(heading).collect(),
            rows: Vec::new(),
        };
        let mut last = (0, "");
        for row in rest {
            let row = row.map_err(|error| Error::Invalid(error.to_string()))?;
            // A position lies before the empty lines that were skipped.
            let (line, start) = row.position().map_or((0, 0), |at| (at.line(), at.byte()));
            let rest = text.get(start as usize..).unwrap_or_default();
            last = (
                line as usize + rest.len() - rest.trim_start_matches('\n').len(),
                rest,
            );
            let cells = Vec::from_iter(row.iter().map(|cell| from_text(cell.trim()).to_owned()));
            if cells.iter().any(|cell| !cell.is_empty()) {
                sheet.rows.push((last.0, cells));
            }
            if sheet.rows.len() > max_rows {
                return Err(Error::TooLarge(format!("a file may have {max_rows} rows")));
            }
        }
        // The reader lets a quote that is never closed swallow the rest of the file.
        let (line, rest) = last;
        if rest.trim().contains('\n') && rest.matches('"').count() % 2 == 1 {
            return Err(Error::Invalid(format!(
                "line {line}: a quote is not closed"
            )));
        }
        Ok(sheet)
    }
}

fn heading(cell: &str) -> String {
    cell.trim()
        .trim_matches('"')
        .to_lowercase()
        .replace([' ', '-'], "_")
}

/// Undoes what keeps a written cell from being run.
fn from_text(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| is_formula(rest))
        .unwrap_or(cell)
}
