//! Tells whether the statement behind a step says something else than before, layout aside.

use std::hash::{BuildHasher, Hash};

use catchment_jobs::Job;
use catchment_model::{Dataset, Place};
use foldhash::HashMap;
use foldhash::quality::FixedState;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Digest {
    /// Of all its words, and those of the temporary tables and variables that it names.
    whole: u64,
    /// The same without select lists: of what picks its rows.
    pub rows: u64,
}

impl Digest {
    fn and(self, other: Self) -> Self {
        Self {
            whole: hash((self.whole, other.whole)),
            rows: hash((self.rows, other.rows)),
        }
    }
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// A job's statements by the line on which they begin, each with the name that it writes.
pub struct Statements(HashMap<Place, Vec<(String, Digest)>>);

impl Statements {
    pub fn of(job: &Job) -> Self {
        let mut by_line = HashMap::<_, Vec<_>>::default();
        for session in job.wordings() {
            let mut locals = HashMap::<&str, Digest>::default();
            for (place, wording) in &session {
                let words: Vec<_> = wording.split(' ').collect();
                let own = Digest {
                    whole: hash(wording),
                    rows: hash(outside_select_lists(&words)),
                };
                let named = words.iter().filter_map(|word| locals.get(word));
                let digest = named.fold(own, |digest, local| digest.and(*local));
                let target = target(&words);
                if is_local(&words) || locals.contains_key(target) {
                    locals.insert(target, digest);
                }
                let line = Place::at(place.file.clone(), place.line);
                by_line
                    .entry(line)
                    .or_default()
                    .push((target.to_owned(), digest));
            }
        }
        Self(by_line)
    }

    /// A loop, or a script on one line, puts several statements at one place.
    pub fn digest(&self, step: &Place, written: &Dataset) -> Digest {
        let here = self.0.get(&Place::at(step.file.clone(), step.line));
        let here = || here.into_iter().flatten();
        let is_named = here().any(|(target, _)| *target == written.name);
        let meant = here().filter(|(target, _)| !is_named || *target == written.name);
        meant.fold(Digest::default(), |sum, (_, digest)| sum.and(*digest))
    }
}

fn is_local(words: &[&str]) -> bool {
    let is_mark = |word: &&str| matches!(*word, "temporary" | "temp");
    matches!(words[0], "set" | "cache") || words[0] == "create" && words.iter().take(5).any(is_mark)
}

/// The last part of the name that a statement writes or sets.
fn target<'w>(words: &[&'w str]) -> &'w str {
    let leads = |word: &&str| {
        matches!(
            *word,
            "into" | "overwrite" | "table" | "view" | "if" | "not" | "exists" | "update" | "set"
        )
    };
    let first = words
        .iter()
        .position(|word| leads(word) && !matches!(*word, "if" | "not" | "exists"));
    let rest = &words[first.unwrap_or(words.len())..];
    let mut name = &rest[rest.iter().take_while(|word| leads(word)).count()..];
    while let [_, "." | ":", more @ ..] = name {
        name = more;
    }
    name.first().copied().unwrap_or_default()
}

fn outside_select_lists<'w>(words: &[&'w str]) -> Vec<&'w str> {
    // For each open bracket, whether a select list is being read in it.
    let (mut outer, mut is_in_list, mut kept) = (Vec::new(), false, Vec::new());
    for &word in words {
        match word {
            "select" => is_in_list = true,
            "from" | "union" if outer.last() != Some(&true) => is_in_list = false,
            "(" => outer.push(is_in_list),
            ")" => is_in_list = outer.pop().unwrap_or(false),
            _ => {}
        }
        if !is_in_list || word == "distinct" && outer.last() != Some(&true) {
            kept.push(word);
        }
    }
    kept
}
