//! The DSL's syntax.

use crate::error::{Code, Error, Result};

const MAX_QUERY_BYTES: usize = 1 << 16;
const MAX_NESTING: usize = 50;
/// A path is resolved by recursion.
const MAX_PATH_NAMES: usize = 50;
const KEYWORDS: [&str; 17] = [
    "from", "where", "select", "as", "and", "or", "groupby", "orderby", "limit", "offset", "asc",
    "desc", "is", "isa", "has", "hasterm", "like",
];

#[derive(Debug, Default, PartialEq)]
pub struct Query {
    /// An entity type or a classification.
    pub source: String,
    pub alias: Option<String>,
    pub conditions: Vec<Expr>,
    pub group_by: Option<Path>,
    /// Each with its label.
    pub select: Vec<(Item, String)>,
    /// With whether it descends.
    pub order_by: Option<(Path, bool)>,
    pub limit: Option<i64>,
    pub offset: Option<i64>,
}

pub type Path = Vec<String>;

#[derive(Debug, PartialEq)]
pub enum Expr {
    All(Vec<Expr>),
    Any(Vec<Expr>),
    /// The operator is a sign or `like`. Several values are alternatives.
    Compare(Path, &'static str, Vec<String>),
    Is(Path, String),
    Has(Path),
    HasTerm(Path, String),
}

#[derive(Debug, PartialEq)]
pub enum Item {
    Value(Path),
    Count,
    /// `min`, `max` or `sum`.
    Aggregate(&'static str, Path),
}

#[derive(Clone, PartialEq)]
enum Token {
    Word(String),
    Quoted(String),
    Sign(&'static str),
}

pub fn parse(text: &str) -> Result<Query> {
    if text.len() > MAX_QUERY_BYTES {
        return Err(Code::INVALID_DSL.because(format!("a query may have {MAX_QUERY_BYTES} bytes")));
    }
    let mut tokens = tokens(text)?;
    tokens.reverse();
    Parser { tokens, depth: 0 }.query()
}

fn tokens(mut text: &str) -> Result<Vec<Token>> {
    const SIGNS: [&str; 11] = ["<=", ">=", "!=", "<", ">", "=", "(", ")", "[", "]", ","];
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else {
            return Ok(tokens);
        };
        let word = text
            .find(|c: char| !c.is_alphanumeric() && !"_.+-".contains(c))
            .unwrap_or(text.len());
        let (token, length) =
            if let Some(sign) = SIGNS.into_iter().find(|sign| text.starts_with(sign)) {
                (Token::Sign(sign), sign.len())
            } else if word > 0 {
                (Token::Word(text[..word].into()), word)
            } else if let Some(end) = "\"'`"
                .contains(first)
                .then(|| text[1..].find(first))
                .flatten()
            {
                (Token::Quoted(text[1..=end].into()), end + 2)
            } else {
                let rest: String = text.chars().take(30).collect();
                return Err(
                    Code::INVALID_DSL.because(format!("the query can't be read from {rest:?} on"))
                );
            };
        tokens.push(token);
        text = &text[length..];
    }
}

struct Parser {
    /// The next is the last.
    tokens: Vec<Token>,
    depth: usize,
}

impl Parser {
    fn query(&mut self) -> Result<Query> {
        self.eat("from");
        let mut query = Query {
            source: self.name("a type")?,
            ..Query::default()
        };
        query.alias = self.eat("as").then(|| self.name("an alias")).transpose()?;
        let ends = ["groupby", "select", "orderby", "limit", "offset"];
        while !self.tokens.is_empty() && !ends.iter().any(|word| self.is_at(word)) {
            let _ = self.eat("where") || self.eat("and");
            query.conditions.push(self.any()?);
        }
        if self.eat("groupby") {
            query.group_by = Some(self.bracketed()?);
        }
        let mut has_more = self.eat("select");
        while has_more {
            query.select.push(self.item()?);
            has_more = self.eat(",");
        }
        if self.eat("orderby") {
            let path = if self.is_at("(") {
                self.bracketed()?
            } else {
                self.path()?
            };
            query.order_by = Some((path, !self.eat("asc") && self.eat("desc")));
        }
        query.limit = self.eat("limit").then(|| self.number()).transpose()?;
        query.offset = self.eat("offset").then(|| self.number()).transpose()?;
        match self.tokens.is_empty() {
            true => Ok(query),
            false => Err(self.expected("the end")),
        }
    }

    fn any(&mut self) -> Result<Expr> {
        let mut alternatives = Vec::new();
        loop {
            let mut all = vec![self.test()?];
            while self.eat("and") {
                all.push(self.test()?);
            }
            alternatives.push(Expr::All(all));
            if !self.eat("or") {
                return Ok(Expr::Any(alternatives));
            }
        }
    }

    fn test(&mut self) -> Result<Expr> {
        if self.eat("(") {
            self.depth += 1;
            if self.depth > MAX_NESTING {
                return Err(
                    Code::INVALID_DSL.because(format!("brackets may be nested {MAX_NESTING} deep"))
                );
            }
            let inner = self.any()?;
            self.depth -= 1;
            return self.expect(")").map(|()| inner);
        }
        // In `hive_table isa PII`, the source is the subject.
        let has_subject = !["is", "isa", "has", "hasterm"]
            .iter()
            .any(|word| self.is_at(word));
        let mut path = if has_subject {
            self.path()?
        } else {
            Path::new()
        };
        if self.eat("isa") || self.eat("is") {
            return Ok(Expr::Is(path, self.name("a classification")?));
        } else if self.eat("hasterm") {
            return Ok(Expr::HasTerm(path, self.name("a term")?));
        } else if self.eat("has") {
            path.extend(self.path()?);
            return Ok(Expr::Has(path));
        }
        let operators = [
            ("=", "eq"),
            ("!=", "neq"),
            ("<", "lt"),
            ("<=", "lte"),
            (">", "gt"),
            (">=", "gte"),
            ("like", "like"),
        ];
        let Some((operator, _)) = operators
            .into_iter()
            .find(|(sign, word)| self.eat(sign) || self.eat(word))
        else {
            return Ok(Expr::Is(Path::new(), path.join(".")));
        };
        let is_list = self.eat("[");
        let mut values = vec![self.name("a value")?];
        while is_list && !self.eat("]") {
            self.expect(",")?;
            values.push(self.name("a value")?);
        }
        Ok(Expr::Compare(path, operator, values))
    }

    fn item(&mut self) -> Result<(Item, String)> {
        let is_call = self.tokens.iter().rev().nth(1) == Some(&Token::Sign("("));
        let function = ["count", "min", "max", "sum"]
            .into_iter()
            .find(|name| is_call && self.eat(name));
        let (item, label) = match function {
            Some("count") => self
                .expect("(")
                .and_then(|()| self.expect(")"))
                .map(|()| (Item::Count, "count()".into()))?,
            Some(function) => {
                let path = self.bracketed()?;
                let label = format!("{function}({})", path.join("."));
                (Item::Aggregate(function, path), label)
            }
            None => self
                .path()
                .map(|path| (Item::Value(path.clone()), path.join(".")))?,
        };
        Ok((
            item,
            if self.eat("as") {
                self.name("a label")?
            } else {
                label
            },
        ))
    }

    fn bracketed(&mut self) -> Result<Path> {
        self.expect("(")?;
        let path = self.path()?;
        self.expect(")").map(|()| path)
    }

    /// `a.b`, or `` `a b`.c ``.
    fn path(&mut self) -> Result<Path> {
        let is_quoted = matches!(self.tokens.last(), Some(Token::Quoted(_)));
        let first = self.name("a name")?;
        let mut path = match is_quoted {
            true => vec![first],
            false => first.split('.').map(Into::into).collect(),
        };
        if let Some(Token::Word(rest)) = self
            .tokens
            .pop_if(|next| is_quoted && matches!(next, Token::Word(w) if w.starts_with('.')))
        {
            path.extend(rest[1..].split('.').map(Into::into));
        }
        if path.len() > MAX_PATH_NAMES {
            return Err(
                Code::INVALID_DSL.because(format!("a path may have {MAX_PATH_NAMES} names"))
            );
        }
        Ok(path)
    }

    fn name(&mut self, what: &str) -> Result<String> {
        let is_keyword = KEYWORDS.iter().any(|word| self.is_at(word));
        match self
            .tokens
            .pop_if(|next| !is_keyword && !matches!(next, Token::Sign(_)))
        {
            Some(Token::Word(name) | Token::Quoted(name)) => Ok(name),
            _ => Err(self.expected(what)),
        }
    }

    fn number(&mut self) -> Result<i64> {
        let wrong = self.expected("a number");
        self.name("a number")?
            .parse::<u32>()
            .map(Into::into)
            .map_err(|_| wrong)
    }

    fn is_at(&self, wanted: &str) -> bool {
        match self.tokens.last() {
            Some(Token::Word(word)) => word.eq_ignore_ascii_case(wanted),
            Some(Token::Sign(sign)) => *sign == wanted,
            _ => false,
        }
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.is_at(wanted) && self.tokens.pop().is_some()
    }

    fn expect(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            Err(self.expected(sign))
        }
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.tokens.last() {
            Some(Token::Word(text) | Token::Quoted(text)) => text,
            Some(Token::Sign(sign)) => *sign,
            None => "its end",
        };
        Code::INVALID_DSL.because(format!("the query needs {what} where it has {found}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_clause_is_read() {
        let query = parse(
            "FROM `a b` as t where t.n >= -1.5 groupby(o) select o, max(n) as m orderby o desc limit 5 offset 2",
        );
        let (n, o) = (vec!["n".to_owned()], vec!["o".to_owned()]);
        let test = Expr::Compare(vec!["t".into(), "n".into()], ">=", vec!["-1.5".into()]);
        let expected = Query {
            source: "a b".into(),
            alias: Some("t".into()),
            conditions: vec![Expr::Any(vec![Expr::All(vec![test])])],
            group_by: Some(o.clone()),
            select: vec![
                (Item::Value(o.clone()), "o".into()),
                (Item::Aggregate("max", n), "m".into()),
            ],
            order_by: Some((o, true)),
            limit: Some(5),
            offset: Some(2),
        };
        assert_eq!(query, Ok(expected));
    }

    #[test]
    fn a_wrong_query_says_where() {
        let nested = format!("t where {}", "(".repeat(10_000));
        for (query, part) in [
            ("", "needs a type where it has its end"),
            ("t where name =", "needs a value"),
            ("t where name = 'open", "can't be read from \"'open\""),
            ("t limit ten", "needs a number where it has ten"),
            ("t select a b", "needs the end where it has b"),
            (&nested, "nested 50 deep"),
        ] {
            let error = parse(query).unwrap_err();
            assert!(error.message.contains(part), "{error}");
        }
    }
}
