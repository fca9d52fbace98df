//! The requests and replies of the REST API. `openapi.yaml` is generated from them, so their
//! comments are its descriptions.

mod access;
mod accounts;
mod assets;
mod audit;
mod bulk;
mod differences;
mod glossary;
mod impact;
mod incidents;
mod jobs;
mod lineage;
mod lint;
mod policies;
mod profiles;
mod quality;
mod reports;
mod runs;
mod sources;
mod tags;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

pub use access::*;
pub use accounts::*;
pub use assets::*;
pub use audit::*;
pub use bulk::*;
pub use differences::*;
pub use glossary::*;
pub use impact::*;
pub use incidents::*;
pub use jobs::*;
pub use lineage::*;
pub use lint::*;
pub use policies::*;
pub use profiles::*;
pub use quality::*;
pub use reports::*;
pub use runs::*;
pub use sources::*;
pub use tags::*;

/// The number of a change. They count from 1 and have no gaps.
pub type Revision = i64;

/// An error, as in RFC 9457.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Problem {
    pub status: u16,
    pub title: String,
    pub detail: String,
}

/// The reply to a write. It is on disk, and every later read sees it.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Written {
    pub revision: i64,
}

/// How many things have one value.
#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Count {
    pub name: String,
    pub count: i64,
}
