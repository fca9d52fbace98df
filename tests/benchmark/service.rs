//! Loads a generated warehouse through `catchment ingest`, and times the service over HTTP:
//! `cargo bench --bench service -- TABLES`.

#[allow(dead_code)]
#[path = "../e2e/harness.rs"]
mod harness;

use std::time::{Duration, Instant};

use catchment_generator::{Job, Warehouse};
use harness::{Server, catchment};

const SAMPLES: usize = 300;

fn main() {
    let tables = std::env::args().find_map(|argument| argument.parse().ok());
    let tables: usize = tables.unwrap_or(20_000);
    let warehouse = Warehouse::new(tables, 1);
    let folder = tempfile::tempdir().unwrap();
    warehouse.write_to(folder.path()).unwrap();

    let mut server = Server::start();
    for label in ["load, until searchable", "load again, unchanged"] {
        let mut ingest = catchment();
        ingest
            .arg("ingest")
            .arg(folder.path())
            .args(["--url", &server.url]);
        ingest.env("CATCHMENT_TOKEN", server.token.as_ref().unwrap());
        let start = Instant::now();
        let output = ingest.output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let seconds = start.elapsed().as_secs_f64();
        println!(
            "{label}: {seconds:.1} s, {:.0} jobs/s",
            tables as f64 / seconds
        );
    }
    let summary = server.get("/api/v1/summary");
    println!(
        "{} columns, {} column edges",
        summary["columns"], summary["column_edges"]
    );
    println!(
        "after the load: {}; data folder: {} MB",
        memory(&server),
        megabytes(&server)
    );

    let start = Instant::now();
    server.restart();
    server.get("/readyz");
    println!("start after kill -9, until ready: {:.2?}", start.elapsed());
    server.submit("first", "create table first (x int)");
    println!(
        "start until the first write is done: {:.2?}",
        start.elapsed()
    );

    let mut random = fastrand::Rng::with_seed(1);
    let jobs: Vec<_> = (0..SAMPLES)
        .map(|_| warehouse.job(random.usize(..tables)))
        .collect();
    time_reads(&server, &jobs);
    println!("after the start and the reads: {}", memory(&server));
    let submit = |job: &Job| {
        let sql = format!(
            "create table {}_copy as select * from {}",
            job.table, job.table
        );
        let start = Instant::now();
        server.submit(&format!("copy of {}", job.name), &sql);
        start.elapsed()
    };
    report("one new job", jobs.iter().map(submit).collect());
}

fn time_reads(server: &Server, jobs: &[Job]) {
    let config = ureq::Agent::config_builder()
        .accept_encoding("identity")
        .proxy(None);
    let agent = ureq::Agent::from(config.build());
    let authorization = format!("Bearer {}", server.token.as_ref().unwrap());
    let time = |label: &str, path: &dyn Fn(&Job) -> String| {
        let call = |job| {
            let request = server.request("GET", &format!("/api/v1/{}", path(job)));
            let request = request
                .header("authorization", &authorization)
                .body(())
                .unwrap();
            let start = Instant::now();
            let mut response = agent.run(request).unwrap();
            std::io::copy(&mut response.body_mut().as_reader(), &mut std::io::sink()).unwrap();
            start.elapsed()
        };
        report(label, jobs.iter().map(call).collect());
    };
    let lineage = |job: &Job, rest: &str| {
        let column = &job.columns[job.columns.len() / 2].name;
        format!("lineage?asset={}.{column}&{rest}", job.table)
    };
    time("column lineage, both ways, depth 3", &|job| {
        lineage(job, "direction=both&depth=3")
    });
    time("column lineage, upstream, full depth", &|job| {
        lineage(job, "limit=100000")
    });
    time("the same with row edges", &|job| {
        lineage(job, "limit=100000&rows=true")
    });
    let earlier = server.get("/api/v1/summary")["revision"].as_i64().unwrap() - 1;
    time("the same as of an earlier revision", &|job| {
        lineage(job, &format!("limit=100000&rows=true&as_of={earlier}"))
    });
    time("table lineage, both ways, depth 3", &|job| {
        format!("lineage?asset={}&direction=both&depth=3", job.table)
    });
    time("an asset's page", &|job| format!("assets/{}", job.table));
    time("search, a table's name", &|job| {
        format!("search?q={}", job.table)
    });
    time("search, a Chinese comment", &|job| {
        format!("search?q={}", job.comment)
    });
    time("audit, by asset", &|job| {
        format!("audit?asset={}", job.table)
    });
}

fn report(label: &str, mut times: Vec<Duration>) {
    times.sort();
    let at = |percent: usize| times[times.len() * percent / 100].as_secs_f64() * 1000.0;
    println!("{label}: median {:.1} ms, p99 {:.1} ms", at(50), at(99));
}

/// As Linux tells it.
fn memory(server: &Server) -> String {
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.process.child.id()));
    let status = status.unwrap_or_default();
    let megabytes = |key: &str| {
        let line = status.lines().find_map(|line| line.strip_prefix(key))?;
        Some(line.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
    };
    match megabytes("RssAnon:").zip(megabytes("VmHWM:")) {
        Some((now, peak)) => format!("{now} MB anonymous memory, {peak} MB resident at the peak"),
        None => "memory not known".into(),
    }
}

fn megabytes(server: &Server) -> u64 {
    let files = walkdir::WalkDir::new(server.data.path())
        .into_iter()
        .flatten();
    files
        .flat_map(|file| file.metadata())
        .map(|file| file.len())
        .sum::<u64>()
        >> 20
}
