use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::{Api, PASSWORD, Server, each};
use crate::policies::{denying, policy_in};

/// Every route, as a method, a path that matches it, and the roles that may call it.
fn routes() -> Vec<(String, String, Option<Vec<Value>>)> {
    let document = serde_json::to_value(catchment::http::openapi()).unwrap();
    let mut routes = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let roles = operation["security"][0]["bearer"].as_array().cloned();
            routes.push((method.to_uppercase(), path.replace(['{', '}'], ""), roles));
        }
    }
    routes
}

#[test]
fn only_health_and_signing_in_are_open() {
    let server = Server::start();
    let strangers = [
        Api::anonymous(&server.url),
        server.with_token("cmt_unknown"),
    ];
    for stranger in strangers {
        let is_open = |(method, path, _): &(String, String, _)| {
            stranger.call(method, path, Value::Null).status != 401
        };
        let open: Vec<_> = routes()
            .into_iter()
            .filter(is_open)
            .map(|route| route.1)
            .collect();
        let login = "/api/v1/login";
        assert_eq!(
            open,
            [login, login, "/api/v1/login/oidc", "/healthz", "/readyz"]
        );
    }
}

#[test]
fn each_route_admits_the_roles_that_it_declares() {
    let server = Server::start();
    for role in ["admin", "steward", "auditor", "viewer", "hook"] {
        let api = server.with_role(role);
        for (method, path, roles) in routes() {
            let status = api.call(&method, &path, Value::Null).status;
            let is_allowed = roles.is_none_or(|roles| roles.contains(&role.into()));
            assert_eq!(
                status != 403,
                is_allowed,
                "{role}: {method} {path} gave {status}"
            );
            assert!(status < 500, "{role}: {method} {path} gave {status}");
        }
    }
}

#[test]
fn a_hook_reports_but_neither_reads_nor_retires() {
    let server = Server::start();
    let hook = server.with_role("hook");
    hook.submit("t", "create table t (a int)");
    hook.try_get("/api/v1/assets/dw.t")
        .refused(403, "token:hook has the role hook");
    let batch = json!({"project": "default", "retire": ["t"]});
    hook.call("POST", "/api/v1/jobs/batch", batch)
        .refused(403, "admin or steward");
    let viewer = server.with_role("viewer");
    viewer.get("/api/v1/assets/dw.t");
    viewer.try_get("/api/v1/audit").refused(403, "auditor");
    viewer
        .call("POST", "/api/v1/jobs", Value::Null)
        .refused(403, "hook");
}

#[test]
fn a_token_holds_until_it_is_revoked() {
    let mut server = Server::start();
    let token = server.with_role("viewer").token.unwrap();
    let again = json!({"name": "viewer", "role": "admin"});
    server
        .call("POST", "/api/v1/tokens", again)
        .refused(409, "already");
    server.restart();
    let viewer = server.with_token(&token);
    assert_eq!(viewer.get("/api/v1/me")["name"], "token:viewer");
    assert_eq!(
        each(&server.get("/api/v1/tokens")["tokens"], "name"),
        ["viewer"]
    );
    server.delete("/api/v1/tokens/viewer").ok();
    viewer.try_get("/api/v1/me").refused(401, "revoked");
}

#[test]
fn a_session_follows_its_user() {
    let server = Server::start();
    let put = |settings| server.call("PUT", "/api/v1/users/李雷", settings);
    put(json!({"role": "viewer"})).refused(400, "needs a password");
    put(json!({"role": "viewer", "password": "short"})).refused(400, "at least 8");
    put(json!({"role": "viewer", "password": "first password"})).ok();
    let session = server.sign_in("李雷", "first password");
    put(json!({"role": "auditor"})).ok();
    assert_eq!(session.get("/api/v1/me")["role"], "auditor");

    let change = |old| {
        let body = json!({"old_password": old, "new_password": "second password"});
        session.call("PUT", "/api/v1/me/password", body)
    };
    change("a guess").refused(400, "old password");
    change("first password").ok();
    session.try_get("/api/v1/me").refused(401, "token");

    let session = server.sign_in("李雷", "second password");
    server.delete("/api/v1/users/李雷").ok();
    put(json!({"role": "admin", "password": "second password"})).ok();
    session.try_get("/api/v1/me").refused(401, "token");
}

#[test]
fn a_session_of_another_server_is_refused() {
    let (ours, theirs) = (Server::start(), Server::start());
    let visitor = ours.with_token(theirs.token.as_ref().unwrap());
    visitor.try_get("/api/v1/me").refused(401, "not known");
}

#[test]
fn the_last_admin_stays() {
    let server = Server::start();
    server
        .delete("/api/v1/users/admin")
        .refused(409, "last admin");
    let demotion = json!({"role": "viewer"});
    server
        .call("PUT", "/api/v1/users/admin", demotion)
        .refused(409, "last admin");
    assert_eq!(
        server.get("/api/v1/users")["users"],
        json!([{"name": "admin", "role": "admin"}])
    );
}

#[test]
fn wrong_passwords_are_limited_by_user() {
    let server = Server::start();
    for _ in 0..20 {
        server
            .try_sign_in("nobody", "a guess")
            .refused(401, "wrong");
    }
    server
        .try_sign_in("nobody", "a guess")
        .refused(429, "in a minute");
    server.sign_in("admin", PASSWORD);

    let plugin = Api::anonymous(&server.url);
    let basic = format!("Basic {}", BASE64_STANDARD.encode("nobody:a guess"));
    let request = plugin.request("GET", "/service/public/v2/api/policy");
    let refused = plugin
        .send(request.header("authorization", basic), b"")
        .unwrap();
    assert_eq!(
        (refused.status, &refused.body["statusCode"]),
        (429, &json!(1))
    );
    assert_eq!(refused.headers["retry-after"], "60");
    assert_eq!(refused.headers["content-type"], "application/json");
}

fn hiding_a_table() -> Server {
    let server = Server::start();
    server.submit("ddl", "create table pay (amount int)");
    let denial = denying("@public", "see");
    server.add_policy(policy_in("metadata", "dataset", "dw.pay", denial));
    server
}

#[test]
fn the_search_of_a_body_for_hidden_names_keeps_its_limits_and_cannot_be_skipped() {
    let server = hiding_a_table();
    let steward = server.with_role("steward");
    let post = |path: &str, sql: &str, note: &str| {
        let body = format!(r#"{{"name": "j", "sql": "{sql}", "note": {note}}}"#);
        let request = steward.request("POST", &format!("/api/v1/{path}"));
        steward.send(request, body.as_bytes()).unwrap()
    };
    let (hidden, long) = ("select * from pay", format!("0{}", " ".repeat(2 << 20)));
    post("jobs", "select 1", &long).ok();
    post("hooks/hive", "select 1", &long).ok();
    post("jobs", hidden, &long).refused(404, "no such asset");
    post("analyze", hidden, &long).refused(413, "1 MiB");
    let objects = format!("[{}0]", "{},".repeat(500_000));
    post("jobs", hidden, &objects).refused(413, "JSON objects");
    for unreadable in ["[".repeat(200) + &"]".repeat(200), r#""\ud800""#.into()] {
        post("analyze", hidden, &unreadable).refused(400, "JSON");
    }
}

#[test]
fn a_file_is_refused_to_one_from_whom_assets_are_hidden_whatever_it_would_hold() {
    let server = hiding_a_table();
    let auditor = server.with_role("auditor");
    for path in [
        "catalog.csv",
        "audit/export?format=jsonl&action=token.create",
        "audit/export?format=jsonl&actor=nobody",
    ] {
        let reply = auditor.try_get(&format!("/api/v1/{path}"));
        reply.refused(403, "from whom assets are hidden");
    }
}

#[test]
fn a_draft_learns_nothing_of_a_hidden_table_that_a_variable_names() {
    let server = hiding_a_table();
    let viewer = server.with_role("viewer");
    for sql in [
        "select * from dw.p${x}",
        "create table t like dw.p${x}; select * from t",
    ] {
        let draft = json!({"sql": sql, "variables": {"x": "ay"}});
        let tells = |api: &Api| {
            api.post("/api/v1/analyze", draft.clone())
                .to_string()
                .contains("amount")
        };
        assert_eq!([tells(&server), tells(&viewer)], [true, false], "{sql}");
    }
}

#[test]
fn a_job_may_not_use_a_hidden_table_that_a_variable_names() {
    let server = hiding_a_table();
    let steward = server.with_role("steward");
    let submit = |sql: &str| {
        let job = json!({"name": "copy", "sql": sql, "variables": {"x": "ay"}});
        steward.call("POST", "/api/v1/jobs", job)
    };
    submit("create table dw.t like dw.p${x}").refused(404, "no such asset");
    submit("create table dw.t as select * from dw.p${x}").refused(404, "no such asset");
    submit("create table dw.t like dw.d${x}").ok();
}
