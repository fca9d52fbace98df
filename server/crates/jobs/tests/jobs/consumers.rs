use crate::project;

const DDL: (&str, &str) = (
    "ddl.sql",
    "create table dw.sales (day string, city_id int, price int, tax int) location '/dw/sales'; create table dw.city (id int, name string)",
);

#[test]
fn a_chart_uses_calculated_columns_metrics_and_filters_of_a_virtual_dataset() {
    let dataset = "table_name: v\nschema: dw\nuuid: s\ndatabase_uuid: d\nsql: select * from sales where day > '{{ from_dttm }}'
columns:\n- column_name: day\n- column_name: tax\n- column_name: city_id\n- {column_name: gross, expression: price + tax}
metrics:\n- {metric_name: top, expression: MAX(price)}";
    let chart =
        "slice_name: Sales\nuuid: c\ndataset_uuid: s\nparams:\n  x_axis: day\n  metrics:\n  - top
  - {expressionType: SIMPLE, aggregate: SUM, column: {column_name: gross}, label: Total}
  adhoc_filters:\n  - {expressionType: SIMPLE, subject: city_id, operator: '==', comparator: 1}";
    let found = project(&[
        DDL,
        (
            "databases/d.yaml",
            "database_name: lake\nuuid: d\nsqlalchemy_uri: trino://bi@trino:8080/hive",
        ),
        ("datasets/s.yaml", dataset),
        ("charts/c.yaml", chart),
        (
            "dashboards/b.yaml",
            "dashboard_title: Board\nposition:\n  CHART-1: {type: CHART, meta: {uuid: c}}\n  VERSION: v2",
        ),
    ]);
    let expected = [
        "superset:sales.day <- dw.sales.day",
        "superset:sales.top <- dw.sales.price",
        "superset:sales.total <- dw.sales.price",
        "superset:sales.total <- dw.sales.tax",
    ];
    assert_eq!(found.edges(), expected, "{:?}", found.diagnostics());
    assert_eq!(
        found.flows(),
        [
            "superset:board <- superset:sales",
            "superset:sales <- dw.sales"
        ]
    );
    assert!(
        found.steps().next().unwrap().writes[0]
            .rows
            .iter()
            .any(|edge| edge.source.column == "city_id")
    );
}

#[test]
fn a_cube_finds_bare_aliased_and_full_columns_through_its_model() {
    let model = r#"{"name": "m", "fact_table": "DW.SALES", "lookups": [{"table": "DW.CITY", "join": {"primary_key": ["ID"], "foreign_key": ["CITY_ID"]}}]}"#;
    let cube = r#"{"name": "c", "model_name": "m", "dimensions": [{"name": "TOWN", "table": "DW.CITY", "derived": ["NAME"]}], "measures": [
        {"name": "N", "function": {"expression": "COUNT", "parameter": {"type": "constant", "value": "1"}}},
        {"name": "TOP", "function": {"expression": "TOP_N", "parameter": {"type": "column", "value": "PRICE", "next_parameter": {"type": "column", "value": "DW.SALES.DAY"}}}}]}"#;
    let found = project(&[DDL, ("m.json", model), ("c.json", cube)]);
    assert_eq!(
        found.edges(),
        [
            "kylin:c.top <- dw.sales.day",
            "kylin:c.top <- dw.sales.price",
            "kylin:c.town <- dw.city.name"
        ]
    );
}

#[test]
fn druid_takes_json_by_name_and_delimited_files_by_position() {
    let stream = r#"{"spec": {"ioConfig": {"topic": "log", "inputFormat": {"flattenSpec": {"fields": [{"name": "city", "expr": "$.geo.city"}]}}},
        "dataSchema": {"dataSource": "views", "timestampSpec": {"column": "ts"}, "dimensionsSpec": {"dimensions": [{"name": "place"}]},
        "transformSpec": {"transforms": [{"name": "place", "expression": "concat(city, 'x y', \"zip\")"}]}}}}"#;
    let batch = r#"{"ioConfig": {"inputSpec": {"paths": "/dw/sales/2024-05-01"}}, "dataSchema": {"dataSource": "sales",
        "parser": {"parseSpec": {"columns": ["d", "c", "p"], "timestampSpec": {"column": "d"}, "dimensionsSpec": {"dimensions": ["c"]}}},
        "metricsSpec": [{"type": "count", "name": "n"}, {"type": "longSum", "name": "total", "fieldName": "p"}]}}"#;
    let expected = [
        "druid:druid.sales.__time <- dw.sales.day",
        "druid:druid.sales.c <- dw.sales.city_id",
        "druid:druid.sales.total <- dw.sales.price",
        "druid:druid.views.__time <- kafka:log.ts",
        "druid:druid.views.place <- kafka:log.geo",
        "druid:druid.views.place <- kafka:log.zip",
    ];
    assert_eq!(
        project(&[DDL, ("stream.json", stream), ("batch.json", batch)]).edges(),
        expected
    );
}

#[test]
fn a_metric_that_a_charts_dataset_lacks_is_told() {
    let found = project(&[
        DDL,
        ("d.yaml", "uuid: d\nsqlalchemy_uri: hive://h/dw"),
        ("s.yaml", "table_name: sales\nuuid: s\ndatabase_uuid: d"),
        (
            "c.yaml",
            "slice_name: Sales\ndataset_uuid: s\nparams:\n  metric: gone",
        ),
    ]);
    assert_eq!(found.diagnostics()[0].place.to_string(), "c.yaml:4");
}
