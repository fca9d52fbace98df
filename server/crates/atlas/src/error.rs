//! Errors under the codes that Atlas's clients look for.

use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What follows `ATLAS-` in an error code. It begins with the HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(&'static str);

impl Code {
    pub const UNKNOWN_TYPE: Self = Self("400-00-001");
    pub const CIRCULAR_TYPE: Self = Self("400-00-002");
    pub const UNKNOWN_TYPE_NAME: Self = Self("400-00-00A");
    pub const ATTRIBUTE_REMOVED: Self = Self("400-00-00D");
    pub const SUPERTYPE_REMOVED: Self = Self("400-00-00E");
    pub const WRONG_TYPE: Self = Self("400-00-014");
    pub const BAD_TYPE_NAME: Self = Self("400-00-019");
    pub const INVALID_PARAMETERS: Self = Self("400-00-01A");
    pub const INVALID_REFERENCE: Self = Self("400-00-021");
    pub const UNKNOWN_ATTRIBUTE: Self = Self("400-00-023");
    pub const BAD_REQUEST: Self = Self("400-00-029");
    pub const UNKNOWN_CLASSIFICATION: Self = Self("400-00-046");
    pub const INVALID_SEARCH: Self = Self("400-00-047");
    pub const CLASSIFICATION_DOES_NOT_APPLY: Self = Self("400-00-055");
    pub const INVALID_DSL: Self = Self("400-00-059");
    pub const NOT_CLASSIFIED: Self = Self("400-00-06D");
    pub const INVALID_BLOCK: Self = Self("400-00-071");
    pub const MISSING_ANCHOR: Self = Self("400-00-072");
    pub const TERM_IN_USE: Self = Self("400-00-084");
    pub const PROPAGATED_REMOVAL: Self = Self("400-00-089");
    pub const EMPTY_ZIP: Self = Self("400-00-08A");
    pub const INVALID_LABEL: Self = Self("400-00-090");
    pub const INVALID_PROPAGATION: Self = Self("400-00-091");
    pub const UNKNOWN_BUSINESS_METADATA: Self = Self("400-00-095");
    pub const UNKNOWN_BUSINESS_ATTRIBUTE: Self = Self("400-00-096");
    pub const INVALID_ZIP: Self = Self("400-00-09F");
    pub const INVALID_OPERATOR: Self = Self("400-00-103");
    pub const UNAUTHENTICATED: Self = Self("401-00-001");
    pub const FORBIDDEN: Self = Self("403-00-001");
    pub const TYPE_NOT_FOUND: Self = Self("404-00-001");
    pub const TYPE_GUID_NOT_FOUND: Self = Self("404-00-002");
    pub const GUID_NOT_FOUND: Self = Self("404-00-005");
    /// Atlas answers an entity that fails validation with 404.
    pub const INVALID_ENTITY: Self = Self("404-00-007");
    pub const CLASSIFICATION_NOT_FOUND: Self = Self("404-00-008");
    pub const NAME_NOT_FOUND: Self = Self("404-00-009");
    pub const REFERENCE_NOT_FOUND: Self = Self("404-00-00A");
    pub const NOT_FOUND: Self = Self("404-00-00B");
    pub const RELATIONSHIP_NOT_FOUND: Self = Self("404-00-00C");
    pub const NO_LINEAGE: Self = Self("404-00-011");
    pub const ENTITY_DELETED: Self = Self("404-00-012");
    pub const TYPE_EXISTS: Self = Self("409-00-001");
    pub const TYPE_IN_USE: Self = Self("409-00-002");
    pub const CONFLICT: Self = Self("409-00-003");
    pub const RELATIONSHIP_EXISTS: Self = Self("409-00-004");
    pub const SAVED_SEARCH_EXISTS: Self = Self("409-00-006");
    pub const GLOSSARY_EXISTS: Self = Self("409-00-007");
    pub const TERM_EXISTS: Self = Self("409-00-009");
    pub const CATEGORY_EXISTS: Self = Self("409-00-00A");
    pub const TOO_LARGE: Self = Self("413-00-001");
    pub const TOO_MANY_REQUESTS: Self = Self("429-00-001");
    pub const INTERNAL: Self = Self("500-00-001");
    pub const NOT_SERVED: Self = Self("501-00-001");
    pub const UNAVAILABLE: Self = Self("503-00-001");

    pub fn because(self, message: impl fmt::Display) -> Error {
        Error {
            code: self,
            message: message.to_string(),
        }
    }

    pub fn status(self) -> u16 {
        self.0[..3].parse().unwrap_or(500)
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ATLAS-{}", self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub code: Code,
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Code::BAD_REQUEST.because(format!("the JSON can't be read: {error}"))
    }
}

/// Returns an error with a formatted message.
macro_rules! refuse {
    ($code:ident, $($message:tt)*) => {
        return Err($crate::error::Code::$code.because(format!($($message)*)))
    };
}

pub(crate) use refuse;
