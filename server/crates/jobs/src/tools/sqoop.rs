//! `sqoop import`, `export` and `eval`.

use catchment_model::{Dataset, Name, Place};
use catchment_sql::Dialect;

use super::options::Options;
use super::{Connection, Invocation, column_names};
use crate::read::Work;
use crate::text::{Text, is_known};
use crate::{Field, Input, Matching, Output};

const FLAGS: [&str; 20] = [
    "hive-import",
    "hive-overwrite",
    "create-hive-table",
    "delete-target-dir",
    "direct",
    "append",
    "compress",
    "z",
    "verbose",
    "batch",
    "P",
    "as-textfile",
    "as-parquetfile",
    "as-avrodatafile",
    "as-sequencefile",
    "hive-drop-import-delims",
    "create-hcatalog-table",
    "drop-and-create-hcatalog-table",
    "clear-staging-table",
    "hbase-create-table",
];

pub(crate) fn run(work: &mut Work<'_>, tool: &str, call: &Invocation<'_>) {
    let words = with_options_files(work, call);
    let has_value = |name: &str| {
        (name.len() > 1 && !name.starts_with('D') && !FLAGS.contains(&name))
            || matches!(name, "D" | "e" | "m")
    };
    let options = Options::parse(&words, has_value);
    let is_tool = |word: &&str| matches!(*word, "import" | "export" | "eval" | "import-all-tables");
    let tool = tool
        .strip_prefix("sqoop-")
        .or_else(|| options.operands.iter().map(Text::as_str).find(is_tool));
    let url = options.text(&["connect"]).unwrap_or_default();
    let database = Connection::of_url(url, work.project.settings).unwrap_or_else(|| {
        // Most are MySQL. The schema stays unknown, so that no table is made up.
        let schema = if is_known(url) {
            "${connect}"
        } else {
            url.rsplit('/')
                .next()
                .unwrap_or(url)
                .split('?')
                .next()
                .unwrap_or(url)
        };
        Connection::of(Dialect::MySql).in_schema(Some(schema))
    });
    let owner = options
        .text(&["username"])
        .filter(|_| database.dialect == Some(Dialect::Oracle));
    let database = database.in_schema(options.text(&["schema"]).or(owner));
    match (tool, options.get(&["query", "e"])) {
        (Some("import"), _) => drop(import(work, &options, &database, call.place)),
        (Some("export"), _) => drop(export(work, &options, &database, call.place)),
        (Some("eval"), Some(sql)) => work.run_sql(sql.clone(), &database, Vec::new()),
        (Some("import-all-tables"), _) => work.opaque(
            "sqoop import-all-tables copies tables that it does not name",
            call.place,
        ),
        _ => {}
    }
}

/// An options file has a word on each line.
fn with_options_files(work: &mut Work<'_>, call: &Invocation<'_>) -> Vec<Text> {
    let mut words = Vec::new();
    let mut given = call.words[1..].iter();
    while let Some(word) = given.next() {
        let Some(path) = (word.as_str() == "--options-file")
            .then(|| given.next())
            .flatten()
        else {
            words.push(word.clone());
            continue;
        };
        let Some(file) = work.contents(path, call.folder) else {
            work.missing_file(path, call.place);
            continue;
        };
        let file = file.replace("\\\n", " ");
        let lines = file
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'));
        for line in lines {
            let is_quoted = line.len() > 1
                && ['"', '\'']
                    .iter()
                    .any(|quote| line.starts_with(*quote) && line.ends_with(*quote));
            let word = if is_quoted {
                &line[1..line.len() - 1]
            } else {
                line
            };
            let start = word.as_ptr() as usize - file.as_ptr() as usize;
            words.push(file.slice(start..start + word.len()));
        }
    }
    work.note_secrets_in_command(&words);
    words
}

fn import(
    work: &mut Work<'_>,
    options: &Options,
    database: &Connection,
    place: &Place,
) -> Option<()> {
    let table = options.text(&["table"]);
    let input = match options.get(&["query", "e"]) {
        Some(query) => {
            work.require_known(database.schema.as_deref().unwrap_or_default(), place)?;
            Input::Query(work.script(without_conditions(query), database, Vec::new()))
        }
        None => {
            let table = work.table(table?, database, place)?;
            match options.text(&["columns"]) {
                Some(columns) => {
                    work.require_known(columns, place)?;
                    Input::Fields(
                        table,
                        column_names(columns)
                            .into_iter()
                            .map(Field::Named)
                            .collect(),
                    )
                }
                None => Input::Whole(table),
            }
        }
    };
    let (output, matching) = if let Some(name) = options.text(&["hcatalog-table"]) {
        let dataset = hive_table(work, name, options.text(&["hcatalog-database"]), place)?;
        let creates =
            options.has("create-hcatalog-table") || options.has("drop-and-create-hcatalog-table");
        (
            Output {
                creates,
                partitions: partitions(options),
                ..Output::to(dataset)
            },
            Matching::ByName,
        )
    } else if options.has("hive-import") {
        let dataset = hive_table(
            work,
            options.text(&["hive-table"]).or(table)?,
            options.text(&["hive-database"]),
            place,
        )?;
        (
            Output {
                creates: true,
                overwrites: options.has("hive-overwrite"),
                partitions: partitions(options),
                ..Output::to(dataset)
            },
            Matching::ByPosition,
        )
    } else if let Some(name) = options.text(&["hbase-table"]) {
        work.require_known(name, place)?;
        (
            Output {
                creates: true,
                ..Output::to(crate::resolve::hbase_table(name))
            },
            Matching::ByName,
        )
    } else {
        let parent = options.text(&["warehouse-dir"]).unwrap_or_default();
        let folder = options
            .text(&["target-dir"])
            .map(str::to_owned)
            .or_else(|| Some(format!("{parent}/{}", table?)))?;
        let folder = work.path(&folder, place)?;
        (
            Output {
                creates: true,
                overwrites: options.has("delete-target-dir"),
                ..Output::to(folder)
            },
            Matching::ByPosition,
        )
    };
    work.transfer("Sqoop", place, input, output, matching);
    Some(())
}

/// Sqoop puts each mapper's share of the rows in place of `$CONDITIONS`.
pub(crate) fn without_conditions(query: &Text) -> Text {
    query
        .replace("\\$CONDITIONS", "1 = 1")
        .replace("$CONDITIONS", "1 = 1")
        .replace("${CONDITIONS}", "1 = 1")
}

fn export(
    work: &mut Work<'_>,
    options: &Options,
    database: &Connection,
    place: &Place,
) -> Option<()> {
    let (source, matching) = match options.text(&["hcatalog-table"]) {
        Some(name) => (
            hive_table(work, name, options.text(&["hcatalog-database"]), place)?,
            Matching::ByName,
        ),
        None => (
            work.path(options.text(&["export-dir"])?, place)?,
            Matching::ByPosition,
        ),
    };
    let columns = options.text(&["columns"]).unwrap_or_default();
    work.require_known(columns, place)?;
    let output = Output {
        columns: column_names(columns),
        ..Output::to(work.table(options.text(&["table"])?, database, place)?)
    };
    work.transfer("Sqoop", place, Input::Whole(source), output, matching);
    Some(())
}

/// Sqoop's own default is Hive's `default`, whatever the project's is.
fn hive_table(
    work: &mut Work<'_>,
    name: &str,
    schema: Option<&str>,
    place: &Place,
) -> Option<Dataset> {
    work.table(
        name,
        &Connection::default().in_schema(schema.or(Some("default"))),
        place,
    )
}

fn partitions(options: &Options) -> Vec<(Name, String)> {
    let keys = options
        .text(&["hive-partition-key", "hcatalog-partition-keys"])
        .unwrap_or_default();
    let values = options
        .text(&["hive-partition-value", "hcatalog-partition-values"])
        .unwrap_or_default();
    column_names(keys)
        .into_iter()
        .zip(values.split(',').map(str::to_owned))
        .collect()
}
