//! Figures → verdict.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{Check, Rule, Threshold, TimeFormat};

/// Metrics by name.
pub type Figures = BTreeMap<String, f64>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = QualityStatus))]
pub enum Status {
    Passed,
    Failed,
    /// It could not be run or judged.
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub status: Status,
    /// It holds none of `values`.
    pub message: String,
    /// Counts and shares of rows.
    pub metrics: Figures,
    /// The metrics that tell of the data's values.
    pub values: Figures,
}

impl Verdict {
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            status: Status::Error,
            message: message.into(),
            metrics: Figures::new(),
            values: Figures::new(),
        }
    }

    pub fn has_no_rows(&self, rule: &Rule) -> bool {
        self.metrics.get("total") == Some(&0.0) && !matches!(rule.check, Check::Sql { .. })
    }
}

const COUNTS: [&str; 27] = [
    "total",
    "failed",
    "failed_share",
    "accurate",
    "inaccurate",
    "miss",
    "matched",
    "matched_fraction",
    "complete",
    "incomplete",
    "unique",
    "non_unique",
    "distinct",
    "duplicate",
    "baseline",
    "change",
    "day_before",
    "outside",
    "in_day_before",
    "in_day_after",
    "keys",
    "invalid",
    "overlaps",
    "gaps",
    "keys_without_current",
    "keys_with_several_current",
    "bytes",
];

/// Whatever is not known to be a count is taken for a value.
fn is_count(metric: &str) -> bool {
    COUNTS.contains(&metric)
        || metric.ends_with(".null_count")
        || metric.ends_with(".distinct_count")
}

/// `history` has the rule's totals on earlier days, the latest first.
pub fn judge(
    rule: &Rule,
    mut figures: Figures,
    date: Date,
    now: Timestamp,
    history: &[f64],
) -> Verdict {
    derive(rule, &mut figures, history);
    if let Check::Freshness { format, .. } = rule.check
        && let Some(latest) = figures.get("latest")
        && let Some(end) = end_of_data(rule, format, date, now)
    {
        figures.insert("age_minutes".into(), ((end - latest) / 60.0).max(0.0));
    }
    decide(rule, figures, rule.bounds())
}

/// For figures that another tool measured, under Griffin's names or ours.
pub fn judge_reported(rule: &Rule, mut figures: Figures) -> Verdict {
    let get = |name: &str| figures.get(name).copied();
    let beyond = |name| Some(get("total")? - get(name)?);
    let failed = ["failed", "inaccurate", "miss", "incomplete", "duplicate"]
        .into_iter()
        .find_map(get)
        .or_else(|| beyond("distinct"))
        .or_else(|| beyond("unique"));
    figures.extend(failed.map(|failed| ("failed".to_owned(), failed)));
    derive(rule, &mut figures, &[]);
    let only_measures = rule.is_external() && rule.threshold.is_none() && failed.is_none();
    decide(rule, figures, rule.bounds().filter(|_| !only_measures))
}

/// The names of all metrics, given those that the engine measures.
pub(crate) fn metric_names<'a>(
    rule: &Rule,
    measured: impl Iterator<Item = &'a str>,
) -> Vec<String> {
    let mut figures = Figures::from_iter(measured.map(|name| (name.to_owned(), 1.0)));
    derive(rule, &mut figures, &[1.0]);
    let age = figures.contains_key("latest").then(|| "age_minutes".into());
    figures.into_keys().chain(age).collect()
}

/// Adds the metrics that follow from the measured ones.
fn derive(rule: &Rule, figures: &mut Figures, history: &[f64]) {
    let get = |name: &str| figures.get(name).copied();
    let Some(total) = get("total") else {
        return;
    };
    let sum = |names: &[&str]| names.iter().map(|name| get(name)).sum::<Option<f64>>();
    let failed = get("failed").or_else(|| sum(&["outside", "in_day_before", "in_day_after"]));
    let sound = failed.map(|failed| total - failed);
    let mut derived = vec![
        ("failed", failed),
        ("failed_share", failed.map(|failed| failed / total.max(1.0))),
    ];
    match rule.check {
        Check::Accuracy { .. } => {
            let matched = get("miss").map(|miss| total - miss);
            let fraction = matched.map(|matched| if total > 0.0 { matched / total } else { 1.0 });
            derived.extend([("accurate", sound), ("inaccurate", failed)]);
            derived.extend([("matched", matched), ("matched_fraction", fraction)]);
        }
        Check::Completeness { .. } | Check::Schema { .. } | Check::Sql { .. } => {
            derived.extend([("complete", sound), ("incomplete", failed)]);
        }
        Check::Uniqueness { .. } => {
            derived.extend([
                ("distinct", sum(&["unique", "non_unique"])),
                ("duplicate", failed),
            ]);
        }
        Check::RowCount { days } => {
            let baseline = median(&history[..history.len().min(days.into())]);
            let baseline = baseline.or(get("day_before").filter(|rows| *rows > 0.0));
            let change = baseline.map(|usual| (total - usual).abs() / usual.max(1.0));
            derived.extend([("baseline", baseline), ("change", change)]);
        }
        _ => {}
    }
    let derived = derived
        .into_iter()
        .filter_map(|(name, n)| Some((name.to_owned(), n?)));
    let deviations = figures.iter().filter_map(|(name, variance)| {
        Some((
            format!("{}.std_dev", name.strip_suffix(".variance")?),
            variance.sqrt(),
        ))
    });
    for (name, number) in Vec::from_iter(derived.chain(deviations)) {
        figures.entry(name).or_insert(number);
    }
}

fn median(numbers: &[f64]) -> Option<f64> {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    let low = sorted.get(sorted.len().checked_sub(1)? / 2)?;
    Some((low + sorted[sorted.len() / 2]) / 2.0)
}

/// Now or, if that is earlier, the end of the partition's day: in seconds on the column's clock.
fn end_of_data(rule: &Rule, format: Option<TimeFormat>, date: Date, now: Timestamp) -> Option<f64> {
    let zone = rule.zone().ok()?;
    let mut end = zone.to_datetime(now);
    if rule.is_daily() {
        end = end.min(date.tomorrow().ok()?.into());
    }
    let end = TimeFormat::clock(format, &zone).to_timestamp(end).ok()?;
    Some(end.as_second() as f64)
}

fn decide(rule: &Rule, figures: Figures, bounds: Option<Threshold>) -> Verdict {
    let (metrics, values) = figures.into_iter().partition(|(name, _)| is_count(name));
    let mut verdict = Verdict {
        metrics,
        values,
        ..Verdict::error("")
    };
    let judges_the_total = bounds
        .as_ref()
        .is_some_and(|bounds| bounds.metric == "total");
    let has_failed_rows = verdict.metrics.get("failed").is_some_and(|n| *n > 0.0);
    (verdict.status, verdict.message) = match bounds {
        _ if verdict.has_no_rows(rule) && !judges_the_total && !has_failed_rows => {
            let status = if rule.allow_empty {
                Status::Passed
            } else {
                Status::Failed
            };
            (status, "there are no rows".into())
        }
        Some(bounds) => compare(&bounds, &verdict),
        None => (Status::Passed, "measured, with no threshold".into()),
    };
    verdict
}

fn compare(bounds: &Threshold, verdict: &Verdict) -> (Status, String) {
    let Threshold { metric, min, max } = bounds;
    let count = verdict.metrics.get(metric);
    let Some(&number) = count.or(verdict.values.get(metric)) else {
        let why = match metric.as_str() {
            "change" | "baseline" => "there is no earlier day to compare with".into(),
            _ => format!("there is no figure for {metric}"),
        };
        return (Status::Error, why);
    };
    let rows = verdict
        .metrics
        .get("failed")
        .zip(verdict.metrics.get("total"));
    let stated = match (metric.as_str(), rows, count) {
        ("failed", Some((failed, total)), _) => format!("{failed} of {total} rows fail"),
        ("failed_share", Some((failed, total)), _) => {
            format!("{failed} of {total} rows fail, a share of {number:.4}")
        }
        (_, _, Some(_)) => format!("{metric} is {}", (number * 1e6).round() / 1e6),
        _ => format!("{metric} was measured"),
    };
    match (*min, *max) {
        (Some(min), _) if number < min => (
            Status::Failed,
            format!("{stated}, below the minimum of {min}"),
        ),
        (_, Some(max)) if number > max && max == 0.0 && metric == "failed" => {
            (Status::Failed, stated)
        }
        (_, Some(max)) if number > max => (
            Status::Failed,
            format!("{stated}, above the maximum of {max}"),
        ),
        _ => (Status::Passed, stated),
    }
}
