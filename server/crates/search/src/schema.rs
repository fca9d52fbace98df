//! The index's fields, and how a document fills them.

use tantivy::TantivyDocument;
use tantivy::schema::{
    FAST, Field, INDEXED, IndexRecordOption, STORED, Schema, TextFieldIndexing, TextOptions,
};

use crate::Document;
use crate::text::{pair_term, plain_name, split_name, units, whole_term};

pub const ID: &str = "id";
/// The boost, and below it how short the name is.
pub const STANDING: &str = "standing";

/// Nobody types a text of more units in full.
const MAX_WHOLE_UNITS: usize = 32;

#[derive(Clone, Copy)]
pub struct Fields {
    pub id: Field,
    pub standing: Field,
    pub stored: Field,
    pub facet: Field,
    pub full_name: Field,
    /// The name without its source, and without its schema.
    pub short_name: Field,
    pub name: Field,
    pub schema: Field,
    pub comment: Field,
    pub column_name: Field,
    pub column_comment: Field,
}

impl Fields {
    pub fn build() -> (Schema, Self) {
        let indexed = |tokenizer| {
            let indexing = TextFieldIndexing::default()
                .set_tokenizer(tokenizer)
                .set_fieldnorms(false)
                .set_index_option(IndexRecordOption::Basic);
            TextOptions::default().set_indexing_options(indexing)
        };
        let mut schema = Schema::builder();
        let fields = Self {
            id: schema.add_u64_field(ID, INDEXED | FAST),
            standing: schema.add_u64_field(STANDING, FAST),
            stored: schema.add_text_field("stored", STORED),
            facet: schema.add_text_field("facet", indexed("raw")),
            full_name: schema.add_text_field("full_name", indexed("raw")),
            short_name: schema.add_text_field("short_name", indexed("raw")),
            name: schema.add_text_field("name", indexed("whitespace")),
            schema: schema.add_text_field("schema", indexed("whitespace")),
            comment: schema.add_text_field("comment", indexed("whitespace")),
            column_name: schema.add_text_field("column_name", indexed("whitespace")),
            column_comment: schema.add_text_field("column_comment", indexed("whitespace")),
        };
        (schema.build(), fields)
    }

    pub fn fill(&self, document: &Document) -> std::io::Result<TantivyDocument> {
        let mut filled = TantivyDocument::default();
        filled.add_u64(self.id, document.id);
        filled.add_u64(self.standing, standing(document));
        filled.add_text(self.stored, serde_json::to_string(document)?);
        for (key, value) in &document.facets {
            filled.add_text(self.facet, facet_term(key, value));
        }

        let full_name = plain_name(&document.name);
        let (schema, name) = split_name(&full_name);
        filled.add_text(self.full_name, &full_name);
        filled.add_text(self.short_name, name);
        if let Some((_, schema)) = schema.split_once(':') {
            filled.add_text(self.short_name, format!("{schema}.{name}"));
        }

        let comments = document.keywords.iter().chain([&document.comment]);
        let columns = || document.columns.iter();
        filled.add_text(self.name, terms([name]));
        filled.add_text(self.schema, terms([schema]));
        filled.add_text(self.comment, terms(comments));
        filled.add_text(self.column_name, terms(columns().map(|c| &c.name)));
        filled.add_text(self.column_comment, terms(columns().map(|c| &c.comment)));
        Ok(filled)
    }
}

fn standing(document: &Document) -> u64 {
    let shortness = 255 - document.name.chars().count().min(255) as u64;
    u64::from(document.boost.min(100)) << 8 | shortness
}

pub fn boost_of(standing: u64) -> u32 {
    (standing >> 8) as u32
}

pub fn facet_term(key: &str, value: &str) -> String {
    format!("{key}\u{1f}{value}")
}

/// All the terms of these texts, with spaces between them.
fn terms(texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut terms = String::new();
    let mut add = |term: &str| {
        terms.push_str(term);
        terms.push(' ');
    };
    for text in texts {
        let units = units(text.as_ref());
        units.iter().for_each(|unit| add(&unit.text));
        units.windows(2).for_each(|pair| add(&pair_term(pair)));
        if (1..=MAX_WHOLE_UNITS).contains(&units.len()) {
            add(&whole_term(&units));
        }
    }
    terms
}
