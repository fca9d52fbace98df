//! Data quality, without IO.
//!
//! - A [`Rule`] is [vetted](vet) for what it reads and [compiled](compile) to an engine's SQL.
//!   Rules [`share`] their scans, and each is then [judged](judge) by its figures.
//! - [`lineage`] says what a failure spoils, where it began and what to rerun.
//! - [`outside`] reads the rules and results of other tools.

mod compile;
mod dialect;
pub mod lineage;
pub mod outside;
mod rule;
mod template;
mod verdict;
mod vet;

pub use compile::{Compiled, Context, Query, compile, presence_query, share};
pub use dialect::Engine;
pub use rule::{
    Check, PersonalNumber, Reference, Rule, Scalar, Schedule, Severity, Threshold, TimeFormat,
    ValueType, table_named,
};
pub use verdict::{Figures, Status, Verdict, judge, judge_reported};
pub use vet::{Reads, vet};

/// What is wrong with a rule or a file, in words for its author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub String);

pub type Result<T> = std::result::Result<T, Invalid>;

macro_rules! invalid {
    ($($words:tt)*) => { $crate::Invalid(format!($($words)*)) };
}
pub(crate) use invalid;

macro_rules! ensure {
    ($holds:expr, $($words:tt)*) => {
        let holds: bool = $holds;
        if !holds {
            return Err($crate::invalid!($($words)*));
        }
    };
}
pub(crate) use ensure;
