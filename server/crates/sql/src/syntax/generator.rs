//! Lateral views and table functions.

use catchment_model::Name;
use sqlparser::tokenizer::Token;

use super::ast::{Alias, Call, Expr, Factor, Generator, Join, Source};
use super::cursor::{Cursor, Parse};
use super::words;
use crate::problem::Span;

impl Cursor<'_, '_> {
    pub fn lateral_view(&mut self) -> Parse<Join> {
        self.advance(1);
        self.expect("view")?;
        self.eat("outer");
        let generator = self.generator()?;
        let mut alias = Alias {
            name: if self.word(0) == "as" {
                None
            } else {
                self.alias()?
            },
            columns: Vec::new(),
        };
        let has_names = self.eat("as")
            || matches!(self.peek(0), Token::Word(_))
                && !words::is_reserved(self.word(0))
                && !self.starts_clause(0)
                && !matches!(self.word(0), "map" | "reduce");
        if has_names {
            alias.columns = self.one_or_list(Self::name)?;
            // A comma may also start the next table: `AS k, v` but `AS k, other t`.
            while self.is_at(&Token::Comma) && self.is_at_last_word_of_alias(1) {
                self.advance(1);
                alias.columns.push(self.name()?);
            }
        }
        Ok(Join::cross(Factor {
            source: Source::Generator(Box::new(generator)),
            alias,
        }))
    }

    fn is_at_last_word_of_alias(&self, ahead: usize) -> bool {
        let next = self.word(ahead + 1);
        matches!(self.peek(ahead), Token::Word(_))
            && match self.peek(ahead + 1) {
                Token::Period | Token::LParen => false,
                Token::Word(_) => {
                    next != "as"
                        && (words::is_reserved(next)
                            || self.starts_clause(ahead + 1)
                            || matches!(next, "map" | "reduce"))
                }
                _ => true,
            }
    }

    /// One array of ClickHouse's `ARRAY JOIN`. Without an alias its column stands for its elements.
    pub fn array_join(&mut self) -> Parse<Option<Join>> {
        let source = self.elements()?;
        Ok(self.alias()?.map(|name| {
            Join::cross(Factor {
                source,
                alias: Alias {
                    name: Some(name),
                    columns: Vec::new(),
                },
            })
        }))
    }

    /// The rows of an array.
    pub fn elements(&mut self) -> Parse<Source> {
        let start = self.span();
        let call = Call {
            name: "unnest".into(),
            arguments: vec![self.expr()?],
            ..Call::default()
        };
        Ok(Source::Generator(Box::new(Generator::new(
            call,
            self.since(start),
        ))))
    }

    pub fn table_function(&mut self) -> Parse<Source> {
        if let Some(source) = self.function_of_table()? {
            return Ok(source);
        }
        let mut generator = self.generator()?;
        if self.eat_all(&["with", "ordinality"]) {
            generator.ordinal = Some("ordinality".into());
        } else if generator.call.name == "openjson" && self.eat("with") {
            generator.declared = self.declared_columns()?;
        }
        Ok(Source::Generator(Box::new(generator)))
    }

    fn generator(&mut self) -> Parse<Generator> {
        let start = self.span();
        if matches!(self.word(0), "json_table" | "xmltable") {
            return self.document_table(start);
        }
        match self.expr()? {
            Expr::Call(call) => Ok(Generator::new(*call, self.since(start))),
            _ => self.expected("a table function"),
        }
    }

    /// `JSON_TABLE(document, path COLUMNS (…))` and `XMLTABLE(path PASSING document COLUMNS …)`.
    fn document_table(&mut self, start: Span) -> Parse<Generator> {
        let mut call = Call {
            name: self.name()?,
            ..Call::default()
        };
        let declared = self.in_brackets(|c| {
            if call.name == "xmltable" {
                c.skip_until(|c| c.word(0) == "passing");
                c.expect("passing")?;
            }
            call.arguments.push(c.expr()?);
            c.skip_until(|c| c.word(0) == "columns");
            c.expect("columns")?;
            let declared = c.declared_columns()?;
            c.skip_until(|_| false);
            Ok(declared)
        })?;
        Ok(Generator {
            declared,
            ..Generator::new(call, self.since(start))
        })
    }

    fn declared_columns(&mut self) -> Parse<Vec<Name>> {
        let column = |c: &mut Self| {
            if c.eat("nested") {
                c.skip_until(|c| c.word(0) == "columns");
                c.expect("columns")?;
                return if c.is_at(&Token::LParen) {
                    c.declared_columns()
                } else {
                    c.expected("`(`")
                };
            }
            let name = c.name()?;
            c.skip_until(|c| c.is_at(&Token::Comma));
            Ok(vec![name])
        };
        let columns = if self.is_at(&Token::LParen) {
            self.bracketed_list(column)?
        } else {
            self.list(column)?
        };
        Ok(columns.concat())
    }
}
