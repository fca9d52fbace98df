//! Finding assets by name, their pages, and browsing.

use catchment_model::{Column, Definition};

use super::governance::Governance;
use super::{MAX_PAGE, Service, Sight, check_name, end_page, page_size};
use crate::api::*;
use crate::error::{Error, Result};
use crate::store::assets::{self, AssetRow};
use crate::store::uses;

/// A dataset, or one of its columns.
pub struct Found {
    pub dataset: AssetRow,
    pub definition: Option<Definition>,
    /// As it was asked for, if the definition lacks it: jobs may still name it.
    pub column: Option<String>,
}

impl Found {
    pub fn defined_column(&self) -> Option<&Column> {
        let (table, name) = (self.definition.as_ref()?, self.column.as_ref()?);
        table.position(name).map(|at| &table.columns[at])
    }

    pub fn no_such_column(&self) -> Error {
        let column = self.column.as_deref().unwrap_or_default();
        Error::NotFound(format!("{} has no column {column}", self.dataset.name))
    }
}

pub fn column_summary(
    dataset: &AssetSummary,
    column: &str,
    comment: Option<String>,
) -> AssetSummary {
    AssetSummary {
        name: [&dataset.name, column].join("."),
        kind: AssetKind::Column,
        source: dataset.source.clone(),
        schema: dataset.schema.clone(),
        dataset: dataset.name.clone(),
        column: Some(column.into()),
        layer: dataset.layer.clone(),
        comment,
    }
}

/// The datasets and columns that a name may mean, the likeliest first: as it is typed or else in
/// lower case, and with the longest dataset.
pub fn readings(name: &str) -> Vec<(String, Option<String>)> {
    let mut readings = Vec::new();
    for spelling in [name.trim().to_owned(), name.trim().to_lowercase()] {
        readings.push((spelling.clone(), None));
        let dots = spelling.rmatch_indices('.').map(|(at, _)| at).take(8);
        let dots = dots.filter(|at| at + 1 < spelling.len());
        readings.extend(dots.map(|at| (spelling[..at].into(), Some(spelling[at + 1..].into()))));
    }
    readings
}

/// A column's name as it is typed, unless the table has it only in lower case.
pub fn column_as_defined(table: Option<&Definition>, typed: &str) -> String {
    let has = |name: &str| table.is_some_and(|table| table.position(name).is_some());
    let folded = typed.to_lowercase();
    if folded != typed && has(&folded) && !has(typed) {
        folded
    } else {
        typed.to_owned()
    }
}

impl Service {
    pub(super) async fn find_asset(&self, name: &str, revision: Revision) -> Result<Found> {
        check_name("an asset", name)?;
        let readings = readings(name);
        let names: Vec<_> = readings.iter().map(|reading| reading.0.clone()).collect();
        let rows = assets::by_name(&mut self.store.read(), &names, revision).await?;
        let bound = |(name, column): &(String, Option<String>)| {
            Some((
                rows.iter().find(|row| row.name == *name)?.clone(),
                column.clone(),
            ))
        };
        let found = readings.iter().find_map(bound);
        let (dataset, column) =
            found.ok_or_else(|| Error::NotFound(format!("there is no asset {name}")))?;
        let definition = dataset.definition()?;
        let column = column.map(|typed| column_as_defined(definition.as_ref(), &typed));
        Ok(Found {
            dataset,
            definition,
            column,
        })
    }

    pub async fn asset(&self, name: &str, query: AssetQuery) -> Result<Asset> {
        let revision = self.revision_as_of(query.as_of.as_deref()).await?;
        let found = self.find_asset(name, revision).await?;
        let (dataset, table) = (&found.dataset, found.definition.as_ref());
        let (summary, columns) = match (&found.column, found.defined_column()) {
            (None, _) => (
                dataset.summary(),
                table.map_or(&[][..], |table| &table.columns),
            ),
            (Some(name), Some(column)) => (
                column_summary(&dataset.summary(), name, column.comment.clone()),
                std::slice::from_ref(column),
            ),
            (Some(_), None) => return Err(found.no_such_column()),
        };
        let mut truncated = false;
        let (mut db, most) = (self.store.read(), MAX_PAGE as usize);
        let mut jobs = uses::jobs_by_access(&mut db, &dataset.name, revision, most + 1).await?;
        for list in &mut jobs {
            truncated |= end_page(list, most).is_some();
        }
        let [defined_by, written_by, read_by] = jobs;
        let mut asset = Asset {
            profile: Profile::default(),
            tags: Vec::new(),
            summary,
            id: dataset.id,
            origin: table.map(|table| table.origin),
            place: table.map(|table| table.place.clone()),
            location: table.and_then(|table| table.location.clone()),
            format: table.and_then(|table| table.format.as_deref().map(Into::into)),
            columns: columns.iter().map(asset_column).collect(),
            defined_by,
            written_by,
            read_by,
            truncated,
            revision,
        };
        let fill = |governance: &Governance| governance.fill_asset(&mut asset);
        self.with_governance(query.as_of.map(|_| revision), fill)
            .await?;
        Ok(asset)
    }

    pub async fn browse(&self, sight: &Sight, query: BrowseQuery) -> Result<AssetList> {
        let size = page_size(query.limit)?;
        let mut rows =
            assets::browse(&mut self.store.read(), &query, sight.hidden(), size + 1).await?;
        Ok(AssetList {
            next: end_page(&mut rows, size).map(|last| last.name.clone()),
            assets: rows.iter().map(AssetRow::summary).collect(),
        })
    }
}

fn asset_column(column: &Column) -> AssetColumn {
    AssetColumn {
        name: column.name.to_string(),
        data_type: column.data_type.to_string(),
        comment: column.comment.clone(),
        is_partition: column.is_partition,
        profile: Profile::default(),
        tags: Vec::new(),
    }
}
