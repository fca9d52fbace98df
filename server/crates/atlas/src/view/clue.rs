//! Which part of a search's words can be looked for in a dataset, before anything is derived.

use crate::naming::{CLUSTER, DERIVED_COLUMNS, DERIVED_DATASETS};

/// The words that deriving adds to those of a dataset and its flows, beside the names of types.
const OWN_WORDS: &str = "virtual_view external_table managed_table cube chart dashboard custom \
    createtable_as_select createview load query expression simple hive_process hive_column_lineage";

/// The longest piece of these texts that an entity can only have from its dataset. Derived texts
/// are joined by punctuation, so a piece has none.
pub fn clue<'a>(texts: impl IntoIterator<Item = &'a str>) -> &'a str {
    let is_from_dataset = |piece: &&str| {
        let (piece, own) = (piece.to_lowercase(), [OWN_WORDS, CLUSTER]);
        let mut own = own.iter().chain(&DERIVED_DATASETS).chain(&DERIVED_COLUMNS);
        !own.any(|words| words.contains(&piece))
    };
    let pieces = texts
        .into_iter()
        .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    pieces
        .filter(is_from_dataset)
        .max_by_key(|piece| piece.len())
        .unwrap_or_default()
}
