use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::harness::{Api, PASSWORD, Reply, Server, each};

/// `on` is `database.table.column`, or less.
pub fn policy(name: &str, on: &str, rest: Value) -> Value {
    let levels = ["database", "table", "column"]
        .into_iter()
        .zip(on.split('.'));
    let level =
        |(level, names): (_, &str)| (level, json!({ "values": Vec::from_iter(names.split(',')) }));
    let mut policy = json!({ "service": "hive", "name": name, "resources": Value::from_iter(levels.map(level)) });
    policy
        .as_object_mut()
        .unwrap()
        .extend(rest.as_object().unwrap().clone());
    policy
}

/// `who` is a user, `@group` or `#role`.
pub fn item(who: &str, access: &str) -> Value {
    let list = match &who[..1] {
        "@" => "groups",
        "#" => "roles",
        _ => "users",
    };
    json!({ list: [who.trim_start_matches(['@', '#'])], "accesses": [{ "type": access }] })
}

pub fn allowing(who: &str, access: &str) -> Value {
    json!({ "policyItems": [item(who, access)] })
}

pub fn denying(who: &str, access: &str) -> Value {
    json!({ "denyPolicyItems": [item(who, access)] })
}

pub fn masking(who: &str, kind: &str) -> Value {
    let mut item = item(who, "select");
    item["dataMaskInfo"] = json!({ "dataMaskType": kind });
    json!({ "policyType": 1, "dataMaskPolicyItems": [item] })
}

pub fn filtering(who: &str, condition: &str) -> Value {
    let mut item = item(who, "select");
    item["rowFilterInfo"] = json!({ "filterExpr": condition });
    json!({ "policyType": 2, "rowFilterPolicyItems": [item] })
}

/// A policy of another service, on one level.
pub fn policy_in(service: &str, level: &str, value: &str, rest: Value) -> Value {
    let mut policy = policy(&format!("{level} {value}"), "", rest);
    policy["service"] = service.into();
    policy["resources"] = json!({ level: { "values": [value], "isRecursive": level == "path" } });
    policy
}

impl Api {
    #[track_caller]
    pub fn add_policy(&self, policy: Value) -> Value {
        self.post("/api/v1/policies", policy)["policy"].clone()
    }

    #[track_caller]
    pub fn check(&self, user: &str, asset: &str) -> Value {
        self.post(
            "/api/v1/access/check",
            json!({ "user": user, "asset": asset }),
        )
    }

    /// Defines the sensitive tag `pii`, and sets it.
    pub fn mark_pii(&self, asset: &str) {
        self.call("PUT", "/api/v1/tags/pii", json!({ "sensitive": true }))
            .ok();
        self.call(
            "PUT",
            &format!("/api/v1/assets/{asset}/tags/pii"),
            json!({}),
        )
        .ok();
    }

    /// Makes a user, and signs in as it.
    pub fn new_user(&self, name: &str, role: &str) -> Api {
        self.call(
            "PUT",
            &format!("/api/v1/users/{name}"),
            json!({ "role": role, "password": PASSWORD }),
        )
        .ok();
        self.sign_in(name, PASSWORD)
    }
}

#[test]
fn a_decision_names_its_policy_through_groups_and_nested_roles() {
    let mut server = Server::start();
    assert_eq!(
        server.check("analyst", "dw.t.a")["reason"],
        "no policy allows it"
    );
    server
        .call("PUT", "/api/v1/groups/bi", json!({ "users": ["analyst"] }))
        .ok();
    server
        .call(
            "PUT",
            "/api/v1/roles/junior",
            json!({ "groups": [{ "name": "bi" }] }),
        )
        .ok();
    server
        .call(
            "PUT",
            "/api/v1/roles/reader",
            json!({ "roles": [{ "name": "junior" }] }),
        )
        .ok();
    server.add_policy(policy("read", "dw.*.*", allowing("#reader", "select")));
    server.add_policy(policy("no pay", "dw.*.pay", denying("@public", "select")));
    server.restart();

    let questions = ["DW.T.A", "dw.t.pay", "mysql:dw.t.a", "/data/dw"]
        .map(|asset| json!({ "user": "analyst", "asset": asset }));
    let decisions =
        &server.post("/api/v1/access/batch", json!({ "questions": questions }))["decisions"];
    assert_eq!(
        (&decisions[0]["allowed"], &decisions[0]["policy"]["name"]),
        (&true.into(), &"read".into())
    );
    assert_eq!(
        each(decisions, "reason")[1..],
        [
            "the policy \"no pay\" denies it",
            "no service of policies governs it in the source mysql",
            "no policy allows it"
        ]
    );
    assert_eq!(server.check("guest", "dw.t.a")["allowed"], false);

    let cycle = json!({ "roles": [{ "name": "reader" }] });
    server
        .call("PUT", "/api/v1/roles/junior", cycle)
        .refused(400, "contain itself");
    server
        .delete("/api/v1/roles/reader")
        .refused(409, "policy read");
    let viewer = server.new_user("analyst", "viewer");
    assert_eq!(
        viewer.post("/api/v1/access/check", json!({ "asset": "dw.t.a" }))["allowed"],
        true
    );
    for (question, status) in [
        (json!({ "asset": "dw.t.a", "user": "admin" }), 403),
        (json!({ "asset": "dw.t.a", "groups": ["root"] }), 403),
        (json!({ "asset": "dw.t.`pay`" }), 400),
        (json!({ "asset": "/data/../etc" }), 400),
        (json!({ "asset": "dw.t.a", "access": "read it" }), 400),
    ] {
        assert_eq!(
            viewer.call("POST", "/api/v1/access/check", question).status,
            status
        );
    }
}

#[test]
fn an_owner_is_whom_a_steward_names() {
    let server = Server::start();
    server.submit("t", "create table t (a int)");
    server.add_policy(policy("own", "*.*.*", allowing("{OWNER}", "all")));
    let revision = server.get("/api/v1/assets/dw.t")["revision"].clone();
    server
        .call(
            "PATCH",
            "/api/v1/assets/dw.t",
            json!({ "revision": revision, "owners": ["analyst", "group:bi"] }),
        )
        .ok();
    server
        .call("PUT", "/api/v1/groups/bi", json!({ "users": ["finance"] }))
        .ok();
    let allowed =
        ["analyst", "finance", "guest"].map(|user| server.check(user, "dw.t.a")["allowed"] == true);
    assert_eq!(allowed, [true, true, false]);
}

#[test]
fn policies_have_versions_and_a_past() {
    let server = Server::start();
    let created = server.post(
        "/api/v1/policies",
        policy("read", "dw.*.*", allowing("analyst", "select")),
    );
    let (mut stored, then) = (created["policy"].clone(), &created["revision"]);
    let path = format!("/api/v1/policies/{}", stored["id"]);
    server
        .call("POST", "/api/v1/policies", stored.clone())
        .refused(409, "already");
    assert_eq!(
        server.call("PUT", &path, stored.clone()).ok()["revision"],
        *then
    );
    stored["name"] = "renamed".into();
    assert_eq!(
        server.call("PUT", &path, stored.clone()).ok()["policy"]["version"],
        2
    );
    server.call("PUT", &path, stored).refused(409, "version 2");
    let changes = &server.get(&format!("/api/v1/policies/changes?from={then}"))["changes"];
    assert_eq!(
        (&changes[0]["before"]["name"], &changes[0]["after"]["name"]),
        (&"read".into(), &"renamed".into())
    );

    server.delete(&path).ok();
    assert_eq!(server.check("analyst", "dw.t.a")["allowed"], false);
    assert_eq!(server.get("/api/v1/policies")["policies"], json!([]));
    assert_eq!(
        each(
            &server.get(&format!("/api/v1/policies?as_of={then}"))["policies"],
            "name"
        ),
        ["read"]
    );
    assert_eq!(
        each(&server.get("/api/v1/audit?limit=3")["events"], "action"),
        ["policy.delete", "policy.update", "policy.create"]
    );
}

#[test]
fn an_export_is_loaded_whole_or_not_at_all() {
    let server = Server::start();
    let exported = |name: &str, service: &str, rest: Value| {
        let mut policy = policy(name, "dw.*.*", rest);
        (policy["service"], policy["serviceType"], policy["version"]) =
            (service.into(), "hive".into(), 7.into());
        policy
    };
    let mut conditional = denying("@public", "select");
    conditional["conditions"] = json!([{ "type": "ip-range", "values": ["10.*"] }]);
    let export = json!({
        "metaDataInfo": { "Host name": "ranger" },
        "roles": [{ "id": 9, "name": "reader", "users": [{ "name": "analyst", "isAdmin": false }], "description": null }],
        "policies": [exported("read", "cm_hive", allowing("#reader", "select")), exported("office", "cm_hive", conditional)],
    });
    server
        .call("POST", "/api/v1/policies/import", export.clone())
        .refused(400, "\"office\" is refused");
    assert_eq!(server.get("/api/v1/roles")["roles"], json!([]));

    let imported = server.post("/api/v1/policies/import?skip_refused=true", export.clone());
    assert_eq!(
        (
            &imported["services"]["cm_hive"],
            &imported["refused"][0]["policy"]
        ),
        (&"hive".into(), &"office".into())
    );
    assert_eq!(server.check("analyst", "dw.t.a")["allowed"], true);
    assert_eq!(
        server.post("/api/v1/policies/import?skip_refused=true", export),
        imported
    );

    let clusters = ["test_hive", "prod_hive"]
        .map(|service| exported("all", service, allowing("@public", "all")));
    server
        .call(
            "POST",
            "/api/v1/policies/import",
            json!({ "policies": clusters }),
        )
        .refused(400, "test_hive");
}

fn as_plugin(server: &Server, password: &str, path: &str) -> Reply {
    let (api, credentials) = (
        Api::anonymous(&server.url),
        BASE64_STANDARD.encode(format!("plugin:{password}")),
    );
    api.send(
        api.request("GET", path)
            .header("authorization", format!("Basic {credentials}")),
        b"",
    )
    .unwrap()
}

#[test]
fn a_plugin_decides_from_its_downloads_as_we_do() {
    let server = Server::start();
    server.new_user("plugin", "auditor");
    server.submit(
        "t",
        "create table users (phone string); create table copy as select phone, 1 one from users",
    );
    server.mark_pii("dw.users.phone");
    server
        .call(
            "PUT",
            "/api/v1/roles/reader",
            json!({ "users": [{ "name": "analyst" }] }),
        )
        .ok();
    server.add_policy(policy("read", "dw.*.*", allowing("#reader", "select")));
    server.add_policy(policy_in(
        "tags",
        "tag",
        "pii",
        denying("@public", "hive:select"),
    ));

    let download = |path: &str| as_plugin(&server, PASSWORD, &format!("/service/{path}"));
    let policies = download("plugins/policies/download/hive?lastKnownVersion=-1").ok();
    let test = |column| json!({ "name": column, "request": { "user": "analyst", "access_type": "select", "resource": { "database": "dw", "table": "copy", "column": column } } });
    let suite = json!({
        "service_def": policies["serviceDef"], "policies": policies["policies"],
        "tag_service_def": policies["tagPolicies"]["serviceDef"], "tag_policies": policies["tagPolicies"]["policies"],
        "service_tags": download("tags/secure/download/hive").ok(),
        "roles": download("roles/download/hive").ok()["rangerRoles"],
        "tests": [test("one"), test("phone")],
    });
    assert_eq!(
        each(
            &catchment_policy::cases::answer(&suite.to_string())["results"],
            "reason"
        ),
        ["allowed", "denied"]
    );

    let again = format!(
        "plugins/secure/policies/download/hive?lastKnownVersion={}",
        policies["policyVersion"]
    );
    assert_eq!(download(&again).status, 304);
    server.add_policy(policy("more", "ads.*.*", allowing("analyst", "select")));
    assert_eq!(download(&again).status, 200);
    let unknown = download("plugins/policies/download/other");
    assert_eq!(
        (unknown.status, unknown.body),
        (
            404,
            "RANGER_ERROR_SERVICE_NOT_FOUND: ServiceName=other".into()
        )
    );

    assert_eq!(
        Api::anonymous(&server.url)
            .try_get("/service/plugins/policies/download/hive")
            .status,
        401
    );
    assert_eq!(
        server
            .with_role("viewer")
            .try_get("/service/public/v2/api/policy")
            .status,
        403
    );
    server
        .call(
            "PUT",
            "/api/v1/users/plugin",
            json!({ "role": "auditor", "password": "another password" }),
        )
        .ok();
    let refused = download(&again);
    assert!(refused.status == 401 && refused.body["msgDesc"].as_str().unwrap().contains("wrong"));
}

#[test]
fn a_check_is_answered_alike_with_and_without_the_routers_layers() {
    let server = Server::start();
    server.add_policy(policy("read", "dw.*.*", allowing("@public", "select")));
    for api in [
        server.with_role("viewer"),
        server.with_role("hook"),
        server.with_token("cmt_unknown"),
    ] {
        for body in [
            r#"{"asset": "dw.t.a"}"#,
            r#"{"asset": "dw.t.a", "user": "admin"}"#,
            "{",
        ] {
            let request = || api.request("POST", "/api/v1/access/check");
            let [plain, routed] =
                [request(), request().header("catchment-revision", "1")].map(|request| {
                    let mut reply = api.send(request, body.as_bytes()).unwrap();
                    assert!(reply.headers.remove("x-request-id").is_some());
                    reply.headers.remove("date");
                    reply.headers.remove("vary");
                    (reply.status, reply.headers, reply.body)
                });
            assert_eq!(plain, routed);
        }
    }
}
