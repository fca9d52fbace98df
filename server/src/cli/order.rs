//! The order in which to send jobs. The lineage does not depend on it, so a glance at their words
//! will do; but a job that comes before the tables that it uses is resolved and stored twice.

use catchment_jobs::{Job, Task};
use foldhash::HashMap;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::DfsPostOrder;
use rayon::prelude::*;

const BEFORE_A_TABLE: [&str; 6] = ["from", "join", "into", "table", "view", "like"];
const BETWEEN: [&str; 4] = ["table", "if", "not", "exists"];
/// As in `CREATE OR REPLACE TEMPORARY VIEW`.
const MOST_WORDS_AFTER_CREATE: usize = 4;

/// Without their schemas, which may be left to defaults.
#[derive(Default)]
struct Tables {
    defined: Vec<String>,
    used: Vec<String>,
}

/// Each job comes after those that define its tables, as far as cycles allow.
pub fn definitions_first(jobs: Vec<Job>) -> Vec<Job> {
    let tables: Vec<_> = jobs.par_iter().map(Tables::of).collect();
    let depths = depths(&tables);
    let keys = tables.iter().map(|job| job.defined.is_empty()).zip(depths);
    let mut keyed: Vec<_> = keys.zip(jobs).collect();
    keyed.sort_by_key(|(key, _)| *key);
    keyed.into_iter().map(|(_, job)| job).collect()
}

/// The length of the longest chain of tables and jobs that each job rests on.
fn depths(jobs: &[Tables]) -> Vec<u32> {
    let mut needs = DiGraph::<u32, ()>::new();
    let nodes: Vec<_> = jobs.iter().map(|_| needs.add_node(0)).collect();
    let mut tables = HashMap::<&str, NodeIndex>::default();
    for (job, &node) in jobs.iter().zip(&nodes) {
        for name in &job.defined {
            let table = *tables.entry(name).or_insert_with(|| needs.add_node(0));
            needs.add_edge(table, node, ());
        }
    }
    for (job, &node) in jobs.iter().zip(&nodes) {
        for &table in job.used.iter().filter_map(|name| tables.get(name.as_str())) {
            needs.add_edge(node, table, ());
        }
    }
    let mut order = DfsPostOrder::empty(&needs);
    for &start in &nodes {
        order.move_to(start);
        while let Some(node) = order.next(&needs) {
            let deepest = needs.neighbors(node).map(|needed| needs[needed]).max();
            needs[node] = deepest.map_or(0, |depth| depth + 1);
        }
    }
    nodes.into_iter().map(|node| needs[node]).collect()
}

impl Tables {
    fn of(job: &Job) -> Self {
        let mut tables = Self::default();
        for task in &job.tasks {
            match task {
                Task::Sql(script) => tables.glance_at(&script.text),
                Task::Define(table) => tables.defined.push(table.dataset.name.to_string()),
                _ => {}
            }
        }
        tables.defined.sort();
        let is_others = |name: &String| tables.defined.binary_search(name).is_err();
        tables.used.retain(is_others);
        tables
    }

    fn glance_at(&mut self, sql: &str) {
        let is_among =
            |list: &[&str], word: &str| list.iter().any(|w| w.eq_ignore_ascii_case(word));
        let words = sql.split(|c: char| c.is_ascii_whitespace() || "(),;".contains(c));
        let (mut create_at, mut awaited) = (None, None);
        for (at, word) in words.filter(|word| !word.is_empty()).enumerate() {
            match awaited {
                Some(_) if is_among(&BETWEEN, word) => {}
                Some(is_defined) => {
                    let name = word.rsplit('.').next().unwrap_or(word);
                    let list = if is_defined {
                        &mut self.defined
                    } else {
                        &mut self.used
                    };
                    list.push(name.trim_matches(['`', '"']).to_lowercase());
                    awaited = None;
                }
                None if word.eq_ignore_ascii_case("create") => create_at = Some(at),
                None if is_among(&BEFORE_A_TABLE, word) => {
                    let is_near = |create| at - create <= MOST_WORDS_AFTER_CREATE;
                    awaited = Some(create_at.take().is_some_and(is_near));
                }
                None => {}
            }
        }
    }
}
