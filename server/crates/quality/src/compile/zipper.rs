//! Zipper tables: each row of a key holds from `start` to `end`.

use super::Compiled;
use super::table::{Table, each};
use super::times::seconds;
use crate::{Result, TimeFormat, ensure};

/// In seconds: after the year 9999, in place of the end of a current row.
const NEVER: i64 = 300_000_000_000;
const DAY: i64 = 86_400;

pub fn zipper(
    table: &Table,
    key: &[String],
    period: [&String; 2],
    end_is_exclusive: bool,
    format: Option<TimeFormat>,
) -> Result<Compiled> {
    ensure!(!key.is_empty(), "`key` names no column");
    let keys = each(table.columns(key)?, ", ", |column| column.sql);
    let [start, end] = [table.column(period[0])?, table.column(period[1])?];
    let shown = format!("{keys}, {}, {}", start.sql, end.sql);
    // `9999-99-99` is as usual as `9999-12-31`.
    let periods = format!(
        "SELECT {shown}, {} AS z_from, CASE WHEN {} IS NULL OR {} LIKE '9999%' THEN {NEVER} \
        ELSE {} END AS z_to FROM {}",
        seconds(table, &start, format)?,
        end.sql,
        end.text,
        seconds(table, &end, format)?,
        table.from()
    );
    let judged = format!(
        "SELECT {shown}, z_from, z_to, CASE WHEN z_from <= z_to THEN 1 ELSE 0 END AS z_valid \
        FROM ({periods}) periods"
    );
    // The latest end so far, and not the last row's, finds a period that lies within another.
    let in_order = format!("PARTITION BY {keys} ORDER BY z_valid, z_from, z_to");
    let from = format!(
        "(SELECT {shown}, z_from, z_valid, MAX(CASE WHEN z_valid = 1 THEN z_to END) OVER \
        ({in_order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS z_covered, \
        ROW_NUMBER() OVER ({in_order}) AS z_place, COUNT(*) OVER (PARTITION BY {keys}) AS z_rows, \
        COUNT(CASE WHEN z_to = {NEVER} THEN 1 END) OVER (PARTITION BY {keys}) AS z_current \
        FROM ({judged}) judged) chained"
    );
    let next = format!("z_covered + {}", if end_is_exclusive { 0 } else { DAY });
    let faults = [
        ("invalid", "z_valid = 0".to_owned()),
        ("overlaps", format!("z_valid = 1 AND z_from < {next}")),
        ("gaps", format!("z_valid = 1 AND z_from > {next}")),
        (
            "keys_without_current",
            "z_place = z_rows AND z_current = 0".into(),
        ),
        (
            "keys_with_several_current",
            "z_place = z_rows AND z_current > 1".into(),
        ),
    ];
    let is_bad = each(&faults, " OR ", |(_, fault)| format!("({fault})"));
    let compiled = Compiled::over(&from)
        .counting("keys", "z_place = 1", &from)
        .counting("failed", &is_bad, &from)
        .listing(format!("SELECT {shown} FROM {from} WHERE {is_bad}"));
    let count = |compiled: Compiled, (metric, fault): &(&str, String)| {
        compiled.counting(metric, fault, &from)
    };
    Ok(faults.iter().fold(compiled, count))
}
