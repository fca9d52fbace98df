//! The files of schedulers, transfer tools and consumers, each told by its name or its keys.

mod azkaban;
pub(crate) mod datax;
mod dbt;
mod document;
mod dolphinscheduler;
mod druid;
mod kylin;
mod markdown;
mod properties;
mod streams;
mod superset;

use catchment_model::Place;
use rayon::prelude::*;

use self::document::{Document, Format};
use crate::SourceFile;
use crate::kinds::FileKind;
use crate::read::{Project, Work};
use crate::text::Text;

/// The jobs of a file that needs no other of its kind.
pub(crate) fn read<'p>(
    project: &'p Project<'p>,
    file: &SourceFile,
    kind: FileKind,
) -> Vec<Work<'p>> {
    match kind {
        FileKind::Markdown if project.settings.is_job_file(&file.path) => {
            vec![markdown::read(project, file)]
        }
        FileKind::AzkabanJob => azkaban::read_job(project, file).into_iter().collect(),
        FileKind::AzkabanFlow => azkaban::read_flow(project, file),
        FileKind::Properties => streams::read(project, file).into_iter().collect(),
        FileKind::Program => read_program(project, file).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// The jobs of JSON and YAML files, which may refer to one another.
pub(crate) fn read_linked_files<'p>(project: &'p Project<'p>) -> Vec<Work<'p>> {
    let mut works = Vec::new();
    let mut documents = Vec::new();
    let parsed: Vec<_> = project
        .files
        .par_iter()
        .filter_map(|file| Some((file, Format::of(file)?)))
        .map(|(file, format)| (file, Document::parse(file, format)))
        .collect();
    for (file, document) in parsed {
        match document {
            Ok(document) => documents.push(document),
            Err(error) => works.push(document::unreadable(project, file, error)),
        }
    }
    for document in &documents {
        match document.format {
            Format::DataX => {
                let mut work = Work::of_file(project, document.file);
                datax::read(&mut work, &Text::of_file(document.file), &[]);
                works.push(work);
            }
            Format::Dbt => works.extend(dbt::read(project, document)),
            Format::Druid => works.push(druid::read(project, document)),
            Format::KylinCube => works.push(kylin::read(project, document, &documents)),
            _ => {}
        }
    }
    works.extend(dolphinscheduler::read(project, &documents));
    works.extend(superset::read(project, &documents));
    works
}

/// Kettle's files always move data. Python does if it is declared to, or holds a statement.
fn read_program<'p>(project: &'p Project<'p>, file: &SourceFile) -> Option<Work<'p>> {
    let mut work = Work::new(project, &*file.path, &file.path);
    let is_python = file.path.to_lowercase().ends_with(".py");
    let moves_data =
        !is_python || file.text.contains("pyspark") || crate::read::is_statement(&file.text);
    (moves_data || work.settings.effects.names_tables()).then(|| {
        work.opaque(
            if is_python {
                "Python can't be read"
            } else {
                "Kettle's files can't be read"
            },
            &Place::at(file.path.clone(), 1),
        );
        work
    })
}
