//! Engines and webhooks that misbehave. Each is a listener of the test's own.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::eventually;
use crate::quality::*;

/// Gives its port.
fn listener(mut serve: impl FnMut(TcpStream) + Send + 'static) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        listener
            .incoming()
            .for_each(|stream| serve(stream.unwrap()))
    });
    port
}

const ENDLESS: &str =
    "with recursive n (i) as (select 1 union all select i + 1 from n) select i from n where i < 0";

fn endless() -> Value {
    json!({"name": "endless", "table": "dw.ods", "check": {"type": "sql", "query": ENDLESS}})
}

#[test]
fn an_engine_that_is_silent_drops_the_line_or_talks_nonsense_gives_errors_and_harms_nothing_else() {
    let shop = Shop::open();
    let mut held = Vec::new();
    let ports = [
        listener(move |stream| held.push(stream)),
        listener(drop),
        listener(|mut stream| {
            drop(stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\n{}"))
        }),
    ];
    let on = |connection: &str| {
        let mut rule = has_amount("ods");
        (rule["name"], rule["connection"]) = (json!(connection), json!(connection));
        put(&shop, rule).ok();
    };
    for (at, port) in ports.into_iter().enumerate() {
        for scheme in ["hive2", "trino", "postgres", "mysql"] {
            let settings =
                json!({"url": format!("{scheme}://u@127.0.0.1:{port}/dw"), "timeout_seconds": 1});
            shop.call(
                "PUT",
                &format!("/api/v1/quality/connections/{scheme}{at}"),
                settings,
            )
            .ok();
            on(&format!("{scheme}{at}"));
        }
    }
    on("file");
    let tally = run(&shop, &[], "2024-05-01");
    assert_eq!(
        json!([tally["passed"], tally["failed"], tally["errors"]]),
        json!([1, 0, 12])
    );
    assert!(
        latest(&shop, "postgres0")["message"]
            .as_str()
            .unwrap()
            .contains("time limit")
    );
    assert_eq!(health(&shop, "dw.ods", Value::Null), "error");
    assert_eq!(gate(&shop, "dwd.sql", "2024-05-01").0, "unknown");
    run(&shop, &["trino1"], DAY);
    assert_eq!(alerts(&shop), ["cannot_run"]);
    assert_eq!(shop.get("/readyz"), "ready\n");
}

#[test]
fn a_rule_that_the_engine_refuses_spoils_no_other_and_clears_no_failure() {
    let mut shop = Shop::open();
    put(&shop, has_amount("ods")).ok();
    for column in ["id", "at"] {
        put(
            &shop,
            rule(
                column,
                "ods",
                json!({"type": "pattern", "column": column, "regex": ".*"}),
            ),
        )
        .ok();
    }
    run(&shop, &[], DAY);
    shop.data.execute("ALTER TABLE ods DROP COLUMN amount");
    let tally = run(&shop, &[], DAY);
    assert_eq!([&tally["passed"], &tally["errors"]], [2, 1]);
    assert_eq!(
        latest(&shop, "ods_amount")["detail"],
        "no such column: amount"
    );
    assert_eq!(shop.get("/api/v1/quality/incidents/1")["state"], "open");
    assert_eq!(gate(&shop, "dwd.sql", DAY).0, "closed");
}

#[test]
fn a_run_can_be_cancelled_and_one_whose_replica_dies_is_taken_up() {
    let mut shop = Shop::open();
    let url = shop.get("/api/v1/quality/connections")["connections"][0]["url"].take();
    shop.call(
        "PUT",
        "/api/v1/quality/connections/file",
        json!({"url": url, "concurrency": 1}),
    )
    .ok();
    put(&shop, endless()).ok();
    put(&shop, has_amount("ods")).ok();
    let start = |rule: &str| {
        shop.post(
            "/api/v1/quality/runs",
            json!({"rules": [rule], "date": DAY, "wait_seconds": 1}),
        )
    };
    assert_eq!(
        [&start("endless")["state"], &start("ods_amount")["state"]],
        ["running"; 2]
    );
    assert_eq!(
        shop.post("/api/v1/quality/runs/1/cancel", Value::Null)["state"],
        "cancelled"
    );
    eventually(|| shop.get("/api/v1/quality/runs/2")["state"] == "done");
    assert!(latest(&shop, "endless").is_null());

    start("endless");
    shop.call(
        "PUT",
        "/api/v1/quality/connections/file",
        json!({"url": url, "timeout_seconds": 1}),
    )
    .ok();
    shop.server.restart();
    shop.server
        .execute("UPDATE quality_runs SET claimed_until = 0");
    eventually(|| shop.get("/api/v1/quality/runs/3")["errors"] == 1);
}

/// Gives each request's target and body. It turns the first `refusals` down as chat services do.
fn chat(mut refusals: usize) -> (u16, Receiver<(String, Value)>) {
    let (sender, requests) = channel();
    let port = listener(move |stream| {
        let mut reader = BufReader::new(&stream);
        let head = Vec::from_iter(
            (&mut reader)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty()),
        );
        let length = head.iter().find_map(|line| {
            line.to_lowercase()
                .strip_prefix("content-length: ")?
                .parse()
                .ok()
        });
        let body = serde_json::from_reader(reader.take(length.unwrap())).unwrap();
        let reply = format!(r#"{{"errcode":{0},"code":{0}}}"#, refusals.min(1));
        refusals = refusals.saturating_sub(1);
        write!(
            &stream,
            "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{reply}",
            reply.len()
        )
        .unwrap();
        sender.send((head[0].clone(), body)).unwrap();
    });
    (port, requests)
}

#[test]
fn an_alert_reaches_each_webhook_in_its_form_and_is_sent_again_until_it_is_taken() {
    let mut shop = Shop::open();
    let formats = ["dingtalk", "feishu", "json", "slack", "wecom"];
    let chats = formats.map(|format| chat(usize::from(format == "dingtalk")));
    let mut command = shop.server.command();
    for (format, (port, _)) in formats.iter().zip(&chats) {
        command.env(
            format!("CATCHMENT_SECRET_{}", format.to_uppercase()),
            format!("http://127.0.0.1:{port}/?key=hunter2"),
        );
    }
    shop.server
        .restart_with(command.env("CATCHMENT_SECRET_SIGN", "SEC1"));
    let set = |name: &str, settings| {
        shop.call("PUT", &format!("/api/v1/quality/webhooks/{name}"), settings)
    };
    set(
        "x",
        json!({"format": "slack", "url": "http://127.0.0.1:1/T0/hunter2"}),
    )
    .refused(400, "url_secret");
    for format in formats {
        let signing_secret = ["dingtalk", "feishu"].contains(&format).then_some("sign");
        set(
            format,
            json!({"format": format, "url_secret": format, "signing_secret": signing_secret}),
        )
        .ok();
    }
    let mut rule = has_amount("ods");
    rule["owner"] = json!("<!channel>");
    put(&shop, rule).ok();
    run(&shop, &[], DAY);

    let [dingtalk, feishu, plain, slack, wecom] = chats
        .each_ref()
        .map(|chat| chat.1.recv_timeout(Duration::from_secs(60)).unwrap());
    let text = format!(
        "[Catchment] Failed: dw.ods for {DAY}\nods_amount on dw.ods: 1 of 4 rows fail\nOwners: <!channel>\nAt risk: dw.ads, dw.dwd\nIncident 1"
    );
    assert_eq!(
        dingtalk.1,
        json!({"msgtype": "text", "text": {"content": text}})
    );
    assert!(
        dingtalk.0.starts_with("POST /?key=hunter2&timestamp=") && dingtalk.0.contains("&sign=")
    );
    assert_eq!(wecom.1["text"]["content"], feishu.1["content"]["text"]);
    assert_eq!(feishu.1["sign"].as_str().unwrap().len(), 44);
    assert_eq!(
        slack.1["text"],
        text.replace("<!channel>", "&lt;!channel&gt;")
    );
    assert_eq!(
        json!([plain.1["kind"], plain.1["incident"]]),
        json!(["opened", 1])
    );

    let deliveries = || shop.get("/api/v1/quality/alerts")["alerts"][0]["deliveries"].take();
    eventually(|| crate::harness::each(&deliveries(), "state") == ["sent"; 5]);
    assert_eq!(deliveries()[0]["attempts"], 2);
    assert_eq!(
        chats.each_ref().map(|chat| chat.1.try_iter().count()),
        [1, 0, 0, 0, 0]
    );
}
