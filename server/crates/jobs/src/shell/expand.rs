//! Turns words into values.

use brush_parser::ast::Word;
use catchment_model::Place;

use super::parse::Source;
use super::pieces::{self, Piece, Quoting};
use super::world::{self, Trust, World, unknown};
use super::{MAX_ITEMS, ROOT, Shell};
use crate::text::Text;

/// What a parameter stands for.
pub(super) enum Expansion {
    One(Text),
    /// A word for each, even inside quotes.
    Each(Vec<Text>),
}

impl Expansion {
    pub fn joined(self) -> Text {
        match self {
            Self::One(text) => text,
            Self::Each(texts) => Text::join(&texts, " "),
        }
    }
}

/// The words that one word is turning into.
#[derive(Default)]
struct Fields {
    done: Vec<Text>,
    current: Option<Text>,
}

impl Fields {
    fn push(&mut self, text: &Text) {
        self.current.get_or_insert_default().push(text);
    }

    fn end(&mut self) {
        self.done.extend(self.current.take());
    }

    fn push_split(&mut self, text: &Text, separators: &str) {
        let mut start = 0;
        for (at, separator) in text.match_indices(|c| separators.contains(c)) {
            if at > start {
                self.push(&text.slice(start..at));
            }
            self.end();
            start = at + separator.len();
        }
        if start < text.len() {
            self.push(&text.after(start));
        }
    }
}

impl Shell<'_, '_> {
    /// The words of an argument.
    pub(super) fn words(&mut self, word: &Word, source: &Source, world: &mut World) -> Vec<Text> {
        let text = source.text_of(&word.value, word);
        let variants = expand_braces(&text).unwrap_or_else(|| vec![text]);
        variants
            .iter()
            .flat_map(|text| self.expand(text, Quoting::Word, true, world))
            .collect()
    }

    /// A word where the shell does not split it.
    pub(super) fn value(&mut self, word: &Word, source: &Source, world: &mut World) -> Text {
        self.expand_whole(&source.text_of(&word.value, word), Quoting::Word, world)
    }

    pub(super) fn expand_whole(
        &mut self,
        text: &Text,
        quoting: Quoting,
        world: &mut World,
    ) -> Text {
        let mut fields = self.expand(text, quoting, false, world);
        if fields.len() == 1 {
            fields.remove(0)
        } else {
            Text::join(&fields, " ")
        }
    }

    pub(super) fn expand(
        &mut self,
        text: &Text,
        quoting: Quoting,
        splits: bool,
        world: &mut World,
    ) -> Vec<Text> {
        let mut fields = Fields::default();
        for (piece, is_quoted) in pieces::split(text, quoting) {
            let is_literal = matches!(piece, Piece::Literal(_));
            let is_starred = matches!(&piece, Piece::Variable(range) | Piece::Parameter(range) if ["[*]", "${*"].iter().any(|star| text[range.clone()].contains(star)) || &text[range.clone()] == "*");
            let values = match self.piece(piece, text, world) {
                Expansion::One(value) => vec![value],
                Expansion::Each(values) if is_starred && is_quoted => vec![Text::join(
                    &values,
                    separators(world).get(..1).unwrap_or_default(),
                )],
                Expansion::Each(values) => values,
            };
            for (index, value) in values.iter().enumerate() {
                if !self.spend(value.len() / 64, text) {
                    return Vec::new();
                }
                if index > 0 {
                    fields.end();
                }
                match splits && !is_quoted && !is_literal {
                    true => fields.push_split(value, separators(world)),
                    false => fields.push(value),
                }
            }
        }
        fields.end();
        fields.done
    }

    fn piece(&mut self, piece: Piece, text: &Text, world: &mut World) -> Expansion {
        Expansion::One(match piece {
            Piece::Literal(range) => text.slice(range),
            Piece::Escaped(range) => unescape(&text.slice(range)),
            Piece::Variable(range) => {
                return self.variable(&text[range.clone()], &text.place_at(range.start), world);
            }
            Piece::Parameter(range) => {
                return self
                    .nested(text, |shell| shell.parameter(&text.slice(range), world))
                    .unwrap_or(Expansion::Each(Vec::new()));
            }
            Piece::Command(range) => self.substitute(text.slice(range), world),
            Piece::Backquoted(range) => {
                let script = text
                    .slice(range)
                    .replace("\\$", "$")
                    .replace("\\`", "`")
                    .replace("\\\\", "\\");
                self.substitute(script, world)
            }
            Piece::Arithmetic(range) => {
                let sum = text.slice(range);
                let number = self
                    .calculate(&sum, world)
                    .map(|number| Text::made_at(&sum.place(), &number.to_string()));
                number.unwrap_or_else(|| unknown("?", &sum.place()))
            }
        })
    }

    fn substitute(&mut self, script: Text, world: &mut World) -> Text {
        let place = script.place();
        let script = match script.trim_start().strip_prefix('<') {
            Some(file) => Text::made_at(&place, &format!("cat {file}")),
            None => script,
        };
        let inside = World {
            output: Some(Text::default()),
            ..world.clone()
        };
        let (trust, locals) = (self.trust, self.locals.len());
        let output = world::output_of(self.run_text(script, vec![inside]));
        self.locals.truncate(locals);
        self.trust = self.trust.max(trust);
        match output {
            Some(output) => output.slice(0..output.trim_end_matches('\n').len()),
            None => unknown("?", &place),
        }
    }

    /// A variable, a positional parameter or a special one.
    pub(super) fn variable(&mut self, name: &str, place: &Place, world: &World) -> Expansion {
        let arguments = &world.arguments;
        let made = |value: &str| Text::made_at(place, value);
        Expansion::One(match name {
            "@" | "*" => {
                self.trust = self.trust.max(arguments.trust);
                let mut values = arguments.values.clone();
                if arguments.is_open {
                    values.push(
                        self.given(&(values.len() + arguments.shifted + 1).to_string(), place),
                    );
                }
                return Expansion::Each(values);
            }
            "#" if !arguments.is_open => made(&arguments.values.len().to_string()),
            "?" if world.status == Some(true) => made("0"),
            "#" | "?" | "$" | "!" | "" => unknown("?", place),
            "0" => made(&format!("{ROOT}/{}", self.script)),
            "BASH_SOURCE" => made(&format!("{ROOT}/{}", place.file)),
            "PWD" => made(&world.folder),
            _ => self.lookup(name, place, world).unwrap_or_default(),
        })
    }

    /// None for a variable that is known not to be set.
    pub(super) fn lookup(&mut self, name: &str, place: &Place, world: &World) -> Option<Text> {
        if let Ok(position) = name.parse::<usize>() {
            let arguments = &world.arguments;
            self.trust = self.trust.max(arguments.trust);
            let value = arguments.values.get(position.checked_sub(1)?).cloned();
            return value.or_else(|| {
                arguments.is_open.then(|| {
                    self.given(
                        &position.saturating_add(arguments.shifted).to_string(),
                        place,
                    )
                })
            });
        }
        let Some(variable) = world.variables.get(name) else {
            return Some(self.given(name, place));
        };
        self.trust = self.trust.max(variable.trust);
        variable.item("0").cloned()
    }

    /// A value from outside the script: from the settings, or else unknown.
    pub(super) fn given(&mut self, name: &str, place: &Place) -> Text {
        match self.work.settings.variables.get(name) {
            Some(value) => {
                self.trust = Trust::Default;
                Text::made_at(place, value)
            }
            None => unknown(name, place),
        }
    }
}

pub(super) fn separators(world: &World) -> &str {
    world
        .variables
        .get("IFS")
        .and_then(|ifs| ifs.item("0"))
        .map(Text::as_str)
        .filter(|ifs| crate::text::is_known(ifs))
        .unwrap_or(" \t\n")
}

pub(super) fn unescape(text: &Text) -> Text {
    text.replace("\\n", "\n")
        .replace("\\t", "\t")
        .replace("\\'", "'")
}

/// `a{b,c}d` and `{1..3}`, in a word with no quotes before the brace.
fn expand_braces(word: &Text) -> Option<Vec<Text>> {
    let is_brace = |(at, _): &(usize, &str)| !word[..*at].ends_with(['$', '\\']);
    let (open, _) = word
        .match_indices('{')
        .find(is_brace)
        .filter(|_| word.len() < 1_000)?;
    let close = open + word[open..].find('}')?;
    let (before, inside, after) = (&word[..open], &word[open + 1..close], &word[close + 1..]);
    if before.contains(['"', '\'', '(', '`']) || inside.contains(['"', '\'', '$', '{']) {
        return None;
    }
    let middles: Vec<String> = match inside.split_once("..") {
        Some((first, last)) => {
            let width = if first.starts_with('0') {
                first.len()
            } else {
                0
            };
            let (first, last): (i64, i64) = (first.parse().ok()?, last.parse().ok()?);
            let next = |number: &i64| (*number != last).then(|| number + last.cmp(&first) as i64);
            std::iter::successors(Some(first), next)
                .take(MAX_ITEMS + 1)
                .map(|number| format!("{number:0width$}"))
                .collect()
        }
        None if inside.contains(',') => inside.split(',').map(str::to_owned).collect(),
        None => return None,
    };
    let ends = expand_braces(&Text::made_at(&word.place(), after));
    let ends: Vec<&str> = ends
        .as_ref()
        .map_or(vec![after], |ends| ends.iter().map(Text::as_str).collect());
    let words = middles
        .iter()
        .flat_map(|middle| ends.iter().map(move |end| format!("{before}{middle}{end}")));
    Some(
        words
            .take(MAX_ITEMS + 1)
            .map(|made| Text::made_at(&word.place(), &made))
            .collect(),
    )
}
