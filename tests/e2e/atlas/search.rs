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

/// A search skips the datasets that lack its word, unless it has alternatives.
#[test]
fn every_word_of_every_entity_finds_what_a_look_at_all_of_them_finds() {
    let server = start();
    server.submit("Nightly", USERS_SQL.split_once(';').unwrap().1);
    server.submit(
        "kinds",
        "CREATE VIEW dw.shown AS SELECT tel FROM ods.users;
         CREATE EXTERNAL TABLE ods.log (line STRING COMMENT 'Écrit') LOCATION '/lake/log' TBLPROPERTIES ('codec'='zstd');
         LOAD DATA INPATH '/inbox' INTO TABLE ods.log;
         INSERT INTO dw.raw SELECT id, reverse(tel) FROM ods.users",
    );
    let said = json!({ "description": "handset", "labels": ["golden"], "owners": ["steward"] });
    server
        .call("PATCH", "/api/v1/assets/ods.users.tel", said)
        .ok();
    let column = server.guid("hive_column", "ods.log.line@primary");
    server.classify(&column, json!({ "typeName": "PII" }));
    let path = format!("entity/guid/{column}?name=displayName");
    server.atlas("PUT", &path, "overlaid".into()).is(200);

    let find = |query: &str, of: &str| {
        let given = json!({ "query": query, "typeName": of, "limit": 1000 });
        sorted(
            &server.atlas("POST", "search/basic", given).is(200)["entities"],
            "/guid",
        )
    };
    let mut words = std::collections::BTreeSet::new();
    for guid in find("", "_ALL_ENTITY_TYPES") {
        let entity = server.read(&format!("entity/guid/{guid}"))["entity"].take();
        let values = entity["attributes"].as_object().unwrap().values();
        let texts = values
            .filter_map(Value::as_str)
            .chain(entity["typeName"].as_str());
        let pieces = texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.extend(
            pieces
                .filter(|piece| piece.len() > 1)
                .map(str::to_lowercase),
        );
    }
    words.extend(["golden", "pii", "zstd", "users.tel@pri", "us*rs"].map(String::from));
    for word in [
        "overlaid",
        "handset",
        "reverse",
        "nightly",
        "écrit",
        "cm",
        "virtual_view",
    ] {
        assert!(words.contains(word), "{word}");
    }
    for word in &words {
        for of in ["", "hive_column"] {
            assert_eq!(
                find(word, of),
                find(&format!("{word} OR {word}"), of),
                "{word}"
            );
        }
    }
}

#[test]
fn in_a_large_catalog_a_search_stops_counting_and_still_puts_the_very_name_first() {
    let server = Server::start();
    let columns = Vec::from_iter((0..250).map(|n| format!("order_{n} int"))).join(", ");
    let tables = (0..500).map(|n| format!("create table dw.a{n} ({columns});"));
    server.submit("many", &String::from_iter(tables));
    server.submit("last", "create table dw.z (`order` int)");
    let found = server.read("search/basic?typeName=hive_column&query=order&limit=2&marker=*");
    let names = [0, 1].map(|at| text(&found["entities"][at]["attributes"]["qualifiedName"]));
    assert_eq!(names, ["dw.z.order@primary", "dw.a0.order_0@primary"]);
    assert!(found["approximateCount"].as_u64() < Some(125_000) && found["nextMarker"] == "2");
}
