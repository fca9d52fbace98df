use std::ops::Range;

use catchment_model::{Cause, Diagnostic, Place, Severity};

use crate::Script;
use crate::text::Prepared;

/// Bytes of a statement's prepared text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(bytes: Range<usize>) -> Self {
        Self {
            start: bytes.start as u32,
            end: bytes.end as u32,
        }
    }

    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end.max(self.start),
        }
    }

    /// Those that start within it, of things in the order of the text.
    pub fn among<T>(self, all: &[T], span_of: impl Fn(&T) -> Self) -> &[T] {
        let before = |offset: u32| all.partition_point(|one| span_of(one).start < offset);
        &all[before(self.start)..before(self.end)]
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A diagnostic that does not yet know its file and line.
#[derive(Clone, Debug)]
pub struct Problem {
    pub severity: Severity,
    pub cause: Cause,
    pub span: Span,
    pub message: String,
}

/// How much of a long line is quoted on each side of a problem.
const EXCERPT_REACH: usize = 120;

impl Problem {
    pub fn error(cause: Cause, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            cause,
            span,
            message: message.into(),
        }
    }

    pub fn warning(cause: Cause, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(cause, span, message)
        }
    }

    pub fn limit(span: Span, limit: usize, of_what: &str) -> Self {
        let message = format!("the statement is over the limit of {limit} {of_what}");
        Self::error(Cause::LimitExceeded, span, message)
    }

    pub fn locate(self, statement: &Prepared, script: &Script) -> Diagnostic {
        let bytes = statement.in_script(self.span, script.text);
        self.at(bytes, script)
    }

    /// The diagnostic for these bytes of the script.
    pub fn at(self, bytes: Range<usize>, script: &Script) -> Diagnostic {
        let quote = Quote::of(bytes, script);
        Diagnostic {
            place: quote.place,
            severity: self.severity,
            cause: self.cause,
            message: self.message,
            excerpt: quote.excerpt,
            highlight: Some(quote.highlight),
        }
    }
}

/// The line on which some bytes of a script begin.
pub struct Quote {
    pub place: Place,
    pub excerpt: String,
    pub highlight: (u32, u32),
}

impl Quote {
    pub fn of(bytes: Range<usize>, script: &Script) -> Self {
        let text = script.text;
        let earliest = text.floor_char_boundary(bytes.start.saturating_sub(EXCERPT_REACH));
        let latest = text.floor_char_boundary(bytes.start + EXCERPT_REACH);
        let before = &text[earliest..bytes.start];
        let before = before.rsplit('\n').next().unwrap_or(before).trim_start();
        let after = text[bytes.start..latest]
            .lines()
            .next()
            .unwrap_or("")
            .trim_end();
        let highlighted = bytes.len().min(after.len());
        Self {
            place: script
                .map
                .place(bytes.start..bytes.start + highlighted.max(1)),
            excerpt: format!("{before}{after}"),
            highlight: (before.len() as u32, (before.len() + highlighted) as u32),
        }
    }
}
