use std::ops::Range;

use foldhash::HashMap;

use crate::limits;

/// The values of `${name}`, from the client's flags and from `SET`.
#[derive(Debug, Default)]
pub struct Variables(HashMap<String, String>);

impl Variables {
    pub fn new(given: &[(String, String)]) -> Self {
        let mut variables = Self::default();
        for (name, value) in given {
            variables.set(name, value);
        }
        variables
    }

    /// Takes what follows `SET`.
    pub fn assign(&mut self, assignment: &str) {
        if let Some((name, value)) = assignment.split_once('=') {
            self.set(name, value.trim());
        }
    }

    fn set(&mut self, name: &str, value: &str) {
        self.0.insert(name.trim().to_owned(), value.to_owned());
    }

    /// `${hivevar:x}` is found under its whole name, or else as `x`; `${x}` in any namespace.
    fn get(&self, name: &str) -> Option<&str> {
        let in_namespace = |space: &str| self.0.get(&format!("{space}:{name}"));
        let value = match name.split_once(':') {
            _ if self.0.is_empty() => None,
            Some((_, bare)) => self.0.get(name).or_else(|| self.0.get(bare)),
            None => in_namespace("hivevar")
                .or_else(|| self.0.get(name))
                .or_else(|| in_namespace("var"))
                .or_else(|| in_namespace("hiveconf")),
        };
        value.map(String::as_str)
    }

    /// Appends what a `${name}` stands for. One that has no value stands for itself.
    pub fn expand(&self, reference: &str, text: &mut String) {
        let mut budget = limits::STATEMENT_BYTES;
        self.expand_within(reference, text, &mut Vec::new(), &mut budget);
    }

    fn expand_within<'a>(
        &'a self,
        reference: &'a str,
        text: &mut String,
        open: &mut Vec<&'a str>,
        budget: &mut usize,
    ) {
        let may_expand =
            open.len() < limits::VARIABLE_DEPTH && !open.contains(&reference) && *budget > 0;
        let value = self.get(reference[2..reference.len() - 1].trim());
        let Some(mut rest) = value.filter(|_| may_expand && text.len() <= limits::STATEMENT_BYTES)
        else {
            return text.push_str(reference);
        };
        *budget = budget.saturating_sub(rest.len() + 1);
        open.push(reference);
        while let Some(inner) = next_variable(rest) {
            text.push_str(&rest[..inner.start]);
            self.expand_within(&rest[inner.clone()], text, open, budget);
            rest = &rest[inner.end..];
        }
        text.push_str(rest);
        open.pop();
    }
}

/// The first `${name}` of a text.
pub fn next_variable(text: &str) -> Option<Range<usize>> {
    text.match_indices('$').find_map(|(start, _)| {
        let name = text[start + 1..].strip_prefix('{')?;
        let length = name.find(['}', '$', '\n'])?;
        name[length..]
            .starts_with('}')
            .then_some(start..start + length + 3)
    })
}
