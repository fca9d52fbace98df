//! What must hold of any query.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use catchment_model::{Certainty, Resolution};
use catchment_sql::Dialect;

use crate::generator::{self, Query};
use crate::support::{Tables, resolve_with, tables_of};
use crate::{fixtures, support};

const SEEDS: u64 = 150;

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let ddl = generator::TABLES
        .map(|(name, columns)| format!("CREATE TABLE {name} ({} int);", columns.join(" int, ")));
    tables_of(&ddl.concat())
});

fn insert(query: &Query, sql: &str) -> String {
    let columns = &["w", "x", "y", "z"][..query.columns.len()];
    format!("INSERT INTO r ({}) {sql}", columns.join(", "))
}

/// All that a resolution says, but for the text and place of expressions.
fn edges(sql: &str) -> BTreeSet<String> {
    let resolution = resolve_with(sql, Dialect::Spark, &TABLES);
    assert!(
        resolution.is_complete(),
        "{sql}: {:?}",
        resolution.diagnostics
    );
    let [step] = &resolution.steps[..] else {
        panic!("{sql}")
    };
    let write = &step.writes[0];
    let values = write.columns.iter().flat_map(|column| {
        column.sources.iter().map(|edge| {
            format!(
                "{} <- {} {:?} {:?}",
                column.column, edge.source, edge.kind, edge.masking
            )
        })
    });
    values
        .chain([format!("{:?}", (&write.rows, &step.reads, &step.joins))])
        .collect()
}

#[test]
fn wrapping_a_query_changes_no_edge() {
    for seed in 0..SEEDS {
        let query = generator::query(seed, "x");
        let (sql, plain) = (&query.sql, edges(&insert(&query, &query.sql)));
        let wrapped = [
            format!("WITH k AS ({sql}) {}", insert(&query, "SELECT * FROM k")),
            insert(
                &query,
                &format!("SELECT {} FROM ({sql}) k", query.columns.join(", ")),
            ),
            format!(
                "CREATE TEMPORARY VIEW k AS {sql}; {}",
                insert(&query, "TABLE k")
            ),
        ];
        for other in wrapped {
            assert_eq!(edges(&other), plain, "{other}");
        }
    }
}

#[test]
fn aliases_case_and_layout_change_no_edge() {
    for seed in 0..SEEDS {
        let [first, second] = ["x", "别名"]
            .map(|prefix| generator::query(seed, prefix))
            .map(|query| insert(&query, &query.sql));
        let second = second.to_uppercase().replace(' ', " -- it's; a note\r\n\t");
        assert_eq!(edges(&first), edges(&second), "{first}");
    }
}

#[test]
fn an_edge_that_is_certain_without_schemas_is_right() {
    let certain = |resolution: Resolution| -> BTreeSet<_> {
        let columns = resolution
            .steps
            .iter()
            .flat_map(|step| &step.writes)
            .flat_map(|write| &write.columns);
        columns
            .flat_map(|column| {
                column
                    .sources
                    .iter()
                    .filter(|edge| edge.certainty == Certainty::Certain)
                    .map(|edge| (column.column.clone(), edge.source.clone()))
            })
            .collect()
    };
    let (mut found, mut all) = (0, 0);
    for seed in 0..SEEDS {
        let query = generator::query(seed, "x");
        let sql = insert(&query, &query.sql);
        let [known, unknown] = [&TABLES, &Tables::new()]
            .map(|tables| certain(resolve_with(&sql, Dialect::Spark, tables)));
        assert!(unknown.is_subset(&known), "{sql}");
        (found, all) = (found + unknown.len(), all + known.len());
    }
    assert!(
        found * 4 > all * 3,
        "only {found} of {all} edges were found"
    );
}

#[test]
fn damaged_sql_never_panics() {
    let cases: Vec<_> = ["hive", "spark", "trino", "dialects", "edges", "definitions"]
        .into_iter()
        .flat_map(fixtures::cases)
        .collect();
    let words = |at: usize| -> Vec<&str> {
        cases[at]
            .sql
            .split_inclusive([' ', '(', ')', ',', '.', '\''])
            .collect()
    };
    let mut rng = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for at in (0..cases.len()).cycle().take(3_000) {
        let (mut own, other) = (words(at), words(rng.usize(..cases.len())));
        let (cut, taken) = (rng.usize(..own.len()), rng.usize(..other.len()));
        let end = own.len().min(cut + rng.usize(..3));
        own.splice(
            cut..end,
            other[taken..].iter().copied().take(rng.usize(..3)),
        );
        refused += usize::from(!support::resolve(&own.concat(), cases[at].dialect).is_complete());
    }
    assert!((1_000..3_000).contains(&refused), "{refused}");
}
