//! Finds the assets that edits name, all at once.

use std::collections::{BTreeSet, HashMap};

use crate::error::{Error, Result};
use crate::service::assets::{column_as_defined, readings};
use crate::service::check_name;
use crate::service::write::Commit;
use crate::store::assets;
use crate::store::curation::{Key, RecordKind};

#[derive(Clone)]
pub struct Target {
    pub asset_id: i64,
    pub dataset: String,
    /// Empty for the dataset itself.
    pub column: String,
    /// What is gone can still lose what was written about it.
    pub exists: bool,
}

impl Target {
    pub fn name(&self) -> String {
        match self.column.as_str() {
            "" => self.dataset.clone(),
            column => format!("{}.{column}", self.dataset),
        }
    }

    pub fn key(&self, kind: RecordKind, name: &str) -> Key {
        Key {
            kind,
            asset_id: self.asset_id,
            column_name: self.column.clone(),
            name: name.into(),
        }
    }
}

pub struct Targets<'a>(HashMap<&'a str, Target>);

impl<'a> Targets<'a> {
    pub async fn find(commit: &mut Commit, names: BTreeSet<&'a str>) -> Result<Self> {
        let mut candidates = BTreeSet::new();
        for name in &names {
            check_name("an asset", name)?;
            candidates.extend(readings(name).into_iter().map(|reading| reading.0));
        }
        let (candidates, revision) = (Vec::from_iter(candidates), commit.revision());
        let mut present = HashMap::new();
        for row in assets::by_name(&mut commit.db, &candidates, revision).await? {
            present.insert(row.name.clone(), (row.id, row.definition()?));
        }
        let (mut found, mut missing) = (HashMap::new(), Vec::new());
        for name in names {
            let mut readings = readings(name).into_iter();
            let Some((dataset, column)) = readings.find(|one| present.contains_key(&one.0)) else {
                missing.push(name);
                continue;
            };
            let (asset_id, table) = (present[&dataset].0, present[&dataset].1.as_ref());
            let column = column.map(|typed| column_as_defined(table, &typed));
            let has = |column: &str| table.is_some_and(|table| table.position(column).is_some());
            let target = Target {
                exists: column.as_deref().is_none_or(has),
                column: column.unwrap_or_default(),
                asset_id,
                dataset,
            };
            found.insert(name, target);
        }
        if !missing.is_empty() {
            let retired = assets::free_ids(&mut commit.db, &candidates).await?;
            let retired = HashMap::<_, _>::from_iter(retired);
            let target = |(dataset, column): (String, Option<String>)| {
                Some(Target {
                    asset_id: *retired.get(&dataset)?,
                    dataset,
                    column: column.unwrap_or_default(),
                    exists: false,
                })
            };
            let find = |name| Some((name, readings(name).into_iter().find_map(target)?));
            found.extend(missing.into_iter().filter_map(find));
        }
        Ok(Self(found))
    }

    pub fn assume_present(&mut self) {
        self.0.values_mut().for_each(|target| target.exists = true);
    }

    pub fn asset_ids(&self) -> Vec<i64> {
        let ids = self.0.values().map(|target| target.asset_id);
        BTreeSet::from_iter(ids).into_iter().collect()
    }

    pub fn get(&self, name: &str, must_exist: bool) -> Result<&Target> {
        let target = self
            .0
            .get(name)
            .filter(|target| target.exists || !must_exist);
        target.ok_or_else(|| Error::NotFound(format!("there is no asset {name}")))
    }
}
