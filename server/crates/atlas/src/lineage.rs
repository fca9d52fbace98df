//! Lineage as Atlas draws it, with datasets and processes in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Value, json};

use crate::error::{Result, refuse};
use crate::json::Object;
use crate::record::{INPUTS, OUTPUTS, Record};
use crate::view::{Reach, View};

const MAX_ENTITIES: usize = 100_000;

impl View<'_> {
    /// `depth` counts processes. Below 1, it has no end.
    pub(crate) fn lineage(
        &mut self,
        start: Arc<Record>,
        direction: &str,
        depth: i64,
    ) -> Result<Value> {
        let of = self.type_of(&start);
        if !of.is_a("DataSet") && !of.is_a("Process") {
            refuse!(
                NO_LINEAGE,
                "a {} is neither a DataSet nor a Process",
                start.type_name
            );
        }
        let ways: &[bool] = match direction {
            "INPUT" => &[true],
            "OUTPUT" => &[false],
            "BOTH" => &[true, false],
            _ => refuse!(INVALID_PARAMETERS, "direction is INPUT, OUTPUT or BOTH"),
        };
        let hops = match depth {
            ..1 => i64::MAX,
            _ => depth.saturating_mul(2) - i64::from(of.is_a("Process")),
        };
        let (mut entities, mut relations) = (BTreeMap::new(), BTreeSet::new());
        for &is_upstream in ways {
            let mut seen = BTreeSet::from([start.guid.clone()]);
            let mut level = vec![start.guid.clone()];
            for _ in 0..hops {
                self.load_links(
                    &level,
                    if is_upstream {
                        Reach::Upstream
                    } else {
                        Reach::All
                    },
                )?;
                let mut edges = Vec::new();
                for guid in level.drain(..) {
                    for link in self
                        .links
                        .at(&guid)
                        .into_iter()
                        .filter(|link| !link.is_deleted)
                    {
                        let [process, dataset] = link.ends.clone();
                        let (from, to) = match link.type_name.as_str() {
                            INPUTS => (dataset, process),
                            OUTPUTS => (process, dataset),
                            _ => continue,
                        };
                        let (near, far) = if is_upstream {
                            (&to, &from)
                        } else {
                            (&from, &to)
                        };
                        if *near == guid {
                            edges.push((far.clone(), (from, to, link.guid.clone())));
                        }
                    }
                }
                self.load(edges.iter().map(|edge| &edge.0))?;
                for (far, relation) in edges {
                    if let Some(entity) = self.cached(&far)
                        && self.sees(&entity)?
                    {
                        relations.insert(relation);
                        level.extend(seen.insert(far.clone()).then(|| far.clone()));
                        entities.insert(far, entity);
                    }
                }
                if entities.len() > MAX_ENTITIES {
                    refuse!(
                        TOO_LARGE,
                        "this lineage has over {MAX_ENTITIES} entities: lower its depth"
                    );
                }
                if level.is_empty() {
                    break;
                }
            }
        }
        if !relations.is_empty() {
            entities.insert(start.guid.clone(), start.clone());
        }
        let headers = self.headers(&Vec::from_iter(entities.values().cloned()), &[])?;
        let relation = |(from, to, link)| json!({ "fromEntityId": from, "toEntityId": to, "relationshipId": link });
        let mut reply = json!({ "baseEntityGuid": start.guid, "lineageDirection": direction, "lineageDepth": depth });
        reply["guidEntityMap"] =
            Object::from_iter(entities.keys().map(ToString::to_string).zip(headers)).into();
        reply["relations"] = relations.into_iter().map(relation).collect();
        Ok(reply)
    }
}
