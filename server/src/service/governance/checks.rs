//! What a record must be, by itself and among the others.

use std::collections::{BTreeSet, HashSet};

use serde_json::Value;

use super::draft::{Draft, Slot};
use super::edit::key_of;
use crate::api::{Profile, TagAttribute, Tagging};
use crate::error::{Error, Result};
use crate::service::catalog::LAYERS;
use crate::store::curation::{Key, RecordKind};

const MAX_LABEL_BYTES: usize = 512;
/// The most tags above a tag, or categories above a category.
const MAX_ANCESTORS: usize = 100;

/// Refuses a name that could not be told from another when it is shown.
pub fn check_label(what: &str, name: &str) -> Result<()> {
    let is_plain = name.trim() == name && !name.contains(char::is_control);
    if is_plain && (1..=MAX_LABEL_BYTES).contains(&name.len()) {
        return Ok(());
    }
    let start: String = name.chars().take(60).collect();
    Err(Error::Invalid(format!(
        "the name of {what} must have 1 to {MAX_LABEL_BYTES} bytes on one line, \
        with no space at either end, unlike {start:?}"
    )))
}

/// Trimmed, without blanks and repeats, in the order given.
pub fn tidy_list(list: Vec<String>) -> Vec<String> {
    let mut seen = HashSet::new();
    let items = list.iter().map(|item| item.trim());
    let items = items.filter(|item| !item.is_empty() && seen.insert(*item));
    items.map(Into::into).collect()
}

/// Writes its fields as the analyser writes those of an edge.
pub fn tidy_tagging(tagging: Tagging) -> Result<Tagging> {
    let path = |field: &String| {
        let path = catchment_sql::field_path(&format!(
            "$.{}",
            field.trim().trim_start_matches('$').trim_start_matches('.')
        ));
        let advice = || format!("{field:?} names no field; write it as $.common.mid");
        Ok(format!(
            "${}",
            path.ok_or_else(|| Error::Invalid(advice()))?
        ))
    };
    let fields = tagging.fields.iter().map(path);
    let fields = Vec::from_iter(fields.collect::<Result<BTreeSet<_>>>()?);
    Ok(Tagging { fields, ..tagging })
}

pub fn tidy_profile(profile: Profile, is_column: bool) -> Result<Profile> {
    let profile = Profile {
        description: profile.description.trim().replace("\r\n", "\n"),
        owners: tidy_list(profile.owners),
        domain: profile.domain.trim().into(),
        layer: profile.layer.trim().to_lowercase(),
        grain: profile.grain.trim().into(),
        labels: tidy_list(profile.labels),
        terms: tidy_list(profile.terms),
        ..profile
    };
    let domain = Some(&profile.domain).filter(|domain| !domain.is_empty());
    for name in profile.owners.iter().chain(&profile.labels).chain(domain) {
        check_label("an owner, a label or a domain", name)?;
    }
    let Profile { layer, grain, .. } = &profile;
    if is_column && !(layer.is_empty() && grain.is_empty() && profile.table_kind.is_none()) {
        return Err(Error::Invalid(
            "a column has no layer, table_kind or grain".into(),
        ));
    }
    if !layer.is_empty() && !LAYERS.contains(&layer.as_str()) {
        let layers = LAYERS.join(", ");
        return Err(Error::Invalid(format!(
            "the layer {layer:?} is not one of {layers}"
        )));
    }
    Ok(profile)
}

pub fn check_references(draft: &Draft) -> Result<()> {
    for (key, slot) in draft.slots() {
        for (kind, name) in references(key.kind, &slot.value) {
            let referred = key_of(kind, name);
            if draft.is_deleted(&referred) {
                return Err(Error::Conflict(format!(
                    "the {kind} {name} is in use, by {}; take it off first",
                    describe(key, slot)
                )));
            }
            if slot.adds(|old| references(key.kind, old).contains(&(kind, name)))
                && draft.get(&referred).is_null()
            {
                return Err(Error::NotFound(format!(
                    "there is no {kind} {name}, which {} names; define it first",
                    describe(key, slot)
                )));
            }
        }
        if !slot.is_changed() {
            continue;
        }
        match key.kind {
            RecordKind::Tag | RecordKind::Category => drop(ancestors(draft, key)?),
            RecordKind::Tagging => check_attributes(draft, &key.name, &slot.value)?,
            RecordKind::Term => {
                for (tag, tagging) in slot.value["tags"].as_object().into_iter().flatten() {
                    check_attributes(draft, tag, tagging)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn describe(key: &Key, slot: &Slot) -> String {
    match (&slot.target, key.kind) {
        (Some(target), _) => target.name(),
        (None, RecordKind::Rule) => "a rule".into(),
        (None, RecordKind::Profile | RecordKind::Tagging) => "an asset".into(),
        (None, kind) => format!("the {kind} {}", key.name),
    }
}

fn references(kind: RecordKind, record: &Value) -> Vec<(RecordKind, &str)> {
    use RecordKind::*;
    let named = |kind, field: &str| {
        let names = match &record[field] {
            Value::String(name) => vec![name.as_str()],
            Value::Array(names) => names.iter().filter_map(Value::as_str).collect(),
            Value::Object(names) => names.keys().map(String::as_str).collect(),
            _ => Vec::new(),
        };
        Vec::from_iter(names.into_iter().map(|name| (kind, name)))
    };
    match kind {
        Tag => named(Tag, "parents"),
        Category => named(Category, "parent"),
        Term => [named(Category, "categories"), named(Tag, "tags")].concat(),
        Profile => named(Term, "terms"),
        Tagging | Rule => named(Tag, "tag"),
        _ => Vec::new(),
    }
}

/// The names of a tag or category and of all above it.
fn ancestors<'a>(draft: &'a Draft, key: &'a Key) -> Result<Vec<&'a str>> {
    let (mut family, mut at) = (vec![key.name.as_str()], 0);
    while let Some(&name) = family.get(at) {
        for (_, parent) in references(key.kind, draft.get(&key_of(key.kind, name))) {
            if parent == key.name || family.len() > MAX_ANCESTORS {
                return Err(Error::Invalid(format!(
                    "the {} {} would be below itself, or below more than {MAX_ANCESTORS} others",
                    key.kind, key.name
                )));
            }
            if !family.contains(&parent) {
                family.push(parent);
            }
        }
        at += 1;
    }
    Ok(family)
}

fn check_attributes(draft: &Draft, tag: &str, tagging: &Value) -> Result<()> {
    let (key, mut declared) = (key_of(RecordKind::Tag, tag), Vec::new());
    for name in ancestors(draft, &key)? {
        let own = draft.get(&key_of(RecordKind::Tag, name))["attributes"].clone();
        let own: Option<Vec<TagAttribute>> = serde_json::from_value(own)?;
        declared.extend(own.unwrap_or_default());
    }
    let given = &tagging["attributes"];
    let refuse = |cause: String| Err(Error::Invalid(format!("the tag {tag} {cause}")));
    for name in given.as_object().into_iter().flat_map(|map| map.keys()) {
        if !declared.is_empty() && !declared.iter().any(|known| known.name == *name) {
            return refuse(format!("has no attribute {name}"));
        }
    }
    for TagAttribute {
        name,
        required,
        values,
    } in declared
    {
        match &given[&name] {
            Value::Null if required => return refuse(format!("needs the attribute {name}")),
            Value::Null => {}
            value => {
                let text = value.as_str().map_or_else(|| value.to_string(), Into::into);
                if !values.is_empty() && !values.contains(&text) {
                    return refuse(format!("takes as {name} one of {}", values.join(", ")));
                }
            }
        }
    }
    Ok(())
}
