use catchment::api::DecisionChain;
use serde_json::{Value, json};

use crate::harness::{Server, each, eventually};
use crate::policies::*;

fn verify(server: &Server, head: Option<&str>) -> DecisionChain {
    let query = head.map(|head| format!("?head={head}")).unwrap_or_default();
    serde_json::from_value(server.get(&format!("/api/v1/decisions/verify{query}"))).unwrap()
}

/// Asks once, and waits until that is in a segment.
fn log_one(server: &Server) -> Value {
    server.check("analyst", "dw.t.a");
    server.get("/api/v1/decisions?limit=1")["decisions"][0]["number"].clone()
}

#[test]
fn decisions_and_sign_ins_are_found_and_paged() {
    let server = Server::start();
    server.add_policy(policy("read", "dw.t.*", allowing("analyst", "select")));
    server.try_sign_in("admin", "not the password");
    let question =
        |n: usize| json!({ "user": "analyst", "asset": format!("dw.{}.c{n}", ["t", "t2"][n % 2]) });
    server.post(
        "/api/v1/access/batch",
        json!({ "questions": Vec::from_iter((0..5000).map(question)) }),
    );

    let find = |query: &str| {
        server.all(
            &format!("/api/v1/decisions?limit=999&{query}"),
            "decisions",
            "before",
        )
    };
    let numbers: Vec<_> = find("")
        .iter()
        .map(|decision| decision["number"].as_i64().unwrap())
        .collect();
    assert_eq!(numbers, Vec::from_iter((1..=5002).rev()));
    let on_table = find("asset=dw.t&user=analyst&actor=admin&action=select");
    assert!(on_table.len() == 2500 && on_table.iter().all(|decision| decision["allowed"] == true));
    assert_eq!(
        each(&find("action=sign_in&result=denied").into(), "reason"),
        ["by password: the user name or the password is wrong"]
    );
    let time = on_table[0]["time"].as_str().unwrap();
    assert_eq!(
        (
            find(&format!("from={time}")).len(),
            find("to=2020-01-01T00:00:00Z").len()
        ),
        (5000, 0)
    );
}

#[test]
fn a_decision_reaches_the_disk_by_itself() {
    let mut server = Server::start();
    server.check("analyst", "dw.t.a");
    eventually(|| verify(&server, None).decisions == 2);
    server.restart();
    assert_eq!(
        each(&server.get("/api/v1/decisions")["decisions"], "action"),
        ["select", "sign_in"]
    );
}

#[test]
fn the_chain_shows_what_was_altered_removed_or_cut_off() {
    for (damage, expected) in [
        ("UPDATE decision_segments SET last_time = 1 WHERE number = MIDDLE", "altered"),
        ("DELETE FROM decision_segments WHERE number = MIDDLE", "missing"),
        ("DELETE FROM decision_segments WHERE number < MIDDLE", "from number 1 are missing"),
        ("DELETE FROM decision_segments WHERE number > MIDDLE", "missing"),
        (
            "DELETE FROM decision_segments WHERE number > MIDDLE;
             UPDATE decision_head SET last = MIDDLE, hash = (SELECT hash FROM decision_segments WHERE number = MIDDLE)",
            "cut off",
        ),
    ] {
        let server = Server::start();
        let [_, middle, _] = [(); 3].map(|()| log_one(&server));
        let whole = verify(&server, None);
        assert_eq!((whole.decisions, whole.fault), (4, None));
        server.execute(&damage.replace("MIDDLE", &middle.to_string()));
        assert!(verify(&server, Some(&whole.head)).fault.unwrap().contains(expected), "{damage}");
    }
}

#[test]
fn expiry_leaves_a_checkpoint_from_which_the_chain_holds() {
    let mut server = Server::start();
    log_one(&server);
    let head = verify(&server, None).head;
    server.restart_with(server.command().args(["--decision-retention", "1ms"]));
    let left = || server.get("/api/v1/decisions")["decisions"].take();
    eventually(|| left()[0]["action"] == "expire");
    assert_eq!(
        each(&left(), "reason"),
        ["the decisions up to number 2 have expired"]
    );
    server.restart();
    log_one(&server);
    let chain = verify(&server, Some(&head));
    assert_eq!((chain.expired, chain.decisions, chain.fault), (2, 2, None));
}
