use crate::pending_sql::Dialect;
use crate::text::Text;
use crate::{Job, Settings, SourceFile, SqlScript, Task};
use catchment_model::Place;

/// The largest file that is read, in bytes.
pub const MAX_FILE_BYTES: usize = 256 << 20;

/// A job's text, when it comes without a folder.
#[derive(Clone, Copy, Debug)]
pub enum JobText<'t> {
    Sql(&'t str),
    Shell(&'t str),
}

/// Reads a project's files. The jobs are in order of name.
pub fn read_jobs(files: Vec<SourceFile>, settings: &Settings) -> Vec<Job> {
    let sql = files.iter().filter(|file| file.path.ends_with("ql"));
    sql.map(|file| read_job(&file.path, JobText::Sql(&file.text), settings))
        .collect()
}

/// Reads one job that stands alone.
pub fn read_job(name: &str, text: JobText<'_>, settings: &Settings) -> Job {
    let (JobText::Sql(text) | JobText::Shell(text)) = text;
    let file = SourceFile::new(name, text);
    let (text, pieces) = Text::starting_at(&Place::at(name, 1), &file.text).into_pieces();
    let script = SqlScript {
        text,
        pieces,
        dialect: settings.dialect.unwrap_or(Dialect::Hive),
        source: "default".into(),
        default_schema: settings.default_schema_of("default"),
        variables: Vec::new(),
        may_be_mysql: true,
    };
    let mut job = Job {
        name: name.into(),
        tasks: vec![Task::Sql(script)],
        files: vec![file],
        ..Job::default()
    };
    job.remove_secrets();
    job
}
