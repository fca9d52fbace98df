//! The search index over assets, in English and Chinese.
//!
//! It is a projection of the database: [`SearchIndex::open`] tells the revision that it has
//! reached, or that it must be made again with [`SearchIndex::create`].
//!
//! A score depends on the query and the asset alone, never on statistics of the whole index. So an
//! index that was updated ranks as a rebuilt one does, and a hidden asset leaves no trace.

mod highlight;
mod index;
mod postings;
mod rank;
mod schema;
mod score;
mod segment;
mod stored;
mod text;

pub use highlight::{ColumnHit, Marked};
pub use index::SearchIndex;

/// The longest query, in characters.
pub const MAX_QUERY_CHARS: usize = 512;

/// What is searched of one asset. A table's columns are part of the table's document.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Document {
    pub id: u64,
    /// The full name: `schema.table` or `source:schema.table`.
    pub name: String,
    pub comment: String,
    /// Other words that find it, such as a description or glossary terms.
    pub keywords: Vec<String>,
    pub columns: Vec<ColumnText>,
    /// Keys and values to filter and count by, such as `("kind", "table")`. A key may repeat.
    pub facets: Vec<(String, String)>,
    /// From 0 to 100: how many percent to add to its score, for being much used or certified.
    pub boost: u8,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ColumnText {
    pub name: String,
    pub comment: String,
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// A text with nothing but spaces lists every asset, by boost and then by name.
    pub text: &'a str,
    /// An asset must have, for each key here, one of the values given for it.
    pub filters: &'a [(String, String)],
    /// The facet keys whose values to count among the matches.
    pub facets: &'a [&'a str],
    /// An asset that this refuses is absent from hits, the total and the counts.
    pub is_visible: Option<&'a dyn Fn(u64) -> bool>,
    /// Percent to add to an asset's own boost, for what changes too often to be indexed.
    pub boost: Option<&'a dyn Fn(u64) -> u8>,
    pub offset: usize,
    pub limit: usize,
}

impl<'a> Query<'a> {
    /// The first 20 hits for `text`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            filters: &[],
            facets: &[],
            is_visible: None,
            boost: None,
            offset: 0,
            limit: 20,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub hits: Vec<Hit>,
    /// How many assets match, on all pages.
    pub total: usize,
    /// By key, and within a key the most frequent value first.
    pub facets: Vec<FacetCount>,
    /// Nothing matched as typed, so these match with one typo.
    pub has_typo: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hit {
    pub id: u64,
    pub name: Marked,
    pub comment: Marked,
    /// The columns that match, best first.
    pub columns: Vec<ColumnHit>,
    pub facets: Vec<(String, String)>,
    pub score: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FacetCount {
    pub key: String,
    pub value: String,
    pub count: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no search index")]
    Missing,
    #[error("the search index is damaged or of another version: {0}")]
    Corrupt(String),
    #[error("another process is using the search index")]
    Locked,
    #[error("a search has at most {MAX_QUERY_CHARS} characters")]
    QueryTooLong,
    #[error("the search index failed: {0}")]
    Index(#[from] tantivy::TantivyError),
    #[error("the search index failed: {0}")]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Whether [`SearchIndex::create`] and indexing everything again is the cure.
    pub fn needs_rebuild(&self) -> bool {
        matches!(self, Self::Missing | Self::Corrupt(_))
    }
}
