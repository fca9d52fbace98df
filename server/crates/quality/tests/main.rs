mod lineage;
mod outside;
mod rules;

use std::collections::HashMap;
use std::sync::Arc;

use catchment_model::{Dataset, Definition, Resolution, SourceMap};
use catchment_sql::{Analyzer, Dialect, Script};

type Catalog = HashMap<Dataset, Arc<Definition>>;

fn resolve(sql: &str, catalog: &Catalog) -> Resolution {
    let (map, mut analyzer) = (
        SourceMap::of_file(&"job.sql".into(), sql),
        Analyzer::new(catalog),
    );
    analyzer.run(&Script {
        default_schema: "dw",
        ..Script::new(sql, &map, Dialect::Hive)
    });
    analyzer.finish()
}

fn catalog(ddl: &str) -> Catalog {
    let tables = resolve(ddl, &Catalog::new()).definitions.into_iter();
    tables
        .map(|table| (table.dataset.clone(), Arc::new(table)))
        .collect()
}
