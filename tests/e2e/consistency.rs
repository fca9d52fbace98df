//! The graph is a function of the current jobs, however they came and whatever befell the server.

use std::collections::BTreeMap;

use catchment_generator::Warehouse;

use crate::harness::{Api, Server, each};

#[track_caller]
pub fn assert_same(one: &Api, other: &Api) {
    let datasets = one.datasets();
    assert_eq!(datasets, other.datasets());
    for (ours, theirs) in one
        .snapshot(&datasets, "")
        .iter()
        .zip(other.snapshot(&datasets, ""))
    {
        assert_eq!(*ours, theirs);
    }
    // Equal scores are ordered by id, and ids follow arrival.
    let [ours, theirs] = [one, other].map(|api| {
        let mut hits = api.get("/api/v1/search?q=&limit=1000")["hits"].take();
        hits.as_array_mut()
            .unwrap()
            .sort_by_key(|hit| hit["name"].as_str().unwrap().to_owned());
        hits
    });
    assert_eq!(each(&ours, "name"), Vec::from_iter(datasets));
    assert_eq!(ours, theirs);
}

#[test]
fn a_generated_warehouse_gives_its_known_lineage_in_either_order() {
    let jobs: Vec<_> = Warehouse::new(24, 1).jobs().collect();
    let (forward, backward) = (Server::start(), Server::start());
    for (first, last) in jobs.iter().zip(jobs.iter().rev()) {
        forward.submit(&first.name, &first.sql);
        backward.submit(&last.name, &last.sql);
    }
    assert_same(&forward, &backward);
    for job in &jobs {
        for column in job.columns.iter().step_by(10) {
            let name = format!("{}.{}", job.table, column.name);
            let expected = column
                .sources
                .iter()
                .map(|source| format!("{source} > {name}"));
            assert_eq!(
                backward.edges(&format!("{name}&depth=1")),
                Vec::from_iter(expected)
            );
        }
    }
}

fn random_sql(random: &mut fastrand::Rng) -> String {
    let [target, source] = [(); 2].map(|()| format!("t{}", random.u8(0..6)));
    let [one, other] = [random.char('a'..='b'), random.char('c'..='d')];
    match random.u8(0..10) {
        0..=2 => format!("create table {target} ({one} int, {other} int) location '/w/{source}'"),
        3 => format!("create table {target} as select * from {source}"),
        4 => format!("insert into {target} select * from {source}"),
        5 => format!("insert into {target} select {one} + 1, 2 from {source} where {other} > 0"),
        6 => format!("alter table {target} add columns (e int)"),
        7 => format!("alter table {source} rename to {target}"),
        8 => format!("load data inpath '/w/{source}' into table {target}"),
        _ => format!("create view {target} as select {one} from {source}"),
    }
}

#[test]
fn a_catalog_that_was_updated_equals_a_rebuild_and_remembers_its_past() {
    let seeds = std::env::var("CATCHMENT_TEST_SEEDS").map_or(3, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut server, mut jobs, mut past) = (Server::start(), BTreeMap::new(), Vec::new());
        for step in 1..=50 {
            let name = format!("j{}", random.u8(0..10));
            let receipt = if random.u8(0..4) == 0 && jobs.remove(&name).is_some() {
                server.delete(&format!("/api/v1/jobs/default/{name}")).ok()
            } else {
                jobs.insert(name.clone(), random_sql(&mut random));
                server.submit(&name, &jobs[&name])
            };
            if step % 20 == 0 {
                let datasets = server.datasets();
                past.push((
                    server.snapshot(&datasets, ""),
                    datasets,
                    receipt["revision"].clone(),
                ));
                server.restart();
            }
        }
        let rebuilt = Server::start();
        for (name, sql) in &jobs {
            println!("{name}: {sql}");
            rebuilt.submit(name, sql);
        }
        assert_same(&server, &rebuilt);
        for (snapshot, datasets, revision) in past {
            assert_eq!(
                server.snapshot(&datasets, &format!("&as_of={revision}")),
                snapshot
            );
        }
    }
}
