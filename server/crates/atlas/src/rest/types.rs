//! `v2/types`.

use serde_json::json;

use super::{Reply, Request};
use crate::error::{Code, Result};
use crate::types::{Category, GROUPS, Type, parse_groups};
use crate::view::View;

impl View<'_> {
    pub(super) fn types_call(&mut self, request: &Request, path: &[&str]) -> Result<Reply> {
        let types = self.types.clone();
        let listed = types
            .all()
            .map(|one| &**one)
            .filter(|one| is_listed(one, request));
        Ok(Reply::Json(match (request.method.as_str(), path) {
            ("GET", ["typedefs"]) => types.present_groups(listed),
            ("GET", ["typedefs", "headers"]) => {
                let header = |Type { def, .. }: &Type| json!({ "guid": def.guid, "name": def.name, "category": def.category, "serviceType": def.rest.get("serviceType") });
                listed.map(header).collect()
            }
            (method @ ("POST" | "PUT" | "DELETE"), ["typedefs"]) => {
                let defs = parse_groups(request.json()?)?;
                let names = Vec::from_iter(defs.iter().map(|def| def.name.clone()));
                match method {
                    "POST" => self.create_types(defs)?,
                    "PUT" => self.update_types(defs)?,
                    _ => return self.delete_types(&names).map(|()| Reply::Nothing),
                }
                self.types.present_groups(
                    names
                        .iter()
                        .filter_map(|name| Some(&**self.types.get(name)?)),
                )
            }
            ("DELETE", ["typedef", "name", name]) => {
                return self
                    .delete_types(&[(*name).into()])
                    .map(|()| Reply::Nothing);
            }
            ("GET", [kind, by @ ("name" | "guid"), wanted]) if kind.ends_with("def") => {
                let category = kind.strip_suffix("def").and_then(category_named);
                let is_wanted = |one: &&std::sync::Arc<Type>| {
                    let own = if *by == "name" {
                        &one.def.name
                    } else {
                        &one.def.guid
                    };
                    own == wanted && category.is_none_or(|category| category == one.def.category)
                };
                let code = if *by == "name" {
                    Code::TYPE_NOT_FOUND
                } else {
                    Code::TYPE_GUID_NOT_FOUND
                };
                let found = types.all().find(is_wanted);
                types.present(
                    found
                        .ok_or_else(|| code.because(format!("no {kind} has the {by} {wanted}")))?,
                )
            }
            _ => return Err(request.not_served()),
        }))
    }
}

fn category_named(name: &str) -> Option<Category> {
    let name = match name.to_lowercase().replace('_', "").as_str() {
        "class" => "entityDefs".into(),
        "trait" => "classificationDefs".into(),
        other => format!("{other}Defs"),
    };
    GROUPS
        .into_iter()
        .find(|group| group.1.eq_ignore_ascii_case(&name))
        .map(|group| group.0)
}

fn is_listed(one: &Type, request: &Request) -> bool {
    let passes = |parameter, test: &dyn Fn(&str) -> bool| request.text(parameter).is_none_or(test);
    let has_service = |name: &str| {
        one.def
            .rest
            .get("serviceType")
            .is_some_and(|own| own == name)
    };
    let is_below = |name: &str| one.def.name != name && one.is_a(name);
    passes("type", &|name| {
        category_named(name) == Some(one.def.category)
    }) && passes("name", &|name| one.def.name == name)
        && passes("supertype", &is_below)
        && passes("servicetype", &has_service)
        && !request.all("notsupertype").any(is_below)
        && !request.all("notservicetype").any(has_service)
        && !request.all("notname").any(|name| one.def.name == name)
}
