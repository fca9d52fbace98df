//! What each function does to its arguments.

use std::collections::BTreeSet;

use catchment_model::{Masking, Name, ValueKind};

use super::flow::{Effect, Node, NodeId, Shape};
use super::scope::Scope;
use super::{Resolver, builtins, masking};
use crate::Dialect;
use crate::syntax::ast::{Call, Expr, Window};

impl Resolver<'_, '_> {
    pub(super) fn call(&mut self, call: &Call, scope: &Scope) -> NodeId {
        let mut value = self.function_value(call, scope);
        value = self.chosen_by(value, Effect::CONDITION, &call.conditions, scope);
        value = self.chosen_by(value, Effect::WINDOW, &call.order_by, scope);
        let named = |window: &&Window| {
            scope
                .windows
                .iter()
                .find(|named| Some(&named.0) == window.extends.as_ref())
                .map(|named| &named.1)
        };
        // The count ends a window that extends itself.
        for window in
            std::iter::successors(call.window.as_ref(), named).take(scope.windows.len() + 1)
        {
            if self.depth_allows() {
                self.depth += 1;
                value = self.chosen_by(value, Effect::WINDOW, &window.keys, scope);
                self.depth -= 1;
            }
        }
        value
    }

    /// The statement's functions that the engine does not bring. Only some engines' own are listed.
    pub(super) fn users_functions(&self) -> BTreeSet<Name> {
        let is_listed = self.dialect.is_hive_family() || self.dialect == Dialect::Trino;
        let is_users = |name: &&Name| {
            name.contains('.')
                || self.job.functions.contains(*name)
                || is_listed && !builtins::is_builtin(name)
        };
        let calls = self.span.among(&self.parsed.calls, |call| call.0);
        calls
            .iter()
            .map(|call| &call.1)
            .filter(is_users)
            .cloned()
            .collect()
    }

    fn function_value(&mut self, call: &Call, scope: &Scope) -> NodeId {
        let arguments = &call.arguments[..];
        let is_own = self.job.functions.contains(&call.name);
        match (if is_own { "" } else { &*call.name }, arguments) {
            ("exists", [Expr::Subquery(query)]) => {
                self.subquery(query, scope);
                NodeId::CONSTANT
            }
            ("count" | "count_big", [Expr::Star(_)]) => {
                scope
                    .has_aggregate
                    .update(|has| has || call.window.is_none());
                NodeId::CONSTANT
            }
            ("if" | "iff" | "iif" | "nvl2", [condition, results @ ..]) => {
                let result = self.derived(Effect::CHOICE, results, scope);
                self.chosen_by(
                    result,
                    Effect::CONDITION,
                    std::slice::from_ref(condition),
                    scope,
                )
            }
            ("decode", [_, _, _, ..]) => self.alternating(arguments, 1, scope),
            ("multiif", _) => self.alternating(arguments, 0, scope),
            ("nullif", [value, other]) => {
                self.first_chosen_by(Effect::CHOICE, value, std::slice::from_ref(other), scope)
            }
            (
                "max_by" | "min_by" | "argmax" | "argmin" | "arg_max" | "arg_min",
                [value, keys @ ..],
            ) => self.first_chosen_by(Effect::AGGREGATION.shaped(Shape::Same), value, keys, scope),
            (
                "get_json_object"
                | "get_json_string"
                | "get_json_int"
                | "get_json_bigint"
                | "get_json_double"
                | "json_extract"
                | "json_extract_scalar"
                | "json_extract_string"
                | "json_value"
                | "json_query"
                | "jsonextractstring"
                | "get_path"
                | "element_at"
                | "try_element_at",
                [document, Expr::Text(path)],
            ) => {
                let document = self.value(document, scope);
                self.note_json_read(call, document);
                match field_path(path) {
                    Some(path) => self.flow.field(document, path),
                    None => self.flow.derive(Effect::TRANSFORMATION, &[document]),
                }
            }
            ("element_at" | "try_element_at" | "get", [array, index]) => {
                self.first_chosen_by(Effect::ELEMENT, array, std::slice::from_ref(index), scope)
            }
            ("from_json", [text, Expr::Text(data_type), ..]) => {
                self.parsed(text, crate::types::normalised(data_type), scope)
            }
            ("str_to_map", [text, delimiters @ ..]) => {
                let map = self.parsed(text, "map<string,string>".into(), scope);
                self.chosen_by(map, Effect::TRANSFORMATION, delimiters, scope)
            }
            ("struct" | "row" | "tuple", _) => self.structure(call, scope),
            ("named_struct", _)
                if arguments.len().is_multiple_of(2)
                    && arguments
                        .iter()
                        .step_by(2)
                        .all(|name| matches!(name, Expr::Text(_))) =>
            {
                let field = |pair: &[Expr]| match pair {
                    [Expr::Text(name), value] => {
                        Some((name.to_lowercase().into(), self.value(value, scope)))
                    }
                    _ => None,
                };
                let fields = arguments.chunks(2).filter_map(field).collect();
                self.flow.add(Node::Struct(fields))
            }
            (name, _) => {
                let effect = masking::of_call(name, arguments).map_or_else(
                    || effect_of(name, call),
                    |masking| Effect::TRANSFORMATION.masked(masking),
                );
                if effect.kind == ValueKind::Aggregation && call.window.is_none() {
                    scope.has_aggregate.set(true);
                }
                self.derived(effect, arguments, scope)
            }
        }
    }

    fn first_chosen_by(
        &mut self,
        effect: Effect,
        first: &Expr,
        choosers: &[Expr],
        scope: &Scope,
    ) -> NodeId {
        let value = self.derived(effect, std::slice::from_ref(first), scope);
        self.chosen_by(value, Effect::CONDITION, choosers, scope)
    }

    /// Conditions and results by turns, after `lead` more conditions, and perhaps a default last.
    fn alternating(&mut self, arguments: &[Expr], lead: usize, scope: &Scope) -> NodeId {
        let mut inputs = self.values(arguments, scope);
        let last = inputs.len().saturating_sub(1);
        for (at, input) in inputs.iter_mut().enumerate() {
            let is_result = at >= lead && ((at - lead) % 2 == 1 || at == last);
            *input = self.flow.derive(
                if is_result {
                    Effect::CHOICE
                } else {
                    Effect::CONDITION
                },
                &[*input],
            );
        }
        self.flow.derive(Effect::IDENTITY, &inputs)
    }

    fn parsed(&mut self, text: &Expr, data_type: Name, scope: &Scope) -> NodeId {
        let input = self.value(text, scope);
        self.flow.add(Node::Parsed { input, data_type })
    }

    fn structure(&mut self, call: &Call, scope: &Scope) -> NodeId {
        let mut fields = Vec::new();
        for (at, argument) in call.arguments.iter().enumerate() {
            let name = match (call.argument_names.get(at).cloned().flatten(), argument) {
                (_, Expr::Star(qualifier)) => {
                    let outputs = self.star_outputs(qualifier, scope);
                    if outputs.iter().any(|output| output.name().is_none()) {
                        return self.derived(Effect::TRANSFORMATION, &call.arguments, scope);
                    }
                    fields.extend(
                        outputs
                            .iter()
                            .filter_map(|output| Some((output.name()?.clone(), output.node()?))),
                    );
                    continue;
                }
                (Some(name), _) => name,
                (None, _) if self.dialect == Dialect::ClickHouse => (at + 1).to_string().into(),
                (None, Expr::Column(column)) if self.dialect != Dialect::Hive => column.last(),
                (None, _) => format!("col{}", at + 1).into(),
            };
            fields.push((name, self.value(argument, scope)));
        }
        self.flow.add(Node::Struct(fields))
    }
}

fn effect_of(name: &str, call: &Call) -> Effect {
    match name {
        "coalesce" | "nvl" | "ifnull" | "isnull" | "lag" | "lead" | "first_value"
        | "last_value" | "nth_value" | "sort_array" | "array_distinct" | "array_union"
        | "parse_json" | "json_parse" | "json_unquote" | "try" => Effect::CHOICE,
        "array" => Effect::TRANSFORMATION.shaped(Shape::Array),
        "map" | "map_concat" | "map_filter" | "map_from_arrays" | "map_from_entries"
        | "transform_keys" | "transform_values" | "map_zip_with" | "split_to_map" => {
            Effect::TRANSFORMATION.shaped(Shape::Map)
        }
        "map_agg" | "histogram" | "multimap_agg" => Effect::AGGREGATION.shaped(Shape::Map),
        "collect_list" | "collect_set" | "array_agg" | "grouparray" => {
            Effect::AGGREGATION.shaped(Shape::Array)
        }
        "max" | "min" | "first" | "last" | "any_value" | "arbitrary" => {
            Effect::AGGREGATION.shaped(Shape::Same)
        }
        _ if builtins::is_count(name) => Effect::AGGREGATION.masked(Masking::Aggregated),
        // A window's frame may be a single row.
        _ if builtins::is_statistic(name) && call.window.is_none() => {
            Effect::AGGREGATION.masked(Masking::Aggregated)
        }
        _ if builtins::is_statistic(name) || builtins::is_other_aggregate(name) => {
            Effect::AGGREGATION
        }
        _ => Effect::TRANSFORMATION,
    }
}

/// `$.a[0].b` or a bare key as `.a.b`. None if it may reach anything, or has no key.
pub fn field_path(json_path: &str) -> Option<Name> {
    let Some(steps) = json_path
        .trim_start_matches("lax ")
        .trim_start_matches("strict ")
        .strip_prefix('$')
    else {
        return (!json_path.is_empty()).then(|| format!(".{json_path}").into());
    };
    let steps = steps
        .split("..")
        .next()
        .unwrap_or_default()
        .replace("[*]", "");
    let keys = steps
        .split(['.', '['])
        .map(|key| key.trim_matches([']', '\'', '"']));
    let keys = keys
        .take_while(|key| !key.contains(['*', '?', '$']))
        .filter(|key| !key.bytes().all(|b| b.is_ascii_digit()));
    let path: String = keys.flat_map(|key| [".", key]).collect();
    (!path.is_empty()).then(|| path.into())
}
