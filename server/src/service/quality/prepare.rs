//! From a stored rule to SQL that its author may run.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use catchment_jobs::on_analysis_threads;
use catchment_model::{Dataset, Definition};
use catchment_quality::{Compiled, Context, Engine, Reads, compile, table_named, vet};
use jiff::civil::Date;
use tokio::task::block_in_place;

use crate::api::{QualityConnection, Role};
use crate::error::{Error, Result};
use crate::service::Service;
use crate::store::assets;
use crate::store::quality::rules::RuleRow;

pub(super) type Definitions = HashMap<Dataset, Arc<Definition>>;

pub(super) struct Prepared {
    /// None if its source has none.
    pub connection: Option<QualityConnection>,
    pub compiled: Compiled,
    /// The names of tables and columns.
    pub reads: Vec<String>,
}

impl Service {
    /// For each rule, its SQL or why it can't run.
    pub(super) async fn prepare_rules(
        &self,
        rows: &[RuleRow],
        date: Date,
    ) -> Result<Vec<Result<Prepared>>> {
        let connections = self.connections().await?;
        let engine = |row: &RuleRow| match connections.of(&row.rule)? {
            Some(connection) => Ok(connection.settings.engine().map_err(Error::internal)?.1),
            None => Ok::<_, Error>(Engine::Hive),
        };
        let (mut catalog, mut asked) = (Definitions::new(), BTreeSet::new());
        let mut wanted = BTreeSet::from_iter(
            rows.iter()
                .filter_map(|row| table_named(&row.rule.table).ok()),
        );
        // Only a rule's own SQL says which other tables it needs.
        let vetted = loop {
            catalog.extend(
                self.known_tables(wanted.iter().map(Dataset::to_string))
                    .await?,
            );
            asked.append(&mut wanted);
            let vet = |row| -> Result<(Compiled, Reads)> {
                let context = Context {
                    engine: engine(row)?,
                    date,
                    catalog: &catalog,
                };
                let reads = vet(&row.rule, context)?;
                let compiled = if reads.unknown.is_empty() {
                    compile(&row.rule, context)?
                } else {
                    Compiled::default()
                };
                Ok((compiled, reads))
            };
            let vetted: Vec<_> =
                block_in_place(|| on_analysis_threads(|| rows.iter().map(vet).collect()));
            let unknown = vetted
                .iter()
                .flatten()
                .flat_map(|(_, reads)| &reads.unknown);
            wanted.extend(unknown.filter(|table| !asked.contains(*table)).cloned());
            if wanted.is_empty() {
                break vetted;
            }
        };

        let mut prepared = Vec::new();
        for (row, vetted) in rows.iter().zip(vetted) {
            let allowed = async {
                let (mut compiled, reads) = vetted?;
                let names = self.require_runnable(&row.author, &reads, &catalog).await?;
                let tested = reads.tested.iter().map(ToString::to_string);
                compiled.spoils =
                    Vec::from_iter(BTreeSet::from_iter(tested.chain(compiled.spoils)));
                let connection = connections.of(&row.rule)?.cloned();
                Ok(Prepared {
                    connection,
                    compiled,
                    reads: names,
                })
            };
            prepared.push(allowed.await);
        }
        Ok(prepared)
    }

    /// Gives the names of all that it reads.
    async fn require_runnable(
        &self,
        name: &str,
        reads: &Reads,
        catalog: &Definitions,
    ) -> Result<Vec<String>> {
        if let Some(table) = reads.unknown.first() {
            return Err(Error::Invalid(format!(
                "the columns of {table} are not known: send its DDL, or sync its source"
            )));
        }
        let gone = || {
            Error::Forbidden(format!(
                "its author {name} is gone: save it again to take it over"
            ))
        };
        let author = self.account_named(name).await?.ok_or_else(gone)?;
        if let Some(function) = reads
            .functions
            .first()
            .filter(|_| author.role != Role::Admin)
        {
            return Err(Error::Forbidden(format!(
                "only an admin's rule may call {function}, of which we can't tell what it does"
            )));
        }
        let mut names = Vec::new();
        for (table, columns) in &reads.tables {
            names.push(table.to_string());
            names.extend(columns.iter().map(|column| format!("{table}.{column}")));
        }
        match self.why_not_in_the_clear(&author, &names, catalog).await? {
            Some(why) => Err(Error::Forbidden(format!(
                "its author must read all of it in the clear, and {why}"
            ))),
            None => Ok(names),
        }
    }

    /// Of those tables whose columns are known.
    pub(super) async fn known_tables(
        &self,
        tables: impl Iterator<Item = String>,
    ) -> Result<Definitions> {
        let (names, revision) = (Vec::from_iter(tables), self.projections.revision());
        let mut definitions = Definitions::new();
        for row in assets::by_name(&mut self.store.read(), &names, revision).await? {
            let definition = row.definition()?.filter(|_| row.is_defined);
            definitions.extend(definition.map(|table| (table.dataset.clone(), Arc::new(table))));
        }
        Ok(definitions)
    }
}
