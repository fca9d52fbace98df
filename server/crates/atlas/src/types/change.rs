//! The rules for adding, changing and removing types.

use std::collections::BTreeSet;

use catchment_model::Name;

use super::{Category, Shape, TypeDef, Types};
use crate::error::{Result, refuse};

const MAX_TYPES: usize = 20_000;
const MAX_NAME_BYTES: usize = 255;

impl Types {
    /// These types with `defs` added or replaced, if that leaves them whole.
    pub fn with(&self, defs: &[TypeDef]) -> Result<Self> {
        let (mut all, mut seen) = (self.defs(), BTreeSet::new());
        for def in defs {
            check_form(def)?;
            if !seen.insert(&def.name) {
                refuse!(TYPE_EXISTS, "the type {} is given twice", def.name);
            }
            if let Some(old) = all.insert(def.name.clone(), def.clone()) {
                check_update(&old, def)?;
            }
        }
        if all.len() > MAX_TYPES {
            refuse!(TOO_LARGE, "there may be {MAX_TYPES} types");
        }
        for def in defs {
            if let Some(name) = def.mentions().find(|name| !all.contains_key(name)) {
                refuse!(TYPE_NOT_FOUND, "{} names the unknown type {name}", def.name);
            }
            let mut ends = def.end_def1.iter().chain(&def.end_def2);
            if let Some(end) = ends.find(|end| all[&end.type_name].category != Category::Entity) {
                refuse!(
                    WRONG_TYPE,
                    "{} ends at {}, no entity type",
                    def.name,
                    end.type_name
                );
            }
        }
        Self::build(all)
    }

    /// These types less some that no other needs.
    pub fn without(&self, names: &[Name]) -> Result<Self> {
        let mut all = self.defs();
        for name in names {
            if Self::is_built_in(name) {
                refuse!(TYPE_IN_USE, "{name} is built in");
            }
            if all.remove(name).is_none() {
                refuse!(TYPE_NOT_FOUND, "there is no type {name}");
            }
        }
        for def in all.values() {
            if let Some(name) = def.mentions().find(|name| names.contains(name)) {
                refuse!(TYPE_IN_USE, "{name} has references: {} needs it", def.name);
            }
        }
        Self::build(all)
    }

    /// What an export's definitions add to ours, and a note of each part that can't be taken.
    pub fn additions(&self, defs: Vec<TypeDef>, notes: &mut Vec<String>) -> Vec<TypeDef> {
        let exported = BTreeSet::from_iter(defs.iter().map(|def| def.name.clone()));
        let is_known = |name: &str| {
            Shape::is_primitive(name) || exported.contains(name) || self.get(name).is_some()
        };
        let (mut added, mut seen) = (Vec::new(), BTreeSet::new());
        for mut def in defs.into_iter().filter(|def| seen.insert(def.name.clone())) {
            let name = def.name.clone();
            let mut keeps = |other: &str| {
                if !is_known(other) {
                    notes.push(format!("{name} names {other}, which the export lacks"));
                }
                is_known(other)
            };
            def.super_types.retain(|parent| keeps(parent));
            def.entity_types.retain(|target| keeps(target));
            def.attribute_defs
                .retain(|one| keeps(Shape::innermost(&one.type_name)));
            if !(def.end_def1.iter().chain(&def.end_def2)).all(|end| keeps(&end.type_name)) {
                continue;
            }
            match self.get(&name) {
                None => added.push(def),
                Some(ours) if ours.def.category != def.category => {
                    notes.push(format!("{name} is another kind of type here"));
                }
                Some(ours) => {
                    let mut merged = ours.def.clone();
                    for mut attribute in def.attribute_defs {
                        match ours.attributes.get(&attribute.name) {
                            Some(own) if own.type_name != attribute.type_name => notes.push(
                                format!("{name}.{} stays of the type {}", own.name, own.type_name),
                            ),
                            None if !ours.ends.contains_key(&attribute.name) => {
                                attribute.is_optional = true;
                                merged.attribute_defs.push(attribute);
                            }
                            _ => {}
                        }
                    }
                    let elements = &ours.def.element_defs;
                    def.element_defs
                        .retain(|e| elements.iter().all(|own| own.value != e.value));
                    merged.element_defs.extend(def.element_defs);
                    if def.category == Category::Classification && merged.super_types.is_empty() {
                        merged.super_types = def.super_types;
                    }
                    added.extend((merged != ours.def).then_some(merged));
                }
            }
        }
        added
    }
}

impl TypeDef {
    /// The other types that it needs.
    pub fn mentions(&self) -> impl Iterator<Item = Name> {
        let attributes = self.attribute_defs.iter();
        let held = attributes
            .clone()
            .map(|one| Shape::innermost(&one.type_name));
        let ends = self.end_def1.iter().chain(&self.end_def2);
        (held
            .filter(|name| !Shape::is_primitive(name))
            .map(Name::from))
        .chain(attributes.flat_map(|one| one.applicable_types()))
        .chain(self.super_types.iter().chain(&self.entity_types).cloned())
        .chain(ends.map(|end| end.type_name.clone()))
    }
}

fn check_form(def: &TypeDef) -> Result<()> {
    let name = &def.name;
    let is_part = |c: char| c.is_alphanumeric() || "_ .-".contains(c);
    let starts_well = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
    if !starts_well || name.len() > MAX_NAME_BYTES || !name.chars().all(is_part) {
        refuse!(
            BAD_TYPE_NAME,
            "{name:?} is no name for a type: begin with a letter, go on with letters, digits, \
            spaces or _.-, and keep to {MAX_NAME_BYTES} bytes"
        );
    }
    if Shape::is_primitive(name) {
        refuse!(TYPE_EXISTS, "the type {name} already exists");
    }
    let mut seen = BTreeSet::new();
    for attribute in &def.attribute_defs {
        if attribute.name.is_empty() || !seen.insert(&attribute.name) {
            refuse!(
                BAD_REQUEST,
                "each attribute of {name} needs a name of its own"
            );
        }
        if attribute.type_name.is_empty() || attribute.type_name.len() > 2 * MAX_NAME_BYTES {
            refuse!(UNKNOWN_TYPE, "{name}.{} needs a type", attribute.name);
        }
    }
    let ends = Vec::from_iter(def.end_def1.iter().chain(&def.end_def2));
    if ends.len() != 2 * usize::from(def.category == Category::Relationship) {
        refuse!(
            BAD_REQUEST,
            "{name}: a relationship has two ends, and no other type has any"
        );
    }
    let containers = ends.iter().filter(|end| end.is_container).count();
    match (def.relationship_category.as_deref(), containers) {
        (None | Some("ASSOCIATION"), 0) | (Some("AGGREGATION" | "COMPOSITION"), 1) => Ok(()),
        _ => refuse!(
            BAD_REQUEST,
            "{name}: an AGGREGATION or COMPOSITION has one container, and an ASSOCIATION none"
        ),
    }
}

/// Entities that exist must stay valid.
fn check_update(old: &TypeDef, new: &TypeDef) -> Result<()> {
    let name = &old.name;
    if old.category != new.category {
        refuse!(WRONG_TYPE, "{name} is another kind of type");
    }
    if let Some(lost) = (old.super_types.iter()).find(|one| !new.super_types.contains(one)) {
        refuse!(SUPERTYPE_REMOVED, "{name} can't lose its supertype {lost}");
    }
    for was in &old.attribute_defs {
        match new.attribute_defs.iter().find(|now| now.name == was.name) {
            None => refuse!(ATTRIBUTE_REMOVED, "{name}.{} can't be removed", was.name),
            Some(now) if now.type_name != was.type_name || now.is_unique != was.is_unique => {
                refuse!(
                    BAD_REQUEST,
                    "{name}.{} can't change its type or uniqueness",
                    was.name
                )
            }
            Some(_) => {}
        }
    }
    for now in new.attribute_defs.iter().filter(|now| !now.is_optional) {
        let was_mandatory = |was: &super::AttributeDef| was.name == now.name && !was.is_optional;
        if !old.attribute_defs.iter().any(was_mandatory) {
            refuse!(
                BAD_REQUEST,
                "{name}.{} can only be added as optional",
                now.name
            );
        }
    }
    let ends = |def: &TypeDef| {
        let both = def.end_def1.iter().chain(&def.end_def2);
        Vec::from_iter(both.map(|end| (end.type_name.clone(), end.is_container)))
    };
    if ends(old) != ends(new) {
        refuse!(BAD_REQUEST, "the ends of {name} can't be changed");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::error::Code;
    use crate::types::builtin::BUILT_IN;
    use crate::types::parse_groups;

    #[test]
    fn the_built_in_types_pass_the_rules_for_users_types() {
        let types = Types::default().with(&BUILT_IN).unwrap();
        let column = types.entity("hive_column").unwrap();
        assert!(column.is_a("Referenceable") && column.attributes["qualifiedName"].is_unique);
        assert_eq!(column.ends["table"].len(), 2);
    }

    #[test]
    fn types_that_would_not_be_whole_are_refused() {
        let types = Types::new(Vec::new(), &[]).unwrap();
        let holds =
            |held| json!([{ "name": "a", "attributeDefs": [{ "name": "x", "typeName": held }] }]);
        let circle =
            json!([{ "name": "a", "superTypes": ["b"] }, { "name": "b", "superTypes": ["a"] }]);
        for (defs, code) in [
            (json!([{ "name": "9lives" }]), Code::BAD_TYPE_NAME),
            (
                json!([{ "name": "a", "superTypes": ["hive_order"] }]),
                Code::TYPE_NOT_FOUND,
            ),
            (holds("array<nothing>"), Code::TYPE_NOT_FOUND),
            (circle, Code::CIRCULAR_TYPE),
            (
                json!([{ "name": "Referenceable" }]),
                Code::ATTRIBUTE_REMOVED,
            ),
            (json!([{ "name": "DataSet" }]), Code::SUPERTYPE_REMOVED),
        ] {
            let defs = parse_groups(json!({ "entityDefs": defs })).unwrap();
            assert_eq!(types.with(&defs).err().map(|error| error.code), Some(code));
        }
    }
}
