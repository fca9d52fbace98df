//! The floor for `catchment analyze`: the time to read a folder's files, and to parse the SQL in
//! them with sqlparser alone, on one thread.
//!
//!     cargo run --release -p catchment-jobs --example time_parser FOLDER SETTINGS

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use catchment_jobs::{Settings, SourceFile, Task, on_analysis_threads, read_jobs};
use sqlparser::dialect::HiveDialect;
use sqlparser::parser::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn read(folder: &Path, root: &Path, settings: &Settings, files: &mut Vec<SourceFile>) {
    for entry in fs::read_dir(folder).expect("a folder").flatten() {
        let path = entry.path();
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            read(&path, root, settings, files);
        } else if settings.may_read(&name)
            && let Ok(text) = fs::read_to_string(&path)
        {
            files.push(SourceFile::new(&*name, &text));
        }
    }
}

fn best_of_five<T>(work: impl Fn() -> T) -> (Duration, T) {
    let timed = |_| {
        let start = Instant::now();
        let result = work();
        (start.elapsed(), result)
    };
    (0..5)
        .map(timed)
        .min_by_key(|run| run.0)
        .expect("five runs")
}

fn main() {
    let [_, folder, settings] = &Vec::from_iter(std::env::args())[..] else {
        panic!("give a folder and its catchment.toml");
    };
    let settings =
        Settings::parse(&fs::read_to_string(settings).expect("a file")).expect("settings");
    let (reading, files) = best_of_five(|| {
        let mut files = Vec::new();
        read(folder.as_ref(), folder.as_ref(), &settings, &mut files);
        files
    });
    println!("reading {} files: {reading:.0?}", files.len());
    let mut statements = Vec::new();
    for job in read_jobs(files, &settings) {
        let mut own = BTreeSet::new();
        for task in &job.tasks {
            if let Task::Sql(script) = task {
                let ranges = catchment_sql::statement_ranges(&script.text, script.dialect);
                // sqlparser knows no variables.
                own.extend(
                    ranges.map(|bytes| script.text[bytes].replace("${", "").replace('}', "")),
                );
            }
        }
        statements.extend(own);
    }
    let parses = |sql: &&String| Parser::parse_sql(&HiveDialect {}, sql).is_ok();
    let (parsing, parsed) =
        on_analysis_threads(|| best_of_five(|| statements.iter().filter(parses).count()));
    let (count, bytes) = (
        statements.len(),
        statements.iter().map(String::len).sum::<usize>(),
    );
    println!(
        "parsing {count} statements of {bytes} bytes, {parsed} of them to the end: {parsing:.0?}"
    );
}
