//! Reads a ZIP in either layout: a file for each entity with a list of their order, or one file.

use std::io::{Cursor, Read};

use foldhash::{HashMap, HashSet};
use serde::de::DeserializeOwned;
use zip::ZipArchive;

use super::{ENTITIES_FILE, INFO_FILE, ORDER_FILE, TYPES_FILE};
use crate::error::{Code, Error, Result, refuse};
use crate::guid::Guid;
use crate::json;
use crate::types::{TypeDef, parse_groups};
use crate::wire::{Entities, Entity};

pub const MAX_ZIP_BYTES: usize = 128 << 20;
/// An import is one transaction, and is held in memory.
const MAX_UNPACKED_BYTES: u64 = 2 << 30;
const MAX_ENTITIES: usize = 1_000_000;
const MAX_VALUES: usize = 100_000_000;

#[derive(Default)]
pub struct Archive {
    pub(super) types: Vec<TypeDef>,
    /// Each once.
    pub(super) entities: Vec<Entity>,
    /// The files that are no part of an export.
    pub(super) strangers: Vec<String>,
}

struct Reader<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    /// By name without folders, which a ZIP gains when it is unpacked and packed again.
    files: HashMap<String, usize>,
    budget: json::Budget,
}

impl Archive {
    /// `progress` is told how many of how many files have been read.
    pub fn read(bytes: &[u8], progress: impl Fn(usize, usize)) -> Result<Self> {
        let mut reader = Reader::open(bytes)?;
        let mut archive = Self::default();
        reader.files.remove(INFO_FILE);
        if let Some(groups) = reader.take(TYPES_FILE)? {
            archive.types = parse_groups(groups).map_err(|error| broken(TYPES_FILE, error))?;
        }
        let mut seen = HashSet::default();
        let mut add = |file: Entities| {
            let fresh = |one: &Entity| one.guid.is_empty() || seen.insert(one.guid.clone());
            archive
                .entities
                .extend(file.into_list().into_iter().filter(fresh));
            match archive.entities.len() {
                ..=MAX_ENTITIES => Ok(()),
                _ => refuse!(
                    TOO_LARGE,
                    "an import may hold {MAX_ENTITIES} entities: export a few databases at a time"
                ),
            }
        };
        let mut owed = Vec::new();
        if let Some(listed) = reader.take::<Vec<Entities>>(ENTITIES_FILE)? {
            listed.into_iter().try_for_each(&mut add)?;
        } else if let Some(order) = reader.take::<Vec<Guid>>(ORDER_FILE)? {
            for (done, guid) in order.iter().enumerate() {
                match reader.take(&format!("{guid}.json"))? {
                    Some(file) => add(file)?,
                    None => owed.push(guid.clone()),
                }
                progress(done + 1, order.len());
            }
        } else if reader.files.is_empty() {
            refuse!(EMPTY_ZIP, "the ZIP holds no entities");
        } else {
            refuse!(
                INVALID_ZIP,
                "the ZIP is no export of Atlas: it has neither {ORDER_FILE} nor {ENTITIES_FILE}"
            );
        }
        if let Some(guid) = owed.iter().find(|guid| !seen.contains(*guid)) {
            refuse!(
                INVALID_ZIP,
                "{ORDER_FILE} lists {guid}, but the ZIP lacks {guid}.json"
            );
        }
        reader.files.remove(ORDER_FILE);
        archive.strangers = crate::view::distinct(reader.files.into_keys());
        Ok(archive)
    }

    pub fn entity_count(&self) -> usize {
        self.entities.len()
    }
}

impl<'a> Reader<'a> {
    fn open(bytes: &'a [u8]) -> Result<Self> {
        let mut zip =
            ZipArchive::new(Cursor::new(bytes)).map_err(|error| broken("the file", error))?;
        let (mut files, mut total) = (HashMap::default(), 0_u64);
        for at in 0..zip.len() {
            let file = zip
                .by_index_raw(at)
                .map_err(|error| broken("the file", error))?;
            total = total.saturating_add(file.size());
            let path = String::from_utf8_lossy(file.name_raw());
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            if !name.is_empty()
                && !name.starts_with('.')
                && files.insert(name.to_owned(), at).is_some()
            {
                refuse!(
                    INVALID_ZIP,
                    "the ZIP holds {name} twice: import each export on its own"
                );
            }
        }
        if total > MAX_UNPACKED_BYTES {
            refuse!(
                TOO_LARGE,
                "an import may unpack to {} GiB: export a few databases at a time",
                MAX_UNPACKED_BYTES >> 30
            );
        }
        let budget = json::Budget::new(MAX_UNPACKED_BYTES as usize, MAX_VALUES);
        Ok(Self { zip, files, budget })
    }

    /// Reads a file once.
    fn take<T: DeserializeOwned>(&mut self, name: &str) -> Result<Option<T>> {
        let Some(at) = self.files.remove(name) else {
            return Ok(None);
        };
        let file = self.zip.by_index(at).map_err(|error| broken(name, error))?;
        // The limit was checked on what the ZIP says of itself, so it is held to that.
        let (size, mut bytes) = (file.size(), Vec::new());
        file.take(size + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| broken(name, error))?;
        if bytes.len() as u64 != size {
            return Err(broken(name, "its size is not what the ZIP says"));
        }
        self.budget.spend(&bytes)?;
        json::parse(&bytes)
            .map(Some)
            .map_err(|error| broken(name, error))
    }
}

fn broken(name: &str, why: impl std::fmt::Display) -> Error {
    Code::INVALID_ZIP.because(format!(
        "the ZIP is broken, and nothing was imported: {name}: {why}"
    ))
}
