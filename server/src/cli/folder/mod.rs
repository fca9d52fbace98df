//! Reads a project from disk, for the commands that take files.

mod files;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use catchment_jobs::{Job, SETTINGS_FILE, Settings};
use catchment_sql::Dialect;
use encoding_rs::Encoding;
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct FolderArgs {
    /// Files and folders to read.
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// The folder that jobs are named from [default: that of catchment.toml, or the Git
    /// repository, or the working folder].
    #[arg(long, value_name = "DIR")]
    pub root: Option<PathBuf>,
    #[command(flatten)]
    pub reading: ReadArgs,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ReadArgs {
    /// The dialect of SQL that no client runs [default: hive].
    #[arg(long, value_name = "D")]
    pub dialect: Option<Dialect>,
    /// The schema of a table that is named without one [default: default].
    #[arg(long, value_name = "S")]
    pub default_schema: Option<String>,
    /// The value of a variable that the files leave open. May be repeated.
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = variable)]
    pub variables: Vec<(String, String)>,
    /// The encoding of the files, such as gbk [default: utf-8].
    #[arg(long, value_name = "E")]
    pub encoding: Option<String>,
    /// Also read SQL and shell that are fenced in Markdown.
    #[arg(long)]
    pub markdown: bool,
    /// The settings to use [default: the nearest catchment.toml at or above the paths].
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

/// A project, or a part of one, as it was read.
pub struct Folder {
    /// As `catchment.toml` names it.
    pub project: Option<String>,
    /// Its patterns for the names of sensitive columns.
    pub sensitive: Option<Vec<String>>,
    pub root: PathBuf,
    /// The paths that were asked for, from the root. An empty one is the root itself.
    pub paths: Vec<String>,
    /// In order of name. A file that can't be read is a job with an error.
    pub jobs: Vec<Job>,
}

impl Folder {
    /// Whether a job of this name would have been read, were its file still there.
    pub fn covers(&self, job: &str) -> bool {
        self.paths
            .iter()
            .any(|path| Path::new(job).starts_with(path))
    }
}

pub fn read(args: &FolderArgs) -> anyhow::Result<Folder> {
    read_folder(args, false)
}

/// Also reads the rest of a project that has a `catchment.toml`, for its DDL and its flows.
pub fn read_with_context(args: &FolderArgs) -> anyhow::Result<Folder> {
    read_folder(args, true)
}

/// The way from the root of the Git repository around a folder to it, as `etl/hive/`.
pub fn place_in_repository(folder: &Path) -> String {
    let repository = folder.ancestors().find(|above| above.join(".git").exists());
    let way = repository
        .filter(|root| *root != folder)
        .map(|root| name_of(folder, root));
    way.map_or_else(String::new, |way| way + "/")
}

fn read_folder(args: &FolderArgs, wants_context: bool) -> anyhow::Result<Folder> {
    if args.paths.is_empty() {
        bail!("name a file or folder to read");
    }
    let paths = args
        .paths
        .iter()
        .map(|path| absolute(path))
        .collect::<anyhow::Result<Vec<_>>>()?;
    let root = match &args.root {
        Some(root) => absolute(root)?,
        None => find_root(&paths),
    };
    if let Some(outside) = paths.iter().find(|path| !path.starts_with(&root)) {
        bail!("{} is not inside {}", outside.display(), root.display());
    }
    let settings = read_settings(args, &root)?;
    let label = settings.encoding.as_deref().unwrap_or("utf-8");
    let encoding = Encoding::for_label(label.as_bytes())
        .ok_or_else(|| anyhow!("{label} is not an encoding; try utf-8, gbk, gb18030 or big5"))?;

    let context = (wants_context && root.join(SETTINGS_FILE).is_file()).then(|| root.clone());
    let found = list_files(
        &Vec::from_iter(paths.iter().cloned().chain(context)),
        &root,
        &settings,
    )?;
    let read: Vec<_> = catchment_jobs::on_analysis_threads(|| {
        found
            .par_iter()
            .flat_map_iter(|(name, path)| files::read_file(name, path, encoding, &settings))
            .collect()
    });
    let (mut files, mut unreadable) = (Vec::new(), Vec::new());
    for file in read {
        match file {
            Ok(file) => files.push(file),
            Err((name, why)) => unreadable.push(Job::unreadable(&name, &why)),
        }
    }
    let mut jobs = catchment_jobs::read_jobs(files, &settings);
    jobs.extend(unreadable);
    jobs.sort_by(|a, b| a.name.cmp(&b.name));
    let paths = paths.iter().map(|path| name_of(path, &root)).collect();
    Ok(Folder {
        project: settings.project,
        sensitive: settings.review.sensitive,
        root,
        paths,
        jobs,
    })
}

fn variable(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.to_owned(), value.to_owned()))
}

pub fn absolute(path: &Path) -> anyhow::Result<PathBuf> {
    fs::canonicalize(path).with_context(|| format!("can't read {}", path.display()))
}

/// A job keeps its name whichever part of its project is read, and from wherever.
pub fn find_root(paths: &[PathBuf]) -> PathBuf {
    let holds_all =
        |folder: &&Path| folder.is_dir() && paths.iter().all(|path| path.starts_with(folder));
    let above = || paths[0].ancestors().filter(holds_all);
    let here = std::env::current_dir().and_then(fs::canonicalize).ok();
    let marked =
        above().find(|folder| folder.join(SETTINGS_FILE).is_file() || folder.join(".git").exists());
    let root = marked.or_else(|| above().find(|folder| Some(*folder) == here.as_deref()));
    root.or_else(|| above().next())
        .map(Path::to_owned)
        .unwrap_or_default()
}

fn read_settings(folder: &FolderArgs, root: &Path) -> anyhow::Result<Settings> {
    let args = &folder.reading;
    let own = Some(root.join(SETTINGS_FILE)).filter(|path| path.is_file());
    let mut settings = match args.config.clone().or(own) {
        Some(path) => {
            let text = fs::read_to_string(&path)
                .with_context(|| format!("can't read {}", path.display()))?;
            let name = || path.display().to_string();
            let settings = Settings::parse(&text).with_context(name)?;
            catchment_review::check_settings(&settings)
                .map_err(|why| anyhow!(why))
                .with_context(name)?;
            settings
        }
        None => Settings::default(),
    };
    settings.dialect = args.dialect.or(settings.dialect);
    settings.default_schema = args.default_schema.clone().or(settings.default_schema);
    settings.encoding = args.encoding.clone().or(settings.encoding);
    settings.markdown |= args.markdown;
    settings.forced_variables = args.variables.iter().cloned().collect();
    // What is named by itself is meant, Markdown too.
    settings.named_files = folder
        .paths
        .iter()
        .filter(|path| path.is_file())
        .filter_map(|path| Some(name_of(&absolute(path).ok()?, root)))
        .collect();
    Ok(settings)
}

fn name_of(path: &Path, root: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    parts
        .map(|part| part.to_string_lossy())
        .collect::<Vec<_>>()
        .join("/")
}

/// Links are not followed, since they could lead out of the folder.
fn list_files(
    paths: &[PathBuf],
    root: &Path,
    settings: &Settings,
) -> anyhow::Result<BTreeMap<String, PathBuf>> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_hidden =
            name.starts_with('.') && (entry.file_type().is_dir() || name.starts_with("._"));
        let is_foreign = is_hidden || name == "node_modules" || name == "__MACOSX";
        (entry.depth() == 0 || !is_foreign) && !settings.skips(&name_of(entry.path(), root))
    };
    let mut files = BTreeMap::new();
    for entry in paths
        .iter()
        .flat_map(|path| WalkDir::new(path).into_iter().filter_entry(is_wanted))
    {
        let entry = entry?;
        if entry.file_type().is_file() {
            files.insert(name_of(entry.path(), root), entry.into_path());
        }
    }
    Ok(files)
}
