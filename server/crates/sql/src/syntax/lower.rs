//! sqlparser's expressions to ours. Every variant is spelled out, so an upgrade that adds one
//! does not compile until it has been thought about.

use catchment_model::{Name, PartitionFilter};
use sqlparser::ast::{
    self as sql, AccessExpr, BinaryOperator as Op, InTarget, JsonPathElem, Subscript, Value,
};

use super::ast::{Call, Expr, Item, ItemKind, Path, Query, Source};
use super::cursor::Parse;
use super::hooks::{Hooks, spelled};
use super::tokens::span_of;
use crate::problem::Span;
use crate::{Dialect, limits};

pub struct Lowering<'a> {
    pub hooks: &'a Hooks,
    depth: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(hooks: &'a Hooks) -> Self {
        Self { hooks, depth: 0 }
    }

    pub fn expr(&mut self, expr: &sql::Expr) -> Parse<Expr> {
        self.check_depth(1)?;
        self.depth += 1;
        let lowered = self.variant(expr);
        self.depth -= 1;
        lowered
    }

    fn check_depth(&self, more: usize) -> Parse<()> {
        if self.depth + more > limits::EXPRESSION_DEPTH {
            return Err(self
                .hooks
                .refuse(limits::EXPRESSION_DEPTH, "nested expressions"));
        }
        Ok(())
    }

    pub fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e sql::Expr>) -> Parse<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn operation<'e>(&mut self, operands: impl IntoIterator<Item = &'e sql::Expr>) -> Parse<Expr> {
        let mut operands = self.all(operands)?;
        operands.retain(|operand| !is_literal(operand));
        Ok(if operands.is_empty() {
            Expr::Constant
        } else {
            Expr::Operation(operands)
        })
    }

    pub fn plain_call<'e>(
        &mut self,
        name: &str,
        arguments: impl IntoIterator<Item = &'e sql::Expr>,
    ) -> Parse<Expr> {
        Ok(Expr::Call(Box::new(Call {
            name: name.into(),
            arguments: self.all(arguments)?,
            ..Call::default()
        })))
    }

    fn variant(&mut self, expr: &sql::Expr) -> Parse<Expr> {
        use sql::Expr as E;
        match expr {
            E::Identifier(name) => Ok(self
                .hooks
                .take(name)
                .unwrap_or_else(|| Expr::Column(path([name])))),
            E::CompoundIdentifier(names) => Ok(Expr::Column(path(names))),
            E::CompoundFieldAccess { root, access_chain } => self.accesses(root, access_chain),
            E::JsonAccess { value, path } => self.json_access(value, &path.path),
            E::Value(sql::ValueWithSpan {
                value: Value::Placeholder(number),
                span,
            }) if self.hooks.dialect == Dialect::Snowflake && number.starts_with('$') => Ok(
                Expr::Column(path([&sql::Ident::with_span(*span, number.to_lowercase())])),
            ),
            E::Named { expr, name } if self.hooks.dialect == Dialect::ClickHouse => {
                // There an alias inside an expression holds for the whole select.
                let kind = ItemKind::Value(self.expr(expr)?, Some(Name::new(&name.value)));
                self.hooks.inner_aliases.borrow_mut().push(Item {
                    kind,
                    span: span_of(name.span),
                });
                Ok(Expr::Column(path([name])))
            }
            E::Value(value) => Ok(literal(&value.value)),
            E::TypedString(_) => Ok(Expr::Constant),
            E::Function(function) => self.function(function),
            E::BinaryOp { left, op, right } => self.binary(expr, left, op, right),
            E::UnaryOp { op, expr } => match (op, self.expr(expr)?) {
                (sql::UnaryOperator::Minus, Expr::Integer(n)) => Ok(Expr::Integer(-n)),
                (_, operand) => Ok(Expr::Operation(vec![operand])),
            },
            E::Nested(expr)
            | E::OuterJoin(expr)
            | E::Prior(expr)
            | E::Named { expr, .. }
            | E::Collate { expr, .. } => self.expr(expr),
            E::Cast {
                expr, data_type, ..
            } => {
                let mut value = self.expr(expr)?;
                if let Expr::Call(row) = &mut value {
                    name_fields(row, data_type);
                }
                Ok(Expr::Cast(Box::new(value)))
            }
            E::Convert { expr, styles, .. }
                if styles.iter().all(|style| matches!(style, E::Value(_))) =>
            {
                Ok(Expr::Cast(Box::new(self.expr(expr)?)))
            }
            E::Convert { expr, styles, .. } => self.operation([&**expr].into_iter().chain(styles)),
            E::Case {
                operand,
                conditions,
                else_result,
                ..
            } => Ok(Expr::Case {
                conditions: self.all(
                    operand
                        .as_deref()
                        .into_iter()
                        .chain(conditions.iter().map(|when| &when.condition)),
                )?,
                results: self.all(
                    conditions
                        .iter()
                        .map(|when| &when.result)
                        .chain(else_result.as_deref()),
                )?,
            }),
            E::In {
                expr,
                target,
                negated,
                ..
            } => self.membership(expr, target, *negated),
            E::Between {
                expr,
                negated: false,
                low,
                high,
            } => self.comparison(expr, &[(">=", low), ("<=", high)]),
            E::Between {
                expr, low, high, ..
            } => self.operation([&**expr, low, high]),
            E::Like {
                negated: false,
                expr,
                pattern,
                escape_char,
                ..
            } if matches!(escape_char.as_deref(), None | Some(E::Value(_))) => {
                self.comparison(expr, &[("like", pattern)])
            }
            E::Like {
                expr,
                pattern,
                escape_char,
                ..
            }
            | E::ILike {
                expr,
                pattern,
                escape_char,
                ..
            }
            | E::SimilarTo {
                expr,
                pattern,
                escape_char,
                ..
            } => self.operation(
                [expr, pattern]
                    .into_iter()
                    .chain(escape_char)
                    .map(Box::as_ref),
            ),
            E::RLike {
                expr: left,
                pattern: right,
                ..
            }
            | E::IsDistinctFrom(left, right)
            | E::IsNotDistinctFrom(left, right)
            | E::AnyOp { left, right, .. }
            | E::AllOp { left, right, .. }
            | E::AtTimeZone {
                timestamp: left,
                time_zone: right,
            }
            | E::Position {
                expr: left,
                r#in: right,
            }
            | E::MemberOf(sql::MemberOf {
                value: left,
                array: right,
            }) => self.operation([&**left, right]),
            E::IsFalse(expr)
            | E::IsNotFalse(expr)
            | E::IsTrue(expr)
            | E::IsNotTrue(expr)
            | E::IsNull(expr)
            | E::IsNotNull(expr)
            | E::IsUnknown(expr)
            | E::IsNotUnknown(expr)
            | E::IsJson { expr, .. }
            | E::IsNormalized { expr, .. }
            | E::Extract { expr, .. }
            | E::Ceil { expr, .. }
            | E::Floor { expr, .. }
            | E::Prefixed { value: expr, .. }
            | E::Interval(sql::Interval { value: expr, .. }) => self.operation([&**expr]),
            E::Substring {
                expr,
                substring_from,
                substring_for,
                ..
            } => self.plain_call(
                "substr",
                [
                    Some(&**expr),
                    substring_from.as_deref(),
                    substring_for.as_deref(),
                ]
                .into_iter()
                .flatten(),
            ),
            E::Overlay {
                expr,
                overlay_what,
                overlay_from,
                overlay_for,
            } => self.plain_call(
                "overlay",
                [&**expr, overlay_what, overlay_from]
                    .into_iter()
                    .chain(overlay_for.as_deref()),
            ),
            E::Trim {
                expr,
                trim_what,
                trim_characters,
                ..
            } => self.operation(
                [&**expr]
                    .into_iter()
                    .chain(trim_what.as_deref())
                    .chain(trim_characters.iter().flatten()),
            ),
            E::Tuple(members) => Ok(Expr::Tuple(self.all(members)?)),
            E::GroupingSets(sets) | E::Cube(sets) | E::Rollup(sets) => {
                self.operation(sets.iter().flatten())
            }
            E::Array(array) => self.plain_call("array", &array.elem),
            E::Map(map) => self.plain_call(
                "map",
                map.entries
                    .iter()
                    .flat_map(|entry| [&*entry.key, &entry.value]),
            ),
            E::Dictionary(fields) => {
                self.structure(fields.iter().map(|field| (Some(&field.key), &*field.value)))
            }
            E::Struct { values, fields } => {
                let declared =
                    |at: usize| fields.get(at).and_then(|field| field.field_name.as_ref());
                self.structure(
                    values
                        .iter()
                        .enumerate()
                        .map(|(at, value)| (declared(at), value)),
                )
            }
            E::Lambda(lambda) => {
                let parameters = lambda
                    .params
                    .iter()
                    .map(|parameter| Name::new(&parameter.name.value));
                Ok(Expr::Lambda(
                    parameters.collect(),
                    Box::new(self.expr(&lambda.body)?),
                ))
            }
            E::MatchAgainst { columns, .. } => Ok(Expr::Operation(
                columns
                    .iter()
                    .map(|name| Expr::Column(object_path(name)))
                    .collect(),
            )),
            E::Wildcard(_) => Ok(Expr::Star(Path::default())),
            E::QualifiedWildcard(name, _) => Ok(Expr::Star(object_path(name))),
            E::Exists { .. } | E::Subquery(_) => unread_subquery(),
        }
    }

    fn binary(
        &mut self,
        whole: &sql::Expr,
        left: &sql::Expr,
        op: &Op,
        right: &sql::Expr,
    ) -> Parse<Expr> {
        let (operator, reversed) = match op {
            Op::Eq | Op::Spaceship => ("=", "="),
            Op::NotEq => ("<>", "<>"),
            Op::Lt => ("<", ">"),
            Op::LtEq => ("<=", ">="),
            Op::Gt => (">", "<"),
            Op::GtEq => (">=", "<="),
            Op::And => return Ok(Expr::And(self.all(chain(whole, |next| next == op))?)),
            Op::Or => return Ok(Expr::Or(self.all(chain(whole, |next| next == op))?)),
            Op::StringConcat => return self.plain_call("concat", chain(whole, |next| next == op)),
            Op::Arrow | Op::LongArrow => return self.plain_call("json_extract", [left, right]),
            _ => return self.operation(chain(whole, |next| next == op || is_arithmetic(next))),
        };
        match (is_name(left), is_name(right)) {
            (true, true) if operator == "=" => {
                Ok(Expr::Equal(Box::new([self.expr(left)?, self.expr(right)?])))
            }
            (false, true) => self.comparison(right, &[(reversed, left)]),
            _ => self.comparison(left, &[(operator, right)]),
        }
    }

    /// Keeps the text of what a column is held against, in case it is a partition column.
    fn comparison(
        &mut self,
        subject: &sql::Expr,
        bounds: &[(&'static str, &sql::Expr)],
    ) -> Parse<Expr> {
        let mut operands = self.all(bounds.iter().map(|bound| bound.1))?;
        match self.expr(subject)? {
            Expr::Column(column) if operands.iter().all(is_constant) => {
                let filters = bounds
                    .iter()
                    .map(|(operator, value)| filter(&column, operator, spelled(value)))
                    .collect();
                Ok(Expr::Bound(column, filters))
            }
            subject => {
                operands.push(subject);
                Ok(Expr::Operation(operands))
            }
        }
    }

    fn membership(
        &mut self,
        subject: &sql::Expr,
        target: &InTarget,
        is_negated: bool,
    ) -> Parse<Expr> {
        let mut operands = match target {
            InTarget::List(members) => self.all(members)?,
            InTarget::Unnest(array) => vec![self.expr(array)?],
            InTarget::Table { name, .. } => {
                let table = object_path(name);
                let span = table.span;
                vec![Expr::Subquery(Box::new(Query::all_of(
                    Source::Table(table),
                    span,
                )))]
            }
            InTarget::Subquery(_) => return unread_subquery(),
        };
        match (self.expr(subject)?, target) {
            (Expr::Column(column), InTarget::List(members))
                if !is_negated && operands.iter().all(is_constant) =>
            {
                let members: Vec<String> = members.iter().map(spelled).collect();
                let filters = vec![filter(&column, "in", format!("({})", members.join(", ")))];
                Ok(Expr::Bound(column, filters))
            }
            (subject, _) => {
                operands.push(subject);
                Ok(Expr::Operation(operands))
            }
        }
    }

    fn accesses(&mut self, root: &sql::Expr, accesses: &[AccessExpr]) -> Parse<Expr> {
        self.check_depth(accesses.len())?;
        self.depth += accesses.len();
        let accessed = self.expr(root).and_then(|root| {
            accesses
                .iter()
                .try_fold(root, |base, access| self.access(base, access))
        });
        self.depth -= accesses.len();
        accessed
    }

    fn access(&mut self, base: Expr, access: &AccessExpr) -> Parse<Expr> {
        Ok(match (base, access) {
            (Expr::Column(mut column), AccessExpr::Dot(sql::Expr::Identifier(name))) => {
                column.parts.push(Name::new(&name.value));
                Expr::Column(column)
            }
            (base, AccessExpr::Dot(sql::Expr::Identifier(name))) => field(base, &name.value),
            (base, AccessExpr::Dot(sql::Expr::Value(position))) => {
                field(base, &position.to_string())
            }
            (base, AccessExpr::Dot(other)) => Expr::Operation(vec![base, self.expr(other)?]),
            (base, AccessExpr::Subscript(Subscript::Index { index })) => {
                self.element(base, index)?
            }
            (
                base,
                AccessExpr::Subscript(Subscript::Slice {
                    lower_bound,
                    upper_bound,
                    stride,
                }),
            ) => {
                let bounds =
                    self.operation([lower_bound, upper_bound, stride].into_iter().flatten())?;
                Expr::Operation(vec![base, bounds])
            }
        })
    }

    fn element(&mut self, base: Expr, index: &sql::Expr) -> Parse<Expr> {
        Ok(Expr::Element(Box::new(base), Box::new(self.expr(index)?)))
    }

    fn json_access(&mut self, value: &sql::Expr, path: &[JsonPathElem]) -> Parse<Expr> {
        self.check_depth(path.len())?;
        let root = self.expr(value)?;
        path.iter().try_fold(root, |base, step| match step {
            JsonPathElem::Dot { key, .. } => Ok(field(base, key)),
            JsonPathElem::Bracket { key } | JsonPathElem::ColonBracket { key } => {
                self.element(base, key)
            }
        })
    }
}

/// The operands of `a + b - c …`, without recursion: such chains are long in generated SQL.
fn chain(mut expr: &sql::Expr, continues: impl Fn(&Op) -> bool) -> Vec<&sql::Expr> {
    let mut operands = Vec::new();
    while let sql::Expr::BinaryOp { left, op, right } = expr
        && continues(op)
    {
        operands.push(&**right);
        expr = left;
    }
    operands.push(expr);
    operands.reverse();
    operands
}

/// A cast names the fields of a row by their position.
fn name_fields(row: &mut Call, data_type: &sql::DataType) {
    if matches!(&*row.name, "row" | "struct" | "tuple") {
        let data_type = data_type.to_string();
        let fields = crate::types::fields(&data_type).into_iter();
        row.argument_names = fields.map(|(name, _)| Some(name.into())).collect();
    }
}

fn is_arithmetic(op: &Op) -> bool {
    matches!(
        op,
        Op::Plus | Op::Minus | Op::Multiply | Op::Divide | Op::Modulo
    )
}

fn is_name(expr: &sql::Expr) -> bool {
    match expr {
        sql::Expr::Identifier(name) => !is_constant_word(&name.value),
        sql::Expr::CompoundIdentifier(_) => true,
        _ => false,
    }
}

fn is_constant_word(word: &str) -> bool {
    word.starts_with("${") || matches!(word, "current_date" | "current_timestamp")
}

fn is_literal(expr: &Expr) -> bool {
    matches!(expr, Expr::Constant | Expr::Integer(_) | Expr::Text(_))
}

pub fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Column(column) => matches!(&column.parts[..], [word] if is_constant_word(word)),
        Expr::Cast(inner) => is_constant(inner),
        Expr::Call(call) => {
            let operands = [&call.arguments, &call.conditions, &call.order_by];
            call.window.is_none() && operands.into_iter().flatten().all(is_constant)
        }
        Expr::Operation(operands) => operands.iter().all(is_constant),
        other => is_literal(other),
    }
}

fn literal(value: &Value) -> Expr {
    match value {
        Value::Number(digits, _) => digits.parse().map_or(Expr::Constant, Expr::Integer),
        Value::SingleQuotedString(text)
        | Value::DoubleQuotedString(text)
        | Value::NationalStringLiteral(text)
        | Value::SingleQuotedRawStringLiteral(text) => Expr::Text(Name::new(text)),
        _ => Expr::Constant,
    }
}

fn filter(column: &Path, operator: &str, value: String) -> PartitionFilter {
    PartitionFilter {
        column: column.last(),
        operator: operator.into(),
        value: Some(value),
    }
}

fn field(base: Expr, name: &str) -> Expr {
    Expr::Field(Box::new(base), format!(".{name}").into())
}

fn path<'n>(names: impl IntoIterator<Item = &'n sql::Ident>) -> Path {
    let mut path = Path::default();
    for name in names {
        let span: Span = span_of(name.span);
        path.span = if path.parts.is_empty() {
            span
        } else {
            path.span.to(span)
        };
        path.parts.push(Name::new(&name.value));
    }
    path
}

pub fn object_path(name: &sql::ObjectName) -> Path {
    path(name.0.iter().filter_map(sql::ObjectNamePart::as_ident))
}

/// Subqueries come to our hook. One that sqlparser took itself must not pass for a constant.
pub fn unread_subquery<T>() -> Parse<T> {
    Err(sqlparser::parser::ParserError::ParserError(
        "a subquery in a place where none is read".into(),
    ))
}
