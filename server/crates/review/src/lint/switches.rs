//! Where each rule is on: by default, then by the settings, then by comments.

use catchment_jobs::{Job, LintSwitch, SourceFile};
use catchment_model::{Place, Resolution};

use super::Rule;

const MARK: &str = "catchment:";

pub struct Switches {
    settings: Vec<LintSwitch>,
    ignored: Vec<(Place, Vec<Rule>)>,
}

impl Switches {
    pub fn of(job: &Job, resolution: &Resolution) -> Self {
        let marked = job.files.iter().filter(|file| file.text.contains(MARK));
        Self {
            settings: job.lint.switches.clone(),
            ignored: marked.flat_map(|file| ignored(file, resolution)).collect(),
        }
    }

    pub fn is_on(&self, rule: Rule, place: &Place) -> bool {
        let last = self.settings.iter().rfind(|switch| {
            rule.answers_to(&switch.rule) && switch.file.as_ref().is_none_or(|f| *f == place.file)
        });
        let silences =
            |(lines, rules): &(Place, Vec<Rule>)| lines.contains(place) && rules.contains(&rule);
        last.map_or(rule.is_on_by_default(), |switch| switch.is_on)
            && !self.ignored.iter().any(silences)
    }
}

/// A comment after code covers its line. One on a line of its own covers the next line of code,
/// and the whole of a statement that begins there.
fn ignored(file: &SourceFile, resolution: &Resolution) -> Vec<(Place, Vec<Rule>)> {
    let is_aside = |line: &str| {
        let line = line.trim_start();
        line.is_empty()
            || ["--", "#", "/*"]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let steps = resolution.steps.iter().map(|step| &step.place);
    let statements = steps.chain(resolution.definitions.iter().map(|table| &table.place));
    let lines: Vec<_> = file.text.lines().collect();
    let (mut found, mut next_code) = (Vec::new(), lines.len() as u32);
    for (index, text) in lines.iter().enumerate().rev() {
        if !is_aside(text) {
            next_code = index as u32 + 1;
        }
        let Some((is_for_file, rules)) = directive(text) else {
            continue;
        };
        let mut place = Place::at(file.path.clone(), next_code);
        if is_for_file {
            (place.line, place.end_line) = (0, u32::MAX);
        } else if is_aside(text) {
            let here = |other: &&Place| other.file == place.file && other.line == place.line;
            let end = statements.clone().filter(here).map(|s| s.end_line).max();
            place.end_line = end.unwrap_or(place.line);
        }
        found.push((place, rules));
    }
    found
}

/// `catchment: ignore rule, rule and why` or `catchment: ignore-file …`. Naming none names all.
fn directive(line: &str) -> Option<(bool, Vec<Rule>)> {
    let (_, rest) = line.split_once(MARK)?;
    let mut words = rest
        .split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'))
        .filter(|word| !word.is_empty())
        .peekable();
    let is_for_file = match words.next()? {
        "ignore" => false,
        "ignore-file" => true,
        _ => return None,
    };
    let names: Vec<_> = match words.peek() {
        Some(_) => words.take_while(|word| Rule::is_known(word)).collect(),
        None => vec!["all"],
    };
    let is_named = |rule: &Rule| names.iter().any(|name| rule.answers_to(name));
    let rules = Rule::ALL.iter().copied().filter(is_named).collect();
    Some((is_for_file, rules))
}
