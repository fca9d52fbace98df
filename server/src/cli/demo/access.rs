//! The example's users and policies, and some statements that were checked.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::activity::rows;
use crate::cli::client::Client;
use crate::secret::random_hex;

#[derive(Deserialize)]
struct User {
    name: String,
    role: String,
    group: String,
}

pub fn load(client: &Client, schema: &str) -> Result<()> {
    let known: Value = client.get("/api/v1/users", &[])?;
    let is_known = |name: &str| {
        known["users"]
            .as_array()
            .into_iter()
            .flatten()
            .any(|user| user["name"] == name)
    };
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for User { name, role, group } in rows(include_str!("../../../../examples/access/users.csv"))? {
        if !is_known(&name) {
            // Nobody is told it: to see the catalog as this user, the admin sets another.
            let settings = json!({ "role": role, "password": random_hex::<16>() });
            client.put::<IgnoredAny>(&format!("/api/v1/users/{name}"), &settings)?;
        }
        groups.entry(group).or_default().push(name);
    }
    for (group, users) in groups {
        client.put::<IgnoredAny>(
            &format!("/api/v1/groups/{group}"),
            &json!({ "users": users }),
        )?;
    }
    let policies = include_bytes!("../../../../examples/access/policies.json");
    client.post_bytes::<IgnoredAny>("/api/v1/policies/import", policies)?;
    for (user, sql) in
        rows::<(String, String)>(include_str!("../../../../examples/access/statements.csv"))?
    {
        let question = json!({ "user": user, "sql": sql, "default_schema": schema });
        client.post::<IgnoredAny>("/api/v1/access/statement", &question)?;
    }
    Ok(())
}
