//! `${date}`, `${date-1d}`, `${date+1m}` and `${date:yyyyMMdd}` in a rule's SQL.

use jiff::Span;
use jiff::civil::Date;

use crate::{Result, ensure, invalid};

pub fn has_date(text: &str) -> bool {
    text.contains("${date")
}

pub fn fill(text: &str, date: Date) -> Result<String> {
    let mut pieces = text.split("${");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (variable, rest) = piece.split_once('}').unwrap_or((piece, ""));
        let (name, format) = variable.split_once(':').unwrap_or((variable, "yyyy-MM-dd"));
        let day = name.strip_prefix("date").and_then(shifts);
        let day = day.and_then(|spans| shifted(date, &spans)).ok_or_else(|| {
            invalid!(
                "`${{{variable}}}` is not known: write `${{date}}`, `${{date-1d}}` or \
                `${{date:yyyyMMdd}}`"
            )
        })?;
        let printed = format
            .replace("yyyy", &format!("{:04}", day.year()))
            .replace("MM", &format!("{:02}", day.month()))
            .replace("dd", &format!("{:02}", day.day()));
        ensure!(
            printed != format
                && printed
                    .chars()
                    .all(|c| c.is_ascii_digit() || "-/_.".contains(c)),
            "the format `{format}` may hold yyyy, MM, dd, digits and `-/_.`"
        );
        filled.extend([&printed, rest]);
    }
    Ok(filled)
}

/// Reads the likes of `-1d` and `+1m-1d`.
pub fn shifts(text: &str) -> Option<Vec<Span>> {
    let span = |shift: &str| {
        let (count, unit) = shift.split_at_checked(shift.len() - 1)?;
        let count: i64 = count
            .parse()
            .ok()
            .filter(|_| count.starts_with(['+', '-']))?;
        match unit {
            "d" => Span::new().try_days(count).ok(),
            "m" => Span::new().try_months(count).ok(),
            "y" => Span::new().try_years(count).ok(),
            _ => None,
        }
    };
    text.split_inclusive(char::is_alphabetic)
        .map(span)
        .collect()
}

fn shifted(date: Date, spans: &[Span]) -> Option<Date> {
    spans
        .iter()
        .try_fold(date, |date, span| date.checked_add(*span).ok())
}
