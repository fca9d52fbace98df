//! From a statement's writes to its step.

use std::collections::BTreeMap;

use catchment_model::{
    Certainty, ColumnLineage, Dataset, JoinKey, Name, PartitionFilter, Read, RowEdge, RowKind,
    Step, StepKind, Write,
};
use foldhash::{HashMap, HashSet};

use super::Resolver;
use super::flow::{Effect, NodeId, RowsId};
use super::insert::Assigned;
use super::relation::{Output, Relation, Rowset};
use super::trace::Tracer;
use crate::limits;
use crate::syntax::ast::Path;

pub enum Destination {
    Stored(Dataset),
    Temporary(Path),
}

/// A write whose columns are not yet traced. A column may be listed more than once.
pub struct PendingWrite {
    pub destination: Destination,
    /// Whether it is an update, delete or merge.
    pub changes_rows: bool,
    pub overwrites: bool,
    pub partitions: Vec<PartitionFilter>,
    pub columns: Assigned,
    pub rows: RowsId,
}

impl PendingWrite {
    pub fn new(destination: Destination, columns: Assigned, rows: RowsId) -> Self {
        Self {
            destination,
            changes_rows: false,
            overwrites: false,
            partitions: Vec::new(),
            columns,
            rows,
        }
    }
}

impl Resolver<'_, '_> {
    /// None if the statement reads and writes no stored table.
    pub(super) fn step(&mut self, kind: StepKind) -> Option<Step> {
        self.settle_choices();
        let functions = self.users_functions();
        self.job.called.extend(functions.iter().cloned());
        let mut roots = std::mem::take(&mut self.unwritten);
        let mut pending = Vec::new();
        for write in std::mem::take(&mut self.writes) {
            match write.destination {
                Destination::Temporary(_) => self.write_temporary(write),
                Destination::Stored(_) => pending.push(write),
            }
        }
        for rows in std::mem::take(&mut self.temporary_rows) {
            self.flow[rows].is_partial = !self.is_whole || self.refusal.is_some();
        }
        roots.extend(pending.iter().map(|write| write.rows));
        if roots.is_empty() || self.refusal.is_some() {
            return None;
        }
        let place = self.place(self.span);
        let mut tracer = Tracer::new(
            &self.flow,
            self.script,
            place.clone(),
            limits::WORK.saturating_sub(self.work),
        );
        let rows = self.upstream_of(&roots);
        let writes: Vec<Write> = pending
            .into_iter()
            .filter_map(|write| self.traced(write, &mut tracer))
            .collect();
        let joins = self.join_keys(&rows, &mut tracer);
        self.work = limits::WORK - tracer.work_left;
        if let Some((limit, of_what)) = tracer.limit_hit() {
            self.refuse(limit, of_what);
            return None;
        }
        writes.iter().for_each(|write| self.infer_written(write));
        let step = Step {
            kind,
            place,
            reads: self.reads(&rows),
            writes,
            joins,
            functions: Vec::from_iter(functions),
            is_complete: self.is_whole && rows.iter().all(|rows| !self.flow[*rows].is_partial),
        };
        (!step.reads.is_empty() || !step.writes.is_empty()).then_some(step)
    }

    pub(super) fn keep_temporary(&mut self, name: &Path, rowset: Rowset) {
        self.note_local_name(name.last());
        self.job.size += rowset.relation.outputs.len();
        // Rows of its own keep a later condition from being taken for one on its first scan.
        let rows = self.flow.rows_from([rowset.rows]);
        self.temporary_rows.push(rows);
        self.session
            .set_temporary(&name.parts, Rowset { rows, ..rowset });
    }

    fn write_temporary(&mut self, write: PendingWrite) {
        let Destination::Temporary(name) = &write.destination else {
            return;
        };
        let Some(before) = self.temporary(name).cloned() else {
            return;
        };
        let keeps_rows = !write.overwrites || !write.partitions.is_empty();
        let mut added: HashMap<Name, Vec<NodeId>> = grouped(write.columns).into_iter().collect();
        let outputs = before.relation.outputs.iter().map(|output| match output {
            Output::Named(name, old) => {
                let mut nodes = added.remove(name).unwrap_or_default();
                nodes.extend(keeps_rows.then_some(old));
                Output::Named(name.clone(), self.flow.derive(Effect::IDENTITY, &nodes))
            }
            rest => rest.clone(),
        });
        let mut outputs: Vec<_> = outputs.collect();
        let mut unknown: Vec<_> = added
            .into_iter()
            .filter(|_| before.relation.is_open())
            .collect();
        unknown.sort();
        outputs.extend(
            unknown.into_iter().map(|(name, nodes)| {
                Output::Named(name, self.flow.derive(Effect::IDENTITY, &nodes))
            }),
        );
        let rows = self.flow.rows_from(
            [write.rows]
                .into_iter()
                .chain(keeps_rows.then_some(before.rows)),
        );
        self.temporary_rows.push(rows);
        if let Some(temporary) = self.temporary(name) {
            *temporary = Rowset {
                relation: Relation::new(outputs),
                rows,
            };
        }
    }

    /// These rows and all that they are made from. A CTE that nothing uses is not among them.
    fn upstream_of(&self, roots: &[RowsId]) -> Vec<RowsId> {
        let mut seen = HashSet::default();
        let mut found: Vec<RowsId> = roots
            .iter()
            .copied()
            .filter(|rows| seen.insert(*rows))
            .collect();
        let mut next = 0;
        while let Some(rows) = found.get(next) {
            found.extend(
                self.flow[*rows]
                    .upstream
                    .iter()
                    .copied()
                    .filter(|upstream| seen.insert(*upstream)),
            );
            next += 1;
        }
        found
    }

    fn traced(&self, write: PendingWrite, tracer: &mut Tracer) -> Option<Write> {
        let Destination::Stored(dataset) = write.destination else {
            return None;
        };
        let columns = grouped(write.columns)
            .into_iter()
            .map(|(column, nodes)| ColumnLineage {
                column,
                sources: tracer.value_edges(&nodes),
            });
        let columns = columns.collect();
        let upstream = if tracer.limit_hit().is_none() {
            self.upstream_of(&[write.rows])
        } else {
            Vec::new()
        };
        tracer.spend(upstream.len());
        let mut rows: Vec<RowEdge> = Vec::new();
        for kind in [
            RowKind::Filter,
            RowKind::Join,
            RowKind::Group,
            RowKind::Sort,
        ] {
            let deciders = upstream
                .iter()
                .flat_map(|rows| &self.flow[*rows].deciders)
                .filter(|decider| decider.1 == kind);
            let sources = tracer.sources(deciders.map(|decider| decider.0));
            rows.extend(sources.into_iter().map(|(source, certainty)| RowEdge {
                source,
                kind,
                certainty,
            }));
        }
        rows.sort();
        Some(Write {
            dataset,
            overwrites: write.overwrites,
            partitions: write.partitions,
            columns,
            rows,
        })
    }

    fn join_keys(&self, rows: &[RowsId], tracer: &mut Tracer) -> Vec<JoinKey> {
        let mut equalities: Vec<_> = rows
            .iter()
            .flat_map(|rows| &self.flow[*rows].equalities)
            .collect();
        // Earlier nodes come first, so that a chain of joins is walked once.
        equalities.sort();
        let mut pairs = Vec::new();
        for sides in equalities {
            let [lefts, rights] = sides.map(|side| tracer.originals(side));
            if !tracer.spend_edges(lefts.len() * rights.len()) {
                break;
            }
            let stored = |node: &NodeId| self.flow.stored(*node);
            for left in lefts.iter().filter_map(stored) {
                let others = rights
                    .iter()
                    .filter_map(stored)
                    .filter(|right| *right != left);
                pairs.extend(others.map(|right| (left.min(right), left.max(right))));
            }
        }
        pairs.sort();
        pairs.dedup();
        let column = |(dataset, column): (&Dataset, &Name)| dataset.column(column.clone());
        pairs
            .into_iter()
            .map(|(left, right)| JoinKey {
                left: column(left),
                right: column(right),
            })
            .collect()
    }

    fn reads(&self, rows: &[RowsId]) -> Vec<Read> {
        let mut scans: BTreeMap<&Dataset, Vec<Vec<PartitionFilter>>> = BTreeMap::new();
        for (table, filters) in rows
            .iter()
            .filter_map(|rows| self.flow[*rows].scan.as_ref())
        {
            let table = &self.flow[*table];
            let is_partitioned = table.definition.as_ref().is_some_and(|definition| {
                definition
                    .columns
                    .iter()
                    .rev()
                    .any(|column| column.is_partition)
            });
            scans
                .entry(&table.dataset)
                .or_default()
                .extend(is_partitioned.then(|| filters.clone()));
        }
        let read = |(dataset, mut partitions): (&Dataset, Vec<Vec<PartitionFilter>>)| {
            partitions.sort();
            partitions.dedup();
            Read {
                dataset: dataset.clone(),
                partitions,
            }
        };
        scans.into_iter().map(read).collect()
    }

    fn infer_written(&mut self, write: &Write) {
        for column in &write.columns {
            let is_proven = column
                .sources
                .iter()
                .all(|edge| edge.certainty != Certainty::Inferred);
            self.job
                .tables
                .infer(&write.dataset, &column.column, is_proven);
        }
    }
}

/// Each column once, where it is first listed, with all its values.
pub fn grouped(columns: Assigned) -> Vec<(Name, Vec<NodeId>)> {
    let mut positions: HashMap<Name, usize> = HashMap::default();
    let mut groups: Vec<(Name, Vec<NodeId>)> = Vec::with_capacity(columns.len());
    for (name, node) in columns {
        let at = *positions.entry(name.clone()).or_insert(groups.len());
        match groups.get_mut(at) {
            Some((_, nodes)) => nodes.push(node),
            None => groups.push((name, vec![node])),
        }
    }
    groups
}
