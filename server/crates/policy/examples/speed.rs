//! Times a decision among 100 policies and among 10,000.
//!
//!     cargo run --release -p catchment-policy --example speed

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use catchment_policy::*;
use fastrand::Rng;
use jiff::Timestamp;
use serde_json::json;

const TABLES_PER_DATABASE: usize = 20;
const GROUPS: usize = 200;
const REQUESTS: usize = 200_000;

fn names(number: usize) -> (String, String) {
    let (database, table) = (number / TABLES_PER_DATABASE, number % TABLES_PER_DATABASE);
    (
        format!("warehouse_{database}"),
        format!("dwd_fact_{table:02}_orders"),
    )
}

/// Most grant one table. One in ten denies a column, and one in ten has a wildcard for tables.
fn policy(number: usize) -> Arc<Policy> {
    let (database, table) = names(number);
    let (list, table, column) = match number % 10 {
        0 => ("denyPolicyItems", "*".to_owned(), "column_7"),
        1 => ("policyItems", format!("{}*", &table[..10]), "*"),
        _ => ("policyItems", table, "*"),
    };
    let levels = [
        ("database", database),
        ("table", table),
        ("column", column.into()),
    ];
    let resources = levels.map(|(level, name)| (level, json!({ "values": [name] })));
    let item = json!({ "groups": [format!("group_{}", number % GROUPS)], "accesses": [{ "type": "select" }] });
    let policy = json!({ "id": number, "name": number.to_string(), "resources": serde_json::Value::from_iter(resources), list: [item] });
    Arc::new(Policy::read(policy).expect("it is well formed"))
}

/// The nanoseconds of a decision, over requests spread evenly on all the policies' tables.
fn time(count: usize) -> f64 {
    let policies = (ServiceType::Hive.def(), (0..count).map(policy).collect());
    let engine = Engine::new(
        policies,
        (ServiceType::Tag.def(), Vec::new()),
        Settings::default(),
    );
    let (engine, mut rng) = (engine.expect("they can be evaluated"), Rng::with_seed(1));
    let request = |_| {
        let number = rng.usize(..count);
        let groups = [
            number + rng.usize(..2),
            rng.usize(..GROUPS),
            rng.usize(..GROUPS),
        ];
        let groups = groups
            .map(|group| format!("group_{}", group % GROUPS))
            .into();
        let who = Principal {
            user: format!("user_{}", rng.usize(..1000)),
            groups,
            roles: Vec::new(),
        };
        (who, names(number), format!("column_{}", rng.usize(..30)))
    };
    let (requests, now) = (Vec::from_iter((0..REQUESTS).map(request)), Timestamp::now());
    let round = |_| {
        let (began, mut allowed) = (Instant::now(), 0);
        for (who, (database, table), column) in &requests {
            let resource = [
                ("database", &**database),
                ("table", table),
                ("column", column),
            ];
            allowed += usize::from(
                black_box(engine.decide(&Request::new(who, &resource, "select", now))).is_allowed(),
            );
        }
        assert!(
            (REQUESTS / 4..REQUESTS * 3 / 4).contains(&allowed),
            "{allowed} were allowed"
        );
        began.elapsed().as_nanos() as f64 / REQUESTS as f64
    };
    (0..9).map(round).fold(f64::INFINITY, f64::min)
}

fn main() {
    let (few, many) = (time(100), time(10_000));
    println!("100 policies: {few:.0} ns a decision");
    println!(
        "10,000 policies: {many:.0} ns a decision, {:.2} times as long",
        many / few
    );
}
