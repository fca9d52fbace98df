//! Which partitions two statements share, going by the text of their values.

use catchment_model::PartitionFilter;

/// The one partition that a write fills, as `dt=${date-1d}/source=app`, if that is sure. Any
/// variable but the day may differ from job to job.
pub fn only(written: &[PartitionFilter]) -> Option<String> {
    let part = |partition: &PartitionFilter| {
        let value = unquoted(partition.value.as_deref()?);
        let mut variables = value.split("${").skip(1);
        let is_sure = variables.all(|name| name.starts_with("date") || is_day_name(name));
        is_sure.then(|| format!("{}={value}", partition.column))
    };
    let parts: Option<Vec<_>> = written.iter().map(part).collect();
    parts.map(|parts| parts.join("/"))
}

fn is_day_name(variable: &str) -> bool {
    let name = variable.split('}').next().unwrap_or(variable);
    let mut words = name.split([':', '_']);
    words.any(|word| matches!(word, "date" | "day" | "dt" | "pt" | "ds"))
}

/// False only if every scan is sure to leave out what the write has just filled.
pub fn may_meet(scans: &[Vec<PartitionFilter>], written: &[PartitionFilter]) -> bool {
    let misses = |scan: &Vec<PartitionFilter>| {
        let mut pairs = scan
            .iter()
            .flat_map(|f| written.iter().map(move |w| (f, w)));
        pairs.any(|(filter, write)| excludes(filter, write) == Some(true))
    };
    scans.is_empty() || !scans.iter().all(misses)
}

fn excludes(filter: &PartitionFilter, write: &PartitionFilter) -> Option<bool> {
    let (read, written) = (filter.value.as_deref()?, write.value.as_deref()?);
    if filter.column != write.column {
        return None;
    }
    let is_plain = |value: &str| !value.contains(['$', '(']);
    if is_plain(read) && is_plain(written) {
        return Some(filter.operator == "=" && unquoted(read) != unquoted(written));
    }
    let (read, written) = (day(read)?, day(written)?);
    // One script's day is today and another's yesterday, though their scheduler gives both the same.
    let days_back = match read.0 == written.0 {
        true => written.1.saturating_sub(read.1),
        false => read.1.saturating_neg(),
    };
    match &*filter.operator {
        "=" | "<=" => Some(days_back > 0),
        "<" => Some(days_back >= 0),
        _ => None,
    }
}

/// A value as the variable that gives the run's day, and the days that are added to it.
fn day(value: &str) -> Option<(&str, i64)> {
    let Some((function, arguments)) = value.split_once('(') else {
        let name = unquoted(value).strip_prefix("${")?.strip_suffix('}')?;
        let shift = name.strip_prefix("date").and_then(|s| s.strip_suffix('d'));
        return Some(match shift.and_then(|days| days.parse::<i64>().ok()) {
            Some(days @ ..-1) => ("date-1d", days + 1),
            _ => (name, 0),
        });
    };
    let (start, days) = arguments.trim_end().strip_suffix(')')?.split_once(',')?;
    let ((name, shift), days) = (day(start)?, i64::from(days.trim().parse::<i32>().ok()?));
    match function.trim().to_lowercase().as_str() {
        "date_add" => Some((name, shift.saturating_add(days))),
        "date_sub" => Some((name, shift.saturating_sub(days))),
        _ => None,
    }
}

fn unquoted(value: &str) -> &str {
    value.trim().trim_matches(['\'', '"'])
}
