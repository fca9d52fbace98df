use globset::{Glob, GlobMatcher};

use crate::text::is_known;

/// A pattern of `case`, `[[ == ]]` or a parameter expansion.
pub(super) enum Pattern<'p> {
    Literal(&'p str),
    Anything,
    Glob(GlobMatcher),
}

impl<'p> Pattern<'p> {
    /// None if what it matches is not known.
    pub fn new(pattern: &'p str) -> Option<Self> {
        match pattern {
            _ if !is_known(pattern) || pattern.contains('(') || pattern.len() > 200 => None,
            "*" => Some(Self::Anything),
            _ if !pattern.contains(['*', '?', '[']) => Some(Self::Literal(pattern)),
            _ => Glob::new(&pattern.replace('{', "\\{").replace('}', "\\}"))
                .ok()
                .map(|glob| Self::Glob(glob.compile_matcher())),
        }
    }

    pub fn matches(&self, value: &str) -> bool {
        match self {
            Self::Literal(literal) => *literal == value,
            Self::Anything => true,
            Self::Glob(glob) => glob.is_match(value),
        }
    }
}
