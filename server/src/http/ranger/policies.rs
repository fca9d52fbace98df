use std::collections::BTreeMap;
use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Extension, Router};
use serde::Deserialize;
use serde_json::Value;

use super::{Page, holds_part};
use crate::api::{Account, Policy, PolicyService};
use crate::error::{Error, Result};
use crate::http::extract::{Json, Path, Query};
use crate::service::{AccessEdit, Saving, Service};

pub fn router() -> Router<Service> {
    Router::new()
        .route("/policy", get(list).post(create).delete(delete_by_name))
        .route("/policy/apply", post(apply))
        .route("/policy/{id}", get(one).put(update).delete(delete))
        .route("/service/{service}/policy", get(list_in_service))
        .route("/service/{service}/policy/{name}", get(one).put(update))
}

#[derive(Deserialize)]
struct Key {
    id: Option<i64>,
    #[serde(default, alias = "servicename")]
    service: String,
    #[serde(default, alias = "policyname")]
    name: String,
}

impl Key {
    async fn policy(&self, service: &Service) -> Result<Arc<Policy>> {
        let rulebook = service.rulebook().await?;
        match self.id {
            Some(id) => rulebook.documents.policy(id).cloned(),
            None => rulebook
                .documents
                .policy_named(&self.service, &self.name)
                .cloned(),
        }
    }
}

type Filters = BTreeMap<String, String>;

/// A filter that is not known is refused: a script might delete all that it is given.
fn fits(policy: &Policy, service: &PolicyService, filters: &Filters) -> Result<bool> {
    let mut fits = true;
    for (key, wanted) in filters.iter().filter(|(_, wanted)| !wanted.is_empty()) {
        fits &= match key.as_str() {
            "startIndex" | "pageSize" | "sortBy" | "sortType" | "getCount" => true,
            "serviceName" => policy.service == *wanted,
            "serviceType" => service.kind.name() == wanted,
            "policyId" => policy.id.to_string() == *wanted,
            "policyName" => policy.name == *wanted,
            "policyNamePartial" => holds_part(&policy.name, wanted),
            "policyType" => u8::from(policy.policy_type).to_string() == *wanted,
            "policyLabelsPartial" => policy
                .policy_labels
                .iter()
                .any(|label| holds_part(label, wanted)),
            "isEnabled" => policy.is_enabled.to_string().eq_ignore_ascii_case(wanted),
            "zoneName" => false,
            "user" => policy.items().any(|item| item.users.contains(wanted)),
            "group" => policy.items().any(|item| item.groups.contains(wanted)),
            "role" => policy.items().any(|item| item.roles.contains(wanted)),
            _ => match key.strip_prefix("resource:") {
                Some(level) => policy.covers_name(service.kind.def(), level, wanted),
                None => {
                    return Err(Error::Invalid(format!(
                        "policies can't be filtered by {key}"
                    )));
                }
            },
        };
    }
    Ok(fits)
}

async fn list(
    State(service): State<Service>,
    Query(page): Query<Page>,
    Query(filters): Query<Filters>,
) -> Result<Json<Vec<Arc<Policy>>>> {
    let (rulebook, mut found) = (service.rulebook().await?, Vec::new());
    for policy in rulebook.documents.policies.values() {
        if fits(
            policy,
            rulebook.documents.service(&policy.service)?,
            &filters,
        )? {
            found.push(policy.clone());
        }
    }
    Ok(page.of(found.into_iter()))
}

async fn list_in_service(
    service: State<Service>,
    Path(name): Path<String>,
    page: Query<Page>,
    Query(mut filters): Query<Filters>,
) -> Result<Json<Vec<Arc<Policy>>>> {
    service.rulebook().await?.documents.service(&name)?;
    filters.insert("serviceName".into(), name);
    list(service, page, Query(filters)).await
}

async fn one(State(service): State<Service>, Path(key): Path<Key>) -> Result<Json<Arc<Policy>>> {
    key.policy(&service).await.map(Json)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IfExists {
    update_if_exists: Option<String>,
    merge_if_exists: Option<String>,
}

async fn create(
    service: State<Service>,
    caller: Extension<Account>,
    Query(if_exists): Query<IfExists>,
    body: Json<Value>,
) -> Result<Json<Policy>> {
    let is_set = |flag: Option<String>| flag.is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
    if is_set(if_exists.merge_if_exists) {
        return apply(service, caller, body).await;
    }
    let saving = if is_set(if_exists.update_if_exists) {
        Saving::ByName
    } else {
        Saving::New
    };
    let policy = Policy {
        version: 0,
        ..Policy::read(body.0)?
    };
    Ok(Json(
        service.save_policy(&caller, policy, saving).await?.policy,
    ))
}

/// Adds the items to the policy that has the same resources, or else makes the policy.
async fn apply(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(body): Json<Value>,
) -> Result<Json<Policy>> {
    let (new, rulebook) = (Policy::read(body)?, service.rulebook().await?);
    new.validate(rulebook.documents.service(&new.service)?.kind)?;
    let (policy, saving) = match rulebook
        .documents
        .policies
        .values()
        .find(|old| old.has_the_scope_of(&new))
    {
        Some(old) => (old.merged(new), Saving::ById),
        None => (new, Saving::New),
    };
    Ok(Json(
        service.save_policy(&caller, policy, saving).await?.policy,
    ))
}

async fn update(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(key): Path<Key>,
    Json(body): Json<Value>,
) -> Result<Json<Policy>> {
    let (old, mut new) = (key.policy(&service).await?, Policy::read(body)?);
    new.id = old.id;
    for (given, known) in [(&mut new.service, &old.service), (&mut new.name, &old.name)] {
        if given.is_empty() {
            given.clone_from(known);
        }
    }
    Ok(Json(
        service
            .save_policy(&caller, new, Saving::ById)
            .await?
            .policy,
    ))
}

async fn delete(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(key): Path<Key>,
) -> Result<StatusCode> {
    let edit = AccessEdit::DeletePolicy(key.policy(&service).await?.id);
    service.edit_access(&caller, vec![edit]).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn delete_by_name(
    service: State<Service>,
    caller: Extension<Account>,
    Query(key): Query<Key>,
) -> Result<StatusCode> {
    delete(service, caller, Path(key)).await
}
