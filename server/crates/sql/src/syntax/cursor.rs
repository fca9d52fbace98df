//! The steps that the grammar is written in.

use catchment_model::Name;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::Token;

use super::ast::{Expr, Item, Path};
use super::hooks::Hooks;
use super::tokens::{span_of, text_of, word_of};
use super::words;
use crate::Dialect;
use crate::problem::Span;

pub type Parse<T> = Result<T, ParserError>;

pub struct Cursor<'a, 'p> {
    pub parser: &'a mut Parser<'p>,
    pub hooks: &'a Hooks,
    pub dialect: Dialect,
}

impl<'a, 'p> Cursor<'a, 'p> {
    pub fn new(parser: &'a mut Parser<'p>, hooks: &'a Hooks) -> Self {
        Self {
            parser,
            hooks,
            dialect: hooks.dialect,
        }
    }

    pub fn index(&self) -> usize {
        self.parser.index()
    }

    pub fn peek(&self, ahead: usize) -> &Token {
        &self.parser.token_at(self.index() + ahead).token
    }

    pub fn previous(&self) -> &Token {
        &self.parser.token_at(self.index().wrapping_sub(1)).token
    }

    /// The unquoted word so far ahead, or nothing.
    pub fn word(&self, ahead: usize) -> &str {
        word_of(self.peek(ahead))
    }

    pub fn is_at(&self, token: &Token) -> bool {
        self.peek(0) == token
    }

    pub fn is_at_end(&self) -> bool {
        self.is_at(&Token::EOF)
    }

    pub fn is_at_words(&self, words: &[&str]) -> bool {
        words
            .iter()
            .enumerate()
            .all(|(ahead, word)| self.word(ahead) == *word)
    }

    /// How far ahead the token after the bracket so far ahead and its contents is.
    pub fn after_group(&self, ahead: usize) -> usize {
        let closer = self.hooks.closers.get(self.index() + ahead);
        closer.map_or(ahead, |closer| *closer as usize - self.index()) + 1
    }

    /// How far ahead each token is that stands directly in the brackets so far ahead.
    pub fn group_members(&self, ahead: usize) -> impl Iterator<Item = usize> {
        let end = self.after_group(ahead) - 1;
        let next = |at: &usize| {
            Some(if *self.peek(*at) == Token::LParen {
                self.after_group(*at)
            } else {
                at + 1
            })
        };
        std::iter::successors(Some(ahead + 1), next).take_while(move |at| *at < end)
    }

    pub fn span_of(&self, index: usize) -> Span {
        span_of(
            self.parser
                .token_at(index.min(self.hooks.closers.len().saturating_sub(1)))
                .span,
        )
    }

    pub fn span(&self) -> Span {
        self.span_of(self.index())
    }

    /// From a span to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.span_of(self.index().saturating_sub(1)))
    }

    pub fn index_at(&self, offset: usize) -> usize {
        let count = self.hooks.closers.len();
        (0..count)
            .find(|index| self.span_of(*index).end as usize > offset)
            .unwrap_or(count)
    }

    /// The unknown variable that stands as a word of its own at a token or just before it.
    pub fn variable_near(&self, index: usize) -> Option<Span> {
        let is_variable = |index: &usize| {
            let word = word_of(&self.parser.token_at(*index).token);
            word.starts_with("${") && word.ends_with('}')
        };
        (index.saturating_sub(2)..=index)
            .rev()
            .find(is_variable)
            .map(|index| self.span_of(index))
    }

    pub fn advance(&mut self, count: usize) {
        for _ in 0..count {
            if !self.is_at_end() {
                self.parser.advance_token();
            }
        }
    }

    /// Passes over one token, or a bracket and its contents.
    pub fn skip(&mut self) {
        let is_group = matches!(
            self.peek(0),
            Token::LParen | Token::LBracket | Token::LBrace
        );
        self.advance(if is_group { self.after_group(0) } else { 1 });
    }

    pub fn skip_group(&mut self) {
        if self.is_at(&Token::LParen) {
            self.skip();
        }
    }

    /// Passes over tokens up to one that `stops`, a closing bracket or the end.
    pub fn skip_until(&mut self, stops: impl Fn(&Self) -> bool) {
        while !matches!(self.peek(0), Token::EOF | Token::RParen) && !stops(self) {
            self.skip();
        }
    }

    pub fn eat(&mut self, word: &str) -> bool {
        self.eat_all(&[word])
    }

    pub fn eat_all(&mut self, words: &[&str]) -> bool {
        let is_there = self.is_at_words(words);
        if is_there {
            self.advance(words.len());
        }
        is_there
    }

    pub fn eat_any(&mut self, words: &[&str]) -> bool {
        words.iter().any(|word| self.eat(word))
    }

    pub fn eat_token(&mut self, token: &Token) -> bool {
        let is_there = self.is_at(token);
        self.advance(usize::from(is_there));
        is_there
    }

    pub fn expected<T>(&self, what: &str) -> Parse<T> {
        self.parser
            .expected_ref(what, self.parser.token_at(self.index()))
    }

    pub fn expect(&mut self, word: &str) -> Parse<()> {
        if self.eat(word) {
            Ok(())
        } else {
            self.expected(&word.to_uppercase())
        }
    }

    pub fn expect_token(&mut self, token: &Token) -> Parse<()> {
        if self.eat_token(token) {
            Ok(())
        } else {
            self.expected(&format!("`{token}`"))
        }
    }

    pub fn list<T>(&mut self, mut one: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        let mut all = vec![one(self)?];
        while self.eat_token(&Token::Comma) {
            all.push(one(self)?);
        }
        Ok(all)
    }

    pub fn in_brackets<T>(&mut self, inner: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        self.expect_token(&Token::LParen)?;
        let parsed = inner(self)?;
        self.expect_token(&Token::RParen)?;
        Ok(parsed)
    }

    /// `(a, b)` or `()`.
    pub fn bracketed_list<T>(&mut self, one: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        self.in_brackets(|c| {
            if c.is_at(&Token::RParen) {
                Ok(Vec::new())
            } else {
                c.list(one)
            }
        })
    }

    /// `a` or `(a, b)`.
    pub fn one_or_list<T>(&mut self, mut one: impl FnMut(&mut Self) -> Parse<T>) -> Parse<Vec<T>> {
        if self.is_at(&Token::LParen) {
            self.bracketed_list(one)
        } else {
            Ok(vec![one(self)?])
        }
    }

    /// A word, or a string where an engine takes one as a name.
    pub fn name(&mut self) -> Parse<Name> {
        let name = match self.peek(0) {
            Token::Word(word) => Name::new(&word.value),
            other => match text_of(other) {
                Some(text) => text.to_lowercase().into(),
                None => return self.expected("a name"),
            },
        };
        self.advance(1);
        Ok(name)
    }

    pub fn path(&mut self) -> Parse<Path> {
        let start = self.span();
        if words::is_reserved(self.word(0)) {
            return self.expected("a name");
        }
        let mut path = Path::default();
        path.parts.push(self.name()?);
        while self.is_at(&Token::Period) && *self.peek(1) != Token::Mul {
            // T-SQL and Snowflake leave the schema out of `db..table`.
            self.advance(if *self.peek(1) == Token::Period { 2 } else { 1 });
            path.parts.push(self.name()?);
        }
        path.span = self.since(start);
        Ok(path)
    }

    /// A table's name, where one pair of backticks may hold all of `db.table`.
    pub fn table_name(&mut self) -> Parse<Path> {
        if self.word(0) == "identifier" && *self.peek(1) == Token::LParen {
            self.advance(1);
            return self.in_brackets(Self::table_name);
        }
        // BigQuery's projects have hyphens.
        while self.dialect == Dialect::BigQuery && *self.peek(1) == Token::Minus {
            self.advance(2);
            if matches!(self.peek(0), Token::Number(number, _) if number.ends_with('.')) {
                self.advance(1);
            }
        }
        let mut path = self.path()?;
        if path
            .parts
            .iter()
            .any(|part| part.contains('.') && !part.contains(['/', '$']))
        {
            path.parts = path
                .parts
                .iter()
                .flat_map(|part| part.split('.').map(Name::new))
                .collect();
        }
        Ok(path)
    }

    /// A string, joined with those that follow it.
    pub fn text(&mut self) -> Parse<String> {
        let mut text = String::new();
        let start = self.index();
        while let Some(part) = text_of(self.peek(0)) {
            text.push_str(part);
            self.advance(1);
        }
        if self.index() == start {
            self.expected("a string")
        } else {
            Ok(text)
        }
    }

    pub fn is_at_text(&self, ahead: usize) -> bool {
        text_of(self.peek(ahead)).is_some()
    }

    /// Runs one of sqlparser's parsers that gives a whole expression.
    pub fn with_sqlparser<T>(
        &mut self,
        parse: impl FnOnce(&mut Parser<'p>) -> Parse<T>,
    ) -> Parse<T> {
        let outer = self.hooks.operators.replace(0);
        let parsed = parse(self.parser);
        self.hooks.operators.set(outer);
        parsed
    }

    pub fn expr(&mut self) -> Parse<Expr> {
        let parsed = self.with_sqlparser(Parser::parse_expr)?;
        super::lower::Lowering::new(self.hooks).expr(&parsed)
    }

    pub fn value(&mut self) -> Parse<Item> {
        let start = self.span();
        let expr = self.expr()?;
        Ok(Item::value(expr, self.since(start)))
    }

    pub fn starts_clause(&self, ahead: usize) -> bool {
        words::starts_clause(self.word(ahead), self.word(ahead + 1), self.dialect)
    }

    /// `AS name`, or a bare word that can't be the start of what follows.
    pub fn alias(&mut self) -> Parse<Option<Name>> {
        if self.word(0) == "as"
            && (self.word(1) != "of" || self.word(2) == "from" || *self.peek(2) == Token::Comma)
            && *self.peek(1) != Token::LParen
        {
            self.advance(1);
            return if matches!(self.word(0), "from" | "select") {
                self.expected("an alias")
            } else {
                self.name().map(Some)
            };
        }
        let word = self.word(0);
        let ends_here = || {
            matches!(self.peek(1), Token::Comma | Token::RParen | Token::EOF)
                || matches!(self.word(1), "from" | "on" | "where") && word != "delete"
        };
        let is_alias = matches!(self.peek(0), Token::Word(_))
            && !words::is_reserved(word)
            && (!self.starts_clause(0) || ends_here());
        if is_alias {
            self.name().map(Some)
        } else {
            Ok(None)
        }
    }
}
