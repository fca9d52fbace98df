//! Atlas's REST calls, from a path and a body to a reply.

mod admin;
mod entities;
mod glossary;
mod search;
mod types;

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::error::{Code, Error, Result};
use crate::json::{self, Object};
use crate::view::View;

pub struct Request {
    pub method: String,
    /// The decoded segments after `/api/atlas`, without empty ones.
    pub path: Vec<String>,
    pub query: Vec<(String, String)>,
    pub body: Vec<u8>,
}

pub enum Reply {
    Json(Value),
    Zip(Vec<u8>),
    /// 204.
    Nothing,
}

/// What a call asks of its caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    Read,
    /// It changes only what is the caller's own.
    Save,
    /// Where its changes turn out to be curation, it needs `Edit`.
    Report,
    Edit,
    Audit,
    Administer,
}

impl Need {
    pub fn is_write(self) -> bool {
        !matches!(self, Self::Read | Self::Audit)
    }
}

impl Request {
    pub fn segments(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).collect()
    }

    pub fn need(&self) -> Need {
        match (self.method.as_str(), &self.segments()[..]) {
            ("GET", ["v2", "entity", _, "audit"]) => Need::Audit,
            ("GET", _) | ("POST", ["v2", "search", "basic" | "quick"] | ["admin", "export"]) => {
                Need::Read
            }
            (_, ["v2", "search", "saved", ..]) => Need::Save,
            (_, ["admin", "purge"]) => Need::Administer,
            (
                "POST" | "PUT",
                ["v2", "entity"] | ["v2", "entity", "bulk"] | ["v2", "notification", ..],
            ) => Need::Report,
            _ => Need::Edit,
        }
    }

    fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let named = self
            .query
            .iter()
            .filter(move |(key, value)| key == name && !value.is_empty());
        named.map(|(_, value)| value.as_str())
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.all(name).next()
    }

    fn flag(&self, name: &str) -> bool {
        self.text(name)
            .is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    fn number(&self, name: &str) -> Result<Option<i64>> {
        let wrong = |_| Code::INVALID_PARAMETERS.because(format!("{name} must be a whole number"));
        self.text(name)
            .map(|text| text.parse().map_err(wrong))
            .transpose()
    }

    /// The parameters whose names begin with `prefix`, without it.
    fn prefixed(&self, prefix: &str) -> Object {
        let named = self
            .query
            .iter()
            .filter_map(|(key, value)| Some((key.strip_prefix(prefix)?.into(), json!(value))));
        named.collect()
    }

    fn json<T: DeserializeOwned>(&self) -> Result<T> {
        Ok(json::parse(&self.body)?)
    }

    fn not_served(&self) -> Error {
        let (method, path) = (&self.method, self.path.join("/"));
        Code::NOT_SERVED.because(format!(
            "Catchment does not serve {method} /api/atlas/{path}"
        ))
    }
}

impl View<'_> {
    pub fn answer(&mut self, request: &Request) -> Result<Reply> {
        match &request.segments()[..] {
            ["v2", "types", rest @ ..] => self.types_call(request, rest),
            ["v2", "entity", rest @ ..] => self.entity_call(request, rest),
            ["v2", "relationship", rest @ ..] => self.relationship_call(request, rest),
            ["v2", "lineage", rest @ ..] => self.lineage_call(request, rest),
            ["v2", "search", rest @ ..] => self.search_call(request, rest),
            ["v2", "glossary", rest @ ..] => self.glossary_call(request, rest),
            rest => self.admin_call(request, rest),
        }
    }

    fn relationship_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        let link = match (request.method.as_str(), path) {
            ("POST", []) => self.create_relationship(request.json()?)?,
            ("PUT", []) => self.update_relationship(request.json()?)?,
            ("GET", ["guid", guid]) => self.get_link(guid)?,
            ("DELETE", ["guid", guid]) => {
                return self.delete_relationship(guid).map(|()| Reply::Nothing);
            }
            _ => return Err(request.not_served()),
        };
        let mut shown = self.relationship(&link)?;
        if request.method == "GET" {
            shown = json!({ "relationship": shown });
            for guid in link.ends.iter().filter(|_| request.flag("extendedInfo")) {
                let end = self.get(guid)?;
                shown["referredEntities"][guid.as_str()] = self.header(&end, &[])?;
            }
        }
        Ok(Reply::Json(shown))
    }

    fn lineage_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        let start = match (request.method.as_str(), path) {
            ("GET", [guid]) => self.get(guid)?,
            ("GET", ["uniqueAttribute", "type", type_name]) => {
                self.get_named(type_name, &request.prefixed("attr:"))?
            }
            _ => return Err(request.not_served()),
        };
        let direction = request.text("direction").unwrap_or("BOTH").to_uppercase();
        self.lineage(start, &direction, request.number("depth")?.unwrap_or(3))
            .map(Reply::Json)
    }
}
