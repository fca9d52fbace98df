//! What Ranger's plugins poll for. Each reply is whole, never a delta.

use std::collections::BTreeMap;

use axum::Router;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::api::{PolicyService, Revision};
use crate::error::Result;
use crate::http::extract::{Json, Path, Query};
use crate::service::{Rulebook, Service};

#[derive(Clone, Copy)]
enum Part {
    Policies,
    Roles,
    Tags,
}

pub fn router() -> Router<Service> {
    let mut router = Router::new().route(
        "/service/public/v2/api/service/{service}/tags",
        get(|service, name, known| download(Part::Tags, service, name, known)),
    );
    for (part, before, after) in [
        (Part::Policies, "plugins", "policies/"),
        (Part::Roles, "roles", ""),
        (Part::Tags, "tags", ""),
    ] {
        for secure in ["", "secure/"] {
            let path = format!("/service/{before}/{secure}{after}download/{{service}}");
            router = router.route(
                &path,
                get(move |service, name, known| download(part, service, name, known)),
            );
        }
    }
    router
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Known {
    #[serde(alias = "lastKnownRoleVersion")]
    last_known_version: Option<Revision>,
}

async fn download(
    part: Part,
    State(service): State<Service>,
    Path(name): Path<String>,
    Query(known): Query<Known>,
) -> Result<Response> {
    let rulebook = service.rulebook().await?;
    let Ok(asked) = rulebook.documents.service(&name) else {
        // Plugins look for this very text, with its quotes.
        let text = Json(format!(
            "RANGER_ERROR_SERVICE_NOT_FOUND: ServiceName={name}"
        ));
        return Ok((StatusCode::NOT_FOUND, text).into_response());
    };
    let version = match part {
        Part::Tags => rulebook.revision.max(service.governance().tags_revision()),
        Part::Policies | Part::Roles => rulebook.revision,
    };
    if known.last_known_version == Some(version) {
        return Ok(StatusCode::NOT_MODIFIED.into_response());
    }
    let body = tokio::task::block_in_place(|| match part {
        Part::Policies => policies(&rulebook, asked),
        Part::Tags => tags(&service, asked, version),
        Part::Roles => {
            let roles: Vec<_> = rulebook.documents.roles.values().collect();
            json!({ "serviceName": name, "roleVersion": version, "rangerRoles": roles })
        }
    });
    Ok(Json(body).into_response())
}

fn policies(rulebook: &Rulebook, service: &PolicyService) -> Value {
    let of = |service: &PolicyService| {
        json!({
            "serviceName": service.name,
            "serviceId": service.id,
            "policyVersion": rulebook.revision,
            "policies": rulebook.documents.policies_in_force(&service.name),
            "serviceDef": service.kind.document(),
            "auditMode": "audit-default",
            "serviceConfig": service.configs,
        })
    };
    let mut download = of(service);
    if let Some(tags) = rulebook
        .documents
        .services
        .get(&service.tag_service)
        .filter(|_| service.is_enabled)
    {
        download["tagPolicies"] = of(tags);
    }
    download
}

/// With the tags that lineage carries, which is how a plugin comes to protect copies.
fn tags(service: &Service, asked: &PolicyService, version: Revision) -> Value {
    let (mut ids, mut resources, mut tag_ids) = (BTreeMap::new(), Vec::new(), BTreeMap::new());
    for (subject, id) in service.tagged_subjects(asked).into_iter().zip(1..) {
        let level = |(level, name): (&str, &str)| {
            (
                level.to_owned(),
                json!({ "values": [name], "isExcludes": false, "isRecursive": level == "path" }),
            )
        };
        let elements: Value = subject.resource().into_iter().map(level).collect();
        resources
            .push(json!({ "id": id, "serviceName": asked.name, "resourceElements": elements }));
        let own = subject.tags.into_iter().map(|(tag, _)| {
            let next = ids.len() + 1;
            *ids.entry(tag).or_insert(next)
        });
        tag_ids.insert(id, own.collect::<Vec<_>>());
    }
    let by_id = |key: &str| -> Value {
        ids.iter()
            .map(|(name, id)| (id.to_string(), json!({ "id": id, key: name })))
            .collect()
    };
    json!({
        "op": "add_or_update",
        "serviceName": asked.name,
        "tagVersion": version,
        "tagDefinitions": by_id("name"),
        "tags": by_id("type"),
        "serviceResources": resources,
        "resourceToTagIds": tag_ids,
        "isDelta": false,
    })
}
