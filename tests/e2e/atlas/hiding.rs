use serde_json::{Value, json};

use super::*;
use crate::harness::Server;
use crate::policies::{denying, policy_in};

fn hide(server: &Server, dataset: &str) {
    server.add_policy(policy_in(
        "metadata",
        "dataset",
        dataset,
        denying("@public", "see"),
    ));
}

#[test]
fn a_hidden_table_leaves_no_trace() {
    let server = Server::start();
    server.define("classificationDefs", json!([{ "name": "PII" }]));
    let mut entities = [
        table("dw.zebra@cm", &["a"]),
        table("dw.open@cm", &["a"]),
        copy("from_zebra", &["dw.zebra@cm"], "dw.open@cm", "a"),
    ]
    .concat();
    let storage =
        json!({ "qualifiedName": "dw.zebra@cm_storage", "table": id("hive_table", "dw.zebra@cm") });
    entities.push(json!({ "typeName": "hive_storagedesc", "attributes": storage }));
    server.report(entities.into());
    server.submit(
        "zebra_job",
        "CREATE TABLE dw.copy AS SELECT a FROM dw.zebra",
    );
    let [zebra, open, copy] = ["dw.zebra@cm", "dw.open@cm", "dw.copy@primary"]
        .map(|name| server.guid("hive_table", name));
    server.classify(&zebra, json!({ "typeName": "PII" }));
    hide(&server, "dw.zebra");

    let viewer = server.new_user("analyst", "viewer");
    viewer
        .atlas("GET", &format!("entity/guid/{zebra}"), Value::Null)
        .fails("404-00-005", "");
    assert_eq!(viewer.classifications(&open), ["PII"]);
    for path in [
        "search/basic?typeName=Referenceable".into(),
        "search/dsl?query=hive_db select tables.name".into(),
        by_name("hive_db", "dw@cm", ""),
        format!("entity/bulk?guid={open}&guid={copy}"),
        format!("lineage/{open}"),
        format!("lineage/{copy}"),
    ] {
        let (all, shown) = (
            server.read(&path).to_string(),
            viewer.read(&path).to_string(),
        );
        assert!(
            all.contains("zebra") && !shown.contains("zebra") && !shown.contains(&zebra),
            "{path}: {shown}"
        );
    }
}

#[test]
fn writing_back_what_was_read_keeps_the_links_to_what_is_hidden() {
    let server = Server::start();
    load_diamond(&server);
    hide(&server, "dw.left");
    let steward = server.new_user("keeper", "steward");
    for (type_name, name, list) in [
        ("hive_db", "dw@cm", "tables"),
        ("hive_table", "dw.raw@cm", "inputToProcesses"),
    ] {
        let links = || server.named(type_name, name)["relationshipAttributes"][list].take();
        let before = links();
        let mut entity = steward.named(type_name, name);
        assert_ne!(entity["relationshipAttributes"][list], before);
        entity["attributes"]["description"] = "Looked after".into();
        steward
            .atlas("POST", "entity", json!({ "entity": entity }))
            .is(200);
        assert_eq!(links(), before);
    }
}

#[test]
fn a_hidden_table_does_not_go_with_its_database() {
    let server = Server::start();
    server.report(json!([
        { "typeName": "rdbms_db", "guid": "-1", "attributes": { "qualifiedName": "shop@mysql", "name": "shop" } },
        { "typeName": "rdbms_table", "attributes": { "qualifiedName": "shop.zebra@mysql", "name": "zebra", "db": { "guid": "-1" } } },
    ]));
    hide(&server, "mysql:shop.zebra");
    let delete = |api: &Api| {
        api.atlas(
            "DELETE",
            &by_name("rdbms_db", "shop@mysql", ""),
            Value::Null,
        )
    };
    delete(&server.new_user("keeper", "steward")).fails("403-00-001", "hidden");
    assert_eq!(
        sorted(
            &delete(&server).is(200)["mutatedEntities"]["DELETE"],
            "/displayText"
        ),
        ["shop", "zebra"]
    );
}

#[test]
fn a_reference_to_a_hidden_table_is_one_to_nothing() {
    let server = Server::start();
    load_diamond(&server);
    let glossary = server
        .atlas("POST", "glossary", json!({ "name": "Shop" }))
        .is(200);
    let term = json!({ "name": "Phone", "anchor": { "glossaryGuid": glossary["guid"] } });
    let term = text(&server.atlas("POST", "glossary/term", term).is(200)["guid"]);
    hide(&server, "dw.left");
    let steward = server.new_user("keeper", "steward");
    let answers = |name: &str| {
        let named = id("hive_table", &format!("dw.{name}@cm"));
        let header = json!({ "typeName": "hive_table", "attributes": named["uniqueAttributes"] });
        [
            ("admin/export".into(), json!({ "itemsToExport": [named] })),
            (
                format!("v2/glossary/terms/{term}/assignedEntities"),
                json!([named]),
            ),
            (
                "v2/entity/bulk/setClassifications".into(),
                json!({ "guidHeaderMap": { "-1": header } }),
            ),
        ]
        .map(|(path, body)| {
            let reply = steward.call("POST", &format!("/api/atlas/{path}"), body);
            reply.is(404).to_string().replace(name, "")
        })
    };
    assert_eq!(answers("left"), answers("absent"));
}

#[test]
fn an_export_can_not_be_chosen_by_what_is_hidden() {
    let server = Server::start();
    let mut entities = [table("dw.zebra@cm", &[]), table("dw.open@cm", &[])];
    entities[1][0]["attributes"]["viewOriginalText"] = "select * from dw.zebra".into();
    server.report(entities.concat().into());
    hide(&server, "dw.zebra");
    let viewer = server.new_user("analyst", "viewer");
    for attribute in ["qualifiedName", "viewOriginalText"] {
        let item = json!({ "typeName": "hive_table", "uniqueAttributes": { attribute: "zebra" } });
        let body = json!({ "itemsToExport": [item], "options": { "matchType": "contains" } });
        let has_entities = |api: &Api| {
            let url = format!("{}/api/atlas/admin/export", api.url);
            let agent = ureq::Agent::from(ureq::Agent::config_builder().proxy(None).build());
            let request = agent.post(url).header(
                "authorization",
                format!("Bearer {}", api.token.as_ref().unwrap()),
            );
            let zip = request
                .send_json(&body)
                .unwrap()
                .body_mut()
                .read_to_vec()
                .unwrap();
            let mut zip = zip::ZipArchive::new(std::io::Cursor::new(zip)).unwrap();
            let order = zip.by_name("atlas-export-order.json").unwrap();
            serde_json::from_reader::<_, Value>(order).unwrap() != json!([])
        };
        assert!(
            has_entities(&server) && !has_entities(&viewer),
            "{attribute}"
        );
    }
}

#[test]
fn a_hidden_table_can_not_be_written() {
    let server = Server::start();
    server.report(table("dw.t@cm", &["id"]).into());
    let before = server.named("hive_table", "dw.t@cm");
    hide(&server, "dw.t");
    let steward = server.new_user("keeper", "steward");
    for (guid, name) in [(&*text(&before["guid"]), "dw.t@cm"), ("-1", "dw.t@cm")] {
        let attributes = json!({ "qualifiedName": name, "name": "t", "comment": "mine" });
        let entity = json!({ "typeName": "hive_table", "guid": guid, "attributes": attributes });
        steward
            .atlas("POST", "entity", json!({ "entity": entity }))
            .is(404);
    }
    let message = json!({ "type": "ENTITY_DELETE_V2", "entities": [id("hive_table", "dw.t@cm")] });
    steward
        .atlas("POST", "notification/topic/ATLAS_HOOK", message)
        .is(204);
    assert_eq!(server.named("hive_table", "dw.t@cm"), before);
}

#[test]
fn a_saved_search_is_written_only_by_its_owner() {
    let server = Server::start();
    let search =
        json!({ "name": "mine", "searchType": "BASIC", "searchParameters": { "query": "a" } });
    let saved = server.atlas("POST", "search/saved", search).is(200);
    let steward = server.new_user("keeper", "steward");
    for (guid, unique, status) in [
        (&saved["guid"], &saved["uniqueName"], 404),
        (&json!("-1"), &saved["uniqueName"], 404),
        (&json!("-1"), &json!("new"), 403),
    ] {
        let attributes = json!({ "uniqueName": unique, "name": "theirs", "ownerName": "admin", "searchType": "BASIC", "searchParameters": "{}" });
        let entity =
            json!({ "typeName": "__AtlasUserSavedSearch", "guid": guid, "attributes": attributes });
        steward
            .atlas("POST", "entity", json!({ "entity": entity }))
            .is(status);
    }
    assert_eq!(server.read("search/saved"), json!([saved]));
}
