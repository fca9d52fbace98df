//! A rule, as people write it in JSON or YAML.

use std::collections::BTreeMap;

use catchment_model::{DEFAULT_SOURCE, Dataset};
use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::{Result, ensure, invalid, template};

const MAX_NAME_BYTES: usize = 300;
const MAX_RULE_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityRule))]
pub struct Rule {
    pub name: String,
    /// `schema.table`, or `source:schema.table`.
    pub table: String,
    /// A condition that picks one day's rows, such as `dt = '${date}'`. Without it, all are checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition: Option<String>,
    pub check: Check,
    /// Unless given: no failing row, a row count within half of its history, or an age of a day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub threshold: Option<Threshold>,
    #[serde(default)]
    pub severity: Severity,
    /// Whether it passes where there are no rows.
    #[serde(default)]
    pub allow_empty: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owner: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Needed only where several connections serve the table's source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub connection: Option<String>,
    /// Whether it runs when a hook reports that its table was written.
    #[serde(default = "yes")]
    pub on_write: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schedule: Option<Schedule>,
    /// Such as `Asia/Shanghai`: the zone of its days and its schedule. The server's unless given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityCheck))]
pub enum Check {
    /// Each row has its equal in another table. One with a NULL has none.
    Accuracy {
        columns: Vec<String>,
        reference: Reference,
    },
    /// Each key without a NULL is in another table.
    References {
        columns: Vec<String>,
        reference: Reference,
    },
    /// None of `columns` is NULL, and `condition` is true.
    Completeness {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        columns: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        condition: Option<String>,
    },
    /// No key comes twice. Without `columns`, the whole row is the key.
    #[serde(alias = "distinctness", alias = "duplication")]
    Uniqueness {
        #[serde(default)]
        columns: Vec<String>,
    },
    /// `end` comes at most `max_seconds` after `begin`.
    Timeliness {
        begin: String,
        end: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        max_seconds: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        format: Option<TimeFormat>,
    },
    /// Statistics of `columns`, or of all. It fails only by a threshold.
    Profiling {
        #[serde(default)]
        columns: Vec<String>,
    },
    /// Each value can be read as its type. NULL can't.
    Schema {
        types: BTreeMap<String, ValueType>,
    },
    /// One query. Its rows fail: all of them, or those for which `bad` is true.
    Sql {
        query: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        bad: Option<String>,
        /// The table's columns that a failure spoils. Without them, it spoils the whole table.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        columns: Vec<String>,
    },
    Range {
        column: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        min: Option<Scalar>,
        #[serde(skip_serializing_if = "Option::is_none")]
        max: Option<Scalar>,
    },
    /// The whole of each value matches a regular expression.
    Pattern {
        column: String,
        regex: String,
    },
    AllowedValues {
        column: String,
        values: Vec<Scalar>,
    },
    /// The age of the latest time.
    Freshness {
        column: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        format: Option<TimeFormat>,
    },
    /// The number of rows, against the median of the last `days` results.
    RowCount {
        #[serde(default = "a_week")]
        days: u16,
    },
    /// Each row's time lies in its partition's day, and none of that day's is in the day before or after.
    Drift {
        column: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        format: Option<TimeFormat>,
    },
    /// A key's periods neither overlap nor leave a gap, and one is current: it ends in 9999 or NULL.
    Zipper {
        key: Vec<String>,
        start: String,
        end: String,
        /// Whether a period starts at the very `end` of the one before, and not on the next day.
        #[serde(default)]
        end_is_exclusive: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        format: Option<TimeFormat>,
    },
    /// No value holds such a number in the clear.
    Masked {
        column: String,
        holds: PersonalNumber,
    },
    /// Another tool runs it, and sends its results.
    External {
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        columns: Vec<String>,
        /// Whether each result is for one day. Otherwise the latest stands for the whole table.
        #[serde(default)]
        daily: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityReference))]
pub struct Reference {
    /// In the same source.
    pub table: String,
    /// In the order of the rule's own. Those of the same names unless given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition: Option<String>,
}

/// The bounds, both included, within which a metric passes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityThreshold))]
pub struct Threshold {
    /// Such as `failed`, `failed_share`, `total` or `amount.max`.
    pub metric: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
}

/// Only an error closes gates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualitySeverity))]
pub enum Severity {
    Warning,
    #[default]
    Error,
}

/// Either `daily_at` or `every_minutes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualitySchedule))]
pub struct Schedule {
    /// Such as `03:30`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(value_type = Option<String>))]
    pub daily_at: Option<Time>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every_minutes: Option<u16>,
    /// Which day it checks: 1, the day before, unless given.
    #[serde(default = "one")]
    pub days_back: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a number or a text")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityScalar))]
pub enum Scalar {
    #[cfg_attr(feature = "openapi", schema(value_type = f64))]
    Number(serde_json::Number),
    Text(String),
}

/// How a column holds times. One of numbers must say.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityTimeFormat))]
pub enum TimeFormat {
    /// A date or timestamp, or text such as `2024-05-01` and `2024-05-01 08:00:00`.
    Iso,
    /// `20240501`.
    Compact,
    EpochSeconds,
    EpochMilliseconds,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityValueType))]
pub enum ValueType {
    String,
    #[serde(alias = "integer")]
    Int,
    #[serde(alias = "long")]
    Bigint,
    #[serde(alias = "double", alias = "float", alias = "decimal")]
    Number,
    Boolean,
    Date,
    Timestamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum PersonalNumber {
    /// A mobile number of mainland China.
    Phone,
    /// A resident's ID number of mainland China, in 18 or 15 places.
    IdCard,
}

fn yes() -> bool {
    true
}

fn one() -> u8 {
    1
}

fn a_week() -> u16 {
    7
}

/// Reads `schema.table` or `source:schema.table`, in any letter case.
pub fn table_named(name: &str) -> Result<Dataset> {
    let folded = name.trim().to_lowercase();
    let (source, rest) = folded.split_once(':').unwrap_or((DEFAULT_SOURCE, &folded));
    match rest.split_once('.') {
        Some((schema, table)) if !schema.is_empty() && !table.is_empty() => {
            Ok(Dataset::table(source, schema, table))
        }
        _ => Err(invalid!("`{name}` is not of the form schema.table")),
    }
}

impl Reference {
    /// Its columns, for a rule whose own are these.
    pub(crate) fn columns_for<'a>(&'a self, own: &'a [String]) -> &'a [String] {
        if self.columns.is_empty() {
            own
        } else {
            &self.columns
        }
    }
}

impl Check {
    /// The table's columns that it names, outside any SQL.
    pub fn columns(&self) -> Vec<&String> {
        match self {
            Self::Accuracy { columns, .. }
            | Self::References { columns, .. }
            | Self::Completeness { columns, .. }
            | Self::Uniqueness { columns }
            | Self::Profiling { columns }
            | Self::Sql { columns, .. }
            | Self::External { columns, .. } => columns.iter().collect(),
            Self::Range { column, .. }
            | Self::Pattern { column, .. }
            | Self::AllowedValues { column, .. }
            | Self::Freshness { column, .. }
            | Self::Drift { column, .. }
            | Self::Masked { column, .. } => vec![column],
            Self::Timeliness { begin, end, .. } => vec![begin, end],
            Self::Schema { types } => types.keys().collect(),
            Self::Zipper {
                key, start, end, ..
            } => key.iter().chain([start, end]).collect(),
            Self::RowCount { .. } => Vec::new(),
        }
    }
}

impl Rule {
    pub fn new(name: impl Into<String>, table: impl Into<String>, check: Check) -> Self {
        Self {
            name: name.into(),
            table: table.into(),
            partition: None,
            check,
            threshold: None,
            severity: Severity::default(),
            allow_empty: false,
            owner: None,
            description: None,
            connection: None,
            on_write: true,
            schedule: None,
            time_zone: None,
        }
    }

    /// Folds its table's name, and refuses what is wrong whatever the table and the engine.
    pub fn normalized(mut self) -> Result<Self> {
        self.name = self.name.trim().to_owned();
        ensure!(
            (1..=MAX_NAME_BYTES).contains(&self.name.len())
                && !self.name.contains(char::is_control),
            "a rule's name has 1 to {MAX_NAME_BYTES} bytes and no control characters"
        );
        let json = serde_json::to_string(&self).unwrap_or_default();
        ensure!(
            json.len() <= MAX_RULE_BYTES && self.table.len() <= 1024,
            "a rule has at most {MAX_RULE_BYTES} bytes, and its table's name 1024"
        );
        ensure!(
            !json.replace(r"\\", "").contains(r"\u0000"),
            "it holds a NUL"
        );
        self.table = table_named(&self.table)?.to_string();
        self.partition.take_if(|text| text.trim().is_empty());
        self.zone()?;
        if let Some(Threshold { min, max, .. }) = self.threshold {
            let bounds = || min.iter().chain(&max);
            ensure!(
                bounds().count() > 0 && bounds().all(|n| n.is_finite()) && bounds().is_sorted(),
                "a threshold needs `min` or `max`, and `min` may not be the greater"
            );
        }
        if let Some(schedule) = &self.schedule {
            ensure!(
                schedule.daily_at.is_some() != schedule.every_minutes.is_some()
                    && schedule.every_minutes != Some(0),
                "a schedule has either `daily_at` or `every_minutes`, which is at least 1"
            );
            ensure!(!self.is_external(), "an external check has no schedule");
        }
        Ok(self)
    }

    pub fn is_external(&self) -> bool {
        matches!(self.check, Check::External { .. })
    }

    /// Whether each day has a result of its own. Otherwise the latest stands for the whole table.
    pub fn is_daily(&self) -> bool {
        match &self.check {
            Check::External { daily, .. } => *daily,
            Check::Sql { query, .. } => template::has_date(query),
            _ => self.partition.as_deref().is_some_and(template::has_date),
        }
    }

    /// Whether the results of `other` hold for it too.
    pub fn checks_the_same_as(&self, other: &Self) -> bool {
        let essence = |rule: &Self| Self {
            owner: None,
            description: None,
            on_write: true,
            schedule: None,
            severity: Severity::Error,
            ..rule.clone()
        };
        essence(self) == essence(other)
    }

    pub fn zone(&self) -> Result<TimeZone> {
        match &self.time_zone {
            Some(name) => TimeZone::get(name).map_err(|_| invalid!("`{name}` is no time zone")),
            None => Ok(TimeZone::system()),
        }
    }

    /// When its schedule is next due. Rules with one schedule are due together, and so share scans.
    pub fn due_after(&self, now: Timestamp) -> Option<Timestamp> {
        let schedule = self.schedule.as_ref()?;
        if let Some(minutes) = schedule.every_minutes {
            let period = i64::from(minutes.max(1)) * 60;
            return Timestamp::from_second((now.as_second() / period + 1) * period).ok();
        }
        let (zone, time) = (self.zone().ok()?, schedule.daily_at?);
        let today = zone.to_datetime(now).date();
        [today, today.tomorrow().ok()?]
            .into_iter()
            .filter_map(|day| zone.to_timestamp(day.to_datetime(time)).ok())
            .find(|due| *due > now)
    }

    /// The threshold that counts. None for a profile that only measures.
    pub fn bounds(&self) -> Option<Threshold> {
        let (metric, max) = match self.check {
            _ if self.threshold.is_some() => return self.threshold.clone(),
            Check::Profiling { .. } => return None,
            Check::RowCount { .. } => ("change", 0.5),
            Check::Freshness { .. } => ("age_minutes", 24.0 * 60.0),
            _ => ("failed", 0.0),
        };
        Some(Threshold {
            metric: metric.into(),
            min: None,
            max: Some(max),
        })
    }
}
