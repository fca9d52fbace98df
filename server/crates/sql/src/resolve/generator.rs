//! Functions that make rows: `explode`, `json_tuple`, `UNNEST` and their kin.

use catchment_model::{Cause, Name};

use super::Resolver;
use super::call::field_path;
use super::flow::{Effect, NodeId};
use super::relation::{Holder, Output, Relation};
use super::scope::{Entry, Scope};
use crate::Dialect;
use crate::problem::Span;
use crate::syntax::ast::{Alias, Call, Expr, Generator};

/// Whether Hive and Spark make rows of this function where it stands as a select item.
pub fn is_generator(name: &str) -> bool {
    matches!(
        name.trim_end_matches("_outer"),
        "explode" | "posexplode" | "inline" | "json_tuple" | "parse_url_tuple" | "stack"
    )
}

/// The columns of the other engines' generators. Each is made from all the arguments.
fn fixed_columns(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "flatten" => &["seq", "key", "path", "index", "value", "this"],
        "split_to_table" | "strtok_split_to_table" => &["seq", "index", "value"],
        "json_each" | "json_each_text" | "jsonb_each" | "jsonb_each_text" | "each" => {
            &["key", "value"]
        }
        "openjson" => &["key", "value", "type"],
        "string_split"
        | "json_array_elements"
        | "json_array_elements_text"
        | "jsonb_array_elements"
        | "jsonb_array_elements_text" => &["value"],
        "range" => &["id"],
        "numbers" => &["number"],
        "generate_series"
        | "generate_subscripts"
        | "generator"
        | "sequence"
        | "regexp_split_to_table"
        | "regexp_matches"
        | "string_to_table"
        | "json_object_keys"
        | "jsonb_object_keys" => &[],
        _ if name.starts_with("explode_") => &[],
        _ => return None,
    })
}

impl Resolver<'_, '_> {
    pub(super) fn generator_entry(
        &mut self,
        generator: &Generator,
        alias: &Alias,
        scope: &Scope,
    ) -> Entry {
        let Generator {
            call,
            ordinal,
            declared,
            span,
        } = generator;
        let name = alias.name.clone().unwrap_or_default();
        // `WITH ORDINALITY` takes the last name of the list.
        let (names, ordinal) = match (ordinal, &alias.columns[..]) {
            (Some(_), [names @ .., last]) if !names.is_empty() => (names, Some(last)),
            (_, []) => (&declared[..], ordinal.as_ref()),
            (_, names) => (names, ordinal.as_ref()),
        };
        let is_one_value = names.is_empty() && call.name == "unnest" && call.arguments.len() == 1;
        let mut entry = if is_one_value {
            let element = self.derived(Effect::ELEMENT, &call.arguments, scope);
            let element = self.written_at(element, *span, false);
            self.element_entry(
                element,
                if name.is_empty() {
                    call.name.clone()
                } else {
                    name
                },
            )
        } else if declared.is_empty() {
            let outputs = self.generated(call, names, *span, scope);
            let value = outputs
                .first()
                .and_then(Output::node)
                .filter(|_| names.is_empty() && outputs.len() == 1);
            Entry {
                value,
                ..Entry::new(name, Relation::new(outputs), self.flow.rows_from([]))
            }
        } else {
            let document = self.derived(Effect::TRANSFORMATION, &call.arguments, scope);
            let document = self.written_at(document, *span, false);
            Entry::new(
                name,
                Relation::new(same_value(names, document)),
                self.flow.rows_from([]),
            )
        };
        if let Some(ordinal) = ordinal {
            let position = self.derived(Effect::TRANSFORMATION, &call.arguments, scope);
            let position = Output::Named(ordinal.clone(), self.written_at(position, *span, false));
            entry.relation = entry.relation.with([position]);
        }
        entry
    }

    /// The entry whose name stands for an element, and whose columns are that element's fields.
    pub(super) fn element_entry(&mut self, element: NodeId, name: Name) -> Entry {
        let is_struct = match self.type_of(element) {
            Some(data_type) => !crate::types::fields(&data_type).is_empty(),
            None => {
                element != NodeId::CONSTANT
                    && matches!(
                        self.dialect,
                        Dialect::BigQuery | Dialect::Impala | Dialect::Trino
                    )
            }
        };
        let outputs = if is_struct && self.dialect != Dialect::ClickHouse {
            self.fields_of(element)
        } else {
            vec![Output::Named(name.clone(), element)]
        };
        Entry {
            value: Some(element),
            ..Entry::new(name, Relation::new(outputs), self.flow.rows_from([]))
        }
    }

    /// The columns that a call makes, under the given names or else its own.
    pub(super) fn generated(
        &mut self,
        call: &Call,
        names: &[Name],
        span: Span,
        scope: &Scope,
    ) -> Vec<Output> {
        let inputs = self.values(&call.arguments, scope);
        let all = self.flow.derive(Effect::TRANSFORMATION, &inputs);
        let numbered = |prefix: &str, count: usize| {
            (0..count)
                .map(|at| format!("{prefix}{at}").into())
                .collect::<Vec<Name>>()
        };
        let own = match (call.name.trim_end_matches("_outer"), &call.arguments[..]) {
            ("explode", [_]) => self.exploded(inputs[0], names.len()),
            ("posexplode", [_]) => [
                vec![Output::Named("pos".into(), all)],
                self.exploded(inputs[0], names.len().saturating_sub(1)),
            ]
            .concat(),
            ("inline", [_]) => {
                let element = self.flow.derive(Effect::ELEMENT, &inputs);
                self.fields_of(element)
            }
            (
                "json_to_record" | "json_to_recordset" | "jsonb_to_record" | "jsonb_to_recordset",
                [_],
            ) if !names.is_empty() => names
                .iter()
                .map(|name| Output::Named(name.clone(), self.flow.named_field(inputs[0], name)))
                .collect(),
            ("unnest", _) => self.unnested(&inputs, names.len()),
            ("json_tuple", [_, keys @ ..]) => {
                let field = |(key, name): (&Expr, Name)| match key {
                    Expr::Text(key) if inputs[1..].iter().all(|key| *key == NodeId::CONSTANT) => {
                        Output::Named(
                            name,
                            field_path(key).map_or(all, |path| self.flow.field(inputs[0], path)),
                        )
                    }
                    _ => Output::Named(name, all),
                };
                keys.iter()
                    .zip(numbered("c", keys.len()))
                    .map(field)
                    .collect()
            }
            ("parse_url_tuple", [_, parts @ ..]) => same_value(&numbered("c", parts.len()), all),
            ("stack", [Expr::Integer(rows @ 1..), values @ ..]) => {
                same_value(&numbered("col", values.len().div_ceil(*rows as usize)), all)
            }
            (name, _) => match fixed_columns(name) {
                Some([]) => same_value(std::slice::from_ref(&call.name), all),
                Some(columns) => columns
                    .iter()
                    .map(|column| Output::Named((*column).into(), all))
                    .collect(),
                None => {
                    let value =
                        self.approximate(&inputs, &format!("the table function `{name}`"), span);
                    return if names.is_empty() {
                        vec![Output::rest(Holder::Value(value))]
                    } else {
                        same_value(names, value)
                    };
                }
            },
        };
        let fits = names.is_empty()
            || names.len() == own.len() && own.iter().all(|output| output.name().is_some());
        let own = if fits { own } else { same_value(names, all) };
        // The structs of one array may name their fields differently, so none is followed by name.
        let is_mixed = self.dialect.is_hive_family()
            && inputs.iter().any(|input| self.holds_built_struct(*input));
        let mut names = names.iter();
        let written = |output: Output| match output {
            Output::Named(own, node) => {
                let node = if is_mixed {
                    self.flow.derive(Effect::IDENTITY, &[node, all])
                } else {
                    node
                };
                Output::Named(
                    names.next().cloned().unwrap_or(own),
                    self.written_at(node, span, false),
                )
            }
            rest => rest,
        };
        own.into_iter().map(written).collect()
    }

    fn exploded(&mut self, collection: NodeId, names: usize) -> Vec<Output> {
        if names == 2 || names == 0 && self.is_map(collection) {
            let entry = self.flow.derive(Effect::TRANSFORMATION, &[collection]);
            return same_value(&["key".into(), "value".into()], entry);
        }
        vec![Output::Named(
            "col".into(),
            self.flow.derive(Effect::ELEMENT, &[collection]),
        )]
    }

    /// Each argument makes its own columns: one for an array, two for a map, or a row's fields.
    fn unnested(&mut self, collections: &[NodeId], names: usize) -> Vec<Output> {
        let mut outputs = Vec::new();
        for collection in collections {
            let element = self.flow.derive(Effect::ELEMENT, &[*collection]);
            let is_spread = names != collections.len();
            if is_spread && self.is_map(*collection) {
                outputs.extend(self.exploded(*collection, 2));
            } else if is_spread
                && self
                    .type_of(element)
                    .is_some_and(|data_type| !crate::types::fields(&data_type).is_empty())
            {
                outputs.extend(self.fields_of(element));
            } else {
                outputs.push(Output::Named("unnest".into(), element));
            }
        }
        outputs
    }

    /// The value of every output of code that can't be read.
    pub(super) fn approximate(&mut self, inputs: &[NodeId], code: &str, span: Span) -> NodeId {
        self.warn(
            Cause::OpaqueCode,
            span,
            format!(
                "what {code} does is not known, so each of its outputs is given all its inputs"
            ),
        );
        let value = self.flow.derive(Effect::APPROXIMATE, inputs);
        self.written_at(value, span, false)
    }
}

fn same_value(names: &[Name], value: NodeId) -> Vec<Output> {
    names
        .iter()
        .map(|name| Output::Named(name.clone(), value))
        .collect()
}
