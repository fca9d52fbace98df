use axum::Extension;
use axum::extract::State;
use serde_json::Value;

use super::extract::{Json, Path, Query};
use crate::api::*;
use crate::error::Result;
use crate::service::{AccessEdit, Saving, Service};

/// Lists policies, today's or those of an earlier moment.
#[utoipa::path(get, path = "/api/v1/policies", tag = "policies", params(PolicyQuery),
    responses((status = OK, body = PolicyList)))]
pub async fn list_policies(
    State(service): State<Service>,
    Query(query): Query<PolicyQuery>,
) -> Result<Json<PolicyList>> {
    service.policies(query).await.map(Json)
}

/// How policies, services, roles and groups differ between two moments.
#[utoipa::path(get, path = "/api/v1/policies/changes", tag = "policies", params(PolicyChangesQuery),
    responses((status = OK, body = PolicyChanges)))]
pub async fn policy_changes(
    State(service): State<Service>,
    Query(query): Query<PolicyChangesQuery>,
) -> Result<Json<PolicyChanges>> {
    service.policy_changes(query).await.map(Json)
}

/// One policy.
#[utoipa::path(get, path = "/api/v1/policies/{id}", tag = "policies", params(("id" = i64, Path)),
    responses((status = OK, body = Policy)))]
pub async fn get_policy(
    State(service): State<Service>,
    Path(id): Path<i64>,
) -> Result<Json<Policy>> {
    Ok(Json(Policy::clone(
        service.rulebook().await?.documents.policy(id)?,
    )))
}

/// Adds a policy. One with any part that can't be evaluated is refused.
#[utoipa::path(post, path = "/api/v1/policies", tag = "policies",
    request_body = Policy, responses((status = OK, body = SavedPolicy)))]
pub async fn create_policy(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Json(policy): Json<Value>,
) -> Result<Json<SavedPolicy>> {
    service
        .save_policy(&caller, Policy::read(policy)?, Saving::New)
        .await
        .map(Json)
}

/// Replaces a policy. It is a conflict if `version` is given and is no longer the policy's.
#[utoipa::path(put, path = "/api/v1/policies/{id}", tag = "policies", params(("id" = i64, Path)),
    request_body = Policy, responses((status = OK, body = SavedPolicy)))]
pub async fn update_policy(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<i64>,
    Json(policy): Json<Value>,
) -> Result<Json<SavedPolicy>> {
    let policy = Policy {
        id,
        ..Policy::read(policy)?
    };
    service
        .save_policy(&caller, policy, Saving::ById)
        .await
        .map(Json)
}

/// Removes a policy.
#[utoipa::path(delete, path = "/api/v1/policies/{id}", tag = "policies", params(("id" = i64, Path)),
    responses((status = OK, body = Written)))]
pub async fn delete_policy(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(id): Path<i64>,
) -> Result<Json<Written>> {
    service
        .edit_access(&caller, vec![AccessEdit::DeletePolicy(id)])
        .await
        .map(Json)
}

/// Loads Ranger's export of policies or of roles, in one revision.
#[utoipa::path(post, path = "/api/v1/policies/import", tag = "policies", params(ImportQuery),
    request_body = RangerExport, responses((status = OK, body = Imported)))]
pub async fn import_policies(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Query(query): Query<ImportQuery>,
    Json(export): Json<RangerExport>,
) -> Result<Json<Imported>> {
    service
        .import_policies(&caller, export, query)
        .await
        .map(Json)
}

/// Lists the services that policies belong to.
#[utoipa::path(get, path = "/api/v1/policy-services", tag = "policies",
    responses((status = OK, body = PolicyServiceList)))]
pub async fn list_policy_services(
    State(service): State<Service>,
) -> Result<Json<PolicyServiceList>> {
    let services = service
        .rulebook()
        .await?
        .documents
        .services
        .values()
        .cloned()
        .collect();
    Ok(Json(PolicyServiceList { services }))
}

/// Makes or changes a service.
#[utoipa::path(put, path = "/api/v1/policy-services/{name}", tag = "policies", params(("name" = String, Path)),
    request_body = PolicyService, responses((status = OK, body = Written)))]
pub async fn put_policy_service(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(settings): Json<PolicyService>,
) -> Result<Json<Written>> {
    service
        .save_service(&caller, PolicyService { name, ..settings }, Saving::ByName)
        .await
        .map(Json)
}

/// Removes a service, with its policies.
#[utoipa::path(delete, path = "/api/v1/policy-services/{name}", tag = "policies", params(("name" = String, Path)),
    responses((status = OK, body = Written)))]
pub async fn delete_policy_service(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service
        .edit_access(&caller, vec![AccessEdit::DeleteService(name)])
        .await
        .map(Json)
}

/// Lists the groups that policies can name.
#[utoipa::path(get, path = "/api/v1/groups", tag = "policies", responses((status = OK, body = GroupList)))]
pub async fn list_groups(State(service): State<Service>) -> Result<Json<GroupList>> {
    service.groups().await.map(Json)
}

/// Sets a group's users.
#[utoipa::path(put, path = "/api/v1/groups/{name}", tag = "policies", params(("name" = String, Path)),
    request_body = Group, responses((status = OK, body = Written)))]
pub async fn put_group(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(Group { users, .. }): Json<Group>,
) -> Result<Json<Written>> {
    let group = Group {
        name,
        users,
        ..Group::default()
    };
    service
        .edit_access(&caller, vec![AccessEdit::PutGroup(group)])
        .await
        .map(Json)
}

/// Removes a group.
#[utoipa::path(delete, path = "/api/v1/groups/{name}", tag = "policies", params(("name" = String, Path)),
    responses((status = OK, body = Written)))]
pub async fn delete_group(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service
        .edit_access(&caller, vec![AccessEdit::DeleteGroup(name)])
        .await
        .map(Json)
}

/// Lists the roles that policies can name.
#[utoipa::path(get, path = "/api/v1/roles", tag = "policies", responses((status = OK, body = RoleList)))]
pub async fn list_roles(State(service): State<Service>) -> Result<Json<RoleList>> {
    let rulebook = service.rulebook().await?;
    let roles = rulebook
        .documents
        .roles
        .values()
        .map(|role| AccessRole::clone(role))
        .collect();
    Ok(Json(RoleList { roles }))
}

/// Sets a role's users, groups and roles.
#[utoipa::path(put, path = "/api/v1/roles/{name}", tag = "policies", params(("name" = String, Path)),
    request_body = AccessRole, responses((status = OK, body = Written)))]
pub async fn put_role(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
    Json(role): Json<AccessRole>,
) -> Result<Json<Written>> {
    let edit = AccessEdit::PutRoles(vec![AccessRole { name, ..role }], Saving::ByName);
    service.edit_access(&caller, vec![edit]).await.map(Json)
}

/// Removes a role that no policy or role names.
#[utoipa::path(delete, path = "/api/v1/roles/{name}", tag = "policies", params(("name" = String, Path)),
    responses((status = OK, body = Written)))]
pub async fn delete_role(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(name): Path<String>,
) -> Result<Json<Written>> {
    service
        .edit_access(&caller, vec![AccessEdit::DeleteRole(name)])
        .await
        .map(Json)
}

/// Forgets the groups that the OIDC provider gave a user, and refuses its sessions until it signs in.
#[utoipa::path(delete, path = "/api/v1/claims/{user}", tag = "policies", params(("user" = String, Path)),
    responses((status = OK, body = Written)))]
pub async fn delete_claim(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(user): Path<String>,
) -> Result<Json<Written>> {
    service
        .edit_access(&caller, vec![AccessEdit::DeleteClaim(user)])
        .await
        .map(Json)
}
