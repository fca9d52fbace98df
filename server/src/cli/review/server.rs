//! What a server adds to a review. It is taken to hold the base.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::Place;
use catchment_review::{Action, Change, Concern, ConcernKind, Reached, Review};
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::http::StatusCode;

use crate::api::{Dependent, Impact};
use crate::cli::client::{Client, is_refusal};

/// With more changed assets than this, whole tables are asked about.
const COLUMNS_ASKED: usize = 200;

/// Every page of a list. One that is not there has none.
fn pages<T: DeserializeOwned>(
    client: &Client,
    path: &str,
    query: &[(&str, &str)],
) -> anyhow::Result<Vec<T>> {
    let (mut pages, mut offset) = (Vec::new(), Some(0));
    while let Some(start) = offset.map(|offset: u64| offset.to_string()) {
        let page: Value = match client.get(
            path,
            &[query, &[("offset", &start), ("limit", "1000")]].concat(),
        ) {
            Err(error) if is_refusal(&error, StatusCode::NOT_FOUND) => break,
            page => page?,
        };
        offset = page["next"].as_u64();
        pages.push(serde_json::from_value(page)?);
    }
    Ok(pages)
}

/// The columns on which a sensitive tag was set. The review follows their copies itself.
pub fn sensitive_columns(client: &Client) -> anyhow::Result<Vec<String>> {
    let items = |list: &Value| list.as_array().cloned().unwrap_or_default();
    let mut columns = Vec::new();
    for tag in items(&client.get::<Value>("/api/v1/tags", &[])?["tags"]) {
        if let Some(name) = tag["name"].as_str().filter(|_| tag["sensitive"] == true) {
            let path = format!(
                "/api/v1/tags/{}/assets",
                crate::cli::print::percent_encoded(name)
            );
            for page in pages::<Value>(client, &path, &[("form", "raw"), ("inherited", "false")])? {
                columns.extend(
                    items(&page["assets"])
                        .iter()
                        .filter_map(|a| Some(a["name"].as_str()?.to_owned())),
                );
            }
        }
    }
    Ok(columns)
}

/// Its name in the base, if it had one.
fn old_name(change: &Change) -> Option<String> {
    match (change.action, &change.before, &change.column) {
        (Action::Added, ..) => None,
        (Action::Renamed, Some(old), Some(_)) => Some(format!("{}.{old}", change.dataset)),
        (Action::Renamed, old, _) => old.clone(),
        _ => Some(change.asset()),
    }
}

pub fn complete(review: &mut Review, client: &Client, project: &str) -> anyhow::Result<()> {
    let is_loss = |change: &Change| matches!(change.action, Action::Removed | Action::Renamed);
    let wholes = review
        .changes
        .iter()
        .filter(|c| c.column.is_none() && is_loss(c));
    let gone = BTreeSet::from_iter(wholes.map(|change| &change.dataset));
    let mut asked = BTreeMap::<String, Option<&Place>>::new();
    for change in review
        .changes
        .iter()
        .filter(|c| c.column.is_none() || !gone.contains(&c.dataset))
    {
        match old_name(change) {
            Some(name) if is_loss(change) => _ = asked.insert(name, Some(&change.place)),
            Some(name) if review.changes.len() <= COLUMNS_ASKED => {
                _ = asked.entry(name).or_default()
            }
            Some(_) => _ = asked.entry(change.dataset.clone()).or_default(),
            None => {}
        }
    }
    let mut answers = Vec::new();
    for (asset, loss) in asked {
        let impact = pages::<Impact>(client, "/api/v1/impact", &[("asset", &asset)])?;
        answers.push((asset, loss, impact));
    }
    let local = std::mem::take(&mut review.reaches).into_iter();
    let mut reached = BTreeMap::from_iter(local.map(|reached| (reached.dataset.clone(), reached)));
    for (asset, loss, impact) in answers {
        for dependent in impact.into_iter().flat_map(|page| page.dependents) {
            let foreign = dependent.jobs.iter().filter(|job| job.project != project);
            // Jobs that hooks report, or that other projects hold, are not among the files.
            for (job, place) in foreign
                .zip(loss.into_iter().cycle())
                .filter(|_| dependent.depth == 1)
            {
                let (job, target) = (
                    format!("{}/{}", job.project, job.name),
                    &dependent.asset.name,
                );
                let message = format!(
                    "`{asset}` is dropped or renamed, and {job} on the server makes `{target}` from it"
                );
                let kind = match dependent.edge {
                    crate::api::EdgeKind::Table => ConcernKind::DroppedTable,
                    _ => ConcernKind::DroppedColumn,
                };
                let concern = Concern::new(kind, place, &asset, message);
                review.breaks.push(Concern {
                    job: Some(job),
                    ..concern
                });
            }
            add(&mut reached, dependent);
        }
    }
    review.reaches = reached.into_values().collect();
    review.reaches.sort_by_key(|reached| reached.depth);
    Ok(())
}

fn add(reached: &mut BTreeMap<String, Reached>, dependent: Dependent) {
    let dataset = dependent.asset.dataset;
    let entry = reached.entry(dataset.clone()).or_insert_with(|| Reached {
        dataset,
        kind: dependent.dataset_kind.into(),
        depth: dependent.depth,
        columns: BTreeSet::new(),
        rows: false,
        owners: BTreeSet::new(),
    });
    entry.rows |= dependent.asset.column.is_none();
    entry.columns.extend(dependent.asset.column.map(Into::into));
    entry.owners.extend(dependent.owners);
}
