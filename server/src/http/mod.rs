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
use utoipa_axum::routes;

use crate::api::Purpose;
use crate::service::{Permission, Service};
pub use load::{Limits, Load};
use routes::Routes;

/// The most that a request's body may hold after decompression, unless its route allows more.
const BODY_LIMIT: usize = 1 << 20;
/// The same, for the routes that take jobs.
pub const JOBS_BODY_LIMIT: usize = 64 << 20;

const NO_STORING: (HeaderName, HeaderValue) =
    (header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
const NO_SNIFFING: (HeaderName, HeaderValue) = (
    header::X_CONTENT_TYPE_OPTIONS,
    HeaderValue::from_static("nosniff"),
);

/// Every route, with who may call it.
fn all_routes() -> Routes {
    use Permission::*;
    Routes::new()
        .open(routes!(health::live))
        .open(routes!(health::ready))
        .allow(Read, routes!(metrics::metrics))
        .open(routes!(accounts::login))
        .open(routes!(oidc::sign_in_ways))
        .open(routes!(oidc::begin_oidc))
        .open(routes!(oidc::finish_oidc))
        .allow(SignedIn, routes!(accounts::me))
        .allow(SignedIn, routes!(accounts::change_password))
        .allow(Administer, routes!(accounts::list_users))
        .allow(Administer, routes!(accounts::put_user))
        .allow(Administer, routes!(accounts::delete_user))
        .allow(Administer, routes!(accounts::list_tokens))
        .allow(Administer, routes!(accounts::create_token))
        .allow(Administer, routes!(accounts::revoke_token))
        .allow(Read, routes!(assets::summary))
        .allow(Read, routes!(assets::search))
        .allow(Read, routes!(assets::list_assets))
        .allow(Read, routes!(assets::get_asset))
        .allow(Edit, routes!(assets::edit_asset))
        .allow(Read, routes!(tags::list_tags))
        .allow(Read, routes!(tags::get_tag))
        .allow(Edit, routes!(tags::define_tag))
        .allow(Edit, routes!(tags::delete_tag))
        .allow(Read, routes!(tags::tagged_assets))
        .allow(Read, routes!(tags::tag_arrivals))
        .allow(Edit, routes!(tags::set_tag))
        .allow(Edit, routes!(tags::remove_tag))
        .allow(Read, routes!(tags::tag_overlay))
        .allow(Read, routes!(tags::list_tag_rules))
        .allow(Edit, routes!(tags::put_tag_rule))
        .allow(Edit, routes!(tags::delete_tag_rule))
        .allow(Read, routes!(glossary::get_glossary))
        .allow(Read, routes!(glossary::get_term))
        .allow(Edit, routes!(glossary::put_term))
        .allow(Edit, routes!(glossary::delete_term))
        .allow(Edit, routes!(glossary::put_category))
        .allow(Edit, routes!(glossary::delete_category))
        .allow(Edit, routes!(glossary::bind_term))
        .allow(Edit, routes!(glossary::unbind_term))
        .allow(Read, routes!(catalog::export_catalog))
        .allow(Read, routes!(catalog::list_suggestions))
        .allow(Edit, routes!(catalog::judge_suggestions))
        .allow(Edit, routes!(catalog::draw_edge))
        .allow(Edit, routes!(catalog::erase_edge))
        .allow(Read, routes!(catalog::get_difference))
        .allow(Read, routes!(catalog::schema_history))
        .allow(Audit, routes!(audit::export_events))
        .allow(Audit, routes!(audit::export_decisions))
        .allow(Audit, routes!(audit::verify_events))
        .allow_up_to(JOBS_BODY_LIMIT, Edit, routes!(catalog::import_catalog))
        .allow(Read, routes!(assets::lineage))
        .allow(Read, routes!(insight::impact))
        .allow(Read, routes!(insight::impact_csv))
        .allow(Read, routes!(insight::paths_between))
        .allow(Read, routes!(insight::joins))
        .allow(Read, routes!(insight::unused))
        .allow(Read, routes!(insight::delay))
        .allow(Read, routes!(insight::worklist))
        .allow(Read, routes!(insight::lint_rules))
        .allow(Read, routes!(insight::analyze_draft))
        .allow(Read, routes!(jobs::list_jobs))
        .allow(Read, routes!(jobs::get_job))
        .allow(Read, routes!(jobs::coverage))
        .allow_up_to(JOBS_BODY_LIMIT, Report, routes!(jobs::submit_job))
        .allow_up_to(JOBS_BODY_LIMIT, Report, routes!(jobs::submit_batch))
        .allow(Edit, routes!(jobs::retire_job))
        .allow(Inspect, routes!(policies::list_policies))
        .allow(Inspect, routes!(policies::policy_changes))
        .allow(Inspect, routes!(policies::get_policy))
        .allow(Administer, routes!(policies::create_policy))
        .allow(Administer, routes!(policies::update_policy))
        .allow(Administer, routes!(policies::delete_policy))
        .allow_up_to(
            JOBS_BODY_LIMIT,
            Administer,
            routes!(policies::import_policies),
        )
        .allow(Inspect, routes!(policies::list_policy_services))
        .allow(Administer, routes!(policies::put_policy_service))
        .allow(Administer, routes!(policies::delete_policy_service))
        .allow(Inspect, routes!(policies::list_groups))
        .allow(Administer, routes!(policies::put_group))
        .allow(Administer, routes!(policies::delete_group))
        .allow(Administer, routes!(policies::delete_claim))
        .allow(Inspect, routes!(policies::list_roles))
        .allow(Administer, routes!(policies::put_role))
        .allow(Administer, routes!(policies::delete_role))
        .allow(Read, routes!(access::check_access))
        .allow(Read, routes!(access::check_access_batch))
        .allow(Read, routes!(access::check_statement))
        .allow(Inspect, routes!(access::exposure_report))
        .allow(Inspect, routes!(access::list_readers))
        .allow(Inspect, routes!(access::preview_policies))
        .allow_or_url(Purpose::TrinoRules, Inspect, routes!(access::trino_rules))
        .allow(Audit, routes!(access::list_decisions))
        .allow(Audit, routes!(access::verify_decisions))
        .allow(Audit, routes!(audit::list_events))
        .with(quality::routes)
        .with(incidents::routes)
        .allow(Administer, routes!(url_tokens::create_url_token))
        .allow(Administer, routes!(sources::list_sources))
        .allow(Administer, routes!(sources::put_source))
        .allow(Administer, routes!(sources::delete_source))
        .allow(Administer, routes!(sources::sync_source))
        .allow(Read, routes!(sources::get_statistics))
        .allow(Read, routes!(runs::list_runs))
        .allow(Read, routes!(runs::latest_runs))
        .allow(Read, routes!(runs::get_usage))
        .hook(Purpose::Runs, routes!(runs::report_run))
        .hook(Purpose::Runs, routes!(runs::report_runs))
        .hook(Purpose::Openlineage, routes!(hooks::openlineage_event))
        .hook(Purpose::Openlineage, routes!(hooks::openlineage_batch))
        .hook(Purpose::Azkaban, routes!(hooks::azkaban_callback))
        .hook(
            Purpose::Dolphinscheduler,
            routes!(hooks::dolphinscheduler_alert),
        )
        .hook(Purpose::Trino, routes!(hooks::trino_event))
        .hook(Purpose::Hive, routes!(hooks::hive_log))
        .hook(Purpose::Kyuubi, routes!(hooks::kyuubi_log))
}

pub fn openapi() -> utoipa::openapi::OpenApi {
    all_routes().finish().1
}

/// A request passes the layers from the last to the first.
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
