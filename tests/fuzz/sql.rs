//! The first byte chooses the dialect. The rest is a script, which may define its own tables.

#![no_main]

use std::collections::HashMap;

use catchment_model::SourceMap;
use catchment_sql::{Analyzer, Dialect, Guard, Script, accesses, fingerprint};

const TABLES: &str = include_str!("../../server/crates/sql/tests/fixtures/schema.ddl");

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((dialect, Ok(sql))) = data.split_first().map(|(first, rest)| (first, str::from_utf8(rest))) else {
        return;
    };
    let dialect = Dialect::ALL[usize::from(*dialect) % Dialect::ALL.len()];
    let map = SourceMap::of_file(&"fuzz".into(), sql);
    let script = Script::new(sql, &map, dialect);
    CATALOG.with(|catalog| {
        let mut analyzer = Analyzer::new(catalog);
        analyzer.run(&script);
        for diagnostic in analyzer.finish().diagnostics {
            let (start, end) = diagnostic.highlight.unwrap_or_default();
            assert!(diagnostic.excerpt.get(start as usize..end as usize).is_some());
        }
        let guard = Guard { filter: Some("1 = 1".into()), ..Guard::default() };
        let _ = accesses(&script, catalog).rewrite(|_| Some(guard.clone()));
    });
    fingerprint(sql, dialect);
});

thread_local! {
    static CATALOG: HashMap<catchment_model::Dataset, std::sync::Arc<catchment_model::Definition>> = {
        let (map, empty) = (SourceMap::default(), HashMap::new());
        let mut analyzer = Analyzer::new(&empty);
        analyzer.run(&Script::new(TABLES, &map, Dialect::Hive));
        analyzer.finish().definitions.into_iter().map(|table| (table.dataset.clone(), table.into())).collect()
    };
}
