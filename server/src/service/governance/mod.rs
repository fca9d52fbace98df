//! What people say about assets: profiles, tags and the glossary.
//!
//! A [`Curation`] writes records. [`Governance`] follows them in memory, with all that is derived
//! from them and the graph.

mod checks;
mod draft;
mod drawn;
mod edit;
mod facets;
mod follow;
mod glossary;
mod pages;
mod recognize;
mod records;
mod schemas;
mod sheets;
mod state;
mod suggestions;
mod tags;
mod targets;

use parking_lot::RwLockReadGuard;

use super::Service;
use super::write::Change;
use crate::api::{Account, ProfileEdit, Written};
use crate::error::Result;
pub use drawn::DRAWN_PROJECT;
pub use edit::{Curation, Edit, Seen};
pub use facets::FacetCache;
pub use follow::{Snapshots, follow};
pub use pages::badges;
pub use schemas::follow_schemas;
pub use state::{Governance, KnownTag, Tagged};

impl Service {
    /// Today's tags, profiles and glossary. Writes wait for the guard: drop it before an await,
    /// and before taking it again.
    pub fn governance(&self) -> RwLockReadGuard<'_, Governance> {
        self.projections.governance()
    }

    /// Makes all the edits in one revision, or none of them.
    pub async fn curate(&self, caller: &Account, curation: Curation) -> Result<Written> {
        Ok(self.write(caller, Change::Curation(curation)).await?.into())
    }

    pub async fn curate_one(&self, caller: &Account, edit: Edit, seen: Seen) -> Result<Written> {
        self.curate(caller, Curation(vec![(edit, seen)])).await
    }

    pub async fn edit_profile(
        &self,
        caller: &Account,
        asset: String,
        ProfileEdit { revision, patch }: ProfileEdit,
    ) -> Result<Written> {
        let seen = revision.map_or(Seen::Nothing, Seen::Revision);
        self.curate_one(caller, Edit::Describe { asset, patch }, seen)
            .await
    }
}
