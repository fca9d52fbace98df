//! `catchment run`.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::harness::{Api, Server, catchment, each, eventually};
use crate::runs::{ingest_project, runs_of_load};

fn run(api: &Api, folder: &TempDir, words: &[&str]) -> Command {
    let mut command = catchment();
    command.args(["run", "--"]).args(words).current_dir(folder);
    command
        .env("CATCHMENT_URL", &api.url)
        .env("CATCHMENT_SPOOL", "spool");
    command.envs(api.token.as_ref().map(|token| ("CATCHMENT_TOKEN", token)));
    command
}

#[test]
fn it_reports_the_run_and_passes_on_output_and_status() {
    let (server, folder) = (Server::start(), TempDir::new().unwrap());
    ingest_project(&server);
    fs::write(folder.path().join("load.sh"), "echo \"$1\"; exit 3").unwrap();
    let words = ["sh", "load.sh", "20240501", "--password=hunter2"];
    let output = run(&server.with_role("hook"), &folder, &words)
        .output()
        .unwrap();
    assert_eq!(
        (output.status.code(), &output.stdout[..]),
        (Some(3), &b"20240501\n"[..])
    );
    let runs = runs_of_load(&server);
    assert_eq!(each(&runs, "message"), ["exit status 3"]);
    assert_eq!(each(&runs, "date"), ["2024-05-01"]);
    assert!(!runs.to_string().contains("hunter2"));
    assert_eq!(
        run(&server, &folder, &["./absent"])
            .output()
            .unwrap()
            .status
            .code(),
        Some(127)
    );
}

#[test]
fn a_server_that_is_down_fails_no_job_and_hears_of_it_later() {
    let (mut server, folder) = (Server::start(), TempDir::new().unwrap());
    let address = server.url.replace("http://", "");
    let succeeds = |api: &Api| {
        let output = run(api, &folder, &["true"]).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    server.kill();
    let silent = TcpListener::bind(&address).unwrap();
    assert!(succeeds(&server).contains("the server is slow"));
    drop(silent);
    assert!(succeeds(&server).contains("reports wait"));
    assert!(succeeds(&Api::anonymous(&server.url)).contains("CATCHMENT_TOKEN"));

    let mut same_address = catchment();
    same_address
        .args(["serve", "--listen", &address, "--data"])
        .arg(server.data.path());
    let first = server.command();
    same_address.envs(
        first
            .get_envs()
            .filter_map(|(name, value)| Some((name, value?))),
    );
    server.restart_with(&mut same_address);
    for _ in 0..2 {
        assert!(run(&server, &folder, &[]).status().unwrap().success());
        assert_eq!(
            each(&server.get("/api/v1/runs")["runs"], "state"),
            ["succeeded"; 2]
        );
    }
}

#[test]
fn a_signal_reaches_the_command() {
    let (server, folder) = (Server::start(), TempDir::new().unwrap());
    let mut wrapper = run(&server, &folder, &["sh", "-c", "echo; exec sleep 60"]);
    let mut wrapper = wrapper.stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(wrapper.stdout.take().unwrap())
        .lines()
        .next();
    eventually(|| !server.get("/api/v1/runs")["runs"][0].is_null());
    let kill = format!("kill -TERM {}", wrapper.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
    assert_eq!(wrapper.wait().unwrap().code(), Some(143));
    assert_eq!(
        each(&server.get("/api/v1/runs")["runs"], "state"),
        ["killed"]
    );
}
