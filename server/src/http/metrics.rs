//! Metrics, for Prometheus.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::http::{Method, header};
use axum::response::IntoResponse;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

use super::load::Load;
use crate::error::{Error, Result};
use crate::service::Service;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
/// A client can make up any number of other methods.
const METHODS: [&str; 6] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"];

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    load: Arc<Load>,
    requests: Family<Labels, Counter>,
    durations: Family<Labels, Histogram, fn() -> Histogram>,
}

impl Metrics {
    pub fn new(load: Arc<Load>) -> Self {
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 2.0, 15));
        Self {
            load,
            requests: Family::default(),
            durations: Family::new_with_constructor(histogram),
        }
    }

    pub fn count_request(&self, method: &Method, route: &str, status: u16, elapsed: Duration) {
        let method = METHODS.into_iter().find(|known| *known == method.as_str());
        let method = method.unwrap_or("other");
        let mut labels: Labels = vec![("method", method.into()), ("route", route.into())];
        let seconds = elapsed.as_secs_f64();
        self.durations.get_or_create(&labels).observe(seconds);
        labels.push(("status", status.to_string()));
        self.requests.get_or_create(&labels).inc();
    }
}

/// This replica's metrics, in the OpenMetrics text format.
#[utoipa::path(get, path = "/metrics", tag = "health",
    responses((status = OK, body = String, content_type = "application/openmetrics-text")))]
pub async fn metrics(
    State(service): State<Service>,
    Extension(metrics): Extension<Arc<Metrics>>,
) -> Result<impl IntoResponse> {
    let mut registry = Registry::with_prefix("catchment");
    let (requests, durations) = (metrics.requests.clone(), metrics.durations.clone());
    registry.register("http_requests", "Requests answered", requests);
    let help = "The time until a reply was made";
    registry.register("http_request_duration_seconds", help, durations);

    let (load, vitals) = (&metrics.load, service.vitals());
    let mut gauge = |name: &str, value: f64, help: &str| {
        registry.register(name, help, ConstGauge::new(value));
    };
    gauge(
        "http_connections",
        load.connections() as f64,
        "Open connections",
    );
    gauge(
        "http_requests_at_work",
        load.requests() as f64,
        "Requests at work",
    );
    gauge(
        "http_buffered_bytes",
        load.buffered_bytes() as f64,
        "Large bodies and replies in memory",
    );
    gauge(
        "revision",
        vitals.revision as f64,
        "The revision that reads see",
    );
    gauge(
        "index_lag",
        vitals.index_lag as f64,
        "Revisions that search has yet to see",
    );
    gauge(
        "writes_waiting",
        vitals.writes_waiting as f64,
        "Writes that wait for a commit",
    );
    gauge(
        "column_edges",
        vitals.column_edges as f64,
        "Value edges in the graph",
    );
    gauge(
        "database_silence_seconds",
        vitals.silence.as_secs_f64(),
        "Since the database last answered",
    );

    let mut text = String::new();
    encode(&mut text, &registry).map_err(Error::internal)?;
    Ok(([(header::CONTENT_TYPE, MEDIA_TYPE)], text))
}
