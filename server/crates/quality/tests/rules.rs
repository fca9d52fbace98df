use catchment_quality::*;
use jiff::Timestamp;
use jiff::civil::date;
use serde_json::{Value, json};

use crate::catalog;

const DDL: &str = "create table t (id string, amount double, at string) partitioned by (dt string);
    create table secret (id string, phone string)";

fn rule(check: Value) -> Rule {
    let rule = json!({"name": "r", "table": "DW.t", "check": check});
    serde_json::from_value::<Rule>(rule)
        .unwrap()
        .normalized()
        .unwrap()
}

fn daily(check: Value) -> Rule {
    Rule {
        partition: Some("dt = '${date}'".into()),
        ..rule(check)
    }
}

fn prepared(rule: &Rule, engine: Engine) -> Result<(Reads, Compiled)> {
    let context = Context {
        engine,
        date: date(2024, 3, 1),
        catalog: &catalog(DDL),
    };
    Ok((vet(rule, context)?, compile(rule, context)?))
}

fn sql(rule: &Rule, engine: Engine) -> String {
    share([(0, &prepared(rule, engine).unwrap().1)])[0].sql()
}

#[test]
fn the_aggregate_rules_of_a_partition_share_one_query() {
    let rules = [
        daily(json!({"type": "completeness", "columns": ["id"]})),
        daily(json!({"type": "range", "column": "amount", "min": 0})),
        daily(json!({"type": "row_count"})),
        rule(json!({"type": "row_count"})),
    ];
    let compiled = rules.map(|rule| prepared(&rule, Engine::Trino).unwrap().1);
    let queries = share(compiled.iter().enumerate());
    assert_eq!(
        queries.iter().map(Query::rules).collect::<Vec<_>>(),
        [vec![0, 1, 2], vec![3]]
    );
    let [first, rest] = queries[0].halves().unwrap();
    assert!(first.halves().is_none());
    assert_eq!(
        rest.sql(),
        r#"SELECT COUNT(*) AS m0, COUNT(CASE WHEN "amount" < 0 THEN 1 END) AS m1 FROM "dw"."t" WHERE (dt = '2024-03-01')"#
    );
    let figures = rest
        .read(&[vec![Some("7".into()), Some("2".into())]])
        .unwrap();
    assert_eq!([figures[&1]["failed"], figures[&2]["total"]], [2.0, 7.0]);
    assert!(rest.read(&[]).is_err() && rest.read(&[vec![Some("7".into())]]).is_err());
}

#[test]
fn dates_take_shifts_and_formats() {
    let of = |partition: &str| Rule {
        partition: Some(partition.into()),
        ..rule(json!({"type": "row_count"}))
    };
    let query = sql(
        &of("dt in ('${date-1d}', '${date+1m-1d:yyyyMMdd}'); "),
        Engine::Hive,
    );
    assert!(
        query.ends_with("WHERE (dt in ('2024-02-29', '20240331'))"),
        "{query}"
    );
    for unknown in [
        "dt = '${env:HOME}'",
        "dt = '${do_date}'",
        "dt = '${date:YYYY}'",
        "dt = '${date:yyyy'' or 1}'",
    ] {
        assert!(prepared(&of(unknown), Engine::Hive).is_err(), "{unknown}");
    }
}

#[test]
fn values_stay_text_in_each_dialect() {
    let rule =
        rule(json!({"type": "allowed_values", "column": "id", "values": [r"it's \ ${env:HOME}"]}));
    for (engine, quoted) in [
        (Engine::Hive, r"'it\'s \\ $\{env:HOME}'"),
        (Engine::MySql, r"'it''s \\ ${env:HOME}'"),
        (Engine::Postgres, r"'it''s \ ${env:HOME}'"),
    ] {
        assert!(
            sql(&rule, engine).contains(quoted),
            "{}",
            sql(&rule, engine)
        );
    }
}

#[test]
fn a_rule_reads_whatever_its_own_sql_names() {
    let mut rule = daily(json!({"type": "completeness", "condition": "amount > 0 or my_udf(at)"}));
    rule.partition = Some("id in (select id from dw.secret where phone like '138%')".into());
    let reads = prepared(&rule, Engine::Hive).unwrap().0;
    let tables = reads
        .tables
        .iter()
        .map(|(table, columns)| format!("{table} {columns:?}"));
    assert_eq!(
        Vec::from_iter(tables),
        [
            r#"dw.secret {"id", "phone"}"#,
            r#"dw.t {"amount", "at", "id"}"#
        ]
    );
    assert_eq!(Vec::from_iter(reads.tested), ["amount", "at"]);
    assert_eq!(Vec::from_iter(reads.functions), ["my_udf"]);
}

#[test]
fn sql_that_is_not_one_read_only_query_or_condition_is_refused() {
    use Engine::*;
    for (engine, query) in [
        (Hive, "drop table dw.t"),
        (Hive, "select 1; select 2"),
        (Hive, "insert into dw.secret select id, id from dw.t"),
        (Hive, "select 1) a, (select 2"),
        (Hive, "select * from t"),
        (Hive, "select nope from dw.t"),
        (Hive, "select transform(id) using 'cat' as x from dw.t"),
        (Hive, "select reflect('java.lang.String', 'valueOf', 1)"),
        (Hive, "select * from parquet.`/data/x`"),
        (Trino, "select * from other.dw.t"),
        (
            Postgres,
            "with gone as (delete from dw.t returning id) select * from gone",
        ),
        (Postgres, "select * from dw.t for update"),
        (MySql, "select id from dw.t into outfile '/tmp/x'"),
        (MySql, "select 1 /*!, (select phone from dw.secret) */"),
        (Sqlite, "select id as [x] from dw.t"),
    ] {
        let prepared = prepared(&rule(json!({"type": "sql", "query": query})), engine);
        assert!(
            !prepared.is_ok_and(|(reads, _)| reads.unknown.is_empty()),
            "{query}"
        );
    }
    for condition in [
        "1 = 1) or (1 = 1",
        "1 = 1 union select 1",
        "1 = 1; select 1",
        "id = 'x",
        "1 = 1 /*",
    ] {
        assert!(
            prepared(
                &rule(json!({"type": "completeness", "condition": condition})),
                Postgres
            )
            .is_err(),
            "{condition}"
        );
    }
    let commented =
        "with x as (select id from dw.t where dt = '${date}') select * from x -- the bad ones";
    for engine in [Hive, Trino, Postgres, MySql, Sqlite] {
        assert!(
            sql(&rule(json!({"type": "sql", "query": commented})), engine)
                .ends_with("ones\n) checked")
        );
    }
}

#[test]
fn a_mistaken_rule_is_told_what_is_wrong() {
    let misnamed = Rule {
        threshold: Some(Threshold {
            metric: "nulls".into(),
            min: None,
            max: Some(1.0),
        }),
        ..rule(json!({"type": "completeness", "columns": ["id"]}))
    };
    for (rule, words) in [
        (
            misnamed,
            "it has complete, failed, failed_share, incomplete, total",
        ),
        (
            rule(json!({"type": "completeness", "columns": ["idd"]})),
            "dw.t has no column `idd`",
        ),
        (
            rule(json!({"type": "range", "column": "amount", "min": "a"})),
            "`a` is no number",
        ),
        (
            rule(json!({"type": "pattern", "column": "id", "regex": "a)|(b"})),
            "not valid",
        ),
        (
            rule(json!({"type": "freshness", "column": "amount"})),
            "give its `format`",
        ),
        (
            rule(json!({"type": "drift", "column": "at"})),
            "needs a `partition`",
        ),
    ] {
        let error = prepared(&rule, Engine::Hive).unwrap_err().0;
        assert!(error.contains(words), "{error}");
    }
}

fn verdict(rule: &Rule, figures: &[(&str, f64)], history: &[f64]) -> Verdict {
    let figures = figures
        .iter()
        .map(|(name, number)| (name.to_string(), *number))
        .collect();
    judge(
        rule,
        figures,
        date(2024, 3, 1),
        "2024-06-01T00:00Z".parse().unwrap(),
        history,
    )
}

#[test]
fn nothing_passes_without_rows_or_a_figure_to_judge() {
    let complete = daily(json!({"type": "completeness", "columns": ["id"]}));
    let empty = [("total", 0.0), ("failed", 0.0)];
    assert_eq!(verdict(&complete, &empty, &[]).status, Status::Failed);
    assert_eq!(verdict(&complete, &[], &[]).status, Status::Error);
    assert_eq!(
        verdict(
            &Rule {
                allow_empty: true,
                ..complete
            },
            &empty,
            &[]
        )
        .status,
        Status::Passed
    );

    let count = daily(json!({"type": "row_count", "days": 3}));
    assert_eq!(
        verdict(&count, &[("total", 40.0)], &[]).status,
        Status::Error
    );
    assert_eq!(
        verdict(&count, &[("total", 40.0), ("day_before", 50.0)], &[]).status,
        Status::Passed
    );
    let fallen = verdict(&count, &[("total", 40.0)], &[100.0, 0.0, 110.0, 40.0, 40.0]);
    assert_eq!(
        (fallen.status, fallen.message.as_str()),
        (Status::Failed, "change is 0.6, above the maximum of 0.5")
    );
}

#[test]
fn a_message_holds_no_value_and_a_partition_is_as_fresh_as_at_its_end() {
    let fresh = Rule {
        time_zone: Some("Asia/Shanghai".into()),
        threshold: Some(Threshold {
            metric: "age_minutes".into(),
            min: None,
            max: Some(60.0),
        }),
        ..daily(json!({"type": "freshness", "column": "amount", "format": "epoch_seconds"}))
    };
    let latest = "2024-03-01T22:17+08"
        .parse::<Timestamp>()
        .unwrap()
        .as_second() as f64;
    let stale = verdict(&fresh, &[("total", 5.0), ("latest", latest)], &[]);
    assert_eq!(
        (stale.status, stale.values["age_minutes"]),
        (Status::Failed, 103.0)
    );
    assert!(
        !stale.message.contains("103") && stale.metrics.len() == 1,
        "{stale:?}"
    );
}

#[test]
fn a_schedule_is_due_in_its_own_zone() {
    let due = |schedule: Value, now: &str| {
        let schedule = serde_json::from_value(schedule).unwrap();
        let rule = Rule {
            schedule,
            time_zone: Some("Asia/Shanghai".into()),
            ..rule(json!({"type": "row_count"}))
        };
        rule.due_after(now.parse().unwrap()).unwrap().to_string()
    };
    assert_eq!(
        due(json!({"daily_at": "03:30"}), "2024-03-01T19:29Z"),
        "2024-03-01T19:30:00Z"
    );
    assert_eq!(
        due(json!({"daily_at": "03:30"}), "2024-03-01T19:30Z"),
        "2024-03-02T19:30:00Z"
    );
    assert_eq!(
        due(json!({"every_minutes": 15}), "2024-03-01T19:31Z"),
        "2024-03-01T19:45:00Z"
    );
}

#[test]
fn a_function_that_may_read_more_than_its_arguments_is_named() {
    for (engine, query, named) in [
        (
            Engine::Postgres,
            "select query_to_xml('select 1', true, true, '')",
            vec!["query_to_xml"],
        ),
        (
            Engine::MySql,
            "select 1 from dw.t where LOAD_FILE (id) = upper(id)",
            vec!["load_file"],
        ),
        (
            Engine::Sqlite,
            "with n (i) as (select max(amount) from dw.t) select cast(i as decimal(9, 2)) from n where i in (1)",
            vec![],
        ),
    ] {
        let rule = rule(json!({"type": "sql", "query": query}));
        let reads = prepared(&rule, engine).unwrap().0;
        assert_eq!(
            Vec::from_iter(reads.functions.iter().map(|name| name.as_str())),
            named
        );
    }
}
