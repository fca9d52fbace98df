use serde_json::{Value, json};

use crate::harness::{Api, Server, each, start_demo};

const MASK: &str = "concat(substr(phone, 1, 3), '****', substr(phone, 8))";

/// `ods.phone` is copied to `dwd.phone`, and from there to `ads.phone`.
pub fn load_users(api: &Api) {
    api.submit(
        "ddl",
        "create table ods (id string, phone string, log string);
         create table dwd (id string, phone string, log string);
         create table ads (phone string);",
    );
    api.submit("dwd", "insert overwrite table dwd select * from ods");
    api.submit("ads", "insert overwrite table ads select phone from dwd");
    api.put("/api/v1/tags/PII", json!({"sensitive": true}));
    api.put("/api/v1/tags/gold", Value::Null);
}

pub fn set(api: &Api, asset: &str, tag: &str) -> Value {
    api.put(
        &format!("/api/v1/assets/dw.{asset}/tags/{tag}"),
        Value::Null,
    )["revision"]
        .clone()
}

/// Each tag as `name form`, and `residual` if it is.
#[track_caller]
pub fn tags(api: &Api, asset: &str) -> Vec<String> {
    let page = api.get(&format!("/api/v1/assets/dw.{asset}"));
    let describe = |tag: &Value| {
        let residual = if tag["residual"] == true {
            " residual"
        } else {
            ""
        };
        format!("{} {}{residual}", tag["name"], tag["form"]).replace('"', "")
    };
    page["tags"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect()
}

fn retire(api: &Api, job: &str) {
    api.delete(&format!("/api/v1/jobs/default/{job}")).ok();
}

#[test]
fn a_new_copy_is_tagged_at_once_in_the_form_that_it_has() {
    let server = Server::start();
    load_users(&server);
    set(&server, "ODS.Phone", "PII");
    server.submit(
        "report",
        &format!(
            "create table report as select {MASK} masked, md5(phone) hashed, count(phone) n,
               max(phone) most, my_udf(phone) udf, if(phone is null, 0, 1) has,
               if(id > 0, phone, {MASK}) branch, id
             from dwd where phone <> '' group by id, phone"
        ),
    );
    let forms = [
        ("masked", "masked"),
        ("hashed", "hashed"),
        ("n", "aggregated"),
        ("most", "raw"),
        ("udf", "raw"),
        ("has", "derived"),
        ("branch", "raw"),
    ];
    for (column, form) in forms {
        assert_eq!(
            tags(&server, &format!("report.{column}")),
            [format!("PII {form}")]
        );
    }
    assert!(tags(&server, "report.id").is_empty());

    let tag = &server.get("/api/v1/assets/dw.ads")["columns"][0]["tags"][0];
    assert_eq!(
        tag["path"],
        json!(["dw.ods.phone", "dw.dwd.phone", "dw.ads.phone"])
    );
    assert_eq!([&tag["inherited"], &tag["sensitive"]], [true, true]);

    let path = "/api/v1/tags/PII/assets?form=raw&inherited=true&limit=2";
    let raw = each(&server.all(path, "assets", "offset").into(), "name");
    let expected = [
        "ads.phone",
        "dwd.phone",
        "report.branch",
        "report.most",
        "report.udf",
    ];
    assert_eq!(raw, expected.map(|name| format!("dw.{name}")));
    let counts = server.get("/api/v1/tags/PII");
    assert_eq!(
        [&counts["assets"], &counts["inherited"], &counts["raw"]],
        [10, 9, 5]
    );

    let lineage = server.get("/api/v1/lineage?asset=dw.ads");
    assert!(
        lineage["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|node| node["tags"][0]["form"] == "raw")
    );
    assert_eq!(lineage["edges"][0]["tags"], json!(["PII"]));
    let overlay = server.post("/api/v1/tag-overlay", json!({"assets": ["dw.report"]}));
    assert_eq!(overlay["assets"]["dw.report.hashed"][0]["form"], "hashed");
    assert_eq!(overlay["assets"]["dw.report"][0]["form"], "raw");
}

#[test]
fn a_retired_path_leaves_only_sensitive_tags_until_they_are_cleared() {
    let mut server = Server::start();
    load_users(&server);
    set(&server, "ods.phone", "gold");
    let tagged = set(&server, "ods.phone", "PII");
    let masking = format!("insert overwrite table dwd select id, {MASK}, log from ods");
    server.submit("dwd", &masking);
    assert_eq!(
        tags(&server, "ads.phone"),
        ["PII raw residual", "gold masked"]
    );
    retire(&server, "dwd");
    server.restart();
    assert_eq!(tags(&server, "ads.phone"), ["PII raw residual"]);

    let refused = server.delete("/api/v1/assets/dw.ads.phone/tags/PII");
    refused.refused(409, "still fed by dw.dwd.phone");
    let cleared = server.delete("/api/v1/assets/dw.dwd.phone/tags/PII").ok()["revision"].as_i64();
    assert!(tags(&server, "ads.phone").is_empty());

    let then = |revision: String| tags(&server, &format!("ads.phone?as_of={revision}"));
    assert_eq!(then(tagged.to_string()), ["PII raw", "gold raw"]);
    assert_eq!(
        then((cleared.unwrap() - 1).to_string()),
        ["PII raw residual"]
    );

    retire(&server, "ads");
    server.submit("ads", "insert overwrite table ads select phone from ods");
    retire(&server, "ads");
    assert_eq!(tags(&server, "ads.phone"), ["PII raw residual"]);
    server.delete("/api/v1/assets/dw.ods.phone/tags/PII").ok();
    assert!(tags(&server, "ads.phone").is_empty());
}

#[test]
fn a_guess_that_a_schema_corrects_leaves_nothing() {
    let server = Server::start();
    load_users(&server);
    set(&server, "ods.phone", "PII");
    server.submit("copy", "insert into later select phone, id from ods");
    server.submit("later", "create table later (mobile string, phone string)");
    assert_eq!(tags(&server, "later.mobile"), ["PII raw"]);
    assert!(tags(&server, "later.phone").is_empty());
}

#[test]
fn tags_outlast_a_rename_and_a_drop() {
    let mut server = Server::start();
    load_users(&server);
    set(&server, "ods.phone", "PII");
    retire(&server, "ads");
    server.submit(
        "rename",
        "alter table ods rename to raw; alter table ads rename to app",
    );
    for _ in 0..2 {
        let listed = |residual: bool| {
            let page = server.get(&format!("/api/v1/tags/PII/assets?residual={residual}"));
            each(&page["assets"], "name")
        };
        assert_eq!(listed(false), ["dw.dwd.phone", "dw.raw.phone"]);
        assert_eq!(listed(true), ["dw.app.phone"]);
        server.restart();
    }
    server.submit("lone", "create table lone (a string)");
    set(&server, "lone.a", "gold");
    retire(&server, "lone");
    assert_eq!(server.get("/api/v1/tags/gold")["assets"], 0);
    server.submit("again", "create table lone (b int, a string)");
    assert_eq!(tags(&server, "lone.a"), ["gold raw"]);
}

#[test]
fn a_steward_blocks_or_lowers_a_tag_on_an_edge() {
    let server = Server::start();
    load_users(&server);
    server.put("/api/v1/tags/手机号", json!({"parents": ["PII"]}));
    set(&server, "ods.phone", "手机号");
    set(&server, "ods.phone", "gold");
    let refused = server.delete("/api/v1/assets/dw.ads.phone/tags/gold");
    refused.refused(409, "inherits gold from dw.ods.phone");

    let rule =
        json!({"from": "dw.ods.phone", "to": "dw.dwd.phone", "tag": "PII", "effect": "hashed"});
    let hook = server.with_role("hook");
    hook.call("PUT", "/api/v1/tag-rules", rule.clone())
        .refused(403, "steward");
    server.put("/api/v1/tag-rules", rule.clone());
    assert_eq!(server.get("/api/v1/tag-rules")["rules"], json!([rule]));
    assert_eq!(tags(&server, "ads.phone"), ["gold raw", "手机号 hashed"]);
    server.put(
        "/api/v1/tag-rules",
        json!({"to": "dw.ads", "effect": "block"}),
    );
    assert!(tags(&server, "ads.phone").is_empty());
    server.delete("/api/v1/tag-rules?to=dw.ads").ok();
    assert_eq!(tags(&server, "ads.phone").len(), 2);
}

#[test]
fn a_tag_on_a_json_path_goes_only_where_that_part_may_go() {
    let server = Server::start();
    load_users(&server);
    server.put(
        "/api/v1/assets/dw.ods.log/tags/PII",
        json!({"fields": ["users[0].imei"]}),
    );
    server.submit(
        "parse",
        "create table parsed as select get_json_object(log, '$.users[1].imei') imei,
           get_json_object(log, '$.users') users, get_json_object(log, '$.page') page from dwd",
    );
    let copy = server.get("/api/v1/assets/dw.dwd.log");
    assert_eq!(copy["tags"][0]["fields"], json!(["$.users.imei"]));
    assert_eq!(tags(&server, "parsed.imei"), ["PII raw"]);
    assert_eq!(tags(&server, "parsed.users"), ["PII raw"]);
    assert!(tags(&server, "parsed.page").is_empty());
}

#[test]
fn tags_have_a_hierarchy_and_attributes() {
    let server = Server::start();
    load_users(&server);
    let level = json!({"name": "level", "required": true, "values": ["L3", "L4"]});
    server.put("/api/v1/tags/PII", json!({"attributes": [level]}));
    server.put("/api/v1/tags/phone", json!({"parents": ["PII"]}));
    let put = |path: &str, body| server.call("PUT", &format!("/api/v1/{path}"), body);
    let path = "assets/dw.ods.phone/tags/phone";
    put(path, Value::Null).refused(400, "needs the attribute level");
    put(path, json!({"attributes": {"level": "L9"}})).refused(400, "one of L3, L4");
    put(path, json!({"attributes": {"level": "L3"}})).ok();
    let inherited = &server.get("/api/v1/assets/dw.ads.phone/tags/PII")["arrivals"][0];
    assert_eq!(inherited["attributes"]["level"], "L3");
    assert_eq!(inherited["sensitive"], true);

    put("tags/PII", json!({"parents": ["phone"]})).refused(400, "below itself");
    put("tags/PII", json!({"sensitve": false})).refused(400, "sensitve");
    put("assets/dw.ods.phone/tags/none", Value::Null).refused(404, "no tag none");
    put("assets/dw.ods.fone/tags/gold", Value::Null).refused(404, "no asset dw.ods.fone");
    server
        .delete("/api/v1/tags/PII")
        .refused(409, "in use, by the tag phone");
    server.delete("/api/v1/tags/phone").refused(409, "in use");
    server.delete(&format!("/api/v1/{path}")).ok();
    server.delete("/api/v1/tags/phone").ok();
    assert_eq!(
        each(&server.get("/api/v1/tags")["tags"], "name"),
        ["PII", "gold"]
    );
    let events = server.get("/api/v1/audit?asset=dw.ods&limit=2");
    assert_eq!(each(&events["events"], "action"), ["tag.unset", "tag.set"]);
}

#[test]
fn a_renamed_column_keeps_its_tags_and_a_dropped_one_is_not_listed() {
    let server = Server::start();
    load_users(&server);
    set(&server, "ods.phone", "PII");
    server.submit(
        "alter",
        "alter table ods change phone mobile string comment '手机'",
    );
    assert_eq!(tags(&server, "ods.mobile"), ["PII raw"]);
    assert_eq!(tags(&server, "ads.phone"), ["PII raw"]);
    server.submit("copy", "create table copy as select id, phone from dwd");
    server.submit("copy", "create table copy as select id from dwd");
    let listed = each(&server.get("/api/v1/tags/PII/assets")["assets"], "name");
    assert_eq!(listed, ["dw.ads.phone", "dw.dwd.phone", "dw.ods.mobile"]);
}

#[test]
fn a_drawn_edge_is_walked_and_carries_tags() {
    let server = Server::start();
    load_users(&server);
    server.submit("crm", "create table crm (mobile string)");
    set(&server, "ods.phone", "gold");
    let edge = json!({"from": "dw.ads.phone", "to": "dw.crm.mobile", "note": "by hand", "masking": "masked"});
    server.put("/api/v1/edges", edge);
    assert_eq!(
        server.edges("dw.crm.mobile&depth=1"),
        ["dw.ads.phone > dw.crm.mobile"]
    );
    assert_eq!(tags(&server, "crm.mobile"), ["gold masked"]);

    let mixed = server.call(
        "PUT",
        "/api/v1/edges",
        json!({"from": "dw.ads", "to": "dw.crm.mobile"}),
    );
    mixed.refused(400, "two datasets, or two columns");
    let job =
        json!({"project": "drawn", "name": "dw.ads.phone to dw.crm.mobile", "sql": "select 1"});
    server
        .with_role("hook")
        .call("POST", "/api/v1/jobs", job)
        .refused(403, "steward");
    server
        .delete("/api/v1/edges?from=dw.ads.phone&to=dw.crm.mobile")
        .ok();
    assert!(server.edges("dw.crm").is_empty() && tags(&server, "crm.mobile").is_empty());
}

#[test]
fn the_demos_personal_data_is_followed_from_mysql_and_hidden_in_dwd() {
    let (_demo, api) = start_demo(None);
    for (column, form) in [
        ("ods_user_info.phone_num", "raw"),
        ("dwd_dim_user_info_his.phone_num", "masked"),
        ("dwd_dim_user_info_his.id_card", "hashed"),
    ] {
        let tag = &api.get(&format!("/api/v1/assets/shop.{column}"))["tags"][0];
        assert_eq!(tag["form"], form, "{column}");
        assert!(
            tag["origin"]
                .as_str()
                .unwrap()
                .starts_with("mysql:shop.user_info.")
        );
    }
    let suggested = each(&api.get("/api/v1/suggestions")["suggestions"], "asset");
    assert_eq!(suggested, ["mysql:shop.order_info.consignee_tel"]);
    assert_eq!(
        api.get("/api/v1/search?q=客单价")["hits"][0]["name"],
        "shop.ads_gmv_daycount"
    );

    // All of them match, so usage and marks alone give the order.
    let read_most = || each(&api.get("/api/v1/search?q=shop&layer=ods")["hits"], "name");
    crate::harness::eventually(|| read_most()[0] == "shop.ods_user_info");
}

#[test]
fn a_view_keeps_nothing_but_what_was_copied_through_it_stays() {
    let server = Server::start();
    load_users(&server);
    set(&server, "ods.phone", "PII");
    server.submit("view", "create view v as select phone from ods");
    server.submit("copy", "create table copy as select phone from v");
    server.submit(
        "view",
        &format!("create view v as select {MASK} phone from ods"),
    );
    assert_eq!(tags(&server, "v.phone"), ["PII masked"]);
    assert_eq!(tags(&server, "copy.phone"), ["PII raw residual"]);
    server.delete("/api/v1/assets/dw.copy.phone/tags/PII").ok();
    assert_eq!(tags(&server, "copy.phone"), ["PII masked"]);
}
