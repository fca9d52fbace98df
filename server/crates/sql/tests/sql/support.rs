use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use catchment_model::{Dataset, Definition, Resolution, SourceMap};
use catchment_sql::{Analyzer, Dialect, STACK_SIZE, Script};

pub type Tables = HashMap<Dataset, Arc<Definition>>;

/// The tables of `schema.ddl`, in the schema `s`.
pub static TABLES: LazyLock<Tables> =
    LazyLock::new(|| tables_of(include_str!("../fixtures/schema.ddl")));

pub fn tables_of(ddl: &str) -> Tables {
    let definitions = resolve_with(ddl, Dialect::Hive, &Tables::new()).definitions;
    definitions
        .into_iter()
        .map(|table| (table.dataset.clone(), Arc::new(table)))
        .collect()
}

pub fn with_script<T: Send>(
    sql: &str,
    dialect: Dialect,
    work: impl FnOnce(&Script) -> T + Send,
) -> T {
    let map = SourceMap::of_file(&"case".into(), sql);
    let script = Script {
        default_schema: "s",
        mysql_source: Some("mysql"),
        ..Script::new(sql, &map, dialect)
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, || work(&script));
        thread
            .unwrap()
            .join()
            .unwrap_or_else(|_| panic!("{dialect} panicked on: {sql}"))
    })
}

pub fn resolve_with(sql: &str, dialect: Dialect, tables: &Tables) -> Resolution {
    with_script(sql, dialect, |script| {
        let mut analyzer = Analyzer::new(tables);
        analyzer.run(script);
        let resolution = analyzer.finish();
        assert!(
            resolution
                .diagnostics
                .iter()
                .all(|d| !d.message.contains("a fault in Catchment"))
        );
        resolution
    })
}

pub fn resolve(sql: &str, dialect: Dialect) -> Resolution {
    resolve_with(sql, dialect, &TABLES)
}
