use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use crate::{Dataset, Definition};

/// The definitions that a job is resolved against. It never offers an inferred one.
pub trait Catalog {
    fn definition(&self, table: &Dataset) -> Option<Arc<Definition>>;

    /// The tables that keep their rows in `path`, in order of name.
    fn tables_at(&self, path: &Dataset) -> Vec<Arc<Definition>>;
}

impl<S: BuildHasher> Catalog for HashMap<Dataset, Arc<Definition>, S> {
    fn definition(&self, table: &Dataset) -> Option<Arc<Definition>> {
        self.get(table).cloned()
    }

    fn tables_at(&self, path: &Dataset) -> Vec<Arc<Definition>> {
        let there = self.values().filter(|table| table.is_at(path));
        let mut tables: Vec<_> = there.cloned().collect();
        tables.sort_by(|a, b| a.dataset.cmp(&b.dataset));
        tables
    }
}
