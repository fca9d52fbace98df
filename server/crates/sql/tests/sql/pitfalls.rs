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
