use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Lines of a file, counted from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Place {
    /// The path from the project's root.
    #[cfg_attr(feature = "openapi", schema(value_type = String))]
    pub file: Arc<str>,
    pub line: u32,
    pub end_line: u32,
}

impl Place {
    pub fn at(file: impl Into<Arc<str>>, line: u32) -> Self {
        Self {
            file: file.into(),
            line,
            end_line: line,
        }
    }

    /// Whether the other begins on one of its lines.
    pub fn contains(&self, other: &Self) -> bool {
        self.file == other.file && (self.line..=self.end_line).contains(&other.line)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Says where each part of a text was written, when the text was put together from pieces.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceMap {
    /// The offset at which each run of text from one line begins, ascending.
    runs: Vec<(usize, Arc<str>, u32)>,
}

impl SourceMap {
    /// The map of a text that is the whole of `file`.
    pub fn of_file(file: &Arc<str>, text: &str) -> Self {
        let mut map = Self::default();
        map.push(0, text, file, 1);
        map
    }

    /// Notes that `piece`, which begins at `offset` of the text, begins on `line` of `file`.
    /// Pieces are pushed in the order in which they stand in the text.
    pub fn push(&mut self, offset: usize, piece: &str, file: &Arc<str>, line: u32) {
        self.runs.push((offset, file.clone(), line));
        for (line, (at, _)) in (line + 1..).zip(piece.match_indices('\n')) {
            self.runs.push((offset + at + 1, file.clone(), line));
        }
    }

    /// Where these bytes of the text were written.
    pub fn place(&self, bytes: Range<usize>) -> Place {
        let Some((_, file, line)) = self.run_at(bytes.start) else {
            return Place::default();
        };
        let end_line = match self.run_at(bytes.end.saturating_sub(1)) {
            Some((_, end_file, end_line)) if end_file == file => *end_line.max(line),
            _ => *line,
        };
        Place {
            file: file.clone(),
            line: *line,
            end_line,
        }
    }

    fn run_at(&self, offset: usize) -> Option<&(usize, Arc<str>, u32)> {
        let after = self.runs.partition_point(|run| run.0 <= offset);
        self.runs.get(after.saturating_sub(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_keep_their_own_lines() {
        let file: Arc<str> = "job.sh".into();
        let mut map = SourceMap::default();
        map.push(0, "use dw;", &file, 40);
        map.push(7, "select\n1", &file, 3);
        assert_eq!(map.place(0..6), Place::at("job.sh", 40));
        let select = map.place(7..15);
        assert_eq!((select.line, select.end_line), (3, 4));
    }
}
