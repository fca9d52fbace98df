//! Entities as clients, hooks and exports write them.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::Name;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Code, Result};
use crate::guid::Guid;
use crate::json::{Object, or_default};
use crate::record::Classification;
use crate::types::Propagation;

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entity {
    #[serde(deserialize_with = "or_default")]
    pub guid: Guid,
    #[serde(deserialize_with = "or_default")]
    pub type_name: Name,
    #[serde(deserialize_with = "or_default")]
    pub attributes: Object,
    #[serde(deserialize_with = "or_default")]
    pub relationship_attributes: Object,
    pub classifications: Option<Vec<Classification>>,
    pub labels: Option<BTreeSet<String>>,
    pub business_attributes: Option<BTreeMap<String, Object>>,
    pub custom_attributes: Option<Object>,
    pub status: Option<Name>,
    pub is_incomplete: Option<bool>,
    pub created_by: Option<Name>,
    pub updated_by: Option<Name>,
    /// Milliseconds, or in some exports an ISO time.
    pub create_time: Value,
    pub update_time: Value,
}

/// `{entity | entities, referredEntities}`.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Entities {
    pub entity: Option<Entity>,
    #[serde(deserialize_with = "or_default")]
    pub entities: Vec<Entity>,
    #[serde(deserialize_with = "or_default")]
    pub referred_entities: BTreeMap<Guid, Entity>,
}

impl Entities {
    /// The referred ones come last.
    pub fn into_list(self) -> Vec<Entity> {
        let referred = self
            .referred_entities
            .into_iter()
            .map(|(guid, mut entity)| {
                if entity.guid.is_empty() {
                    entity.guid = guid;
                }
                entity
            });
        self.entity
            .into_iter()
            .chain(self.entities)
            .chain(referred)
            .collect()
    }
}

/// Names an entity, and may describe the relationship that leads to it.
#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Reference {
    #[serde(deserialize_with = "or_default")]
    pub guid: Guid,
    #[serde(deserialize_with = "or_default")]
    pub type_name: Name,
    /// Some clients give a whole entity in place of a reference.
    #[serde(deserialize_with = "or_default")]
    pub attributes: Object,
    #[serde(deserialize_with = "or_default")]
    pub unique_attributes: Object,
    pub relationship_type: Option<Name>,
    pub relationship_guid: Option<Guid>,
    pub relationship_status: Option<Name>,
    pub relationship_attributes: Option<Struct>,
    /// Our exports add these two, which Atlas's own lose.
    pub propagate_tags: Option<Propagation>,
    #[serde(deserialize_with = "or_default")]
    pub blocked_classifications: BTreeSet<(Name, Guid)>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Struct {
    pub type_name: Option<Name>,
    #[serde(deserialize_with = "or_default")]
    pub attributes: Object,
}

impl Reference {
    pub fn to(guid: &str) -> Self {
        Self {
            guid: guid.into(),
            ..Self::default()
        }
    }

    pub fn read(value: &Value) -> Result<Self> {
        Self::deserialize(value).map_err(|error| {
            Code::INVALID_REFERENCE.because(format!("a reference is wrong: {error}"))
        })
    }

    pub fn names(&self) -> &Object {
        match self.unique_attributes.is_empty() {
            true => &self.attributes,
            false => &self.unique_attributes,
        }
    }

    pub fn link_type(&self) -> Option<&Name> {
        let described = self.relationship_attributes.as_ref();
        self.relationship_type
            .as_ref()
            .or_else(|| described?.type_name.as_ref())
    }

    pub fn describe(&self) -> String {
        match self.names().is_empty() {
            true => format!("{} {}", self.type_name, self.guid).trim().into(),
            false => format!("{} {}", self.type_name, Value::from(self.names().clone())),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Relationship {
    #[serde(deserialize_with = "or_default")]
    pub guid: Guid,
    #[serde(deserialize_with = "or_default")]
    pub type_name: Name,
    pub attributes: Option<Object>,
    #[serde(deserialize_with = "or_default")]
    pub end1: Reference,
    #[serde(deserialize_with = "or_default")]
    pub end2: Reference,
    pub propagate_tags: Option<Propagation>,
    pub blocked_propagated_classifications: Option<Vec<Classification>>,
}
