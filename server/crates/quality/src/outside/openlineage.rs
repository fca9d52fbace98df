//! OpenLineage's `dataQualityAssertions` and `dataQualityMetrics` facets.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::civil::Date;
use serde_json::Value;

use super::Reported;
use crate::{Figures, Severity, Status};

/// `facet` finds one of the table's facets by name, and gives null for one that it lacks.
pub fn results<'a>(
    table: &str,
    facet: impl Fn(&str) -> &'a Value,
    date: Option<Date>,
    time: Timestamp,
) -> Vec<Reported> {
    let reported = |name: String, status, figures| Reported {
        status: Some(status),
        date,
        time: Some(time),
        ..Reported::of(name, figures)
    };
    let mut results: BTreeMap<String, Reported> = BTreeMap::new();
    for assertion in facet("dataQualityAssertions")["assertions"]
        .as_array()
        .into_iter()
        .flatten()
    {
        let text = |key: &str| assertion[key].as_str().filter(|text| !text.is_empty());
        let column = text("column").map(str::to_lowercase);
        let parts = [
            Some(table),
            column.as_deref(),
            text("name").or(text("assertion")),
        ];
        let name = Vec::from_iter(parts.into_iter().flatten()).join(".");
        let status = match assertion["success"].as_bool() {
            Some(true) => Status::Passed,
            Some(false) => Status::Failed,
            None => Status::Error,
        };
        let is_warning = text("severity").is_some_and(|s| s.to_lowercase().starts_with("warn"));
        let severity = if is_warning {
            Severity::Warning
        } else {
            Severity::Error
        };
        let figures =
            Figures::from_iter(assertion["failures"].as_f64().map(|n| ("failed".into(), n)));
        // Assertions of one kind on one column can't be told apart, so the worst counts for all.
        if results.get(&name).is_none_or(|known| {
            let is_milder = known
                .template
                .as_ref()
                .is_some_and(|rule| rule.severity < severity);
            known.status == Some(Status::Passed) || status != Status::Passed && is_milder
        }) {
            let result = reported(name.clone(), status, figures);
            results.insert(name, result.on(table, Vec::from_iter(column), severity));
        }
    }

    let metrics = facet("dataQualityMetrics");
    let mut figures = Figures::new();
    let mut add = |name: String, value: &Value| figures.extend(value.as_f64().map(|n| (name, n)));
    add("total".into(), &metrics["rowCount"]);
    add("bytes".into(), &metrics["bytes"]);
    for (column, measured) in metrics["columnMetrics"].as_object().into_iter().flatten() {
        let names = [
            ("nullCount", "null_count"),
            ("distinctCount", "distinct_count"),
        ];
        for (theirs, ours) in names
            .into_iter()
            .chain(["min", "max", "sum"].map(|n| (n, n)))
        {
            add(
                format!("{}.{ours}", column.to_lowercase()),
                &measured[theirs],
            );
        }
    }
    let measured = (!figures.is_empty()).then(|| Reported {
        status: None,
        ..reported(format!("{table}.metrics"), Status::Passed, figures).on(
            table,
            Vec::new(),
            Severity::Warning,
        )
    });
    results.into_values().chain(measured).collect()
}
