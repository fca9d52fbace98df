use std::ops::Range;
use std::sync::Arc;

use catchment_model::Place;

use crate::SourceFile;

/// A string that knows on which line of which file each part of it was written.
///
/// A part that is only known when the job runs is spelled `${name}`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    string: String,
    /// Ascending. Each line of `string` begins one.
    runs: Vec<Run>,
}

#[derive(Clone, Debug)]
struct Run {
    offset: usize,
    file: Arc<str>,
    line: u32,
}

impl Text {
    pub fn of_file(file: &SourceFile) -> Self {
        Self::starting_at(&Place::at(file.path.clone(), 1), &file.text)
    }

    /// Text that begins at `place` and goes on down its file.
    pub fn starting_at(place: &Place, string: &str) -> Self {
        let starts = string
            .match_indices('\n')
            .map(|(at, _)| at + 1)
            .filter(|at| *at < string.len());
        let runs = [0].into_iter().chain(starts).zip(place.line..);
        let runs = runs.map(|(offset, line)| Run {
            offset,
            file: place.file.clone(),
            line,
        });
        Self {
            string: string.to_owned(),
            runs: runs.collect(),
        }
    }

    /// Text that was computed at `place`, however many lines it has.
    pub fn made_at(place: &Place, string: &str) -> Self {
        let mut text = Self::starting_at(place, string);
        text.runs.iter_mut().for_each(|run| run.line = place.line);
        text
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn place(&self) -> Place {
        self.place_at(0)
    }

    pub fn place_at(&self, offset: usize) -> Place {
        let run = self.runs.get(self.run_at(offset));
        run.map(|run| Place::at(run.file.clone(), run.line))
            .unwrap_or_default()
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        let mut part = Self::default();
        part.push_slice(self, range);
        part
    }

    pub fn after(&self, offset: usize) -> Self {
        self.slice(offset..self.string.len())
    }

    pub fn push(&mut self, other: &Self) {
        self.push_slice(other, 0..other.string.len());
    }

    pub fn push_slice(&mut self, other: &Self, range: Range<usize>) {
        let Some(part) = other
            .string
            .get(range.clone())
            .filter(|part| !part.is_empty())
        else {
            return;
        };
        let base = self.string.len();
        let runs = other.runs[other.run_at(range.start)..].iter();
        self.runs.extend(
            runs.take_while(|run| run.offset < range.end)
                .map(|run| Run {
                    offset: base + run.offset.saturating_sub(range.start),
                    ..run.clone()
                }),
        );
        self.string.push_str(part);
    }

    /// Appends something that stands in no file, such as a separator.
    pub fn push_str(&mut self, string: &str) {
        self.string.push_str(string);
    }

    pub fn join<'a>(parts: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            joined.push_str(if index == 0 { "" } else { separator });
            joined.push(part);
        }
        joined
    }

    pub fn replace(&self, from: &str, to: &str) -> Self {
        let mut replaced = Self::default();
        let mut done = 0;
        for (at, _) in self.string.match_indices(from) {
            replaced.push_slice(self, done..at);
            replaced.push(&Self::made_at(&self.place_at(at), to));
            done = at + from.len();
        }
        replaced.push_slice(self, done..self.string.len());
        replaced
    }

    /// Each stretch that was written on one line, with that line.
    pub fn stretches(&self) -> impl Iterator<Item = (Place, &str)> {
        let ends = self
            .runs
            .iter()
            .skip(1)
            .map(|run| run.offset)
            .chain([self.string.len()]);
        let stretches = self.runs.iter().zip(ends);
        stretches.map(|(run, end)| {
            (
                Place::at(run.file.clone(), run.line),
                &self.string[run.offset..end],
            )
        })
    }

    /// The string, and where each piece that goes on down one file begins.
    pub fn into_pieces(self) -> (String, Vec<(u32, Arc<str>, u32)>) {
        let mut pieces = Vec::new();
        let mut last: Option<&Run> = None;
        for run in &self.runs {
            let follows = last.is_some_and(|last| {
                let stretch = &self.string.as_bytes()[last.offset..run.offset];
                let breaks = stretch.iter().filter(|byte| **byte == b'\n').count();
                last.file == run.file && last.line as usize + breaks == run.line as usize
            });
            if !follows {
                pieces.push((run.offset as u32, run.file.clone(), run.line));
            }
            last = Some(run);
        }
        (self.string, pieces)
    }

    fn run_at(&self, offset: usize) -> usize {
        self.runs
            .partition_point(|run| run.offset <= offset)
            .saturating_sub(1)
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.string
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        self.string == other.string
    }
}

/// The names of the `${…}` in a string.
pub(crate) fn unknowns(string: &str) -> impl Iterator<Item = &str> {
    string
        .split("${")
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// The name in a value that is one `${name}` and nothing else.
pub(crate) fn sole_unknown(value: &str) -> Option<&str> {
    value
        .strip_prefix("${")?
        .strip_suffix('}')
        .filter(|name| !name.contains('}'))
}

/// What stands around the `${…}` of a value.
pub(crate) fn known_parts(value: &str) -> impl Iterator<Item = &str> {
    let parts = value.split("${").enumerate();
    parts.map(|(index, part)| {
        part.split_once('}')
            .filter(|_| index > 0)
            .map_or(part, |(_, rest)| rest)
    })
}

pub(crate) fn is_known(string: &str) -> bool {
    !string.contains("${")
}

/// Whether `name`, from inside `${…}`, is a symbolic date such as `date-1d`.
pub(crate) fn is_date_name(name: &str) -> bool {
    name.strip_prefix("date")
        .is_some_and(|shift| shift.is_empty() || shift.starts_with(['+', '-']))
}
