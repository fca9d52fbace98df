//! The command-line clients that run SQL.

use catchment_sql::Dialect;

use super::options::Options;
use super::{Connection, Invocation};
use crate::read::Work;
use crate::text::{Text, is_known, sole_unknown};

/// The names of a client's options, without hyphens.
pub(super) struct Client {
    dialect: Dialect,
    execute: &'static [&'static str],
    file: &'static [&'static str],
    /// A file that is run first, in the same session.
    init: &'static [&'static str],
    schema: &'static [&'static str],
    variable: &'static [&'static str],
    host: &'static [&'static str],
    port: &'static [&'static str],
    url: &'static [&'static str],
    /// Options that take a value and say nothing of lineage.
    others: &'static [&'static str],
}

const NO_OPTIONS: Client = Client {
    dialect: Dialect::Hive,
    execute: &[],
    file: &[],
    init: &[],
    schema: &[],
    variable: &[],
    host: &[],
    port: &[],
    url: &[],
    others: &[],
};

const HIVE: Client = Client {
    execute: &["e"],
    file: &["f"],
    init: &["i"],
    schema: &["database"],
    variable: &["d", "define", "hivevar", "hiveconf", "conf"],
    url: &["u"],
    others: &[
        "n",
        "p",
        "w",
        "service",
        "name",
        "master",
        "queue",
        "jars",
        "files",
        "deploy-mode",
        "driver-memory",
        "executor-memory",
        "executor-cores",
        "num-executors",
        "driver-cores",
        "driver-class-path",
        "packages",
        "principal",
        "keytab",
        "properties-file",
    ],
    ..NO_OPTIONS
};

const MYSQL: Client = Client {
    dialect: Dialect::MySql,
    execute: &["e", "execute"],
    schema: &["D", "database"],
    host: &["h", "host"],
    port: &["P", "port"],
    others: &["u", "user", "S", "socket", "default-character-set"],
    ..NO_OPTIONS
};

impl Client {
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "hive" | "beeline" | "kyuubi-beeline" => HIVE,
            "spark-sql" | "spark2-sql" | "spark3-sql" => Self {
                dialect: Dialect::Spark,
                ..HIVE
            },
            "mysql" | "mariadb" => MYSQL,
            "impala-shell" => Self {
                dialect: Dialect::Impala,
                execute: &["q", "query"],
                file: &["f", "query_file"],
                schema: &["d", "database"],
                variable: &["var"],
                host: &["i", "impalad"],
                others: &["u", "user", "o", "output_file"],
                ..NO_OPTIONS
            },
            "trino" | "presto" | "presto-cli" | "trino-cli" => Self {
                dialect: Dialect::Trino,
                execute: &["execute"],
                file: &["f", "file"],
                schema: &["schema"],
                host: &["server"],
                others: &["catalog", "user", "output-format", "session"],
                ..NO_OPTIONS
            },
            "psql" => Self {
                dialect: Dialect::Postgres,
                execute: &["c", "command"],
                file: &["f", "file"],
                host: &["h", "host"],
                port: &["p", "port"],
                others: &["U", "d", "v", "o"],
                ..NO_OPTIONS
            },
            "clickhouse-client" => Self {
                dialect: Dialect::ClickHouse,
                execute: &["q", "query"],
                file: &["queries-file"],
                schema: &["d", "database"],
                host: &["h", "host"],
                port: &["port"],
                others: &["u", "user", "password"],
                ..NO_OPTIONS
            },
            "sql-client.sh" => Self {
                dialect: Dialect::Flink,
                file: &["f", "file"],
                init: &["i", "init"],
                ..NO_OPTIONS
            },
            _ => return None,
        })
    }

    fn has_value(&self, name: &str) -> bool {
        let lists = [
            self.execute,
            self.file,
            self.init,
            self.schema,
            self.variable,
            self.host,
            self.port,
            self.url,
            self.others,
        ];
        lists.iter().any(|names| names.contains(&name))
    }

    pub fn run(&self, work: &mut Work<'_>, call: &Invocation<'_>) {
        let options = Options::parse(&self.with_flags_apart(&call.words[1..]), |name| {
            self.has_value(name)
        });
        let mut session = Text::default();
        for path in options.all(self.init) {
            session.push(&work.contents(path, call.folder).unwrap_or_default());
            session.push_str("\n;\n");
        }
        let mut scripts: Vec<_> = options.all(self.execute).cloned().collect();
        // Unquoted SQL has come apart into words. The client refuses it, but what is meant is plain.
        if let (Some(sql), false) = (scripts.last_mut(), self.dialect == Dialect::MySql)
            && !sql.contains(char::is_whitespace)
        {
            *sql = Text::join([&*sql].into_iter().chain(&options.operands), " ");
        }
        for path in options.all(self.file) {
            match work.contents(path, call.folder) {
                Some(text) => scripts.push(text),
                None => work.missing_file(path, call.place),
            }
        }
        if scripts.is_empty() && options.get(self.file).is_none() {
            scripts.extend(call.input.clone());
        }
        session.push(&Text::join(&scripts, "\n;\n"));
        if let Some(name) = sole_unknown(session.trim()) {
            let origin = if name == "?" {
                "a command's output".to_owned()
            } else {
                format!("${name}")
            };
            return work.opaque(
                &format!("the SQL that is run comes from {origin}, which is not known"),
                call.place,
            );
        }
        let session = with_sourced_files(work, session, call.folder);
        let connection = self.connection(work, &options, &session);
        if connection
            .schema
            .as_ref()
            .is_some_and(|schema| !is_known(schema))
        {
            // The analyser then refuses only the names that need the schema.
            let schema = connection.schema.clone().unwrap_or_default();
            let session = Text::join(
                [
                    &Text::made_at(call.place, &format!("use {schema};\n")),
                    &session,
                ],
                "",
            );
            return work.run_sql(
                session,
                &Connection {
                    schema: None,
                    ..connection
                },
                self.variables(&options, call),
            );
        }
        work.run_sql(session, &connection, self.variables(&options, call));
    }

    /// `-Nse` is three options, of which the last takes the SQL. `-pe` is a password.
    fn with_flags_apart(&self, words: &[Text]) -> Vec<Text> {
        let last_flag = |word: &Text| {
            let flags = word.strip_prefix('-')?.strip_suffix('e')?;
            (!flags.is_empty()
                && flags.chars().all(|flag| "NsBvrtqfAS".contains(flag))
                && !self.has_value(&flags[..1]))
            .then(|| Text::made_at(&word.place(), "-e"))
        };
        words
            .iter()
            .map(|word| last_flag(word).unwrap_or_else(|| word.clone()))
            .collect()
    }

    fn connection(&self, work: &Work<'_>, options: &Options, sql: &str) -> Connection {
        let settings = work.project.settings;
        let host = options.text(self.host).unwrap_or_default();
        let host = host.split_once("://").map_or(host, |(_, host)| host);
        let address = options
            .text(self.port)
            .map_or_else(|| host.to_owned(), |port| format!("{host}:{port}"));
        let mut own = Connection::of(self.dialect);
        if self.dialect == Dialect::MySql {
            own = crate::read::engine_of(sql).unwrap_or(own);
        }
        let by_url = options
            .text(self.url)
            .and_then(|url| Connection::of_url(url, settings));
        let operand = options
            .operands
            .first()
            .map(Text::as_str)
            .filter(|_| self.dialect == Dialect::MySql);
        let usual = (self.dialect == Dialect::Postgres).then_some("public");
        by_url
            .unwrap_or_else(|| own.at(&address, settings))
            .in_schema(options.text(self.schema).or(operand).or(usual))
    }

    fn variables(&self, options: &Options, call: &Invocation<'_>) -> Vec<(String, String)> {
        let pairs = options
            .all(self.variable)
            .filter_map(|pair| pair.split_once('='));
        let given = pairs.map(|(name, value)| {
            (
                name.trim().trim_start_matches("spark.hadoop.").to_owned(),
                value.to_owned(),
            )
        });
        let environment = call
            .environment
            .iter()
            .map(|(name, value)| (format!("env:{name}"), value.to_string()));
        given.chain(environment).collect()
    }
}

/// Puts the text of each `source file;` that has a line to itself in its place.
fn with_sourced_files(work: &mut Work<'_>, sql: Text, folder: &str) -> Text {
    if !sql.contains("source ") && !sql.contains("SOURCE ") {
        return sql;
    }
    let (mut whole, mut start) = (Text::default(), 0);
    for part in sql.split_inclusive(['\n', ';']) {
        let path = part
            .trim()
            .strip_prefix("source ")
            .or_else(|| part.trim().strip_prefix("SOURCE "));
        let path = path
            .map(|path| path.trim_end_matches(';').trim())
            .filter(|path| {
                crate::kinds::FileKind::of(path) == crate::kinds::FileKind::Sql
                    && !path.contains(' ')
            });
        match path.map(|path| (path, work.contents(path, folder))) {
            Some((_, Some(text))) => whole.push(&Text::join([&text, &Text::default()], "\n;\n")),
            Some((path, None)) => work.missing_file(path, &sql.place_at(start)),
            None => whole.push_slice(&sql, start..start + part.len()),
        }
        start += part.len();
    }
    whole
}
