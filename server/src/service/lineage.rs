//! Lineage: a walk of the graph, filled in from the store with what each hop does.

use std::pin::pin;
use std::sync::Arc;

use catchment_graph::Direction::{Downstream, Upstream};
use catchment_graph::{FlowId, Graph, Walk, WalkRequest};
use catchment_model::{Certainty, Name, Place};
use foldhash::{HashMap, HashSet};
use futures_util::future::poll_immediate;
use tokio::sync::SemaphorePermit;
use tokio::task::block_in_place;

use super::assets::{Found, column_summary};
use super::details::{Dataset, Flow};
use super::governance::Governance;
use super::{Service, bounded};
use crate::api::*;
use crate::error::{Error, Result};
use crate::store::flows::{self, StoredPlace};
use crate::store::uses::{self, Access};

pub(super) const MAX_NODES: u32 = 100_000;
/// A walk with fewer nodes and edges neither waits for room nor leaves its thread.
const SMALL: usize = 400;

impl Service {
    pub async fn lineage(&self, query: LineageQuery) -> Result<Lineage> {
        let revision = self.revision_as_of(query.as_of.as_deref()).await?;
        let found = self.find_in_lineage(&query.asset, revision).await?;
        let request = WalkRequest {
            dataset: &found.dataset.name,
            column: found.column.as_deref(),
            directions: match query.direction.unwrap_or_default() {
                Direction::Upstream => &[Upstream],
                Direction::Downstream => &[Downstream],
                Direction::Both => &[Upstream, Downstream],
            },
            rows: query.rows.unwrap_or(false),
            max_depth: query.depth.unwrap_or(u32::MAX),
            max_nodes: bounded("limit", query.limit, 2000, MAX_NODES)?,
        };
        let (walk, _room) = self.walk_in_turn(&request, revision).await?;
        let mut lineage = self.describe(&walk, request.directions, revision).await?;
        let fill = |governance: &Governance| governance.fill_lineage(&mut lineage);
        self.with_governance(query.as_of.map(|_| revision), fill)
            .await?;
        Ok(lineage)
    }

    /// A dataset, or a column that its definition or some edge names.
    pub(super) async fn find_in_lineage(&self, name: &str, revision: Revision) -> Result<Found> {
        let found = self.find_asset(name, revision).await?;
        if found.column.is_some() && found.defined_column().is_none() {
            let around = WalkRequest {
                dataset: &found.dataset.name,
                column: found.column.as_deref(),
                directions: &[Upstream, Downstream],
                rows: false,
                max_depth: 0,
                max_nodes: 1,
            };
            let picking_rows = WalkRequest {
                directions: &[Downstream],
                rows: true,
                ..around
            };
            if !self.walk(&around, revision).await?.nodes[0].has_more
                && !self.walk(&picking_rows, revision).await?.nodes[0].has_more
            {
                return Err(found.no_such_column());
            }
        }
        Ok(found)
    }

    /// A large walk waits, holding nothing, until there is room to describe it.
    pub(super) async fn walk_in_turn(
        &self,
        request: &WalkRequest<'_>,
        revision: Revision,
    ) -> Result<(Walk, Option<SemaphorePermit<'_>>)> {
        let walk = self.walk(request, revision).await?;
        if size(&walk) < SMALL {
            return Ok((walk, None));
        }
        let mut room = pin!(self.details.room_for(size(&walk)));
        if let Some(permit) = poll_immediate(&mut room).await {
            return Ok((walk, Some(permit?)));
        }
        drop(walk);
        let permit = room.await?;
        Ok((self.walk(request, revision).await?, Some(permit)))
    }

    /// Walks the graph as it was at `revision`.
    pub(super) async fn walk(&self, request: &WalkRequest<'_>, revision: Revision) -> Result<Walk> {
        {
            let topology = self.projections.topology();
            if topology.revision <= revision {
                return Ok(topology.graph.walk(request));
            }
        }
        // History is on disk. Load the flows of whatever the walk reaches, until that is no more.
        let (mut graph, mut db) = (Graph::default(), self.store.read());
        let mut loaded = HashSet::default();
        loop {
            let walk = graph.walk(request);
            let reached = walk.nodes.iter().map(|node| node.dataset.to_string());
            let new: Vec<_> = reached.filter(|name| loaded.insert(name.clone())).collect();
            if new.is_empty() {
                return Ok(walk);
            }
            for direction in request.directions {
                let flows = match direction {
                    Upstream => flows::into(&mut db, &new, revision).await?,
                    Downstream => flows::out_of(&mut db, &new, revision).await?,
                };
                flows.iter().try_for_each(|flow| flow.add_to(&mut graph))?;
            }
        }
    }

    pub(super) async fn describe(
        &self,
        walk: &Walk,
        directions: &[catchment_graph::Direction],
        revision: Revision,
    ) -> Result<Lineage> {
        let incomplete_jobs = tokio::spawn(self.incomplete_jobs(walk, directions, revision));
        let vias = walk.edges.iter().flat_map(|edge| &edge.via);
        let (datasets, flows) = tokio::try_join!(
            self.dataset_details(datasets_of(&walk.nodes), revision),
            self.flow_details(distinct(vias.map(|via| via.flow))),
        )?;
        let fill = || {
            let nodes = nodes(walk, &datasets)?;
            Ok::<_, Error>((edges(walk, &nodes, &flows)?, nodes))
        };
        let (edges, nodes) = if size(walk) < SMALL {
            fill()
        } else {
            block_in_place(fill)
        }?;
        let incomplete_jobs = incomplete_jobs.await??;
        let truncated = nodes.iter().any(|node| node.has_more);
        let is_certain = edges
            .iter()
            .all(|edge| edge.certainty == Certainty::Certain);
        Ok(Lineage {
            complete: !truncated && is_certain && incomplete_jobs.is_empty(),
            nodes,
            edges,
            truncated,
            incomplete_jobs,
            revision,
        })
    }

    /// Upstream, those that write what was reached; downstream, those that read it.
    fn incomplete_jobs(
        &self,
        walk: &Walk,
        directions: &[catchment_graph::Direction],
        revision: Revision,
    ) -> impl Future<Output = Result<Vec<JobName>>> + use<> {
        let question = |direction: &catchment_graph::Direction| {
            let (access, far_side) = match direction {
                Upstream => (Access::Writes, 1),
                Downstream => (Access::Reads, -1),
            };
            let nodes = walk.nodes.iter();
            (
                access,
                datasets_of(nodes.filter(|node| node.depth.signum() != far_side)),
            )
        };
        let (questions, mut db) = (
            Vec::from_iter(directions.iter().map(question)),
            self.store.read(),
        );
        async move {
            let mut jobs = Vec::new();
            for (access, datasets) in questions {
                let names = Vec::from_iter(datasets.into_iter().map(String::from));
                jobs.extend(uses::incomplete_jobs(&mut db, &names, access, revision).await?);
            }
            Ok(distinct(jobs.into_iter()))
        }
    }
}

/// Each once, in no order.
fn datasets_of<'a>(nodes: impl IntoIterator<Item = &'a catchment_graph::Node>) -> Vec<Name> {
    let names = HashSet::from_iter(nodes.into_iter().map(|node| &node.dataset));
    names.into_iter().cloned().collect()
}

fn distinct<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items.dedup();
    items
}

/// Collecting into a `Result` would lose the length, and move the large items as they grow.
fn all_of<T, U>(items: &[T], describe: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(describe(item)?);
    }
    Ok(all)
}

fn size(walk: &Walk) -> usize {
    walk.nodes.len() + walk.edges.len()
}

fn missing() -> Error {
    Error::internal("the graph names something that the database lacks")
}

pub(super) fn nodes(
    walk: &Walk,
    datasets: &HashMap<Name, Arc<Dataset>>,
) -> Result<Vec<LineageNode>> {
    let describe = |node: &catchment_graph::Node| {
        let dataset = datasets.get(&node.dataset).ok_or_else(missing)?;
        let asset = match &node.column {
            None => dataset.summary.clone(),
            Some(name) => column_summary(&dataset.summary, name, dataset.comment_of(name)),
        };
        Ok(LineageNode {
            asset,
            depth: node.depth,
            has_more: node.has_more,
            hidden: false,
            tags: Vec::new(),
        })
    };
    all_of(&walk.nodes, describe)
}

pub(super) fn edges(
    walk: &Walk,
    nodes: &[LineageNode],
    flows: &HashMap<FlowId, Arc<Flow>>,
) -> Result<Vec<LineageEdge>> {
    let describe = |edge: &catchment_graph::Edge| {
        let mut hops = Vec::with_capacity(edge.via.len());
        for via in &edge.via {
            hops.push(hop(flows.get(&via.flow).ok_or_else(missing)?, via.link)?);
        }
        hops.sort_by(|a, b| (&a.job, &a.place, a.kind).cmp(&(&b.job, &b.place, b.kind)));
        hops.dedup();
        let is_whole = hops.iter().any(|hop| hop.fields.is_empty());
        let fields = hops
            .iter()
            .filter(|_| !is_whole)
            .flat_map(|hop| &hop.fields);
        Ok(LineageEdge {
            from: nodes[edge.from].asset.name.clone(),
            to: nodes[edge.to].asset.name.clone(),
            kind: hops.iter().map(|hop| hop.kind).max().ok_or_else(missing)?,
            certainty: hops
                .iter()
                .map(|hop| hop.certainty)
                .min()
                .ok_or_else(missing)?,
            fields: distinct(fields.cloned()),
            tags: Vec::new(),
            hops,
        })
    };
    all_of(&walk.edges, describe)
}

fn hop(Flow { job, body: flow }: &Flow, link: Option<usize>) -> Result<Hop> {
    let link = link.map(|at| flow.link(at)).transpose()?;
    let link = link.as_ref();
    let value = link.and_then(|link| link.value.as_ref());
    let StoredPlace {
        file,
        line,
        end_line,
    } = value.map_or(flow.place, |value| value.place);
    let fields = value.iter().flat_map(|value| &value.fields);
    Ok(Hop {
        job: job.clone(),
        statement: flow.statement,
        kind: link.map_or(EdgeKind::Table, |link| link.kind),
        certainty: link.map_or(Certainty::Certain, |link| link.certainty),
        masking: value.map(|value| value.masking),
        fields: fields.map(ToString::to_string).collect(),
        expression: value.map(|value| flow.texts[value.expression].clone()),
        place: Place {
            file: flow.texts[file].clone(),
            line,
            end_line,
        },
    })
}
