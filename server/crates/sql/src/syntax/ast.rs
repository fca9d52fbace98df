//! The parts of a statement that lineage depends on. All names are in lower case.

use std::rc::Rc;

use catchment_model::{Column, Name, PartitionFilter, StepKind, TableChange};
use smallvec::SmallVec;

use crate::problem::Span;

/// A dotted name.
#[derive(Clone, Debug, Default)]
pub struct Path {
    pub parts: SmallVec<[Name; 2]>,
    pub span: Span,
}

impl Path {
    pub fn last(&self) -> Name {
        self.parts.last().cloned().unwrap_or_default()
    }
}

#[derive(Debug)]
pub enum Statement {
    /// It can't affect a schema or lineage.
    Inert,
    /// It may move data, in a way that is not read.
    Unread(&'static str),
    Use(Path),
    /// Variables of the session take the values of the query's columns.
    Assign(Vec<Name>, Query),
    Query(Query),
    /// An insert, update, delete or merge, with the CTEs before it.
    Change(StepKind, Query),
    Create(Box<Create>),
    CreateFunction(Name),
    Alter(Path, Vec<AlterAction>),
    Rename(Vec<(Path, Path)>),
    Drop(Vec<Path>),
    Truncate {
        tables: Vec<Path>,
        /// False if it names partitions or columns.
        is_whole: bool,
    },
    /// The head of a condition or loop in a procedure.
    Branch,
    Load(Vec<Load>),
}

#[derive(Debug)]
pub struct Query {
    pub with: Vec<Rc<Cte>>,
    pub body: Body,
    /// The sort keys after a set operation. A lone select holds its own.
    pub order_by: Vec<Expr>,
}

impl Query {
    pub fn of(body: Body) -> Self {
        Self {
            with: Vec::new(),
            body,
            order_by: Vec::new(),
        }
    }

    /// `SELECT * FROM source`.
    pub fn all_of(source: Source, span: Span) -> Self {
        Self::of(Body::Select(Box::new(Select::all_of(
            vec![Join::of(source)],
            span,
        ))))
    }
}

#[derive(Debug)]
pub struct Cte {
    pub is_recursive: bool,
    pub alias: Alias,
    pub query: Query,
}

#[derive(Debug)]
pub enum Body {
    Select(Box<Select>),
    Values(Vec<Vec<Item>>),
    /// Flat, so that thousands of branches need no stack.
    Set(Box<Body>, Vec<SetBranch>),
    Nested(Box<Query>),
    Insert(Vec<Insert>),
    Modify(Box<Modify>),
}

#[derive(Debug)]
pub struct SetBranch {
    /// False on the right of `EXCEPT`, which only takes rows away.
    pub gives_values: bool,
    pub by_name: bool,
    pub body: Body,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Select {
    /// ClickHouse's `WITH expression AS name`.
    pub definitions: Rc<[Item]>,
    pub inner_aliases: Vec<Item>,
    /// Its first word. Empty if it is only implied, as by `TABLE t`.
    pub keyword: Span,
    pub items: Vec<Item>,
    /// BigQuery's `SELECT AS VALUE`, whose one item holds the columns.
    pub is_of_value: bool,
    pub into: Option<Box<Target>>,
    pub from: Vec<Join>,
    pub conditions: Vec<Expr>,
    pub group_by: Vec<Expr>,
    /// `HAVING` and `QUALIFY`, which also see the aliases.
    pub late_conditions: Vec<Expr>,
    pub windows: Vec<(Name, Window)>,
    pub order_by: Vec<Expr>,
}

impl Select {
    pub fn all_of(from: Vec<Join>, star: Span) -> Self {
        Self {
            items: vec![Item::star(star)],
            from,
            ..Self::default()
        }
    }
}

#[derive(Debug)]
pub struct Item {
    pub kind: ItemKind,
    /// Without its alias.
    pub span: Span,
}

impl Item {
    pub fn star(span: Span) -> Self {
        Self {
            kind: ItemKind::Star(Box::default()),
            span,
        }
    }

    pub fn value(expr: Expr, span: Span) -> Self {
        Self {
            kind: ItemKind::Value(expr, None),
            span,
        }
    }
}

#[derive(Debug)]
pub enum ItemKind {
    Value(Expr, Option<Name>),
    Star(Box<Star>),
    /// `explode(m) AS (k, v)`.
    Generator(Expr, Vec<Name>),
    /// `TRANSFORM (…) USING 'script' AS …`.
    Script(Vec<Expr>, Vec<Name>),
}

#[derive(Debug, Default)]
pub struct Star {
    pub qualifier: Path,
    /// A regular expression that the names must match.
    pub pattern: Option<Name>,
    pub except: Vec<Name>,
    pub replace: Vec<Item>,
    pub rename: Vec<(Name, Name)>,
    /// ClickHouse's `APPLY (function)`.
    pub is_transformed: bool,
    /// Trino's `row.* AS (a, b)`.
    pub names: Vec<Name>,
}

impl Star {
    pub fn is_plain(&self) -> bool {
        self.except.is_empty() && self.replace.is_empty() && self.rename.is_empty()
    }
}

/// One more relation in a `FROM`. The first, and those after a comma, are cross joins.
#[derive(Debug)]
pub struct Join {
    pub kind: JoinKind,
    pub factor: Factor,
    pub constraint: Constraint,
}

impl Join {
    /// A cross join with no alias.
    pub fn of(source: Source) -> Self {
        Self::cross(Factor {
            source,
            alias: Alias::default(),
        })
    }

    pub fn cross(factor: Factor) -> Self {
        Self {
            kind: JoinKind::Inner,
            factor,
            constraint: Constraint::None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JoinKind {
    Inner,
    Left,
    Right,
    Full,
    /// Semi and anti joins show the columns of one side only.
    LeftOnly,
    RightOnly,
}

#[derive(Debug)]
pub enum Constraint {
    /// None is due: it is the first relation, a cross join or a lateral view.
    None,
    /// None follows this `JOIN` or comma.
    Missing(Span),
    On(Expr),
    Using(Vec<Path>),
    Natural,
}

#[derive(Debug)]
pub struct Factor {
    pub source: Source,
    pub alias: Alias,
}

#[derive(Clone, Debug, Default)]
pub struct Alias {
    pub name: Option<Name>,
    pub columns: Vec<Name>,
}

#[derive(Debug)]
pub enum Source {
    Table(Path),
    Files(String),
    Query(Box<Query>),
    /// A subquery that sees the relations to its left.
    Lateral(Box<Query>),
    /// Joins in brackets, or the `FROM` that the branches of a multi-insert share.
    Joins(Rc<[Join]>),
    Generator(Box<Generator>),
    Reshape(Rc<[Join]>, Box<Reshape>),
}

/// A lateral view, `UNNEST` or other table function.
#[derive(Debug)]
pub struct Generator {
    pub call: Call,
    /// The column that numbers its rows.
    pub ordinal: Option<Name>,
    /// Output columns that the call itself declares.
    pub declared: Vec<Name>,
    pub span: Span,
}

impl Generator {
    pub fn new(call: Call, span: Span) -> Self {
        Self {
            call,
            ordinal: None,
            declared: Vec::new(),
            span,
        }
    }
}

/// An operator that takes a whole relation.
#[derive(Debug)]
pub enum Reshape {
    /// Each of `values` is the name of a column or group of columns.
    Pivot {
        aggregates: Vec<Item>,
        keys: Vec<Expr>,
        values: Vec<Name>,
    },
    Unpivot {
        values: Vec<Name>,
        label: Name,
        groups: Vec<Vec<Path>>,
        span: Span,
    },
    /// Flink's `TUMBLE`, `HOP`, `CUMULATE` and `SESSION`.
    TimeWindows { time: Path, span: Span },
    MatchRecognize {
        partition_by: Vec<Item>,
        conditions: Vec<Expr>,
        measures: Vec<Item>,
        keeps_columns: bool,
    },
    /// Hive's partitioned table functions, and others that are given a table.
    Function {
        name: Name,
        arguments: Vec<Expr>,
        span: Span,
    },
}

#[derive(Debug)]
pub enum Expr {
    Constant,
    Integer(i64),
    Text(Name),
    Column(Path),
    /// `*` or `t.*` as an argument.
    Star(Path),
    /// A field of a struct or document, as `.name`.
    Field(Box<Expr>, Name),
    /// `base[index]`.
    Element(Box<Expr>, Box<Expr>),
    Call(Box<Call>),
    Case {
        conditions: Vec<Expr>,
        results: Vec<Expr>,
    },
    Cast(Box<Expr>),
    Subquery(Box<Query>),
    Lambda(Vec<Name>, Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// A column against constants, with the constants' text.
    Bound(Path, Vec<PartitionFilter>),
    Equal(Box<[Expr; 2]>),
    Tuple(Vec<Expr>),
    /// Any other operator.
    Operation(Vec<Expr>),
}

impl Expr {
    /// Adds the columns that it names outside its subqueries.
    pub fn gather_columns<'e>(&'e self, columns: &mut Vec<&'e Path>) {
        use std::slice::from_ref;
        let operands: [&[Self]; 2] = match self {
            Self::Column(column) | Self::Bound(column, _) => return columns.push(column),
            Self::Constant
            | Self::Integer(_)
            | Self::Text(_)
            | Self::Star(_)
            | Self::Subquery(_) => return,
            Self::Field(inner, _) | Self::Cast(inner) | Self::Lambda(_, inner) => {
                [from_ref(inner), &[]]
            }
            Self::Element(base, index) => [from_ref(base), from_ref(index)],
            Self::Call(call) => [&call.arguments, &call.conditions],
            Self::Case {
                conditions,
                results,
            } => [conditions, results],
            Self::Equal(sides) => [&sides[..], &[]],
            Self::And(all) | Self::Or(all) | Self::Tuple(all) | Self::Operation(all) => [all, &[]],
        };
        operands
            .into_iter()
            .flatten()
            .for_each(|operand| operand.gather_columns(columns));
    }
}

#[derive(Debug, Default)]
pub struct Call {
    /// With its schema, if it was given one.
    pub name: Name,
    pub arguments: Vec<Expr>,
    /// For each argument, if any has one: `name => value`, or `value AS name`.
    pub argument_names: Vec<Option<Name>>,
    /// `FILTER (WHERE …)`.
    pub conditions: Vec<Expr>,
    /// What orders an aggregate's input.
    pub order_by: Vec<Expr>,
    pub window: Option<Window>,
}

#[derive(Debug, Default)]
pub struct Window {
    pub extends: Option<Name>,
    pub keys: Vec<Expr>,
}

#[derive(Debug)]
pub struct Insert {
    pub target: Target,
    pub query: Query,
    pub upsert: Option<Upsert>,
    pub returning: Returning,
}

impl Insert {
    pub fn new(target: Target, query: Query) -> Self {
        Self {
            target,
            query,
            upsert: None,
            returning: Returning::default(),
        }
    }
}

#[derive(Debug, Default)]
pub struct Target {
    pub table: Path,
    /// Instead of a table.
    pub directory: Option<String>,
    pub alias: Option<Name>,
    pub overwrites: bool,
    pub partitions: Vec<PartitionFilter>,
    pub columns: Vec<Name>,
    pub by_name: bool,
    pub is_temporary: bool,
}

/// `RETURNING`, or T-SQL's `OUTPUT`.
#[derive(Debug, Default)]
pub struct Returning {
    pub items: Vec<Item>,
    pub into: Option<Box<Target>>,
}

/// `ON DUPLICATE KEY UPDATE` or `ON CONFLICT … DO UPDATE`.
#[derive(Debug)]
pub struct Upsert {
    /// What the row that was to be inserted is called.
    pub row_alias: Name,
    pub assignments: Vec<Assignment>,
    pub condition: Option<Expr>,
}

#[derive(Debug)]
pub struct Assignment {
    pub columns: Vec<Path>,
    pub value: Item,
}

/// `UPDATE`, `DELETE` or `MERGE`.
#[derive(Debug, Default)]
pub struct Modify {
    pub is_merge: bool,
    /// The names or aliases in `from` whose rows change. If empty, those that are assigned to.
    pub targets: Vec<Path>,
    pub from: Vec<Join>,
    pub conditions: Vec<Expr>,
    pub actions: Vec<Action>,
    pub returning: Returning,
}

#[derive(Debug)]
pub struct Action {
    pub sees: Sides,
    pub conditions: Vec<Expr>,
    pub kind: ActionKind,
}

/// The sides of a merge that have a row when an action runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sides {
    Both,
    Source,
    Target,
}

#[derive(Debug)]
pub enum ActionKind {
    Delete,
    Assign(Vec<Assignment>),
    Insert(Vec<Name>, Vec<Item>),
    /// `UPDATE SET *` and `INSERT *`.
    CopyByName(Span),
}

#[derive(Debug, Default)]
pub struct Create {
    pub table: Path,
    pub is_view: bool,
    pub is_temporary: bool,
    pub columns: Vec<Column>,
    /// Partition columns that are named, and defined elsewhere.
    pub partitioned_by: Vec<Name>,
    pub like: Option<Path>,
    pub query: Option<Query>,
    pub query_span: Span,
    pub has_no_data: bool,
    /// The table that a ClickHouse materialized view fills.
    pub feeds: Option<Path>,
    pub comment: Option<String>,
    pub location: Option<String>,
    pub format: Option<Name>,
    pub properties: Vec<(String, String)>,
}

#[derive(Debug)]
pub enum AlterAction {
    Change(TableChange),
    RenameTo(Path),
    SwapWith(Path),
}

#[derive(Debug)]
pub struct Load {
    pub from: Vec<LoadSource>,
    pub target: Target,
}

#[derive(Debug)]
pub enum LoadSource {
    Files(String),
    Topic(String),
}
