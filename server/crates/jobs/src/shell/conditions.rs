//! Tests and arithmetic. `None` is an answer that is only known when the job runs.

use brush_parser::ast::{
    ArithmeticExpr, ArithmeticTarget, BinaryOperator, ExtendedTestExpr, UnaryAssignmentOperator,
    UnaryOperator,
};
use catchment_model::Place;

use super::Shell;
use super::parse::Source;
use super::patterns::Pattern;
use super::pieces::Quoting;
use super::world::{Trust, Variable, World, unknown};
use crate::text::{Text, is_date_name, is_known, known_parts, sole_unknown};

const MAX_SUM_BYTES: usize = 200;
const MAX_SUM_BRACKETS: usize = 5;

fn both(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) {
        Some(false)
    } else {
        a.and(b)
    }
}

fn either(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    both(a.map(|a| !a), b.map(|b| !b)).map(|neither| !neither)
}

/// `test` and `[`.
pub(super) fn test(words: &[&str]) -> Option<bool> {
    if words.len() > 64 {
        return None;
    }
    for (joint, join) in [("-o", either as fn(_, _) -> _), ("-a", both)] {
        if let Some(at) = words
            .iter()
            .position(|word| *word == joint)
            .filter(|_| words.len() > 3)
        {
            return join(test(&words[..at]), test(&words[at + 1..]))
                .filter(|_| !words.contains(&"("));
        }
    }
    match *words {
        [] => Some(false),
        [value] | ["-n", value] => is_filled(value),
        ["-z", value] => is_filled(value).map(|is_filled| !is_filled),
        [left, operator, right] if operator.starts_with(['=', '!']) || left != "!" => {
            compare(left, operator, right)
        }
        ["!", ..] => test(&words[1..]).map(|holds| !holds),
        _ => None,
    }
}

fn is_filled(value: &str) -> Option<bool> {
    match sole_unknown(value) {
        Some(name) => is_date_name(name).then_some(true),
        None if value.starts_with("${") && value.ends_with('}') => None,
        None => Some(!value.is_empty()),
    }
}

fn compare(left: &str, operator: &str, right: &str) -> Option<bool> {
    if !is_known(left) || !is_known(right) {
        return None;
    }
    let numbers = || {
        Some(
            left.trim()
                .parse::<i64>()
                .ok()?
                .cmp(&right.trim().parse().ok()?),
        )
    };
    Some(match operator {
        "=" | "==" => left == right,
        "!=" => left != right,
        "-eq" => numbers()?.is_eq(),
        "-ne" => numbers()?.is_ne(),
        "-lt" => numbers()?.is_lt(),
        "-le" => numbers()?.is_le(),
        "-gt" => numbers()?.is_gt(),
        "-ge" => numbers()?.is_ge(),
        _ => return None,
    })
}

impl Shell<'_, '_> {
    /// `[[ … ]]`.
    pub(super) fn extended_test(
        &mut self,
        expression: &ExtendedTestExpr,
        source: &Source,
        world: &mut World,
    ) -> Option<bool> {
        match expression {
            ExtendedTestExpr::And(a, b) => both(
                self.extended_test(a, source, world),
                self.extended_test(b, source, world),
            ),
            ExtendedTestExpr::Or(a, b) => either(
                self.extended_test(a, source, world),
                self.extended_test(b, source, world),
            ),
            ExtendedTestExpr::Not(inner) => {
                self.extended_test(inner, source, world).map(|holds| !holds)
            }
            ExtendedTestExpr::Parenthesized(inner) => self.extended_test(inner, source, world),
            ExtendedTestExpr::UnaryTest(operator, word) => {
                test(&[&operator.to_string(), &self.value(word, source, world)])
            }
            ExtendedTestExpr::BinaryTest(operator, left, right) => {
                let (left, right) = (
                    self.value(left, source, world),
                    self.value(right, source, world),
                );
                match operator.to_string().as_str() {
                    operator @ ("==" | "!=") if is_known(&left) => {
                        Some(Pattern::new(&right)?.matches(&left) == (operator == "=="))
                    }
                    operator => compare(&left, operator, &right),
                }
            }
        }
    }

    pub(super) fn calculate(&mut self, written: &Text, world: &mut World) -> Option<i64> {
        let sum = self.nested(written, |shell| {
            shell.expand_whole(written, Quoting::Word, world)
        })?;
        if let Ok(number) = sum.trim().parse() {
            return Some(number);
        }
        if sum.len() > MAX_SUM_BYTES || sum.matches(['(', '[', '?']).count() > MAX_SUM_BRACKETS {
            return None;
        }
        // What is unknown becomes a variable that is not set, so that an assignment still happens.
        let parts: Vec<_> = known_parts(&sum).collect();
        let expression = brush_parser::arithmetic::parse(&parts.join("__unknown")).ok()?;
        self.trust = self.trust.max(Trust::Count);
        self.sum(&expression, &written.place(), world)
    }

    fn sum(
        &mut self,
        expression: &ArithmeticExpr,
        place: &Place,
        world: &mut World,
    ) -> Option<i64> {
        match expression {
            ArithmeticExpr::Literal(number) => Some(*number),
            ArithmeticExpr::Reference(target) => self.number(target, place, world),
            ArithmeticExpr::UnaryOp(operator, operand) => {
                self.sum(operand, place, world)
                    .map(|number| match operator {
                        UnaryOperator::UnaryPlus => number,
                        UnaryOperator::UnaryMinus => number.wrapping_neg(),
                        UnaryOperator::BitwiseNot => !number,
                        UnaryOperator::LogicalNot => i64::from(number == 0),
                    })
            }
            ArithmeticExpr::BinaryOp(operator, left, right) => {
                let (left, right) = (self.sum(left, place, world), self.sum(right, place, world));
                operate(operator, left?, right?)
            }
            ArithmeticExpr::Conditional(condition, then, otherwise) => {
                let chosen = if self.sum(condition, place, world)? == 0 {
                    otherwise
                } else {
                    then
                };
                self.sum(chosen, place, world)
            }
            ArithmeticExpr::Assignment(target, value) => {
                let value = self.sum(value, place, world);
                self.store(target, value, place, world)
            }
            ArithmeticExpr::BinaryAssignment(operator, target, value) => {
                let operands = self
                    .number(target, place, world)
                    .zip(self.sum(value, place, world));
                self.store(
                    target,
                    operands.and_then(|(left, right)| operate(operator, left, right)),
                    place,
                    world,
                )
            }
            ArithmeticExpr::UnaryAssignment(operator, target) => {
                use UnaryAssignmentOperator::{PostfixIncrement, PrefixDecrement, PrefixIncrement};
                let old = self.number(target, place, world);
                let step = if matches!(operator, PrefixIncrement | PostfixIncrement) {
                    1
                } else {
                    -1
                };
                let new = self.store(target, old.map(|old| old.wrapping_add(step)), place, world);
                if matches!(operator, PrefixIncrement | PrefixDecrement) {
                    new
                } else {
                    old
                }
            }
        }
    }

    fn number(&mut self, target: &ArithmeticTarget, place: &Place, world: &World) -> Option<i64> {
        let ArithmeticTarget::Variable(name) = target else {
            return None;
        };
        self.lookup(name, place, world)
            .map_or(Some(0), |value| value.trim().parse().ok())
    }

    fn store(
        &mut self,
        target: &ArithmeticTarget,
        number: Option<i64>,
        place: &Place,
        world: &mut World,
    ) -> Option<i64> {
        let (ArithmeticTarget::Variable(name) | ArithmeticTarget::ArrayElement(name, _)) = target;
        let number = number.filter(|_| matches!(target, ArithmeticTarget::Variable(_)));
        let value = number.map_or_else(
            || unknown(name, place),
            |number| Text::made_at(place, &number.to_string()),
        );
        world.put(name, Variable::of(value, self.trust));
        number
    }
}

fn operate(operator: &BinaryOperator, left: i64, right: i64) -> Option<i64> {
    use BinaryOperator as Is;
    match operator {
        Is::Add => left.checked_add(right),
        Is::Subtract => left.checked_sub(right),
        Is::Multiply => left.checked_mul(right),
        Is::Divide => left.checked_div(right),
        Is::Modulo => left.checked_rem(right),
        Is::Comma => Some(right),
        Is::LessThan => Some((left < right).into()),
        Is::LessThanOrEqualTo => Some((left <= right).into()),
        Is::GreaterThan => Some((left > right).into()),
        Is::GreaterThanOrEqualTo => Some((left >= right).into()),
        Is::Equals => Some((left == right).into()),
        Is::NotEquals => Some((left != right).into()),
        Is::LogicalAnd => Some((left != 0 && right != 0).into()),
        Is::LogicalOr => Some((left != 0 || right != 0).into()),
        _ => None,
    }
}
