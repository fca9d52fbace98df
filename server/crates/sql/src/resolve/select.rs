//! One `SELECT`.

use catchment_model::{Name, RowKind};

use super::Resolver;
use super::flow::{Effect, NodeId};
use super::generator::is_generator;
use super::relation::{Output, Relation, Rowset};
use super::scope::{AliasRule, Scope};
use crate::syntax::ast::{Expr, Item, ItemKind, Select};
use crate::{Dialect, limits};

impl Resolver<'_, '_> {
    pub(super) fn select(&mut self, select: &Select, outer: Option<&Scope>) -> Rowset {
        let mut scope = Scope::new(outer, self.flow.rows_from([]));
        scope.windows = &select.windows;
        self.note_select(select.keyword);
        self.joins(&select.from, &mut scope);
        let pruned = 0..scope.entries.len();
        let where_sees_aliases = matches!(
            self.dialect,
            Dialect::ClickHouse | Dialect::Snowflake | Dialect::StarRocks
        );
        let (early, late) = select.conditions.split_at(if where_sees_aliases {
            0
        } else {
            select.conditions.len()
        });
        early
            .iter()
            .for_each(|condition| self.condition(condition, RowKind::Filter, &pruned, &scope));
        self.check_joins(select, &scope);
        self.name_time_windows(&select.group_by, &mut scope);
        let outer_json_reads = std::mem::take(&mut self.lint.json_reads);

        let mut outputs = self.items(
            select.definitions.iter().chain(&select.inner_aliases),
            &select.items,
            &mut scope,
        );

        if let ([Output::Named(_, value)], true) = (&outputs[..], select.is_of_value) {
            outputs = self.fields_of(*value);
        }
        self.check_json_reads(outer_json_reads);
        self.flow[scope.rows].is_single = select.group_by.is_empty() && scope.has_aggregate.get()
            || scope
                .entries
                .iter()
                .all(|entry| self.flow[entry.rows].is_single);

        if self.dialect != Dialect::ClickHouse {
            scope.alias_rule = AliasRule::AfterKnownColumns;
        }
        late.iter()
            .for_each(|condition| self.condition(condition, RowKind::Filter, &pruned, &scope));
        self.keys(&select.group_by, RowKind::Group, &outputs, &scope);
        if !select.late_conditions.is_empty() || !select.order_by.is_empty() {
            // These name the result's columns, aliased or not.
            scope.aliases.extend(
                outputs
                    .iter()
                    .filter_map(|output| Some((output.name()?.clone(), output.node()?))),
            );
            self.decide(&select.late_conditions, RowKind::Filter, &scope);
            scope.alias_rule = AliasRule::First;
            self.keys(&select.order_by, RowKind::Sort, &outputs, &scope);
        }
        let result = Rowset {
            relation: Relation::new(outputs),
            rows: scope.rows,
        };
        if let Some(target) = &select.into {
            self.select_into(target, &result);
        }
        result
    }

    /// Spark's `GROUP BY window(time, …)` adds a column of the function's name.
    fn name_time_windows(&mut self, keys: &[Expr], scope: &mut Scope) {
        for key in keys {
            if let Expr::Call(call) = key
                && matches!(&*call.name, "window" | "session_window")
            {
                let window = self.value(key, scope);
                scope.aliases.insert(call.name.clone(), window);
            }
        }
    }

    /// Group or sort keys, where a number is the position of an output.
    pub(super) fn keys(&mut self, keys: &[Expr], kind: RowKind, outputs: &[Output], scope: &Scope) {
        for key in keys {
            match key {
                Expr::Integer(position) => {
                    let output = usize::try_from(position.saturating_sub(1))
                        .ok()
                        .and_then(|at| outputs.get(at)?.node());
                    self.flow
                        .decide(scope.rows, output.unwrap_or(NodeId::CONSTANT), kind);
                }
                _ => self.decide(std::slice::from_ref(key), kind, scope),
            }
        }
    }

    /// `definitions` only give aliases.
    pub(super) fn items<'i>(
        &mut self,
        definitions: impl IntoIterator<Item = &'i Item> + Clone,
        items: &'i [Item],
        scope: &mut Scope,
    ) -> Vec<Output> {
        if self.dialect == Dialect::ClickHouse {
            // There an alias comes before a column, even one that is defined further on.
            scope.alias_rule = AliasRule::First;
            for item in definitions.clone().into_iter().chain(items) {
                if let ItemKind::Value(_, Some(alias)) = &item.kind {
                    scope.aliases.insert(alias.clone(), self.flow.placeholder());
                }
            }
        } else if self.dialect.has_lateral_aliases() {
            scope.alias_rule = AliasRule::AfterColumns;
        }
        definitions
            .into_iter()
            .for_each(|definition| self.item(definition, &mut Vec::new(), scope));
        let mut outputs = Vec::with_capacity(items.len());
        for item in items {
            self.item(item, &mut outputs, scope);
            if outputs.len() > limits::COLUMNS {
                self.refuse(limits::COLUMNS, "columns in one query");
                return Vec::new();
            }
        }
        outputs
    }

    fn item(&mut self, item: &Item, outputs: &mut Vec<Output>, scope: &mut Scope) {
        match &item.kind {
            ItemKind::Value(Expr::Call(call), alias)
                if is_generator(&call.name) && self.dialect.is_hive_family() =>
            {
                outputs.extend(self.generated(call, alias.as_slice(), item.span, scope));
            }
            ItemKind::Generator(Expr::Call(call), names) if !names.is_empty() => {
                outputs.extend(self.generated(call, names, item.span, scope))
            }
            ItemKind::Generator(expr, names) => {
                let value = self.written_value(expr, item.span, scope);
                match &names[..] {
                    [] => outputs.extend(self.fields_of(value)),
                    names => {
                        outputs.extend(names.iter().map(|name| Output::Named(name.clone(), value)))
                    }
                }
            }
            ItemKind::Value(expr, None) => {
                let name = self
                    .default_name(expr)
                    .unwrap_or_else(|| smol_str::format_smolstr!("_c{}", outputs.len()));
                outputs.push(Output::Named(
                    name,
                    self.written_value(expr, item.span, scope),
                ));
            }
            ItemKind::Value(expr, Some(alias)) => {
                let placeholder = if scope.alias_rule == AliasRule::First {
                    scope.aliases.remove(alias)
                } else {
                    None
                };
                let node = self.written_value(expr, item.span, scope);
                if let Some(placeholder) = placeholder {
                    self.flow.fill(placeholder, Effect::IDENTITY, &[node]);
                }
                scope
                    .aliases
                    .insert(alias.clone(), placeholder.unwrap_or(node));
                outputs.push(Output::Named(alias.clone(), node));
            }
            ItemKind::Star(star) => {
                self.check_star(star, item.span, scope);
                outputs.extend(self.star(star, item.span, scope));
            }
            ItemKind::Script(arguments, names) => {
                let inputs = self.values(arguments, scope);
                let node = self.approximate(&inputs, "a script", item.span);
                outputs.extend(names.iter().map(|name| Output::Named(name.clone(), node)));
            }
        }
    }

    pub(super) fn default_name(&self, expr: &Expr) -> Option<Name> {
        match expr {
            Expr::Column(column) => Some(column.last()),
            Expr::Field(_, path) => path
                .rsplit('.')
                .next()
                .map(|field| field.to_lowercase().into()),
            Expr::Cast(inner) => match (self.dialect, &**inner) {
                (Dialect::Postgres, _) | (Dialect::Hive | Dialect::Spark, Expr::Column(_)) => {
                    self.default_name(inner)
                }
                _ => None,
            },
            Expr::Call(call) if self.dialect == Dialect::Postgres => Some(call.name.clone()),
            _ => None,
        }
    }
}
