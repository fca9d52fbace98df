//! The catalog as CSV, out and back in.

use std::collections::HashMap;

use catchment_jobs::{in_bulk, on_analysis_threads};
use rayon::prelude::*;
use serde_json::{Value, json};
use tokio::task::block_in_place;

use super::{Curation, Edit, Governance, Seen};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::{Service, end_page};
use crate::spreadsheet::{self, Table};
use crate::store::assets::{self, AssetRow};

const DATASETS_PER_PAGE: usize = 200;
const MAX_ROWS: usize = 200_000;

/// `type` and `comment` come from the definition, to help whoever edits, and are not read back.
fn header() -> impl Iterator<Item = &'static str> {
    let ours = ["asset", "type", "comment", "tags"].into_iter();
    ours.chain(Profile::FIELDS).chain(["revision"])
}

impl Service {
    /// A piece of the file, and the cursor of the next. Routes give no file to a user from whom
    /// something is hidden.
    pub async fn export_catalog(
        &self,
        query: &CatalogExportQuery,
        after: Option<String>,
    ) -> Result<(Vec<u8>, Option<String>)> {
        let headings = after.is_none().then(|| Vec::from_iter(header()));
        let wanted = BrowseQuery {
            source: query.source.clone(),
            schema: query.schema.clone(),
            layer: query.layer.clone(),
            kind: query.kind,
            after,
            limit: None,
        };
        let mut datasets =
            assets::browse(&mut self.store.read(), &wanted, &[], DATASETS_PER_PAGE + 1).await?;
        let next = end_page(&mut datasets, DATASETS_PER_PAGE).map(|last| last.name.clone());
        let piece_of = |dataset: &AssetRow| {
            let table = match query.columns {
                Some(false) => None,
                _ => dataset.definition()?,
            };
            let governance = self.governance();
            let columns = table.iter().flat_map(|table| &table.columns).map(Some);
            let rows = [None].into_iter().chain(columns);
            spreadsheet::piece(None, rows.map(|column| row(&governance, dataset, column)))
                .map_err(Error::internal)
        };
        let all = || {
            datasets
                .par_iter()
                .map(piece_of)
                .collect::<Result<Vec<_>>>()
        };
        let mut pieces = block_in_place(|| in_bulk(|| on_analysis_threads(all)))?;
        let start = spreadsheet::piece(headings.as_deref(), [[""; 0]; 0]);
        pieces.insert(0, start.map_err(Error::internal)?);
        Ok((pieces.concat(), next))
    }

    pub async fn import_catalog(
        &self,
        caller: &Account,
        file: &[u8],
        query: CatalogImportQuery,
    ) -> Result<CatalogImport> {
        let unversioned = match query.overwrite {
            Some(true) => Seen::Anything,
            _ => Seen::Nothing,
        };
        let (ignored_columns, (curation, rows)) = block_in_place(|| {
            let text = spreadsheet::decode(file, query.encoding.as_deref())?;
            let sheet = Table::read(&text, "asset", MAX_ROWS)?;
            Ok::<_, Error>((ignored_columns(&sheet)?, edits_of(&sheet, unversioned)?))
        })?;
        let Written { revision } = self.curate(caller, curation).await?;
        Ok(CatalogImport {
            revision,
            rows,
            ignored_columns,
        })
    }
}

fn row(
    governance: &Governance,
    dataset: &AssetRow,
    column: Option<&catchment_model::Column>,
) -> Vec<String> {
    let (name, column_name) = (&dataset.name, column.map(|column| column.name.as_str()));
    let profile = json!(governance.profile(name, column_name));
    let cell = |heading: &str| match (heading, column) {
        ("asset", None) => name.clone(),
        ("asset", Some(column)) => format!("{name}.{}", column.name),
        ("type", None) => dataset.kind.to_string(),
        ("type", Some(column)) => column.data_type.to_string(),
        ("comment", None) => dataset.comment.clone().unwrap_or_default(),
        ("comment", Some(column)) => column.comment.clone().unwrap_or_default(),
        ("tags", _) => write_cell(&Value::from_iter(governance.own_tags(name, column_name))),
        ("revision", _) => governance.revision().to_string(),
        (field, _) => write_cell(&profile[field]),
    };
    header().map(cell).collect()
}

const LIST_SEPARATORS: [char; 3] = [';', '；', '\n'];

/// A list is written as JSON only if one of its items would otherwise be split.
fn write_cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let items = Vec::from_iter(items.iter().filter_map(Value::as_str));
            let is_plain =
                |item: &&str| !item.contains(LIST_SEPARATORS) && !item.contains([',', '，', '[']);
            if items.iter().all(is_plain) {
                items.join("; ")
            } else {
                value.to_string()
            }
        }
        _ => value.to_string(),
    }
}

fn read_list(cell: &str) -> Result<Vec<String>, String> {
    if cell.starts_with('[') {
        return serde_json::from_str(cell).map_err(|error| error.to_string());
    }
    let items = cell
        .split(LIST_SEPARATORS)
        .flat_map(|item| item.split([',', '，']));
    Ok(super::checks::tidy_list(items.map(Into::into).collect()))
}

fn read_cell(field: &str, cell: &str) -> Result<Value, String> {
    Ok(match (field, cell.to_lowercase().as_str()) {
        (_, "") => Value::Null,
        ("owners" | "labels" | "terms", _) => read_list(cell)?.into(),
        ("certified" | "deprecated", "true" | "yes" | "y" | "1" | "是") => true.into(),
        ("certified" | "deprecated", "false" | "no" | "n" | "0" | "否") => false.into(),
        ("certified" | "deprecated", _) => return Err("it must be true or false".into()),
        ("table_kind", kind) => kind.into(),
        ("properties", _) => {
            serde_json::from_str(cell).map_err(|error| format!("it must be JSON: {error}"))?
        }
        _ => cell.into(),
    })
}

/// Fails unless each field has one column at most, and some field has one.
fn ignored_columns(sheet: &Table) -> Result<Vec<String>> {
    let count = |name: &str| {
        sheet
            .header
            .iter()
            .filter(|heading| *heading == name)
            .count()
    };
    if let Some(twice) = header().find(|&name| count(name) > 1) {
        return Err(Error::Invalid(format!("the column {twice} comes twice")));
    }
    let is_unknown =
        |heading: &&String| !heading.is_empty() && !header().any(|known| known == *heading);
    let ignored = Vec::from_iter(sheet.header.iter().filter(is_unknown).cloned());
    let editable = Vec::from_iter(Profile::FIELDS.into_iter().chain(["tags"]));
    if editable.iter().all(|&name| count(name) == 0) {
        return Err(Error::Invalid(format!(
            "beside asset, the file needs one of the columns {}; it has {ignored:?}",
            editable.join(", ")
        )));
    }
    Ok(ignored)
}

fn edits_of(sheet: &Table, unversioned: Seen) -> Result<(Curation, u64)> {
    let (mut edits, mut first_rows) = (Vec::new(), HashMap::new());
    for (line, cells) in &sheet.rows {
        let at_line = |cause: String| Error::Invalid(format!("line {line}: {cause}"));
        let mut given = HashMap::new();
        for (at, cell) in cells.iter().enumerate() {
            match sheet.header.get(at).filter(|heading| !heading.is_empty()) {
                Some(heading) => drop(given.insert(heading.as_str(), cell.as_str())),
                None if cell.is_empty() => {}
                None => return Err(at_line(format!("{cell:?} stands under no heading"))),
            }
        }
        let asset = given
            .get("asset")
            .copied()
            .filter(|asset| !asset.is_empty());
        let asset = asset.ok_or_else(|| at_line("it names no asset".into()))?;
        let (first_line, first_cells) = *first_rows.entry(asset).or_insert((line, cells));
        if first_cells != cells {
            return Err(at_line(format!(
                "{asset} is also on line {first_line}, with other values"
            )));
        }
        edits.extend(edits_of_row(asset, given, unversioned).map_err(at_line)?);
    }
    Ok((Curation(edits), first_rows.len() as u64))
}

fn edits_of_row(
    asset: &str,
    mut given: HashMap<&str, &str>,
    unversioned: Seen,
) -> Result<Vec<(Edit, Seen)>, String> {
    let seen = match given.get("revision").copied().unwrap_or_default() {
        "" => {
            // Whoever left the cell empty has not seen what it would clear.
            given.retain(|_, cell| !cell.is_empty());
            unversioned
        }
        text => Seen::Revision(
            text.parse()
                .map_err(|_| format!("the revision {text:?} is no whole number"))?,
        ),
    };
    let mut patch = ProfilePatch::new();
    for (field, cell) in Profile::FIELDS
        .into_iter()
        .filter_map(|field| given.get_key_value(field))
    {
        let value =
            read_cell(field, cell).map_err(|cause| format!("{field} is {cell:?}; {cause}"))?;
        patch.insert(field.to_string(), value);
    }
    let mut edits = vec![(
        Edit::Rewrite {
            asset: asset.into(),
            patch,
        },
        seen,
    )];
    if let Some(cell) = given.get("tags") {
        let tags = read_list(cell).map_err(|cause| format!("tags is {cell:?}; {cause}"))?;
        edits.push((
            Edit::ListTags {
                asset: asset.into(),
                tags,
            },
            seen,
        ));
    }
    Ok(edits)
}
