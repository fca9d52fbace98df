//! An asset as policies see it, and what they say of it.

use std::collections::BTreeSet;

use catchment_model::{DEFAULT_SOURCE, Dataset, DatasetKind, Masking, Name};
use catchment_policy::{Engine, Match, PolicyKind, Principal, Reason, Request, Tag};
use jiff::Timestamp;

use super::rulebook::Engines;
use crate::api::{
    AccessDecision, AppliedFilter, AppliedMask, Policy, PolicyName, PolicyService, ServiceType,
};
use crate::error::{Error, Result};
use crate::service::governance::Tagged;
use crate::service::{Service, check_name};

pub const SELECT: &str = "select";
/// Marks a group among an asset's owners.
const GROUP_PREFIX: &str = "group:";

#[derive(Clone, Debug, PartialEq)]
pub struct Subject {
    /// A schema is a table without a name.
    pub dataset: Dataset,
    pub column: Option<Name>,
    /// In order, each once.
    pub tags: Vec<(Name, Match)>,
    pub owners: Vec<String>,
}

/// Reads the name of a schema, table, column or path, as the API writes them.
pub fn parse_asset(name: &str) -> Result<(Dataset, Option<Name>)> {
    check_name("an asset", name)?;
    let name = name.trim();
    let invalid = |rule: &str| Err(Error::Invalid(format!("{rule}, unlike {name:?}")));
    if is_path(name) {
        if name.split('/').any(|segment| matches!(segment, "." | "..")) {
            return invalid("a path is written without `.` and `..`");
        }
        // The folder's name leaves out partitions and files, which policies may well name.
        let folder = Dataset::path(&format!("{name}/x"));
        let whole = folder
            .name
            .strip_suffix("/x")
            .filter(|whole| !whole.is_empty());
        let name = whole.unwrap_or("/").into();
        return Ok((Dataset { name, ..folder }, None));
    }
    let (source, rest) = name.split_once(':').unwrap_or((DEFAULT_SOURCE, name));
    let parts: Vec<&str> = rest.split('.').collect();
    let is_plain =
        |part: &&str| !part.is_empty() && part.trim() == *part && !part.contains(['`', '"', '*']);
    if parts.len() > 3 || !parts.iter().all(is_plain) {
        return invalid("an asset is a path or [source:]schema[.table[.column]], without quotes");
    }
    let table = Dataset::table(source, parts[0], parts.get(1).copied().unwrap_or_default());
    Ok((table, parts.get(2).map(Name::new)))
}

fn is_path(name: &str) -> bool {
    name.starts_with('/') || name.contains("://")
}

/// The names under which policies meet a tag: its own and its ancestors'. Sensitive data that
/// arrives masked is no longer what the tag protects, and goes by `TAG:masked` and the like.
fn policy_tags(tagged: Tagged<'_>) -> impl Iterator<Item = Name> {
    let suffix = match tagged.at.form() {
        _ if !tagged.tag.is_sensitive => "",
        Masking::Raw => "",
        Masking::Masked => ":masked",
        Masking::Hashed => ":hashed",
        Masking::Aggregated => ":aggregated",
        Masking::Derived => ":derived",
    };
    tagged.tag.family.iter().map(move |name| match suffix {
        "" => name.clone(),
        _ => format!("{name}{suffix}").into(),
    })
}

impl Service {
    /// The tags are looked up in lower case too, or a name in capitals would escape them.
    pub(in crate::service) fn subject(&self, dataset: &Dataset, column: Option<&Name>) -> Subject {
        let (governance, mut name) = (self.governance(), dataset.to_string());
        if dataset.kind == DatasetKind::Table && governance.id_of(&name).is_none() {
            name = name.to_lowercase();
        }
        let mut tags = Vec::new();
        let mut add =
            |tagged: Tagged, place| tags.extend(policy_tags(tagged).map(|tag| (tag, place)));
        if let Some(column) = column {
            let folded = column
                .contains(char::is_uppercase)
                .then(|| column.to_lowercase());
            for column in [column.as_str()].into_iter().chain(folded.as_deref()) {
                governance
                    .tags(&name, Some(column))
                    .for_each(|tagged| add(tagged, Match::Itself));
            }
            governance
                .tags(&name, None)
                .for_each(|tagged| add(tagged, Match::Above));
        } else {
            for tagged in governance.tags_within(&name) {
                add(
                    tagged,
                    tagged
                        .at
                        .spot()
                        .column
                        .as_ref()
                        .map_or(Match::Itself, |_| Match::Below),
                );
            }
        }
        if dataset.kind == DatasetKind::Path {
            // A file is read whole, so it has the tags of its folders and of all their columns.
            for folder in name
                .match_indices('/')
                .map(|(at, _)| &name[..at])
                .chain([&*name])
            {
                governance
                    .tags_within(folder)
                    .for_each(|tagged| add(tagged, Match::Above));
            }
        }
        tags.sort();
        tags.dedup();
        Subject {
            dataset: dataset.clone(),
            column: column.cloned(),
            owners: governance.owners(&name, None).to_vec(),
            tags,
        }
    }

    /// For a dataset's name as it is stored.
    pub(in crate::service) fn stored_subject(&self, name: &str, column: Option<&Name>) -> Subject {
        let (source, rest) = name
            .split_once(':')
            .filter(|_| !is_path(name))
            .unwrap_or((DEFAULT_SOURCE, name));
        let dataset = match rest.split_once('.') {
            _ if is_path(name) => Dataset {
                kind: DatasetKind::Path,
                ..Dataset::table(source, "", name)
            },
            Some((schema, table)) => Dataset::table(source, schema, table),
            // No policy governs any of the kinds that have no schema.
            None => Dataset {
                kind: DatasetKind::Topic,
                ..Dataset::table(source, "", rest)
            },
        };
        self.subject(&dataset, column)
    }

    /// Each dataset and column that a service governs and that has tags, with only its own.
    pub fn tagged_subjects(&self, service: &PolicyService) -> Vec<Subject> {
        let spots = BTreeSet::from_iter(
            self.governance()
                .all_tags()
                .map(|tagged| tagged.at.spot().clone()),
        );
        let subjects = spots
            .iter()
            .map(|spot| self.stored_subject(&spot.dataset, spot.column.as_ref()));
        let mut subjects: Vec<_> = subjects
            .filter(|subject| {
                subject.service_type() == Some(service.kind)
                    && service.source() == Some(&subject.dataset.source)
            })
            .collect();
        for Subject { dataset, tags, .. } in &mut subjects {
            let own = if dataset.kind == DatasetKind::Path {
                Match::Above
            } else {
                Match::Itself
            };
            tags.retain(|(_, place)| *place == own);
        }
        subjects.retain(|subject| !subject.tags.is_empty());
        subjects.dedup_by(|a, b| a.resource() == b.resource());
        subjects
    }

    pub(super) fn owning_users(&self) -> Vec<String> {
        let governance = self.governance();
        let owners = governance
            .profiles()
            .flat_map(|(_, profile)| &profile.owners);
        owners
            .filter(|owner| !owner.starts_with(GROUP_PREFIX))
            .cloned()
            .collect()
    }
}

impl Subject {
    pub fn name(&self) -> String {
        let mut name = self.dataset.to_string();
        match &self.column {
            Some(column) => name.extend([".", column]),
            None if self.dataset.name.is_empty() => drop(name.pop()),
            None => {}
        }
        name
    }

    pub fn usual_access(&self) -> &'static str {
        if self.dataset.kind == DatasetKind::Path {
            "read"
        } else {
            SELECT
        }
    }

    fn service_type(&self) -> Option<ServiceType> {
        match self.dataset.kind {
            DatasetKind::Table => Some(ServiceType::Hive),
            DatasetKind::Path => Some(ServiceType::Hdfs),
            _ => None,
        }
    }

    pub fn engine<'e>(&self, engines: &'e Engines) -> Option<&'e Engine> {
        engines.of(self.service_type()?, &self.dataset.source)
    }

    /// Its levels with their names, from the top.
    pub fn resource(&self) -> Vec<(&str, &str)> {
        let Dataset {
            schema, name, kind, ..
        } = &self.dataset;
        if *kind == DatasetKind::Path {
            return vec![("path", name)];
        }
        let column = self.column.as_deref().unwrap_or_default();
        let levels = [("database", &**schema), ("table", name), ("column", column)];
        levels
            .into_iter()
            .take_while(|(_, name)| !name.is_empty())
            .collect()
    }

    /// Lends `ask` the request that `who` makes for this.
    pub fn with_request<T>(
        &self,
        who: &Principal,
        access: &str,
        time: Timestamp,
        ask: impl FnOnce(Request) -> T,
    ) -> T {
        let (resource, tags) = (self.resource(), self.policy_tags());
        ask(Request {
            tags: &tags,
            owner: self.owner_for(who),
            ..Request::new(who, &resource, access, time)
        })
    }

    pub fn policy_tags(&self) -> Vec<Tag<'_>> {
        self.tags
            .iter()
            .map(|(name, place)| Tag {
                name,
                place: *place,
            })
            .collect()
    }

    /// Of several owners, `{OWNER}` stands for the one who asks.
    pub fn owner_for<'a>(&'a self, who: &'a Principal) -> Option<&'a str> {
        let is_asker = |owner: &String| match owner.strip_prefix(GROUP_PREFIX) {
            Some(group) => who.groups.iter().any(|own| own == group),
            None => *owner == who.user,
        };
        match self.owners.iter().any(is_asker) {
            true => Some(&who.user),
            false => self.owning_users().next(),
        }
    }

    fn owning_users(&self) -> impl Iterator<Item = &str> {
        self.owners
            .iter()
            .map(String::as_str)
            .filter(|owner| !owner.starts_with(GROUP_PREFIX))
    }

    pub fn decide(
        &self,
        engines: &Engines,
        who: &Principal,
        access: &str,
        time: Timestamp,
    ) -> AccessDecision {
        let mut answer = AccessDecision::denied(self.name(), access);
        let Some(engine) = self.engine(engines) else {
            answer.reason = format!(
                "no service of policies governs it in the source {}",
                self.dataset.source
            );
            return answer;
        };
        self.with_request(who, access, time, |request| answer.fill(engine, &request));
        if answer.allowed && access.eq_ignore_ascii_case(SELECT) {
            answer.mask = self.mask(engine, who, time);
            answer.row_filter = self.row_filter(engine, who, time);
        }
        answer
    }

    pub fn mask(&self, engine: &Engine, who: &Principal, time: Timestamp) -> Option<AppliedMask> {
        self.column
            .as_ref()
            .filter(|_| engine.has(PolicyKind::Mask))?;
        let mask = self.with_request(who, SELECT, time, |request| engine.mask(&request));
        mask.filter(|mask| !mask.is_exemption())
            .map(|mask| AppliedMask {
                asset: self.name(),
                kind: mask.kind.to_owned(),
                expression: (mask.kind == "CUSTOM").then(|| mask.expression.to_owned()),
                policy: mask.policy.into(),
            })
    }

    /// That of its table, if it is a column.
    pub fn row_filter(
        &self,
        engine: &Engine,
        who: &Principal,
        time: Timestamp,
    ) -> Option<AppliedFilter> {
        if !engine.has(PolicyKind::RowFilter) || self.dataset.name.is_empty() {
            return None;
        }
        let filter = self.with_request(who, SELECT, time, |request| {
            let of_table = |tag: &&Tag| self.column.is_none() || tag.place == Match::Above;
            let tags: Vec<_> = request.tags.iter().filter(of_table).copied().collect();
            let resource = request.resource.get(..2)?;
            engine.row_filter(&Request {
                resource,
                tags: &tags,
                ..request
            })
        });
        filter
            .filter(|filter| !filter.expression.trim().is_empty())
            .map(|filter| AppliedFilter {
                asset: self.dataset.to_string(),
                expression: filter.expression.to_owned(),
                policy: filter.policy.into(),
            })
    }
}

impl AccessDecision {
    pub(super) fn denied(asset: String, access: &str) -> Self {
        Self {
            asset,
            access: access.to_owned(),
            allowed: false,
            reason: String::new(),
            policy: None,
            tag: None,
            mask: None,
            row_filter: None,
        }
    }

    /// Takes the engine's answer to a request.
    pub(super) fn fill(&mut self, engine: &Engine, request: &Request) {
        let decision = engine.decide(request);
        let name = decision.policy.map_or("", |policy| &policy.name);
        self.reason = match decision.reason {
            Reason::SuperUser => "the user is a superuser of the service".into(),
            Reason::NoPolicy => "no policy allows it".into(),
            Reason::Allowed => format!("the policy \"{name}\" allows it"),
            Reason::Denied => format!("the policy \"{name}\" denies it"),
            Reason::DeniedAllElse => {
                format!("the policy \"{name}\" denies all that it does not allow")
            }
        };
        if let Some(tag) = decision.tag {
            self.reason.extend([", by the tag ", tag]);
        }
        self.allowed = decision.is_allowed();
        self.policy = decision.policy.map(Into::into);
        self.tag = decision.tag.map(Into::into);
    }
}

impl From<&Policy> for PolicyName {
    fn from(policy: &Policy) -> Self {
        Self {
            id: policy.id,
            service: policy.service.clone(),
            name: policy.name.clone(),
        }
    }
}
