//! The HTTP server. A handler only translates: it calls one use case of the service.

mod access;
mod accounts;
mod admission;
mod assets;
mod atlas;
mod audit;
mod catalog;
pub mod connections;
mod download;
mod express;
mod extract;
mod freshness;
mod glossary;
mod health;
mod hiding;
mod hooks;
mod incidents;
mod insight;
mod jobs;
mod load;
mod metrics;
mod observe;
mod oidc;
mod paths;
mod policies;
mod problem;
mod quality;
mod ranger;
mod routes;
mod runs;
mod sources;
mod tags;
mod ui;
mod url_tokens;

use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderName, HeaderValue, header};
use axum::middleware::from_fn_with_state;
use tower_http::compression::predicate::{DefaultPredicate, Predicate, SizeAbove};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use tower_http::decompression::RequestDecompressionLayer;
use tower_http::set_header::SetResponseHeaderLayer;

use crate::service::Service;
pub use load::{Limits, Load};
use paths::all_routes;

/// The most that a request's body may hold after decompression, unless its route allows more.
const BODY_LIMIT: usize = 1 << 20;
/// The same, for the routes that take jobs.
pub const JOBS_BODY_LIMIT: usize = 64 << 20;

const NO_STORING: (HeaderName, HeaderValue) =
    (header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
/// For the clients of Atlas and Ranger, some of which send a password only when asked.
const BASIC_CHALLENGE: HeaderValue = HeaderValue::from_static("Basic realm=\"Catchment\"");
const NO_SNIFFING: (HeaderName, HeaderValue) = (
    header::X_CONTENT_TYPE_OPTIONS,
    HeaderValue::from_static("nosniff"),
);

pub fn openapi() -> utoipa::openapi::OpenApi {
    all_routes().finish().1
}

/// All that answers requests. Cheap to clone.
#[derive(Clone)]
pub struct Application {
    router: Router,
    express: Arc<express::Express>,
}

pub fn application(service: Service, load: Arc<Load>) -> Application {
    let metrics = Arc::new(metrics::Metrics::new(load.clone()));
    Application {
        router: router(service.clone(), load.clone(), metrics.clone()),
        express: Arc::new(express::Express {
            service,
            load,
            metrics,
        }),
    }
}

/// A request passes the layers from the last to the first.
fn router(service: Service, load: Arc<Load>, metrics: Arc<metrics::Metrics>) -> Router {
    let (no_storing, no_sniffing) = (NO_STORING, NO_SNIFFING);
    let worth_compressing = DefaultPredicate::new().and(SizeAbove::new(4096));
    all_routes()
        .finish()
        .0
        .merge(ranger::router())
        .route(atlas::ROUTE, axum::routing::any(atlas::call))
        .fallback(ui::file)
        .method_not_allowed_fallback(problem::method_not_allowed)
        // Each call of `layer` adds a box that every request clones, so there are as few as the
        // types of the bodies allow. Within one, the first is the outermost.
        .layer((
            from_fn_with_state(load, admission::admit),
            from_fn_with_state(service.clone(), freshness::reach_revision),
            DefaultBodyLimit::max(BODY_LIMIT),
            axum::Extension(metrics.clone()),
            axum::Extension(service.clone()),
        ))
        .layer((
            from_fn_with_state(metrics, observe::observe),
            SetResponseHeaderLayer::if_not_present(no_storing.0, no_storing.1),
            SetResponseHeaderLayer::overriding(no_sniffing.0, no_sniffing.1),
            CompressionLayer::new()
                .quality(CompressionLevel::Fastest)
                .compress_when(worth_compressing),
            RequestDecompressionLayer::new(),
        ))
        .with_state(service)
}
