use std::sync::Arc;

use catchment_quality::lineage::*;
use jiff::civil::{Date, date};

use crate::{catalog, resolve};

const DDL: &str = "
    create table ods (id string, amount double, note string) partitioned by (dt string);
    create table dwd (id string, amount double) partitioned by (dt string);
    create table notes (note string) partitioned by (dt string);
    create table dws (total double) partitioned by (dt string);
    create table ads (total double) partitioned by (dt string);
    create table dwt (total double, today double);
    create table dwt_tmp (total double, today double);";
const LOAD: (&str, &str) = (
    "load",
    "load data inpath '/in/${date}' overwrite into table ods partition (dt='${date}')",
);
const DWD: (&str, &str) = (
    "dwd",
    "insert overwrite table dwd partition (dt='${date}') select id, amount from ods where dt='${date}'",
);
const NOTES: (&str, &str) = (
    "notes",
    "insert overwrite table notes partition (dt='${date}') select note from ods where dt='${date}'",
);
const ADS: (&str, &str) = (
    "ads",
    "insert overwrite table ads partition (dt='${date}') select total from dws where dt='${date}'",
);

fn routine((name, sql): (&str, &str)) -> Routine {
    Routine::new("p", name, &resolve(sql, &catalog(DDL)).steps)
}

fn warehouse(jobs: &[(&str, &str)]) -> Warehouse {
    Warehouse::new(jobs.iter().map(|&job| Arc::new(routine(job))).collect())
}

fn may(day: i8) -> Date {
    date(2024, 5, day)
}

fn fault(table: &str, columns: &[&str], day: i8) -> Fault {
    let columns = columns.iter().map(|column| column.to_string()).collect();
    Fault {
        table: format!("dw.{table}"),
        columns,
        from: may(day),
        to: may(day),
    }
}

/// Each job with its days, as `job 05-10..05-12`.
fn jobs(plan: &RerunPlan) -> Vec<String> {
    let range = |range: &DateRange| {
        format!(
            " {}..{}",
            range.from.strftime("%m-%d"),
            range.to.strftime("%m-%d")
        )
    };
    plan.jobs
        .iter()
        .map(|job| job.name.clone() + &job.dates.iter().map(range).collect::<String>())
        .collect()
}

fn warnings(plan: &RerunPlan) -> Vec<(RerunWarningKind, &str)> {
    plan.warnings
        .iter()
        .map(|warning| (warning.kind, warning.table.as_str()))
        .collect()
}

#[test]
fn a_window_is_rerun_for_as_long_as_it_holds_the_bad_day() {
    for (written, condition, days) in [
        (
            "'${date}'",
            "dt >= date_add('${date}', -29) and dt <= '${date}'",
            "05-10..06-08",
        ),
        ("'${date}'", "dt > date_sub('${date}', 7)", "05-10..05-16"),
        (
            "'${date}'",
            "dt between '${date-6d}' and '${date-1d}'",
            "05-11..05-16",
        ),
        (
            "'${date}'",
            "dt in ('${date}', date_sub('${date}', 7))",
            "05-10..05-10 05-17..05-17",
        ),
        (
            "'${date}'",
            "dt = '${date}' or dt = date_add('${date}', -1)",
            "05-10..05-11",
        ),
        ("'${date}'", "dt >= trunc('${date}', 'MM')", "05-10..05-31"),
        (
            "'${date}'",
            "dt >= date_format('${date}', 'yyyy-MM-01')",
            "05-10..05-31",
        ),
        (
            "'${date}'",
            "dt >= date_add(next_day('${date}', 'MO'), -7)",
            "05-10..05-12",
        ),
        (
            "'${date}'",
            "dt > add_months('${date}', -1)",
            "05-10..06-09",
        ),
        (
            "'${date}'",
            "dt >= cast('${date}' as date) - interval '2' day",
            "05-10..05-12",
        ),
        ("'${date}'", "dt = date_add('${date}', 1)", "05-09..05-09"),
        ("'${date}'", "dt >= '2020-01-01'", "05-10..06-30"),
        ("'${date}'", "substr(dt, 1, 7) = 'x'", "05-10..06-30"),
        (
            "'${date-1d}'",
            "dt >= date_add('${date-1d}', -2)",
            "05-10..05-12",
        ),
        (
            "'${hivevar:do_date}'",
            "dt >= date_add('${hivevar:do_date}', -2)",
            "05-10..05-12",
        ),
        ("${bizdate}", "dt = ${bizdate}", "05-10..05-10"),
        (
            "'2020-06-14'",
            "dt >= date_add('2020-06-14', -2) and dt <= '2020-06-14'",
            "05-10..05-12",
        ),
        (
            "'20200614'",
            "dt between '20200612' and '20200614'",
            "05-10..05-12",
        ),
    ] {
        let sql = format!(
            "insert overwrite table dws partition (dt={written}) select sum(amount) from dwd where {condition}"
        );
        let plan = warehouse(&[("dws", &sql), ADS])
            .rerun_plan(&fault("dwd", &[], 10), date(2024, 6, 30))
            .unwrap();
        assert_eq!(
            jobs(&plan),
            [format!("dws {days}"), format!("ads {days}")],
            "{condition}"
        );
    }
}

#[test]
fn the_plan_begins_with_the_load_and_leaves_out_what_uses_only_sound_columns() {
    let all = warehouse(&[NOTES, DWD, LOAD]);
    let plan = all
        .rerun_plan(&fault("ods", &["amount"], 10), may(20))
        .unwrap();
    assert_eq!(jobs(&plan), ["load 05-10..05-10", "dwd 05-10..05-10"]);
    assert_eq!(warnings(&plan), [(RerunWarningKind::SourceMoved, "dw.ods")]);
    assert_eq!(
        all.rerun_plan(&fault("ods", &[], 10), may(20))
            .unwrap()
            .jobs
            .len(),
        3
    );
}

#[test]
fn a_table_that_reads_itself_carries_the_fault_forward() {
    let staged = "insert overwrite table dwt_tmp select max(old.total) + sum(amount), sum(amount)
        from dwt old cross join dwd where dt = '${date}'";
    let published = (
        "publish",
        "insert overwrite table dwt select * from dwt_tmp",
    );
    let report = (
        "report",
        "insert overwrite table ads partition (dt='${date}') select total from dwt",
    );
    let all = warehouse(&[report, published, ("stage", staged), DWD]);
    let plan = all
        .rerun_plan(&fault("dwd", &["amount"], 10), may(13))
        .unwrap();
    assert_eq!(
        jobs(&plan)[1..],
        [
            "stage 05-10..05-13",
            "publish 05-10..05-13",
            "report 05-10..05-13"
        ]
    );
    let order: Vec<_> = plan
        .steps
        .iter()
        .map(|step| (step.job.as_str(), step.date.day()))
        .collect();
    assert_eq!(
        order[..5],
        [
            ("dwd", 10),
            ("stage", 10),
            ("publish", 10),
            ("report", 10),
            ("stage", 11)
        ]
    );
    assert!(warnings(&plan).contains(&(RerunWarningKind::ReadsItself, "dw.dwt")));

    let running = "insert overwrite table dws partition (dt='${date}') select sum(total) from (
        select total from dws where dt = date_sub('${date}', 1) union all select amount from dwd where dt = '${date}') t";
    let plan = warehouse(&[("dws", running), DWD])
        .rerun_plan(&fault("dwd", &[], 10), may(20))
        .unwrap();
    assert_eq!(jobs(&plan), ["dwd 05-10..05-10", "dws 05-10..05-20"]);
    assert_eq!(warnings(&plan), []);
}

#[test]
fn a_snapshot_is_brought_up_to_date_and_an_appended_table_is_warned_of() {
    let snapshot = (
        "snapshot",
        "insert overwrite table dwt select 0, sum(amount) from dwd where dt = '${date}'",
    );
    let appended = (
        "append",
        "insert into dws partition (dt='${date}') select amount from dwd where dt = '${date}'",
    );
    let plan = warehouse(&[snapshot, appended])
        .rerun_plan(&fault("dwd", &[], 10), may(20))
        .unwrap();
    assert!(jobs(&plan).contains(&"snapshot 05-10..05-10 05-20..05-20".into()));
    assert_eq!(
        warnings(&plan),
        [
            (RerunWarningKind::NoWriter, "dw.dwd"),
            (RerunWarningKind::Appends, "dw.dws")
        ]
    );
}

#[test]
fn a_job_that_reads_the_next_day_waits_for_it() {
    let ahead = "insert overwrite table dws partition (dt='${date}') select sum(amount) from dwd
        where dt between '${date}' and date_add('${date}', 1)";
    let plan = warehouse(&[("dws", ahead), DWD])
        .rerun_plan(&fault("ods", &[], 10), may(20))
        .unwrap();
    let order: Vec<_> = plan
        .steps
        .iter()
        .map(|step| (step.job.as_str(), step.date.day()))
        .collect();
    assert_eq!(order, [("dwd", 10), ("dws", 9), ("dws", 10)]);
}

#[test]
fn a_bad_filter_spoils_rows_and_failures_meet_at_their_earliest_ancestor() {
    let filtered = (
        "dws",
        "insert overwrite table dws partition (dt='${date}') select count(*) from dwd where amount > 0 and dt='${date}'",
    );
    let all = warehouse(&[DWD, NOTES, filtered, ADS]);
    let failed = [
        ("ads", "total", 10),
        ("notes", "note", 10),
        ("dwd", "amount", 10),
        ("ods", "amount", 10),
        ("dwd", "amount", 11),
        ("dwd", "id", 11),
    ];
    let faults = failed.map(|(table, column, day)| fault(table, &[column], day));
    let spreads = faults.each_ref().map(|fault| all.spread(fault, may(20)));
    assert_eq!(
        spreads[3].spoiled("dw.dwd", None),
        Some(Spoiled {
            rows: false,
            columns: vec!["amount"]
        })
    );
    assert!(spreads[3].spoiled("dw.ads", Some(may(10))).unwrap().rows);
    assert_eq!(spreads[3].spoiled("dw.ads", Some(may(11))), None);
    assert_eq!(spreads[3].spoiled("dw.notes", None), None);
    let bad_inputs = |job, day| spreads[3].bad_inputs(&all, &routine(job), may(day)).len();
    assert_eq!(
        [
            bad_inputs(ADS, 10),
            bad_inputs(ADS, 11),
            bad_inputs(NOTES, 10)
        ],
        [1, 0, 0]
    );

    let failures = faults.iter().zip(&spreads).map(|(fault, spread)| Failure {
        fault,
        spread,
        day: Some(fault.from),
        examines: &fault.columns,
    });
    assert_eq!(roots(&all, &Vec::from_iter(failures)), [3, 1, 3, 3, 4, 4]);
}

#[test]
fn a_job_needs_the_latest_day_that_it_reads_of_each_other_table() {
    let sql = "insert overwrite table dws partition (dt='${date-1d}') select sum(amount) from dwd cross join dwt
        where dt between '${date-7d}' and '${date-2d}';
        select * from dws; select * from notes where dt = '${date-1d}'";
    let need = |table: &str, day: Option<i8>| Need {
        table: table.into(),
        partition: day.map(|day| ("dt".into(), may(day))),
    };
    assert_eq!(
        routine(("job", sql)).needs(may(10)),
        [
            need("dw.dwd", Some(9)),
            need("dw.dwt", None),
            need("dw.notes", Some(10))
        ]
    );
}

#[test]
fn a_load_with_its_date_written_out_yields_to_the_job_that_takes_one() {
    let first_day = DWD.1.replace("${date}", "2020-06-14");
    for (all, name) in [
        (&[("setup", first_day.as_str()), DWD][..], "dwd"),
        (&[("setup", first_day.as_str())][..], "setup"),
    ] {
        let plan = warehouse(all).rerun_plan(&fault("ods", &[], 10), may(20));
        assert_eq!(jobs(&plan.unwrap()), [format!("{name} 05-10..05-10")]);
    }
}

#[test]
fn a_long_sum_in_a_partitions_value_is_no_day() {
    let mut steps = resolve(DWD.1, &catalog(DDL)).steps;
    for terms in [99, 900] {
        let value = format!("date_add('${{date}}', 1{})", "+1".repeat(terms));
        steps[0].reads[0].partitions[0][0].value = Some(value);
        let needs = Routine::new("p", "job", &steps).needs(may(10));
        assert_eq!(needs[0].partition, None);
    }
}
