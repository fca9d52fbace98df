use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Extension, Router};
use serde::Deserialize;
use serde_json::Value;

use super::{Page, holds_part, passes, read};
use crate::api::{Account, PolicyService, ServiceType};
use crate::error::{Error, Result};
use crate::http::extract::{Json, Path, Query};
use crate::service::{AccessEdit, Saving, Service};

pub fn router() -> Router<Service> {
    let one = get(one).put(update).delete(delete);
    Router::new()
        .route("/servicedef", get(definitions).post(refuse_definition))
        .route("/servicedef/{id}", get(definition).put(refuse_definition))
        .route(
            "/servicedef/name/{name}",
            get(definition).put(refuse_definition),
        )
        .route("/service", get(list).post(create))
        .route("/service/{service}", one.clone())
        .route("/service/name/{name}", one)
}

/// Either form of path.
#[derive(Deserialize)]
struct Key {
    #[serde(alias = "service")]
    id: Option<i64>,
    name: Option<String>,
}

impl Key {
    fn is(&self, id: Option<i64>, name: &str) -> bool {
        self.id.is_some() && self.id == id || self.name.as_deref() == Some(name)
    }

    async fn service(&self, service: &Service) -> Result<PolicyService> {
        let rulebook = service.rulebook().await?;
        let mut services = rulebook.documents.services.values();
        let found = services.find(|service| self.is(Some(service.id), &service.name));
        found
            .cloned()
            .ok_or_else(|| Error::NotFound("there is no such service".into()))
    }
}

async fn definitions(Query(page): Query<Page>) -> Json<Vec<Value>> {
    page.of(ServiceType::ALL.into_iter().map(ServiceType::document))
}

async fn definition(Path(key): Path<Key>) -> Result<Json<Value>> {
    let mut all = ServiceType::ALL
        .into_iter()
        .map(|kind| (kind.document(), kind.name()));
    let found = all.find(|(document, name)| key.is(document["id"].as_i64(), name));
    found
        .map(|(document, _)| Json(document))
        .ok_or_else(|| Error::NotFound("there is no such service definition".into()))
}

async fn refuse_definition() -> Error {
    Error::Invalid(
        "the service definitions are hive, hdfs, metadata and tag, and can't be changed".into(),
    )
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    service_name: Option<String>,
    service_name_partial: Option<String>,
    service_type: Option<String>,
}

async fn list(
    State(service): State<Service>,
    Query(page): Query<Page>,
    Query(filter): Query<Filter>,
) -> Result<Json<Vec<PolicyService>>> {
    let fits = |service: &&PolicyService| {
        passes(&filter.service_name, |name| name == service.name)
            && passes(&filter.service_name_partial, |part| {
                holds_part(&service.name, part)
            })
            && passes(&filter.service_type, |kind| kind == service.kind.name())
    };
    Ok(page.of(service
        .rulebook()
        .await?
        .documents
        .services
        .values()
        .filter(fits)
        .cloned()))
}

async fn one(State(service): State<Service>, Path(key): Path<Key>) -> Result<Json<PolicyService>> {
    key.service(&service).await.map(Json)
}

async fn create(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    body: Json<Value>,
) -> Result<Json<PolicyService>> {
    save(&service, &caller, read(body)?, Saving::New).await
}

async fn update(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(key): Path<Key>,
    body: Json<Value>,
) -> Result<Json<PolicyService>> {
    let (old, new) = (key.service(&service).await?, read::<PolicyService>(body)?);
    if new.name != old.name {
        return Err(Error::Invalid("a service can't be renamed".into()));
    }
    save(&service, &caller, new, Saving::ById).await
}

async fn save(
    service: &Service,
    caller: &Account,
    new: PolicyService,
    saving: Saving,
) -> Result<Json<PolicyService>> {
    let name = new.name.clone();
    service.save_service(caller, new, saving).await?;
    Ok(Json(
        service.rulebook().await?.documents.service(&name)?.clone(),
    ))
}

async fn delete(
    State(service): State<Service>,
    Extension(caller): Extension<Account>,
    Path(key): Path<Key>,
) -> Result<StatusCode> {
    let edit = AccessEdit::DeleteService(key.service(&service).await?.name);
    service.edit_access(&caller, vec![edit]).await?;
    Ok(StatusCode::NO_CONTENT)
}
