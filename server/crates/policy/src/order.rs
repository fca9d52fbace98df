//! The order in which policies are tried. It picks among masks, and among row filters.

use std::collections::BTreeSet;

use crate::{PUBLIC, Policy, PolicyResource, ServiceDef, USER};

/// Ranger tries broad policies before narrow ones. Its plugins enforce our policies too, so the
/// weights are the same: both must pick the same mask.
pub(crate) fn breadth(policy: &Policy, def: &ServiceDef) -> i32 {
    let resources: i32 = policy.resources.values().map(resource_breadth).sum();
    let values = || {
        policy
            .all_resources()
            .flat_map(|r| r.values())
            .flat_map(|r| &r.values)
    };
    let has_tokens = values().any(|value| value.contains('{') && value.contains('}'));

    let users: BTreeSet<_> = policy.items().flat_map(|item| &item.users).collect();
    let groups: BTreeSet<_> = policy.items().flat_map(|item| &item.groups).collect();
    let is_for_all = policy.is_deny_all_else
        || users.iter().any(|user| *user == USER)
        || groups.iter().any(|group| *group == PUBLIC);
    let people = if is_for_all {
        25
    } else {
        (users.len() + groups.len()).min(25)
    };

    let accesses = policy.items().flat_map(|item| &item.accesses);
    let accesses: BTreeSet<_> = accesses.filter(|a| a.is_allowed).map(|a| &a.name).collect();
    let share = accesses.len() as f32 / def.access_types.len().max(1) as f32;

    resources.min(100) + people as i32 + (25.0 * share).round() as i32 - 20 * i32::from(has_tokens)
}

fn resource_breadth(resource: &PolicyResource) -> i32 {
    let has = |test: fn(&String) -> bool| resource.values.iter().any(test);
    let flags = 5 * (i32::from(resource.is_excludes) + i32::from(resource.is_recursive));
    if has(|value| value.is_empty() || value == "*") {
        25
    } else if has(|value| value.contains('*')) {
        10 + flags
    } else if has(|value| value.contains('?')) {
        5 + flags
    } else {
        flags
    }
}
