//! Atlas's export ZIP, read and written.

mod archive;
mod export;
mod import;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

pub use archive::{Archive, MAX_ZIP_BYTES};
pub use import::{Report, check_options};

const MAX_EXAMPLES: usize = 10;
const TYPES_FILE: &str = "atlas-typesdef.json";
const INFO_FILE: &str = "atlas-export-info.json";
const ORDER_FILE: &str = "atlas-export-order.json";
const ENTITIES_FILE: &str = "entities.json";

/// What an import did not carry over as it was, by kind.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Losses(pub BTreeMap<String, Loss>);

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Loss {
    pub count: usize,
    pub examples: BTreeSet<String>,
}

impl Losses {
    pub fn add(&mut self, what: &str, example: String) {
        let loss = self.0.entry(what.into()).or_default();
        loss.count += 1;
        if loss.examples.len() < MAX_EXAMPLES {
            loss.examples.insert(example);
        }
    }
}
