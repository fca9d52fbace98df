//! `admin`, and the one call of the first API that catalogs still make.

use std::collections::{BTreeMap, BTreeSet};

use catchment_model::Name;
use serde_json::{Value, json};

use super::{Reply, Request};
use crate::error::Result;
use crate::guid::Guid;
use crate::types::Category;
use crate::view::View;

impl View<'_> {
    pub(super) fn admin_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        Ok(Reply::Json(match (request.method.as_str(), path) {
            ("GET", ["admin", "version"]) => {
                json!({ "Name": "catchment", "Version": env!("CARGO_PKG_VERSION") })
            }
            ("GET", ["admin", "session"]) => json!({ "userName": self.user }),
            ("GET", ["admin", "metrics"]) => self.metrics()?,
            ("PUT", ["admin", "purge"]) => {
                return self.remove_all(&request.json::<Vec<Guid>>()?, Self::purge);
            }
            ("POST", ["admin", "export"]) => return self.export(&request.json()?).map(Reply::Zip),
            ("GET", ["entities"]) => {
                let of = self
                    .types
                    .entity(request.text("type").unwrap_or_default())?;
                let mut guids = Vec::new();
                self.scan(&BTreeSet::from([of.def.name.clone()]), |view, page| {
                    for record in page.iter().filter(|one| !one.is_deleted) {
                        guids.extend(view.sees(record)?.then(|| record.guid.clone()));
                    }
                    Ok(true)
                })?;
                json!({ "typeName": of.def.name, "count": guids.len(), "results": guids })
            }
            _ => return Err(request.not_served()),
        }))
    }

    fn metrics(&mut self) -> Result<Value> {
        let types = self.types.clone();
        let [mut active, mut deleted, mut shells, mut tagged] =
            [(); 4].map(|()| BTreeMap::<Name, usize>::new());
        self.scan(&types.searchable(), |view, page| {
            for record in page {
                if view.sees(&record)? {
                    let counts = if record.is_deleted {
                        &mut deleted
                    } else {
                        &mut active
                    };
                    for counts in [Some(counts), record.is_incomplete.then_some(&mut shells)]
                        .into_iter()
                        .flatten()
                    {
                        *counts.entry(record.type_name.clone()).or_default() += 1;
                    }
                    for one in record
                        .classifications
                        .iter()
                        .filter(|one| one.entity_guid.is_none())
                    {
                        *tagged.entry(one.type_name.clone()).or_default() += 1;
                    }
                }
            }
            Ok(true)
        })?;
        let count: usize = active.values().chain(deleted.values()).sum();
        let general = json!({
            "collectionTime": self.now,
            "entityCount": count,
            "typeCount": types.all().count(),
            "tagCount": types.names(Category::Classification).count(),
        });
        let entity =
            json!({ "entityActive": active, "entityDeleted": deleted, "entityShell": shells });
        Ok(
            json!({ "data": { "general": general, "entity": entity, "tag": { "tagEntities": tagged } } }),
        )
    }
}
