use serde_json::json;

use crate::harness::{Server, each};
use crate::tags::{load_users, set};

#[test]
fn two_moments_differ_in_schema_lineage_and_tags() {
    let server = Server::start();
    load_users(&server);
    let from = set(&server, "ods.phone", "gold");
    server.submit("alter", "alter table ads add columns (id string)");
    server.submit(
        "ads",
        "insert overwrite table ads select md5(phone), id from dwd",
    );
    server.submit(
        "dwd",
        "-- the same edges\ninsert overwrite table dwd select * from ods",
    );
    let to = server.submit("other", "create table other (a int)")["revision"].clone();
    server.submit("later", "create table later as select phone from dwd");

    let found = server.get(&format!("/api/v1/diff?from={from}&to={to}"));
    assert_eq!(each(&found["datasets"], "name"), ["dw.ads", "dw.other"]);
    assert_eq!(each(&found["datasets"], "change"), ["changed", "added"]);
    assert_eq!(each(&found["datasets"][0]["columns"], "name"), ["id"]);
    assert_eq!(each(&found["edges"], "to"), ["dw.ads.id", "dw.ads.phone"]);
    assert_eq!(each(&found["edges"], "change"), ["added", "changed"]);
    assert_eq!(found["edges"][1]["after"][0]["expression"], "md5(phone)");
    assert_eq!(each(&found["tags"], "asset"), ["dw.ads.phone"]);
    let forms = ["before", "after"].map(|side| &found["tags"][0][side]["form"]);
    assert_eq!(forms, ["raw", "hashed"]);

    let one = server.get(&format!("/api/v1/diff?from={from}&asset=dw.later&limit=1"));
    assert_eq!(each(&one["datasets"], "name"), ["dw.later"]);
    assert_eq!(each(&one["tags"], "change"), ["added"]);
    assert_eq!(one["truncated"], true);
    let backwards = server.try_get(&format!("/api/v1/diff?from={to}&to={from}"));
    backwards.refused(400, "not be later");
}

#[test]
fn a_history_goes_through_renames() {
    let server = Server::start();
    server.submit("ddl", "create table a (x int, y int)");
    server.submit("ddl", "create table a (y bigint, x int)");
    server.submit("move", "alter table a rename to b");
    let versions = &server
        .with_role("viewer")
        .get("/api/v1/assets/dw.b/history")["versions"];
    assert_eq!(each(versions, "change"), ["changed", "changed", "added"]);
    assert_eq!(versions[0]["old_name"], "dw.a");
    assert_eq!(versions[1]["fields"], json!(["column_order"]));
    assert_eq!(versions[1]["columns"][0]["after"]["data_type"], "bigint");
    let events = server.get("/api/v1/audit?asset=dw.b&action=asset.update");
    assert_eq!(each(&events["events"], "subject"), ["dw.a"]);
}
