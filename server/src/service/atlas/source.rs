//! Answers the adapter's questions from the store and from memory. It blocks, on a thread for that.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};

use catchment_atlas::{
    Anchor, Asset, Assets, ColumnFlow, Entry, Flow, Link, Links, Marks, PastEvent, Record, Records,
    Result, Source, Tag,
};
use catchment_model::{DEFAULT_SOURCE, Dataset, Name};
use tokio::runtime::Handle;

use super::PROJECT;
use crate::api::{Category, EdgeKind, JobName, Revision, Term};
use crate::hooks::Reported;
use crate::service::governance::{Governance, Tagged};
use crate::service::{Service, Sight};
use crate::store::assets::{self, AssetRow};
use crate::store::flows::{FlowBody, StoredLink};
use crate::store::{Db, atlas, blob, log};

/// The glossary in which Atlas's clients find the terms that have no category.
pub const UNFILED: &str = "unfiled";

pub struct Catalog {
    pub service: Service,
    pub sight: Sight,
    pub runtime: Handle,
    pub revision: Revision,
    /// The source of each cluster that was asked for.
    pub clusters: RefCell<BTreeMap<Name, Option<Name>>>,
}

impl Catalog {
    fn read<T>(&self, query: impl AsyncFnOnce(&mut Db) -> crate::error::Result<T>) -> Result<T> {
        Ok(self
            .runtime
            .block_on(query(&mut self.service.store.read()))?)
    }
}

impl Source for Catalog {
    fn instance(&self) -> u32 {
        self.service.atlas.instance
    }

    fn records(&self, wanted: Records) -> Result<Vec<Record>> {
        self.read(async |db| atlas::records(db, wanted).await)
    }

    fn links(&self, wanted: Links) -> Result<Vec<Link>> {
        self.read(async |db| atlas::links(db, wanted).await)
    }

    fn assets(&self, wanted: Assets) -> Result<Vec<Asset>> {
        self.read(async |db| {
            let rows = match wanted {
                Assets::Names(names) => {
                    assets::by_name(db, &atlas::texts(names), self.revision).await?
                }
                Assets::Ids(ids) => assets::current_by_id(db, ids).await?,
                Assets::InSchema(schema) => {
                    assets::in_schema(db, &schema.source, &schema.schema).await?
                }
                Assets::Page { after, sieve, size } => {
                    let sifted = self
                        .service
                        .sifted_assets(sieve, after, size, self.revision);
                    sifted.await?
                }
            };
            let revisions =
                Vec::from_iter(BTreeSet::from_iter(rows.iter().map(|row| row.valid_from)));
            let times = BTreeMap::from_iter(log::times(db, &revisions).await?);
            let asset = |row: &AssetRow| {
                let time = times.get(&row.valid_from).map_or(0, |time| time / 1000);
                Ok(Asset {
                    id: row.id,
                    dataset: dataset(row),
                    definition: row.definition()?,
                    time,
                })
            };
            rows.iter().map(asset).collect()
        })
    }

    fn schemas(&self) -> Result<Vec<(Name, Name)>> {
        let counts = self
            .read(async |db| assets::counts(db, self.sight.hidden()).await)?
            .into_iter();
        let tables = counts.filter(|count| ["table", "view"].contains(&count.kind.as_str()));
        Ok(tables
            .map(|count| (count.source.into(), count.schema_name.into()))
            .collect())
    }

    fn flows_into(&self, datasets: &[Name]) -> Result<Vec<Flow>> {
        self.read(async |db| {
            let mut flows = Vec::new();
            for (source, target, project, name, body) in
                atlas::flows_into(db, datasets, PROJECT, self.revision).await?
            {
                let bytes = blob::decompress(&body)?;
                let body = FlowBody::decode(&bytes)?;
                let job = JobName { project, name };
                let is_shown = self.sight.sees_sql_of(&job);
                let column = |link: &StoredLink| {
                    let value = link.value.as_ref()?;
                    let text = if is_shown {
                        body.texts[value.expression]
                    } else {
                        ""
                    };
                    let expression = (link.kind != EdgeKind::Identity).then(|| text.into());
                    Some(ColumnFlow {
                        from: link.from.into(),
                        to: value.to.into(),
                        expression,
                    })
                };
                flows.push(Flow {
                    source: source.into(),
                    target: target.into(),
                    job: format!("{}/{}", job.project, job.name),
                    statement: body.statement,
                    columns: body.links.iter().filter_map(column).collect(),
                });
            }
            Ok(flows)
        })
    }

    fn readers(&self, datasets: &[Name]) -> Result<Vec<Name>> {
        let names =
            self.read(async |db| atlas::readers(db, datasets, PROJECT, self.revision).await)?;
        Ok(names.into_iter().map(Name::from).collect())
    }

    fn marks(&self, asset: &Anchor) -> Option<Marks> {
        let (governance, dataset, column) = (
            self.service.governance(),
            asset.home(),
            asset.column.as_deref(),
        );
        governance.id_of(&dataset)?;
        let tag = |tagged: Tagged| Tag {
            name: tagged.tag.name.clone(),
            attributes: tagged.tagging.attributes.clone(),
            propagates: tagged.tagging.propagate,
        };
        let tags = governance
            .tags(&dataset, column)
            .filter(is_own)
            .map(tag)
            .collect();
        let profile = governance
            .profile(&dataset, column)
            .cloned()
            .unwrap_or_default();
        Some(Marks {
            tags,
            terms: profile.terms,
            labels: profile.labels.into_iter().collect(),
            properties: profile.properties,
            description: Some(profile.description).filter(|text| !text.is_empty()),
            owner: profile.owners.into_iter().next(),
        })
    }

    fn carries(&self, asset: &Anchor, tag: &str) -> bool {
        let governance = self.service.governance();
        let mut tags = governance.tags(&asset.home(), asset.column.as_deref());
        tags.any(|tagged| tagged.tag.name == tag)
    }

    fn tagged(&self, tags: &BTreeSet<Name>) -> Vec<(Name, Option<Name>)> {
        let governance = self.service.governance();
        let own = governance
            .all_tags()
            .filter(|tagged| is_own(tagged) && tags.contains(&tagged.tag.name));
        own.map(|tagged| tagged.at.spot())
            .map(|spot| (spot.dataset.clone(), spot.column.clone()))
            .collect()
    }

    fn bound(&self, term: &str) -> Vec<(Name, Option<Name>)> {
        let governance = self.service.governance();
        let bound = governance
            .profiles()
            .filter(|(_, profile)| profile.terms.iter().any(|id| id == term));
        bound.map(|(spot, _)| (spot.dataset, spot.column)).collect()
    }

    fn entry(&self, id: &str) -> Option<Entry> {
        let governance = self.service.governance();
        let category = || Some(category_entry(id, governance.categories().get(id)?));
        let found = governance
            .term(id)
            .map(|term| term_entry(id, term))
            .or_else(category);
        found.or_else(|| (id == UNFILED).then(|| unfiled(&governance)).flatten())
    }

    fn entries(&self) -> Vec<Entry> {
        let governance = self.service.governance();
        let categories = governance
            .categories()
            .iter()
            .map(|(id, category)| category_entry(id, category));
        let terms = governance.terms().map(|(id, term)| term_entry(id, term));
        categories
            .chain(unfiled(&governance))
            .chain(terms)
            .collect()
    }

    fn source_named(&self, cluster: &str) -> Result<Option<Name>> {
        if let Some(known) = self.clusters.borrow().get(cluster) {
            return Ok(known.clone());
        }
        let aliases = self.runtime.block_on(self.service.aliases())?;
        let table = aliases.dataset(&Reported::table(&format!("hive://{cluster}"), ["", ""]));
        let source = Some(table.source).filter(|source| source != DEFAULT_SOURCE);
        self.clusters
            .borrow_mut()
            .insert(cluster.into(), source.clone());
        Ok(source)
    }

    fn sees(&self, asset: Option<&str>) -> bool {
        asset.map_or(self.sight.sees_all(), |name| self.sight.sees(name))
    }

    fn remove_secrets(&self, name: &str, value: &mut String) {
        catchment_jobs::secrets::remove_from_property(name, value);
    }

    fn events(
        &self,
        guid: &str,
        asset: Option<&Anchor>,
        start: Option<i64>,
        count: usize,
    ) -> Result<Vec<PastEvent>> {
        self.read(async |db| {
            let mut rows = atlas::entity_events(db, guid, start, count).await?;
            if let Some(asset) = asset {
                rows.extend(
                    atlas::asset_events(db, [guid, &asset.home(), &asset.name()], start, count)
                        .await?,
                );
            }
            rows.sort_by_key(|row| -row.sequence);
            let event = |row: crate::store::events::EventRow| PastEvent {
                sequence: row.sequence,
                time: row.time / 1000,
                actor: row.actor,
                action: row.action,
                state: row.state_after.or(row.state_before).unwrap_or_default(),
            };
            Ok(rows.into_iter().take(count).map(event).collect())
        })
    }
}

/// Whether it was set on the asset itself, and came neither from upstream nor from a term.
pub fn is_own(tagged: &Tagged) -> bool {
    !tagged.at.is_inherited() && tagged.at.origin().term.is_none()
}

fn dataset(row: &AssetRow) -> Dataset {
    let kind = row.kind.into();
    let schema = Dataset::table(row.source.as_str(), row.schema_name.as_str(), "");
    let name = row
        .name
        .strip_prefix(&schema.to_string())
        .unwrap_or(&row.name);
    Dataset {
        kind,
        name: name.into(),
        ..schema
    }
}

fn term_entry(id: &str, term: &Term) -> Entry {
    Entry {
        id: id.into(),
        is_term: true,
        name: term.name.clone(),
        description: term.definition.clone(),
        parents: if term.categories.is_empty() {
            vec![UNFILED.into()]
        } else {
            term.categories.clone()
        },
        tags: term.tags.keys().map(Name::from).collect(),
        abbreviation: None,
    }
}

fn category_entry(id: &str, category: &Category) -> Entry {
    Entry {
        id: id.into(),
        name: category.name.clone(),
        description: category.description.clone(),
        parents: category.parent.iter().cloned().collect(),
        ..Entry::default()
    }
}

fn unfiled(governance: &Governance) -> Option<Entry> {
    let is_needed = governance
        .terms()
        .any(|(_, term)| term.categories.is_empty());
    let entry = Entry {
        id: UNFILED.into(),
        name: "Unfiled".into(),
        ..Entry::default()
    };
    (is_needed && !governance.categories().contains_key(UNFILED)).then_some(entry)
}
