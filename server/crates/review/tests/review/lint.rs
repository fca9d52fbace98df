use catchment_jobs::Settings;
use catchment_review::{Rule, check_settings};

use crate::{findings, warehouse};

const NONE: [&str; 0] = [];
const DDL: (&str, &str) = (
    "ddl.sql",
    "create table s (a int, b int); create table t (a int, b int);
     create table p (a int, b int) partitioned by (dt string, app string);",
);

#[test]
fn a_finding_has_a_name_a_place_a_reason_and_a_remedy() {
    let found = warehouse(&[
        DDL,
        ("job.sh", "\nhive -e '\ninsert into t select b, a from s'"),
    ])
    .lint();
    let first = &found[0];
    assert_eq!(first.rule, Rule::ShuffledColumns);
    assert_eq!(first.place.to_string(), "job.sh:3");
    assert_eq!(first.asset.as_deref(), Some("dw.t"));
    assert!(
        first.message.contains("`b` goes into the column `a`") && first.remedy.contains("order")
    );
}

#[test]
fn rules_are_switched_by_name_category_and_path() {
    let wrong = "insert into t select x from s order by a";
    let found = |toml| {
        let called = ("run.sh", "hive -f old/b.sql");
        findings(&[
            DDL,
            ("a.sql", wrong),
            ("old/b.sql", wrong),
            called,
            ("catchment.toml", toml),
        ])
    };
    assert_eq!(found("").len(), 6);
    assert_eq!(
        found(
            "lint.off = ['mistake']\n[[paths]]\nmatch = 'old'\nlint_off = ['all']\nlint_on = ['column-count']"
        ),
        ["column-count old/b.sql:1", "sort-without-limit a.sql:1"]
    );
    let refusal = check_settings(&Settings::parse("lint.off = ['colum-count']").unwrap());
    assert!(
        refusal
            .unwrap_err()
            .starts_with("colum-count is no lint rule")
    );
}

#[test]
fn a_comment_covers_its_line_its_statement_or_its_file() {
    let found = |sql| findings(&[DDL, ("a.sql", sql)]);
    assert_eq!(
        found("insert into t select x, -- catchment: ignore\ny from s"),
        ["unknown-column a.sql:2"]
    );
    assert_eq!(
        found(
            "-- catchment: ignore unknown-column: it is new\n\ninsert into t\nselect x from s;\nselect y from s"
        ),
        ["column-count a.sql:3", "unknown-column a.sql:5"]
    );
    assert_eq!(
        found("select x from s\n/* catchment: ignore-file mistake */"),
        NONE
    );
    assert_eq!(
        found("select x from s -- catchment: ignore unknwon-column").len(),
        1
    );
}

#[test]
fn two_regular_jobs_must_not_overwrite_one_partition() {
    let found = |name, first: &str, second: &str| {
        let sql = |partition| {
            format!("insert overwrite table p partition ({partition}) select a, b from s")
        };
        findings(&[DDL, ("a.sql", &sql(first)), (name, &sql(second))])
    };
    let day = "dt='${date}', app='x'";
    assert_eq!(found("b.sql", day, day), ["double-overwrite b.sql:1"]);
    assert_eq!(found("b_init.sql", day, day), NONE);
    assert_eq!(found("b.sql", day, "dt='${date}', app='y'"), NONE);
    let open = "dt='${date}', app='${app}'";
    assert_eq!(found("b.sql", open, open), NONE);
}

#[test]
fn layers_are_read_in_their_order() {
    let sql = "insert into dwd_a select k from ods_a join dim_b using (k);
        insert into dim_b select k from dwd_a;
        insert into dwd_b select k from ads_a;
        insert into ads.a select k from ods_a;
        insert into raw_a select k from mart_a;";
    assert_eq!(
        findings(&[("a.sql", sql)]),
        ["layer-direction a.sql:3", "layer-skipped a.sql:4"]
    );
    let own = ("catchment.toml", "lint.layers = ['raw', ['core', 'mart']]");
    assert_eq!(
        findings(&[("a.sql", sql), own]),
        ["layer-direction a.sql:5"]
    );
}

#[test]
fn names_follow_the_usual_convention_where_most_do_or_else_the_stated_one() {
    let ddl = |names: &[&str]| {
        String::from_iter(
            names
                .iter()
                .map(|name| format!("create table {name} (a int);\n")),
        )
    };
    let layered = ddl(&["orders", "dwd_order", "dwd_dim_a", "dwd_fact_b", "x_tmp"]);
    assert_eq!(
        findings(&[("a.sql", &layered)]),
        ["table-name a.sql:1", "table-name a.sql:2"]
    );
    let plain = ddl(&["orders", "users", "ods_a"]);
    assert_eq!(findings(&[("a.sql", &plain)]), NONE);
    let own = ("catchment.toml", "lint.names = ['*s']");
    assert_eq!(findings(&[("a.sql", &plain), own]), ["table-name a.sql:3"]);
}

#[test]
fn a_table_that_is_kept_needs_a_comment() {
    let ddl =
        "create table a (x int); create table b (x int) comment '好'; create table a_tmp (x int)";
    let found = warehouse(&[("a.sql", ddl)]).lint();
    let found: Vec<_> = found.iter().map(|finding| &finding.message).collect();
    assert_eq!(found, ["`dw.a` has no comment"]);
}

#[test]
fn a_statement_that_may_fit_a_rival_definition_is_not_called_wrong() {
    let (rival, job) = (
        ("z.sql", "create table s (x int)"),
        ("job.sql", "select x from s"),
    );
    assert_eq!(findings(&[DDL, job]), ["unknown-column job.sql:1"]);
    assert_eq!(findings(&[DDL, job, rival]), ["conflicting-ddl z.sql:1"]);
}
