//! The only way to add a route of our own API: each one says who may call it, and enters `openapi.yaml`.

use axum::extract::{DefaultBodyLimit, Request};
use axum::http::{HeaderMap, header};
use axum::middleware::{self, Next};
use axum::response::Response;
use axum::{Extension, Router};
use base64::prelude::{BASE64_STANDARD, Engine};
use utoipa::OpenApi;
use utoipa::openapi::path::{Operation, Paths};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{Components, Content, Ref, RefOr, ResponseBuilder, Schema};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter, UtoipaMethodRouterExt};

use super::{hiding, url_tokens};
use crate::api::{Account, Credentials, Problem, Purpose};
use crate::error::{Error, Result};
use crate::service::{Permission, Service};

const SCHEME: &str = "bearer";

#[derive(OpenApi)]
#[openapi(info(title = "Catchment"), components(schemas(Problem)))]
struct Document;

pub struct Routes(OpenApiRouter<Service>);

type Route = UtoipaMethodRouter<Service>;

impl Routes {
    pub fn new() -> Self {
        Self(OpenApiRouter::with_openapi(Document::openapi()))
    }

    /// Adds a route that needs no token.
    pub fn open(self, mut route: Route) -> Self {
        let problem = Content::new(Some(Ref::from_schema_name("Problem")));
        let failure = ResponseBuilder::new()
            .description("An error")
            .content(super::problem::MEDIA_TYPE, problem)
            .build();
        for operation in operations(&mut route.1) {
            let responses = &mut operation.responses.responses;
            responses.insert("default".into(), failure.clone().into());
        }
        Self(self.0.routes(route))
    }

    /// Adds a route for the roles that have `permission`. It is checked before the body is read,
    /// and the handler can take the caller as `Extension<Account>`. Assets that are hidden from
    /// the caller are taken out of its reply; to count without them, it takes `Extension<Sight>`.
    pub fn allow(self, permission: Permission, route: Route) -> Self {
        self.open(Self::guarded(permission, route))
    }

    /// Adds a route for reports, which also takes a token of this purpose as `?token=`.
    pub fn hook(self, purpose: Purpose, route: Route) -> Self {
        let route = Self::guarded_or_url(purpose, Permission::Report, route);
        self.open(route.layer(DefaultBodyLimit::max(super::JOBS_BODY_LIMIT)))
    }

    /// Like [`Self::allow`], and also for whoever has a token of this purpose as `?token=`.
    pub fn allow_or_url(self, purpose: Purpose, permission: Permission, route: Route) -> Self {
        self.open(Self::guarded_or_url(purpose, permission, route))
    }

    /// Like [`Self::allow`], for bodies of up to `bytes`.
    pub fn allow_up_to(self, bytes: usize, permission: Permission, route: Route) -> Self {
        // Around the guard, which reads the body of a caller from whom assets are hidden.
        self.open(Self::guarded(permission, route).layer(DefaultBodyLimit::max(bytes)))
    }

    fn guarded_or_url(purpose: Purpose, permission: Permission, route: Route) -> Route {
        let sign_in =
            move |service, request, next| url_tokens::sign_in(purpose, service, request, next);
        let route = Self::guarded(permission, route);
        route.map(|methods| methods.route_layer(middleware::from_fn(sign_in)))
    }

    fn guarded(permission: Permission, mut route: Route) -> Route {
        let roles = permission.roles().iter().map(ToString::to_string);
        let requirement = SecurityRequirement::new(SCHEME, roles);
        for operation in operations(&mut route.1) {
            operation.security = Some(vec![requirement.clone()]);
        }
        let check = move |service, request, next| guard(permission, service, request, next);
        route.map(|methods| methods.route_layer(middleware::from_fn(check)))
    }

    pub fn finish(self) -> (Router<Service>, utoipa::openapi::OpenApi) {
        let (router, mut document) = self.0.split_for_parts();
        let scheme = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        let components = document.components.get_or_insert_default();
        components.add_security_scheme(SCHEME, scheme);
        open_flattened(components);
        (router, document)
    }
}

/// A type that refuses unknown fields would also refuse those of a type that it is flattened into.
fn open_flattened(components: &mut Components) {
    let mut flattened = Vec::new();
    for schema in components.schemas.values() {
        if let RefOr::T(Schema::AllOf(whole)) = schema {
            flattened.extend(whole.items.iter().filter_map(|part| match part {
                RefOr::Ref(part) => part.ref_location.rsplit('/').next().map(String::from),
                RefOr::T(_) => None,
            }));
        }
    }
    for name in flattened {
        if let Some(RefOr::T(Schema::Object(part))) = components.schemas.get_mut(&name) {
            part.additional_properties = None;
        }
    }
}

fn operations(paths: &mut Paths) -> impl Iterator<Item = &mut Operation> {
    paths.paths.values_mut().flat_map(|item| {
        let methods = [
            &mut item.get,
            &mut item.put,
            &mut item.post,
            &mut item.patch,
            &mut item.delete,
        ];
        methods.into_iter().flatten()
    })
}

async fn guard(
    permission: Permission,
    Extension(service): Extension<Service>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let caller = match request.extensions_mut().remove::<Account>() {
        Some(by_url) => by_url,
        None => {
            let caller = service.authenticate(bearer(request.headers())?).await?;
            permission.require(&caller).map(|()| caller)?
        }
    };
    let sight = service.sight(&caller).await?;
    request.extensions_mut().insert(caller);
    request.extensions_mut().insert(sight.clone());
    hiding::run(sight, request, next).await
}

/// The caller on Atlas's and Ranger's paths, which also take Basic authentication.
pub async fn foreign_caller(service: &Service, headers: &HeaderMap) -> Result<Account> {
    let value = headers.get(header::AUTHORIZATION);
    let parts = value.and_then(|value| value.to_str().ok()?.split_once(' '));
    let Some((_, encoded)) = parts.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("basic"))
    else {
        return service.authenticate(bearer(headers)?).await;
    };
    let decoded = BASE64_STANDARD.decode(encoded.trim()).unwrap_or_default();
    let text = String::from_utf8_lossy(&decoded);
    let (username, password) = text.split_once(':').ok_or_else(|| {
        Error::Unauthenticated("Basic authentication takes `name:password` in Base64".into())
    })?;
    let (username, password) = (username.into(), password.into());
    service
        .authenticate_basic(Credentials { username, password })
        .await
}

pub fn bearer(headers: &HeaderMap) -> Result<&str> {
    headers
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok()?.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case(SCHEME))
        .map(|(_, token)| token.trim())
        .ok_or_else(|| {
            Error::Unauthenticated("send a token as `Authorization: Bearer TOKEN`".into())
        })
}
