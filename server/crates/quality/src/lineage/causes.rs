//! Which failures follow from which.

use jiff::civil::Date;

use super::{Fault, Spread, Warehouse};

/// A check that has failed.
pub struct Failure<'a> {
    pub fault: &'a Fault,
    pub spread: &'a Spread,
    /// The day of its partition. None if it is about the whole table.
    pub day: Option<Date>,
    /// The columns that it looks at.
    pub examines: &'a [String],
}

impl Failure<'_> {
    fn explains(&self, other: &Self) -> bool {
        let spoiled = self.spread.spoiled(&other.fault.table, other.day);
        spoiled.is_some_and(|spoiled| {
            spoiled.rows
                || other
                    .examines
                    .iter()
                    .any(|column| spoiled.columns.contains(&&**column))
        })
    }
}

/// For each failure, the position of its earliest failing ancestor, which may be its own. Failures
/// of one partition that nothing upstream explains have one root.
pub fn roots(warehouse: &Warehouse, failures: &[Failure]) -> Vec<usize> {
    let mut order = Vec::from_iter(0..failures.len());
    order.sort_by_key(|&at| {
        let fault = failures[at].fault;
        (warehouse.rank(&fault.table), fault.from, &fault.table)
    });
    let mut roots = Vec::from_iter(0..failures.len());
    for (count, &at) in order.iter().enumerate() {
        let failure = &failures[at];
        let is_sibling = |other: usize| {
            let fault = failures[other].fault;
            (&fault.table, fault.from) == (&failure.fault.table, failure.fault.from)
        };
        let earlier = || order[..count].iter().copied();
        let cause =
            earlier().find(|&other| !is_sibling(other) && failures[other].explains(failure));
        let cause =
            cause.or_else(|| earlier().find(|&other| is_sibling(other) && roots[other] == other));
        roots[at] = cause.map_or(at, |cause| roots[cause]);
    }
    roots
}
