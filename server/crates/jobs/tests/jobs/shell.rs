use catchment_jobs::Task;
use catchment_model::Cause;

use crate::project;

/// What the script hands to its clients.
#[track_caller]
fn check(script: &str, expected: &[&str]) {
    assert_eq!(project(&[("job.sh", script)]).sql(), expected);
}

#[test]
fn quotes_and_variables() {
    check(
        r#"db=dw; sql="select \`a\`, '\$.b', '\\d' from ${db}.t"; $HIVE_HOME/bin/hive -S -e "use $db;$sql""#,
        &[r"use dw;select `a`, '$.b', '\d' from dw.t"],
    );
    check(
        r#"a="x;"; a+=' y$z;'; hive -e "$a"$'\t'"${hiveconf:n}""#,
        &["x; y$z; ${hiveconf:n}"],
    );
    check(
        "hive -e \"-- a comment\nselect 1\"",
        &["-- a comment select 1"],
    );
}

#[test]
fn parameter_expansions() {
    check(
        r#"t=ods_user_full; f=/a/b.tar.gz; hive -e "${t:4} ${t:0:3} ${t#*_} ${t##*_} ${t%_*} ${t//_/-} ${t^^} ${#t} ${f##*/} ${u:-dw} ${t:+set}""#,
        &["user_full ods user_full full ods_user ods-user-full ODS_USER_FULL 13 b.tar.gz dw set"],
    );
    check(
        r#"sql_a="select 1"; name=sql_a; hive -e "${!name}"; eval hive -e \"\$$name + 1\""#,
        &["select 1", "select 1 + 1"],
    );
    check(
        r#"l=(a "b c"); l+=(d); declare -A m=([k]=v); m[j]=w; hive -e "${#l[@]} ${l[1]} ${l[*]:1} ${m[k]} ${!m[*]}""#,
        &["3 b c b c d v k j"],
    );
}

#[test]
fn dates_are_symbolic() {
    let script = r#"
        if [ -n "$1" ]; then day=$1; else day=`date -d "-1 day" +%F`; fi
        hive -e "$day ${day//-/} $(date -d "$day 7 days ago" +%Y%m%d) $(date --date='next month' +%F) $(echo $day | sed 's/-//g') $(date +%F)"
    "#;
    check(
        script,
        &["${date-1d} ${date-1d} ${date-8d} ${date+1m} ${date-1d} ${date}"],
    );
}

#[test]
fn every_branch_is_taken_and_keeps_its_values_together() {
    check(
        r#"case $1 in a|b) to=x; from=y ;; c) to=z; from=w ;; *) exit 1 ;; esac; hive -e "$to $from""#,
        &["x y", "z w"],
    );
    check(
        r#"if [ -f /flag ]; then s=one; elif ping h; then s=two; else s=three; fi; hive -e "$s""#,
        &["one", "two", "three"],
    );
    check(
        r#"case "$1" in a|b) hive -e "load $1" ;; esac"#,
        &["load a", "load b"],
    );
    check(
        r#"suffix=""; [ "$2" = test ] && suffix=_test; hive -e "dw$suffix""#,
        &["dw_test", "dw"],
    );
    check(
        r#"mode=${1:-day}; if [ $mode = day ]; then hive -e "a $mode"; else hive -e "b c"; fi"#,
        &["a day", "b c"],
    );
}

#[test]
fn a_known_condition_is_decided() {
    check(
        r#"f() { case $1 in a*) hive -e "a $1";; *) hive -e "other $1";; esac; }; f ab; f x"#,
        &["a ab", "other x"],
    );
    check(
        r#"n=2; if (( n * 2 > 3 )) && [[ $n != 1 ]]; then hive -e "big one"; else hive -e "small one"; fi; exit; hive -e "dead code""#,
        &["big one"],
    );
}

#[test]
fn functions_and_loops() {
    check(
        r#"t=outer; f() { local t=$1; shift; hive -e "$t $*"; return; hive -e no; }; f a b c; hive -e "$t 1""#,
        &["a b c", "outer 1"],
    );
    check(
        r#"sql=; for t in a b c; do hadoop fs -test -e /$t; if [[ $? = 0 ]]; then sql=$sql"load $t;"; fi; done; hive -e "$sql""#,
        &["load a;load b;load c;"],
    );
    check(
        r#"for ((i = 1; i < 3; i++)); do hive -e "t $i"; done; for i in $(seq 3 4) {5..6}; do [ $i = 4 ] && continue; hive -e "t $i"; done"#,
        &["t 1", "t 2", "t 3", "t 5", "t 6"],
    );
    check(
        "while IFS=, read -r a b; do hive -e \"$b $a\"; done <<EOF\n1,x\n2,y\nEOF\n",
        &["x 1", "y 2"],
    );
    check(
        r#"n=0; while true; do hive -e "try it" && break; n=$((n + 1)); done; hive -e "go on""#,
        &["try it", "go on"],
    );
    check(
        r#"name() { echo "dw.$1"; }; hive -e "from $(name t)""#,
        &["from dw.t"],
    );
}

#[test]
fn sql_reaches_clients_in_many_ways() {
    check(
        "t=a\nmysql -uroot shop <<-EOF\n\tselect $t\n\tEOF\nhive <<'EOF'\nselect $t\nEOF\n",
        &["select a", "select $t"],
    );
    check(
        r#"echo "select 1" | mysql; mysql <<< "select 2"; n=$(mysql -Nse "select (3)")"#,
        &["select 1", "select 2", "select (3)"],
    );
    check(
        "cat > /tmp/$$.sql <<EOF\nselect @x\nEOF\nsed -i 's/@x/1/g' /tmp/$$.sql\nsudo -u hive nohup hive -f /tmp/$$.sql &",
        &["select 1"],
    );
    check(
        r#"ssh -p 22 host "hive -e 'select 1'"; su - hive -c "beeline -e 'select 2'""#,
        &["select 1", "select 2"],
    );
    check(
        "n=$(hive <<EOF\nselect ((1 -- it's\nEOF\n)\n",
        &["select ((1 -- it's"],
    );
}

#[test]
fn a_client_chooses_dialect_source_and_schema() {
    let script = r#"
        beeline -u "jdbc:hive2://h:10000/dw;principal=p" -n me -e "select 1"
        spark-sql --master yarn --database ods -e "select 2"
        impala-shell -i h -d dm --query="select 3"
        trino --server h:8080 --catalog hive --schema ads --execute "select 4"
        mysql -h crm-db -uroot -pe shop -e "select 5"
        mysql -hfe -P9030 -Dbi -e "select 6"
        mysql -h other -e "select 7"
    "#;
    let found = project(&[
        ("job.sh", script),
        ("catchment.toml", "[sources.crm]\nhosts = 'crm-*'"),
    ]);
    let sessions = found.jobs[0].tasks.iter().map(|task| match task {
        Task::Sql(script) => format!(
            "{:?} {} {}",
            script.dialect, script.source, script.default_schema
        ),
        _ => unreachable!(),
    });
    let expected = [
        "Hive default dw",
        "Spark default ods",
        "Impala default dm",
        "Trino default ads",
        "MySql crm shop",
        "Doris doris bi",
        "MySql mysql default",
    ];
    assert_eq!(sessions.collect::<Vec<_>>(), expected);
}

#[test]
fn an_edge_points_at_the_line_where_its_expression_was_written() {
    let script = "columns=\"a + 1 as x\"\nout=$(hive \\\n  -S \\\n  -e \"create table t as select \\\n  $columns,\n  upper(b) as y\n  from s\")\n";
    let found = project(&[("job.sh", script)]);
    let columns = &found.steps().next().unwrap().writes[0].columns;
    assert_eq!(
        columns
            .iter()
            .map(|column| column.sources[0].place.line)
            .collect::<Vec<_>>(),
        [1, 6]
    );
}

#[test]
fn an_unknown_name_asks_for_its_variable_and_invents_no_table() {
    let script = (
        "job.sh",
        "db=$1\nhive -e \"create table $db.t as select a from dw.s\"",
    );
    let found = project(&[script]);
    assert_eq!(found.flows(), [""; 0]);
    let problem = found
        .diagnostics()
        .into_iter()
        .find(|problem| problem.cause == Cause::UnknownVariable)
        .unwrap();
    assert!(problem.message.contains("--var db="), "{problem:?}");
    assert_eq!(
        project(&[script, ("catchment.toml", "variables.db = 'dm'")]).flows(),
        ["dm.t <- dw.s"]
    );
}

#[test]
fn commands_before_a_syntax_error_still_count() {
    let found = project(&[(
        "job.sh",
        "hive -e 'select 1'\nif true; then\n  echo )\nfi\n",
    )]);
    assert_eq!(found.sql(), ["select 1"]);
    let problem = found.diagnostics()[0];
    assert_eq!(
        (problem.cause, problem.place.line, problem.excerpt.as_str()),
        (Cause::ShellSyntax, 3, "echo )")
    );
}

#[test]
fn the_version_ignores_dates_and_layout() {
    let version = |script: &str| project(&[("job.sh", script)]).jobs[0].version();
    let first = version(r#"hive -e "insert into t select a from s where dt = '2024-05-01'""#);
    assert_eq!(
        first,
        version("# daily\nhive -e \"INSERT INTO t\n  SELECT a FROM s WHERE dt = '2024-05-02'\"")
    );
    assert_ne!(
        first,
        version(r#"hive -e "insert into t select b from s where dt = '2024-05-01'""#)
    );
}

#[test]
fn a_scratch_table_with_the_day_in_its_name_is_followed_through() {
    let script = "d=$(date +%Y%m%d); hive -e \"create table tmp.a_$d as select k from s;
        create table t as select k from tmp.a_$d; drop table tmp.a_$d; create table log_$d (k int)\"";
    let found = project(&[("job.sh", script)]);
    assert_eq!(found.edges(), ["default.t.k <- default.s.k"]);
    assert_eq!(
        found.causes(),
        [Cause::UnknownTable, Cause::UnknownVariable]
    );
}

#[test]
fn sql_for_a_command_that_is_not_known_is_told() {
    // A space that was pasted from a web page makes one word of these two.
    let found = project(&[("job.sh", "hive\u{a0}-e 'create table t as select a from s'")]);
    assert_eq!(found.causes(), [Cause::UnsupportedShell]);
}

#[test]
fn a_filter_prints_what_the_real_one_does_or_an_unknown_value() {
    const UNKNOWN: &str = "${?}";
    for (command, printed) in [
        (r"echo a.sql | sed 's/.sql//'", "a"),
        (r"echo a.b | sed 's/\./_/g'", "a_b"),
        (r"echo users | sed 's/\r//g'", "users"),
        (r"echo users | sed 's/\s//g'", UNKNOWN),
        (r"echo users_full | sed 's/_full$//'", UNKNOWN),
        (r"echo a_b_c | sed 's/_.//'", UNKNOWN),
        (r"printf 'a_b\nc_d\n' | sed 's/_/x/'", "axb cxd"),
        (r"printf 'a_b_c\nd\n' | sed 's/_/x/'", UNKNOWN),
        (r"printf 'a\n\nb\n' | grep -v '^$'", "a b"),
        (r"printf 'ta\nat\n' | grep ^t", "ta"),
        (r"printf 'ta\ntb\n' | grep t.", UNKNOWN),
        (r"echo orders | cut -d. -f2", "orders"),
        (r"printf 'a b\tc\n' | cut -f1", "a b"),
        (r"echo 'a  b' | awk -F' ' '{print $2}'", "b"),
        (r"echo {3..1}", "3 2 1"),
        (r"date -d 2024-05-01 +%Y%m%d", "20240501"),
        (r"date -d 20240501 '+%F %T'", "2024-05-01 00:00:00"),
    ] {
        let found = project(&[("job.sh", &format!("hive -e \"use $({command})\""))]);
        assert_eq!(found.sql(), [format!("use {printed}")], "{command}");
    }
}

#[test]
fn break_and_continue_reach_as_many_loops_as_they_say() {
    for inner in ["for j in x y", "while true", "for ((j = 0; j < 2; j++))"] {
        for (leave, expected) in [
            ("break 2", &["in 1", "end"][..]),
            ("break 9", &["in 1", "end"]),
            ("continue 2", &["in 1", "in 2", "end"]),
        ] {
            check(
                &format!(
                    r#"for i in 1 2; do {inner}; do hive -e "in $i"; {leave}; done; hive -e "never"; done; hive -e "end""#
                ),
                expected,
            );
        }
    }
}
