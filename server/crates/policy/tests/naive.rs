//! The indexed engine against one that reads every policy's document for every request.

use std::sync::Arc;

use catchment_policy::*;
use fastrand::Rng;
use jiff::Timestamp;
use serde_json::{Value, json};

const LEVELS: [&str; 3] = ["database", "table", "column"];
const NAMES: [&str; 8] = [
    "ods", "ODS_log", "dwd", "dw", "订单", "u1", "u2_tmp", "Émile",
];
const PATTERNS: [&str; 10] = [
    "*", "*", "*", "ods*", "dw?", "*log", "d*d", "{USER}*", "订?", "émile",
];
const PATHS: [&str; 7] = ["/a", "/a/b", "/a/b/c", "/ab", "/a/u1", "/b/u2/c", "/A/b"];
const PATH_PATTERNS: [&str; 7] = ["*", "/a*", "/a/*", "/*/b", "/?/{USER}", "/a/b", "/a"];
const USERS: [&str; 3] = ["u1", "u2", "u3"];
const TAGS: [&str; 3] = ["pii", "secret", "open"];

fn pick<'a>(rng: &mut Rng, from: &[&'a str]) -> &'a str {
    from[rng.usize(..from.len())]
}

fn some<'a>(rng: &mut Rng, from: &[&'a str], most: usize) -> Vec<&'a str> {
    (0..rng.usize(..=most)).map(|_| pick(rng, from)).collect()
}

fn items(rng: &mut Rng, accesses: &[&str], most: usize) -> Vec<Value> {
    let item = |_| {
        json!({
            "accesses": [{ "type": pick(rng, accesses) }, { "type": pick(rng, accesses) }],
            "users": some(rng, &["u1", "u2", "u3", "{OWNER}"], 2),
            "groups": some(rng, &["g1", "g2", "g1", "public"], 1),
            "roles": some(rng, &["inner", "outer"], 1),
        })
    };
    (0..most).map(item).collect()
}

fn resources(rng: &mut Rng, service: ServiceType, depth: usize) -> Value {
    let mut level = |names: &[&str], is_path: bool| {
        let values = [vec![pick(rng, names)], some(rng, names, 1)].concat();
        json!({ "values": values, "isExcludes": rng.u8(..8) == 0, "isRecursive": is_path && rng.bool() })
    };
    match service {
        ServiceType::Tag => json!({ "tag": { "values": [pick(rng, &TAGS)] } }),
        ServiceType::Hdfs => json!({ "path": level(&PATH_PATTERNS, true) }),
        _ => {
            let names = [&NAMES[..], &PATTERNS[..]].concat();
            LEVELS[..depth]
                .iter()
                .map(|name| (*name, level(&names, false)))
                .collect()
        }
    }
}

fn policy(rng: &mut Rng, id: usize, service: ServiceType, accesses: &[&str]) -> Arc<Policy> {
    let depth = [1, 2, 3, 3][rng.usize(..4)];
    let counts = [2, 6, 4, 6].map(|rarity| usize::from(rng.u8(..rarity) == 0));
    let mut policy = json!({
        "id": id,
        "name": format!("policy {id}"),
        "isEnabled": rng.u8(..10) > 0,
        "policyPriority": u8::from(rng.u8(..5) == 0),
        "isDenyAllElse": rng.u8(..20) == 0,
        "resources": resources(rng, service, depth),
        "policyItems": items(rng, accesses, 1 + counts[0]),
        "allowExceptions": items(rng, accesses, counts[1]),
        "denyPolicyItems": items(rng, accesses, counts[2]),
        "denyExceptions": items(rng, accesses, counts[3]),
    });
    if rng.u8(..5) == 0 {
        policy["additionalResources"] = json!([resources(rng, service, 3)]);
    }
    if rng.u8(..10) == 0 {
        policy["validitySchedules"] = json!([{ "endTime": "2000/01/01 00:00:00" }]);
    }
    Arc::new(Policy::read(policy).unwrap())
}

fn glob(pattern: &[char], name: &[char]) -> bool {
    match pattern.split_first() {
        None => name.is_empty(),
        Some(('*', rest)) => (0..=name.len()).any(|skip| glob(rest, &name[skip..])),
        Some((&c, rest)) => {
            !name.is_empty() && (c == '?' || c == name[0]) && glob(rest, &name[1..])
        }
    }
}

fn level_matches(level: &str, resource: &PolicyResource, name: &str, user: &str) -> bool {
    let letters = |text: &str| match level {
        "path" => text.chars().collect::<Vec<_>>(),
        _ => text.to_lowercase().chars().collect(),
    };
    let mut names = vec![name];
    if resource.is_recursive {
        names.extend(name.match_indices('/').skip(1).map(|(at, _)| &name[..at]));
    }
    let fits = |value: &String| {
        let pattern = letters(&value.replace("{USER}", user));
        names.iter().any(|name| glob(&pattern, &letters(name)))
    };
    resource.values.iter().any(fits) != resource.is_excludes
}

/// Whether resources bear on a request, and if so whether only below it.
fn bears(resources: &Resources, request: &Request) -> Option<bool> {
    for (level, name) in request.resource {
        level_matches(level, resources.get(*level)?, name, &request.who.user).then_some(())?;
    }
    let is_asked = |level: &String| request.resource.iter().any(|(asked, _)| asked == level);
    let mut is_below = false;
    for (_, rest) in resources.iter().filter(|(level, _)| !is_asked(level)) {
        let is_star = rest.values.iter().any(|value| value == "*");
        (!(is_star && rest.is_excludes)).then_some(())?;
        is_below |= !is_star;
    }
    (!is_below || request.access == ANY_ACCESS).then_some(is_below)
}

fn names(items: &[PolicyItem], request: &Request, access: &str) -> bool {
    let who = request.who;
    items.iter().any(|item| {
        let is_named = item.users.contains(&who.user)
            || item.users.iter().any(|user| user == "{OWNER}") && request.owner == Some(&who.user)
            || item
                .groups
                .iter()
                .any(|group| group == "public" || who.groups.contains(group))
            || item.roles.iter().any(|role| who.roles.contains(role));
        let mut accesses = item
            .accesses
            .iter()
            .map(|named| named.name.rsplit(':').next().unwrap());
        is_named && accesses.any(|named| named == access || named == "all")
    })
}

/// For one access: the priority, whether it is a denial, and the id, of each policy that speaks.
fn verdicts(policies: &[Arc<Policy>], request: &Request, access: &str) -> Vec<(i32, bool, i64)> {
    let verdict = |policy: &Arc<Policy>| {
        (policy.is_enabled && policy.validity_schedules.is_empty()).then_some(())?;
        let place = |resources: &Resources| match resources.get("tag") {
            Some(tag) => request
                .tags
                .iter()
                .find(|t| tag.values[0] == t.name)
                .map(|_| false),
            None => bears(resources, request),
        };
        let is_below = policy.all_resources().filter_map(place).min()?;
        let says = |items, exceptions| {
            names(items, request, access) && !names(exceptions, request, access)
        };
        let denies = says(&policy.deny_policy_items, &policy.deny_exceptions);
        let allows = !denies && says(&policy.policy_items, &policy.allow_exceptions);
        let speaks = allows || !is_below && (denies || policy.is_deny_all_else);
        speaks.then_some((policy.policy_priority, !allows, policy.id))
    };
    policies.iter().filter_map(verdict).collect()
}

#[test]
fn the_indexed_engine_decides_as_a_naive_one() {
    let roles: Vec<Role> = from_ranger_json(json!([
        { "name": "inner", "users": [{ "name": "u3" }] },
        { "name": "outer", "groups": [{ "name": "g2" }], "roles": [{ "name": "inner" }] },
    ]))
    .unwrap();
    let (roles, mut outcomes) = (Roles::new(&roles), [0; 3]);
    for seed in 0..90 {
        let rng = &mut Rng::with_seed(seed);
        let (service, accesses, tag_accesses) = match seed % 3 {
            0 => (
                ServiceType::Hdfs,
                ["read", "write", "execute"],
                ["hdfs:read", "hdfs:write"],
            ),
            _ => (
                ServiceType::Hive,
                ["select", "update", "all"],
                ["hive:select", "hive:all"],
            ),
        };
        let own: Vec<_> = (0..rng.usize(1..30))
            .map(|id| policy(rng, id, service, &accesses))
            .collect();
        let by_tag: Vec<_> = (100..103)
            .map(|id| policy(rng, id, ServiceType::Tag, &tag_accesses))
            .collect();
        let all = [own.clone(), by_tag.clone()].concat();
        let engine = Engine::new(
            (service.def(), own),
            (ServiceType::Tag.def(), by_tag),
            Settings::default(),
        )
        .unwrap();

        for _ in 0..100 {
            let groups = some(rng, &["g1", "g2"], 2)
                .into_iter()
                .map(String::from)
                .collect();
            let who = roles.principal(pick(rng, &USERS).into(), groups);
            let resource: Vec<_> = match service {
                ServiceType::Hdfs => vec![("path", pick(rng, &PATHS))],
                _ => LEVELS[..rng.usize(1..=3)]
                    .iter()
                    .map(|&level| (level, pick(rng, &NAMES)))
                    .collect(),
            };
            let place = Match::Above;
            let tags: Vec<_> = some(rng, &TAGS, 1)
                .into_iter()
                .map(|name| Tag { name, place })
                .collect();
            let access = pick(rng, &accesses[..2]);
            let request = Request {
                tags: &tags,
                owner: Some(pick(rng, &USERS)),
                ..Request::new(&who, &resource, access, Timestamp::now())
            };

            let (decision, verdicts) = (engine.decide(&request), verdicts(&all, &request, access));
            let winner = verdicts
                .iter()
                .max()
                .map(|&(priority, denies, _)| (priority, denies));
            let named = decision
                .policy
                .map(|p| (p.policy_priority, !decision.is_allowed(), p.id));
            assert_eq!(
                named.map(|(p, denies, _)| (p, denies)),
                winner,
                "seed {seed}: {request:?}"
            );
            assert!(
                named.is_none_or(|named| verdicts.contains(&named)),
                "seed {seed}"
            );
            outcomes[winner.map_or(2, |(_, denies)| usize::from(denies))] += 1;

            // Ranger lets a partial denial pass when any access is asked for, so only the two
            // clear cases are compared.
            let any = Request {
                access: ANY_ACCESS,
                ..request
            };
            let said: Vec<_> = accesses
                .iter()
                .map(|access| self::verdicts(&all, &any, access))
                .collect();
            if said
                .iter()
                .any(|said| said.iter().max().is_some_and(|winner| !winner.1))
            {
                assert!(engine.decide(&any).is_allowed(), "seed {seed}: {any:?}");
            } else if said.iter().flatten().all(|verdict| verdict.1) {
                assert!(!engine.decide(&any).is_allowed(), "seed {seed}: {any:?}");
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 600), "{outcomes:?}");
}
