use serde_json::{Value, json};

use super::*;
use crate::harness::{Server, each};

fn start() -> Server {
    let server = Server::start();
    let level = json!({ "name": "level", "typeName": "int", "isOptional": true });
    server.define("classificationDefs", json!([{ "name": "PII", "attributeDefs": [level] }, { "name": "Phone no", "superTypes": ["PII"] }]));
    load_diamond(&server);
    server.submit(
        "users",
        "CREATE TABLE ods.users (id BIGINT, tel STRING COMMENT '手机号')",
    );
    server.classify(
        &server.guid("hive_table", "dw.left@cm"),
        json!({ "typeName": "Phone no", "attributes": { "level": 2 } }),
    );
    server
        .atlas(
            "DELETE",
            &by_name("hive_table", "dw.right@cm", ""),
            Value::Null,
        )
        .is(200);
    server
}

#[test]
fn the_basic_search_filters_reported_and_derived_entities_alike() {
    let server = start();
    let filter = |name, operator, value| json!({ "attributeName": name, "operator": operator, "attributeValue": value });
    let either = json!({ "condition": "OR", "criterion": [filter("name", "endsWith", "RS"), filter("name", "eq", "raw")] });
    let search = |mut given: Value| {
        given["typeName"] = given
            .get("typeName")
            .cloned()
            .unwrap_or("hive_table".into());
        server.atlas("POST", "search/basic", given)
    };
    for (given, expected) in [
        (
            json!({ "excludeDeletedEntities": true }),
            "joined left raw users",
        ),
        (json!({ "entityFilters": either }), "raw users"),
        (
            json!({ "entityFilters": filter("qualifiedName", "contains", "s.users@pri") }),
            "users",
        ),
        (
            json!({ "entityFilters": filter("qualifiedName", "contains", "primary") }),
            "users",
        ),
        (
            json!({ "entityFilters": filter("qualifiedName", "=", "ods.users@primary"), "excludeDeletedEntities": true }),
            "users",
        ),
        (
            json!({ "entityFilters": filter("owner", "isNull", "") }),
            "users",
        ),
        (
            json!({ "entityFilters": filter("__state", "neq", "ACTIVE") }),
            "right",
        ),
        (json!({ "classification": "PII" }), "joined left"),
        (
            json!({ "classification": "PII", "includeSubClassifications": false }),
            "",
        ),
        (
            json!({ "classification": "*", "tagFilters": filter("level", "gt", "2") }),
            "",
        ),
        (
            json!({ "classification": "PII", "tagFilters": filter("level", "gte", "2") }),
            "joined left",
        ),
        (
            json!({ "classification": "_NOT_CLASSIFIED" }),
            "raw right users",
        ),
        (json!({ "typeName": "DataSet", "query": "手机" }), "tel"),
        (json!({ "query": "r*t OR jo?ned" }), "joined right"),
        (
            json!({ "sortBy": "name", "sortOrder": "DESCENDING", "offset": 1, "limit": 2 }),
            "raw right",
        ),
    ] {
        assert_eq!(
            sorted(&search(given.clone()).is(200)["entities"], "/displayText").join(" "),
            expected,
            "{given}"
        );
    }
    search(json!({ "entityFilters": filter("name", "near", "x") })).fails("400-00-103", "near");
    search(json!({ "entityFilters": filter("colour", "eq", "x") })).fails("400-00-023", "colour");
    search(json!({ "typeName": "nothing" })).fails("400-00-00A", "nothing");
    assert_eq!(
        server.read("search/quick?query=users")["searchResults"]["entities"][0]["typeName"],
        "hive_table"
    );
    assert_eq!(
        each(
            &server.read("search/attribute?typeName=hive_db&attrName=name&attrValuePrefix=od")["entities"],
            "displayText"
        ),
        ["ods"]
    );
}

#[test]
fn the_dsl_follows_references_and_sums_up() {
    let server = start();
    let ask = |query: &str| {
        let query = String::from_iter(form_urlencoded::byte_serialize(query.as_bytes()));
        server.atlas("GET", &format!("search/dsl?query={query}"), Value::Null)
    };
    for (query, expected) in [
        ("from hive_table where db.name = 'ods'", "users"),
        (
            "hive_table as t where t.name like 'r*' and t.__state = 'ACTIVE'",
            "raw",
        ),
        (
            "hive_table where name = ['raw', 'left'] or columns.name = 'tel'",
            "left raw users",
        ),
        ("hive_table isa `Phone no`", "joined left"),
        ("PII where PII.level = 2 and name != 'left'", "join joined"),
        ("hive_table has owner orderby name desc limit 1", "right"),
        ("hive_db where name = 'ods' select tables", "users"),
        ("hive_table where __timestamp < '2001-01-01'", ""),
    ] {
        assert_eq!(
            sorted(&ask(query).is(200)["entities"], "/displayText").join(" "),
            expected,
            "{query}"
        );
    }
    let summary = ask("hive_table groupby(db.name) select db.name, count() as n, sum(retention), max(name) orderby n").is(200);
    assert_eq!(
        summary["attributes"]["name"],
        json!(["db.name", "n", "sum(retention)", "max(name)"])
    );
    assert_eq!(
        summary["attributes"]["values"],
        json!([["ods", 1, null, "users"], ["dw", 4, 8, "right"]])
    );
    ask("hive_table where").fails("400-00-059", "needs a name");
    ask("hive_table select colour").fails("400-00-023", "colour");
}

#[test]
fn a_path_of_the_dsl_has_an_end() {
    let path = "sd.table.".repeat(6000);
    let query = format!("search/dsl?query=hive_table has {path}name");
    Server::start()
        .atlas("GET", &query, Value::Null)
        .fails("400-00-059", "50 names");
}

#[test]
fn any_one_of_a_tables_columns_may_be_the_unclassified_one() {
    let server = start();
    server.classify(
        &server.guid("hive_column", "ods.users.id@primary"),
        json!({ "typeName": "PII" }),
    );
    let found = server
        .read("search/dsl?query=hive_table where name = 'users' and columns isa _NOT_CLASSIFIED");
    assert_eq!(found["approximateCount"], 1);
}
