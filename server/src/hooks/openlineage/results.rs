//! The results of checks in an event's datasets.

use catchment_model::{DatasetKind, Origin};
use catchment_quality::outside::{Reported, openlineage};
use jiff::Timestamp;
use serde_json::Value;

use super::datasets::seen;
use super::event::{Dataset, Event};
use crate::api::RunReport;
use crate::hooks::Aliases;

/// They are about whole tables, unless the event names the partition that was read.
pub fn of(
    event: &Event,
    run: Option<&RunReport>,
    time: Timestamp,
    aliases: &Aliases,
) -> Vec<Reported> {
    let mut results = Vec::new();
    for dataset in event
        .inputs
        .iter()
        .chain(&event.outputs)
        .chain(&event.dataset)
    {
        if ["dataQualityAssertions", "dataQualityMetrics"]
            .iter()
            .all(|name| facet(dataset, name).is_null())
        {
            continue;
        }
        let table = aliases.dataset(seen(dataset, Origin::Inferred).table_or_name());
        if table.kind == DatasetKind::Table {
            let table = table.to_string();
            let partitions = run
                .iter()
                .flat_map(|run| run.reads.iter().chain(&run.writes));
            let day = partitions
                .filter(|part| part.dataset == table)
                .filter_map(|part| part.day())
                .max();
            results.extend(openlineage::results(
                &table,
                |name| facet(dataset, name),
                day,
                time,
            ));
        }
    }
    results
}

/// Producers differ on where they put these.
fn facet<'a>(dataset: &'a Dataset, name: &str) -> &'a Value {
    let own = match name {
        "dataQualityAssertions" => &dataset.facets.data_quality_assertions,
        _ => &dataset.facets.data_quality_metrics,
    };
    [&dataset.input_facets[name], &dataset.output_facets[name]]
        .into_iter()
        .find(|facet| !facet.is_null())
        .unwrap_or(own)
}
