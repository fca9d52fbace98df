//! Reading JSON as Ranger does.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::{Policy, Refusal};

/// What Ranger writes of a policy that has no bearing on decisions.
const BOOKKEEPING: [&str; 7] = [
    "guid",
    "createdBy",
    "updatedBy",
    "createTime",
    "updateTime",
    "resourceSignature",
    "serviceType",
];

/// Ranger takes null for a missing field, and text for a number or a truth value.
pub fn from_ranger_json<T: DeserializeOwned>(mut json: Value) -> serde_json::Result<T> {
    tidy(&mut json);
    serde_json::from_value(json)
}

impl Policy {
    /// Refuses a field that it does not know: it may be a misspelt list of denials.
    pub fn read(mut json: Value) -> Result<Self, Refusal> {
        tidy(&mut json);
        let refusal = |reason| Refusal {
            policy: json["name"].as_str().unwrap_or_default().to_owned(),
            reason,
        };
        let mut unknown = Vec::new();
        let policy: Self = serde_ignored::deserialize(&json, |path| unknown.push(path.to_string()))
            .map_err(|error| refusal(error.to_string()))?;
        // Ranger repeats the schedules there.
        let is_repeat = |name: &String| {
            name == "POLICY_VALIDITY_SCHEDULES" && !policy.validity_schedules.is_empty()
        };
        let has_no_options = json["options"]
            .as_object()
            .is_some_and(|map| map.keys().all(is_repeat));
        unknown.retain(|path| {
            !(BOOKKEEPING.contains(&&**path) || path == "options" && has_no_options)
        });
        match unknown.first() {
            Some(path) => Err(refusal(format!("the field `{path}` is not known"))),
            None => Ok(policy),
        }
    }
}

fn tidy(json: &mut Value) {
    match json {
        Value::Array(items) => {
            items.retain(|item| !item.is_null());
            items.iter_mut().for_each(tidy);
        }
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            for (name, value) in fields {
                coerce(name, value);
                tidy(value);
            }
        }
        _ => {}
    }
}

fn coerce(field: &str, value: &mut Value) {
    let coerced = match (field, &*value) {
        (
            "id" | "version" | "level" | "policyType" | "policyPriority" | "days" | "hours"
            | "minutes",
            Value::String(text),
        ) => text.parse::<i64>().ok().map(Value::from),
        (
            "isEnabled" | "isAuditEnabled" | "isDenyAllElse" | "isExcludes" | "isRecursive"
            | "isAllowed" | "isAdmin" | "delegateAdmin",
            Value::String(text),
        ) => text.parse::<bool>().ok().map(Value::from),
        (
            "minute" | "hour" | "dayOfMonth" | "dayOfWeek" | "month" | "year",
            Value::Number(number),
        ) => Some(number.to_string().into()),
        _ => None,
    };
    if let Some(coerced) = coerced {
        *value = coerced;
    }
}
