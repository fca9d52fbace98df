//! Sources and their aliases.

use serde_json::json;

use super::Service;
use super::write::{Change, Commit, Event};
use crate::api::*;
use crate::connectors::{Address, Secret};
use crate::error::{Error, Result};
use crate::hooks::{Aliases, alias_key};
use crate::store::sources;

/// Without settings, the source is deleted.
pub struct SourceChange {
    name: String,
    settings: Option<SourceSettings>,
}

#[derive(Default)]
pub struct AliasCache(parking_lot::Mutex<Option<(Revision, Aliases)>>);

impl Service {
    pub async fn sources(&self) -> Result<SourceList> {
        let sources = sources::all(&mut self.store.read()).await?;
        Ok(SourceList { sources })
    }

    pub(super) async fn source(&self, name: &str) -> Result<Source> {
        let mut sources = self.sources().await?.sources.into_iter();
        let source = sources.find(|source| source.name == name);
        source
            .ok_or_else(|| Error::NotFound(format!("there are no settings for the source {name}")))
    }

    /// They are read once for each revision.
    pub async fn aliases(&self) -> Result<Aliases> {
        let revision = self.projections.revision();
        let cached = self.aliases.0.lock().clone();
        if let Some((_, aliases)) = cached.filter(|(read_at, _)| *read_at == revision) {
            return Ok(aliases);
        }
        let mut aliases = Aliases::default();
        for Source { name, settings, .. } in self.sources().await?.sources {
            settings
                .url
                .iter()
                .for_each(|url| aliases.insert_address(url, &name));
            settings
                .aliases
                .iter()
                .for_each(|alias| aliases.insert(alias, &name));
        }
        *self.aliases.0.lock() = Some((revision, aliases.clone()));
        Ok(aliases)
    }

    pub async fn put_source(
        &self,
        caller: &Account,
        name: String,
        mut settings: SourceSettings,
    ) -> Result<Written> {
        check(&name, &settings).map_err(|error| Error::Invalid(format!("{error:#}")))?;
        settings.aliases = settings
            .aliases
            .iter()
            .map(|alias| alias_key(alias))
            .collect();
        self.change_source(caller, name, Some(settings)).await
    }

    /// Also removes the tables that were read from its catalog.
    pub async fn delete_source(&self, caller: &Account, name: String) -> Result<Written> {
        self.source(&name).await?;
        self.forget_catalog(caller, &name).await?;
        self.change_source(caller, name, None).await
    }

    async fn change_source(
        &self,
        caller: &Account,
        name: String,
        settings: Option<SourceSettings>,
    ) -> Result<Written> {
        self.write(caller, Change::Source(SourceChange { name, settings }))
            .await?;
        let (service, caller) = (self.clone(), caller.clone());
        // In a task of its own, a caller that hangs up can't stop it halfway.
        tokio::spawn(async move { service.publish_all(&caller).await }).await??;
        let revision = self.projections.revision();
        Ok(Written { revision })
    }

    pub async fn statistics(&self, asset: &str) -> Result<Statistics> {
        let found = self.find_asset(asset, self.projections.revision()).await?;
        let statistics = sources::statistics(&mut self.store.read(), &found.dataset.name).await?;
        Ok(statistics.unwrap_or_default())
    }
}

fn check(name: &str, settings: &SourceSettings) -> anyhow::Result<()> {
    let is_allowed = |c: char| (c.is_alphanumeric() && !c.is_uppercase()) || "_-".contains(c);
    anyhow::ensure!(
        (1..=100).contains(&name.len()) && name.chars().all(is_allowed),
        "a source's name has up to 100 lower-case letters, digits, `_` and `-`"
    );
    settings
        .url
        .as_deref()
        .map(str::parse::<Address>)
        .transpose()?;
    settings
        .secret
        .as_deref()
        .map(Secret::check_name)
        .transpose()?;
    anyhow::ensure!(
        settings
            .sync_every_minutes
            .is_none_or(|minutes| minutes > 0 && settings.url.is_some()),
        "sync_every_minutes is at least 1, and needs a url"
    );
    anyhow::ensure!(
        settings
            .aliases
            .iter()
            .all(|alias| !alias_key(alias).is_empty()),
        "an alias is empty"
    );
    Ok(())
}

impl SourceChange {
    pub async fn apply(&self, commit: &mut Commit) -> Result<()> {
        let all = sources::all(&mut commit.db).await?;
        let (own, others): (Vec<_>, Vec<_>) = all.into_iter().partition(|s| s.name == self.name);
        let old = own.first().map(|source| &source.settings);
        for alias in self.settings.iter().flat_map(|settings| &settings.aliases) {
            if let Some(other) = others.iter().find(|s| s.settings.aliases.contains(alias)) {
                let taken = format!("{alias} is an alias of the source {} already", other.name);
                return Err(Error::Conflict(taken));
            }
        }
        let action = match (old, &self.settings) {
            (old, new) if old == new.as_ref() => return Ok(()),
            (None, _) => "source.create",
            (_, Some(_)) => "source.update",
            (_, None) => "source.delete",
        };
        commit.record(Event {
            action,
            subject: self.name.clone(),
            before: old.map(|settings| json!(settings)),
            after: self.settings.as_ref().map(|settings| json!(settings)),
            ..Event::default()
        });
        match &self.settings {
            Some(settings) => sources::put(&mut commit.db, &self.name, settings).await,
            None => sources::delete(&mut commit.db, &self.name).await,
        }
    }
}
