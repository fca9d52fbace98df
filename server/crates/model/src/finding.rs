use serde::{Deserialize, Serialize};

use crate::Place;

/// What is likely wrong or slow in a statement whose lineage is clear.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Flaw {
    /// A select list names its target's columns, in another order.
    ShuffledColumns,
    /// A branch of a union names the first branch's columns, in another order.
    SwappedUnion,
    /// A `WHERE` drops the rows that an outer join kept, and there is a sign that they are wanted.
    OuterJoinUndone,
    /// The same, with no such sign.
    NeedlessOuterJoin,
    RepeatedJsonParsing,
    NoPartitionFilter,
    WideStar,
    SortWithoutLimit,
    JoinWithoutCondition,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Finding {
    pub place: Place,
    pub flaw: Flaw,
    pub message: String,
    /// The line of source text that it is about.
    pub excerpt: String,
    /// The bytes of `excerpt` to point at.
    pub highlight: Option<(u32, u32)>,
}
