//! Each fault is survived, or refused with its cause. The ignored tests are slow, or need Linux or
//! a PostgreSQL server to themselves: CONTRIBUTING.md has their command.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;

use crate::audit::assert_chained;
use crate::consistency::assert_same;
use crate::harness::{Api, PASSWORD, Process, Server, assert_fails, each, eventually, load_orders};

const ORIGIN: &str = "create table origin (x int)";
const WRITERS: [&str; 4] = ["north", "east", "south", "west"];

/// The last version that each writer knows to be stored.
type Versions = BTreeMap<&'static str, u32>;
/// What becomes of a file's bytes. None removes it.
type Damage = fn(Vec<u8>) -> Option<Vec<u8>>;

/// Each writer has one job, and sends versions of it. Both of its tables show the version.
fn version(writer: &str, number: u32) -> String {
    format!(
        "create table dw.{writer}_a as select x as v{number} from dw.origin;
         create table dw.{writer}_b as select v{number} from dw.{writer}_a"
    )
}

/// Has all writers send new versions until `fault` has stopped them, and notes those acknowledged.
fn write_during(api: &Api, versions: &mut Versions, fault: impl FnOnce()) {
    let (sender, acknowledged) = mpsc::channel();
    let first = std::thread::scope(|scope| {
        for (&writer, &last) in &*versions {
            let sender = sender.clone();
            scope.spawn(move || {
                for number in last + 1.. {
                    let body = json!({"name": writer, "sql": version(writer, number)}).to_string();
                    match api.send(api.request("POST", "/api/v1/jobs"), body.as_bytes()) {
                        Ok(reply) if reply.status == 200 => sender.send((writer, number)).unwrap(),
                        Ok(reply) => return reply.refused(503, "database"),
                        Err(_) => return,
                    }
                }
            });
        }
        let first = acknowledged.recv_timeout(Duration::from_secs(60));
        fault();
        first.unwrap()
    });
    versions.extend([first].into_iter().chain(acknowledged.try_iter()));
}

/// Each job is whole in graph and index, at its last acknowledged version or the one on its way.
fn assert_whole(api: &Api, versions: &mut Versions) {
    // A write brings its caller up to date.
    api.submit("origin", ORIGIN);
    for (writer, number) in versions {
        let job = api.get(&format!("/api/v1/jobs/default/{writer}"));
        let stored = job["version"].as_u64().unwrap() as u32;
        assert!(
            [*number, *number + 1].contains(&stored),
            "{writer}: {stored}, not {number}"
        );
        *number = stored;
        assert_eq!(job["files"][0]["text"], version(writer, stored));
        let [a, b] = ["a", "b"].map(|table| format!("dw.{writer}_{table}.v{stored}"));
        let mut edges = vec![format!("dw.origin.x > {a}"), format!("{a} > {b}")];
        edges.sort();
        assert_eq!(api.edges(&b), edges);
        let found = api.get(&format!("/api/v1/search?q={writer} v{stored}"));
        assert_eq!(
            (&found["total"], &found["has_typo"]),
            (&json!(2), &json!(false))
        );
    }
}

fn first_versions(api: &Api) -> Versions {
    api.submit("origin", ORIGIN);
    for writer in WRITERS {
        api.submit(writer, &version(writer, 1));
    }
    WRITERS.map(|writer| (writer, 1)).into()
}

fn assert_equals_a_rebuild(api: &Api, versions: &Versions) {
    let writes: u32 = versions.values().sum();
    assert_eq!(assert_chained(api), 2 + i64::from(writes));
    let rebuilt = Server::start();
    rebuilt.submit("origin", ORIGIN);
    for (writer, &number) in versions {
        rebuilt.submit(writer, &version(writer, number));
    }
    assert_same(api, &rebuilt);
}

fn kill_under_writes(rounds: u32) {
    let (mut server, mut random) = (Server::start(), fastrand::Rng::with_seed(1));
    let mut versions = first_versions(&server);
    for _ in 0..rounds {
        // The index commits every 200 ms, so some kills fall into that too.
        let delay = Duration::from_micros(random.u64(0..300_000));
        write_during(&Api::clone(&server), &mut versions, || {
            std::thread::sleep(delay);
            server.kill();
        });
        server.restart();
        assert_whole(&server, &mut versions);
    }
    assert_equals_a_rebuild(&server, &versions);
}

#[test]
fn all_that_was_acknowledged_is_there_after_kill_9() {
    kill_under_writes(3);
}

#[test]
#[ignore = "slow"]
fn all_that_was_acknowledged_is_there_after_200_kills() {
    kill_under_writes(200);
}

#[test]
fn a_replica_that_is_killed_leaves_the_other_whole() {
    let survivor = Server::start();
    let Some(mut victim) = survivor.replica() else {
        return;
    };
    let mut versions = first_versions(&survivor);
    for _ in 0..3 {
        write_during(&Api::clone(&victim), &mut versions, || victim.kill());
        // It waits for the head, so a commit that was on its way has ended.
        survivor.submit("origin", ORIGIN);
        victim.restart();
        assert_whole(&victim, &mut versions);
    }
    assert_equals_a_rebuild(&victim, &versions);
    eventually(|| survivor.get("/api/v1/search?q=") == victim.get("/api/v1/search?q="));
    assert_equals_a_rebuild(&survivor, &versions);
}

#[test]
#[ignore = "stops the PostgreSQL server"]
fn a_crash_and_restart_of_postgres_is_survived() {
    let Ok(pg_ctl) = std::env::var("CATCHMENT_TEST_PG_CTL") else {
        return;
    };
    let run = |arguments: &[&str]| {
        assert!(
            Command::new(&pg_ctl)
                .args(arguments)
                .status()
                .unwrap()
                .success()
        )
    };
    let server = Server::start();
    let mut versions = first_versions(&server);
    for mode in ["fast", "immediate"] {
        write_during(&Api::clone(&server), &mut versions, || {
            run(&["stop", "-m", mode])
        });
        server.try_get("/readyz").refused(503, "database");
        run(&["start"]);
        eventually(|| server.try_get("/readyz").status == 200);
        assert_whole(&server, &mut versions);
    }
    assert_equals_a_rebuild(&server, &versions);
}

#[test]
#[ignore = "mounts a small file system, in a namespace of its own"]
fn a_full_disk_refuses_writes_until_there_is_room_again() {
    let folder = tempfile::TempDir::new().unwrap();
    let script = r#"mount -t tmpfs -o size=32m none "$1" && exec "$2" serve --data "$1" --listen 127.0.0.1:0"#;
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", script, "sh"]);
    command
        .arg(folder.path())
        .arg(env!("CARGO_BIN_EXE_catchment"));
    let process = Process::start(
        command
            .env_remove("CATCHMENT_DATABASE")
            .env("CATCHMENT_ADMIN_PASSWORD", PASSWORD),
    );
    let api = Api::anonymous(&process.url).sign_in("admin", PASSWORD);
    let mut versions = first_versions(&api);

    let ballast = format!(
        "/proc/{}/root{}/ballast",
        process.child.id(),
        folder.path().display()
    );
    write_during(&api, &mut versions, || {
        fs::write(&ballast, vec![1; 32 << 20]).unwrap_err();
    });
    api.try_get("/api/v1/search?q=north")
        .refused(503, "search index cannot be written");
    assert_eq!(api.edges("dw.north_b").len(), 2);

    fs::remove_file(&ballast).unwrap();
    eventually(|| api.try_get("/api/v1/search?q=north").status == 200);
    assert_whole(&api, &mut versions);
    assert_equals_a_rebuild(&api, &versions);
}

fn index_files(server: &Server) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(server.data.path().join("search"));
    let paths = entries.into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).collect()
}

#[test]
fn an_index_that_is_lost_or_damaged_is_built_again() {
    let mut server = Server::start();
    load_orders(&server);
    let expected = server.get("/api/v1/search?q=total");
    assert_eq!(each(&expected["hits"], "name"), ["dw.ads_total"]);
    let damages: [(&str, Damage); 5] = [
        ("", |_| None),
        (".term", |_| None),
        (".idx", |bytes| Some(bytes[..bytes.len() / 2].into())),
        (".store", |mut bytes| {
            bytes[10] ^= 1;
            Some(bytes)
        }),
        (".json", |_| Some(b"{".into())),
    ];
    for (ending, damage) in damages {
        server.kill();
        let mut files = index_files(&server);
        files.retain(|file| file.to_str().unwrap().ends_with(ending));
        assert!(!files.is_empty(), "{ending}");
        for file in files {
            match damage(fs::read(&file).unwrap()) {
                Some(bytes) => fs::write(file, bytes).unwrap(),
                None => fs::remove_file(file).unwrap(),
            }
        }
        server.restart();
        assert_eq!(server.get("/api/v1/search?q=total"), expected, "{ending}");
    }
}

#[test]
fn an_index_that_is_deleted_while_serving_makes_the_server_not_ready() {
    let mut server = Server::start();
    load_orders(&server);
    server.get("/api/v1/search?q=total");
    fs::rename(
        server.data.path().join("search"),
        server.data.path().join("gone"),
    )
    .unwrap();
    server.submit("late", "create table latecomer (a int)");
    server
        .try_get("/api/v1/search?q=latecomer")
        .refused(503, "search index cannot be written");
    server.try_get("/readyz").refused(503, "search index");
    server.restart();
    assert_eq!(server.get("/api/v1/search?q=latecomer")["total"], 1);
}

#[test]
fn a_second_process_and_a_newer_database_are_refused() {
    let mut server = Server::start();
    assert_fails(&mut server.command(), "another process");
    server.kill();
    server.execute("UPDATE _sqlx_migrations SET version = 9999 WHERE version = 1");
    assert_fails(&mut server.command(), "this one can't read");
}
