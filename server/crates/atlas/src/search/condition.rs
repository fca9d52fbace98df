//! Conditions on an entity. Both the basic search's filters and the DSL become these.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::sync::Arc;

use catchment_model::Name;
use regex::Regex;
use serde_json::Value;

use crate::error::{Code, Result, refuse};
use crate::json;
use crate::record::{Classification, QUALIFIED_NAME, Record};
use crate::types::{Category, Shape, Type, Types, milliseconds};
use crate::view::{Related, View};

pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Test(Field, Test),
    /// One of the entities at the end of these hops has one of the classifications, and it meets
    /// the condition. With `None`, that entity has none at all.
    Classified(Vec<String>, Option<(BTreeSet<Name>, Box<Condition>)>),
    /// By the term's name or qualified name.
    HasTerm(Vec<String>, String),
}

/// Where values come from: some hops from entity to entity, and then a leaf.
#[derive(Clone)]
pub struct Field {
    pub hops: Vec<String>,
    pub leaf: Leaf,
    pub is_date: bool,
}

#[derive(Clone, PartialEq)]
pub enum Leaf {
    Entity,
    Attribute(String),
    System(&'static str),
    Business(String, String),
    /// Of the classification that is being tested, or else of any of these.
    OfClassification(BTreeSet<Name>, String),
}

pub enum Test {
    /// Holds if a value compares in one of these ways with one of the operands.
    Compare(&'static [Ordering], Vec<String>),
    Matches(Regex),
    IsSet,
    Not(Box<Test>),
}

const SYSTEM: [&str; 14] = [
    "__guid",
    "__typeName",
    "__state",
    "__createdBy",
    "__modifiedBy",
    "__timestamp",
    "__modificationTimestamp",
    "__isIncomplete",
    "__labels",
    "__customAttributes",
    "__classificationNames",
    "__traitNames",
    "__propagatedClassificationNames",
    "__propagatedTraitNames",
];

impl Field {
    pub fn plain(leaf: Leaf) -> Self {
        let is_date = matches!(
            leaf,
            Leaf::System("__timestamp" | "__modificationTimestamp")
        );
        Self {
            hops: Vec::new(),
            leaf,
            is_date,
        }
    }

    /// What dotted names mean on entities of a type, or of any type below it.
    pub fn resolve(types: &Types, of: Option<&Arc<Type>>, names: &[&str]) -> Result<Self> {
        let family = |of: Option<&Arc<Type>>| {
            let is_below = |one: &&Arc<Type>| of.is_none_or(|of| one.is_a(&of.def.name));
            Vec::from_iter(of.into_iter().chain(types.all().filter(is_below)).cloned())
        };
        let Some((&first, rest)) = names.split_first() else {
            return Ok(Self::plain(Leaf::Entity));
        };
        let with = |leaf, type_name: &str| Self {
            is_date: Shape::innermost(type_name) == "date",
            ..Self::plain(leaf)
        };
        let family = family(of);
        if let Some(system) = SYSTEM
            .into_iter()
            .find(|name| *name == first && rest.is_empty())
        {
            return Ok(Self::plain(Leaf::System(system)));
        }
        if let Some(def) = family
            .iter()
            .find_map(|one| one.attributes.get(first))
            .filter(|_| rest.is_empty())
        {
            return Ok(with(Leaf::Attribute(first.into()), &def.type_name));
        }
        if let Some(ends) = family.iter().find_map(|one| one.ends.get(first)) {
            let mut field = Self::resolve(types, types.get(&ends[0].other_type), rest)?;
            field.hops.insert(0, first.into());
            return Ok(field);
        }
        if let (Some(group), [name]) = (types.get(first), rest)
            && let Some(def) = group.attributes.get(*name)
        {
            match group.def.category {
                Category::BusinessMetadata => {
                    return Ok(with(
                        Leaf::Business(first.into(), def.name.clone()),
                        &def.type_name,
                    ));
                }
                Category::Classification => {
                    return Ok(with(
                        Leaf::OfClassification(types.family(first), def.name.clone()),
                        &def.type_name,
                    ));
                }
                _ => {}
            }
        }
        let owner = of.map_or("any type", |of| &of.def.name);
        refuse!(
            UNKNOWN_ATTRIBUTE,
            "{} is no attribute of {owner}",
            names.join(".")
        )
    }
}

impl Test {
    /// `operator` is one of `=`, `!=`, `<`, `<=`, `>` and `>=`.
    pub fn compare(field: &Field, operator: &str, mut operands: Vec<String>) -> Result<Self> {
        use Ordering::{Equal, Greater, Less};
        for operand in operands.iter_mut().filter(|_| field.is_date) {
            let time = milliseconds(operand)
                .ok_or_else(|| Code::BAD_REQUEST.because(format!("{operand:?} is no date")))?;
            *operand = time.to_string();
        }
        let ways: &[Ordering] = match operator {
            "<" => &[Less],
            "<=" => &[Less, Equal],
            ">" => &[Greater],
            ">=" => &[Greater, Equal],
            _ => &[Equal],
        };
        let test = Self::Compare(ways, operands);
        Ok(if operator == "!=" {
            Self::Not(test.into())
        } else {
            test
        })
    }

    fn holds(&self, values: &[Value]) -> bool {
        let mut items = values.iter().flat_map(json::items);
        match self {
            Self::Compare(ways, operands) => items.any(|value| {
                operands
                    .iter()
                    .any(|operand| compare(value, operand).is_some_and(|way| ways.contains(&way)))
            }),
            Self::Matches(pattern) => items.any(|value| pattern.is_match(&json::text(value))),
            Self::IsSet => items.next().is_some(),
            Self::Not(test) => !test.holds(values),
        }
    }
}

fn compare(value: &Value, operand: &str) -> Option<Ordering> {
    match value {
        Value::Number(number) => match (number.as_i64(), operand.parse::<i64>()) {
            (Some(whole), Ok(other)) => Some(whole.cmp(&other)),
            _ => number.as_f64()?.partial_cmp(&operand.parse().ok()?),
        },
        Value::Bool(flag) => Some(flag.cmp(&operand.to_lowercase().parse().ok()?)),
        other => Some(json::text(other).as_ref().cmp(operand)),
    }
}

/// A total order, with numbers first and what is not set last.
pub fn order(a: &Value, b: &Value) -> Ordering {
    match (a.as_f64(), b.as_f64()) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (x, y) => (x.is_none(), a.is_null(), json::text(a)).cmp(&(
            y.is_none(),
            b.is_null(),
            json::text(b),
        )),
    }
}

impl Condition {
    /// Itself and all that it requires.
    pub fn required(&self) -> Vec<&Self> {
        match self {
            Self::All(all) => all.iter().flat_map(Self::required).collect(),
            Self::Any(any) if any.len() == 1 => any[0].required(),
            other => vec![other],
        }
    }

    /// Whether it looks at other entities, and whether at classifications.
    pub fn needs(&self) -> (bool, bool) {
        match self {
            Self::All(parts) | Self::Any(parts) => parts
                .iter()
                .map(Self::needs)
                .fold((false, false), |a, b| (a.0 || b.0, a.1 || b.1)),
            Self::Test(field, _) => (
                !field.hops.is_empty(),
                matches!(field.leaf, Leaf::OfClassification(..)),
            ),
            Self::Classified(..) => (true, true),
            Self::HasTerm(..) => (true, false),
        }
    }
}

impl View<'_> {
    pub(super) fn holds(
        &mut self,
        condition: &Condition,
        record: &Arc<Record>,
        tested: Option<&Classification>,
    ) -> Result<bool> {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => {
                let decisive = matches!(condition, Condition::Any(_));
                for part in parts {
                    if self.holds(part, record, tested)? == decisive {
                        return Ok(decisive);
                    }
                }
                Ok(!decisive)
            }
            Condition::Test(field, test) => Ok(test.holds(&self.values(field, record, tested)?)),
            Condition::Classified(hops, wanted) => {
                for entity in self.hop(record, hops)? {
                    let all = self.classifications(&entity)?;
                    let Some((names, inner)) = wanted else {
                        if all.is_empty() {
                            return Ok(true);
                        }
                        continue;
                    };
                    for one in all.iter().filter(|one| names.contains(&one.type_name)) {
                        if self.holds(inner, &entity, Some(one))? {
                            return Ok(true);
                        }
                    }
                }
                Ok(false)
            }
            Condition::HasTerm(hops, name) => {
                let terms = self.hop(record, &[hops, &["meanings".to_owned()][..]].concat())?;
                Ok(terms.iter().any(|term| is_term_named(term, name)))
            }
        }
    }

    pub(super) fn hop(&mut self, from: &Arc<Record>, hops: &[String]) -> Result<Vec<Arc<Record>>> {
        let mut reached = vec![from.clone()];
        for attribute in hops {
            let mut seen = BTreeSet::new();
            for record in std::mem::take(&mut reached) {
                let is_held =
                    |one: &Related| !one.link.is_deleted && seen.insert(one.entity.guid.clone());
                reached.extend(
                    self.visible(&record, attribute)?
                        .into_iter()
                        .filter(is_held)
                        .map(|one| one.entity),
                );
            }
        }
        Ok(reached)
    }

    pub(super) fn values(
        &mut self,
        field: &Field,
        from: &Arc<Record>,
        tested: Option<&Classification>,
    ) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        for record in self.hop(from, &field.hops)? {
            match (&field.leaf, tested) {
                (Leaf::Entity, _) => values.push(record.guid.as_str().into()),
                (Leaf::Attribute(name), _) if self.withholds(&record, name) => {}
                (Leaf::Attribute(name), _) => values.extend(record.attributes.get(name).cloned()),
                (Leaf::System("__typeName"), Some(tested)) => {
                    values.push(tested.type_name.as_str().into())
                }
                (Leaf::System(name), _) => values.push(self.system_value(&record, name)?),
                (Leaf::Business(group, name), _) => {
                    values.extend(
                        record
                            .business
                            .get(group)
                            .and_then(|held| held.get(name))
                            .cloned(),
                    );
                }
                (Leaf::OfClassification(_, name), Some(tested)) => {
                    values.extend(tested.attributes.get(name).cloned())
                }
                (Leaf::OfClassification(names, name), None) => {
                    let all = self
                        .classifications(&record)?
                        .into_iter()
                        .filter(|one| names.contains(&one.type_name));
                    values.extend(all.filter_map(|mut one| one.attributes.remove(name)));
                }
            }
        }
        Ok(values)
    }

    fn system_value(&mut self, record: &Record, name: &str) -> Result<Value> {
        Ok(match name {
            "__guid" => record.guid.as_str().into(),
            "__typeName" => record.type_name.as_str().into(),
            "__state" => record.status().into(),
            "__createdBy" => record.stamps.created_by.as_str().into(),
            "__modifiedBy" => record.stamps.updated_by.as_str().into(),
            "__timestamp" => record.stamps.create_time.into(),
            "__modificationTimestamp" => record.stamps.update_time.into(),
            "__isIncomplete" => record.is_incomplete.into(),
            "__labels" => record.labels.iter().cloned().collect(),
            "__customAttributes" => record
                .custom
                .iter()
                .map(|(key, value)| format!("{key}={}", json::text(value)))
                .collect(),
            names => {
                let all = self.classifications(record)?.into_iter();
                let chosen = all.filter(|one| {
                    (one.identity(&record.guid).1 != record.guid) == names.contains("propagated")
                });
                chosen.map(|one| one.type_name.to_string()).collect()
            }
        })
    }
}

pub fn is_term_named(term: &Record, name: &str) -> bool {
    [QUALIFIED_NAME, "name"]
        .iter()
        .any(|attribute| term.text(attribute) == Some(name))
}
