//! Follows one state's edges downstream: from what changed, and from what is sensitive.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use catchment_model::{Dataset, Masking, Name, StepKind, ValueEdge};
use foldhash::{HashMap, HashSet};
use globset::GlobSet;

use super::schema::Schemas;
use super::{Concern, ConcernKind, Node, Reached};
use crate::Warehouse;
use crate::names::globs;

#[derive(Default)]
pub(super) struct Flows<'w> {
    /// From a column to what it decides, and from a dataset to those that are made from it.
    next: HashMap<Node<'w>, Vec<(Node<'w>, Option<&'w ValueEdge>)>>,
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

/// The columns whose raw values should not spread.
pub struct Sensitive {
    names: GlobSet,
    tagged: HashSet<String>,
}

const USUAL_NAMES: &[&str] = &[
    "{,*_}{phone,telephone,tel,email,idcard,id_card,passport,password,passwd,ssn,bank_card}",
    "{,*_}{phone,mobile,idcard,id_card,passport,bank_card}_{no,num,number}",
    "{,user_}mobile",
];

impl Sensitive {
    /// `patterns` are over a column's own or full name; without them, the usual names count.
    /// `tagged` are the full names of more.
    pub fn new(patterns: Option<&[String]>, tagged: impl IntoIterator<Item = String>) -> Self {
        Self {
            names: patterns.map_or_else(|| globs(USUAL_NAMES), globs),
            tagged: tagged.into_iter().collect(),
        }
    }

    fn includes(&self, table: &Dataset, column: &Name) -> bool {
        let name = format!("{table}.{column}");
        let is_flag = column.starts_with("is_") || column.starts_with("has_");
        self.tagged.contains(&name)
            || !is_flag && (self.names.is_match(&**column) || self.names.is_match(name))
    }

    /// Each column that a sensitive one reaches unmasked, with that one and the last edge.
    fn raw<'w>(&self, flows: &Flows<'w>) -> BTreeMap<Node<'w>, (Node<'w>, &'w ValueEdge)> {
        let links = flows.next.values().flatten();
        let hiding = links.filter(|(_, edge)| edge.is_some_and(|edge| hides(edge.masking)));
        let masked: HashSet<_> = hiding.map(|(to, _)| *to).collect();
        let is_origin = |node: &&Node| {
            node.1.is_some_and(|column| self.includes(node.0, column)) && !masked.contains(*node)
        };
        let origins: BTreeSet<_> = flows.next.keys().filter(is_origin).collect();
        let mut queue: VecDeque<_> = origins.into_iter().map(|node| (*node, *node)).collect();
        let mut arrivals = BTreeMap::new();
        while let Some((node, origin)) = queue.pop_front() {
            for (to, edge) in flows.next.get(&node).into_iter().flatten() {
                if let Some(edge) = edge.filter(|edge| edge.masking == Masking::Raw)
                    && *to != node
                    && !arrivals.contains_key(to)
                {
                    arrivals.insert(*to, (origin, edge));
                    queue.push_back((*to, origin));
                }
            }
        }
        arrivals
    }

    pub(super) fn newly_raw(
        &self,
        before: &Flows,
        after: &Flows,
        schemas: &Schemas,
    ) -> Vec<Concern> {
        let (old, new) = rayon::join(|| self.raw(before), || self.raw(after));
        let renamed = old
            .keys()
            .map(|(table, column)| (*table, column.map(|c| schemas.new_name(table, c))));
        let old: HashSet<_> = renamed.collect();
        let name = |(table, column): Node| format!("{table}.{}", column.map_or("", Name::as_str));
        let news = new.into_iter().filter(|(node, _)| !old.contains(node));
        news.map(|(node, (origin, edge))| {
            let (target, origin) = (name(node), name(origin));
            let message = format!("`{target}` now holds the sensitive `{origin}` unmasked");
            Concern::new(ConcernKind::SensitiveData, &edge.place, target, message)
        })
        .collect()
    }
}

fn hides(masking: Masking) -> bool {
    matches!(
        masking,
        Masking::Masked | Masking::Hashed | Masking::Aggregated
    )
}
