//! Managing users and API tokens.

use serde_json::json;

use super::Service;
use super::auth::{TOKEN_PREFIX, token_hash};
use super::write::{Change, Commit, Event};
use crate::api::*;
use crate::error::{Error, Result};
use crate::secret::random_hex;
use crate::store::accounts::{self, TokenRow, UserRow};
use crate::store::log;

/// The first user.
pub const ADMIN: &str = "admin";
const SYSTEM: &str = "system";

/// The actor of what the server does by itself.
pub(super) fn system() -> Account {
    let (name, role) = (SYSTEM.into(), Role::Admin);
    Account { name, role }
}

pub enum AccountChange {
    /// Refused if there are users.
    CreateFirstAdmin {
        hash: String,
    },
    PutUser {
        user: Account,
        hash: Option<String>,
    },
    SetOwnPassword {
        hash: String,
    },
    DeleteUser {
        name: String,
    },
    CreateToken {
        token: Account,
        hash: String,
    },
    RevokeToken {
        name: String,
    },
}

impl Service {
    /// Makes the user `admin` unless there are users, and says whether it did.
    pub async fn create_first_admin(&self, password: String) -> Result<bool> {
        if !self.projections.accounts().await?.users.is_empty() {
            return Ok(false);
        }
        let hash = self.auth.hash_password(password).await?;
        let change = AccountChange::CreateFirstAdmin { hash };
        match self.change_accounts(&system(), change).await {
            Err(Error::Conflict(_)) => Ok(false),
            written => written.map(|_| true),
        }
    }

    pub async fn reset_admin(&self, password: String) -> Result<Written> {
        let (role, password) = (Role::Admin, Some(password));
        let settings = UserSettings { role, password };
        self.put_user(&system(), ADMIN.into(), settings).await
    }

    pub async fn users(&self) -> Result<UserList> {
        let users = accounts::users(&mut self.store.read()).await?;
        let users = users.iter().map(Account::from).collect();
        Ok(UserList { users })
    }

    pub async fn put_user(
        &self,
        caller: &Account,
        name: String,
        settings: UserSettings,
    ) -> Result<Written> {
        check_account_name(&name)?;
        let hash = match settings.password {
            Some(password) => Some(self.auth.hash_password(password).await?),
            None => None,
        };
        let role = settings.role;
        let user = Account { name, role };
        self.change_accounts(caller, AccountChange::PutUser { user, hash })
            .await
    }

    pub async fn delete_user(&self, caller: &Account, name: String) -> Result<Written> {
        self.change_accounts(caller, AccountChange::DeleteUser { name })
            .await
    }

    pub async fn change_password(
        &self,
        caller: &Account,
        change: PasswordChange,
    ) -> Result<Written> {
        let (username, password) = (caller.name.clone(), change.old_password);
        match self
            .check_password(Credentials { username, password })
            .await
        {
            // The caller's session is sound, so this is no 401.
            Err(Error::Unauthenticated(_)) => {
                Err(Error::Invalid("the old password is wrong".into()))
            }
            checked => checked,
        }?;
        let hash = self.auth.hash_password(change.new_password).await?;
        self.change_accounts(caller, AccountChange::SetOwnPassword { hash })
            .await
    }

    pub async fn tokens(&self) -> Result<TokenList> {
        let describe = |token: TokenRow| {
            Ok(TokenInfo {
                purpose: super::url_tokens::purpose_of(&token.secret_hash),
                name: token.name,
                role: token.role,
                created_by: token.created_by,
                created_at: log::timestamp(token.created_at)?,
            })
        };
        let tokens = accounts::tokens(&mut self.store.read()).await?;
        let tokens = tokens.into_iter().map(describe).collect::<Result<_>>()?;
        Ok(TokenList { tokens })
    }

    pub async fn create_token(
        &self,
        caller: &Account,
        request: TokenRequest,
    ) -> Result<IssuedToken> {
        self.issue_token(caller, request, token_hash).await
    }

    /// `hash` gives what is stored of the secret.
    pub(super) async fn issue_token(
        &self,
        caller: &Account,
        TokenRequest { name, role }: TokenRequest,
        hash: impl FnOnce(&str) -> String,
    ) -> Result<IssuedToken> {
        check_account_name(&name)?;
        let token = format!("{TOKEN_PREFIX}{}", random_hex::<24>());
        let change = AccountChange::CreateToken {
            token: Account { name, role },
            hash: hash(&token),
        };
        let revision = self.change_accounts(caller, change).await?.revision;
        Ok(IssuedToken { token, revision })
    }

    pub async fn revoke_token(&self, caller: &Account, name: String) -> Result<Written> {
        self.change_accounts(caller, AccountChange::RevokeToken { name })
            .await
    }

    async fn change_accounts(&self, caller: &Account, change: AccountChange) -> Result<Written> {
        Ok(self.write(caller, Change::Accounts(change)).await?.into())
    }
}

/// Without `:` or the name `system`, no user can pass for a token or the server in the audit log.
pub(super) fn check_account_name(name: &str) -> Result<()> {
    let is_allowed = |c: char| c.is_alphanumeric() || "._-@".contains(c);
    let is_word = name.chars().all(is_allowed) && name.starts_with(char::is_alphanumeric);
    if is_word && name.chars().count() <= 100 && name != SYSTEM {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "a name has up to 100 letters, digits and `._-@`, begins with a letter or digit, \
        and is not `{SYSTEM}`"
    )))
}

pub(super) fn no_user(name: &str) -> Error {
    Error::NotFound(format!("there is no user {name}"))
}

impl AccountChange {
    pub async fn apply(&self, commit: &mut Commit) -> Result<()> {
        let users = accounts::users(&mut commit.db).await?;
        let find = |name: &str| users.iter().find(|user| user.name == name);
        match self {
            Self::CreateFirstAdmin { .. } if !users.is_empty() => {
                Err(Error::Conflict("there are users already".into()))
            }
            Self::CreateFirstAdmin { hash } => {
                let (name, role) = (ADMIN.into(), Role::Admin);
                put_user(commit, None, &Account { name, role }, Some(hash)).await
            }
            Self::PutUser { user, hash } => {
                put_user(commit, find(&user.name), user, hash.as_ref()).await
            }
            Self::SetOwnPassword { hash } => {
                let user = find(commit.actor()).ok_or_else(|| no_user(commit.actor()))?;
                put_user(commit, Some(user), &user.into(), Some(hash)).await
            }
            Self::DeleteUser { name } => delete_user(commit, name).await,
            Self::CreateToken { token, hash } => create_token(commit, token, hash).await,
            Self::RevokeToken { name } => revoke_token(commit, name).await,
        }
    }
}

async fn put_user(
    commit: &mut Commit,
    old: Option<&UserRow>,
    user: &Account,
    hash: Option<&String>,
) -> Result<()> {
    let (password_hash, password_revision) = match (hash, old) {
        (Some(hash), _) => (hash.clone(), commit.revision()),
        (None, Some(old)) if old.role == user.role => return Ok(()),
        (None, Some(old)) => (old.password_hash.clone(), old.password_revision),
        (None, None) => return Err(Error::Invalid("a new user needs a password".into())),
    };
    let row = UserRow {
        name: user.name.clone(),
        role: user.role,
        password_hash,
        password_revision,
    };
    accounts::put_user(&mut commit.db, row).await?;
    commit.record(Event {
        action: old.map_or("user.create", |_| "user.update"),
        subject: user.name.clone(),
        before: old.map(|old| json!({ "role": old.role })),
        after: Some(json!({ "role": user.role, "password_set": hash.is_some() })),
        ..Event::default()
    });
    require_an_admin(commit).await
}

async fn delete_user(commit: &mut Commit, name: &str) -> Result<()> {
    let old = accounts::delete_user(&mut commit.db, name).await?;
    commit.record(Event {
        action: "user.delete",
        subject: name.into(),
        before: Some(json!({ "role": old.ok_or_else(|| no_user(name))?.role })),
        ..Event::default()
    });
    require_an_admin(commit).await
}

async fn require_an_admin(commit: &mut Commit) -> Result<()> {
    let users = accounts::users(&mut commit.db).await?;
    if users.iter().any(|user| user.role == Role::Admin) {
        return Ok(());
    }
    Err(Error::Conflict(
        "this is the last admin; make another first".into(),
    ))
}

async fn create_token(commit: &mut Commit, token: &Account, hash: &str) -> Result<()> {
    let tokens = accounts::tokens(&mut commit.db).await?;
    if tokens.iter().any(|other| other.name == token.name) {
        let advice = format!("there is a token {} already; revoke it first", token.name);
        return Err(Error::Conflict(advice));
    }
    let row = TokenRow {
        name: token.name.clone(),
        role: token.role,
        secret_hash: hash.into(),
        created_by: commit.actor().into(),
        created_at: commit.time(),
    };
    commit.record(Event {
        action: "token.create",
        subject: token.name.clone(),
        after: Some(json!({ "role": token.role })),
        ..Event::default()
    });
    accounts::insert_token(&mut commit.db, row).await
}

async fn revoke_token(commit: &mut Commit, name: &str) -> Result<()> {
    let old = accounts::delete_token(&mut commit.db, name).await?;
    let old = old.ok_or_else(|| Error::NotFound(format!("there is no token {name}")))?;
    commit.record(Event {
        action: "token.revoke",
        subject: name.into(),
        before: Some(json!({ "role": old.role })),
        ..Event::default()
    });
    Ok(())
}
