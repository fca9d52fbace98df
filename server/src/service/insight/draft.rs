//! The lineage and findings of a job that is not stored.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use catchment_graph::{Edge, Node, Via, Walk};
use catchment_jobs::{
    Input, Job, JobId, Matching, Output, Task, Transfer, on_analysis_threads, resolve,
};
use catchment_model::{Dataset, DatasetKind, Definition, Name, Resolution, StepKind};
use catchment_review::{Outline, Rule, lint};
use tokio::task::{block_in_place, spawn_blocking};

use crate::api::*;
use crate::error::{Error, Result};
use crate::service::catalog::{Facts, asset_row};
use crate::service::governance::badges;
use crate::service::{Service, Sight, details, jobs, lineage};
use crate::store::assets::{self, AssetRow};
use crate::store::blob;
use crate::store::flows::{FlowBody, IndexedBody};
use crate::store::uses::Access;

const NAME: &str = "draft";
/// A definition that arrives may make the job look up more, as a table's folder does.
const MAX_ROUNDS: usize = 5;
const MAX_SIZE: usize = 100_000;

/// As much of the catalog as the draft has asked for.
#[derive(Default)]
struct Known {
    asked: BTreeSet<Dataset>,
    definitions: HashMap<Dataset, Arc<Definition>>,
    rows: BTreeMap<String, AssetRow>,
}

impl Service {
    pub async fn analyze_draft(&self, sight: &Sight, draft: DraftJob) -> Result<DraftAnalysis> {
        let submission = JobSubmission {
            name: NAME.into(),
            project: None,
            sql: draft.sql,
            script: draft.script,
            dialect: draft.dialect,
            default_schema: draft.default_schema,
            variables: draft.variables,
        };
        let mut job = spawn_blocking(|| jobs::read(submission)).await??;
        let mut known = Known::default();
        let mut resolution = self.resolve_draft(sight, &job, &mut known).await?;
        if let Some(copy) = copy_of_last_query(&job, &resolution) {
            job.tasks.push(copy);
            resolution = self.resolve_draft(sight, &job, &mut known).await?;
        }
        let _room = self.details.room_for(2 * resolution.size()).await?;
        let mut analysis = block_in_place(|| describe(&job, resolution, known.rows))?;
        let governance = self.governance();
        for node in analysis.nodes.iter_mut().filter(|node| node.depth < 0) {
            let tags = governance.tags(&node.asset.dataset, node.asset.column.as_deref());
            node.tags = badges(tags);
        }
        Ok(analysis)
    }

    async fn resolve_draft(
        &self,
        sight: &Sight,
        job: &Job,
        known: &mut Known,
    ) -> Result<Resolution> {
        let (revision, mut round) = (self.projections.revision(), 1);
        loop {
            let definitions = &known.definitions;
            let resolution = block_in_place(|| on_analysis_threads(|| resolve(job, definitions)));
            if resolution.size() > MAX_SIZE {
                let rule = format!("a draft may have {MAX_SIZE} columns and edges");
                return Err(Error::TooLarge(rule));
            }
            let new = resolution
                .lookups
                .iter()
                .filter(|table| known.asked.insert((*table).clone()));
            let mut names = Vec::new();
            for dataset in Vec::from_iter(new) {
                names.push(dataset.to_string());
                if dataset.kind == DatasetKind::Path {
                    let there = self.tables_at(&dataset.name).await?;
                    names.extend(there.iter().map(ToString::to_string));
                }
            }
            let rows = assets::by_name(&mut self.store.read(), &names, revision).await?;
            let count = known.definitions.len();
            // A variable can spell a hidden name, so a search of the request does not find them all.
            for row in rows.into_iter().filter(|row| sight.sees(&row.name)) {
                if let Some(table) = row.definition()?.filter(|_| row.is_defined) {
                    known
                        .definitions
                        .insert(table.dataset.clone(), Arc::new(table));
                }
                known.rows.insert(row.name.clone(), row);
            }
            if known.definitions.len() == count || round == MAX_ROUNDS {
                return Ok(resolution);
            }
            round += 1;
        }
    }
}

/// A plain query has no edges, so it is run again as a copy into a dataset that stands for its result.
fn copy_of_last_query(job: &Job, resolution: &Resolution) -> Option<Task> {
    let query = resolution
        .steps
        .last()
        .filter(|step| step.kind == StepKind::Query)?;
    let Task::Sql(script) = job.tasks.last()? else {
        return None;
    };
    Some(Task::Transfer(Box::new(Transfer {
        tool: "the query".into(),
        place: query.place.clone(),
        input: Input::Query(script.clone()),
        output: Output {
            creates: true,
            ..Output::to(Dataset::table("query", "", "result"))
        },
        matching: Matching::ByPosition,
    })))
}

fn describe(
    job: &Job,
    resolution: Resolution,
    mut rows: BTreeMap<String, AssetRow>,
) -> Result<DraftAnalysis> {
    let facts = Facts::of(&resolution, &Default::default())?;
    for table in &resolution.definitions {
        let row = asset_row(&table.dataset, Some(table))?;
        if row.is_defined || !rows.contains_key(&row.name) {
            rows.insert(row.name.clone(), row);
        }
    }
    for (dataset, _) in facts.uses.keys() {
        rows.entry(dataset.to_string())
            .or_insert(asset_row(dataset, None)?);
    }
    let used = |access: Access| {
        let uses = facts.uses.keys().filter(|used| used.1 == access);
        Vec::from_iter(uses.map(|used| used.0.to_string()))
    };
    let (reads, writes) = (used(Access::Reads), used(Access::Writes));
    let mut drawing = Drawing::default();
    for write in resolution.steps.iter().flat_map(|step| &step.writes) {
        let (name, columns) = (write.dataset.to_string(), write.columns.iter());
        for column in [None].into_iter().chain(columns.map(|c| Some(&*c.column))) {
            drawing.node(&name, column, 0);
        }
    }
    for name in &reads {
        drawing.node(name, None, -1);
    }
    let mut flows = foldhash::HashMap::default();
    for (flow, id) in facts.flows.into_iter().zip(0..) {
        let bytes = blob::decompress(&flow.body)?;
        let links = FlowBody::decode(&bytes)?.links.into_iter().enumerate();
        let links = links.map(|(at, link)| (Some(at), Some(link.from), link.value.map(|v| v.to)));
        for (link, from, to) in [(None, None, None)].into_iter().chain(links) {
            let ends = (
                drawing.node(&flow.source, from, -1),
                drawing.node(&flow.target, to, 0),
            );
            drawing
                .edges
                .entry(ends)
                .or_default()
                .push(Via { flow: id, link });
        }
        let (project, name) = (String::new(), NAME.into());
        let (job, body) = (JobName { project, name }, IndexedBody::new(&bytes)?);
        flows.insert(id, Arc::new(details::Flow { job, body }));
    }
    let edges = drawing
        .edges
        .into_iter()
        .map(|((from, to), via)| Edge { from, to, via });
    let walk = Walk {
        nodes: drawing.nodes,
        edges: edges.collect(),
    };
    let detail = |row: &AssetRow| {
        Ok((
            Name::from(&row.name),
            Arc::new(details::Dataset::read(row)?),
        ))
    };
    let nodes = lineage::nodes(&walk, &rows.values().map(detail).collect::<Result<_>>()?)?;
    let mut findings = lint(&[&Outline::of(JobId::new("", NAME), job, &resolution)]);
    findings.retain(|found| found.rule != Rule::NoOwner);
    Ok(DraftAnalysis {
        status: JobStatus::of(&resolution),
        edges: lineage::edges(&walk, &nodes, &flows)?,
        diagnostics: resolution.diagnostics,
        reads,
        writes,
        nodes,
        findings,
    })
}

#[derive(Default)]
struct Drawing {
    nodes: Vec<Node>,
    positions: HashMap<(Name, Option<Name>), usize>,
    edges: BTreeMap<(usize, usize), Vec<Via>>,
}

impl Drawing {
    fn node(&mut self, dataset: &str, column: Option<&str>, depth: i32) -> usize {
        let (dataset, column) = (Name::from(dataset), column.map(Name::from));
        let position = self.positions.entry((dataset.clone(), column.clone()));
        *position.or_insert_with(|| {
            self.nodes.push(Node {
                dataset,
                column,
                depth,
                has_more: false,
            });
            self.nodes.len() - 1
        })
    }
}
