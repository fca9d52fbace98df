//! Follows values back through the flow to the stored columns that they are made from.

use std::cmp::Reverse;
use std::sync::Arc;

use catchment_model::{Certainty, ColumnName, Name, Place, ValueEdge, ValueKind};
use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::flow::{Effect, Flow, Node, NodeId, Shape};
use crate::{Script, limits};

/// A longer path is cut short, which still names a part that holds what is used.
const PATH_BYTES: usize = 200;

pub struct Tracer<'t> {
    flow: &'t Flow,
    script: &'t Script<'t>,
    /// Where a column that only came through `*` is said to be written.
    statement: Place,
    pub work_left: usize,
    edges_left: usize,
    stack: Vec<Visit>,
    seen: HashSet<(NodeId, Effect, Name)>,
    found: Vec<Visit>,
    /// Whether the walk is for row edges, which show no text.
    is_for_rows: bool,
    texts: HashMap<NodeId, (Arc<str>, Place)>,
    originals: HashMap<NodeId, Vec<NodeId>>,
}

#[derive(Clone)]
struct Visit {
    node: NodeId,
    /// What is done to the node's value on its way to the target.
    effect: Effect,
    /// The part of the node's value that goes there, or nothing for all of it.
    path: Name,
    /// The item whose text the edge shows, and whether it only names a column.
    text: Option<(NodeId, bool)>,
}

impl<'t> Tracer<'t> {
    pub fn new(flow: &'t Flow, script: &'t Script<'t>, statement: Place, work_left: usize) -> Self {
        Self {
            flow,
            script,
            statement,
            work_left,
            edges_left: limits::EDGES,
            stack: Vec::new(),
            seen: HashSet::default(),
            found: Vec::new(),
            is_for_rows: false,
            texts: HashMap::default(),
            originals: HashMap::default(),
        }
    }

    pub fn limit_hit(&self) -> Option<(usize, &'static str)> {
        match (self.work_left, self.edges_left) {
            (0, _) => Some((limits::WORK, "units of work")),
            (_, 0) => Some((limits::EDGES, "column edges")),
            _ => None,
        }
    }

    pub fn spend(&mut self, work: usize) -> bool {
        self.work_left = self.work_left.saturating_sub(work);
        self.work_left > 0 && self.edges_left > 0
    }

    pub fn spend_edges(&mut self, edges: usize) -> bool {
        self.edges_left = self.edges_left.saturating_sub(edges);
        self.spend(0)
    }

    /// The edges into a column that takes any of these values.
    pub fn value_edges(&mut self, nodes: &[NodeId]) -> Vec<ValueEdge> {
        self.is_for_rows = false;
        self.walk(nodes.iter().copied());
        let (flow, found) = (self.flow, std::mem::take(&mut self.found));
        let groups = found.chunk_by(|a, b| flow.stored(a.node) == flow.stored(b.node));
        let edges = groups.filter_map(|ways| self.edge(ways)).collect();
        self.found = found;
        edges
    }

    /// The stored columns that a value surely is, unchanged. Each answer shortens the later walks.
    pub fn originals(&mut self, value: NodeId) -> Vec<NodeId> {
        let flow = self.flow;
        let (mut waiting, mut seen) = (
            SmallVec::<[NodeId; 4]>::from_elem(value, 1),
            HashSet::default(),
        );
        let mut found = Vec::new();
        while let Some(node) = waiting.pop().filter(|_| self.spend(1)) {
            match (&flow[node], self.originals.get(&node)) {
                (Node::Stored { .. }, _) => found.push(node),
                (_, Some(known)) => found.extend(known),
                (Node::Written { input, .. }, _) => waiting.push(*input),
                (
                    Node::Derived {
                        effect: Effect::IDENTITY,
                        inputs,
                    },
                    _,
                ) if seen.insert(node) => waiting.extend_from_slice(flow.inputs(inputs)),
                _ => {}
            }
        }
        self.spend(found.len());
        found.sort_by_key(|node| flow.stored(*node));
        found.dedup_by_key(|node| flow.stored(*node));
        if found != [value] {
            self.originals.insert(value, found.clone());
        }
        found
    }

    /// The stored columns behind these values.
    pub fn sources(
        &mut self,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> Vec<(ColumnName, Certainty)> {
        self.is_for_rows = true;
        self.walk(nodes);
        let flow = self.flow;
        let groups = self
            .found
            .chunk_by(|a, b| flow.stored(a.node) == flow.stored(b.node));
        let source = |ways: &[Visit]| {
            let (dataset, column) = flow.stored(ways[0].node)?;
            Some((
                dataset.column(column.clone()),
                ways.iter().map(|way| way.effect.certainty).min()?,
            ))
        };
        groups.filter_map(source).collect()
    }

    /// Leaves in `found` each way to a stored column, in order of the columns' names.
    fn walk(&mut self, nodes: impl IntoIterator<Item = NodeId>) {
        self.found.clear();
        // Clearing takes as long as the largest walk so far.
        if self.seen.capacity() > 1024 {
            self.seen = HashSet::default()
        } else {
            self.seen.clear()
        }
        self.stack.extend(nodes.into_iter().map(|node| Visit {
            node,
            effect: Effect::IDENTITY,
            path: Name::default(),
            text: None,
        }));
        self.stack.reverse();
        while let Some(visit) = self.stack.pop() {
            if self.spend(1) {
                self.visit(visit);
            }
        }
        self.spend_edges(self.found.len());
        let flow = self.flow;
        self.found
            .sort_by(|a, b| flow.stored(a.node).cmp(&flow.stored(b.node)));
    }

    fn visit(&mut self, visit: Visit) {
        let flow = self.flow;
        let node = &flow[visit.node];

        if self.may_be_met_again(node)
            && !self
                .seen
                .insert((visit.node, visit.effect, visit.path.clone()))
        {
            return;
        }
        let changed = visit.effect.after(Effect::TRANSFORMATION);
        match node {
            Node::Stored { .. } => self.found.push(visit),
            Node::Written {
                input, is_plain, ..
            } => {
                let text = visit
                    .text
                    .filter(|(_, was_plain)| !was_plain || *is_plain)
                    .or(Some((visit.node, *is_plain)));
                self.stack.push(Visit {
                    node: *input,
                    text,
                    ..visit
                });
            }
            Node::Parsed { input, .. } => self.stack.push(Visit {
                node: *input,
                effect: changed,
                ..visit
            }),
            Node::Field { input, path } => {
                let is_short = path.len() + visit.path.len() <= PATH_BYTES;
                let path = if is_short {
                    smol_str::format_smolstr!("{path}{}", visit.path)
                } else {
                    path.clone()
                };
                self.stack.push(Visit {
                    node: *input,
                    effect: changed,
                    path,
                    ..visit
                });
            }
            Node::Struct(fields) => {
                let name = visit.path.split('.').nth(1).unwrap_or_default();
                match fields
                    .iter()
                    .find(|field| !name.is_empty() && field.0.eq_ignore_ascii_case(name))
                {
                    Some((_, node)) => self.stack.push(Visit {
                        node: *node,
                        path: visit.path[name.len() + 1..].into(),
                        ..visit
                    }),
                    None => self
                        .stack
                        .extend(fields.iter().rev().map(|(_, node)| Visit {
                            node: *node,
                            effect: changed,
                            path: Name::default(),
                            ..visit
                        })),
                }
                self.spend(fields.len() / 8);
            }
            Node::Derived { effect, inputs } => {
                let path = if matches!(effect.shape, Shape::Lost | Shape::Map) {
                    Name::default()
                } else {
                    visit.path
                };
                let effect = visit.effect.after(*effect);
                self.stack
                    .extend(flow.inputs(inputs).iter().rev().map(|node| Visit {
                        node: *node,
                        effect,
                        path: path.clone(),
                        text: visit.text,
                    }));
            }
        }
    }

    /// Nodes with several inputs multiply the ways, every cycle has a derived one, and the keys of
    /// a chain of joins meet in its renamings.
    fn may_be_met_again(&self, node: &Node) -> bool {
        match node {
            Node::Derived { .. } | Node::Struct(_) => true,
            Node::Written { input, .. } => {
                self.is_for_rows && !matches!(self.flow[*input], Node::Stored { .. })
            }
            _ => false,
        }
    }

    /// One edge for all the ways to one column.
    fn edge(&mut self, ways: &[Visit]) -> Option<ValueEdge> {
        let (dataset, column) = self.flow.stored(ways[0].node)?;
        let kind = ways.iter().map(|way| way.effect.kind).max()?;
        // The way that shows most of the value is the one that people need to see.
        let is_plain = |way: &Visit| way.text.is_none_or(|(_, is_plain)| is_plain);
        let main = ways
            .iter()
            .min_by_key(|way| (way.effect.masking, Reverse(way.effect.kind), is_plain(way)))?;
        // A condition on the whole column does not copy the whole column.
        let is_copied =
            |way: &&Visit| way.effect.kind >= ValueKind::Identity || kind < ValueKind::Identity;
        let mut fields: Vec<Name> = Vec::new();
        if ways
            .iter()
            .filter(is_copied)
            .all(|way| !way.path.is_empty())
        {
            fields.extend(
                ways.iter()
                    .filter(is_copied)
                    .map(|way| smol_str::format_smolstr!("${}", way.path)),
            );
            fields.sort();
            fields.dedup();
        }
        let (expression, place) = self.text(main.text.map(|(node, _)| node));
        let edge = ValueEdge {
            source: dataset.column(column.clone()),
            kind,
            masking: main.effect.masking,
            certainty: ways.iter().map(|way| way.effect.certainty).min()?,
            fields,
            expression,
            place,
        };
        self.spend_edges(edge.size() - 1);
        Some(edge)
    }

    fn text(&mut self, item: Option<NodeId>) -> (Arc<str>, Place) {
        let item = item.unwrap_or(NodeId::CONSTANT);
        let text = self
            .texts
            .entry(item)
            .or_insert_with(|| match self.flow[item] {
                Node::Written { start, end, .. } => {
                    let written = self.script.text[start..end].trim();
                    let expression = if written.contains('\r') {
                        written.replace('\r', "").into()
                    } else {
                        written.into()
                    };
                    (
                        expression,
                        self.script.map.place(start..start + written.len()),
                    )
                }
                _ => ("*".into(), self.statement.clone()),
            });
        text.clone()
    }
}
