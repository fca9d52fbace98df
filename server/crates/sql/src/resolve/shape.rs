//! Just enough of types to know how many columns a struct or a generator spreads into.

use catchment_model::Name;

use super::Resolver;
use super::flow::{Node, NodeId, Shape};
use super::relation::{Holder, Output};

/// How many nodes are followed to find one type. Past it, the type counts as not known.
const STEPS: usize = 2_000;

impl Resolver<'_, '_> {
    pub(super) fn type_of(&mut self, node: NodeId) -> Option<String> {
        let mut steps = STEPS;
        let found = self
            .refusal
            .is_none()
            .then(|| self.type_within(node, &mut steps))
            .flatten();
        self.spend(STEPS - steps);
        found.filter(|data_type| !data_type.is_empty())
    }

    fn type_within(&self, node: NodeId, steps: &mut usize) -> Option<String> {
        *steps = steps.checked_sub(1)?;
        match &self.flow[node] {
            Node::Stored { table, column } => {
                let definition = self.flow[*table].definition.as_ref()?;
                Some(
                    definition.columns[definition.position(column)?]
                        .data_type
                        .to_lowercase(),
                )
            }
            Node::Written { input, .. } => self.type_within(*input, steps),
            Node::Parsed { data_type, .. } => Some(data_type.to_string()),
            Node::Field { input, path } => {
                let outer = self.type_within(*input, steps)?;
                path.split('.')
                    .skip(1)
                    .try_fold(outer, |outer, name| field_type(&outer, name))
            }
            Node::Struct(fields) => {
                let typed = fields.iter().map(|(name, value)| {
                    format!(
                        "{name}:{}",
                        self.type_within(*value, steps).unwrap_or_default()
                    )
                });
                Some(format!("struct<{}>", typed.collect::<Vec<_>>().join(",")))
            }
            Node::Derived { effect, inputs } => {
                let mut first_known = || {
                    self.flow
                        .inputs(inputs)
                        .iter()
                        .find_map(|input| self.type_within(*input, steps))
                };
                match effect.shape {
                    Shape::Lost => None,
                    Shape::Same => first_known(),
                    Shape::Element => element_type(&first_known()?).map(str::to_owned),
                    Shape::Array => Some(format!("array<{}>", first_known().unwrap_or_default())),
                    Shape::Map => Some("map<,>".to_owned()),
                }
            }
        }
    }

    pub(super) fn is_map(&mut self, node: NodeId) -> bool {
        self.type_of(node)
            .is_some_and(|data_type| arguments(&data_type).0 == "map")
    }

    /// A struct's fields as columns.
    pub(super) fn fields_of(&mut self, value: NodeId) -> Vec<Output> {
        let data_type = self.type_of(value).unwrap_or_default();
        match &fields(&data_type)[..] {
            [] => vec![Output::rest(Holder::Value(value))],
            fields => fields
                .iter()
                .map(|(name, _)| Output::Named((*name).into(), self.flow.named_field(value, name)))
                .collect(),
        }
    }
}

/// The type that `from_json` is given, which may also be a bare list of columns.
pub fn normalised(schema: &str) -> Name {
    let schema = schema.trim().to_lowercase();
    let is_type = matches!(arguments(&schema).0, "array" | "map" | "struct");
    if is_type {
        schema.into()
    } else {
        format!("struct<{schema}>").into()
    }
}

/// The names and types of `struct<a:int>`, `struct<a int>` or `row(a int)`.
pub fn fields(data_type: &str) -> Vec<(&str, &str)> {
    let (name, members) = arguments(data_type);
    let fields = members
        .into_iter()
        .filter(|_| matches!(name, "struct" | "row" | "tuple"));
    fields
        .filter_map(|field| field.split_once([':', ' ']))
        .map(|(name, inner)| {
            (
                name.trim_matches(['`', '"']),
                inner.trim_start_matches([':', ' ']),
            )
        })
        .collect()
}

fn field_type(outer: &str, name: &str) -> Option<String> {
    match arguments(outer) {
        ("array", _) => Some(format!(
            "array<{}>",
            field_type(
                element_type(outer).filter(|inner| arguments(inner).0 != "array")?,
                name
            )?
        )),
        ("map", _) => element_type(outer).map(str::to_owned),
        _ => fields(outer)
            .into_iter()
            .find(|field| field.0.eq_ignore_ascii_case(name))
            .map(|field| field.1.to_owned()),
    }
}

fn element_type(collection: &str) -> Option<&str> {
    match arguments(collection) {
        ("array" | "map" | "multiset", members) => members.last().copied(),
        _ => collection.strip_suffix("[]"),
    }
}

/// `map<string,int>` as `map` and `[string, int]`.
fn arguments(data_type: &str) -> (&str, Vec<&str>) {
    let Some((name, inner)) = data_type
        .trim()
        .strip_suffix(['>', ')'])
        .and_then(|open| open.split_once(['<', '(']))
    else {
        return (data_type, Vec::new());
    };
    let mut depth = 0;
    let members = inner.split(|c| {
        depth += i32::from(matches!(c, '<' | '(')) - i32::from(matches!(c, '>' | ')'));
        c == ',' && depth == 0
    });
    (name.trim(), members.map(str::trim).collect())
}
