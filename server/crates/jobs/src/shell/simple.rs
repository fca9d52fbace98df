//! One command: its assignments, its words and its redirections.

use std::rc::Rc;
use std::sync::Arc;

use brush_parser::ast::{
    Assignment, AssignmentName, AssignmentValue, CommandPrefixOrSuffixItem as Item,
    IoFileRedirectKind, IoFileRedirectTarget, IoRedirect, SimpleCommand, Word,
};

use super::parse::Source;
use super::pieces::Quoting;
use super::world::{self, Variable, World, unknown};
use super::{MAX_ITEMS, Shell};
use crate::text::{Text, sole_unknown};

const DECLARATIONS: [&str; 5] = ["export", "local", "declare", "typeset", "readonly"];

impl Shell<'_, '_> {
    pub(super) fn simple(
        &mut self,
        command: &SimpleCommand,
        source: &Arc<Source>,
        mut world: World,
    ) -> Vec<World> {
        let prefix = command.prefix.as_ref().map_or(&[][..], |prefix| &prefix.0);
        let suffix = command.suffix.as_ref().map_or(&[][..], |suffix| &suffix.0);
        if let Some(name) = command
            .word_or_name
            .as_ref()
            .filter(|name| DECLARATIONS.contains(&name.value.as_str()))
        {
            self.declare(&name.value, suffix, source, &mut world);
            return vec![World {
                status: Some(true),
                ..world
            }];
        }
        let arguments = suffix.iter().filter_map(|item| match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => Some(word),
            _ => None,
        });
        let written = command.word_or_name.iter().chain(arguments);
        let (words, trust) = self.trusting(|shell| {
            written
                .flat_map(|word| shell.words(word, source, &mut world))
                .collect::<Vec<_>>()
        });
        let mut shadowed = Vec::new();
        for item in prefix {
            let Item::AssignmentWord(assignment, word) = item else {
                continue;
            };
            let name = name_of(assignment);
            shadowed.extend(
                (!words.is_empty()).then(|| (name.into(), world.variables.get(name).cloned())),
            );
            self.assign(assignment, word, source, &mut world);
            world.variable_mut(name).is_exported |= !words.is_empty();
        }
        let redirects = prefix.iter().chain(suffix).filter_map(|item| match item {
            Item::IoRedirect(redirect) => Some(redirect),
            _ => None,
        });
        let place = command
            .word_or_name
            .as_ref()
            .map(|name| source.text_of(&name.value, name).place());
        world.status = None;
        let mut ends = self.redirected(redirects, source, world, |shell, world| match place {
            Some(place) => shell.execute(&words, trust, &place, world),
            None => vec![world],
        });
        ends.iter_mut()
            .for_each(|end| super::restore(end, &shadowed));
        ends
    }

    fn declare(&mut self, command: &str, items: &[Item], source: &Source, world: &mut World) {
        let has_flag = |flag| {
            items.iter().any(|item| matches!(item, Item::Word(word) if word.value.starts_with('-') && word.value.contains(flag)))
        };
        let is_local = !matches!(command, "export" | "readonly") && !has_flag('g');
        for item in items {
            let name = match item {
                Item::AssignmentWord(assignment, _) => name_of(assignment),
                Item::Word(word) if !word.value.starts_with('-') => &word.value,
                _ => continue,
            };
            if let Some(locals) = self
                .locals
                .last_mut()
                .filter(|locals| is_local && locals.iter().all(|(own, _)| own != name))
            {
                locals.push((name.into(), world.variables.get(name).cloned()));
            }
            if has_flag('A') || (is_local && matches!(item, Item::Word(_))) {
                world.put(
                    name,
                    Variable {
                        is_associative: has_flag('A'),
                        ..Variable::default()
                    },
                );
            }
            if let Item::AssignmentWord(assignment, word) = item {
                self.assign(assignment, word, source, world);
            }
            if world.variables.contains_key(name) && (command == "export" || has_flag('x')) {
                world.variable_mut(name).is_exported = true;
            }
        }
    }

    fn assign(&mut self, assignment: &Assignment, word: &Word, source: &Source, world: &mut World) {
        let name = name_of(assignment);
        let is_partial =
            assignment.append || matches!(assignment.name, AssignmentName::ArrayElementName(..));
        let old = world.variables.get(name);
        let mut variable = match old {
            Some(old) if is_partial => Variable::clone(old),
            _ => Variable {
                is_associative: old.is_some_and(|old| old.is_associative),
                ..Variable::default()
            },
        };
        let place = source.place(word);
        let ((), trust) = self.trusting(|shell| match &assignment.value {
            AssignmentValue::Scalar(value) => {
                let value =
                    shell.expand_whole(&source.text_of(&value.value, word), Quoting::Word, world);
                let key = match &assignment.name {
                    AssignmentName::ArrayElementName(_, index) => {
                        shell.key(&Text::made_at(&place, index), &variable, world)
                    }
                    AssignmentName::VariableName(_) => Some("0".to_owned()),
                };
                let key = key.unwrap_or_else(|| variable.items.len().to_string());
                let old = variable.item(&key).filter(|_| assignment.append);
                let value = old.map_or_else(
                    || shell.named(name, value.clone()),
                    |old| Text::join([old, &value], ""),
                );
                variable.set(&key, value);
            }
            AssignmentValue::Array(elements) => {
                let mut from = source.line_offset(word);
                for (key, element) in elements {
                    let element = source.next_text(&element.value, &mut from);
                    if let Some(key) = key.as_ref().and_then(|key| {
                        shell.key(&Text::made_at(&place, &key.value), &variable, world)
                    }) {
                        variable.set(&key, shell.expand_whole(&element, Quoting::Word, world));
                        continue;
                    }
                    for value in shell.expand(&element, Quoting::Word, true, world) {
                        variable.items.push((
                            variable.items.len().to_string().into(),
                            shell.named(name, value),
                        ));
                    }
                }
            }
        });
        variable.trust = variable.trust.max(trust);
        if self.spend(
            variable
                .items
                .iter()
                .map(|(_, item)| 1 + item.len() / 64)
                .sum::<usize>()
                / 4,
            &source.text,
        ) && variable.items.len() <= 10 * MAX_ITEMS
        {
            world.put(name, variable);
        } else {
            world.put(name, Variable::of(unknown(name, &place), trust));
        }
    }

    /// An argument or a command's output that is not known takes the name of its variable, so that
    /// `--var` can settle it.
    pub(super) fn named(&mut self, name: &str, value: Text) -> Text {
        let is_nameless =
            sole_unknown(&value).is_some_and(|unknown| unknown.parse::<usize>().is_ok());
        match is_nameless
            || (value.len() < 80
                && value.contains("${?}")
                && !value.contains(' ')
                && !value.contains('/'))
        {
            // The variable `date` must not be taken for the day on which the job runs.
            true if name == "date" && !self.work.settings.variables.contains_key(name) => value,
            true => self.given(name, &value.place()),
            false => value,
        }
    }

    /// Runs something with the input and output that its redirections give it.
    pub(super) fn redirected<'r>(
        &mut self,
        redirects: impl Iterator<Item = &'r IoRedirect>,
        source: &Arc<Source>,
        mut world: World,
        run: impl FnOnce(&mut Self, World) -> Vec<World>,
    ) -> Vec<World> {
        let (mut input, mut target) = (None, None);
        for redirect in redirects {
            match redirect {
                IoRedirect::HereDocument(_, here) => {
                    let text = source.text_of(&here.doc.value, &here.doc);
                    input = Some(Some(if here.requires_expansion {
                        self.expand_whole(&text, Quoting::HereDocument, &mut world)
                    } else {
                        text
                    }));
                }
                IoRedirect::HereString(_, word) => {
                    input = Some(Some(Text::join(
                        [&self.value(word, source, &mut world), &Text::default()],
                        "\n",
                    )))
                }
                IoRedirect::File(
                    _,
                    IoFileRedirectKind::Read,
                    IoFileRedirectTarget::Filename(word),
                ) => {
                    let path = self.value(word, source, &mut world);
                    input = Some(self.contents(&path, &world));
                }
                IoRedirect::File(
                    _,
                    IoFileRedirectKind::Read,
                    IoFileRedirectTarget::ProcessSubstitution(_, inner),
                ) => {
                    input = Some(world::output_of(self.list(
                        &inner.list,
                        source,
                        vec![World {
                            output: Some(Text::default()),
                            ..world.clone()
                        }],
                    )));
                }
                IoRedirect::File(None | Some(1), kind, IoFileRedirectTarget::Filename(word)) => {
                    target = Some((
                        self.value(word, source, &mut world),
                        matches!(kind, IoFileRedirectKind::Append),
                    ));
                }
                IoRedirect::File(None | Some(1), IoFileRedirectKind::DuplicateOutput, _)
                | IoRedirect::OutputAndError(..) => target = Some((Text::default(), false)),
                IoRedirect::File(..) => {}
            }
        }
        let outer_input = input
            .map(|input| std::mem::replace(&mut world.input, input.map(|text| (Rc::new(text), 0))));
        let outer_output = target
            .as_ref()
            .map(|_| world.output.replace(Text::default()));
        let mut ends = run(self, world);
        if let Some((path, appends)) =
            target.filter(|(path, _)| !path.is_empty() && !path.starts_with("/dev/"))
        {
            let printed =
                world::output_of(ends.clone()).unwrap_or_else(|| unknown("?", &path.place()));
            self.write_file(&path, &printed, appends);
        }
        for end in &mut ends {
            end.input = outer_input.clone().unwrap_or(end.input.take());
            end.output = outer_output.clone().unwrap_or(end.output.take());
        }
        ends
    }
}

fn name_of(assignment: &Assignment) -> &str {
    let (AssignmentName::VariableName(name) | AssignmentName::ArrayElementName(name, _)) =
        &assignment.name;
    name
}
