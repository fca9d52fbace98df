//! Who a caller is: passwords, sessions and API tokens.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use jiff::{SignedDuration, Timestamp};
use jsonwebtoken::{Algorithm, DecodingKey, EncodingKey, Header, Validation};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::Semaphore;

use super::Service;
use crate::api::{Account, Credentials, Revision, Session};
use crate::error::{Error, Result};
use crate::store::Db;
use crate::store::accounts::{self, UserRow};

/// Tells API tokens from sessions, and lets secret scanners find them.
pub const TOKEN_PREFIX: &str = "cmt_";
pub const SESSION_LENGTH: SignedDuration = SignedDuration::from_hours(12);
const MIN_PASSWORD_CHARS: usize = 8;
const MAX_FAILURES_A_MINUTE: u32 = 20;
/// Each takes 19 MiB and a core.
const HASHES_AT_ONCE: usize = 2;
/// So that a flood of sign-ins leaves room for other requests.
const MAX_HASHES_WAITING: usize = 64;

pub struct Auth {
    signing: EncodingKey,
    verifying: DecodingKey,
    validation: Validation,
    hashing: Arc<Semaphore>,
    waiting: Semaphore,
    failures: Mutex<Failures>,
}

/// Wrong passwords by user name, in the minute that began at `since`.
struct Failures {
    since: Instant,
    counts: HashMap<String, u32>,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    sub: String,
    exp: i64,
    password_revision: Revision,
}

/// The users and tokens in force.
#[derive(Default)]
pub struct Accounts {
    pub users: HashMap<String, UserRow>,
    /// By the hash of their secret.
    pub tokens: HashMap<String, Account>,
}

impl Accounts {
    pub async fn load(db: &mut Db) -> Result<Self> {
        let users = accounts::users(db).await?.into_iter();
        let tokens = accounts::tokens(db).await?.into_iter().map(|token| {
            let (name, role) = (format!("token:{}", token.name), token.role);
            (token.secret_hash, Account { name, role })
        });
        Ok(Self {
            users: users.map(|user| (user.name.clone(), user)).collect(),
            tokens: tokens.collect(),
        })
    }
}

impl From<&UserRow> for Account {
    fn from(user: &UserRow) -> Self {
        let (name, role) = (user.name.clone(), user.role);
        Self { name, role }
    }
}

/// A token is random, so a fast hash protects it as well as a slow one would.
pub fn token_hash(token: &str) -> String {
    hex::encode(Sha256::digest(token))
}

impl Service {
    pub async fn sign_in(&self, credentials: Credentials) -> Result<Session> {
        let name = credentials.username.clone();
        let user = self.check_password(credentials).await;
        self.auth
            .session(&self.log_sign_in(&name, "by password", user)?)
    }

    /// A session without a password, for commands that run in the server's own process.
    pub async fn session_of(&self, name: &str) -> Result<Session> {
        let accounts = self.projections.accounts().await?;
        let user = accounts.users.get(name);
        self.auth
            .session(user.ok_or_else(|| super::accounts::no_user(name))?)
    }

    /// The caller that a session or an API token stands for.
    pub async fn authenticate(&self, token: &str) -> Result<Account> {
        let find =
            async || Ok::<_, Error>(self.auth.find(token, &*self.projections.accounts().await?));
        if let Some(account) = find().await? {
            return Ok(account);
        }
        if let Some(account) = Box::pin(self.authenticate_oidc(token)).await? {
            return Ok(account);
        }
        // Another replica may have issued it a moment ago.
        self.projections.confirm().await?;
        find().await?.ok_or_else(|| {
            Error::Unauthenticated("the token is not known, has expired or was revoked".into())
        })
    }

    /// The user, API token or user of the OIDC provider that has this name now.
    pub(super) async fn account_named(&self, name: &str) -> Result<Option<Account>> {
        let accounts = self.projections.accounts().await?;
        let token = || {
            accounts
                .tokens
                .values()
                .find(|token| token.name == name)
                .cloned()
        };
        let local = accounts.users.get(name).map(Account::from).or_else(token);
        Ok(local.or_else(|| self.oidc_account(name)))
    }

    pub(super) async fn check_password(&self, credentials: Credentials) -> Result<UserRow> {
        let Credentials { username, password } = credentials;
        super::check_name("a user", &username)?;
        self.projections.confirm().await?;
        let user = self
            .projections
            .accounts()
            .await?
            .users
            .get(&username)
            .cloned();
        let hash = user.as_ref().map(|user| user.password_hash.clone());
        self.auth.count_failures(&username, 0)?;
        let is_right = self
            .auth
            .slowly(move || is_password(&password, hash))
            .await?;
        if !is_right {
            self.auth.count_failures(&username, 1)?;
        }
        let wrong = || Error::Unauthenticated("the user name or the password is wrong".into());
        user.filter(|_| is_right).ok_or_else(wrong)
    }
}

/// Takes as long without a hash as with one, so that the time does not tell who is a user.
fn is_password(password: &str, hash: Option<String>) -> bool {
    let (argon2, password) = (Argon2::default(), password.as_bytes());
    match hash.and_then(|hash| PasswordHash::new(&hash).ok()) {
        Some(hash) => argon2.verify_password(password, &hash).is_ok(),
        None => {
            let _ = std::hint::black_box(argon2.hash_password(password));
            false
        }
    }
}

impl Auth {
    pub fn new(key: &str) -> Result<Self> {
        let mut validation = Validation::new(Algorithm::HS256);
        validation.leeway = 0;
        Ok(Self {
            signing: EncodingKey::from_secret(key.as_bytes()).map_err(Error::internal)?,
            verifying: DecodingKey::from_secret(key.as_bytes()).map_err(Error::internal)?,
            validation,
            hashing: Arc::new(Semaphore::new(HASHES_AT_ONCE)),
            waiting: Semaphore::new(MAX_HASHES_WAITING),
            failures: Mutex::new(Failures {
                since: Instant::now(),
                counts: HashMap::new(),
            }),
        })
    }

    pub async fn hash_password(&self, password: String) -> Result<String> {
        if password.chars().count() < MIN_PASSWORD_CHARS {
            let rule = format!("a password must have at least {MIN_PASSWORD_CHARS} characters");
            return Err(Error::Invalid(rule));
        }
        let hash = move || Argon2::default().hash_password(password.as_bytes());
        Ok(self
            .slowly(hash)
            .await?
            .map_err(Error::internal)?
            .to_string())
    }

    async fn slowly<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let busy = |_| Error::Unavailable("too many sign-ins are waiting".into());
        let _place = self.waiting.try_acquire().map_err(busy)?;
        let turn = self.hashing.clone().acquire_owned().await;
        let in_turn = move || {
            let outcome = turn.map(|_held| work());
            // A hash fills 19 MiB, which stay resident for good once small objects have moved in.
            mimalloc::collect(true);
            outcome.map_err(Error::internal)
        };
        tokio::task::spawn_blocking(in_turn).await?
    }

    /// Adds to a name's failures, and refuses if it has had too many.
    pub(super) fn count_failures(&self, name: &str, more: u32) -> Result<()> {
        let mut failures = self.failures.lock();
        if failures.since.elapsed() > Duration::from_secs(60) {
            (failures.since, failures.counts) = (Instant::now(), HashMap::new());
        }
        if failures.counts.get(name) >= Some(&MAX_FAILURES_A_MINUTE) {
            let advice = "too many wrong passwords for this user; try again in a minute";
            return Err(Error::TooManyRequests(advice.into()));
        }
        if more > 0 {
            *failures.counts.entry(name.into()).or_default() += more;
        }
        Ok(())
    }

    fn session(&self, user: &UserRow) -> Result<Session> {
        let expires_at = Timestamp::now().checked_add(SESSION_LENGTH);
        let expires_at = expires_at.map_err(Error::internal)?;
        let claims = Claims {
            sub: user.name.clone(),
            exp: expires_at.as_second(),
            password_revision: user.password_revision,
        };
        let token = jsonwebtoken::encode(&Header::new(Algorithm::HS256), &claims, &self.signing);
        Ok(Session {
            token: token.map_err(Error::internal)?,
            expires_at,
            user: user.into(),
        })
    }

    /// The role is looked up each time, so a change to it holds at once.
    fn find(&self, token: &str, accounts: &Accounts) -> Option<Account> {
        if token.starts_with(TOKEN_PREFIX) {
            return accounts.tokens.get(&token_hash(token)).cloned();
        }
        let decoded = jsonwebtoken::decode::<Claims>(token, &self.verifying, &self.validation);
        let claims = decoded.ok()?.claims;
        let user = accounts.users.get(&claims.sub)?;
        (user.password_revision == claims.password_revision).then(|| user.into())
    }
}
