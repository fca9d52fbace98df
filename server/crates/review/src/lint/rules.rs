//! Every rule, with its name and its remedy.

use catchment_model::Flaw;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = LintCategory))]
pub enum Category {
    /// The job fails, or writes something else than was meant.
    Mistake,
    Schedule,
    Structure,
    Tuning,
}

impl Category {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Schedule => "schedule",
            Self::Structure => "structure",
            Self::Tuning => "tuning",
        }
    }
}

macro_rules! rules {
    ($($rule:ident, $name:literal, $category:ident, $is_on:literal, $summary:literal, $remedy:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = LintRuleName))]
        // The API's description follows this, and not the names below.
        #[serde(rename_all = "kebab-case")]
        pub enum Rule {
            $(#[serde(rename = $name)] $rule,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$rule => $name,)* }
            }

            pub fn category(self) -> Category {
                match self { $(Self::$rule => Category::$category,)* }
            }

            pub fn is_on_by_default(self) -> bool {
                match self { $(Self::$rule => $is_on,)* }
            }

            pub fn summary(self) -> &'static str {
                match self { $(Self::$rule => $summary,)* }
            }

            pub fn remedy(self) -> &'static str {
                match self { $(Self::$rule => $remedy,)* }
            }
        }
    };
}

rules! {
    UnknownColumn, "unknown-column", Mistake, true,
        "A column that its table does not have",
        "Correct the name, or bring the table's DDL up to date.";
    ColumnCount, "column-count", Mistake, true,
        "More or fewer values than there are columns to take them",
        "Give one value for each column, or bring the table's DDL up to date.";
    ShuffledColumns, "shuffled-columns", Mistake, true,
        "A select list that names its target's columns in another order",
        "Put the select list in the table's order, or list the columns after the table's name.";
    SwappedUnion, "swapped-union", Mistake, true,
        "A UNION whose branches name their columns in different orders",
        "Give every branch the order of the first.";
    OuterJoinUndone, "outer-join-undone", Mistake, true,
        "A WHERE that turns an outer join into an inner one, where the unmatched rows seem wanted",
        "Move the condition into ON, or write an inner join if those rows are not wanted.";
    DoubleOverwrite, "double-overwrite", Mistake, true,
        "Two jobs that overwrite one partition",
        "Give each job a partition of its own, or set kind = \"backfill\" or \"ad_hoc\" on the one that does not run regularly.";
    MissingDependency, "missing-dependency", Schedule, true,
        "A job that reads the output of another in its flow without waiting for it",
        "Make the reader depend on the writer.";
    CrossFlowRead, "cross-flow-read", Schedule, true,
        "A job that reads the output of another flow without waiting for it",
        "Make the reader wait for the writer, or declare the command that does so with waits_for.";
    NeedlessDependency, "needless-dependency", Schedule, true,
        "A dependency that no data needs",
        "Remove it, and depend on the jobs that write what is read.";
    LayerDirection, "layer-direction", Structure, true,
        "A table that is made from a later layer",
        "Read from the same or an earlier layer, or move the table to a later one.";
    LayerSkipped, "layer-skipped", Structure, true,
        "The last layer reading the first, as ADS from ODS",
        "Clean the raw rows in a layer between, and read that.";
    ConflictingDdl, "conflicting-ddl", Structure, true,
        "A table that two files define with different columns",
        "Keep one definition, or skip the stale file in catchment.toml.";
    TableName, "table-name", Structure, true,
        "A table's name that is off the convention",
        "Rename the table, or state the convention as names under [lint].";
    NoComment, "no-comment", Structure, true,
        "A table with no comment",
        "Add a COMMENT that says what one row is.";
    NoOwner, "no-owner", Structure, true,
        "A table with no owner (on a server only)",
        "Set an owner on the table's page.";
    NeedlessOuterJoin, "needless-outer-join", Tuning, true,
        "Any other WHERE that turns an outer join into an inner one",
        "Write an inner join, or move the condition into ON to keep the unmatched rows.";
    RepeatedJsonParsing, "repeated-json-parsing", Tuning, true,
        "get_json_object repeated on one document",
        "Use LATERAL VIEW json_tuple, which parses each document once.";
    NoPartitionFilter, "no-partition-filter", Tuning, true,
        "A partitioned table that is read with no partition filter",
        "Add a condition on the partition column.";
    WideStar, "wide-star", Tuning, true,
        "SELECT * of a wide table",
        "Name the columns that are needed.";
    SortWithoutLimit, "sort-without-limit", Tuning, true,
        "ORDER BY with no LIMIT",
        "Add a LIMIT, use SORT BY, or drop the clause.";
    JoinWithoutCondition, "join-without-condition", Tuning, true,
        "A join with no condition",
        "Add the condition, or write CROSS JOIN if every pair is meant.";
}

impl Rule {
    /// Whether a word of the settings or of a comment means this rule.
    pub fn answers_to(self, word: &str) -> bool {
        let word = word.replace('_', "-");
        let names = ["all", self.name(), self.category().name()];
        names.iter().any(|name| name.eq_ignore_ascii_case(&word))
    }

    pub fn is_known(word: &str) -> bool {
        Self::ALL.iter().any(|rule| rule.answers_to(word))
    }
}

impl From<Flaw> for Rule {
    fn from(flaw: Flaw) -> Self {
        match flaw {
            Flaw::ShuffledColumns => Self::ShuffledColumns,
            Flaw::SwappedUnion => Self::SwappedUnion,
            Flaw::OuterJoinUndone => Self::OuterJoinUndone,
            Flaw::NeedlessOuterJoin => Self::NeedlessOuterJoin,
            Flaw::RepeatedJsonParsing => Self::RepeatedJsonParsing,
            Flaw::NoPartitionFilter => Self::NoPartitionFilter,
            Flaw::WideStar => Self::WideStar,
            Flaw::SortWithoutLimit => Self::SortWithoutLimit,
            Flaw::JoinWithoutCondition => Self::JoinWithoutCondition,
        }
    }
}
