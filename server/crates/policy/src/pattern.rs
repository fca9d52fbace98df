//! One value of a policy's resource, matched against one name.

use std::borrow::Cow;

use smol_str::SmolStr;

use crate::{OWNER, Request, USER};

// In a compiled pattern these noncharacters have the meanings, so that `*` can be plain text.
const MANY: char = '\u{fdd0}';
const ONE: char = '\u{fdd1}';
const USER_TOKEN: char = '\u{fdd2}';
const OWNER_TOKEN: char = '\u{fdd3}';

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    Name,
    Path,
    Url,
}

/// How the values of one level are read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Syntax {
    pub style: Style,
    pub separator: char,
    pub has_wildcards: bool,
    pub has_tokens: bool,
    pub ignores_case: bool,
    pub quotes_keep_case: bool,
}

impl Syntax {
    /// The characters by which the index finds a name: those that every way of matching keeps.
    pub fn key(self, text: &str) -> impl Iterator<Item = char> {
        let is_kept =
            move |c: &char| self.style == Style::Name || *c != self.separator && !c.is_whitespace();
        text.chars().filter(is_kept).map(fold)
    }
}

/// What `{USER}` and `{OWNER}` stand for.
#[derive(Clone, Copy)]
pub(crate) enum Tokens<'a> {
    Of {
        user: &'a str,
        owner: Option<&'a str>,
    },
    /// Whoever makes the resource match.
    Anybody,
}

impl<'a> From<&Request<'a>> for Tokens<'a> {
    fn from(request: &Request<'a>) -> Self {
        Self::Of {
            user: &request.who.user,
            owner: request.owner.filter(|owner| !owner.is_empty()),
        }
    }
}

pub(crate) struct Pattern {
    text: SmolStr,
    pub is_recursive: bool,
    has_wildcards: bool,
    pub has_tokens: bool,
}

pub(crate) fn is_special(c: char) -> bool {
    (MANY..=OWNER_TOKEN).contains(&c)
}

impl Pattern {
    /// None for a value that matches every name.
    pub fn new(value: &str, is_recursive: bool, syntax: Syntax) -> Option<Self> {
        let is_recursive = is_recursive && syntax.style != Style::Name;
        let is_any = value == "*" || !is_recursive && value.chars().all(|c| c == '*');
        if syntax.has_wildcards && is_any {
            return None;
        }
        let (mut text, mut rest) = (String::new(), value);
        while let Some(first) = rest.chars().next() {
            let (meaning, length) = match first {
                '*' if syntax.has_wildcards => (MANY, 1),
                '?' if syntax.has_wildcards => (ONE, 1),
                '\\' if syntax.has_tokens && rest.starts_with("\\{") => ('{', 2),
                '\\' if syntax.has_tokens && rest.starts_with("\\\\") => ('\\', 2),
                '{' if syntax.has_tokens && rest.starts_with(USER) => (USER_TOKEN, USER.len()),
                '{' if syntax.has_tokens && rest.starts_with(OWNER) => (OWNER_TOKEN, OWNER.len()),
                plain => (plain, plain.len_utf8()),
            };
            text.push(meaning);
            rest = &rest[length..];
        }
        if is_recursive && syntax.has_wildcards && text.ends_with(syntax.separator) {
            text.push(MANY);
        }
        Some(Self {
            has_wildcards: text.contains([MANY, ONE]),
            has_tokens: text.contains([USER_TOKEN, OWNER_TOKEN]),
            text: text.into(),
            is_recursive,
        })
    }

    /// What every name that it matches begins with, and whether that is all of the name.
    pub fn start(&self) -> (&str, bool) {
        match self.text.split_once(is_special) {
            Some((start, _)) => (start, false),
            None => (&self.text, !self.is_recursive),
        }
    }

    pub fn matches(&self, name: &str, syntax: Syntax, tokens: Tokens) -> bool {
        let pattern = self.expanded(tokens);
        let ignores_case =
            syntax.ignores_case && !(syntax.quotes_keep_case && name.starts_with('"'));
        if !self.is_recursive && !self.has_wildcards && pattern == name {
            return true;
        }
        let fits = |pattern: &str, name: &str| glob(pattern, name, ignores_case);
        let separator = syntax.separator;
        if !self.is_recursive {
            fits(&pattern, name)
        } else if !pattern.contains([MANY, ONE]) {
            let folder = pattern.strip_suffix(separator).unwrap_or(&pattern);
            let length = folder.chars().count();
            match name.char_indices().nth(length) {
                Some((at, next)) => next == separator && fits(folder, &name[..at]),
                None => fits(folder, name),
            }
        } else {
            any_folder_fits(&pattern, name, syntax, fits)
        }
    }

    /// A user's name is plain text, even if it holds a `*`.
    fn expanded(&self, tokens: Tokens) -> Cow<'_, str> {
        if !self.has_tokens {
            return Cow::Borrowed(&self.text);
        }
        let Tokens::Of { user, owner } = tokens else {
            return Cow::Owned(
                self.text
                    .replace([USER_TOKEN, OWNER_TOKEN], &MANY.to_string()),
            );
        };
        let plain = |name: &str| name.replace(is_special, "\u{fffd}");
        let with_user = self.text.replace(USER_TOKEN, &plain(user));
        Cow::Owned(with_user.replace(OWNER_TOKEN, &plain(owner.unwrap_or(OWNER))))
    }

    /// `folder` ends with its separator.
    pub fn may_match_below(&self, folder: &str) -> bool {
        let start = self.start().0;
        start.starts_with(folder)
            || (self.has_wildcards || self.has_tokens) && folder.starts_with(start)
    }
}

/// Whether a path, or one of the folders that hold it, fits a pattern with wildcards.
fn any_folder_fits(
    pattern: &str,
    name: &str,
    syntax: Syntax,
    fits: impl Fn(&str, &str) -> bool,
) -> bool {
    let separator = syntax.separator;
    let (whole, start) = if syntax.style == Style::Url {
        let url = name.trim();
        match url.split_once(':') {
            Some((_, rest)) if rest.starts_with("//") => {
                (url, url.len() - rest.trim_start_matches('/').len())
            }
            _ => return false,
        }
    } else {
        (
            name,
            name.starts_with(separator) as usize * separator.len_utf8(),
        )
    };
    let mut folder = whole[..start].to_owned();
    for segment in whole[start..].split(separator).filter(|s| !s.is_empty()) {
        folder.push_str(segment);
        if fits(pattern, &folder) {
            return true;
        }
        folder.push(separator);
    }
    if folder.len() == start {
        return fits(pattern, name);
    }
    // `/home/` is within `/home/*`, though `/home` is not.
    let is_plain_before_star = || {
        let before = pattern.strip_suffix(MANY);
        before.is_some_and(|before| before.ends_with(separator) && !before.contains([MANY, ONE]))
    };
    whole.ends_with(separator)
        && (syntax.style == Style::Url || is_plain_before_star())
        && fits(pattern, &folder)
}

fn fold(c: char) -> char {
    match c.is_ascii() {
        true => c.to_ascii_lowercase(),
        false => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Only the last star is ever gone back to, so the time is at most the product of the lengths.
fn glob(pattern: &str, name: &str, ignores_case: bool) -> bool {
    let (mut pattern, mut name) = (pattern.chars(), name.chars());
    let mut last_star = None;
    loop {
        let wanted = pattern.next();
        if wanted == Some(MANY) {
            if pattern.as_str().is_empty() {
                return true;
            }
            last_star = Some((pattern.clone(), name.clone()));
            continue;
        }
        match (wanted, name.next()) {
            (None, None) => return true,
            (Some(a), Some(b)) if a == ONE || a == b || ignores_case && fold(a) == fold(b) => {}
            _ => {
                let Some((after_star, unmatched)) = &mut last_star else {
                    return false;
                };
                if unmatched.next().is_none() {
                    return false;
                }
                (pattern, name) = (after_star.clone(), unmatched.clone());
            }
        }
    }
}
