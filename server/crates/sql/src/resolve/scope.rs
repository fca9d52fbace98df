use std::cell::Cell;
use std::rc::Rc;

use catchment_model::Name;
use foldhash::HashMap;

use super::flow::{NodeId, RowsId};
use super::relation::Relation;
use crate::problem::Span;
use crate::syntax::ast::Window;

/// The names that one `SELECT` can use.
pub struct Scope<'s> {
    pub entries: Vec<Entry>,
    /// The keys of `USING` and natural joins, latest join last.
    pub merged: Vec<Merged>,
    pub aliases: HashMap<Name, NodeId>,
    pub alias_rule: AliasRule,
    pub windows: &'s [(Name, Window)],
    /// The scope of the query that this one is correlated with.
    pub outer: Option<&'s Scope<'s>>,
    pub rows: RowsId,
    pub has_aggregate: Cell<bool>,
}

/// One relation of a `FROM`.
#[derive(Clone)]
pub struct Entry {
    pub name: Name,
    /// Empty unless it is a table without an alias.
    pub schema: Name,
    pub relation: Rc<Relation>,
    pub rows: RowsId,
    /// What its name stands for as a value: the element, in `UNNEST(items) AS item`.
    pub value: Option<NodeId>,
    pub reach: Reach,
    pub is_used: Cell<bool>,
    /// Whether an outer join fills it with nulls.
    pub is_optional: bool,
    /// The `JOIN` or comma before it, if no condition came with that.
    pub loose_join: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    Any,
    /// Only as `name.column`.
    Qualified,
    /// Under whatever qualifier, as the pattern variables of `MATCH_RECOGNIZE` are.
    AnyQualifier,
    /// The other side of a semi join, once its condition is done.
    None,
}

pub struct Merged {
    pub keys: Vec<(Name, NodeId)>,
    /// The entries whose columns of these names it stands for.
    pub entries: std::ops::Range<usize>,
}

/// How the aliases of select items compare with columns of the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AliasRule {
    /// Only where no relation could have the column.
    LastResort,
    /// Unless a relation has the column, which a table without a definition may.
    AfterColumns,
    /// Unless a relation is known to have the column.
    AfterKnownColumns,
    First,
}

impl<'s> Scope<'s> {
    pub fn new(outer: Option<&'s Scope<'s>>, rows: RowsId) -> Self {
        Self {
            entries: Vec::new(),
            merged: Vec::new(),
            aliases: HashMap::default(),
            alias_rule: AliasRule::LastResort,
            windows: &[],
            outer,
            rows,
            has_aggregate: Cell::new(false),
        }
    }

    /// This scope, then those around it.
    pub fn chain(&self) -> impl Iterator<Item = &Scope<'s>> {
        std::iter::successors(Some(self), |scope| scope.outer)
    }

    /// The entries that a bare name or `*` reaches, with their positions.
    pub fn visible(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| matches!(entry.reach, Reach::Any | Reach::AnyQualifier))
    }

    /// The entry that the first parts of a dotted name mean, and how many parts that takes.
    pub fn qualified_by(&self, parts: &[Name]) -> Option<(&Entry, usize)> {
        // `catalog.schema.table` comes before `schema.table`, and that before `table`.
        (1..=parts.len().min(3)).rev().find_map(|taken| {
            let is_meant = |entry: &&Entry| {
                entry.reach != Reach::None
                    && entry.name == parts[taken - 1]
                    && (taken == 1 || entry.schema == parts[taken - 2])
            };
            Some((self.entries.iter().find(is_meant)?, taken))
        })
    }

    pub fn position(&self, entry: &Entry) -> Option<usize> {
        self.entries
            .iter()
            .position(|other| std::ptr::eq(other, entry))
    }

    pub fn merged_key(&self, name: &Name) -> Option<NodeId> {
        self.merged
            .iter()
            .rev()
            .flat_map(|merged| &merged.keys)
            .find(|key| key.0 == *name)
            .map(|key| key.1)
    }
}

impl Entry {
    pub fn new(name: Name, relation: Rc<Relation>, rows: RowsId) -> Self {
        Self {
            name,
            schema: Name::default(),
            relation,
            rows,
            value: None,
            reach: Reach::Any,
            is_used: Cell::new(false),
            is_optional: false,
            loose_join: None,
        }
    }

    pub fn find(&self, column: &Name) -> Option<NodeId> {
        let found = self
            .value
            .filter(|_| self.name == *column)
            .or_else(|| self.relation.find(column));
        self.is_used.set(self.is_used.get() || found.is_some());
        found
    }
}
