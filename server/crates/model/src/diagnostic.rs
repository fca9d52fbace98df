use serde::{Deserialize, Serialize};

use crate::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Severity {
    /// A statement or file gave no lineage.
    Error,
    /// Some lineage is missing or not certain.
    Warning,
    /// The lineage is whole.
    Note,
}

/// Why something could not be resolved. Coverage counts diagnostics by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Cause {
    SqlSyntax,
    UnsupportedSql,
    LimitExceeded,
    UnknownVariable,
    UnknownTable,
    UnknownColumn,
    AmbiguousColumn,
    ColumnCount,
    ConflictingDefinitions,
    UnreadableFile,
    ShellSyntax,
    UnsupportedShell,
    OpaqueCode,
}

/// Something that could not be resolved, and where it stands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Diagnostic {
    pub place: Place,
    pub severity: Severity,
    pub cause: Cause,
    pub message: String,
    /// The line of source text that it is about. May be empty.
    pub excerpt: String,
    /// The bytes of `excerpt` to point at.
    pub highlight: Option<(u32, u32)>,
}

impl Diagnostic {
    pub fn new(severity: Severity, cause: Cause, place: Place, message: impl Into<String>) -> Self {
        Self {
            place,
            severity,
            cause,
            message: message.into(),
            excerpt: String::new(),
            highlight: None,
        }
    }
}
