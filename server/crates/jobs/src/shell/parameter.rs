//! `${name:-default}`, `${name#prefix}`, `${list[@]}` and their like.

use brush_parser::ParserOptions;
use brush_parser::word::{
    self, Parameter, ParameterExpr, ParameterTestType, SubstringMatchKind, WordPiece,
};
use catchment_model::Place;

use super::Shell;
use super::dates::Shift;
use super::expand::Expansion;
use super::patterns::Pattern;
use super::pieces::Quoting;
use super::world::{Trust, Variable, World, unknown};
use crate::text::{Text, is_known, sole_unknown};

/// The grammar backtracks at each of these, so an expansion with more is left unknown.
const MAX_BRACKETS: usize = 7;
/// Patterns are tried at every position of a value up to this long.
const MAX_MATCHED_BYTES: usize = 2_000;

fn parse(written: &str) -> Option<ParameterExpr> {
    if written.matches(['(', '{', '[']).count() > MAX_BRACKETS || written.matches('[').count() > 2 {
        return None;
    }
    let mut pieces = word::parse(written, &ParserOptions::default())
        .ok()
        .filter(|pieces| pieces.len() == 1)?;
    match pieces.pop()?.piece {
        WordPiece::ParameterExpansion(expression) => Some(expression),
        _ => None,
    }
}

impl Shell<'_, '_> {
    pub(super) fn parameter(&mut self, written: &Text, world: &mut World) -> Expansion {
        // `${hiveconf:x}` is meant for the SQL client, whatever a shell would make of it, and a
        // scheduler has put `${date-1d}` there.
        let is_date = Shift::of_value(written).is_some() && !world.variables.contains_key("date");
        if is_date
            || ["${hiveconf:", "${hivevar:", "${var:", "${env:"]
                .iter()
                .any(|start| written.starts_with(start))
        {
            return Expansion::One(written.clone());
        }
        let place = written.place();
        let expansion =
            parse(written).and_then(|expression| self.evaluate(&expression, &place, world));
        expansion.unwrap_or_else(|| Expansion::One(unknown("?", &place)))
    }

    fn evaluate(
        &mut self,
        expression: &ParameterExpr,
        place: &Place,
        world: &mut World,
    ) -> Option<Expansion> {
        use ParameterExpr as Is;
        let made = |value: &str| Expansion::One(Text::made_at(place, value));
        match expression {
            Is::Parameter {
                parameter,
                indirect,
            }
            | Is::IndicateErrorIfNullOrUnset {
                parameter,
                indirect,
                ..
            } => Some(
                self.fetch(parameter, *indirect, place, world)
                    .unwrap_or_else(|| made("")),
            ),
            Is::UseDefaultValues {
                parameter,
                indirect,
                test_type,
                default_value,
            }
            | Is::AssignDefaultValues {
                parameter,
                indirect,
                test_type,
                default_value,
            } => {
                let value = self
                    .fetch(parameter, *indirect, place, world)
                    .map(Expansion::joined);
                let is_open = value.as_ref().is_some_and(|value| {
                    sole_unknown(value).is_some() && Shift::of_value(value).is_none()
                });
                if !is_open && is_set(value.as_ref(), test_type) {
                    return value.map(Expansion::One);
                }
                let default = self.operand(default_value.as_deref(), place, world);
                if is_open {
                    self.trust = Trust::Default;
                }
                // With no default to speak of, what the caller gives is all there is.
                let is_suffix =
                    default.is_empty() && is_open && matches!(parameter, Parameter::Positional(_));
                let value = if is_suffix { value? } else { default };
                if let (Is::AssignDefaultValues { .. }, Parameter::Named(name)) =
                    (expression, parameter)
                {
                    world.put(name, Variable::of(value.clone(), self.trust));
                }
                Some(Expansion::One(value))
            }
            Is::UseAlternativeValue {
                parameter,
                indirect,
                test_type,
                alternative_value,
            } => {
                let value = self
                    .fetch(parameter, *indirect, place, world)
                    .map(Expansion::joined);
                if value.as_ref().is_some_and(|value| !is_known(value)) {
                    self.trust = Trust::Default;
                }
                let alternative = alternative_value
                    .as_deref()
                    .filter(|_| is_set(value.as_ref(), test_type));
                Some(Expansion::One(self.operand(alternative, place, world)))
            }
            Is::ParameterLength {
                parameter,
                indirect,
            } => match self.fetch(parameter, *indirect, place, world) {
                Some(Expansion::One(value)) => {
                    is_known(&value).then(|| made(&value.chars().count().to_string()))
                }
                Some(Expansion::Each(values)) => values
                    .iter()
                    .all(|value| sole_unknown(value).is_none())
                    .then(|| made(&values.len().to_string())),
                None => Some(made("0")),
            },
            Is::MemberKeys { variable_name, .. } => {
                let keys = world.variables.get(variable_name.as_str())?.items.iter();
                Some(Expansion::Each(
                    keys.map(|(key, _)| Text::made_at(place, key)).collect(),
                ))
            }
            _ => self.edit(expression, place, world),
        }
    }

    /// The expansions that make a new value from the old.
    fn edit(
        &mut self,
        expression: &ParameterExpr,
        place: &Place,
        world: &mut World,
    ) -> Option<Expansion> {
        use ParameterExpr as Is;
        let (Is::RemoveSmallestSuffixPattern {
            parameter,
            indirect,
            ..
        }
        | Is::RemoveLargestSuffixPattern {
            parameter,
            indirect,
            ..
        }
        | Is::RemoveSmallestPrefixPattern {
            parameter,
            indirect,
            ..
        }
        | Is::RemoveLargestPrefixPattern {
            parameter,
            indirect,
            ..
        }
        | Is::Substring {
            parameter,
            indirect,
            ..
        }
        | Is::UppercasePattern {
            parameter,
            indirect,
            ..
        }
        | Is::LowercasePattern {
            parameter,
            indirect,
            ..
        }
        | Is::ReplaceSubstring {
            parameter,
            indirect,
            ..
        }) = expression
        else {
            return None;
        };
        match (self.fetch(parameter, *indirect, place, world), expression) {
            (Some(Expansion::Each(values)), Is::Substring { offset, length, .. }) => {
                let first = i64::from(matches!(parameter, Parameter::Special(_)));
                let range = self.range(
                    &offset.value,
                    length.as_ref().map(|length| &*length.value),
                    first,
                    values.len(),
                    place,
                    world,
                )?;
                Some(Expansion::Each(values[range].to_vec()))
            }
            (Some(Expansion::Each(values)), _) => {
                let edited = values
                    .iter()
                    .map(|value| self.edit_one(expression, value, place, world));
                edited.collect::<Option<_>>().map(Expansion::Each)
            }
            (value, _) => self
                .edit_one(
                    expression,
                    &value.map(Expansion::joined).unwrap_or_default(),
                    place,
                    world,
                )
                .map(Expansion::One),
        }
    }

    fn edit_one(
        &mut self,
        expression: &ParameterExpr,
        value: &Text,
        place: &Place,
        world: &mut World,
    ) -> Option<Text> {
        use ParameterExpr as Is;
        match expression {
            Is::ReplaceSubstring {
                pattern,
                replacement,
                match_kind,
                ..
            } => {
                let replacement = self.operand(replacement.as_deref(), place, world);
                let pattern = self.operand(Some(pattern), place, world);
                replace(value, &pattern, &replacement, match_kind)
            }
            Is::UppercasePattern { .. } | Is::LowercasePattern { .. } if !is_known(value) => {
                Some(value.clone())
            }
            Is::UppercasePattern { .. } => {
                Some(Text::starting_at(&value.place(), &value.to_uppercase()))
            }
            Is::LowercasePattern { .. } => {
                Some(Text::starting_at(&value.place(), &value.to_lowercase()))
            }
            Is::Substring { offset, length, .. } => {
                let length = length.as_ref().map(|length| &*length.value);
                if !is_known(value) {
                    let is_whole_date = Shift::of_value(value).is_some()
                        && offset.value == "0"
                        && matches!(length, Some("8" | "10"));
                    return is_whole_date.then(|| value.clone());
                }
                let starts: Vec<_> = value
                    .char_indices()
                    .map(|(at, _)| at)
                    .chain([value.len()])
                    .collect();
                let range = self.range(&offset.value, length, 0, starts.len() - 1, place, world)?;
                Some(value.slice(starts[range.start]..starts[range.end]))
            }
            Is::RemoveSmallestSuffixPattern { pattern, .. } => remove(
                value,
                &self.operand(pattern.as_deref(), place, world),
                true,
                false,
            ),
            Is::RemoveLargestSuffixPattern { pattern, .. } => remove(
                value,
                &self.operand(pattern.as_deref(), place, world),
                true,
                true,
            ),
            Is::RemoveSmallestPrefixPattern { pattern, .. } => remove(
                value,
                &self.operand(pattern.as_deref(), place, world),
                false,
                false,
            ),
            Is::RemoveLargestPrefixPattern { pattern, .. } => remove(
                value,
                &self.operand(pattern.as_deref(), place, world),
                false,
                true,
            ),
            _ => None,
        }
    }

    /// `:offset:length` among `count` things, the first of which has the number `first`.
    fn range(
        &mut self,
        offset: &str,
        length: Option<&str>,
        first: i64,
        count: usize,
        place: &Place,
        world: &mut World,
    ) -> Option<std::ops::Range<usize>> {
        let count = i64::try_from(count).ok()?;
        let offset = self.calculate(&Text::made_at(place, offset), world)?;
        let start = if offset < 0 {
            count.saturating_add(offset)
        } else {
            offset - first
        }
        .clamp(0, count);
        let end = match length {
            Some(length) => match self.calculate(&Text::made_at(place, length), world)? {
                length if length < 0 => count.saturating_add(length),
                length => start.saturating_add(length),
            },
            None => count,
        };
        Some(start as usize..end.clamp(start, count) as usize)
    }

    fn operand(&mut self, written: Option<&str>, place: &Place, world: &mut World) -> Text {
        self.expand_whole(
            &Text::made_at(place, written.unwrap_or_default()),
            Quoting::Word,
            world,
        )
    }

    /// None for a parameter that is known not to be set.
    fn fetch(
        &mut self,
        parameter: &Parameter,
        is_indirect: bool,
        place: &Place,
        world: &mut World,
    ) -> Option<Expansion> {
        let value = match parameter {
            Parameter::Positional(position) => {
                Expansion::One(self.lookup(&position.to_string(), place, world)?)
            }
            Parameter::Special(special) => self.variable(&special.to_string(), place, world),
            Parameter::Named(name) | Parameter::NamedWithIndex { name, .. }
                if name == "BASH_SOURCE" =>
            {
                self.variable(name, place, world)
            }
            Parameter::Named(name) => Expansion::One(self.lookup(name, place, world)?),
            Parameter::NamedWithAllIndices { name, .. }
            | Parameter::NamedWithIndex { name, .. } => {
                let Some(list) = world.variables.get(name.as_str()).cloned() else {
                    return Some(Expansion::One(self.given(name, place)));
                };
                self.trust = self.trust.max(list.trust);
                match parameter {
                    Parameter::NamedWithIndex { index, .. } => {
                        let key = self.key(&Text::made_at(place, index), &list, world);
                        let is_open = list
                            .items
                            .iter()
                            .any(|(_, item)| sole_unknown(item).is_some());
                        let item = key.as_ref().and_then(|key| list.item(key)).cloned();
                        Expansion::One(
                            item.or_else(|| {
                                (key.is_none() || is_open).then(|| unknown(name, place))
                            })?,
                        )
                    }
                    _ => Expansion::Each(list.items.iter().map(|(_, item)| item.clone()).collect()),
                }
            }
        };
        if !is_indirect {
            return Some(value);
        }
        let name = value.joined();
        Some(if is_known(&name) {
            self.variable(&name, place, world)
        } else {
            Expansion::One(name)
        })
    }

    /// The key that `[index]` means in this list.
    pub(super) fn key(
        &mut self,
        index: &Text,
        list: &Variable,
        world: &mut World,
    ) -> Option<String> {
        if list.is_associative {
            let key = self.expand_whole(index, Quoting::Word, world);
            return is_known(&key).then(|| key.to_string());
        }
        let index = self.calculate(index, world)?;
        Some(
            if index < 0 {
                index.saturating_add(list.items.len() as i64)
            } else {
                index
            }
            .to_string(),
        )
    }
}

fn is_set(value: Option<&Text>, test: &ParameterTestType) -> bool {
    value.is_some_and(|value| !value.is_empty() || matches!(test, ParameterTestType::Unset))
}

fn remove(value: &Text, pattern: &str, from_end: bool, largest: bool) -> Option<Text> {
    let is_literal = !pattern.contains(['*', '?', '[']);
    if is_literal && sole_unknown(value).is_none() {
        let range = match from_end {
            true => 0..value.strip_suffix(pattern).unwrap_or(value).len(),
            false => value.len() - value.strip_prefix(pattern).unwrap_or(value).len()..value.len(),
        };
        return Some(value.slice(range));
    }
    let pattern =
        Pattern::new(pattern).filter(|_| is_known(value) && value.len() <= MAX_MATCHED_BYTES)?;
    let mut cuts: Vec<_> = value
        .char_indices()
        .map(|(at, _)| at)
        .chain([value.len()])
        .collect();
    if from_end != largest {
        cuts.reverse();
    }
    let cut = cuts.into_iter().find(|at| {
        pattern.matches(if from_end {
            &value[*at..]
        } else {
            &value[..*at]
        })
    });
    Some(match cut {
        Some(at) if from_end => value.slice(0..at),
        Some(at) => value.after(at),
        None => value.clone(),
    })
}

fn replace(
    value: &Text,
    pattern: &str,
    replacement: &Text,
    kind: &SubstringMatchKind,
) -> Option<Text> {
    if matches!(
        kind,
        SubstringMatchKind::Prefix | SubstringMatchKind::Suffix
    ) {
        let from_end = matches!(kind, SubstringMatchKind::Suffix);
        let rest = remove(value, pattern, from_end, true)?;
        return Some(match rest.len() < value.len() || pattern.is_empty() {
            true if from_end => Text::join([&rest, replacement], ""),
            true => Text::join([replacement, &rest], ""),
            false => rest,
        });
    }
    let times = if matches!(kind, SubstringMatchKind::Anywhere) {
        usize::MAX
    } else {
        1
    };
    super::filters::replace_known(value, pattern, replacement, times)
        .filter(|_| !pattern.contains(['*', '?', '[']))
}
