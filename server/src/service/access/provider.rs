//! An OpenID Connect provider: its settings, its endpoints and its keys.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use jsonwebtoken::jwk::Jwk;
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use serde::Deserialize;
use serde_json::Value;
use url::{Host, Url, form_urlencoded};

use crate::api::Role;
use crate::error::{Error, Result};

pub const CALLBACK_PATH: &str = "/api/v1/login/oidc/callback";
const TIMEOUT: Duration = Duration::from_secs(10);
/// A key that the provider withdraws is trusted for this long at most.
const KEYS_KEPT: Duration = Duration::from_secs(600);
/// Tokens that name unknown keys can't make us ask more often than this.
const MIN_INTERVAL: Duration = Duration::from_secs(5);

#[derive(clap::Args)]
#[command(next_help_heading = "OpenID Connect")]
pub struct OidcSettings {
    /// Take tokens from the provider at this URL.
    #[arg(long, env = "CATCHMENT_OIDC_ISSUER", value_name = "URL", requires_all = ["oidc_client_id", "oidc_role"])]
    oidc_issuer: Option<String>,
    /// This server's client id there.
    #[arg(long, env = "CATCHMENT_OIDC_CLIENT_ID", value_name = "ID")]
    oidc_client_id: Option<String>,
    /// Its secret, unless it is a public client.
    #[arg(
        long,
        env = "CATCHMENT_OIDC_CLIENT_SECRET",
        value_name = "SECRET",
        hide_env_values = true
    )]
    oidc_client_secret: Option<String>,
    /// An audience that bearer tokens may have in place of the client id.
    #[arg(long, env = "CATCHMENT_OIDC_AUDIENCE", value_name = "NAME")]
    oidc_audience: Option<String>,
    /// The URL at which browsers reach this server. It turns sign-in through the provider on.
    #[arg(long, env = "CATCHMENT_OIDC_PUBLIC_URL", value_name = "URL")]
    oidc_public_url: Option<String>,
    /// The scopes to ask for at sign-in.
    #[arg(
        long,
        env = "CATCHMENT_OIDC_SCOPES",
        value_name = "SCOPES",
        default_value = "openid profile email"
    )]
    oidc_scopes: String,
    /// The claim with the name that policies know the user by.
    #[arg(
        long,
        env = "CATCHMENT_OIDC_USER_CLAIM",
        value_name = "CLAIM",
        default_value = "sub"
    )]
    pub oidc_user_claim: String,
    /// The claim with the user's groups.
    #[arg(
        long,
        env = "CATCHMENT_OIDC_GROUPS_CLAIM",
        value_name = "CLAIM",
        default_value = "groups"
    )]
    pub oidc_groups_claim: String,
    /// Who gets which role, as `admin=platform,viewer=*`. The first that fits counts.
    #[arg(long, env = "CATCHMENT_OIDC_ROLE", value_name = "ROLE=GROUP", value_delimiter = ',', value_parser = role_and_group)]
    pub oidc_role: Vec<(Role, String)>,
}

fn role_and_group(text: &str) -> anyhow::Result<(Role, String)> {
    let (role, group) = text.split_once('=').context("it is written ROLE=GROUP")?;
    Ok((role.trim().to_owned().try_into()?, group.trim().into()))
}

pub struct Provider {
    pub settings: OidcSettings,
    issuer: String,
    client_id: String,
    agent: ureq::Agent,
    last_asked: tokio::sync::Mutex<Option<(Instant, Result<Arc<Published>>)>>,
}

#[derive(Deserialize)]
struct Endpoints {
    issuer: String,
    jwks_uri: String,
    authorization_endpoint: Option<String>,
    token_endpoint: Option<String>,
}

struct Published {
    endpoints: Endpoints,
    /// With their ids.
    keys: Vec<(Option<String>, DecodingKey)>,
}

impl Provider {
    /// The provider is first asked when it is needed, so that the server starts without it.
    pub fn new(settings: OidcSettings) -> anyhow::Result<Option<Self>> {
        let (Some(issuer), Some(client_id)) = (
            settings.oidc_issuer.clone(),
            settings.oidc_client_id.clone(),
        ) else {
            return Ok(None);
        };
        require_privacy(&issuer).context("--oidc-issuer is not usable")?;
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(TIMEOUT))
            .max_redirects(0);
        let (agent, last_asked) = (config.build().into(), Default::default());
        Ok(Some(Self {
            settings,
            issuer,
            client_id,
            agent,
            last_asked,
        }))
    }

    pub fn redirect_url(&self) -> Result<String> {
        let base = self.settings.oidc_public_url.as_ref();
        let base = base.ok_or_else(|| {
            Error::NotFound("sign-in through OIDC needs --oidc-public-url".into())
        })?;
        Ok(format!("{}{CALLBACK_PATH}", base.trim_end_matches('/')))
    }

    pub async fn authorization_url(
        &self,
        state: &str,
        nonce: &str,
        challenge: &str,
    ) -> Result<String> {
        let parameters = [
            ("response_type", "code"),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.redirect_url()?),
            ("scope", &self.settings.oidc_scopes),
            ("state", state),
            ("nonce", nonce),
            ("code_challenge", challenge),
            ("code_challenge_method", "S256"),
        ];
        let published = self.published(KEYS_KEPT).await?;
        let endpoint = published
            .endpoints
            .authorization_endpoint
            .as_deref()
            .unwrap_or_default();
        Ok(Url::parse_with_params(endpoint, parameters)
            .map_err(|error| unavailable(error.into()))?
            .into())
    }

    /// The ID token that a code stands for.
    pub async fn redeem(&self, code: &str, verifier: &str) -> Result<String> {
        let endpoint = self
            .published(KEYS_KEPT)
            .await?
            .endpoints
            .token_endpoint
            .clone()
            .unwrap_or_default();
        require_privacy(&endpoint).map_err(unavailable)?;
        let mut form = vec![
            ("grant_type", "authorization_code".to_owned()),
            ("code", code.into()),
            ("code_verifier", verifier.into()),
            ("redirect_uri", self.redirect_url()?),
        ];
        let mut request = self.agent.post(endpoint);
        if let Some(secret) = &self.settings.oidc_client_secret {
            let [id, secret] = [&self.client_id, secret]
                .map(|text| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>());
            request = request.header(
                "authorization",
                format!("Basic {}", BASE64_STANDARD.encode(format!("{id}:{secret}"))),
            );
        } else {
            form.push(("client_id", self.client_id.clone()));
        }
        let reply = tokio::task::spawn_blocking(move || {
            request.send_form(form)?.body_mut().read_json::<Value>()
        })
        .await?;
        let reply = reply.map_err(|error| {
            Error::Unauthenticated(format!("the provider did not take the code: {error}"))
        })?;
        Ok(reply["id_token"].as_str().unwrap_or_default().into())
    }

    /// The claims of a token that the provider signed for us, and that has not expired.
    pub async fn verify(&self, token: &str, is_bearer: bool) -> Result<Value> {
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::Unauthenticated(format!("the provider's token is refused: {cause}"))
        };
        let header = jsonwebtoken::decode_header(token).map_err(|error| refuse(&error))?;
        let mut validation = Validation::new(header.alg);
        let audience = self.settings.oidc_audience.iter().filter(|_| is_bearer);
        validation.set_audience(&audience.chain([&self.client_id]).collect::<Vec<_>>());
        validation.set_required_spec_claims(&["exp", "aud", "iss"]);
        validation.validate_nbf = true;
        let mut cause = "it names no key of the provider's".to_owned();
        // The second round is for a key that is newer than what we have.
        for max_age in [KEYS_KEPT, MIN_INTERVAL] {
            let published = self.published(max_age).await?;
            validation.set_issuer(&[&published.endpoints.issuer]);
            let fits = |(id, key): &&(Option<String>, DecodingKey)| {
                key.family() == header.alg.family() && (header.kid.is_none() || *id == header.kid)
            };
            for (_, key) in published.keys.iter().filter(fits) {
                match jsonwebtoken::decode::<Value>(token, key, &validation) {
                    Ok(token) => return Ok(token.claims),
                    Err(error) => cause = error.to_string(),
                }
            }
        }
        Err(refuse(&cause))
    }

    async fn published(&self, max_age: Duration) -> Result<Arc<Published>> {
        let mut last = self.last_asked.lock().await;
        match &*last {
            Some((time, answer))
                if time.elapsed()
                    < if answer.is_ok() {
                        max_age
                    } else {
                        MIN_INTERVAL
                    } =>
            {
                answer.clone()
            }
            _ => {
                let (agent, issuer) = (self.agent.clone(), self.issuer.clone());
                let answer = tokio::task::spawn_blocking(move || discover(&agent, &issuer)).await?;
                last.insert((Instant::now(), answer.map(Arc::new).map_err(unavailable)))
                    .1
                    .clone()
            }
        }
    }
}

fn discover(agent: &ureq::Agent, issuer: &str) -> anyhow::Result<Published> {
    let issuer = issuer.trim_end_matches('/');
    let document = format!("{issuer}/.well-known/openid-configuration");
    let endpoints: Endpoints = agent.get(document).call()?.body_mut().read_json()?;
    ensure!(
        endpoints.issuer.trim_end_matches('/') == issuer,
        "it calls itself {}",
        endpoints.issuer
    );
    require_privacy(&endpoints.jwks_uri)?;
    let set: Value = agent
        .get(&endpoints.jwks_uri)
        .call()?
        .body_mut()
        .read_json()?;
    // A set may also hold keys for encryption, and of kinds that we don't know.
    let key = |json: &Value| {
        let jwk = Jwk::deserialize(json)
            .ok()
            .filter(|_| json["use"] != "enc")?;
        let key = DecodingKey::from_jwk(&jwk)
            .ok()
            .filter(|key| key.family() != AlgorithmFamily::Hmac)?;
        Some((jwk.common.key_id, key))
    };
    let keys = set["keys"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(key)
        .collect();
    Ok(Published { endpoints, keys })
}

/// Keys that crossed a network in the clear could be anybody's.
fn require_privacy(url: &str) -> anyhow::Result<()> {
    let parsed = Url::parse(url).with_context(|| format!("{url:?} is no URL"))?;
    let is_local = match parsed.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    };
    ensure!(
        parsed.scheme() == "https" || is_local,
        "{url} must be an https URL"
    );
    Ok(())
}

fn unavailable(cause: anyhow::Error) -> Error {
    Error::Unavailable(format!("the OIDC provider can't be used: {cause:#}"))
}
