//! What the adapter asks of the service, and what it hands back to be written.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Dataset, Definition, Name, Step, StepKind};
use serde_json::Value;

use crate::error::Result;
use crate::guid::Guid;
use crate::json::Object;
use crate::record::{Anchor, Link, Record};
use crate::types::TypeDef;

/// Datasets are named as in Catchment's API. No answer has an order, unless it is a page.
pub trait Source {
    /// Tells this database's derived GUIDs from those of another.
    fn instance(&self) -> u32;
    fn records(&self, wanted: Records) -> Result<Vec<Record>>;
    fn links(&self, wanted: Links) -> Result<Vec<Link>>;
    fn assets(&self, wanted: Assets) -> Result<Vec<Asset>>;
    /// Each source and schema that holds a table.
    fn schemas(&self) -> Result<Vec<(Name, Name)>>;
    /// Without the flows of the jobs that were published from entities.
    fn flows_into(&self, datasets: &[Name]) -> Result<Vec<Flow>>;
    /// The targets of the flows out of these, without those of published jobs.
    fn readers(&self, datasets: &[Name]) -> Result<Vec<Name>>;
    /// None if there is no such asset.
    fn marks(&self, asset: &Anchor) -> Option<Marks>;
    /// Whether the asset has the tag, as its own or inherited.
    fn carries(&self, asset: &Anchor, tag: &str) -> bool;
    /// The datasets and columns on which one of these tags was set.
    fn tagged(&self, tags: &BTreeSet<Name>) -> Vec<(Name, Option<Name>)>;
    /// The datasets and columns that are bound to a term.
    fn bound(&self, term: &str) -> Vec<(Name, Option<Name>)>;
    fn entry(&self, id: &str) -> Option<Entry>;
    fn entries(&self) -> Vec<Entry>;
    /// The source, other than the default one, that has this cluster as an alias.
    fn source_named(&self, cluster: &str) -> Result<Option<Name>>;
    /// Whether the caller may see the asset. Without a name: whether they may see them all.
    fn sees(&self, asset: Option<&str>) -> bool;
    /// Masks the passwords in an attribute's value.
    fn remove_secrets(&self, name: &str, value: &mut String);
    /// The audit events of an entity and, if given, of its asset: the latest first, from `start`.
    fn events(
        &self,
        guid: &str,
        asset: Option<&Anchor>,
        start: Option<i64>,
        count: usize,
    ) -> Result<Vec<PastEvent>>;
}

pub enum Records<'a> {
    Guids(&'a [Guid]),
    Keys(&'a [i64]),
    /// Those with these homes, and those whose GUID was derived from one of these assets.
    Homes(&'a [Name], &'a [i64]),
    /// The next of one type, in order of GUID.
    Page {
        type_name: &'a str,
        after: &'a str,
        size: usize,
    },
    Classified,
}

pub enum Links<'a> {
    Guid(&'a str),
    At(&'a [Guid]),
    AnyOfType(&'a str),
}

pub enum Assets<'a> {
    Names(&'a [Name]),
    Ids(&'a [i64]),
    InSchema(&'a Dataset),
    /// The next in order of name. Some of those that the sieve does not let through may be there.
    Page {
        after: &'a str,
        sieve: Sieve<'a>,
        size: usize,
    },
}

/// What a dataset must hold for a wanted entity to be derived from it. Deriving is far dearer.
#[derive(Clone, Copy, Default)]
pub struct Sieve<'a> {
    /// In its name, in any ASCII case.
    pub in_name: &'a str,
    /// In any case, in its name, its definition, its marks, or a record that is stored for it.
    pub in_texts: &'a str,
    /// Whether `in_texts` stands there with no ASCII letter, digit or `_` beside it.
    pub is_whole_word: bool,
    /// Whether `in_texts` may also be in a flow into it, or in the name of that flow's job.
    pub or_in_flows: bool,
}

pub struct Asset {
    pub id: i64,
    pub dataset: Dataset,
    pub definition: Option<Definition>,
    /// When its definition last changed, in milliseconds.
    pub time: i64,
}

/// What one statement carries from one dataset to another.
pub struct Flow {
    pub source: Name,
    pub target: Name,
    /// `project/name`.
    pub job: String,
    pub statement: StepKind,
    pub columns: Vec<ColumnFlow>,
}

pub struct ColumnFlow {
    pub from: Name,
    pub to: Name,
    /// None if the value is passed on as it is.
    pub expression: Option<String>,
}

/// What people have said of an asset.
#[derive(Default)]
pub struct Marks {
    pub tags: Vec<Tag>,
    pub terms: Vec<String>,
    pub labels: BTreeSet<String>,
    pub properties: Object,
    pub description: Option<String>,
    pub owner: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tag {
    pub name: Name,
    pub attributes: Object,
    pub propagates: bool,
}

/// A term or a category of our glossary. A category without a parent is what Atlas calls a glossary.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    pub id: String,
    pub is_term: bool,
    pub name: String,
    pub description: String,
    pub parents: Vec<String>,
    pub tags: Vec<Name>,
    /// A term's abbreviation, which search should know.
    pub abbreviation: Option<String>,
}

pub struct PastEvent {
    pub sequence: i64,
    pub time: i64,
    pub actor: String,
    pub action: String,
    /// JSON.
    pub state: String,
}

/// All that one request changes.
#[derive(Default)]
pub struct Changes {
    /// None removes one. A classification is also a tag.
    pub types: BTreeMap<Name, Option<TypeDef>>,
    pub removed_tags: Vec<Name>,
    pub rows: Vec<Row>,
    /// Those of `rows` that may be stored already, and those that are purged.
    pub replaced: Vec<Guid>,
    pub links: Vec<Link>,
    pub removed_links: Vec<Guid>,
    /// By name. None retires one.
    pub jobs: BTreeMap<String, Option<Publication>>,
    pub marks: Vec<Mark>,
    pub events: Vec<Event>,
    /// Whether it does what only a steward may, beyond reporting entities.
    pub is_curation: bool,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.events.is_empty()
    }
}

pub struct Row {
    pub record: Record,
    pub home: Option<Name>,
    /// The asset that its GUID was derived from.
    pub origin: Option<i64>,
    pub keys: Vec<i64>,
}

/// What an entity says about the warehouse, as the content of a job.
#[derive(Default)]
pub struct Publication {
    pub definition: Option<Definition>,
    pub steps: Vec<Step>,
    /// A process's query, for display.
    pub text: Option<String>,
}

pub enum Mark {
    SetTag(Anchor, Tag),
    UnsetTag(Anchor, Name),
    /// A JSON merge patch of `description`, `labels` and `properties`.
    Describe(Anchor, Object),
    Bind {
        asset: Anchor,
        term: String,
        is_bound: bool,
    },
    PutEntry(Entry),
    RemoveEntry(Entry),
}

pub struct Event {
    pub action: &'static str,
    /// A GUID, or the name of a type.
    pub subject: String,
    pub dataset: Option<Name>,
    pub before: Option<Value>,
    pub after: Option<Value>,
}
