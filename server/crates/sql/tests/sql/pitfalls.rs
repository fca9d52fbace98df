//! Faults that have been reported against other lineage tools. The answers are model-labelled.

use std::collections::BTreeMap;

use catchment_sql::{STACK_SIZE, cases};
use serde_json::Value;

#[test]
fn every_table_and_column_is_right() {
    let check = || {
        for line in include_str!("../fixtures/pitfalls.jsonl").lines() {
            let case: Value = serde_json::from_str(line).unwrap();
            let answer: Value = serde_json::from_str(&cases::answer(line)).unwrap();
            let (id, expect) = (&case["id"], &case["expect"]);
            assert_eq!(answer["reads"], expect["reads"], "{id}");
            assert_eq!(answer["writes"], expect["writes"], "{id}");
            let columns = |of: &Value| {
                serde_json::from_value::<BTreeMap<String, Vec<String>>>(of["columns"].clone())
                    .unwrap()
            };
            let mut given = columns(&answer);
            for (column, sources) in columns(expect) {
                assert_eq!(
                    given.remove(&column).unwrap_or_default(),
                    sources,
                    "{id}: {column}"
                );
            }
        }
    };
    std::thread::Builder::new()
        .stack_size(STACK_SIZE)
        .spawn(check)
        .unwrap()
        .join()
        .unwrap();
}

#[test]
fn a_truncate_that_surely_runs_empties_a_temporary_table() {
    for (between, expected) in [
        ("TRUNCATE TABLE k", &["s.u.d"][..]),
        ("TRUNCATE TABLE k PARTITION (p = 1)", &["s.t.a", "s.u.d"]),
        (
            "IF 1 > 2 THEN TRUNCATE TABLE k; END IF",
            &["s.t.a", "s.u.d"],
        ),
    ] {
        let sql = format!(
            "CREATE TEMPORARY TABLE k AS SELECT a FROM t; {between};
            INSERT INTO k SELECT d FROM u; INSERT INTO o SELECT a, 1 FROM k"
        );
        let steps = crate::support::resolve(&sql, catchment_sql::Dialect::Postgres).steps;
        assert_eq!(
            catchment_model::Summary::of(&steps).columns["s.o.x"],
            expected,
            "{between}"
        );
    }
}
