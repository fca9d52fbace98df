//! Apache Atlas's model and protocols, over Catchment's own. Nothing here does IO.
//!
//! A [`View`] answers one request. It shows our assets, jobs, tags and glossary as Atlas's entities,
//! together with the entities that were reported to it, and reads both through a [`Source`]. What it
//! writes comes out as [`Changes`]: jobs and marks for our model, and rows for what only Atlas has.

mod error;
mod guid;
mod hook;
mod json;
mod lineage;
mod naming;
mod present;
mod propagation;
mod record;
mod rest;
mod search;
mod source;
mod transfer;
mod types;
mod view;
mod wire;
mod write;

pub use error::{Code, Error, Result};
pub use guid::Guid;
pub use hook::{Envelope, MAX_MESSAGE_BYTES, Message, Part, read_envelopes};
pub use record::{Anchor, Link, Record};
pub use rest::{Need, Reply, Request};
pub use search::parse_dsl;
pub use source::{
    Asset, Assets, Changes, ColumnFlow, Entry, Event, Flow, Links, Mark, Marks, PastEvent,
    Publication, Records, Row, Sieve, Source, Tag,
};
pub use transfer::{Archive, MAX_ZIP_BYTES, Report, check_options};
pub use types::{Category, TagType, TypeDef, Types};
pub use view::View;
