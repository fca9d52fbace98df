//! Retired flows. No walk follows them, but the data that they copied is still where they put it.

use std::ops::Range;

use petgraph::stable_graph::NodeIndex;
use petgraph::visit::EdgeRef;

use crate::{Graph, Link, Revision, StoredLink};

/// The end of what still holds.
pub(crate) const NEVER: Revision = Revision::MAX;

pub(crate) struct PastFlow {
    to: NodeIndex,
    held: Range<Revision>,
    links: Box<[StoredLink]>,
}

/// A flow of today or of the past, for as long as it held without a break.
pub(crate) struct Route<'g> {
    pub to: NodeIndex,
    pub held: Range<Revision>,
    pub links: &'g [StoredLink],
}

impl Graph {
    /// Remembers a flow that held for these revisions. Give flows in the order in which they ended.
    pub fn insert_past<'a>(
        &mut self,
        held: Range<Revision>,
        from: &str,
        to: &str,
        links: impl IntoIterator<Item = Link<'a>>,
    ) {
        let (from, to) = (self.dataset(from), self.dataset(to));
        let links: Box<[_]> = links.into_iter().map(|link| self.store(link)).collect();
        self.changed.insert(from);
        // Most versions of a job leave most of its flows as they were.
        let flows = self.past.entry(from).or_default();
        let is_continued = |flow: &&mut PastFlow| {
            (flow.to, flow.held.end) == (to, held.start) && flow.links == links
        };
        match flows.iter_mut().find(is_continued) {
            Some(flow) => flow.held.end = held.end,
            None => flows.push(PastFlow { to, held, links }),
        }
    }

    /// Gives a renamed dataset the retired flows of its old name.
    pub fn rename_past(&mut self, old: &str, new: &str) {
        let Some(&old) = self.datasets.get(old) else {
            return;
        };
        let new = self.dataset(new);
        if let Some(flows) = self.past.remove(&old) {
            self.past.entry(new).or_default().extend(flows);
            self.changed.extend([old, new]);
        }
        for (&from, flows) in &mut self.past {
            for flow in flows.iter_mut().filter(|flow| flow.to == old) {
                flow.to = new;
                self.changed.insert(from);
            }
        }
    }

    /// All that leaves, or ever left, a dataset.
    pub(crate) fn routes(&self, from: NodeIndex) -> Vec<Route<'_>> {
        let present = self.topology.edges(from).map(|edge| Route {
            to: edge.target(),
            held: edge.weight().since..NEVER,
            links: &edge.weight().links,
        });
        let past = self.past.get(&from).into_iter().flatten();
        let past = past.map(|flow| Route {
            to: flow.to,
            held: flow.held.clone(),
            links: &flow.links,
        });
        let mut routes: Vec<_> = present.chain(past).collect();
        routes.sort_unstable_by_key(|route| (route.to, route.links, route.held.start));
        routes.dedup_by(|later, earlier| {
            let is_same = (later.to, later.links) == (earlier.to, earlier.links);
            let continues = is_same && later.held.start <= earlier.held.end;
            if continues {
                earlier.held.end = earlier.held.end.max(later.held.end);
            }
            continues
        });
        routes
    }
}
