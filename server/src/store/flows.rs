//! Edges, clustered: one row holds all that a statement carries from one dataset to another.

use std::sync::Arc;

use catchment_graph::{FlowId, Graph, Link, Passage};
use catchment_model::{Certainty, Masking, StepKind};
use serde::{Deserialize, Serialize};
use sqlx::FromRow;

use super::{Db, Sql, blob, insert, sql};
use crate::api::{EdgeKind, JobName, Revision};
use crate::error::{Error, Result};

/// Every walk decodes these, so they are stored with postcard and borrow their text. Postcard has
/// no field names: a released layout, with the order of its enums' variants, must stay readable.
#[derive(Serialize, Deserialize)]
pub struct FlowBody<'a> {
    pub statement: StepKind,
    pub place: StoredPlace,
    /// Expressions and file names, each once.
    #[serde(borrow)]
    pub texts: Vec<&'a str>,
    pub links: Vec<StoredLink<'a>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct StoredPlace {
    /// A position in `texts`.
    pub file: usize,
    pub line: u32,
    pub end_line: u32,
}

#[derive(Serialize, Deserialize)]
pub struct StoredLink<'a> {
    pub from: &'a str,
    pub kind: EdgeKind,
    pub certainty: Certainty,
    /// None for a row edge.
    #[serde(borrow)]
    pub value: Option<StoredValue<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredValue<'a> {
    pub to: &'a str,
    pub masking: Masking,
    pub fields: Vec<&'a str>,
    /// A position in `texts`.
    pub expression: usize,
    pub place: StoredPlace,
}

impl<'a> FlowBody<'a> {
    pub fn encode(&self) -> Result<Vec<u8>> {
        blob::compress(&postcard::to_stdvec(self).map_err(Error::internal)?)
    }

    /// Takes the bytes that [`blob::decompress`] gives.
    pub fn decode(bytes: &'a [u8]) -> Result<Self> {
        postcard::from_bytes(bytes).map_err(Error::internal)
    }

    fn into_graph_links(self) -> impl Iterator<Item = Link<'a>> {
        let is_stored = self.statement != StepKind::CreateView;
        self.links.into_iter().map(move |link| {
            let passage = |value: &StoredValue| Passage {
                masking: value.masking,
                is_copy: link.kind == EdgeKind::Identity,
                is_stored,
                fields: value.fields.iter().map(|&field| field.into()).collect(),
            };
            Link {
                from: link.from,
                to: link.value.as_ref().map(|value| value.to),
                passage: link.value.as_ref().map_or(Passage::COPY, passage),
            }
        })
    }
}

/// A [`FlowBody`] whose links are decoded one by one, since a walk takes few of them.
pub struct IndexedBody {
    pub statement: StepKind,
    pub place: StoredPlace,
    pub texts: Vec<Arc<str>>,
    links: Box<[u8]>,
    starts: Vec<usize>,
}

impl IndexedBody {
    /// Takes the bytes that [`blob::decompress`] gives.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        let head = postcard::take_from_bytes::<(StepKind, StoredPlace, Vec<&str>, usize)>(bytes);
        let ((statement, place, texts, count), links) = head.map_err(Error::internal)?;
        let (mut starts, mut rest) = (Vec::new(), links);
        for _ in 0..count {
            starts.push(links.len() - rest.len());
            let next = postcard::take_from_bytes::<StoredLink>(rest);
            rest = next.map_err(Error::internal)?.1;
        }
        Ok(Self {
            statement,
            place,
            texts: texts.into_iter().map(Arc::from).collect(),
            links: links.into(),
            starts,
        })
    }

    pub fn link(&self, at: usize) -> Result<StoredLink<'_>> {
        postcard::from_bytes(&self.links[self.starts[at]..]).map_err(Error::internal)
    }

    /// About the bytes that it takes in memory.
    pub fn size(&self) -> usize {
        let texts: usize = self.texts.iter().map(|text| 40 + text.len()).sum();
        texts + self.links.len() + self.starts.capacity() * size_of::<usize>()
    }
}

pub struct NewFlow {
    pub source: String,
    pub target: String,
    pub body: Vec<u8>,
}

#[derive(FromRow)]
pub struct FlowRow {
    pub id: FlowId,
    pub source: String,
    pub target: String,
    valid_from: Revision,
    pub body: Vec<u8>,
}

impl FlowRow {
    pub fn add_to(&self, graph: &mut Graph) -> Result<()> {
        let bytes = blob::decompress(&self.body)?;
        let links = FlowBody::decode(&bytes)?.into_graph_links();
        graph.insert(self.id, self.valid_from, &self.source, &self.target, links);
        Ok(())
    }
}

/// A retired flow, under the names that its datasets have by now.
#[derive(FromRow)]
pub struct PastFlow {
    pub id: FlowId,
    source: String,
    target: String,
    valid_from: Revision,
    pub valid_to: Revision,
    /// False if its job stayed as it was, and was only resolved again.
    has_job_changed: bool,
    pub body: Vec<u8>,
}

impl PastFlow {
    pub fn add_to(&self, graph: &mut Graph) -> Result<()> {
        let bytes = blob::decompress(&self.body)?;
        let mut body = FlowBody::decode(&bytes)?;
        // A guess that a better resolution replaced never copied anything.
        body.links
            .retain(|link| self.has_job_changed || link.certainty <= Certainty::Approximate);
        if self.has_job_changed || !body.links.is_empty() {
            let held = self.valid_from..self.valid_to;
            graph.insert_past(held, &self.source, &self.target, body.into_graph_links());
        }
        Ok(())
    }
}

#[derive(FromRow)]
pub struct FlowDetail {
    pub id: FlowId,
    #[sqlx(flatten)]
    pub job: JobName,
    pub body: Vec<u8>,
}

pub async fn close(db: &mut Db, job_ids: &[i64], revision: Revision) -> Result<()> {
    super::close_facts("flows", job_ids, revision)
        .run(db)
        .await?;
    Ok(())
}

/// Takes each flow's id, its job's id and the flow.
pub async fn open(
    db: &mut Db,
    flows: Vec<(FlowId, i64, NewFlow)>,
    revision: Revision,
) -> Result<()> {
    let row = |(id, job_id, flow): (FlowId, i64, NewFlow)| {
        [
            id.into(),
            job_id.into(),
            flow.source.into(),
            flow.target.into(),
            revision.into(),
            flow.body.into(),
        ]
    };
    let into = "flows (id, job_id, source, target, valid_from, body)";
    insert(db, into, flows.into_iter().map(row).collect(), "").await
}

fn select_where(column: &'static str) -> Sql {
    sql("SELECT id, source, target, valid_from, body FROM flows WHERE ").push(column)
}

/// A page of those that held at `revision`. Ids rise with revisions.
pub async fn opened_after(
    db: &mut Db,
    after: FlowId,
    revision: Revision,
    limit: usize,
) -> Result<Vec<FlowRow>> {
    let query = select_where("id > ").bind(after).held_at(revision);
    query.first(limit, "id").all(db).await
}

pub async fn closed(db: &mut Db, after: Revision, up_to: Revision) -> Result<Vec<FlowId>> {
    let query = sql("SELECT id FROM flows WHERE TRUE").closed_between(after, up_to);
    query.column(db).await
}

/// A page of those that had ended by `revision`, after this `valid_to` and `id`.
pub async fn retired_after(
    db: &mut Db,
    after: (Revision, FlowId),
    revision: Revision,
    limit: usize,
) -> Result<Vec<PastFlow>> {
    let last_name = |query: Sql, end: &'static str| {
        query
            .push("COALESCE((SELECT name FROM assets WHERE id = (SELECT id FROM assets WHERE name = f.")
            .push(end)
            .push(" AND valid_from <= f.valid_from ORDER BY valid_from DESC LIMIT 1)")
            .and("valid_from <=", revision)
            .push(" ORDER BY valid_from DESC LIMIT 1), f.")
            .push(end)
            .push(") AS ")
            .push(end)
            .push(", ")
    };
    ["source", "target"]
        .into_iter()
        .fold(sql("SELECT "), last_name)
        .push(
            "id, valid_from, valid_to, body, EXISTS (SELECT 1 FROM job_texts t \
            WHERE t.job_id = f.job_id AND t.valid_to = f.valid_to) AS has_job_changed \
            FROM flows f WHERE valid_to IS NOT NULL AND (valid_to, id) > (",
        )
        .bind(after.0)
        .push(", ")
        .bind(after.1)
        .push(")")
        .and("valid_to >=", after.0)
        .and("valid_to <=", revision)
        .first(limit, "valid_to, id")
        .all(db)
        .await
}

pub async fn into(db: &mut Db, datasets: &[String], revision: Revision) -> Result<Vec<FlowRow>> {
    let query = select_where("target").among(datasets);
    query.held_at(revision).all(db).await
}

pub async fn out_of(db: &mut Db, datasets: &[String], revision: Revision) -> Result<Vec<FlowRow>> {
    let query = select_where("source").among(datasets);
    query.held_at(revision).all(db).await
}

pub async fn details(db: &mut Db, ids: &[FlowId]) -> Result<Vec<FlowDetail>> {
    sql("SELECT f.id, project, name, body FROM flows f JOIN jobs j ON j.id = job_id WHERE f.id")
        .among(ids)
        .all(db)
        .await
}
