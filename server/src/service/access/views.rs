//! What a view reads. Only a definition that a person or a catalog sync gave counts: whoever holds
//! a hook's token must not be able to say what lies behind a name.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Certainty, Definition, Name, Origin, StepKind};

use super::subject::Subject;
use crate::api::{EdgeKind, Revision};
use crate::error::Result;
use crate::service::Service;
use crate::store::flows::FlowBody;
use crate::store::{access, blob};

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

impl Service {
    /// Every table and column that a view reads, through other views too. None if that is not known.
    pub(super) async fn all_behind(
        &self,
        view: &Definition,
        revision: Revision,
    ) -> Result<Option<Vec<Subject>>> {
        let (mut subjects, mut seen, mut waiting) =
            (Vec::new(), BTreeSet::new(), vec![view.clone()]);
        while let Some(view) = waiting.pop() {
            let reads = match self.behind(&view, revision).await? {
                Behind::Nothing => continue,
                Behind::Reads(reads, _) => reads,
                Behind::Unknown => return Ok(None),
            };
            for (name, links) in reads {
                let Some(table) = self.definition(&name, revision).await? else {
                    return Ok(None);
                };
                let columns = links
                    .iter()
                    .map(|link| Some(&link.from))
                    .chain(links.is_empty().then_some(None));
                subjects.extend(
                    BTreeSet::from_iter(columns)
                        .into_iter()
                        .map(|column| self.subject(&table.dataset, column)),
                );
                waiting.extend(seen.insert(name).then_some(table));
            }
        }
        Ok(Some(subjects))
    }

    pub(super) async fn behind(&self, table: &Definition, revision: Revision) -> Result<Behind> {
        let (mut db, name) = (self.store.read(), table.dataset.to_string());
        if !table.is_view && !access::has_been_a_view(&mut db, &name).await? {
            return Ok(Behind::Nothing);
        }
        let mut definers = access::definers(&mut db, &name, revision).await?;
        let is_reported =
            table.origin == Origin::EngineEvent || definers.iter().any(|job| job.is_from_hook);
        if !table.is_view && (!is_reported || table.origin == Origin::LiveCatalog) {
            return Ok(Behind::Nothing);
        }
        definers.retain(|job| !job.is_from_hook);
        let mut is_whole = definers.iter().all(|job| job.is_complete);
        let jobs: Vec<_> = definers.iter().map(|job| job.job_id).collect();
        let mut reads = BTreeMap::<_, Vec<_>>::new();
        for (source, body) in access::flows_into(&mut db, &name, &jobs, revision).await? {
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
