//! Statistics of columns.

use super::Compiled;
use super::table::{Table, Type, each};
use crate::{Result, Threshold};

pub fn profile(
    table: &Table,
    columns: &[String],
    threshold: &Option<Threshold>,
) -> Result<Compiled> {
    let (engine, from) = (table.engine, table.from());
    let columns = table.columns_or_all(columns)?;
    let mut compiled = Compiled::over(&from);
    for column in &columns {
        let (value, length) = (&column.sql, engine.length(&column.text));
        let mut metrics = vec![("null_count", format!("COUNT(*) - COUNT({value})"))];
        if column.kind != Type::Nested {
            let exact = match column.kind {
                Type::Text => engine.exact(value),
                _ => value.clone(),
            };
            metrics.extend([
                ("distinct_count", format!("COUNT(DISTINCT {exact})")),
                ("min_col_len", format!("MIN({length})")),
                ("max_col_len", format!("MAX({length})")),
                ("avg_col_len", format!("AVG({})", engine.double(&length))),
            ]);
        }
        if column.kind == Type::Number {
            metrics.extend([
                ("min", format!("MIN({value})")),
                ("max", format!("MAX({value})")),
                ("avg", format!("AVG({})", engine.double(value))),
            ]);
        }
        for (metric, expression) in metrics {
            compiled = compiled.with(format!("{}.{metric}", column.name), expression, &from);
        }
    }

    // Not every engine has these, and sums of plain powers lose their digits far from zero. So the
    // moments are taken about the mean, in a query of their own.
    let numbers = columns
        .iter()
        .filter(|c| c.kind == Type::Number)
        .enumerate();
    let values = each(numbers.clone(), ", ", |(at, c)| {
        format!("{} AS v{at}", engine.double(&c.sql))
    });
    let means = each(numbers.clone(), ", ", |(at, c)| {
        format!("AVG({}) AS a{at}", engine.double(&c.sql))
    });
    let centred =
        format!("(SELECT {values} FROM {from}) v CROSS JOIN (SELECT {means} FROM {from}) a");
    for (at, column) in numbers {
        let square = format!("(v{at} - a{at}) * (v{at} - a{at})");
        let variance = format!("SUM({square}) / NULLIF(COUNT(v{at}) - 1, 0)");
        let kurtosis =
            format!("AVG({square} * {square}) / NULLIF(AVG({square}) * AVG({square}), 0) - 3");
        compiled = compiled
            .with(format!("{}.variance", column.name), variance, &centred)
            .with(format!("{}.kurtosis", column.name), kurtosis, &centred);
    }
    let judged = threshold.iter().filter_map(|t| t.metric.rsplit_once('.'));
    Ok(compiled.spoiling(&Vec::from_iter(judged.map(|(column, _)| column.to_owned()))))
}
