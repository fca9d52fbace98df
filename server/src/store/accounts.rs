//! Users and API tokens. Their history is in the audit log, so old hashes are not kept.

use sqlx::FromRow;

use super::{Db, insert, sql};
use crate::api::{Revision, Role};
use crate::error::Result;

#[derive(Clone, FromRow)]
pub struct UserRow {
    pub name: String,
    #[sqlx(try_from = "String")]
    pub role: Role,
    pub password_hash: String,
    pub password_revision: Revision,
}

#[derive(FromRow)]
pub struct TokenRow {
    pub name: String,
    #[sqlx(try_from = "String")]
    pub role: Role,
    pub secret_hash: String,
    pub created_by: String,
    pub created_at: i64,
}

pub async fn users(db: &mut Db) -> Result<Vec<UserRow>> {
    sql("SELECT * FROM users ORDER BY name").all(db).await
}

pub async fn put_user(db: &mut Db, user: UserRow) -> Result<()> {
    delete_user(db, &user.name).await?;
    let row = [
        user.name.into(),
        user.role.into(),
        user.password_hash.into(),
        user.password_revision.into(),
    ];
    let into = "users (name, role, password_hash, password_revision)";
    insert(db, into, vec![row], "").await
}

pub async fn delete_user(db: &mut Db, name: &str) -> Result<Option<UserRow>> {
    let delete = sql("DELETE FROM users WHERE name = ").bind(name);
    Ok(delete.push(" RETURNING *").all(db).await?.pop())
}

pub async fn tokens(db: &mut Db) -> Result<Vec<TokenRow>> {
    sql("SELECT * FROM tokens ORDER BY name").all(db).await
}

pub async fn insert_token(db: &mut Db, token: TokenRow) -> Result<()> {
    let row = [
        token.name.into(),
        token.role.into(),
        token.secret_hash.into(),
        token.created_by.into(),
        token.created_at.into(),
    ];
    let into = "tokens (name, role, secret_hash, created_by, created_at)";
    insert(db, into, vec![row], "").await
}

pub async fn delete_token(db: &mut Db, name: &str) -> Result<Option<TokenRow>> {
    let delete = sql("DELETE FROM tokens WHERE name = ").bind(name);
    Ok(delete.push(" RETURNING *").all(db).await?.pop())
}
