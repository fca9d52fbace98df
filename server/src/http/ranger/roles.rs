use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, put};
use axum::{Extension, Router};
use catchment_policy::Member;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Page, holds_part, passes, read};
use crate::api::{AccessRole, Account};
use crate::error::{Error, Result};
use crate::http::extract::{Json, Path, Query};
use crate::service::{AccessEdit, Saving, Service};

pub fn router() -> Router<Service> {
    Router::new()
        .route("/roles", get(list).post(create))
        .route("/roles/{id}", get(one).put(update).delete(delete))
        .route("/roles/name/{name}", get(one).delete(delete))
        .route("/roles/names", get(names))
        .route("/roles/user/{user}", get(of_user))
        .route(
            "/roles/grant/{service}",
            put(|service, caller, body| grant(service, caller, body, false)),
        )
        .route(
            "/roles/revoke/{service}",
            put(|service, caller, body| grant(service, caller, body, true)),
        )
}

#[derive(Deserialize)]
struct Key {
    id: Option<i64>,
    name: Option<String>,
}

impl Key {
    async fn role(&self, service: &Service) -> Result<Arc<AccessRole>> {
        let rulebook = service.rulebook().await?;
        let mut roles = rulebook.documents.roles.values();
        let found =
            roles.find(|role| Some(role.id) == self.id || Some(&role.name) == self.name.as_ref());
        found
            .cloned()
            .ok_or_else(|| Error::NotFound("there is no such role".into()))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    role_name: Option<String>,
    role_name_partial: Option<String>,
    user_name: Option<String>,
    group_name: Option<String>,
}

async fn list(
    State(service): State<Service>,
    Query(page): Query<Page>,
    Query(filter): Query<Filter>,
) -> Result<Json<Vec<Arc<AccessRole>>>> {
    let has = |members: &[Member], name: &str| members.iter().any(|member| member.name == name);
    let fits = |role: &&Arc<AccessRole>| {
        passes(&filter.role_name, |name| name == role.name)
            && passes(&filter.role_name_partial, |part| {
                holds_part(&role.name, part)
            })
            && passes(&filter.user_name, |name| has(&role.users, name))
            && passes(&filter.group_name, |name| has(&role.groups, name))
    };
    Ok(page.of(service
        .rulebook()
        .await?
        .documents
        .roles
        .values()
        .filter(fits)
        .cloned()))
}

async fn names(State(service): State<Service>) -> Result<Json<Vec<String>>> {
    Ok(Json(
        service
            .rulebook()
            .await?
            .documents
            .roles
            .keys()
            .cloned()
            .collect(),
    ))
}

async fn of_user(
    State(service): State<Service>,
    Path(user): Path<String>,
) -> Result<Json<Vec<String>>> {
    Ok(Json(
        service
            .rulebook()
            .await?
            .engines()?
            .principal(&user, Vec::new())
            .roles,
    ))
}

async fn one(
    State(service): State<Service>,
    Path(key): Path<Key>,
) -> Result<Json<Arc<AccessRole>>> {
    key.role(&service).await.map(Json)
}

async fn create(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    body: Json<Value>,
) -> Result<Json<Arc<AccessRole>>> {
    save(&service, &caller, read(body)?, Saving::New).await
}

async fn update(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(key): Path<Key>,
    body: Json<Value>,
) -> Result<Json<Arc<AccessRole>>> {
    let (old, new) = (key.role(&service).await?, read::<AccessRole>(body)?);
    if new.name != old.name {
        return Err(Error::Invalid("a role can't be renamed".into()));
    }
    save(&service, &caller, new, Saving::ById).await
}

async fn save(
    service: &Service,
    caller: &Account,
    role: AccessRole,
    saving: Saving,
) -> Result<Json<Arc<AccessRole>>> {
    let name = role.name.clone();
    service
        .edit_access(caller, vec![AccessEdit::PutRoles(vec![role], saving)])
        .await?;
    Ok(Json(
        service.rulebook().await?.documents.role(&name)?.clone(),
    ))
}

async fn delete(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(key): Path<Key>,
) -> Result<StatusCode> {
    let edit = AccessEdit::DeleteRole(key.role(&service).await?.name.clone());
    service.edit_access(&caller, vec![edit]).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Grant {
    target_roles: Vec<String>,
    users: Vec<String>,
    groups: Vec<String>,
    roles: Vec<String>,
    grant_option: bool,
}

async fn grant(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    body: Json<Value>,
    is_revoked: bool,
) -> Result<Json<Value>> {
    let grant: Grant = read(body)?;
    let is_admin = grant.grant_option;
    if is_revoked && is_admin {
        return Err(Error::Invalid(
            "to take only the grant option away, grant the role again without it".into(),
        ));
    }
    let members = |names: &[String]| {
        names
            .iter()
            .cloned()
            .map(|name| Member { name, is_admin })
            .collect()
    };
    let edit = |name: &String| AccessEdit::Grant {
        members: AccessRole {
            name: name.clone(),
            users: members(&grant.users),
            groups: members(&grant.groups),
            roles: members(&grant.roles),
            ..AccessRole::default()
        },
        is_revoked,
    };
    service
        .edit_access(&caller, grant.target_roles.iter().map(edit).collect())
        .await?;
    Ok(Json(json!({ "httpStatusCode": 200, "statusCode": 0 })))
}
