//! The step of a transfer: the values that it takes, and the columns that they land in.

use catchment_model::{
    Cause, ColumnLineage, Dataset, DatasetKind, Definition, Diagnostic, Name, Origin,
    PartitionFilter, RowEdge, Severity, Step, StepKind, ValueKind, Write,
};
use catchment_sql::Analyzer;

use super::files::{self, Holder};
use super::{columns, empty_step, for_analyzer};
use crate::{Field, Input, Matching, Transfer};

/// The values that one input gives.
enum Values {
    Known(Vec<ColumnLineage>),
    /// Those beside a `*` whose own are not known, so that they have no sure position.
    Some(Vec<ColumnLineage>),
    /// Every column of a dataset that has no definition.
    AllOf(Dataset),
}

struct Resolver<'r, 'c> {
    transfer: &'r Transfer,
    analyzer: &'r mut Analyzer<'c>,
    /// The datasets that the job's transfers have made so far.
    made: &'r mut Vec<Definition>,
    is_complete: bool,
}

pub(super) fn resolve(
    transfer: &Transfer,
    analyzer: &mut Analyzer<'_>,
    made: &mut Vec<Definition>,
) {
    let mut resolver = Resolver {
        transfer,
        analyzer,
        made,
        is_complete: true,
    };
    let Some((mut step, inputs, rows)) = resolver.take() else {
        return;
    };
    let output = &transfer.output;
    for holder in resolver.holders(&output.dataset) {
        let mut written = Vec::new();
        for values in inputs
            .iter()
            .filter(|_| transfer.matching != Matching::Records)
        {
            columns::merge(&mut written, resolver.land(values, &holder));
        }
        resolver.note_columns(&holder, &written);
        let partitions = output
            .partitions
            .iter()
            .map(|(column, value)| PartitionFilter {
                column: column.clone(),
                operator: Name::new_static("="),
                value: Some(format!("'{value}'")),
            });
        step.writes.push(Write {
            dataset: holder.dataset,
            overwrites: output.overwrites,
            partitions: partitions.collect(),
            columns: written,
            rows: rows.clone(),
        });
    }
    step.is_complete &= resolver.is_complete;
    analyzer.push_step(step);
}

impl Resolver<'_, '_> {
    fn holders(&mut self, dataset: &Dataset) -> Vec<Holder> {
        let mut holders = files::holders(dataset, self.analyzer);
        for holder in holders
            .iter_mut()
            .filter(|holder| holder.definition.is_none())
        {
            let made = self
                .made
                .iter()
                .find(|table| table.dataset == holder.dataset && table.origin != Origin::Inferred);
            holder.definition = made.cloned().map(Into::into);
        }
        holders
    }

    /// The step without its writes, the values of each input, and the columns that pick the rows.
    fn take(&mut self) -> Option<(Step, Vec<Values>, Vec<RowEdge>)> {
        let (dataset, fields) = match &self.transfer.input {
            Input::Whole(dataset) => (dataset, None),
            Input::Fields(dataset, fields) => (dataset, Some(fields)),
            Input::Query(script) => {
                let map = script.source_map();
                let (mut step, are_all) = self.analyzer.query(
                    &for_analyzer(script, &map),
                    self.transfer.output.dataset.clone(),
                )?;
                let write = step.writes.pop()?;
                (step.kind, step.place) = (StepKind::Transfer, self.transfer.place.clone());
                let values = if are_all { Values::Known } else { Values::Some };
                return Some((step, vec![values(write.columns)], write.rows));
            }
        };
        let holders = self.holders(dataset);
        let values = holders
            .iter()
            .map(|holder| self.values_of(holder, fields, holder.dataset != *dataset))
            .collect();
        let reads = holders.into_iter().map(|holder| holder.dataset).collect();
        Some((
            empty_step(StepKind::Transfer, &self.transfer.place, reads),
            values,
            Vec::new(),
        ))
    }

    fn values_of(
        &mut self,
        holder: &Holder,
        fields: Option<&Vec<Field>>,
        is_by_path: bool,
    ) -> Values {
        let (dataset, place) = (&holder.dataset, &self.transfer.place);
        let names = holder.definition.as_ref().map(|table| match is_by_path {
            true => columns::stored(table),
            false => table
                .columns
                .iter()
                .map(|column| column.name.clone())
                .collect(),
        });
        let values = match fields {
            Some(fields) => fields
                .iter()
                .map(|field| self.value_of(field, holder, names.as_deref()))
                .collect(),
            None => names
                .as_ref()
                .map(|names| columns::copies(dataset, names, place)),
        };
        values.map_or_else(|| Values::AllOf(dataset.clone()), Values::Known)
    }

    /// None for a position in a dataset whose columns are not known.
    fn value_of(
        &mut self,
        field: &Field,
        holder: &Holder,
        names: Option<&[Name]>,
    ) -> Option<ColumnLineage> {
        let (dataset, place) = (&holder.dataset, &self.transfer.place);
        let name = match field {
            Field::Named(name) => name.clone(),
            Field::At(position) => names?
                .get(*position)
                .cloned()
                .unwrap_or_else(|| format!("_c{position}").into()),
            Field::Computed {
                name,
                expression,
                uses,
                aggregates,
            } => {
                let mut sources = Vec::new();
                for used in uses {
                    sources.extend(self.value_of(used, holder, names)?.sources);
                }
                sources.sort_by(|a, b| a.source.cmp(&b.source));
                sources.dedup();
                for edge in &mut sources {
                    edge.expression = expression.as_str().into();
                    edge.kind = match expression.chars().all(|c| c.is_alphanumeric() || c == '_') {
                        _ if *aggregates => ValueKind::Aggregation,
                        true => ValueKind::Identity,
                        false => ValueKind::Transformation,
                    };
                }
                return Some(ColumnLineage {
                    column: name.clone(),
                    sources,
                });
            }
        };
        let exists = holder
            .definition
            .as_ref()
            .is_none_or(|table| table.position(&name).is_some());
        if !exists {
            let message = format!(
                "{} takes {name} from {dataset}, which has no such column",
                self.transfer.tool
            );
            self.report(Diagnostic::new(
                Severity::Warning,
                Cause::UnknownColumn,
                place.clone(),
                message,
            ));
        }
        let sources = exists
            .then(|| columns::edge(dataset, &name, place))
            .into_iter()
            .collect();
        Some(ColumnLineage {
            column: name,
            sources,
        })
    }

    fn land(&mut self, values: &Values, holder: &Holder) -> Vec<ColumnLineage> {
        let Transfer { output, place, .. } = self.transfer;
        let is_by_path = holder.dataset != output.dataset;
        let makes_it = output.creates && !is_by_path;
        // Files and charts hold whatever is put in them; only a table can have other ideas.
        let table = holder.definition.as_ref().filter(|table| {
            holder.dataset.kind == DatasetKind::Table
                && !(makes_it && table.origin == Origin::Derived)
        });
        let matching = match table {
            Some(table) if is_by_path => columns::matching_of(table),
            _ => self.transfer.matching,
        };
        let targets = match table {
            _ if !output.columns.is_empty() && !is_by_path => Some(output.columns.clone()),
            table => table.map(|table| columns::stored(table)),
        };
        match (values, targets) {
            (Values::Known(values), Some(targets)) => {
                let mismatch =
                    files::count_mismatch(values.len(), &holder.dataset, targets.len(), place);
                if let Some(mismatch) = mismatch.filter(|_| matching == Matching::ByPosition) {
                    self.report(mismatch);
                }
                columns::carry(values, &targets, matching)
            }
            (Values::Known(values), None)
                if makes_it || (matching == Matching::ByName && !is_by_path) =>
            {
                values.clone()
            }
            (Values::AllOf(source), Some(targets)) if matching == Matching::ByName => {
                columns::copies(source, &targets, place)
            }
            (Values::Some(values), Some(targets)) if matching == Matching::ByName => {
                columns::carry(values, &targets, matching)
            }
            (Values::Some(_), _) => Vec::new(),
            (Values::Known(_), None) => self.lacks_definition(&holder.dataset),
            (Values::AllOf(source), _) => self.lacks_definition(source),
        }
    }

    fn lacks_definition(&mut self, dataset: &Dataset) -> Vec<ColumnLineage> {
        let Transfer { tool, place, .. } = self.transfer;
        let message = match dataset.kind {
            DatasetKind::Path => format!(
                "no table or job says what {dataset} holds, so the columns that {tool} copies are not known"
            ),
            _ => format!(
                "{dataset} has no definition, so the columns that {tool} copies are not known"
            ),
        };
        self.report(Diagnostic::new(
            Severity::Warning,
            Cause::UnknownTable,
            place.clone(),
            message,
        ));
        Vec::new()
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.is_complete = false;
        self.analyzer.report(diagnostic);
    }

    /// Defines what the transfer makes, and infers the columns of a table that has no definition.
    fn note_columns(&mut self, holder: &Holder, written: &[ColumnLineage]) {
        let output = &self.transfer.output;
        let makes_it = output.creates && holder.dataset == output.dataset;
        if !written.is_empty() && (makes_it || holder.definition.is_none()) {
            let mut table = files::definition_of(&holder.dataset, written, &self.transfer.place);
            if makes_it {
                let partition = |(name, _): &(Name, String)| catchment_model::Column {
                    name: name.clone(),
                    is_partition: true,
                    ..Default::default()
                };
                table
                    .columns
                    .extend(output.partitions.iter().map(partition));
            } else {
                table.origin = Origin::Inferred;
            }
            self.made.push(table);
        }
    }
}
