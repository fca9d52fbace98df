//! When a policy or a tag holds.

use std::ops::RangeInclusive;

use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};
use jiff::{SignedDuration, Timestamp, ToSpan};

use crate::{Recurrence, ValiditySchedule};

const TIME_FORMAT: &str = "%Y/%m/%d %H:%M:%S";
/// Java's short names for zones, as far as Ranger's users meet them.
const JAVA_ZONES: [(&str, &str); 5] = [
    ("CST", "America/Chicago"),
    ("CTT", "Asia/Shanghai"),
    ("IST", "Asia/Kolkata"),
    ("JST", "Asia/Tokyo"),
    ("PST", "America/Los_Angeles"),
];

pub(crate) struct Schedule {
    start: Option<Timestamp>,
    end: Option<Timestamp>,
    zone: TimeZone,
    repeats: Vec<Repeat>,
}

/// Without schedules, always.
pub(crate) fn holds(schedules: &[Schedule], time: Timestamp) -> bool {
    schedules.is_empty() || schedules.iter().any(|schedule| schedule.holds(time))
}

pub(crate) fn compile(
    written: &[ValiditySchedule],
    zone: &TimeZone,
) -> Result<Box<[Schedule]>, String> {
    written.iter().map(|one| Schedule::new(one, zone)).collect()
}

pub(crate) fn zone_named(name: &str) -> Result<TimeZone, String> {
    let fixed = |offset: &str| {
        let sign = if offset.starts_with('-') { -1 } else { 1 };
        let digits = offset.strip_prefix(['+', '-'])?;
        let (hours, minutes) = match digits.split_once(':') {
            Some(parts) => parts,
            None if digits.len() > 2 => digits.split_at_checked(digits.len() - 2)?,
            None => (digits, "0"),
        };
        let minutes =
            i32::from(hours.parse::<u8>().ok()?) * 60 + i32::from(minutes.parse::<u8>().ok()?);
        Offset::from_seconds(sign * minutes * 60)
            .ok()
            .map(TimeZone::fixed)
    };
    let long = JAVA_ZONES.iter().find(|(short, _)| *short == name);
    match name.strip_prefix("GMT") {
        Some("") => Some(TimeZone::UTC),
        Some(offset) => fixed(offset),
        None => TimeZone::get(long.map_or(name, |(_, long)| long)).ok(),
    }
    .ok_or_else(|| format!("the time zone {name:?} is not known"))
}

impl Schedule {
    fn new(written: &ValiditySchedule, default_zone: &TimeZone) -> Result<Self, String> {
        let zone = match written.time_zone.trim() {
            "" => default_zone.clone(),
            name => zone_named(name)?,
        };
        let moment = |text: &str| match text.trim() {
            "" => Ok(None),
            text => DateTime::strptime(TIME_FORMAT, text)
                .and_then(|time| zone.to_timestamp(time))
                .map(Some)
                .map_err(|_| format!("{text:?} is not a time such as 2024/05/01 08:00:00")),
        };
        Ok(Self {
            start: moment(&written.start_time)?,
            end: moment(&written.end_time)?,
            repeats: written
                .recurrences
                .iter()
                .map(Repeat::new)
                .collect::<Result<_, _>>()?,
            zone,
        })
    }

    pub fn ends_before_it_starts(&self) -> bool {
        self.start
            .zip(self.end)
            .is_some_and(|(start, end)| end < start)
    }

    fn holds(&self, time: Timestamp) -> bool {
        let is_within =
            self.start.is_none_or(|start| start <= time) && self.end.is_none_or(|end| time <= end);
        let now = || self.zone.to_datetime(time);
        is_within && (self.repeats.is_empty() || self.repeats.iter().any(|r| r.holds(now())))
    }
}

struct Repeat {
    minute: Field,
    hour: Field,
    day_of_month: Field,
    day_of_week: Field,
    month: Field,
    year: Field,
    length: SignedDuration,
}

impl Repeat {
    fn new(Recurrence { schedule, interval }: &Recurrence) -> Result<Self, String> {
        let hours = i64::from(interval.days) * 24 + i64::from(interval.hours);
        Ok(Self {
            minute: Field::new("minute", &schedule.minute, 0..=59)?,
            hour: Field::new("hour", &schedule.hour, 0..=23)?,
            day_of_month: Field::new("dayOfMonth", &schedule.day_of_month, 1..=31)?,
            day_of_week: Field::new("dayOfWeek", &schedule.day_of_week, 1..=7)?,
            month: Field::new("month", &schedule.month, 1..=12)?,
            year: Field::new("year", &schedule.year, 1970..=2200)?,
            length: SignedDuration::from_mins(hours * 60 + i64::from(interval.minutes)),
        })
    }

    fn holds(&self, now: DateTime) -> bool {
        let is_recent = |start: DateTime| start <= now && now.duration_since(start) <= self.length;
        self.length.is_zero() || self.last_start(now).is_some_and(is_recent)
    }

    /// Each field goes back by itself and borrows from the next, as it does in Ranger's plugins.
    fn last_start(&self, now: DateTime) -> Option<DateTime> {
        let (minute, borrows) = self.minute.latest(now.minute().into())?;
        let (hour, borrows) = self
            .hour
            .latest(i16::from(now.hour()) - i16::from(borrows))?;
        let today = now.date().checked_sub(i16::from(borrows).days()).ok()?;
        let last_day = |field: &Field, number: fn(Date) -> i8| {
            let mut days = today.series(-1.day()).take(62);
            let day = days.find(|&day| field.names(number(day).into()))?;
            let (month, borrows) = self.month.latest(day.month().into())?;
            let (year, _) = self.year.latest(day.year() - i16::from(borrows))?;
            let first = Date::new(year, month as i8, 1).ok()?;
            first.checked_add((day.day() - 1).days()).ok()
        };
        let by_month = last_day(&self.day_of_month, Date::day);
        let by_week = last_day(&self.day_of_week, |day| {
            day.weekday().to_sunday_one_offset()
        });
        Some(by_month.max(by_week)?.at(hour as i8, minute as i8, 0, 0))
    }
}

struct Field {
    bounds: RangeInclusive<i16>,
    named: Vec<RangeInclusive<i16>>,
}

impl Field {
    fn new(name: &str, text: &str, bounds: RangeInclusive<i16>) -> Result<Self, String> {
        let range = |part: &str| {
            let (first, last) = part.split_once('-').unwrap_or((part, part));
            if first.trim() == "*" || last.trim() == "*" {
                return Some(bounds.clone());
            }
            let (first, last) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
            (first <= last && bounds.contains(&first) && bounds.contains(&last))
                .then_some(first..=last)
        };
        let parts = text.split(',').filter(|part| !part.trim().is_empty());
        let named = parts.map(range).collect::<Option<_>>().ok_or_else(|| {
            let (least, most) = (bounds.start(), bounds.end());
            format!(
                "{name} takes `*`, or numbers and ranges from {least} to {most}, unlike {text:?}"
            )
        })?;
        Ok(Self { bounds, named })
    }

    fn names(&self, number: i16) -> bool {
        self.named.iter().any(|range| range.contains(&number))
    }

    /// The last number that it names up to `from`, and whether that is in the round before.
    fn latest(&self, from: i16) -> Option<(i16, bool)> {
        let (least, most) = (*self.bounds.start(), *self.bounds.end());
        if self.named.is_empty() {
            return Some((if from < least { most } else { from }, false));
        }
        let last = |from: i16| (least..=from).rev().find(|&number| self.names(number));
        (last(from).map(|number| (number, false))).or_else(|| Some((last(most)?, true)))
    }
}
