//! Translates the Metastore's record of a table, whether Hive, Spark or Trino wrote it.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use catchment_model::Column;
use catchment_sql::Dialect;
use serde_json::Value as Json;

use super::catalog::{column, figure, non_empty};
use super::thrift::Value;
use super::{CatalogTable, Scope, View};
use crate::api::Statistics;

/// The properties that lineage depends on. Others may hold passwords, or change with every write.
const KEPT_PROPERTIES: [&str; 5] = [
    "field.delim",
    "hbase.columns.mapping",
    "hbase.table.name",
    "kafka.topic",
    "separatorChar",
];

const FORMATS: [&str; 11] = [
    "iceberg", "hudi", "delta", "paimon", "hbase", "kafka", "orc", "parquet", "avro", "json", "csv",
];

pub fn translate(scope: &Scope, table: &Value) -> CatalogTable {
    let (storage, parameters) = (table.field(7), table.field(9));
    let serde_parameters = storage.field(7).field(3);
    let trino_view = trino_view(table.field(10).text());

    let keys = columns(table.field(8), true);
    let mut all = match (&trino_view, spark_schema(parameters)) {
        (Some(view), _) => json_columns(&view["columns"]),
        // Where Hive could not read the table, Spark stores one dummy column, or none.
        (_, Some(schema)) if storage.field(1).items().len() <= 1 => json_columns(&schema["fields"]),
        _ => columns(storage.field(1), false),
    };
    all.retain(|column| keys.iter().all(|key| key.name != column.name));
    all.extend(keys);

    let mut definition = scope.definition(table.field(2).text(), table.field(1).text(), all);
    definition.is_view = table.field(12).text().ends_with("VIEW");
    definition.comment = match &trino_view {
        Some(view) => view["comment"].as_str().and_then(non_empty),
        None => parameters.get("comment").and_then(non_empty),
    };
    if !definition.is_view {
        let location = serde_parameters.get("path");
        definition.location = non_empty(location.unwrap_or(storage.field(2).text()));
        definition.format = format(table).map(Into::into);
    }
    for key in KEPT_PROPERTIES {
        let value = parameters.get(key).or(serde_parameters.get(key));
        let property = value.map(|value| (key.to_owned(), value.to_owned()));
        definition.properties.extend(property);
    }
    CatalogTable {
        view: view(table, trino_view).filter(|_| definition.is_view),
        definition,
        statistics: Statistics {
            bytes: parameters.get("totalSize").and_then(figure),
            rows: parameters.get("numRows").and_then(figure),
            partitions: None,
        },
    }
}

pub fn columns(fields: &Value, is_partition: bool) -> Vec<Column> {
    let translate = |field: &Value| {
        let comment = Some(field.field(3).text()).filter(|&c| c != "from deserializer");
        let (name, data_type) = (field.field(1).text(), field.field(2).text());
        column(name, data_type, comment.unwrap_or_default(), is_partition)
    };
    fields.items().iter().map(translate).collect()
}

fn format(table: &Value) -> Option<&'static str> {
    let (storage, parameters) = (table.field(7), table.field(9));
    let declared = [
        "table_type",
        "spark.sql.sources.provider",
        "storage_handler",
    ];
    let classes = [storage.field(3).text(), storage.field(7).field(2).text()];
    let clues = declared.iter().filter_map(|key| parameters.get(key));
    let known = clues.chain(classes).find_map(|clue| {
        let clue = clue.to_lowercase();
        FORMATS.into_iter().find(|format| clue.contains(format))
    });
    let plain = [
        ("Text", "textfile"),
        ("Sequence", "sequencefile"),
        ("RCFile", "rcfile"),
    ];
    known.or_else(|| Some(plain.iter().find(|(mark, _)| classes[0].contains(mark))?.1))
}

fn view(table: &Value, trino_view: Option<Json>) -> Option<View> {
    let (own_schema, parameters) = (table.field(2).text(), table.field(9));
    let (query, dialect, schema) = match &trino_view {
        Some(view) => (
            view["originalSql"].as_str()?,
            Dialect::Trino,
            view["schema"].as_str(),
        ),
        None if parameters.get("spark.sql.create.version").is_some() => {
            let schema = parameters.get("view.catalogAndNamespace.part.1");
            let schema = schema.or(parameters.get("view.default.database"));
            (table.field(11).text(), Dialect::Spark, schema)
        }
        None => (table.field(11).text(), Dialect::Hive, None),
    };
    let catalog = trino_view
        .as_ref()
        .and_then(|view| view["catalog"].as_str());
    Some(View {
        catalog: catalog.unwrap_or("hive").to_lowercase(),
        query: non_empty(query)?,
        dialect,
        default_schema: schema.unwrap_or(own_schema).to_lowercase(),
    })
}

fn trino_view(text: &str) -> Option<Json> {
    let encoded = text.strip_prefix("/* Presto ")?.split_once("View: ")?.1;
    let json = BASE64_STANDARD.decode(encoded.strip_suffix(" */")?).ok()?;
    serde_json::from_slice(&json).ok()
}

/// Spark keeps its own schema in one property, or cut into numbered ones.
fn spark_schema(parameters: &Value) -> Option<Json> {
    let key = "spark.sql.sources.schema";
    let parts = (0..).map_while(|at| parameters.get(&format!("{key}.part.{at}")));
    let text: String = parameters.get(key).into_iter().chain(parts).collect();
    serde_json::from_str(&text).ok()
}

fn json_columns(fields: &Json) -> Vec<Column> {
    let translate = |field: &Json| {
        let comment = field["comment"]
            .as_str()
            .or(field["metadata"]["comment"].as_str());
        let name = field["name"].as_str().unwrap_or_default();
        column(
            name,
            &json_type(&field["type"]),
            comment.unwrap_or_default(),
            false,
        )
    };
    fields
        .as_array()
        .into_iter()
        .flatten()
        .map(translate)
        .collect()
}

/// A type of Spark's JSON schema, as DDL writes it.
fn json_type(json: &Json) -> String {
    match json.as_str().or(json["type"].as_str()).unwrap_or_default() {
        "array" => format!("array<{}>", json_type(&json["elementType"])),
        "map" => format!(
            "map<{},{}>",
            json_type(&json["keyType"]),
            json_type(&json["valueType"])
        ),
        "struct" => {
            let fields = json_columns(&json["fields"]).into_iter();
            let fields: Vec<_> = fields
                .map(|f| format!("{}:{}", f.name, f.data_type))
                .collect();
            format!("struct<{}>", fields.join(","))
        }
        "long" => "bigint".into(),
        "integer" => "int".into(),
        "short" => "smallint".into(),
        "byte" => "tinyint".into(),
        other => other.into(),
    }
}
