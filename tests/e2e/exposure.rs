use serde_json::{Value, json};

use crate::harness::{Api, Server, each, start_demo};
use crate::policies::*;

/// `analyst` and `intern` read all but ODS, and only `analyst` is masked by the tag.
fn warehouse() -> Server {
    let server = Server::start();
    server.submit("ddl", "create table ods_user (id int, phone string)");
    server.submit("masked", "create table dwd_user as select id, concat(substr(phone, 1, 3), '****') phone from ods_user");
    server.submit(
        "raw",
        "create table ads_calls as select id, trim(phone) mobile from ods_user",
    );
    server.mark_pii("dw.ods_user.phone");
    server
        .call(
            "PUT",
            "/api/v1/groups/staff",
            json!({ "users": ["analyst", "intern"] }),
        )
        .ok();
    server.add_policy(policy("etl", "dw.*.*", allowing("etl", "all")));
    server.add_policy(policy(
        "marts",
        "dw.dwd_*,ads_*.*",
        allowing("@staff", "select"),
    ));
    server.add_policy(policy_in(
        "tags",
        "tag",
        "pii",
        masking("analyst", "hive:MASK_SHOW_LAST_4"),
    ));
    server
}

#[test]
fn a_raw_copy_is_masked_by_its_tag_and_reported_for_whom_no_mask_covers() {
    let server = warehouse();
    assert_eq!(
        server.check("analyst", "DW.ads_calls.MOBILE")["mask"]["kind"],
        "MASK_SHOW_LAST_4"
    );
    assert_eq!(
        server.check("analyst", "dw.dwd_user.phone")["mask"],
        Value::Null
    );

    let exposures = &server.get("/api/v1/access/exposure")["exposures"];
    assert_eq!(each(exposures, "asset"), ["dw.ads_calls.mobile"]);
    assert_eq!(
        exposures[0]["path"],
        json!(["dw.ods_user.phone", "dw.ads_calls.mobile"])
    );
    let readers = &exposures[0]["readers"];
    assert_eq!(
        (each(readers, "user"), each(readers, "at_origin")),
        (vec!["intern".into()], vec!["denied".into()])
    );
    assert_eq!(readers[0]["policy"]["name"], "marts");

    let mut denial = policy_in("tags", "tag", "pii", denying("intern", "hive:select"));
    denial["name"] = "no interns".into();
    server.add_policy(denial);
    assert_eq!(
        server.get("/api/v1/access/exposure")["exposures"],
        json!([])
    );
}

#[test]
fn the_readers_of_a_column_include_those_of_its_copies() {
    let server = warehouse();
    let places = server.get("/api/v1/access/readers?asset=dw.ods_user.phone")["places"].clone();
    let line = |place: &Value| {
        format!(
            "{} {} {:?}",
            place["asset"],
            place["form"],
            each(&place["readers"], "user")
        )
        .replace('"', "")
    };
    let mut lines: Vec<_> = places.as_array().unwrap().iter().map(line).collect();
    lines.sort();
    assert_eq!(
        lines,
        [
            "dw.ads_calls.mobile raw [analyst, etl, intern]",
            "dw.dwd_user.phone masked [analyst, etl, intern]",
            "dw.ods_user.phone raw [etl]",
        ]
    );
}

#[test]
fn a_preview_names_the_users_and_jobs_that_would_be_cut_off() {
    let server = warehouse();
    server.submit("ids", "create table ads_ids as select id from ods_user");
    for (job, user) in [("raw", "etl"), ("ids", "etl"), ("masked", "analyst")] {
        server.post(
            "/api/v1/runs",
            json!({ "id": job, "job": job, "state": "succeeded", "user": user }),
        );
    }
    let change =
        json!({ "put": [policy("no phones", "dw.ods_user.phone", denying("@public", "select"))] });
    let preview = server.post("/api/v1/access/preview", change);
    assert_eq!(each(&preview["losses"], "user"), ["etl"]);
    assert_eq!(preview["losses"][0]["columns"], json!(["phone"]));
    assert_eq!(preview["jobs"].as_array().unwrap().len(), 1);
    assert_eq!(preview["jobs"][0]["job"]["name"], "raw");
    assert_eq!(server.check("etl", "dw.ods_user.phone")["allowed"], true);

    let marts = &server.get("/api/v1/policies?q=marts")["policies"][0];
    let losses =
        &server.post("/api/v1/access/preview", json!({ "delete": [marts["id"]] }))["losses"];
    assert_eq!(
        each(losses, "user"),
        [
            "analyst", "analyst", "analyst", "intern", "intern", "intern"
        ]
    );
    assert_eq!(
        each(losses, "asset")[..3],
        ["dw.ads_calls", "dw.ads_ids", "dw.dwd_user"]
    );
    assert_eq!(
        server.post("/api/v1/access/preview", json!({ "put": [marts] }))["losses"],
        json!([])
    );
}

#[test]
fn trino_is_denied_what_its_rules_cannot_say() {
    let server = warehouse();
    server.add_policy(policy(
        "some",
        "dw.ods_user.id",
        allowing("intern", "select"),
    ));
    let mut all_but = policy("all but", "dw.ods_user.*", allowing("finance", "select"));
    all_but["resources"]["table"]["isExcludes"] = true.into();
    server.add_policy(all_but);
    let token = server.post(
        "/api/v1/url-tokens",
        json!({ "name": "trino", "purpose": "trino_rules" }),
    );
    let path = format!(
        "/api/v1/access/trino-rules?token={}",
        token["token"].as_str().unwrap()
    );
    let rules = Api::anonymous(&server.url).get(&path);
    let first = |user: &str, table: &str| {
        let has = |pattern: &Value, name| {
            pattern
                .as_str()
                .is_none_or(|text| text == ".*" || text.split('|').any(|one| one == name))
        };
        let mut tables = rules["tables"].as_array().unwrap().iter();
        tables
            .find(|rule| {
                rule["catalog"] == "hive" && has(&rule["user"], user) && has(&rule["table"], table)
            })
            .cloned()
            .unwrap_or_default()
    };
    assert_eq!(
        first("analyst", "ads_calls")["columns"][0]["name"],
        "mobile"
    );
    assert_eq!(
        first("etl", "not_known_yet")["privileges"]
            .as_array()
            .unwrap()
            .len(),
        5
    );
    // Trino's table may have columns that its DDL here lacks, and a rule can't deny those.
    assert_eq!(first("intern", "ods_user")["privileges"], json!([]));
    assert_eq!(first("guest", "dwd_user")["privileges"], json!([]));
    assert_eq!(first("finance", "ods_user")["privileges"], json!([]));
    assert_eq!(
        first("finance", "not_known_yet")["privileges"],
        json!(["SELECT"])
    );
    server
        .with_role("hook")
        .try_get("/api/v1/access/trino-rules")
        .refused(403, "role");
}

#[test]
fn in_the_demo_a_new_raw_copy_is_at_once_tagged_masked_and_reported() {
    let (_demo, api) = start_demo(None);
    let sql =
        "create table shop.ads_callback as select id, phone_num as mobile from shop.ods_user_info";
    api.submit("callback", sql);

    let copy = "shop.ads_callback.mobile";
    assert_eq!(
        each(&api.get(&format!("/api/v1/assets/{copy}"))["tags"], "form"),
        ["raw"]
    );
    assert_eq!(
        api.check("analyst", copy)["mask"]["policy"]["name"],
        "mask personal data"
    );
    let exposures = &api.get("/api/v1/access/exposure?tag=phone")["exposures"];
    // The owner of the ODS table reads it, though not the files that it is loaded from.
    assert_eq!(
        each(exposures, "asset"),
        [copy, "shop.ods_user_info.phone_num"]
    );
    assert_eq!(each(&exposures[0]["readers"], "user"), ["marketing"]);
    let masked = api.check("marketing", "shop.dwd_dim_user_info_his.phone_num");
    assert_eq!(
        (&masked["allowed"], &masked["mask"]),
        (&true.into(), &Value::Null)
    );
}
