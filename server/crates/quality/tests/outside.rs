use catchment_quality::outside::*;
use catchment_quality::{Check, Severity, Status, judge_reported};
use serde_json::{Value, json};

fn hive(name: &str, table: &str, filter: &str) -> Value {
    json!({"name": name, "connector": {"type": "HIVE", "config": {"database": "dw", "table.name": table, "where": filter}}})
}

fn checks(job: Value) -> (Vec<Value>, Vec<String>) {
    assert!(griffin::is_measure(&job));
    let import = griffin::import(&job);
    let left_out = import
        .left_out
        .into_iter()
        .map(|(name, why)| format!("{name}: {why}"));
    (
        import
            .rules
            .iter()
            .map(|rule| json!([rule.name, rule.check]))
            .collect(),
        left_out.collect(),
    )
}

#[test]
fn griffins_measures_become_rules() {
    let measure = |kind: &str, config: Value| json!({"name": kind, "type": kind, "data.source": "src", "config": config});
    let (rules, left_out) = checks(json!({
        "name": "j",
        "data.sources": [hive("src", "a", "dt=#YYYYMMdd#"), hive("truth", "b", "dt='#YYYY-MM-dd#'")],
        "measures": [
            measure("accuracy", json!({"ref.source": "truth", "expr": [{"source.col": "id", "ref.col": "key"}]})),
            measure("completeness", json!({"expr": "id is not null"})),
            measure("duplication", json!({"expr": "id, `Kind`"})),
            measure("schemaConformance", json!({"expr": [{"source.col": "id", "type": "decimal(9,2)"}]})),
            measure("sparkSQL", json!({"expr": "select id from src", "bad.record.definition": "id < 0"})),
            measure("profiling", json!({})),
            measure("magic", json!({})),
        ],
    }));
    let query = "WITH src AS (SELECT * FROM dw.a WHERE dt='${date:yyyyMMdd}') SELECT * FROM (select id from src) measured";
    let reference =
        json!({"table": "dw.b", "columns": ["key"], "partition": "dt='${date:yyyy-MM-dd}'"});
    assert_eq!(
        rules,
        [
            json!(["j.accuracy", {"type": "accuracy", "columns": ["id"], "reference": reference}]),
            json!(["j.completeness", {"type": "completeness", "condition": "id is not null"}]),
            json!(["j.duplication", {"type": "uniqueness", "columns": ["id", "kind"]}]),
            json!(["j.schemaConformance", {"type": "schema", "types": {"id": "number"}}]),
            json!(["j.sparkSQL", {"type": "sql", "query": query, "bad": "id < 0"}]),
            json!(["j.profiling", {"type": "profiling", "columns": []}]),
        ]
    );
    assert_eq!(left_out, ["j.magic: the type `magic` is not known"]);
}

#[test]
fn griffins_rules_become_rules_or_say_why_not() {
    let rule = |kind: &str, rule: &str| json!({"dsl.type": "griffin-dsl", "dq.type": kind, "rule": rule, "details": {"threshold": "3m"}});
    let (rules, left_out) = checks(json!([{
        "name": "j",
        "data.sources": [hive("source", "a", ""), hive("target", "b", "")],
        "evaluate.rule": {"rules": [
            rule("ACCURACY", "source.id=target.id AND target.`b` = source.a"),
            rule("timeliness", "ts, end_ts"),
            rule("profiling", "count(source.`age`) AS `age-count`, source.id.max()"),
            rule("accuracy", "upper(source.id) = target.id"),
        ]},
    }, {
        "name": "hourly",
        "data.sources": [hive("source", "a", "dt=#YYYYMMdd# AND hour=#HH#")],
        "evaluate.rule": {"rules": [rule("completeness", "id")]},
    }]));
    assert_eq!(
        rules,
        [
            json!(["j", {"type": "accuracy", "columns": ["id", "a"], "reference": {"table": "dw.b", "columns": ["id", "b"]}}]),
            json!(["j.2", {"type": "timeliness", "begin": "ts", "end": "end_ts", "max_seconds": 180.0, "format": "epoch_milliseconds"}]),
            json!(["j.3", {"type": "profiling", "columns": ["age", "id"]}]),
        ]
    );
    assert!(
        left_out[0].contains("more than equate") && left_out[1].contains("by the hour"),
        "{left_out:?}"
    );
}

#[test]
fn both_of_the_sinks_payloads_are_judged() {
    let pair = |name: &str, value: &str| json!({"metric_name": name, "metric_value": value});
    let results = griffin_sink::results(&json!([
        {"name": "j", "tmst": 1714521600000_i64, "value": {"total": 50, "miss": 4, "matched": 46}},
        {"job_name": "j", "measure_name": "m", "metrics": [pair("total", "50"), pair("incomplete", "0")]},
        {"job_name": "j", "measure_name": "p", "metrics": [{"total": 50, "column_details": {"Age": {"max": "61", "data_type": "int"}}}]},
    ]));
    let judged = results.unwrap().into_iter().map(|reported| {
        let reported = reported.on("dw.a", Vec::new(), Severity::Error);
        let verdict = judge_reported(&reported.template.unwrap(), reported.figures);
        (
            reported.rule,
            verdict.status,
            verdict.message,
            json!(verdict.values),
        )
    });
    assert_eq!(
        Vec::from_iter(judged),
        [
            (
                "j".into(),
                Status::Failed,
                "4 of 50 rows fail".into(),
                json!({})
            ),
            (
                "j.m".into(),
                Status::Passed,
                "0 of 50 rows fail".into(),
                json!({})
            ),
            (
                "j.p".to_owned(),
                Status::Passed,
                "measured, with no threshold".to_owned(),
                json!({"age.max": 61.0})
            ),
        ]
    );
}

#[test]
fn a_dbt_test_finds_its_table_in_its_sql() {
    let test = |name: &str, status: &str, sql: Option<&str>| json!({"unique_id": format!("test.shop.{name}.9f"), "status": status, "compiled_code": sql});
    let child = r#"with child as (select user_id as f from "db"."dw"."orders"), parent as (select id from "db"."dw"."buyers")
        select f from child left join parent on child.f = parent.id where parent.id is null"#;
    let file: dbt::RunResults = serde_json::from_value(json!({
        "metadata": {"generated_at": "2024-05-01T03:00:00.1Z"},
        "results": [
            {"unique_id": "model.shop.orders", "status": "success"},
            test("relationships_orders_user_id__id__ref_buyers_", "fail", Some(child)),
            test("unique_orders_id", "warn", Some("select id from `dw`.`orders` group by id having count(*) > 1")),
            test("not_null_orders_id", "skipped", None),
        ],
    })).unwrap();
    let found = file.results("default", None).into_iter().map(|reported| {
        let subject = reported
            .template
            .map(|rule| json!([rule.table, rule.check.columns()]));
        json!([reported.status, reported.severity, subject])
    });
    assert_eq!(
        Vec::from_iter(found),
        [
            json!(["failed", "error", ["dw.orders", ["user_id"]]]),
            json!(["failed", "warning", ["dw.orders", []]]),
            json!(["error", "error", null]),
        ]
    );
}

#[test]
fn one_failure_among_openlineages_like_assertions_counts() {
    let assertion = |success| json!({"assertion": "between", "column": "Age", "success": success});
    let facets = json!({
        "dataQualityAssertions": {"assertions": [assertion(true), assertion(false), assertion(true)]},
        "dataQualityMetrics": {"rowCount": 9, "columnMetrics": {"Age": {"nullCount": 1, "max": 61}}},
    });
    let results = openlineage::results(
        "dw.a",
        |name| &facets[name],
        None,
        jiff::Timestamp::UNIX_EPOCH,
    );
    assert_eq!(
        (results[0].rule.as_str(), results[0].status),
        ("dw.a.age.between", Some(Status::Failed))
    );
    assert_eq!(
        results[0].template.as_ref().unwrap().check,
        Check::External {
            columns: vec!["age".into()],
            daily: false
        }
    );
    assert_eq!(
        json!(results[1].figures),
        json!({"total": 9.0, "age.null_count": 1.0, "age.max": 61.0})
    );
}

#[test]
fn the_worst_failure_among_openlineages_like_assertions_gives_the_severity() {
    let failures = ["warn", "error", "warn"]
        .map(|severity| json!({"assertion": "between", "success": false, "severity": severity}));
    let facets = json!({"dataQualityAssertions": {"assertions": failures}});
    let results = openlineage::results(
        "dw.a",
        |name| &facets[name],
        None,
        jiff::Timestamp::UNIX_EPOCH,
    );
    let rule = results[0].template.as_ref().unwrap();
    assert_eq!(json!(rule.severity), "error");
}
