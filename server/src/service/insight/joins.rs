//! The join diagram around a table, from the keys on which its readers join it.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::Resolution;
use foldhash::HashMap;

use crate::api::*;
use crate::error::Result;
use crate::service::jobs::JOBS_AT_ONCE;
use crate::service::{Service, bounded};
use crate::store::uses::{self, Access};
use crate::store::{assets, insight, resolutions};

const MAX_JOBS: usize = 1000;
const MAX_TABLES: usize = 100;

/// Two tables, and the pairs of their columns that one statement requires to be equal.
type Shape = ([String; 2], BTreeSet<[String; 2]>);

fn shapes(resolution: &Resolution) -> impl Iterator<Item = Shape> {
    resolution.steps.iter().flat_map(|step| {
        let mut by_tables = BTreeMap::<_, BTreeSet<_>>::new();
        for key in &step.joins {
            let sides = [&key.left, &key.right];
            let columns = by_tables.entry(sides.map(|side| side.dataset.to_string()));
            columns
                .or_default()
                .insert(sides.map(|side| side.column.to_string()));
        }
        by_tables
    })
}

impl Service {
    pub async fn joins(&self, query: JoinQuery) -> Result<JoinDiagram> {
        let depth = bounded("depth", query.depth, 1, 3)?;
        let (revision, mut db) = (self.projections.revision(), self.store.read());
        let mut tables = vec![self.find_asset(&query.asset, revision).await?.dataset.name];
        let (mut seen, mut jobs) = (BTreeMap::<Shape, Vec<i64>>::new(), BTreeSet::new());
        let (mut expanded, mut truncated) = (0, false);
        for _ in 0..depth {
            let ring = tables[expanded..].to_vec();
            expanded = tables.len();
            let uses = uses::of_assets(&mut db, &ring, revision).await?;
            let readers = uses.iter().filter(|used| used.access == Access::Reads);
            let readers = BTreeSet::from_iter(readers.map(|used| used.job_id));
            let mut readers = Vec::from_iter(&readers - &jobs);
            truncated |= jobs.len() + readers.len() > MAX_JOBS;
            readers.truncate(MAX_JOBS - jobs.len());
            jobs.extend(&readers);
            for ids in readers.chunks(JOBS_AT_ONCE) {
                for (id, resolution) in resolutions::of_jobs(&mut db, ids, revision).await? {
                    shapes(&resolution).for_each(|shape| seen.entry(shape).or_default().push(id));
                }
            }
            let mut near = Vec::from_iter(
                seen.iter()
                    .filter(|(shape, _)| shape.0.iter().any(|t| ring.contains(t))),
            );
            near.sort_by_key(|(_, uses)| std::cmp::Reverse(uses.len()));
            for table in near.into_iter().flat_map(|(shape, _)| &shape.0) {
                if !tables.contains(table) {
                    truncated |= tables.len() == MAX_TABLES;
                    tables.extend((tables.len() < MAX_TABLES).then(|| table.clone()));
                }
            }
        }
        seen.retain(|(pair, _), _| {
            pair.iter().all(|table| tables.contains(table))
                && pair.iter().any(|table| tables[..expanded].contains(table))
        });
        let names = insight::job_names(&mut db, &Vec::from_iter(jobs)).await?;
        let names = HashMap::from_iter(names);
        let mut joins = Vec::from_iter(
            seen.into_iter()
                .map(|(shape, ids)| join(shape, &ids, &names)),
        );
        joins.sort_by_key(|join| std::cmp::Reverse(join.statements));
        let mut rows = assets::by_name(&mut db, &tables, revision).await?;
        rows.sort_by_key(|row| tables.iter().position(|table| *table == row.name));
        let table = |row: &assets::AssetRow| {
            let sides = joins
                .iter()
                .flat_map(|j| [(&j.left, &j.left_columns), (&j.right, &j.right_columns)]);
            let own = sides
                .filter(|(table, _)| **table == row.name)
                .flat_map(|side| side.1);
            JoinedTable {
                asset: row.summary(),
                keys: BTreeSet::from_iter(own.cloned()).into_iter().collect(),
            }
        };
        Ok(JoinDiagram {
            tables: rows.iter().map(table).collect(),
            joins,
            truncated,
        })
    }
}

fn join(([left, right], keys): Shape, ids: &[i64], names: &HashMap<i64, JobName>) -> TableJoin {
    let (left_columns, right_columns) = keys.into_iter().map(|[left, right]| (left, right)).unzip();
    let jobs = BTreeSet::from_iter(ids.iter().filter_map(|id| names.get(id).cloned()));
    TableJoin {
        left,
        right,
        left_columns,
        right_columns,
        statements: ids.len(),
        jobs: jobs.into_iter().collect(),
    }
}
