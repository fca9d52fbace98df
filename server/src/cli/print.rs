//! Output that is safe for a terminal and a pipe, and remarks on places in files.

use std::borrow::Cow;
use std::io::{self, BufWriter, Write};

use catchment_model::Place;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');

pub fn to_stdout(print: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    unless_unheard(print(&mut out).and_then(|()| out.flush()))
}

/// In place of `println!`, which panics on a closed pipe and prints whatever a name holds.
pub fn say(text: &str) -> anyhow::Result<()> {
    to_stdout(|out| lines(text, out))
}

pub fn lines(text: &str, out: &mut dyn Write) -> io::Result<()> {
    text.lines()
        .try_for_each(|line| writeln!(out, "{}", printable(line)))
}

/// A reader that has seen enough, as `head` has, is no error.
pub fn unless_unheard(printed: io::Result<()>) -> anyhow::Result<()> {
    match printed {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn json(value: &impl serde::Serialize, out: &mut dyn Write) -> io::Result<()> {
    // With a buffer of its own, the many small writes take no dynamic call.
    let mut out = BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer_pretty(&mut out, value)?;
    writeln!(out)?;
    out.flush()
}

/// A file's text must not steer the terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.contains(char::is_control) {
        text.replace(char::is_control, " ").into()
    } else {
        text.into()
    }
}

pub fn percent_encoded(segment: &str) -> String {
    percent_encoding::utf8_percent_encode(segment, RESERVED).to_string()
}

/// An expression on one line, and not too long for it.
pub fn shortened(expression: &str) -> String {
    const LONGEST: usize = 100;
    let mut text = Vec::from_iter(expression.split_whitespace()).join(" ");
    if let Some((end, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(end.., "…");
    }
    text
}

/// Something to say about a place in a file.
pub struct Remark<'a> {
    /// `error`, `warning` or `note`.
    pub level: &'a str,
    /// Empty if it has none.
    pub rule: &'a str,
    pub message: &'a str,
    pub place: &'a Place,
    pub excerpt: &'a str,
    pub highlight: Option<(u32, u32)>,
    /// Empty if it has none.
    pub remedy: &'a str,
}

impl Remark<'_> {
    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { level, excerpt, .. } = self;
        match (self.rule, printable(self.message)) {
            ("", message) => writeln!(out, "{level}: {message}")?,
            (rule, message) => writeln!(out, "{level}[{rule}]: {message}")?,
        }
        writeln!(out, "  --> {}", printable(&self.place.to_string()))?;
        if !excerpt.is_empty() {
            writeln!(out, "   | {}", printable(excerpt))?;
            let (start, end) = self
                .highlight
                .map_or((usize::MAX, 0), |(a, b)| (a as usize, b as usize));
            if let Some((before, marked)) = excerpt.get(..start).zip(excerpt.get(start..end)) {
                let indent = " ".repeat(printable(before).width());
                writeln!(
                    out,
                    "   | {indent}{}",
                    "^".repeat(printable(marked).width().max(1))
                )?;
            }
        }
        if !self.remedy.is_empty() {
            writeln!(out, "   = {}", self.remedy)?;
        }
        writeln!(out)
    }
}

/// SARIF 2.1.0. `prefix` leads from the repository's root to the project's.
pub fn sarif<'a>(remarks: impl IntoIterator<Item = Remark<'a>>, prefix: &str) -> Value {
    let (mut rules, mut results) = (Vec::<Value>::new(), Vec::new());
    for Remark {
        level,
        rule,
        message,
        place,
        remedy,
        ..
    } in remarks
    {
        if rules.iter().all(|known| known["id"] != rule) {
            let help = if remedy.is_empty() { rule } else { remedy };
            rules.push(json!({"id": rule, "help": {"text": help}}));
        }
        let uri = percent_encoded(&format!("{prefix}{}", place.file)).replace("%2F", "/");
        let region = json!({"startLine": place.line.max(1), "endLine": place.end_line.max(1)});
        // Brackets would make a link, and braces a placeholder.
        let text = message
            .replace('[', "\\[")
            .replace(']', "\\]")
            .replace('{', "{{")
            .replace('}', "}}");
        results.push(json!({
            "ruleId": rule,
            "level": level,
            "message": {"text": text},
            "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        }));
    }
    let driver = json!({"name": "Catchment", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    })
}
