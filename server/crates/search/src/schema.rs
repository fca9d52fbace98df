//! The index's fields, and how a document fills them.

use foldhash::HashMap;
use smol_str::SmolStr;
use tantivy::TantivyDocument;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions,
};

use crate::Document;
use crate::stored::Stored;
use crate::text::{pair_term, plain_name, split_name, units, whole_term};

pub const ID: &str = "id";
/// The boost, and below it how short the name is.
pub const STANDING: &str = "standing";
/// All of a document's facets as one value, in JSON. Few documents differ in it.
pub const FACETS: &str = "facets";
/// The name, with paths after all else.
pub const LISTING: &str = "listing";

/// Nobody types a text of more units in full.
const MAX_WHOLE_UNITS: usize = 32;

/// Where a document has a term. The best place is stored as the term's frequency, so that one list
/// of postings serves for all.
#[derive(Clone, Copy)]
enum Place {
    SchemaOrColumnComment = 1,
    ColumnName,
    Comment,
    Name,
}

/// By a term's frequency.
pub const IMPORTANCE: [u8; 5] = [0, 3, 4, 10, 14];

#[derive(Clone, Copy)]
pub struct Fields {
    pub id: Field,
    standing: Field,
    facets: Field,
    listing: Field,
    stored: Field,
    pub full_name: Field,
    /// The name without its source, and without its schema.
    pub short_name: Field,
    pub words: Field,
}

impl Fields {
    pub fn build() -> (Schema, Self) {
        let indexed = |tokenizer| {
            let indexing = TextFieldIndexing::default()
                .set_tokenizer(tokenizer)
                .set_fieldnorms(false)
                .set_index_option(IndexRecordOption::WithFreqs);
            TextOptions::default().set_indexing_options(indexing)
        };
        let mut schema = Schema::builder();
        let fields = Self {
            id: schema.add_u64_field(ID, INDEXED | FAST),
            standing: schema.add_u64_field(STANDING, FAST),
            facets: schema.add_text_field(FACETS, FAST),
            listing: schema.add_text_field(LISTING, FAST),
            stored: schema.add_bytes_field("stored", STORED),
            full_name: schema.add_text_field("full_name", indexed("raw")),
            short_name: schema.add_text_field("short_name", indexed("raw")),
            words: schema.add_text_field("words", indexed("whitespace")),
        };
        (schema.build(), fields)
    }

    pub fn fill(&self, document: &Document) -> std::io::Result<TantivyDocument> {
        let mut filled = TantivyDocument::default();
        filled.add_u64(self.id, document.id);
        filled.add_u64(self.standing, standing(document));
        filled.add_text(self.facets, serde_json::to_string(&document.facets)?);
        filled.add_bytes(self.stored, &Stored::encode(document)?);

        let full_name = plain_name(&document.name);
        let (schema, name) = split_name(&full_name);
        let is_path = u8::from(full_name.contains('/'));
        filled.add_text(self.listing, format!("{is_path}{full_name}"));
        filled.add_text(self.full_name, &full_name);
        filled.add_text(self.short_name, name);
        if let Some((_, schema)) = schema.split_once(':') {
            filled.add_text(self.short_name, format!("{schema}.{name}"));
        }

        let mut words = Words::default();
        words.add(name, Place::Name);
        for text in document.keywords.iter().chain([&document.comment]) {
            words.add(text, Place::Comment);
        }
        words.add(schema, Place::SchemaOrColumnComment);
        for column in &document.columns {
            words.add(&column.name, Place::ColumnName);
            words.add(&column.comment, Place::SchemaOrColumnComment);
        }
        filled.add_text(self.words, words.spelled());
        Ok(filled)
    }
}

fn standing(document: &Document) -> u64 {
    let shortness = 255 - document.name.chars().count().min(255) as u64;
    u64::from(document.boost.min(100)) << 8 | shortness
}

pub fn boost_of(standing: u16) -> u32 {
    u32::from(standing >> 8)
}

#[derive(Default)]
struct Words(HashMap<SmolStr, usize>);

impl Words {
    fn add(&mut self, text: &str, place: Place) {
        let units = units(text);
        let singles = units.iter().map(|unit| unit.text.clone());
        let is_short = (1..=MAX_WHOLE_UNITS).contains(&units.len());
        let whole = is_short.then(|| whole_term(&units));
        for term in singles.chain(units.windows(2).map(pair_term)).chain(whole) {
            let best = self.0.entry(term).or_default();
            *best = (*best).max(place as usize);
        }
    }

    /// Each term as often as its place says, with spaces between them.
    fn spelled(&self) -> String {
        let mut text = String::new();
        for (term, &times) in &self.0 {
            (0..times).for_each(|_| text.extend([term, " "]));
        }
        text
    }
}
