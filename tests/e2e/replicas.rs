//! Several servers on one PostgreSQL database. On SQLite, these tests end at once.

use catchment_generator::Warehouse;
use serde_json::json;

use crate::audit::assert_chained;
use crate::consistency::assert_same;
use crate::harness::{Api, Reply, Server, each, eventually};
use crate::policies::{allowing, denying, policy};

#[test]
fn replicas_on_postgres_follow_one_log() {
    let first = Server::start();
    let Some(second) = first.replica() else {
        return;
    };
    let jobs: Vec<_> = Warehouse::new(20, 2).jobs().rev().collect();
    std::thread::scope(|scope| {
        for (start, server) in [&first, &second].into_iter().enumerate() {
            let share = jobs.iter().skip(start).step_by(2);
            scope.spawn(move || share.for_each(|job| drop(server.submit(&job.name, &job.sql))));
        }
    });
    let alone = Server::start();
    for job in &jobs {
        alone.submit(&job.name, &job.sql);
    }
    for replica in [&first, &second] {
        // A write, even one that changes nothing, brings its caller up to date.
        assert_eq!(replica.submit(&jobs[0].name, &jobs[0].sql)["revision"], 21);
        assert_same(replica, &alone);
    }
    assert_chained(&second);

    let viewer = second.with_token(&first.with_role("viewer").token.unwrap());
    viewer.get("/api/v1/me");
    first.delete("/api/v1/tokens/viewer").ok();
    eventually(|| viewer.try_get("/api/v1/me").status == 401);
}

#[test]
fn a_caller_that_passes_its_revision_sees_it_at_once() {
    let first = Server::start();
    let Some(second) = first.replica() else {
        return;
    };
    let get = |api: &Api, path: &str, written: serde_json::Value| -> Reply {
        let revision = written["revision"].to_string();
        let request = api
            .request("GET", path)
            .header("catchment-revision", revision);
        api.send(request, b"").unwrap()
    };
    for name in ["alpha", "bravo", "charlie", "delta"] {
        let written = first.submit(name, &format!("create table {name} (a int)"));
        let found = get(&second, &format!("/api/v1/search?q={name}"), written).ok();
        assert_eq!(each(&found["hits"], "name"), [format!("dw.{name}")]);

        let viewer = second.with_token(&first.with_role("viewer").token.unwrap());
        viewer.get("/api/v1/me");
        let revoked = first.delete("/api/v1/tokens/viewer").ok();
        get(&viewer, "/api/v1/me", revoked).refused(401, "revoked");
    }
    get(&second, "/api/v1/me", json!({})).refused(400, "Catchment-Revision");
}

#[test]
fn a_changed_policy_holds_on_every_replica() {
    let first = Server::start();
    let Some(second) = first.replica() else {
        return;
    };
    let is_allowed = || second.check("analyst", "dw.orders")["allowed"] == true;
    assert!(!is_allowed());
    first.add_policy(policy("read", "dw.*.*", allowing("analyst", "select")));
    eventually(is_allowed);

    let denial = policy("not orders", "dw.orders.*", denying("analyst", "select"));
    let revision = first.post("/api/v1/policies", denial)["revision"].to_string();
    let request = second.request("POST", "/api/v1/access/check");
    let question = br#"{"user": "analyst", "asset": "dw.orders"}"#;
    let reply = second.send(request.header("catchment-revision", revision), question);
    assert_eq!(reply.unwrap().ok()["allowed"], false);
}

#[test]
fn a_replica_without_its_database_is_not_ready_and_allows_nothing() {
    let server = Server::start();
    if server.database_url().is_none() {
        return;
    }
    server.allow_connections(false);
    server.try_get("/readyz").refused(503, "database");
    eventually(|| server.try_get("/api/v1/me").status == 503);
    assert_eq!(server.get("/healthz"), "ok\n");
    server.allow_connections(true);
    eventually(|| server.try_get("/readyz").status == 200);
    server.submit("t", "create table t (a int)");
}

#[test]
fn a_database_that_goes_back_in_time_is_not_followed() {
    let server = Server::start();
    server.submit("t", "create table t (a int)");
    server.execute("UPDATE head SET revision = revision - 1");
    server.try_get("/readyz").refused(503, "database");
    server.execute("UPDATE head SET revision = revision + 1");
    eventually(|| server.try_get("/api/v1/me").status == 503);
    server.try_get("/api/v1/me").refused(503, "went back");
}
