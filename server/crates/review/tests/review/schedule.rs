use crate::findings;

const NONE: [&str; 0] = [];
const DDL: &str = "create table a (k int) partitioned by (dt string);";

fn script(sql: &str) -> String {
    format!("day=$(date -d '-1 day' +%F); hive -e \"{sql}\"")
}

fn flow(nodes: &[(&str, &str)]) -> String {
    let node = |(name, before): &(&str, &str)| {
        format!(
            "  - {{name: {name}, type: command, dependsOn: [{before}], config: {{command: sh {name}.sh}}}}\n"
        )
    };
    format!("nodes:\n{}", String::from_iter(nodes.iter().map(node)))
}

/// `a` fills a day of the table `a`, `b` reads that day unless told otherwise, and `c` is unrelated.
fn check(flows: &[&[(&str, &str)]], more: &[(&str, &str)]) -> Vec<String> {
    let mut files = vec![
        ("ddl.sql".to_owned(), DDL.to_owned()),
        (
            "a.sh".into(),
            script("insert overwrite table a partition (dt='$day') select k from s"),
        ),
        (
            "b.sh".into(),
            script("insert into b select k from a where dt = '$day'"),
        ),
        ("c.sh".into(), script("insert into c select k from s")),
    ];
    files.retain(|(path, _)| more.iter().all(|(other, _)| other != path));
    files.extend(
        flows
            .iter()
            .zip(1..)
            .map(|(nodes, at)| (format!("{at}.flow"), flow(nodes))),
    );
    let files = files.iter().map(|(path, text)| (&**path, &**text));
    findings(&Vec::from_iter(files.chain(more.iter().copied())))
}

#[test]
fn a_reader_must_wait_for_its_writer() {
    assert_eq!(check(&[&[("a", ""), ("b", "a")]], &[]), NONE);
    assert_eq!(
        check(&[&[("a", ""), ("b", "")]], &[]),
        ["missing-dependency b.sh:1"]
    );
    assert_eq!(
        check(&[&[("b", ""), ("a", "b")]], &[]),
        ["missing-dependency b.sh:1"]
    );
    assert_eq!(
        check(&[&[("a", "")], &[("b", "")]], &[]),
        ["cross-flow-read b.sh:1"]
    );
    let sensor = [("wait.sh", "python sensor.py")];
    assert_eq!(
        check(&[&[("a", "")], &[("wait", ""), ("b", "wait")]], &sensor),
        NONE
    );
    assert_eq!(check(&[], &[]), NONE);
}

#[test]
fn a_reader_of_earlier_days_need_not() {
    let earlier = script("insert into b select k from a where dt = date_sub('$day', 1)");
    assert_eq!(
        check(&[&[("a", ""), ("b", "")]], &[("b.sh", &earlier)]),
        NONE
    );
}

#[test]
fn waiting_may_be_through_other_jobs_a_caller_or_a_declared_command() {
    let wrapper = [("all.sh", "sh a.sh; sh c.sh")];
    assert_eq!(check(&[&[("all", ""), ("b", "all")]], &wrapper), NONE);
    assert_eq!(
        check(&[&[("all", ""), ("b", "")]], &wrapper),
        ["missing-dependency b.sh:1"]
    );
    let waiting = format!(
        "ready.sh dw.a; {}",
        script("insert into b select k from a where dt = '$day'")
    );
    let declared = ("catchment.toml", "commands.'ready.sh'.waits_for = ['$1']");
    assert_eq!(
        check(
            &[&[("a", "")], &[("b", "")]],
            &[("b.sh", &waiting), declared]
        ),
        NONE
    );
}

#[test]
fn a_dependency_that_no_data_needs_is_told() {
    assert_eq!(
        check(&[&[("a", ""), ("c", "a")]], &[]),
        ["needless-dependency c.sh:1"]
    );
    // Here `b` waits for `a` through `c`.
    assert_eq!(
        check(&[&[("a", ""), ("c", "a"), ("b", "c")]], &[]),
        ["needless-dependency b.sh:1"]
    );
    let opaque = [(
        "c.sh",
        "spark-submit x.jar; hive -e 'insert into c select k from s'",
    )];
    assert_eq!(check(&[&[("a", ""), ("c", "a")]], &opaque), NONE);
}

#[test]
fn dolphinscheduler_is_checked_alike() {
    let export = |relations: &str| {
        let task = |code, name| {
            format!(
                r#"{{"code": {code}, "name": "{name}", "taskType": "SHELL", "taskParams": {{"rawScript": "sh {name}.sh"}}}}"#
            )
        };
        let tasks = format!("{}, {}", task(1, "a"), task(2, "b"));
        format!(
            r#"[{{"processDefinition": {{"name": "daily"}}, "processTaskRelationList": [{relations}], "taskDefinitionList": [{tasks}]}}]"#
        )
    };
    assert_eq!(
        check(&[], &[("ds.json", &export(""))]),
        ["missing-dependency b.sh:1"]
    );
    let linked = export(r#"{"preTaskCode": 1, "postTaskCode": 2}"#);
    assert_eq!(check(&[], &[("ds.json", &linked)]), NONE);
}
