//! Access decisions, masks and row filters, by Apache Ranger's policy model.
//!
//! An [`Engine`] is built from a [`ServiceDef`] and its [`Policy`] documents, and answers
//! [`Request`]s. It knows nothing of the catalog: the caller brings tags, owners and groups.

pub mod cases;
mod definition;
mod document;
mod engine;
mod index;
mod json;
mod masking;
mod order;
mod pattern;
mod request;
mod roles;
mod rule;
mod schedule;
mod selector;
mod service_type;
mod survey;
mod validate;

pub use definition::ServiceDef;
pub use document::*;
pub use engine::{Decision, Engine, Mask, Reason, RowFilter, Settings};
pub use json::from_ranger_json;
pub use masking::{MaskDialect, mask_sql};
pub use request::{ANY_ACCESS, Match, Principal, Request, Tag};
pub use roles::{Member, Role, Roles};
pub use service_type::ServiceType;

/// The group that everybody is in.
pub const PUBLIC: &str = "public";
/// As a user of an item, anybody. In a resource's name, the user who asks.
pub const USER: &str = "{USER}";
/// The owner of the resource.
pub const OWNER: &str = "{OWNER}";

/// Why a policy is not loaded.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Refusal {
    /// Its name.
    pub policy: String,
    pub reason: String,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "the policy {:?} is refused: {}",
            self.policy, self.reason
        )
    }
}

impl std::error::Error for Refusal {}
