//! The base of a review, from Git. The repository and its working tree are left as they are.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, bail};
use tempfile::TempDir;

fn git(folder: &Path, arguments: &[&str], index: Option<&Path>) -> anyhow::Result<String> {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(arguments);
    command.envs(index.map(|index| ("GIT_INDEX_FILE", index)));
    let output = command.output().context("can't run git")?;
    if !output.status.success() {
        bail!(
            "git {}: {}",
            arguments[0],
            String::from_utf8_lossy(&output.stderr).trim()
        );
    }
    Ok(String::from_utf8_lossy(&output.stdout)
        .trim_end()
        .to_owned())
}

/// The files of `folder` as they were where HEAD and the ref parted. What has reached the ref since
/// is no part of the change.
pub fn check_out(reference: &str, folder: &Path) -> anyhow::Result<TempDir> {
    let named = format!("{reference}^{{commit}}");
    let commit = git(
        folder,
        &["rev-parse", "--verify", "--end-of-options", &named],
        None,
    )
    .with_context(|| {
        format!(
            "{reference} is neither a folder nor a ref of a Git repository around {}",
            folder.display()
        )
    })?;
    let fork = git(folder, &["merge-base", &commit, "HEAD"], None).with_context(|| {
        format!(
            "{reference} and HEAD have no commit in common: in a shallow clone, fetch the history"
        )
    })?;
    let (scratch, files) = (TempDir::new()?, TempDir::new()?);
    let tree = format!(
        "{fork}:{}",
        git(folder, &["rev-parse", "--show-prefix"], None)?
    );
    // A project that the change adds has an empty base.
    if git(folder, &["cat-file", "-e", &tree], None).is_ok() {
        let (top, index) = (
            git(folder, &["rev-parse", "--show-toplevel"], None)?,
            scratch.path().join("index"),
        );
        let target = format!("--prefix={}/", files.path().display());
        git(top.as_ref(), &["read-tree", &tree], Some(&index))?;
        git(
            top.as_ref(),
            &["checkout-index", "--all", &target],
            Some(&index),
        )?;
    }
    Ok(files)
}
