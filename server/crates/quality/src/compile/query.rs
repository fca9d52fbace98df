//! The aggregates over one `FROM` clause share a query, whichever rules they come from.

use std::collections::HashMap;

use super::Compiled;
use crate::{Figures, Result, invalid};

/// PostgreSQL takes 1,664 select items, and SQLite 2,000.
const MAX_AGGREGATES: usize = 1000;

/// A query that gives one row.
#[derive(Debug)]
pub struct Query {
    from: String,
    expressions: Vec<String>,
    /// A rule's position, one of its metrics, and the position of that metric's expression.
    slots: Vec<(usize, String, usize)>,
}

/// The fewest queries that measure these rules, each of which comes with a number of the caller's.
pub fn share<'a>(rules: impl IntoIterator<Item = (usize, &'a Compiled)>) -> Vec<Query> {
    let mut queries: Vec<Query> = Vec::new();
    let mut open: HashMap<&str, (usize, HashMap<&str, usize>)> = HashMap::new();
    for (rule, compiled) in rules {
        for aggregate in &compiled.aggregates {
            let from = aggregate.from.as_str();
            if open
                .get(from)
                .is_some_and(|(_, known)| known.len() == MAX_AGGREGATES)
            {
                open.remove(from);
            }
            let (at, known) = open.entry(from).or_insert_with(|| {
                queries.push(Query {
                    from: from.into(),
                    expressions: Vec::new(),
                    slots: Vec::new(),
                });
                (queries.len() - 1, HashMap::new())
            });
            let query = &mut queries[*at];
            let column = *known.entry(&aggregate.expression).or_insert_with(|| {
                query.expressions.push(aggregate.expression.clone());
                query.expressions.len() - 1
            });
            query.slots.push((rule, aggregate.metric.clone(), column));
        }
    }
    queries
}

impl Query {
    pub fn sql(&self) -> String {
        let items = self.expressions.iter().enumerate();
        let items: Vec<_> = items.map(|(at, item)| format!("{item} AS m{at}")).collect();
        format!("SELECT {} FROM {}", items.join(", "), self.from)
    }

    /// The numbers of the rules that it serves.
    pub fn rules(&self) -> Vec<usize> {
        let mut rules: Vec<_> = self.slots.iter().map(|slot| slot.0).collect();
        rules.dedup();
        rules
    }

    /// The same query for each half of its rules, to find the one that the engine refuses.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let rules = self.rules();
        let (first, second) = rules.split_at(rules.len() / 2);
        let half = |rules: &[usize]| {
            let slots = self.slots.iter().filter(|slot| rules.contains(&slot.0));
            let mut columns: Vec<_> = slots.clone().map(|slot| slot.2).collect();
            columns.sort_unstable();
            columns.dedup();
            let moved = |(rule, metric, column): &(usize, String, usize)| {
                (
                    *rule,
                    metric.clone(),
                    columns.partition_point(|c| c < column),
                )
            };
            Self {
                from: self.from.clone(),
                slots: slots.map(moved).collect(),
                expressions: columns
                    .iter()
                    .map(|&c| self.expressions[c].clone())
                    .collect(),
            }
        };
        (!first.is_empty()).then(|| [half(first), half(second)])
    }

    /// Each rule's figures in the engine's answer. A NULL, or a number that is not finite, is left out.
    pub fn read(&self, rows: &[Vec<Option<String>>]) -> Result<HashMap<usize, Figures>> {
        let unexpected =
            || invalid!("the engine's answer is not the row of numbers that was asked for");
        let [row] = rows else {
            return Err(unexpected());
        };
        let mut figures: HashMap<usize, Figures> = HashMap::new();
        for (rule, metric, column) in &self.slots {
            if let Some(text) = row.get(*column).ok_or_else(unexpected)? {
                let number: f64 = text.trim().parse().map_err(|_| unexpected())?;
                let finite = number.is_finite().then(|| (metric.clone(), number));
                figures.entry(*rule).or_default().extend(finite);
            }
        }
        Ok(figures)
    }
}
