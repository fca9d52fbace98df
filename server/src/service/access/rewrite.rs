//! Applying masks and row filters to a statement, also inside the views that it reads.

use std::collections::BTreeMap;

use catchment_model::{Dataset, Definition, Name};
use catchment_policy::{MaskDialect, mask_sql};
use catchment_sql::{Accesses, Dialect, Guard, Unguardable};

use super::resolver::Resolver;
use super::views::ViewLink;
use crate::api::AppliedMask;

pub type Protections = BTreeMap<Dataset, Protection>;

/// What must be applied where a table or view is scanned.
#[derive(Default)]
pub struct Protection {
    pub masks: BTreeMap<Name, ColumnMask>,
    pub filter: Option<String>,
    /// Set for a view whose query must take its place, with these applied in it.
    inside: Option<Box<Inside>>,
}

#[derive(Clone)]
pub struct ColumnMask {
    pub applied: AppliedMask,
    pub data_type: Name,
}

struct Inside {
    view: Definition,
    job_ids: Vec<i64>,
    protections: Protections,
}

impl ColumnMask {
    fn is_like(&self, other: &Self) -> bool {
        (&self.applied.kind, &self.applied.expression)
            == (&other.applied.kind, &other.applied.expression)
    }
}

impl Protection {
    /// Takes in what protects the tables that a view reads. Masks on plain copies are applied to
    /// the view's columns, which works in any dialect. All else needs the view's query.
    pub fn add_behind(
        &mut self,
        view: &Definition,
        job_ids: Vec<i64>,
        behind: Vec<(Dataset, Protection, Vec<ViewLink>)>,
    ) {
        let (mut moved_out, mut needs_query) = (self.masks.clone(), false);
        let mut masked_inside = BTreeMap::new();
        for (_, table, links) in &behind {
            needs_query |= table.filter.is_some() || table.inside.is_some();
            for link in links {
                let (mask, copy) = (
                    table.masks.get(&link.from),
                    link.to.as_ref().filter(|_| link.is_copy),
                );
                let mut is_covered = false;
                match mask.zip(copy) {
                    Some((mask, to)) => {
                        is_covered = moved_out
                            .entry(to.clone())
                            .or_insert_with(|| mask.clone())
                            .is_like(mask);
                        needs_query |= !is_covered;
                    }
                    None => needs_query |= mask.is_some(),
                }
                if let Some(to) = &link.to {
                    *masked_inside.entry(to.clone()).or_insert(true) &= is_covered;
                }
            }
        }
        if !needs_query {
            self.masks = moved_out;
            return;
        }
        // A tag's mask is on the view's column too, and a hash of a hash would join with nothing.
        self.masks
            .retain(|column, _| masked_inside.get(column) != Some(&true));
        let protections = behind
            .into_iter()
            .map(|(table, protection, _)| (table, protection))
            .collect();
        self.inside = Some(Box::new(Inside {
            view: view.clone(),
            job_ids,
            protections,
        }));
    }
}

pub fn rewrite(
    resolver: &Resolver,
    accesses: &Accesses,
    protections: &Protections,
) -> Result<String, Unguardable> {
    let dialect = match resolver.session.dialect {
        Dialect::Hive | Dialect::Spark => MaskDialect::Hive,
        Dialect::Trino => MaskDialect::Trino,
        _ => MaskDialect::Other,
    };
    let mut guards = BTreeMap::new();
    for (dataset, protection) in protections {
        let masks = protection
            .masks
            .iter()
            .map(|(column, ColumnMask { applied, data_type })| {
                let custom = applied.expression.as_deref().unwrap_or_default();
                (
                    column.clone(),
                    mask_sql(
                        &applied.kind,
                        custom,
                        &accesses.quoted(column),
                        data_type,
                        dialect,
                    ),
                )
            });
        let guard = Guard {
            masks: masks.collect(),
            filter: protection.filter.clone(),
            query: protection
                .inside
                .as_ref()
                .map(|inside| inside.query(resolver))
                .transpose()?,
        };
        guards.insert(dataset, guard);
    }
    accesses.rewrite(|dataset| guards.get(dataset).cloned())
}

impl Inside {
    fn query(&self, resolver: &Resolver) -> Result<String, Unguardable> {
        let query = resolver
            .view_query(&self.view, &self.job_ids)
            .map(|query| resolver.accesses(&query));
        let is_checked = |query: &Accesses| {
            query.doubts.is_empty()
                && query
                    .uses
                    .iter()
                    .all(|used| self.protections.contains_key(&used.dataset))
        };
        let query = query.filter(is_checked).ok_or_else(|| Unguardable {
            dataset: self.view.dataset.clone(),
            reason: "they lie behind the view, whose query can't be put into this statement",
        })?;
        rewrite(resolver, &query, &self.protections)
    }
}
