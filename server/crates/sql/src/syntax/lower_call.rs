//! sqlparser's function calls and windows to ours.

use catchment_model::Name;
use sqlparser::ast::{
    self as sql, FunctionArg, FunctionArgExpr, FunctionArgumentClause as Clause, FunctionArguments,
    WindowFrameBound as Bound, WindowType,
};

use super::ast::{Call, Expr, Path, Window};
use super::cursor::Parse;
use super::lower::{Lowering, is_constant, object_path, unread_subquery};
use super::words;
use crate::Dialect;

/// What an upsert calls the row that it was to insert, unless it gives an alias.
pub const INSERTED_ROW: &str = "excluded";

impl Lowering<'_> {
    pub fn function(&mut self, function: &sql::Function) -> Parse<Expr> {
        let Path { parts, span } = object_path(&function.name);
        let name = match &parts[..] {
            [name] => name.clone(),
            [prefix, name] if matches!(&**prefix, "safe" | "pg_catalog") => name.clone(),
            _ => parts.join(".").into(),
        };
        let mut call = Call {
            name,
            ..Call::default()
        };
        self.arguments(&function.args, &mut call)?;
        self.arguments(&function.parameters, &mut call)?;
        call.conditions
            .extend(self.all(function.filter.as_deref())?);
        let within_group = self.all(function.within_group.iter().map(|key| &key.expr))?;
        if call.name.starts_with("percentile") || call.name == "mode" {
            call.arguments.extend(within_group);
        } else {
            call.order_by.extend(within_group);
        }
        call.window = match &function.over {
            Some(WindowType::WindowSpec(spec)) => Some(self.window(spec)?),
            Some(WindowType::NamedWindow(name)) => Some(Window {
                extends: Some(Name::new(&name.value)),
                keys: Vec::new(),
            }),
            None => None,
        };
        if let ("values", [Expr::Column(column)]) = (&*call.name, &call.arguments[..]) {
            return Ok(Expr::Column(Path {
                parts: [INSERTED_ROW.into(), column.last()].into(),
                span: column.span,
            }));
        }
        if let ("identifier", [Expr::Text(column)]) = (&*call.name, &call.arguments[..]) {
            let parts = column
                .split('.')
                .map(|part| part.trim_matches(['`', '"']).to_lowercase().into());
            return Ok(Expr::Column(Path {
                parts: parts.collect(),
                span,
            }));
        }
        blank_keywords(&mut call, self.hooks.dialect);
        self.hooks
            .calls
            .borrow_mut()
            .push((span, call.name.clone()));
        Ok(Expr::Call(Box::new(call)))
    }

    pub fn window(&mut self, spec: &sql::WindowSpec) -> Parse<Window> {
        let order = spec.order_by.iter().map(|key| &key.expr);
        let mut keys = self.all(spec.partition_by.iter().chain(order))?;
        let frame = spec.window_frame.iter();
        for bound in frame.flat_map(|frame| frame.end_bound.iter().chain([&frame.start_bound])) {
            if let Bound::Preceding(Some(offset)) | Bound::Following(Some(offset)) = bound {
                keys.extend(Some(self.expr(offset)?).filter(|offset| !is_constant(offset)));
            }
        }
        Ok(Window {
            extends: spec.window_name.as_ref().map(|name| Name::new(&name.value)),
            keys,
        })
    }

    pub fn structure<'e>(
        &mut self,
        fields: impl Iterator<Item = (Option<&'e sql::Ident>, &'e sql::Expr)>,
    ) -> Parse<Expr> {
        let mut call = Call {
            name: "struct".into(),
            ..Call::default()
        };
        for (name, value) in fields {
            self.argument(name, value, &mut call)?;
        }
        Ok(Expr::Call(Box::new(call)))
    }

    fn arguments(&mut self, arguments: &FunctionArguments, call: &mut Call) -> Parse<()> {
        let list = match arguments {
            FunctionArguments::None => return Ok(()),
            FunctionArguments::Subquery(_) => return unread_subquery(),
            FunctionArguments::List(list) => list,
        };
        for argument in &list.args {
            let (name, value) = match argument {
                FunctionArg::Named { name, arg, .. } => (Some(name), arg),
                FunctionArg::ExprNamed { arg, .. } | FunctionArg::Unnamed(arg) => (None, arg),
            };
            match value {
                FunctionArgExpr::Expr(value) => self.argument(name, value, call)?,
                FunctionArgExpr::QualifiedWildcard(table) => {
                    call.arguments.push(Expr::Star(object_path(table)))
                }
                FunctionArgExpr::Wildcard | FunctionArgExpr::WildcardWithOptions(_) => {
                    call.arguments.push(Expr::Star(Path::default()))
                }
            }
        }
        for clause in &list.clauses {
            match clause {
                Clause::OrderBy(keys) => call
                    .order_by
                    .extend(self.all(keys.iter().map(|key| &key.expr))?),
                Clause::Where(condition) | Clause::Having(sql::HavingBound(_, condition)) => {
                    call.conditions.push(self.expr(condition)?)
                }
                Clause::IgnoreOrRespectNulls(_)
                | Clause::Limit(_)
                | Clause::OnOverflow(_)
                | Clause::Separator(_)
                | Clause::JsonNullClause(_)
                | Clause::JsonReturningClause(_) => {}
            }
        }
        Ok(())
    }

    fn argument(
        &mut self,
        name: Option<&sql::Ident>,
        value: &sql::Expr,
        call: &mut Call,
    ) -> Parse<()> {
        let alias = match value {
            sql::Expr::Named { name, .. } => Some(name),
            _ => None,
        };
        if let Some(name) = name.or(alias) {
            call.argument_names.resize(call.arguments.len(), None);
            call.argument_names
                .push(Some(name.value.to_lowercase().into()));
        }
        call.arguments.push(self.expr(value)?);
        Ok(())
    }
}

/// In `DATEDIFF(day, a, b)` the first argument is a keyword, even beside a column named `day`.
fn blank_keywords(call: &mut Call, dialect: Dialect) {
    let count = call.arguments.len();
    let is_last = dialect == Dialect::BigQuery;
    let position = match &*call.name {
        "date_diff" | "datetime_diff" | "timestamp_diff" | "time_diff" if is_last => 2,
        "date_trunc" | "datetime_trunc" | "timestamp_trunc" | "time_trunc" if is_last => 1,
        "last_day" => 1,
        "datediff" | "date_diff" | "datediff_big" | "dateadd" | "date_add" | "date_sub"
        | "timeadd" | "timediff" | "timestampdiff" | "timestampadd" | "timestamp_add"
        | "timestamp_diff" | "date_bucket"
            if count >= 3 =>
        {
            0
        }
        "datepart" | "datename" | "datetrunc" | "get_format" => 0,
        "date_part" | "date_trunc" if matches!(dialect, Dialect::Snowflake | Dialect::Postgres) => {
            0
        }
        _ => return,
    };
    let is_keyword = match call.arguments.get(position) {
        Some(Expr::Column(word)) => {
            word.parts.len() == 1
                && (words::is_date_part(&word.parts[0]) || call.name == "get_format")
        }
        Some(Expr::Call(week)) => is_last && week.name == "week",
        _ => false,
    };
    if is_keyword {
        call.arguments[position] = Expr::Constant;
    }
}
