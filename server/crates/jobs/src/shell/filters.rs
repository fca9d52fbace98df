//! The small programs that scripts build names and SQL with. Any use that is not plain gives an
//! unknown value.

use catchment_model::Place;
use regex::Regex;

use super::dates::{self, Shift};
use super::expand::unescape;
use super::world::{World, unknown};
use super::{MAX_ITEMS, Shell};
use crate::kinds::{base_name, folder_of};
use crate::text::{Text, is_known, sole_unknown};

pub(super) const NAMES: [&str; 18] = [
    "echo", "printf", "cat", "date", "pwd", "dirname", "basename", "readlink", "realpath", "seq",
    "expr", "sed", "tr", "cut", "awk", "grep", "tee", "ls",
];
const MAX_VALUE_BYTES: usize = 16 << 20;

impl Shell<'_, '_> {
    pub(super) fn filter(
        &mut self,
        name: &str,
        arguments: &[Text],
        place: &Place,
        world: &mut World,
    ) {
        if name == "sed" && arguments.iter().any(|argument| argument.as_str() == "-i") {
            if let (Some(path), Some(edited)) = (arguments.last(), self.sed(arguments, world)) {
                self.write_file(path, &edited, false);
            }
        } else if world.output.is_some() {
            let printed = self.print(name, arguments, place, world);
            world.print(&printed.unwrap_or_else(|| unknown("?", place)));
        }
    }

    fn print(
        &mut self,
        name: &str,
        arguments: &[Text],
        place: &Place,
        world: &mut World,
    ) -> Option<Text> {
        let words: Vec<&str> = arguments.iter().map(Text::as_str).collect();
        let operands: Vec<&Text> = arguments
            .iter()
            .filter(|word| !word.starts_with('-'))
            .collect();
        let line = |value: &str| Some(Text::made_at(place, &format!("{value}\n")));
        match (name, &operands[..]) {
            ("echo", _) => Some(echo(arguments)),
            ("printf", _) => printf(arguments),
            ("cat" | "tee", []) | ("tee", _) => world.take_input(),
            ("cat", paths) => Some(Text::join(
                &paths
                    .iter()
                    .map(|path| self.contents(path, world))
                    .collect::<Option<Vec<_>>>()?,
                "",
            )),
            ("date", _) => line(&dates::print(&words)?),
            ("pwd", _) => line(&world.folder),
            ("dirname", [path]) if path.contains('/') => {
                line(folder_of(path.trim_end_matches('/')))
            }
            ("dirname", [path]) if is_known(path) => line("."),
            ("basename", [path]) => line(base_name(path.trim_end_matches('/'))),
            ("basename", [path, end]) => line(
                base_name(path)
                    .strip_suffix(end.as_str())
                    .unwrap_or(base_name(path)),
            ),
            ("readlink" | "realpath", [path]) => line(&crate::read::absolute(&world.folder, path)),
            ("ls", [_, ..])
                if operands.len() == words.len() && words.iter().all(|word| word.contains('*')) =>
            {
                let found: Vec<_> = arguments
                    .iter()
                    .flat_map(|pattern| self.glob(pattern.clone(), world))
                    .collect();
                Some(Text::join(&found, "\n")).filter(|found| !found.contains("${?}"))
            }
            ("seq", _) => line(&seq(&words)?),
            ("expr", _) => line(
                &self
                    .calculate(&Text::join(arguments, " "), world)?
                    .to_string(),
            ),
            ("sed", _) => self.sed(arguments, world),
            ("grep", [pattern, path @ ..]) => {
                let input = match path {
                    [path] => self.contents(path, world),
                    _ => world.take_input(),
                };
                grep(&input?, pattern, &words)
            }
            ("tr", _) => tr(&world.take_input()?, &words),
            ("cut" | "awk", _) => field(
                name,
                &world.take_input().filter(|input| is_known(input))?,
                &words,
            ),
            _ => None,
        }
    }

    /// `s/a/b/` and `s/a/b/g`, where `a` is plain text.
    fn sed(&mut self, arguments: &[Text], world: &mut World) -> Option<Text> {
        let operands: Vec<_> = arguments
            .iter()
            .filter(|word| !matches!(word.as_str(), "-e" | "-i"))
            .collect();
        let script_count = arguments
            .iter()
            .filter(|word| word.as_str() == "-e")
            .count()
            .max(1);
        let (scripts, path) = operands.split_at_checked(script_count)?;
        let mut text = match path {
            [] => world.take_input()?,
            [path] => self.contents(path, world)?,
            _ => return None,
        };
        for command in scripts
            .iter()
            .flat_map(|script| script.split(';'))
            .map(str::trim)
            .filter(|command| !command.is_empty())
        {
            let mut rest = command.strip_prefix('s')?.chars();
            let delimiter = rest.next()?;
            let [from, to, flags] = rest.as_str().split(delimiter).collect::<Vec<_>>()[..] else {
                return None;
            };
            if to.contains(['\\', '&']) || !matches!(flags, "" | "g") {
                return None;
            }
            let from = plain_text(from, &text)?;
            let is_every = flags == "g" || text.trim_end().contains('\n');
            let has_two = |line: &str| line.matches(&from).nth(1).is_some();
            if is_every && flags.is_empty() && text.lines().any(has_two) {
                return None;
            }
            text = replace_known(
                &text,
                &from,
                &Text::made_at(&scripts[0].place(), to),
                if is_every { usize::MAX } else { 1 },
            )?;
        }
        Some(text)
    }
}

/// The only text that a basic regular expression matches in `input`. None if there may be others.
fn plain_text(pattern: &str, input: &str) -> Option<String> {
    let (mut text, mut expression, mut has_wildcard) = (String::new(), String::new(), false);
    let mut letters = pattern.chars();
    while let Some(written) = letters.next() {
        let letter = match written {
            '*' | '[' | '^' => return None,
            '$' if letters.as_str().is_empty() => return None,
            '\\' => match letters.next()? {
                'r' => '\r',
                't' => '\t',
                sign if sign.is_alphanumeric() || "(){}<>+?|`'".contains(sign) => return None,
                sign => sign,
            },
            plain => plain,
        };
        text.push(letter);
        has_wildcard |= written == '.';
        expression += &match written {
            '.' => ".".to_owned(),
            _ => regex::escape(&letter.to_string()),
        };
    }
    let is_other = |found: regex::Match<'_>| found.as_str() != text;
    (!has_wildcard || !Regex::new(&expression).ok()?.find_iter(input).any(is_other)).then_some(text)
}

/// Replaces plain text, but never inside a `${…}`: a date without its hyphens is the same date.
pub(super) fn replace_known(value: &Text, from: &str, to: &Text, times: usize) -> Option<Text> {
    if from.is_empty() || Shift::of_value(value.trim_end()).is_some() {
        return Some(value.clone());
    }
    if sole_unknown(value.trim_end()).is_some() {
        return None;
    }
    let (mut replaced, mut done, mut scanned, mut is_inside) = (Text::default(), 0, 0, false);
    let outside = value.match_indices(from).filter(|(at, _)| {
        let passed = &value[std::mem::replace(&mut scanned, *at)..*at];
        is_inside = passed
            .rfind("${")
            .map_or(is_inside && !passed.contains('}'), |open| {
                !passed[open..].contains('}')
            });
        !is_inside
    });
    for (at, _) in outside.take(times) {
        replaced.push_slice(value, done..at);
        replaced.push(to);
        done = at + from.len();
        if replaced.len() > MAX_VALUE_BYTES {
            return None;
        }
    }
    replaced.push_slice(value, done..value.len());
    Some(replaced)
}

fn echo(arguments: &[Text]) -> Text {
    let flags = arguments
        .iter()
        .take_while(|word| matches!(word.as_str(), "-n" | "-e" | "-ne" | "-en" | "-E"))
        .count();
    let has = |flag| arguments[..flags].iter().any(|word| word.contains(flag));
    let text = Text::join(&arguments[flags..], " ");
    let mut text = if has('e') { unescape(&text) } else { text };
    text.push_str(if has('n') { "" } else { "\n" });
    text
}

fn printf(arguments: &[Text]) -> Option<Text> {
    let (format, values) = arguments
        .split_first()
        .filter(|(format, _)| !format.starts_with('-'))?;
    let format = unescape(format);
    let (mut printed, mut values) = (Text::default(), values.iter().peekable());
    while printed.len() <= MAX_VALUE_BYTES {
        let (mut done, left) = (0, values.len());
        while let Some(start) = format[done..].find('%').map(|at| done + at) {
            printed.push_slice(&format, done..start);
            let end = start + 1 + format[start + 1..].find(|c: char| !c.is_ascii_digit())?;
            match (&format[start + 1..end], format.as_bytes()[end]) {
                ("", b'%') => printed.push_str("%"),
                ("", b's' | b'd') => printed.push(values.next().unwrap_or(&Text::default())),
                (width, b'd') if width.len() == 2 && width.starts_with('0') => {
                    let (number, width): (i64, usize) =
                        (values.next()?.parse().ok()?, width.parse().ok()?);
                    printed.push(&Text::made_at(
                        &format.place(),
                        &format!("{number:0width$}"),
                    ));
                }
                _ => return None,
            }
            done = end + 1;
        }
        printed.push_slice(&format, done..format.len());
        if values.peek().is_none() || values.len() == left {
            return Some(printed);
        }
    }
    None
}

fn seq(words: &[&str]) -> Option<String> {
    let numbers: Vec<i64> = words
        .iter()
        .filter(|word| **word != "-w")
        .map(|word| word.parse().ok())
        .collect::<Option<_>>()?;
    let (first, step, last) = match numbers[..] {
        [last] => (1, 1, last),
        [first, last] => (first, 1, last),
        [first, step, last] if step != 0 => (first, step, last),
        _ => return None,
    };
    let width = if words.contains(&"-w") {
        words.last()?.len().min(20)
    } else {
        0
    };
    let numbers = std::iter::successors(Some(first), |number| number.checked_add(step));
    let numbers = numbers.take_while(|number| {
        if step > 0 {
            *number <= last
        } else {
            *number >= last
        }
    });
    Some(
        numbers
            .take(MAX_ITEMS + 1)
            .map(|number| format!("{number:0width$}"))
            .collect::<Vec<_>>()
            .join("\n"),
    )
}

fn lines(text: &Text) -> impl Iterator<Item = Text> {
    let mut start = 0;
    text.split_inclusive('\n').map(move |line| {
        start += line.len();
        text.slice(start - line.len()..start)
    })
}

fn grep(input: &Text, pattern: &str, words: &[&str]) -> Option<Text> {
    let is_plain = words
        .iter()
        .all(|word| !word.starts_with('-') || *word == "-v");
    if !is_plain || !is_known(pattern) || input.contains("${?}") {
        return None;
    }
    let wanted = match pattern {
        "^$" => "\n".to_owned(),
        _ => plain_text(pattern.trim_start_matches('^'), input)?,
    };
    let matches = |line: &Text| match pattern.starts_with('^') {
        true => line.starts_with(&wanted),
        false => line.contains(&wanted),
    };
    Some(Text::join(
        &lines(input)
            .filter(|line| matches(line) != words.contains(&"-v"))
            .collect::<Vec<_>>(),
        "",
    ))
}

fn tr(input: &Text, words: &[&str]) -> Option<Text> {
    let is_upper = |set: &str| matches!(set, "A-Z" | "[A-Z]" | "[:upper:]");
    let is_lower = |set: &str| matches!(set, "a-z" | "[a-z]" | "[:lower:]");
    let one = |set: &str| {
        Some(unescape(&Text::made_at(
            &input.place(),
            &set.replace("\\r", "\r"),
        )))
        .filter(|set| set.chars().count() == 1)
    };
    match *words {
        [from, to] if is_upper(from) && is_lower(to) && is_known(input) => {
            Some(Text::starting_at(&input.place(), &input.to_lowercase()))
        }
        [from, to] if is_lower(from) && is_upper(to) && is_known(input) => {
            Some(Text::starting_at(&input.place(), &input.to_uppercase()))
        }
        ["-d", from] => replace_known(input, &one(from)?, &Text::default(), usize::MAX),
        [from, to] => replace_known(input, &one(from)?, &one(to)?, usize::MAX),
        _ => None,
    }
}

/// `cut -d, -f2` and `awk -F, '{print $2}'`.
fn field(command: &str, input: &Text, words: &[&str]) -> Option<Text> {
    let option = |flag: &str| {
        let at = words.iter().position(|word| word.starts_with(flag))?;
        Some(&words[at][flag.len()..])
            .filter(|value| !value.is_empty())
            .or(words.get(at + 1).copied())
    };
    let program = words.last()?.replace(' ', "");
    let number = option("-f").or_else(|| program.strip_prefix("{print$")?.strip_suffix('}'))?;
    let is_cut = command == "cut";
    let separator = match is_cut {
        true => option("-d").or(Some("\t")),
        false => option("-F").filter(|separator| *separator != " "),
    };
    let mut printed = Text::default();
    for line in lines(input) {
        let fields: Vec<_> = match separator {
            Some(separator) if separator.len() == 1 => {
                line.trim_end_matches('\n').split(separator).collect()
            }
            Some(_) => return None,
            None => line.split_whitespace().collect(),
        };
        // `cut` prints the whole of a line that has no separator.
        let at = if number == "NF" || (is_cut && fields.len() == 1) {
            fields.len()
        } else {
            number.parse().ok()?
        };
        printed.push(&Text::made_at(
            &line.place(),
            &format!("{}\n", fields.get(at.checked_sub(1)?).unwrap_or(&"")),
        ));
    }
    Some(printed)
}
