//! A backup is an SQLite database, whichever database it is of, and either can be restored from it.

mod tables;

use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection};
use tempfile::{NamedTempFile, TempPath};

use super::{POSTGRES_MIGRATIONS, SQLITE_FILE, SQLITE_MIGRATIONS, migrated, postgres_options};
use crate::api::Revision;
use crate::secret::random_hex;

/// Writes one state of the database to a new file, while it may be in use. Returns its revision.
pub async fn back_up(folder: &Path, url: Option<&str>, file: &Path) -> anyhow::Result<Revision> {
    ensure!(!file.exists(), "{} exists already", file.display());
    let staged = staging_file(file)?;
    match url {
        Some(url) => copy_postgres(url, &staged).await?,
        None => copy_sqlite(&folder.join(SQLITE_FILE), &staged).await?,
    }
    let mut copy = open_staged(&staged).await?;
    let revision = revision_of(&mut copy).await?;
    publish(copy, staged, file).await?;
    Ok(revision)
}

/// Fills a database that holds nothing, wholly or not at all. Returns its revision.
pub async fn restore(file: &Path, folder: &Path, url: Option<&str>) -> anyhow::Result<Revision> {
    let target = folder.join(SQLITE_FILE);
    if url.is_none() {
        // A log that is left of another database would be replayed into this one.
        for taken in [&target, &folder.join(format!("{SQLITE_FILE}-wal"))] {
            let advice = "restore to a new folder";
            ensure!(!taken.exists(), "{} exists; {advice}", taken.display());
        }
    }
    let staged = staging_file(&target)?;
    let copied = File::open(file)
        .and_then(|mut source| std::io::copy(&mut source, &mut File::create(&staged)?));
    copied.with_context(|| format!("cannot copy {}", file.display()))?;
    let log = format!("{}-wal", file.display());
    if fs::metadata(&log).is_ok_and(|log| log.len() > 0) {
        bail!("{log} holds a part of this database; make a backup of it, and restore that");
    }
    let checked = open_checked(&staged).await;
    let (mut backup, revision) =
        checked.with_context(|| format!("{} is not a whole backup", file.display()))?;
    migrated(SQLITE_MIGRATIONS.run(&mut backup).await)?;
    // History goes another way from here, so no index of the original may be used with it.
    let rename = sqlx::query("UPDATE head SET instance = $1").bind(random_hex::<8>());
    rename.execute(&mut backup).await?;
    match url {
        Some(url) => fill_postgres(url, &mut backup).await?,
        None => publish(backup, staged, &target).await?,
    }
    Ok(revision)
}

async fn copy_sqlite(source: &Path, staged: &Path) -> anyhow::Result<()> {
    let advice = "name the server's --data or --database";
    ensure!(
        source.exists(),
        "there is no {}; {advice}",
        source.display()
    );
    let options = SqliteConnectOptions::new().filename(source);
    let mut database = options.disable_statement_logging().connect().await?;
    let target = staged.to_str().context("the file's path is not UTF-8")?;
    let vacuum = sqlx::query("VACUUM INTO $1").bind(target);
    vacuum.execute(&mut database).await?;
    Ok(database.close().await?)
}

async fn copy_postgres(url: &str, staged: &Path) -> anyhow::Result<()> {
    let mut database = postgres_options(url).await?.connect().await?;
    let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
    let mut snapshot = database.begin_with(begin).await?;
    let applied = sqlx::query_scalar("SELECT checksum FROM _sqlx_migrations ORDER BY version");
    let applied: Vec<Vec<u8>> =
        (applied.fetch_all(&mut *snapshot).await).context("this database holds no catalog")?;
    let known = POSTGRES_MIGRATIONS.iter().map(|known| &*known.checksum);
    ensure!(
        known.eq(applied.iter().map(Vec::as_slice)),
        "back this database up with the version of Catchment that serves it"
    );
    let mut backup = open_staged(staged).await?;
    migrated(SQLITE_MIGRATIONS.run(&mut backup).await)?;
    let mut filling = backup.begin().await?;
    for table in tables::list(&mut filling, &mut snapshot).await? {
        table.copy_to_sqlite(&mut snapshot, &mut filling).await?;
    }
    filling.commit().await?;
    Ok(backup.close().await?)
}

async fn fill_postgres(url: &str, backup: &mut SqliteConnection) -> anyhow::Result<()> {
    let mut database = postgres_options(url).await?.connect().await?;
    let is_in_use = "this database holds a catalog; restore to a new one";
    let has_head = sqlx::query_scalar("SELECT to_regclass('head') IS NOT NULL");
    let has_head: bool = has_head.fetch_one(&mut database).await?;
    if has_head {
        let head = sqlx::query("SELECT 1 FROM head").fetch_optional(&mut database);
        ensure!(head.await?.is_none(), is_in_use);
    }
    migrated(POSTGRES_MIGRATIONS.run(&mut database).await)?;
    // A server that starts meanwhile makes a head of its own, and one of the two then fails.
    let mut filling = database.begin().await?;
    for table in tables::list(backup, &mut filling).await? {
        table.copy_to_postgres(backup, &mut filling).await?;
    }
    Ok(filling.commit().await?)
}

/// For its owner alone, and removed unless it is published.
fn staging_file(target: &Path) -> anyhow::Result<TempPath> {
    let target = std::path::absolute(target)?;
    let folder = target.parent().unwrap_or(&target);
    let file = NamedTempFile::with_prefix_in(".partial-", folder);
    let file = file.with_context(|| format!("cannot write to {}", folder.display()))?;
    Ok(file.into_temp_path())
}

/// It needs no journal: if anything fails, the file is thrown away.
async fn open_staged(file: &Path) -> sqlx::Result<SqliteConnection> {
    SqliteConnectOptions::new()
        .filename(file)
        .page_size(super::SQLITE_PAGE_SIZE)
        .journal_mode(SqliteJournalMode::Memory)
        .synchronous(SqliteSynchronous::Off)
        .pragma("cache_size", "-65536")
        .disable_statement_logging()
        .connect()
        .await
}

async fn open_checked(file: &Path) -> anyhow::Result<(SqliteConnection, Revision)> {
    let mut backup = open_staged(file).await?;
    let check = sqlx::query_scalar("PRAGMA integrity_check(1)");
    let verdict: String = check.fetch_one(&mut backup).await?;
    ensure!(verdict == "ok", verdict);
    let revision = revision_of(&mut backup).await?;
    Ok((backup, revision))
}

async fn revision_of(backup: &mut SqliteConnection) -> anyhow::Result<Revision> {
    let revision = sqlx::query_scalar("SELECT revision FROM head").fetch_one(backup);
    revision.await.context("it holds no catalog")
}

async fn publish(open: SqliteConnection, staged: TempPath, target: &Path) -> anyhow::Result<()> {
    open.close().await?;
    File::options().write(true).open(&staged)?.sync_all()?;
    let folder = staged.parent().map(Path::to_owned);
    let moved = staged.persist_noclobber(target);
    moved.with_context(|| format!("cannot write {}", target.display()))?;
    if let Some(folder) = folder.filter(|_| cfg!(unix)) {
        File::open(folder)?.sync_all()?;
    }
    Ok(())
}
