//! Connections to engines, and webhooks.

use std::sync::Arc;

use anyhow::{bail, ensure};
use catchment_quality::{Engine, Rule, table_named};
use serde_json::json;
use tokio::sync::Semaphore;

use super::change::{QualityChange, Setting};
use crate::api::*;
use crate::connectors::{self, Address, Secret};
use crate::error::{Error, Result};
use crate::service::write::Change;
use crate::service::{Service, check_name};
use crate::store::Db;
use crate::store::quality::settings;

const MAX_TIMEOUT_SECONDS: u32 = 24 * 3600;
const MAX_CONCURRENCY: u16 = 32;

impl Service {
    pub async fn connections(&self) -> Result<QualityConnectionList> {
        let all = settings::of_kind(&mut self.store.read(), Setting::Connection.name()).await?;
        let connections = all
            .into_iter()
            .map(|(name, settings)| QualityConnection { name, settings });
        Ok(QualityConnectionList {
            connections: connections.collect(),
        })
    }

    pub async fn webhooks(&self) -> Result<WebhookList> {
        Ok(WebhookList {
            webhooks: webhooks(&mut self.store.read()).await?,
        })
    }

    /// Without settings, it is deleted.
    pub async fn set_connection(
        &self,
        caller: &Account,
        name: String,
        settings: Option<ConnectionSettings>,
    ) -> Result<Written> {
        settings
            .iter()
            .try_for_each(check_connection)
            .map_err(invalid)?;
        self.put_setting(
            caller,
            Setting::Connection,
            name,
            settings.map(|settings| json!(settings)),
        )
        .await
    }

    /// Without settings, it is deleted.
    pub async fn set_webhook(
        &self,
        caller: &Account,
        name: String,
        settings: Option<WebhookSettings>,
    ) -> Result<Written> {
        settings
            .iter()
            .try_for_each(check_webhook)
            .map_err(invalid)?;
        self.put_setting(
            caller,
            Setting::Webhook,
            name,
            settings.map(|settings| json!(settings)),
        )
        .await
    }

    async fn put_setting(
        &self,
        caller: &Account,
        setting: Setting,
        name: String,
        value: Option<serde_json::Value>,
    ) -> Result<Written> {
        check_name(&format!("a {}", setting.name()), &name)?;
        let change = Change::Quality(QualityChange::Set(setting, name, value));
        Ok(self.write(caller, change).await?.into())
    }

    /// What bounds the queries that this replica runs on a connection at once.
    pub(super) fn turns(&self, connection: &QualityConnection) -> Arc<Semaphore> {
        let (mut all, limit) = (self.quality.turns.lock(), connection.settings.concurrency);
        if all
            .get(&connection.name)
            .is_none_or(|turns| turns.0 != limit)
        {
            all.insert(
                connection.name.clone(),
                (limit, Arc::new(Semaphore::new(limit.into()))),
            );
        }
        all[&connection.name].1.clone()
    }
}

pub(super) async fn webhooks(db: &mut Db) -> Result<Vec<Webhook>> {
    let all = settings::of_kind(db, Setting::Webhook.name()).await?;
    Ok(all
        .into_iter()
        .map(|(name, settings)| Webhook { name, settings })
        .collect())
}

fn invalid(error: anyhow::Error) -> Error {
    Error::Invalid(format!("{error:#}"))
}

impl ConnectionSettings {
    pub(super) fn engine(&self) -> anyhow::Result<(Address, Engine)> {
        let address: Address = self.url.parse()?;
        let engine = match address.engine {
            connectors::Engine::HiveServer => Engine::Hive,
            connectors::Engine::Trino => Engine::Trino,
            connectors::Engine::Postgres => Engine::Postgres,
            connectors::Engine::MySql => Engine::MySql,
            connectors::Engine::Sqlite => Engine::Sqlite,
            connectors::Engine::Metastore => {
                bail!("a Hive Metastore runs no SQL: name HiveServer2, as hive2://host:10000")
            }
        };
        Ok((address, engine))
    }
}

impl QualityConnectionList {
    /// The connection on which a rule runs. None if its source has none.
    pub(super) fn of(&self, rule: &Rule) -> Result<Option<&QualityConnection>> {
        let source = table_named(&rule.table)?.source;
        let mut serving = self
            .connections
            .iter()
            .filter(|c| c.settings.source == source);
        match &rule.connection {
            Some(name) => match serving.find(|connection| connection.name == *name) {
                None => Err(Error::Invalid(format!(
                    "there is no connection {name} to the source {source}"
                ))),
                found => Ok(found),
            },
            None => match (serving.next(), serving.next()) {
                (only, None) => Ok(only),
                _ => Err(Error::Invalid(format!(
                    "the source {source} has several connections: name one as `connection`"
                ))),
            },
        }
    }
}

fn check_connection(settings: &ConnectionSettings) -> anyhow::Result<()> {
    settings.engine()?;
    settings
        .secret
        .as_deref()
        .map(Secret::check_name)
        .transpose()?;
    ensure!(
        (1..=MAX_TIMEOUT_SECONDS).contains(&settings.timeout_seconds),
        "timeout_seconds is from 1 to {MAX_TIMEOUT_SECONDS}"
    );
    ensure!(
        (1..=MAX_CONCURRENCY).contains(&settings.concurrency),
        "concurrency is from 1 to {MAX_CONCURRENCY}"
    );
    Ok(())
}

fn check_webhook(settings: &WebhookSettings) -> anyhow::Result<()> {
    let names = settings.url_secret.iter().chain(&settings.signing_secret);
    names.map(String::as_str).try_for_each(Secret::check_name)?;
    ensure!(
        settings.url.is_some() != settings.url_secret.is_some(),
        "give either `url` or `url_secret`"
    );
    if let Some(url) = &settings.url {
        let url = url::Url::parse(url)
            .ok()
            .filter(|url| ["http", "https"].contains(&url.scheme()));
        let Some(url) = url else {
            bail!("`url` is no http or https URL");
        };
        ensure!(
            settings.format == WebhookFormat::Json
                && url.query().is_none()
                && url.username().is_empty()
                && url.password().is_none(),
            "this URL may hold a token: keep it in a secret, and name that as `url_secret`"
        );
    }
    ensure!(
        settings.signing_secret.is_none()
            || matches!(
                settings.format,
                WebhookFormat::Dingtalk | WebhookFormat::Feishu
            ),
        "only DingTalk's and Feishu's messages are signed"
    );
    Ok(())
}
