//! Types as clients read them, with what they inherit and who inherits from them.

use serde_json::{Value, json};

use super::{Category, GROUPS, Type, Types};
use crate::json::Object;

impl Types {
    pub fn present_groups<'a>(&self, chosen: impl IntoIterator<Item = &'a Type>) -> Value {
        let chosen = Vec::from_iter(chosen);
        let group = |(category, name): (Category, &str)| {
            let members = chosen.iter().filter(|one| one.def.category == category);
            (
                name.to_owned(),
                Value::from_iter(members.map(|one| self.present(one))),
            )
        };
        GROUPS.into_iter().map(group).collect()
    }

    pub fn present(&self, shown: &Type) -> Value {
        let mut value = json!(shown.def);
        let below = self
            .all()
            .filter(|other| other.def.super_types.contains(&shown.def.name));
        let absent: &[&str] = match shown.def.category {
            Category::Enum => &["attributeDefs", "superTypes", "subTypes", "entityTypes"],
            Category::Classification => &[],
            Category::Entity => {
                value["relationshipAttributeDefs"] = relationship_attributes(shown);
                value["businessAttributeDefs"] = self.business_attributes(shown).into();
                &["entityTypes"]
            }
            _ => &["superTypes", "subTypes", "entityTypes"],
        };
        value["subTypes"] = below.map(|other| other.def.name.as_str()).collect();
        if let Some(fields) = value.as_object_mut() {
            fields.retain(|key, _| !absent.contains(&key.as_str()));
        }
        value
    }

    fn business_attributes(&self, of: &Type) -> Object {
        let groups = self
            .all()
            .filter(|one| one.def.category == Category::BusinessMetadata);
        let applicable = groups.filter_map(|group| {
            let attributes = group.def.attribute_defs.iter();
            let fitting = attributes.filter(|a| a.applicable_types().iter().any(|t| of.is_a(t)));
            let fitting = Vec::from_iter(fitting);
            (!fitting.is_empty()).then(|| (group.def.name.to_string(), json!(fitting)))
        });
        applicable.collect()
    }
}

fn relationship_attributes(of: &Type) -> Value {
    let ends = of
        .ends
        .iter()
        .flat_map(|(name, ends)| ends.iter().map(move |end| (name, end)));
    let declared = ends.filter(|(_, end)| !end.link.starts_with("__"));
    let presented = declared.map(|(name, end)| {
        let (type_name, cardinality) = match end.is_many {
            true => (format!("array<{}>", end.other_type), "SET"),
            false => (end.other_type.to_string(), "SINGLE"),
        };
        json!({
            "name": name,
            "typeName": type_name,
            "cardinality": cardinality,
            "isOptional": !end.is_required,
            "isUnique": false,
            "isIndexable": false,
            "relationshipTypeName": end.link,
            "isLegacyAttribute": end.is_attribute,
            "constraints": Vec::from_iter(end.owns.then(|| json!({ "type": "ownedRef" }))),
        })
    });
    presented.collect()
}
