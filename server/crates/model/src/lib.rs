//! Names, definitions, lineage and diagnostics, as every part of Catchment speaks of them.

mod catalog;
mod dataset;
mod definition;
mod diagnostic;
mod finding;
mod lineage;
mod place;
mod resolution;
mod summary;

pub use catalog::Catalog;
pub use dataset::{ColumnName, DEFAULT_SOURCE, Dataset, DatasetKind, LAYERS};
pub use definition::{Alteration, Column, Definition, Origin, TableChange};
pub use diagnostic::{Cause, Diagnostic, Severity};
pub use finding::{Finding, Flaw};
pub use lineage::{
    Certainty, ColumnLineage, JoinKey, Masking, PartitionFilter, Read, RowEdge, RowKind, Step,
    StepKind, ValueEdge, ValueKind, Write,
};
pub use place::{Place, SourceMap};
pub use resolution::Resolution;
pub use summary::Summary;

/// An identifier, already case-folded. Cheap to clone.
pub type Name = smol_str::SmolStr;
