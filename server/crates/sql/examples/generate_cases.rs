//! Prints generated queries as cases for `analyze --batch`: `generate_cases [COUNT]`.

#[path = "../tests/sql/generator.rs"]
mod generator;

use serde_json::{Map, Value, json};

fn main() -> Result<(), std::num::ParseIntError> {
    let count: u64 = std::env::args()
        .nth(1)
        .map_or(Ok(500), |count| count.parse())?;
    let table = |(name, columns): &(&str, &[&str])| {
        let columns: Vec<_> = columns.iter().map(|column| [column, "int"]).collect();
        (
            format!("s.{name}"),
            json!({"columns": columns, "partitions": []}),
        )
    };
    let tables: Map<String, Value> = generator::TABLES.iter().map(table).collect();
    for seed in 0..count {
        let query = generator::query(seed, "x");
        let sql = format!(
            "CREATE TABLE r AS SELECT {} FROM ({}) q",
            query.columns.join(", "),
            query.sql
        );
        let id = format!("seed {seed}");
        println!(
            "{}",
            json!({"id": id, "dialect": "spark", "default_schema": "s", "tables": tables, "sql": sql})
        );
    }
    Ok(())
}
