//! Derives entities from our datasets, their columns and their schemas.

use std::sync::Arc;

use catchment_model::{Dataset, DatasetKind, Name};
use foldhash::HashMap;
use serde_json::{Value, json};

use super::processes::Grain;
use super::{View, distinct};
use crate::error::Result;
use crate::guid::{self, Guid, Part};
use crate::json;
use crate::naming::{self, FAMILIES, Family};
use crate::record::{Anchor, Link, QUALIFIED_NAME, Record, Stamps, columns_shelf};
use crate::source::{Asset, Assets, Records};

/// One dataset or schema, and how much of it has been loaded.
#[derive(Default)]
pub struct Home {
    pub asset: Option<Arc<Asset>>,
    /// The entities that are, or were, the dataset or one of its columns.
    pub holders: HashMap<Option<Name>, Vec<Guid>>,
    is_loaded: bool,
    has_columns: bool,
    pub inflows: Option<Grain>,
    pub has_outflows: bool,
}

impl View<'_> {
    pub(crate) fn load_homes(&mut self, names: &[Name]) -> Result<()> {
        let is_loaded = |name: &Name| self.homes.get(name).is_some_and(|home| home.is_loaded);
        let names = distinct(names.iter().filter(|name| !is_loaded(name)).cloned());
        if !names.is_empty() {
            let assets = self.source.assets(Assets::Names(&names))?;
            self.settle_homes(names, assets)?;
        }
        Ok(())
    }

    /// Returns their names, in the order of the answer.
    pub(super) fn load_assets(&mut self, wanted: Assets) -> Result<Vec<Name>> {
        let assets = self.source.assets(wanted)?;
        let names = names_of(&assets);
        self.settle_homes(names.clone(), assets)?;
        Ok(names)
    }

    /// Loads those for which no entity was reported. Returns the names of all.
    pub(super) fn load_unreported(&mut self, wanted: Assets) -> Result<Vec<Name>> {
        let mut assets = self.source.assets(wanted)?;
        let names = names_of(&assets);
        self.admit(Records::Homes(&names, &[]))?;
        assets.retain(|asset| self.holder(&asset.dataset.to_string(), &None).is_none());
        self.settle_homes(names_of(&assets), assets)?;
        Ok(names)
    }

    fn settle_homes(&mut self, names: Vec<Name>, assets: Vec<Asset>) -> Result<()> {
        let ids = Vec::from_iter(assets.iter().map(|asset| asset.id));
        let shelves = names
            .iter()
            .flat_map(|name| [name.clone(), columns_shelf(name)]);
        self.admit(Records::Homes(&Vec::from_iter(shelves), &ids))?;
        for name in names {
            self.homes.entry(name).or_default().is_loaded = true;
        }
        for asset in assets {
            let home = self
                .homes
                .entry(asset.dataset.to_string().into())
                .or_default();
            if home.asset.is_none() {
                let asset = home.asset.insert(Arc::new(asset)).clone();
                self.derive_at(&asset, None, || dataset_record(&asset));
            }
        }
        Ok(())
    }

    /// The entities at a loaded place: the active first, and the reported before the derived.
    pub(crate) fn holders(&self, home: &str, column: &Option<Name>) -> Vec<Arc<Record>> {
        let guids = self
            .homes
            .get(home)
            .and_then(|home| home.holders.get(column));
        let mut found = Vec::from_iter(guids.into_iter().flatten().filter_map(|g| self.cached(g)));
        found.retain(|one| {
            one.anchor
                .as_ref()
                .is_some_and(|at| at.column == *column && at.home() == home)
        });
        found.sort_by_key(|one| (one.is_deleted, one.is_derived, one.guid.clone()));
        found
    }

    pub(crate) fn holder(&self, home: &str, column: &Option<Name>) -> Option<Arc<Record>> {
        self.holders(home, column).into_iter().next()
    }

    /// The entities at these datasets and columns.
    pub(crate) fn all_at(&mut self, places: &[(Name, Option<Name>)]) -> Result<Vec<Arc<Record>>> {
        self.load_homes(&Vec::from_iter(places.iter().map(|place| place.0.clone())))?;
        let mut found = Vec::new();
        for (home, column) in places {
            if column.is_some() {
                self.derive_columns(home);
            }
            found.extend(self.holders(home, column));
        }
        Ok(found)
    }

    pub(crate) fn asset_at(&self, home: &str) -> Option<Arc<Asset>> {
        self.homes.get(home)?.asset.clone()
    }

    /// Derives the dataset or a column of it, unless an entity was reported in its place.
    fn derive_at(
        &mut self,
        asset: &Asset,
        column: Option<Name>,
        make: impl FnOnce() -> Record,
    ) -> Arc<Record> {
        let anchor = Anchor {
            dataset: asset.dataset.clone(),
            column,
        };
        let mut words = vec![anchor.column.as_deref().unwrap_or_default()];
        let instance = self.source.instance();
        let mut guid = guid::derived(instance, Part::Structure, asset.id, &words);
        if let Some(holder) = self.holder(&anchor.home(), &anchor.column) {
            self.aliases.insert(guid, holder.guid.clone());
            return holder;
        }
        // An entity that was renamed has taken the GUID along.
        while self.cached(&guid).is_some() || self.before.contains_key(&guid) {
            words.push("");
            guid = guid::derived(instance, Part::Structure, asset.id, &words);
        }
        let stamps = derived_stamps(asset);
        self.derive(Record {
            guid: guid.clone(),
            anchor: Some(anchor),
            stamps,
            ..make()
        });
        self.cached(&guid).unwrap_or_default()
    }

    /// Needs the home to be loaded.
    pub(crate) fn derive_columns(&mut self, name: &str) {
        let Some(home) = self.homes.get_mut(name).filter(|home| !home.has_columns) else {
            return;
        };
        home.has_columns = home.is_loaded;
        let (Some(asset), Some(table)) = (self.asset_at(name), self.holder(name, &None)) else {
            return;
        };
        let family = Family::of_table(&self.type_of(&table)).filter(|_| !table.is_deleted);
        let (Some(family), Some(definition)) = (family, &asset.definition) else {
            return;
        };
        let (table_name, cluster) = naming::split(table.text(QUALIFIED_NAME).unwrap_or_default());
        for (position, column) in definition.columns.iter().enumerate() {
            let is_hive = family.table == naming::HIVE.table;
            let record = self.derive_at(&asset, Some(column.name.clone()), || Record {
                type_name: family.column.into(),
                attributes: json::object([
                    (
                        QUALIFIED_NAME,
                        format!("{table_name}.{}@{cluster}", column.name).into(),
                    ),
                    ("name", column.name.as_str().into()),
                    (family.data_type, column.data_type.as_str().into()),
                    ("comment", column.comment.clone().into()),
                    ("position", is_hive.then_some(position).into()),
                ]),
                ..Record::default()
            });
            if record.is_derived || table.is_derived {
                let link_type = if column.is_partition {
                    family.partition_link
                } else {
                    family.column_link
                };
                let ends = [table.guid.clone(), record.guid.clone()];
                self.derive_link(
                    Part::Structure,
                    asset.id,
                    Link {
                        order: position,
                        ..Link::new(link_type, ends)
                    },
                );
            }
        }
    }

    /// Links a derived table to its database.
    pub(super) fn derive_db_link(&mut self, table: &Record) -> Result<()> {
        let family = Family::of_table(&self.type_of(table)).filter(|_| table.is_derived);
        let asset = table
            .asset()
            .and_then(|anchor| self.asset_at(&anchor.home()));
        let (Some(family), Some(asset)) = (family, asset) else {
            return Ok(());
        };
        let schema = Dataset {
            name: Name::default(),
            ..asset.dataset.clone()
        };
        let home = Name::from(schema.to_string());
        self.load_homes(std::slice::from_ref(&home))?;
        self.derive_schema(schema);
        let mut holders = self.holders(&home, &None).into_iter();
        if let Some(db) = holders.find(|db| self.types.is_a(&db.type_name, family.db)) {
            let mut ends = [table.guid.clone(), db.guid.clone()];
            ends.rotate_left(family.db_link.1);
            self.derive_link(Part::Structure, asset.id, Link::new(family.db_link.0, ends));
        }
        Ok(())
    }

    pub(super) fn derive_tables(&mut self, schema: &Dataset) -> Result<()> {
        for home in self.load_unreported(Assets::InSchema(schema))? {
            if let Some(table) = self.holder(&home, &None) {
                self.derive_db_link(&table)?;
            }
        }
        Ok(())
    }

    pub(crate) fn may_be_schema(&self, type_name: &str) -> bool {
        FAMILIES
            .iter()
            .any(|family| self.types.is_a(family.db, type_name))
    }

    /// Returns their homes.
    pub(crate) fn load_schemas(&mut self) -> Result<Vec<Name>> {
        let schemas = self.source.schemas()?.into_iter();
        let schemas =
            Vec::from_iter(schemas.map(|(source, schema)| Dataset::table(source, schema, "")));
        let homes = distinct(schemas.iter().map(|schema| Name::from(schema.to_string())));
        self.load_homes(&homes)?;
        schemas
            .into_iter()
            .for_each(|schema| self.derive_schema(schema));
        Ok(homes)
    }

    /// Whatever is written to it makes it a reported entity, so nothing is stored to add to it.
    fn derive_schema(&mut self, schema: Dataset) {
        let home = schema.to_string();
        let guid = guid::derived(self.source.instance(), Part::Schema, 0, &[&home]);
        if let Some(holder) = self.holder(&home, &None) {
            self.aliases.insert(guid, holder.guid.clone());
        } else if Family::of_source(&schema.source).is_some() {
            let (type_name, qualified_name) = naming::entity_of(&schema);
            let cluster = (type_name == naming::HIVE.db).then_some(naming::CLUSTER);
            self.derive(Record {
                guid,
                type_name: type_name.into(),
                attributes: json::object([
                    (QUALIFIED_NAME, qualified_name.into()),
                    ("name", schema.schema.as_str().into()),
                    ("clusterName", cluster.into()),
                ]),
                anchor: Some(Anchor::of(schema)),
                ..Record::default()
            });
        }
    }
}

fn names_of(assets: &[Asset]) -> Vec<Name> {
    assets
        .iter()
        .map(|asset| asset.dataset.to_string().into())
        .collect()
}

pub fn derived_stamps(asset: &Asset) -> Stamps {
    Stamps {
        created_by: "catchment".into(),
        updated_by: "catchment".into(),
        create_time: asset.time,
        update_time: asset.time,
    }
}

fn dataset_record(asset: &Asset) -> Record {
    let (type_name, qualified_name) = naming::entity_of(&asset.dataset);
    let (name, definition) = (asset.dataset.name.as_str(), asset.definition.as_ref());
    let comment = Value::from(definition.and_then(|table| table.comment.clone()));
    let is_view = definition.is_some_and(|table| table.is_view);
    let mut attributes = match type_name {
        "hive_table" => {
            let properties = definition.iter().flat_map(|table| table.properties.clone());
            let table_type = definition.map(|table| match table.location {
                _ if is_view => "VIRTUAL_VIEW",
                Some(_) => "EXTERNAL_TABLE",
                None => "MANAGED_TABLE",
            });
            json::object([
                ("comment", comment.clone()),
                ("tableType", table_type.into()),
                ("temporary", false.into()),
                ("parameters", properties.collect()),
            ])
        }
        "rdbms_table" => json::object([
            ("comment", comment.clone()),
            ("type", if is_view { "VIEW" } else { "TABLE" }.into()),
        ]),
        "hbase_table" => json::object([("uri", name.into())]),
        _ => match asset.dataset.kind {
            DatasetKind::Path => json::object([("path", name.into())]),
            DatasetKind::Topic => json::object([("topic", name.into()), ("uri", name.into())]),
            kind => json::object([("kind", json!(kind))]),
        },
    };
    attributes.append(&mut json::object([
        (QUALIFIED_NAME, qualified_name.into()),
        ("name", name.into()),
        ("description", comment),
    ]));
    Record {
        type_name: type_name.into(),
        attributes,
        ..Record::default()
    }
}
