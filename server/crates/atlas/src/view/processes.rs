//! Derives processes from our jobs: one for each dataset that a job writes, and one for each column.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::{Name, StepKind};

use super::assets::derived_stamps;
use super::{View, distinct};
use crate::error::Result;
use crate::guid::{self, Guid, Part};
use crate::json::{self, Object};
use crate::naming::CLUSTER;
use crate::record::{INPUTS, Link, OUTPUTS, QUALIFIED_NAME, Record};
use crate::source::{Asset, Flow};

/// How finely lineage is derived.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grain {
    Datasets,
    Columns,
}

impl View<'_> {
    /// Derives the processes that write these datasets, and returns them.
    pub(super) fn load_inflows(&mut self, homes: &[Name]) -> Result<Vec<Guid>> {
        self.load_inflows_of(Grain::Columns, homes)
    }

    pub(super) fn load_inflows_of(&mut self, grain: Grain, homes: &[Name]) -> Result<Vec<Guid>> {
        self.load_homes(homes)?;
        let mut wanted = distinct(homes.iter().cloned());
        wanted.retain(|name| {
            let home = self.homes.entry(name.clone()).or_default();
            let had = home.inflows;
            home.inflows = had.max(Some(grain));
            had < Some(grain) && home.asset.is_some()
        });
        let mut derived = Vec::new();
        if wanted.is_empty() {
            return Ok(derived);
        }
        let flows = self.source.flows_into(&wanted)?;
        self.load_homes(&Vec::from_iter(
            flows.iter().map(|flow| flow.source.clone()),
        ))?;
        let mut by_process: BTreeMap<_, Vec<&Flow>> = BTreeMap::new();
        for flow in &flows {
            by_process
                .entry((&flow.target, &flow.job))
                .or_default()
                .push(flow);
        }
        for ((target, job), flows) in by_process {
            if let Some(asset) = self.asset_at(target) {
                derived.extend(self.derive_process(&asset, job, &flows, grain));
            }
        }
        Ok(derived)
    }

    /// Derives the processes that read these datasets.
    pub(super) fn load_outflows(&mut self, homes: &[Name]) -> Result<()> {
        let mut wanted = distinct(homes.iter().cloned());
        wanted.retain(|name| {
            let home = self.homes.entry(name.clone()).or_default();
            !std::mem::replace(&mut home.has_outflows, true)
        });
        if !wanted.is_empty() {
            self.load_inflows(&self.source.readers(&wanted)?)?;
        }
        Ok(())
    }

    fn derive_process(
        &mut self,
        asset: &Asset,
        job: &str,
        flows: &[&Flow],
        grain: Grain,
    ) -> Vec<Guid> {
        let target = &flows[0].target;
        let name = format!("{target}@{CLUSTER}:{job}");
        let inputs = flows.iter().map(|flow| (&flow.source, None)).collect();
        let attributes = json::object([
            ("name", job.into()),
            ("operationType", operation(flows[0].statement).into()),
            ("clusterName", CLUSTER.into()),
            ("startTime", asset.time.into()),
            ("endTime", asset.time.into()),
            ("userName", "".into()),
            ("queryText", "".into()),
            ("queryPlan", "".into()),
            ("queryId", "".into()),
        ]);
        let Some(process) = self.derive_step(asset, job, &name, None, inputs, attributes) else {
            return Vec::new();
        };

        if grain == Grain::Datasets {
            return vec![process];
        }

        let mut columns: BTreeMap<&Name, (BTreeSet<_>, BTreeSet<&str>)> = BTreeMap::new();
        self.derive_columns(target);
        for flow in flows.iter().filter(|flow| !flow.columns.is_empty()) {
            self.derive_columns(&flow.source);
            for column in &flow.columns {
                let (inputs, expressions) = columns.entry(&column.to).or_default();
                inputs.insert((&flow.source, Some(column.from.clone())));
                expressions.extend(column.expression.as_deref());
            }
        }
        let mut derived = vec![process.clone()];
        for (column, (inputs, expressions)) in columns {
            let expression = Some(Vec::from_iter(expressions).join("; ")).filter(|e| !e.is_empty());
            let dependency = if expression.is_some() {
                "EXPRESSION"
            } else {
                "SIMPLE"
            };
            let attributes = json::object([
                ("name", format!("{job}:{column}").into()),
                ("depenendencyType", dependency.into()),
                ("expression", expression.into()),
            ]);
            let name = format!("{name}:{column}");
            if let Some(step) =
                self.derive_step(asset, job, &name, Some(column.clone()), inputs, attributes)
            {
                let link = Link::new(
                    "hive_process_column_lineage",
                    [step.clone(), process.clone()],
                );
                self.derive_link(Part::Inflow, asset.id, link);
                derived.push(step);
            }
        }
        derived
    }

    /// A process that writes the asset or one of its columns, if that has an entity.
    fn derive_step(
        &mut self,
        asset: &Asset,
        job: &str,
        qualified_name: &str,
        column: Option<Name>,
        inputs: BTreeSet<(&Name, Option<Name>)>,
        mut attributes: Object,
    ) -> Option<Guid> {
        let output = self.holder(&asset.dataset.to_string(), &column)?;
        let words = [job, column.as_deref().unwrap_or_default()];
        let guid = guid::derived(self.source.instance(), Part::Inflow, asset.id, &words);
        attributes.insert(QUALIFIED_NAME.into(), qualified_name.into());
        self.derive(Record {
            guid: guid.clone(),
            type_name: if column.is_some() {
                "hive_column_lineage"
            } else {
                "hive_process"
            }
            .into(),
            attributes,
            stamps: derived_stamps(asset),
            ..Record::default()
        });
        let inputs = inputs
            .iter()
            .filter_map(|(home, column)| self.holder(home, column));
        let ends = Vec::from_iter(
            inputs
                .map(|input| (INPUTS, input))
                .chain([(OUTPUTS, output)]),
        );
        for (order, (link_type, end)) in ends.into_iter().enumerate() {
            let link = Link::new(link_type, [guid.clone(), end.guid.clone()]);
            self.derive_link(Part::Inflow, asset.id, Link { order, ..link });
        }
        Some(guid)
    }
}

fn operation(statement: StepKind) -> &'static str {
    match statement {
        StepKind::CreateTable => "CREATETABLE_AS_SELECT",
        StepKind::CreateView => "CREATEVIEW",
        StepKind::Load => "LOAD",
        _ => "QUERY",
    }
}
