//! GUIDs. That of an entity which is derived from our model says where to look for it.

use catchment_model::Name;
use sha2::{Digest, Sha256};

pub type Guid = Name;

/// What a derived GUID stands for, among the things that belong to one asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The dataset, a column, or a link to one of them.
    Structure = 8,
    /// A process that writes the dataset, or one of its links.
    Inflow = 9,
    /// These two belong to no asset.
    Schema = 10,
    Glossary = 11,
}

pub fn random() -> Guid {
    spell(fastrand::u128(..) & !(0xf << 76 | 0x3 << 62) | 0x4 << 76 | 0x2 << 62)
}

/// The same for the same words.
pub fn named(words: &[&str]) -> Guid {
    spell(digest(words) & !(0xf << 76 | 0x3 << 62) | 0x5 << 76 | 0x2 << 62)
}

/// A version 8 UUID of the database's instance, the asset's id and a hash of `words`.
pub fn derived(instance: u32, part: Part, asset: i64, words: &[&str]) -> Guid {
    let asset = asset as u128;
    let id = (asset >> 24 & 0xffff) << 80 | (asset >> 12 & 0xfff) << 64 | (asset & 0xfff) << 48;
    let marks = 0x8 << 76 | (part as u128) << 60;
    spell(u128::from(instance) << 96 | id | marks | digest(words) >> 80)
}

/// The part and the asset's id, if this instance derived the GUID.
pub fn origin(instance: u32, guid: &str) -> Option<(Part, i64)> {
    let bits = u128::from_str_radix(&guid.replace('-', ""), 16).ok()?;
    if bits >> 96 != u128::from(instance) || bits >> 76 & 0xf != 8 {
        return None;
    }
    let parts = [Part::Structure, Part::Inflow, Part::Schema, Part::Glossary];
    let part = parts.into_iter().find(|p| *p as u128 == bits >> 60 & 0xf)?;
    let asset = (bits >> 80 & 0xffff) << 24 | (bits >> 64 & 0xfff) << 12 | bits >> 48 & 0xfff;
    Some((part, asset as i64))
}

/// Whether a client made it up, to refer to an entity within one request.
pub fn is_placeholder(guid: &str) -> bool {
    guid.is_empty() || guid.starts_with('-')
}

pub fn digest(words: &[&str]) -> u128 {
    let mut hash = Sha256::new();
    for word in words {
        hash.update(word);
        hash.update([0]);
    }
    let bytes = hash.finalize().into_iter().take(16);
    bytes.fold(0, |bits, byte| bits << 8 | u128::from(byte))
}

fn spell(bits: u128) -> Guid {
    let mut hex = format!("{bits:032x}");
    for at in [20, 16, 12, 8] {
        hex.insert(at, '-');
    }
    hex.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_guid_leads_back_to_its_asset_in_its_own_instance_alone() {
        for asset in [0, 1, 4096, 0xfe_dcba_9876] {
            let guid = derived(7, Part::Inflow, asset, &["job"]);
            assert_eq!(origin(7, &guid), Some((Part::Inflow, asset)));
            assert_eq!(origin(8, &guid), None);
            assert_ne!(guid, derived(7, Part::Inflow, asset, &["other"]));
        }
        assert_eq!(origin(7, &random()), None);
    }
}
