//! What a command's name leads to: a function, a builtin, a wrapper, a tool or another script.

use std::rc::Rc;

use catchment_model::Place;

use super::world::{Arguments, Flow, Trust, Variable, World, unknown};
use super::{Shell, conditions, expand, filters};
use crate::kinds::base_name;
use crate::text::{Text, sole_unknown};

impl Shell<'_, '_> {
    pub(super) fn execute(
        &mut self,
        words: &[Text],
        trust: Trust,
        place: &Place,
        mut world: World,
    ) -> Vec<World> {
        let Some((command, arguments)) = words.split_first() else {
            return vec![world];
        };
        self.work.note_secrets_in_command(words);
        if let Some(function) = self
            .functions
            .get(command.as_str())
            .cloned()
            .filter(|_| !self.work.is_declared(command))
        {
            return self.call_function(command, &function, arguments, trust, world);
        }
        let plain: Vec<&str> = arguments.iter().map(Text::as_str).collect();
        match base_name(command) {
            "true" | ":" => world.status = Some(true),
            "false" => world.status = Some(false),
            "[" | "test" => {
                world.status = conditions::test(plain.strip_suffix(&["]"]).unwrap_or(&plain))
                    .filter(|_| trust != Trust::Default)
            }
            name @ ("exit" | "return") => {
                world.flow = if name == "exit" {
                    Flow::Exit
                } else {
                    Flow::Return
                };
                world.status = plain
                    .first()
                    .and_then(|status| status.parse::<i32>().ok())
                    .map(|status| status == 0);
            }
            name @ ("break" | "continue") => {
                let asked = plain.first().and_then(|count| count.parse().ok());
                let loops = asked.unwrap_or(1).min(self.loops).max(1);
                world.flow = match name {
                    "break" => Flow::Break(loops),
                    _ => Flow::Continue(loops),
                };
            }
            "shift" => shift(
                Rc::make_mut(&mut world.arguments),
                plain
                    .first()
                    .and_then(|count| count.parse().ok())
                    .unwrap_or(1),
            ),
            "set" if plain.first() == Some(&"--") => {
                world.arguments = Rc::new(known_arguments(&arguments[1..], trust))
            }
            "unset" => plain
                .iter()
                .for_each(|name| world.put(name, Variable::default())),
            "let" => arguments
                .iter()
                .for_each(|sum| _ = self.calculate(sum, &mut world)),
            "cd" | "pushd" => {
                if let Some(folder) = plain.last().filter(|folder| **folder != "-") {
                    world.folder = crate::read::absolute(&world.folder, folder).into();
                }
            }
            "read" => self.read(&plain, place, &mut world),
            "getopts" => self.getopts(&plain, place, &mut world),
            "eval" => return self.run_text(Text::join(arguments, " "), vec![world]),
            "source" | "." => return self.source(arguments, place, world),
            name => match wrapped(name, arguments) {
                Some(inner) => {
                    return self
                        .nested(command, |shell| shell.execute(inner, trust, place, world))
                        .unwrap_or_default();
                }
                None if filters::NAMES.contains(&name) => {
                    self.filter(name, arguments, place, &mut world)
                }
                None => self.external(words, trust, place, &mut world),
            },
        }
        vec![world]
    }

    fn call_function(
        &mut self,
        name: &Text,
        function: &super::Function,
        arguments: &[Text],
        trust: Trust,
        mut world: World,
    ) -> Vec<World> {
        // A function that calls itself does so to retry, and soon does nothing new.
        if self
            .running_functions
            .iter()
            .filter(|running| *running == name.as_str())
            .count()
            >= 3
        {
            return vec![world];
        }
        let outer = std::mem::replace(
            &mut world.arguments,
            Rc::new(known_arguments(arguments, trust)),
        );
        self.locals.push(Vec::new());
        self.running_functions.push(name.to_string());
        let mut ends = self.compound(&function.0, &function.1, world);
        self.running_functions.pop();
        let locals = self.locals.pop().unwrap_or_default();
        for end in &mut ends {
            super::restore(end, &locals);
            end.arguments = outer.clone();
            end.flow = if end.flow == Flow::Return {
                Flow::Running
            } else {
                end.flow
            };
        }
        ends
    }

    fn read(&mut self, arguments: &[&str], place: &Place, world: &mut World) {
        let is_prompt =
            |at: usize| at > 0 && matches!(arguments[at - 1], "-p" | "-t" | "-n" | "-d" | "-u");
        let names = arguments
            .iter()
            .enumerate()
            .filter(|(at, word)| !word.starts_with('-') && !is_prompt(*at));
        let names: Vec<_> = names.map(|(_, name)| *name).collect();
        let line = world
            .input
            .as_mut()
            .filter(|(text, _)| !text.contains("${?}"))
            .map(|(text, read)| {
                let end = text[*read..]
                    .find('\n')
                    .map_or(text.len(), |length| *read + length);
                let line = (*read < text.len()).then(|| text.slice(*read..end));
                *read = text.len().min(end + 1);
                line
            });
        world.status = line.as_ref().map(Option::is_some);
        let Some(line) = line.map(Option::unwrap_or_default) else {
            for name in names {
                let (value, trust) = self.trusting(|shell| shell.given(name, place));
                world.put(name, Variable::of(value, trust));
            }
            return;
        };
        let is_list = arguments
            .iter()
            .any(|word| word.starts_with('-') && word.contains('a'));
        let fields = split_line(
            &line,
            expand::separators(world),
            if is_list { usize::MAX } else { names.len() },
        );
        if let (true, Some(name)) = (is_list, names.first()) {
            let items = fields
                .into_iter()
                .enumerate()
                .map(|(index, field)| (index.to_string().into(), field));
            return world.put(
                name,
                Variable {
                    items: items.collect(),
                    ..Variable::default()
                },
            );
        }
        for (index, name) in names.into_iter().enumerate() {
            world.put(
                name,
                Variable::of(fields.get(index).cloned().unwrap_or_default(), Trust::Sure),
            );
        }
    }

    fn getopts(&mut self, arguments: &[&str], place: &Place, world: &mut World) {
        let [letters, name, ..] = arguments else {
            return;
        };
        let given = world.arguments.clone();
        if given.is_open {
            world.put(name, Variable::of(unknown("?", place), Trust::Sure));
            return world.put("OPTARG", Variable::of(unknown("?", place), Trust::Sure));
        }
        let option = given
            .values
            .get(world.options_read)
            .filter(|word| word.starts_with('-') && word.is_char_boundary(2));
        world.status = Some(option.is_some());
        if let Some(option) = option {
            world.options_read += 1;
            world.put(name, Variable::of(option.slice(1..2), given.trust));
            let mut value = option.after(2);
            if value.is_empty() && letters.contains(&format!("{}:", &option[1..2])) {
                value = given
                    .values
                    .get(world.options_read)
                    .cloned()
                    .unwrap_or_default();
                world.options_read += 1;
            }
            world.put("OPTARG", Variable::of(value, given.trust));
        }
        world.put(
            "OPTIND",
            Variable::of(
                Text::made_at(place, &(world.options_read + 1).to_string()),
                Trust::Count,
            ),
        );
    }
}

/// Arguments whose last may stand for any number, as `"$@"` does in a script with an unknown caller.
pub(super) fn known_arguments(values: &[Text], trust: Trust) -> Arguments {
    let is_passed_on = values.len() == 1 && sole_unknown(&values[0]) == Some("1");
    Arguments {
        values: if is_passed_on {
            Vec::new()
        } else {
            values.to_vec()
        },
        is_open: is_passed_on,
        shifted: 0,
        trust,
    }
}

fn shift(arguments: &mut Arguments, count: usize) {
    arguments.shifted = arguments.shifted.saturating_add(count);
    arguments.values.drain(..count.min(arguments.values.len()));
}

/// At most `count` fields, of which the last takes the rest of the line.
fn split_line(line: &Text, separators: &str, count: usize) -> Vec<Text> {
    let is_separator = |c| separators.contains(c);
    let is_blank = |c: char| c.is_whitespace() && is_separator(c);
    let (mut fields, mut rest) = (Vec::new(), line.trim_matches(is_blank));
    let end = line.trim_end_matches(is_blank).len();
    while !rest.is_empty() {
        let start = end - rest.len();
        let (field, after) = rest
            .split_once(is_separator)
            .filter(|_| fields.len() + 1 < count)
            .unwrap_or((rest, ""));
        fields.push(line.slice(start..start + field.len()));
        rest = after.trim_start_matches(is_blank);
    }
    fields
}

/// The command that `sudo`, `nohup` and their like run.
fn wrapped<'w>(name: &str, mut arguments: &'w [Text]) -> Option<&'w [Text]> {
    let with_value: &[&str] = match name {
        "sudo" => &["-u", "-g"],
        "timeout" => &["-s", "-k"],
        "nice" | "ionice" => &["-n", "-c"],
        "nohup" | "time" | "exec" | "env" | "stdbuf" | "setsid" => &[],
        "command"
            if arguments
                .first()
                .is_some_and(|first| !first.starts_with('-')) =>
        {
            &[]
        }
        _ => return None,
    };
    while let Some(first) = arguments
        .first()
        .filter(|first| first.starts_with('-') || first.contains('='))
    {
        arguments = arguments.get(
            if with_value.contains(&first.as_str()) {
                2
            } else {
                1
            }..,
        )?;
    }
    arguments.get(usize::from(name == "timeout")..)
}
