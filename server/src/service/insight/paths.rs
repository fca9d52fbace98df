//! The ways from one asset to another.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use catchment_graph::Direction::{Downstream, Upstream};
use catchment_graph::{Edge, Node, Walk, WalkRequest};

use crate::api::*;
use crate::error::Result;
use crate::service::lineage::MAX_NODES;
use crate::service::{MAX_PAGE, Service, bounded};

/// Cycles can hold any number of ways that lead nowhere.
const MAX_STEPS: usize = 200_000;

impl Service {
    pub async fn paths(&self, query: PathQuery) -> Result<AssetPaths> {
        let limit = bounded("limit", query.limit, 20, MAX_PAGE)?;
        let revision = self.projections.revision();
        let from = self.find_in_lineage(&query.from, revision).await?;
        let to = self.find_in_lineage(&query.to, revision).await?;
        // Only a walk that starts at a column goes by columns.
        let is_backward = from.column.is_none() && to.column.is_some();
        let (start, goal) = if is_backward { (to, from) } else { (from, to) };
        let request = WalkRequest {
            dataset: &start.dataset.name,
            column: start.column.as_deref(),
            directions: if is_backward {
                &[Upstream]
            } else {
                &[Downstream]
            },
            rows: query.rows.unwrap_or(false) && !is_backward,
            max_depth: u32::MAX,
            max_nodes: MAX_NODES as usize,
        };
        let (walk, _room) = self.walk_in_turn(&request, revision).await?;
        let is_goal = |node: &Node| {
            let columns = goal.column.as_deref().zip(node.column.as_deref());
            node.dataset == goal.dataset.name && columns.is_none_or(|(a, b)| a == b)
        };
        let is_cut = walk.nodes.iter().any(|node| node.has_more);
        let ways = Ways::of(&walk, is_goal, is_backward);
        let (paths, has_more) = ways.shortest(limit);
        let name = |at: usize| match &walk.nodes[at] {
            Node {
                dataset,
                column: Some(column),
                ..
            } => format!("{dataset}.{column}"),
            node => node.dataset.to_string(),
        };
        let named = |mut path: Vec<usize>| {
            if is_backward {
                path.reverse();
            }
            path.into_iter().map(name).collect()
        };
        let paths = paths.into_iter().map(named).collect();
        let between = ways.prune(walk);
        let mut lineage = self
            .describe(&between, request.directions, revision)
            .await?;
        self.governance().fill_lineage(&mut lineage);
        lineage.truncated |= is_cut;
        lineage.complete &= !is_cut;
        Ok(AssetPaths {
            has_more: has_more || is_cut,
            paths,
            lineage,
        })
    }
}

struct Ways {
    /// Away from the start.
    next: Vec<Vec<usize>>,
    /// The hops from each node to the nearest goal, if it leads to one.
    distances: Vec<Option<usize>>,
}

impl Ways {
    fn of(walk: &Walk, is_goal: impl Fn(&Node) -> bool, is_backward: bool) -> Self {
        let mut next = vec![Vec::new(); walk.nodes.len()];
        let mut previous = next.clone();
        for &Edge { from, to, .. } in &walk.edges {
            let (near, far) = if is_backward { (to, from) } else { (from, to) };
            if far != 0 {
                next[near].push(far);
                previous[far].push(near);
            }
        }
        let mut distances = vec![None; next.len()];
        let goals = (1..next.len()).filter(|at| is_goal(&walk.nodes[*at]));
        let mut queue: VecDeque<_> = goals.map(|at| (at, 0)).collect();
        while let Some((at, distance)) = queue.pop_front() {
            if distances[at].is_none() {
                distances[at] = Some(distance);
                queue.extend(previous[at].iter().map(|before| (*before, distance + 1)));
            }
        }
        Self { next, distances }
    }

    /// Paths that visit no node twice, the shortest first, and whether there may be more.
    fn shortest(&self, limit: usize) -> (Vec<Vec<usize>>, bool) {
        // A begun path is its last node and the position of the path before it.
        let mut begun: Vec<(usize, Option<usize>)> = vec![(0, None)];
        let mut heap =
            BinaryHeap::from_iter(self.distances[0].map(|left| Reverse((left, left, 0))));
        let mut found = Vec::new();
        while let Some(Reverse((length, left, last))) = heap.pop() {
            let links = std::iter::successors(Some(last), |at| begun[*at].1);
            let mut path: Vec<_> = links.map(|at| begun[at].0).collect();
            if begun.len() > MAX_STEPS || left == 0 && found.len() == limit {
                return (found, true);
            } else if left == 0 {
                path.reverse();
                found.push(path);
                continue;
            }
            for &node in self.next[path[0]]
                .iter()
                .filter(|node| !path.contains(node))
            {
                if let Some(rest) = self.distances[node] {
                    heap.push(Reverse((length - left + 1 + rest, rest, begun.len())));
                    begun.push((node, Some(last)));
                }
            }
        }
        (found, false)
    }

    /// The start, and all that leads to a goal.
    fn prune(&self, walk: Walk) -> Walk {
        let (mut kept, mut positions) = (Walk::default(), Vec::new());
        for (at, node) in walk.nodes.into_iter().enumerate() {
            let is_kept = at == 0 || self.distances[at].is_some();
            positions.push(is_kept.then_some(kept.nodes.len()));
            kept.nodes.extend(is_kept.then_some(node));
        }
        let moved = |edge: Edge| {
            let (from, to) = positions[edge.from].zip(positions[edge.to])?;
            (from != to).then_some(Edge { from, to, ..edge })
        };
        kept.edges = walk.edges.into_iter().filter_map(moved).collect();
        kept
    }
}
