//! Other files: those that a script sources, runs, reads and writes. Only the project's are seen.

use std::rc::Rc;
use std::sync::Arc;

use catchment_model::{Cause, Place, Severity};

use super::builtins::known_arguments;
use super::dates::{Shift, is_literal_date};
use super::memo::Repertoire;
use super::patterns::Pattern;
use super::world::{Arguments, Flow, Trust, World, unknown};
use super::{ROOT, Shell};
use crate::SourceFile;
use crate::kinds::{FileKind, base_name, folder_of};
use crate::read::{Work, absolute};
use crate::text::{Text, is_known, sole_unknown};
use crate::tools::{self, Invocation};

const MAX_CALL_DEPTH: usize = 8;

impl<'p> Shell<'_, 'p> {
    /// A file's text, if the script has written it or the project holds it.
    pub(super) fn contents(&mut self, path: &Text, world: &World) -> Option<Text> {
        let text = self.work.contents(path, &world.folder)?;
        self.spend(text.len() / 64, path).then_some(text)
    }

    pub(super) fn write_file(&mut self, path: &Text, text: &Text, appends: bool) {
        let file = self.work.written.entry(path.to_string()).or_default();
        if !appends {
            *file = Text::default();
        }
        file.push(text);
    }

    /// The project's files that match a pattern in its last segment.
    pub(super) fn glob(&mut self, word: Text, world: &World) -> Vec<Text> {
        let Some(pattern) =
            Pattern::new(base_name(&word)).filter(|_| base_name(&word).contains('*'))
        else {
            return vec![word];
        };
        let folder = absolute(&world.folder, folder_of(&word));
        let files = self
            .work
            .project
            .files_in(&folder)
            .into_iter()
            .filter(|file| pattern.matches(base_name(&file.path)));
        let found: Vec<_> = files
            .map(|file| Text::made_at(&word.place(), &format!("{ROOT}/{}", file.path)))
            .collect();
        if found.is_empty() {
            vec![unknown("?", &word.place())]
        } else {
            found
        }
    }

    pub(super) fn source(&mut self, words: &[Text], place: &Place, mut world: World) -> Vec<World> {
        let Some((path, arguments)) = words.split_first() else {
            return vec![world];
        };
        let is_system = path.starts_with("/etc/")
            || ["profile", "bashrc", "activate", "-env.sh"]
                .iter()
                .any(|end| path.ends_with(end));
        let text = if path.starts_with("/etc/") {
            None
        } else {
            self.contents(path, &world)
        };
        let Some(text) = text.filter(|text| !self.sourcing.contains(&text.place().file)) else {
            if !is_system && self.work.project.find(path, &world.folder).is_none() {
                self.work.missing_file(path, place);
            }
            return vec![world];
        };
        let outer = (!arguments.is_empty()).then(|| {
            std::mem::replace(
                &mut world.arguments,
                Rc::new(known_arguments(arguments, Trust::Sure)),
            )
        });
        self.sourcing.push(text.place().file);
        let mut ends = match self.work.written.contains_key(path.as_str()) {
            true => self.run_text(text, vec![world]),
            false => self.run_shared(text, vec![world]),
        };
        self.sourcing.pop();
        for end in &mut ends {
            end.flow = if end.flow == Flow::Return {
                Flow::Running
            } else {
                end.flow
            };
            end.arguments = outer.clone().unwrap_or_else(|| end.arguments.clone());
        }
        ends
    }

    pub(super) fn external(
        &mut self,
        words: &[Text],
        trust: Trust,
        place: &Place,
        world: &mut World,
    ) {
        world.print(&unknown("?", place));
        let (command, arguments) = (&words[0], &words[1..]);
        let name = base_name(command);
        let inline = match name {
            "sh" | "bash" | "ksh" | "zsh" | "dash" | "su" => arguments
                .iter()
                .position(|word| word.starts_with('-') && word.ends_with('c'))
                .and_then(|at| arguments.get(at + 1))
                .cloned(),
            "ssh" => remote_command(arguments).or_else(|| world.take_input()),
            _ => None,
        };
        if let Some(script) = inline {
            self.run_text(
                script,
                vec![World {
                    output: None,
                    ..world.clone()
                }],
            );
        } else if matches!(name, "sh" | "bash" | "ksh" | "zsh" | "dash") {
            match arguments.iter().position(|word| !word.starts_with('-')) {
                Some(at) => self.run_file(&arguments[at..], trust, place, world),
                None => {
                    _ = world
                        .take_input()
                        .map(|script| self.run_text(script, vec![world.clone()]))
                }
            }
        } else if !self.run_tool(words, place, world) {
            let is_script = FileKind::of(command) == FileKind::Shell
                || self
                    .work
                    .project
                    .find(command, &world.folder)
                    .is_some_and(crate::read::is_shell);
            if is_script {
                self.run_file(words, trust, place, world);
            } else {
                tools::unknown_command(self.work, words, place);
            }
        }
    }

    fn run_tool(&mut self, words: &[Text], place: &Place, world: &World) -> bool {
        let input = world.input.as_ref().map(|(text, read)| text.after(*read));
        let exported = world
            .variables
            .iter()
            .filter(|(_, variable)| variable.is_exported);
        let environment = exported
            .filter_map(|(name, variable)| Some((name.as_str(), variable.item("0")?)))
            .collect();
        tools::run(
            self.work,
            &Invocation {
                words,
                input,
                environment,
                folder: &world.folder,
                place,
            },
        )
    }

    fn run_file(&mut self, words: &[Text], trust: Trust, place: &Place, world: &World) {
        let (path, arguments) = (&words[0], &words[1..]);
        if self.work.is_declared(path) {
            self.run_tool(words, place, world);
        } else if let Some(script) = self.work.written.get(path.as_str()).cloned() {
            self.run_text(
                script,
                vec![World {
                    arguments: Rc::new(known_arguments(arguments, trust)),
                    output: None,
                    ..world.clone()
                }],
            );
        } else if let Some(file) = self.work.project.find(path, &world.folder) {
            self.call(file, arguments, trust, place, world);
        } else if !tools::is_service_script(path, arguments) {
            self.work.missing_file(path, place);
        }
    }

    /// A script that does the same for any caller is a job of its own, which this one starts. One
    /// that is told what to do becomes a part of this job.
    fn call(
        &mut self,
        file: &'p SourceFile,
        arguments: &[Text],
        trust: Trust,
        place: &Place,
        world: &World,
    ) {
        if self.work.callers.contains(&file.path) {
            return;
        }
        if self.work.callers.len() > MAX_CALL_DEPTH {
            let message =
                format!("scripts call one another deeper than the limit of {MAX_CALL_DEPTH}");
            return self
                .work
                .report(Severity::Error, Cause::LimitExceeded, place, message);
        }
        let mut environment = world.variables.clone();
        Rc::make_mut(&mut environment).retain(|_, variable| variable.is_exported);
        let is_open = |word: &Text| {
            sole_unknown(word).is_some() || is_literal_date(word) || Shift::of_value(word).is_some()
        };
        let is_told = arguments.iter().any(|word| !is_open(word))
            || environment
                .keys()
                .any(|name| file.text.contains(name.as_str()));
        if !is_told {
            self.work.calls.insert(file.path.to_string());
            return;
        }
        let start = |arguments: Arguments| World {
            variables: environment.clone(),
            arguments: Rc::new(arguments),
            folder: world.folder.clone(),
            ..World::default()
        };
        let opened = arguments.iter().zip(1..).map(|(word, at): (_, u32)| {
            if is_open(word) {
                unknown(&at.to_string(), place)
            } else {
                word.clone()
            }
        });
        let told = self.run_child(
            file,
            start(Arguments {
                values: opened.collect(),
                trust,
                ..Arguments::default()
            }),
        );
        if self.work.is_survey {
            self.work.calls.insert(file.path.to_string());
            return self.work.absorb(told);
        }
        if !told.has_given_up && self.repertoire(file).holds(&told) {
            self.work.calls.insert(file.path.to_string());
            self.work.secrets.extend(told.secrets);
            return;
        }
        let has_dates = arguments
            .iter()
            .any(|word| is_open(word) || !is_known(word));
        let told = if has_dates {
            self.run_child(file, start(known_arguments(arguments, trust)))
        } else {
            told
        };
        self.work.absorb(told);
    }

    /// It is the same for every caller, so it takes no account of this one.
    fn repertoire(&self, file: &'p SourceFile) -> Arc<Repertoire> {
        self.work.project.memo.repertoire(&file.path, || {
            let mut work = Work::of_file(self.work.project, file);
            work.is_survey = true;
            let script = Text::of_file(file);
            Shell::new(&mut work, &file.path).run_shared(script, vec![super::first_world(file)]);
            work
        })
    }

    fn run_child(&mut self, file: &'p SourceFile, world: World) -> Work<'p> {
        let mut work = self.work.for_callee(file);
        let mut shell = Shell {
            depth: self.depth,
            ..Shell::new(&mut work, &file.path)
        };
        shell.run_shared(Text::of_file(file), vec![world]);
        self.work.fuel = work.fuel;
        self.spend(1, &Text::made_at(&Place::at(file.path.clone(), 1), " "));
        work
    }
}

/// What `ssh [options] host command…` runs.
fn remote_command(mut arguments: &[Text]) -> Option<Text> {
    let mut has_host = false;
    while let Some(first) = arguments
        .first()
        .filter(|first| first.starts_with('-') || !has_host)
    {
        has_host |= !first.starts_with('-');
        let has_value = matches!(first.as_str(), "-p" | "-i" | "-o" | "-l" | "-F" | "-J");
        arguments = arguments.get(1 + usize::from(has_value)..)?;
    }
    (!arguments.is_empty()).then(|| Text::join(arguments, " "))
}
