//! `catchment.toml`, as docs/jobs.md describes it.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{DEFAULT_SOURCE, Name};
use catchment_sql::Dialect;
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Deserializer, de};

use crate::kinds::FileKind;
use crate::{JobKind, JobLint, LintSettings, LintSwitch, ReviewSettings, SourceFile};

pub const SETTINGS_FILE: &str = "catchment.toml";

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(String);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub project: Option<String>,
    pub default_schema: Option<String>,
    #[serde(deserialize_with = "dialect")]
    pub dialect: Option<Dialect>,
    /// Of the files on disk, for whoever reads them.
    pub encoding: Option<String>,
    /// Whether SQL and shell that are fenced in Markdown are read.
    pub markdown: bool,
    #[serde(deserialize_with = "variables")]
    pub variables: BTreeMap<String, String>,
    /// From the command line: these outrank the variables of every path.
    #[serde(skip)]
    pub forced_variables: BTreeMap<String, String>,
    /// The files that were asked for one by one, and not as part of a folder.
    #[serde(skip)]
    pub named_files: BTreeSet<String>,
    pub lint: LintSettings,
    pub review: ReviewSettings,
    pub(crate) skip: Globs,
    /// Where the project's root stands on the machines that run it.
    pub(crate) deployed_at: Vec<String>,
    pub(crate) sources: BTreeMap<String, SourceRule>,
    pub(crate) paths: Vec<PathRule>,
    pub(crate) commands: BTreeMap<String, Effects>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SourceRule {
    /// `host` or `host:port`, or a scheduler's name or number for the connection.
    pub hosts: Globs,
    /// Its names in `catalog.schema.table`.
    pub catalogs: Vec<String>,
    #[serde(deserialize_with = "dialect")]
    pub dialect: Option<Dialect>,
    pub default_schema: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct PathRule {
    #[serde(rename = "match")]
    pattern: Globs,
    source: Option<String>,
    default_schema: Option<String>,
    #[serde(default, deserialize_with = "dialect")]
    dialect: Option<Dialect>,
    kind: Option<JobKind>,
    #[serde(default, deserialize_with = "variables")]
    variables: BTreeMap<String, String>,
    #[serde(default)]
    reads: Vec<String>,
    #[serde(default)]
    writes: Vec<String>,
    #[serde(default)]
    lint_off: Vec<String>,
    #[serde(default)]
    lint_on: Vec<String>,
}

/// What code that can't be read is declared to do.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Effects {
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    pub waits_for: Vec<String>,
    /// The argument that holds SQL to run.
    pub sql: Option<String>,
}

impl Effects {
    pub fn names_tables(&self) -> bool {
        !self.reads.is_empty() || !self.writes.is_empty()
    }

    /// Whether the value of this option is used.
    pub fn mentions(&self, option: &str) -> bool {
        let mut templates = self
            .reads
            .iter()
            .chain(&self.writes)
            .chain(&self.waits_for)
            .chain(&self.sql);
        templates.any(|template| template.contains(&format!("${{{option}}}")))
    }
}

/// The settings that hold for one file.
#[derive(Clone, Debug, Default)]
pub(crate) struct FileSettings {
    pub source: Option<Name>,
    pub default_schema: Option<Name>,
    pub dialect: Option<Dialect>,
    pub kind: Option<JobKind>,
    pub variables: BTreeMap<String, String>,
    pub effects: Effects,
}

impl Settings {
    pub fn parse(toml: &str) -> Result<Self, SettingsError> {
        toml::from_str(toml.trim_start_matches('\u{feff}'))
            .map_err(|error| SettingsError(crate::secrets::remove(&error.to_string()).into_owned()))
    }

    pub fn skips(&self, path: &str) -> bool {
        self.skip.matches(path)
    }

    /// Whether a file of this name could be a job, or a part of one.
    pub fn may_read(&self, path: &str) -> bool {
        self.is_job_file(path)
            || !matches!(FileKind::of(path), FileKind::Unrelated | FileKind::Markdown)
    }

    /// Whether a file of this name is meant as a job, so that failing to read it is an error.
    pub fn is_job_file(&self, path: &str) -> bool {
        match FileKind::of(path) {
            FileKind::Sql | FileKind::Shell | FileKind::AzkabanJob | FileKind::AzkabanFlow => true,
            FileKind::Markdown if self.markdown => true,
            _ => self.named_files.contains(path),
        }
    }

    /// Later rules outrank earlier ones.
    pub(crate) fn for_file(&self, path: &str) -> FileSettings {
        let mut file = FileSettings {
            variables: self.variables.clone(),
            ..FileSettings::default()
        };
        for rule in self.paths.iter().filter(|rule| rule.pattern.matches(path)) {
            file.source = rule.source.as_deref().map(Name::from).or(file.source);
            file.default_schema = rule
                .default_schema
                .as_deref()
                .map(Name::from)
                .or(file.default_schema);
            file.dialect = rule.dialect.or(file.dialect);
            file.kind = rule.kind.or(file.kind);
            file.variables.extend(rule.variables.clone());
            file.effects.reads.extend(rule.reads.clone());
            file.effects.writes.extend(rule.writes.clone());
        }
        file.variables.extend(self.forced_variables.clone());
        file
    }

    /// Every word that switches lint rules.
    pub fn lint_rules(&self) -> impl Iterator<Item = &String> {
        let by_path = self
            .paths
            .iter()
            .flat_map(|rule| [&rule.lint_off, &rule.lint_on]);
        by_path.chain([&self.lint.off, &self.lint.on]).flatten()
    }

    pub(crate) fn lint_of(&self, job: &str, files: &[SourceFile]) -> JobLint {
        let mut switches = LintSwitch::each(&self.lint.off, &self.lint.on, None);
        for rule in &self.paths {
            let paths = files.iter().map(|file| &file.path);
            let matched: Vec<_> = match rule.pattern.matches(job) {
                true => vec![None],
                false => paths
                    .filter(|path| rule.pattern.matches(path))
                    .map(Some)
                    .collect(),
            };
            for file in matched {
                switches.extend(LintSwitch::each(&rule.lint_off, &rule.lint_on, file));
            }
        }
        JobLint {
            switches,
            layers: self.lint.layers.clone(),
            names: self.lint.names.clone(),
        }
    }

    /// The source that lists this `host` or `host:port`.
    pub(crate) fn source_at(&self, address: &str) -> Option<Name> {
        let host = address.split(':').next().unwrap_or(address);
        let listing = |name: &str| {
            self.sources
                .iter()
                .find(|(_, rule)| rule.hosts.matches(name))
        };
        listing(address)
            .or_else(|| listing(host))
            .map(|(name, _)| name.into())
    }

    /// Each catalog, with its source.
    pub(crate) fn catalogs(&self) -> Vec<(String, String)> {
        let sources = self.sources.iter();
        sources
            .flat_map(|(source, rule)| {
                rule.catalogs
                    .iter()
                    .map(|catalog| (catalog.to_lowercase(), source.clone()))
            })
            .collect()
    }

    pub(crate) fn default_schema_of(&self, source: &str) -> Name {
        let own = self
            .sources
            .get(source)
            .and_then(|rule| rule.default_schema.as_deref());
        own.or(self.default_schema.as_deref())
            .unwrap_or(DEFAULT_SOURCE)
            .to_lowercase()
            .into()
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
pub(crate) enum OneOrSeveral {
    One(String),
    Several(Vec<String>),
}

impl From<OneOrSeveral> for Vec<String> {
    fn from(value: OneOrSeveral) -> Self {
        match value {
            OneOrSeveral::One(only) => vec![only],
            OneOrSeveral::Several(all) => all,
        }
    }
}

/// One pattern or several. A pattern that matches a folder matches all that is in it, and one
/// without a `/` matches at any depth.
#[derive(Clone, Debug, Default)]
pub(crate) struct Globs(GlobSet);

impl Globs {
    pub fn matches(&self, path: &str) -> bool {
        !self.0.is_empty() && self.0.is_match(path)
    }
}

impl<'de> Deserialize<'de> for Globs {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let patterns = Vec::from(OneOrSeveral::deserialize(deserializer)?);
        let mut set = GlobSetBuilder::new();
        for pattern in patterns {
            let pattern = pattern.trim_end_matches('/');
            let depth = if pattern.contains('/') { "" } else { "**/" };
            let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
            for inside in ["", "/**"] {
                let glob = GlobBuilder::new(&format!("{depth}{pattern}{inside}"))
                    .literal_separator(true)
                    .build();
                set.add(glob.map_err(de::Error::custom)?);
            }
        }
        set.build().map(Self).map_err(de::Error::custom)
    }
}

fn dialect<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Dialect>, D::Error> {
    String::deserialize(deserializer)?
        .parse()
        .map(Some)
        .map_err(de::Error::custom)
}

/// Numbers and dates need no quotes.
fn variables<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    let as_text = |(name, value)| match value {
        toml::Value::String(text) => Ok((name, text)),
        toml::Value::Integer(number) => Ok((name, number.to_string())),
        toml::Value::Boolean(flag) => Ok((name, flag.to_string())),
        toml::Value::Datetime(date) => Ok((name, date.to_string())),
        _ => Err(de::Error::custom(format!(
            "write the variable as \"name\" = \"value\": {name}"
        ))),
    };
    toml::Table::deserialize(deserializer)?
        .into_iter()
        .map(as_text)
        .collect()
}
