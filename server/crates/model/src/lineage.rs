use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{ColumnName, Dataset, Name, Place};

/// One statement or transfer that moves data.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Step {
    pub kind: StepKind,
    pub place: Place,
    /// Sorted, each dataset once.
    pub reads: Vec<Read>,
    /// Several for a multi-insert; none for a plain query.
    pub writes: Vec<Write>,
    pub joins: Vec<JoinKey>,
    /// The functions called that are not built into the engine.
    pub functions: Vec<Name>,
    /// False if a diagnostic says that some of its lineage is missing or not certain.
    pub is_complete: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum StepKind {
    Query,
    Insert,
    CreateTable,
    CreateView,
    Load,
    Merge,
    Update,
    Delete,
    /// A copy made by a tool such as Sqoop or DataX, or a consumer's use of a table.
    Transfer,
    /// Code that can't be read, with the inputs and outputs that were declared for it.
    Opaque,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Read {
    pub dataset: Dataset,
    /// For each scan of a partitioned table, the conditions on its partition columns, which all
    /// hold at once. A scan with none reads every partition.
    pub partitions: Vec<Vec<PartitionFilter>>,
}

/// `column operator value`, such as `dt >= date_add('${date}', -29)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PartitionFilter {
    pub column: Name,
    /// `=`, `<>`, `<`, `<=`, `>`, `>=`, `in` or `like`.
    pub operator: Name,
    /// SQL text. None for a dynamic partition, whose value comes from the rows.
    pub value: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Write {
    pub dataset: Dataset,
    pub overwrites: bool,
    pub partitions: Vec<PartitionFilter>,
    /// Each column that is given a value, constants included.
    pub columns: Vec<ColumnLineage>,
    /// The columns that decide which rows are written.
    pub rows: Vec<RowEdge>,
}

impl Write {
    /// In edges, where a column without any counts as one.
    pub fn size(&self) -> usize {
        let size = |column: &ColumnLineage| {
            column
                .sources
                .iter()
                .map(ValueEdge::size)
                .sum::<usize>()
                .max(1)
        };
        self.rows.len() + self.columns.iter().map(size).sum::<usize>()
    }
}

impl ValueEdge {
    /// An expression is stored with each of its edges, so a long one makes them count for more.
    pub fn size(&self) -> usize {
        1 + self.expression.len() / 256
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ColumnLineage {
    pub column: Name,
    /// Sorted by source, each source column once.
    pub sources: Vec<ValueEdge>,
}

/// How a source column goes into the value of a written column.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ValueEdge {
    pub source: ColumnName,
    pub kind: ValueKind,
    pub masking: Masking,
    pub certainty: Certainty,
    /// The parts of the source that are used, as JSON paths such as `$.common.mid`, for struct
    /// fields and map keys too. Empty if it is used whole.
    pub fields: Vec<Name>,
    /// The last expression on the way that does more than pass the value on.
    pub expression: Arc<str>,
    /// Where `expression` stands.
    pub place: Place,
}

/// Where a column gets to its target in several ways, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ValueKind {
    /// It partitions or orders a window.
    Window,
    /// It chooses between values, in `CASE`, `IF` or the like.
    Condition,
    Identity,
    Transformation,
    Aggregation,
}

/// How much of a source's value can be read from the target, from all of it to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Masking {
    /// Also whatever we are not sure of: an unknown function, `max`, any one unmasked branch.
    Raw,
    Masked,
    Hashed,
    Aggregated,
    /// It only acts through a condition or a window.
    Derived,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Certainty {
    Certain,
    /// Through a script or an unknown table function: every output is given every argument.
    Approximate,
    /// The target's columns are not known, or don't fit, so its name is taken from the statement.
    Inferred,
    /// One of several candidates, since a table's columns are not known.
    Ambiguous,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowEdge {
    pub source: ColumnName,
    pub kind: RowKind,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RowKind {
    Filter,
    Join,
    Group,
    Sort,
}

/// Two stored columns that a statement requires to be equal. `left` sorts first.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct JoinKey {
    pub left: ColumnName,
    pub right: ColumnName,
}
