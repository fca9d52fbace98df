//! Reads `builtin.txt`, whose head explains its form.

use std::sync::LazyLock;

use serde_json::json;

use super::def::{AttributeDef, Cardinality, Category, ElementDef, EndDef, Propagation, TypeDef};
use crate::{guid, json};

pub static BUILT_IN: LazyLock<Vec<TypeDef>> = LazyLock::new(|| {
    let text = include_str!("builtin.txt").replace("\n  ", " ");
    let (mut service, mut defs) = ("", Vec::new());
    for line in text.lines() {
        let (head, attributes) = line.split_once('|').unwrap_or((line, ""));
        match head.split_whitespace().collect::<Vec<_>>()[..] {
            ["service", name] => service = name,
            [kind, name, ref words @ ..] if kind != "#" => defs.push(TypeDef {
                name: name.into(),
                guid: guid::named(&["type", name]),
                description: name.into(),
                attribute_defs: attributes.split_whitespace().map(attribute).collect(),
                rest: json::object([
                    ("serviceType", service.into()),
                    ("typeVersion", "1.0".into()),
                    ("version", 1.into()),
                ]),
                ..of_kind(kind, words)
            }),
            _ => {}
        }
    }
    defs
});

fn of_kind(kind: &str, words: &[&str]) -> TypeDef {
    let mut def = TypeDef::default();
    match (kind, words) {
        ("enum", values) => {
            let element = |(value, ordinal): (&&str, i64)| ElementDef {
                value: (*value).into(),
                ordinal,
                ..ElementDef::default()
            };
            def.category = Category::Enum;
            def.element_defs = values.iter().zip(0..).map(element).collect();
        }
        ("link", [first, how, second, flow @ ..]) => {
            def.category = Category::Relationship;
            def.end_def1 = Some(end(first, matches!(*how, "has" | "owns")));
            def.end_def2 = Some(end(second, matches!(*how, "in" | "part-of")));
            def.relationship_category = Some(match *how {
                "owns" | "part-of" => "COMPOSITION".into(),
                "has" | "in" => "AGGREGATION".into(),
                _ => "ASSOCIATION".into(),
            });
            def.propagate_tags = Some(match flow {
                ["->"] => Propagation::OneToTwo,
                ["<-"] => Propagation::TwoToOne,
                _ => Propagation::None,
            });
        }
        ("struct", _) => def.category = Category::Struct,
        (_, supertypes) => def.super_types = supertypes.iter().map(|&name| name.into()).collect(),
    }
    def
}

fn attribute(word: &str) -> AttributeDef {
    let (name, type_name) = word.split_once(':').unwrap_or((word, "string"));
    AttributeDef {
        name: name.trim_end_matches('!').into(),
        type_name: type_name.into(),
        is_optional: !name.ends_with('!'),
        is_unique: name.ends_with("!!"),
        rest: json::object([("isIndexable", json!(true))]),
        ..AttributeDef::default()
    }
}

fn end(word: &str, is_container: bool) -> EndDef {
    let (type_name, name) = word.split_once('.').unwrap_or_default();
    EndDef {
        type_name: type_name.into(),
        name: name.trim_end_matches('*').into(),
        is_container,
        cardinality: match name.ends_with('*') {
            true => Cardinality::Set,
            false => Cardinality::Single,
        },
        is_legacy_attribute: type_name == "Process",
        ..EndDef::default()
    }
}
