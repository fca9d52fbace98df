//! The programs that scripts call, and what each does to data.

mod clients;
mod connection;
mod copiers;
mod options;
mod sqoop;

use catchment_model::{Name, Place};

use self::clients::Client;
pub(crate) use self::connection::Connection;
use self::options::Options;
pub(crate) use self::sqoop::without_conditions;
use crate::kinds::{FileKind, base_name};
use crate::read::{Work, is_statement};
use crate::settings::Effects;
use crate::text::{Text, sole_unknown, unknowns};

/// One run of a program.
pub(crate) struct Invocation<'i> {
    /// Its name, then its arguments.
    pub words: &'i [Text],
    pub input: Option<Text>,
    pub environment: Vec<(&'i str, &'i Text)>,
    pub folder: &'i str,
    pub place: &'i Place,
}

/// Adds what a program does to the job. False if the program is not one of these.
pub(crate) fn run(work: &mut Work<'_>, call: &Invocation<'_>) -> bool {
    let name = program_name(&call.words[0]);
    let arguments = &call.words[1..];
    let first_operand = arguments.iter().position(|word| !word.starts_with('-'));
    let plain: Vec<&str> = arguments.iter().map(Text::as_str).collect();
    if let Some(effects) = work.project.settings.commands.get(name.as_str()) {
        declared(work, effects, call);
    } else if let Some(client) = Client::named(&name) {
        if !plain.contains(&"--service") {
            client.run(work, call);
        }
    } else if name.starts_with("sqoop") && FileKind::of(&name) != FileKind::Shell {
        sqoop::run(work, &name, call);
    } else if name == "datax.py" {
        copiers::run_datax(work, call);
    } else if name.starts_with("python") && FileKind::of(&name) != FileKind::Shell {
        match first_operand.filter(|_| !plain.contains(&"-c") && !plain.contains(&"-m")) {
            Some(at) => {
                return run(
                    work,
                    &Invocation {
                        words: &arguments[at..],
                        input: None,
                        environment: Vec::new(),
                        ..*call
                    },
                );
            }
            None if call.input.is_some() => work.opaque("Python can't be read", call.place),
            None => {}
        }
    } else if name == "curl" {
        copiers::stream_load(work, call);
    } else if matches!(
        (name.as_str(), plain.first()),
        ("hadoop" | "hdfs", Some(&("fs" | "dfs" | "distcp")))
    ) {
        copiers::copy_files(work, call);
    } else if let Some(program) = opaque_program(&name, &plain) {
        // A program that is declared by its path is a job of its own.
        let mut files = call
            .words
            .iter()
            .filter_map(|word| work.project.find(word, call.folder));
        match files.find(|file| {
            FileKind::of(&file.path) == FileKind::Program
                && work
                    .project
                    .settings
                    .for_file(&file.path)
                    .effects
                    .names_tables()
        }) {
            Some(file) => drop(work.calls.insert(file.path.to_string())),
            None => work.opaque(&format!("{program} can't be read"), call.place),
        }
    } else {
        return false;
    }
    true
}

/// `$HIVE_HOME/bin/hive` is `hive`, and so is a `$hive` or `$HIVE_BIN` that is set elsewhere.
fn program_name(word: &str) -> String {
    let name = base_name(word);
    let variable = sole_unknown(name).map(str::to_lowercase);
    let tool = variable.map(|variable| {
        variable
            .trim_end_matches("_bin")
            .trim_end_matches("_cmd")
            .replace('_', "-")
    });
    tool.filter(|tool| tool == "sqoop" || Client::named(tool).is_some())
        .unwrap_or_else(|| name.to_owned())
}

fn opaque_program(name: &str, arguments: &[&str]) -> Option<String> {
    let class = arguments
        .iter()
        .position(|word| *word == "--class")
        .and_then(|at| arguments.get(at + 1));
    let archive = arguments
        .iter()
        .find(|word| word.ends_with(".jar") || word.ends_with(".py"))
        .map(|path| base_name(path));
    let what = class
        .copied()
        .or(archive)
        .map_or_else(|| name.to_owned(), |code| format!("{name} {code}"));
    match name {
        "spark-submit" | "spark2-submit" | "spark3-submit" | "spark-shell" | "pyspark" | "pig"
        | "kitchen.sh" | "pan.sh" | "Rscript" | "seatunnel.sh" => Some(what),
        "flink"
            if arguments
                .first()
                .is_some_and(|first| first.starts_with("run")) =>
        {
            Some(what)
        }
        // Indexing compressed files moves no data.
        "hadoop" | "yarn"
            if arguments.first() == Some(&"jar")
                && !arguments.iter().any(|word| word.ends_with("LzoIndexer")) =>
        {
            Some(what)
        }
        "java" if archive.is_some() => Some(what),
        _ if FileKind::of(name) == FileKind::Program => Some(name.to_owned()),
        _ => None,
    }
}

/// A command that is not known says nothing of data, unless it is handed SQL.
pub(crate) fn unknown_command(work: &mut Work<'_>, words: &[Text], place: &Place) {
    let name = base_name(&words[0]);
    let is_for_people = ["log", "mail", "print", "info", "debug"]
        .iter()
        .any(|word| name.contains(word));
    if !is_for_people && words[1..].iter().any(|word| is_statement(word)) {
        let message = format!(
            "{name} is given SQL, but is not known to run it: describe it under [commands] in catchment.toml"
        );
        work.report(
            catchment_model::Severity::Warning,
            catchment_model::Cause::UnsupportedShell,
            place,
            message,
        );
    }
}

/// The scripts that come with Hadoop, Kafka and their like, to start and manage them. A team's
/// own `start-copy.sh` is told from them by its arguments.
pub(crate) fn is_service_script(path: &str, arguments: &[Text]) -> bool {
    let name = base_name(path);
    let names_data =
        |word: &Text| word.contains(' ') || !word.contains(['/', '$']) && word.contains(['_', '.']);
    if name.starts_with("start") && arguments.iter().any(names_data) {
        return false;
    }
    [
        "start-",
        "stop-",
        "kafka-",
        "zk",
        "hadoop-",
        "yarn-",
        "hbase-",
        "mr-jobhistory",
    ]
    .iter()
    .any(|start| name.starts_with(start))
        || matches!(name, "start.sh" | "stop.sh" | "startup.sh" | "shutdown.sh")
}

pub(crate) fn column_names(list: &str) -> Vec<Name> {
    let names = list
        .split(',')
        .map(|name| name.trim().trim_matches(['`', '"', '\'']).to_lowercase());
    names
        .filter(|name| !name.is_empty())
        .map(Name::from)
        .collect()
}

/// A wrapper, as the settings describe it: `$1` is its first argument, and `${name}` its `--name`.
fn declared(work: &mut Work<'_>, effects: &Effects, call: &Invocation<'_>) {
    let options = Options::parse(&call.words[1..], |name| {
        name.len() > 1 || effects.mentions(name)
    });
    let argument = |name: &str| match name.parse::<usize>() {
        Ok(position) => call.words.get(position),
        Err(_) => options.get(&[name]),
    };
    let fill = |template: &String| {
        let template = (1..=9).fold(template.clone(), |template, at| {
            template.replace(&format!("${at}"), &format!("${{{at}}}"))
        });
        unknowns(&template).fold(template.clone(), |filled, name| {
            argument(name).map_or(filled.clone(), |value| {
                filled.replace(&format!("${{{name}}}"), value)
            })
        })
    };
    let (reads, writes): (Vec<_>, Vec<_>) = (
        effects.reads.iter().map(fill).collect(),
        effects.writes.iter().map(fill).collect(),
    );
    work.declare(&reads, &writes, call.place);
    for name in effects.waits_for.iter().map(fill) {
        let table = work.declared_name(&name, call.place);
        work.waits_for.extend(table);
    }
    if let Some(sql) = effects
        .sql
        .as_ref()
        .and_then(|name| argument(name.trim_matches(['$', '{', '}'])))
    {
        let file = (FileKind::of(sql) == FileKind::Sql).then(|| work.contents(sql, call.folder));
        match file {
            Some(None) => work.missing_file(sql, call.place),
            file => work.run_sql(
                file.flatten().unwrap_or_else(|| sql.clone()),
                &Connection::default(),
                Vec::new(),
            ),
        }
    }
}
