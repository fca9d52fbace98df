//! Checks values against their types, and gives each one spelling.

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::{AttributeDef, Category, Type, Types};
use crate::json::{self, Object};

const PRIMITIVES: [&str; 11] = [
    "string",
    "boolean",
    "byte",
    "short",
    "int",
    "long",
    "float",
    "double",
    "biginteger",
    "bigdecimal",
    "date",
];

/// The outermost part of a type's name.
pub enum Shape<'a> {
    Named(&'a str),
    Array(&'a str),
    /// The type of its values. Keys are strings in JSON.
    Map(&'a str),
}

impl<'a> Shape<'a> {
    pub fn of(name: &'a str) -> Self {
        let name = name.trim();
        let inside = |prefix| name.strip_prefix(prefix)?.strip_suffix('>');
        if let Some(item) = inside("array<") {
            Self::Array(item.trim())
        } else if let Some((_, value)) = inside("map<").and_then(|pair| pair.split_once(',')) {
            Self::Map(value.trim())
        } else {
            Self::Named(name)
        }
    }

    pub fn innermost(mut name: &str) -> &str {
        while let Shape::Array(inner) | Shape::Map(inner) = Shape::of(name) {
            name = inner;
        }
        name.trim()
    }

    pub fn is_primitive(name: &str) -> bool {
        PRIMITIVES.contains(&name)
    }
}

/// A number, or an ISO date or time, which is UTC unless it says otherwise.
pub fn milliseconds(text: &str) -> Option<i64> {
    let civil = || {
        text.parse::<DateTime>()
            .ok()?
            .to_zoned_datetime(TimeZone::UTC)
            .ok()
    };
    let time = || {
        text.parse::<Timestamp>()
            .ok()
            .or_else(|| Some(civil()?.timestamp()))
    };
    text.parse().ok().or_else(|| Some(time()?.as_millisecond()))
}

impl Types {
    /// The error says what was expected.
    pub fn check_value(&self, type_name: &str, value: Value) -> Result<Value, String> {
        match (Shape::of(type_name), value) {
            (_, Value::Null) => Ok(Value::Null),
            (Shape::Array(item), Value::Array(items)) => {
                let checked = items.into_iter().map(|one| self.check_value(item, one));
                checked.collect()
            }
            (Shape::Map(item), Value::Object(fields)) => {
                let check = |(key, one)| Ok((key, self.check_value(item, one)?));
                fields.into_iter().map(check).collect()
            }
            (Shape::Named("string"), text @ Value::String(_)) => Ok(text),
            (Shape::Named(name), value) => match (self.get(name), value) {
                (Some(found), Value::Object(fields)) if found.def.category == Category::Struct => {
                    self.check_struct(found, fields)
                }
                (Some(found), value) if !Shape::is_primitive(name) => {
                    named(found, &value).ok_or_else(|| mismatch(name, &value))
                }
                (_, value) => primitive(name, &value).ok_or_else(|| mismatch(name, &value)),
            },
            (_, value) => Err(mismatch(type_name, &value)),
        }
    }

    /// The attributes of a struct, a classification or a relationship. Unknown ones are dropped.
    pub fn check_attributes(&self, of: &Type, mut given: Object) -> Result<Object, String> {
        let mut checked = Object::new();
        for (name, def) in &of.attributes {
            let value = given.remove(name).filter(|value| !value.is_null());
            let value = value.map(|value| self.check_value(&def.type_name, value));
            let value = value.transpose();
            let value = value.map_err(|why| format!("{}.{name}: {why}", of.def.name))?;
            match value.or_else(|| self.default_of(def)) {
                Some(value) => drop(checked.insert(name.clone(), value)),
                None if def.is_optional => {}
                None => return Err(format!("{}.{name} is mandatory", of.def.name)),
            }
        }
        Ok(checked)
    }

    /// As in Atlas, a mandatory number or flag that is left out is 0 or false.
    pub fn default_of(&self, def: &AttributeDef) -> Option<Value> {
        // A struct's default could hold that struct, and so its default, without end.
        let is_struct = self
            .of(Category::Struct, Shape::innermost(&def.type_name))
            .is_some();
        let stated = def
            .default_value
            .clone()
            .filter(|value| value != "" && !is_struct);
        let stated = stated.and_then(|value| self.check_value(&def.type_name, value).ok());
        stated.or_else(|| match def.type_name.as_str() {
            _ if def.is_optional => None,
            "boolean" => Some(false.into()),
            "byte" | "short" | "int" | "long" | "float" | "double" => Some(0.into()),
            _ => None,
        })
    }

    fn check_struct(&self, of: &Type, mut fields: Object) -> Result<Value, String> {
        if let Some(Value::Object(inner)) = fields.get_mut("attributes") {
            fields = std::mem::take(inner);
        }
        let attributes = self.check_attributes(of, fields)?;
        Ok(json!({ "typeName": of.def.name, "attributes": attributes }))
    }
}

fn mismatch(type_name: &str, value: &Value) -> String {
    let start: String = value.to_string().chars().take(80).collect();
    format!("{start} is not a value of the type {type_name}")
}

fn named(of: &Type, value: &Value) -> Option<Value> {
    match of.def.category {
        Category::Enum => {
            let (text, mut elements) = (json::text(value), of.def.element_defs.iter());
            let found =
                elements.find(|e| e.value.eq_ignore_ascii_case(&text) || *value == e.ordinal);
            Some(found?.value.as_str().into())
        }
        Category::Entity => value.is_object().then(|| value.clone()),
        _ => None,
    }
}

fn primitive(name: &str, value: &Value) -> Option<Value> {
    if value.is_array() || value.is_object() {
        return None;
    }
    let text = json::text(value);
    let whole = |bits: u32| {
        let exact = text.trim().trim_end_matches(".0").parse::<i64>().ok();
        let number = exact.filter(|number| matches!(number >> (bits - 1), 0 | -1));
        number.map(Value::from)
    };
    match name {
        "string" => Some(text.into()),
        "boolean" => text.to_lowercase().parse::<bool>().ok().map(Value::from),
        "byte" => whole(8),
        "short" => whole(16),
        "int" => whole(32),
        "long" => whole(64),
        "date" => milliseconds(&text).map(Value::from),
        "float" | "double" if value.is_string() => Some(text.parse::<f64>().ok()?.into()),
        // Large numbers that came as text stay text, which keeps their digits.
        _ => text.parse::<f64>().ok().map(|_| value.clone()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_get_one_spelling_or_a_reason() {
        let types = Types::new(Vec::new(), &[]).unwrap();
        let order = json!({ "typeName": "hive_order", "attributes": { "col": "a", "order": 0 } });
        for (type_name, given, expected) in [
            ("int", json!("12"), Some(json!(12))),
            ("int", json!(1_u64 << 31), None),
            ("byte", json!(-128), Some(json!(-128))),
            ("long", json!(1.5), None),
            ("boolean", json!("TRUE"), Some(json!(true))),
            ("boolean", json!("yes"), None),
            ("date", json!("1970-01-02"), Some(json!(86_400_000))),
            (
                "date",
                json!("1970-01-01T08:00:01+08:00"),
                Some(json!(1000)),
            ),
            ("string", json!(["a"]), None),
            ("hive_principal_type", json!("user"), Some(json!("USER"))),
            ("hive_principal_type", json!("robot"), None),
            (
                "map<string,int>",
                json!({ "a": "1" }),
                Some(json!({ "a": 1 })),
            ),
            (
                "array<hive_order>",
                json!([{ "col": "a" }]),
                Some(json!([order])),
            ),
            ("hive_order", json!({ "order": 1 }), None),
        ] {
            assert_eq!(
                types.check_value(type_name, given).ok(),
                expected,
                "{type_name}"
            );
        }
    }
}
