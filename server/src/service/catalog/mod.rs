//! How a change of jobs becomes facts.
//!
//! Before the transaction, the [`Planner`] has the linker resolve the jobs and all that they
//! affect, and encodes the rows. Inside it, [`Plan::apply`] closes the old facts and opens the new.

mod apply;
mod facts;
mod identity;
mod planner;
mod renames;

use std::collections::BTreeMap;
use std::sync::Arc;

use catchment_jobs::Job;

use crate::api::{JobName, JobOutcome, JobStatus};
use crate::store::assets::AssetRow;
use crate::store::resolutions::Encoded;
pub use catchment_model::LAYERS;
pub use facts::Facts;
pub use identity::asset_row;
pub use planner::Planner;
pub use renames::Renames;

/// Jobs that another version resolved are resolved again.
pub const ANALYZER: &str = env!("CARGO_PKG_VERSION");

pub type Edits = BTreeMap<JobName, Edit>;

pub enum Edit {
    Put(Arc<Job>),
    Retire,
    /// Resolves the stored text again.
    Reanalyze,
}

/// All that a change of jobs will write.
#[derive(Default)]
pub struct Plan {
    /// One for each edit.
    pub outcomes: Vec<JobOutcome>,
    jobs: BTreeMap<JobName, JobPlan>,
    /// The datasets whose definition changes, without their ids.
    definitions: Vec<AssetRow>,
    renames: Arc<renames::Renames>,
    /// The names whose facts may now belong under another name.
    rebound: Vec<String>,
}

/// With neither a text nor a resolution, the job is retired.
#[derive(Default)]
struct JobPlan {
    text: Option<Text>,
    resolved: Option<Resolved>,
}

struct Text {
    /// Under which its runs may be reported.
    names: Vec<String>,
    digest: String,
    fingerprint: String,
    body: Vec<u8>,
}

struct Resolved {
    status: JobStatus,
    encoded: Encoded,
    facts: facts::Facts,
}
