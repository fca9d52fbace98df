//! Mistakes and waste that show while a statement is resolved.

use std::collections::BTreeMap;

use catchment_model::{Finding, Flaw, Name, RowKind, Step, StepKind};
use foldhash::{HashMap, HashSet};

use super::Resolver;
use super::conditions::holder;
use super::flow::{NodeId, TableId};
use super::relation::{Relation, is_default_name};
use super::scope::Scope;
use crate::problem::{Quote, Span};
use crate::syntax::ast::{Call, Expr, ItemKind, Path, Select, Star, Target};

/// The columns from which a table is too wide for `*`.
const WIDE: usize = 50;
/// The calls on one document from which `json_tuple` pays.
const JSON_READS: usize = 3;
const FINDINGS_A_STATEMENT: usize = 50;

#[derive(Default)]
pub struct Notes {
    pub scans: Vec<(TableId, Span)>,
    /// Those of the select list at hand.
    pub json_reads: Vec<JsonRead>,
    found: usize,
}

/// `get_json_object(document, 'object.key')`.
pub struct JsonRead {
    document: NodeId,
    object: Name,
    span: Span,
}

impl Resolver<'_, '_> {
    fn flag(&mut self, flaw: Flaw, span: Span, message: String) {
        self.lint.found += 1;
        if self.lint.found <= FINDINGS_A_STATEMENT {
            let quote = Quote::of(self.text.in_script(span, self.script.text), self.script);
            self.job.findings.push(Finding {
                place: quote.place,
                flaw,
                message,
                excerpt: quote.excerpt,
                highlight: Some(quote.highlight),
            });
        }
    }

    pub(super) fn check_insert_order(
        &mut self,
        columns: &[Name],
        result: &Relation,
        target: &Target,
    ) {
        if let Some((given, column)) = misplaced(columns.iter(), result) {
            let table = target.table.parts.join(".");
            let message = format!(
                "`{given}` goes into the column `{column}` of `{table}`, since an insert is by position"
            );
            self.flag(Flaw::ShuffledColumns, target.table.span, message);
        }
    }

    pub(super) fn check_union_order(
        &mut self,
        first: &Relation,
        branch: &Relation,
        operator: Span,
    ) {
        let Some((given, column)) = misplaced(first.named().map(|(name, _)| name), branch) else {
            return;
        };
        // `SELECT a, b FROM t UNION SELECT b, a FROM t` is meant to hold each pair both ways.
        let stored = |relation: &Relation| self.flow.stored(relation.find(given)?);
        if stored(first).is_none() || stored(first) != stored(branch) {
            let message = format!(
                "this branch has `{given}` where the first has `{column}`, and branches are matched by position"
            );
            self.flag(Flaw::SwappedUnion, operator, message);
        }
    }

    pub(super) fn check_joins(&mut self, select: &Select, scope: &Scope) {
        if !scope
            .entries
            .iter()
            .any(|entry| entry.is_optional || entry.loose_join.is_some())
        {
            return;
        }
        let mut linked = HashSet::default();
        let mut optional = BTreeMap::<_, Vec<_>>::new();
        for condition in conjuncts(&select.conditions) {
            let mut columns = Vec::new();
            condition.gather_columns(&mut columns);
            if !self.spend(columns.len() * scope.entries.len() / 8) {
                return;
            }
            let holders: Vec<_> = columns.iter().map(|column| holder(column, scope)).collect();
            // A column whose table is not known may belong to any.
            if holders.len() > 1 && holders.contains(&None) {
                linked.extend(0..scope.entries.len());
            } else if holders.iter().any(|other| *other != holders[0]) {
                linked.extend(holders.iter().flatten());
            }
            let rejects_nulls = matches!(condition, Expr::Bound(..) | Expr::Equal(_));
            for (column, at) in columns.into_iter().zip(holders) {
                if let Some(at) = at.filter(|at| scope.entries[*at].is_optional)
                    && scope.merged_key(&column.parts[0]).is_none()
                {
                    optional
                        .entry(at)
                        .or_default()
                        .push((column, rejects_nulls));
                }
            }
        }
        for (at, uses) in optional {
            self.check_outer_join(at, &uses, select, scope);
        }
        let mut has_many_rows = false;
        for (at, entry) in scope.entries.iter().enumerate() {
            let is_single = self.flow[entry.rows].is_single;
            if let Some(operator) = entry
                .loose_join
                .filter(|_| has_many_rows && !is_single && !linked.contains(&at))
            {
                let message = "this join has no condition, so it pairs every row with every other";
                self.flag(Flaw::JoinWithoutCondition, operator, message.to_owned());
            }
            has_many_rows |= !is_single;
        }
    }

    /// `uses` are the entry's columns in the `WHERE`, each with whether a null fails its condition.
    fn check_outer_join(
        &mut self,
        at: usize,
        uses: &[(&Path, bool)],
        select: &Select,
        scope: &Scope,
    ) {
        let Some((column, _)) = uses.iter().find(|(_, rejects_nulls)| *rejects_nulls) else {
            return;
        };
        let entry = &scope.entries[at];
        let expects_null = |item: &ItemKind| matches!(item, ItemKind::Value(value, _) if fills_in(value, at, scope));
        // Most such joins are meant as inner ones. These signs say that this one is not.
        let sign = if entry.loose_join.is_some() {
            Some("the join's own condition stands in the WHERE")
        } else if uses.iter().any(|(_, rejects_nulls)| !rejects_nulls) {
            None
        } else if select.items.iter().any(|item| expects_null(&item.kind)) {
            Some("the select list has a default for them")
        } else {
            let picks_partition = uses
                .iter()
                .all(|(column, _)| self.flow.is_partition(entry.rows, &column.last()));
            picks_partition.then_some("it is only there to pick a partition")
        };
        let name = column.parts.join(".");
        let drops = format!(
            "`{name}` is null where the outer join found no match, so this condition drops those rows"
        );
        match sign {
            Some(sign) => self.flag(
                Flaw::OuterJoinUndone,
                column.span,
                format!("{drops}; {sign}"),
            ),
            None => self.flag(Flaw::NeedlessOuterJoin, column.span, drops),
        }
    }

    pub(super) fn check_star(&mut self, star: &Star, span: Span, scope: &Scope) {
        let widest = scope
            .visible()
            .filter(|(_, entry)| {
                star.qualifier
                    .parts
                    .last()
                    .is_none_or(|name| *name == entry.name)
            })
            .filter_map(|(_, entry)| {
                Some((
                    entry.relation.outputs.len(),
                    self.flow[entry.rows].scan.as_ref()?.0,
                ))
            })
            .max();
        if let Some((count @ WIDE.., table)) = widest
            && self.text.at(span).ends_with('*')
        {
            let message = format!(
                "`*` reads all {count} columns of `{}`",
                self.flow[table].dataset
            );
            self.flag(Flaw::WideStar, span, message);
        }
    }

    pub(super) fn note_json_read(&mut self, call: &Call, document: NodeId) {
        if let ("get_json_object", [Expr::Column(column), Expr::Text(path)]) =
            (&*call.name, &call.arguments[..])
            && let Some((object, key)) = path.rsplit_once('.')
            && !key.contains(['[', '*'])
            && document != NodeId::CONSTANT
        {
            self.lint.json_reads.push(JsonRead {
                document,
                object: object.into(),
                span: column.span,
            });
        }
    }

    /// Ends a select list. `outer` are the reads of the list around it.
    pub(super) fn check_json_reads(&mut self, outer: Vec<JsonRead>) {
        let mut counts: HashMap<_, (usize, Span)> = HashMap::default();
        for read in std::mem::replace(&mut self.lint.json_reads, outer) {
            // Each use of a column of a table without a definition is a node of its own.
            let document = self.flow.stored(read.document).ok_or(read.document);
            counts
                .entry((document, read.object))
                .or_insert((0, read.span))
                .0 += 1;
        }
        let most = counts
            .into_values()
            .max_by_key(|(count, span)| (*count, std::cmp::Reverse(span.start)));
        if let Some((count @ JSON_READS.., span)) = most
            && self.dialect.is_hive_family()
        {
            let message = format!(
                "`get_json_object` parses `{}` {count} times for the keys of one object",
                self.text.at(span)
            );
            self.flag(Flaw::RepeatedJsonParsing, span, message);
        }
    }

    /// A view's readers add their own filters and limits, and a plain query is not a job's work.
    pub(super) fn check_step(&mut self, step: &Step) {
        if step.writes.is_empty()
            || step.kind == StepKind::CreateView
            || !self.dialect.is_hive_family()
        {
            return;
        }
        for sort in self.span.among(&self.parsed.whole_sorts, |sort| *sort) {
            let message = "`ORDER BY` with no `LIMIT` sorts all rows as one";
            self.flag(Flaw::SortWithoutLimit, *sort, message.to_owned());
        }
        // Engines push a condition down from outer queries and across joins, so any on the column counts.
        let rows = step.writes.iter().flat_map(|write| &write.rows);
        let filtered: HashSet<_> = rows
            .filter(|edge| edge.kind <= RowKind::Join)
            .map(|edge| (&edge.source.dataset, &edge.source.column))
            .collect();
        let mut seen = HashSet::default();
        for (table, span) in std::mem::take(&mut self.lint.scans) {
            let Some(definition) = self.flow[table]
                .definition
                .clone()
                .filter(|_| seen.insert(table))
            else {
                continue;
            };
            let dataset = &definition.dataset;
            let partitions = || {
                definition
                    .columns
                    .iter()
                    .filter(|column| column.is_partition)
            };
            if let Some(first) = partitions().next()
                && step
                    .reads
                    .binary_search_by(|read| read.dataset.cmp(dataset))
                    .is_ok()
                && !partitions().any(|column| filtered.contains(&(dataset, &column.name)))
            {
                let message = format!(
                    "every partition of `{dataset}` is read, since no condition names `{}`",
                    first.name
                );
                self.flag(Flaw::NoPartitionFilter, span, message);
            }
        }
    }
}

/// The name of a value that stands in another column's place, while that column's value stands
/// elsewhere, and the name of that column. One name out of place is only a loose alias.
fn misplaced<'n>(
    columns: impl Iterator<Item = &'n Name>,
    given: &'n Relation,
) -> Option<(&'n Name, &'n Name)> {
    if given.is_open() {
        return None;
    }
    let differing: Vec<_> = columns
        .zip(given.named())
        .filter(|(column, (name, _))| column != name)
        .collect();
    let columns: HashSet<_> = differing.iter().map(|(column, _)| *column).collect();
    let names: HashSet<_> = differing.iter().map(|(_, (name, _))| *name).collect();
    differing
        .into_iter()
        .find(|(column, (name, node))| {
            *node != NodeId::CONSTANT
                && !is_default_name(name)
                && columns.contains(name)
                && names.contains(column)
        })
        .map(|(column, (name, _))| (name, column))
}

/// Whether a value has a default for when a column of an entry is null.
fn fills_in(value: &Expr, entry: usize, scope: &Scope) -> bool {
    let Expr::Call(call) = value else {
        return false;
    };
    let is_default = matches!(&*call.name, "nvl" | "coalesce" | "ifnull")
        && matches!(call.arguments.first(), Some(Expr::Column(column)) if holder(column, scope) == Some(entry));
    is_default
        || call
            .arguments
            .iter()
            .any(|argument| fills_in(argument, entry, scope))
}

fn conjuncts(conditions: &[Expr]) -> Vec<&Expr> {
    conditions
        .iter()
        .flat_map(|condition| match condition {
            Expr::And(inner) => conjuncts(inner),
            other => vec![other],
        })
        .collect()
}
