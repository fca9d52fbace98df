//! What a call of Atlas's changes, as one change of ours: jobs, curation, and the adapter's own rows.

use std::sync::Arc;

use catchment_atlas::{Category as TypeCategory, Changes, Entry, Mark, Publication, TypeDef};
use catchment_jobs::{Job, JobKind, SourceFile, Task};
use catchment_model::{Cause, Diagnostic, Severity};

use super::PROJECT;
use super::source::{UNFILED, is_own};
use crate::api::{Category, JobName, TagAttribute, TagSettings, Tagging, Term};
use crate::error::{Error, Result};
use crate::service::Permission;
use crate::service::catalog::{self, Edits, Plan};
use crate::service::governance::{Curation, Edit, Governance};
use crate::service::write::{Commit, Event};
use crate::store::atlas::{self, Head};

/// Tells the caller of `write` to work the change out again.
pub const OVERTAKEN: &str = "another write through Atlas's API came first; try again";

pub struct AtlasChange {
    pub permission: Permission,
    pub jobs: Edits,
    curation: Curation,
    changes: Changes,
    /// What it was worked out from.
    seen: Head,
}

impl AtlasChange {
    pub fn new(
        mut changes: Changes,
        permission: Permission,
        seen: Head,
        governance: &Governance,
    ) -> Self {
        let jobs = std::mem::take(&mut changes.jobs)
            .into_iter()
            .map(|(name, publication)| {
                let edit = publication.map_or(catalog::Edit::Retire, |one| {
                    catalog::Edit::Put(job(&name, one))
                });
                (
                    JobName {
                        project: PROJECT.into(),
                        name,
                    },
                    edit,
                )
            });
        let tags = changes
            .types
            .values()
            .flatten()
            .filter(|def| def.category == TypeCategory::Classification);
        let mut edits = Vec::from_iter(tags.map(|def| define_tag(def, governance)));
        edits.extend(changes.removed_tags.iter().map(|name| Edit::DeleteTag {
            name: name.to_string(),
        }));
        for mark in std::mem::take(&mut changes.marks) {
            add_edits(mark, governance, &mut edits);
        }
        let is_curation = changes.is_curation && permission == Permission::Report;
        Self {
            permission: if is_curation {
                Permission::Edit
            } else {
                permission
            },
            jobs: jobs.collect(),
            curation: Curation::new(edits),
            changes,
            seen,
        }
    }

    pub async fn apply(&self, commit: &mut Commit, plan: Plan) -> Result<()> {
        if atlas::head(&mut commit.db).await? != self.seen {
            return Err(Error::Conflict(OVERTAKEN.into()));
        }
        let revision = commit.revision();
        let types_revision = if self.changes.types.is_empty() {
            self.seen.types_revision
        } else {
            revision
        };
        atlas::write(
            &mut commit.db,
            &self.changes,
            Head {
                revision,
                types_revision,
            },
        )
        .await?;
        for event in &self.changes.events {
            commit.record(Event {
                action: event.action,
                subject: event.subject.clone(),
                assets: event.dataset.iter().map(ToString::to_string).collect(),
                before: event.before.clone(),
                after: event.after.clone(),
            });
        }
        plan.apply(commit).await?;
        match self.curation.0.is_empty() {
            true => Ok(()),
            false => self.curation.apply_reported(commit).await,
        }
    }
}

fn job(
    name: &str,
    Publication {
        definition,
        steps,
        text,
    }: Publication,
) -> Arc<Job> {
    let gaps = steps.iter().filter(|step| !step.is_complete).map(|step| {
        let message = format!(
            "no column lineage was reported for {}",
            step.writes[0].dataset
        );
        Diagnostic::new(
            Severity::Warning,
            Cause::OpaqueCode,
            step.place.clone(),
            message,
        )
    });
    Arc::new(Job {
        name: name.into(),
        kind: JobKind::AdHoc,
        diagnostics: gaps.collect(),
        files: Vec::from_iter(text.map(|text| SourceFile::new(name, &text))),
        tasks: definition
            .map(Task::Define)
            .into_iter()
            .chain(steps.into_iter().map(Task::Reported))
            .collect(),
        ..Job::default()
    })
}

/// Whether a tag is sensitive, and what our own API demands of its attributes, stay as they are.
fn define_tag(def: &TypeDef, governance: &Governance) -> Edit {
    let known = governance
        .tag(&def.name)
        .map_or(&[][..], |tag| &tag.definition.attributes);
    let attribute = |name: &String| {
        let new = || TagAttribute {
            name: name.clone(),
            required: false,
            values: Vec::new(),
        };
        known
            .iter()
            .find(|known| known.name == *name)
            .cloned()
            .unwrap_or_else(new)
    };
    let settings = TagSettings {
        description: Some(def.description.clone()),
        parents: Some(def.super_types.iter().map(ToString::to_string).collect()),
        attributes: Some(
            def.attribute_defs
                .iter()
                .map(|one| attribute(&one.name))
                .collect(),
        ),
        sensitive: None,
        extra: None,
    };
    Edit::DefineTag {
        name: def.name.to_string(),
        settings,
    }
}

fn add_edits(mark: Mark, governance: &Governance, edits: &mut Vec<Edit>) {
    let edit = match mark {
        Mark::SetTag(asset, tag) => {
            let mut own = governance
                .tags(&asset.home(), asset.column.as_deref())
                .filter(is_own);
            let old = own
                .find(|old| old.tag.name == tag.name)
                .map(|old| old.tagging.clone());
            let tagging = Tagging {
                attributes: tag.attributes,
                propagate: tag.propagates,
                ..old.unwrap_or_default()
            };
            Edit::SetTag {
                asset: asset.name(),
                tag: tag.name.into(),
                tagging,
            }
        }
        Mark::UnsetTag(asset, tag) => Edit::UnsetTag {
            asset: asset.name(),
            tag: tag.into(),
        },
        Mark::Describe(asset, patch) => Edit::Describe {
            asset: asset.name(),
            patch,
        },
        Mark::Bind {
            asset,
            term,
            is_bound,
        } => Edit::Bind {
            asset: asset.name(),
            term,
            is_bound,
        },
        Mark::RemoveEntry(Entry {
            id, is_term: true, ..
        }) => Edit::PutTerm { id, term: None },
        Mark::RemoveEntry(Entry { id, .. }) => Edit::PutCategory { id, category: None },
        Mark::PutEntry(entry) => {
            if entry.parents == [UNFILED] && !governance.categories().contains_key(UNFILED) {
                let category = Some(Category {
                    name: "Unfiled".into(),
                    ..Category::default()
                });
                edits.push(Edit::PutCategory {
                    id: UNFILED.into(),
                    category,
                });
            }
            put_entry(entry, governance)
        }
    };
    edits.push(edit);
}

fn put_entry(
    Entry {
        id,
        is_term,
        name,
        description,
        mut parents,
        tags,
        abbreviation,
    }: Entry,
    governance: &Governance,
) -> Edit {
    if !is_term {
        let old = governance
            .categories()
            .get(&id)
            .cloned()
            .unwrap_or_default();
        return Edit::PutCategory {
            id,
            category: Some(Category {
                name,
                description,
                parent: parents.pop(),
                ..old
            }),
        };
    }
    let mut old = governance.term(&id).cloned().unwrap_or_default();
    let tags = tags.into_iter().map(|tag| {
        (
            tag.to_string(),
            old.tags.remove(tag.as_str()).unwrap_or_default(),
        )
    });
    let tags = tags.collect();
    old.synonyms.extend(abbreviation);
    Edit::PutTerm {
        id,
        term: Some(Term {
            name,
            definition: description,
            categories: parents,
            tags,
            ..old
        }),
    }
}
