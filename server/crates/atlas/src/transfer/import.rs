//! An import writes a whole archive at once, and says what it could not carry over.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Archive, Losses};
use crate::error::{Result, refuse};
use crate::guid::Guid;
use crate::json;
use crate::record::Classification;
use crate::source::Event;
use crate::types::Category;
use crate::view::View;
use crate::write::{Assigned, Mode};

/// Atlas's own result, with the losses added.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub user_name: String,
    pub time_stamp: i64,
    pub operation_status: String,
    /// Counts such as `entity:hive_table:created`.
    pub metrics: BTreeMap<String, usize>,
    pub not_carried_over: Losses,
}

/// Refuses the options that would change what is imported. The others only tune Atlas itself.
pub fn check_options(request: &[u8]) -> Result<()> {
    let request: Value = if request.is_empty() {
        Value::Null
    } else {
        json::parse(request)?
    };
    for option in ["transforms", "transformers", "startGuid", "startPosition"] {
        if request["options"][option]
            .as_str()
            .is_some_and(|value| !value.is_empty())
        {
            refuse!(NOT_SERVED, "the import option {option} is not served");
        }
    }
    Ok(())
}

impl View<'_> {
    pub fn import(&mut self, archive: Archive) -> Result<Report> {
        let Archive {
            types,
            entities,
            strangers,
        } = archive;
        let (mut losses, mut notes, mut metrics) = (Losses::default(), Vec::new(), BTreeMap::new());
        let types = self.types.additions(types, &mut notes);
        notes
            .into_iter()
            .for_each(|note| losses.add("parts of types", note));
        strangers
            .into_iter()
            .for_each(|name| losses.add("files that are no part of an export", name));
        metrics.insert("typedef:written".to_owned(), types.len());
        self.losses = Some(losses);
        self.put_types(types)?;

        let classified = entities
            .iter()
            .filter(|one| one.classifications.iter().flatten().next().is_some());
        let classified = classified.map(|one| {
            (
                one.guid.clone(),
                one.classifications.clone().unwrap_or_default(),
            )
        });
        let classified = Vec::from_iter(classified);
        let assigned = self.upsert(entities, Mode::default())?;
        self.keep_propagated(classified, &assigned)?;

        for (given, own) in &assigned {
            let Some(record) = self.cached(own) else {
                continue;
            };
            let outcome = match self.before.get(own) {
                Some(None) => "created",
                Some(Some(_)) => "updated",
                None => "unchanged",
            };
            *metrics
                .entry(format!("entity:{}:{outcome}", record.type_name))
                .or_default() += 1;
            if given != own {
                self.note_loss("GUIDs of entities that were already here", || {
                    format!("{given} is {own}")
                });
            }
            if record
                .classifications
                .iter()
                .any(|one| !one.validity_periods.is_empty())
            {
                self.note_loss(
                    "validity periods, which are kept but do not limit a tag",
                    || record.display_text().into(),
                );
            }
        }
        self.settle()?;
        if !self.changes.is_empty()
            || !self.changes.rows.is_empty()
            || !self.changes.links.is_empty()
        {
            self.changes.events.push(Event {
                action: "atlas.import",
                subject: format!("{} entities", assigned.len()),
                dataset: None,
                before: None,
                after: Some(serde_json::json!(metrics)),
            });
        }
        Ok(Report {
            user_name: self.user.to_string(),
            time_stamp: self.now,
            operation_status: "SUCCESS".into(),
            metrics,
            not_carried_over: self.losses.clone().unwrap_or_default(),
        })
    }

    /// A classification that had propagated to an entity stays there, even if the export lacks
    /// its origin or the way from it.
    fn keep_propagated(
        &mut self,
        classified: Vec<(Guid, Vec<Classification>)>,
        assigned: &Assigned,
    ) -> Result<()> {
        let records = Vec::from_iter(
            classified
                .iter()
                .filter_map(|one| self.cached(assigned.get(&one.0)?)),
        );
        self.prepare(&records)?;
        let mut missing = Vec::new();
        for (given, listed) in classified {
            let Some(record) = assigned.get(&given).and_then(|guid| self.cached(guid)) else {
                continue;
            };
            let found = self.classifications(&record)?;
            let found = BTreeSet::from_iter(found.iter().map(|one| one.identity(&record.guid)));
            for mut one in listed {
                one.entity_guid = one
                    .entity_guid
                    .map(|origin| assigned.get(&origin).cloned().unwrap_or(origin));
                let is_foreign = one
                    .entity_guid
                    .as_ref()
                    .is_some_and(|origin| *origin != record.guid);
                if !is_foreign || found.contains(&one.identity(&record.guid)) {
                    continue;
                }
                let example = || format!("{} on {}", one.type_name, record.display_text());
                if self
                    .types
                    .of(Category::Classification, &one.type_name)
                    .is_none()
                {
                    self.note_loss("classifications that are not valid", example);
                } else {
                    self.note_loss(
                        "origins of propagated classifications, which stay where they were",
                        example,
                    );
                    missing.push((
                        record.guid.clone(),
                        Classification {
                            is_relayed: false,
                            ..one
                        },
                    ));
                }
            }
        }
        missing
            .into_iter()
            .try_for_each(|(guid, one)| self.edit(&guid, |record| record.classifications.push(one)))
    }
}
