use serde::{Deserialize, Serialize};

use crate::{Dataset, Name, Place};

/// Where a definition comes from. Of two definitions of one table, the lesser origin counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum Origin {
    LiveCatalog,
    EngineEvent,
    Ddl,
    /// `CREATE TABLE … AS`, `CREATE TABLE … LIKE`, or a view.
    Derived,
    Markdown,
    /// Only the columns that statements were seen to use, in no known order.
    Inferred,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Column {
    pub name: Name,
    /// As written, in lower case and without comments: `array<struct<id:string>>`. Empty if unknown.
    pub data_type: Name,
    pub comment: Option<String>,
    pub is_partition: bool,
    /// The engine gives it its value, so an insert by position passes over it.
    #[serde(default)]
    pub is_generated: bool,
}

/// The columns and storage of a table or view.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Definition {
    pub dataset: Dataset,
    pub origin: Origin,
    pub is_view: bool,
    pub comment: Option<String>,
    /// In the order of `SELECT *`.
    pub columns: Vec<Column>,
    /// As written. [`Dataset::path`] gives the name under which paths meet it.
    pub location: Option<String>,
    /// How rows are stored, in lower case: `orc`, `parquet`, `textfile`, `json`, `hbase`, `kafka`…
    pub format: Option<Name>,
    /// Table, SerDe and connector properties.
    pub properties: Vec<(String, String)>,
    pub place: Place,
}

impl Definition {
    pub fn new(dataset: Dataset, origin: Origin, columns: Vec<Column>, place: Place) -> Self {
        Self {
            dataset,
            origin,
            is_view: false,
            comment: None,
            columns,
            location: None,
            format: None,
            properties: Vec::new(),
            place,
        }
    }

    /// Applies a change. Applying it twice, or to a table that has it already, does no more.
    pub fn apply(&mut self, change: &TableChange) {
        match change {
            TableChange::AddColumn { column, after } => {
                if self.position(&column.name).is_none() {
                    self.insert(column.clone(), after.as_ref(), self.data_column_count());
                }
            }
            TableChange::DropColumn { name } => self.columns.retain(|c| c.name != *name),
            TableChange::ChangeColumn {
                old_name,
                column,
                after,
            } => {
                if let Some(at) = self.position(old_name) {
                    let old = self.columns.remove(at);
                    let known_type = Some(&column.data_type).filter(|t| !t.is_empty());
                    let changed = Column {
                        name: column.name.clone(),
                        data_type: known_type.cloned().unwrap_or(old.data_type),
                        comment: column.comment.clone().or(old.comment),
                        ..old
                    };
                    self.insert(changed, after.as_ref(), at);
                }
            }
            TableChange::ReplaceColumns { columns } => {
                self.columns.retain(|c| c.is_partition);
                self.columns.splice(0..0, columns.iter().cloned());
            }
            TableChange::SetComment { comment } => self.comment = Some(comment.clone()),
            TableChange::SetLocation { location } => self.location = Some(location.clone()),
            TableChange::Rename { to } => self.dataset = to.clone(),
        }
    }

    /// Whether it keeps its rows in this path.
    pub fn is_at(&self, path: &Dataset) -> bool {
        self.location.as_deref().map(Dataset::path).as_ref() == Some(path)
    }

    pub fn position(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|c| c.name == column)
    }

    fn data_column_count(&self) -> usize {
        let last = self.columns.iter().rposition(|c| !c.is_partition);
        last.map_or(0, |at| at + 1)
    }

    fn insert(&mut self, column: Column, after: Option<&Name>, otherwise: usize) {
        let at = match after {
            Some(name) if name.is_empty() => 0,
            Some(name) => self.position(name).map_or(otherwise, |at| at + 1),
            None => otherwise,
        };
        self.columns.insert(at, column);
    }
}

/// One action of `ALTER TABLE`. An empty `after` means `FIRST`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", tag = "action")]
pub enum TableChange {
    AddColumn {
        column: Column,
        after: Option<Name>,
    },
    DropColumn {
        name: Name,
    },
    /// An empty type or a missing comment leaves the old one.
    ChangeColumn {
        old_name: Name,
        column: Column,
        after: Option<Name>,
    },
    ReplaceColumns {
        columns: Vec<Column>,
    },
    SetComment {
        comment: String,
    },
    SetLocation {
        location: String,
    },
    Rename {
        to: Dataset,
    },
}

/// A change that a job makes to a table which it does not itself define.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Alteration {
    pub dataset: Dataset,
    pub change: TableChange,
    pub place: Place,
}
