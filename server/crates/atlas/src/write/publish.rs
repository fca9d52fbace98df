//! Reported datasets and processes become jobs, so that our catalog and graph hold them as any other.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::{
    Certainty, Column, ColumnLineage, Dataset, DatasetKind, Definition, Masking, Name, Origin,
    Place, Read, Step, StepKind, ValueEdge, ValueKind, Write,
};

use crate::error::Result;
use crate::guid::Guid;
use crate::json;
use crate::naming::{self, Family};
use crate::record::{Anchor, Link, Record, guids_of, is_lineage};
use crate::source::Publication;
use crate::view::{Reach, View, distinct, is_glossary_type};

/// A column's link to its table, its entity, and whether it is a partition key.
type LinkedColumn = (Arc<Link>, Arc<Record>, bool);

/// The attributes under which a process of column lineage names the process that it is part of.
const WHOLES: [&str; 2] = ["query", "process"];

impl View<'_> {
    pub(super) fn publish(&mut self) -> Result<()> {
        let datasets = self.units(|view, one| view.dataset_of(one))?;
        for dataset in &datasets {
            self.adopt(dataset)?;
        }
        let processes = self.units(|view, one| view.processes_of(one))?;
        for guid in datasets.iter().chain(&processes) {
            let old = self.before.get(guid).cloned().flatten();
            if let Some(old) = old.filter(|old| !old.is_deleted && !old.is_derived) {
                self.changes.jobs.entry(self.job_name(&old)).or_insert(None);
            }
            let Some(record) = self
                .cached(guid)
                .filter(|one| !one.is_deleted && !one.is_derived)
            else {
                continue;
            };
            let name = self.job_name(&record);
            let place = Place::at(name.as_str(), 1);
            let publication = match record.asset() {
                Some(asset) => Publication {
                    definition: Some(self.definition(&record, &asset.dataset, place)?),
                    ..Publication::default()
                },
                None => self.process(&record, &place)?,
            };
            let says_something = publication.definition.is_some() || !publication.steps.is_empty();
            self.changes
                .jobs
                .insert(name, says_something.then_some(publication));
        }
        Ok(())
    }

    fn job_name(&self, record: &Record) -> String {
        format!(
            "{}/{}",
            record.type_name,
            naming::unique_name(record, &self.type_of(record))
        )
    }

    /// What `find` gives for each entity whose own facts or links this request has changed.
    fn units(
        &mut self,
        find: impl Fn(&mut Self, &Arc<Record>) -> Result<Vec<Guid>>,
    ) -> Result<Vec<Guid>> {
        let has_news = |guid: &&Guid| match (&self.before[*guid], self.cached(guid)) {
            (Some(old), Some(new)) => facts(old) != facts(&new),
            _ => true,
        };
        let mut changed = Vec::from_iter(self.written.iter().filter(has_news).cloned());
        for (link_type, ends) in self.links.before.keys() {
            let is_lineage = is_lineage(link_type);
            let owner = self.types.link(link_type).and_then(|of| of.owner);
            let is_column_lineage = link_type.contains("column_lineage");
            let is_changed =
                |side: usize| is_lineage && side == 0 || owner == Some(side) || is_column_lineage;
            let ends = ends
                .iter()
                .enumerate()
                .filter(|(side, _)| is_changed(*side));
            changed.extend(ends.map(|(_, end)| end.clone()));
        }
        let changed = distinct(changed);
        self.load(&changed)?;
        let has_links = |guid: &&Guid| {
            self.cached(guid).is_some_and(|one| {
                one.asset().is_some() || one.anchor.is_none() && !is_glossary_type(&one.type_name)
            })
        };
        self.load_links(
            &Vec::from_iter(changed.iter().filter(has_links).cloned()),
            Reach::Structure,
        )?;
        let mut units = BTreeSet::new();
        for guid in changed {
            if let Some(record) = self.cached(&guid) {
                units.extend(find(self, &record)?);
            }
        }
        Ok(units.into_iter().collect())
    }

    /// The dataset whose definition an entity is part of.
    fn dataset_of(&mut self, record: &Arc<Record>) -> Result<Vec<Guid>> {
        if record.asset().is_some_and(|asset| asset.column.is_none()) {
            return Ok(vec![record.guid.clone()]);
        }
        let is_part = Family::of_column(&self.type_of(record)).is_some()
            || record.type_name.ends_with("_storagedesc");
        if !is_part || record.is_derived || record.is_incomplete {
            return Ok(Vec::new());
        }
        let tables = self.related(record, "table")?.into_iter();
        Ok(tables
            .filter(|one| one.entity.asset().is_some())
            .map(|one| one.entity.guid.clone())
            .collect())
    }

    /// The processes whose steps name an entity that has changed.
    fn processes_of(&mut self, record: &Arc<Record>) -> Result<Vec<Guid>> {
        let old = self.before.get(&record.guid).cloned().flatten();
        let mut processes = vec![record.clone()];
        if !self.types.is_a(&record.type_name, "Process") {
            let is_moved = old.is_some_and(|old| old.anchor != record.anchor);
            let links = self.links.at(&record.guid).into_iter().filter(|_| is_moved);
            let lineage = links.filter(|link| is_lineage(&link.type_name));
            let guids = Vec::from_iter(lineage.map(|link| link.ends[0].clone()));
            self.load(&guids)?;
            processes = guids.iter().filter_map(|guid| self.cached(guid)).collect();
        }
        let mut found = Vec::new();
        for process in processes.into_iter().filter(|one| !one.is_derived) {
            let mut wholes = Vec::new();
            for attribute in WHOLES {
                wholes.extend(
                    self.related(&process, attribute)?
                        .into_iter()
                        .map(|one| one.entity),
                );
            }
            let whole = wholes.into_iter().find(|one| {
                !one.is_derived && self.type_of(one).ends.contains_key("columnLineages")
            });
            found.push(whole.unwrap_or(process).guid.clone());
        }
        Ok(found)
    }

    fn columns(&mut self, table: &Record) -> Result<Vec<LinkedColumn>> {
        let mut columns = Vec::new();
        for (attribute, is_partition) in [("columns", false), ("partitionKeys", true)] {
            let mut found = self.related(table, attribute)?;
            found.retain(|one| Family::of_column(&self.type_of(&one.entity)).is_some());
            found.retain(|one| !one.link.is_deleted || one.entity.is_deleted);
            let position = |one: &Record| one.attributes.get("position").and_then(|at| at.as_i64());
            if found.iter().all(|one| position(&one.entity).is_some()) {
                found.sort_by_key(|one| position(&one.entity));
            }
            columns.extend(
                found
                    .into_iter()
                    .map(|one| (one.link, one.entity, is_partition)),
            );
        }
        Ok(columns)
    }

    /// Puts a table's columns where it is. Once one of them is reported, or the table is renamed,
    /// the table is reported with all of them, since its job must define it whole.
    fn adopt(&mut self, guid: &Guid) -> Result<()> {
        let Some((table, asset)) = self
            .cached(guid)
            .and_then(|one| Some((one.clone(), one.asset()?.clone())))
        else {
            return Ok(());
        };
        let columns = self.columns(&table)?;
        let old = self.before.get(guid).cloned().flatten();
        let is_moved = old.is_some_and(|old| old.anchor != table.anchor);
        if !is_moved
            && columns
                .iter()
                .all(|one| one.1.is_derived || one.1.is_incomplete)
        {
            return Ok(());
        }
        self.edit(guid, |table| table.is_derived = false)?;
        for link in self
            .links
            .at(guid)
            .into_iter()
            .filter(|link| link.is_derived)
        {
            if Family::of_table(&self.type_of(&table))
                .is_some_and(|family| family.db_link.0 == link.type_name)
            {
                self.links.put(Link {
                    is_derived: false,
                    ..Link::clone(&link)
                });
            }
        }
        let known = self.asset_at(&asset.home());
        let is_guess = known.is_some_and(|one| {
            one.definition
                .as_ref()
                .is_none_or(|d| d.origin == Origin::Inferred)
        });
        let reported = BTreeSet::from_iter(
            columns
                .iter()
                .filter(|one| !one.1.is_derived)
                .map(|one| column_name(&one.1)),
        );
        for (link, column, _) in columns {
            let name = column_name(&column);
            if column.is_derived && (is_guess || reported.contains(&name)) {
                self.links.remove(&link);
                continue;
            }
            let anchor = Anchor {
                column: Some(name),
                ..asset.clone()
            };
            self.edit(&column.guid, |column| {
                (column.is_derived, column.anchor) = (false, Some(anchor))
            })?;
            self.links.put(Link {
                is_derived: false,
                ..Link::clone(&link)
            });
        }
        Ok(())
    }

    fn definition(
        &mut self,
        record: &Record,
        dataset: &Dataset,
        place: Place,
    ) -> Result<Definition> {
        let (mut columns, mut names) = (Vec::new(), BTreeSet::new());
        for (link, column, is_partition) in self.columns(record)? {
            let family = Family::of_column(&self.type_of(&column));
            let is_held = !link.is_derived && !column.is_deleted && !column.is_derived;
            if let Some(family) = family.filter(|_| is_held && names.insert(column_name(&column))) {
                columns.push(Column {
                    name: column_name(&column),
                    data_type: column
                        .text(family.data_type)
                        .unwrap_or_default()
                        .to_lowercase()
                        .into(),
                    comment: comment(&column),
                    is_partition,
                    is_generated: false,
                });
            }
        }
        // Without columns it must not outrank a definition that has them.
        let says_all = !columns.is_empty() || dataset.kind == DatasetKind::Custom;
        let origin = if says_all {
            Origin::EngineEvent
        } else {
            Origin::Inferred
        };
        let storage = self.active(record, "sd")?.pop();
        let parameters = record
            .attributes
            .get("parameters")
            .and_then(|all| all.as_object());
        let kind = record
            .text("tableType")
            .or(record.text("type"))
            .unwrap_or_default();
        Ok(Definition {
            is_view: dataset.kind == DatasetKind::Table && kind.to_uppercase().contains("VIEW"),
            comment: comment(record),
            location: storage.and_then(|one| one.text("location").map(Into::into)),
            properties: (parameters.into_iter().flatten())
                .filter(|(name, _)| !CHANGING_PARAMETERS.contains(&name.as_str()))
                .map(|(name, value)| (name.clone(), json::text(value).into()))
                .collect(),
            ..Definition::new(dataset.clone(), origin, columns, place)
        })
    }

    /// A step for each dataset that it writes. Deleted datasets stay: data went through them.
    fn process(&mut self, process: &Arc<Record>, place: &Place) -> Result<Publication> {
        let mut reads = BTreeSet::new();
        let mut writes: BTreeMap<Dataset, BTreeMap<Name, Vec<ValueEdge>>> = BTreeMap::new();
        let mut steps = self.active(process, "columnLineages")?;
        steps.push(process.clone());
        self.load_links(&guids_of(&steps), Reach::Structure)?;
        for step in steps {
            let (inputs, outputs) = (
                self.assets_at(&step, "inputs")?,
                self.assets_at(&step, "outputs")?,
            );
            reads.extend(inputs.iter().map(|input| input.dataset.clone()));
            for output in outputs {
                let written = writes.entry(output.dataset).or_default();
                let sources = inputs.iter().filter_map(|input| edge(input, &step, place));
                if let Some(column) = output.column {
                    written.entry(column).or_default().extend(sources);
                }
            }
        }
        let read = |dataset: &Dataset| Read {
            dataset: dataset.clone(),
            partitions: Vec::new(),
        };
        let step = |write: Option<Write>| Step {
            kind: step_kind(process, write.is_some()),
            place: place.clone(),
            reads: reads.iter().map(read).collect(),
            is_complete: write.as_ref().is_none_or(|write| {
                !write.columns.is_empty()
                    || reads.is_empty()
                    || write.dataset.kind != DatasetKind::Table
            }),
            writes: write.into_iter().collect(),
            joins: Vec::new(),
            functions: Vec::new(),
        };
        let mut steps =
            Vec::from_iter(writes.into_iter().map(|written| step(Some(write(written)))));
        if steps.is_empty() && !reads.is_empty() {
            steps.push(step(None));
        }
        let latest = process
            .attributes
            .get("recentQueries")
            .and_then(|all| all[0].as_str());
        let text = process.text("queryText").or(latest).map(Into::into);
        Ok(Publication {
            definition: None,
            steps,
            text,
        })
    }

    fn assets_at(&mut self, process: &Record, attribute: &str) -> Result<Vec<Anchor>> {
        let held = self
            .related(process, attribute)?
            .into_iter()
            .filter(|one| !one.link.is_deleted);
        Ok(held.filter_map(|one| one.entity.asset().cloned()).collect())
    }
}

/// Hive sets these at each write, and each change of a definition resolves its readers again.
const CHANGING_PARAMETERS: [&str; 8] = [
    "transient_lastDdlTime",
    "last_modified_time",
    "numFiles",
    "numRows",
    "numPartitions",
    "rawDataSize",
    "totalSize",
    "COLUMN_STATS_ACCURATE",
];

fn facts(record: &Record) -> impl PartialEq {
    let attributes = record
        .attributes
        .iter()
        .filter(|(name, _)| *name != "userDescription");
    (
        Vec::from_iter(attributes),
        &record.anchor,
        record.is_deleted,
        record.is_derived,
    )
}

fn column_name(column: &Record) -> Name {
    naming::shorten(
        &column
            .text("name")
            .unwrap_or(column.display_text())
            .to_lowercase(),
    )
    .into()
}

fn comment(record: &Record) -> Option<String> {
    record
        .text("comment")
        .or(record.text("description"))
        .map(Into::into)
}

fn edge(input: &Anchor, step: &Record, place: &Place) -> Option<ValueEdge> {
    let is_copy = step.text("depenendencyType") == Some("SIMPLE");
    Some(ValueEdge {
        source: input.dataset.column(input.column.clone()?),
        kind: if is_copy {
            ValueKind::Identity
        } else {
            ValueKind::Transformation
        },
        // Only our own analysis may say that a value is masked.
        masking: Masking::Raw,
        certainty: Certainty::Certain,
        fields: Vec::new(),
        expression: step.text("expression").unwrap_or_default().into(),
        place: place.clone(),
    })
}

fn write((dataset, columns): (Dataset, BTreeMap<Name, Vec<ValueEdge>>)) -> Write {
    let lineage = |(column, mut sources): (Name, Vec<ValueEdge>)| {
        sources.sort_by(|a, b| a.source.cmp(&b.source).then(b.kind.cmp(&a.kind)));
        sources.dedup_by(|a, b| a.source == b.source);
        ColumnLineage { column, sources }
    };
    Write {
        dataset,
        overwrites: false,
        partitions: Vec::new(),
        columns: columns.into_iter().map(lineage).collect(),
        rows: Vec::new(),
    }
}

fn step_kind(process: &Record, writes: bool) -> StepKind {
    match process.text("operationType").unwrap_or_default() {
        _ if !writes => StepKind::Query,
        "CREATETABLE" | "CREATETABLE_AS_SELECT" => StepKind::CreateTable,
        "CREATEVIEW" | "ALTERVIEW_AS" | "CREATE_MATERIALIZED_VIEW" => StepKind::CreateView,
        "LOAD" => StepKind::Load,
        "QUERY" => StepKind::Insert,
        _ => StepKind::Transfer,
    }
}
