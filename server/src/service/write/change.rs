use super::Commit;
use crate::api::RunReport;
use crate::error::Result;
use crate::service::Permission;
use crate::service::access::AccessEdit;
use crate::service::accounts::AccountChange;
use crate::service::atlas::AtlasChange;
use crate::service::catalog::{Edit, Edits, Plan};
use crate::service::governance::{Curation, DRAWN_PROJECT};
use crate::service::quality::QualityChange;
use crate::service::runs;
use crate::service::sources::SourceChange;
use crate::store::log::Topic;

/// Everything that can be changed. A new kind of change is a variant here, and an `apply` beside
/// its use case that checks what it relies on, writes its rows and records its events.
pub enum Change {
    Access(Vec<AccessEdit>),
    Accounts(AccountChange),
    Atlas(Box<AtlasChange>),
    Curation(Curation),
    Jobs(Edits),
    Quality(QualityChange),
    Runs(Vec<RunReport>),
    Source(SourceChange),
}

impl Change {
    pub fn permission(&self) -> Permission {
        match self {
            Self::Access(_) => Permission::Administer,
            Self::Accounts(AccountChange::SetOwnPassword { .. }) => Permission::SignedIn,
            Self::Accounts(_) => Permission::Administer,
            Self::Atlas(change) => change.permission,
            Self::Curation(_) => Permission::Edit,
            Self::Jobs(edits) if edits.keys().any(|job| job.project == DRAWN_PROJECT) => {
                Permission::Edit
            }
            Self::Jobs(edits) if edits.values().all(|edit| matches!(edit, Edit::Put(_))) => {
                Permission::Report
            }
            Self::Jobs(_) => Permission::Edit,
            Self::Quality(change) => change.permission(),
            Self::Runs(_) => Permission::Report,
            Self::Source(_) => Permission::Administer,
        }
    }

    pub fn topic(&self) -> Topic {
        match self {
            Self::Access(_) => Topic::Access,
            Self::Accounts(_) => Topic::Accounts,
            Self::Atlas(_) | Self::Curation(_) | Self::Jobs(_) => Topic::Catalog,
            Self::Quality(_) => Topic::Quality,
            Self::Runs(_) => Topic::Runs,
            Self::Source(_) => Topic::Sources,
        }
    }

    /// The jobs to analyse before the transaction begins.
    pub(super) fn edits(&self) -> Option<&Edits> {
        match self {
            Self::Jobs(edits) => Some(edits),
            Self::Atlas(change) => Some(&change.jobs).filter(|edits| !edits.is_empty()),
            _ => None,
        }
    }

    /// Runs inside the transaction, with the head locked. An error takes back all that it wrote.
    /// `plan` is the analysis of [`Self::edits`].
    pub(super) async fn apply(&self, commit: &mut Commit, plan: Plan) -> Result<()> {
        match self {
            Self::Access(edits) => AccessEdit::apply_all(edits, commit).await,
            Self::Accounts(change) => change.apply(commit).await,
            Self::Atlas(change) => change.apply(commit, plan).await,
            Self::Curation(curation) => curation.apply(commit).await,
            Self::Jobs(_) => plan.apply(commit).await,
            Self::Quality(change) => change.apply(commit).await,
            Self::Runs(reports) => runs::apply(reports, commit).await,
            Self::Source(change) => change.apply(commit).await,
        }
    }
}
