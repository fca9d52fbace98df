//! Posting an alert to a webhook, in the form that its chat service takes.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use serde_json::{Value, json};
use sha2::Sha256;
use url::Url;

use super::Secret;
use crate::api::{Alert, WebhookFormat, WebhookSettings};

pub const TIMEOUT: Duration = Duration::from_secs(10);
/// WeCom takes 2,048, and the others more.
const MAX_TEXT_BYTES: usize = 2000;

/// Blocks. No error names the URL, which may hold a token.
pub fn post(webhook: &WebhookSettings, alert: &Alert) -> Result<()> {
    let read = |name: &Option<String>| name.as_deref().map(Secret::read).transpose();
    let (address, key) = (read(&webhook.url_secret)?, read(&webhook.signing_secret)?);
    let address = address
        .as_ref()
        .map(Secret::reveal)
        .or(webhook.url.as_deref());
    let mut url = Url::parse(address.unwrap_or_default().trim()).context("the URL is not valid")?;
    let mut body = body(webhook.format, alert);
    if let Some(key) = key {
        sign(webhook.format, key.reveal(), &mut url, &mut body)?;
    }

    let mut config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0);
    if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
        config = config.proxy(None);
    }
    let agent: ureq::Agent = config.timeout_global(Some(TIMEOUT)).build().into();
    let mut response = agent
        .post(url.as_str())
        .send_json(&body)
        .map_err(|error| match error {
            ureq::Error::Io(cause) => anyhow!("no answer: {cause}"),
            ureq::Error::Timeout(_) => anyhow!("no answer within {TIMEOUT:?}"),
            ureq::Error::HostNotFound => anyhow!("its host is not found"),
            _ => anyhow!("the request could not be made"),
        })?;
    ensure!(
        response.status().is_success(),
        "it answered {}",
        response.status()
    );
    // The Chinese services answer 200 whatever happens, with a code in the body.
    let field = match webhook.format {
        WebhookFormat::Dingtalk | WebhookFormat::Wecom => "errcode",
        WebhookFormat::Feishu => "code",
        WebhookFormat::Json | WebhookFormat::Slack => return Ok(()),
    };
    let reply: Value = response
        .body_mut()
        .read_json()
        .context("its answer is not JSON")?;
    ensure!(
        reply[field] == 0,
        "it refused the message, with {field} {}",
        reply[field]
    );
    Ok(())
}

/// Plain text throughout, so that no name becomes a link or calls on everybody.
fn body(format: WebhookFormat, alert: &Alert) -> Value {
    let text = format!("[Catchment] {}\n{}", alert.title, alert.text);
    let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
    match format {
        WebhookFormat::Json => json!(alert),
        WebhookFormat::Dingtalk => json!({"msgtype": "text", "text": {"content": text}}),
        WebhookFormat::Wecom => {
            json!({"msgtype": "text", "text": {"content": text.replace('<', "‹")}})
        }
        WebhookFormat::Feishu => {
            json!({"msg_type": "text", "content": {"text": text.replace('<', "‹")}})
        }
        WebhookFormat::Slack => {
            let text = text
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;");
            json!({"text": text, "mrkdwn": false})
        }
    }
}

fn sign(format: WebhookFormat, secret: &str, url: &mut Url, body: &mut Value) -> Result<()> {
    let signature = |key: &str, message: &str| {
        let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes())?.chain_update(message);
        anyhow::Ok(BASE64_STANDARD.encode(mac.finalize().into_bytes()))
    };
    if format == WebhookFormat::Dingtalk {
        let time = Timestamp::now().as_millisecond().to_string();
        let signed = signature(secret, &format!("{time}\n{secret}"))?;
        url.query_pairs_mut()
            .append_pair("timestamp", &time)
            .append_pair("sign", &signed);
    } else {
        let time = Timestamp::now().as_second().to_string();
        body["sign"] = signature(&format!("{time}\n{secret}"), "")?.into();
        body["timestamp"] = time.into();
    }
    Ok(())
}
