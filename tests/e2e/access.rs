use serde_json::{Value, json};

use crate::harness::{Api, PASSWORD, Server, each};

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
}
