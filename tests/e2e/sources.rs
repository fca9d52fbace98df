//! Settings of sources. `tests/live` reads real catalogs.

use serde_json::json;

use crate::harness::Server;

#[test]
fn settings_that_are_unsafe_or_cannot_work_are_refused() {
    let server = Server::start();
    let put =
        |name: &str, settings| server.call("PUT", &format!("/api/v1/sources/{name}"), settings);
    put("a", json!({"url": "mysql://root:hunter2@db/shop"})).refused(400, "holds a password");
    put("a", json!({"url": "thrift://hms;principal=hive/_HOST"})).refused(400, "Kerberos");
    put("a", json!({"secret": "../key"})).refused(400, "name of a password");
    put("a", json!({"sync_every_minutes": 5})).refused(400, "needs a url");
    put("a:b", json!({})).refused(400, "source's name");

    put(
        "a",
        json!({"aliases": ["jdbc:mysql://db/shop?password=hunter2"]}),
    )
    .ok();
    put("b", json!({"aliases": ["mysql://db:3306/shop"]})).refused(409, "source a");
    let shown = [server.get("/api/v1/sources"), server.get("/api/v1/audit")];
    assert_eq!(
        shown[0]["sources"],
        json!([{"name": "a", "aliases": ["mysql://db:3306/shop"], "schemas": []}])
    );
    assert!(!shown[1].to_string().contains("hunter2"));
    server
        .call("POST", "/api/v1/sources/a/sync", json!(null))
        .refused(400, "no url");
}

#[test]
fn a_failed_sync_says_why_and_frees_its_source() {
    let server = Server::start();
    let not_trino = server.url.replace("http", "trino") + "/hive";
    for (settings, cause) in [
        (
            json!({"url": not_trino, "secret": "absent"}),
            "CATCHMENT_SECRET_ABSENT",
        ),
        (json!({"url": not_trino}), "answered"),
    ] {
        server.call("PUT", "/api/v1/sources/a", settings).ok();
        server
            .call("POST", "/api/v1/sources/a/sync", json!(null))
            .refused(503, cause);
        let error = &server.get("/api/v1/sources")["sources"][0]["last_sync"]["error"];
        assert!(error.as_str().unwrap().contains(cause));
    }
}
