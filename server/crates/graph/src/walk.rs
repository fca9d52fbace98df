//! Breadth-first walks. Neighbours are taken in order of name, so that a walk that is cut off does
//! not depend on the order in which flows arrived.

use std::collections::VecDeque;

use catchment_model::Name;
use foldhash::{HashMap, HashSet};
use petgraph::stable_graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::{ColumnId, FlowId, Graph, WHOLE};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Upstream,
    Downstream,
}

#[derive(Clone, Copy, Debug)]
pub struct WalkRequest<'a> {
    pub dataset: &'a str,
    /// With a column the walk goes from column to column, and otherwise from dataset to dataset.
    pub column: Option<&'a str>,
    pub directions: &'a [Direction],
    /// Whether to follow row edges. Downstream, one reaches a whole dataset, and so all its readers.
    pub rows: bool,
    pub max_depth: u32,
    pub max_nodes: usize,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Walk {
    /// The start comes first.
    pub nodes: Vec<Node>,
    /// One for each pair of nodes.
    pub edges: Vec<Edge>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Node {
    pub dataset: Name,
    pub column: Option<Name>,
    /// Negative upstream.
    pub depth: i32,
    /// Whether a limit left out some of its edges.
    pub has_more: bool,
}

/// `from` and `to` are positions in [`Walk::nodes`].
#[derive(Debug, PartialEq, Eq)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub via: Vec<Via>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Via {
    pub flow: FlowId,
    /// The position among the flow's links. None between datasets.
    pub link: Option<usize>,
}

type Key = (NodeIndex, ColumnId);

impl Graph {
    pub fn walk(&self, request: &WalkRequest) -> Walk {
        let mut walker = Walker {
            graph: self,
            request,
            walk: Walk::default(),
            positions: HashMap::default(),
            joined: HashSet::default(),
            queued: HashSet::default(),
            queue: VecDeque::new(),
        };
        walker.walk.nodes.push(Node {
            dataset: request.dataset.into(),
            column: request.column.map(Name::from),
            depth: 0,
            has_more: false,
        });
        if let Some(&dataset) = self.datasets.get(request.dataset) {
            // A column that no link names still has its dataset's row edges.
            let unlinked = WHOLE - 1;
            let id_of = |name| self.columns.ids.get(name).copied().unwrap_or(unlinked);
            walker.run((dataset, request.column.map_or(WHOLE, id_of)));
        }
        walker.walk
    }

    fn names(&self, (dataset, column): Key) -> (&Name, Option<&Name>) {
        (&self.topology[dataset], self.columns.name(column))
    }
}

struct Walker<'a> {
    graph: &'a Graph,
    request: &'a WalkRequest<'a>,
    walk: Walk,
    positions: HashMap<Key, usize>,
    joined: HashSet<(usize, usize)>,
    queued: HashSet<(Key, Direction)>,
    queue: VecDeque<Visit>,
}

#[derive(Clone, Copy)]
struct Visit {
    key: Key,
    direction: Direction,
    hops: u32,
}

impl Walker<'_> {
    fn run(&mut self, start: Key) {
        self.positions.insert(start, 0);
        for &direction in self.request.directions {
            self.enqueue(Visit {
                key: start,
                direction,
                hops: 0,
            });
        }
        while let Some(visit) = self.queue.pop_front() {
            self.expand(visit);
            if self.request.rows && visit.direction == Direction::Upstream {
                self.expand_rows(visit);
            }
        }
    }

    fn enqueue(&mut self, visit: Visit) {
        if self.queued.insert((visit.key, visit.direction)) {
            self.queue.push_back(visit);
        }
    }

    fn expand(&mut self, visit: Visit) {
        let here = self.positions[&visit.key];
        for group in self.neighbours(visit).chunk_by(|a, b| a.0 == b.0) {
            let next = Visit {
                key: group[0].0,
                hops: visit.hops + 1,
                ..visit
            };
            let is_near = visit.hops < self.request.max_depth;
            let Some(there) = is_near.then(|| self.position(next)).flatten() else {
                self.walk.nodes[here].has_more = true;
                continue;
            };
            let (from, to) = match visit.direction {
                Direction::Upstream => (there, here),
                Direction::Downstream => (here, there),
            };
            if self.joined.insert((from, to)) {
                let via = group.iter().map(|neighbour| neighbour.1).collect();
                self.walk.edges.push(Edge { from, to, via });
            }
            self.enqueue(next);
        }
    }

    /// A column also depends on whatever decides the rows of its dataset.
    fn expand_rows(&mut self, column: Visit) {
        let dataset = Visit {
            key: (column.key.0, WHOLE),
            ..column
        };
        let is_new = self.queued.insert((dataset.key, dataset.direction));
        if !is_new || self.neighbours(dataset).is_empty() {
            return;
        }
        if column.hops < self.request.max_depth && self.position(dataset).is_some() {
            self.expand(dataset);
        } else {
            self.walk.nodes[self.positions[&column.key]].has_more = true;
        }
    }

    /// The node's position in the walk. None if it is new and there is no room for it.
    fn position(&mut self, visit: Visit) -> Option<usize> {
        if let Some(&position) = self.positions.get(&visit.key) {
            return Some(position);
        }
        let position = self.walk.nodes.len();
        if position >= self.request.max_nodes {
            return None;
        }
        let (dataset, column) = self.graph.names(visit.key);
        self.walk.nodes.push(Node {
            dataset: dataset.clone(),
            column: column.cloned(),
            depth: match visit.direction {
                Direction::Upstream => -(visit.hops as i32),
                Direction::Downstream => visit.hops as i32,
            },
            has_more: false,
        });
        self.positions.insert(visit.key, position);
        Some(position)
    }

    fn neighbours(&self, visit: Visit) -> Vec<(Key, Via)> {
        let (dataset, column) = visit.key;
        let is_upstream = visit.direction == Direction::Upstream;
        let follows_row_edges = is_upstream && self.request.column.is_some();
        let side = if is_upstream {
            petgraph::Incoming
        } else {
            petgraph::Outgoing
        };
        let mut found = Vec::new();
        for edge in self.graph.topology.edges_directed(dataset, side) {
            let other = if is_upstream {
                edge.source()
            } else {
                edge.target()
            };
            let flow = edge.weight().id;
            if column == WHOLE && !follows_row_edges {
                found.push(((other, WHOLE), Via { flow, link: None }));
                continue;
            }
            for (at, &(from, to, _)) in edge.weight().links.iter().enumerate() {
                let (near, far) = if is_upstream { (to, from) } else { (from, to) };
                if near == column && (far != WHOLE || self.request.rows) {
                    let link = Some(at);
                    found.push(((other, far), Via { flow, link }));
                }
            }
        }
        found.sort_unstable_by_key(|&(key, via)| (self.graph.names(key), via));
        found
    }
}
