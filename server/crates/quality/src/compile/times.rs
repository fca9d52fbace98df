//! Checks of times. A value that is neither NULL nor a time fails them.

use jiff::civil::Date;
use jiff::tz::TimeZone;

use super::table::{Column, Table, Type, unless};
use super::{Compiled, Context};
use crate::{Engine, Result, Rule, TimeFormat, ensure, invalid};

/// Only days that exist, since some engines stop at any other and some move it to the next month.
pub const DATE: &str = "(?:[1-9][0-9]{3}-(?:(?:0[1-9]|1[0-2])-(?:0[1-9]|1[0-9]|2[0-8])\
    |(?:0[13-9]|1[0-2])-(?:29|30)|(?:0[13578]|1[02])-31)\
    |(?:[1-9][0-9](?:0[48]|[2468][048]|[13579][26])|(?:[2468][048]|[13579][26])00)-02-29)";

/// A fraction or an offset may follow the seconds, and is not heeded.
pub fn iso_time() -> String {
    format!("{DATE}(?:[ T](?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:[.Z+ -].*)?)?")
}

impl TimeFormat {
    /// The zone on whose clock its seconds are counted.
    pub(crate) fn clock(format: Option<Self>, local: &TimeZone) -> TimeZone {
        match format {
            Some(Self::EpochSeconds | Self::EpochMilliseconds) => local.clone(),
            _ => TimeZone::UTC,
        }
    }
}

/// The column's time in seconds from 1970, or NULL if it holds none.
pub fn seconds(table: &Table, column: &Column, format: Option<TimeFormat>) -> Result<String> {
    let (engine, text) = (table.engine, &column.text);
    let iso = match format {
        Some(TimeFormat::EpochSeconds) => return Ok(engine.double(&table.number(column))),
        Some(TimeFormat::EpochMilliseconds) => {
            return Ok(format!("({} / 1000)", engine.double(&table.number(column))));
        }
        Some(TimeFormat::Compact) => {
            let [year, month, day] =
                [", 1, 4", ", 5, 2", ", 7"].map(|at| format!("SUBSTR({text}{at})"));
            engine.concat(&[&year, "'-'", &month, "'-'", &day])
        }
        Some(TimeFormat::Iso) | None => {
            ensure!(
                column.kind != Type::Number,
                "{} holds numbers: give its `format`, which is epoch_milliseconds, epoch_seconds \
                or compact",
                column.name
            );
            text.clone()
        }
    };
    let seconds = engine.seconds(&format!("REPLACE(SUBSTR({iso}, 1, 19), 'T', ' ')"));
    // Only SQLite lets a column of times hold anything else.
    if column.kind == Type::Time && engine != Engine::Sqlite {
        return Ok(seconds);
    }
    let is_time = engine.matches(&iso, &iso_time());
    Ok(format!("CASE WHEN {is_time} THEN {seconds} END"))
}

pub fn timeliness(
    table: &Table,
    names: [&String; 2],
    max_seconds: Option<f64>,
    format: Option<TimeFormat>,
) -> Result<Compiled> {
    let [begin, end] = [table.column(names[0])?, table.column(names[1])?];
    let latency = format!(
        "({} - {})",
        seconds(table, &end, format)?,
        seconds(table, &begin, format)?
    );
    ensure!(
        max_seconds.is_none_or(f64::is_finite),
        "`max_seconds` is no number"
    );
    let is_sound = match max_seconds {
        // Half a millisecond makes up for the rounding of doubles.
        Some(max) => format!("{latency} <= {}", max + 0.0005),
        None => format!("{latency} IS NOT NULL"),
    };
    let is_bad = format!(
        "{} IS NOT NULL AND {} IS NOT NULL AND {}",
        begin.sql,
        end.sql,
        unless(&is_sound)
    );
    let (from, latency) = (table.from(), table.engine.double(&latency));
    Ok(table
        .failing(&is_bad)
        .with("avg_seconds", format!("AVG({latency})"), &from)
        .with("max_seconds", format!("MAX({latency})"), &from)
        .spoiling(&[begin.name, end.name]))
}

pub fn freshness(table: &Table, column: &str, format: Option<TimeFormat>) -> Result<Compiled> {
    let (from, time) = (
        table.from(),
        seconds(table, &table.column(column)?, format)?,
    );
    Ok(Compiled::over(&from).with("latest", format!("MAX({time})"), &from))
}

pub fn drift(
    table: &Table,
    rule: &Rule,
    column: &str,
    format: Option<TimeFormat>,
) -> Result<Compiled> {
    ensure!(
        rule.is_daily(),
        "drift needs a `partition` with `${{date}}` in it"
    );
    let column = table.column(column)?;
    let time = seconds(table, &column, format)?;
    let (clock, day) = (TimeFormat::clock(format, &rule.zone()?), table.context.date);
    let no_such_day = |_| invalid!("{day} is too near the end of the calendar");
    let (before, after) = (
        day.yesterday().map_err(no_such_day)?,
        day.tomorrow().map_err(no_such_day)?,
    );
    let midnight = |day: Date| clock.to_timestamp(day.into()).map(|time| time.as_second());
    let (start, end) = (
        midnight(day).map_err(no_such_day)?,
        midnight(after).map_err(no_such_day)?,
    );
    let is_of_the_day = format!("{time} BETWEEN {start} AND {}.9995", end - 1);
    let is_stray = format!("{} IS NOT NULL AND {}", column.sql, unless(&is_of_the_day));

    let from = table.from();
    let mut compiled = Compiled::over(&from).counting("outside", &is_stray, &from);
    let mut lists = vec![table.rows_where(&is_stray)];
    for (metric, date) in [("in_day_before", before), ("in_day_after", after)] {
        let context = Context {
            date,
            ..table.context
        };
        let neighbour = Table::new(&rule.table, rule.partition.as_deref(), context)?;
        ensure!(
            neighbour.from() != from,
            "drift needs a partition for each day"
        );
        compiled = compiled.counting(metric, &is_of_the_day, &neighbour.from());
        lists.push(neighbour.rows_where(&is_of_the_day));
    }
    Ok(compiled.listing(lists.join(" UNION ALL ")))
}
