use std::io::Write;

use flate2::write::GzEncoder;
use tempfile::TempDir;

use crate::harness::{Api, PASSWORD, Process, Server, catchment};

#[test]
fn the_demo_shows_a_password_once_and_is_loaded_when_ready() {
    let data = TempDir::new().unwrap();
    let mut command = catchment();
    command
        .args(["demo", "--listen", "127.0.0.1:0", "--data"])
        .arg(data.path());
    let first = Process::start(&mut command);
    let password = first.greeting.split("the password ").nth(1).unwrap()[..20].to_owned();
    let summary = Api::anonymous(&first.url)
        .sign_in("admin", &password)
        .get("/api/v1/summary");
    assert!(summary["datasets"].as_u64() >= Some(40), "{summary}");
    drop(first);

    let second = Process::start(&mut command);
    assert!(!second.greeting.contains("password"));
    let api = Api::anonymous(&second.url).sign_in("admin", &password);
    assert_eq!(api.get("/api/v1/summary"), summary);
    assert_eq!(api.get("/readyz"), "ready\n");
}

#[test]
fn the_admins_password_changes_only_on_request() {
    let mut server = Server::start();
    let mut command = server.command();
    server.restart_with(command.env("CATCHMENT_ADMIN_PASSWORD", "another password"));
    server.sign_in("admin", PASSWORD);
    server.restart_with(command.arg("--reset-admin"));
    server.sign_in("admin", "another password");
    server.try_get("/api/v1/me").refused(401, "token");
}

#[test]
fn a_body_is_limited_after_decompression() {
    let server = Server::start();
    let post = |path: &str, padding: usize| {
        let mut body = GzEncoder::new(Vec::new(), flate2::Compression::fast());
        let spaces = " ".repeat(padding);
        write!(body, r#"{{"name": "j", "sql": "select 1"{spaces}}}"#).unwrap();
        let request = server
            .request("POST", path)
            .header("content-encoding", "gzip");
        server.send(request, &body.finish().unwrap()).unwrap()
    };
    post("/api/v1/login", 2 << 20).refused(413, "1 MiB");
    post("/api/v1/jobs", 2 << 20).ok();
}

#[test]
fn the_explorers_paths_give_its_page_and_other_paths_a_problem() {
    let server = Server::start();
    let stranger = Api::anonymous(&server.url);
    let page = stranger.try_get("/assets/dw.orders");

    assert!(
        page.headers["content-type"]
            .to_str()
            .unwrap()
            .starts_with("text/html")
    );
    let policy = page.headers["content-security-policy"].to_str().unwrap();
    assert!(policy.contains("script-src 'self';"));
    assert!(!policy.contains("unsafe"));
    let nonce = policy
        .split_once("'nonce-")
        .unwrap()
        .1
        .split_once('\'')
        .unwrap()
        .0;
    assert!(
        page.body
            .as_str()
            .unwrap()
            .contains(&format!("nonce=\"{nonce}\""))
    );
    assert!(!stranger.get("/").as_str().unwrap().contains(nonce));
    let logo = stranger.try_get("/logo.svg");
    let without_nonce = policy.replace(&format!(" 'nonce-{nonce}'"), "");
    assert!(policy.contains("style-src 'self' 'nonce-"));
    assert_eq!(logo.headers["content-security-policy"], without_nonce);
    let cached = stranger
        .request("GET", "/logo.svg")
        .header("if-none-match", &logo.headers["etag"]);
    assert_eq!(stranger.send(cached, b"").unwrap().status, 304);
    stranger.try_get("/api/v1/nothing").refused(404, "no route");
    server.delete("/api/v1/search").refused(405, "method");
}
