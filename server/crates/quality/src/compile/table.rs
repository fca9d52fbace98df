//! The rows that a rule is about, and their columns.

use std::sync::Arc;

use catchment_model::Definition;

use super::{Compiled, Context, written};
use crate::{Engine, Result, ensure, invalid, table_named};

/// Short enough for a double.
pub const NUMBER: &str = r" *[+-]?(?:[0-9]{1,99}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,2})? *";

pub struct Table<'a> {
    pub context: Context<'a>,
    pub engine: Engine,
    pub definition: Arc<Definition>,
    /// Quoted.
    pub name: String,
    partition: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Number,
    Time,
    /// An array, a map or the like, which engines can't all compare or print.
    Nested,
    Text,
}

impl Type {
    pub fn of(declared: &str) -> Self {
        match declared.split(['(', '<', ' ']).next().unwrap_or_default() {
            _ if declared.ends_with("[]") => Self::Nested,
            "tinyint" | "smallint" | "mediumint" | "int" | "integer" | "bigint" | "largeint"
            | "int2" | "int4" | "int8" | "serial" | "bigserial" | "decimal" | "numeric"
            | "float" | "float4" | "float8" | "real" | "double" => Self::Number,
            "date" | "datetime" | "timestamp" | "timestamptz" => Self::Time,
            "array" | "map" | "struct" | "row" | "uniontype" | "json" | "binary" | "varbinary" => {
                Self::Nested
            }
            _ => Self::Text,
        }
    }
}

pub struct Column {
    /// As the catalog has it.
    pub name: String,
    /// Quoted.
    pub sql: String,
    /// Its value as text.
    pub text: String,
    pub kind: Type,
}

impl<'a> Table<'a> {
    pub fn new(name: &str, partition: Option<&str>, context: Context<'a>) -> Result<Self> {
        let dataset = table_named(name)?;
        let definition = context.catalog.definition(&dataset).ok_or_else(|| {
            invalid!("the columns of {dataset} are not known: send its DDL, or sync its source")
        })?;
        Ok(Self {
            context,
            engine: context.engine,
            definition,
            name: context.engine.table(&without_variables(dataset)?),
            partition: partition
                .map(|sql| written(sql, context.date))
                .transpose()?,
        })
    }

    /// What follows `FROM`.
    pub fn from(&self) -> String {
        match &self.partition {
            Some(partition) => format!("{} WHERE ({partition})", self.name),
            None => self.name.clone(),
        }
    }

    pub fn rows_where(&self, condition: &str) -> String {
        let word = if self.partition.is_some() {
            "AND"
        } else {
            "WHERE"
        };
        format!("SELECT * FROM {} {word} ({condition})", self.from())
    }

    /// A check by which a row fails if `is_bad` is true.
    pub fn failing(&self, is_bad: &str) -> Compiled {
        let from = self.from();
        let counted = Compiled::over(&from).counting("failed", is_bad, &from);
        counted.listing(self.rows_where(is_bad))
    }

    pub fn column(&self, name: &str) -> Result<Column> {
        let table = &self.definition;
        let at = table.position(&name.trim().to_lowercase());
        let at = at.ok_or_else(|| invalid!("{} has no column `{name}`", table.dataset))?;
        self.column_at(at)
    }

    fn column_at(&self, at: usize) -> Result<Column> {
        let column = &self.definition.columns[at];
        let sql = self.engine.name(without_variables(&column.name)?);
        Ok(Column {
            name: column.name.to_string(),
            text: self.engine.text(&sql),
            kind: Type::of(&column.data_type),
            sql,
        })
    }

    pub fn columns(&self, names: &[String]) -> Result<Vec<Column>> {
        names.iter().map(|name| self.column(name)).collect()
    }

    pub fn columns_or_all(&self, names: &[String]) -> Result<Vec<Column>> {
        if !names.is_empty() {
            return self.columns(names);
        }
        let all = 0..self.definition.columns.len();
        all.map(|at| self.column_at(at)).collect()
    }

    /// The column's value as a number, or NULL if it is none.
    pub fn number(&self, column: &Column) -> String {
        if column.kind == Type::Number {
            return column.sql.clone();
        }
        let is_number = self.engine.matches(&column.text, NUMBER);
        let number = self.engine.double(&format!("TRIM({})", column.text));
        format!("CASE WHEN {is_number} THEN {number} END")
    }
}

/// No quoting keeps Hive from putting a variable into a name.
fn without_variables<T: std::fmt::Display>(name: T) -> Result<T> {
    ensure!(
        !name.to_string().contains("${"),
        "the name {name} can't be quoted"
    );
    Ok(name)
}

/// True also where `condition` is NULL.
pub fn unless(condition: &str) -> String {
    format!("CASE WHEN {condition} THEN 0 ELSE 1 END = 1")
}

/// `form` for each item, joined.
pub fn each<T>(
    items: impl IntoIterator<Item = T>,
    join: &str,
    form: impl Fn(T) -> String,
) -> String {
    Vec::from_iter(items.into_iter().map(form)).join(join)
}
