//! Finds passwords and tokens by the words around them, and masks them without moving any line.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use catchment_model::{Dataset, DatasetKind};
use regex::bytes::{Regex, RegexBuilder};

use crate::{Input, Job, SqlScript, Task};

pub(crate) const MASK: &str = "***";

/// How a secret's name ends.
const KEY: &str = r"(?:pass(?:word|wd|phrase)(?:_[a-z0-9_]+|\d+)?|pwd\d*|psw|[_.-]pass|\bpass|dbpass|secret|token|credentials?|(?:access|api|app|secret|private|account)[_.-]?key(?:[_.-]?id)?)";
const QUOTED: &str = r#"'((?:[^'\\\n]|\\.|'')+)'|"((?:[^"\\\n]|\\.)+)"|\\+"([^"\\\n]+)\\+""#;
const BARE: &str = r#"((?:[^\s'"`\\;|]|\\\S)(?:[^\s`\\;|'"]|\\[^\s"])*)"#;
/// The rest of a command, over continued lines.
const ARGUMENTS: &str = r"(?:\\\n|[^\n])*?";

fn compile(patterns: &[String]) -> Vec<Regex> {
    let compile = |pattern: &String| {
        let pattern = RegexBuilder::new(pattern)
            .unicode(false)
            .case_insensitive(true)
            .multi_line(true)
            .build();
        pattern.expect("the patterns are fixed")
    };
    patterns.iter().map(compile).collect()
}

/// One pass that spares most texts all the others.
static HINT: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let words = "pass|pwd|psw|secret|token|credential|(?:access|api|app|private|account)[_.-]?key|://|identified|authorization|mysql|maria|beeline|mongo|redis|curl|sqlplus|sqlldr|jdbc:| -u|密码";
    compile(&[words.into()])
});

/// The forms that can be masked in SQL and leave it meaning the same. Each group is a secret.
static IN_SQL: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    compile(&[
        format!(r#"{KEY}(?:\\*["'`])?[ \t]*(?:=>|[=:])\s*(?:{QUOTED})"#),
        format!(r"\b(?:identified\s+(?:with\s+\w+\s+)?by(?:\s+password)?\s+|password(?:[ \t]+|\())(?:{QUOTED})"),
        format!(r"\bset[ \t]+[\w.:-]*{KEY}[ \t]*=[ \t]*([^\s;'\x22]+)[ \t]*(?:;|$)"),
        r#"://[^\s/:@'"]*:([^\s'"/]+)@|jdbc:oracle:\w+:\w+/([^\s'"@]+)@"#.into(),
        format!(r#"[?&;](?:[\w.-]*{KEY}|key|sig|sign|signature)=([^\s&;'"\\]+)"#),
        r#"(?:authorization|x-[\w-]*(?:key|token))\\?["']?\s*:\s*\\?["']?(?:(?:bearer|basic|token)\s+)?([^\s'"\\]+)"#.into(),
        r"(?:/bot/v2/hook/|/bot/hook/|hooks\.slack\.com/services/)([\w/-]+)".into(),
    ])
});

/// The forms of command lines and configuration files.
static ELSEWHERE: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let value = format!("(?:{QUOTED}|{BARE})");
    compile(&[
        format!(r"{KEY}={BARE}"),
        format!(r"^[ \t#-]*[\w.-]*{KEY}[ \t]*(?:=|:[ \t])[ \t]*([^\s'\x22]+)[ \t]*(?:#.*)?$"),
        format!(r"\s--?[\w.-]*{KEY}(?:[ \t]|\\\n)+{value}"),
        format!(r"(?:(?:mysql|mariadb){ARGUMENTS}|\s-u[ \t]*\S+(?:\s|\\\n)+?)\s?(?-i:\B-p){value}"),
        format!(r"(?:beeline|sshpass|mongo){ARGUMENTS}\s(?-i:-p)[ \t]*{value}"),
        format!(r"redis-cli{ARGUMENTS}\s-a[ \t]+{value}"),
        format!(
            r#"curl{ARGUMENTS}\s(?:-[a-z]*u|--user|--proxy-user)[ \t=]*(?:'[^':\n]*:([^'\n]+)'|"[^":\n]*:([^"\n]+)"|[^\s:]*:{value})"#
        ),
        r#"(?:sqlplus|sqlldr)[^\n/]*\w/([^\s@'"]+)"#.into(),
        format!(r"{KEY}</name>\s*<value>([^<\n]+)<|<\w*{KEY}>([^<\n]+)</"),
        r"密码[ \t]*(?::|：|=|是|为)[ \t]*([!-~]+)".into(),
    ])
});

fn find_with(text: &str, sets: &[&LazyLock<Vec<Regex>>]) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    if !HINT[0].is_match(text.as_bytes()) {
        return found;
    }
    for pattern in sets.iter().flat_map(|set| set.iter()) {
        for captures in pattern.captures_iter(text.as_bytes()) {
            // `is_pass = '1'` is a flag.
            let whole = captures.get_match().as_bytes();
            if whole.len() <= "_pass = '1'".len()
                && whole.starts_with(b"_pass")
                && captures
                    .iter()
                    .skip(1)
                    .flatten()
                    .all(|value| value.len() == 1)
            {
                continue;
            }
            let groups = captures.iter().skip(1).flatten().map(|group| group.range());
            found.extend(groups.filter(|range| text.get(range.clone()).is_some_and(is_literal)));
        }
    }
    found.sort_by_key(|range| (range.start, usize::MAX - range.end));
    found.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps {
            kept.end.max(next.end)
        } else {
            kept.end
        };
        overlaps
    });
    found
}

/// Not a variable, a command's output, or the same column of another table.
fn is_literal(value: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'_');
    let is_variable = value.starts_with("$(")
        || (value.starts_with("${") && value.ends_with('}') && !value.contains([':', '-', '=']))
        || (value.len() == 2 && value.starts_with('$'));
    let is_column = value.split_once('.').is_some_and(|(table, column)| {
        is_name(table)
            && is_name(column)
            && ["token", "password"]
                .iter()
                .any(|key| column.ends_with(key))
    });
    !(is_variable || is_column || value == MASK)
}

pub(crate) fn find(text: &str) -> Vec<Range<usize>> {
    find_with(text, &[&IN_SQL, &ELSEWHERE])
}

pub(crate) fn find_in_sql(text: &str) -> Vec<Range<usize>> {
    find_with(text, &[&IN_SQL])
}

fn mask<'t>(text: &'t str, secrets: &[Range<usize>]) -> Cow<'t, str> {
    if secrets.is_empty() {
        return text.into();
    }
    let mut masked = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        masked.push_str(&text[done..secret.start]);
        masked.push_str(MASK);
        done = secret.end;
    }
    masked.push_str(&text[done..]);
    masked.into()
}

/// Masks the passwords and tokens in a script, a URL or a message.
pub fn remove(text: &str) -> Cow<'_, str> {
    mask(text, &find(text))
}

/// Masks a comment or a location as it would be masked inside a table's DDL.
pub fn remove_from_prose(text: &mut String) {
    if let Cow::Owned(masked) = mask(text, &find_in_sql(text)) {
        *text = masked;
    }
}

/// Masks a property's value if its name says that it is secret, or else the secrets inside it.
pub fn remove_from_property(name: &str, value: &mut String) {
    if !find_in_sql(&format!("{name}='x'")).is_empty() {
        MASK.clone_into(value);
    } else if let Cow::Owned(masked) = remove(value) {
        *value = masked;
    }
}

impl Job {
    /// Reading has done this. A server does it again to a job that a client has read.
    pub fn remove_secrets(&mut self) {
        for file in &mut self.files {
            if let Cow::Owned(masked) = remove(&file.text) {
                file.text = masked.into();
            }
        }
        self.tasks.iter_mut().for_each(remove_from_task);
        self.waits_for.iter_mut().for_each(remove_from_path);
        for diagnostic in &mut self.diagnostics {
            diagnostic.message = remove(&diagnostic.message).into_owned();
            if let Cow::Owned(masked) = remove(&diagnostic.excerpt) {
                (diagnostic.excerpt, diagnostic.highlight) = (masked, None);
            }
        }
    }
}

fn remove_from_task(task: &mut Task) {
    match task {
        Task::Sql(script) => remove_from_script(script),
        Task::Transfer(transfer) => {
            match &mut transfer.input {
                Input::Whole(from) | Input::Fields(from, _) => remove_from_path(from),
                Input::Query(script) => remove_from_script(script),
            }
            remove_from_path(&mut transfer.output.dataset);
        }
        Task::Declared(declared) => {
            let datasets = declared.reads.iter_mut().chain(&mut declared.writes);
            datasets.for_each(remove_from_path);
        }
        Task::Define(table) => {
            let comments = table.columns.iter_mut().flat_map(|c| &mut c.comment);
            let texts = comments.chain(&mut table.comment);
            texts.chain(&mut table.location).for_each(remove_from_prose);
        }
        Task::Reported(_) => {}
    }
}

/// `s3a://id:key@bucket/x` is masked as it is inside SQL, so that both name the same path.
fn remove_from_path(dataset: &mut Dataset) {
    if dataset.kind == DatasetKind::Path
        && let Cow::Owned(masked) = mask(&dataset.name, &find_in_sql(&dataset.name))
    {
        dataset.name = masked.into();
    }
}

fn remove_from_script(script: &mut SqlScript) {
    for (name, value) in &mut script.variables {
        remove_from_property(name, value);
    }
    let secrets = secrets_of_script(&script.text);
    if secrets.is_empty() {
        return;
    }
    let mut ahead = secrets.iter().peekable();
    let (mut removed, mut added) = (0, 0);
    for (offset, _, _) in &mut script.pieces {
        let mut at = *offset as usize;
        while let Some(secret) = ahead.next_if(|secret| secret.end <= at) {
            removed += secret.len();
            added += MASK.len();
        }
        at = ahead.peek().map_or(at, |secret| at.min(secret.start));
        *offset = (at + added).saturating_sub(removed) as u32;
    }
    script.text = mask(&script.text, &secrets).into_owned();
}

/// Comments and `!` commands may hold any form, and masking them changes no statement.
fn secrets_of_script(text: &str) -> Vec<Range<usize>> {
    let in_sql = find_in_sql(text);
    let is_aside = |secret: &Range<usize>| {
        let before = text[..secret.start].rsplit('\n').next().unwrap_or_default();
        before.contains("--")
            || before.trim_start().starts_with(['!', '#', '*'])
            || before.contains("/*")
    };
    let is_in_sql = |secret: &Range<usize>| {
        let next = in_sql.partition_point(|other| other.start < secret.start);
        in_sql.get(next).is_some_and(|other| other == secret)
    };
    let mut secrets = find_with(text, &[&ELSEWHERE]);
    secrets.retain(|secret| {
        is_aside(secret) && !is_in_sql(secret) && !text[secret.clone()].contains("*/")
    });
    secrets.extend(in_sql);
    secrets.sort_by_key(|secret| secret.start);
    secrets.dedup_by(|next, kept| next.start < kept.end);
    secrets
}
