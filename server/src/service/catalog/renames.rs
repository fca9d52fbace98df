//! `ALTER TABLE … RENAME TO`. Either the table moves, and all that jobs say of its old name belongs
//! to the new one; or it is set aside as a backup, and the rename is an edge like a copy.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::{Alteration, Dataset, Definition, Origin, Place, TableChange};

use crate::api::JobName;

/// With one of these added to its name, a table is set aside so that another can take its place.
const BACKUP_WORDS: [&str; 8] = ["bak", "bk", "backup", "old", "del", "his", "tmp", "temp"];

pub struct Rename<'a> {
    pub from: &'a Dataset,
    pub to: &'a Dataset,
    pub place: &'a Place,
}

/// The analyser has already turned a rename whose old name the job takes again into a step.
pub fn of_job(alterations: &[Alteration]) -> impl Iterator<Item = Rename<'_>> {
    alterations
        .iter()
        .filter_map(|alteration| match &alteration.change {
            TableChange::Rename { to } => Some(Rename {
                from: &alteration.dataset,
                to,
                place: &alteration.place,
            }),
            _ => None,
        })
}

fn is_backup(table: &Dataset, renamed: &Dataset) -> bool {
    let (name, longer) = (table.name.as_str(), renamed.name.as_str());
    let added = longer
        .strip_prefix(name)
        .or_else(|| longer.strip_suffix(name));
    added.unwrap_or_default().split('_').any(|part| {
        let word = part.trim_end_matches(|c: char| c.is_ascii_digit());
        let is_date = word.is_empty() && part.len() >= 4 || part.starts_with("${");
        is_date || BACKUP_WORDS.contains(&word)
    })
}

/// The moves of all jobs. Where jobs move one table to different names, the first by name decides.
#[derive(Clone, Default)]
pub struct Renames {
    by_job: BTreeMap<JobName, Vec<(Dataset, Dataset)>>,
    moves: BTreeMap<Dataset, BTreeMap<JobName, Dataset>>,
}

impl Renames {
    /// Replaces a job's moves. Most jobs have none, and then nothing is copied.
    pub fn set(this: &mut Arc<Self>, job: &JobName, alterations: &[Alteration]) {
        let moves = of_job(alterations).filter(|rename| !is_backup(rename.from, rename.to));
        let moves: Vec<_> = moves
            .map(|rename| (rename.from.clone(), rename.to.clone()))
            .collect();
        if this.by_job.get(job).map_or(&[][..], Vec::as_slice) == moves {
            return;
        }
        let this = Arc::make_mut(this);
        for (from, _) in this
            .by_job
            .insert(job.clone(), moves.clone())
            .unwrap_or_default()
        {
            this.moves.entry(from).or_default().remove(job);
        }
        for (from, to) in moves {
            this.moves.entry(from).or_default().insert(job.clone(), to);
        }
    }

    /// The name that a table ends up with. Tables that are renamed in a circle keep their own.
    pub fn published<'a>(&'a self, dataset: &'a Dataset) -> &'a Dataset {
        let mut passed = BTreeSet::new();
        let mut current = dataset;
        while let Some(next) = self.moves.get(current).and_then(|by| by.values().next()) {
            if !passed.insert(current) {
                break;
            }
            current = next;
        }
        current
    }

    /// The names that the two publish differently.
    pub fn differences<'a>(self: &'a Arc<Self>, other: &'a Arc<Self>) -> BTreeSet<&'a Dataset> {
        if Arc::ptr_eq(self, other) {
            return BTreeSet::new();
        }
        let names = self.moves.keys().chain(other.moves.keys());
        names
            .filter(|name| self.published(name) != other.published(name))
            .collect()
    }

    /// Turns the changed definitions of names into those of the tables that are published. A table
    /// with no DDL under its published name keeps that of an old one.
    pub fn move_definitions(
        &self,
        changed: &mut BTreeMap<Dataset, Option<Definition>>,
        definition_of: impl Fn(&Dataset) -> Option<Definition>,
    ) {
        let mut old_names = BTreeMap::<_, Vec<_>>::new();
        for (old, published) in self.all().filter(|(old, published)| old != published) {
            old_names.entry(published).or_default().push(old);
        }
        for (published, old_names) in old_names {
            let names = || [published].into_iter().chain(old_names.iter().copied());
            if !names().any(|name| changed.contains_key(name)) {
                continue;
            }
            let candidates = names().filter_map(&definition_of);
            let best = candidates.min_by_key(|table| table.origin == Origin::Inferred);
            let dataset = published.clone();
            changed.insert(
                published.clone(),
                best.map(|table| Definition { dataset, ..table }),
            );
            changed.extend(old_names.iter().map(|&old| (old.clone(), None)));
        }
    }

    /// Each old name with its published one.
    pub fn all(&self) -> impl Iterator<Item = (&Dataset, &Dataset)> {
        self.moves.keys().map(|old| (old, self.published(old)))
    }
}
