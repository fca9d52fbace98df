//! Just enough of types to know how many columns a struct or a generator spreads into.

use super::Resolver;
use super::flow::{Node, NodeId, Shape};
use super::relation::{Holder, Output};
use crate::types::{arguments, element_type, field_type, fields};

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
            Node::Stored {
                table, position, ..
            } => {
                let definition = self.flow[*table].definition.as_ref()?;
                Some(
                    definition.columns[(*position)? as usize]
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

    /// Whether a value may hold a struct that the statement built.
    pub(super) fn holds_built_struct(&mut self, node: NodeId) -> bool {
        let mut waiting = vec![node];
        for _ in 0..STEPS {
            let Some(node) = waiting.pop().filter(|_| self.spend(1)) else {
                return false;
            };
            match &self.flow[node] {
                Node::Struct(_) => break,
                Node::Written { input, .. } | Node::Field { input, .. } => waiting.push(*input),
                Node::Derived { effect, inputs } if effect.shape != Shape::Lost => {
                    waiting.extend(self.flow.inputs(inputs).iter().take(STEPS))
                }
                Node::Derived { .. } | Node::Stored { .. } | Node::Parsed { .. } => {}
            }
        }
        true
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
