//! Quality at a glance: the health of some assets, and the columns that nothing watches.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use catchment_graph::Direction::{Downstream, Upstream};
use catchment_quality::Status;
use tokio::task::block_in_place;

use super::impact::everything;
use super::rules::names;
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::{Service, end_page, page_size};
use crate::store::flows::{self, FlowBody};
use crate::store::quality::{incidents, results, rules};
use crate::store::{assets, blob};

const MAX_ASSETS: usize = 5000;
const ALL: usize = i32::MAX as usize;

impl Service {
    pub async fn quality_overlay(&self, request: QualityOverlayRequest) -> Result<QualityOverlay> {
        if request.assets.len() > MAX_ASSETS {
            return Err(Error::Invalid(format!(
                "ask for {MAX_ASSETS} assets at most"
            )));
        }
        self.reconcile().await?;
        let (impact, mut db, day) = (
            self.failure_impact().await?,
            self.store.read(),
            request.date,
        );
        let open = incidents::open(&mut db).await?;
        let incident_of = open
            .iter()
            .flat_map(|incident| incident.failures.iter().map(|f| (f.result, incident.id)));
        let incident_of: HashMap<_, _> = incident_of.collect();

        let rows = rules::of_tables(&mut db, &request.assets).await?;
        let current = results::current(&mut db, &names(&rows), day).await?;
        let current: HashMap<_, _> = current
            .iter()
            .map(|result| (&result.rule, result))
            .collect();
        // An old pass says nothing of the latest partition.
        let expected = super::day_or_yesterday(day)?;
        let mut checked = HashMap::new();
        for rule in rows.iter().map(|row| &row.rule) {
            let health = match current
                .get(&rule.name)
                .map(|result| (result.status, result.date))
            {
                Some((Status::Failed, _)) => Health::Failed,
                Some((Status::Error, _)) => Health::Error,
                Some((Status::Passed, date)) if date >= expected => Health::Passed,
                _ => Health::NotRun,
            };
            let worst = checked.entry(&rule.table).or_insert(health);
            *worst = health.max(*worst);
        }

        let health = |name: &String| {
            let (mut status, mut rows) = (checked.get(name).copied(), false);
            let (mut columns, mut incidents) = (BTreeSet::new(), BTreeSet::new());
            let as_column = name
                .rsplit_once('.')
                .map(|(table, column)| (table, Some(column)));
            for (table, column) in [(name.as_str(), None)].into_iter().chain(as_column) {
                for failure in &impact.failures {
                    let spoiled = failure.spread.spoiled(table, day);
                    let Some(spoiled) =
                        spoiled.filter(|s| s.rows || column.is_none_or(|c| s.columns.contains(&c)))
                    else {
                        continue;
                    };
                    let fault = &failure.fault;
                    let is_own = fault.table == table
                        && day.is_none_or(|day| (fault.from..=fault.to).contains(&day))
                        && column.is_none_or(|c| {
                            fault.columns.is_empty() || fault.columns.iter().any(|own| own == c)
                        });
                    status = status.max(Some(if is_own {
                        Health::Failed
                    } else {
                        Health::AtRisk
                    }));
                    rows |= spoiled.rows;
                    columns.extend(
                        spoiled
                            .columns
                            .iter()
                            .filter(|_| column.is_none())
                            .map(|c| c.to_string()),
                    );
                    incidents.extend(incident_of.get(&failure.result.id));
                }
            }
            Some(AssetHealth {
                name: name.clone(),
                status: status?,
                columns: Vec::from_iter(columns),
                rows,
                incidents: Vec::from_iter(incidents),
            })
        };
        Ok(QualityOverlay {
            assets: block_in_place(|| request.assets.iter().filter_map(health).collect()),
        })
    }

    /// The columns that charts read, where neither they nor any that their values come from have a check.
    pub async fn unchecked_columns(&self, query: UncheckedQuery) -> Result<UncheckedColumnList> {
        let size = page_size(query.limit)?;
        let (checked, mut feeding) = (
            self.checked_columns().await?,
            self.columns_in_charts().await?,
        );
        feeding.retain(|name, _| query.after.as_ref().is_none_or(|after| name > after));
        let mut columns = Vec::new();
        block_in_place(|| {
            let topology = self.projections.topology();
            for (name, (table, charts)) in feeding {
                let sources = topology
                    .graph
                    .walk(&everything(
                        &table,
                        name.get(table.len() + 1..),
                        &[Upstream],
                    ))
                    .nodes;
                let is_checked = sources.iter().any(|node| {
                    node.column.as_ref().is_some_and(|column| {
                        checked.contains(&format!("{}.{column}", node.dataset))
                    })
                });
                if !is_checked {
                    let shown = charts.iter().flat_map(|chart| {
                        topology
                            .graph
                            .walk(&everything(chart, None, &[Downstream]))
                            .nodes
                    });
                    let feeds = BTreeSet::from_iter(shown.map(|node| node.dataset.to_string()));
                    columns.push(UncheckedColumn {
                        name,
                        feeds: Vec::from_iter(feeds),
                    });
                }
                if columns.len() > size {
                    break;
                }
            }
        });
        let next = end_page(&mut columns, size).map(|column| column.name.clone());
        Ok(UncheckedColumnList { columns, next })
    }

    async fn checked_columns(&self) -> Result<HashSet<String>> {
        let mut db = self.store.read();
        let mut rows = rules::list(&mut db, None, None, ALL).await?;
        rows.retain(|row| row.rule.bounds().is_some());
        let mut checked = HashSet::new();
        for rule in rows.iter().map(|row| &row.rule) {
            let columns = rule.check.columns().into_iter();
            checked.extend(
                columns.map(|column| format!("{}.{}", rule.table, column.trim().to_lowercase())),
            );
        }
        // Only a result tells which columns a condition names.
        for result in results::current(&mut db, &names(&rows), None).await? {
            checked.extend(
                result
                    .columns
                    .iter()
                    .map(|column| format!("{}.{column}", result.table)),
            );
        }
        Ok(checked)
    }

    /// By each column's full name: its table, and the charts that read it.
    async fn columns_in_charts(&self) -> Result<BTreeMap<String, (String, BTreeSet<String>)>> {
        let (mut db, revision) = (self.store.read(), self.projections.revision());
        let query = BrowseQuery {
            kind: Some(AssetKind::Chart),
            ..BrowseQuery::default()
        };
        let charts = Vec::from_iter(
            assets::browse(&mut db, &query, &[], ALL)
                .await?
                .into_iter()
                .map(|chart| chart.name),
        );
        let mut columns = BTreeMap::new();
        for flow in flows::into(&mut db, &charts, revision).await? {
            for link in FlowBody::decode(&blob::decompress(&flow.body)?)?.links {
                let column = columns.entry(format!("{}.{}", flow.source, link.from));
                column
                    .or_insert_with(|| (flow.source.clone(), BTreeSet::new()))
                    .1
                    .insert(flow.target.clone());
            }
        }
        Ok(columns)
    }
}
