//! The programs that copy data without SQL, other than Sqoop.

use catchment_model::Dataset;

use super::options::Options;
use super::{Connection, Invocation, column_names};
use crate::formats::datax;
use crate::read::Work;
use crate::text::{Text, is_known};
use crate::{Input, Matching, Output};

pub(super) fn run_datax(work: &mut Work<'_>, call: &Invocation<'_>) {
    let options = Options::parse(&call.words[1..], |name| {
        matches!(
            name,
            "p" | "params" | "j" | "jvm" | "m" | "mode" | "jobid" | "loglevel"
        )
    });
    // `-p "-Da=1"` has a value that looks like an option.
    let all = Text::join(&call.words[1..], " ");
    let definitions = all
        .split("-D")
        .skip(1)
        .filter_map(|pair| pair.split_once('='));
    let value_of = |rest: &str| match rest.strip_prefix('\'') {
        Some(quoted) => quoted.split('\'').next().unwrap_or_default().to_owned(),
        None => rest
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .to_owned(),
    };
    let variables: Vec<_> = definitions
        .map(|(name, rest)| (name.to_owned(), value_of(rest)))
        .collect();
    let Some(path) = call.words[1..]
        .iter()
        .rfind(|word| word.ends_with(".json"))
        .or(options.operands.last())
    else {
        return;
    };
    match work.contents(path, call.folder) {
        Some(job) => datax::read(work, &job, &variables),
        None => work.missing_file(path, call.place),
    }
}

/// `curl -T file http://host/api/db/table/_stream_load`, into Doris or StarRocks.
pub(super) fn stream_load(work: &mut Work<'_>, call: &Invocation<'_>) -> Option<()> {
    let url = call
        .words
        .iter()
        .find_map(|word| word.strip_suffix("/_stream_load"))?;
    let (server, table) = url.split_once("/api/")?;
    let options = Options::parse(&call.words[1..], |name| {
        matches!(name, "T" | "upload-file" | "H" | "header" | "u" | "X")
    });
    let header = |name: &str| {
        options
            .all(&["H", "header"])
            .find_map(|header| header.strip_prefix(name)?.trim_start().strip_prefix(':'))
    };
    let connection =
        Connection::of_engine("doris").at(server.rsplit('/').next()?, work.project.settings);
    let table = work.table(&table.replace('/', "."), &connection, call.place)?;
    let file = work.path(
        options
            .text(&["T", "upload-file"])
            .filter(|path| *path != "-")?,
        call.place,
    )?;
    let columns = header("columns")
        .filter(|columns| !columns.contains('='))
        .map(column_names)
        .unwrap_or_default();
    let matching = if header("format").is_some_and(|format| format.trim() == "json") {
        Matching::ByName
    } else {
        Matching::ByPosition
    };
    work.transfer(
        "Stream Load",
        call.place,
        Input::Whole(file),
        Output {
            columns,
            ..Output::to(table)
        },
        matching,
    );
    Some(())
}

/// `hadoop fs -cp`, `-mv` and `distcp`. One between paths that are not known is let pass: most
/// only tidy up.
pub(super) fn copy_files(work: &mut Work<'_>, call: &Invocation<'_>) -> Option<()> {
    const DISTCP_OPTIONS: [&str; 8] = [
        "D", "conf", "f", "files", "filters", "libjars", "log", "tmp",
    ];
    let is_distcp = call.words.get(1)?.as_str() == "distcp";
    if !is_distcp && !matches!(call.words.get(2)?.as_str(), "-cp" | "-mv") {
        return None;
    }
    let options = Options::parse(&call.words[2..], |name| {
        is_distcp && DISTCP_OPTIONS.contains(&name)
    });
    let (to, sources) = options.operands.split_last()?;
    let to = Some(Dataset::path(to)).filter(|to| is_known(&to.name))?;
    // distcp has many more options, whose values are no paths.
    let sources = sources
        .iter()
        .filter(|from| !is_distcp || from.contains('/'));
    for from in sources.map(|from| Dataset::path(from)) {
        if from != to && is_known(&from.name) {
            let output = Output {
                creates: true,
                ..Output::to(to.clone())
            };
            work.transfer(
                "hadoop",
                call.place,
                Input::Whole(from),
                output,
                Matching::ByPosition,
            );
        }
    }
    Some(())
}
