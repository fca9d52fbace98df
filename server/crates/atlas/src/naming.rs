//! Which of our assets an entity is, and which entity one of our assets is.

use catchment_model::{DEFAULT_SOURCE, Dataset, DatasetKind, Name};

use crate::guid;
use crate::record::{Anchor, QUALIFIED_NAME, Record};
use crate::types::{Type, Types};

/// The cluster in the names of the default source's tables.
pub const CLUSTER: &str = "primary";
const MAX_NAME_BYTES: usize = 700;

/// The types of one system's databases, tables and columns.
pub struct Family {
    pub db: &'static str,
    pub table: &'static str,
    pub column: &'static str,
    /// The attribute of a column that holds its data type.
    pub data_type: &'static str,
    /// The link from a table to its database, and the side of it on which the table is.
    pub db_link: (&'static str, usize),
    pub column_link: &'static str,
    pub partition_link: &'static str,
}

pub const HIVE: Family = Family {
    db: "hive_db",
    table: "hive_table",
    column: "hive_column",
    data_type: "type",
    db_link: ("hive_table_db", 0),
    column_link: "hive_table_columns",
    partition_link: "hive_table_partitionkeys",
};
const SPARK: Family = Family {
    db: "spark_db",
    table: "spark_table",
    column: "spark_column",
    data_type: "type",
    db_link: ("spark_table_db", 0),
    column_link: "spark_table_columns",
    partition_link: "spark_table_columns",
};
const RDBMS: Family = Family {
    db: "rdbms_db",
    table: "rdbms_table",
    column: "rdbms_column",
    data_type: "data_type",
    db_link: ("rdbms_db_tables", 1),
    column_link: "rdbms_table_columns",
    partition_link: "rdbms_table_columns",
};
pub const FAMILIES: [&Family; 3] = [&HIVE, &SPARK, &RDBMS];

/// The types of the entities that are derived from datasets and from their columns.
pub const DERIVED_DATASETS: [&str; 6] = [
    "hive_table",
    "rdbms_table",
    "hbase_table",
    "hdfs_path",
    "kafka_topic",
    "catchment_dataset",
];
pub const DERIVED_COLUMNS: [&str; 3] = ["hive_column", "spark_column", "rdbms_column"];

impl Family {
    pub fn of_source(source: &str) -> Option<&'static Self> {
        match source {
            DEFAULT_SOURCE => Some(&HIVE),
            "hbase" => None,
            _ => Some(&RDBMS),
        }
    }

    pub fn of_table(of: &Type) -> Option<&'static Self> {
        FAMILIES.into_iter().find(|family| of.is_a(family.table))
    }

    pub fn of_column(of: &Type) -> Option<&'static Self> {
        FAMILIES.into_iter().find(|family| of.is_a(family.column))
    }
}

/// The type and the qualified name of the entity that is derived from a dataset or a schema.
pub fn entity_of(dataset: &Dataset) -> (&'static str, String) {
    let Dataset {
        source,
        schema,
        name,
        kind,
    } = dataset;
    let cluster = match source.as_str() {
        DEFAULT_SOURCE | "hbase" | "kafka" => CLUSTER,
        other => other,
    };
    match (kind, Family::of_source(source)) {
        (DatasetKind::Table, Some(family)) if name.is_empty() => {
            (family.db, format!("{schema}@{cluster}"))
        }
        (DatasetKind::Table, Some(family)) => (family.table, format!("{schema}.{name}@{cluster}")),
        (DatasetKind::Table, None) => ("hbase_table", format!("{schema}:{name}@{cluster}")),
        (DatasetKind::Path, _) => ("hdfs_path", format!("{name}@{cluster}")),
        (DatasetKind::Topic, _) => ("kafka_topic", format!("{name}@{cluster}")),
        _ => ("catchment_dataset", dataset.to_string()),
    }
}

/// What stands before the last `@`, and the cluster after it.
pub fn split(qualified_name: &str) -> (&str, &str) {
    qualified_name
        .rsplit_once('@')
        .unwrap_or((qualified_name, CLUSTER))
}

/// The datasets and schemas from which an entity of this name could be derived.
pub fn likely_homes(qualified_name: &str) -> Vec<Name> {
    let process_of = qualified_name.split_once("@primary:").map(|parts| parts.0);
    let (body, cluster) = split(qualified_name);
    let table = body.match_indices('.').nth(1).map(|(at, _)| &body[..at]);
    let bodies = [body, table.unwrap_or(body), &format!("{body}.")].map(|body| match cluster {
        CLUSTER => body.to_owned(),
        source => format!("{source}:{body}"),
    });
    let others = [
        format!("kafka:{body}"),
        format!("hbase:{}", body.replacen(':', ".", 1)),
    ];
    let whole = [qualified_name]
        .into_iter()
        .chain(process_of)
        .map(Name::from);
    whole
        .chain(bodies.into_iter().chain(others).map(Name::from))
        .collect()
}

/// The asset that an entity is, by its own attributes. `source` is the source that its cluster
/// names, if any does.
pub fn anchor_of(record: &Record, of: &Type, source: Option<Name>) -> Option<Anchor> {
    let (body, cluster) = split(record.text(QUALIFIED_NAME).unwrap_or_default());
    let lower = shorten(&body.to_lowercase());
    for family in FAMILIES {
        let Some(depth) = [family.db, family.table, family.column]
            .iter()
            .position(|t| of.is_a(t))
        else {
            continue;
        };
        let parts = Vec::from_iter(lower.splitn(depth + 1, '.'));
        if parts.len() <= depth || parts.contains(&"") {
            // A column finds its place through its table.
            return (depth == 1).then(|| Anchor::of(custom(record, of)));
        }
        let source = source.unwrap_or_else(|| match family.table == RDBMS.table {
            true => source_name(cluster),
            false => DEFAULT_SOURCE.into(),
        });
        return Some(Anchor {
            dataset: Dataset::table(source, parts[0], parts.get(1).copied().unwrap_or_default()),
            column: parts.get(2).map(|&name| name.into()),
        });
    }
    let dataset = if of.is_a("hbase_table") && !lower.is_empty() {
        let (namespace, table) = lower.split_once(':').unwrap_or(("default", &lower));
        Dataset::table("hbase", namespace, table)
    } else if of.is_a("fs_path") {
        Dataset::path(&shorten(record.text("path").unwrap_or(body)))
    } else if of.is_a("kafka_topic") {
        let topic = shorten(record.text("topic").unwrap_or(body));
        Dataset {
            kind: DatasetKind::Topic,
            ..Dataset::table("kafka", "", topic)
        }
    } else if is_asset_type(of) {
        custom(record, of)
    } else {
        return None;
    };
    Some(Anchor::of(dataset))
}

/// Users' own types are, unless they do work or record it. Of ours, those that hold data are.
fn is_asset_type(of: &Type) -> bool {
    let others = [
        "Process",
        "ProcessExecution",
        "ddl",
        "__internal",
        "AtlasServer",
    ];
    let parts = [
        "hbase_column",
        "hbase_column_family",
        "rdbms_instance",
        "rdbms_index",
        "rdbms_foreign_key",
    ];
    !others.iter().chain(&parts).any(|name| of.is_a(name))
        && (of.is_a("DataSet") || !Types::is_built_in(&of.def.name))
}

/// `type:qualifiedName`.
fn custom(record: &Record, of: &Type) -> Dataset {
    Dataset {
        kind: DatasetKind::Custom,
        ..Dataset::table(record.type_name.clone(), "", unique_name(record, of))
    }
}

/// A name that no other active entity of its type has.
pub fn unique_name(record: &Record, of: &Type) -> String {
    let preferred = of
        .unique_attributes()
        .filter(|name| *name == QUALIFIED_NAME);
    let mut unique = preferred.chain(of.unique_attributes());
    match unique.find_map(|name| record.text(name)) {
        Some(name) => shorten(name),
        None => shorten(&format!("{}#{}", record.display_text(), record.guid)),
    }
}

pub fn source_name(cluster: &str) -> Name {
    let name = shorten(&cluster.to_lowercase());
    name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
        .into()
}

/// A long name ends in its hash.
pub fn shorten(name: &str) -> String {
    let start = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    let storable = start.replace('\0', " ");
    match start.len() == name.len() {
        true => storable,
        false => format!("{storable}~{:016x}", guid::digest(&[name]) as u64),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::json;

    #[test]
    fn an_entity_is_the_asset_that_it_would_be_derived_from() {
        let types = Types::new(Vec::new(), &[]).unwrap();
        for (type_name, qualified_name, asset) in [
            ("hive_db", "dw@primary", "dw."),
            ("hive_table", "dw.orders@primary", "dw.orders"),
            ("hive_column", "dw.orders.id@primary", "dw.orders.id"),
            ("rdbms_table", "shop.sku@mysql", "mysql:shop.sku"),
            ("hbase_table", "app:users@primary", "hbase:app.users"),
            ("hdfs_path", "/origin/log@primary", "/origin/log"),
            ("kafka_topic", "App.clicks@primary", "kafka:App.clicks"),
        ] {
            let record = Record {
                attributes: json::object([(QUALIFIED_NAME, qualified_name.into())]),
                ..Record::default()
            };
            let anchor = anchor_of(&record, &types.entity(type_name).unwrap(), None).unwrap();
            assert_eq!(anchor.name(), asset);
            assert!(
                likely_homes(qualified_name).contains(&anchor.home()),
                "{asset}"
            );
            if anchor.column.is_none() {
                assert_eq!(
                    entity_of(&anchor.dataset),
                    (type_name, qualified_name.into())
                );
            }
        }
    }
}
