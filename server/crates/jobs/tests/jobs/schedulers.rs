use catchment_model::Cause;
use serde_json::json;

use crate::project;

const ODS: (&str, &str) = (
    "ods/run.sh",
    "hive -e 'create table ods.t as select a from src.t'",
);
const DWD: (&str, &str) = (
    "dwd/run.sh",
    "hive -e 'create table dwd.t as select a from ods.t'",
);

#[test]
fn an_azkaban_node_that_starts_a_script_is_that_scripts_job() {
    let flow = "config:\n  db: ads\nnodes:
  - name: first
    type: command
    config:
      command: sh /opt/etl/ods/run.sh ${dt}
  - name: gate
    type: noop
    dependsOn: [first]
  - name: inner
    type: flow
    dependsOn: [gate]
    nodes:
      - name: second
        type: command
        config:
          command: sh /opt/etl/dwd/run.sh
  - name: last
    type: command
    dependsOn: [inner]
    config:
      command: hive -e 'create table ${db}.t as select a from dwd.t'
";
    let found = project(&[ODS, DWD, ("daily.flow", flow)]);
    assert_eq!(
        found.names(),
        ["daily.flow/last", "dwd/run.sh", "ods/run.sh"]
    );
    assert_eq!(found.job("dwd/run.sh").aliases, ["daily/second"]);
    assert_eq!(found.job("dwd/run.sh").depends_on, ["ods/run.sh"]);
    assert_eq!(found.job("daily.flow/last").depends_on, ["dwd/run.sh"]);
    assert_eq!(found.flows()[0], "ads.t <- dwd.t");
    assert_eq!(found.steps().next().unwrap().place.line, 23);
}

#[test]
fn azkaban_job_files_share_their_folders_properties() {
    let found = project(&[
        ODS,
        ("ods/load.job", "type=command\ncommand=bash run.sh"),
        ("common.properties", "db=dm"),
        (
            "dm/copy.job",
            "type=command\ndependencies=load\ncommand=echo start\ncommand.1=hive -d db=${db} \\\n  -f copy.hql",
        ),
        ("dm/copy.hql", "create table ${db}.t as select a from ods.t"),
    ]);
    assert_eq!(found.job("dm/copy.job").depends_on, ["ods/run.sh"]);
    assert_eq!(found.flows(), ["dm.t <- ods.t", "ods.t <- src.t"]);
}

#[test]
fn a_broken_flow_is_an_error_with_its_line() {
    let found = project(&[("a.flow", "nodes:\n  - name: a\n type: x\n")]);
    assert_eq!(
        (found.causes(), found.diagnostics()[0].place.line),
        (vec![Cause::UnreadableFile], 3)
    );
}

#[test]
fn dolphinscheduler_tasks_have_dependencies_and_dates() {
    for word in ["process", "workflow"] {
        let export = json!([{
            format!("{word}Definition"): {"code": 1, "name": "daily", "globalParams": r#"[{"prop": "dt", "value": "$[yyyy-MM-dd-1]"}]"#},
            format!("{word}TaskRelationList"): [{"preTaskCode": 0, "postTaskCode": 10}, {"preTaskCode": 10, "postTaskCode": 11}],
            "taskDefinitionList": [
                {"code": 10, "name": "ods", "taskType": "SHELL", "taskParams": {"rawScript": "ods/run.sh ${dt}"}},
                {"code": 11, "name": "dwd", "taskType": "SQL", "taskParams": {"type": "HIVE", "datasource": 3, "sql": "select '${dt}', ${system.biz.curdate}, $[add_months(yyyyMMdd,-2)]"}},
                {"code": 12, "name": "in", "taskType": "SQOOP", "taskParams": {"jobType": "TEMPLATE", "sourceType": "MYSQL", "targetType": "HIVE",
                    "sourceParams": r#"{"srcDatasource": 4, "srcTable": "users", "srcQueryType": "0", "srcColumns": "id"}"#,
                    "targetParams": r#"{"hiveDatabase": "src", "hiveTable": "users"}"#}},
            ],
        }]);
        let found = project(&[
            ODS,
            ("ds.json", &export.to_string()),
            (
                "catchment.toml",
                "sources.crm = { hosts = '4', default_schema = 'shop' }",
            ),
        ]);
        assert_eq!(found.job("ds.json/daily/dwd").depends_on, ["ods/run.sh"]);
        assert_eq!(found.job("ods/run.sh").aliases, ["daily/ods"]);
        assert_eq!(found.sql()[0], "select '${date-1d}', ${date}, ${date-2m}");
        assert!(
            found
                .edges()
                .contains(&"src.users.id <- crm:shop.users.id".to_owned())
        );
    }
}

#[test]
fn dbt_models_are_jobs() {
    let manifest = json!({
        "metadata": {"dbt_schema_version": "https://schemas.getdbt.com/dbt/manifest/v12.json", "adapter_type": "spark"},
        "nodes": {
            "model.p.stg": {"resource_type": "model", "schema": "dw", "alias": "stg", "config": {"materialized": "view"}, "compiled_code": "select id as k from raw.users"},
            "model.p.mart": {"resource_type": "model", "schema": "dw", "alias": "mart", "compiled_code": "select * from dw.stg", "depends_on": {"nodes": ["model.p.stg"]}},
            "model.p.py": {"resource_type": "model", "schema": "dw", "name": "py", "language": "python", "depends_on": {"nodes": ["model.p.mart"]}},
            "test.p.t": {"resource_type": "test", "compiled_code": "select 1"},
        },
    });
    let found = project(&[("manifest.json", &manifest.to_string())]);
    assert_eq!(
        found.edges(),
        ["dw.mart.k <- dw.stg.k", "dw.stg.k <- raw.users.id"]
    );
    assert_eq!(found.flows()[1], "dw.py <- dw.mart");
    assert_eq!(
        found.job("manifest.json/model.p.mart").depends_on,
        ["manifest.json/model.p.stg"]
    );
}

#[test]
fn azkaban_fills_in_any_number_of_parameters_and_those_inside_them() {
    let given: String = (0..40).map(|n| format!("p{n}={n}\n")).collect();
    let used: String = (0..40).map(|n| format!("${{p{n}}}")).collect();
    let job = format!(
        "type=hive\n{given}own=x${{own}}\nhive.query=select ${{own}}, {used}, ${{day}}
        day=${{azkaban.flow.start.year}}${{azkaban.flow.start.month}}${{azkaban.flow.start.day}}"
    );
    let filled: String = (0..40).map(|n| n.to_string()).collect();
    assert_eq!(
        project(&[("a.job", &job)]).sql(),
        [format!("select ${{own}}, {filled}, ${{date}}")]
    );
}
