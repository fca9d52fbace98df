//! Where a system is. An address never holds a secret, so it may be stored and shown.

use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};
use percent_encoding::percent_decode_str;
use url::Url;

pub const NO_KERBEROS: &str = "Kerberos is not supported";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Metastore,
    Trino,
    Postgres,
    MySql,
    HiveServer,
    Sqlite,
}

#[derive(Clone, Debug)]
pub struct Address {
    pub engine: Engine,
    pub url: Url,
}

impl FromStr for Address {
    type Err = Error;

    /// No error repeats the text, which may hold a password.
    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let text = text.strip_prefix("jdbc:").unwrap_or(text);
        let options = text.split(['?', ';', '&']).skip(1);
        // A certificate's path may hold any letters.
        for option in options
            .map(str::to_lowercase)
            .filter(|o| !o.starts_with("ssl"))
        {
            let marks = ["kerberos", "principal", "keytab", "krb", "gss"];
            ensure!(!marks.iter().any(|m| option.contains(m)), NO_KERBEROS);
        }
        ensure!(!text.contains([';', '#']), "the URL has a `;` or a `#`");
        let url = Url::parse(text).context("the URL is not valid")?;
        let (engine, parameters): (_, &[&str]) = match url.scheme() {
            "thrift" => (Engine::Metastore, &[]),
            "trino" | "trino+https" => (Engine::Trino, &[]),
            "postgres" | "postgresql" => (Engine::Postgres, &["sslmode", "sslrootcert"]),
            "mysql" | "mariadb" => (Engine::MySql, &["ssl-mode", "ssl-ca"]),
            "hive2" => (Engine::HiveServer, &["auth"]),
            "sqlite" => (Engine::Sqlite, &[]),
            _ => bail!(
                "the URL must begin with thrift, hive2, trino, trino+https, postgres, mysql or sqlite"
            ),
        };
        ensure!(
            url.password().is_none() && !url.query_pairs().any(|(key, _)| key == "password"),
            "the URL holds a password: name a `secret` instead"
        );
        ensure!(
            url.query_pairs()
                .all(|(key, _)| parameters.contains(&&*key)),
            "the URL has a parameter that is not known; those that it may have are {parameters:?}"
        );
        match engine {
            Engine::Sqlite => ensure!(
                !url.has_host() && url.path().starts_with('/'),
                "name the file in full, as in sqlite:///data/shop.db"
            ),
            _ => ensure!(url.has_host(), "the URL names no host"),
        }
        let address = Self { engine, url };
        ensure!(
            engine != Engine::Trino || !address.database().is_empty(),
            "the URL names no catalog, as in trino://user@host:8080/hive"
        );
        Ok(address)
    }
}

impl Address {
    /// `host:port`, or the path of SQLite's file.
    pub fn authority(&self) -> String {
        let usual = match self.engine {
            Engine::Metastore => 9083,
            Engine::Trino if self.url.scheme() == "trino" => 8080,
            Engine::Trino => 443,
            Engine::Postgres => 5432,
            Engine::MySql => 3306,
            Engine::HiveServer => 10000,
            Engine::Sqlite => return decoded(self.url.path()),
        };
        let host = self.url.host_str().unwrap_or_default();
        format!("{host}:{}", self.url.port().unwrap_or(usual))
    }

    pub fn user(&self) -> String {
        decoded(self.url.username())
    }

    /// The database, or Trino's catalog. May be empty.
    pub fn database(&self) -> String {
        decoded(self.url.path().trim_matches('/'))
    }
}

fn decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_name_their_cause_and_never_the_password() {
        for (url, cause) in [
            ("thrift://hms:9083;principal=hive/_HOST@CORP", "Kerberos"),
            ("trino://a@t/hive?KerberosRemoteServiceName=x", "Kerberos"),
            ("postgres://a:hunter2@db/shop", "holds a password"),
            ("jdbc:mysql://db/shop?password=hunter2", "holds a password"),
            ("mysql://db/shop?pwd=hunter2", "parameter"),
            ("mysql://db/shop;password=hunter2", "`;`"),
            ("mysql://a:hunter2", "not valid"),
            ("oracle://db/hunter2", "must begin with"),
            ("trino://a@t:8080", "no catalog"),
        ] {
            let error = format!("{:#}", url.parse::<Address>().unwrap_err());
            assert!(
                error.contains(cause) && !error.contains("hunter2"),
                "{error}"
            );
        }
    }

    #[test]
    fn a_certificates_path_does_not_ask_for_kerberos() {
        let url = "postgres://a@db/shop?sslrootcert=/etc/pgssl/root.crt";
        assert_eq!(url.parse::<Address>().unwrap().engine, Engine::Postgres);
    }

    #[test]
    fn a_port_may_be_left_out() {
        let address: Address = " jdbc:postgresql://a%40b@db/shop ".parse().unwrap();
        let parts = [address.user(), address.authority(), address.database()];
        assert_eq!(parts, ["a@b", "db:5432", "shop"]);
    }
}
