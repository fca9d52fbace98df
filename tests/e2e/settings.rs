//! What an operator sets, and sees.

use std::fs::{self, File};
use std::io::Write;
use std::net::TcpStream;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::harness::{Api, PASSWORD, Process, Server, assert_fails, catchment, eventually};
use crate::limits::{begin_upload, connect, metric, rest_of};

#[test]
fn a_flag_comes_before_a_variable_and_that_before_the_file() {
    let folder = TempDir::new().unwrap();
    let (file, path) = (folder.path().join("serve.toml"), |name| {
        folder.path().join(name)
    });
    let settings = "\u{feff}data = 'by-file'\r\nlisten = '127.0.0.1:0'\r\nmax_requests = 9\r\n";
    fs::write(&file, settings).unwrap();
    let mut command = catchment();
    command.arg("serve").env("CATCHMENT_CONFIG", &file);
    let folders = || ["by-file", "by-variable", "by-flag"].map(|name| path(name).exists());
    Process::start(
        command
            .env("CATCHMENT_DATA", path("by-variable"))
            .arg("--data")
            .arg(path("by-flag")),
    );
    assert_eq!(folders(), [false, false, true]);
    let mut command = catchment();
    command.args(["serve", "--config"]).arg(&file);
    Process::start(command.env("CATCHMENT_DATA", path("by-variable")));
    assert_eq!(folders(), [false, true, true]);
    Process::start(command.env_remove("CATCHMENT_DATA"));
    assert_eq!(folders(), [true, true, true]);

    let mut backup = catchment();
    backup
        .arg("backup")
        .arg(path("copy"))
        .arg("--config")
        .arg(&file);
    assert!(backup.output().unwrap().status.success());

    for (text, cause) in [
        ("lisen = 'x'", "no setting `lisen`"),
        ("max-requests = 0", "--max-requests"),
        ("tls-key = 'k'", "--tls-cert"),
        ("\ndatabase = postgres://u:secret@h", "line 2"),
    ] {
        fs::write(&file, text).unwrap();
        assert!(!assert_fails(&mut command, cause).contains("secret"));
    }
}

#[test]
fn a_request_has_one_id_in_its_reply_and_the_log_which_holds_no_url() {
    let mut server = Server::start();
    let log = server.data.path().join("log");
    let mut command = server.command();
    command.args(["--log=access=info", "--log-format=json"]);
    server.restart_with(command.stderr(File::create(&log).unwrap()));
    let request = server.request("GET", "/api/v1/assets/dw.private?token=secret");
    let reply = server.send(request.header("x-request-id", "from-proxy"), b"");
    assert_eq!(reply.unwrap().headers["x-request-id"], "from-proxy");
    server.execute("ALTER TABLE tokens RENAME TO lost");
    let failed = server.try_get("/api/v1/tokens");
    let id = failed.headers["x-request-id"].to_str().unwrap();

    let text = fs::read_to_string(&log).unwrap();
    assert!(!text.contains("secret") && !text.contains("private"));
    let parse = |line| serde_json::from_str::<Value>(line).unwrap();
    let lines: Vec<_> = text.lines().map(parse).collect();
    let of = |id: &str| Vec::from_iter(lines.iter().filter(|line| line["span"]["id"] == id));
    assert_eq!(of("from-proxy")[0]["route"], "/api/v1/assets/{name}");
    assert_eq!(of("from-proxy")[0]["status"], 404);
    assert!(of(id)[0]["cause"].as_str().unwrap().contains("tokens"));
    assert_eq!(of(id)[1]["status"], 500);
}

#[test]
fn metrics_count_requests_by_route() {
    let server = Server::start();
    let revision = server.submit("t", "create table t as select a from s")["revision"].as_f64();
    for name in ["dw.t", "dw.s", "dw.nothing"] {
        server.try_get(&format!("/api/v1/assets/{name}"));
    }
    let route = r#"method="GET",route="/api/v1/assets/{name}""#;
    let count = |status| {
        metric(
            &server,
            &format!(r#"http_requests_total{{{route},status="{status}"}}"#),
        )
    };
    assert_eq!([count(200), count(404)], [2.0, 1.0]);
    let timed = format!("http_request_duration_seconds_count{{{route}}}");
    assert_eq!(metric(&server, &timed), 3.0);
    assert_eq!(Some(metric(&server, "revision")), revision);
    assert_eq!(metric(&server, "column_edges"), 1.0);
}

#[test]
fn it_speaks_tls_to_a_client_that_trusts_its_certificate() {
    let (mut server, folder) = (Server::start(), TempDir::new().unwrap());
    let [ours, other] =
        [(); 2].map(|()| rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap());
    let file = |name: &str, text: String| {
        fs::write(folder.path().join(name), text).unwrap();
        folder.path().join(name)
    };
    let certificate = file("cert.pem", ours.cert.pem());
    let mut command = server.command();
    command.env("CATCHMENT_TLS_CERT", &certificate);
    command.env(
        "CATCHMENT_TLS_KEY",
        file("other.pem", other.signing_key.serialize_pem()),
    );
    assert_fails(&mut command, "do not go together");
    command.env(
        "CATCHMENT_TLS_KEY",
        file("key.pem", ours.signing_key.serialize_pem()),
    );
    server.restart_with(&mut command);
    assert!(server.url.starts_with("https://"));

    let mut ingest = catchment();
    ingest
        .arg("ingest")
        .arg(file("t.sql", "create table t (a int)".into()));
    ingest.args([
        "--url",
        &server.url,
        "--token",
        server.token.as_ref().unwrap(),
    ]);
    assert_fails(&mut ingest, "certificate");
    let output = ingest.arg("--ca-cert").arg(&certificate).output().unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("1 new"),
        "{output:?}"
    );
}

#[cfg(unix)]
#[test]
fn when_told_to_stop_it_finishes_what_it_has_begun() {
    let mut server = Server::start();
    let log = server.data.path().join("log");
    server.restart_with(server.command().stderr(File::create(&log).unwrap()));
    let (idle, job) = (
        connect(&server),
        br#"{"name": "j", "sql": "create table dw.t (a int)"}"#,
    );
    let mut upload = begin_upload(&server, 100_000, 100_000 + job.len());
    eventually(|| metric(&server, "http_buffered_bytes") > 0.0);
    let kill = format!("kill -TERM {}", server.process.child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &kill])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(rest_of(idle), "");
    assert!(TcpStream::connect(server.url.strip_prefix("http://").unwrap()).is_err());

    upload.write_all(job).unwrap();
    assert!(rest_of(upload).starts_with("HTTP/1.1 200"));
    assert!(server.process.child.wait().unwrap().success());
    assert!(!fs::read_to_string(log).unwrap().contains("ERROR"));
    server.restart();
    let admin = Api::anonymous(&server.url).sign_in("admin", PASSWORD);
    admin.get("/api/v1/assets/dw.t");
}

#[test]
fn shells_can_complete_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let output = catchment().args(["completions", shell]).output().unwrap();
        let script = String::from_utf8(output.stdout).unwrap();
        assert!(
            script.contains("restore") && script.contains("tls-cert"),
            "{shell}"
        );
    }
}
