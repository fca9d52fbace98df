use serde_json::{Value, json};

use crate::harness::{Api, Reply, Server, each};
use crate::tags::{load_users, tags};

pub fn patch(api: &Api, asset: &str, body: Value) -> Reply {
    api.call("PATCH", &format!("/api/v1/assets/dw.{asset}"), body)
}

pub fn profile(api: &Api, asset: &str) -> Value {
    api.get(&format!("/api/v1/assets/dw.{asset}"))["profile"].clone()
}

#[test]
fn what_people_write_outlasts_a_new_definition() {
    let server = Server::start();
    load_users(&server);
    let written = json!({
        "description": "用户", "owners": ["analyst", "group:data"], "domain": "user",
        "table_kind": "zipper", "grain": "a version of a user", "certified": true,
        "labels": ["core"], "properties": {"retention": 90},
    });
    let before = patch(&server, "dwd", written.clone()).ok()["revision"]
        .as_i64()
        .unwrap()
        - 1;
    patch(&server, "dwd.phone", json!({"description": " 手机号 "})).ok();
    server.submit(
        "ddl",
        "create table dwd (phone string comment 'mobile') comment 'users'",
    );
    assert_eq!(profile(&server, "dwd"), written);
    assert_eq!(
        profile(&server, "dwd.phone"),
        json!({"description": "手机号"})
    );
    assert_eq!(profile(&server, &format!("dwd?as_of={before}")), json!({}));

    patch(&server, "dwd", json!({"owner": "x"})).refused(400, "\"owner\" is not one of");
    patch(&server, "dwd", json!({"owners": "x"})).refused(400, "owners: invalid type");
    patch(&server, "dwd.phone", json!({"grain": "x"})).refused(400, "a column has no");
    patch(&server.with_role("viewer"), "dwd", json!({})).refused(403, "steward");
}

#[test]
fn two_edits_at_once_merge_or_clash() {
    let server = Server::start();
    load_users(&server);
    let first = json!({"description": "old", "domain": "user", "properties": {"a": 1}});
    let seen = patch(&server, "dwd", first).ok()["revision"].clone();
    let edit = |mut body: Value| {
        body["revision"] = seen.clone();
        patch(&server, "dwd", body)
    };
    edit(json!({"description": "mine", "properties": {"b": 2}})).ok();
    edit(json!({"description": "theirs", "grain": "lost"})).refused(409, "description changed");
    edit(json!({"description": null})).refused(409, "description changed");
    edit(json!({"description": "old", "domain": null, "properties": {"c": 3}})).ok();
    let merged = json!({"description": "mine", "properties": {"a": 1, "b": 2, "c": 3}});
    assert_eq!(profile(&server, "dwd"), merged);
    patch(&server, "dwd", json!({"description": "blind"})).refused(409, "send the revision");

    let event = &server.get("/api/v1/audit?action=asset.describe")["events"][0];
    assert_eq!(event["before"], json!({"domain": "user"}));
    assert_eq!(event["after"], json!({"properties": {"c": 3}}));

    let race = |number: usize| edit(json!({"grain": format!("grain {number}")})).status;
    let mut statuses = std::thread::scope(|scope| {
        let racers = [1, 2, 3, 4].map(|number| scope.spawn(move || race(number)));
        racers.map(|racer| racer.join().unwrap())
    });
    statuses.sort();
    assert_eq!(statuses, [200, 409, 409, 409]);
}

#[test]
fn terms_sit_in_categories_and_bring_their_tags() {
    let server = Server::start();
    load_users(&server);
    server.put("/api/v1/glossary/categories/users", Value::Null);
    server.put(
        "/api/v1/glossary/categories/contact",
        json!({"parent": "users"}),
    );
    let term = json!({"synonyms": ["Mobile"], "categories": ["contact"], "tags": {"PII": {}}});
    let seen = server.put("/api/v1/glossary/terms/手机号", term)["revision"].clone();
    server.put(
        "/api/v1/glossary/terms/GMV",
        json!({"definition": "成交总额"}),
    );
    server.put("/api/v1/assets/dw.ods.phone/terms/手机号", Value::Null);

    for query in ["category=users", "q=mobile"] {
        let terms = &server.get(&format!("/api/v1/glossary?{query}"))["terms"];
        assert_eq!(each(terms, "name"), ["手机号"]);
    }
    let path = "/api/v1/glossary/terms/手机号";
    assert_eq!(server.get(path)["assets"], json!(["dw.ods.phone"]));
    assert_eq!(tags(&server, "ads.phone"), ["PII raw"]);

    server.delete(path).refused(409, "in use");
    server
        .delete("/api/v1/glossary/categories/contact")
        .refused(409, "in use");
    patch(&server, "ads", json!({"terms": ["none"]})).refused(404, "no term none");
    server
        .call("PUT", path, json!({}))
        .refused(409, "already set");
    server.put(&format!("{path}?revision={seen}"), json!({}));
    assert!(tags(&server, "ads.phone").is_empty());
    server
        .delete("/api/v1/assets/dw.ods.phone/terms/手机号")
        .ok();
    server.delete(path).ok();
    server.try_get(path).refused(404, "no term");
}

#[test]
fn a_layer_that_was_set_holds_everywhere() {
    let server = Server::start();
    server.submit("ddl", "create table dwd_a (x int)");
    patch(&server, "dwd_a", json!({"layer": "gold"})).refused(400, "is not one of");
    patch(&server, "dwd_a", json!({"layer": "DIM"})).ok();
    let revision = server.submit("ddl", "create table dwd_a (x int, y int)")["revision"].clone();
    assert_eq!(
        each(&server.get("/api/v1/assets?layer=dim")["assets"], "name"),
        ["dw.dwd_a"]
    );
    assert_eq!(server.get("/api/v1/search?layer=dim")["total"], 1);
    patch(
        &server,
        "dwd_a",
        json!({"layer": null, "revision": revision}),
    )
    .ok();
    assert_eq!(server.get("/api/v1/assets/dw.dwd_a")["layer"], "dwd");
}

#[test]
fn search_finds_filters_and_ranks_by_what_people_wrote() {
    let mut server = Server::start();
    load_users(&server);
    let find =
        |api: &Api, query: &str| each(&api.get(&format!("/api/v1/search?{query}"))["hits"], "name");
    assert_eq!(find(&server, "q=phone").len(), 3);
    server.put("/api/v1/tags/mobile", json!({"parents": ["PII"]}));
    crate::tags::set(&server, "dwd.phone", "mobile");
    let seen = server.put("/api/v1/glossary/terms/contact", Value::Null)["revision"].clone();
    patch(&server, "ods.phone", json!({"terms": ["contact"]})).ok();
    patch(
        &server,
        "ods",
        json!({"certified": true, "owners": ["etl"], "properties": {"days": 7}}),
    )
    .ok();
    patch(
        &server,
        "ads",
        json!({"deprecated": true, "description": "召回名单"}),
    )
    .ok();
    assert_eq!(find(&server, "q=名单"), ["dw.ads"]);
    server.put(
        &format!("/api/v1/glossary/terms/contact?revision={seen}"),
        json!({"synonyms": ["联系方式"]}),
    );
    server.restart();

    let hit = &server.get("/api/v1/search?q=联系方式")["hits"][0];
    assert_eq!(
        [&hit["name"], &hit["columns"][0]["name"]],
        ["dw.ods", "phone"]
    );
    assert_eq!(find(&server, "q=phone"), ["dw.ods", "dw.dwd", "dw.ads"]);
    assert_eq!(find(&server, "tag=PII&sensitive=raw"), ["dw.dwd", "dw.ads"]);
    assert_eq!(
        find(&server, "owner=etl&term=contact&property=days=7"),
        ["dw.ods"]
    );
    assert!(find(&server, "owner=etl&tag=PII").is_empty());
    let facets = &server.get("/api/v1/search?mark=deprecated")["facets"];
    assert_eq!(
        facets["tag"],
        json!([{"name": "PII", "count": 1}, {"name": "mobile", "count": 1}])
    );
    assert_eq!(facets["kind"], json!([{"name": "table", "count": 1}]));

    server.submit("copy", "create table copy as select md5(phone) h from ads");
    assert_eq!(find(&server, "sensitive=hashed"), ["dw.copy"]);
}
