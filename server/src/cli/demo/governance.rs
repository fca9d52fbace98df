//! The example's tags, glossary, owners and descriptions.

use anyhow::Result;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::cli::client::Client;

const DEFINITIONS: &str = include_str!("../../../../examples/governance/definitions.json");
const CATALOG: &[u8] = include_bytes!("../../../../examples/governance/catalog.csv");

pub fn load(client: &Client) -> Result<()> {
    // What has been edited since an earlier start stays as it is.
    let query = [("action", "asset.describe"), ("limit", "1")];
    if !client.get::<Value>("/api/v1/audit", &query)?["events"][0].is_null() {
        return Ok(());
    }
    for (path, body) in serde_json::from_str::<Vec<(String, Value)>>(DEFINITIONS)? {
        client.put::<IgnoredAny>(&format!("/api/v1/{path}"), &body)?;
    }
    client.post_bytes::<IgnoredAny>("/api/v1/catalog.csv", CATALOG)?;
    Ok(())
}
