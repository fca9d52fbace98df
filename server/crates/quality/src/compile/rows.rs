//! Checks that look at one row at a time. NULL fails only completeness and schema conformance.

use std::collections::BTreeMap;

use super::table::{Column, NUMBER, Table, Type, each, unless};
use super::times::{DATE, iso_time};
use super::{Compiled, written};
use crate::{PersonalNumber, Result, Scalar, ValueType, ensure, invalid};

const PHONE: &str =
    "(?:^|[^0-9])(?:(?:00)?86[ -]?)?1[3-9][0-9][ -]?[0-9]{4}[ -]?[0-9]{4}(?:[^0-9]|$)";
const ID_CARD: &str = "(?:^|[^0-9])[1-9][0-9]{5}\
    (?:(?:18|19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9][0-9]{3}[0-9Xx]\
    |[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9][0-9]{3})(?:[^0-9]|$)";
/// One digest in a few hundred has a run of digits that looks like a phone number.
const DIGEST: &str = "[0-9a-fA-F]{32,128}";

fn of_column(table: &Table, column: &Column, is_bad: &str) -> Compiled {
    table
        .failing(is_bad)
        .spoiling(std::slice::from_ref(&column.name))
}

pub fn completeness(
    table: &Table,
    columns: &[String],
    condition: Option<&str>,
) -> Result<Compiled> {
    let named = table.columns(columns)?;
    let mut faults: Vec<_> = named.iter().map(|c| format!("{} IS NULL", c.sql)).collect();
    if let Some(condition) = condition {
        faults.push(unless(&format!(
            "({})",
            written(condition, table.context.date)?
        )));
    }
    ensure!(
        !faults.is_empty(),
        "completeness needs `columns` or a `condition`"
    );
    Ok(table.failing(&faults.join(" OR ")).spoiling(columns))
}

/// Engines' own casts differ, and PostgreSQL's can't fail softly, so the text's form decides.
pub fn schema(table: &Table, types: &BTreeMap<String, ValueType>) -> Result<Compiled> {
    ensure!(!types.is_empty(), "`types` names no column");
    let mut demands = Vec::new();
    for (name, wanted) in types {
        let column = table.column(name)?;
        let matches = |regex: &str| table.engine.matches(&column.text, regex);
        let whole = |min: i64, max: i64| {
            format!(
                "CASE WHEN {} THEN CAST(TRIM({}) AS DECIMAL(20, 0)) END BETWEEN {min} AND {max}",
                matches(" *[+-]?[0-9]{1,19} *"),
                column.text
            )
        };
        demands.push(match wanted {
            ValueType::String => format!("{} IS NOT NULL", column.sql),
            ValueType::Int => whole(i32::MIN.into(), i32::MAX.into()),
            ValueType::Bigint => whole(i64::MIN, i64::MAX),
            ValueType::Number => matches(NUMBER),
            ValueType::Boolean => format!(
                "LOWER(TRIM({})) IN ('true', 'false', 't', 'f', 'yes', 'no', 'y', 'n', '1', '0')",
                column.text
            ),
            ValueType::Date => matches(DATE),
            ValueType::Timestamp => matches(&iso_time()),
        });
    }
    let columns = Vec::from_iter(types.keys().cloned());
    Ok(table
        .failing(&unless(&demands.join(" AND ")))
        .spoiling(&columns))
}

impl Scalar {
    fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }

    fn number(&self, column: &Column) -> Result<String> {
        let text = self.text();
        let number = text.trim().parse::<serde_json::Number>();
        let number =
            number.map_err(|_| invalid!("`{text}` is no number, unlike {}", column.name))?;
        Ok(number.to_string())
    }
}

pub fn range(
    table: &Table,
    column: &str,
    min: &Option<Scalar>,
    max: &Option<Scalar>,
) -> Result<Compiled> {
    let column = table.column(column)?;
    let bounds = [("<", min), (">", max)];
    let bounds = bounds
        .iter()
        .filter_map(|(sign, bound)| Some((sign, bound.as_ref()?)));
    // As text, 9 would come after "100".
    let is_numeric = column.kind == Type::Number
        || bounds
            .clone()
            .all(|(_, bound)| bound.number(&column).is_ok());
    let value = if is_numeric {
        table.number(&column)
    } else {
        column.text.clone()
    };
    let mut faults = Vec::new();
    for (sign, bound) in bounds {
        let bound = match is_numeric {
            true => bound.number(&column)?,
            false => table.engine.literal(&bound.text()),
        };
        faults.push(format!("{value} {sign} {bound}"));
    }
    ensure!(!faults.is_empty(), "a range needs `min` or `max`");
    let is_outside = faults.join(" OR ");
    let is_bad = match is_numeric && column.kind != Type::Number {
        true => format!(
            "{} IS NOT NULL AND {}",
            column.sql,
            unless(&format!("NOT ({is_outside})"))
        ),
        false => is_outside,
    };
    Ok(of_column(table, &column, &is_bad))
}

pub fn pattern(table: &Table, column: &str, regex: &str) -> Result<Compiled> {
    regex::Regex::new(regex).map_err(|error| invalid!("`regex` is not valid: {error}"))?;
    let column = table.column(column)?;
    let is_bad = format!("NOT {}", table.engine.matches(&column.text, regex));
    Ok(of_column(table, &column, &is_bad))
}

pub fn allowed_values(table: &Table, column: &str, values: &[Scalar]) -> Result<Compiled> {
    ensure!(!values.is_empty(), "`values` is empty");
    let (column, engine) = (table.column(column)?, table.engine);
    let is_bad = if column.kind == Type::Number {
        let numbers = values.iter().map(|value| value.number(&column));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        format!("{} NOT IN ({})", column.sql, numbers.join(", "))
    } else {
        let texts = each(values, ", ", |v| engine.exact(&engine.literal(&v.text())));
        format!("{} NOT IN ({texts})", engine.exact(&column.text))
    };
    Ok(of_column(table, &column, &is_bad))
}

pub fn masked(table: &Table, column: &str, holds: PersonalNumber) -> Result<Compiled> {
    let column = table.column(column)?;
    let (number, digits) = match holds {
        PersonalNumber::Phone => (PHONE, 11),
        PersonalNumber::IdCard => (ID_CARD, 15),
    };
    // Most values are too short without their stars, and are spared the search.
    let is_bad = format!(
        "LENGTH(REPLACE({}, '*', '')) >= {digits} AND {} AND NOT {}",
        column.text,
        table.engine.finds(&column.text, number),
        table.engine.matches(&column.text, DIGEST)
    );
    Ok(of_column(table, &column, &is_bad))
}
