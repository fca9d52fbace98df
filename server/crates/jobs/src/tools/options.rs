use crate::text::Text;

/// A command's arguments, as options with their values and operands.
pub(super) struct Options {
    named: Vec<(String, Text)>,
    pub operands: Vec<Text>,
}

impl Options {
    /// `has_value` says whether an option, without its hyphens, takes the next word. The value may
    /// also follow `=`, or follow a letter that takes one directly.
    pub fn parse(words: &[Text], has_value: impl Fn(&str) -> bool) -> Self {
        let mut options = Self {
            named: Vec::new(),
            operands: Vec::new(),
        };
        let mut words = words.iter().peekable();
        while let Some(word) = words.next() {
            let name = word.trim_start_matches('-');
            let hyphens = word.len() - name.len();
            let letter = name
                .get(..1)
                .filter(|letter| hyphens == 1 && name.len() > 1 && has_value(letter));
            let (name, value) = match (name.split_once('='), letter) {
                _ if hyphens == 0 || name.is_empty() => {
                    options.operands.push(word.clone());
                    continue;
                }
                (None, _) if has_value(name) && (letter.is_none() || is_long_name(name)) => (
                    name,
                    words
                        .next_if(|next| !is_option(next))
                        .cloned()
                        .unwrap_or_default(),
                ),
                (Some((name, _)), None) => (name, word.after(hyphens + name.len() + 1)),
                (_, Some(letter)) => (letter, word.after(2)),
                (None, None) => (name, Text::default()),
            };
            options.named.push((name.to_owned(), value));
        }
        options
    }

    pub fn all<'o>(&'o self, names: &[&str]) -> impl DoubleEndedIterator<Item = &'o Text> {
        self.named
            .iter()
            .filter(|(name, _)| names.contains(&name.as_str()))
            .map(|(_, value)| value)
    }

    /// The last value of the option that has these names.
    pub fn get(&self, names: &[&str]) -> Option<&Text> {
        self.all(names)
            .next_back()
            .filter(|value| !value.is_empty())
    }

    pub fn text(&self, names: &[&str]) -> Option<&str> {
        self.get(names).map(Text::as_str)
    }

    pub fn has(&self, name: &str) -> bool {
        self.all(&[name]).next().is_some()
    }
}

/// Hive and Sqoop take their long options after one hyphen too.
fn is_long_name(name: &str) -> bool {
    name.len() > 3 && name.chars().all(|c| c.is_ascii_lowercase() || c == '-')
}

/// SQL may begin with a comment, which is no option.
fn is_option(word: &str) -> bool {
    word.starts_with('-')
        && word.len() > 1
        && !word
            .split('=')
            .next()
            .unwrap_or(word)
            .contains(char::is_whitespace)
}
