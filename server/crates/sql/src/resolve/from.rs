//! The relations of a `FROM`, and how they are joined.

use catchment_model::{Cause, Dataset, Name, RowKind};

use super::Resolver;
use super::flow::{Effect, NodeId};
use super::relation::{Output, Relation, Rowset};
use super::scope::{Entry, Merged, Reach, Scope};
use crate::Dialect;
use crate::problem::Span;
use crate::syntax::ast::{Alias, Constraint, Factor, Join, JoinKind, Path, Source};

impl Resolver<'_, '_> {
    pub(super) fn joins(&mut self, joins: &[Join], scope: &mut Scope) {
        let first = scope.entries.len();
        for join in joins {
            if !self.spend(4) {
                return;
            }
            let middle = scope.entries.len();
            self.factor(&join.factor, scope);
            let (left, right) = (first..middle, middle..scope.entries.len());
            match &join.constraint {
                Constraint::None => {}
                Constraint::Missing(operator) => {
                    if matches!(join.factor.source, Source::Table(_) | Source::Query(_))
                        && scope.entries[middle].value.is_none()
                    {
                        scope.entries[middle].loose_join = Some(*operator);
                    }
                }
                Constraint::On(condition) => {
                    // An outer join keeps the rows of its outer side whatever the condition says.
                    let pruned = match join.kind {
                        JoinKind::Inner => first..right.end,
                        JoinKind::Left | JoinKind::LeftOnly => right.clone(),
                        JoinKind::Right | JoinKind::RightOnly => left.clone(),
                        JoinKind::Full => 0..0,
                    };
                    self.condition(condition, RowKind::Join, &pruned, scope);
                }
                Constraint::Using(keys) => {
                    let keys: Vec<_> = keys.iter().map(|key| (key.last(), key.span)).collect();
                    self.merge_keys(&keys, join.kind, [first, middle], scope);
                }
                Constraint::Natural => {
                    let keys = self.common_names([first, middle], scope);
                    self.merge_keys(&keys, join.kind, [first, middle], scope);
                }
            }
            let optional = match join.kind {
                JoinKind::Left => right.clone(),
                JoinKind::Right => left.clone(),
                JoinKind::Full => first..right.end,
                _ => 0..0,
            };
            scope.entries[optional]
                .iter_mut()
                .for_each(|entry| entry.is_optional = true);
            let hidden = match join.kind {
                JoinKind::LeftOnly => right,
                JoinKind::RightOnly => left,
                _ => 0..0,
            };
            scope.entries[hidden]
                .iter_mut()
                .for_each(|entry| entry.reach = Reach::None);
        }
    }

    fn common_names(&mut self, [first, middle]: [usize; 2], scope: &Scope) -> Vec<(Name, Span)> {
        let both = Relation::new(self.all_outputs(scope, first));
        if both.is_open() {
            let message = format!(
                "the keys of a natural join are not known, since the columns of {} are not",
                self.unknown_tables(&both)
            );
            self.warn(Cause::UnknownTable, self.span, message);
        }
        let is_in = |entries: &[Entry], name: &Name| {
            entries
                .iter()
                .any(|entry| entry.relation.find(name).is_some())
        };
        let mut seen = foldhash::HashSet::default();
        let common = both.named().filter(|(name, _)| {
            is_in(&scope.entries[middle..], name)
                && is_in(&scope.entries[first..middle], name)
                && seen.insert(*name)
        });
        common.map(|(name, _)| (name.clone(), self.span)).collect()
    }

    fn merge_keys(
        &mut self,
        keys: &[(Name, Span)],
        kind: JoinKind,
        [first, middle]: [usize; 2],
        scope: &mut Scope,
    ) {
        let mut merged = Merged {
            keys: Vec::new(),
            entries: first..scope.entries.len(),
        };
        for (name, span) in keys {
            let sides = [first..middle, middle..scope.entries.len()]
                .map(|side| self.key_of_side(name, *span, side, scope));
            self.equate(scope.rows, sides, RowKind::Join);
            let node = match kind {
                JoinKind::Right | JoinKind::RightOnly => sides[1],
                JoinKind::Full => self.flow.derive(Effect::IDENTITY, &sides),
                _ => sides[0],
            };
            merged.keys.push((name.clone(), node));
        }
        scope.merged.push(merged);
    }

    fn key_of_side(
        &mut self,
        name: &Name,
        span: Span,
        side: std::ops::Range<usize>,
        scope: &Scope,
    ) -> NodeId {
        let earlier = scope
            .merged
            .iter()
            .rev()
            .filter(|merged| side.contains(&merged.entries.start));
        if let Some(key) = earlier
            .flat_map(|merged| &merged.keys)
            .find(|key| key.0 == *name)
        {
            return key.1;
        }
        let mut only_side = Scope::new(None, scope.rows);
        if self.spend(side.len()) {
            scope.entries[side.clone()]
                .iter()
                .for_each(|entry| entry.is_used.set(true));
            only_side.entries = scope.entries[side].to_vec();
        }
        self.column(
            &Path {
                parts: [name.clone()].into_iter().collect(),
                span,
            },
            &only_side,
        )
    }

    fn factor(&mut self, factor: &Factor, scope: &mut Scope) {
        let alias = &factor.alias;
        let entry = match &factor.source {
            Source::Table(name) => self.named_relation(name, alias, scope),
            Source::Files(location) => {
                let rowset = self.scan(&Dataset::path(location), self.span);
                self.entry(rowset, alias)
            }
            Source::Query(query) => {
                let rowset = self.query(query, scope.outer);
                self.entry(rowset, alias)
            }
            Source::Lateral(query) => {
                let rowset = self.query(query, Some(scope));
                self.entry(rowset, alias)
            }
            Source::Joins(joins) if alias.name.is_none() => return self.joins(joins, scope),
            Source::Joins(joins) => {
                let inner = self.scope_of(joins, scope.outer);
                let rowset = Rowset {
                    relation: Relation::new(self.all_outputs(&inner, 0)),
                    rows: inner.rows,
                };
                self.entry(rowset, alias)
            }
            Source::Generator(generator) => self.generator_entry(generator, alias, scope),
            Source::Reshape(input, reshape) => {
                let inner = self.scope_of(input, scope.outer);
                let rowset = self.reshape(reshape, inner);
                self.entry(rowset, alias)
            }
        };
        self.flow[scope.rows].upstream.push(entry.rows);
        scope.entries.push(entry);
    }

    pub(super) fn scope_of<'s>(
        &mut self,
        joins: &[Join],
        outer: Option<&'s Scope<'s>>,
    ) -> Scope<'s> {
        let mut scope = Scope::new(outer, self.flow.rows_from([]));
        self.joins(joins, &mut scope);
        scope
    }

    fn entry(&mut self, rowset: Rowset, alias: &Alias) -> Entry {
        let Rowset { relation, rows } = self.renamed(rowset, &alias.columns);
        Entry::new(alias.name.clone().unwrap_or_default(), relation, rows)
    }

    fn named_relation(&mut self, name: &Path, alias: &Alias, scope: &Scope) -> Entry {
        if self.is_nested_collection(name, scope) {
            let collection = self.column(name, scope);
            let element = self.flow.derive(Effect::ELEMENT, &[collection]);
            let element = self.written_at(element, name.span, false);
            let mut entry =
                self.element_entry(element, alias.name.clone().unwrap_or_else(|| name.last()));
            if self.dialect == Dialect::Impala {
                let parts =
                    ["item", "pos", "key", "value"].map(|part| Output::Named(part.into(), element));
                entry.relation = entry.relation.with(parts);
            }
            return entry;
        }
        let (rowset, schema) = self.table(name);
        let entry = self.entry(rowset, alias);
        match alias.name {
            Some(_) => entry,
            None => Entry {
                name: name.last(),
                schema,
                ..entry
            },
        }
    }

    /// BigQuery's and Impala's `FROM orders o, o.items`.
    fn is_nested_collection(&self, name: &Path, scope: &Scope) -> bool {
        matches!(self.dialect, Dialect::BigQuery | Dialect::Impala)
            && name.parts.len() > 1
            && scope.chain().any(|level| {
                level
                    .qualified_by(&name.parts[..1])
                    .is_some_and(|(entry, _)| {
                        entry.relation.is_open() || entry.relation.find(&name.parts[1]).is_some()
                    })
            })
    }
}
