//! Turns the names that other systems use into ours.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use catchment_jobs::secrets;
use catchment_model::{DEFAULT_SOURCE, Dataset, DatasetKind, Name};
use serde::{Deserialize, Serialize};

const MAX_NAME_BYTES: usize = 900;

const FILE_SYSTEMS: [&str; 17] = [
    "file", "hdfs", "viewfs", "s3", "s3a", "s3n", "gs", "oss", "obs", "cos", "cosn", "abfs",
    "abfss", "wasb", "wasbs", "dbfs", "alluxio",
];

/// The catalogs and schemes under which engines show the Hive Metastore's tables.
const WAREHOUSE_CATALOGS: [&str; 3] = ["hive", "spark", "spark_catalog"];

/// A dataset as its reporter names it. It is stored so, for an alias that is defined later.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Reported {
    /// A URL without credentials, or the name of a source or of a kind of system.
    pub namespace: String,
    /// Up to a catalog, a schema and a table; or else one path or topic.
    pub parts: Vec<String>,
}

impl Reported {
    pub fn new(namespace: &str, name: &str) -> Self {
        let name = &*masked(name);
        // Some give a file's whole URL as its name.
        if let Some(path) = name.strip_prefix("file:/").filter(|p| !p.starts_with('/')) {
            return Self::table("file", [path]);
        }
        if let Some((scheme, rest)) = name.split_once("://")
            && FILE_SYSTEMS.contains(&scheme)
        {
            let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
            return Self::table(&format!("{scheme}://{authority}"), [&*format!("/{path}")]);
        }
        let mut reported = Self::table(namespace, [name]);
        if reported.kind() == DatasetKind::Table {
            let parts = name.split('.').map(|part| part.trim_matches(['`', '"']));
            reported.parts = parts.map(String::from).collect();
        }
        reported
    }

    pub fn table<'a>(namespace: &str, parts: impl IntoIterator<Item = &'a str>) -> Self {
        Self {
            namespace: without_credentials(namespace),
            parts: parts.into_iter().map(String::from).collect(),
        }
    }

    pub fn check(&self) -> Result<(), String> {
        let name = self.parts.join(".");
        let fits = name.len() + self.namespace.len() <= MAX_NAME_BYTES;
        match fits && !name.trim().is_empty() && !(name + &self.namespace).contains('\0') {
            true => Ok(()),
            false => Err(format!(
                "a dataset's name has 1 to {MAX_NAME_BYTES} bytes and no NUL"
            )),
        }
    }

    /// The kind of system: `hive`, `postgres`, `s3`…
    pub fn scheme(&self) -> String {
        let key = alias_key(&self.namespace);
        key.split(':').next().unwrap_or_default().to_owned()
    }

    pub fn kind(&self) -> DatasetKind {
        let is_path = self.parts.first().is_some_and(|name| name.starts_with('/'));
        match self.scheme().as_str() {
            "kafka" | "pulsar" | "pubsub" => DatasetKind::Topic,
            scheme if is_path || FILE_SYSTEMS.contains(&scheme) => DatasetKind::Path,
            _ => DatasetKind::Table,
        }
    }

    /// A path's whole URL.
    pub fn location(&self) -> String {
        let path = self.parts.concat();
        let path = path.trim_start_matches('/');
        match self.namespace.split_once("://") {
            Some((scheme, host)) => format!("{scheme}://{}/{path}", host.trim_end_matches('/')),
            None if self.scheme() == "file" => format!("file:///{path}"),
            None => format!("/{path}"),
        }
    }
}

/// An event repeats its names for every column, and few have room for a password.
fn masked(name: &str) -> Cow<'_, str> {
    match name.contains(['@', '=']) {
        true => secrets::remove(name),
        false => name.into(),
    }
}

fn without_credentials(url: &str) -> String {
    // First, since a password may hold the marks at which parameters begin.
    let url = masked(url);
    let url = url.trim().split(['?', ';']).next().unwrap_or_default();
    match url.split_once("://") {
        // In Azure's URLs, what stands before the `@` is the container.
        Some((scheme, rest)) if !scheme.starts_with("abfs") && !scheme.starts_with("wasb") => {
            format!("{scheme}://{}", rest.rsplit('@').next().unwrap_or(rest))
        }
        _ => url.to_owned(),
    }
}

/// One spelling for all the ways to write an alias: `postgres://db:5432/shop`.
pub fn alias_key(alias: &str) -> String {
    let alias = without_credentials(alias).to_lowercase();
    let alias = alias.strip_prefix("jdbc:").unwrap_or(&alias);
    let Some((scheme, rest)) = alias.trim_end_matches('/').split_once("://") else {
        return alias.to_owned();
    };
    let (scheme, usual_port) = match scheme {
        "postgres" | "postgresql" => ("postgres", ":5432"),
        "mysql" | "mariadb" => ("mysql", ":3306"),
        "hive" | "thrift" => ("hive", ":9083"),
        "trino" => ("trino", ":8080"),
        "trino+https" => ("trino", ":443"),
        other => (other, ""),
    };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let port = if authority.contains(':') {
        ""
    } else {
        usual_port
    };
    format!("{scheme}://{authority}{port}{path}")
}

/// The source that each alias stands for. Cheap to clone.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Aliases(Arc<BTreeMap<String, Name>>);

impl Aliases {
    pub fn insert(&mut self, alias: &str, source: &str) {
        Arc::make_mut(&mut self.0).insert(alias_key(alias), source.into());
    }

    /// The address of a source's catalog, which yields to aliases. Trino's listener names no host.
    pub fn insert_address(&mut self, url: &str, source: &str) {
        let key = alias_key(url);
        let catalog = key
            .strip_prefix("trino://")
            .and_then(|rest| rest.split_once('/'));
        let in_listener = catalog.map(|(_, catalog)| format!("trino/{catalog}"));
        for key in in_listener.into_iter().chain([key]) {
            Arc::make_mut(&mut self.0)
                .entry(key)
                .or_insert(source.into());
        }
    }

    pub fn dataset(&self, reported: &Reported) -> Dataset {
        let kind = reported.kind();
        if kind == DatasetKind::Path {
            return Dataset::path(&reported.location());
        }
        let (catalog, schema, name) = match reported.parts.as_slice() {
            [catalog, schema, rest @ ..] if !rest.is_empty() => (Some(&**catalog), &**schema, rest),
            [schema, _] => (None, &**schema, &reported.parts[1..]),
            name if kind == DatasetKind::Topic => (None, "", name),
            name => (None, "default", name),
        };
        let name = match kind {
            DatasetKind::Topic => name.concat(),
            _ => name.join(".").to_lowercase(),
        };
        let source = self.source(reported, catalog, schema);
        Dataset {
            kind,
            ..Dataset::table(source, schema.to_lowercase(), name)
        }
    }

    /// The source of each word of `sql` that may be a catalog, as the first part of three.
    pub fn catalogs(&self, namespace: &str, sql: &str) -> Vec<(String, String)> {
        let unquoted = sql.replace(['"', '`'], "").to_lowercase();
        let names = unquoted.split(|c: char| !c.is_alphanumeric() && !"_-.".contains(c));
        let names = names.filter(|name| name.matches('.').count() >= 2);
        let catalogs = BTreeSet::from_iter(names.filter_map(|name| name.split('.').next()));
        let source = |catalog| self.source(&Reported::table(namespace, []), Some(catalog), "");
        catalogs
            .into_iter()
            .map(|catalog| (catalog.into(), source(catalog).into()))
            .collect()
    }

    fn source(&self, reported: &Reported, catalog: Option<&str>, schema: &str) -> Name {
        let namespace = alias_key(&reported.namespace);
        let catalog = catalog.map(str::to_lowercase);
        let catalog = catalog.filter(|catalog| catalog != "spark_catalog");
        let database = catalog.clone().unwrap_or(schema.to_lowercase());
        let keys = [format!("{namespace}/{database}"), namespace];
        if let Some(source) = keys.iter().chain(&catalog).find_map(|key| self.0.get(key)) {
            return source.clone();
        }
        let name = catalog.unwrap_or(reported.scheme());
        if name.is_empty() || WAREHOUSE_CATALOGS.contains(&name.as_str()) {
            return DEFAULT_SOURCE.into();
        }
        name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
            .into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_find_their_source() {
        let mut aliases = Aliases::default();
        aliases.insert("jdbc:postgresql://etl@PG/crm?ssl=true", "crm_db");
        aliases.insert("thrift://old-hms", "archive");
        aliases.insert("iceberg", "default");
        for (namespace, name, expected) in [
            ("hive://hms:9083", "DW.Orders", "dw.orders"),
            ("hive://old-hms:9083", "dw.orders", "archive:dw.orders"),
            (
                "postgres://pg:5432",
                "crm.public.leads",
                "crm_db:public.leads",
            ),
            ("postgres://pg:5432", "hr.public.staff", "hr:public.staff"),
            ("mysql://root:secret@db:3306", "shop.sku", "mysql:shop.sku"),
            ("trino://t:8080", "iceberg.dw.orders", "dw.orders"),
            ("trino", "tpch.tiny.orders", "tpch:tiny.orders"),
            ("archive", "spark_catalog.dw.orders", "archive:dw.orders"),
            ("kafka://broker:9092", "App.clicks", "kafka:App.clicks"),
            ("hdfs://nn:8020", "/log/dt=2024-05-01", "/log"),
            ("spark://thrift:10000", "dw.orders", "dw.orders"),
            ("files", "s3a://lake/raw/a.csv", "s3://lake/raw/a.csv"),
            ("default", "file:/tmp/a.b", "file:///tmp/a.b"),
            ("default", "file:///tmp/a.b", "file:///tmp/a.b"),
            ("s3a://lake", "raw/a.csv", "s3://lake/raw/a.csv"),
        ] {
            let dataset = aliases.dataset(&Reported::new(namespace, name));
            assert_eq!(dataset.to_string(), expected);
        }
    }
}
