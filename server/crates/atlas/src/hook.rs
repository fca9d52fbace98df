//! The messages that Atlas's hooks send: plain, compressed, or split into parts.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use catchment_model::Name;
use serde::Deserialize;
use serde_json::Value;

use crate::error::{Code, Result, refuse};
use crate::json::{self, Budget};
use crate::view::{SAVED_SEARCH, View};
use crate::wire::{Entities, Entity, Reference};
use crate::write::Mode;

/// The most that a request's messages may hold once they are whole and decompressed.
pub const MAX_MESSAGE_BYTES: usize = 128 << 20;
const MAX_VALUES: usize = 8_000_000;
const MAX_PARTS: i64 = 1000;
const MAX_ID_BYTES: usize = 256;

pub enum Envelope {
    Whole(Message),
    Part(Part),
}

pub struct Part {
    pub id: String,
    /// Counted from 0.
    pub index: i64,
    pub count: i64,
    pub is_compressed: bool,
    pub text: String,
}

#[derive(Clone)]
pub struct Message {
    user: Option<Name>,
    action: Action,
}

#[derive(Clone)]
enum Action {
    Write(Vec<Entity>),
    Update(Box<Reference>, Vec<Entity>),
    Delete(Vec<Reference>),
}

/// A body holds one message or a list, each as an object or as JSON inside a string.
pub fn read_envelopes(body: &[u8]) -> Result<Vec<Result<Envelope>>> {
    let mut budget = Budget::new(MAX_MESSAGE_BYTES, MAX_VALUES);
    budget.spend(body)?;
    let listed = match json::parse(body)? {
        Value::Array(listed) => listed,
        one => vec![one],
    };
    let open = |one| match one {
        Value::String(text) => open(json::parse(text.as_bytes())?, &mut budget),
        other => open(other, &mut budget),
    };
    Ok(listed.into_iter().map(open).collect())
}

fn open(mut envelope: Value, budget: &mut Budget) -> Result<Envelope> {
    let is_compressed = envelope["msgCompressionKind"] == "GZIP";
    let count = envelope["msgSplitCount"].as_i64().unwrap_or(1);
    let Some(text) = envelope["message"].as_str() else {
        let inner = envelope.get_mut("message").map(Value::take);
        return Message::read(inner.unwrap_or(envelope)).map(Envelope::Whole);
    };
    if count <= 1 {
        return Message::decode(text, is_compressed, budget).map(Envelope::Whole);
    }
    let id = envelope["msgId"]
        .as_str()
        .filter(|id| (1..=MAX_ID_BYTES).contains(&id.len()));
    match (id, envelope["msgSplitIdx"].as_i64()) {
        (Some(id), Some(index)) if (0..count).contains(&index) && count <= MAX_PARTS => {
            Ok(Envelope::Part(Part {
                id: id.into(),
                index,
                count,
                is_compressed,
                text: text.into(),
            }))
        }
        _ => refuse!(
            BAD_REQUEST,
            "a part needs a msgId, and a msgSplitIdx below a msgSplitCount of at most {MAX_PARTS}"
        ),
    }
}

impl Message {
    /// Takes the text of all its parts, in order.
    pub fn join(parts: &[String], is_compressed: bool) -> Result<Self> {
        Self::decode(
            &parts.concat(),
            is_compressed,
            &mut Budget::new(MAX_MESSAGE_BYTES, MAX_VALUES),
        )
    }

    /// Takes the Base64 of a whole envelope.
    fn decode(text: &str, is_compressed: bool, budget: &mut Budget) -> Result<Self> {
        let unreadable = |why: &dyn std::fmt::Display| {
            Code::BAD_REQUEST.because(format!("a message can't be decoded: {why}"))
        };
        let mut bytes = STANDARD.decode(text).map_err(|error| unreadable(&error))?;
        if is_compressed {
            let packed = std::mem::take(&mut bytes);
            let mut reader =
                flate2::read::GzDecoder::new(&packed[..]).take(budget.bytes_left() as u64 + 1);
            reader
                .read_to_end(&mut bytes)
                .map_err(|error| unreadable(&error))?;
        }
        budget.spend(&bytes)?;
        let mut envelope: Value = json::parse(&bytes)?;
        let inner = envelope.get_mut("message").map(Value::take);
        Self::read(inner.unwrap_or(envelope))
    }

    fn read(message: Value) -> Result<Self> {
        let action = match message["type"].as_str().unwrap_or_default() {
            "ENTITY_CREATE_V2" | "ENTITY_FULL_UPDATE_V2" => {
                Action::Write(Entities::deserialize(&message["entities"])?.into_list())
            }
            "ENTITY_PARTIAL_UPDATE_V2" => Action::Update(
                Box::new(Reference::read(&message["entityId"])?),
                Entities::deserialize(&message["entity"])?.into_list(),
            ),
            "ENTITY_DELETE_V2" => Action::Delete(Vec::deserialize(&message["entities"])?),
            other => refuse!(
                BAD_REQUEST,
                "messages of the type {other:?} are not taken, only those of ENTITY_…_V2"
            ),
        };
        Ok(Self {
            user: message["user"].as_str().map(Name::from),
            action,
        })
    }
}

impl View<'_> {
    /// A hook also speaks of tables that it has never reported. To change or drop one does nothing.
    pub fn apply_message(&mut self, message: Message) -> Result<()> {
        let caller = self.user.clone();
        self.user = message.user.unwrap_or(caller.clone());
        let outcome = self.act(message.action);
        self.user = caller;
        outcome
    }

    fn act(&mut self, action: Action) -> Result<()> {
        let mode = Mode {
            is_hook: true,
            ..Mode::default()
        };
        match action {
            Action::Write(entities) => drop(self.upsert(entities, mode)?),
            Action::Update(id, entities) => {
                if let Some(target) = self.resolve_visible(&id)?.filter(|one| !one.is_deleted) {
                    self.update(&target, entities, mode)?;
                }
            }
            Action::Delete(ids) => {
                for id in ids {
                    if let Some(target) = self.resolve_visible(&id)?
                        && !target.is_derived
                        && target.type_name != SAVED_SEARCH
                    {
                        self.refuse_hidden_parts(&target)?;
                        self.delete(&target)?;
                    }
                }
            }
        }
        Ok(())
    }
}
