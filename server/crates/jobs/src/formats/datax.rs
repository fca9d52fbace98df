//! DataX jobs: a reader's columns go to a writer's by position.

use std::sync::LazyLock;

use catchment_model::{Cause, Dataset, Name, Place, Severity};
use regex::{Captures, Regex};
use serde_json::Value;

use super::document::{Loose, parse_json};
use crate::read::Work;
use crate::text::Text;
use crate::tools::{Connection, column_names};
use crate::{Field, Input, Matching, Output, secrets};

pub(crate) fn read(work: &mut Work<'_>, job: &Text, variables: &[(String, String)]) {
    work.note_secrets(job, secrets::find_in_sql(job));
    let json = filled(work, job, variables);
    let root = match parse_json(&with_breaks_escaped(&json)) {
        Ok(root) => root,
        Err((line, why)) => {
            let place = job.place();
            return work.report(
                Severity::Error,
                Cause::UnreadableFile,
                &Place::at(place.file, place.line + line.saturating_sub(1)),
                why,
            );
        }
    };
    let place = job.place_at(job.find("\"reader\"").unwrap_or(0));
    for content in root["job"]["content"].items() {
        let (reader, writer) = (
            Plugin::of(&content["reader"], &place),
            Plugin::of(&content["writer"], &place),
        );
        let inputs = reader.inputs(work);
        for output in writer.outputs(work) {
            for input in &inputs {
                work.transfer(
                    "DataX",
                    &place,
                    input.clone(),
                    output.clone(),
                    Matching::ByPosition,
                );
            }
        }
    }
}

/// The job with the variables that have a value filled in, and the others as `${name}`.
fn filled(work: &Work<'_>, job: &str, variables: &[(String, String)]) -> String {
    static BARE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?-u)\$([A-Za-z_]\w*)").expect("it is fixed"));
    static UNQUOTED: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"": ?\$\{[^}]*\}"#).expect("it is fixed"));
    let braced = BARE.replace_all(job, |found: &Captures<'_>| {
        let (before, name) = (&job[..found.get_match().start()], &found[1]);
        let is_given = variables.iter().any(|(own, _)| own == name)
            || work.settings.variables.contains_key(name);
        // Oracle's `v$session` is a name.
        match is_given || !before.ends_with(char::is_alphanumeric) {
            true => format!("${{{name}}}"),
            false => found[0].to_owned(),
        }
    });
    let json = variables
        .iter()
        .fold(braced.into_owned(), |json, (name, value)| {
            let value = value.replace('\\', "\\\\").replace('"', "\\\"");
            json.replace(&format!("${{{name}}}"), &value)
        });
    // A number that is not known, such as `"channel": ${n}`, would not be JSON.
    UNQUOTED
        .replace_all(&work.with_variables(&json), "\": 0")
        .into_owned()
}

struct Plugin<'j> {
    /// `mysql` for `mysqlreader`.
    engine: &'j str,
    parameter: &'j Value,
    place: &'j Place,
}

impl<'j> Plugin<'j> {
    fn of(plugin: &'j Value, place: &'j Place) -> Self {
        let engine = plugin["name"]
            .text()
            .trim_end_matches("reader")
            .trim_end_matches("writer");
        Self {
            engine,
            parameter: &plugin["parameter"],
            place,
        }
    }

    fn is_of_files(&self) -> bool {
        matches!(self.engine, "hdfs" | "txtfile" | "ftp" | "oss")
    }

    fn paths(&self, work: &mut Work<'_>) -> Vec<Dataset> {
        let paths = self.parameter["path"]
            .items()
            .iter()
            .chain(self.parameter["object"].items())
            .map(Loose::text);
        let root = match self.engine {
            "hdfs" => self.parameter["defaultFS"]
                .filled()
                .filter(|root| root.contains("://") && !root.starts_with("hdfs"))
                .unwrap_or_default()
                .to_owned(),
            "txtfile" => "file://".to_owned(),
            engine => format!(
                "{engine}://{}/",
                self.parameter["host"]
                    .filled()
                    .unwrap_or(self.parameter["bucket"].text())
            ),
        };
        paths
            .filter_map(|path| {
                work.path(
                    &format!("{}{path}", if path.contains("://") { "" } else { &root }),
                    self.place,
                )
            })
            .collect()
    }

    /// Each connection, with the part of the job that names its tables or queries.
    fn connections(&self, work: &mut Work<'_>) -> Vec<(Connection, &'j Value)> {
        let listed = self.parameter["connection"].items();
        if listed.is_empty() && self.parameter["table"].is_null() && self.engine != "stream" {
            work.opaque(
                &format!("DataX's plugin for {} can't be read", self.engine),
                self.place,
            );
        }
        let connect = |part: &'j Value| {
            let url = part["jdbcUrl"].items().first().map_or("", Loose::text);
            let by_url = Connection::of_url(url, work.project.settings);
            let unknown_schema = Some(url).filter(|url| by_url.is_none() && !url.is_empty());
            let connection = match by_url {
                Some(by_url)
                    if matches!(self.engine, "doris" | "starrocks")
                        && by_url.source.as_deref() == Some("mysql") =>
                {
                    Connection {
                        schema: by_url.schema,
                        ..Connection::of_engine(self.engine)
                    }
                }
                by_url => by_url.unwrap_or_else(|| {
                    Connection::of_engine(self.engine.trim_end_matches(['0', '1', '4', '9', 'x']))
                }),
            };
            (
                connection.in_schema(
                    part["selectedDatabase"]
                        .filled()
                        .or(self.parameter["database"].filled())
                        .or(unknown_schema),
                ),
                part,
            )
        };
        if listed.is_empty() {
            vec![connect(self.parameter)]
        } else {
            listed.iter().map(connect).collect()
        }
    }

    fn names(&self) -> Vec<Name> {
        let names = self.parameter["column"]
            .items()
            .iter()
            .map(|column| column["name"].filled().unwrap_or(column.text()));
        names
            .filter(|name| *name != "*")
            .flat_map(column_names)
            .collect()
    }

    fn inputs(&self, work: &mut Work<'_>) -> Vec<Input> {
        let columns = self.parameter["column"].items();
        if self.is_of_files() {
            let field = |column: &Value| match column["index"].scalar().parse() {
                Ok(index) => Field::At(index),
                Err(_) => Field::Computed {
                    name: "constant".into(),
                    expression: String::new(),
                    uses: Vec::new(),
                    aggregates: false,
                },
            };
            let is_whole = columns.iter().all(|column| *column == "*");
            return self
                .paths(work)
                .into_iter()
                .map(|path| {
                    if is_whole {
                        Input::Whole(path)
                    } else {
                        Input::Fields(path, columns.iter().map(field).collect())
                    }
                })
                .collect();
        }
        // The reader makes this very query of its columns, which may be expressions.
        let selected = columns
            .iter()
            .map(|column| column["name"].filled().unwrap_or(column.text()))
            .collect::<Vec<_>>()
            .join(", ");
        let selected = if selected.is_empty() { "*" } else { &selected };
        let condition = self.parameter["where"]
            .filled()
            .map(|condition| format!(" where {condition}"))
            .unwrap_or_default();
        let mut inputs = Vec::new();
        for (connection, part) in self.connections(work) {
            let mut queries: Vec<_> = part["querySql"]
                .items()
                .iter()
                .map(|sql| sql.text().to_owned())
                .collect();
            if queries.is_empty() {
                queries.extend(
                    part["table"]
                        .items()
                        .iter()
                        .map(|table| format!("select {selected} from {}{condition}", table.text())),
                );
            }
            if work
                .require_known(connection.schema.as_deref().unwrap_or_default(), self.place)
                .is_some()
            {
                inputs.extend(queries.iter().map(|sql| {
                    Input::Query(work.script(
                        Text::made_at(self.place, sql),
                        &connection,
                        Vec::new(),
                    ))
                }));
            }
        }
        inputs
    }

    fn outputs(&self, work: &mut Work<'_>) -> Vec<Output> {
        let columns = self.names();
        let overwrites = self.parameter["writeMode"] == "truncate";
        if self.is_of_files() {
            return self
                .paths(work)
                .into_iter()
                .map(|path| Output {
                    columns: columns.clone(),
                    creates: true,
                    overwrites,
                    ..Output::to(path)
                })
                .collect();
        }
        let mut outputs = Vec::new();
        for (connection, part) in self.connections(work) {
            let tables = part["table"]
                .items()
                .iter()
                .filter_map(|table| work.table(table.text(), &connection, self.place));
            outputs.extend(tables.map(|table| Output {
                columns: columns.clone(),
                ..Output::to(table)
            }));
        }
        outputs
    }
}

/// DataX takes a query that is written over several lines, as JSON does not.
fn with_breaks_escaped(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    let (mut is_in_string, mut is_escaped, mut lines_owed) = (false, false, 0);
    for letter in json.chars() {
        match letter {
            '\n' if is_in_string => {
                escaped.push_str("\\n");
                lines_owed += 1;
            }
            '\t' if is_in_string => escaped.push_str("\\t"),
            _ => escaped.push(letter),
        }
        is_in_string ^= letter == '"' && !is_escaped;
        is_escaped = letter == '\\' && !is_escaped;
        if !is_in_string {
            // An error further on keeps its line.
            escaped.extend(std::iter::repeat_n('\n', std::mem::take(&mut lines_owed)));
        }
    }
    escaped
}
