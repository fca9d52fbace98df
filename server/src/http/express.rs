//! Engines ask for one access decision after another, and the router's layers cost several times
//! what a decision does. So the plainest such requests pass them by. Any other, and any that would
//! be refused for who sent it, goes to the router, which gives the same answers.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::body::{Body, HttpBody};
use axum::extract::{FromRequest, Request};
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use tokio::time::timeout;

use super::extract::Json;
use super::load::{Load, Peer};
use super::metrics::Metrics;
use super::problem::problem;
use super::{NO_SNIFFING, NO_STORING, freshness, observe, routes};
use crate::api::Account;
use crate::error::Result;
use crate::service::{Permission, Service};

const PATH: &str = "/api/v1/access/check";
const MAX_BODY: u64 = 4096;

pub struct Express {
    pub service: Service,
    pub load: Arc<Load>,
    pub metrics: Arc<Metrics>,
}

pub fn is_plain_check(request: &Request<impl HttpBody>) -> bool {
    request.method() == Method::POST
        && request.uri().path() == PATH
        && request
            .body()
            .size_hint()
            .exact()
            .is_some_and(|length| length <= MAX_BODY)
        && !request.headers().contains_key(header::CONTENT_ENCODING)
        && !request.headers().contains_key(freshness::HEADER)
}

impl Express {
    /// None if the router must answer.
    pub async fn admit(&self, headers: &header::HeaderMap, peer: &Arc<Peer>) -> Option<Account> {
        let _at_work = self.load.take_slot(peer)?;
        let caller = self
            .service
            .authenticate(routes::bearer(headers).ok()?)
            .await
            .ok()?;
        Permission::Read.require(&caller).ok()?;
        self.service
            .sight(&caller)
            .await
            .ok()?
            .sees_all()
            .then_some(caller)
    }

    pub async fn answer(
        &self,
        caller: Account,
        client: SocketAddr,
        request: Request<Body>,
    ) -> Response {
        let answer =
            |request: Request| async { self.decide(&caller, request).await.into_response() };
        let mut response = observe::noted(&self.metrics, client, PATH, request, answer).await;
        response.headers_mut().extend([NO_STORING, NO_SNIFFING]);
        response
    }

    async fn decide(&self, caller: &Account, request: Request) -> Result<Response> {
        let Ok(question) =
            timeout(self.load.client_timeout(), Json::from_request(request, &())).await
        else {
            return Ok(problem(
                StatusCode::REQUEST_TIMEOUT,
                "the body came too slowly".into(),
            ));
        };
        Ok(Json(self.service.check_access(caller, question?.0).await?).into_response())
    }
}
