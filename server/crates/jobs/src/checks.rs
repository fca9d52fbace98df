//! What `lint` and `review` are told in `catchment.toml`, and what they need to know of a job.

use std::sync::Arc;

use catchment_model::Place;
use catchment_sql::{statement_ranges, wording};
use serde::{Deserialize, Deserializer, Serialize};

use crate::settings::OneOrSeveral;
use crate::{Input, Job, SqlScript, Task};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LintSettings {
    pub off: Vec<String>,
    pub on: Vec<String>,
    /// From the raw data onwards. Those in one list may read one another.
    #[serde(deserialize_with = "layers")]
    pub layers: Vec<Vec<String>>,
    /// A table's name must match one of these patterns.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReviewSettings {
    /// Patterns for the names of sensitive columns.
    pub sensitive: Option<Vec<String>>,
}

/// The lint settings that hold for a job. They travel with it, so that a server finds what
/// `catchment lint` does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct JobLint {
    /// The last that applies counts.
    pub switches: Vec<LintSwitch>,
    pub layers: Vec<Vec<String>>,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LintSwitch {
    /// A rule, a category, or `all`.
    pub rule: String,
    pub is_on: bool,
    /// None for all of the job's files.
    pub file: Option<Arc<str>>,
}

impl LintSwitch {
    pub fn each(off: &[String], on: &[String], file: Option<&Arc<str>>) -> Vec<Self> {
        let named = off.iter().map(|rule| (rule, false));
        let named = named.chain(on.iter().map(|rule| (rule, true)));
        let switch = |(rule, is_on): (&String, bool)| Self {
            rule: rule.clone(),
            is_on,
            file: file.cloned(),
        };
        named.map(switch).collect()
    }
}

fn layers<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Vec<String>>, D::Error> {
    let ranks = Vec::<OneOrSeveral>::deserialize(deserializer)?;
    Ok(ranks.into_iter().map(Vec::from).collect())
}

impl Job {
    /// For each session or transfer, where each statement stands and its [`wording`].
    pub fn wordings(&self) -> Vec<Vec<(Place, String)>> {
        let of_task = |task: &Task| match task {
            Task::Sql(script) => script.wordings(),
            Task::Transfer(transfer) => {
                let input = match &transfer.input {
                    Input::Query(script) => {
                        Vec::from_iter(script.wordings().into_iter().map(|s| s.1))
                    }
                    other => vec![format!("{other:?}").replace(' ', "")],
                };
                let (output, input) = (&transfer.output, input.join(" "));
                let how = format!("{output:?}").replace(' ', "");
                let words = format!("into {} {how} {input}", output.dataset.name);
                vec![(transfer.place.clone(), words)]
            }
            _ => Vec::new(),
        };
        self.tasks.iter().map(of_task).collect()
    }
}

impl SqlScript {
    fn wordings(&self) -> Vec<(Place, String)> {
        let map = self.source_map();
        let of_statement = |bytes: std::ops::Range<usize>| {
            let sql = &self.text[bytes.clone()];
            let mut words = wording(sql, self.dialect);
            for (name, value) in &self.variables {
                if sql.contains(&format!("{name}}}")) {
                    words = format!("{words} {}", wording(value, self.dialect));
                }
            }
            (map.place(bytes), words)
        };
        statement_ranges(&self.text, self.dialect)
            .map(of_statement)
            .collect()
    }
}
