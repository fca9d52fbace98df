//! What a kind of service has: levels of resources, and types of access.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::PolicyKind;
use crate::pattern::{Style, Syntax};

/// The part of Ranger's service definition that decisions rest on.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ServiceDef {
    pub(crate) name: String,
    pub(crate) resources: Vec<LevelDef>,
    pub(crate) access_types: Vec<AccessDef>,
    marker_access_types: Vec<AccessDef>,
    pub(crate) data_mask_def: Refinement,
    pub(crate) row_filter_def: Refinement,
    options: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct LevelDef {
    pub name: String,
    pub parent: String,
    matcher: String,
    matcher_options: BTreeMap<String, Value>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct AccessDef {
    pub name: String,
    implied_grants: Vec<String>,
    category: String,
}

/// How masks or row filters differ from access policies.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Refinement {
    pub resources: Vec<LevelDef>,
    pub mask_types: Vec<AccessDef>,
}

pub(crate) const MARKERS: [&str; 6] = ["_ALL", "_CREATE", "_READ", "_UPDATE", "_DELETE", "_MANAGE"];

impl ServiceDef {
    pub(crate) fn refinement(&self, kind: PolicyKind) -> Option<&Refinement> {
        match kind {
            PolicyKind::Access => None,
            PolicyKind::Mask => Some(&self.data_mask_def),
            PolicyKind::RowFilter => Some(&self.row_filter_def),
        }
    }

    pub(crate) fn syntax(&self, level: &LevelDef, kind: PolicyKind) -> Syntax {
        let mut refined = self.refinement(kind).into_iter().flat_map(|r| &r.resources);
        let refined = refined.find(|refined| refined.name == level.name);
        let option = |name: &str| {
            let own = refined.and_then(|refined| refined.matcher_options.get(name));
            own.or(level.matcher_options.get(name))
        };
        let separator = option("pathSeparatorChar").and_then(|text| text.as_str()?.chars().next());
        Syntax {
            style: match level.matcher.rsplit('.').next() {
                Some("RangerPathResourceMatcher") => Style::Path,
                Some("RangerURLResourceMatcher") => Style::Url,
                _ => Style::Name,
            },
            separator: separator.unwrap_or('/'),
            has_wildcards: is_on(option("wildCard")),
            has_tokens: is_on(option("replaceTokens")),
            ignores_case: is_on(option("ignoreCase")),
            quotes_keep_case: option("quotedCaseSensitive").is_some_and(|on| is_on(Some(on))),
        }
    }

    pub(crate) fn has_denials(&self) -> bool {
        is_on(self.options.get("enableDenyAndExceptionsInPolicies"))
    }

    /// What an access type or a marker grants beside itself. Implication goes one step.
    pub(crate) fn implied_by<'a>(&'a self, name: &str) -> Vec<&'a str> {
        let mut implied = Vec::new();
        for access in self.access_types.iter().chain(&self.marker_access_types) {
            let is_marked = name == "_ALL" || name.strip_prefix('_') == Some(&access.category);
            if is_marked {
                implied.push(access.name.as_str());
            }
            if is_marked || access.name.eq_ignore_ascii_case(name) {
                implied.extend(access.implied_grants.iter().map(String::as_str));
            }
        }
        implied
    }

    /// A tag service's name for something as this service knows it, unless it is another's.
    pub(crate) fn own<'a>(&self, name: &'a str) -> Option<&'a str> {
        match name.split_once(':') {
            Some((service, name)) => (service == self.name).then_some(name),
            None => Some(name),
        }
    }
}

/// Options are on unless they are turned off, with a truth value or its text.
fn is_on(option: Option<&Value>) -> bool {
    match option {
        Some(Value::Bool(on)) => *on,
        Some(Value::String(text)) => text.eq_ignore_ascii_case("true"),
        _ => true,
    }
}
