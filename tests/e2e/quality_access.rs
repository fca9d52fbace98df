//! Whom the policies let write a rule, see its values and run a job.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{Algorithm, EncodingKey, Header};
use serde_json::json;

use crate::harness::{Api, Server};
use crate::policies::{allowing, denying, filtering, masking, policy};
use crate::quality::*;

#[test]
fn an_author_must_read_all_of_it_in_the_clear_at_each_run() {
    let shop = Shop::open();
    let author = shop.server.new_user("author", "steward");
    let sql = |query: &str| json!({"name": "sql", "table": "dw.ods", "check": {"type": "sql", "query": query}});
    put(&author, has_amount("ods")).refused(403, "author may not read dw.ods.amount");
    shop.add_policy(policy(
        "some",
        "dw.ods.amount,dt",
        allowing("author", "select"),
    ));
    put(&author, has_amount("ods")).ok();
    put(&author, sql("select 1 from dw.ods where phone like '138%'")).refused(403, "dw.ods.phone");
    put(&author, sql("select my_function(amount) from dw.ods"))
        .refused(403, "only an admin's rule may call my_function");
    let mut by_partition = has_amount("ods");
    by_partition["partition"] = json!("amount in (select amount from dw.dwd)");
    put(&author, by_partition).refused(403, "dw.dwd.amount");
    assert_eq!(run(&shop, &[], DAY)["failed"], 1);

    for (guard, on, words) in [
        (masking("author", "MASK_HASH"), "dw.ods.amount", "is masked"),
        (filtering("author", "id = 1"), "dw.ods", "is filtered"),
    ] {
        let id = shop.add_policy(policy("guard", on, guard))["id"].clone();
        assert_eq!(run(&shop, &[], DAY)["errors"], 1);
        assert!(
            latest(&shop, "ods_amount")["message"]
                .as_str()
                .unwrap()
                .contains(words)
        );
        shop.delete(&format!("/api/v1/policies/{id}")).ok();
    }
    shop.add_policy(policy(
        "not even admins",
        "dw.dwd.*",
        denying("admin", "select"),
    ));
    put(&shop, has_amount("dwd")).refused(403, "admin may not read");
}

#[test]
fn only_an_admin_connects_and_values_are_for_those_who_may_read_them() {
    let shop = Shop::open();
    let (steward, viewer) = (
        shop.server.with_role("steward"),
        shop.server.with_role("viewer"),
    );
    let connect = |api: &Api, url: &str| {
        api.call(
            "PUT",
            "/api/v1/quality/connections/c",
            json!({"url": url, "source": "other"}),
        )
    };
    connect(&steward, "postgres://db/shop").refused(403, "admin");
    connect(&shop, "postgres://a:hunter2@db/shop").refused(400, "holds a password");
    let profile = rule(
        "profile",
        "ods",
        json!({"type": "profiling", "columns": ["amount"]}),
    );
    put(&steward, profile.clone()).refused(403, "in the clear");

    let deputy = shop.server.with_role("admin");
    put(&deputy, profile).ok();
    run(&steward, &[], DAY);
    assert_eq!(latest(&shop, "profile")["values"]["amount.max"], 90.0);
    let shown = viewer.get("/api/v1/quality/rules/profile")["latest"].take();
    assert_eq!(
        json!([
            shown["is_withheld"],
            shown["values"],
            shown["metrics"]["amount.null_count"]
        ]),
        json!([true, {}, 1.0])
    );
    assert_eq!(latest(&viewer, "profile"), shown);

    shop.add_policy(policy("read", "dw.*.*", allowing("token:viewer", "select")));
    assert_eq!(latest(&viewer, "profile")["values"]["amount.max"], 90.0);

    shop.delete("/api/v1/tokens/admin").ok();
    assert_eq!(run(&shop, &[], DAY)["errors"], 1);
    assert!(
        latest(&shop, "profile")["message"]
            .as_str()
            .unwrap()
            .contains("token:admin is gone")
    );
}

#[test]
fn the_gate_asks_whether_the_jobs_user_may_touch_its_tables() {
    let shop = Shop::open();
    shop.add_policy(policy("read", "dw.*.*", allowing("etl", "select")));
    assert_eq!(gate(&shop, "dwd.sql", DAY).0, "open");
    shop.post(
        "/api/v1/runs",
        json!({"id": "1", "job": "dwd.sql", "state": "failed", "user": "etl"}),
    );
    let (answer, why) = gate(&shop, "dwd.sql", DAY);
    assert!(
        answer == "closed" && why.starts_with("etl may not update it"),
        "{why}"
    );
    shop.add_policy(policy("write", "dw.dwd.*", allowing("etl", "update")));
    assert_eq!(
        [
            gate(&shop, "dwd.sql", DAY).0,
            gate(&shop, "dwd.sql&user=other", DAY).0
        ],
        ["open", "closed"]
    );
}

#[test]
fn a_view_shows_a_rule_no_more_than_the_table_behind_it() {
    let shop = Shop::open();
    shop.submit(
        "views.sql",
        "create view v1 as select id, amount as paid, dt from ods;
         create view v2 as select id, paid as total, dt from v1",
    );
    let author = shop.server.new_user("author", "steward");
    let profile = |column| rule("p", "v2", json!({"type": "profiling", "columns": [column]}));
    let views = policy("views", "dw.v1,v2.*", allowing("author", "select"));
    shop.add_policy(views);
    put(&author, profile("total")).refused(403, "author may not read dw.ods.amount");

    shop.add_policy(policy("table", "dw.ods.*", allowing("author", "select")));
    put(&author, profile("total")).ok();
    shop.post(
        "/api/v1/quality/results",
        json!({"results": [{"rule": "told", "table": "dw.v2", "status": "failed", "detail": "total is 90"}]}),
    );
    assert_eq!(latest(&author, "told")["detail"], "total is 90");

    shop.add_policy(policy(
        "mask",
        "dw.ods.amount",
        masking("author", "MASK_NULL"),
    ));
    put(&author, profile("total")).refused(403, "dw.ods.amount is masked");
    put(&author, profile("id")).ok();
    assert_eq!(latest(&author, "told")["is_withheld"], true);
}

#[test]
fn a_column_with_a_dot_in_its_name_is_judged_like_any_other() {
    let shop = Shop::open();
    shop.post(
        "/api/v1/quality/results",
        json!({"results": [{"rule": "told", "table": "dw.events", "columns": ["address.city"], "status": "failed", "detail": "Xi'an"}]}),
    );
    assert_eq!(latest(&shop, "told")["detail"], "Xi'an");
    let viewer = shop.server.with_role("viewer");
    assert_eq!(latest(&viewer, "told")["is_withheld"], true);

    shop.submit("wide.sql", "create table wide (`geo.city` string)");
    shop.submit(
        "city.sql",
        "create table city as select `geo.city` as name from wide",
    );
    shop.add_policy(policy("write", "dw.city.*", allowing("etl", "all")));
    let (answer, why) = gate(&shop, "city.sql&user=etl", DAY);
    assert!(
        answer == "closed" && why.starts_with("etl may not select it"),
        "{why}"
    );
    shop.add_policy(policy("read", "dw.wide.*", allowing("etl", "select")));
    assert_eq!(gate(&shop, "city.sql&user=etl", DAY).0, "open");
}

/// Serves an OIDC provider's endpoints and key as one document. Gives its URL, and a steward's token.
fn provider() -> (String, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let pair = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
    let key = EncodingKey::from_ec_der(&pair.serialize_der());
    let public = Jwk::from_encoding_key(&key, Algorithm::ES256).unwrap();
    let document = json!({"issuer": url, "jwks_uri": url, "keys": [public]});
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut head = BufReader::new(&stream).lines();
            head.find(|line| line.as_ref().unwrap().is_empty());
            write!(
                stream,
                "HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{document}"
            )
            .unwrap();
        }
    });
    let expiry = jiff::Timestamp::now().as_second() + 3600;
    let claims = json!({"iss": url, "aud": "catchment", "exp": expiry, "sub": "mei", "groups": ["governance"]});
    let token = jsonwebtoken::encode(&Header::new(Algorithm::ES256), &claims, &key);
    (url, token.unwrap())
}

#[test]
fn a_user_of_an_oidc_provider_is_an_author_until_forgotten() {
    let (mut shop, (issuer, token)) = (Shop::open(), provider());
    let mut command = shop.server.command();
    command.args(["--oidc-issuer", &issuer, "--oidc-client-id", "catchment"]);
    shop.server
        .restart_with(command.args(["--oidc-role", "steward=governance"]));
    shop.add_policy(policy("read", "dw.*.*", allowing("@governance", "select")));
    put(&shop.with_token(&token), has_amount("ods")).ok();
    assert_eq!(run(&shop, &[], DAY)["failed"], 1);

    shop.delete("/api/v1/claims/mei").ok();
    assert_eq!(run(&shop, &[], DAY)["errors"], 1);
}

#[test]
fn a_hook_of_an_oidc_provider_cannot_say_what_lies_behind_a_view() {
    for roles in [&["hook"][..], &["viewer", "hook"]] {
        let (mut server, (issuer, token)) = (Server::start(), provider());
        for role in roles {
            let mut command = server.command();
            command.args(["--oidc-issuer", &issuer, "--oidc-client-id", "catchment"]);
            server.restart_with(command.args(["--oidc-role", &format!("{role}=governance")]));
            assert_eq!(server.with_token(&token).get("/api/v1/me")["role"], *role);
        }
        server.add_policy(policy("read", "dw.*.*", allowing("analyst", "select")));
        server.submit(
            "ddl",
            "create table t (a int); create view ours as select a from t",
        );
        server
            .with_token(&token)
            .submit("theirs", "create view theirs as select a from t");
        let allowed = ["ours", "theirs"].map(|view| {
            let asked = json!({"user": "analyst", "sql": format!("select a from dw.{view}")});
            server.post("/api/v1/access/statement", asked)["allowed"].take()
        });
        assert_eq!(allowed, [true, false]);
    }
}
