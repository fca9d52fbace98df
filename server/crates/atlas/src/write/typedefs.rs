//! Creating, updating and deleting types.

use std::collections::BTreeSet;
use std::sync::Arc;

use catchment_model::Name;
use serde_json::json;

use crate::error::{Result, refuse};
use crate::guid;
use crate::source::{Event, Links};
use crate::types::{Category, TypeDef};
use crate::view::View;

impl View<'_> {
    pub(crate) fn create_types(&mut self, defs: Vec<TypeDef>) -> Result<()> {
        match defs.iter().find(|def| self.types.get(&def.name).is_some()) {
            Some(def) => refuse!(TYPE_EXISTS, "the type {} already exists", def.name),
            None => self.put_types(defs),
        }
    }

    pub(crate) fn update_types(&mut self, defs: Vec<TypeDef>) -> Result<()> {
        match defs.iter().find(|def| self.types.get(&def.name).is_none()) {
            Some(def) => refuse!(TYPE_NOT_FOUND, "there is no type {}", def.name),
            None => self.put_types(defs),
        }
    }

    pub(crate) fn put_types(&mut self, mut defs: Vec<TypeDef>) -> Result<()> {
        for def in &mut defs {
            let old = self.types.get(&def.name).map(|old| &old.def);
            let kept = |field: &str| old.and_then(|old| old.rest.get(field)).cloned();
            let version = kept("version")
                .and_then(|version| version.as_i64())
                .unwrap_or(0);
            def.guid =
                old.map_or_else(|| guid::named(&["type", &def.name]), |old| old.guid.clone());
            def.rest.entry("typeVersion").or_insert("1.0".into());
            for (field, value) in [
                ("createdBy", kept("createdBy").unwrap_or(json!(self.user))),
                ("createTime", kept("createTime").unwrap_or(self.now.into())),
                ("updatedBy", json!(self.user)),
                ("updateTime", self.now.into()),
                ("version", (version + 1).into()),
            ] {
                def.rest.insert(field.into(), value);
            }
            for attribute in &mut def.attribute_defs {
                attribute.is_optional |= def.category == Category::BusinessMetadata;
            }
        }
        let types = Arc::new(self.types.with(&defs)?);
        for def in defs {
            self.record_type(&def.name.clone(), Some(def));
        }
        self.types = types;
        Ok(())
    }

    pub(crate) fn delete_types(&mut self, names: &[Name]) -> Result<()> {
        let types = Arc::new(self.types.without(names)?);
        for def in Vec::from_iter(
            names
                .iter()
                .filter_map(|name| self.types.get(name))
                .cloned(),
        ) {
            let def = &def.def;
            if self.is_in_use(def)? {
                refuse!(
                    TYPE_IN_USE,
                    "{} has references: remove them, and purge deleted entities",
                    def.name
                );
            }
            if def.category == Category::Classification {
                self.changes.removed_tags.push(def.name.clone());
            }
            self.record_type(&def.name, None);
        }
        self.types = types;
        Ok(())
    }

    fn is_in_use(&mut self, def: &TypeDef) -> Result<bool> {
        let name = BTreeSet::from([def.name.clone()]);
        let types = match def.category {
            Category::Classification => return Ok(!self.classified(&name)?.is_empty()),
            Category::Relationship => {
                return Ok(!self.source.links(Links::AnyOfType(&def.name))?.is_empty());
            }
            Category::Entity => name,
            Category::BusinessMetadata => def
                .mentions()
                .flat_map(|one| self.types.family(&one))
                .collect(),
            Category::Enum | Category::Struct => return Ok(false),
        };
        let mut is_found = false;
        self.scan(&types, |_, page| {
            is_found = page
                .iter()
                .any(|one| one.type_name == def.name || one.business.contains_key(&*def.name));
            Ok(!is_found)
        })?;
        Ok(is_found)
    }

    fn record_type(&mut self, name: &Name, new: Option<TypeDef>) {
        let before = self.types.get(name).map(|old| json!(old.def));
        self.changes.events.push(Event {
            action: match (&before, &new) {
                (None, _) => "type.create",
                (_, None) => "type.delete",
                _ => "type.update",
            },
            subject: name.to_string(),
            dataset: None,
            before,
            after: new.as_ref().map(|new| json!(new)),
        });
        self.changes.is_curation = true;
        self.changes.types.insert(name.clone(), new);
    }
}
