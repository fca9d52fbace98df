use serde_json::json;

use crate::harness::{Server, each, load_orders};

#[test]
fn other_sql_retires_the_old_edges_and_history_keeps_them() {
    let server = Server::start();
    load_orders(&server);
    let sql = "insert into dwd_order select data, state from ods_order";
    let receipt = server.submit("dwd/order.sql", sql);
    assert_eq!(receipt["outcome"], "updated");
    assert_eq!(receipt["writes"], json!(["dw.dwd_order"]));
    let amount = "dw.dwd_order.amount";
    assert_eq!(
        server.edges(amount),
        ["dw.ods_order.state > dw.dwd_order.amount"]
    );

    let versions = &server.get("/api/v1/jobs/default/dwd%2Forder.sql")["versions"];
    assert_eq!([&versions[0]["version"], &versions[1]["version"]], [2, 1]);
    for moment in [
        versions[1]["revision"].to_string(),
        each(versions, "time").remove(1),
    ] {
        let edges = server.edges(&format!("{amount}&as_of={moment}"));
        assert_eq!(edges, ["dw.ods_order.data > dw.dwd_order.amount"]);
        let page = server.get(&format!(
            "/api/v1/jobs/default/dwd%2Forder.sql?as_of={moment}"
        ));
        assert!(each(&page["files"], "text")[0].contains("$.amount"));
    }
    server
        .try_get("/api/v1/assets/dw.dwd_order?as_of=1")
        .refused(404, "no asset");
    server
        .try_get("/api/v1/assets/dw.dwd_order?as_of=99")
        .refused(400, "no revision 99");

    server.delete("/api/v1/jobs/default/dwd%2Forder.sql").ok();
    assert!(server.edges(amount).is_empty());
    server
        .delete("/api/v1/jobs/default/dwd%2Forder.sql")
        .refused(404, "no job");
}

#[test]
fn the_same_sql_writes_nothing_and_another_date_is_no_version() {
    let server = Server::start();
    let sql = "insert into b select x from a where dt = '2024-05-01'";
    let first = server.submit("daily", sql);
    let again = server.submit("daily", sql);
    assert_eq!(
        [&first["outcome"], &again["outcome"]],
        ["created", "unchanged"]
    );
    assert_eq!(first["revision"], again["revision"]);
    assert_eq!(
        server.submit("daily", &sql.replace("05-01", "05-02"))["version"],
        1
    );
}

#[test]
fn a_schema_that_arrives_later_completes_the_jobs_that_looked_for_it() {
    let mut server = Server::start();
    assert_eq!(
        server.submit("copy", "create table b as select * from a")["status"],
        "partial"
    );
    assert_eq!(
        server.get("/api/v1/coverage")["tables_without_ddl"]["dw.a"],
        1
    );
    server.restart();
    server.submit("ddl", "create table a (x int)");
    assert_eq!(server.edges("dw.b.x"), ["dw.a.x > dw.b.x"]);
    assert_eq!(
        each(&server.get("/api/v1/jobs?status=complete")["jobs"], "name"),
        ["copy", "ddl"]
    );
}

#[test]
fn a_statement_that_cannot_be_parsed_leaves_the_others() {
    let server = Server::start();
    let sql = "create table a (x int);\nselect x from from a;\ncreate table b as select x from a";
    let receipt = server.submit("mixed", sql);
    assert_eq!(receipt["status"], "partial");
    let diagnostic = &receipt["diagnostics"][0];
    assert_eq!(diagnostic["cause"], "sql_syntax");
    assert_eq!(diagnostic["place"]["line"], 2);
    assert_eq!(diagnostic["excerpt"], "select x from from a;");
    assert_eq!(server.edges("dw.b.x"), ["dw.a.x > dw.b.x"]);
}

#[test]
fn a_script_is_read_and_its_passwords_are_not_kept() {
    let server = Server::start();
    let script = "APP=dw\nmysql -uroot -ps3cr3tword -e 'select 1'\n\
        hive -e \"create table ${APP}.b as select x from ${APP}.a\"";
    let receipt = server.post("/api/v1/jobs", json!({"name": "run.sh", "script": script}));
    assert_eq!(receipt["reads"], json!(["dw.a"]));
    let page = server.get("/api/v1/jobs/default/run.sh").to_string();
    assert!(page.contains("mysql -uroot") && !page.contains("s3cr3tword"));
}

#[test]
fn a_bad_submission_is_refused_with_its_cause() {
    let server = Server::start();
    let long_name = format!("create table {} (x int)", "t".repeat(3000));
    for (body, cause) in [
        (json!({"sql": "select 1"}), "missing field `name`"),
        (json!({"name": "j"}), "either `sql` or `script`"),
        (json!({"name": " ", "sql": "select 1"}), "name of a job"),
        (
            json!({"name": "j", "sql": "select 1", "dialect": "cobol"}),
            "cobol",
        ),
        (json!({"name": "j", "sql": long_name}), "name of a dataset"),
    ] {
        server
            .call("POST", "/api/v1/jobs", body)
            .refused(400, cause);
    }
    let receipt = server.submit("j", "create table t (x int comment 'a\0b') comment 'c\0d'");
    assert_eq!(receipt["outcome"], "created");
    assert_eq!(receipt["revision"], 2);
}

#[test]
fn jobs_of_an_earlier_analyser_are_resolved_again() {
    let mut server = Server::start();
    load_orders(&server);
    server.execute("UPDATE jobs SET analyzer = '0.0.1'; DELETE FROM flows");
    server.restart();
    crate::harness::eventually(|| server.edges("dw.ads_total.total").len() == 3);
    let events = &server.get("/api/v1/audit?action=job.resolve")["events"];
    assert_eq!(each(events, "actor"), ["system"; 3]);
}

#[test]
fn jobs_are_found_by_a_part_of_their_name() {
    let server = Server::start();
    for name in ["dwd/Order_info.sql", "dwd/order-info.sql", "ads/订单.sql"] {
        server.submit(name, "select 1");
    }
    let found = |q: &str| each(&server.get(&format!("/api/v1/jobs?q={q}"))["jobs"], "name");
    assert_eq!(found("oRDER_"), ["dwd/Order_info.sql"]);
    assert_eq!(found("订单"), ["ads/订单.sql"]);
    assert_eq!(found("").len(), 3);
}
