//! The file of `--config`. Its keys are the options of `serve`, so each setting is declared once.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, ValueHint};
use toml::{Table, Value};

/// The field of `Storage` that names the file.
const FILE: &str = "settings_file";
/// These make sense for one start only.
const NOT_SETTINGS: [&str; 2] = ["config", "reset-admin"];

/// The process's arguments, and a flag for each setting that only the file gives.
pub fn arguments(cli: &Command) -> anyhow::Result<Vec<OsString>> {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    // What is wrong with them is told when they are parsed in earnest.
    let matches = cli
        .clone()
        .ignore_errors(true)
        .try_get_matches_from(&arguments);
    if let Some((name, given)) = matches.as_ref().ok().and_then(ArgMatches::subcommand)
        && let Ok(Some(file)) = given.try_get_one::<PathBuf>(FILE)
    {
        let flags = flags(cli, name, given, file);
        let flags = flags.with_context(|| format!("cannot use {}", file.display()))?;
        arguments.splice(2..2, flags);
    }
    Ok(arguments)
}

fn flags(
    cli: &Command,
    name: &str,
    given: &ArgMatches,
    file: &Path,
) -> anyhow::Result<Vec<OsString>> {
    let mut flags = Vec::new();
    for (key, value) in read(file)? {
        let long = key.to_lowercase().replace('_', "-");
        let option_of = |command: &str| {
            let mut options = cli.find_subcommand(command)?.get_arguments();
            options.find(|option| option.get_long() == Some(long.as_str()))
        };
        if option_of("serve").is_none() || NOT_SETTINGS.contains(&long.as_str()) {
            bail!("there is no setting `{key}`; `catchment serve --help` lists them");
        }
        let Some(option) = option_of(name) else {
            continue;
        };
        let source = given.value_source(option.get_id().as_str());
        if source.is_some_and(|source| source != ValueSource::DefaultValue) {
            continue;
        }
        let values = match value {
            Value::Array(values) => values,
            value => vec![value],
        };
        for value in values {
            flags.extend(flag(option, &long, value, file)?);
        }
    }
    Ok(flags)
}

fn read(file: &Path) -> anyhow::Result<Table> {
    let text = std::fs::read_to_string(file)?;
    text.parse().map_err(|error: toml::de::Error| {
        // The error's own text quotes the line, which may hold a password.
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|&b| b == b'\n').count() + 1;
        anyhow!("line {line}: {}", error.message())
    })
}

fn flag(option: &Arg, long: &str, value: Value, file: &Path) -> anyhow::Result<Option<OsString>> {
    let text: OsString = match value {
        Value::Boolean(is_on) if !option.get_action().takes_values() => {
            return Ok(is_on.then(|| format!("--{long}").into()));
        }
        Value::String(path) if option.get_value_hint() == ValueHint::AnyPath => {
            file.parent().unwrap_or(file).join(path).into()
        }
        Value::String(text) => text.into(),
        Value::Array(_) | Value::Table(_) => bail!("`{long}` takes a plain value"),
        other => other.to_string().into(),
    };
    let mut flag = OsString::from(format!("--{long}="));
    flag.push(text);
    Ok(Some(flag))
}
