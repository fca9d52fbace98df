//! The REST API, as commands call it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use serde::Serialize;
use serde::de::DeserializeOwned;
use ureq::http::{Request, Response, StatusCode};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body};

/// How often a request is sent to a server that says it is busy.
const ATTEMPTS: u32 = 5;

#[derive(clap::Args)]
pub struct ServerArgs {
    /// The server's address.
    #[arg(long, env = "CATCHMENT_URL", default_value = "http://127.0.0.1:8080")]
    url: String,
    /// An API token, or the token of a sign-in.
    #[arg(long, env = "CATCHMENT_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A PEM file of the authorities to trust for HTTPS, in place of the public ones.
    #[arg(long, env = "CATCHMENT_CA_CERT", value_name = "FILE")]
    ca_cert: Option<PathBuf>,
}

impl ServerArgs {
    /// CI leaves a secret empty for a pull request from a fork.
    fn token(&self) -> Option<&str> {
        let token = self.token.as_deref();
        token.filter(|token| !token.trim().is_empty())
    }

    pub fn has_token(&self) -> bool {
        self.token().is_some()
    }

    pub fn client(&self) -> anyhow::Result<Client> {
        let advice =
            "set CATCHMENT_TOKEN to a token from POST /api/v1/tokens or POST /api/v1/login";
        let roots = match &self.ca_cert {
            Some(file) => authorities(file)
                .with_context(|| format!("cannot read certificates in {}", file.display()))?,
            None => RootCerts::WebPki,
        };
        Ok(Client::trusting(
            roots,
            &self.url,
            self.token().context(advice)?,
        ))
    }
}

fn authorities(file: &Path) -> anyhow::Result<RootCerts> {
    let mut certificates = Vec::new();
    for item in ureq::tls::parse_pem(&std::fs::read(file)?) {
        if let PemItem::Certificate(certificate) = item? {
            certificates.push(certificate);
        }
    }
    anyhow::ensure!(!certificates.is_empty(), "it holds none in PEM");
    Ok(RootCerts::new_with_certs(&certificates))
}

/// The server's answer to a request that it did not carry out.
#[derive(Debug, thiserror::Error)]
#[error("the server answered {status}: {detail}")]
struct Refusal {
    status: StatusCode,
    detail: String,
}

pub fn is_refusal(error: &anyhow::Error, status: StatusCode) -> bool {
    let refusal = error.downcast_ref::<Refusal>();
    refusal.is_some_and(|refusal| refusal.status == status)
}

/// What a problem detail says, or an error on Atlas's paths.
#[derive(serde::Deserialize)]
struct Explanation {
    #[serde(alias = "errorMessage")]
    detail: String,
}

pub struct Client {
    agent: Agent,
    url: String,
    authorization: String,
}

impl Client {
    pub fn new(url: &str, token: &str) -> Self {
        Self::trusting(RootCerts::WebPki, url, token)
    }

    fn trusting(roots: RootCerts, url: &str, token: &str) -> Self {
        let url = url.trim().trim_end_matches('/');
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .tls_config(TlsConfig::builder().root_certs(roots).build())
            .timeout_connect(Some(Duration::from_secs(10)))
            .timeout_global(Some(Duration::from_secs(600)));
        let scheme = if url.contains("://") { "" } else { "http://" };
        let url = format!("{scheme}{url}");
        if is_loopback(&url) {
            config = config.proxy(None);
        }
        Self {
            agent: config.build().into(),
            url,
            authorization: format!("Bearer {}", token.trim()),
        }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> anyhow::Result<T> {
        self.send_bytes("GET", path, query, &[])
    }

    pub fn put<T: DeserializeOwned>(&self, path: &str, body: &impl Serialize) -> anyhow::Result<T> {
        self.send_bytes("PUT", path, &[], &serde_json::to_vec(body)?)
    }

    pub fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &impl Serialize,
    ) -> anyhow::Result<T> {
        self.post_bytes(path, &serde_json::to_vec(body)?)
    }

    pub fn post_bytes<T: DeserializeOwned>(&self, path: &str, body: &[u8]) -> anyhow::Result<T> {
        self.send_bytes("POST", path, &[], body)
    }

    /// Sends a body as it is.
    pub fn send_bytes<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        query: &[(&str, &str)],
        body: &[u8],
    ) -> anyhow::Result<T> {
        self.parse(&self.download(method, path, query, body)?)
    }

    /// The same, for a reply that is no JSON.
    pub fn download(
        &self,
        method: &str,
        path: &str,
        query: &[(&str, &str)],
        body: &[u8],
    ) -> anyhow::Result<Vec<u8>> {
        let mut url = url::Url::parse(&format!("{}{path}", self.url))
            .with_context(|| format!("cannot reach {}", self.url))?;
        for (name, value) in query {
            url.query_pairs_mut().append_pair(name, value);
        }
        self.exchange(|| {
            let request = Request::builder()
                .method(method)
                .uri(url.as_str())
                .header("Authorization", &self.authorization);
            if method == "GET" {
                return self.agent.run(request.body(())?);
            }
            let request = request.header("Content-Type", "application/json");
            self.agent.run(request.body(body)?)
        })
    }

    fn parse<T: DeserializeOwned>(&self, body: &[u8]) -> anyhow::Result<T> {
        serde_json::from_slice(body).with_context(|| self.foreign())
    }

    fn foreign(&self) -> String {
        format!("{} does not answer as Catchment does", self.url)
    }

    fn exchange(
        &self,
        request: impl Fn() -> Result<Response<Body>, ureq::Error>,
    ) -> anyhow::Result<Vec<u8>> {
        let mut attempt = 1;
        let mut response = loop {
            let response =
                request().map_err(|error| anyhow!("cannot reach {}: {error}", self.url))?;
            if response.status() != StatusCode::SERVICE_UNAVAILABLE || attempt == ATTEMPTS {
                break response;
            }
            std::thread::sleep(Duration::from_secs(attempt.into()));
            attempt += 1;
        };
        let status = response.status();
        let body = response.body_mut().with_config().read_to_vec()?;
        if status.is_success() {
            return Ok(body);
        }
        let detail = self
            .parse(&body)
            .map_or_else(|_| self.foreign(), |Explanation { detail }| detail);
        Err(Refusal { status, detail }.into())
    }
}

/// A proxy named in the environment can't reach this machine's own server.
fn is_loopback(url: &str) -> bool {
    let uri = url.parse::<ureq::http::Uri>().unwrap_or_default();
    matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]"))
}
