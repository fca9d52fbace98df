use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Does everything, and manages users and tokens.
    Admin,
    /// Reads the catalog and changes it.
    Steward,
    /// Reads the catalog and the audit log.
    Auditor,
    /// Reads the catalog.
    Viewer,
    /// Reports jobs, and reads nothing.
    Hook,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Credentials {
    pub username: String,
    pub password: String,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Session {
    /// Send it as `Authorization: Bearer`.
    pub token: String,
    #[schema(value_type = String, format = DateTime)]
    pub expires_at: Timestamp,
    pub user: Account,
}

/// A user, or an API token as `token:NAME`.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct Account {
    pub name: String,
    pub role: Role,
}

#[derive(Serialize, ToSchema)]
pub struct UserList {
    pub users: Vec<Account>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct UserSettings {
    pub role: Role,
    /// Required for a new user. Setting it ends the user's sessions.
    pub password: Option<String>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PasswordChange {
    pub old_password: String,
    pub new_password: String,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TokenRequest {
    pub name: String,
    pub role: Role,
}

#[derive(Serialize, ToSchema)]
pub struct IssuedToken {
    /// Shown only here. Send it as `Authorization: Bearer`.
    pub token: String,
    pub revision: i64,
}

#[derive(Serialize, ToSchema)]
pub struct TokenInfo {
    pub name: String,
    pub role: Role,
    /// Set for a token that is sent in the URL of one hook.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub purpose: Option<super::Purpose>,
    pub created_by: String,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Timestamp,
}

#[derive(Serialize, ToSchema)]
pub struct TokenList {
    pub tokens: Vec<TokenInfo>,
}
