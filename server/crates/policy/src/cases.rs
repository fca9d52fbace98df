//! Suites of policies and requests as lines of JSON, for `catchment policy eval`.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::pattern::Tokens;
use crate::selector::Levels;
use crate::validate::EXPRESSION;
use crate::*;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Suite {
    service_def: Option<ServiceDef>,
    policies: Vec<Policy>,
    tag_service_def: Option<ServiceDef>,
    tag_policies: Vec<Policy>,
    service_tags: ServiceTags,
    roles: Vec<Role>,
    super_users: Vec<String>,
    super_groups: Vec<String>,
    time_zone: Option<String>,
    tests: Vec<Test>,
}

#[derive(Deserialize)]
struct Test {
    name: Value,
    request: Question,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Question {
    resource: BTreeMap<String, Names>,
    access_type: String,
    user: String,
    groups: Vec<String>,
    roles: Vec<String>,
    owner: Option<String>,
    tags: Vec<GivenTag>,
    time: Option<Timestamp>,
    scope: String,
    ignore_descendant_deny: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Names {
    One(String),
    Any(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct GivenTag {
    #[serde(rename = "type")]
    name: String,
    match_type: Match,
    #[serde(alias = "validityPeriods")]
    validity_periods: Vec<ValiditySchedule>,
}

/// Ranger's download of tags.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ServiceTags {
    tags: BTreeMap<String, GivenTag>,
    service_resources: Vec<TaggedResource>,
    resource_to_tag_ids: BTreeMap<String, Vec<i64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TaggedResource {
    id: i64,
    resource_elements: Resources,
}

/// The answer to one suite. It has `error` in place of `results` if the suite can't be read.
pub fn answer(line: &str) -> Value {
    let suite = serde_json::from_str::<Value>(line.trim_start_matches('\u{feff}'));
    let id = suite
        .as_ref()
        .map_or(Value::Null, |suite| suite["id"].clone());
    let suite = suite
        .and_then(from_ranger_json)
        .map_err(|error| error.to_string());
    let mut answer = suite
        .and_then(Suite::run)
        .unwrap_or_else(|error| json!({ "error": error }));
    answer["id"] = id;
    answer
}

impl Suite {
    fn run(self) -> Result<Value, String> {
        let def = self.service_def.as_ref().unwrap_or(ServiceType::Hive.def());
        let tag_def = self
            .tag_service_def
            .as_ref()
            .unwrap_or(ServiceType::Tag.def());
        let zone = self
            .time_zone
            .as_deref()
            .map_or(Ok(TimeZone::UTC), schedule::zone_named)?;
        let mut refused = Vec::new();
        let mut load = |policies: &[Policy]| -> Vec<Arc<Policy>> {
            let load = |policy: &Policy| match check(policy, &zone) {
                Ok(()) => policy.clone(),
                Err(refusal) => {
                    refused.push(refusal);
                    denial_in_place_of(policy)
                }
            };
            policies.iter().map(load).map(Arc::new).collect()
        };
        let settings = Settings {
            super_users: self.super_users.clone(),
            super_groups: self.super_groups.clone(),
            zone: Some(zone.clone()),
        };
        let engine = Engine::new(
            (def, load(&self.policies)),
            (tag_def, load(&self.tag_policies)),
            settings,
        );
        let judge = Judge {
            engine: engine.map_err(|refusal| refusal.to_string())?,
            levels: Levels::new(def),
            roles: Roles::new(&self.roles),
            tags: &self.service_tags,
            zone,
        };
        let results = self.tests.iter().map(|test| judge.result(test));
        Ok(json!({ "results": results.collect::<Result<Vec<_>, _>>()?, "refused": refused }))
    }
}

fn check(policy: &Policy, zone: &TimeZone) -> Result<(), Refusal> {
    let schedules = schedule::compile(&policy.validity_schedules, zone);
    schedules.map_err(|reason| policy.refusal(reason))?;
    policy.check_evaluable()
}

/// Without a refused policy the others might allow too much, so all that it could reach is denied.
fn denial_in_place_of(refused: &Policy) -> Policy {
    let mut additional_resources: Vec<Resources> = refused.all_resources().cloned().collect();
    let levels = additional_resources
        .iter_mut()
        .flat_map(|resources| resources.values_mut());
    for value in levels.flat_map(|level| &mut level.values) {
        if let Some((start, _)) = value.split_once(EXPRESSION) {
            *value = format!("{start}*");
        }
    }
    Policy {
        id: refused.id,
        name: refused.name.clone(),
        is_enabled: refused.is_enabled,
        policy_priority: refused.policy_priority,
        is_deny_all_else: true,
        resources: additional_resources.remove(0),
        additional_resources,
        ..Policy::default()
    }
}

struct Judge<'a> {
    engine: Engine,
    levels: Levels,
    roles: Roles,
    tags: &'a ServiceTags,
    zone: TimeZone,
}

impl Judge<'_> {
    fn result(
        &self,
        Test {
            name,
            request: question,
        }: &Test,
    ) -> Result<Value, String> {
        let mut who = self
            .roles
            .principal(question.user.clone(), question.groups.clone());
        if !question.roles.is_empty() {
            who.roles.clone_from(&question.roles);
        }
        let mut resource: Vec<(&str, &str)> = Vec::new();
        for (level, names) in &question.resource {
            match names {
                Names::One(name) => resource.push((level, name)),
                Names::Any(names) if names.is_empty() => resource.push((level, "")),
                Names::Any(names) => resource.extend(names.iter().map(|name| (&**level, &**name))),
            }
        }
        let time = question.time.unwrap_or_else(Timestamp::now);
        let mut request = Request {
            owner: question.owner.as_deref(),
            includes_descendants: question.scope == "SELF_OR_DESCENDANTS",
            heeds_denials_below: question.ignore_descendant_deny == Some(false),
            ..Request::new(&who, &resource, &question.access_type, time)
        };
        let mut tags = Vec::new();
        let given = question.tags.iter().map(|tag| (tag, tag.match_type));
        for (tag, place) in given.chain(self.tags_of(&request)) {
            if schedule::holds(&schedule::compile(&tag.validity_periods, &self.zone)?, time) {
                tags.push(Tag {
                    name: &tag.name,
                    place,
                });
            }
        }
        request.tags = &tags;

        let decision = self.engine.decide(&request);
        let mask = self.engine.mask(&request);
        let filter = self.engine.row_filter(&request);
        Ok(json!({
            "name": name,
            "allowed": decision.is_allowed(),
            "reason": decision.reason,
            "policy_id": decision.policy.map(|policy| policy.id),
            "mask": mask.map(|mask| json!({ "type": mask.kind, "policy_id": mask.policy.id })),
            "row_filter": filter.map(|f| json!({ "expression": f.expression, "policy_id": f.policy.id })),
        }))
    }

    fn tags_of(&self, request: &Request) -> Vec<(&GivenTag, Match)> {
        if request.resource.is_empty() && request.is_for_any_access() {
            return self
                .tags
                .tags
                .values()
                .map(|tag| (tag, Match::Below))
                .collect();
        }
        let target = self.levels.target(request.resource);
        let tokens = Tokens::from(request);
        let on = |tagged: &TaggedResource| {
            let selector = self
                .levels
                .selector(&tagged.resource_elements, PolicyKind::Access)?;
            let place = selector.place(target.as_ref()?, tokens)?;
            let ids = self.tags.resource_to_tag_ids.get(&tagged.id.to_string())?;
            Some(
                ids.iter()
                    .filter_map(move |id| Some((self.tags.tags.get(&id.to_string())?, place))),
            )
        };
        self.tags
            .service_resources
            .iter()
            .filter_map(on)
            .flatten()
            .collect()
    }
}
