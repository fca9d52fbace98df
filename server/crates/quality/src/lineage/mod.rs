//! What a failure spoils, column by column and day by day.
//!
//! A job is run for a day. A table with a partition for each day is bad on the days of its bad
//! partitions. Any other table is bad on the days on which it was written from bad data.

mod causes;
mod dates;
mod rerun;
mod routine;
mod spread;

pub use causes::{Failure, roots};
pub use rerun::{DateRange, RerunJob, RerunPlan, RerunStep, RerunWarning, RerunWarningKind};
pub use routine::{Need, Routine};
pub use spread::{Fault, MAX_DAYS, Spoiled, Spread, Warehouse};
