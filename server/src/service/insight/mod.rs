//! Answers that are worked out from lineage: impact, paths, joins, waste, delays and lint.

mod delay;
mod draft;
mod impact;
mod joins;
mod paths;
mod unused;
mod worklist;

use std::collections::BTreeMap;
use std::ops::Range;

use crate::api::Count;
use crate::error::Result;
pub use worklist::Findings;

/// The positions on a page of `total` items, and where the next begins.
fn page(
    offset: Option<u32>,
    limit: Option<u32>,
    total: usize,
) -> Result<(Range<usize>, Option<usize>)> {
    let start = total.min(offset.unwrap_or(0) as usize);
    let end = total.min(start + super::page_size(limit)?);
    Ok((start..end, Some(end).filter(|end| *end < total)))
}

/// How often each value occurs, in order of value.
fn counts<T: Ord + ToString>(values: impl IntoIterator<Item = T>) -> Vec<Count> {
    let mut counts = BTreeMap::new();
    for value in values {
        *counts.entry(value).or_default() += 1;
    }
    let named = |(value, count): (T, _)| Count {
        name: value.to_string(),
        count,
    };
    counts.into_iter().map(named).collect()
}

/// The owners, or else the empty name, to count by.
fn or_nobody(owners: &[String]) -> impl Iterator<Item = &str> {
    let nobody = owners.is_empty().then_some("");
    owners.iter().map(String::as_str).chain(nobody)
}
