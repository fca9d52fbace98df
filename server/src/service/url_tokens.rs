//! Tokens for senders that can't set a header. A URL gets copied around, so each opens one route.

use super::Service;
use super::auth::token_hash;
use crate::api::{Account, IssuedToken, Purpose, Role, TokenRequest, UrlTokenRequest};
use crate::error::{Error, Result};

/// With its purpose before it, the hash matches no token in a header or on another route.
fn hash(token: &str, purpose: Purpose) -> String {
    format!("{purpose}:{}", token_hash(token))
}

pub(super) fn purpose_of(hash: &str) -> Option<Purpose> {
    hash.split_once(':')?.0.to_owned().try_into().ok()
}

impl Service {
    pub async fn create_url_token(
        &self,
        caller: &Account,
        UrlTokenRequest { name, purpose }: UrlTokenRequest,
    ) -> Result<IssuedToken> {
        let request = TokenRequest {
            name,
            role: Role::Hook,
        };
        self.issue_token(caller, request, |token| hash(token, purpose))
            .await
    }

    pub async fn authenticate_url(&self, token: &str, purpose: Purpose) -> Result<Account> {
        let hash = hash(token, purpose);
        if let Some(account) = self.projections.accounts().await?.tokens.get(&hash) {
            return Ok(account.clone());
        }
        // Another replica may have issued it a moment ago.
        self.projections.catch_up().await?;
        let accounts = self.projections.accounts().await?;
        accounts.tokens.get(&hash).cloned().ok_or_else(|| {
            Error::Unauthenticated(format!(
                "a token in this URL must come from POST /api/v1/url-tokens, for the purpose {purpose}"
            ))
        })
    }
}
