//! The text of a file, or of those in an archive.

use std::fs;
use std::io::Read;
use std::path::Path;

use catchment_jobs::{MAX_FILE_BYTES, Settings, SourceFile};
use encoding_rs::Encoding;

/// A file, or its name and why it can't be read.
type Loaded = Result<SourceFile, (String, String)>;

pub fn read_file(
    name: &str,
    path: &Path,
    encoding: &'static Encoding,
    settings: &Settings,
) -> Vec<Loaded> {
    if name.to_lowercase().ends_with(".zip") {
        return read_archive(name, path, encoding, settings);
    }
    if !settings.may_read(name) {
        return Vec::new();
    }
    let bytes = fs::File::open(path).and_then(read_within_limit);
    decode(name, bytes, encoding, settings)
        .into_iter()
        .collect()
}

fn read_within_limit(file: impl Read) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(16 << 10);
    if file
        .take(MAX_FILE_BYTES as u64 + 1)
        .read_to_end(&mut bytes)?
        > MAX_FILE_BYTES
    {
        return Err(std::io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(bytes)
}

/// None for a file that can't be read and is no job by its name either.
fn decode(
    name: &str,
    bytes: std::io::Result<Vec<u8>>,
    encoding: &'static Encoding,
    settings: &Settings,
) -> Option<Loaded> {
    let why = match &bytes {
        Ok(bytes) => match encoding.decode(bytes) {
            (text, _, false) if !text.contains('\0') => {
                return Some(Ok(SourceFile::new(name, &text)));
            }
            (_, used, _) => format!(
                "{name} is not {} text: name its encoding with --encoding, such as --encoding gbk",
                used.name()
            ),
        },
        Err(error) => format!("can't read {name}: {error}"),
    };
    let is_job =
        settings.is_job_file(name) || bytes.is_ok_and(|bytes| bytes.starts_with(b"#!/bin/"));
    is_job.then(|| Err((name.to_owned(), why)))
}

/// An Azkaban project or a Superset export is read as a folder. Any other archive is unrelated.
fn read_archive(
    name: &str,
    path: &Path,
    encoding: &'static Encoding,
    settings: &Settings,
) -> Vec<Loaded> {
    let mut archive = match fs::File::open(path)
        .map_err(Into::into)
        .and_then(zip::ZipArchive::new)
    {
        Ok(archive) => archive,
        Err(error) if settings.named_files.contains(name) => {
            return vec![Err((
                name.to_owned(),
                format!("can't read {name}: {error}"),
            ))];
        }
        Err(_) => return Vec::new(),
    };
    let is_project = |inner: &str| {
        [".job", ".flow", "/metadata.yaml"]
            .iter()
            .any(|end| inner.ends_with(end))
    };
    if !settings.named_files.contains(name)
        && !archive
            .file_names()
            .flatten()
            .any(|inner| is_project(&inner))
    {
        return Vec::new();
    }
    let (mut files, mut unpacked) = (Vec::new(), 0);
    for index in 0..archive.len() {
        let inner = format!(
            "{name}/{}",
            archive
                .name_for_index(index)
                .and_then(Result::ok)
                .unwrap_or_default()
        );
        if inner.ends_with('/')
            || inner.contains("__MACOSX/")
            || settings.skips(&inner)
            || !settings.may_read(&inner)
        {
            continue;
        }
        let bytes = archive
            .by_index(index)
            .map_err(Into::into)
            .and_then(read_within_limit);
        unpacked += bytes.as_ref().map_or(MAX_FILE_BYTES / 8, Vec::len);
        if unpacked > MAX_FILE_BYTES {
            let why = format!(
                "{name} is encrypted or damaged, or unpacks to more than the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            );
            return vec![Err((name.to_owned(), why))];
        }
        files.extend(decode(&inner, bytes, encoding, settings));
    }
    files
}
