//! Large SQL is resolved, and SQL past a limit is refused by name. Neither may stop the process.

use catchment_model::{Cause, Resolution, Summary};
use catchment_sql::{Dialect, limits};

use crate::support::resolve;

fn list(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

/// The statement after a bad one must still count.
fn before_good(sql: &str) -> Resolution {
    let resolution = resolve(
        &format!("{sql};\nINSERT INTO op SELECT a, d, e FROM u"),
        Dialect::Hive,
    );
    assert_eq!(Summary::of(&resolution.steps).columns["s.op.y"], ["s.u.d"]);
    resolution
}

fn sources_of_x(sql: &str) -> Vec<String> {
    let resolution = before_good(sql);
    assert_eq!(resolution.diagnostics, []);
    Summary::of(&resolution.steps).columns["s.o.x"].clone()
}

fn assert_refused(sql: &str, limit: usize) {
    let diagnostics = before_good(sql).diagnostics;
    let [only] = &diagnostics[..] else {
        panic!("{} diagnostics for the limit of {limit}", diagnostics.len())
    };
    assert_eq!(only.cause, Cause::LimitExceeded, "{}", only.message);
    assert!(
        only.message.contains(&format!(" {limit} ")),
        "{}",
        only.message
    );
}

#[test]
fn a_long_chain_that_ends_badly_is_a_syntax_error() {
    for link in ["a+", "a OR ", "a||"] {
        let diagnostics = before_good(&format!("SELECT {} FROM", link.repeat(35_000))).diagnostics;
        assert_eq!(
            diagnostics.iter().map(|d| d.cause).collect::<Vec<_>>(),
            [Cause::SqlSyntax]
        );
    }
}

#[test]
fn large_statements_are_resolved() {
    let chained = list(1_000, ", ", |n| {
        format!("k{} AS (SELECT a + 1 AS a FROM k{n})", n + 1)
    });
    let doubling = list(1_000, ", ", |n| {
        format!(
            "k{} AS (SELECT l.a + r.a AS a FROM k{n} l JOIN k{n} r ON l.a = r.a)",
            n + 1
        )
    });
    let columns = list(3_000, ", ", |n| format!("a + {n} AS c{n}"));
    for query in [
        format!("WITH k0 AS (SELECT a FROM t), {chained} SELECT a, 0 FROM k1000"),
        format!("WITH k0 AS (SELECT a FROM t), {doubling} SELECT a, 0 FROM k1000"),
        list(5_000, " UNION ALL ", |n| format!("SELECT a, {n} FROM t")),
        format!("SELECT c2999, 0 FROM (SELECT * FROM (SELECT {columns} FROM t) i) j"),
        format!("SELECT {}, 0 FROM t", list(20_000, " + ", |_| "a".into())),
        format!(
            "SELECT {}, 0 FROM t",
            nested("CASE WHEN a > 0 THEN 1 ELSE ", "a", " END", 300)
        ),
        format!(
            "SELECT a, 0 FROM {}",
            nested("(SELECT * FROM ", "t", ") q", limits::NESTING - 1)
        ),
    ] {
        assert_eq!(sources_of_x(&format!("INSERT INTO o {query}")), ["s.t.a"]);
    }
}

#[test]
fn nesting_is_limited() {
    for (open, close) in [("(", ")"), ("f(", ")"), ("(SELECT ", ")"), ("m[", "]")] {
        assert_refused(
            &format!("SELECT {}", nested(open, "1", close, 10_000)),
            limits::NESTING,
        );
    }
    for (open, close) in [
        ("NOT ", ""),
        ("- ", ""),
        ("CASE WHEN a THEN ", " END"),
        ("", " IS NULL"),
        ("", "[0]"),
    ] {
        assert_refused(
            &format!("SELECT {} FROM t", nested(open, "a", close, 10_000)),
            limits::EXPRESSION_DEPTH,
        );
    }
}

#[test]
fn size_is_limited() {
    assert_refused(
        &format!("SELECT '{}'", "x".repeat(limits::STATEMENT_BYTES)),
        limits::STATEMENT_BYTES,
    );
    assert_refused(
        &format!("SELECT {}1", "1+".repeat(limits::OPERATORS + 1)),
        limits::OPERATORS,
    );
    let stars = list(40, ", ", |n| {
        format!("k{} AS (SELECT *, * FROM k{n})", n + 1)
    });
    assert_refused(
        &format!("WITH k0 AS (SELECT a FROM t), {stars} SELECT * FROM k40"),
        limits::COLUMNS,
    );
}

#[test]
fn a_long_expression_counts_with_each_of_its_edges() {
    let sum = |count| {
        format!(
            "INSERT INTO o SELECT {}, 0 FROM w",
            list(count, " + ", |n| format!("c{n}"))
        )
    };
    let edges = |sql: &str| Summary::of(&before_good(sql).steps).columns["s.o.x"].len();
    let wide = format!(
        "CREATE TABLE w ({});",
        list(10_000, ", ", |n| format!("c{n} INT"))
    );
    assert_eq!(edges(&(wide.clone() + &sum(3_000))), 3_000);
    assert_refused(&(wide + &sum(10_000)), limits::EDGES);
}

#[test]
fn variables_cannot_grow_without_end() {
    let circle = before_good("SET v=${w}; SET w=${v}; INSERT INTO o SELECT * FROM ${w}");
    assert_eq!(circle.diagnostics[0].cause, Cause::UnknownVariable);
    let doubling = list(60, "", |n| format!("SET v{}=${{v{n}}}${{v{n}}};", n + 1));
    let diagnostics = before_good(&format!("SET v0=1+;{doubling} SELECT ${{v60}} 1")).diagnostics;
    assert!(diagnostics.iter().any(|d| d.cause == Cause::LimitExceeded));
}

#[test]
fn a_job_is_limited_as_a_whole() {
    let wide = format!(
        "CREATE TABLE w ({});",
        list(2_000, ", ", |n| format!("c{n} int"))
    );
    let copies = list(20_000, ";", |n| format!("CREATE TABLE w{n} LIKE w"));
    let resolution = resolve(&(wide + &copies), Dialect::Hive);
    assert_eq!(resolution.definitions.len(), limits::JOB_SIZE / 2_000 + 1);
    let [only] = &resolution.diagnostics[..] else {
        panic!("{:?}", resolution.diagnostics)
    };
    assert!(only.message.contains(&limits::JOB_SIZE.to_string()));
}

#[test]
fn only_plain_rows_of_a_long_insert_are_passed_over() {
    let insert = |rows| {
        format!(
            "INSERT INTO o VALUES {}",
            list(rows, ",", |_| "(1, 2)".into())
        )
    };
    assert_eq!(sources_of_x(&insert(limits::STATEMENT_BYTES / 6)), [""; 0]);
    let followed = resolve(&(insert(1_000) + "\nDELETE FROM u"), Dialect::TSql);
    assert_eq!(
        Vec::from_iter(Summary::of(&followed.steps).writes),
        ["s.o", "s.u"]
    );
    let calling = resolve(&(insert(1_000) + ", (1, own(2))"), Dialect::Hive);
    assert_eq!(calling.steps[0].functions, ["own"]);
}

#[test]
fn renames_of_a_staged_table_count_as_work() {
    let fills = "INSERT INTO o SELECT a, b FROM t;\n".repeat(1_000);
    let renames = list(1_000, ", ", |_| "o TO aside, aside TO o".into());
    assert_refused(&format!("{fills}RENAME TABLE {renames}"), limits::WORK);
}
