//! From a column's name to its value.

use std::rc::Rc;

use catchment_model::{Cause, Name};
use smallvec::SmallVec;

use super::Resolver;
use super::flow::{Effect, Node, NodeId};
use super::relation::{Holder, Output, Relation, Unknown};
use super::scope::{AliasRule, Entry, Reach, Scope};
use crate::Dialect;
use crate::problem::Span;
use crate::syntax::ast::Path;

type Candidates = SmallVec<[NodeId; 2]>;

impl Resolver<'_, '_> {
    pub(super) fn column(&mut self, path: &Path, scope: &Scope) -> NodeId {
        if self.lambda_parameters.contains(&path.parts[0]) {
            return NodeId::CONSTANT;
        }
        let Some((node, taken)) = self.find_column(path, scope) else {
            let name = path.parts.join(".");
            self.warn(
                Cause::UnknownColumn,
                path.span,
                format!("no table here has the column `{name}`"),
            );
            return NodeId::CONSTANT;
        };
        self.note_used([node]);
        path.parts[taken..]
            .iter()
            .fold(node, |base, field| self.flow.named_field(base, field))
    }

    /// The column that a dotted name starts with, and how many parts name it. The rest are fields.
    fn find_column(&mut self, path: &Path, scope: &Scope) -> Option<(NodeId, usize)> {
        let (parts, qualifier) = (&path.parts[..], &path.parts[..path.parts.len() - 1]);
        let mut names_relation = false;
        for level in scope.chain().filter(|_| !qualifier.is_empty()) {
            self.spend(level.entries.len() / 8);
            if let Some((entry, taken)) = entry_meant(parts, level) {
                let found = self
                    .column_of(entry, &parts[taken], path.span)
                    .map(|node| (node, taken + 1));
                if let Some(found) = found.or(entry.value.map(|value| (value, taken))) {
                    return Some(found);
                }
                names_relation = true;
            }
            if !known_columns(&parts[0], level).is_empty() {
                names_relation = false;
                break;
            }
        }
        if names_relation {
            return None;
        }
        if let Some(node) = self.bare_column(&parts[0], path.span, scope) {
            return Some((node, 1));
        }
        let is_pseudo = matches!(&*path.last(), "nextval" | "currval")
            || is_pseudo_column(&path.last())
            || matches!(parts, [word] if word == "level" || word == "user");
        is_pseudo.then_some((NodeId::CONSTANT, parts.len()))
    }

    pub(super) fn column_of(&mut self, entry: &Entry, name: &Name, span: Span) -> Option<NodeId> {
        let known = entry
            .relation
            .find(name)
            .or_else(|| self.by_number(name, entry));
        entry.is_used.set(true);
        if known.is_some() || is_virtual_column(name) || name.contains("${") {
            return known.or_else(|| self.variable(name, span));
        }
        let unknowns: Vec<_> = entry.relation.unknowns().collect();
        self.among_unknowns(&unknowns, name, span, None, true)
    }

    pub(super) fn bare_column(&mut self, name: &Name, span: Span, scope: &Scope) -> Option<NodeId> {
        for level in scope.chain() {
            self.spend(level.entries.len() / 8);
            let alias = level.aliases.get(name).copied();
            let known = known_columns(name, level);
            match (alias, known.len()) {
                (Some(alias), _) if level.alias_rule == AliasRule::First => {
                    self.note_hidden_by(alias, &known);
                    return Some(alias);
                }
                (Some(alias), 0 | 2..) if level.alias_rule == AliasRule::AfterKnownColumns => {
                    return Some(alias);
                }
                (_, 1..) => return self.one_of(&known, span),
                (None, _)
                    if is_pseudo_column(name)
                        || name.contains("${")
                        || self.session.variable(name).is_some() =>
                {
                    continue;
                }
                _ => {}
            }
            if let Some(row) = self
                .whole_row(name, span, level)
                .or_else(|| self.by_number(name, level.entries.first()?))
            {
                return Some(row);
            }
            let open = || {
                level
                    .visible()
                    .map(|(_, entry)| entry)
                    .filter(|entry| entry.relation.is_open())
            };
            let unknowns: Vec<_> = open().flat_map(|entry| entry.relation.unknowns()).collect();
            if unknowns.is_empty() {
                match alias {
                    Some(alias) => return Some(alias),
                    None => continue,
                }
            }
            open().for_each(|entry| entry.is_used.set(true));
            let outer = || {
                level
                    .chain()
                    .skip(1)
                    .flat_map(Scope::visible)
                    .map(|(_, entry)| entry)
            };
            let rival = alias
                .filter(|_| level.alias_rule == AliasRule::AfterColumns)
                .or_else(|| outer().find_map(|entry| entry.find(name)));
            let is_proof = outer().all(|entry| !entry.relation.is_open());
            return self.among_unknowns(&unknowns, name, span, rival, is_proof);
        }
        if let Some((value, rows)) = self.session.variable(name) {
            self.flow[scope.rows].upstream.push(rows);
            return Some(value);
        }
        self.variable(name, span)
            .or_else(|| is_pseudo_column(name).then_some(NodeId::CONSTANT))
    }

    /// A column that only a table without a definition can have. `rival` is what else it may mean.
    fn among_unknowns(
        &mut self,
        unknowns: &[&Rc<Unknown>],
        name: &Name,
        span: Span,
        rival: Option<NodeId>,
        is_proof: bool,
    ) -> Option<NodeId> {
        self.spend(unknowns.len() * unknowns.len() / 8);
        let is_first =
            |at: &usize| self.refusal.is_none() && !unknowns[..*at].contains(&unknowns[*at]);
        let distinct: Vec<_> = (0..unknowns.len())
            .filter(is_first)
            .map(|at| unknowns[at])
            .collect();
        if let ([only], None) = (&distinct[..], rival)
            && let Holder::Table(table) = only.holder
            && is_proof
        {
            self.job.tables.infer(&self.flow[table].dataset, name, true);
        }
        let candidates: Candidates = distinct
            .iter()
            .map(|unknown| self.column_of_unknown(unknown, name))
            .chain(rival)
            .collect();
        self.one_of(&candidates, span)
    }

    pub(super) fn column_of_unknown(&mut self, unknown: &Unknown, name: &Name) -> NodeId {
        self.spend(1 + unknown.united.len());
        let mut column_of = |holder: &Holder| match *holder {
            Holder::Table(table) => self.flow.add(Node::Stored {
                table,
                column: name.clone(),
                position: None,
            }),
            Holder::Value(value) => self.flow.named_field(value, name),
        };
        let own = column_of(&unknown.holder);
        let guesses: Vec<_> = unknown.united.iter().map(column_of).collect();
        if guesses.is_empty() {
            return own;
        }
        let guessed = self.flow.derive(Effect::INFERRED, &guesses);
        self.flow.derive(Effect::IDENTITY, &[own, guessed])
    }

    fn one_of(&mut self, candidates: &[NodeId], span: Span) -> Option<NodeId> {
        if candidates.len() < 2 {
            return candidates.first().copied();
        }
        let choice = self.flow.placeholder();
        self.flow.fill(choice, Effect::AMBIGUOUS, candidates);
        self.choices.push((choice, span));
        Some(choice)
    }

    /// Settles each name that could be several columns. If the job's other uses prove that one
    /// table has it, the others don't, or the engine would have refused the statement.
    pub(super) fn settle_choices(&mut self) {
        for (choice, span) in std::mem::take(&mut self.choices) {
            let Node::Derived { inputs, .. } = &self.flow[choice] else {
                continue;
            };
            let candidates = self.flow.inputs(inputs).to_vec();
            let stored = |node: &NodeId| self.flow.stored(*node);
            let is_proven = |node: &NodeId| {
                stored(node).is_some_and(|(table, column)| self.job.tables.is_proven(table, column))
            };
            let proven: Candidates = candidates.iter().copied().filter(is_proven).collect();
            if let [only] = proven[..] {
                self.flow.fill(choice, Effect::IDENTITY, &[only]);
                continue;
            }
            let describe = |node: &NodeId| {
                stored(node).map_or(
                    "a column of a subquery or an alias".to_owned(),
                    |(table, column)| format!("`{table}.{column}`"),
                )
            };
            let names: Vec<_> = candidates.iter().take(8).map(describe).collect();
            let message = format!(
                "`{}` is ambiguous: it could be {}",
                self.text.at(span),
                names.join(" or ")
            );
            self.warn(Cause::AmbiguousColumn, span, message);
        }
    }

    /// A relation's name as a value, as in `to_json(t)`.
    fn whole_row(&mut self, name: &Name, span: Span, scope: &Scope) -> Option<NodeId> {
        let has_row_values = matches!(self.dialect, Dialect::Postgres | Dialect::BigQuery);
        let qualifier = Path {
            parts: [name.clone()].into_iter().collect(),
            span,
        };
        scope
            .qualified_by(&qualifier.parts)
            .filter(|_| has_row_values)?;
        let row = Relation::new(self.star_outputs(&qualifier, scope));
        if row.is_open() {
            self.warn_of_star(&row, span);
        }
        Some(
            self.flow.add(Node::Struct(
                row.named()
                    .map(|(name, node)| (name.clone(), node))
                    .collect(),
            )),
        )
    }

    /// Snowflake's `$2`.
    fn by_number(&self, name: &str, entry: &Entry) -> Option<NodeId> {
        let number: usize = name.strip_prefix('$')?.parse().ok()?;
        entry
            .relation
            .outputs
            .iter()
            .map_while(Output::node)
            .nth(number.checked_sub(1)?)
    }

    /// A variable without a value counts as a constant. One that is not a date may be a column.
    fn variable(&mut self, name: &str, span: Span) -> Option<NodeId> {
        if name.contains("${") && !name.contains("${date") && self.is_in_value {
            self.warn(
                Cause::UnknownVariable,
                span,
                format!("`{name}` has no value, so it is taken for a constant"),
            );
        }
        (name.contains("${") || is_virtual_column(name)).then_some(NodeId::CONSTANT)
    }
}

/// The entry that qualifies a dotted name, and how many parts name it.
fn entry_meant<'s>(parts: &[Name], scope: &'s Scope) -> Option<(&'s Entry, usize)> {
    let Some((entry, taken)) = scope.qualified_by(&parts[..parts.len() - 1]) else {
        return scope
            .entries
            .iter()
            .find(|entry| entry.reach == Reach::AnyQualifier)
            .map(|entry| (entry, 1));
    };
    // Spark lets two relations share an alias.
    let has_it = |other: &&Entry| {
        other.name == entry.name
            && other.schema == entry.schema
            && other.reach != Reach::None
            && other.find(&parts[taken]).is_some()
    };
    Some((scope.entries.iter().find(has_it).unwrap_or(entry), taken))
}

fn known_columns(name: &Name, scope: &Scope) -> Candidates {
    let mut candidates: Candidates = scope
        .visible()
        .filter_map(|(_, entry)| entry.find(name))
        .collect();
    candidates.dedup();
    scope
        .merged_key(name)
        .map_or(candidates, |key| [key].into_iter().collect())
}

/// What engines add to every table.
fn is_virtual_column(name: &str) -> bool {
    matches!(
        name,
        "input__file__name"
            | "block__offset__inside__file"
            | "row__offset__inside__block"
            | "row__id"
            | "row__is__deleted"
            | "raw__data__size"
            | "$path"
            | "$bucket"
            | "$file_size"
            | "$file_modified_time"
            | "$partition"
            | "rowid"
            | "ctid"
            | "_partitiontime"
            | "_partitiondate"
            | "_table_suffix"
            | "_metadata"
            | "_part"
            | "_partition_id"
    )
}

/// Bare words that are values, unless a table is known to have such a column.
fn is_pseudo_column(name: &str) -> bool {
    let is_number = || {
        let digits = name.trim_end_matches(['l', 's', 'y', 'b', 'd', 'f']);
        name.len() - digits.len() <= 2
            && digits.starts_with(|c: char| c.is_ascii_digit() || c == '.')
            && digits.parse::<f64>().is_ok()
    };
    name.starts_with('@')
        || name
            .strip_prefix('$')
            .is_some_and(|rest| rest.starts_with(char::is_alphabetic))
        || is_number()
        || is_virtual_column(name)
        || matches!(
            name,
            "current_date"
                | "current_time"
                | "current_timestamp"
                | "current_user"
                | "current_schema"
                | "current_catalog"
                | "current_role"
                | "current_path"
                | "localtime"
                | "localtimestamp"
                | "session_user"
                | "system_user"
                | "sysdate"
                | "systimestamp"
                | "utc_timestamp"
                | "utc_date"
                | "rownum"
                | "connect_by_isleaf"
                | "connect_by_iscycle"
                | "grouping__id"
                | "default"
        )
}
