//! Who may do what with the data, and who may see what of the catalog.
//!
//! The [`Rulebook`] holds policies, roles and groups in memory. A `Subject` is an asset with the
//! tags and owners that lineage and stewards gave it. Every check is one judged by the other.

mod check;
mod edit;
mod exposure;
mod import;
mod locations;
mod log;
mod manage;
mod oidc;
mod preview;
mod provider;
mod resolver;
mod rewrite;
mod rulebook;
mod shape;
mod sight;
mod statement;
mod subject;
mod trino;
mod trino_file;
mod views;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use edit::{AccessEdit, Saving};
pub use rulebook::Rulebook;
pub use sight::Sight;
pub use views::may_be_a_view;

use super::Service;
use crate::error::Result;

#[derive(Default)]
pub struct Parts {
    log: log::Buffer,
    locations: locations::Locations,
    oidc: OnceLock<oidc::Oidc>,
    sights: sight::Cache,
    trino: trino::Cache,
}

#[derive(clap::Args)]
pub struct AccessSettings {
    /// How long access decisions and sign-ins are kept, such as 30d or 12h.
    #[arg(long, env = "CATCHMENT_DECISION_RETENTION", value_name = "TIME", default_value = "90d", value_parser = retention)]
    decision_retention: Duration,
    #[command(flatten)]
    oidc: provider::OidcSettings,
}

fn retention(text: &str) -> anyhow::Result<Duration> {
    let days_of_24_hours = jiff::SpanRelativeTo::days_are_24_hours();
    let length = text.parse::<jiff::Span>()?.to_duration(days_of_24_hours)?;
    anyhow::ensure!(length.is_positive(), "it must be longer than nothing");
    Ok(length.unsigned_abs())
}

impl Service {
    pub async fn configure_access(&self, settings: AccessSettings) -> anyhow::Result<()> {
        tokio::spawn(
            self.clone()
                .keep_expiring_decisions(settings.decision_retention),
        );
        self.use_oidc(settings.oidc).await
    }

    /// Fails if the database has not been heard from for a while: a grant may have been taken back.
    pub async fn rulebook(&self) -> Result<Arc<Rulebook>> {
        self.projections.accounts().await?;
        Ok(self.projections.rulebook())
    }
}
