//! Edges, clustered: one row holds all that a statement carries from one dataset to another.

use catchment_graph::{FlowId, Graph, Link};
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
    body: Vec<u8>,
}

impl FlowRow {
    pub fn add_to(&self, graph: &mut Graph) -> Result<()> {
        let bytes = blob::decompress(&self.body)?;
        let links = FlowBody::decode(&bytes)?
            .links
            .into_iter()
            .map(|link| Link {
                from: link.from,
                to: link.value.map(|value| value.to),
            });
        graph.insert(self.id, &self.source, &self.target, links);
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
    sql("SELECT id, source, target, body FROM flows WHERE ").push(column)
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
