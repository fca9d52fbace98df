//! Opening, updating and committing the index.

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};

use foldhash::HashMap;
use tantivy::index::SegmentId;
use tantivy::indexer::IndexWriterOptions;
use tantivy::{
    Index, IndexReader, IndexSettings, IndexWriter, ReloadPolicy, Searcher, TantivyError, Term,
};

use crate::schema::Fields;
use crate::segment::Segment;
use crate::{Document, Error, MAX_QUERY_CHARS, Query, Results, rank};

/// Starts each commit's payload. Change it whenever a document's terms change.
const FORMAT: &str = "format 2, revision ";
const WRITER_MEMORY_BYTES: usize = 32 << 20;

/// May be shared between threads. Searches never wait for updates or commits.
pub struct SearchIndex {
    fields: Fields,
    reader: IndexReader,
    view: RwLock<Arc<View>>,
    writer: Mutex<IndexWriter>,
    revision: AtomicU64,
}

/// The index as one commit left it.
pub(crate) struct View {
    pub searcher: Searcher,
    pub segments: HashMap<SegmentId, Arc<Segment>>,
}

impl View {
    fn of(searcher: Searcher, last: Option<&Self>) -> Result<Arc<Self>, Error> {
        let mut segments = HashMap::default();
        for reader in searcher.segment_readers() {
            let id = reader.segment_id();
            let known = last.and_then(|last| last.segments.get(&id)).cloned();
            segments.insert(
                id,
                known.map_or_else(|| Segment::read(reader).map(Arc::new), Ok)?,
            );
        }
        Ok(Arc::new(Self { searcher, segments }))
    }
}

impl SearchIndex {
    /// Opens the index as it was last committed, after checking every file's checksum.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        if !folder.join("meta.json").exists() {
            return Err(Error::Missing);
        }
        Self::open_checked(folder).map_err(|error| match error {
            Error::Index(cause) => Error::Corrupt(cause.to_string()),
            other => other,
        })
    }

    fn open_checked(folder: &Path) -> Result<Self, Error> {
        let index = Index::open_in_dir(folder)?;
        let payload = index.load_metas()?.payload.ok_or(Error::Missing)?;
        let revision = payload.strip_prefix(FORMAT).and_then(|n| n.parse().ok());
        let revision = revision
            .filter(|_| index.schema() == Fields::build().0)
            .ok_or_else(|| Error::Corrupt("its format is not known".into()))?;
        if let Some(file) = index.validate_checksum()?.iter().next() {
            let cause = format!("{} fails its checksum", file.display());
            return Err(Error::Corrupt(cause));
        }
        Self::new(&index, revision)
    }

    /// Makes an empty index, deleting all that `folder` holds. Until its first commit, it is
    /// [`Error::Missing`] to `open`, so a rebuild that is cut short is begun again.
    pub fn create(folder: &Path) -> Result<Self, Error> {
        if folder.exists() {
            fs::remove_dir_all(folder)?;
        }
        fs::create_dir_all(folder)?;
        let settings = IndexSettings {
            // A hit needs one document, so each is compressed alone.
            docstore_blocksize: 1,
            docstore_compress_dedicated_thread: false,
            ..IndexSettings::default()
        };
        let builder = Index::builder()
            .schema(Fields::build().0)
            .settings(settings);
        Self::new(&builder.create_in_dir(folder)?, 0)
    }

    fn new(index: &Index, revision: u64) -> Result<Self, Error> {
        let options = IndexWriterOptions::builder()
            .memory_budget_per_thread(WRITER_MEMORY_BYTES)
            .num_merge_threads(1)
            .build();
        let writer = match index.writer_with_options(options) {
            Err(TantivyError::LockFailure(..)) => return Err(Error::Locked),
            writer => writer?,
        };
        // A commit that was cut short leaves files under names that the next one may need.
        writer.garbage_collect_files().wait()?;
        let reader = index.reader_builder().reload_policy(ReloadPolicy::Manual);
        let reader: IndexReader = reader.doc_store_cache_num_blocks(0).try_into()?;
        Ok(Self {
            fields: Fields::build().1,
            view: RwLock::new(View::of(reader.searcher(), None)?),
            reader,
            writer: Mutex::new(writer),
            revision: AtomicU64::new(revision),
        })
    }

    /// The revision of the last commit, which is what searches see.
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Acquire)
    }

    /// Adds a document, in place of any with its id, from the next commit on.
    pub fn upsert(&self, document: &Document) -> Result<(), Error> {
        let filled = self.fields.fill(document)?;
        let writer = self.writer();
        writer.delete_term(Term::from_field_u64(self.fields.id, document.id));
        writer.add_document(filled)?;
        Ok(())
    }

    /// Removes the document with this id, if there is one, from the next commit on.
    pub fn remove(&self, id: u64) {
        let term = Term::from_field_u64(self.fields.id, id);
        self.writer().delete_term(term);
    }

    /// Makes the updates so far durable and searchable. It syncs files, so batch the updates.
    pub fn commit(&self, revision: u64) -> Result<(), Error> {
        let mut writer = self.writer();
        let mut commit = writer.prepare_commit()?;
        commit.set_payload(&format!("{FORMAT}{revision}"));
        commit.commit()?;
        self.reader.reload()?;
        let view = View::of(self.reader.searcher(), Some(&self.view()))?;
        *self.view.write().unwrap_or_else(PoisonError::into_inner) = view;
        self.revision.store(revision, Ordering::Release);
        Ok(())
    }

    /// Drops the updates since the last commit. After a failure, the index takes none until this.
    pub fn roll_back(&self) -> Result<(), Error> {
        let mut writer = self.writer();
        // A rollback that can't read these leaves the writer unusable for good.
        writer.index().load_metas()?;
        writer.rollback()?;
        writer.garbage_collect_files().wait()?;
        Ok(())
    }

    pub fn search(&self, query: &Query) -> Result<Results, Error> {
        if query.text.chars().count() > MAX_QUERY_CHARS {
            return Err(Error::QueryTooLong);
        }
        rank::search(&self.view(), &self.fields, query)
    }

    fn view(&self) -> Arc<View> {
        self.view
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    fn writer(&self) -> MutexGuard<'_, IndexWriter> {
        self.writer.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
