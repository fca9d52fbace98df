//! Two jobs that overwrite one partition.

use std::collections::BTreeMap;

use catchment_model::DatasetKind;
use foldhash::HashSet;

use super::schedule::Schedule;
use super::{Finding, Rule, partitions};

pub(super) fn doubles(schedule: &Schedule) -> Vec<Finding> {
    let tables = schedule.jobs.iter().flat_map(|job| &job.tables);
    let partitioned = tables.filter(|table| table.is_partitioned);
    let partitioned: HashSet<_> = partitioned.map(|table| &table.dataset).collect();
    let mut writers = BTreeMap::<_, Vec<_>>::new();
    for (at, job) in schedule.jobs.iter().enumerate() {
        let discarding = job.writes.iter().filter(|write| write.discards);
        for write in discarding.filter(|_| schedule.runs_regularly(at)) {
            // Without a clause, the rows decide which partitions are overwritten.
            let is_dynamic = write.partitions.is_empty() && partitioned.contains(&write.dataset);
            if let Some(partition) = partitions::only(&write.partitions)
                && write.dataset.kind == DatasetKind::Table
                && !is_dynamic
            {
                let others = writers.entry((&write.dataset, partition)).or_default();
                others.push((at, write));
            }
        }
    }
    let mut findings = Vec::new();
    for ((table, partition), writes) in writers {
        let (first, first_write) = writes[0];
        for &(at, write) in &writes[1..] {
            if at == first || write.place == first_write.place {
                continue;
            }
            // A scratch table may be used by one job after another.
            let reads_it =
                |job: usize| schedule.jobs[job].reads.iter().any(|r| r.dataset == *table);
            let is_ordered = || schedule.waits(at, first) || schedule.waits(first, at);
            if (reads_it(at) || reads_it(first)) && is_ordered() {
                continue;
            }
            let what = match partition.is_empty() {
                true => format!("`{table}`"),
                false => format!("the partition {partition} of `{table}`"),
            };
            let other = &first_write.place;
            let message = format!("{what} is also overwritten at {other}, so the later run wins");
            let job = schedule.jobs[at];
            findings.extend(job.finding(Rule::DoubleOverwrite, &write.place, Some(table), message));
        }
    }
    findings
}
