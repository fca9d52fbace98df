//! The partitions that a run's date stands for, and the day that a partition does.

use catchment_model::{Dataset, PartitionFilter, Step};
use jiff::Span;
use jiff::civil::Date;

use crate::api::{RunPartition, RunReport};

impl RunPartition {
    /// The day in the likes of `dt=2024-05-01/hour=03`.
    pub fn day(&self) -> Option<Date> {
        let mut values = self
            .partition
            .split('/')
            .filter_map(|part| part.split_once('='));
        values.find_map(|(column, value)| {
            value.parse().ok().filter(|day: &Date| {
                !column.ends_with(['<', '>']) && (1971..3000).contains(&day.year())
            })
        })
    }
}

impl RunReport {
    /// Adds the partitions that `steps` read and write on the run's date.
    pub fn add_partitions_of(&mut self, steps: &[Step]) {
        let Some(date) = self.date.and_then(|date| symbolic_date(steps, date)) else {
            return;
        };
        for step in steps {
            for read in &step.reads {
                let scans = read.partitions.iter();
                self.reads
                    .extend(scans.filter_map(|scan| partition(&read.dataset, scan, date)));
            }
            let writes = step.writes.iter();
            self.writes
                .extend(writes.filter_map(|w| partition(&w.dataset, &w.partitions, date)));
        }
    }
}

/// What `${date}` must be for the steps to work on the data of `day`. A script that loads
/// yesterday's data calls it `${date-1d}`: the day is the latest that it writes, or else reads.
fn symbolic_date(steps: &[Step], day: Date) -> Option<Date> {
    fn latest<'a>(filters: impl Iterator<Item = &'a PartitionFilter>) -> Option<i64> {
        let values = filters.filter_map(|filter| filter.value.as_deref());
        let shifts = values.flat_map(|value| value.split("${date").skip(1));
        let days = shifts.filter_map(|rest| match rest.split_once('}')?.0 {
            "" => Some(0),
            shift => shift.strip_suffix('d')?.parse().ok(),
        });
        days.max()
    }
    let writes = steps
        .iter()
        .flat_map(|step| &step.writes)
        .flat_map(|w| &w.partitions);
    let scans = steps
        .iter()
        .flat_map(|step| &step.reads)
        .flat_map(|r| &r.partitions);
    let shift = latest(writes).or_else(|| latest(scans.flatten()))?;
    day.checked_sub(Span::new().try_days(shift).ok()?).ok()
}

/// None if it does not depend on the date: then the SQL does not say which partition is meant.
fn partition(dataset: &Dataset, filters: &[PartitionFilter], date: Date) -> Option<RunPartition> {
    let values = || filters.iter().filter_map(|f| Some((f, f.value.as_ref()?)));
    values().find(|(_, value)| value.contains("${date"))?;
    let parts = values().map(|(filter, value)| {
        let value = with_date(value, date);
        let bare = value.strip_prefix('\'').and_then(|v| v.strip_suffix('\''));
        let (column, value) = (&filter.column, bare.unwrap_or(&value));
        match filter.operator.as_str() {
            word @ ("in" | "like") => format!("{column} {word} {value}"),
            sign => format!("{column}{sign}{value}"),
        }
    });
    Some(RunPartition {
        dataset: dataset.to_string(),
        partition: Vec::from_iter(parts).join("/"),
    })
}

/// Puts days in place of `${date}`, `${date-1d}` and the like.
fn with_date(text: &str, date: Date) -> String {
    let mut pieces = text.split("${date");
    let mut result = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}');
        match known.and_then(|(shift, rest)| Some((shifted(date, shift)?, rest))) {
            Some((day, rest)) => result += &format!("{day}{rest}"),
            None => result += &format!("${{date{piece}"),
        }
    }
    result
}

fn shifted(date: Date, shifts: &str) -> Option<Date> {
    let mut shifts = shifts.split_inclusive(char::is_alphabetic);
    shifts.try_fold(date, |date, shift| {
        let (count, unit) = shift.split_at_checked(shift.len() - 1)?;
        let count: i64 = count.parse().ok()?;
        let span = match unit {
            "d" => Span::new().try_days(count),
            "m" => Span::new().try_months(count),
            "y" => Span::new().try_years(count),
            _ => return None,
        };
        date.checked_add(span.ok()?).ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn symbolic_dates_become_days() {
        let date = jiff::civil::date(2024, 3, 1);
        assert_eq!(
            with_date("'${date}' '${date-1d}' '${date+1m-1d}' '${date_key}'", date),
            "'2024-03-01' '2024-02-29' '2024-03-31' '${date_key}'"
        );
    }
}
