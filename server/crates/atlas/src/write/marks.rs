//! Classifications, labels and business metadata.

use std::collections::{BTreeMap, BTreeSet};

use super::{Assigned, Mode};
use crate::error::{Code, Result, refuse};
use crate::guid::Guid;
use crate::json::{self, Object};
use crate::record::{Classification, Record};
use crate::types::Category;
use crate::view::View;
use crate::wire::Entity;

const MAX_LABEL_CHARS: usize = 50;
const MAX_CUSTOM_BYTES: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Update {
    Add,
    Replace,
    Remove,
}

impl View<'_> {
    /// As in Atlas, an update leaves these alone unless it is told otherwise.
    pub(super) fn write_marks(
        &mut self,
        guid: &Guid,
        given: Entity,
        is_fresh: bool,
        mode: Mode,
        assigned: &Assigned,
    ) -> Result<()> {
        let takes_all = is_fresh || self.is_import();
        if mode.replaces_classifications || takes_all {
            let is_own = |one: &Classification| {
                one.entity_guid
                    .as_ref()
                    .is_none_or(|origin| assigned.get(origin).unwrap_or(origin) == guid)
            };
            let own = Vec::from_iter(given.classifications.into_iter().flatten().filter(is_own));
            if mode.replaces_classifications {
                self.keep_classifications(guid, &own)?;
            }
            for one in own {
                if let Err(error) = self.set_classification(guid, one) {
                    self.complain("classifications that are not valid", error)?;
                }
            }
        }
        if let Some(labels) = given.labels.filter(|labels| !labels.is_empty()) {
            let update = if takes_all {
                Update::Add
            } else {
                Update::Replace
            };
            if let Err(error) = self.update_labels(guid, labels, update) {
                self.complain("labels that are not valid", error)?;
            }
        }
        if let Some(business) = given
            .business_attributes
            .filter(|_| takes_all || mode.replaces_business)
        {
            let update = if mode.replaces_business {
                Update::Replace
            } else {
                Update::Add
            };
            if let Err(error) = self.update_business(guid, business, update) {
                self.complain("business metadata that is not valid", error)?;
            }
        }
        if let Some(custom) = given.custom_attributes {
            let mut custom = serde_json::Value::from(custom);
            if custom.to_string().len() > MAX_CUSTOM_BYTES {
                let error = Code::TOO_LARGE.because(format!(
                    "custom attributes may hold {MAX_CUSTOM_BYTES} bytes"
                ));
                return self.complain("custom attributes that are too large", error);
            }
            self.remove_secrets("", &mut custom);
            self.edit(guid, |record| {
                record.custom = custom.as_object().cloned().unwrap_or_default()
            })?;
        }
        Ok(())
    }

    /// Removes its own classifications that are not among these.
    pub(crate) fn keep_classifications(
        &mut self,
        guid: &Guid,
        kept: &[Classification],
    ) -> Result<()> {
        self.curate(guid, |record| {
            let is_kept =
                |old: &Classification| kept.iter().any(|new| new.type_name == old.type_name);
            record
                .classifications
                .retain(|old| old.entity_guid.is_some() || is_kept(old));
        })
    }

    /// Adds it, or changes what is given of one that is there.
    pub(crate) fn set_classification(&mut self, guid: &Guid, given: Classification) -> Result<()> {
        let record = self.get(guid)?;
        let name = given.type_name;
        let Some(of) = self.types.of(Category::Classification, &name) else {
            refuse!(
                CLASSIFICATION_NOT_FOUND,
                "there is no classification {name:?}"
            );
        };
        for limits in of.ancestors.iter().filter_map(|name| self.types.get(name)) {
            let allowed = &limits.def.entity_types;
            if !allowed.is_empty()
                && !allowed
                    .iter()
                    .any(|one| self.types.is_a(&record.type_name, one))
            {
                refuse!(
                    CLASSIFICATION_DOES_NOT_APPLY,
                    "{name} can't be set on a {}",
                    record.type_name
                );
            }
        }
        let old = record
            .own_classification(&name)
            .cloned()
            .unwrap_or_default();
        let mut attributes = old.attributes;
        attributes.extend(given.attributes);
        let attributes = match self.types.check_attributes(of, attributes.clone()) {
            Ok(checked) => checked,
            // The tag matters more than its attributes.
            Err(_) if self.is_import() => {
                attributes.retain(|name, _| of.attributes.contains_key(name));
                attributes
            }
            Err(why) => refuse!(INVALID_PARAMETERS, "{why}"),
        };
        let new = Classification {
            type_name: name,
            attributes,
            propagate: given.propagate.or(old.propagate).or(Some(true)),
            remove_propagations_on_entity_delete: (given.remove_propagations_on_entity_delete)
                .or(old.remove_propagations_on_entity_delete),
            validity_periods: given
                .validity_periods
                .into_iter()
                .map(json::without_nulls)
                .collect(),
            ..Classification::default()
        };
        self.curate(guid, |record| {
            let all = &mut record.classifications;
            match all
                .iter_mut()
                .find(|one| one.type_name == new.type_name && one.entity_guid.is_none())
            {
                Some(old) => *old = new,
                None => all.push(new),
            }
        })
    }

    /// Removes its own, or one that an import kept because its origin was missing.
    pub(crate) fn remove_classification(
        &mut self,
        record: &Record,
        name: &str,
        origin: Option<&str>,
    ) -> Result<()> {
        let origin = origin.filter(|origin| *origin != record.guid);
        let has_own = record.own_classification(name).is_some();
        let is_meant = |one: &Classification| {
            let is_any = origin.is_none() && !has_own;
            one.type_name == name
                && !one.is_relayed
                && (is_any || one.entity_guid.as_deref() == origin)
        };
        if record.classifications.iter().any(is_meant) {
            return self.curate(&record.guid, |record| {
                record.classifications.retain(|one| !is_meant(one))
            });
        }
        if self
            .classifications(record)?
            .iter()
            .any(|one| one.type_name == name)
        {
            refuse!(
                PROPAGATED_REMOVAL,
                "{name} has propagated here: remove it at its origin, or block it on the way"
            );
        }
        refuse!(
            NOT_CLASSIFIED,
            "{} does not have the classification {name}",
            record.guid
        )
    }

    pub(crate) fn update_labels(
        &mut self,
        guid: &Guid,
        labels: BTreeSet<String>,
        update: Update,
    ) -> Result<()> {
        let known = self.get(guid)?;
        for label in labels
            .difference(&known.labels)
            .filter(|_| update != Update::Remove)
        {
            let is_plain = label
                .chars()
                .all(|c| c.is_alphanumeric() || "_-".contains(c));
            if !is_plain || !(1..=MAX_LABEL_CHARS).contains(&label.chars().count()) {
                refuse!(
                    INVALID_LABEL,
                    "a label has 1 to {MAX_LABEL_CHARS} letters, digits, _ or -, unlike {label:?}"
                );
            }
        }
        self.curate(guid, |record| {
            record.labels = match update {
                Update::Add => &record.labels | &labels,
                Update::Replace => labels,
                Update::Remove => &record.labels - &labels,
            }
        })
    }

    pub(crate) fn update_business(
        &mut self,
        guid: &Guid,
        given: BTreeMap<String, Object>,
        update: Update,
    ) -> Result<()> {
        let record = self.get(guid)?;
        let mut business = if update == Update::Replace {
            BTreeMap::new()
        } else {
            record.business.clone()
        };
        for (group, values) in given {
            let Some(of) = self.types.of(Category::BusinessMetadata, &group) else {
                refuse!(
                    UNKNOWN_BUSINESS_METADATA,
                    "there is no business metadata {group:?}"
                );
            };
            let held = business.entry(group.clone()).or_default();
            if update == Update::Remove && values.is_empty() {
                held.clear();
            }
            for (name, value) in values {
                let applies = |def: &&crate::types::AttributeDef| {
                    def.applicable_types()
                        .iter()
                        .any(|one| self.types.is_a(&record.type_name, one))
                };
                let Some(def) = of.attributes.get(&name).filter(applies) else {
                    refuse!(
                        UNKNOWN_BUSINESS_ATTRIBUTE,
                        "a {} has no {group}.{name}",
                        record.type_name
                    );
                };
                if update == Update::Remove || value.is_null() {
                    held.remove(&name);
                    continue;
                }
                let value = self.types.check_value(&def.type_name, value);
                let value = value.map_err(|why| {
                    Code::INVALID_ENTITY.because(format!("{group}.{name}: {why}"))
                })?;
                let most = def
                    .option("maxStrLength")
                    .and_then(|most| json::text(most).parse().ok());
                let mut texts = json::items(&value).iter().filter_map(|one| one.as_str());
                if let Some(most) =
                    most.filter(|most: &usize| texts.any(|text| text.chars().count() > *most))
                {
                    refuse!(INVALID_ENTITY, "{group}.{name} may have {most} characters");
                }
                held.insert(name, value);
            }
        }
        business.retain(|_, values| !values.is_empty());
        self.curate(guid, |record| record.business = business)
    }

    /// An edit that needs a steward's role, if it changes anything.
    fn curate(&mut self, guid: &Guid, change: impl FnOnce(&mut Record)) -> Result<()> {
        let old = self.find(guid)?;
        self.edit(guid, change)?;
        self.changes.is_curation |= self.cached(guid) != old;
        Ok(())
    }
}
