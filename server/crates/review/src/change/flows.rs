//! One state's edges, and what a change reaches along them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use catchment_model::{Dataset, StepKind, ValueEdge};
use foldhash::{HashMap, HashSet};

use super::{Node, Reached};
use crate::Warehouse;

#[derive(Default)]
pub(super) struct Flows<'w> {
    /// From a column to what it decides, and from a dataset to those that are made from it.
    pub next: HashMap<Node<'w>, Vec<(Node<'w>, Option<&'w ValueEdge>)>>,
    /// The datasets made from each by steps that don't say which columns they use.
    blind: HashMap<&'w Dataset, Vec<&'w Dataset>>,
}

impl<'w> Flows<'w> {
    pub fn of(warehouse: &'w Warehouse) -> Self {
        let mut flows = Self::default();
        for step in warehouse.jobs.iter().flat_map(|job| &job.1.steps) {
            for write in &step.writes {
                let target = &write.dataset;
                let mut link =
                    |from, to, edge| flows.next.entry(from).or_default().push((to, edge));
                for column in &write.columns {
                    for edge in &column.sources {
                        let from = (&edge.source.dataset, Some(&edge.source.column));
                        link(from, (target, Some(&column.column)), Some(edge));
                    }
                }
                for edge in &write.rows {
                    link(
                        (&edge.source.dataset, Some(&edge.source.column)),
                        (target, None),
                        None,
                    );
                }
                for read in &step.reads {
                    link((&read.dataset, None), (target, None), None);
                }
                if write.columns.is_empty() && step.kind != StepKind::Delete {
                    for read in &step.reads {
                        flows.blind.entry(&read.dataset).or_default().push(target);
                    }
                }
            }
        }
        flows
    }

    pub fn reach<'n>(&self, changed: impl Iterator<Item = Node<'n>>) -> Vec<Reached>
    where
        'w: 'n,
    {
        let mut queue: VecDeque<(Node<'n>, u32)> = changed.map(|node| (node, 0)).collect();
        let mut seen: HashSet<_> = queue.iter().map(|(node, _)| *node).collect();
        let mut reached = BTreeMap::new();
        let flows: &Flows<'n> = self;
        while let Some((node, depth)) = queue.pop_front() {
            let next = flows
                .next
                .get(&node)
                .into_iter()
                .flatten()
                .map(|link| link.0);
            let blind = flows.blind.get(node.0).into_iter().flatten();
            for (dataset, column) in next.chain(blind.map(|dataset| (*dataset, None))) {
                if !seen.insert((dataset, column)) {
                    continue;
                }
                queue.push_back(((dataset, column), depth + 1));
                let entry = reached.entry(dataset).or_insert_with(|| Reached {
                    dataset: dataset.to_string(),
                    kind: dataset.kind,
                    depth: depth + 1,
                    columns: BTreeSet::new(),
                    rows: false,
                    owners: BTreeSet::new(),
                });
                entry.columns.extend(column.cloned());
                entry.rows |= column.is_none();
            }
        }
        let mut reached = Vec::from_iter(reached.into_values());
        reached.sort_by_key(|reached| reached.depth);
        reached
    }
}
