//! The demo's checks, which run on a SQLite file with a week of the shop's data.

use std::path::Path;

use anyhow::Context;
use jiff::ToSpan;
use serde_json::json;
use sqlx::ConnectOptions;
use sqlx::sqlite::SqliteConnectOptions;

use crate::api::{IncidentList, QualityRunRequest, RuleImport, Written};
use crate::cli::client::Client;
use crate::cli::quality::run_rules;

const DATA: &str = include_str!("../../../../examples/quality/shop.sql");
const RULES: &str = include_str!("../../../../examples/quality/rules.yaml");

/// Blocks. The data is made anew, so that its bad day is yesterday.
pub fn load(client: &Client, folder: &Path) -> anyhow::Result<()> {
    let file = folder.canonicalize()?.join("shop.db");
    tokio::runtime::Handle::current().block_on(async {
        let options = SqliteConnectOptions::new()
            .filename(&file)
            .create_if_missing(true);
        sqlx::raw_sql(DATA)
            .execute(&mut options.disable_statement_logging().connect().await?)
            .await
    })?;
    let url = url::Url::from_file_path(&file)
        .ok()
        .context("the data folder has no URL")?;
    let connection = json!({"url": format!("sqlite://{}", url.path())});
    client.put::<Written>("/api/v1/quality/connections/demo", &connection)?;
    client.send_bytes::<RuleImport>(
        "POST",
        "/api/v1/quality/rules",
        &[("set", "demo")],
        RULES.as_bytes(),
    )?;
    for days_ago in (1..=5).rev() {
        let date = Some(jiff::ZonedDateTime::now().date() - days_ago.days());
        run_rules(
            client,
            &QualityRunRequest {
                date,
                ..QualityRunRequest::default()
            },
        )?;
    }
    let open: IncidentList = client.get("/api/v1/quality/incidents", &[("state", "open")])?;
    for incident in open.incidents {
        println!(
            "Its checks found that {} is bad for {}.",
            incident.table, incident.date
        );
    }
    Ok(())
}
