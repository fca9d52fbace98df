//! Reads a Hive Metastore. The field numbers are those of `hive_metastore.thrift`.

use anyhow::{Context, Result};

use super::address::NO_KERBEROS;
use super::catalog::figure;
use super::thrift::Argument::{I16, I32s, Struct, Text, Texts};
use super::thrift::{Client, Declared, Value};
use super::{Address, CATALOG_TIMEOUT, CatalogTable, Scope, Snapshot, hive_table};
use crate::api::Partitions;

const TABLES_PER_CALL: usize = 100;
/// Hive 3 refuses to describe such tables to a client that does not claim to know them.
const INSERT_ONLY_TABLES: i32 = 2;

pub fn read(address: &Address, scope: &Scope) -> Result<Snapshot> {
    let place = address.authority();
    let mut client = Client::connect(&place, CATALOG_TIMEOUT)
        .with_context(|| format!("can't connect to {place}"))?;
    let databases = client.call("get_all_databases", &[]).with_context(|| {
        format!("{place} gave no plain Thrift reply; if it has SASL on, {NO_KERBEROS}")
    })?;
    let mut snapshot = Snapshot::default();
    for database in databases.texts().into_iter().filter(|d| scope.includes(d)) {
        read_database(&mut client, scope, database, &mut snapshot)
            .with_context(|| format!("reading the database {database}"))?;
    }
    Ok(snapshot)
}

fn read_database(
    client: &mut Client,
    scope: &Scope,
    database: &str,
    snapshot: &mut Snapshot,
) -> Result<()> {
    let names = client.call("get_all_tables", &[(1, Text(database))])?;
    for names in names.texts().chunks(TABLES_PER_CALL) {
        let described = describe(client, database, names)?;
        for stored in described.items() {
            let mut table = hive_table::translate(scope, stored);
            complete(client, stored, &mut table)?;
            snapshot.add(table);
        }
    }
    Ok(())
}

/// Hive 4 has only the first of these methods, and Hive before 2.3 only the second.
fn describe(client: &mut Client, database: &str, names: &[&str]) -> Result<Value> {
    let request = [
        (1, Text(database)),
        (2, Texts(names)),
        (3, Struct(&[(1, I32s(&[INSERT_ONLY_TABLES]))])),
    ];
    match client.try_call("get_table_objects_by_name_req", &[(1, Struct(&request))])? {
        Some(Value::Struct(mut result)) if !result.is_empty() => Ok(result.swap_remove(0).1),
        _ => client.call("get_table_objects_by_name", &request[..2]),
    }
}

/// Asks for what the table's own record lacks.
fn complete(client: &mut Client, stored: &Value, table: &mut CatalogTable) -> Result<()> {
    let (database, name) = (Text(stored.field(2).text()), Text(stored.field(1).text()));
    let columns = &mut table.definition.columns;
    if columns.iter().all(|column| column.is_partition) {
        // Only its SerDe knows the columns, as with an Avro schema in a file.
        match unless_refused(client.call("get_fields", &[(1, database), (2, name)]))? {
            Some(fields) => drop(columns.splice(0..0, hive_table::columns(&fields, false))),
            None => columns.clear(),
        }
    }
    if stored.field(8).items().is_empty() {
        return Ok(());
    }
    let names = client.call(
        "get_partition_names",
        &[(1, database), (2, name), (3, I16(-1))],
    );
    let Some(names) = unless_refused(names)? else {
        return Ok(());
    };
    let names = names.texts();
    let dated = || {
        names
            .iter()
            .filter(|n| !n.contains("__HIVE_DEFAULT_PARTITION__"))
    };
    let mut partitions = Partitions {
        count: names.len() as i64,
        first: dated().min().map(ToString::to_string),
        last: dated().max().map(ToString::to_string),
        ..Partitions::default()
    };
    // Adding up every partition would make the Metastore send each one's whole record.
    if let Some(last) = &partitions.last {
        let arguments = [(1, database), (2, name), (3, Text(last))];
        if let Some(last) = unless_refused(client.call("get_partition_by_name", &arguments))? {
            partitions.last_bytes = last.field(7).get("totalSize").and_then(figure);
            partitions.last_rows = last.field(7).get("numRows").and_then(figure);
        }
    }
    table.statistics.partitions = Some(partitions);
    Ok(())
}

/// One table's trouble, such as being dropped just now, does not fail the others.
fn unless_refused(result: Result<Value>) -> Result<Option<Value>> {
    match result {
        Err(error) if error.is::<Declared>() => Ok(None),
        other => other.map(Some),
    }
}
