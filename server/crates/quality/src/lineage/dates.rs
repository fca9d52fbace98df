//! The day that a partition's value stands for: `date_add('${date}', -29)` and the like.

use jiff::civil::{Date, Weekday};
use jiff::{Span, ToSpan};
use sqlparser::ast::{
    BinaryOperator, Expr, FunctionArg, FunctionArgExpr, FunctionArguments, Value,
};
use sqlparser::dialect::{Dialect, MySqlDialect, PostgreSqlDialect};
use sqlparser::parser::Parser;
use sqlparser::tokenizer::{Token, Tokenizer};

use crate::template;

const MAX_BYTES: usize = 4096;
/// The parser bounds brackets, but not a chain such as `1 + 1 + …`, which is as deep as it is long.
const MAX_WORDS_AND_SIGNS: usize = 100;

#[derive(Clone, Debug)]
pub struct Day {
    pub base: Base,
    moves: Vec<Move>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Base {
    /// The day for which the job runs.
    Run,
    /// A variable of the job's own, such as `${do_date}`.
    Variable(String),
    Fixed(Date),
}

#[derive(Clone, Copy, Debug)]
enum Move {
    By(Span),
    StartOfWeek,
    /// Of a month, a quarter or a year.
    StartOfMonths(i8),
    EndOfMonth,
    Next(Weekday),
}

impl Day {
    /// The days of a value or a bracketed list. None if any is not a day, or can't be worked out.
    pub fn parse(sql: &str) -> Option<Vec<Self>> {
        let quoted = with_quoted_variables(Some(sql).filter(|sql| sql.len() <= MAX_BYTES)?)?;
        // One takes text in double quotes, and the other `INTERVAL '1 day'`.
        match expression(&quoted, &MySqlDialect {})
            .or_else(|| expression(&quoted, &PostgreSqlDialect {}))?
        {
            Expr::Tuple(members) => members.iter().map(day).collect(),
            value => Some(vec![day(&value)?]),
        }
    }

    pub fn on(&self, run: Date) -> Option<Date> {
        let base = match self.base {
            Base::Run => run,
            Base::Fixed(date) => date,
            Base::Variable(_) => return None,
        };
        self.moves.iter().try_fold(base, |date, step| match *step {
            Move::By(span) => date.checked_add(span).ok(),
            Move::StartOfWeek => date
                .checked_sub(date.weekday().to_monday_zero_offset().days())
                .ok(),
            Move::StartOfMonths(count) => {
                Date::new(date.year(), (date.month() - 1) / count * count + 1, 1).ok()
            }
            Move::EndOfMonth => Some(date.last_of_month()),
            Move::Next(weekday) => date.nth_weekday(1, weekday).ok(),
        })
    }

    /// Whether it is always as many days from its base.
    pub fn is_shift(&self) -> bool {
        let is_days = |step: &Move| matches!(step, Move::By(span) if span.get_months() == 0 && span.get_years() == 0);
        self.moves.iter().all(is_days)
    }

    /// Puts in place of its base the day that is `days` after the run's.
    pub fn rebase(&mut self, days: i32) {
        self.base = Base::Run;
        self.moves
            .splice(0..0, Span::new().try_days(days).ok().map(Move::By));
    }

    fn then(mut self, step: Move) -> Option<Self> {
        self.moves.push(step);
        Some(self)
    }
}

fn expression(sql: &str, dialect: &dyn Dialect) -> Option<Expr> {
    use Token::{
        Comma, DoubleQuotedString, LParen, Number, RParen, SingleQuotedString, Whitespace,
    };
    let tokens = Tokenizer::new(dialect, sql).tokenize().ok()?;
    let is_word_or_sign = |token: &&Token| {
        !matches!(
            token,
            Whitespace(_)
                | Comma
                | LParen
                | RParen
                | Number(..)
                | SingleQuotedString(_)
                | DoubleQuotedString(_)
        )
    };
    if tokens.iter().filter(is_word_or_sign).count() > MAX_WORDS_AND_SIGNS {
        return None;
    }
    Parser::new(dialect).with_tokens(tokens).parse_expr().ok()
}

/// A partition of numbers takes `${date}` without quotes.
fn with_quoted_variables(sql: &str) -> Option<String> {
    let mut pieces = sql.split("${");
    let mut quoted = pieces.next()?.to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}')?;
        let quote = if quoted.matches(['\'', '"']).count() % 2 == 1 {
            ""
        } else {
            "'"
        };
        quoted += &format!("{quote}${{{name}}}{quote}{rest}");
    }
    Some(quoted)
}

fn day(expr: &Expr) -> Option<Day> {
    match expr {
        Expr::Nested(inner) | Expr::Cast { expr: inner, .. } => day(inner),
        Expr::Value(_) | Expr::TypedString(_) => written_day(&text(expr)?),
        Expr::BinaryOp { left, op, right } => match op {
            BinaryOperator::Plus => day(left)?.then(Move::By(span(right)?)),
            BinaryOperator::Minus => day(left)?.then(Move::By(-span(right)?)),
            _ => None,
        },
        Expr::Function(function) => {
            let FunctionArguments::List(list) = &function.args else {
                return None;
            };
            let arguments = list.args.iter().map(|argument| match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(expr)) => Some(expr),
                _ => None,
            });
            let arguments: Vec<_> = arguments.collect::<Option<_>>()?;
            call(&function.name.to_string().to_lowercase(), &arguments)
        }
        _ => None,
    }
}

fn call(name: &str, arguments: &[&Expr]) -> Option<Day> {
    match (name, arguments) {
        ("date_add" | "adddate" | "days_add" | "dateadd", [date, by]) => {
            day(date)?.then(Move::By(span(by)?))
        }
        ("date_sub" | "subdate" | "days_sub", [date, by]) => day(date)?.then(Move::By(-span(by)?)),
        ("date_add" | "dateadd", [unit, count, date]) => {
            let unit = text(unit).unwrap_or_else(|| unit.to_string());
            day(date)?.then(Move::By(span_of(number(count)?, &unit)?))
        }
        ("add_months", [date, count]) => {
            day(date)?.then(Move::By(span_of(number(count)?, "month")?))
        }
        ("last_day" | "last_day_of_month", [date]) => day(date)?.then(Move::EndOfMonth),
        ("next_day", [date, name]) => {
            let name = text(name)?.to_lowercase();
            let at = ["mo", "tu", "we", "th", "fr", "sa", "su"]
                .iter()
                .position(|d| name.starts_with(d))?;
            day(date)?.then(Move::Next(Weekday::from_monday_zero_offset(at as i8).ok()?))
        }
        ("trunc", [date, unit]) | ("date_trunc", [unit, date]) => {
            day(date)?.then(match text(unit)?.to_lowercase().as_str() {
                "day" | "dd" => Move::By(Span::new()),
                "week" => Move::StartOfWeek,
                "month" | "mon" | "mm" => Move::StartOfMonths(1),
                "quarter" | "q" => Move::StartOfMonths(3),
                "year" | "yyyy" | "yy" => Move::StartOfMonths(12),
                _ => return None,
            })
        }
        ("date" | "to_date" | "unix_timestamp" | "date_parse" | "str_to_date", [date, ..]) => {
            day(date)
        }
        ("date_format" | "to_char" | "format_datetime" | "from_unixtime", [date, format]) => {
            match text(format)?.to_lowercase() {
                format if format.ends_with("dd") || format.ends_with("%d") => day(date),
                format if format.ends_with("01") => day(date)?.then(Move::StartOfMonths(1)),
                _ => None,
            }
        }
        ("replace" | "regexp_replace", [date, dash, ..]) if text(dash)? == "-" => day(date),
        _ => None,
    }
}

fn written_day(text: &str) -> Option<Day> {
    let Some(variable) = text.strip_prefix("${") else {
        // `9999-12-31` names the current rows, and no day.
        let date: Date = text
            .parse()
            .ok()
            .filter(|date: &Date| (1971..3000).contains(&date.year()))?;
        return Some(Day {
            base: Base::Fixed(date),
            moves: Vec::new(),
        });
    };
    let name = variable
        .strip_suffix('}')
        .filter(|name| !name.contains('}'))?;
    if let Some(shifts) = name.strip_prefix("date").and_then(template::shifts) {
        return Some(Day {
            base: Base::Run,
            moves: shifts.into_iter().map(Move::By).collect(),
        });
    }
    let name = name.to_lowercase();
    let is_day = |word: &str| {
        ["dt", "ds"].contains(&word) || word.ends_with("date") || word.ends_with("day")
    };
    let is_a_day = name.split(|c: char| !c.is_alphabetic()).any(is_day);
    is_a_day.then(|| Day {
        base: Base::Variable(name),
        moves: Vec::new(),
    })
}

fn text(expr: &Expr) -> Option<String> {
    let value = match expr {
        Expr::Value(value) => &value.value,
        Expr::TypedString(typed) => &typed.value.value,
        _ => return None,
    };
    match value {
        Value::Number(digits, _) => Some(digits.clone()),
        other => other.clone().into_string(),
    }
}

fn number(expr: &Expr) -> Option<i64> {
    expr.to_string()
        .replace(['\'', ' ', '(', ')'], "")
        .parse()
        .ok()
}

/// A number of days, or an interval.
fn span(expr: &Expr) -> Option<Span> {
    let Expr::Interval(_) = expr else {
        return span_of(number(expr)?, "day");
    };
    let words = expr.to_string().replace('\'', "");
    match words.split_whitespace().collect::<Vec<_>>()[..] {
        [_, count, unit] => span_of(count.parse().ok()?, unit),
        _ => None,
    }
}

fn span_of(count: i64, unit: &str) -> Option<Span> {
    match unit.to_lowercase().trim_end_matches('s') {
        "day" => Span::new().try_days(count).ok(),
        "week" => Span::new().try_days(count.checked_mul(7)?).ok(),
        "month" => Span::new().try_months(count).ok(),
        "year" => Span::new().try_years(count).ok(),
        _ => None,
    }
}
