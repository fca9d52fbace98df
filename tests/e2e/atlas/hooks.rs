use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::*;
use crate::harness::Server;

fn envelope(message: Value) -> Value {
    json!({ "version": { "version": "1.0.0" }, "msgCompressionKind": "NONE", "msgSplitIdx": 1, "msgSplitCount": 1, "message": message })
}

fn create(entities: Vec<Value>) -> Value {
    envelope(
        json!({ "type": "ENTITY_CREATE_V2", "user": "hive", "entities": { "entities": entities } }),
    )
}

fn rename(type_name: &str, old: &str, attributes: Value) -> Value {
    let entity = json!({ "entity": { "typeName": type_name, "attributes": attributes } });
    envelope(
        json!({ "type": "ENTITY_PARTIAL_UPDATE_V2", "entityId": id(type_name, old), "entity": entity }),
    )
}

fn drop_table(name: &str) -> Value {
    envelope(json!({ "type": "ENTITY_DELETE_V2", "entities": [id("hive_table", name)] }))
}

fn send(api: &Api, messages: Value) -> Reply {
    api.atlas("POST", "notification/topic/ATLAS_HOOK", messages)
}

#[test]
fn a_table_keeps_its_guid_tags_and_lineage_through_what_hive_does_to_it() {
    let server = Server::start();
    let hook = server.with_role("hook");
    server.define("classificationDefs", json!([{ "name": "PII" }]));
    // The process comes first, so its input is known only by name.
    let made = [
        table("dw.t@cm", &["id", "phone"]),
        copy("load", &["ods.t@cm"], "dw.t@cm", "phone"),
    ];
    send(&hook, create(made.concat())).is(204);
    assert_eq!(server.named("hive_table", "ods.t@cm")["isIncomplete"], true);
    send(
        &hook,
        json!([create(table("ods.t@cm", &["phone"])).to_string()]),
    )
    .is(204);
    assert_eq!(
        server.named("hive_table", "ods.t@cm")["isIncomplete"],
        false
    );
    let guid = server.guid("hive_table", "ods.t@cm");
    server.classify(
        &server.guid("hive_column", "ods.t.phone@cm"),
        json!({ "typeName": "PII" }),
    );

    let renames = json!([
        rename(
            "hive_column",
            "ods.t.phone@cm",
            json!({ "qualifiedName": "ods.u.phone@cm" })
        ),
        rename(
            "hive_table",
            "ods.t@cm",
            json!({ "qualifiedName": "ods.u@cm", "name": "u" })
        ),
        rename("hive_table", "ods.unknown@cm", json!({ "name": "v" })),
        create(table("ods.u@cm", &["phone", "mail"])),
    ]);
    send(&hook, renames).is(204);
    assert_eq!(
        server.datasets(),
        ["dw.t".to_owned(), "ods.u".into()].into()
    );
    assert_eq!(columns(&server, "ods.u"), ["phone", "mail"]);
    assert_eq!(server.tags_of("dw.t.phone"), ["PII"]);

    send(
        &hook,
        json!([drop_table("ods.u@cm"), drop_table("ods.unknown@cm")]),
    )
    .is(204);
    assert_eq!(
        server.read(&format!("entity/guid/{guid}"))["entity"]["status"],
        "DELETED"
    );
    send(&hook, create(table("ods.u@cm", &["phone"]))).is(204);
    assert_eq!(server.guid("hive_table", "ods.u@cm"), guid);
    assert_eq!(columns(&server, "ods.u"), ["phone"]);
    assert_eq!(server.tags_of("ods.u.phone"), ["PII"]);
    send(&hook, create(table("dw.t@cm", &["phone"]))).is(204);
    assert_eq!(columns(&server, "dw.t"), ["phone"]);
}

#[test]
fn compressed_and_split_messages_are_put_together() {
    let mut server = Server::start();
    let packed = |name: &str| {
        let mut gzip = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        gzip.write_all(create(table(name, &["a"])).to_string().as_bytes())
            .unwrap();
        BASE64_STANDARD.encode(gzip.finish().unwrap())
    };
    let part = |at: usize, count: usize, text: &str| json!({ "version": {}, "msgId": "m", "msgCompressionKind": "GZIP", "msgSplitIdx": at, "msgSplitCount": count, "message": text });
    send(&server, part(1, 1, &packed("dw.whole@cm"))).is(204);
    let split = packed("dw.split@cm");
    send(
        &server,
        json!([part(2, 3, &split[90..]), part(0, 3, &split[..41])]),
    )
    .is(204);
    assert_eq!(server.datasets().len(), 1);
    server.restart();
    send(&server, part(1, 3, &split[41..90])).is(204);
    assert_eq!(columns(&server, "dw.split"), ["a"]);

    let wrong = create(vec![json!({ "typeName": "hive_table", "attributes": {} })]);
    let mixed = json!([
        create(table("dw.a@cm", &[])),
        wrong,
        part(1, 1, "%%%"),
        create(table("dw.b@cm", &[]))
    ]);
    send(&server, mixed).fails(
        "404-00-007",
        "2 of the messages were refused, and the others taken. Message 2",
    );
    assert_eq!(server.datasets().len(), 4);
}

#[test]
fn a_hook_can_not_delete_from_the_glossary() {
    let server = Server::start();
    server
        .atlas("POST", "glossary", json!({ "name": "Shop" }))
        .is(200);
    let message = json!({ "type": "ENTITY_DELETE_V2", "entities": [id("AtlasGlossary", "Shop")] });
    send(&server.with_role("hook"), envelope(message)).fails("403-00-001", "hook");
    assert_eq!(server.read("glossary")[0]["name"], "Shop");
}

#[test]
fn each_message_of_a_batch_has_its_own_user() {
    let server = Server::start();
    let messages =
        [("a", json!("ann")), ("b", json!("bo")), ("c", Value::Null)].map(|(name, user)| {
            let mut message = create(table(&format!("dw.{name}@cm"), &["id"]));
            message["message"]["user"] = user;
            message
        });
    send(&server.with_role("hook"), json!(messages)).is(204);
    for (name, user) in [("a", "ann"), ("b", "bo"), ("c", "token:hook")] {
        let table = server.named("hive_table", &format!("dw.{name}@cm"));
        assert_eq!([&table["createdBy"], &table["updatedBy"]], [user; 2]);
    }
}

#[test]
fn the_key_in_a_path_is_not_kept() {
    let server = Server::start();
    let path = "s3a://id:pl4nted@lake/log";
    let attributes = json!({ "qualifiedName": format!("{path}@cm"), "name": path, "path": path });
    let entity = json!({ "typeName": "hdfs_path", "attributes": attributes });
    send(&server, create(vec![entity])).is(204);
    let found = server.read("search/basic?typeName=hdfs_path");
    assert_eq!(found["entities"].as_array().unwrap().len(), 1);
    let shown = json!([found, server.datasets(), server.get("/api/v1/audit")]).to_string();
    assert!(!shown.contains("pl4nted"), "{shown}");
}
