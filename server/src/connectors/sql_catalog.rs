//! Reads the catalogs that answer SQL: PostgreSQL, MySQL and Trino.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use catchment_sql::Dialect;
use tokio::task::spawn_blocking;

use super::catalog::{column, figure, non_empty};
use super::database::{self, Database};
use super::trino::Trino;
use super::{Address, CATALOG_TIMEOUT, CatalogTable, Engine, Row, Scope, Secret, Snapshot, View};
use crate::api::{Partitions, Statistics};

/// In each query, `{schema}` stands for a schema's name as a string literal.
struct Queries {
    dialect: Dialect,
    schemas: &'static str,
    /// Name, `VIEW` or not, comment, format, a view's query, bytes, rows, number of partitions.
    /// With `{after}`, it gives only the next few tables after that name.
    tables: &'static str,
    /// Table, name, type, comment, and `partition key` or not; in each table's own order.
    columns: &'static str,
}

const POSTGRES: Queries = Queries {
    dialect: Dialect::Postgres,
    // With no search path, a view's query names the schema of every table.
    schemas: "SET search_path = ''; SELECT nspname FROM pg_namespace WHERE nspname !~ '^pg_'",
    // The server's table of locks is small and shared. A view's query locks its tables until the
    // statement ends, hence the pages; `pg_partition_tree` would lock every partition.
    tables: "
        SELECT relname, CASE WHEN relkind IN ('v', 'm') THEN 'VIEW' END,
            obj_description(c.oid, 'pg_class'), (SELECT amname FROM pg_am WHERE oid = relam),
            CASE WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid, true) END,
            CASE relkind WHEN 'p' THEN leaves.bytes
                WHEN 'r' THEN pg_table_size(c.oid) WHEN 'm' THEN pg_table_size(c.oid) END,
            CASE WHEN relkind <> 'v' THEN reltuples::bigint END,
            CASE relkind WHEN 'p' THEN leaves.count END
        FROM (SELECT c.oid, relname, relkind, relam, reltuples
                FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                WHERE nspname = {schema} AND relkind IN ('r', 'p', 'v', 'm', 'f')
                    AND NOT relispartition AND relname > {after}
                ORDER BY relname LIMIT 200) c,
            LATERAL (WITH RECURSIVE tree (id, kind) AS (SELECT c.oid, c.relkind UNION ALL
                    SELECT inhrelid, (SELECT relkind FROM pg_class WHERE oid = inhrelid)
                    FROM tree JOIN pg_inherits ON inhparent = id WHERE kind = 'p')
                SELECT count(*), sum(pg_table_size(id)) AS bytes
                FROM tree WHERE kind <> 'p' AND c.relkind = 'p') leaves
        ORDER BY relname",
    columns: "
        SELECT relname, attname, format_type(atttypid, atttypmod), col_description(c.oid, attnum),
            (SELECT 'partition key' FROM pg_partitioned_table
                WHERE partrelid = c.oid AND attnum = ANY (partattrs))
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            JOIN pg_attribute ON attrelid = c.oid
        WHERE nspname = {schema} AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
            AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum",
};

const MYSQL: Queries = Queries {
    dialect: Dialect::MySql,
    schemas: "SELECT schema_name FROM information_schema.schemata",
    tables: "
        SELECT t.table_name, t.table_type, IF(t.table_type = 'VIEW', NULL, t.table_comment),
            t.engine, v.view_definition, t.data_length, t.table_rows, p.total
        FROM information_schema.tables t
        LEFT JOIN information_schema.views v
            ON v.table_schema = {schema} AND v.table_name = t.table_name
        LEFT JOIN (SELECT table_name, count(DISTINCT partition_name) AS total
            FROM information_schema.partitions
            WHERE table_schema = {schema} AND partition_name IS NOT NULL GROUP BY table_name) p
            ON p.table_name = t.table_name
        WHERE t.table_schema = {schema} AND t.table_type <> 'SEQUENCE'",
    columns: "
        SELECT table_name, column_name, column_type, column_comment, NULL
        FROM information_schema.columns WHERE table_schema = {schema} ORDER BY ordinal_position",
};

const TRINO: Queries = Queries {
    dialect: Dialect::Trino,
    schemas: "SELECT schema_name FROM information_schema.schemata",
    tables: "
        SELECT t.table_name, t.table_type, c.comment, NULL, v.view_definition, NULL, NULL, NULL
        FROM information_schema.tables t
        LEFT JOIN information_schema.views v
            ON v.table_schema = {schema} AND v.table_name = t.table_name
        LEFT JOIN system.metadata.table_comments c ON c.catalog_name = current_catalog
            AND c.schema_name = {schema} AND c.table_name = t.table_name
        WHERE t.table_schema = {schema}",
    columns: "
        SELECT table_name, column_name, data_type, comment, extra_info
        FROM information_schema.columns WHERE table_schema = {schema} ORDER BY ordinal_position",
};

enum Connection {
    Database(Database),
    Trino(Trino),
}

impl Connection {
    async fn query(&mut self, sql: String) -> Result<Vec<Row>> {
        match self {
            Self::Database(database) => database.query(sql, CATALOG_TIMEOUT).await,
            Self::Trino(trino) => {
                let trino = trino.clone();
                spawn_blocking(move || trino.query(&sql, CATALOG_TIMEOUT, &Default::default()))
                    .await?
            }
        }
    }
}

pub async fn read(address: &Address, secret: Option<&Secret>, scope: &Scope) -> Result<Snapshot> {
    let (mut connection, queries) = match address.engine {
        Engine::Postgres => (
            Connection::Database(database::postgres(address, secret).await?),
            &POSTGRES,
        ),
        Engine::MySql => (
            Connection::Database(database::mysql(address, secret).await?),
            &MYSQL,
        ),
        Engine::Trino => (Connection::Trino(Trino::new(address, secret)?), &TRINO),
        _ => bail!("no catalog is read at a {} URL", address.url.scheme()),
    };
    // In MySQL a database is a schema, so a URL that names one means that one alone.
    let only = non_empty(&address.database())
        .filter(|_| address.engine == Engine::MySql && scope.schemas.is_empty());
    let mut snapshot = Snapshot::default();
    for [schema] in rows(&mut connection, queries.schemas.to_owned()).await? {
        if scope.includes(&schema) && only.as_ref().is_none_or(|only| *only == schema) {
            let tables = read_schema(&mut connection, address, queries, scope, &schema).await;
            let tables = tables.with_context(|| format!("reading the schema {schema}"))?;
            tables.into_iter().for_each(|table| snapshot.add(table));
        }
    }
    Ok(snapshot)
}

async fn read_schema(
    connection: &mut Connection,
    address: &Address,
    queries: &Queries,
    scope: &Scope,
    schema: &str,
) -> Result<Vec<CatalogTable>> {
    let name = literal(schema, queries.dialect);
    let listed = list_tables(connection, queries, &name).await?;
    let mut columns: HashMap<String, Vec<_>> = HashMap::new();
    let described = rows(connection, queries.columns.replace("{schema}", &name)).await?;
    for [table, name, data_type, comment, role] in described {
        let column = column(&name, &data_type, &comment, role == "partition key");
        columns.entry(table).or_default().push(column);
    }
    let table = |[name, kind, comment, format, query, bytes, rows, partitions]: [String; 8]| {
        let columns = columns.remove(&name).unwrap_or_default();
        let mut definition = scope.definition(schema, &name, columns);
        definition.is_view = kind == "VIEW";
        definition.comment = non_empty(&comment);
        definition.format = non_empty(&format).map(|format| format.to_lowercase().into());
        CatalogTable {
            definition,
            view: non_empty(&query).map(|query| View {
                query,
                dialect: queries.dialect,
                default_schema: schema.to_lowercase(),
                catalog: address.database().to_lowercase(),
            }),
            statistics: Statistics {
                bytes: figure(&bytes),
                rows: figure(&rows),
                partitions: figure(&partitions).map(|count| Partitions {
                    count,
                    ..Partitions::default()
                }),
            },
        }
    };
    Ok(listed.into_iter().map(table).collect())
}

async fn list_tables(
    connection: &mut Connection,
    queries: &Queries,
    schema: &str,
) -> Result<Vec<[String; 8]>> {
    let with_schema = |part: &str| part.replace("{schema}", schema);
    let Some((start, end)) = queries.tables.split_once("{after}") else {
        return rows(connection, with_schema(queries.tables)).await;
    };
    let mut listed: Vec<[String; 8]> = Vec::new();
    loop {
        let after = literal(listed.last().map_or("", |row| &row[0]), queries.dialect);
        let page = rows(connection, with_schema(start) + &after + &with_schema(end)).await?;
        if page.is_empty() {
            return Ok(listed);
        }
        listed.extend(page);
    }
}

/// The rows of a query that has `WIDTH` columns, with NULL as empty text.
async fn rows<const WIDTH: usize>(
    connection: &mut Connection,
    sql: String,
) -> Result<Vec<[String; WIDTH]>> {
    let rows = connection.query(sql).await?.into_iter();
    rows.map(|row| <[_; WIDTH]>::try_from(row).ok())
        .map(|row| Some(row?.map(Option::unwrap_or_default)))
        .collect::<Option<_>>()
        .context("a row has the wrong number of columns")
}

fn literal(text: &str, dialect: Dialect) -> String {
    let text = text.replace('\'', "''");
    match dialect {
        Dialect::MySql => format!("'{}'", text.replace('\\', r"\\")),
        Dialect::Postgres => format!("E'{}'", text.replace('\\', r"\\")),
        _ => format!("'{text}'"),
    }
}
