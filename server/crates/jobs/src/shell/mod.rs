//! Follows a shell script without running it, to find the SQL and the transfers that it would run.
//!
//! Values are [`Text`], in which whatever is only known at run time is spelled `${name}`. A branch
//! that can't be decided is taken both ways, each in a [`World`] of its own.

mod builtins;
mod conditions;
mod control;
pub(crate) mod dates;
mod expand;
mod filters;
mod memo;
mod parameter;
mod parse;
mod patterns;
mod pieces;
mod scripts;
mod simple;
mod world;

use std::rc::Rc;
use std::sync::Arc;

use brush_parser::ast::CompoundCommand;
use catchment_model::{Cause, Name, Severity};
use foldhash::HashMap;

pub(crate) use self::memo::Memo;
use self::parse::Source;
use self::world::{Arguments, Trust, Variable, World};
use crate::SourceFile;
use crate::kinds::folder_of;
use crate::read::{ROOT, Work};
use crate::text::Text;

/// A step is a command, or 64 bytes of expanded text.
pub(crate) const MAX_STEPS: usize = 500_000;
/// Of functions, substitutions and compound commands inside one another.
const MAX_DEPTH: usize = 100;
/// A longer list, or a loop with more rounds, is followed once with an unknown value.
const MAX_ITEMS: usize = 2_000;

type Function = (CompoundCommand, Arc<Source>);
/// Variables, with the values to give them back.
type Shadowed = Vec<(Name, Option<Rc<Variable>>)>;

struct Shell<'w, 'p> {
    work: &'w mut Work<'p>,
    /// The path that `$0` gives.
    script: Arc<str>,
    functions: HashMap<String, Rc<Function>>,
    running_functions: Vec<String>,
    /// For each function that is running.
    locals: Vec<Shadowed>,
    /// How many loops are around the command at hand.
    loops: usize,
    sourcing: Vec<Arc<str>>,
    /// The least sure of the values that the current expansion has used.
    trust: Trust,
    depth: usize,
}

/// Follows a script that stands in `file`, for a caller that is not known.
pub(crate) fn read(work: &mut Work<'_>, file: &SourceFile, script: Text) {
    Shell::new(work, &file.path).run_text(script, vec![first_world(file)]);
}

fn first_world(file: &SourceFile) -> World {
    World {
        arguments: Rc::new(Arguments {
            is_open: true,
            ..Arguments::default()
        }),
        folder: format!("{ROOT}/{}", folder_of(&file.path))
            .trim_end_matches('/')
            .into(),
        ..World::default()
    }
}

fn restore(world: &mut World, shadowed: &Shadowed) {
    for (name, old) in shadowed {
        let variables = Rc::make_mut(&mut world.variables);
        match old {
            Some(old) => variables.insert(name.clone(), old.clone()),
            None => variables.remove(name),
        };
    }
}

impl<'w, 'p> Shell<'w, 'p> {
    fn new(work: &'w mut Work<'p>, script: &Arc<str>) -> Self {
        Self {
            work,
            script: script.clone(),
            functions: HashMap::default(),
            running_functions: Vec::new(),
            locals: Vec::new(),
            loops: 0,
            sourcing: Vec::new(),
            trust: Trust::Sure,
            depth: 0,
        }
    }

    fn run_text(&mut self, script: Text, worlds: Vec<World>) -> Vec<World> {
        if !self.spend(4 + script.len() / 16, &script) {
            return Vec::new();
        }
        let (source, error) = Source::parse(script);
        self.run_parsed((Arc::new(source), error), worlds)
    }

    /// Like [`Self::run_text`], for the whole of a file that other jobs may run too.
    fn run_shared(&mut self, script: Text, worlds: Vec<World>) -> Vec<World> {
        if script.is_empty() {
            return worlds;
        }
        if !self.spend(4 + script.len() / 64, &script) {
            return Vec::new();
        }
        self.run_parsed(self.work.project.memo.parse(script), worlds)
    }

    fn run_parsed(&mut self, (source, error): memo::Parsed, worlds: Vec<World>) -> Vec<World> {
        // A backquoted word in SQL is seldom a script, and a shell goes on after it.
        if let Some(mut error) = error {
            if self.depth > 0 && self.sourcing.is_empty() && error.cause == Cause::ShellSyntax {
                error.severity = Severity::Warning;
            }
            self.work.push_diagnostic(error);
        }
        let run = |shell: &mut Self| {
            source
                .program
                .iter()
                .fold(worlds, |worlds, list| shell.list(list, &source, worlds))
        };
        self.nested(&source.text, run).unwrap_or_default()
    }

    /// False once the job has taken all the steps that it may.
    fn spend(&mut self, steps: usize, at: &Text) -> bool {
        self.work.fuel = self.work.fuel.saturating_sub(steps);
        if self.work.fuel == 0 {
            self.give_up(at, || {
                format!("following the script takes more than the limit of {MAX_STEPS} steps")
            });
        }
        self.work.fuel > 0
    }

    fn nested<T>(&mut self, at: &Text, run: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth >= MAX_DEPTH {
            self.give_up(at, || {
                format!("calls and substitutions are nested deeper than the limit of {MAX_DEPTH}")
            });
            return None;
        }
        self.depth += 1;
        let result = run(self);
        self.depth -= 1;
        Some(result)
    }

    fn give_up(&mut self, at: &Text, message: impl FnOnce() -> String) {
        self.work.fuel = 0;
        if !std::mem::replace(&mut self.work.has_given_up, true) {
            self.work.report(
                Severity::Error,
                Cause::LimitExceeded,
                &at.place(),
                message(),
            );
        }
    }

    /// Runs an expansion, and says how sure the values that it used are.
    fn trusting<T>(&mut self, expand: impl FnOnce(&mut Self) -> T) -> (T, Trust) {
        let outer = std::mem::take(&mut self.trust);
        let result = expand(self);
        let inner = self.trust;
        self.trust = outer.max(inner);
        (result, inner)
    }
}
