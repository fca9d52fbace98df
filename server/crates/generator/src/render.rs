//! Writes a planned table as SQL.

use std::collections::BTreeSet;

use crate::plan::{Layer, Source, Table, Value};
use crate::vocabulary::Term;
use crate::{Column, Job};

const DAY: &str = "'2024-05-01'";

pub fn job(tables: &[Table], at: usize) -> Job {
    let table = &tables[at];
    let name = table_name(tables, at);
    let inputs: Vec<_> = table
        .inputs
        .iter()
        .map(|&t| table_name(tables, t))
        .collect();
    let comment = [table.domain.1, table.entity.1, layer_words(table.layer).1].concat();
    let columns = table.columns.iter().map(|column| {
        let name = |s: Source| format!("{}.{}", inputs[usize::from(s.input)], s.term.name());
        Column {
            name: column.term.name(),
            comment: column.term.comment(),
            sources: Vec::from_iter(BTreeSet::from_iter(sources(column.value).map(name))),
        }
    });
    let path = name.replace('.', "/");
    let fill = match table.layer {
        Layer::Ods => format!(
            "LOAD DATA INPATH '/landing/{path}/2024-05-01'\n\
             OVERWRITE INTO TABLE {name} PARTITION (dt = {DAY});\n"
        ),
        _ => insert(table, at, &name, &inputs),
    };
    Job {
        name: format!("{path}.sql"),
        sql: create(table, &name, &comment) + &fill,
        table: name,
        comment,
        columns: columns.collect(),
    }
}

fn layer_words(layer: Layer) -> (&'static str, &'static str) {
    match layer {
        Layer::Ods => ("ods", "原始表"),
        Layer::Dim => ("dim", "维度表"),
        Layer::Dwd => ("dwd", "明细事实表"),
        Layer::Dws => ("dws", "每日汇总表"),
        Layer::Dwt => ("dwt", "累积主题表"),
        Layer::Ads => ("ads", "统计报表"),
    }
}

fn table_name(tables: &[Table], at: usize) -> String {
    let table = &tables[at];
    let layer = layer_words(table.layer).0;
    format!("{layer}.{layer}_{}_{}_{at}", table.domain.0, table.entity.0)
}

fn sources(value: Value) -> impl Iterator<Item = Source> {
    let sources = match value {
        Value::Loaded => [None, None],
        Value::Copied(source) | Value::Cleaned(source) => [Some(source), None],
        Value::Combined(first, second) => [Some(first), Some(second)],
    };
    sources.into_iter().flatten()
}

fn create(table: &Table, name: &str, comment: &str) -> String {
    let columns = lines(table.columns.iter().map(|column| {
        let term = column.term;
        format!(
            "`{}` {} COMMENT '{}'",
            term.name(),
            term.data_type(),
            term.comment()
        )
    }));
    let path = name.replace('.', "/");
    format!(
        "CREATE EXTERNAL TABLE IF NOT EXISTS {name} (\n    {columns}\n) COMMENT '{comment}'\n\
         PARTITIONED BY (`dt` STRING COMMENT '日期')\nSTORED AS ORC\nLOCATION '/warehouse/{path}';\n\n"
    )
}

/// The main input is read through a common table expression, and the others through subqueries.
fn insert(table: &Table, at: usize, name: &str, inputs: &[String]) -> String {
    let key = Term::KEY.name();
    let scan = |input: usize| {
        let all = table.columns.iter().flat_map(|c| sources(c.value));
        let used = all.filter(|source| usize::from(source.input) == input);
        let used = BTreeSet::from_iter(used.map(|s| s.term.name()).chain([key.clone()]));
        let columns = match table.inputs[input] % 5 {
            0 => "*".to_owned(),
            _ => Vec::from_iter(used).join(", "),
        };
        let day = match table.inputs[input] >= at {
            true => format!("date_add({DAY}, -1)"),
            false => DAY.to_owned(),
        };
        format!(
            "SELECT {columns}\n    FROM {} WHERE dt = {day}",
            inputs[input]
        )
    };
    let is_summary = table.layer == Layer::Dws;
    let items = lines(table.columns.iter().map(|column| {
        let value = expression(column.value);
        let value = match (
            is_summary && column.term != Term::KEY,
            column.term.is_measure(),
        ) {
            (true, true) => format!("sum({value})"),
            (true, false) => format!("max({value})"),
            (false, _) => value,
        };
        format!("{value} AS {}", column.term.name())
    }));
    let mut sql = format!(
        "WITH t0 AS (\n    {}\n)\nINSERT OVERWRITE TABLE {name} PARTITION (dt = {DAY})\n\
         SELECT\n    {items}\nFROM t0",
        scan(0)
    );
    for input in 1..inputs.len() {
        let scan = scan(input);
        sql += &format!("\nLEFT JOIN (\n    {scan}\n) t{input} ON t0.{key} = t{input}.{key}");
    }
    if is_summary {
        sql += &format!("\nGROUP BY t0.{key}");
    }
    sql + ";\n"
}

fn expression(value: Value) -> String {
    let name = |source: Source| format!("t{}.{}", source.input, source.term.name());
    match value {
        Value::Loaded => "NULL".to_owned(),
        Value::Copied(source) => name(source),
        Value::Cleaned(source) if source.term.is_measure() => format!("nvl({}, 0)", name(source)),
        Value::Cleaned(source) => {
            let name = name(source);
            format!("CASE WHEN {name} = '' THEN '未知' ELSE trim({name}) END")
        }
        Value::Combined(first, second) if first.term.is_measure() => {
            format!("nvl({}, 0) + nvl({}, 0)", name(first), name(second))
        }
        Value::Combined(first, second) => format!("coalesce({}, {})", name(first), name(second)),
    }
}

fn lines(items: impl Iterator<Item = String>) -> String {
    Vec::from_iter(items).join(",\n    ")
}
