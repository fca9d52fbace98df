//! Small projects in, findings and verdicts out.

mod changes;
mod lint;
mod mutations;
mod schedule;

use catchment_jobs::{Settings, SourceFile, read_jobs};
use catchment_review::{Review, Sensitive, Warehouse, check_settings};

/// A `catchment.toml` among the files is used. The default schema is `dw`.
fn warehouse(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Warehouse {
    let toml = files
        .iter()
        .find(|(path, _)| path.as_ref() == "catchment.toml");
    let mut settings = Settings::parse(toml.map_or("", |(_, text)| text.as_ref())).unwrap();
    check_settings(&settings).unwrap();
    settings.default_schema.get_or_insert("dw".into());
    let files = files
        .iter()
        .map(|(path, text)| SourceFile::new(path.as_ref(), text.as_ref()));
    Warehouse::new(read_jobs(files.collect(), &settings))
}

fn review(base: &Warehouse, head: &Warehouse) -> Review {
    catchment_review::review(base, head, &Sensitive::new(None, []))
}

/// Each finding but those of missing comments, as `rule file:line`.
fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let found = warehouse(files).lint().into_iter();
    let found = found.map(|finding| format!("{} {}", finding.rule.name(), finding.place));
    found
        .filter(|line| !line.starts_with("no-comment"))
        .collect()
}
