//! Type definitions in Atlas's JSON. Fields that mean nothing to us are kept in `rest`.

use catchment_model::Name;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Result, refuse};
use crate::json::{self, Object};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Category {
    Enum,
    Struct,
    Classification,
    #[default]
    Entity,
    Relationship,
    BusinessMetadata,
}

pub const GROUPS: [(Category, &str); 6] = [
    (Category::Enum, "enumDefs"),
    (Category::Struct, "structDefs"),
    (Category::Classification, "classificationDefs"),
    (Category::Entity, "entityDefs"),
    (Category::Relationship, "relationshipDefs"),
    (Category::BusinessMetadata, "businessMetadataDefs"),
];

/// The way in which classifications cross a relationship.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Propagation {
    #[default]
    None,
    OneToTwo,
    TwoToOne,
    Both,
}

impl Propagation {
    /// Whether they leave from this end, counted from 0.
    pub fn leaves(self, side: usize) -> bool {
        self == Self::Both || self == [Self::OneToTwo, Self::TwoToOne][side]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct TypeDef {
    pub category: Category,
    pub name: Name,
    pub guid: Name,
    pub description: String,
    pub attribute_defs: Vec<AttributeDef>,
    pub super_types: Vec<Name>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub element_defs: Vec<ElementDef>,
    /// The only types that a classification may be set on.
    pub entity_types: Vec<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_def1: Option<EndDef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_def2: Option<EndDef>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relationship_category: Option<Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub propagate_tags: Option<Propagation>,
    #[serde(flatten)]
    pub rest: Object,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct AttributeDef {
    pub name: String,
    pub type_name: String,
    pub is_optional: bool,
    pub is_unique: bool,
    pub cardinality: Cardinality,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub default_value: Option<Value>,
    #[serde(flatten)]
    pub rest: Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum Cardinality {
    #[default]
    Single,
    List,
    Set,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ElementDef {
    pub value: String,
    pub ordinal: i64,
    #[serde(flatten)]
    pub rest: Object,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct EndDef {
    #[serde(rename = "type")]
    pub type_name: Name,
    /// The attribute under which entities of this type show the other end.
    pub name: String,
    pub is_container: bool,
    pub cardinality: Cardinality,
    pub is_legacy_attribute: bool,
    #[serde(flatten)]
    pub rest: Object,
}

impl AttributeDef {
    pub fn option(&self, name: &str) -> Option<&Value> {
        self.rest.get("options")?.get(name)
    }

    /// The entity types that a business attribute may be set on, which are JSON inside a string.
    pub fn applicable_types(&self) -> Vec<Name> {
        let listed = self.option("applicableEntityTypes").map(json::text);
        let parsed = listed.and_then(|list| serde_json::from_str(&list).ok());
        parsed.unwrap_or_default()
    }

    pub fn is_owned_reference(&self) -> bool {
        let constraints = self.rest.get("constraints").map_or(&[][..], json::items);
        constraints.iter().any(|one| one["type"] == "ownedRef")
    }
}

/// Reads `{enumDefs, structDefs, …}`.
pub fn parse_groups(groups: Value) -> Result<Vec<TypeDef>> {
    let Value::Object(mut groups) = json::without_nulls(groups) else {
        refuse!(
            BAD_REQUEST,
            "type definitions come in an object, under entityDefs and the like"
        );
    };
    let mut defs = Vec::new();
    for (category, group) in GROUPS {
        let listed = groups.remove(group).unwrap_or(json!([]));
        for mut fields in serde_json::from_value::<Vec<Object>>(listed)? {
            for derived in [
                "subTypes",
                "relationshipAttributeDefs",
                "businessAttributeDefs",
            ] {
                fields.remove(derived);
            }
            fields.insert("category".into(), json!(category));
            defs.push(serde_json::from_value(fields.into())?);
        }
    }
    Ok(defs)
}
