//! Checks that compare rows with each other. Keys are equal as the engine finds them equal.

use super::Compiled;
use super::table::{Column, Table, each};
use crate::{Reference, Result, ensure};

/// The rule's rows as `own`, each with the reference's key that equals its own, if there is one.
struct Lookup {
    from: String,
    /// The same, with all the rule's columns.
    rows: String,
    own: Vec<Column>,
}

const IS_MISSING: &str = "other.k0 IS NULL";

impl Lookup {
    fn new(table: &Table, columns: &[String], reference: &Reference) -> Result<Self> {
        let other = Table::new(
            &reference.table,
            reference.partition.as_deref(),
            table.context,
        )?;
        ensure!(
            other.definition.dataset.source == table.definition.dataset.source,
            "the reference must be in the same source as the table"
        );
        let names = reference.columns_for(columns);
        let (own, theirs) = (table.columns(columns)?, other.columns(names)?);
        ensure!(
            !own.is_empty() && own.len() == theirs.len(),
            "the rule and its reference must name as many columns, and at least one"
        );
        // Only some engines compare a number with a text unasked.
        let pairs = own.iter().zip(&theirs).map(|(own, theirs)| {
            let value = format!("own.{}", own.sql);
            match own.kind == theirs.kind {
                true => (value, &theirs.sql),
                false => (table.engine.text(&value), &theirs.text),
            }
        });
        let pairs: Vec<_> = pairs.enumerate().collect();
        let join = format!(
            "own LEFT JOIN (SELECT DISTINCT {} FROM {}) other ON {}",
            each(&pairs, ", ", |(at, (_, theirs))| format!(
                "{theirs} AS k{at}"
            )),
            other.from(),
            each(&pairs, " AND ", |(at, (own, _))| format!(
                "{own} = other.k{at}"
            )),
        );
        let keys = each(&own, ", ", |column| column.sql.clone());
        Ok(Self {
            from: format!("(SELECT {keys} FROM {}) {join}", table.from()),
            rows: format!("(SELECT * FROM {}) {join}", table.from()),
            own,
        })
    }

    /// Whether a row has no match, though `join` of its key's columns have a value.
    fn misses(&self, join: &str) -> String {
        let has_key = each(&self.own, join, |c| format!("own.{} IS NOT NULL", c.sql));
        format!("{IS_MISSING} AND ({has_key})")
    }

    fn failing(&self, is_bad: &str) -> Compiled {
        Compiled::over(&self.from)
            .counting("failed", is_bad, &self.from)
            .listing(format!("SELECT own.* FROM {} WHERE {is_bad}", self.rows))
    }
}

pub fn accuracy(table: &Table, columns: &[String], reference: &Reference) -> Result<Compiled> {
    let lookup = Lookup::new(table, columns, reference)?;
    let compiled = lookup.failing(IS_MISSING).spoiling(columns);
    Ok(compiled.counting("miss", &lookup.misses(" OR "), &lookup.from))
}

pub fn references(table: &Table, columns: &[String], reference: &Reference) -> Result<Compiled> {
    let lookup = Lookup::new(table, columns, reference)?;
    Ok(lookup.failing(&lookup.misses(" AND ")).spoiling(columns))
}

/// A key that is all NULL counts only in `total`.
pub fn uniqueness(table: &Table, columns: &[String]) -> Result<Compiled> {
    let columns = table.columns_or_all(columns)?;
    let keys = each(&columns, ", ", |column| column.sql.clone());
    let has_key = each(&columns, " OR ", |c| format!("{} IS NOT NULL", c.sql));
    let grouped = format!("FROM {} GROUP BY {keys}", table.from());
    let from = format!(
        "(SELECT COUNT(*) AS n, CASE WHEN {has_key} THEN 1 ELSE 0 END AS has_key {grouped}) counted"
    );
    Ok(Compiled::default()
        .with("total", "COALESCE(SUM(n), 0)", &from)
        .with("failed", "COALESCE(SUM((n - 1) * has_key), 0)", &from)
        .counting("unique", "has_key = 1 AND n = 1", &from)
        .counting("non_unique", "has_key = 1 AND n > 1", &from)
        .listing(format!(
            "SELECT {keys}, COUNT(*) AS occurrences {grouped} HAVING COUNT(*) > 1 AND ({has_key})"
        )))
}
