//! The lineage graph in memory.
//!
//! Its nodes are datasets and its edges are flows: what one statement carries from one dataset to
//! another. A column is no node of its own. It is a name's number in the links of a flow, so a
//! column edge takes eight bytes, and a job's edges come and go with a few flows.

mod walk;

use catchment_model::Name;
use foldhash::HashMap;
use petgraph::stable_graph::{EdgeIndex, NodeIndex, StableDiGraph};

pub use walk::{Direction, Edge, Node, Via, Walk, WalkRequest};

/// The key under which the store keeps all else about a flow, such as its expressions.
pub type FlowId = i64;

/// A column that a flow reads, and the column that it goes into.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a> {
    pub from: &'a str,
    /// None for a row edge: the column decides which rows are written.
    pub to: Option<&'a str>,
}

#[derive(Default)]
pub struct Graph {
    topology: StableDiGraph<Name, Flow>,
    datasets: HashMap<Name, NodeIndex>,
    flows: HashMap<FlowId, EdgeIndex>,
    columns: ColumnNames,
    value_link_count: usize,
}

struct Flow {
    id: FlowId,
    links: Box<[(ColumnId, ColumnId)]>,
}

impl Flow {
    fn value_link_count(&self) -> usize {
        self.links.iter().filter(|link| link.1 != WHOLE).count()
    }
}

type ColumnId = u32;

/// In place of a column: the dataset as a whole.
const WHOLE: ColumnId = ColumnId::MAX;

#[derive(Default)]
struct ColumnNames {
    ids: HashMap<Name, ColumnId>,
    names: Vec<Name>,
}

impl ColumnNames {
    fn intern(&mut self, name: &str) -> ColumnId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let (id, name) = (self.names.len() as ColumnId, Name::from(name));
        self.names.push(name.clone());
        self.ids.insert(name, id);
        id
    }

    fn name(&self, id: ColumnId) -> Option<&Name> {
        self.names.get(id as usize)
    }
}

impl Graph {
    /// Adds a flow, in place of any with its id.
    pub fn insert<'a>(
        &mut self,
        id: FlowId,
        from: &str,
        to: &str,
        links: impl IntoIterator<Item = Link<'a>>,
    ) {
        self.remove(id);
        let (from, to) = (self.dataset(from), self.dataset(to));
        let intern = |link: Link| {
            let to = link.to.map_or(WHOLE, |name| self.columns.intern(name));
            (self.columns.intern(link.from), to)
        };
        let links = links.into_iter().map(intern).collect();
        let flow = Flow { id, links };
        self.value_link_count += flow.value_link_count();
        let edge = self.topology.add_edge(from, to, flow);
        self.flows.insert(id, edge);
    }

    /// Removes the flow with this id, if there is one.
    pub fn remove(&mut self, id: FlowId) {
        let edge = self.flows.remove(&id);
        if let Some(flow) = edge.and_then(|edge| self.topology.remove_edge(edge)) {
            self.value_link_count -= flow.value_link_count();
        }
    }

    /// The links between columns, counted once for each statement that makes them.
    pub fn value_link_count(&self) -> usize {
        self.value_link_count
    }

    fn dataset(&mut self, name: &str) -> NodeIndex {
        if let Some(&node) = self.datasets.get(name) {
            return node;
        }
        let name = Name::from(name);
        let node = self.topology.add_node(name.clone());
        self.datasets.insert(name, node);
        node
    }
}
