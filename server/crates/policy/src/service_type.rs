//! The kinds of service that policies can be written for, defined as Ranger's plugins expect.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::ServiceDef;
use crate::definition::MARKERS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub enum ServiceType {
    /// Databases, tables, columns and functions.
    Hive,
    /// Paths.
    Hdfs,
    /// What Catchment itself shows: assets, and the SQL of jobs.
    Metadata,
    /// Tags, for all the others.
    Tag,
}

/// Each with its label and its SQL in Hive.
const MASKS: [(&str, &str, &str); 8] = [
    ("MASK", "Redact", "mask({col}, 'X', 'x', '0', 'x')"),
    (
        "MASK_SHOW_LAST_4",
        "Show the last 4",
        "mask_show_last_n({col}, 4, 'x', 'x', 'x', 'x', '1')",
    ),
    (
        "MASK_SHOW_FIRST_4",
        "Show the first 4",
        "mask_show_first_n({col}, 4, 'x', 'x', 'x', 'x', '1')",
    ),
    ("MASK_HASH", "Hash", "mask_hash({col})"),
    ("MASK_NULL", "Null", ""),
    ("MASK_NONE", "Unmasked", ""),
    (
        "MASK_DATE_SHOW_YEAR",
        "Show the year",
        "mask({col}, 'x', 'x', 'x', 'x', '1', 1, 0, -1)",
    ),
    ("CUSTOM", "Custom", ""),
];

impl ServiceType {
    pub const ALL: [Self; 4] = [Self::Hive, Self::Hdfs, Self::Metadata, Self::Tag];

    pub fn name(self) -> &'static str {
        ["hive", "hdfs", "metadata", "tag"][self as usize]
    }

    pub fn def(self) -> &'static ServiceDef {
        static DEFS: LazyLock<[ServiceDef; 4]> = LazyLock::new(|| {
            let read = |kind: ServiceType| serde_json::from_value(kind.document());
            ServiceType::ALL.map(|kind| read(kind).expect("our own definitions are well formed"))
        });
        &DEFS[self as usize]
    }

    /// Ranger's service definition.
    pub fn document(self) -> Value {
        let accesses = self.accesses("");
        let read = serde_json::from_value(json!({ "accessTypes": accesses }));
        let bare: ServiceDef = read.expect("our own access types are well formed");
        let marker =
            |name| json!({ "name": name, "label": name, "impliedGrants": bare.implied_by(name) });
        let mut document = json!({
            "id": self as usize + 1,
            "name": self.name(),
            "displayName": self.name(),
            "label": self.name(),
            "isEnabled": true,
            "version": 1,
            "options": { "enableDenyAndExceptionsInPolicies": "true" },
            "resources": numbered(self.levels()),
            "accessTypes": numbered(accesses),
            "markerAccessTypes": MARKERS.map(marker),
        });
        let (prefix, masked, filtered): (_, &[_], &[_]) = match self {
            Self::Hive => ("", &["database", "table", "column"], &["database", "table"]),
            Self::Tag => ("hive:", &["tag"], &["tag"]),
            Self::Hdfs | Self::Metadata => return document,
        };
        let refinement = |names: &[&str]| {
            let mut levels = numbered(self.levels());
            levels.retain(|level| names.iter().any(|name| level["name"] == *name));
            json!({ "accessTypes": [{ "name": format!("{prefix}select") }], "resources": levels })
        };
        let masks = MASKS.map(|(name, label, sql)| {
            json!({ "name": format!("{prefix}{name}"), "label": label, "transformer": sql })
        });
        document["rowFilterDef"] = refinement(filtered);
        document["dataMaskDef"] = refinement(masked);
        document["dataMaskDef"]["maskTypes"] = numbered(masks.into()).into();
        document
    }

    fn levels(self) -> Vec<Value> {
        let level = |name: &str, parent: &str, depth: u8, matcher: &str, ignores_case: bool| {
            json!({
                "name": name, "label": name, "parent": parent, "level": 10 * depth,
                "type": "string", "mandatory": true, "isValidLeaf": true,
                "excludesSupported": self != Self::Tag, "recursiveSupported": matcher != "Default",
                "matcher": format!("org.apache.ranger.plugin.resourcematcher.Ranger{matcher}ResourceMatcher"),
                "matcherOptions": {
                    "wildCard": (self != Self::Tag).to_string(),
                    "ignoreCase": ignores_case.to_string(),
                },
            })
        };
        match self {
            Self::Hive => vec![
                level("database", "", 1, "Default", true),
                level("table", "database", 2, "Default", true),
                level("udf", "database", 2, "Default", true),
                level("column", "table", 3, "Default", true),
                level("url", "", 1, "URL", false),
                level("hiveservice", "", 1, "Default", false),
                level("global", "", 1, "Default", false),
            ],
            Self::Hdfs => vec![level("path", "", 1, "Path", false)],
            Self::Metadata => vec![
                level("dataset", "", 1, "Default", true),
                level("project", "", 1, "Default", true),
                level("job", "project", 2, "Default", true),
            ],
            Self::Tag => vec![level("tag", "", 1, "Default", true)],
        }
    }

    fn accesses(self, prefix: &str) -> Vec<Value> {
        let by_category: &[(&str, &str)] = match self {
            Self::Hive => &[
                ("READ", "select read"),
                ("UPDATE", "update write"),
                ("CREATE", "create alter"),
                ("DELETE", "drop"),
                (
                    "MANAGE",
                    "index lock repladmin serviceadmin tempudfadmin refresh",
                ),
            ],
            Self::Hdfs => &[("READ", "read execute"), ("UPDATE", "write")],
            Self::Metadata => &[("READ", "see")],
            Self::Tag => {
                let of = |kind: Self| kind.accesses(&format!("{}:", kind.name()));
                return [Self::Hive, Self::Hdfs, Self::Metadata].map(of).concat();
            }
        };
        let mut accesses = Vec::new();
        for (category, names) in by_category {
            for name in names.split(' ').map(|name| format!("{prefix}{name}")) {
                accesses.push(json!({ "name": name, "label": name, "category": category }));
            }
        }
        if self == Self::Hive {
            let names = accesses.iter().filter_map(|access| access["name"].as_str());
            let implied: Vec<_> = names
                .filter(|name| !name.ends_with("tempudfadmin"))
                .collect();
            let all = format!("{prefix}all");
            accesses.push(json!({ "name": all, "label": all, "impliedGrants": implied }));
        }
        accesses
    }
}

fn numbered(mut items: Vec<Value>) -> Vec<Value> {
    for (at, item) in items.iter_mut().enumerate() {
        item["itemId"] = (at + 1).into();
    }
    items
}
