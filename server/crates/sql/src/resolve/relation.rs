use std::cell::OnceCell;
use std::rc::Rc;

use catchment_model::Name;
use foldhash::HashMap;

use super::flow::{NodeId, RowsId, TableId};

/// The columns of a table or query, in order.
#[derive(Debug, Default)]
pub struct Relation {
    pub outputs: Vec<Output>,
    /// Built on the first lookup in a wide relation.
    by_name: OnceCell<HashMap<Name, NodeId>>,
    is_open: bool,
}

/// A relation, and what decides its rows.
#[derive(Clone, Debug)]
pub struct Rowset {
    pub relation: Rc<Relation>,
    pub rows: RowsId,
}

#[derive(Clone, Debug)]
pub enum Output {
    Named(Name, NodeId),
    /// Any number of columns whose names are not known.
    Rest(Rc<Unknown>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Unknown {
    pub holder: Holder,
    /// Those that a union matches with it by position. That they use the same names is a guess.
    pub united: Vec<Holder>,
}

/// What has columns that are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    Table(TableId),
    /// A struct whose type is not known.
    Value(NodeId),
}

impl Output {
    pub fn rest(holder: Holder) -> Self {
        Self::Rest(Rc::new(Unknown {
            holder,
            united: Vec::new(),
        }))
    }

    pub fn name(&self) -> Option<&Name> {
        match self {
            Self::Named(name, _) => Some(name),
            Self::Rest(_) => None,
        }
    }

    pub fn node(&self) -> Option<NodeId> {
        match self {
            Self::Named(_, node) => Some(*node),
            Self::Rest(_) => None,
        }
    }
}

/// Up to this many columns, a scan is faster than building an index.
const NARROW: usize = 12;

impl Relation {
    pub fn new(outputs: Vec<Output>) -> Rc<Self> {
        let is_open = outputs
            .iter()
            .any(|output| matches!(output, Output::Rest(_)));
        Rc::new(Self {
            outputs,
            by_name: OnceCell::new(),
            is_open,
        })
    }

    pub fn with(&self, more: impl IntoIterator<Item = Output>) -> Rc<Self> {
        Self::new(self.outputs.iter().cloned().chain(more).collect())
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn named(&self) -> impl DoubleEndedIterator<Item = (&Name, NodeId)> {
        self.outputs
            .iter()
            .filter_map(|output| Some((output.name()?, output.node()?)))
    }

    pub fn unknowns(&self) -> impl Iterator<Item = &Rc<Unknown>> {
        let outputs = if self.is_open { &self.outputs[..] } else { &[] };
        outputs.iter().filter_map(|output| match output {
            Output::Rest(unknown) => Some(unknown),
            Output::Named(..) => None,
        })
    }

    /// The first column of that name.
    pub fn find(&self, name: &Name) -> Option<NodeId> {
        if self.outputs.len() <= NARROW {
            return self
                .named()
                .find(|(other, _)| *other == name)
                .map(|(_, node)| node);
        }
        let index = self.by_name.get_or_init(|| {
            let mut index =
                HashMap::with_capacity_and_hasher(self.outputs.len(), Default::default());
            index.extend(self.named().rev().map(|(name, node)| (name.clone(), node)));
            index
        });
        index.get(name).copied()
    }
}

/// Lines a relation's outputs up with `count` positions. With columns that are not known in the
/// middle, those before them count from the front and those after them from the back.
pub fn by_position(outputs: &[Output], count: usize) -> Vec<Option<NodeId>> {
    let mut nodes: Vec<_> = outputs
        .iter()
        .map_while(Output::node)
        .map(Some)
        .take(count)
        .collect();
    let known = nodes.len();
    nodes.resize(count, None);
    if known < outputs.len() && known < count {
        let from_back = outputs.iter().rev().map_while(Output::node);
        nodes[known..]
            .iter_mut()
            .rev()
            .zip(from_back)
            .for_each(|(slot, node)| *slot = Some(node));
    }
    nodes
}

/// Whether this is the name that an expression gets when it is given none, such as `_c3`.
pub fn is_default_name(name: &str) -> bool {
    name.strip_prefix("_c")
        .is_some_and(|position| position.parse::<usize>().is_ok())
}
