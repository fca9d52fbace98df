use catchment_model::Cause;

use crate::project;

const MYSQL: (&str, &str) = (
    "mysql.sql",
    "use shop; create table users (id int, name text) engine=InnoDB; create table report (k int, v text) engine=InnoDB;",
);
const HIVE: (&str, &str) = (
    "hive.sql",
    "create table dw.users (uid int, nick string) partitioned by (dt string) location 'hdfs://nn/dw/users/';",
);

#[track_caller]
fn check(script: &str, expected: &[&str]) {
    let found = project(&[
        MYSQL,
        HIVE,
        (
            "job.sh",
            &script.replace(
                "CONNECT",
                "-Dmapreduce.job.queuename=q --connect 'jdbc:mysql://db:3306/shop?useSSL=false'",
            ),
        ),
    ]);
    assert_eq!(found.edges(), expected, "{:?}", found.diagnostics());
}

#[test]
fn sqoop_imports_by_position() {
    check(
        "sqoop import CONNECT --table users --target-dir /dw/users/dt=$1 -m 1",
        &[
            "dw.users.nick <- mysql:shop.users.name",
            "dw.users.uid <- mysql:shop.users.id",
        ],
    );
    check(
        "sqoop import CONNECT --table users --columns name,id --hive-import --hive-table dw.users",
        &[
            "dw.users.nick <- mysql:shop.users.id",
            "dw.users.uid <- mysql:shop.users.name",
        ],
    );
    check(
        "sqoop import CONNECT --table users --hive-import --hive-database ods",
        &[
            "ods.users.id <- mysql:shop.users.id",
            "ods.users.name <- mysql:shop.users.name",
        ],
    );
}

#[test]
fn columns_cross_a_staging_folder_into_load_data() {
    let found = project(&[
        MYSQL,
        HIVE,
        (
            "a_load.sh",
            "hive -e \"load data inpath '/stage/users/$(date +%F)' into table dw.users partition (dt = 'x')\"",
        ),
        (
            "b_import.sh",
            "sqoop import --connect jdbc:mysql://db/shop --query 'select id, md5(name) h from users where $CONDITIONS' --target-dir /stage/users/2024-05-01",
        ),
    ]);
    let expected = [
        "/stage/users.h <- mysql:shop.users.name",
        "/stage/users.id <- mysql:shop.users.id",
        "dw.users.nick <- /stage/users.h",
        "dw.users.uid <- /stage/users.id",
    ];
    assert_eq!(found.edges(), expected);
}

#[test]
fn sqoop_exports_a_folder_by_position_and_hcatalog_by_name() {
    check(
        "sqoop export CONNECT --table report --export-dir /dw/users/dt=1/*",
        &[
            "mysql:shop.report.k <- dw.users.uid",
            "mysql:shop.report.v <- dw.users.nick",
        ],
    );
    check(
        "sqoop export CONNECT --table other --hcatalog-database dw --hcatalog-table users --columns nick,dt",
        &[
            "mysql:shop.other.dt <- dw.users.dt",
            "mysql:shop.other.nick <- dw.users.nick",
        ],
    );
}

#[test]
fn a_managed_tables_folder_is_the_table_and_unknown_columns_are_not_guessed() {
    let found = project(&[
        MYSQL,
        (
            "job.sh",
            "sqoop export --connect jdbc:mysql://db/shop --table report --export-dir /user/hive/warehouse/dm.db/sales/dt=1",
        ),
    ]);
    assert_eq!(found.flows(), ["mysql:shop.report <- dm.sales"]);
    assert_eq!(
        (found.edges().len(), found.causes()),
        (0, vec![Cause::UnknownTable])
    );
}

#[test]
fn a_directory_that_is_written_meets_its_table_or_its_reader() {
    check(
        "hive -e \"insert overwrite directory '/dw/users/dt=1' select 1, uid from dw.users\"",
        &["dw.users.nick <- dw.users.uid"],
    );
    check(
        "hive -e \"insert overwrite directory '/tmp/out' select nick, 1 one from dw.users\"\nsqoop export CONNECT --table report --export-dir /tmp/out",
        &[
            "/tmp/out.nick <- dw.users.nick",
            "mysql:shop.report.k <- /tmp/out.nick",
            "mysql:shop.report.v <- /tmp/out.one",
        ],
    );
}

#[test]
fn datax_takes_its_callers_variables() {
    let export = r#"{"job": {"setting": {"speed": {"channel": ${n}}}, "content": [{
        "reader": {"name": "hdfsreader", "parameter": {"path": "${dir}", "column": [{"index": 1, "type": "string"}, {"value": "x", "type": "string"}]}},
        "writer": {"name": "mysqlwriter", "parameter": {"column": ["v", "k"], "connection": [{"jdbcUrl": "jdbc:mysql://db/shop", "table": ["report"]}]}}}]}}"#;
    let import = r#"{"job": {"content": [{
        "reader": {"name": "mysqlreader", "parameter": {"column": ["id", "upper(name)"], "connection": [{"jdbcUrl": ["jdbc:mysql://db/shop"], "table": ["users"]}]}},
        "writer": {"name": "hdfswriter", "parameter": {"path": "/dw/users/dt=${day}", "column": [{"name": "a", "type": "int"}, {"name": "b", "type": "string"}]}}}]}}"#;
    let found = project(&[
        MYSQL,
        HIVE,
        ("datax/export.json", export),
        ("datax/import.json", import),
        (
            "job.sh",
            "python $DATAX/bin/datax.py -p\"-Ddir=/dw/users/dt=1\" /opt/datax/export.json",
        ),
    ]);
    assert_eq!(
        found.edges(),
        [
            "dw.users.nick <- mysql:shop.users.name",
            "dw.users.uid <- mysql:shop.users.id",
            "mysql:shop.report.v <- dw.users.nick"
        ]
    );
    assert_eq!(
        found.names(),
        ["datax/import.json", "hive.sql", "job.sh", "mysql.sql"]
    );
}

#[test]
fn streams_flow_from_mysql_through_kafka_to_a_table() {
    let flume = "a.sources = r\na.channels = c\na.sinks = k\na.sources.r.type = org.apache.flume.source.kafka.KafkaSource\na.sources.r.kafka.topics = shop_users\na.sources.r.channels = c\na.channels.c.type = file\na.sinks.k.type = hdfs\na.sinks.k.hdfs.path = /dw/users/dt=%Y-%m-%d\na.sinks.k.channel = c";
    let maxwell = "producer=kafka\nkafka_topic=%{database}_%{table}\nfilter=exclude: *.*, include: shop.users";
    let canal = "canal.instance.filter.regex=shop\\\\.report,crm\\\\..*\ncanal.mq.topic=changes";
    let found = project(&[
        HIVE,
        ("flume.conf", flume),
        ("config.properties", maxwell),
        ("instance.properties", canal),
    ]);
    assert_eq!(
        found.flows(),
        [
            "dw.users <- kafka:shop_users",
            "kafka:changes <- mysql:shop.report",
            "kafka:shop_users <- mysql:shop.users"
        ]
    );
    assert_eq!(found.causes(), [Cause::OpaqueCode]);
}

#[test]
fn hbase_cells_map_to_hive_columns_both_ways() {
    let ddl = "create external table dw.profile (id string, age int) stored by 'org.apache.hadoop.hive.hbase.HBaseStorageHandler'
        with serdeproperties ('hbase.columns.mapping' = ':key,info:age#b') tblproperties ('hbase.table.name' = 'app:profile')";
    let edges = project(&[
        HIVE,
        ("ddl.sql", ddl),
        (
            "fill.sql",
            "insert into dw.profile select nick, uid from dw.users",
        ),
    ])
    .edges();
    for edge in [
        "dw.profile.age <- hbase:app.profile.info:age",
        "hbase:app.profile.:key <- dw.users.nick",
    ] {
        assert!(edges.iter().any(|found| found == edge), "{edges:?}");
    }
}

#[test]
fn doris_loads_read_a_tables_folder() {
    let load = "mysql -h fe -P 9030 -Dbi -e \"create table bi.u (a int, b string) engine=olap distributed by hash(a);
        load label bi.l (data infile('hdfs://nn/dw/users/*') into table u) with hdfs ('k' = 'v')\"";
    check(
        load,
        &[
            "doris:bi.u.a <- dw.users.uid",
            "doris:bi.u.b <- dw.users.nick",
        ],
    );
}

#[test]
fn beside_a_star_whose_columns_are_not_known_nothing_has_a_position() {
    let found = project(&[
        (
            "t.sql",
            "create table t (a int, b int, c int) location '/t'",
        ),
        (
            "in.sh",
            "sqoop import --connect jdbc:mysql://h/db --query 'select *, x from s' --target-dir /t",
        ),
        (
            "copy.sql",
            "insert overwrite directory '/t' select *, y from u",
        ),
    ]);
    assert_eq!(
        found.flows(),
        ["default.t <- default.u", "default.t <- mysql:db.s"]
    );
    assert!(found.edges().is_empty(), "{:?}", found.edges());
    assert_eq!(
        found
            .causes()
            .iter()
            .filter(|c| **c != Cause::UnknownTable)
            .count(),
        0
    );
}

#[test]
fn a_datax_query_may_span_lines() {
    let job = r#"{"job": {"content": [{
        "reader": {"name": "mysqlreader", "parameter": {"connection": [{"jdbcUrl": ["jdbc:mysql://h/shop"], "querySql": ["select id -- key
            from users"]}]}},
        "writer": {"name": "mysqlwriter", "parameter": {"column": ["k"], "connection": [{"jdbcUrl": "jdbc:mysql://h/shop", "table": ["report"]}]}}}]}}"#;
    let found = project(&[MYSQL, ("copy.json", job)]);
    assert_eq!(
        found.edges(),
        ["mysql:shop.report.k <- mysql:shop.users.id"]
    );
}

#[test]
fn a_datax_variable_needs_no_braces_and_invents_no_table() {
    let job = (
        "copy.json",
        r#"{"job": {"setting": {"speed": {"channel": $n}}, "content": [{
        "reader": {"name": "mysqlreader", "parameter": {"column": ["id"], "connection": [{"jdbcUrl": ["jdbc:mysql://h/shop"], "table": ["v$users"]}]}},
        "writer": {"name": "mysqlwriter", "parameter": {"column": ["k"], "connection": [{"jdbcUrl": "jdbc:mysql://h/shop", "table": ["$db.t$part"]}]}}}]}}"#,
    );
    let alone = project(&[job]);
    assert_eq!(
        (alone.flows().len(), alone.causes()),
        (0, vec![Cause::UnknownVariable])
    );
    let caller = ("run.sh", "datax.py -p '-Ddb=ods -Dpart=1' copy.json");
    assert_eq!(
        project(&[job, caller]).flows(),
        ["mysql:ods.t1 <- mysql:shop.v$users"]
    );
}

#[test]
fn hadoop_copies_every_source_and_no_option() {
    let script = "hadoop fs -cp -f /a /b /one\nhadoop fs -mv -f /two
        hadoop distcp -m 10 -log /logs -update /c /d /three\nhadoop distcp -m 10 -f /list /four";
    assert_eq!(
        project(&[("job.sh", script)]).flows(),
        ["/one <- /a", "/one <- /b", "/three <- /c", "/three <- /d"]
    );
}
