//! What is worked out once for a script that many jobs call.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use catchment_model::{Dataset, Diagnostic};
use foldhash::{HashMap, HashSet};

use super::parse::Source;
use crate::Task;
use crate::read::Work;
use crate::text::Text;

pub(super) type Parsed = (Arc<Source>, Option<Diagnostic>);

/// Both are by the file's path.
#[derive(Default)]
pub(crate) struct Memo {
    parsed: Mutex<HashMap<Arc<str>, Parsed>>,
    repertoires: Mutex<HashMap<Arc<str>, Arc<Repertoire>>>,
}

/// All that a script may do for a caller that is not known.
pub(super) struct Repertoire {
    tasks: HashSet<Vec<u8>>,
    calls: BTreeSet<String>,
    waits_for: BTreeSet<Dataset>,
}

impl Repertoire {
    pub fn holds(&self, work: &Work<'_>) -> bool {
        let is_own = |task: &Task| self.tasks.contains(&task.fingerprint());
        work.tasks.iter().all(is_own)
            && work.calls.is_subset(&self.calls)
            && work.waits_for.is_subset(&self.waits_for)
    }
}

impl Memo {
    /// Takes the whole text of one of the project's files.
    pub(super) fn parse(&self, script: Text) -> Parsed {
        let path = script.place().file;
        if let Some(known) = locked(&self.parsed).get(&path) {
            return known.clone();
        }
        let (source, error) = Source::parse(script);
        let parsed = (Arc::new(source), error);
        locked(&self.parsed).insert(path, parsed.clone());
        parsed
    }

    /// `follow` gives the script's work, and is not called if that is known.
    pub(super) fn repertoire<'p>(
        &self,
        path: &Arc<str>,
        follow: impl FnOnce() -> Work<'p>,
    ) -> Arc<Repertoire> {
        if let Some(known) = locked(&self.repertoires).get(path) {
            return known.clone();
        }
        let work = follow();
        let repertoire = Arc::new(Repertoire {
            tasks: work.tasks.iter().map(Task::fingerprint).collect(),
            calls: work.calls,
            waits_for: work.waits_for,
        });
        locked(&self.repertoires).insert(path.clone(), repertoire.clone());
        repertoire
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
