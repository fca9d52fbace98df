//! Results that other tools send.

use serde_json::{Value, json};

use crate::harness::{Api, each};
use crate::quality::*;

#[test]
fn reported_results_count_in_order_of_their_time_and_never_for_our_own_rules() {
    let shop = Shop::open();
    let hook = shop.server.with_role("hook");
    let report = |rule: &str, status: &str, time: &str| {
        let result = json!({"rule": rule, "table": "dw.ods", "columns": ["amount"], "status": status, "date": DAY, "time": time});
        hook.call(
            "POST",
            "/api/v1/quality/results",
            json!({"results": [result]}),
        )
    };
    for _ in 0..2 {
        report("theirs", "failed", "2024-05-03T02:00Z").ok();
    }
    report("theirs", "passed", "2024-05-03T01:00Z").ok();
    assert_eq!(
        each(&shop.get("/api/v1/quality/results")["results"], "status"),
        ["passed", "failed"]
    );
    assert_eq!(health(&shop, "dw.ads.total", json!(DAY)), "at_risk");
    assert_eq!(
        [
            gate(&hook, "dwd.sql", DAY).0,
            gate(&hook, "dwd.sql", "2024-05-01").0
        ],
        ["closed", "unknown"]
    );
    report("theirs", "passed", "2024-05-03T03:00Z").ok();
    assert_eq!(health(&shop, "dw.ads.total", json!(DAY)), Value::Null);

    put(&shop, has_amount("ods")).ok();
    report("ods_amount", "passed", "2024-05-03T03:00Z").refused(400, "only for external ones");
}

#[test]
fn griffins_measure_runs_here_or_reports_through_its_sink() {
    let shop = Shop::open();
    let measure = json!({
        "name": "job",
        "data.sources": [{"name": "s", "connector": {"type": "hive", "config": {"database": "dw", "table.name": "ods", "where": "dt=#YYYY-MM-dd#"}}}],
        "measures": [
            {"name": "m", "type": "completeness", "data.source": "s", "config": {"expr": "amount is not null"}},
            {"name": "typo", "type": "duplication", "data.source": "s", "config": {"expr": "idd"}},
        ],
    });
    let import = shop.post("/api/v1/quality/rules", measure.clone());
    assert_eq!(
        json!([import["rules"], each(&import["left_out"], "name")]),
        json!([["job.m"], ["job.typo"]])
    );
    run(&shop, &[], DAY);
    let result = latest(&shop, "job.m");
    assert_eq!(
        json!([result["metrics"]["incomplete"], result["columns"]]),
        json!([1.0, ["amount"]])
    );

    shop.post("/api/v1/quality/rules?external=true", measure);
    let token = shop.post(
        "/api/v1/url-tokens",
        json!({"name": "griffin", "purpose": "quality"}),
    )["token"]
        .take();
    let metrics = [("total", "9"), ("incomplete", "2")]
        .map(|(name, value)| json!({"metric_name": name, "metric_value": value}));
    let payload = json!({"job_name": "job", "measure_name": "m", "tmst": 1714737600000_i64, "metrics": metrics});
    Api::anonymous(&shop.url).post(
        &format!(
            "/api/v1/quality/results/griffin?token={}",
            token.as_str().unwrap()
        ),
        payload,
    );
    assert_eq!(latest(&shop, "job.m")["message"], "2 of 9 rows fail");
}

#[test]
fn dbts_file_and_openlineages_facets_put_what_is_downstream_at_risk() {
    let shop = Shop::open();
    let test = json!({"unique_id": "test.p.not_null_dwd_amount.1f", "status": "fail", "failures": 3,
        "message": "Got 3 results", "compiled_code": r#"select amount from "db"."dw"."dwd" where amount is null"#});
    shop.post(
        "/api/v1/quality/results/dbt",
        json!({"metadata": {}, "results": [test]}),
    );
    assert_eq!(health(&shop, "dw.ads", Value::Null), "at_risk");
    assert_eq!(gate(&shop, "ads.sql", DAY).0, "closed");

    shop.call(
        "PUT",
        "/api/v1/sources/default",
        json!({"aliases": ["hive://wh"]}),
    )
    .ok();
    let facets = json!({
        "dataQualityAssertions": {"assertions": [{"assertion": "not_null", "column": "id", "success": false}]},
        "dataQualityMetrics": {"rowCount": 4, "columnMetrics": {"phone": {"max": 13812340003_i64}}},
    });
    shop.post("/api/v1/lineage", json!({
        "eventType": "COMPLETE", "eventTime": "2024-05-03T01:00:00Z", "run": {"runId": "r"}, "job": {"namespace": "n", "name": "checks"},
        "inputs": [{"namespace": "hive://wh", "name": "dw.ods", "inputFacets": facets}],
    }));
    assert_eq!(health(&shop, "dw.dwd.id", Value::Null), "at_risk");
    assert_eq!(
        latest(&shop.server.with_role("viewer"), "dw.ods.metrics")["values"],
        json!({})
    );
}
