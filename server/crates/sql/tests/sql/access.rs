use catchment_sql::{Guard, accesses};

use crate::fixtures::{self, Case};
use crate::support::{TABLES, with_script};

/// The table `t` is guarded.
fn checked(case: &Case) -> Vec<String> {
    let accesses = with_script(&case.sql, case.dialect, |script| accesses(script, &*TABLES));
    let guard = Guard {
        masks: [("c".into(), "md5(c)".to_owned())].into(),
        filter: Some("a IN (SELECT id FROM allowed)".to_owned()),
        query: None,
    };
    let uses = accesses.uses.iter().map(|used| {
        format!(
            "{:?} {} ({})",
            used.operation,
            used.dataset,
            used.columns.join(", ")
        )
    });
    let doubts = accesses
        .doubts
        .iter()
        .map(|doubt| format!("doubt: {}", doubt.message));
    let rewritten = accesses
        .rewrite(|table| (table.name == "t").then(|| guard.clone()))
        .unwrap_or_else(|refusal| refusal.to_string());
    uses.chain(doubts)
        .chain((rewritten != case.sql).then_some(rewritten))
        .collect()
}

#[test]
fn uses_doubts_and_rewrites() {
    fixtures::check("access", checked);
}

#[test]
fn functions_that_reach_outside_the_engine_count_as_a_users() {
    for name in ["reflect", "reflect2", "java_method", "in_file"] {
        let sql = format!("INSERT INTO o SELECT {name}(c, 'x'), upper(c) FROM t");
        let resolution = crate::support::resolve(&sql, catchment_sql::Dialect::Hive);
        assert_eq!(resolution.steps[0].functions, [name]);
    }
}
