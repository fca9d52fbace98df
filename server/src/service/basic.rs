//! Basic authentication, which Atlas's and Ranger's clients send with every call.

use foldhash::HashMap;
use parking_lot::RwLock;

use super::Service;
use super::auth::{TOKEN_PREFIX, token_hash};
use crate::api::{Account, Credentials};
use crate::error::Result;
use crate::secret::random_hex;
use crate::store::accounts::UserRow;

/// A fast hash of each user's last right password, since the slow one can't be paid on every call.
pub struct Remembered {
    salt: String,
    by_user: RwLock<HashMap<String, String>>,
}

impl Default for Remembered {
    fn default() -> Self {
        Self {
            salt: random_hex::<32>(),
            by_user: RwLock::default(),
        }
    }
}

impl Remembered {
    /// It changes with the stored hash, so a new password ends the old one at once.
    fn digest(&self, user: &UserRow, password: &str) -> String {
        token_hash(&format!("{}{}{password}", self.salt, user.password_hash))
    }
}

impl Service {
    /// The password may also be an API token, with any user name.
    pub async fn authenticate_basic(&self, credentials: Credentials) -> Result<Account> {
        let password = credentials.password.clone();
        if password.starts_with(TOKEN_PREFIX)
            && let Ok(account) = self.authenticate(&password).await
        {
            return Ok(account);
        }
        let (accounts, known) = (self.projections.accounts().await?, &self.passwords);
        // Or guesses would be free for as long as the right password is remembered.
        self.auth.count_failures(&credentials.username, 0)?;
        if let Some(user) = accounts.users.get(&credentials.username)
            && known.by_user.read().get(&user.name) == Some(&known.digest(user, &password))
        {
            return Ok(user.into());
        }
        let name = credentials.username.clone();
        let user = self.check_password(credentials).await;
        let user = self.log_sign_in(&name, "by Basic authentication", user)?;
        let digest = known.digest(&user, &password);
        known.by_user.write().insert(user.name.clone(), digest);
        Ok((&user).into())
    }
}
