//! What a query in the DSL means.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::condition::{self, Condition, Field, Leaf, Test};
use super::parser::{self, Expr, Item, Query};
use super::{Page, Search, needle, pattern};
use crate::error::{Result, refuse};
use crate::json;
use crate::record::Record;
use crate::types::{Category, Type};
use crate::view::View;

const MAX_GROUPS: usize = 1_000_000;

struct Scope<'q> {
    query: &'q Query,
    /// None if the source is a classification.
    of: Option<Arc<Type>>,
}

impl View<'_> {
    /// The query's own limit and offset come before those of the request.
    pub(crate) fn dsl_search(
        &mut self,
        text: &str,
        offset: Option<i64>,
        limit: Option<i64>,
    ) -> Result<Value> {
        let query = parser::parse(text)?;
        let scope = Scope {
            query: &query,
            of: self.types.of(Category::Entity, &query.source).cloned(),
        };
        let search = self.plan(&scope)?;
        let page = match query.limit {
            Some(_) => Page::new(query.offset, query.limit),
            None => Page::new(query.offset.or(offset), limit),
        };
        let mut fields = Vec::new();
        for (item, _) in &query.select {
            fields.push(match item {
                Item::Value(path) | Item::Aggregate(_, path) => self.field(&scope, path)?,
                Item::Count => Field::plain(Leaf::Entity),
            });
        }
        let mut result = json!({ "queryType": "DSL", "queryText": text, "approximateCount": -1 });
        let is_summary = query
            .select
            .iter()
            .any(|(item, _)| !matches!(item, Item::Value(_)));
        let rows = if is_summary || query.group_by.is_some() && !fields.is_empty() {
            page.of(self.summarize(&scope, &search, &fields)?)
        } else {
            let (mut found, count) = self.search(&search, page)?;
            result["approximateCount"] = count.into();
            if let []
            | [
                Field {
                    leaf: Leaf::Entity, ..
                },
            ] = &fields[..]
            {
                for record in fields
                    .first()
                    .map(|_| std::mem::take(&mut found))
                    .unwrap_or_default()
                {
                    found.extend(self.hop(&record, &fields[0].hops)?);
                }
                if !found.is_empty() {
                    result["entities"] = self.headers(&found, &[])?.into();
                }
                return Ok(result);
            }
            found
                .iter()
                .map(|record| self.row_of(&fields, record))
                .collect::<Result<_>>()?
        };
        let labels = Vec::from_iter(query.select.iter().map(|item| &item.1));
        result["attributes"] = json!({ "name": labels, "values": rows });
        Ok(result)
    }

    fn plan(&self, scope: &Scope) -> Result<Search> {
        let (mut required, mut needles) = (Vec::new(), Vec::new());
        let source = &scope.query.source;
        if scope.of.is_none() {
            if self.types.of(Category::Classification, source).is_none() && !source.starts_with('_')
            {
                refuse!(
                    INVALID_DSL,
                    "{source} is neither an entity type nor a classification"
                );
            }
            required.push(self.condition(
                scope,
                &Expr::Is(Vec::new(), source.clone()),
                &mut needles,
            )?);
        }
        for expr in &scope.query.conditions {
            required.push(self.condition(scope, expr, &mut needles)?);
        }
        let order = scope.query.order_by.as_ref().map(|(path, descends)| {
            let labelled = scope
                .query
                .select
                .iter()
                .find(|(_, label)| [label.clone()] == path[..]);
            let path = match labelled {
                Some((Item::Value(path) | Item::Aggregate(_, path), _)) => path,
                Some((Item::Count, _)) => &Vec::new(),
                None => path,
            };
            Ok::<_, crate::Error>((self.field(scope, path)?, *descends))
        });
        Ok(Search {
            types: scope
                .of
                .as_ref()
                .map_or_else(|| self.types.searchable(), |_| self.types.family(source)),
            condition: Condition::All(required),
            words: None,
            needle: needles
                .into_iter()
                .max_by_key(String::len)
                .unwrap_or_default(),
            order: order.transpose()?,
        })
    }

    /// A path may begin with the source's alias, its name, or that of a type above it.
    fn field(&self, scope: &Scope, path: &[String]) -> Result<Field> {
        let names = Vec::from_iter(path.iter().map(String::as_str));
        let is_source = |name: &str| {
            scope.query.alias.as_deref() == Some(name)
                || scope.of.as_ref().is_some_and(|of| of.is_a(name))
        };
        match names[..] {
            [alias, attribute] if scope.of.is_none() && is_source(alias) => {
                let own = Field::resolve(&self.types, None, &[&scope.query.source, attribute]);
                own.or_else(|_| Field::resolve(&self.types, None, &[attribute]))
            }
            [first, ref rest @ ..] if is_source(first) => {
                Field::resolve(&self.types, scope.of.as_ref(), rest)
            }
            _ => Field::resolve(&self.types, scope.of.as_ref(), &names),
        }
    }

    fn condition(
        &self,
        scope: &Scope,
        expr: &Expr,
        needles: &mut Vec<String>,
    ) -> Result<Condition> {
        let hops = |path: &[String]| match self.field(scope, path)? {
            Field {
                hops,
                leaf: Leaf::Entity,
                ..
            } => Ok(hops),
            _ => refuse!(INVALID_DSL, "{} is no entity", path.join(".")),
        };
        Ok(match expr {
            Expr::All(parts) => Condition::All(
                parts
                    .iter()
                    .map(|part| self.condition(scope, part, needles))
                    .collect::<Result<_>>()?,
            ),
            Expr::Any(parts) => {
                let mut unused = Vec::new();
                let needles = if parts.len() == 1 {
                    needles
                } else {
                    &mut unused
                };
                Condition::Any(
                    parts
                        .iter()
                        .map(|part| self.condition(scope, part, needles))
                        .collect::<Result<_>>()?,
                )
            }
            Expr::Is(path, name) => {
                let always = || Box::new(Condition::All(Vec::new()));
                Condition::Classified(
                    hops(path)?,
                    self.classification_names(name, true)?
                        .map(|names| (names, always())),
                )
            }
            Expr::HasTerm(path, name) => Condition::HasTerm(hops(path)?, name.clone()),
            Expr::Has(path) => Condition::Test(self.field(scope, path)?, Test::IsSet),
            Expr::Compare(path, operator, values) => {
                let field = self.field(scope, path)?;
                if let ([value], "=", []) = (&values[..], *operator, &field.hops[..]) {
                    needles.push(needle(&field.leaf, value));
                }
                let test = match *operator {
                    "like" => Test::Matches(pattern(&like(values), false)?),
                    sign => Test::compare(&field, sign, values.clone())?,
                };
                Condition::Test(field, test)
            }
        })
    }

    fn row_of(&mut self, fields: &[Field], record: &Arc<Record>) -> Result<Vec<Value>> {
        let cell = |mut values: Vec<Value>| {
            if values.len() > 1 {
                values.into()
            } else {
                values.pop().unwrap_or_default()
            }
        };
        fields
            .iter()
            .map(|field| self.values(field, record, None).map(cell))
            .collect()
    }

    /// One row for each group, or one in all. A plain value is that of the group's first entity.
    fn summarize(
        &mut self,
        scope: &Scope,
        search: &Search,
        fields: &[Field],
    ) -> Result<Vec<Vec<Value>>> {
        let select = &scope.query.select;
        let by = scope
            .query
            .group_by
            .as_ref()
            .map(|path| self.field(scope, path))
            .transpose()?;
        if by.is_none()
            && select
                .iter()
                .any(|(item, _)| matches!(item, Item::Value(_)))
        {
            refuse!(
                INVALID_DSL,
                "values can be selected beside count, min, max or sum only with groupby"
            );
        }
        let blank = || {
            Vec::from_iter(
                select
                    .iter()
                    .map(|item| json!((item.0 == Item::Count).then_some(0))),
            )
        };
        let mut groups = BTreeMap::from_iter(
            by.is_none()
                .then(|| (String::new(), (Value::Null, blank()))),
        );
        self.each_match(search, self.sieve(search), |view, record| {
            let key = view
                .row_of(by.as_slice(), &record)?
                .pop()
                .map_or(String::new(), |key| json::text(&key).into());
            let rank = search
                .order
                .as_ref()
                .map(|order| view.values(&order.0, &record, None))
                .transpose()?;
            let rank = rank.and_then(|mut values| values.pop()).unwrap_or_default();
            let (_, totals) = groups.entry(key).or_insert_with(|| (rank, blank()));
            for ((total, value), (item, _)) in totals
                .iter_mut()
                .zip(view.row_of(fields, &record)?)
                .zip(select)
            {
                add(item, total, value);
            }
            match groups.len() {
                ..=MAX_GROUPS => Ok(false),
                _ => refuse!(TOO_LARGE, "a query may make {MAX_GROUPS} groups"),
            }
        })?;
        let mut groups = Vec::from_iter(groups.into_values());
        if let Some((path, descends)) = &scope.query.order_by {
            let column = select
                .iter()
                .position(|(_, label)| [label.clone()] == path[..]);
            let rank =
                |group: &(Value, Vec<Value>)| column.map_or(&group.0, |at| &group.1[at]).clone();
            groups.sort_by(|a, b| condition::order(&rank(a), &rank(b)));
            if *descends {
                groups.reverse();
            }
        }
        Ok(groups.into_iter().map(|group| group.1).collect())
    }
}

fn add(item: &Item, total: &mut Value, value: Value) {
    *total = match item {
        Item::Count => (total.as_i64().unwrap_or(0) + 1).into(),
        _ if value.is_null() => return,
        _ if total.is_null() => value,
        Item::Aggregate("sum", _) => match total
            .as_i64()
            .zip(value.as_i64())
            .and_then(|(a, b)| a.checked_add(b))
        {
            Some(sum) => sum.into(),
            None => (total.as_f64().unwrap_or(0.0) + value.as_f64().unwrap_or(0.0)).into(),
        },
        Item::Aggregate("min", _) if condition::order(&value, total).is_lt() => value,
        Item::Aggregate("max", _) if condition::order(&value, total).is_gt() => value,
        _ => return,
    };
}

/// `*`, `?` and `[a-c]`. Atlas's users also write `.*`.
fn like(patterns: &[String]) -> String {
    let one = |text: &String| {
        let mut expression = super::text::wildcards(&text.replace(".*", "*"));
        if text.contains('[') && text.contains(']') {
            expression = expression
                .replace(r"\[", "[")
                .replace(r"\]", "]")
                .replace(r"\-", "-");
        }
        format!("^{expression}$")
    };
    Vec::from_iter(patterns.iter().map(one)).join("|")
}
