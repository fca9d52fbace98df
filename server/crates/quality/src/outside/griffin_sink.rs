//! What Griffin's HTTP sink sends. It names no table and gives no verdict: its rules are imported.

use jiff::Timestamp;
use serde_json::Value;

use super::Reported;
use crate::{Figures, Result, invalid};

/// Takes one payload, of release 0.6 or of later ones, or a list of them.
pub fn results(body: &Value) -> Result<Vec<Reported>> {
    let payloads = body
        .as_array()
        .map_or(std::slice::from_ref(body), Vec::as_slice);
    payloads.iter().map(result).collect()
}

fn result(payload: &Value) -> Result<Reported> {
    let job = payload["job_name"].as_str().or(payload["name"].as_str());
    let job = job.ok_or_else(|| invalid!("a payload of Griffin's has a `name` or a `job_name`"))?;
    let name = match payload["measure_name"].as_str() {
        Some(measure) => format!("{job}.{measure}"),
        None => job.to_owned(),
    };
    let mut figures = Figures::new();
    collect(
        payload.get("metrics").unwrap_or(&payload["value"]),
        "",
        &mut figures,
    );
    Ok(Reported {
        time: payload["tmst"]
            .as_i64()
            .and_then(|time| Timestamp::from_millisecond(time).ok()),
        ..Reported::of(name, figures)
    })
}

/// Numbers come as text, as `{metric_name, metric_value}`, and nested under a column or an output.
fn collect(value: &Value, path: &str, figures: &mut Figures) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| collect(item, path, figures)),
        Value::Object(fields) => match fields.get("metric_name").and_then(Value::as_str) {
            Some(name) => collect(&value["metric_value"], &joined(path, name), figures),
            None => fields
                .iter()
                .for_each(|(name, field)| collect(field, &joined(path, name), figures)),
        },
        _ => {
            let number = value
                .as_f64()
                .or_else(|| value.as_str()?.trim().parse().ok());
            figures.extend(
                number
                    .filter(|n| n.is_finite())
                    .map(|n| (path.to_owned(), n)),
            );
        }
    }
}

fn joined(path: &str, name: &str) -> String {
    match name {
        "column_details" => path.into(),
        "total" | "total_count" => "total".into(),
        "miss" | "miss_count" => "miss".into(),
        "matched" | "matched_count" => "matched".into(),
        "matchedFraction" => "matched_fraction".into(),
        "dist" => "distinct".into(),
        "complete" | "incomplete" | "distinct" | "unique" => name.into(),
        "approx_distinct_count" => joined(path, "distinct_count"),
        _ if path.is_empty() => name.to_lowercase(),
        _ => format!("{path}.{}", name.to_lowercase()),
    }
}
