//! A project's files in, its jobs out.

mod assemble;
mod project;
mod sql_text;
mod work;

use rayon::prelude::*;

pub(crate) use self::project::{Project, ROOT, absolute};
pub(crate) use self::sql_text::{engine_of, is_statement, without_rows};
pub(crate) use self::work::Work;
use crate::kinds::FileKind;
use crate::text::Text;
use crate::tools::Connection;
use crate::{Job, Settings, SourceFile, formats, on_analysis_threads, shell};

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// A job's text, when it comes without a folder.
#[derive(Clone, Copy, Debug)]
pub enum JobText<'t> {
    Sql(&'t str),
    Shell(&'t str),
}

/// Reads a project's files, in any order. The jobs are in order of name.
pub fn read_jobs(mut files: Vec<SourceFile>, settings: &Settings) -> Vec<Job> {
    files.retain(|file| !settings.skips(&file.path));
    files.sort_by(|a, b| a.path.cmp(&b.path));
    on_analysis_threads(|| {
        let sql_files = files
            .par_iter_mut()
            .filter(|file| kind_of(file, settings) == FileKind::Sql);
        sql_files.for_each(|file| drop_rows(file, settings));
        let project = Project::new(&files, settings);
        let mut works: Vec<_> = files
            .par_iter()
            .flat_map_iter(|file| read_file(&project, file))
            .collect();
        works.extend(formats::read_linked_files(&project));
        assemble::jobs(works, settings)
    })
}

/// Reads one job that stands alone. It is a job even if it does nothing.
pub fn read_job(name: &str, text: JobText<'_>, settings: &Settings) -> Job {
    let (JobText::Sql(written) | JobText::Shell(written)) = text;
    let kind = if matches!(text, JobText::Sql(_)) {
        FileKind::Sql
    } else {
        FileKind::Shell
    };
    let mut file = SourceFile::new(name, written);
    on_analysis_threads(|| {
        if kind == FileKind::Sql {
            drop_rows(&mut file, settings);
        }
        let project = Project::new(&[], settings);
        let work = read_script(&project, &file, kind);
        let secrets = work.secrets.clone();
        assemble::job(work, &secrets)
    })
}

pub(crate) fn is_shell(file: &SourceFile) -> bool {
    let first_line = file.text.lines().next().unwrap_or_default();
    let names_shell = first_line.starts_with("#!")
        && first_line
            .split(['/', ' '])
            .any(|word| matches!(word, "sh" | "bash" | "ksh" | "zsh"));
    match FileKind::of(&file.path) {
        FileKind::Shell => names_shell || !sql_text::begins_as_sql(&file.text),
        FileKind::Sql | FileKind::Other => {
            names_shell && !file.path.ends_with(".template") && !file.path.ends_with(".tpl")
        }
        _ => false,
    }
}

fn kind_of(file: &SourceFile, settings: &Settings) -> FileKind {
    match FileKind::of(&file.path) {
        _ if is_shell(file) => FileKind::Shell,
        FileKind::Shell => FileKind::Sql,
        FileKind::Other | FileKind::Unrelated if settings.is_job_file(&file.path) => FileKind::Sql,
        kind => kind,
    }
}

fn drop_rows(file: &mut SourceFile, settings: &Settings) {
    let own = settings.for_file(&file.path);
    let is_of_database = own
        .source
        .is_some_and(|source| source != catchment_model::DEFAULT_SOURCE);
    if let Some(text) = sql_text::without_rows(&file.text, is_of_database) {
        file.text = text.into();
    }
}

fn read_file<'p>(project: &'p Project<'p>, file: &SourceFile) -> Vec<Work<'p>> {
    match kind_of(file, project.settings) {
        kind @ (FileKind::Sql | FileKind::Shell) => vec![read_script(project, file, kind)],
        kind => formats::read(project, file, kind),
    }
}

fn read_script<'p>(project: &'p Project<'p>, file: &SourceFile, kind: FileKind) -> Work<'p> {
    let mut work = Work::of_file(project, file);
    let text = Text::of_file(file);
    match kind {
        FileKind::Shell => shell::read(&mut work, file, text),
        _ => work.run_sql(text, &Connection::default(), Vec::new()),
    }
    work
}
