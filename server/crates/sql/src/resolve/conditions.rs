//! Conditions: the row edges, join keys and partition filters that they give.

use std::ops::Range;

use catchment_model::{PartitionFilter, RowKind};

use super::Resolver;
use super::flow::{NodeId, RowsId};
use super::scope::Scope;
use crate::syntax::ast::{Expr, Path};

impl Resolver<'_, '_> {
    /// `pruned` are the entries that lose the rows which fail the condition.
    pub(super) fn condition(
        &mut self,
        condition: &Expr,
        kind: RowKind,
        pruned: &Range<usize>,
        scope: &Scope,
    ) {
        match condition {
            Expr::And(conjuncts) => {
                return conjuncts
                    .iter()
                    .for_each(|conjunct| self.condition(conjunct, kind, pruned, scope));
            }
            Expr::Equal(sides) => {
                let [left, right] = [&sides[0], &sides[1]].map(|side| self.value(side, scope));
                let is_join = left != NodeId::CONSTANT
                    && right != NodeId::CONSTANT
                    && self.are_in_two_relations(sides, scope);
                return self.equate(
                    scope.rows,
                    [left, right],
                    if is_join { RowKind::Join } else { kind },
                );
            }
            Expr::Bound(column, filters) => {
                self.filter_partitions(column, || filters.clone(), pruned, scope)
            }
            Expr::Or(options) => {
                if let Some((column, values)) = one_of_values(options) {
                    let filter = PartitionFilter {
                        column: column.last(),
                        operator: "in".into(),
                        value: Some(format!("({})", values.join(", "))),
                    };
                    self.filter_partitions(column, || vec![filter], pruned, scope);
                }
            }
            _ => {}
        }
        self.decide(std::slice::from_ref(condition), kind, scope);
    }

    pub(super) fn equate(&mut self, rows: RowsId, sides: [NodeId; 2], kind: RowKind) {
        sides
            .iter()
            .for_each(|side| self.flow.decide(rows, *side, kind));
        if kind == RowKind::Join {
            self.flow[rows].equalities.push(sides);
        }
    }

    fn are_in_two_relations(&self, sides: &[Expr; 2], scope: &Scope) -> bool {
        match sides {
            [Expr::Column(left), Expr::Column(right)] => {
                let (left, right) = (holder(left, scope), holder(right, scope));
                left != right || left.is_none() && scope.entries.len() > 1
            }
            _ => false,
        }
    }

    /// Only a condition in the select that scans a table is sure to spare it partitions.
    fn filter_partitions(
        &mut self,
        column: &Path,
        filters: impl FnOnce() -> Vec<PartitionFilter>,
        pruned: &Range<usize>,
        scope: &Scope,
    ) {
        let Some(rows) = holder(column, scope)
            .filter(|at| pruned.contains(at))
            .map(|at| scope.entries[at].rows)
        else {
            return;
        };
        if self.flow.is_partition(rows, &column.last())
            && let Some((_, known)) = &mut self.flow[rows].scan
        {
            known.extend(filters());
        }
    }
}

/// The position of the entry of this scope that is known to have a column.
pub(super) fn holder(column: &Path, scope: &Scope) -> Option<usize> {
    let (name, qualifier) = column.parts.split_last()?;
    if qualifier.is_empty() {
        return scope
            .visible()
            .find(|(_, entry)| entry.relation.find(name).is_some())
            .map(|(at, _)| at);
    }
    let (entry, _) = scope
        .qualified_by(qualifier)
        .filter(|(_, taken)| *taken == qualifier.len())?;
    scope.position(entry)
}

/// The column and values of `dt = 'a' OR dt = 'b'`.
fn one_of_values(options: &[Expr]) -> Option<(&Path, Vec<&str>)> {
    let Some(Expr::Bound(column, _)) = options.first() else {
        return None;
    };
    let values = options.iter().map(|option| match option {
        Expr::Bound(other, filters)
            if other.parts == column.parts && filters[0].operator == "=" =>
        {
            filters[0].value.as_deref()
        }
        _ => None,
    });
    Some((column, values.collect::<Option<_>>()?))
}
