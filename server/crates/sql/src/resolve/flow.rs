//! The graph of how a statement's values and rows are made. It may have cycles.

use std::ops::{Index, IndexMut, Range};
use std::sync::Arc;

use catchment_model::{
    Certainty, Dataset, Definition, Masking, Name, PartitionFilter, RowKind, ValueKind,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub u32);

impl NodeId {
    /// Any value that no stored column goes into.
    pub const CONSTANT: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TableId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RowsId(u32);

#[derive(Debug)]
pub enum Node {
    Stored {
        table: TableId,
        column: Name,
        /// In the table's definition.
        position: Option<u32>,
    },
    Derived {
        effect: Effect,
        inputs: Range<u32>,
    },
    /// A select item or the like, at these bytes of the script. A plain one only names a column.
    Written {
        input: NodeId,
        start: usize,
        end: usize,
        is_plain: bool,
    },
    /// A part of a struct, map or JSON document: `.a.b`.
    Field {
        input: NodeId,
        path: Name,
    },
    Struct(Vec<(Name, NodeId)>),
    /// Text that is parsed into a value of this type.
    Parsed {
        input: NodeId,
        data_type: Name,
    },
}

/// What an operation does to the values that go through it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Effect {
    pub kind: ValueKind,
    pub masking: Masking,
    pub certainty: Certainty,
    pub shape: Shape,
}

/// How a result is built from its inputs, which decides whether their fields can be followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Lost,
    Same,
    /// An element of the input.
    Element,
    /// An array of the inputs.
    Array,
    Map,
}

impl Effect {
    pub const IDENTITY: Self = Self {
        kind: ValueKind::Identity,
        masking: Masking::Raw,
        certainty: Certainty::Certain,
        shape: Shape::Same,
    };
    pub const TRANSFORMATION: Self = Self {
        kind: ValueKind::Transformation,
        shape: Shape::Lost,
        ..Self::IDENTITY
    };
    pub const AGGREGATION: Self = Self {
        kind: ValueKind::Aggregation,
        ..Self::TRANSFORMATION
    };
    /// One of the inputs, as it is.
    pub const CHOICE: Self = Self::TRANSFORMATION.shaped(Shape::Same);
    pub const ELEMENT: Self = Self::TRANSFORMATION.shaped(Shape::Element);
    pub const CONDITION: Self = Self {
        kind: ValueKind::Condition,
        masking: Masking::Derived,
        ..Self::TRANSFORMATION
    };
    pub const WINDOW: Self = Self {
        kind: ValueKind::Window,
        ..Self::CONDITION
    };
    pub const APPROXIMATE: Self = Self {
        certainty: Certainty::Approximate,
        ..Self::TRANSFORMATION
    };
    pub const INFERRED: Self = Self {
        certainty: Certainty::Inferred,
        ..Self::IDENTITY
    };
    pub const AMBIGUOUS: Self = Self {
        certainty: Certainty::Ambiguous,
        ..Self::IDENTITY
    };

    pub const fn shaped(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    pub const fn masked(self, masking: Masking) -> Self {
        Self { masking, ..self }
    }

    /// The effect of this operation on what has already been through `earlier`.
    pub fn after(self, earlier: Self) -> Self {
        let (least, greatest) = (self.kind.min(earlier.kind), self.kind.max(earlier.kind));
        Self {
            kind: if least < ValueKind::Identity {
                least
            } else {
                greatest
            },
            masking: self.masking.max(earlier.masking),
            certainty: self.certainty.max(earlier.certainty),
            shape: Shape::Same,
        }
    }
}

#[derive(Debug)]
pub struct Table {
    pub dataset: Dataset,
    pub definition: Option<Arc<Definition>>,
}

/// What decides which rows a relation has.
#[derive(Debug, Default)]
pub struct Rows {
    /// The table that it scans, with the conditions on its partitions.
    pub scan: Option<(TableId, Vec<PartitionFilter>)>,
    pub upstream: Vec<RowsId>,
    pub deciders: Vec<(NodeId, RowKind)>,
    pub equalities: Vec<[NodeId; 2]>,
    /// Whether it comes from an earlier statement that was not resolved in full.
    pub is_partial: bool,
    /// Whether it is sure to have one row at most.
    pub is_single: bool,
}

#[derive(Debug)]
pub struct Flow {
    nodes: Vec<Node>,
    inputs: Vec<NodeId>,
    tables: Vec<Table>,
    rows: Vec<Rows>,
}

impl Flow {
    pub fn new() -> Self {
        let mut nodes = Vec::with_capacity(256);
        nodes.push(Node::Derived {
            effect: Effect::IDENTITY,
            inputs: 0..0,
        });
        Self {
            nodes,
            inputs: Vec::with_capacity(128),
            tables: Vec::new(),
            rows: Vec::with_capacity(16),
        }
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        NodeId(self.nodes.len() as u32 - 1)
    }

    pub fn derive(&mut self, effect: Effect, inputs: &[NodeId]) -> NodeId {
        match inputs {
            [only] if effect == Effect::IDENTITY => *only,
            // A constant array or map still says how many columns it explodes into.
            _ if effect.shape != Shape::Map
                && inputs.iter().all(|input| *input == NodeId::CONSTANT) =>
            {
                NodeId::CONSTANT
            }
            _ => {
                let node = self.placeholder();
                self.fill(node, effect, inputs);
                node
            }
        }
    }

    /// A node for a value that is used before it is known.
    pub fn placeholder(&mut self) -> NodeId {
        self.add(Node::Derived {
            effect: Effect::IDENTITY,
            inputs: 0..0,
        })
    }

    pub fn fill(&mut self, placeholder: NodeId, effect: Effect, inputs: &[NodeId]) {
        let start = self.inputs.len() as u32;
        self.inputs
            .extend(inputs.iter().filter(|input| **input != NodeId::CONSTANT));
        self.nodes[placeholder.0 as usize] = Node::Derived {
            effect,
            inputs: start..self.inputs.len() as u32,
        };
    }

    pub fn field(&mut self, input: NodeId, path: Name) -> NodeId {
        if input == NodeId::CONSTANT {
            input
        } else {
            self.add(Node::Field { input, path })
        }
    }

    pub fn named_field(&mut self, input: NodeId, name: &str) -> NodeId {
        self.field(input, smol_str::format_smolstr!(".{name}"))
    }

    pub fn inputs(&self, range: &Range<u32>) -> &[NodeId] {
        &self.inputs[range.start as usize..range.end as usize]
    }

    /// The stored column that a value is, if it is only passed on under other names.
    pub fn stored(&self, mut node: NodeId) -> Option<(&Dataset, &Name)> {
        loop {
            match &self[node] {
                Node::Written { input, .. } => node = *input,
                Node::Stored { table, column, .. } => return Some((&self[*table].dataset, column)),
                _ => return None,
            }
        }
    }

    /// Whether these rows are a scan of a table that is partitioned by this column.
    pub fn is_partition(&self, rows: RowsId, name: &Name) -> bool {
        let scan = self[rows].scan.as_ref();
        let table = scan.and_then(|(table, _)| self[*table].definition.as_ref());
        let mut columns = table
            .into_iter()
            .flat_map(|table| table.columns.iter().rev());
        columns.any(|column| column.is_partition && column.name == *name)
    }

    pub fn add_table(&mut self, table: Table) -> TableId {
        self.tables.push(table);
        TableId(self.tables.len() as u32 - 1)
    }

    pub fn add_rows(&mut self, rows: Rows) -> RowsId {
        self.rows.push(rows);
        RowsId(self.rows.len() as u32 - 1)
    }

    pub fn rows_from(&mut self, upstream: impl IntoIterator<Item = RowsId>) -> RowsId {
        self.add_rows(Rows {
            upstream: upstream.into_iter().collect(),
            ..Rows::default()
        })
    }

    pub fn decide(&mut self, rows: RowsId, node: NodeId, kind: RowKind) {
        if node != NodeId::CONSTANT {
            self[rows].deciders.push((node, kind));
        }
    }
}

impl Index<NodeId> for Flow {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Index<TableId> for Flow {
    type Output = Table;

    fn index(&self, id: TableId) -> &Table {
        &self.tables[id.0 as usize]
    }
}

impl Index<RowsId> for Flow {
    type Output = Rows;

    fn index(&self, id: RowsId) -> &Rows {
        &self.rows[id.0 as usize]
    }
}

impl IndexMut<RowsId> for Flow {
    fn index_mut(&mut self, id: RowsId) -> &mut Rows {
        &mut self.rows[id.0 as usize]
    }
}
