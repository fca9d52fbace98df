//! Every edit that a person can make, and what it does to the records.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::checks::{self, check_label};
use super::draft::{Cell, Draft};
use super::records::{RuleSource, StoredClearance, StoredTagging, StoredTerm};
use super::targets::{Target, Targets};
use crate::api::*;
use crate::error::{Error, Result};
use crate::service::write::Commit;
use crate::store::curation::{self, Key, NO_ASSET, RecordKind};

/// Edits that are made together. What they refer to is checked after the last, so any order works.
pub struct Curation(pub Vec<(Edit, Seen)>);

/// What an edit's author knew, and so what the edit may overwrite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    Anything,
    /// It may only fill what is empty.
    Nothing,
    /// It may not change a field that has changed since.
    Revision(Revision),
}

/// Assets are named as in the API. An `Option` that is None deletes.
#[derive(Clone, Debug)]
pub enum Edit {
    DefineTag {
        name: String,
        settings: TagSettings,
    },
    DeleteTag {
        name: String,
    },
    SetTag {
        asset: String,
        tag: String,
        tagging: Tagging,
    },
    UnsetTag {
        asset: String,
        tag: String,
    },
    /// Makes these the asset's own tags. Those that it has already stay as they are.
    ListTags {
        asset: String,
        tags: Vec<String>,
    },
    ClearResidual {
        asset: String,
        tag: String,
    },
    Rule {
        scope: TagRuleScope,
        effect: Option<TagEffect>,
    },
    Describe {
        asset: String,
        patch: ProfilePatch,
    },
    /// The same, but `properties` are replaced as a whole.
    Rewrite {
        asset: String,
        patch: ProfilePatch,
    },
    /// Stops a suggestion.
    Dismiss {
        asset: String,
        tag: String,
    },
    Bind {
        asset: String,
        term: String,
        is_bound: bool,
    },
    PutTerm {
        id: String,
        term: Option<Term>,
    },
    PutCategory {
        id: String,
        category: Option<Category>,
    },
}

impl Curation {
    /// Edits that overwrite whatever is there.
    pub fn new(edits: Vec<Edit>) -> Self {
        Self(
            edits
                .into_iter()
                .map(|edit| (edit, Seen::Anything))
                .collect(),
        )
    }

    pub async fn apply(&self, commit: &mut Commit) -> Result<()> {
        self.apply_to(commit, false).await
    }

    /// For another catalog's edits, which may name a column that our definition lacks. Those of a
    /// dataset that we have never had are passed over.
    pub async fn apply_reported(&self, commit: &mut Commit) -> Result<()> {
        self.apply_to(commit, true).await
    }

    async fn apply_to(&self, commit: &mut Commit, is_reported: bool) -> Result<()> {
        let edits = || self.0.iter().map(|pair| &pair.0);
        let revision = commit.revision();
        let mut earliest = revision;
        for (_, seen) in &self.0 {
            match *seen {
                Seen::Revision(seen) if (0..revision).contains(&seen) => {
                    earliest = earliest.min(seen)
                }
                Seen::Revision(seen) => {
                    return Err(Error::Invalid(format!("there is no revision {seen}")));
                }
                Seen::Anything | Seen::Nothing => {}
            }
        }
        let names = edits().flat_map(Edit::assets).flatten().collect();
        let mut targets = Targets::find(commit, names).await?;
        if is_reported {
            targets.assume_present();
        }
        let mut draft = Draft::default();
        draft.load(curation::of_assets(&mut commit.db, &targets.asset_ids(), earliest).await?)?;
        for &kind in BTreeSet::from_iter(edits().flat_map(Edit::kinds_needed)) {
            draft.load(curation::of_kind(&mut commit.db, kind, earliest).await?)?;
        }
        for (edit, seen) in &self.0 {
            let is_unknown = |name| targets.get(name, false).is_err();
            if !is_reported || !edit.assets()[0].is_some_and(is_unknown) {
                edit.apply(&mut draft, &targets, *seen, revision)?;
            }
        }
        checks::check_references(&draft)?;
        super::schemas::store_layers(commit, &draft).await?;
        draft.write(commit).await
    }
}

pub(super) fn key_of(kind: RecordKind, name: &str) -> Key {
    Key {
        kind,
        asset_id: NO_ASSET,
        column_name: String::new(),
        name: name.into(),
    }
}

impl Edit {
    fn assets(&self) -> [Option<&str>; 2] {
        match self {
            Self::SetTag { asset, .. }
            | Self::UnsetTag { asset, .. }
            | Self::ListTags { asset, .. }
            | Self::ClearResidual { asset, .. }
            | Self::Describe { asset, .. }
            | Self::Rewrite { asset, .. }
            | Self::Dismiss { asset, .. }
            | Self::Bind { asset, .. } => [Some(asset), None],
            Self::Rule { scope, .. } => [Some(&scope.to), scope.from.as_deref()],
            _ => [None, None],
        }
    }

    /// The kinds of which every record must be at hand: what it refers to, or what may refer to
    /// the record that it deletes.
    fn kinds_needed(&self) -> &'static [RecordKind] {
        use RecordKind as Kind;
        match self {
            Self::DeleteTag { .. } => &[Kind::Tag, Kind::Term, Kind::Tagging, Kind::Rule],
            Self::PutTerm { term: None, .. } => &[Kind::Term, Kind::Profile],
            Self::PutTerm { .. } => &[Kind::Tag, Kind::Term, Kind::Category],
            Self::PutCategory { .. } => &[Kind::Term, Kind::Category],
            Self::Describe { patch, .. } if !patch.contains_key("terms") => &[],
            Self::Describe { .. } | Self::Rewrite { .. } | Self::Bind { .. } => &[Kind::Term],
            _ => &[Kind::Tag],
        }
    }

    fn apply(&self, draft: &mut Draft, targets: &Targets, seen: Seen, now: Revision) -> Result<()> {
        use RecordKind as Kind;
        let delete = |_: &Value| Ok(Value::Null);
        match self {
            Self::DefineTag { name, settings } => {
                check_label("a tag", name)?;
                let edit = |old: &Value| define_tag(old, settings);
                draft.change(key_of(Kind::Tag, name), None, seen, edit)
            }
            Self::DeleteTag { name } => draft.change(key_of(Kind::Tag, name), None, seen, delete),
            Self::SetTag {
                asset,
                tag,
                tagging,
            } => {
                let target = targets.get(asset, true)?;
                if target.column.is_empty() && !tagging.fields.is_empty() {
                    return Err(Error::Invalid(format!(
                        "{asset} is no column, so it has no fields"
                    )));
                }
                let edit = |old: &Value| set_tag(old, tag, tagging, now);
                draft.change(target.key(Kind::Tagging, tag), Some(target), seen, edit)
            }
            Self::UnsetTag { asset, tag } => {
                let target = targets.get(asset, false)?;
                draft.change(target.key(Kind::Tagging, tag), Some(target), seen, delete)
            }
            Self::ListTags { asset, tags } => {
                let target = targets.get(asset, true)?;
                let known = draft.names(target, Kind::Tagging);
                let tags = BTreeSet::from_iter(tags);
                for tag in &tags | &BTreeSet::from_iter(&known) {
                    let edit = |old: &Value| match tags.contains(tag) {
                        true if old.is_null() => set_tag(old, tag, &Tagging::default(), now),
                        true => Ok(old.clone()),
                        false => Ok(Value::Null),
                    };
                    draft.change(target.key(Kind::Tagging, tag), Some(target), seen, edit)?;
                }
                Ok(())
            }
            Self::ClearResidual { asset, tag } => {
                let target = targets.get(asset, false)?;
                let key = target.key(Kind::Clearance, tag);
                let (tag, revision) = (tag.clone(), now);
                let edit = |_: &Value| Ok(json!(StoredClearance { tag, revision }));
                draft.change(key, Some(target), seen, edit)
            }
            Self::Rule { scope, effect } => {
                let find = |name: &str| targets.get(name, effect.is_some());
                let (to, from) = (
                    find(&scope.to)?,
                    scope.from.as_deref().map(find).transpose()?,
                );
                let source = from.map(|from| (from.asset_id, &from.column));
                let key = to.key(Kind::Rule, &json!([source, scope.tag]).to_string());
                let from = from.map(|from| RuleSource {
                    asset_id: from.asset_id,
                    column: from.column.clone(),
                    name: from.name(),
                });
                let rule =
                    effect.map(|effect| json!({"from": from, "tag": scope.tag, "effect": effect}));
                draft.change(key, Some(to), seen, |_| Ok(json!(rule)))
            }
            Self::Describe { asset, patch } => {
                let only_clears = !patch.is_empty() && patch.values().all(Value::is_null);
                let target = targets.get(asset, !only_clears)?;
                let edit = |old: &Value| describe(old, target, patch);
                draft.change(target.key(Kind::Profile, ""), Some(target), seen, edit)
            }
            Self::Bind {
                asset,
                term,
                is_bound,
            } => {
                let target = targets.get(asset, *is_bound)?;
                let edit = |old: &Value| {
                    let mut terms = old["terms"].as_array().cloned().unwrap_or_default();
                    terms.retain(|other| *is_bound || other != term);
                    terms.extend(is_bound.then(|| json!(term)));
                    describe(
                        old,
                        target,
                        &ProfilePatch::from_iter([("terms".into(), terms.into())]),
                    )
                };
                draft.change(target.key(Kind::Profile, ""), Some(target), seen, edit)
            }
            Self::Rewrite { asset, patch } => {
                let target = targets.get(asset, true)?;
                let edit = |old: &Value| {
                    let mut old = old.clone();
                    if patch.contains_key("properties") {
                        Cell::Field("properties".into()).set(&mut old, Value::Null);
                    }
                    describe(&old, target, patch)
                };
                draft.change(target.key(Kind::Profile, ""), Some(target), seen, edit)
            }
            Self::Dismiss { asset, tag } => {
                check_label("a tag", tag)?;
                let target = targets.get(asset, true)?;
                let edit = |_: &Value| Ok(json!({ "tag": tag }));
                draft.change(target.key(Kind::Dismissal, tag), Some(target), seen, edit)
            }
            Self::PutTerm { id, term } => {
                check_label("a term", id)?;
                let edit = |old: &Value| match term {
                    Some(term) => put_term(old, id, term.clone(), now),
                    None => Ok(Value::Null),
                };
                draft.change(key_of(Kind::Term, id), None, seen, edit)
            }
            Self::PutCategory { id, category } => {
                check_label("a category", id)?;
                let named = category.clone().map(|category| Category {
                    name: name_or_id(&category.name, id),
                    ..category
                });
                draft.change(key_of(Kind::Category, id), None, seen, |_| Ok(json!(named)))
            }
        }
    }
}

fn name_or_id(name: &str, id: &str) -> String {
    Some(name.trim())
        .filter(|name| !name.is_empty())
        .unwrap_or(id)
        .into()
}

fn define_tag(old: &Value, settings: &TagSettings) -> Result<Value> {
    let old: Option<TagDefinition> = serde_json::from_value(old.clone())?;
    let (old, new) = (old.unwrap_or_default(), settings.clone());
    Ok(json!(TagDefinition {
        sensitive: new.sensitive.unwrap_or(old.sensitive),
        description: new.description.unwrap_or(old.description),
        parents: checks::tidy_list(new.parents.unwrap_or(old.parents)),
        attributes: new.attributes.unwrap_or(old.attributes),
        extra: new.extra.or(old.extra),
    }))
}

fn set_tag(old: &Value, tag: &str, tagging: &Tagging, now: Revision) -> Result<Value> {
    Ok(json!(StoredTagging {
        tag: tag.into(),
        tagging: checks::tidy_tagging(tagging.clone())?,
        since: old["since"].as_i64().unwrap_or(now),
    }))
}

fn put_term(old: &Value, id: &str, mut term: Term, now: Revision) -> Result<Value> {
    term.name = name_or_id(&term.name, id);
    term.synonyms = checks::tidy_list(term.synonyms);
    term.categories = checks::tidy_list(term.categories);
    for tagging in term.tags.values_mut() {
        *tagging = checks::tidy_tagging(tagging.clone())?;
    }
    let since = (!term.tags.is_empty()).then(|| old["since"].as_i64().unwrap_or(now));
    Ok(json!(StoredTerm { term, since }))
}

fn describe(old: &Value, target: &Target, patch: &ProfilePatch) -> Result<Value> {
    let invalid = |cause: String| Error::Invalid(format!("{}: {cause}", target.name()));
    let mut record = old.clone();
    for (field, value) in patch {
        if !Profile::FIELDS.contains(&field.as_str()) {
            let fields = Profile::FIELDS.join(", ");
            return Err(invalid(format!("{field:?} is not one of {fields}")));
        }
        match value.as_object().filter(|_| field == "properties") {
            Some(properties) => {
                for (name, value) in properties {
                    check_label("a property", name)?;
                    Cell::Property(name.clone()).set(&mut record, value.clone());
                }
            }
            None => {
                if !value.is_null() {
                    let alone = serde_json::from_value::<Profile>(json!({ field: value }));
                    alone.map_err(|error| invalid(format!("{field}: {error}")))?;
                }
                Cell::Field(field.clone()).set(&mut record, value.clone());
            }
        }
    }
    let profile: Option<Profile> = serde_json::from_value(record)?;
    let profile = checks::tidy_profile(profile.unwrap_or_default(), !target.column.is_empty());
    let profile = profile.map_err(|error| invalid(error.to_string()))?;
    Ok(json!(
        Some(profile).filter(|profile| *profile != Profile::default())
    ))
}
