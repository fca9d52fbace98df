//! What `lint` and `review` are told in `catchment.toml`.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize};

use crate::settings::OneOrSeveral;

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
