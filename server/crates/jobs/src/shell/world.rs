//! The state of a script on one way through its branches.

use std::collections::BTreeMap;
use std::rc::Rc;

use catchment_model::{Name, Place};

use super::dates;
use crate::text::{Text, is_known, known_parts, sole_unknown};

/// More ways than this through a script are followed as one, in which what differs is unknown.
const MAX_WORLDS: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    #[default]
    Sure,
    /// The result of arithmetic. Ways that differ only in these are not kept apart.
    Count,
    /// The default for something that the caller may give. It names tables, but decides no branch.
    Default,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Variable {
    /// By key. A plain variable has the one key `0`.
    pub items: Vec<(Name, Text)>,
    pub trust: Trust,
    pub is_exported: bool,
    pub is_associative: bool,
}

impl Variable {
    pub fn of(value: Text, trust: Trust) -> Self {
        Self {
            items: vec![(Name::new_static("0"), value)],
            trust,
            ..Self::default()
        }
    }

    pub fn item(&self, key: &str) -> Option<&Text> {
        self.items
            .iter()
            .find(|(own, _)| own == key)
            .map(|(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: Text) {
        match self.items.iter_mut().find(|(own, _)| own == key) {
            Some(item) => item.1 = value,
            None => self.items.push((key.into(), value)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Arguments {
    pub values: Vec<Text>,
    /// Whether more may follow, as they may for a script whose caller is not known.
    pub is_open: bool,
    /// How many of those that may follow have been shifted away.
    pub shifted: usize,
    pub trust: Trust,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Flow {
    #[default]
    Running,
    /// With the number of loops that it reaches through.
    Break(usize),
    Continue(usize),
    Return,
    Exit,
}

#[derive(Clone, Debug, Default)]
pub(super) struct World {
    pub variables: Rc<BTreeMap<Name, Rc<Variable>>>,
    pub arguments: Rc<Arguments>,
    /// The working folder, as an absolute path.
    pub folder: Rc<str>,
    pub flow: Flow,
    /// Whether the last command succeeded, if that is known.
    pub status: Option<bool>,
    /// Standard input, if it is known, and how much of it has been read.
    pub input: Option<(Rc<Text>, usize)>,
    /// What has been printed, while a substitution or a pipe listens.
    pub output: Option<Text>,
    /// How many arguments `getopts` has taken.
    pub options_read: usize,
}

pub(super) fn unknown(name: &str, place: &Place) -> Text {
    Text::made_at(place, &format!("${{{name}}}"))
}

impl World {
    pub fn put(&mut self, name: &str, mut variable: Variable) {
        variable.is_exported |= self.variables.get(name).is_some_and(|old| old.is_exported);
        Rc::make_mut(&mut self.variables).insert(name.into(), Rc::new(variable));
    }

    pub fn variable_mut(&mut self, name: &str) -> &mut Variable {
        Rc::make_mut(
            Rc::make_mut(&mut self.variables)
                .entry(name.into())
                .or_default(),
        )
    }

    pub fn print(&mut self, text: &Text) {
        if let Some(output) = &mut self.output {
            output.push(text);
        }
    }

    pub fn take_input(&mut self) -> Option<Text> {
        let (text, read) = self.input.as_mut()?;
        Some(text.after(std::mem::replace(read, text.len())))
    }

    /// The variables that hold something else in `other`.
    pub fn differences<'w>(&'w self, other: &'w Self) -> impl Iterator<Item = &'w Name> {
        let (ours, theirs) = (&self.variables, &other.variables);
        let changed = ours.iter().filter(|(name, own)| {
            theirs
                .get(*name)
                .is_none_or(|their| !Rc::ptr_eq(own, their) && *own != their)
        });
        let added = theirs.iter().filter(|(name, _)| !ours.contains_key(*name));
        let all = changed.chain(added).map(|(name, _)| name);
        (!Rc::ptr_eq(ours, theirs))
            .then_some(all)
            .into_iter()
            .flatten()
    }

    /// One world that stands for both. Unless forced, there is none where it would lose a name.
    fn join(&self, other: &Self, is_forced: bool) -> Option<Self> {
        let is_alike = self.arguments == other.arguments && self.folder == other.folder;
        if self.flow != other.flow || !(is_alike || is_forced) {
            return None;
        }
        let mut changes = Vec::new();
        for name in self.differences(other) {
            let variable = match (self.variables.get(name), other.variables.get(name)) {
                (Some(a), Some(b)) => match join_variables(name, a, b) {
                    None if is_forced => {
                        Variable::of(unknown(name, &Place::default()), Trust::Sure)
                    }
                    joined => joined?,
                },
                (only, other) => Variable {
                    trust: Trust::Default,
                    ..Variable::clone(only.or(other)?)
                },
            };
            changes.push((name, variable));
        }
        let mut joined = self.clone();
        for (name, variable) in changes {
            joined.put(name, variable);
        }
        if self.status != other.status {
            joined.status = None;
        }
        if let (Some(a), Some(b)) = (&self.output, &other.output)
            && a != b
        {
            joined.output = match join_values(a, b) {
                None if is_forced => Some(unknown("?", &a.place())),
                output => Some(output?.clone()),
            };
        }
        Some(joined)
    }
}

fn join_variables(name: &str, a: &Variable, b: &Variable) -> Option<Variable> {
    if a.items == b.items {
        return Some(Variable {
            trust: a.trust.max(b.trust),
            ..a.clone()
        });
    }
    let ([(_, first)], [(_, second)]) = (&a.items[..], &b.items[..]) else {
        return None;
    };
    if a.trust == Trust::Count || b.trust == Trust::Count {
        return Some(Variable::of(unknown(name, &first.place()), Trust::Count));
    }
    let joined = Variable::of(join_values(first, second)?.clone(), Trust::Default);
    Some(Variable {
        is_exported: a.is_exported || b.is_exported,
        ..joined
    })
}

/// The one of two values that says all that the other does.
fn join_values<'t>(a: &'t Text, b: &'t Text) -> Option<&'t Text> {
    let stands_for = |a: &Text, b: &Text| {
        let b_is_open = sole_unknown(b.trim_end()).is_some();
        let b_is_date = dates::Shift::of_value(b.trim_end()).is_some();
        let a_is_date = dates::Shift::of_value(a.trim_end()).is_some();
        let adds_clause = a.starts_with(b.as_str())
            && a.contains(' ')
            && (b.trim().is_empty() || b.trim_end().ends_with(';'));
        let is_default = b_is_open && !b_is_date && !a.is_empty();
        let differs_in_unknowns = !is_known(a) && !is_known(b) && known_parts(a).eq(known_parts(b));
        adds_clause
            || is_default
            || (a_is_date && b_is_date)
            || (differs_in_unknowns && (a.contains("${date") || !b.contains("${date")))
    };
    [(a, b), (b, a)]
        .into_iter()
        .find(|(a, b)| stands_for(a, b))
        .map(|(kept, _)| kept)
}

/// Joins the worlds that need not be kept apart.
pub(super) fn merge(worlds: Vec<World>) -> Vec<World> {
    let mut merged = Vec::new();
    let mut is_forced = false;
    for world in worlds {
        add(&mut merged, world, is_forced);
        if merged.len() > MAX_WORLDS {
            is_forced = true;
            std::mem::take(&mut merged)
                .into_iter()
                .for_each(|world| add(&mut merged, world, true));
        }
    }
    merged
}

fn add(merged: &mut Vec<World>, world: World, is_forced: bool) {
    let is_forced = is_forced || world.flow == Flow::Exit;
    let mut kept = merged.iter().enumerate().rev();
    match kept.find_map(|(at, kept)| Some((at, kept.join(&world, is_forced)?))) {
        Some((at, joined)) => merged[at] = joined,
        None => merged.push(world),
    }
}

/// What a substitution or a pipe's stage printed, whichever way it went.
pub(super) fn output_of(worlds: Vec<World>) -> Option<Text> {
    let mut outputs = worlds
        .into_iter()
        .filter_map(|world| world.output)
        .filter(|output| !output.is_empty());
    let Some(first) = outputs.next() else {
        return Some(Text::default());
    };
    outputs.try_fold(first, |a, b| {
        if a == b {
            Some(a)
        } else {
            join_values(&a, &b).cloned()
        }
    })
}
