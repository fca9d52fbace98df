//! Users who are known to an OpenID Connect provider: its tokens as bearer tokens, and sign-in by
//! the authorization code flow.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::AccessEdit;
use super::provider::{OidcSettings, Provider};
use super::rulebook::Claim;
use crate::api::{Account, Role};
use crate::error::{Error, Result};
use crate::secret::random_hex;
use crate::service::Service;
use crate::service::accounts::{check_account_name, system};
use crate::service::auth::SESSION_LENGTH;
use crate::store::log;

pub struct Oidc {
    provider: Provider,
    /// It differs from that of password sessions, so that neither passes for the other.
    key: String,
}

#[derive(Serialize, Deserialize)]
struct SessionClaims {
    sub: String,
    exp: i64,
}

/// The start of a sign-in: where the browser goes, and what it keeps in a cookie until it is back.
pub struct Departure {
    pub url: String,
    pub secret: String,
    pub is_https: bool,
}

impl Service {
    pub(super) async fn use_oidc(&self, settings: OidcSettings) -> anyhow::Result<()> {
        if let Some(provider) = Provider::new(settings)? {
            let key = format!(
                "oidc {}",
                log::identity(&mut self.store.read()).await?.session_key
            );
            self.access.oidc.get_or_init(|| Oidc { provider, key });
        }
        Ok(())
    }

    pub fn has_oidc_sign_in(&self) -> bool {
        self.oidc()
            .is_ok_and(|oidc| oidc.provider.redirect_url().is_ok())
    }

    fn oidc(&self) -> Result<&Oidc> {
        self.access
            .oidc
            .get()
            .ok_or_else(|| Error::NotFound("this server has no OIDC provider".into()))
    }

    /// None for a token that is neither the provider's nor a session that came of one.
    pub(in crate::service) async fn authenticate_oidc(
        &self,
        token: &str,
    ) -> Result<Option<Account>> {
        let (Ok(oidc), Ok(header)) = (self.oidc(), jsonwebtoken::decode_header(token)) else {
            return Ok(None);
        };
        if header.alg != Algorithm::HS256 {
            let claims = oidc.provider.verify(token, true).await?;
            return self.admit(oidc, &claims).await.map(Some);
        }
        let key = DecodingKey::from_secret(oidc.key.as_bytes()).map_err(Error::internal)?;
        match jsonwebtoken::decode::<SessionClaims>(token, &key, &Validation::new(Algorithm::HS256))
        {
            Ok(session) => self.account_of(oidc, session.claims.sub).await.map(Some),
            Err(_) => Ok(None),
        }
    }

    pub async fn begin_oidc_sign_in(&self) -> Result<Departure> {
        let (provider, secret) = (&self.oidc()?.provider, random_hex::<32>());
        let challenge = BASE64_URL_SAFE_NO_PAD.encode(Sha256::digest(&secret));
        let url = provider
            .authorization_url(
                &derived("state", &secret),
                &derived("nonce", &secret),
                &challenge,
            )
            .await?;
        let is_https = provider.redirect_url()?.starts_with("https:");
        Ok(Departure {
            url,
            secret,
            is_https,
        })
    }

    /// Gives a session's token.
    pub async fn finish_oidc_sign_in(
        &self,
        code: &str,
        state: &str,
        secret: Option<&str>,
    ) -> Result<String> {
        let (oidc, mut user) = (self.oidc()?, String::new());
        let sign_in = async {
            let stale = || {
                Error::Unauthenticated(
                    "the sign-in was not begun in this browser, or too long ago".into(),
                )
            };
            let secret = secret
                .filter(|secret| derived("state", secret) == state)
                .ok_or_else(stale)?;
            let claims = oidc
                .provider
                .verify(&oidc.provider.redeem(code, secret).await?, false)
                .await?;
            if claims["nonce"] != derived("nonce", secret) {
                return Err(stale());
            }
            user = claims[&oidc.provider.settings.oidc_user_claim]
                .as_str()
                .unwrap_or_default()
                .into();
            self.admit(oidc, &claims).await
        };
        let outcome = sign_in.await;
        let sub = self.log_sign_in(&user, "by OIDC", outcome)?.name;
        let session = SessionClaims {
            sub,
            exp: Timestamp::now().as_second() + SESSION_LENGTH.as_secs(),
        };
        let key = EncodingKey::from_secret(oidc.key.as_bytes()).map_err(Error::internal)?;
        jsonwebtoken::encode(&Header::new(Algorithm::HS256), &session, &key)
            .map_err(Error::internal)
    }

    /// Stores the groups of the user's latest token, so that reports and Trino's rules know them too.
    async fn admit(&self, oidc: &Oidc, claims: &Value) -> Result<Account> {
        let OidcSettings {
            oidc_user_claim,
            oidc_groups_claim,
            ..
        } = &oidc.provider.settings;
        let name = claims[oidc_user_claim]
            .as_str()
            .filter(|name| check_account_name(name).is_ok());
        let name = name.ok_or_else(|| {
            Error::Unauthenticated(format!(
                "the token's claim {oidc_user_claim} is no user name"
            ))
        })?;
        if oidc_user_claim == "email" && claims["email_verified"] == false {
            return Err(Error::Unauthenticated(
                "the provider has not verified the e-mail address".into(),
            ));
        }
        self.refuse_local_name(name).await?;
        let nested = || claims.pointer(&format!("/{}", oidc_groups_claim.replace('.', "/")));
        let groups: BTreeSet<String> = match claims.get(oidc_groups_claim).or_else(nested) {
            Some(Value::Array(groups)) => groups
                .iter()
                .filter_map(Value::as_str)
                .map(Into::into)
                .collect(),
            Some(Value::String(group)) => [group.clone()].into(),
            _ => BTreeSet::new(),
        };
        let issued_at = claims["iat"].as_i64().unwrap_or(0);
        let is_news = match self.rulebook().await?.documents.claims.get(name) {
            Some(known) => known.groups != groups && known.issued_at <= issued_at,
            None => role_of(&oidc.provider.settings, &groups).map(|_| true)?,
        };
        if is_news {
            let role = role_of(&oidc.provider.settings, &groups).ok();
            let role = role.filter(|role| *role == Role::Hook);
            self.put_claim(
                name,
                Claim {
                    groups,
                    issued_at,
                    role,
                },
            )
            .await?;
        }
        self.account_of(oidc, name.into()).await
    }

    async fn account_of(&self, oidc: &Oidc, name: String) -> Result<Account> {
        self.refuse_local_name(&name).await?;
        if !self.rulebook().await?.documents.claims.contains_key(&name) {
            // Another replica may have admitted the user a moment ago.
            self.projections.confirm().await?;
        }
        let claim = self.rulebook().await?.documents.claims.get(&name).cloned();
        let claim = claim.ok_or_else(|| Error::Unauthenticated("sign in again".into()))?;
        let role = role_of(&oidc.provider.settings, &claim.groups)?;
        // The settings may have changed since the groups were stored.
        if role == Role::Hook && claim.role.is_none() {
            let mut claim = Claim::clone(&claim);
            claim.role = Some(role);
            self.put_claim(&name, claim).await?;
        }
        Ok(Account { name, role })
    }

    async fn put_claim(&self, name: &str, claim: Claim) -> Result<()> {
        let edit = AccessEdit::Claim(name.into(), claim);
        self.edit_access(&system(), vec![edit]).await.map(drop)
    }

    /// A user who has signed in, and whose last groups give a role.
    pub(in crate::service) fn oidc_account(&self, name: &str) -> Option<Account> {
        let (settings, rulebook) = (
            &self.oidc().ok()?.provider.settings,
            self.projections.rulebook(),
        );
        let role = role_of(settings, &rulebook.documents.claims.get(name)?.groups).ok()?;
        let name = name.into();
        Some(Account { name, role })
    }

    /// Or whoever is called `admin` at the provider would act under that name here.
    async fn refuse_local_name(&self, name: &str) -> Result<()> {
        match self.projections.accounts().await?.users.contains_key(name) {
            true => Err(Error::Unauthenticated(format!(
                "{name} is a local account, which signs in with its password"
            ))),
            false => Ok(()),
        }
    }
}

fn role_of(settings: &OidcSettings, groups: &BTreeSet<String>) -> Result<Role> {
    let mut roles = settings.oidc_role.iter();
    let first = roles.find(|(_, group)| group == "*" || groups.contains(group));
    first
        .map(|(role, _)| *role)
        .ok_or_else(|| Error::Unauthenticated("none of the user's groups has a role here".into()))
}

fn derived(purpose: &str, secret: &str) -> String {
    hex::encode(Sha256::digest(format!("{purpose} {secret}")))
}
