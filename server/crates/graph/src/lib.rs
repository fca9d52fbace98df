//! The lineage graph in memory.
//!
//! Its nodes are datasets and its edges are flows: what one statement carries from one dataset to
//! another. A column is no node of its own. It is a name's number in the links of a flow, so a
//! column edge takes twelve bytes, and a job's edges come and go with a few flows.

mod past;
mod propagation;
mod spread;
mod walk;

use catchment_model::{Masking, Name};
use foldhash::{HashMap, HashSet};
use petgraph::stable_graph::{EdgeIndex, NodeIndex, StableDiGraph};

pub use propagation::{Arrival, Origin, Propagation, Rule, Setup, Spot};
pub use walk::{Direction, Edge, Node, Via, Walk, WalkRequest};

/// The key under which the store keeps all else about a flow, such as its expressions.
pub type FlowId = i64;

pub type Revision = i64;

/// A column that a flow reads, and the column that it goes into.
#[derive(Clone, Debug)]
pub struct Link<'a> {
    pub from: &'a str,
    /// None for a row edge: the column decides which rows are written.
    pub to: Option<&'a str>,
    pub passage: Passage,
}

/// What a value edge does to the value, as far as tags care.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Passage {
    pub masking: Masking,
    /// Whether the value arrives unchanged, so that its parts keep their paths.
    pub is_copy: bool,
    /// False for a view, which keeps nothing once the edge is gone.
    pub is_stored: bool,
    /// The JSON paths that are used. Empty if the value is used whole.
    pub fields: Vec<Name>,
}

impl Passage {
    pub const COPY: Self = Self {
        masking: Masking::Raw,
        is_copy: true,
        is_stored: true,
        fields: Vec::new(),
    };
}

#[derive(Default)]
pub struct Graph {
    topology: StableDiGraph<Name, Flow>,
    datasets: HashMap<Name, NodeIndex>,
    flows: HashMap<FlowId, EdgeIndex>,
    columns: ColumnNames,
    passage_ids: HashMap<Passage, u32>,
    passages: Vec<Passage>,
    /// Flows that were retired, by the dataset that they read.
    past: HashMap<NodeIndex, Vec<past::PastFlow>>,
    /// The datasets whose outgoing flows have changed since [`Graph::take_changed`].
    changed: HashSet<NodeIndex>,
    value_link_count: usize,
}

struct Flow {
    id: FlowId,
    since: Revision,
    links: Box<[StoredLink]>,
}

/// From a column, to a column, with a position in [`Graph::passages`].
type StoredLink = (ColumnId, ColumnId, u32);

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
        since: Revision,
        from: &str,
        to: &str,
        links: impl IntoIterator<Item = Link<'a>>,
    ) {
        self.remove(id);
        let (from, to) = (self.dataset(from), self.dataset(to));
        let links = links.into_iter().map(|link| self.store(link)).collect();
        let flow = Flow { id, since, links };
        self.changed.insert(from);
        self.value_link_count += flow.value_link_count();
        let edge = self.topology.add_edge(from, to, flow);
        self.flows.insert(id, edge);
    }

    /// Removes the flow with this id, if there is one.
    pub fn remove(&mut self, id: FlowId) {
        let edge = self.flows.remove(&id);
        let ends = edge.and_then(|edge| self.topology.edge_endpoints(edge));
        self.changed.extend(ends.map(|(from, _)| from));
        if let Some(flow) = edge.and_then(|edge| self.topology.remove_edge(edge)) {
            self.value_link_count -= flow.value_link_count();
        }
    }

    /// The links between columns, counted once for each statement that makes them.
    pub fn value_link_count(&self) -> usize {
        self.value_link_count
    }

    /// Each JSON path that a flow takes from a column of this dataset, with that column.
    pub fn used_fields(&self, dataset: &str) -> impl Iterator<Item = (&Name, &Name)> {
        let nodes = self.datasets.get(dataset).into_iter();
        let flows = nodes.flat_map(move |&node| self.topology.edges(node));
        let links = flows.flat_map(|edge| edge.weight().links.iter());
        links.flat_map(move |&(from, _, passage)| {
            let fields = self.passages[passage as usize].fields.iter();
            fields.map(move |field| (&self.columns.names[from as usize], field))
        })
    }

    /// The JSON paths that one step of a walk takes. Empty if it takes the value whole.
    pub fn fields_of(&self, via: Via) -> &[Name] {
        match (self.flows.get(&via.flow), via.link) {
            (Some(&edge), Some(at)) => {
                &self.passages[self.topology[edge].links[at].2 as usize].fields
            }
            _ => &[],
        }
    }

    /// The datasets whose outgoing flows have changed since the last call.
    pub fn take_changed(&mut self) -> Vec<Name> {
        let changed = std::mem::take(&mut self.changed).into_iter();
        changed.map(|node| self.topology[node].clone()).collect()
    }

    fn store(&mut self, link: Link) -> StoredLink {
        let to = link.to.map_or(WHOLE, |name| self.columns.intern(name));
        let passage = self.passage_ids.entry(link.passage);
        let passage = *passage.or_insert_with_key(|passage| {
            self.passages.push(passage.clone());
            self.passages.len() as u32 - 1
        });
        (self.columns.intern(link.from), to, passage)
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
