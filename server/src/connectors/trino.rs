//! Trino's client protocol: post a statement, then follow `nextUri` until there is none.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use serde::Deserialize;
use serde_json::Value;
use tokio_util::sync::CancellationToken;
use ureq::http::{Method, Request, Response, header};
use ureq::{Agent, Body};
use url::Url;

use super::address::NO_KERBEROS;
use super::{Address, CONNECT_TIMEOUT, Refusal, Row, Secret};

const PAGE_LIMIT_BYTES: u64 = 256 << 20;
const RETRY_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub struct Trino {
    agent: Agent,
    base: String,
    headers: Vec<(&'static str, String)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    next_uri: Option<String>,
    data: Option<Vec<Vec<Value>>>,
    error: Option<Failure>,
}

#[derive(Deserialize)]
struct Failure {
    message: String,
}

impl Trino {
    pub fn new(address: &Address, secret: Option<&Secret>) -> Result<Self> {
        let is_secure = address.url.scheme() == "trino+https";
        let user = Some(address.user()).filter(|user| !user.is_empty());
        let user = user.unwrap_or_else(|| "catchment".into());
        let mut headers = vec![
            ("X-Trino-Source", "catchment".to_owned()),
            ("X-Trino-Catalog", address.database()),
            ("X-Trino-User", user.clone()),
        ];
        if let Some(secret) = secret {
            ensure!(
                is_secure,
                "Trino takes a password only at a trino+https URL"
            );
            let credentials = BASE64_STANDARD.encode(format!("{user}:{}", secret.reveal()));
            headers.push(("Authorization", format!("Basic {credentials}")));
        }
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT));
        let scheme = if is_secure { "https" } else { "http" };
        Ok(Self {
            agent: config.build().into(),
            base: format!("{scheme}://{}", address.authority()),
            headers,
        })
    }

    /// Blocks. A statement that is given up is cancelled.
    pub fn query(&self, sql: &str, limit: Duration, stop: &CancellationToken) -> Result<Vec<Row>> {
        let deadline = Instant::now() + limit;
        let mut rows = Vec::new();
        let mut page = self.page(Method::POST, "/v1/statement", sql, deadline)?;
        loop {
            if let Some(failure) = page.error {
                bail!(Refusal(format!("Trino: {}", failure.message)));
            }
            let data = page.data.into_iter().flatten();
            rows.extend(data.map(|row| row.into_iter().map(text).collect()));
            let Some(next) = page.next_uri else {
                return Ok(rows);
            };
            // Only the path is followed, so that the password goes to no other host.
            let next = Url::parse(&next)?;
            let path = &next[url::Position::BeforePath..];
            let deadline = if stop.is_cancelled() {
                Instant::now()
            } else {
                deadline
            };
            page = self
                .page(Method::GET, path, "", deadline)
                .inspect_err(|_| {
                    let _ = self.send(Method::DELETE, path, "", CONNECT_TIMEOUT);
                })?;
        }
    }

    fn page(&self, method: Method, path: &str, body: &str, deadline: Instant) -> Result<Page> {
        loop {
            let left = deadline.checked_duration_since(Instant::now());
            let left = left.context("Trino did not finish in time")?;
            let mut response = self.send(method.clone(), path, body, left)?;
            match response.status().as_u16() {
                200 => {
                    let body = response.body_mut().with_config().limit(PAGE_LIMIT_BYTES);
                    return body.read_json().context("the reply is not Trino's");
                }
                // The protocol asks clients to repeat these.
                429 | 502..=504 => thread::sleep(RETRY_PAUSE),
                401 if offers_only_kerberos(&response) => bail!("Trino asks for it: {NO_KERBEROS}"),
                _ => bail!("{} answered {}", self.base, response.status()),
            }
        }
    }

    fn send(
        &self,
        method: Method,
        path: &str,
        body: &str,
        limit: Duration,
    ) -> Result<Response<Body>> {
        let url = format!("{}{path}", self.base);
        let mut request = Request::builder().method(method).uri(url);
        for (name, value) in &self.headers {
            request = request.header(*name, value);
        }
        let request = self.agent.configure_request(request.body(body)?);
        let response = self.agent.run(request.timeout_global(Some(limit)).build());
        response.with_context(|| format!("no answer from {}", self.base))
    }
}

fn offers_only_kerberos(response: &Response<Body>) -> bool {
    let offers = response.headers().get_all(header::WWW_AUTHENTICATE);
    let is = |scheme: &str| {
        offers
            .iter()
            .any(|o| o.as_bytes().starts_with(scheme.as_bytes()))
    };
    is("Negotiate") && !is("Basic")
}

fn text(value: Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text),
        other => Some(other.to_string()),
    }
}
