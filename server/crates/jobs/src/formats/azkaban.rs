//! Azkaban's projects: a `.job` file for each job (Flow 1.0), or a `.flow` file for each flow (2.0).

use std::collections::BTreeMap;

use catchment_model::Place;
use serde_json::Value;

use super::document::{self, Loose};
use super::properties::Properties;
use crate::kinds::{folder_of, stem};
use crate::read::{Project, Work, absolute};
use crate::text::Text;
use crate::tools::Connection;
use crate::{SourceFile, shell};

type Parameters = BTreeMap<String, String>;

pub(super) fn read_job<'p>(project: &'p Project<'p>, file: &SourceFile) -> Option<Work<'p>> {
    let own = Properties::parse(&file.text);
    let mut parameters = Parameters::new();
    // A folder's `.properties` hold for all that is below it.
    let folders = [0]
        .into_iter()
        .chain(file.path.match_indices('/').map(|(at, _)| at + 1))
        .map(|end| &file.path[..end]);
    for folder in folders {
        let shared = project.starting_with(folder).iter().filter(|other| {
            other.path.ends_with(".properties") && !other.path[folder.len()..].contains('/')
        });
        parameters.extend(
            shared
                .flat_map(|other| Properties::parse(&other.text).0)
                .map(|(key, (value, _))| (key, value)),
        );
    }
    parameters.extend(
        own.0
            .iter()
            .map(|(key, (value, _))| (key.clone(), value.clone())),
    );
    let kind = parameters.get("type")?.clone();

    let mut work = Work::of_file(project, file);
    work.aliases.push(stem(&file.path).to_owned());
    let folder = absolute(crate::read::ROOT, folder_of(&file.path));
    let earlier = own
        .get("dependencies")
        .unwrap_or_default()
        .split(',')
        .chain(own.get("flow.name"));
    work.depends_on = earlier
        .filter_map(|name| {
            Some(
                project
                    .find(&format!("{}.job", name.trim()), &folder)?
                    .path
                    .to_string(),
            )
        })
        .collect();
    run(&mut work, file, &kind, &parameters, |key| {
        Place::at(file.path.clone(), own.line(key))
    });
    Some(work)
}

pub(super) fn read_flow<'p>(project: &'p Project<'p>, file: &SourceFile) -> Vec<Work<'p>> {
    // The type checker Flow uses the same extension.
    if !file.text.contains("nodes:") {
        return Vec::new();
    }
    match document::parse_yaml(&file.text) {
        Ok(flow) => {
            let mut reader = FlowReader {
                project,
                file,
                lines: file.text.lines().collect(),
                line: 0,
                works: Vec::new(),
            };
            reader.read_nodes(&flow, &file.path, &Parameters::new(), &[]);
            reader.works
        }
        Err(error) => vec![document::unreadable(project, file, error)],
    }
}

struct FlowReader<'p, 'f> {
    project: &'p Project<'p>,
    file: &'f SourceFile,
    lines: Vec<&'f str>,
    /// Of the last node that was found, counted from 0.
    line: usize,
    works: Vec<Work<'p>>,
}

impl FlowReader<'_, '_> {
    fn read_nodes(
        &mut self,
        flow: &Value,
        prefix: &str,
        inherited: &Parameters,
        before_flow: &[String],
    ) -> Vec<String> {
        let shared = with_config(inherited, flow);
        let mut names = Vec::new();
        for node in flow["nodes"].items() {
            let name = node["name"].scalar();
            let mut work = Work::new(self.project, format!("{prefix}/{name}"), &self.file.path);
            work.aliases
                .push(format!("{}/{name}", stem(&self.file.path)));
            work.depends_on = node["dependsOn"]
                .items()
                .iter()
                .map(|earlier| format!("{prefix}/{}", earlier.scalar()))
                .collect();
            if work.depends_on.is_empty() {
                work.depends_on = before_flow.to_vec();
            }
            self.line = self.find(self.line, "name", Some(&name));
            if node["type"] == "flow" {
                work.depends_on = self.read_nodes(node, &work.name, &shared, &work.depends_on);
            } else {
                let place_of = |key: &str| {
                    Place::at(
                        self.file.path.clone(),
                        self.find(self.line, key, None) as u32 + 1,
                    )
                };
                run(
                    &mut work,
                    self.file,
                    node["type"].text(),
                    &with_config(&shared, node),
                    place_of,
                );
                self.show_node(&mut work);
            }
            names.push(work.name.clone());
            self.works.push(work);
        }
        names
    }

    /// The YAML parser gives no lines, so keys are looked for in the order in which they come.
    fn find(&self, from: usize, key: &str, value: Option<&str>) -> usize {
        let is_it = |line: &&str| {
            let rest = line
                .trim_start_matches([' ', '-'])
                .strip_prefix(key)
                .and_then(|rest| rest.trim_start().strip_prefix(':'));
            rest.is_some_and(|rest| {
                value.is_none_or(|value| rest.trim().trim_matches(['"', '\'']) == value)
            })
        };
        from + self.lines[from..]
            .iter()
            .take(200)
            .position(is_it)
            .unwrap_or(0)
    }

    /// A flow may have hundreds of nodes, so each job keeps only its own lines.
    fn show_node(&self, work: &mut Work<'_>) {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let inside = self.lines.iter().skip(self.line + 1).take_while(|line| {
            line.trim().is_empty() || indent(line) > indent(self.lines[self.line])
        });
        let own = &self.lines[self.line..=self.line + inside.count()];
        let text = "\n".repeat(self.line) + &own.join("\n");
        work.files.insert(
            0,
            SourceFile {
                path: self.file.path.clone(),
                text: text.into(),
            },
        );
    }
}

fn with_config(inherited: &Parameters, node: &Value) -> Parameters {
    let own = node["config"]
        .as_object()
        .into_iter()
        .flatten()
        .map(|(key, value)| (key.clone(), value.scalar()));
    inherited.clone().into_iter().chain(own).collect()
}

fn run(
    work: &mut Work<'_>,
    file: &SourceFile,
    kind: &str,
    parameters: &Parameters,
    place_of: impl Fn(&str) -> Place,
) {
    let numbered = |key: &'static str| {
        let keys = [key.to_owned()]
            .into_iter()
            .chain((1..parameters.len()).map(move |number| format!("{key}.{number}")));
        keys.filter_map(|key| {
            Some(Text::made_at(
                &place_of(parameters.contains_key(&key).then_some(&key)?),
                &fill(&parameters[&key], parameters),
            ))
        })
    };
    match kind {
        "noop" | "flow" | "" => {}
        "command" => numbered("command").for_each(|command| shell::read(work, file, command)),
        "hive" => {
            let variables = parameters.iter().filter_map(|(key, value)| {
                Some((
                    key.strip_prefix("hivevar.")
                        .or_else(|| key.strip_prefix("hiveconf."))?
                        .to_owned(),
                    fill(value, parameters),
                ))
            });
            let mut scripts: Vec<_> = numbered("hive.query").collect();
            for path in numbered("hive.script") {
                match work.contents(&path, &absolute(crate::read::ROOT, folder_of(&file.path))) {
                    Some(script) => scripts.push(script),
                    None => work.missing_file(&path, &path.place()),
                }
            }
            work.run_sql(
                Text::join(&scripts, "\n;\n"),
                &Connection::of_engine("hive"),
                variables.collect(),
            );
        }
        other => work.opaque(
            &format!("a job of the type {other} can't be read"),
            &place_of("type"),
        ),
    }
}

/// Fills in the parameters that have a value. One that holds a date is given anew for each run.
fn fill(template: &str, parameters: &Parameters) -> String {
    const MAX_NESTING: usize = 16;
    let mut text = template.to_owned();
    for _ in 0..MAX_NESTING {
        match fill_once(&text, parameters) {
            Some(filled) if filled != text => text = filled,
            _ => break,
        }
    }
    text
}

/// None if the text would grow past the limit.
fn fill_once(text: &str, parameters: &Parameters) -> Option<String> {
    const MAX_GROWTH_BYTES: usize = 1 << 20;
    let text = ["", "-"].iter().fold(text.to_owned(), |text, separator| {
        let today = ["year", "month", "day"].map(|part| format!("${{azkaban.flow.start.{part}}}"));
        text.replace(&today.join(separator), "${date}")
    });
    let mut parts = text.split("${");
    let mut filled = parts.next()?.to_owned();
    for part in parts {
        let given = part.split_once('}').and_then(|(name, rest)| {
            let value = parameters.get(name)?;
            (!value.contains(&format!("${{{name}}}"))).then_some((value, rest))
        });
        filled.extend(match given {
            Some((value, rest)) if shell::dates::is_literal_date(value) => ["${date}", rest],
            Some((value, rest)) => [value, rest],
            None => ["${", part],
        });
        if filled.len() > text.len() + MAX_GROWTH_BYTES {
            return None;
        }
    }
    Some(filled)
}
