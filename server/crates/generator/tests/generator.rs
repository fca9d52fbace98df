use std::collections::{HashMap, HashSet};

use catchment_generator::{Job, Warehouse};

fn jobs(tables: usize, seed: u64) -> Vec<Job> {
    Warehouse::new(tables, seed).jobs().collect()
}

fn inputs(job: &Job) -> HashSet<&str> {
    let sources = job.columns.iter().flat_map(|column| &column.sources);
    sources.map(|s| s.rsplit_once('.').unwrap().0).collect()
}

#[test]
fn the_seed_decides() {
    assert_eq!(jobs(40, 1), jobs(40, 1));
    assert_ne!(jobs(40, 1), jobs(40, 2));
}

#[test]
fn at_any_size_columns_are_distinct_and_their_sources_exist() {
    for size in (0..12).chain([300]) {
        let jobs = jobs(size, size as u64);
        assert_eq!(jobs.len(), size);
        let mut columns = HashSet::new();
        for job in &jobs {
            for column in &job.columns {
                assert!(columns.insert(format!("{}.{}", job.table, column.name)));
            }
        }
        let mut sources = jobs
            .iter()
            .flat_map(|j| &j.columns)
            .flat_map(|c| &c.sources);
        assert!(sources.all(|source| columns.contains(source)));
    }
}

#[test]
fn it_has_wide_tables_hubs_and_cycles() {
    let jobs = jobs(1000, 1);
    let widths = || jobs.iter().map(|job| job.columns.len());
    assert!((46..55).contains(&(widths().sum::<usize>() / jobs.len())));
    assert!(widths().max().unwrap() > 400);

    let reads: HashMap<_, _> = jobs.iter().map(|j| (j.table.as_str(), inputs(j))).collect();
    let readers = |table| reads.values().filter(|read| read.contains(table)).count();
    assert!(reads.keys().any(|table| readers(table) > 100));
    assert!(reads.iter().any(|(table, read)| read.contains(table)));
    let feeds_back = |a: &str, b: &str| a != b && reads[b].contains(a);
    assert!(
        reads
            .iter()
            .any(|(a, read)| read.iter().any(|b| feeds_back(a, b)))
    );
}
