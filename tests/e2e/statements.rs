use serde_json::{Value, json};

use crate::harness::{Api, Server, each};
use crate::policies::*;

fn warehouse() -> Server {
    let server = Server::start();
    server.submit(
        "ddl",
        "create table users (id int, phone string, pay int, city string) location '/data/users';
         create table report (id int, phone string);
         create view contacts as select id, phone as mobile from users;
         create view rich as select id from users where pay > 100;
         create view outer_contacts as select mobile, upper(mobile) as loud from contacts;",
    );
    server.add_policy(policy("read", "dw.*.*", allowing("analyst", "select")));
    server.add_policy(policy(
        "no pay",
        "dw.users.pay",
        denying("analyst", "select"),
    ));
    server
}

fn judge(api: &Api, sql: &str) -> Value {
    api.post(
        "/api/v1/access/statement",
        json!({ "user": "analyst", "sql": sql, "default_schema": "dw", "rewrite": true }),
    )
}

#[track_caller]
fn denied(api: &Api, sql: &str) -> Vec<String> {
    let answer = judge(api, sql);
    assert_eq!(
        (&answer["allowed"], &answer["rewritten"]),
        (&false.into(), &Value::Null),
        "{sql}"
    );
    answer["denials"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|denial| Some(denial["asset"].as_str()?.to_owned()))
        .collect()
}

#[test]
fn a_column_counts_in_any_clause_under_stars_and_through_views() {
    let server = warehouse();
    for sql in [
        "select * from users",
        "select id from users where PAY > 0",
        "select id from users order by pay",
        "select count(*) from users group by pay",
        "select r.id from report r join users u on u.pay = r.id",
        "select id from report where exists (select 1 from users where pay = 1)",
        "select id from rich",
        "select count(*) from rich",
    ] {
        assert_eq!(denied(&server, sql), ["dw.users.pay"], "{sql}");
    }
    assert_eq!(
        judge(&server, "select id from rich")["denials"][0]["through"],
        "dw.rich"
    );
    for sql in [
        "select id, city from users",
        "select count(*) from users",
        "select * from outer_contacts",
    ] {
        assert_eq!(judge(&server, sql)["rewritten"], sql);
    }
}

#[test]
fn what_is_not_resolved_or_classified_is_denied() {
    let server = warehouse();
    for sql in [
        "select a from missing",
        "select missing from users",
        "select id from users where",
        "select ${column} from users",
        "select my_udf(id) from users",
        "grant select on users to user analyst",
        "drop database dw cascade",
        "create database mine",
        "show create table users",
        "describe users",
        "analyze table users compute statistics for columns",
        "msck repair table users",
        "add jar /tmp/a.jar",
        "set hive.security.authorization.enabled=false",
        "create function f as 'a.B'",
        "export table users to '/tmp/out'",
        "dfs -cat /data/users/a",
    ] {
        denied(&server, sql);
    }
}

#[test]
fn each_operation_needs_its_own_access() {
    let server = warehouse();
    for (sql, access) in [
        ("insert into report select id, phone from users", "update"),
        ("truncate table report", "update"),
        ("create table mine as select id from users", "create"),
        ("alter table report add columns (a int)", "alter"),
        ("drop table report", "drop"),
    ] {
        assert_eq!(
            each(&judge(&server, sql)["denials"], "access")[0],
            access,
            "{sql}"
        );
        let granted = server.add_policy(policy(
            access,
            "dw.report,mine.*",
            allowing("analyst", access),
        ));
        assert_eq!(judge(&server, sql)["denials"], json!([]), "{sql}");
        server
            .delete(&format!("/api/v1/policies/{}", granted["id"]))
            .ok();
    }
    server.add_policy(policy("all", "dw.report.*", allowing("analyst", "all")));
    server.add_policy(policy(
        "mask",
        "dw.report.phone",
        masking("analyst", "MASK"),
    ));
    assert_eq!(
        denied(&server, "alter table report change phone plain string"),
        ["dw.report"]
    );
}

#[test]
fn masks_and_filters_are_applied_where_a_table_is_scanned() {
    let server = warehouse();
    server.add_policy(policy(
        "mask",
        "dw.users.phone",
        masking("analyst", "MASK_HASH"),
    ));
    let through_view = judge(&server, "select mobile from outer_contacts");
    assert_eq!(each(&through_view["masks"], "asset"), ["dw.users.phone"]);
    assert!(
        through_view["rewritten"]
            .as_str()
            .unwrap()
            .contains("sha2(CAST(`mobile` AS string), 256)")
    );
    let rewritten = |sql| {
        judge(&server, sql)["rewritten"]
            .as_str()
            .map(str::to_owned)
            .expect(sql)
    };
    assert_eq!(
        rewritten("select loud from outer_contacts"),
        "select loud from (SELECT `mobile`, `loud` FROM (select mobile, upper(mobile) as loud from \
         (SELECT `id`, (sha2(CAST(`mobile` AS string), 256)) AS `mobile` FROM `dw`.contacts) `contacts`) \
         `outer_contacts`) `outer_contacts`"
    );

    server.add_policy(policy(
        "filter",
        "dw.users",
        filtering("analyst", "city = '北京'"),
    ));
    let answer = judge(&server, "select id from users u where phone like '139%'");
    assert_eq!(
        each(&answer["row_filters"], "expression"),
        ["city = '北京'"]
    );
    assert_eq!(
        answer["rewritten"],
        "select id from (SELECT `id`, (sha2(CAST(`phone` AS string), 256)) AS `phone`, `pay`, `city` \
         FROM users WHERE (city = '北京')) u where phone like '139%'"
    );
    assert!(rewritten("select id from contacts").contains("FROM `dw`.users WHERE (city = '北京')"));
    server.submit(
        "named",
        "create view named (n, p) as select id, phone from users",
    );
    assert!(
        rewritten("select n from named")
            .contains("SELECT `id` AS `n`, `phone` AS `p` FROM (select id")
    );
    let in_trino = json!({ "user": "analyst", "sql": "select id from dw.contacts", "dialect": "trino", "rewrite": true });
    assert_eq!(
        each(
            &server.post("/api/v1/access/statement", in_trino)["denials"],
            "asset"
        ),
        ["dw.contacts"]
    );
}

#[test]
fn a_path_is_no_way_round_a_table() {
    let server = warehouse();
    server.add_policy(policy("load", "dw.report.*", allowing("analyst", "update")));
    server.add_policy(policy_in(
        "hdfs",
        "path",
        "/data",
        allowing("analyst", "_ALL"),
    ));
    let load = |path: &str| format!("load data inpath '{path}' into table report");
    assert_eq!(judge(&server, &load("/data/inbox"))["denials"], json!([]));
    for path in [
        "/data/users",
        "hdfs://nn:8020/data/users/part-0",
        "/data",
        "/data/*",
    ] {
        assert!(
            denied(&server, &load(path)).contains(&"dw.users.pay".into()),
            "{path}"
        );
    }
    server.add_policy(policy(
        "own",
        "dw.mine,report.*",
        allowing("analyst", "all"),
    ));
    for sql in [
        "create external table mine (a string, b string, c string) location '/data/users'",
        "alter table report set location '/data/users'",
        "alter table report set serdeproperties ('path' = '/data/users')",
        "create table mine (a string) using jdbc options (dbtable 'users')",
        "alter table report add partition (id = 1) location '/data/users'",
        "insert overwrite directory '/data/users' select id from report",
    ] {
        denied(&server, sql);
    }
    denied(&server, &load("/data/inbox/../users"));
    let own = "create external table mine (a string) stored as orc location '/data/inbox'";
    assert_eq!(judge(&server, own)["denials"], json!([]));
    server.add_policy(policy_in(
        "hdfs",
        "path",
        "/data/inbox/secret",
        denying("analyst", "read"),
    ));
    denied(&server, &load("/data/inbox"));
}

#[test]
fn a_hook_cannot_say_what_lies_behind_a_view() {
    let server = warehouse();
    let hook = server.with_role("hook");
    for (job, sql) in [
        ("a", "create view rich as select id from report"),
        ("a", "create table rich (id int)"),
        (
            "ddl",
            "create table report (id int); create view rich as select id from report",
        ),
    ] {
        hook.submit(job, sql);
        assert_eq!(server.get("/api/v1/assets/dw.rich")["name"], "dw.rich");
        denied(&server, "select id from rich");
    }
    server.delete("/api/v1/tokens/hook").ok();
    denied(&server, "select id from rich");
}
