//! JSON as Atlas's clients write it, with `null` for whatever they have not set.

use std::collections::BTreeSet;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::error::refuse;

pub type Object = serde_json::Map<String, Value>;

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    serde_json::from_slice(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// What is left to read of one request's packed JSON, in which `{}` may swell to hundreds of bytes.
pub struct Budget {
    bytes: usize,
    /// Of objects, lists and their items, a comma in a string counting too.
    values: usize,
    spent: (usize, usize),
}

impl Budget {
    pub fn new(bytes: usize, values: usize) -> Self {
        Self {
            bytes,
            values,
            spent: (0, 0),
        }
    }

    pub fn bytes_left(&self) -> usize {
        self.bytes.saturating_sub(self.spent.0)
    }

    /// An object counts as four values.
    pub fn spend(&mut self, json: &[u8]) -> crate::Result<()> {
        let weight =
            |byte: &u8| 4 * usize::from(*byte == b'{') + usize::from(matches!(byte, b'[' | b','));
        self.spent.0 += json.len();
        self.spent.1 += json.iter().map(weight).sum::<usize>();
        if self.spent.0 > self.bytes || self.spent.1 > self.values {
            refuse!(
                TOO_LARGE,
                "this may unpack to {} MiB and {} JSON values",
                self.bytes >> 20,
                self.values
            );
        }
        Ok(())
    }
}

pub fn or_default<'de, T, D>(deserializer: D) -> Result<T, D::Error>
where
    T: Deserialize<'de> + Default,
    D: Deserializer<'de>,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub fn without_nulls(value: Value) -> Value {
    match value {
        Value::Object(fields) => {
            let set = fields.into_iter().filter(|(_, value)| !value.is_null());
            set.map(|(key, value)| (key, without_nulls(value)))
                .collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls).collect(),
        other => other,
    }
}

/// The items of a list, or else the one value.
pub fn items(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        one => std::slice::from_ref(one),
    }
}

/// A string without its quotes, or else the JSON.
pub fn text(value: &Value) -> std::borrow::Cow<'_, str> {
    value
        .as_str()
        .map_or_else(|| value.to_string().into(), Into::into)
}

pub fn object<const N: usize>(fields: [(&str, Value); N]) -> Object {
    let set = fields.into_iter().filter(|(_, value)| !value.is_null());
    set.map(|(key, value)| (key.to_owned(), value)).collect()
}

/// The merge patch that makes `this` of `other`, one level deep.
pub fn difference(this: &Object, other: &Object) -> Object {
    let names = BTreeSet::from_iter(this.keys().chain(other.keys()));
    let changed = names
        .into_iter()
        .filter(|name| this.get(*name) != other.get(*name));
    changed
        .map(|name| (name.clone(), this.get(name).cloned().unwrap_or_default()))
        .collect()
}
