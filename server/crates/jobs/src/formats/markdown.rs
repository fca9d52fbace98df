//! SQL and shell that are fenced in a document.

use catchment_model::{Cause, Name};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::kinds::FileKind;
use crate::read::{Project, Work, engine_of, is_statement, without_rows};
use crate::text::Text;
use crate::tools::Connection;
use crate::{SourceFile, shell};

/// The whole document is one job, and its blocks of SQL follow one another as at a console.
pub(super) fn read<'p>(project: &'p Project<'p>, file: &SourceFile) -> Work<'p> {
    let mut work = Work::new(project, &*file.path, &file.path);
    let mut console = Connection::default();
    let mut shown = String::new();
    let mut lines_shown = 0;
    for (language, block) in blocks(file) {
        let is_shell = block.trim_start().starts_with("#!")
            || matches!(
                language.as_str(),
                "sh" | "bash" | "shell" | "zsh" | "console"
            );
        let is_sql = language.contains("sql") || matches!(language.as_str(), "hql" | "hive");
        let place = block.place();
        let block = match is_shell {
            false => {
                without_rows(&block, false).map_or(block, |kept| Text::starting_at(&place, &kept))
            }
            true => block,
        };
        let tasks = work.tasks.len();
        if is_shell || (language.is_empty() && block.contains(" -e \"")) {
            read_shell(&mut work, file, block.clone());
        } else if is_sql
            || (matches!(language.as_str(), "" | "text" | "plain") && is_statement(&block))
        {
            work.run_sql(block.clone(), &console, Vec::new());
            console.schema = last_use(&block)
                .filter(|_| engine_of(&block).is_none())
                .or(console.schema);
        }
        // Prose is not kept: it gives passwords in ways that can't be told.
        if work.tasks.len() > tasks {
            let gap = (place.line as usize - 1).saturating_sub(lines_shown);
            shown.extend(["\n".repeat(gap).as_str(), &block]);
            lines_shown += gap + block.matches('\n').count();
        }
    }
    // A manual mentions many a command that is not in the project, and runs none of the project's.
    let lines: Vec<_> = shown.lines().collect();
    let shows = |line: u32| {
        lines
            .get((line as usize).saturating_sub(1))
            .is_some_and(|line| !line.is_empty())
    };
    work.diagnostics
        .retain(|problem| problem.cause != Cause::OpaqueCode && shows(problem.place.line));
    work.files.insert(
        0,
        SourceFile {
            path: file.path.clone(),
            text: shown.into(),
        },
    );
    (work.used, work.told, work.calls) = Default::default();
    work
}

/// A block often only writes the script, with `cat > job.sh <<'EOF'`.
fn read_shell(work: &mut Work<'_>, file: &SourceFile, block: Text) {
    shell::read(work, file, block);
    let mut written: Vec<_> = work.written.drain().collect();
    written.sort_by_key(|(path, text)| (text.place(), path.clone()));
    for (path, text) in written {
        match FileKind::of(&path) {
            FileKind::Shell => shell::read(work, file, text),
            FileKind::Sql => work.run_sql(text, &Connection::default(), Vec::new()),
            _ => {}
        }
    }
}

fn blocks(file: &SourceFile) -> Vec<(String, Text)> {
    let whole = Text::of_file(file);
    let (mut blocks, mut open) = (Vec::new(), None);
    for (event, range) in Parser::new(&file.text).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                open = Some((
                    info.split([' ', ',', '{'])
                        .next()
                        .unwrap_or_default()
                        .to_lowercase(),
                    Text::default(),
                ));
            }
            (Event::Text(_), Some((_, block))) => block.push_slice(&whole, range),
            (Event::End(TagEnd::CodeBlock), _) => {
                blocks.extend(open.take().filter(|(_, block)| !block.is_empty()))
            }
            _ => {}
        }
    }
    blocks
}

fn last_use(sql: &str) -> Option<Name> {
    sql.lines().rev().find_map(|line| {
        let (verb, rest) = line.trim().split_once(' ')?;
        let schema = rest.split_once(';')?.0.trim().trim_matches('`');
        (verb.eq_ignore_ascii_case("use")
            && schema.chars().all(|c| c.is_alphanumeric() || c == '_'))
        .then(|| schema.to_lowercase().into())
    })
}
