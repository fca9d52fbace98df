//! SQL and schemas in, lineage and diagnostics out.
//!
//! A script goes through three stages, a statement at a time:
//!
//! - `text` cuts it into statements and puts in its variables.
//! - `syntax` parses a statement into the little that lineage needs.
//! - `resolve` binds its names in their scopes, and traces each written column to stored ones.

mod access;
mod analyzer;
pub mod cases;
mod dialect;
mod fingerprint;
mod job;
pub mod limits;
mod problem;
mod resolve;
mod script;
mod syntax;
mod text;
mod types;
mod views;
mod wording;

pub use access::{Accesses, Guard, Operation, Unguardable, Use, accesses};
pub use analyzer::Analyzer;
pub use dialect::{Dialect, UnknownDialect};
pub use fingerprint::fingerprint;
pub use limits::STACK_SIZE;
pub use resolve::field_path;
pub use script::Script;
pub use types::field_type;
pub use views::view_query;
pub use wording::{statement_ranges, wording};
