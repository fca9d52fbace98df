use std::collections::BTreeMap;
use std::sync::Arc;

use catchment_model::{
    Alteration, Catalog, Column, Dataset, DatasetKind, Definition, Name, Origin, Place, Resolution,
    TableChange,
};
use foldhash::{HashMap, HashSet};

/// The tables as one job sees them: its own statements so far, over the catalog.
pub struct Tables<'c> {
    catalog: &'c dyn Catalog,
    /// All that the catalog was asked, with its answers.
    asked: HashMap<Dataset, Option<Arc<Definition>>>,
    local: HashMap<Dataset, Local>,
    alterations: Vec<Alteration>,
    inferred: BTreeMap<Dataset, Inferred>,
    /// The columns of all the definitions that it has made.
    pub defined_columns: usize,
}

struct Local {
    /// None for a table that was made from columns that are not known.
    definition: Option<Arc<Definition>>,
    /// False for a table from the catalog that the job only changed.
    is_own: bool,
}

struct Inferred {
    place: Place,
    columns: Vec<Name>,
    /// Whether each column is proven to exist, or only guessed at.
    is_proven: HashMap<Name, bool>,
}

impl<'c> Tables<'c> {
    pub fn new(catalog: &'c dyn Catalog) -> Self {
        Self {
            catalog,
            asked: HashMap::default(),
            local: HashMap::default(),
            alterations: Vec::new(),
            inferred: BTreeMap::new(),
            defined_columns: 0,
        }
    }

    pub fn definition(&mut self, table: &Dataset) -> Option<Arc<Definition>> {
        let known = match self.asked.get(table) {
            Some(known) => known.clone(),
            None => self
                .asked
                .entry(table.clone())
                .insert_entry(self.catalog.definition(table))
                .get()
                .clone(),
        };
        let is_observed = known
            .as_ref()
            .is_some_and(|definition| definition.origin < Origin::Ddl);
        match self.local.get(table) {
            Some(local) if !(local.is_own && is_observed) => local.definition.clone().or(known),
            _ => known,
        }
    }

    pub fn tables_at(&mut self, path: &Dataset) -> Vec<Arc<Definition>> {
        self.asked.entry(path.clone()).or_default();
        let own = self
            .local
            .values()
            .filter_map(|local| local.definition.clone())
            .filter(|table| table.is_at(path));
        let mut tables: Vec<_> = own.chain(self.catalog.tables_at(path)).collect();
        tables.sort_by(|a, b| a.dataset.cmp(&b.dataset));
        tables.dedup_by(|a, b| a.dataset == b.dataset);
        tables
    }

    pub fn define(&mut self, definition: Definition) {
        self.defined_columns += definition.columns.len();
        self.local.insert(
            definition.dataset.clone(),
            Local {
                definition: Some(Arc::new(definition)),
                is_own: true,
            },
        );
    }

    /// Notes that the job makes a table, though not all of its columns are known.
    pub fn define_unknown(&mut self, table: &Dataset, place: &Place) {
        self.local.insert(
            table.clone(),
            Local {
                definition: None,
                is_own: true,
            },
        );
        self.note_unknown(table, place);
    }

    pub fn is_own(&self, table: &Dataset) -> bool {
        self.local.get(table).is_some_and(|local| local.is_own)
    }

    pub fn alter(&mut self, table: &Dataset, change: TableChange, place: Place) {
        if !self.is_own(table) {
            let definition = self.definition(table);
            self.local.insert(
                table.clone(),
                Local {
                    definition,
                    is_own: false,
                },
            );
        }
        let Some(local) = self.local.get_mut(table) else {
            return;
        };
        if let Some(definition) = &mut local.definition {
            Arc::make_mut(definition).apply(&change);
        }
        if !local.is_own {
            self.record(Alteration {
                dataset: table.clone(),
                change,
                place,
            });
        }
    }

    pub fn record(&mut self, alteration: Alteration) {
        self.alterations.push(alteration);
    }

    /// Later statements find the table under its new name.
    pub fn rename(&mut self, from: &Dataset, to: &Dataset) {
        let is_own = self.is_own(from);
        let seen = self.definition(from);
        let own = self
            .local
            .remove(from)
            .filter(|_| is_own)
            .map(|local| local.definition);
        let mut definition = own.unwrap_or(seen);
        if let Some(definition) = &mut definition {
            Arc::make_mut(definition).dataset = to.clone();
        }
        self.local.insert(to.clone(), Local { definition, is_own });
        if let Some(inferred) = self.inferred.remove(from) {
            self.inferred.insert(to.clone(), inferred);
        }
    }

    pub fn note_unknown(&mut self, table: &Dataset, place: &Place) {
        if table.kind == DatasetKind::Table && !self.inferred.contains_key(table) {
            let inferred = Inferred {
                place: place.clone(),
                columns: Vec::new(),
                is_proven: HashMap::default(),
            };
            self.inferred.insert(table.clone(), inferred);
        }
    }

    /// Notes a column of a table that has no definition.
    pub fn infer(&mut self, table: &Dataset, column: &Name, is_proven: bool) {
        let Some(inferred) = self.inferred.get_mut(table) else {
            return;
        };
        *inferred.is_proven.entry(column.clone()).or_insert_with(|| {
            inferred.columns.push(column.clone());
            false
        }) |= is_proven;
    }

    /// Whether the job could not run unless a table that has no definition had this column.
    pub fn is_proven(&self, table: &Dataset, column: &str) -> bool {
        self.inferred
            .get(table)
            .is_some_and(|inferred| inferred.is_proven.get(column) == Some(&true))
    }

    pub fn finish(mut self) -> Resolution {
        let is_defined = |table: &Dataset| {
            self.local
                .get(table)
                .is_some_and(|local| local.definition.is_some())
        };
        self.inferred.retain(|table, _| !is_defined(table));
        let inferred = self.inferred.into_iter().map(|(table, inferred)| {
            let columns = inferred.columns.into_iter().map(|name| Column {
                name,
                ..Column::default()
            });
            Definition::new(table, Origin::Inferred, columns.collect(), inferred.place)
        });
        let own = self
            .local
            .into_values()
            .filter(|local| local.is_own)
            .filter_map(|local| local.definition);
        let mut definitions: Vec<_> = own.map(Arc::unwrap_or_clone).chain(inferred).collect();
        definitions.sort_by(|a, b| a.dataset.cmp(&b.dataset));
        let mut lookups: Vec<_> = self.asked.into_keys().collect();
        lookups.sort();
        let mut seen = HashSet::default();
        self.alterations
            .retain(|alteration| seen.insert(alteration.clone()));
        Resolution {
            definitions,
            alterations: self.alterations,
            lookups,
            ..Resolution::default()
        }
    }
}
