//! Backups, and the move between databases.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use sqlx::{AssertSqlSafe, Connection, SqliteConnection};
use tempfile::TempDir;

use crate::audit::assert_chained;
use crate::consistency::assert_same;
use crate::database::Postgres;
use crate::harness::{
    PASSWORD, Process, Server, assert_fails, block_on, catchment, each, load_orders, tool,
};

fn back_up(server: &Server, file: &Path) {
    let output = server.tool("backup").arg(file).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_backup_that_is_made_during_writes_holds_one_whole_revision() {
    let (server, folder) = (Server::start(), TempDir::new().unwrap());
    let (file, is_done) = (folder.path().join("backup"), AtomicBool::new(false));
    load_orders(&server);
    let token = server.with_role("viewer").token.unwrap();
    let before = server.get("/api/v1/summary")["revision"].as_i64().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for count in (0..100).take_while(|_| !is_done.load(Ordering::Relaxed)) {
                let sql = format!("create table t{count} as select id from dwd_order");
                server.submit(&count.to_string(), &sql);
            }
        });
        back_up(&server, &file);
        is_done.store(true, Ordering::Relaxed);
    });

    let restored = Server::restored(&file);
    let revision = assert_chained(&restored);
    assert!(revision >= before);
    let (datasets, as_of) = (restored.datasets(), format!("&as_of={revision}"));
    assert_eq!(datasets.len() as i64, 3 + revision - before);
    assert_eq!(
        restored.snapshot(&datasets, ""),
        server.snapshot(&datasets, &as_of)
    );
    let hits = restored.with_token(&token).get("/api/v1/search?q=代码")["hits"].take();
    assert_eq!(each(&hits, "name"), ["dw.ads_total"]);
    assert_eq!(
        restored.submit("next", "create table n (a int)")["revision"],
        revision + 1
    );
}

/// Every row as text, after the name of its table. The instance is new after a restore.
fn rows(file: &Path) -> Vec<String> {
    block_on(async {
        let url = format!("sqlite://{}", file.display());
        let db = &mut SqliteConnection::connect(&url).await.unwrap();
        let queries = sqlx::query_scalar::<_, String>(
            "SELECT 'SELECT ' || quote(t.name) || ' || ' \
                || group_concat('quote(\"' || c.name || '\")', ' || '','' || ') || ' FROM ' || t.name \
            FROM sqlite_schema t, pragma_table_info(t.name) c \
            WHERE t.type = 'table' AND t.name <> '_sqlx_migrations' \
            AND (t.name, c.name) <> ('head', 'instance') \
            GROUP BY t.name",
        );
        let mut rows = Vec::new();
        for query in queries.fetch_all(&mut *db).await.unwrap() {
            let query = sqlx::query_scalar::<_, String>(AssertSqlSafe(query));
            rows.extend(query.fetch_all(&mut *db).await.unwrap());
        }
        rows.sort();
        rows
    })
}

#[test]
fn the_demo_moves_to_another_database_and_back_with_every_row() {
    let folder = TempDir::new().unwrap();
    let [data, first, second] = ["data", "first", "second"].map(|name| folder.path().join(name));
    let mut demo = catchment();
    demo.args(["demo", "--listen", "127.0.0.1:0", "--data"]);
    Process::start(demo.arg(&data).env("CATCHMENT_ADMIN_PASSWORD", PASSWORD));
    let mut backup = catchment();
    backup.arg("backup").arg(&first).arg("--data").arg(&data);
    assert!(backup.output().unwrap().status.success());

    // No server runs in between, since it would add rows of its own.
    let postgres = Postgres::create();
    for (command, file) in [("restore", &first), ("backup", &second)] {
        let mut command = tool(command, &folder.path().join("moved"), postgres.as_ref());
        let output = command.arg(file).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    }
    let (original, copied) = (rows(&first), rows(&second));
    assert!(original.len() > 500);
    assert_eq!(original.len(), copied.len());
    for (original, copied) in original.iter().zip(&copied) {
        assert_eq!(original, copied);
    }
}

#[test]
fn nothing_is_overwritten_and_a_damaged_backup_is_refused() {
    let (mut server, folder) = (Server::start(), TempDir::new().unwrap());
    let [file, cut, data] = ["backup", "cut", "data"].map(|name| folder.path().join(name));
    load_orders(&server);
    back_up(&server, &file);
    assert_fails(server.tool("backup").arg(&file), "exists already");
    assert_fails(server.tool("restore").arg(&file), "another process");
    server.kill();
    assert_fails(server.tool("restore").arg(&file), "restore to a new");
    server.restart();
    assert_same(&server, &Server::restored(&file));

    let run = |command, file: &Path, cause| {
        assert_fails(
            catchment().arg(command).arg(file).arg("--data").arg(&data),
            cause,
        )
    };
    run("backup", &cut, "there is no");
    let bytes = fs::read(&file).unwrap();
    for damaged in [&bytes[..bytes.len() / 2], b"", b"some text"] {
        fs::write(&cut, damaged).unwrap();
        run("restore", &cut, "not a whole backup");
    }
    assert_eq!(fs::read_dir(&data).unwrap().count(), 1, "only the lock");
}

#[test]
fn verifying_an_empty_database_is_refused_and_leaves_it_empty() {
    let (postgres, data) = (Postgres::create(), TempDir::new().unwrap());
    std::fs::write(data.path().join("catchment.db"), "").unwrap();
    for _ in 0..2 {
        let mut verify = tool("audit", data.path(), postgres.as_ref());
        assert_fails(verify.arg("verify"), "holds no catalog");
    }
}
