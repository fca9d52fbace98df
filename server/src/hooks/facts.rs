//! Lineage as any engine reports it, under the engine's own names.

use std::borrow::Cow;

use catchment_jobs::secrets;
use catchment_model::{Certainty, Column, DatasetKind, Origin, RowKind, StepKind, ValueKind};
use serde::{Deserialize, Serialize};

use super::Reported;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// Set for one statement that an engine ran, as opposed to a scheduler's job.
    pub statement: Option<StepKind>,
    pub sql: Option<Sql>,
    pub inputs: Vec<Seen>,
    pub outputs: Vec<Seen>,
    /// Datasets that are only described.
    pub described: Vec<Seen>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sql {
    pub text: String,
    pub dialect: Option<String>,
    /// dbt's column lineage is made without schemas and skips `*`, so a model's SQL goes before it.
    pub is_model: bool,
}

/// What is said of one dataset. A part that is missing leaves what was said before.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub name: Reported,
    /// The table that a path belongs to, or the path of a table.
    pub link: Option<Reported>,
    pub schema: Option<(Origin, Vec<Column>)>,
    pub comment: Option<String>,
    pub lineage: Option<Flow>,
    pub overwrites: bool,
}

/// Where an output's rows and values come from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flow {
    pub columns: Vec<(String, Vec<Source>)>,
    pub rows: Vec<(Reported, String, RowKind)>,
    /// The datasets that feed it, if they are not simply all the inputs.
    pub datasets: Option<Vec<Reported>>,
    /// Set where the engine is known to have left sources out.
    pub has_gaps: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Source {
    pub dataset: Reported,
    pub column: String,
    pub kind: ValueKind,
    pub expression: String,
    pub certainty: Certainty,
}

impl Facts {
    pub fn is_empty(&self) -> bool {
        self.sql.is_none() && self.datasets().next().is_none()
    }

    pub fn datasets(&self) -> impl Iterator<Item = &Seen> {
        self.outputs
            .iter()
            .chain(&self.inputs)
            .chain(&self.described)
    }

    pub fn check(&self) -> Result<(), String> {
        for seen in self.datasets() {
            [&seen.name]
                .into_iter()
                .chain(&seen.link)
                .try_for_each(Reported::check)?;
            if let Some(flow) = &seen.lineage {
                let values = flow
                    .columns
                    .iter()
                    .flat_map(|c| &c.1)
                    .map(|source| &source.dataset);
                let rows = flow.rows.iter().map(|row| &row.0);
                values
                    .chain(rows)
                    .chain(flow.datasets.iter().flatten())
                    .try_for_each(Reported::check)?;
            }
        }
        Ok(())
    }

    pub fn remove_secrets(&mut self) {
        let all = [&mut self.inputs, &mut self.outputs, &mut self.described];
        for seen in all.into_iter().flatten() {
            let columns = seen.schema.iter_mut().flat_map(|(_, columns)| columns);
            let comments = columns.flat_map(|column| &mut column.comment);
            comments
                .chain(&mut seen.comment)
                .for_each(secrets::remove_from_prose);
        }
        let flows = self
            .outputs
            .iter_mut()
            .filter_map(|seen| seen.lineage.as_mut());
        let sources = flows
            .flat_map(|flow| &mut flow.columns)
            .flat_map(|column| &mut column.1);
        let expressions = sources.map(|source| &mut source.expression);
        for text in expressions.chain(self.sql.as_mut().map(|sql| &mut sql.text)) {
            if let Cow::Owned(masked) = secrets::remove(text) {
                *text = masked;
            }
        }
    }

    /// Adds what a later event of the same run says.
    pub fn add(&mut self, later: Self) {
        self.statement = later.statement.or(self.statement);
        self.sql = later.sql.or(self.sql.take());
        add_datasets(&mut self.inputs, later.inputs);
        add_datasets(&mut self.outputs, later.outputs);
        add_datasets(&mut self.described, later.described);
    }
}

/// Leaves them in order of name, each once.
pub fn add_datasets(known: &mut Vec<Seen>, later: impl IntoIterator<Item = Seen>) {
    known.extend(later);
    known.sort_by(|a, b| a.name.cmp(&b.name));
    known.dedup_by(|later, own| {
        let is_same = later.name == own.name;
        if is_same {
            own.link = later.link.take().or(own.link.take());
            own.schema = later.schema.take().or(own.schema.take());
            own.comment = later.comment.take().or(own.comment.take());
            own.lineage = later.lineage.take().or(own.lineage.take());
            own.overwrites |= later.overwrites;
        }
        is_same
    });
}

impl Seen {
    /// The table, where it has both a table's name and a path.
    pub fn table_or_name(&self) -> &Reported {
        let table = self
            .link
            .as_ref()
            .filter(|link| link.kind() == DatasetKind::Table);
        table.unwrap_or(&self.name)
    }

    pub fn path(&self) -> Option<&Reported> {
        let mut names = self.link.iter().chain([&self.name]);
        names.find(|name| name.kind() == DatasetKind::Path)
    }

    pub fn named(name: Reported) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }
}

impl Source {
    /// For engines that do not say what is done to a value, which must not pass for a copy.
    pub fn somehow(dataset: Reported, column: &str) -> Self {
        Self {
            dataset,
            column: column.to_owned(),
            kind: ValueKind::Transformation,
            expression: String::new(),
            certainty: Certainty::Certain,
        }
    }
}

pub fn column(name: &str, data_type: &str, comment: Option<String>) -> Column {
    Column {
        name: name.to_lowercase().into(),
        data_type: data_type.to_lowercase().into(),
        comment: comment.filter(|comment| !comment.is_empty()),
        ..Column::default()
    }
}
