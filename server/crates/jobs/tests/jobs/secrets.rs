use catchment_jobs::secrets::remove;

use crate::project;

const SECRET: &str = "hunter2";

#[test]
fn every_usual_form_is_masked() {
    for line in [
        "mysql -h db -uroot -phunter2 -e 'select 1'",
        "$MYSQL -h db \\\n  -p'hunter2' shop",
        "$client -u root -phunter2",
        "# beeline -u jdbc:hive2://h -n me -p hunter2",
        "sqoop import --username u \\\n --password \\\n hunter2",
        "sqoop import --password=\"a hunter2\"",
        "jdbc:mysql://db/shop?user=u&password=hunter2&useSSL=false",
        "jdbc:sqlserver://db;user=u;password=hunter2",
        "jdbc:oracle:thin:scott/hunter2@db:1521:orcl",
        "postgresql://u:p@hunter2@db/shop",
        "curl -s -u admin:hunter2 http://h",
        "curl -H 'Authorization: Bearer hunter2' http://h",
        "curl -H 'X-Api-Key: hunter2' http://h",
        "curl 'https://h/robot/send?access_token=hunter2'",
        "curl -d \"{\\\"password\\\": \\\"hunter2\\\"}\"",
        "curl -d 'user=a&pwd=hunter2'",
        "export DB_PASS=hunter2",
        "PGPASSWORD=hunter2 psql",
        "password=${1:-hunter2}",
        "password='$hunter2'",
        "db.password = hunter2",
        "  password: hunter2",
        "set fs.s3a.secret.key=hunter2;",
        "create user u identified by 'hunter2'",
        "tblproperties ('hive.sql.dbcp.password' = 'hunter2')",
        "sshpass -p hunter2 ssh h",
        "redis-cli -h h -a hunter2",
    ] {
        let masked = remove(line);
        assert!(!masked.contains(SECRET), "{masked}");
        assert_eq!(
            (masked.lines().count(), &remove(&masked)),
            (line.lines().count(), &masked)
        );
    }
}

#[test]
fn what_is_no_secret_stays() {
    for line in [
        "mkdir -p /data && mysql -P3306 -h db -p${PASS} --password-file /etc/f",
        "select password, token from t join u on t.token=u.token where pass_rate = '1' and is_pass = '1'",
        "create table t (password string comment 'hashed', token string)",
        "dir=$(pwd)",
    ] {
        assert_eq!(remove(line), line);
    }
}

#[test]
fn nothing_that_is_read_or_resolved_holds_a_secret() {
    let found = project(&[
        ("env.sh", "word=hunter2a\nother='hunter2b'\nkey=hunter2c"),
        ("job.sh", ". env.sh\nmysql -uroot -p$word -e 'select 1'\nsqoop import --connect jdbc:mysql://db/s --password \"$other\" --table t --hive-import
hive -e \"create table j (a int) tblproperties ('jdbc.password' = '$key');
-- mysql -uroot -phunter2d
create table k as select concat('jdbc:mysql://u:hunter2e@db/', a) as url from j;
selec oops 'password' = 'hunter2f'\"
curl -u me:hunter2g )"),
        ("datax.json", r#"{"job": {"content": [{"reader": {"name": "mysqlreader", "parameter": {"password": "hunter2h"}}, "writer": {"name": "streamwriter"}}]}}"#),
    ]);
    let resolutions: Vec<_> = found.resolved.iter().map(|job| &job.resolution).collect();
    let stored = serde_json::to_string(&(&found.jobs, resolutions)).unwrap();
    assert_eq!(
        stored.find(SECRET).map(|at| &stored[at - 40..at + 10]),
        None
    );
    let step = found
        .steps()
        .find(|step| step.writes.iter().any(|write| write.dataset.name == "k"))
        .unwrap();
    assert_eq!(
        (
            step.place.line,
            step.writes[0].columns[0].sources[0].source.to_string()
        ),
        (6, "default.j.a".to_owned())
    );
}

#[test]
fn a_key_in_a_paths_url_is_in_no_name() {
    let found = project(&[
        (
            "job.sh",
            "hadoop distcp s3a://id:hunter2@in/x s3a://id:hunter2@out/x\nwait.sh s3a://id:hunter2@in/x\npull.sh ftp://id:hunter2@host/x
            hive -e \"load data inpath 's3a://id:hunter2@out/x' into table t\"",
        ),
        (
            "catchment.toml",
            "[commands]\n'wait.sh' = { waits_for = ['$1'] }\n'pull.sh' = { reads = ['$1'], writes = ['u'] }",
        ),
    ]);
    assert_eq!(
        found.flows(),
        [
            "default.t <- s3://id:***@out/x",
            "default.u <- ftp://id:***@host/x",
            "s3://id:***@out/x <- s3://id:***@in/x"
        ]
    );
    assert!(!serde_json::to_string(&found.jobs).unwrap().contains(SECRET));
}
