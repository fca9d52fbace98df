use serde_json::{Value, json};

use super::*;
use crate::harness::{Server, each};

fn define_reports(api: &Api) {
    let attribute = |name, type_name, is_optional| json!({ "name": name, "typeName": type_name, "isOptional": is_optional });
    let defs = json!({
        "enumDefs": [{ "name": "cadence", "elementDefs": [{ "value": "DAILY", "ordinal": 1 }] }],
        "entityDefs": [
            { "name": "document", "superTypes": ["DataSet"], "attributeDefs": [attribute("cadence", "cadence", false)] },
            { "name": "report", "superTypes": ["document"], "attributeDefs": [attribute("pages", "int", true)] },
            { "name": "chapter", "superTypes": ["Referenceable"] },
            { "name": "printing", "superTypes": ["Process"] },
        ],
        "relationshipDefs": [{
            "name": "report_chapters",
            "relationshipCategory": "COMPOSITION",
            "endDef1": { "type": "report", "name": "chapters", "isContainer": true, "cardinality": "SET" },
            "endDef2": { "type": "chapter", "name": "report", "cardinality": "SINGLE" },
        }],
        "businessMetadataDefs": [{
            "name": "finance",
            "attributeDefs": [{ "name": "budget", "typeName": "int", "options": { "applicableEntityTypes": "[\"DataSet\"]" } }],
        }],
    });
    api.atlas("POST", "types/typedefs/", defs).is(200);
}

fn report(attributes: Value) -> Value {
    let mut entity = json!({ "typeName": "report", "guid": "-1", "attributes": attributes });
    entity["attributes"]["qualifiedName"] = "Sales 周报".into();
    entity["attributes"]["name"] = "weekly".into();
    entity
}

#[test]
fn a_table_made_from_sql_is_an_entity_with_its_column_lineage() {
    let mut server = Server::start();
    server.submit("users", USERS_SQL);
    let found = server.read(&by_name("hive_table", "dw.users@primary", ""));
    let related = &found["entity"]["relationshipAttributes"];
    assert_eq!(related["db"]["displayText"], "dw");
    assert_eq!(each(&related["columns"], "displayText"), ["id", "mobile"]);
    let mobile = text(&related["columns"][1]["guid"]);
    assert_eq!(
        found["referredEntities"][&mobile]["attributes"]["qualifiedName"],
        "dw.users.mobile@primary"
    );

    let lineage = server.read(&format!("lineage/{mobile}?direction=INPUT"));
    let entities = lineage["guidEntityMap"].as_object().unwrap();
    let step = entities
        .values()
        .find(|one| one["typeName"] == "hive_column_lineage")
        .unwrap();
    assert!(entities.contains_key(&server.guid("hive_column", "ods.users.phone@primary")));
    assert_eq!(entities.len(), 3);
    let step = server.read(&format!("entity/guid/{}", text(&step["guid"])));
    assert_eq!(step["entity"]["attributes"]["expression"], "trim(phone)");
    let link = server.read(&format!(
        "relationship/guid/{}",
        text(&lineage["relations"][0]["relationshipId"])
    ));
    assert_eq!(link["relationship"]["end1"]["guid"], step["entity"]["guid"]);

    server
        .atlas(
            "DELETE",
            &by_name("hive_table", "dw.users@primary", ""),
            Value::Null,
        )
        .fails("409-00-003", "comes from a job");
    server.restart();
    server.report(table("dw.users@cm", &["id", "mobile"]).into());
    assert_eq!(server.guid("hive_column", "dw.users.mobile@cm"), mobile);
    assert_eq!(
        server.named("hive_table", "dw.users@cm")["guid"],
        found["entity"]["guid"]
    );
    assert_eq!(
        server.read("search/basic?typeName=hive_table")["approximateCount"],
        2
    );
}

#[test]
fn writing_back_what_was_read_leaves_a_table_to_its_sql() {
    let server = Server::start();
    server.submit("t", "CREATE TABLE dw.t (a INT)");
    let mut read = server.read(&by_name("hive_table", "dw.t@primary", ""));
    let unchanged = server.atlas("POST", "entity", read.clone()).is(200);
    assert_eq!(unchanged["mutatedEntities"], Value::Null);
    read["entity"]["attributes"]["description"] = "Orders, by day".into();
    server.atlas("POST", "entity", read).is(200);
    server.submit("t", "CREATE TABLE dw.t (a INT, b INT)");
    let asset = server.get("/api/v1/assets/dw.t");
    assert_eq!(asset["profile"]["description"], "Orders, by day");
    assert_eq!(each(&asset["columns"], "name"), ["a", "b"]);
}

#[test]
fn users_own_types_are_checked_and_their_entities_are_assets() {
    let server = Server::start();
    define_reports(&server);
    server.submit("users", USERS_SQL);
    let post = |entity: Value| server.atlas("POST", "entity", json!({ "entity": entity }));
    post(report(json!({}))).fails("404-00-007", "report.cadence is mandatory");
    post(report(json!({ "cadence": "hourly" })))
        .fails("404-00-007", "not a value of the type cadence");
    post(json!({ "typeName": "nothing" })).fails("400-00-014", "nothing");
    server
        .atlas(
            "POST",
            "types/typedefs",
            json!({ "entityDefs": [{ "name": "report" }] }),
        )
        .fails("409-00-001", "report");

    let chapter = json!({ "typeName": "chapter", "attributes": { "qualifiedName": "one", "report": { "guid": "-1" } } });
    let mut printing = json!({ "typeName": "printing", "attributes": { "qualifiedName": "print", "name": "print" } });
    printing["relationshipAttributes"] =
        json!({ "inputs": [id("hive_table", "dw.users@primary")], "outputs": [{ "guid": "-1" }] });
    let made = server.report(json!([
        report(json!({ "cadence": "daily", "pages": "12" })),
        chapter,
        printing
    ]));
    let guid = text(&made["guidAssignments"]["-1"]);
    assert_eq!(made["mutatedEntities"]["CREATE"][0]["guid"], guid);
    let entity = server.named("document", "Sales 周报");
    assert_eq!(
        (
            &entity["attributes"]["cadence"],
            &entity["attributes"]["pages"]
        ),
        (&json!("DAILY"), &json!(12))
    );
    assert_eq!(server.edges("dw.users&direction=downstream").len(), 1);
    assert!(
        each(&server.get("/api/v1/search?q=sales")["hits"], "name")
            .contains(&"report:Sales 周报".into())
    );

    let path = |then: &str| format!("entity/guid/{guid}{then}");
    server
        .atlas("PUT", &path("/labels"), json!(["gold"]))
        .is(204);
    server
        .atlas("PUT", &path("/labels"), json!(["no spaces"]))
        .fails("400-00-090", "no spaces");
    server
        .atlas(
            "POST",
            &path("/businessmetadata/finance"),
            json!({ "budget": 5 }),
        )
        .is(204);
    let asset = server.get("/api/v1/assets/report:Sales 周报");
    assert_eq!(
        (&asset["kind"], &asset["profile"]["labels"]),
        (&json!("custom"), &json!(["gold"]))
    );
    assert_eq!(
        asset["profile"]["properties"],
        json!({ "finance.budget": 5 })
    );
    assert_eq!(
        server.read(&path(""))["entity"]["businessAttributes"],
        json!({ "finance": { "budget": 5 } })
    );

    let deleted = server.atlas("DELETE", &path(""), Value::Null).is(200);
    assert_eq!(
        sorted(&deleted["mutatedEntities"]["DELETE"], "/typeName"),
        ["chapter", "report"]
    );
    assert_eq!(server.read(&path(""))["entity"]["status"], "DELETED");
    server
        .atlas("GET", &by_name("report", "Sales 周报", ""), Value::Null)
        .fails("404-00-009", "Sales");
    server
        .atlas("DELETE", "types/typedef/name/report_chapters", Value::Null)
        .fails("409-00-002", "references");
    server
        .call("PUT", "/api/atlas/admin/purge/", json!([guid]))
        .is(200);
    server
        .atlas("GET", &path(""), Value::Null)
        .fails("404-00-005", &guid);
    server
        .try_get("/api/v1/assets/report:Sales 周报")
        .refused(404, "no asset");
    server
        .atlas("DELETE", "types/typedef/name/report_chapters", Value::Null)
        .is(204);
    let actions = each(&server.read(&format!("entity/{guid}/audit")), "action");
    assert_eq!(
        actions,
        [
            "ENTITY_PURGE",
            "ENTITY_DELETE",
            "BUSINESS_ATTRIBUTE_UPDATE",
            "LABEL_ADD",
            "ENTITY_CREATE"
        ]
    );
}

#[test]
fn a_request_with_one_fault_changes_nothing() {
    let server = Server::start();
    let mut entities = table("dw.t@cm", &["a"]);
    entities.extend(copy("load", &["dw.missing@cm"], "dw.t@cm", "a"));
    server
        .atlas("POST", "entity/bulk", json!({ "entities": entities }))
        .fails("404-00-00A", "dw.missing@cm");
    assert!(server.datasets().is_empty());
    server
        .atlas("GET", "entity/bulk/headers", Value::Null)
        .fails("501-00-001", "does not serve GET");
}

#[test]
fn two_clusters_keep_their_tables_apart() {
    let server = Server::start();
    server.report(
        [table("dw.t@prod", &["a"]), table("dw.t@test", &["b"])]
            .concat()
            .into(),
    );
    server.report(table("dw.t@test", &["b", "c"]).into());
    assert_eq!(columns(&server, "dw.t"), ["a"]);
    assert_eq!(columns(&server, "test:dw.t"), ["b", "c"]);
}

#[test]
fn our_roles_apply_and_no_password_is_kept() {
    let server = Server::start();
    server.define("classificationDefs", json!([{ "name": "PII" }]));
    let (viewer, hook) = (server.with_role("viewer"), server.with_role("hook"));
    let mut entities = table("dw.t@cm", &["a"]);
    entities[0]["attributes"]["parameters"] = json!({ "hive.sql.dbcp.password": "hunter2" });
    let body = json!({ "entities": entities });
    Api::anonymous(&server.url)
        .atlas("GET", "types/typedefs", Value::Null)
        .fails("401-00-001", "");
    viewer
        .atlas("POST", "entity/bulk", body.clone())
        .fails("403-00-001", "viewer");
    hook.atlas("POST", "entity/bulk", body).is(200);
    hook.atlas("GET", "search/basic?typeName=hive_table", Value::Null)
        .fails("403-00-001", "hook");
    let mut tagged = table("dw.other@cm", &[]);
    tagged[0]["classifications"] = json!([{ "typeName": "PII" }]);
    hook.atlas("POST", "entity/bulk", json!({ "entities": tagged }))
        .fails("403-00-001", "hook");
    let entity = viewer.named("hive_table", "dw.t@cm");
    viewer
        .atlas(
            "GET",
            &format!("entity/{}/audit", text(&entity["guid"])),
            Value::Null,
        )
        .fails("403-00-001", "auditor");
    assert!(entity["attributes"]["parameters"]["hive.sql.dbcp.password"].is_string());
    assert!(!format!("{entity} {}", server.get("/api/v1/audit")).contains("hunter2"));
}

#[test]
fn a_struct_is_not_filled_with_itself_as_its_default() {
    let server = Server::start();
    let next =
        json!({ "name": "next", "typeName": "chain", "isOptional": true, "defaultValue": {} });
    server.define(
        "structDefs",
        json!([{ "name": "chain", "attributeDefs": [next] }]),
    );
    server.define(
        "entityDefs",
        json!([{ "name": "anchor", "superTypes": ["Referenceable"], "attributeDefs": [next] }]),
    );
    server.report(
        json!([{ "typeName": "anchor", "attributes": { "qualifiedName": "a", "next": {} } }]),
    );
    assert_eq!(
        server.named("anchor", "a")["attributes"]["next"],
        json!({ "typeName": "chain", "attributes": {} })
    );
}
