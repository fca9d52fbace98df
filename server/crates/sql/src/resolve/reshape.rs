//! Pivots, time windows and other operators on a whole relation.

use catchment_model::{Cause, Name, RowKind};
use foldhash::HashSet;

use super::Resolver;
use super::flow::{Effect, NodeId};
use super::relation::{Holder, Output, Relation, Rowset};
use super::scope::{Reach, Scope};
use crate::Dialect;
use crate::syntax::ast::{Expr, Item, ItemKind, Path, Reshape};

impl Resolver<'_, '_> {
    pub(super) fn reshape(&mut self, reshape: &Reshape, mut input: Scope) -> Rowset {
        let mut outputs = self.all_outputs(&input, 0);
        match reshape {
            Reshape::Pivot {
                aggregates,
                keys,
                values,
            } => {
                let made = self.pivot(aggregates, keys, values, &input);
                let mut columns = Vec::new();
                let aggregates = aggregates.iter().filter_map(|item| match &item.kind {
                    ItemKind::Value(expr, _) => Some(expr),
                    _ => None,
                });
                aggregates
                    .chain(keys)
                    .for_each(|expr| expr.gather_columns(&mut columns));
                let used: HashSet<_> = columns.iter().flat_map(|column| &column.parts).collect();
                outputs.retain(|output| output.name().is_none_or(|name| !used.contains(name)));
                outputs
                    .iter()
                    .filter_map(Output::node)
                    .for_each(|key| self.flow.decide(input.rows, key, RowKind::Group));
                outputs.extend(made);
            }
            Reshape::Unpivot {
                values,
                label,
                groups,
                span,
            } => {
                let used: HashSet<Name> = groups.iter().flatten().map(Path::last).collect();
                outputs.retain(|output| output.name().is_none_or(|name| !used.contains(name)));
                let label_at = if matches!(self.dialect, Dialect::BigQuery | Dialect::TSql) {
                    values.len()
                } else {
                    0
                } + outputs.len();
                for (at, name) in values.iter().enumerate() {
                    let columns: Vec<_> = groups
                        .iter()
                        .filter_map(|group| group.get(at))
                        .map(|column| self.column(column, &input))
                        .collect();
                    let value = self.flow.derive(Effect::IDENTITY, &columns);
                    outputs.push(Output::Named(
                        name.clone(),
                        self.written_at(value, *span, false),
                    ));
                }
                outputs.insert(label_at, Output::Named(label.clone(), NodeId::CONSTANT));
            }
            Reshape::TimeWindows { time, span } => {
                let time = self.column(time, &input);
                let bound = self.flow.derive(Effect::TRANSFORMATION, &[time]);
                let bound = self.written_at(bound, *span, false);
                let names = ["window_start", "window_end", "window_time"];
                outputs.retain(|output| {
                    output
                        .name()
                        .is_none_or(|name| !names.contains(&name.as_str()))
                });
                outputs.extend(names.map(|name| Output::Named(name.into(), bound)));
            }
            Reshape::MatchRecognize {
                partition_by,
                conditions,
                measures,
                keeps_columns,
            } => {
                input
                    .entries
                    .iter_mut()
                    .for_each(|entry| entry.reach = Reach::AnyQualifier);
                let keys = self.items(&[], partition_by, &mut input);
                keys.iter()
                    .filter_map(Output::node)
                    .for_each(|key| self.flow.decide(input.rows, key, RowKind::Group));
                self.decide(conditions, RowKind::Filter, &input);
                outputs = [
                    if *keeps_columns { outputs } else { keys },
                    self.items(&[], measures, &mut input),
                ]
                .concat();
            }
            Reshape::Function {
                name,
                arguments,
                span,
            } => {
                self.decide(arguments, RowKind::Sort, &input);
                if !name.starts_with("noop") {
                    let inputs: Vec<_> = outputs.iter().filter_map(Output::node).collect();
                    let added =
                        self.approximate(&inputs, &format!("the table function `{name}`"), *span);
                    outputs.push(Output::rest(Holder::Value(added)));
                }
            }
        }
        Rowset {
            relation: Relation::new(outputs),
            rows: input.rows,
        }
    }

    /// A column for each aggregate of each value.
    fn pivot(
        &mut self,
        aggregates: &[Item],
        keys: &[Expr],
        values: &[Name],
        input: &Scope,
    ) -> Vec<Output> {
        let mut made: Vec<(Option<Name>, NodeId)> = Vec::new();
        for item in aggregates {
            if let ItemKind::Value(expr, alias) = &item.kind {
                let aggregate = self.value(expr, input);
                let node = self.chosen_by(aggregate, Effect::CONDITION, keys, input);
                made.push((alias.clone(), self.written_at(node, item.span, false)));
            }
        }
        if values.is_empty() || !self.spend(4 * values.len() * made.len()) {
            self.warn(
                Cause::UnsupportedSql,
                self.span,
                "the columns of a pivot on values that are not listed are not known".to_owned(),
            );
            let nodes: Vec<_> = made.iter().map(|(_, node)| *node).collect();
            return vec![Output::rest(Holder::Value(
                self.flow.derive(Effect::APPROXIMATE, &nodes),
            ))];
        }
        let name = |value: &Name, alias: &Option<Name>| match (alias, self.dialect) {
            (Some(alias), Dialect::BigQuery) => format!("{alias}_{value}").into(),
            (Some(alias), dialect) if made.len() > 1 || dialect == Dialect::Oracle => {
                format!("{value}_{alias}").into()
            }
            _ => value.clone(),
        };
        values
            .iter()
            .flat_map(|value| {
                made.iter()
                    .map(move |(alias, node)| Output::Named(name(value, alias), *node))
            })
            .collect()
    }
}
