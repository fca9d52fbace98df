//! Rule → SQL. A rule becomes aggregates over a `FROM` clause.

mod joins;
mod profile;
mod query;
mod rows;
mod table;
mod times;
mod zipper;

use catchment_model::{Catalog, Definition};
use jiff::civil::Date;

use crate::{Check, Engine, Result, Rule, ensure, invalid, template, verdict};
pub use query::{Query, share};
use table::{Table, Type};

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub engine: Engine,
    pub date: Date,
    pub catalog: &'a dyn Catalog,
}

#[derive(Clone, Debug, Default)]
pub struct Compiled {
    /// The query that lists the failing rows, for a check that is about single rows.
    pub failing_rows: Option<String>,
    /// The columns that a failure spoils. Without any, it spoils the table's rows.
    pub spoils: Vec<String>,
    aggregates: Vec<Aggregate>,
    /// For a daily row count, the rows of the day before.
    day_before: Option<String>,
}

#[derive(Clone, Debug)]
struct Aggregate {
    metric: String,
    expression: String,
    from: String,
}

impl Compiled {
    /// Has a row count that has no results yet compare with the partition before its own.
    pub fn without_history(mut self) -> Self {
        match self.day_before.take() {
            Some(from) => self.with("day_before", "COUNT(*)", &from),
            None => self,
        }
    }

    /// Begins with the `total` of `from`.
    fn over(from: &str) -> Self {
        Self::default().with("total", "COUNT(*)", from)
    }

    fn with(
        mut self,
        metric: impl Into<String>,
        expression: impl Into<String>,
        from: &str,
    ) -> Self {
        self.aggregates.push(Aggregate {
            metric: metric.into(),
            expression: expression.into(),
            from: from.into(),
        });
        self
    }

    fn counting(self, metric: &str, condition: &str, from: &str) -> Self {
        self.with(
            metric,
            format!("COUNT(CASE WHEN {condition} THEN 1 END)"),
            from,
        )
    }

    fn listing(self, query: String) -> Self {
        Self {
            failing_rows: Some(query),
            ..self
        }
    }

    fn spoiling(self, columns: &[String]) -> Self {
        Self {
            spoils: columns.iter().map(|c| c.trim().to_lowercase()).collect(),
            ..self
        }
    }
}

/// The rule's own SQL goes in as it is written: [`crate::vet`] it first.
pub fn compile(rule: &Rule, context: Context) -> Result<Compiled> {
    let table = Table::new(&rule.table, rule.partition.as_deref(), context)?;
    let compiled = match &rule.check {
        Check::Accuracy { columns, reference } => joins::accuracy(&table, columns, reference)?,
        Check::References { columns, reference } => joins::references(&table, columns, reference)?,
        Check::Uniqueness { columns } => joins::uniqueness(&table, columns)?,
        Check::Completeness { columns, condition } => {
            rows::completeness(&table, columns, condition.as_deref())?
        }
        Check::Schema { types } => rows::schema(&table, types)?,
        Check::Range { column, min, max } => rows::range(&table, column, min, max)?,
        Check::Pattern { column, regex } => rows::pattern(&table, column, regex)?,
        Check::AllowedValues { column, values } => rows::allowed_values(&table, column, values)?,
        Check::Masked { column, holds } => rows::masked(&table, column, *holds)?,
        Check::Timeliness {
            begin,
            end,
            max_seconds,
            format,
        } => times::timeliness(&table, [begin, end], *max_seconds, *format)?,
        Check::Freshness { column, format } => times::freshness(&table, column, *format)?,
        Check::Drift { column, format } => times::drift(&table, rule, column, *format)?,
        Check::Zipper {
            key,
            start,
            end,
            end_is_exclusive,
            format,
        } => zipper::zipper(&table, key, [start, end], *end_is_exclusive, *format)?,
        Check::Profiling { columns } => profile::profile(&table, columns, &rule.threshold)?,
        Check::RowCount { days } => {
            ensure!((1..=366).contains(days), "`days` is from 1 to 366");
            let compares = rule.bounds().is_some_and(|bounds| bounds.metric != "total");
            let date = context.date.yesterday().unwrap_or(context.date);
            let before = Table::new(
                &rule.table,
                rule.partition.as_deref(),
                Context { date, ..context },
            )?;
            Compiled {
                day_before: Some(before.from()).filter(|from| compares && *from != table.from()),
                ..Compiled::over(&table.from())
            }
        }
        Check::Sql {
            query,
            bad,
            columns,
        } => {
            ensure!(
                rule.partition.is_none(),
                "a query picks its own partition: write `${{date}}` in it, and no `partition`"
            );
            table.columns(columns)?;
            custom(query, bad.as_deref(), context.date)?.spoiling(columns)
        }
        Check::External { .. } => return Err(invalid!("another tool runs this check")),
    };
    if let Some(threshold) = &rule.threshold {
        let measured = compiled.aggregates.iter().map(|a| a.metric.as_str());
        let metrics = verdict::metric_names(rule, measured);
        ensure!(
            metrics.contains(&threshold.metric),
            "this check has no metric `{}`; it has {}",
            threshold.metric,
            metrics.join(", ")
        );
    }
    Ok(compiled)
}

/// People's SQL with its dates filled in, and without the `;` that they end it with.
pub(crate) fn written(sql: &str, date: Date) -> Result<String> {
    let sql = template::fill(sql.trim().trim_end_matches(';').trim_end(), date)?;
    let last_line = sql.lines().last().unwrap_or_default();
    let may_end_in_comment = last_line.contains("--") || last_line.contains('#');
    Ok(if may_end_in_comment { sql + "\n" } else { sql })
}

fn custom(query: &str, bad: Option<&str>, date: Date) -> Result<Compiled> {
    let query = written(query, date)?;
    let from = format!("({query}) checked");
    let compiled = Compiled::over(&from);
    Ok(match bad.map(|bad| written(bad, date)).transpose()? {
        Some(bad) => compiled
            .counting("failed", &format!("({bad})"), &from)
            .listing(format!("SELECT * FROM {from} WHERE ({bad})")),
        None => compiled.with("failed", "COUNT(*)", &from).listing(query),
    })
}

/// A query that gives a row if the table has any: in `day`'s partition of a column, or at all.
pub fn presence_query(table: &Definition, day: Option<(&str, Date)>, engine: Engine) -> String {
    let condition = day.map(|(column, day)| {
        let declared = table
            .position(column)
            .map(|at| &table.columns[at].data_type);
        let compact = day.strftime("%Y%m%d");
        let values = match declared.map(|name| Type::of(name)) {
            Some(Type::Number) => compact.to_string(),
            Some(Type::Time) if engine == Engine::Trino => format!("DATE '{day}'"),
            Some(Type::Time) => format!("'{day}'"),
            _ => format!("'{day}', '{compact}'"),
        };
        format!(" WHERE {} IN ({values})", engine.name(column))
    });
    let from = engine.table(&table.dataset);
    format!(
        "SELECT 1 FROM {from}{} LIMIT 1",
        condition.unwrap_or_default()
    )
}
