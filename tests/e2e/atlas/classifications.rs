use serde_json::{Value, json};

use super::*;
use crate::harness::Server;
use crate::policies::{allowing, masking, policy, policy_in};

const NONE: [&str; 0] = [];

fn start() -> Server {
    let server = Server::start();
    let level = json!({ "name": "level", "typeName": "int", "isOptional": true });
    server.define(
        "classificationDefs",
        json!([{ "name": "PII", "attributeDefs": [level] }]),
    );
    server
}

#[test]
fn classifications_and_tags_are_one_set() {
    let server = start();
    server.submit("users", USERS_SQL);
    let [phone, mobile] = ["ods.users.phone", "dw.users.mobile"]
        .map(|name| server.guid("hive_column", &format!("{name}@primary")));
    server.classify(
        &phone,
        json!({ "typeName": "PII", "attributes": { "level": "3" } }),
    );
    assert_eq!(server.tags_of("dw.users.mobile"), ["PII"]);
    let inherited = server.read(&format!("entity/guid/{mobile}/classification/PII"));
    assert_eq!(
        (&inherited["entityGuid"], &inherited["attributes"]),
        (&json!(phone), &json!({ "level": 3 }))
    );
    let remove = |guid: &str| {
        server.atlas(
            "DELETE",
            &format!("entity/guid/{guid}/classification/PII"),
            Value::Null,
        )
    };
    remove(&mobile).fails("400-00-089", "propagated");
    server
        .atlas("DELETE", "types/typedef/name/PII", Value::Null)
        .fails("409-00-002", "references");

    server
        .call("PUT", "/api/v1/tags/内部", json!({ "sensitive": false }))
        .ok();
    server
        .call("PUT", "/api/v1/assets/dw.users.mobile/tags/内部", json!({}))
        .ok();
    server
        .delete("/api/v1/assets/ods.users.phone/tags/PII")
        .ok();
    assert_eq!(server.classifications(&phone), NONE);
    assert_eq!(server.classifications(&mobile), ["内部"]);
    assert_eq!(
        server.read("types/classificationdef/name/内部")["category"],
        "CLASSIFICATION"
    );
    remove(&phone).fails("400-00-06D", "PII");
}

#[test]
fn a_classification_stays_while_any_path_is_open() {
    let server = start();
    load_diamond(&server);
    let [raw, joined] =
        ["raw", "joined"].map(|name| server.guid("hive_table", &format!("dw.{name}@cm")));
    server.classify(&raw, json!({ "typeName": "PII", "propagate": false }));
    assert_eq!(server.classifications(&joined), NONE);
    server
        .atlas(
            "PUT",
            &format!("entity/guid/{raw}/classifications"),
            json!([{ "typeName": "PII", "propagate": true }]),
        )
        .is(204);
    assert_eq!(server.classifications(&joined), ["PII"]);

    let inputs = server.named("spark_process", "join")["relationshipAttributes"]["inputs"].take();
    let change = |at: usize, field: &str, value: Value| {
        server.atlas(
            "PUT",
            "relationship",
            json!({ "guid": inputs[at]["relationshipGuid"], field: value }),
        )
    };
    change(0, "propagateTags", "BOTH".into()).fails("400-00-091", "against lineage");
    change(0, "propagateTags", "NONE".into()).is(200);
    assert_eq!(server.classifications(&joined), ["PII"]);
    let blocked = change(
        1,
        "blockedPropagatedClassifications",
        json!([{ "typeName": "PII", "entityGuid": raw }]),
    )
    .is(200);
    assert_eq!(blocked["propagatedClassifications"], json!([]));
    assert_eq!(server.classifications(&joined), NONE);
    change(1, "blockedPropagatedClassifications", json!([])).is(200);
    assert_eq!(server.classifications(&joined), ["PII"]);
}

#[test]
fn a_classification_outlives_its_entity_unless_it_says_otherwise() {
    for (ends, expected) in [(true, &NONE[..]), (false, &["PII"][..])] {
        let server = start();
        load_diamond(&server);
        let [raw, joined] = ["raw", "joined"]
            .map(|name| server.guid("hive_column", &format!("dw.{name}.phone@cm")));
        server.classify(
            &raw,
            json!({ "typeName": "PII", "removePropagationsOnEntityDelete": ends }),
        );
        server
            .atlas(
                "DELETE",
                &by_name("hive_table", "dw.raw@cm", ""),
                Value::Null,
            )
            .is(200);
        assert_eq!(server.classifications(&joined), expected);
        // The data is still there, so our own model keeps the tag either way.
        assert_eq!(server.tags_of("dw.joined.phone"), ["PII"]);
    }
}

#[test]
fn a_classification_on_a_process_reaches_our_own_tags() {
    let server = start();
    load_diamond(&server);
    let step = server.guid("spark_column_lineage", "to_left:column");
    server.classify(&step, json!({ "typeName": "PII" }));
    assert_eq!(server.tags_of("dw.joined.phone"), ["PII"]);
    assert_eq!(
        server.classifications(&server.guid("hive_column", "dw.joined.phone@cm")),
        ["PII"]
    );
    server
        .atlas(
            "DELETE",
            &format!("entity/guid/{step}/classification/PII"),
            Value::Null,
        )
        .is(204);
    assert_eq!(server.tags_of("dw.joined.phone"), NONE);
}

#[test]
fn a_tag_policy_masks_what_a_classification_has_reached() {
    let server = start();
    server.submit("users", USERS_SQL);
    server.add_policy(policy("read", "*.*.*", allowing("@public", "select")));
    let mut masks = masking("analyst", "hive:MASK_HASH");
    masks["dataMaskPolicyItems"][0]["accesses"][0]["type"] = "hive:select".into();
    server.add_policy(policy_in("tags", "tag", "PII", masks));
    let is_masked = || {
        server
            .check("analyst", "dw.users.mobile")
            .to_string()
            .contains("MASK_HASH")
    };
    assert!(!is_masked());
    server.classify(
        &server.guid("hive_column", "ods.users.phone@primary"),
        json!({ "typeName": "PII" }),
    );
    assert!(is_masked());
}

#[test]
fn a_table_inherits_through_our_own_lineage_and_over_a_link_that_a_client_has_opened() {
    let server = Server::start();
    server.submit("users", USERS_SQL);
    server.submit(
        "report",
        "CREATE TABLE dw.report AS SELECT id FROM dw.users",
    );
    server.define(
        "classificationDefs",
        json!([{ "name": "Raw" }, { "name": "Key" }]),
    );
    let [source, report] = ["ods.users", "dw.report"]
        .map(|name| server.guid("hive_table", &format!("{name}@primary")));
    server.classify(&source, json!({ "typeName": "Raw" }));
    let column = server.named("hive_column", "ods.users.id@primary");
    server.classify(&text(&column["guid"]), json!({ "typeName": "Key" }));
    assert_eq!(server.classifications(&report), ["Raw"]);

    let link = &column["relationshipAttributes"]["table"]["relationshipGuid"];
    let opened = json!({ "guid": link, "propagateTags": "TWO_TO_ONE" });
    server.atlas("PUT", "relationship", opened).is(200);
    assert_eq!(server.classifications(&report), ["Key", "Raw"]);
}
