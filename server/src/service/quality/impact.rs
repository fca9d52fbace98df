//! How far each open failure reaches, and the rerun plan.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use catchment_graph::{Direction, WalkRequest};
use catchment_jobs::JobKind;
use catchment_quality::lineage::{Fault, RerunPlan, Routine, Spread, Warehouse};
use jiff::civil::Date;
use tokio::task::block_in_place;

use super::{day_or_yesterday, today};
use crate::api::{QualityResult, RerunQuery, Revision};
use crate::error::Result;
use crate::service::Service;
use crate::service::jobs::JOBS_AT_ONCE;
use crate::store::quality::results;
use crate::store::uses::{self, Access};
use crate::store::{jobs, resolutions};

/// With the revisions of its job's text and resolution. None if the job is not regular.
type KnownRoutine = ((Revision, Revision), Option<Arc<Routine>>);

/// All that an [`Impact`] depends on.
#[derive(Clone, PartialEq)]
pub(super) struct Basis {
    pub failures: Vec<i64>,
    pub catalog: Revision,
    pub today: Date,
}

pub(super) struct Impact {
    pub basis: Basis,
    pub warehouse: Warehouse,
    pub failures: Vec<OpenFailure>,
}

pub(super) struct OpenFailure {
    pub result: QualityResult,
    pub fault: Fault,
    pub spread: Arc<Spread>,
}

#[derive(Default)]
pub(super) struct Cache {
    impact: Option<Arc<Impact>>,
    /// By job.
    routines: HashMap<i64, KnownRoutine>,
}

impl Service {
    pub(super) async fn basis(&self) -> Result<Basis> {
        Ok(Basis {
            failures: results::open_ids(&mut self.store.read()).await?,
            catalog: self.projections.progress().catalog,
            today: today(),
        })
    }

    pub(super) async fn failure_impact(&self) -> Result<Arc<Impact>> {
        let mut cache = self.quality.impact.lock().await;
        let basis = self.basis().await?;
        if let Some(impact) = cache.impact.as_ref().filter(|impact| impact.basis == basis) {
            return Ok(impact.clone());
        }
        let failed = results::by_id(&mut self.store.read(), &basis.failures).await?;
        let tables = BTreeSet::from_iter(failed.iter().map(|result| result.table.clone()));
        let warehouse = self.warehouse_below(tables, &mut cache).await?;
        let mut spreads = HashMap::new();
        let follow = |result: QualityResult| {
            let fault = Fault {
                table: result.table.clone(),
                columns: result.columns.clone(),
                from: result.date,
                // A whole table stays bad until it is found to be good.
                to: if result.is_daily {
                    result.date
                } else {
                    result.date.max(basis.today)
                },
            };
            let spread = || Arc::new(warehouse.spread(&fault, basis.today));
            let spread = spreads.entry(fault.clone()).or_insert_with(spread).clone();
            OpenFailure {
                result,
                fault,
                spread,
            }
        };
        let failures = block_in_place(|| failed.into_iter().map(follow).collect());
        Ok(cache
            .impact
            .insert(Arc::new(Impact {
                basis,
                warehouse,
                failures,
            }))
            .clone())
    }

    pub async fn rerun_plan(&self, query: RerunQuery) -> Result<RerunPlan> {
        let revision = self.projections.revision();
        let found = self.find_asset(&query.table, revision).await?;
        let table = found.dataset.name;
        let listed = query.columns.iter().flat_map(|list| list.split(','));
        let mut columns = Vec::new();
        for name in listed
            .chain(found.column.as_deref())
            .map(str::trim)
            .filter(|name| !name.is_empty())
        {
            let column = self
                .find_asset(&format!("{table}.{name}"), revision)
                .await?;
            if column.dataset.is_defined && column.defined_column().is_none() {
                return Err(column.no_such_column());
            }
            columns.extend(column.column);
        }
        let (from, to) = (
            day_or_yesterday(Some(query.from))?,
            day_or_yesterday(query.to.or(Some(query.from)))?,
        );
        let until = day_or_yesterday(query.until)?;
        let warehouse = self
            .warehouse_below(
                [table.clone()].into(),
                &mut *self.quality.impact.lock().await,
            )
            .await?;
        Ok(block_in_place(|| {
            warehouse.rerun_plan(
                &Fault {
                    table,
                    columns,
                    from,
                    to,
                },
                until,
            )
        })?)
    }

    /// The regular jobs that write these tables, or read them or anything downstream.
    async fn warehouse_below(
        &self,
        tables: BTreeSet<String>,
        cache: &mut Cache,
    ) -> Result<Warehouse> {
        let (mut reached, mut written) = (BTreeSet::new(), Vec::new());
        block_in_place(|| {
            let topology = self.projections.topology();
            for table in &tables {
                // A table's loads take their files from whoever writes those paths.
                let nearest = WalkRequest {
                    max_depth: 1,
                    ..everything(table, None, &[Direction::Upstream])
                };
                let sources = topology.graph.walk(&nearest).nodes.into_iter();
                let sources = sources.filter(|node| node.depth == 0 || node.dataset.contains('/'));
                written.extend(sources.map(|node| node.dataset.to_string()));
                if !reached.contains(table) {
                    let walk =
                        topology
                            .graph
                            .walk(&everything(table, None, &[Direction::Downstream]));
                    reached.extend(walk.nodes.into_iter().map(|node| node.dataset.to_string()));
                }
            }
        });
        let mut db = self.store.read();
        let mut states =
            uses::current_jobs(&mut db, &Vec::from_iter(reached), Access::Reads).await?;
        states.extend(uses::current_jobs(&mut db, &written, Access::Writes).await?);
        let states: HashMap<_, _> = states.into_iter().map(|state| (state.id, state)).collect();
        let stamp = |id: &i64| (states[id].text_from, states[id].resolved_from);
        let is_stale = |id: &i64| {
            cache
                .routines
                .get(id)
                .is_none_or(|known| known.0 != stamp(id))
        };
        for ids in Vec::from_iter(states.keys().copied().filter(is_stale)).chunks(JOBS_AT_ONCE) {
            let texts = jobs::texts(&mut db, ids, i64::MAX).await?.into_iter();
            let regular = BTreeSet::from_iter(
                texts
                    .filter(|text| text.2.kind == JobKind::Regular)
                    .map(|text| text.0),
            );
            for (id, resolution) in resolutions::of_jobs(&mut db, ids, i64::MAX).await? {
                let job = &states[&id].job;
                let routine = || Arc::new(Routine::new(&job.project, &job.name, &resolution.steps));
                cache
                    .routines
                    .insert(id, (stamp(&id), regular.contains(&id).then(routine)));
            }
        }
        let routines = states
            .keys()
            .filter_map(|id| cache.routines.get(id)?.1.clone());
        Ok(block_in_place(|| Warehouse::new(routines.collect())))
    }
}

/// A walk by value edges, with no limit.
pub(super) fn everything<'a>(
    dataset: &'a str,
    column: Option<&'a str>,
    directions: &'a [Direction],
) -> WalkRequest<'a> {
    WalkRequest {
        dataset,
        column,
        directions,
        rows: false,
        max_depth: u32::MAX,
        max_nodes: usize::MAX,
    }
}
