//! Overload, and clients that are slow.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;

use crate::harness::{Api, Server, eventually};

pub fn server_with(options: &[&str]) -> Server {
    let mut server = Server::start();
    server.restart_with(server.command().args(options));
    server
}

pub fn connect(api: &Api) -> TcpStream {
    let stream = TcpStream::connect(api.url.strip_prefix("http://").unwrap()).unwrap();
    let patience = Some(Duration::from_secs(60));
    stream.set_read_timeout(patience).unwrap();
    stream
}

/// Sends the head of a job's request, and `sent` of its `length` bytes, which are spaces.
pub fn begin_upload(api: &Api, sent: usize, length: usize) -> TcpStream {
    let (mut stream, token) = (connect(api), api.token.as_ref().unwrap());
    let head = format!(
        "POST /api/v1/jobs HTTP/1.1\r\nHost: test\r\nConnection: close\r\n\
         Authorization: Bearer {token}\r\nContent-Length: {length}\r\n\r\n"
    );
    stream.write_all(head.as_bytes()).unwrap();
    stream.write_all(&vec![b' '; sent]).unwrap();
    stream
}

/// All that the server says until it closes the connection.
pub fn rest_of(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

pub fn metric(api: &Api, name: &str) -> f64 {
    let text = api.get("/metrics");
    let prefix = format!("catchment_{name} ");
    let mut lines = text.as_str().unwrap().lines();
    let value = lines.find_map(|line| line.strip_prefix(&prefix));
    value.map_or(0.0, |value| value.parse().unwrap())
}

#[test]
fn slow_clients_hold_up_nobody() {
    let server = server_with(&["--max-requests=1", "--max-connections=8"]);
    let oldest = connect(&server);
    let _silent: Vec<_> = (0..20).map(|_| connect(&server)).collect();
    let _stalled = begin_upload(&server, 100_000, 200_000);
    eventually(|| {
        metric(&server, "http_buffered_bytes") > 0.0
            && metric(&server, "http_requests_at_work") == 0.0
    });
    server.submit("t", "create table t (a int)");
    server.get("/api/v1/assets/dw.t");
    assert_eq!(rest_of(oldest), "");
    assert!(metric(&server, "http_connections") <= 8.0);
}

#[test]
fn a_client_that_stalls_is_cut_off() {
    let server = server_with(&["--client-timeout=1"]);
    let mut half_a_head = connect(&server);
    half_a_head.write_all(b"GET /healthz HT").unwrap();
    let reply = rest_of(begin_upload(&server, 10, 100));
    assert!(reply.starts_with("HTTP/1.1 408"), "{reply}");
    assert!(reply.contains("too slowly"), "{reply}");
    assert!(!rest_of(half_a_head).contains("200 OK"));
}

#[test]
fn large_bodies_and_replies_share_a_budget_that_small_ones_escape() {
    let server = server_with(&["--max-buffered=1"]);
    let padded = |bytes| json!({"name": "j", "sql": format!("select 1{}", " ".repeat(bytes))});
    let post = |bytes| server.call("POST", "/api/v1/jobs", padded(bytes));
    post(300_000).ok();
    post(20 << 20).refused(413, "--max-buffered");

    eventually(|| metric(&server, "http_buffered_bytes") == 0.0);
    let hog = begin_upload(&server, 1_000_000, 1_000_001);
    eventually(|| metric(&server, "http_buffered_bytes") == 1_000_000.0 - 65_536.0);
    let refused = post(300_000);
    assert_eq!(refused.headers["retry-after"], "1");
    assert_eq!(refused.headers["connection"], "close");
    refused.refused(503, "large bodies");
    let page = || server.try_get("/api/v1/jobs/default/j");
    page().refused(503, "large bodies and replies");
    server.submit("small", "create table t (a int)");

    drop(hog);
    eventually(|| metric(&server, "http_buffered_bytes") == 0.0);
    page().ok();
    eventually(|| metric(&server, "http_buffered_bytes") == 0.0);
}

#[test]
fn overload_gets_503_while_the_server_stays_observable() {
    let server = server_with(&["--max-requests=1"]);
    let lock = server.lock_head();
    std::thread::scope(|scope| {
        let write = scope.spawn(|| server.submit("t", "create table t (a int)"));
        eventually(|| {
            metric(&server, "http_requests_at_work") == 1.0 && {
                std::thread::sleep(Duration::from_millis(300));
                metric(&server, "http_requests_at_work") == 1.0
            }
        });
        let refused = server.try_get("/api/v1/me");
        assert_eq!(server.get("/readyz"), "ready\n");
        drop(lock);
        write.join().unwrap();
        assert_eq!(refused.headers["retry-after"], "1");
        refused.refused(503, "too many requests");
    });
    server.get("/api/v1/assets/dw.t");
}

#[test]
fn deep_json_and_long_heads_are_refused() {
    let server = Server::start();
    let deep = format!(r#"{{"project": "p", "jobs": {}"#, "[".repeat(100_000));
    let reply = server.send(
        server.request("POST", "/api/v1/jobs/batch"),
        deep.as_bytes(),
    );
    reply.unwrap().refused(400, "JSON");

    let mut stream = connect(&server);
    let head = format!("GET / HTTP/1.1\r\nCookie: {}\r\n\r\n", "x".repeat(200_000));
    stream.write_all(head.as_bytes()).unwrap();
    assert!(rest_of(stream).starts_with("HTTP/1.1 431"));
}

#[test]
fn bodies_that_would_swell_in_memory_are_refused() {
    let server = Server::start();
    let post = |path: &str, body: String| {
        server
            .send(server.request("POST", path), body.as_bytes())
            .unwrap()
    };
    let jobs = format!(
        r#"{{"project": "p", "jobs": [{}{{}}]}}"#,
        "{},".repeat(500_000)
    );
    post("/api/v1/jobs/batch", jobs).refused(413, "JSON objects");
    let tasks = json!({"name": "j", "sql": "x;".repeat(500_001)});
    post("/api/v1/jobs", tasks.to_string()).refused(413, "semicolons");
    let in_a_string = json!({"name": "j", "sql": "select 1", "note": "\"{{{".repeat(400_000)});
    assert_ne!(post("/api/v1/jobs", in_a_string.to_string()).status, 413);
}

/// Together they would unpack to 7 GiB.
#[test]
#[cfg(target_os = "linux")]
fn many_bodies_past_the_limits_at_once_stay_under_a_memory_cap() {
    const CAP_KB: u64 = 700 << 10;
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let [first, next] = [(); 2].map(|()| {
        gzip.write_all(&[b' '; 1 << 20]).unwrap();
        gzip.flush().unwrap();
        std::mem::take(gzip.get_mut())
    });
    let bomb = [first, next.repeat(299)].concat();
    let server = Server::start();
    let send = || {
        let request = server.request("POST", "/api/v1/jobs");
        server.send(request.header("content-encoding", "gzip"), &bomb)
    };
    std::thread::scope(|scope| {
        for sent in [(); 24].map(|()| scope.spawn(send)) {
            // The server may hang up before all of it is sent.
            if let Ok(reply) = sent.join().unwrap() {
                assert!([413, 503].contains(&reply.status), "{reply:?}");
            }
        }
    });
    eventually(|| metric(&server, "http_buffered_bytes") == 0.0);
    server.submit("t", "create table t (a int)");
    let status = format!("/proc/{}/status", server.process.child.id());
    let status = std::fs::read_to_string(status).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let peak: u64 = peak
        .unwrap()
        .trim_matches([' ', '\t', 'k', 'B'])
        .parse()
        .unwrap();
    assert!(peak < CAP_KB, "{peak} kB");
}

#[test]
fn a_write_without_a_body_keeps_its_connection() {
    let server = Server::start();
    server.submit("t", "create table t (a int)");
    let reply = server
        .send(server.request("DELETE", "/api/v1/jobs/default/t"), b"")
        .unwrap();
    assert_eq!((reply.status, reply.headers.get("connection")), (200, None));
}

#[test]
fn a_line_of_hives_log_with_too_many_edges_is_refused() {
    let vertex = |id| json!({"id": id, "vertexType": "COLUMN", "vertexId": format!("dw.t.c{id}")});
    let all = Vec::from_iter(0..5000);
    let line = json!({
        "timestamp": 0, "queryText": "insert", "vertices": Vec::from_iter(all.iter().map(vertex)),
        "edges": [{"sources": all, "targets": all, "edgeType": "PROJECTION"}],
    });
    let reply = Server::start().call("POST", "/api/v1/hooks/hive", line);
    assert!(reply.body.to_string().contains("1 GiB"), "{}", reply.body);
}
