//! Atlas's API, hook messages and exports.

mod classifications;
mod entities;
mod glossary;
mod hiding;
mod hooks;
mod search;
mod transfer;

use serde_json::{Value, json};

use crate::harness::{Api, Reply, each};

const USERS_SQL: &str = "CREATE TABLE ods.users (id BIGINT, phone STRING COMMENT '手机号');
    CREATE TABLE dw.users AS SELECT id, trim(phone) AS mobile FROM ods.users;";

impl Api {
    fn atlas(&self, method: &str, path: &str, body: Value) -> Reply {
        self.call(method, &format!("/api/atlas/v2/{path}"), body)
    }

    fn read(&self, path: &str) -> Value {
        self.atlas("GET", path, Value::Null).is(200)
    }

    fn named(&self, type_name: &str, name: &str) -> Value {
        self.read(&by_name(type_name, name, ""))["entity"].take()
    }

    fn guid(&self, type_name: &str, name: &str) -> String {
        text(&self.named(type_name, name)["guid"])
    }

    fn define(&self, group: &str, defs: Value) {
        self.atlas("POST", "types/typedefs", json!({ group: defs }))
            .is(200);
    }

    fn report(&self, entities: Value) -> Value {
        self.atlas("POST", "entity/bulk", json!({ "entities": entities }))
            .is(200)
    }

    fn classify(&self, guid: &str, classification: Value) {
        self.atlas(
            "POST",
            &format!("entity/guid/{guid}/classifications"),
            json!([classification]),
        )
        .is(204);
    }

    fn classifications(&self, guid: &str) -> Vec<String> {
        sorted(
            &self.read(&format!("entity/guid/{guid}/classifications"))["list"],
            "/typeName",
        )
    }

    /// As Catchment's own API has them.
    fn tags_of(&self, asset: &str) -> Vec<String> {
        sorted(
            &self.get(&format!("/api/v1/assets/{asset}"))["tags"],
            "/name",
        )
    }
}

impl Reply {
    #[track_caller]
    fn is(self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        self.body
    }

    #[track_caller]
    fn fails(self, code: &str, words: &str) {
        let body = self.is(code[..3].parse().unwrap());
        assert_eq!(body["errorCode"], format!("ATLAS-{code}"), "{body}");
        assert!(text(&body["errorMessage"]).contains(words), "{body}");
    }
}

fn by_name(type_name: &str, name: &str, then: &str) -> String {
    format!("entity/uniqueAttribute/type/{type_name}{then}?attr:qualifiedName={name}")
}

fn text(value: &Value) -> String {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
        .into()
}

fn sorted(list: &Value, pointer: &str) -> Vec<String> {
    let items = list.as_array().into_iter().flatten();
    let mut texts = Vec::from_iter(items.map(|item| text(item.pointer(pointer).unwrap())));
    texts.sort();
    texts
}

fn columns(api: &Api, table: &str) -> Vec<String> {
    each(
        &api.get(&format!("/api/v1/assets/{table}"))["columns"],
        "name",
    )
}

fn id(type_name: &str, name: &str) -> Value {
    json!({ "typeName": type_name, "uniqueAttributes": { "qualifiedName": name } })
}

/// A database, one of its tables and the table's columns, as the Hive hook sends them.
fn table(qualified_name: &str, columns: &[&str]) -> Vec<Value> {
    let (name, cluster) = qualified_name.split_once('@').unwrap();
    let (db, short) = name.split_once('.').unwrap();
    let guid = format!("-{qualified_name}");
    let ids = Value::from_iter(
        columns
            .iter()
            .map(|column| json!({ "guid": format!("{guid}/{column}") })),
    );
    let mut entities = vec![
        json!({
            "typeName": "hive_table",
            "guid": guid,
            "attributes": { "qualifiedName": qualified_name, "name": short, "owner": "etl", "retention": columns.len() },
            "relationshipAttributes": { "db": id("hive_db", &format!("{db}@{cluster}")), "columns": ids },
        }),
        json!({
            "typeName": "hive_db",
            "attributes": { "qualifiedName": format!("{db}@{cluster}"), "name": db, "clusterName": cluster },
        }),
    ];
    entities.extend(columns.iter().map(|column| {
        json!({
            "typeName": "hive_column",
            "guid": format!("{guid}/{column}"),
            "attributes": { "qualifiedName": format!("{name}.{column}@{cluster}"), "name": column, "type": "string" },
            "relationshipAttributes": { "table": { "guid": guid } },
        })
    }));
    entities
}

/// A Spark process that copies one column of some tables into another table.
fn copy(name: &str, inputs: &[&str], output: &str, column: &str) -> Vec<Value> {
    let tables = |names: &[&str]| Value::from_iter(names.iter().map(|name| id("hive_table", name)));
    let column = |table: &&str| id("hive_column", &table.replace('@', &format!(".{column}@")));
    vec![
        json!({
            "typeName": "spark_process",
            "attributes": { "qualifiedName": name, "name": name, "inputs": tables(inputs), "outputs": tables(&[output]) },
        }),
        json!({
            "typeName": "spark_column_lineage",
            "attributes": { "qualifiedName": format!("{name}:column"), "name": name },
            "relationshipAttributes": {
                "process": id("spark_process", name),
                "inputs": Value::from_iter(inputs.iter().map(column)),
                "outputs": [column(&output)],
            },
        }),
    ]
}

/// `raw` goes into `left` and `right`, and both into `joined`. Each has the column `phone`.
fn load_diamond(api: &Api) {
    let tables = ["raw", "left", "right", "joined"]
        .map(|name| table(&format!("dw.{name}@cm"), &["id", "phone"]));
    api.report(tables.concat().into());
    let processes = [
        copy("to_left", &["dw.raw@cm"], "dw.left@cm", "phone"),
        copy("to_right", &["dw.raw@cm"], "dw.right@cm", "phone"),
        copy(
            "join",
            &["dw.left@cm", "dw.right@cm"],
            "dw.joined@cm",
            "phone",
        ),
    ];
    api.report(processes.concat().into());
}
