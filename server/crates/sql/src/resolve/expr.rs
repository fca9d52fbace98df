//! From an expression to its value.

use std::rc::Rc;

use catchment_model::{Cause, RowKind};
use smallvec::SmallVec;

use super::Resolver;
use super::flow::{Effect, Node, NodeId};
use super::relation::{Holder, Output, Relation};
use super::scope::Scope;
use crate::Dialect;
use crate::problem::Span;
use crate::syntax::ast::{Expr, Query};

pub type Nodes = SmallVec<[NodeId; 6]>;

impl Resolver<'_, '_> {
    pub(super) fn value(&mut self, expr: &Expr, scope: &Scope) -> NodeId {
        match expr {
            Expr::Constant | Expr::Integer(_) | Expr::Text(_) => NodeId::CONSTANT,
            Expr::Column(path) => self.column(path, scope),
            Expr::Star(qualifier) => {
                let outputs = self.star_outputs(qualifier, scope);
                let nodes = self.all_values(&Relation::new(outputs), qualifier.span);
                self.flow.derive(Effect::TRANSFORMATION, &nodes)
            }
            Expr::Field(base, path) => {
                let base = self.value(base, scope);
                self.flow.field(base, path.clone())
            }
            Expr::Element(base, index) => {
                let base = self.value(base, scope);
                if let Expr::Text(key) = &**index {
                    return self.flow.named_field(base, key);
                }
                let element = self.flow.derive(Effect::ELEMENT, &[base]);
                self.chosen_by(
                    element,
                    Effect::TRANSFORMATION,
                    std::slice::from_ref(index),
                    scope,
                )
            }
            Expr::Call(call) => self.call(call, scope),
            Expr::Case {
                conditions,
                results,
            } => {
                let result = self.derived(Effect::CHOICE, results, scope);
                self.chosen_by(result, Effect::CONDITION, conditions, scope)
            }
            Expr::Cast(inner) => self.derived(Effect::CHOICE, std::slice::from_ref(inner), scope),
            Expr::Subquery(query) => {
                let relation = self.subquery(query, scope);
                // Several columns are one value as a struct.
                if relation.outputs.len() > 1
                    && !relation.is_open()
                    && self.dialect == Dialect::BigQuery
                {
                    let fields = relation.named().map(|(name, node)| (name.clone(), node));
                    return self.flow.add(Node::Struct(fields.collect()));
                }
                let columns = self.all_values(&relation, self.span);
                self.flow.derive(Effect::IDENTITY, &columns)
            }
            Expr::Lambda(parameters, body) => {
                let outer = self.lambda_parameters.len();
                self.lambda_parameters.extend_from_slice(parameters);
                let value = self.value(body, scope);
                self.lambda_parameters.truncate(outer);
                value
            }
            Expr::Bound(column, _) => {
                let column = self.column(column, scope);
                self.flow.derive(Effect::TRANSFORMATION, &[column])
            }
            Expr::Equal(sides) => self.derived(Effect::TRANSFORMATION, &sides[..], scope),
            Expr::And(operands)
            | Expr::Or(operands)
            | Expr::Tuple(operands)
            | Expr::Operation(operands) => self.derived(Effect::TRANSFORMATION, operands, scope),
        }
    }

    /// The value of a select item or assignment, with the text that edges will show for it.
    pub(super) fn written_value(&mut self, expr: &Expr, span: Span, scope: &Scope) -> NodeId {
        let outer = std::mem::replace(&mut self.is_in_value, true);
        let value = self.value(expr, scope);
        self.is_in_value = outer;
        let is_plain =
            matches!(expr, Expr::Column(_)) && !matches!(self.flow[value], Node::Field { .. });
        self.written_at(value, span, is_plain)
    }

    pub(super) fn values(&mut self, exprs: &[Expr], scope: &Scope) -> Nodes {
        exprs.iter().map(|expr| self.value(expr, scope)).collect()
    }

    pub(super) fn derived(&mut self, effect: Effect, exprs: &[Expr], scope: &Scope) -> NodeId {
        let inputs = self.values(exprs, scope);
        self.flow.derive(effect, &inputs)
    }

    /// A value that also depends on other expressions, in another way.
    pub(super) fn chosen_by(
        &mut self,
        value: NodeId,
        effect: Effect,
        exprs: &[Expr],
        scope: &Scope,
    ) -> NodeId {
        match self.derived(effect, exprs, scope) {
            NodeId::CONSTANT => value,
            chooser => self.flow.derive(Effect::IDENTITY, &[value, chooser]),
        }
    }

    /// Notes that these expressions decide which rows the scope's query has.
    pub(super) fn decide(&mut self, exprs: &[Expr], kind: RowKind, scope: &Scope) {
        let outer = std::mem::replace(&mut self.is_in_value, false);
        for expr in exprs {
            let node = self.value(expr, scope);
            self.flow.decide(scope.rows, node, kind);
        }
        self.is_in_value = outer;
    }

    pub(super) fn subquery(&mut self, query: &Query, scope: &Scope) -> Rc<Relation> {
        let result = self.query(query, Some(scope));
        self.flow[scope.rows].upstream.push(result.rows);
        result.relation
    }

    pub(super) fn subquery_values(&mut self, query: &Query, scope: &Scope) -> Nodes {
        let relation = self.subquery(query, scope);
        self.all_values(&relation, self.span)
    }

    /// Every column of a relation, with a warning if some are not known.
    fn all_values(&mut self, relation: &Relation, span: Span) -> Nodes {
        let value_of = |output: &Output| match output {
            Output::Named(_, node) => Some(*node),
            Output::Rest(unknown) => match unknown.holder {
                Holder::Value(value) => Some(value),
                Holder::Table(_) => None,
            },
        };
        let nodes: Nodes = relation.outputs.iter().filter_map(value_of).collect();
        if nodes.len() < relation.outputs.len() {
            self.warn_of_star(relation, span);
        }
        nodes
    }

    pub(super) fn warn_of_star(&mut self, relation: &Relation, span: Span) {
        let message = format!(
            "the columns that `*` takes from {} are not known",
            self.unknown_tables(relation)
        );
        self.warn(
            Cause::UnknownTable,
            if span == Span::default() {
                self.span
            } else {
                span
            },
            message,
        );
    }
}
