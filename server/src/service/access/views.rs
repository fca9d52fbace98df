//! What a view reads. Only a definition that a person or a catalog sync gave counts: whoever holds
//! a hook's token must not be able to say what lies behind a name.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Certainty, Definition, Name, Origin, StepKind};

use super::subject::Subject;
use crate::api::{EdgeKind, Revision};
use crate::error::Result;
use crate::service::Service;
use crate::store::flows::FlowBody;
use crate::store::{blob, views};

pub enum Behind {
    /// It is a table.
    Nothing,
    /// By the name of each table or view that it reads, and the jobs that say so.
    Reads(BTreeMap<String, Vec<ViewLink>>, Vec<i64>),
    /// It is a view, or has been, and there is no whole definition that can be trusted.
    Unknown,
}

pub struct ViewLink {
    pub from: Name,
    /// None where `from` decides which rows the view has.
    pub to: Option<Name>,
    pub is_copy: bool,
}

/// A hook may have reported a view as a table.
pub fn may_be_a_view(table: &Definition) -> bool {
    table.is_view || table.origin == Origin::EngineEvent
}

impl Service {
    /// Every table and column that a view reads, through other views too. None if that is not known.
    pub(super) async fn all_behind(
        &self,
        view: &Definition,
        revision: Revision,
    ) -> Result<Option<Vec<Subject>>> {
        self.behind_columns(view, None, revision).await
    }

    /// The same, but with `columns` only what the view reads for those and for its rows.
    pub(in crate::service) async fn behind_columns(
        &self,
        view: &Definition,
        columns: Option<BTreeSet<Name>>,
        revision: Revision,
    ) -> Result<Option<Vec<Subject>>> {
        let (mut subjects, mut seen) = (Vec::new(), BTreeSet::new());
        let mut waiting = vec![(view.clone(), columns)];
        while let Some((view, wanted)) = waiting.pop() {
            let reads = match self.behind(&view, revision).await? {
                Behind::Nothing => continue,
                Behind::Reads(reads, _) => reads,
                Behind::Unknown => return Ok(None),
            };
            let is_wanted = |link: &ViewLink| {
                let both = wanted.as_ref().zip(link.to.as_ref());
                both.is_none_or(|(wanted, to)| wanted.contains(to))
            };
            for (name, links) in reads {
                let Some(table) = self.definition(&name, revision).await? else {
                    return Ok(None);
                };
                let links = links.into_iter().filter(is_wanted);
                let mut read = BTreeSet::from_iter(links.map(|link| Some(link.from)));
                read.extend(read.is_empty().then_some(None));
                read.retain(|column| seen.insert((name.clone(), column.clone())));
                subjects.extend(
                    read.iter()
                        .map(|column| self.subject(&table.dataset, column.as_ref())),
                );
                if !read.is_empty() {
                    let columns = wanted
                        .is_some()
                        .then(|| read.into_iter().flatten().collect());
                    waiting.push((table, columns));
                }
            }
        }
        Ok(Some(subjects))
    }

    pub(super) async fn behind(&self, table: &Definition, revision: Revision) -> Result<Behind> {
        let (mut db, name) = (self.store.read(), table.dataset.to_string());
        if !table.is_view && !views::has_been_a_view(&mut db, &name).await? {
            return Ok(Behind::Nothing);
        }
        let mut definers = views::definers(&mut db, &name, revision).await?;
        let is_reported =
            table.origin == Origin::EngineEvent || definers.iter().any(|job| job.is_from_hook);
        if !table.is_view && (!is_reported || table.origin == Origin::LiveCatalog) {
            return Ok(Behind::Nothing);
        }
        definers.retain(|job| !job.is_from_hook);
        let mut is_whole = definers.iter().all(|job| job.is_complete);
        let jobs: Vec<_> = definers.iter().map(|job| job.job_id).collect();
        let mut reads = BTreeMap::<_, Vec<_>>::new();
        for (source, body) in views::flows_into(&mut db, &name, &jobs, revision).await? {
            let bytes = blob::decompress(&body)?;
            let flow = FlowBody::decode(&bytes)?;
            if flow.statement == StepKind::CreateView {
                is_whole &= flow
                    .links
                    .iter()
                    .all(|link| link.certainty <= Certainty::Approximate);
                reads
                    .entry(source)
                    .or_default()
                    .extend(flow.links.iter().map(|link| ViewLink {
                        from: link.from.into(),
                        to: link.value.as_ref().map(|value| value.to.into()),
                        is_copy: link.kind == EdgeKind::Identity,
                    }));
            }
        }
        Ok(if is_whole && !reads.is_empty() {
            Behind::Reads(reads, jobs)
        } else {
            Behind::Unknown
        })
    }
}
