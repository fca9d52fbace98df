use catchment_review::{Concern, Review};

use crate::{review, warehouse};

const NONE: [&str; 0] = [];
const FILES: &[(&str, &str)] = &[
    (
        "s.sql",
        "create table s (id int, amount decimal(16,2), state string, phone string, more struct<a:int,b:int>)",
    ),
    (
        "t.sql",
        "create table t (id int, total double, rows_seen int, zero int, contact string)",
    ),
    (
        "copy.sql",
        "create table copy (id int, total double, rows_seen int, zero int, contact string)",
    ),
    (
        "fill.sql",
        "insert into t select id, sum(amount * more.a), count(*), 0, md5(max(phone)) from s where state = 'paid' group by id",
    ),
    ("star.sql", "insert into copy select * from t"),
    ("view.sql", "create view v as select total from copy"),
];

/// Each edit is a file, the text to replace, and the new text. Replacing nothing gives a whole file.
fn edited(edits: &[(&str, &str, &str)]) -> Review {
    let mut files = Vec::from_iter(FILES.iter().map(|(path, text)| (*path, text.to_string())));
    for &(path, from, to) in edits {
        if from.is_empty() {
            files.retain(|file| file.0 != path);
            files.push((path, to.into()));
        } else {
            let text = &mut files.iter_mut().find(|file| file.0 == path).unwrap().1;
            assert!(text.contains(from), "{from}");
            *text = text.replace(from, to);
        }
    }
    review(&warehouse(FILES), &warehouse(&files))
}

fn told(concerns: &[Concern]) -> Vec<String> {
    concerns
        .iter()
        .map(|c| format!("{:?} {}", c.kind, c.place.file))
        .collect()
}

fn breaks(edits: &[(&str, &str, &str)]) -> Vec<String> {
    told(&edited(edits).breaks)
}

fn changes(review: &Review) -> Vec<String> {
    review
        .changes
        .iter()
        .map(|c| format!("{:?} {}", c.action, c.asset()))
        .collect()
}

#[test]
fn layout_comments_and_moved_files_report_nothing() {
    let laid_out = "-- 汇总\nINSERT INTO `t`\nSELECT id,\n  SUM(amount*more.a),\n  COUNT(*), 0, MD5(MAX(phone))\nFROM s\nWHERE state=\"paid\" GROUP BY id;";
    let found = edited(&[
        ("fill.sql", "", ""),
        ("new/fill.sql", "", laid_out),
        ("s.sql", "id int", "\nID INT comment 'x'"),
    ]);
    assert_eq!(changes(&found), NONE);
    assert!(found.breaks.is_empty() && found.warnings.is_empty() && found.reaches.is_empty());
}

#[test]
fn a_column_that_only_a_filter_uses_is_still_used() {
    let found = edited(&[("s.sql", "state string", "status string")]);
    assert_eq!(
        found.breaks[0].message,
        "`dw.s.state` is renamed to `status`, and is still used here"
    );
    assert_eq!(told(&found.breaks), ["DroppedColumn fill.sql"]);
    let mended = edited(&[
        ("s.sql", "state string", "status string"),
        ("fill.sql", "state", "status"),
    ]);
    assert_eq!(told(&mended.breaks), NONE);
}

#[test]
fn a_dropped_field_breaks_its_users() {
    assert_eq!(
        breaks(&[("s.sql", "a:int,", "")]),
        ["DroppedColumn fill.sql"]
    );
    assert_eq!(breaks(&[("s.sql", ",b:int", "")]), NONE);
}

#[test]
fn a_field_is_known_by_its_whole_path_in_any_spelling() {
    let broken = |types: [&str; 2]| {
        let [base, head] = types.map(|data_type| {
            let ddl = format!("create table s (more {data_type})");
            warehouse(&[
                ("s.sql", &*ddl),
                ("j.sql", "create table t as select more.a from s"),
            ])
        });
        told(&review(&base, &head).breaks)
    };
    let nested = "struct<a:int,b:struct<a:int,c:int>>";
    assert_eq!(
        broken([nested, "struct<b:struct<a:int,c:int>>"]),
        ["DroppedColumn j.sql"]
    );
    assert_eq!(broken([nested, "struct<a:int,b:struct<c:int>>"]), NONE);
    assert_eq!(
        broken(["row(a int, b int)", "row(b int)"]),
        ["DroppedColumn j.sql"]
    );
}

#[test]
fn a_table_goes_with_its_ddl_a_drop_or_a_rename() {
    for edit in [
        ("s.sql", "", ""),
        ("s.sql", "table s", "table s2"),
        ("v2.sql", "", "drop table s"),
        ("v2.sql", "", "alter table s rename to s2"),
    ] {
        assert_eq!(breaks(&[edit]), ["DroppedTable fill.sql"], "{edit:?}");
    }
    assert_eq!(breaks(&[("view.sql", "", "")]), NONE);
    assert_eq!(breaks(&[("s.sql", "create", "drop table s; create")]), NONE);
}

#[test]
fn counts_must_still_fit() {
    let wider = ("t.sql", "contact string", "contact string, extra int");
    assert_eq!(
        breaks(&[wider]),
        ["ColumnCount fill.sql", "ColumnCount star.sql"]
    );
    let migration = ("v2.sql", "", "alter table copy add columns (extra int)");
    assert_eq!(breaks(&[migration]), ["ColumnCount star.sql"]);
    let all = [wider, migration, ("fill.sql", " from", ", 1 from")];
    assert_eq!(breaks(&all), NONE);
}

#[test]
fn what_was_broken_before_is_no_break_of_this_change() {
    let with = |ddl, name| warehouse(&[("t.sql", ddl), (name, "insert into t select x from t")]);
    let base = with("create table t (a int, b int)", "a.sql");
    let head = with("create table t (a int, b int, c int)", "moved.sql");
    assert_eq!(told(&review(&base, &head).breaks), NONE);
}

#[test]
fn columns_shift_under_a_star_and_an_insert_by_position() {
    let swap = |file| (file, "id int, total double", "total double, id int");
    let found = edited(&[swap("copy.sql")]);
    assert_eq!(
        found.breaks[0].message,
        "by position, `dw.copy.total` now takes the value that went into `id`; 1 more column shifts"
    );
    assert_eq!(
        breaks(&[swap("copy.sql"), swap("t.sql")]),
        ["ShiftedColumns fill.sql"]
    );
    let list = (
        "fill.sql",
        "id, sum(amount * more.a)",
        "sum(amount * more.a), id",
    );
    assert_eq!(breaks(&[list]), ["ShiftedColumns fill.sql"]);
    assert_eq!(breaks(&[swap("copy.sql"), swap("t.sql"), list]), NONE);
    let constants = |file| (file, "rows_seen int, zero int", "zero int, rows_seen int");
    assert_eq!(
        breaks(&[constants("t.sql"), constants("copy.sql")]),
        ["ShiftedColumns fill.sql"]
    );
}

#[test]
fn a_column_added_in_the_middle_and_filled_at_the_end_shifts() {
    let middle = |file| (file, "zero int", "zero int, extra string");
    let edits = [
        middle("t.sql"),
        middle("copy.sql"),
        ("fill.sql", " from", ", max(state) from"),
    ];
    assert_eq!(breaks(&edits), ["ShiftedColumns fill.sql"]);
}

#[test]
fn mending_an_order_is_no_break() {
    let with = |list| warehouse(&[("t.sql", "create table t (a int, b int)"), ("j.sql", list)]);
    let (wrong, right) = (
        with("insert into t select -x b, -y a from s"),
        with("insert into t select -y a, -x b from s"),
    );
    assert_eq!(told(&review(&wrong, &right).breaks), NONE);
    assert_eq!(
        told(&review(&right, &wrong).breaks),
        ["ShiftedColumns j.sql"]
    );
}

#[test]
fn a_name_that_comes_to_mean_another_column_breaks() {
    let with = |s, u| {
        let sql = "create table t as select x from s join u on s.k = u.k";
        warehouse(&[("s.sql", s), ("u.sql", u), ("j.sql", sql)])
    };
    let (s, u) = ("create table s (k int, x int)", "create table u (k int)");
    let doubled = review(&with(s, u), &with(s, "create table u (k int, x int)"));
    assert_eq!(told(&doubled.breaks), ["AmbiguousColumn j.sql"]);
    let rebound = review(&with(s, ""), &with("create table s (k int)", ""));
    assert_eq!(told(&rebound.breaks), ["DroppedColumn j.sql"]);
}

#[test]
fn a_new_computation_reaches_downstream() {
    let found = edited(&[("fill.sql", "sum(amount", "avg(amount")]);
    assert_eq!(changes(&found), ["Recomputed dw.t.total"]);
    assert_eq!(
        found.changes[0].after.as_deref(),
        Some("avg(amount * more.a)")
    );
    let reached = found
        .reaches
        .iter()
        .map(|r| format!("{} {} {:?}", r.depth, r.dataset, r.columns));
    assert_eq!(
        Vec::from_iter(reached),
        [r#"1 dw.copy {"total"}"#, r#"2 dw.v {"total"}"#]
    );
    for (from, to) in [("'paid'", "'new'"), (", 0,", ", 1,")] {
        let found = edited(&[("fill.sql", from, to)]);
        assert_eq!(changes(&found), ["Recomputed dw.t"]);
        assert!(found.breaks.is_empty() && found.reaches[1].rows);
    }
}

#[test]
fn a_temporary_views_filter_is_that_of_its_readers() {
    let with = |day| {
        let sql = format!(
            "create temporary view w as select k from s where d > '{day}';\ncreate table t as select k from w"
        );
        warehouse(&[("j.sql", sql)])
    };
    assert_eq!(
        changes(&review(&with("2020-01-01"), &with("2021-01-01"))),
        ["Recomputed dw.t"]
    );
}

#[test]
fn warnings_break_nothing() {
    let warned = |edit| {
        let found = edited(&[edit]);
        assert_eq!(told(&found.breaks), NONE);
        told(&found.warnings)
    };
    assert_eq!(
        warned(("s.sql", "decimal(16,2)", "decimal(16,4)")),
        ["NarrowedType s.sql"]
    );
    assert_eq!(
        warned(("s.sql", "state string", "state int")),
        ["NarrowedType s.sql"]
    );
    assert_eq!(warned(("s.sql", "id int", "id bigint")), NONE);
    assert_eq!(
        warned(("fill.sql", "md5(max(phone))", "max(phone)")),
        ["SensitiveData fill.sql", "SensitiveData star.sql"]
    );
    assert_eq!(warned(("fill.sql", "", "")), ["NoLongerWritten star.sql"]);
    assert_eq!(
        warned(("x.sql", "", "select from from")),
        ["Unreadable x.sql"]
    );
}

#[test]
fn a_dropped_field_is_found_within_arrays_of_arrays() {
    for (shape, used) in [
        ("array<array<struct<@>>>", "more[0][0].a"),
        ("array<struct<l:array<struct<@>>>>", "more[0].l[0].a"),
    ] {
        let [base, head, harmless] = ["a:int,b:int", "b:int", "a:int"].map(|fields| {
            let ddl = format!("create table s (more {})", shape.replace('@', fields));
            let job = format!("create table t as select {used} as a from s");
            warehouse(&[("s.sql", &*ddl), ("j.sql", &*job)])
        });
        assert_eq!(told(&review(&base, &head).breaks), ["DroppedColumn j.sql"]);
        assert_eq!(told(&review(&base, &harmless).breaks), NONE);
    }
}
