//! What of the catalog is hidden from a user. All is shown unless a policy of the `metadata`
//! service denies `see`, and admins see everything.

mod jobs;
mod judge;

use std::sync::Arc;

use foldhash::HashSet;

use crate::api::JobName;
use crate::error::{Error, Result};
pub use judge::Cache;

/// Cheap to clone.
#[derive(Clone, Default)]
pub struct Sight(Option<Arc<Hidden>>);

#[derive(Clone, Default)]
struct Hidden {
    /// Of the datasets, past ones too.
    names: Vec<String>,
    ids: HashSet<i64>,
    /// The names in lower case.
    folded: HashSet<String>,
    /// The same without source and schema, as SQL may have them.
    bare: HashSet<String>,
    /// Those whose SQL is hidden: by a policy, or because it names a hidden dataset.
    jobs: HashSet<JobName>,
}

impl Sight {
    /// For a request that names something hidden.
    pub fn not_found() -> Error {
        Error::NotFound("there is no such asset".into())
    }

    pub fn sees_all(&self) -> bool {
        self.0.is_none()
    }

    /// For what is of no use, or not safe, unless it is whole.
    pub fn require_all(&self) -> Result<()> {
        match self.sees_all() {
            true => Ok(()),
            false => Err(Error::Forbidden(
                "this is not given to a user from whom assets are hidden".into(),
            )),
        }
    }

    /// Takes the name of a dataset or a column.
    pub fn sees(&self, name: &str) -> bool {
        self.0
            .as_ref()
            .is_none_or(|hidden| !hidden.has(&name.trim().to_lowercase()))
    }

    pub fn sees_id(&self, asset_id: i64) -> bool {
        self.0
            .as_ref()
            .is_none_or(|hidden| !hidden.ids.contains(&asset_id))
    }

    pub fn sees_sql_of(&self, job: &JobName) -> bool {
        self.0
            .as_ref()
            .is_none_or(|hidden| !hidden.jobs.contains(job))
    }

    fn hides_exactly(&self, dataset: &str) -> bool {
        self.0
            .as_ref()
            .is_some_and(|hidden| hidden.folded.contains(&dataset.to_lowercase()))
    }

    /// The names of the hidden datasets.
    pub fn hidden(&self) -> &[String] {
        self.0.as_ref().map_or(&[], |hidden| &hidden.names)
    }

    /// Whether a text holds the name of something hidden. In SQL, a table's bare name counts.
    pub fn is_named_in(&self, text: &str, is_sql: bool) -> bool {
        let Some(hidden) = &self.0 else {
            return false;
        };
        let text = text.to_lowercase();
        let unquoted = text.replace(['`', '"'], "");
        let words = unquoted.split(|c: char| !c.is_alphanumeric() && !"_.:/-$".contains(c));
        let is_hidden = |word: &str| {
            let word = word.trim_matches(['.', ':', '-']);
            let bare = || {
                word.split(|c: char| !c.is_alphanumeric() && c != '_')
                    .any(|part| hidden.bare.contains(part))
            };
            hidden.has(word)
                || word
                    .strip_prefix("default:")
                    .is_some_and(|rest| hidden.has(rest))
                || is_sql && bare()
        };
        hidden.has(text.trim()) || words.into_iter().any(is_hidden)
    }
}

impl Hidden {
    fn extend(&mut self, more: Self) {
        self.names.extend(more.names);
        self.ids.extend(more.ids);
        self.folded.extend(more.folded);
        self.bare.extend(more.bare);
        self.jobs.extend(more.jobs);
    }

    fn has(&self, folded: &str) -> bool {
        let before_dots = folded
            .match_indices('.')
            .take(8)
            .map(|(at, _)| &folded[..at]);
        before_dots
            .chain([folded])
            .any(|name| self.folded.contains(name))
    }
}
