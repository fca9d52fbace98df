//! Trino's file-based access rules. They know nothing of tags, priorities or exceptions, so they
//! are not a translation of the policies: they list what our own decisions are, table by table.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use bytes::Bytes;
use catchment_model::{Column, DEFAULT_SOURCE, Dataset, Definition, Origin};
use catchment_policy::{Engine, PolicyKind, PolicyResource, Principal};
use foldhash::HashMap;
use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::runtime::Handle;

use super::rulebook::Engines;
use super::shape::{People, STRANGER, Shape, Signature, UNNAMED};
use super::subject::{SELECT, Subject};
use super::trino_file::{Grant, Reading, Rule, any_of, document, rule};
use super::views::may_be_a_view;
use crate::api::{AssetKind, Policy, Revision, ServiceType, TrinoRulesQuery};
use crate::error::{Error, Result};
use crate::service::Service;
use crate::store::assets::AssetRow;

/// Clusters that share a server may name their catalogs differently.
const MAX_CACHED: usize = 8;

/// The last rules for each list of catalogs, with all that they were made from.
#[derive(Default)]
pub struct Cache(tokio::sync::Mutex<HashMap<String, (Vec<i64>, Bytes)>>);

impl Service {
    pub async fn trino_rules(&self, query: TrinoRulesQuery) -> Result<Bytes> {
        let catalogs = query.catalogs.unwrap_or_else(|| "hive".into());
        let sources = sources_of(&catalogs)?;
        let mut cache = self.access.trino.0.lock().await;
        let (rulebook, time, progress) = (
            self.rulebook().await?,
            Timestamp::now(),
            self.projections.progress(),
        );
        let engines = rulebook.engines()?;
        let governed = sources.iter().filter_map(|(catalog, source)| {
            Some((catalog, source, engines.of(ServiceType::Hive, source)?))
        });
        let governed: Vec<_> = governed.collect();
        let mut key = vec![rulebook.revision, progress.catalog];
        key.extend(
            governed
                .iter()
                .flat_map(|(.., engine)| engine.scheduled_at(time)),
        );
        if let Some((_, rules)) = cache.get(&catalogs).filter(|(known, _)| *known == key) {
            return Ok(rules.clone());
        }

        let people = self.people(&rulebook.documents, engines).await?;
        let mut tables = Vec::new();
        for &(catalog, source, engine) in &governed {
            let (service, people, revision) = (self, &people, progress.catalog);
            let judge = Judge {
                service,
                engines,
                engine,
                people,
                time,
                revision,
            };
            tables.extend(tokio::task::block_in_place(|| {
                Handle::current().block_on(judge.rules(catalog, source))
            })?);
        }
        let rules: Bytes = document(sources.keys(), tables).to_string().into();
        if cache.len() >= MAX_CACHED {
            cache.clear();
        }
        cache.insert(catalogs, (key, rules.clone()));
        Ok(rules)
    }
}

fn sources_of(catalogs: &str) -> Result<BTreeMap<String, String>> {
    let pair = |entry: &str| match entry
        .trim()
        .split_once(':')
        .unwrap_or((entry.trim(), DEFAULT_SOURCE))
    {
        ("" | "system", _) | (_, "") => Err(Error::Invalid(
            "catalogs are listed as `hive,shop:mysql`, without `system`".into(),
        )),
        (catalog, source) => Ok((catalog.to_lowercase(), source.to_owned())),
    };
    catalogs.split(',').map(pair).collect()
}

/// Each grant, with the pattern of the users who have it. None is everybody not named before.
type Grants = Rc<[(Option<String>, Grant)]>;

struct Judge<'a> {
    service: &'a Service,
    engines: &'a Engines,
    engine: &'a Engine,
    people: &'a People,
    time: Timestamp,
    revision: Revision,
}

impl Judge<'_> {
    /// Trino takes the first rule that fits, so those that name users come first.
    async fn rules(&self, catalog: &str, source: &str) -> Result<Vec<Value>> {
        let mut by_rule = BTreeMap::<Rule, Vec<String>>::new();
        let mut by_shape = HashMap::<Vec<Signature>, Grants>::default();
        let (mut known, mut views) = (BTreeMap::<String, BTreeSet<String>>::new(), Vec::new());
        let mut add = |table: &Definition, behind: Option<&[Subject]>| {
            let (columns, is_whole) = self.columns_to_judge(table);
            let shape = self.service.shape(&[self.engine], &table.dataset, &columns);
            let grants = match behind {
                Some([]) => by_shape
                    .entry(shape.key.clone())
                    .or_insert_with(|| self.grants(&shape, behind))
                    .clone(),
                _ => self.grants(&shape, behind),
            };
            for (user, grant) in grants.iter() {
                let is_expressible = table.origin == Origin::LiveCatalog
                    || is_whole && grant.readings.first() == Some(&Reading::Plain);
                let rule = Rule {
                    user: user.clone(),
                    schema: any_of([table.dataset.schema.to_lowercase()]),
                    ..if is_expressible {
                        rule(grant, &shape, &columns)
                    } else {
                        Rule::default()
                    }
                };
                by_rule
                    .entry(rule)
                    .or_default()
                    .push(table.dataset.name.to_lowercase());
            }
        };
        let visit = |asset: AssetRow| {
            if asset.source == source && matches!(asset.kind, AssetKind::Table | AssetKind::View) {
                let name = asset
                    .name
                    .split_once(&format!("{}.", asset.schema_name))
                    .map_or("", |(_, name)| name);
                let dataset = Dataset::table(source, &asset.schema_name, name);
                let unknown =
                    || Definition::new(dataset, Origin::Inferred, Vec::new(), Default::default());
                let table = asset.definition()?.unwrap_or_else(unknown);
                known
                    .entry(asset.schema_name.to_lowercase())
                    .or_default()
                    .insert(name.to_lowercase());
                match may_be_a_view(&table) {
                    true => views.push(table),
                    false => add(&table, Some(&[])),
                }
            }
            Ok(())
        };
        self.service.each_asset(0, self.revision, visit).await?;
        for view in views {
            add(
                &view,
                self.service
                    .all_behind(&view, self.revision)
                    .await?
                    .as_deref(),
            );
        }

        let named = self
            .engine
            .policies()
            .flat_map(|policy| policy.all_resources());
        for schema in named
            .filter_map(|levels| levels.get("database"))
            .flat_map(|level| &level.values)
            .filter(|name| is_plain(name))
        {
            known.entry(schema.to_lowercase()).or_default();
        }
        let mut rules: Vec<_> = by_rule
            .into_iter()
            .map(|(rule, tables)| (Some(any_of(tables)), rule))
            .collect();
        for (schema, tables) in &known {
            let for_new: Vec<_> = self
                .for_new_tables(Dataset::table(source, schema, ""), tables)
                .collect();
            if !for_new.is_empty() && !tables.is_empty() {
                // Whoever has no rule for a known table must not fall through to these.
                let nothing = Rule {
                    schema: any_of([schema]),
                    ..Rule::default()
                };
                rules.push((Some(any_of(tables)), nothing));
            }
            rules.extend(for_new.into_iter().map(|rule| (None, rule)));
        }
        rules.sort_by_key(|(tables, rule)| (tables.is_none(), rule.user.is_none()));
        let super_users = self.people.concerned(self.engine, &[]);
        if !super_users.is_empty() {
            let everything = Rule {
                user: Some(any_of(super_users.iter().map(|who| &who.user))),
                schema: ".*".into(),
                privileges: vec!["SELECT", "INSERT", "UPDATE", "DELETE", "OWNERSHIP"],
                ..Rule::default()
            };
            rules.insert(0, (None, everything));
        }
        let write = |(tables, rule): (Option<String>, Rule)| {
            let mut rule = json!(rule);
            (rule["catalog"], rule["table"]) = (
                any_of([catalog]).into(),
                tables.unwrap_or(".*".into()).into(),
            );
            rule
        };
        Ok(rules.into_iter().map(write).collect())
    }

    /// A rule can only list the columns that it denies or masks, and Trino may have some that we
    /// have not heard of. So these are the known ones and those that a policy restricts by name,
    /// and the flag says whether all others are treated alike.
    fn columns_to_judge(&self, table: &Definition) -> (Vec<Column>, bool) {
        let (mut columns, mut is_whole) = (table.columns.clone(), true);
        let policies = self
            .service
            .subject(&table.dataset, None)
            .policies(&[self.engine], true);
        for policy in policies {
            for level in policy
                .all_resources()
                .filter_map(|levels| levels.get("column"))
            {
                let is_named = level.values.iter().all(|name| is_plain(name));
                if !is_every_name(level) && (restricts(policy) || leaves_some_out(level)) {
                    is_whole &= is_named;
                    for name in level.values.iter().filter(|name| is_plain(name)) {
                        if !columns
                            .iter()
                            .any(|column| column.name.to_lowercase() == name.to_lowercase())
                        {
                            columns.push(Column {
                                name: name.to_lowercase().into(),
                                ..Column::default()
                            });
                        }
                    }
                }
            }
        }
        (columns, is_whole)
    }

    /// For the tables of a schema that the catalog lacks, where the policies treat them all alike.
    fn for_new_tables(
        &self,
        schema: Dataset,
        known: &BTreeSet<String>,
    ) -> impl Iterator<Item = Rule> {
        let tells_apart = |policy: &&Policy| {
            policy.all_resources().any(|levels| {
                let (table, column) = (levels.get("table"), levels.get("column"));
                let is_known = |level: &PolicyResource| {
                    level
                        .values
                        .iter()
                        .all(|name| known.contains(&name.to_lowercase()))
                };
                let excludes = table
                    .iter()
                    .chain(&column)
                    .any(|level| leaves_some_out(level));
                let treats_tables_alike =
                    table.is_none_or(|table| is_every_name(table) || is_known(table));
                let leaves_new_tables =
                    table.is_some_and(|table| is_known(table) && !table.is_excludes);
                (restricts(policy) || excludes)
                    && !leaves_new_tables
                    && !(treats_tables_alike && column.is_none_or(is_every_name))
            })
        };
        let is_uniform = !self
            .service
            .subject(&schema, None)
            .policies(&[self.engine], true)
            .iter()
            .any(tells_apart);
        let pattern = any_of([&schema.schema]);
        let shape = self.service.shape(
            &[self.engine],
            &Dataset {
                name: UNNAMED.into(),
                ..schema
            },
            &[],
        );
        let grants = if is_uniform {
            self.grants(&shape, Some(&[])).to_vec()
        } else {
            Vec::new()
        };
        grants.into_iter().map(move |(user, grant)| Rule {
            user,
            schema: pattern.clone(),
            ..if grant.readings.first() == Some(&Reading::Plain) {
                rule(&grant, &shape, &[])
            } else {
                Rule::default()
            }
        })
    }

    /// `behind` is all that a view reads, or None if that is not known.
    fn grants(&self, shape: &Shape, behind: Option<&[Subject]>) -> Grants {
        let mut users = BTreeMap::<Grant, Vec<&str>>::new();
        for who in self.people.concerned(self.engine, &shape.policies) {
            // An engine may run a view with its owner's rights, so the user must need no mask there.
            let is_plain = |subject: &Subject| {
                let decision = subject.decide(self.engines, who, SELECT, self.time);
                decision.allowed && decision.mask.is_none() && decision.row_filter.is_none()
            };
            let is_known = who.user != STRANGER || !shape.is_personal();
            let is_open = is_known && behind.is_some_and(|behind| behind.iter().all(is_plain));
            let grant = if is_open {
                self.grant(shape, who)
            } else {
                Grant::default()
            };
            users.entry(grant).or_default().push(&who.user);
        }
        let pattern = |users: Vec<&str>| (!users.contains(&STRANGER)).then(|| any_of(users));
        users
            .into_iter()
            .map(|(grant, users)| (pattern(users), grant))
            .collect()
    }

    fn grant(&self, shape: &Shape, who: &Principal) -> Grant {
        let decide =
            |subject: &Subject, access| subject.decide(self.engines, who, access, self.time);
        let reading = |(column, _): &(Subject, _)| match decide(column, SELECT) {
            decision if !decision.allowed => Reading::Denied,
            decision => decision.mask.map_or(Reading::Plain, |mask| {
                Reading::Masked(mask.kind, mask.expression.unwrap_or_default())
            }),
        };
        let readings: Vec<_> = shape.groups.iter().map(reading).collect();
        let filter = shape
            .table
            .row_filter(self.engine, who, self.time)
            .map(|filter| filter.expression);
        let is_masked =
            |(column, _): &(Subject, _)| column.mask(self.engine, who, self.time).is_some();
        let is_guarded = filter.is_some() || shape.groups.iter().any(is_masked);
        let may = |access| {
            !is_guarded
                && shape
                    .subjects()
                    .all(|subject| decide(subject, access).allowed)
        };

        let mut privileges = Vec::new();
        let mut known = shape
            .groups
            .iter()
            .zip(&readings)
            .filter(|((_, columns), _)| !columns.is_empty());
        if known.any(|(_, reading)| *reading != Reading::Denied)
            || decide(&shape.table, SELECT).allowed
        {
            privileges.push("SELECT");
        }
        if may("update") {
            privileges.extend(["INSERT", "UPDATE", "DELETE"]);
        }
        // Trino has one privilege for the three.
        if may("create") && may("alter") && may("drop") {
            privileges.push("OWNERSHIP");
        }
        if privileges.is_empty() {
            Grant::default()
        } else {
            Grant {
                privileges,
                readings,
                filter,
            }
        }
    }
}

fn restricts(policy: &Policy) -> bool {
    policy.can_deny() || policy.policy_type != PolicyKind::Access
}

/// Whether it may match the name that stands for unknown ones, and yet not all of them.
fn leaves_some_out(level: &PolicyResource) -> bool {
    level.is_excludes || level.values.iter().any(|value| value.contains('?'))
}

fn is_plain(value: &str) -> bool {
    !value.contains(['*', '?', '{', '\\'])
}

fn is_every_name(level: &PolicyResource) -> bool {
    level.values.iter().any(|value| value == "*")
}
