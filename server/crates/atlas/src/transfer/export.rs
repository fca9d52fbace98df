//! Writes entities and their types as a ZIP that Atlas, or another Catchment, can import.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use catchment_model::Name;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{INFO_FILE, ORDER_FILE, TYPES_FILE};
use crate::error::{Code, Result, refuse};
use crate::guid::Guid;
use crate::json;
use crate::present::Detail;
use crate::record::{INPUTS, Link, OUTPUTS, guids_of, is_lineage};
use crate::search::pattern;
use crate::types::Category;
use crate::view::{Reach, View};
use crate::wire::Reference;

/// Why an entity is in a `connected` export, which decides where the export goes on from it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    Chosen,
    Upstream,
    Downstream,
    Referred,
}

impl View<'_> {
    /// Without `itemsToExport`, it exports everything.
    pub(crate) fn export(&mut self, request: &Value) -> Result<Vec<u8>> {
        let option = |name: &str| {
            request["options"]
                .get(name)
                .map(|value| json::text(value).to_lowercase())
        };
        let items = json::items(&request["itemsToExport"]);
        let mut chosen = Vec::new();
        for item in items {
            chosen.extend(self.matching(&Reference::read(item)?, option("matchType").as_deref())?);
        }
        let skips_lineage = option("skipLineage").as_deref() == Some("true");
        let guids = match option("fetchType").as_deref() {
            _ if items.is_empty() => self.everything()?,
            None | Some("full") => self.gather(chosen, true, skips_lineage)?,
            Some("connected") => self.gather(chosen, false, skips_lineage)?,
            Some(other) => refuse!(
                NOT_SERVED,
                "fetchType is full or connected; {other} is not served"
            ),
        };
        self.write_zip(&guids, request, items.is_empty())
    }

    fn everything(&mut self) -> Result<Vec<Guid>> {
        let mut guids = Vec::new();
        let types = self.types.names(Category::Entity).collect();
        self.scan(&types, |_, page| {
            guids.extend(guids_of(&page));
            Ok(true)
        })?;
        Ok(guids)
    }

    fn matching(&mut self, item: &Reference, how: Option<&str>) -> Result<Vec<Guid>> {
        let Some(how) = how.filter(|how| *how != "equals" && item.guid.is_empty()) else {
            return match self.resolve_visible(item)? {
                Some(found) => Ok(vec![found.guid.clone()]),
                None => refuse!(
                    NAME_NOT_FOUND,
                    "the entity {} is not found",
                    item.describe()
                ),
            };
        };
        let mut tests = Vec::new();
        for (name, value) in item.names() {
            let (text, plain) = (json::text(value), regex::escape(&json::text(value)));
            tests.push((
                name,
                pattern(
                    &match how {
                        "startswith" => format!("^{plain}"),
                        "endswith" => format!("{plain}$"),
                        "contains" => plain,
                        "matches" => format!("^(?:{text})$"),
                        "fortype" => String::new(),
                        _ => refuse!(
                            INVALID_PARAMETERS,
                            "matchType is startsWith, endsWith, contains, matches or forType"
                        ),
                    },
                    false,
                )?,
            ));
        }
        let mut types = BTreeSet::new();
        for name in item.type_name.split(',') {
            types.extend(self.types.family(&self.types.entity(name.trim())?.def.name));
        }
        let mut guids = Vec::new();
        self.scan(&types, |view, page| {
            for one in page {
                let fits = tests.iter().all(|(name, test)| {
                    let shown = one.text(name).filter(|_| !view.withholds(&one, name));
                    test.is_match(shown.unwrap_or_default())
                });
                if fits && view.sees(&one)? {
                    guids.push(one.guid.clone());
                }
            }
            Ok(true)
        })?;
        Ok(guids)
    }

    fn gather(
        &mut self,
        chosen: Vec<Guid>,
        is_full: bool,
        skips_lineage: bool,
    ) -> Result<Vec<Guid>> {
        let mut level = Vec::from_iter(chosen.into_iter().map(|guid| (guid, Reason::Chosen)));
        let mut seen = BTreeSet::from_iter(level.clone());
        while !level.is_empty() {
            self.load_links(
                &Vec::from_iter(level.iter().map(|one| one.0.clone())),
                Reach::All,
            )?;
            for (guid, reason) in std::mem::take(&mut level) {
                for link in self.links.at(&guid) {
                    let side = usize::from(link.ends[0] != guid);
                    let next = if is_full {
                        Some(Reason::Chosen)
                    } else {
                        self.follow(&link, side, reason)
                    };
                    let next = next.filter(|_| !skips_lineage || !is_lineage(&link.type_name));
                    let next = next.map(|reason| (link.ends[1 - side].clone(), reason));
                    level.extend(next.filter(|next| seen.insert(next.clone())));
                }
            }
        }
        Ok(crate::view::distinct(seen.into_iter().map(|one| one.0)))
    }

    /// Lineage is followed away from what was chosen, and a container only into what was chosen.
    fn follow(&self, link: &Link, side: usize, reason: Reason) -> Option<Reason> {
        let way = match (link.type_name.as_str(), side) {
            (INPUTS, 0) | (OUTPUTS, 1) => Reason::Upstream,
            (INPUTS | OUTPUTS, _) => Reason::Downstream,
            _ => {
                let of = self.types.link(&link.type_name)?;
                let holds = of.ends[side].is_container && reason == Reason::Chosen;
                let points = !of.ends[side].is_container && !of.ends[side].name.is_empty();
                let is_plain = points
                    && (side == 1 || reason != Reason::Referred || of.ends[1 - side].is_container);
                return if holds || of.owner == Some(side) && reason != Reason::Referred {
                    Some(reason)
                } else {
                    is_plain.then_some(Reason::Referred)
                };
            }
        };
        (reason == way || reason == Reason::Chosen).then_some(way)
    }

    fn write_zip(
        &mut self,
        guids: &[Guid],
        request: &Value,
        with_all_types: bool,
    ) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, content: &Value| {
            let failed = |error: &dyn std::fmt::Display| Code::INTERNAL.because(error);
            zip.start_file(name, SimpleFileOptions::default())
                .map_err(|error| failed(&error))?;
            zip.write_all(content.to_string().as_bytes())
                .map_err(|error| failed(&error))
        };
        let (mut order, mut written, mut types) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        let part_types = self.part_types();
        // Owners first, so that a part goes into its owner's file.
        for takes_parts in [false, true] {
            for page in guids.chunks(200) {
                let page =
                    Vec::from_iter(page.iter().filter(|guid| !written.contains(*guid)).cloned());
                self.load(&page)?;
                for record in Vec::from_iter(page.iter().filter_map(|guid| self.cached(guid))) {
                    if written.contains(&record.guid)
                        || !takes_parts && part_types.contains(&record.type_name)
                        || !self.sees(&record)?
                    {
                        continue;
                    }
                    let (mut entities, referred) =
                        self.with_parts(std::slice::from_ref(&record), Detail::default())?;
                    for entity in entities.iter().chain(referred.values()) {
                        if written.insert(Guid::from(json::text(&entity["guid"]))) {
                            *counts
                                .entry(format!("entity:{}", json::text(&entity["typeName"])))
                                .or_default() += 1;
                            types.extend(types_in(entity));
                        }
                    }
                    let mut file = json!({});
                    (file["entity"], file["referredEntities"]) =
                        (entities.remove(0), referred.into());
                    add(&format!("{}.json", record.guid), &file)?;
                    order.push(record.guid.clone());
                }
                self.shed();
            }
        }
        add(ORDER_FILE, &json!(order))?;
        add(TYPES_FILE, &self.types_for(types, with_all_types))?;
        add(
            INFO_FILE,
            &json!({
                "request": request,
                "userName": self.user,
                "timeStamp": self.now,
                "metrics": counts,
                "operationStatus": "SUCCESS",
            }),
        )?;
        Ok(zip
            .finish()
            .map_err(|error| Code::INTERNAL.because(error))?
            .into_inner())
    }

    /// The types whose entities can have an owner.
    fn part_types(&self) -> BTreeSet<Name> {
        let ends = self.types.all().flat_map(|one| one.ends.values().flatten());
        let owned = BTreeSet::from_iter(ends.filter(|end| end.owns).map(|end| &end.other_type));
        owned
            .into_iter()
            .flat_map(|name| self.types.family(name))
            .collect()
    }

    /// These types and all that they need.
    fn types_for(&self, mut names: BTreeSet<Name>, with_all: bool) -> Value {
        let mut waiting = Vec::from_iter(names.iter().cloned());
        while let Some(name) = waiting.pop() {
            let needed = self
                .types
                .get(&name)
                .into_iter()
                .flat_map(|one| one.def.mentions());
            waiting.extend(needed.filter(|name| names.insert(name.clone())));
        }
        let chosen = self
            .types
            .all()
            .filter(|one| with_all || names.contains(&one.def.name));
        self.types.present_groups(chosen.map(|one| &**one))
    }
}

fn types_in(entity: &Value) -> Vec<Name> {
    let related = entity["relationshipAttributes"]
        .as_object()
        .into_iter()
        .flat_map(|all| all.values());
    let links = related
        .flat_map(json::items)
        .map(|one| &one["relationshipType"]);
    let tags = json::items(&entity["classifications"])
        .iter()
        .map(|one| &one["typeName"]);
    let named = links
        .chain(tags)
        .chain([&entity["typeName"]])
        .filter_map(Value::as_str);
    let groups = entity["businessAttributes"]
        .as_object()
        .into_iter()
        .flat_map(|all| all.keys());
    named
        .chain(groups.map(String::as_str))
        .map(Name::from)
        .collect()
}
