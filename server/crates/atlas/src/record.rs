//! Entities and relationships, as they are kept and worked on.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_model::{Dataset, Name};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::guid::{self, Guid};
use crate::json::{self, Object, is_default, or_default};
use crate::types::{Propagation, Type};

pub const QUALIFIED_NAME: &str = "qualifiedName";
pub const INPUTS: &str = "dataset_process_inputs";
pub const OUTPUTS: &str = "process_dataset_outputs";
pub const ASSIGNMENT: &str = "AtlasGlossarySemanticAssignment";

/// What an entity is in our model. With an empty name, the dataset stands for its schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Anchor {
    pub dataset: Dataset,
    pub column: Option<Name>,
}

impl Anchor {
    pub fn of(dataset: Dataset) -> Self {
        Self {
            dataset,
            column: None,
        }
    }

    /// The dataset's name.
    pub fn home(&self) -> Name {
        self.dataset.to_string().into()
    }

    /// What its row is found under. Columns have their own, so that a dataset can be had alone.
    pub fn shelf(&self) -> Name {
        match self.column {
            Some(_) => columns_shelf(&self.home()),
            None => self.home(),
        }
    }

    /// The asset's name.
    pub fn name(&self) -> String {
        match &self.column {
            Some(column) => format!("{}.{column}", self.dataset),
            None => self.dataset.to_string(),
        }
    }
}

/// Who made and last changed something, and when, in milliseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamps {
    pub created_by: Name,
    pub updated_by: Name,
    pub create_time: i64,
    pub update_time: i64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub guid: Guid,
    pub type_name: Name,
    pub attributes: Object,
    pub anchor: Option<Anchor>,
    /// Made from our model, and not reported. Only what was added to it is stored.
    #[serde(skip_serializing_if = "is_default")]
    pub is_derived: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_deleted: bool,
    /// Known only from a hook's reference to it.
    #[serde(skip_serializing_if = "is_default")]
    pub is_incomplete: bool,
    pub stamps: Stamps,
    #[serde(skip_serializing_if = "is_default")]
    pub classifications: Vec<Classification>,
    #[serde(skip_serializing_if = "is_default")]
    pub labels: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub business: BTreeMap<String, Object>,
    #[serde(skip_serializing_if = "is_default")]
    pub custom: Object,
}

impl Record {
    pub fn text(&self, attribute: &str) -> Option<&str> {
        let text = self.attributes.get(attribute)?.as_str();
        text.filter(|text| !text.is_empty())
    }

    pub fn display_text(&self) -> &str {
        let names = ["displayName", "name", QUALIFIED_NAME];
        let found = names.into_iter().find_map(|name| self.text(name));
        found.unwrap_or(&self.guid)
    }

    pub fn status(&self) -> &'static str {
        status(self.is_deleted)
    }

    /// The dataset or column that it is, even if it is deleted.
    pub fn asset(&self) -> Option<&Anchor> {
        self.anchor
            .as_ref()
            .filter(|anchor| !anchor.dataset.name.is_empty())
    }

    /// The asset whose tags, terms and labels are its own.
    pub fn live_asset(&self) -> Option<&Anchor> {
        self.asset().filter(|_| !self.is_deleted)
    }

    /// The numbers under which its unique attributes are indexed.
    pub fn keys(&self, of: &Type) -> Vec<i64> {
        let unique = of.unique_attributes().filter(|_| !self.is_deleted);
        let keys = unique.filter_map(|name| Some(key(name, self.attributes.get(name)?)));
        keys.collect()
    }

    /// The one that was set on it, and did not come from elsewhere.
    pub fn own_classification(&self, name: &str) -> Option<&Classification> {
        let mut all = self.classifications.iter();
        all.find(|one| one.type_name == name && one.entity_guid.is_none())
    }
}

/// Whether links of this type lead from a process to what it reads or writes.
pub fn is_lineage(link_type: &str) -> bool {
    [INPUTS, OUTPUTS].contains(&link_type)
}

pub fn guids_of(records: &[Arc<Record>]) -> Vec<Guid> {
    records.iter().map(|one| one.guid.clone()).collect()
}

pub fn columns_shelf(home: &str) -> Name {
    format!("{home}.*").into()
}

pub fn status(is_deleted: bool) -> &'static str {
    if is_deleted { "DELETED" } else { "ACTIVE" }
}

pub fn key(attribute: &str, value: &Value) -> i64 {
    guid::digest(&[attribute, &json::text(value)]) as i64
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Classification {
    pub type_name: Name,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "is_default")]
    pub attributes: Object,
    /// Where it came from. A record leaves it out for its own.
    #[serde(skip_serializing_if = "is_default")]
    pub entity_guid: Option<Guid>,
    #[serde(skip_serializing_if = "is_default")]
    pub entity_status: Option<Name>,
    pub propagate: Option<bool>,
    pub remove_propagations_on_entity_delete: Option<bool>,
    #[serde(deserialize_with = "or_default", skip_serializing_if = "is_default")]
    pub validity_periods: Vec<Value>,
    /// A copy on an asset of what reaches it from something that is no asset, so that policies
    /// see it. It goes when its origin does.
    #[serde(skip_serializing_if = "is_default")]
    pub is_relayed: bool,
}

impl Classification {
    pub fn propagates(&self) -> bool {
        self.propagate != Some(false)
    }

    pub fn ends_with_deletion(&self) -> bool {
        self.remove_propagations_on_entity_delete == Some(true)
    }

    /// Its name and origin, as it stands on `holder`.
    pub fn identity(&self, holder: &Guid) -> (Name, Guid) {
        let origin = self.entity_guid.as_ref().unwrap_or(holder);
        (self.type_name.clone(), origin.clone())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Link {
    pub guid: Guid,
    pub type_name: Name,
    pub ends: [Guid; 2],
    /// Its place in the list that named it.
    pub order: usize,
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Object,
    /// None for that of its type.
    #[serde(skip_serializing_if = "is_default")]
    pub propagation: Option<Propagation>,
    /// The classifications that don't cross it, by name and origin.
    #[serde(skip_serializing_if = "is_default")]
    pub blocked: BTreeSet<(Name, Guid)>,
    /// It holds for as long as our model has it, whatever is stored.
    #[serde(skip_serializing_if = "is_default")]
    pub is_derived: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub is_deleted: bool,
}

pub type LinkKey = (Name, [Guid; 2]);

impl Link {
    pub fn new(type_name: &str, ends: [Guid; 2]) -> Self {
        Self {
            guid: guid::named(&[type_name, &ends[0], &ends[1]]),
            type_name: type_name.into(),
            ends,
            ..Self::default()
        }
    }

    pub fn key(&self) -> LinkKey {
        (self.type_name.clone(), self.ends.clone())
    }
}
