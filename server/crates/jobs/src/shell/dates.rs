//! Dates as a distance from the day on which the job runs: `${date}`, `${date-1d}`, `${date+1m}`.

use std::fmt;

use crate::text::sole_unknown;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Shift {
    pub months: i32,
    pub days: i32,
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("${date")?;
        for (count, unit) in [(self.months, 'm'), (self.days, 'd')] {
            if count != 0 {
                write!(f, "{count:+}{unit}")?;
            }
        }
        f.write_str("}")
    }
}

impl Shift {
    pub fn days(days: i32) -> Self {
        Self { months: 0, days }
    }

    /// The shift of a value that is one symbolic date.
    pub fn of_value(value: &str) -> Option<Self> {
        let mut shift = Self::default();
        for part in sole_unknown(value)?
            .strip_prefix("date")?
            .split_inclusive(['m', 'd'])
        {
            let count = part
                .strip_suffix(['m', 'd'])
                .filter(|count| count.starts_with(['+', '-']))?;
            shift.add(
                count.parse().ok()?,
                if part.ends_with('m') { "month" } else { "day" },
            )?;
        }
        Some(shift)
    }

    /// None if the word is no unit of time.
    fn add(&mut self, count: i32, unit: &str) -> Option<()> {
        let (months, days) = match unit.trim_end_matches('s') {
            "year" => (count.saturating_mul(12), 0),
            "month" => (count, 0),
            "fortnight" => (0, count.saturating_mul(14)),
            "week" => (0, count.saturating_mul(7)),
            "day" => (0, count),
            "hour" => (0, count / 24),
            "minute" | "min" | "second" | "sec" => (0, 0),
            _ => return None,
        };
        (self.months, self.days) = (
            self.months.saturating_add(months),
            self.days.saturating_add(days),
        );
        Some(())
    }

    /// GNU `date -d`, for a symbolic date or today, and distances from it.
    fn of_description(description: &str) -> Option<Self> {
        let (mut shift, mut rest) = (Self::default(), description.to_lowercase());
        if let Some((before, after)) = rest.split_once("${") {
            let (name, after) = after.split_once('}')?;
            shift = Self::of_value(&format!("${{{name}}}"))?;
            rest = format!("{before} {after}");
        }
        let (mut sign, mut count, mut last) = (1, None, None);
        let spaced = rest.replace('-', " - ").replace('+', " + ");
        let words = spaced.split_whitespace().filter(|word| !word.contains(':'));
        let split_digits = |word| {
            <str>::split_at(
                word,
                word.find(|c: char| !c.is_ascii_digit())
                    .unwrap_or(word.len()),
            )
        };
        for word in words
            .map(split_digits)
            .flat_map(|(digits, unit)| [digits, unit])
            .filter(|word| !word.is_empty())
        {
            match word {
                "+" | "next" | "today" | "now" => {}
                "-" | "last" => sign = -sign,
                "this" => sign = 0,
                "yesterday" => shift.add(-1, "day")?,
                "tomorrow" => shift.add(1, "day")?,
                "ago" => last.take().and_then(|(count, unit): (i32, _)| {
                    shift.add(count.saturating_mul(-2), unit)
                })?,
                _ if count.is_none() && word.starts_with(|c: char| c.is_ascii_digit()) => {
                    count = Some(word.parse::<i32>().ok()?)
                }
                unit => {
                    let count = std::mem::replace(&mut sign, 1) * count.take().unwrap_or(1);
                    shift.add(count, unit)?;
                    last = Some((count, unit));
                }
            }
        }
        count.is_none().then_some(shift)
    }
}

/// What `date` prints for these arguments, if it is a whole date at a known distance from today.
pub(super) fn print(arguments: &[&str]) -> Option<String> {
    let (mut description, mut format) = ("", "%F");
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        if matches!(*argument, "-d" | "--date") {
            description = arguments.next()?;
        } else if let Some(value) = argument
            .strip_prefix("--date=")
            .or_else(|| argument.strip_prefix("-d"))
        {
            description = value;
        } else if let Some(value) = argument.strip_prefix('+') {
            format = value;
        } else if !matches!(*argument, "-u" | "--utc" | "-I") {
            return None;
        }
    }
    let has_day = format.contains("%F") || (format.contains("%d") && format.contains("%m"));
    if has_day && is_literal_date(description) {
        return midnight_of(description, format);
    }
    has_day
        .then(|| Shift::of_description(description))
        .flatten()
        .map(|shift| shift.to_string())
}

/// None if the format asks for more than the date and the time.
fn midnight_of(date: &str, format: &str) -> Option<String> {
    let digits = date.replace('-', "");
    let fields = [
        ("%F", "%Y-%m-%d"),
        ("%T", "%H:%M:%S"),
        ("%Y", digits.get(..4)?),
        ("%m", digits.get(4..6)?),
        ("%d", digits.get(6..)?),
        ("%H", "00"),
        ("%M", "00"),
        ("%S", "00"),
    ];
    let printed = fields
        .iter()
        .fold(format.to_owned(), |text, (field, value)| {
            text.replace(field, value)
        });
    Some(printed).filter(|printed| !printed.contains('%'))
}

/// `2024-05-01` or `20240501`.
pub(crate) fn is_literal_date(value: &str) -> bool {
    let digits = value.bytes().filter(u8::is_ascii_digit).count();
    digits == 8 && (value.len() == 8 || (value.len() == 10 && value.matches('-').count() == 2))
}
