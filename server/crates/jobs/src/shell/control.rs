//! Lists, pipes, branches and loops. Where a condition is not known, both ways are taken.

use std::rc::Rc;
use std::sync::Arc;

use brush_parser::ast::{self, AndOr, CaseItemPostAction, Command, CompoundCommand, CompoundList};

use super::parse::Source;
use super::patterns::Pattern;
use super::world::{self, Flow, Trust, Variable, World, merge, unknown};
use super::{MAX_ITEMS, Shell};
use crate::text::{Text, is_known, sole_unknown};

/// The worlds in which the last command may have succeeded, and those in which it may have failed.
/// Those that have stopped running are among the second.
fn fork(worlds: Vec<World>) -> (Vec<World>, Vec<World>) {
    let (mut succeeded, mut failed) = (Vec::new(), Vec::new());
    for world in worlds {
        match world.status {
            _ if world.flow != Flow::Running => failed.push(world),
            Some(true) => succeeded.push(world),
            Some(false) => failed.push(world),
            None => {
                succeeded.push(World {
                    status: Some(true),
                    ..world.clone()
                });
                failed.push(World {
                    status: Some(false),
                    ..world
                });
            }
        }
    }
    (succeeded, failed)
}

impl Shell<'_, '_> {
    pub(super) fn list(
        &mut self,
        list: &CompoundList,
        source: &Arc<Source>,
        mut worlds: Vec<World>,
    ) -> Vec<World> {
        for ast::CompoundListItem(chain, _) in &list.0 {
            worlds = self.pipeline(&chain.first, source, worlds);
            for link in &chain.additional {
                let (succeeded, failed) = fork(worlds);
                worlds = match link {
                    AndOr::And(next) => [self.pipeline(next, source, succeeded), failed].concat(),
                    AndOr::Or(next) => [succeeded, self.pipeline(next, source, failed)].concat(),
                };
                worlds = self.merged(worlds, source);
            }
        }
        worlds
    }

    fn merged(&mut self, worlds: Vec<World>, source: &Source) -> Vec<World> {
        if self.spend(worlds.len() * worlds.len() / 4, &source.text) {
            merge(worlds)
        } else {
            Vec::new()
        }
    }

    fn pipeline(
        &mut self,
        pipeline: &ast::Pipeline,
        source: &Arc<Source>,
        worlds: Vec<World>,
    ) -> Vec<World> {
        let count = worlds.len();
        let mut results = Vec::with_capacity(count);
        for world in worlds {
            if world.flow != Flow::Running {
                results.push(world);
            } else if self.spend(1, &source.text) {
                let ends = self.stages(&pipeline.seq, source, world);
                let ends = if ends.len() > 1 && count > 1 {
                    self.merged(ends, source)
                } else {
                    ends
                };
                results.extend(ends.into_iter().map(|end| World {
                    status: end.status.map(|status| status != pipeline.bang),
                    ..end
                }));
            }
        }
        if results.len() > count {
            self.merged(results, source)
        } else {
            results
        }
    }

    fn stages(&mut self, commands: &[Command], source: &Arc<Source>, world: World) -> Vec<World> {
        let Some((last, earlier)) = commands
            .split_last()
            .filter(|(_, earlier)| !earlier.is_empty())
        else {
            return commands
                .first()
                .map(|only| self.command(only, source, world))
                .unwrap_or_default();
        };
        let mut input = world.input.clone();
        for command in earlier {
            let ends = self.command(
                command,
                source,
                World {
                    input,
                    output: Some(Text::default()),
                    ..world.clone()
                },
            );
            input = world::output_of(ends).map(|output| (Rc::new(output), 0));
        }
        let ends = self.command(
            last,
            source,
            World {
                input,
                ..world.clone()
            },
        );
        ends.into_iter()
            .map(|end| World {
                output: end.output,
                status: end.status,
                ..world.clone()
            })
            .collect()
    }

    fn command(&mut self, command: &Command, source: &Arc<Source>, mut world: World) -> Vec<World> {
        match command {
            Command::Simple(simple) => return self.simple(simple, source, world),
            Command::Compound(compound, redirects) => {
                let redirects = redirects.iter().flat_map(|list| &list.0);
                return self.redirected(redirects, source, world, |shell, world| {
                    shell.compound(compound, source, world)
                });
            }
            Command::Function(function) => {
                self.functions.insert(
                    function.fname.value.clone(),
                    Rc::new((function.body.0.clone(), source.clone())),
                );
            }
            Command::ExtendedTest(test, _) => {
                world.status =
                    self.decide(|shell| shell.extended_test(&test.expr, source, &mut world))
            }
        }
        vec![world]
    }

    /// An answer that rests on a default is no answer: the caller may give something else.
    fn decide(&mut self, test: impl FnOnce(&mut Self) -> Option<bool>) -> Option<bool> {
        let (answer, trust) = self.trusting(test);
        answer.filter(|_| trust != Trust::Default)
    }

    fn holds(
        &mut self,
        sum: &ast::UnexpandedArithmeticExpr,
        source: &Source,
        mut world: World,
    ) -> Vec<World> {
        let sum = Text::made_at(&source.text.place(), &sum.value);
        world.status =
            self.decide(|shell| shell.calculate(&sum, &mut world).map(|number| number != 0));
        vec![world]
    }

    pub(super) fn compound(
        &mut self,
        command: &CompoundCommand,
        source: &Arc<Source>,
        world: World,
    ) -> Vec<World> {
        let run = |shell: &mut Self| match command {
            CompoundCommand::Arithmetic(command) => shell.holds(&command.expr, source, world),
            CompoundCommand::BraceGroup(group) => shell.list(&group.list, source, vec![world]),
            CompoundCommand::Subshell(subshell) => {
                let ends = shell.list(&subshell.list, source, vec![world.clone()]);
                ends.into_iter()
                    .map(|end| World {
                        output: end.output,
                        ..World {
                            status: None,
                            ..world.clone()
                        }
                    })
                    .collect()
            }
            CompoundCommand::IfClause(clause) => shell.if_clause(clause, source, world),
            CompoundCommand::CaseClause(clause) => shell.case_clause(clause, source, world),
            CompoundCommand::ForClause(clause) => shell.for_clause(clause, source, world),
            CompoundCommand::ArithmeticForClause(clause) => {
                shell.counting_for(clause, source, world)
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                let wanted = matches!(command, CompoundCommand::WhileClause(_));
                let test = |shell: &mut Self, world| {
                    let ends = shell.list(&clause.0, source, vec![world]).into_iter();
                    ends.map(|end| World {
                        status: end.status.map(|status| status == wanted),
                        ..end
                    })
                    .collect()
                };
                shell.repeat(source, world, test, |shell, worlds| {
                    shell.list(&clause.1.list, source, worlds)
                })
            }
            CompoundCommand::Coprocess(coprocess) => shell.command(&coprocess.body, source, world),
        };
        self.nested(&source.text, run).unwrap_or_default()
    }

    fn if_clause(
        &mut self,
        clause: &ast::IfClauseCommand,
        source: &Arc<Source>,
        world: World,
    ) -> Vec<World> {
        let others = clause
            .elses
            .iter()
            .flatten()
            .map(|other| (other.condition.as_ref(), &other.body));
        let (mut done, mut left) = (Vec::new(), vec![world]);
        for (condition, body) in [(Some(&clause.condition), &clause.then)]
            .into_iter()
            .chain(others)
        {
            let taken;
            (taken, left) = match condition {
                Some(condition) => fork(self.list(condition, source, left)),
                None => (left, Vec::new()),
            };
            done.extend(self.list(body, source, taken));
        }
        done.extend(left.into_iter().map(|world| World {
            status: Some(true),
            ..world
        }));
        done
    }

    fn case_clause(
        &mut self,
        clause: &ast::CaseClauseCommand,
        source: &Arc<Source>,
        mut world: World,
    ) -> Vec<World> {
        let (subject, trust) =
            self.trusting(|shell| shell.value(&clause.value, source, &mut world));
        let is_decided = is_known(&subject) && trust != Trust::Default;
        let (mut done, mut falling, mut is_matched) = (Vec::new(), Vec::new(), false);
        for item in &clause.cases {
            let mut taken = std::mem::take(&mut falling);
            for word in item
                .patterns
                .iter()
                .filter(|_| !is_matched)
                .collect::<Vec<_>>()
            {
                let written = self.value(word, source, &mut world);
                match Pattern::new(&written) {
                    Some(pattern) if is_decided && !pattern.matches(&subject) => continue,
                    Some(pattern) if is_decided || matches!(pattern, Pattern::Anything) => {
                        is_matched = !matches!(
                            item.post_action,
                            CaseItemPostAction::ContinueEvaluatingCases
                        );
                        taken.push(world.clone());
                        break;
                    }
                    Some(Pattern::Literal(_)) => {
                        taken.push(self.assuming(&clause.value.value, &written, &world))
                    }
                    _ => taken.push(world.clone()),
                }
            }
            let ends = match &item.cmd {
                Some(body) => self.list(body, source, taken),
                None => taken,
            };
            match item.post_action {
                CaseItemPostAction::UnconditionallyExecuteNextCaseItem => falling = ends,
                _ => done.extend(ends),
            }
        }
        done.extend(falling);
        for end in done.iter_mut().filter(|_| !is_decided) {
            forget_assumption(&clause.value.value, end, &world);
        }
        done.extend((!is_matched).then_some(world));
        done
    }

    /// The world in which the variable that `case` looks at has this value.
    fn assuming(&mut self, subject: &str, value: &Text, world: &World) -> World {
        let mut world = world.clone();
        match subject_name(subject).map(|name| (name, name.parse::<usize>())) {
            Some((_, Ok(position @ 1..=9))) => {
                let earlier: Vec<_> = (1..position)
                    .map(|at| {
                        self.lookup(&at.to_string(), &value.place(), &world)
                            .unwrap_or_default()
                    })
                    .collect();
                let values = &mut Rc::make_mut(&mut world.arguments).values;
                values.splice(
                    ..position.min(values.len()),
                    earlier.into_iter().chain([value.clone()]),
                );
            }
            Some((name, Err(_))) => world.put(name, Variable::of(value.clone(), Trust::Sure)),
            _ => {}
        }
        world
    }

    fn for_clause(
        &mut self,
        clause: &ast::ForClauseCommand,
        source: &Arc<Source>,
        mut world: World,
    ) -> Vec<World> {
        let (items, trust) = self.trusting(|shell| match &clause.values {
            Some(words) => words
                .iter()
                .flat_map(|word| shell.words(word, source, &mut world))
                .collect(),
            None => shell.expand(
                &Text::made_at(&source.text.place(), "\"$@\""),
                super::pieces::Quoting::Word,
                true,
                &mut world,
            ),
        });
        let items: Vec<_> = items
            .into_iter()
            .flat_map(|item: Text| self.glob(item, &world))
            .collect();
        let name = &clause.variable_name;
        let items = if items.len() > MAX_ITEMS {
            vec![unknown(name, &items[0].place())]
        } else {
            items
        };
        let mut worlds = vec![world];
        self.loops += 1;
        for item in items {
            let item = self.named(name, item);
            for world in worlds
                .iter_mut()
                .filter(|world| world.flow == Flow::Running)
            {
                world.put(name, Variable::of(item.clone(), trust));
            }
            worlds = self.list(&clause.body.list, source, worlds);
            end_round(&mut worlds);
        }
        self.leave_loop(&mut worlds);
        worlds
    }

    fn counting_for(
        &mut self,
        clause: &ast::ArithmeticForClauseCommand,
        source: &Arc<Source>,
        world: World,
    ) -> Vec<World> {
        let part =
            |shell: &mut Self, sum: &Option<ast::UnexpandedArithmeticExpr>, world: World| match sum
            {
                Some(sum) if world.flow == Flow::Running => shell.holds(sum, source, world),
                _ => vec![World {
                    status: None,
                    ..world
                }],
            };
        let body = |shell: &mut Self, worlds| {
            let mut ends = shell.list(&clause.body.list, source, worlds);
            end_round(&mut ends);
            ends.into_iter()
                .flat_map(|end| part(shell, &clause.updater, end))
                .collect()
        };
        let start = part(self, &clause.initializer, world).remove(0);
        self.repeat(
            source,
            start,
            |shell, world| part(shell, &clause.condition, world),
            body,
        )
    }

    /// Goes round while the condition is known to hold and something comes of it. Otherwise the
    /// body is followed once, for all the rounds that are left.
    fn repeat(
        &mut self,
        source: &Source,
        world: World,
        test: impl Fn(&mut Self, World) -> Vec<World>,
        body: impl Fn(&mut Self, Vec<World>) -> Vec<World>,
    ) -> Vec<World> {
        let (mut done, mut looping) = (Vec::new(), vec![world]);
        self.loops += 1;
        for round in 0..=MAX_ITEMS {
            let mut next = Vec::new();
            for before in looping {
                let tasks = self.work.tasks.len();
                for tested in test(self, before.clone()) {
                    if tested.status == Some(false) || tested.flow != Flow::Running {
                        done.push(tested);
                        continue;
                    }
                    let is_sure = tested.status.is_some();
                    let mut ends = body(self, vec![tested]);
                    end_round(&mut ends);
                    done.extend((!is_sure).then(|| before.clone()));
                    for mut end in ends {
                        if !is_sure || end.flow != Flow::Running {
                            done.push(end);
                        } else if round < MAX_ITEMS
                            && (self.work.tasks.len() > tasks
                                || has_progressed(&before, &end, round))
                        {
                            next.push(end);
                        } else {
                            for name in before.differences(&end.clone()) {
                                end.put(
                                    name,
                                    Variable::of(unknown(name, &source.text.place()), Trust::Count),
                                );
                            }
                            done.extend(body(self, vec![end]));
                        }
                    }
                }
            }
            looping = self.merged(next, source);
            done = self.merged(done, source);
            if looping.is_empty() {
                break;
            }
        }
        self.leave_loop(&mut done);
        done
    }

    fn leave_loop(&mut self, worlds: &mut [World]) {
        self.loops -= 1;
        for world in worlds {
            world.flow = match world.flow {
                Flow::Break(1) | Flow::Continue(1) => Flow::Running,
                Flow::Break(loops) => Flow::Break(loops - 1),
                Flow::Continue(loops) => Flow::Continue(loops - 1),
                other => other,
            };
        }
    }
}

/// A loop that only counts, as one that waits or retries does, is given a few rounds.
fn has_progressed(before: &World, after: &World, round: usize) -> bool {
    const IDLE_ROUNDS: usize = 32;
    let is_data = |name| {
        after.variables.get(name).is_some_and(|variable| {
            variable.trust != Trust::Count
                && variable
                    .item("0")
                    .is_none_or(|value| sole_unknown(value).is_none())
        })
    };
    let read = |world: &World| {
        (
            world.input.as_ref().map(|(_, read)| *read),
            world.options_read,
            world.arguments.values.len(),
        )
    };
    let mut changed = before.differences(after);
    read(before) != read(after) || changed.any(|name| is_data(name) || round < IDLE_ROUNDS)
}

fn end_round(worlds: &mut [World]) {
    worlds
        .iter_mut()
        .filter(|world| world.flow == Flow::Continue(1))
        .for_each(|world| world.flow = Flow::Running);
}

fn subject_name(subject: &str) -> Option<&str> {
    let name = subject
        .trim_matches('"')
        .strip_prefix('$')?
        .trim_matches(['{', '}']);
    name.chars()
        .all(|c| c.is_ascii_alphanumeric() || c == '_')
        .then_some(name)
}

/// After `esac`, branches that differ only in what was assumed are one again. One that has set
/// variables of its own keeps the assumption, since they belong together.
fn forget_assumption(subject: &str, end: &mut World, before: &World) {
    let Some(name) = subject_name(subject) else {
        return;
    };
    let changed: Vec<_> = end.differences(before).collect();
    if changed.iter().any(|other| {
        *other != name
            && end
                .variables
                .get(*other)
                .is_some_and(|new| new.items.iter().all(|(_, value)| is_known(value)))
    }) && end.flow == Flow::Running
    {
        return;
    }
    if name.parse::<usize>().is_ok() {
        end.arguments = before.arguments.clone();
    } else if let Some(old) = before.variables.get(name) {
        end.put(name, Variable::clone(old));
    } else {
        Rc::make_mut(&mut end.variables).remove(name);
    }
}
