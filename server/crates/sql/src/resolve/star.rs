//! What `*` and its kin stand for.

use std::collections::BTreeSet;

use catchment_model::{Cause, Name};
use fancy_regex::Regex;
use foldhash::HashSet;

use super::Resolver;
use super::flow::{Effect, NodeId};
use super::relation::{Output, Relation, by_position};
use super::scope::{Entry, Scope};
use crate::problem::Span;
use crate::syntax::ast::{ItemKind, Path, Star};

impl Resolver<'_, '_> {
    pub(super) fn star(&mut self, star: &Star, span: Span, scope: &Scope) -> Vec<Output> {
        let used_before = self.used.len();
        let mut outputs = self.star_outputs(&star.qualifier, scope);
        if let Some(pattern) = &star.pattern {
            match Regex::new(&format!("^(?:{pattern})$")) {
                Ok(regex) => outputs.retain(|output| {
                    output
                        .name()
                        .is_none_or(|name| regex.is_match(name.as_str()).unwrap_or(false))
                }),
                Err(error) => self.warn(
                    Cause::UnsupportedSql,
                    span,
                    format!("the pattern of columns can't be read: {error}"),
                ),
            }
        }
        if !star.except.is_empty() {
            self.leave_out(star, &mut outputs, scope);
        }
        // A column that is left out is not used. A struct is, whichever fields are left out.
        if star.qualifier.parts.is_empty() || entry_named(&star.qualifier, scope).is_some() {
            self.used.truncate(used_before);
            self.note_outputs(&outputs);
        }
        for output in outputs.iter_mut().filter(|_| star.is_transformed) {
            if let Output::Named(_, node) = output {
                let applied = self.flow.derive(Effect::TRANSFORMATION, &[*node]);
                *node = self.written_at(applied, span, false);
            }
        }
        if !self.spend((star.replace.len() + star.rename.len()) * outputs.len() / 8) {
            return outputs;
        }
        for item in &star.replace {
            if let ItemKind::Value(expr, Some(name)) = &item.kind {
                let replacement =
                    Output::Named(name.clone(), self.written_value(expr, item.span, scope));
                match outputs
                    .iter_mut()
                    .find(|output| output.name() == Some(name))
                {
                    Some(output) => *output = replacement,
                    None => outputs.push(replacement),
                }
            }
        }
        if !star.names.is_empty() {
            let nodes = by_position(&outputs, star.names.len());
            if outputs.iter().any(|output| output.name().is_none()) {
                self.warn_of_star(&Relation::new(outputs), span);
            }
            let named = |(name, node): (&Name, Option<NodeId>)| {
                Output::Named(name.clone(), node.unwrap_or(NodeId::CONSTANT))
            };
            return star.names.iter().zip(nodes).map(named).collect();
        }
        for output in &mut outputs {
            if let Output::Named(name, _) = output
                && let Some((_, new)) = star.rename.iter().find(|(old, _)| old == name)
            {
                *name = new.clone();
            }
        }
        outputs
    }

    /// `EXCEPT (a)` leaves out every column of that name, and `EXCEPT (t.a)` only that of `t`.
    fn leave_out(&mut self, star: &Star, outputs: &mut Vec<Output>, scope: &Scope) {
        let mut bare = HashSet::default();
        let mut qualified = BTreeSet::new();
        for name in &star.except {
            let owner = name.split_once('.').and_then(|(qualifier, column)| {
                self.spend(scope.entries.len() + outputs.len())
                    .then_some(())?;
                let at = scope
                    .entries
                    .iter()
                    .position(|entry| entry.name == qualifier)?;
                Some((at, Name::new(column)))
            });
            match owner {
                Some(owner) => qualified.insert(owner),
                None => bare.insert(name),
            };
        }
        // From the right, so that the place of a column among its twins does not change.
        for (at, column) in qualified.iter().rev() {
            let node = scope.entries[*at].relation.find(column);
            // The scans of one table share their values, so only their order tells them apart.
            let twins_before = scope.visible().filter(|(other, entry)| {
                star.qualifier.parts.is_empty() && other < at && entry.relation.find(column) == node
            });
            let mut twins = (0..outputs.len())
                .filter(|at| outputs[*at].name() == Some(column) && outputs[*at].node() == node);
            if let Some(position) = twins.nth(twins_before.count()) {
                outputs.remove(position);
            }
        }
        outputs.retain(|output| output.name().is_none_or(|name| !bare.contains(name)));
    }

    /// The columns of `*`, `t.*` or `struct_column.*`.
    pub(super) fn star_outputs(&mut self, qualifier: &Path, scope: &Scope) -> Vec<Output> {
        if qualifier.parts.is_empty() {
            return self.all_outputs(scope, 0);
        }
        match entry_named(qualifier, scope) {
            Some(entry) if self.spend(entry.relation.outputs.len()) => {
                entry.is_used.set(true);
                self.note_outputs(&entry.relation.outputs);
                entry.relation.outputs.clone()
            }
            _ => {
                let value = self.column(qualifier, scope);
                self.fields_of(value)
            }
        }
    }

    /// The columns of the entries from `first` on: the keys of `USING` once and first, then the rest.
    pub(super) fn all_outputs(&mut self, scope: &Scope, first: usize) -> Vec<Output> {
        let merged = || {
            scope
                .merged
                .iter()
                .rev()
                .filter(|merged| merged.entries.start >= first)
        };
        let mut listed = HashSet::default();
        let keys = merged()
            .flat_map(|merged| &merged.keys)
            .filter(|key| listed.insert(&key.0));
        let mut outputs: Vec<_> = keys
            .map(|(name, node)| Output::Named(name.clone(), *node))
            .collect();
        for (at, entry) in scope.visible().skip_while(|(at, _)| *at < first) {
            if !self.spend(entry.relation.outputs.len() + scope.merged.len()) {
                break;
            }
            entry.is_used.set(true);
            let merged_here: HashSet<_> = merged()
                .filter(|merged| merged.entries.contains(&at))
                .flat_map(|merged| &merged.keys)
                .map(|key| &key.0)
                .collect();
            let is_listed = |output: &&Output| {
                output
                    .name()
                    .is_none_or(|name| merged_here.is_empty() || !merged_here.contains(name))
            };
            outputs.extend(entry.relation.outputs.iter().filter(is_listed).cloned());
        }
        self.note_outputs(&outputs);
        outputs
    }
}

fn entry_named<'s>(qualifier: &Path, scope: &'s Scope) -> Option<&'s Entry> {
    scope.chain().find_map(|level| {
        let (entry, taken) = level.qualified_by(&qualifier.parts)?;
        (taken == qualifier.parts.len()).then_some(entry)
    })
}
