//! Mutates the example warehouse's DDL. Each verdict is judged by the text of the files alone.

use std::fs;
use std::path::Path;

use catchment_review::Warehouse;

use crate::{review, warehouse};

type Files = Vec<(String, String)>;

fn example() -> Files {
    fn gather(folder: &Path, root: &Path, files: &mut Files) {
        for path in fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
        {
            if path.is_dir() {
                gather(&path, root, files);
            } else if let Ok(text) = fs::read_to_string(&path) {
                files.push((
                    path.strip_prefix(root).unwrap().to_str().unwrap().into(),
                    text,
                ));
            }
        }
    }
    let (root, mut files) = (
        Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../examples/shop"),
        Vec::new(),
    );
    gather(&root, &root, &mut files);
    files.sort();
    files
}

/// A Hive table whose DDL has one line for each column.
struct Table {
    name: String,
    file: usize,
    lines: std::ops::Range<usize>,
}

fn tables(files: &Files) -> Vec<Table> {
    let mut tables = Vec::new();
    for (file, (_, text)) in files
        .iter()
        .enumerate()
        .filter(|(_, file)| file.0.starts_with("ddl/"))
    {
        let lines: Vec<_> = text.lines().collect();
        for (at, line) in lines.iter().enumerate() {
            if line.starts_with("create external table") && line.ends_with('(') {
                let count = lines[at + 1..]
                    .iter()
                    .take_while(|line| line.starts_with("    "))
                    .count();
                let name = line.split([' ', '.']).rev().nth(1).unwrap().to_owned();
                tables.push(Table {
                    name,
                    file,
                    lines: at + 1..at + 1 + count,
                });
            }
        }
    }
    tables.retain(|table| table.lines.len() > 1);
    assert!(tables.len() > 20, "{}", tables.len());
    tables
}

fn mutated(files: &Files, table: &Table, mutate: impl FnOnce(&mut Vec<String>)) -> Warehouse {
    let mut files = files.clone();
    let lines: Vec<_> = files[table.file].1.lines().collect();
    let columns = lines[table.lines.clone()].iter();
    let mut columns = Vec::from_iter(columns.map(|line| line.trim_end_matches(',').to_owned()));
    mutate(&mut columns);
    let (before, after) = (
        lines[..table.lines.start].join("\n"),
        lines[table.lines.end..].join("\n"),
    );
    files[table.file].1 = format!("{before}\n{}\n{after}", columns.join(",\n"));
    warehouse(&files)
}

fn has_word(text: &str, word: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.any(|other| other.eq_ignore_ascii_case(word))
}

/// Each statement of the scripts and each consumer's file, without the names that it gives itself.
fn users(files: &Files) -> Vec<String> {
    let users = files
        .iter()
        .filter(|(path, _)| path.starts_with("jobs/") || path.starts_with("kylin/"));
    let kylin = String::from_iter(
        users
            .clone()
            .filter(|f| f.0.starts_with("kylin/"))
            .map(|f| &*f.1),
    );
    let statements = users
        .flat_map(|(_, text)| text.split(';'))
        .map(str::to_owned);
    statements.chain([kylin]).collect()
}

/// Whether a job uses a column. None where the text alone can't say whose column a name means.
fn is_used(users: &[String], table: &Table, column: &str) -> Option<bool> {
    let reads = |sql: &&String| {
        let query = &sql[sql.find("select").unwrap_or(0)..];
        has_word(query, &table.name) && has_word(query, column)
    };
    let is_plain = |sql: &&String| {
        let is_alias = sql.contains(&format!("as {column}"));
        sql.matches("from ").count() == 1 && !sql.contains("join ") && !is_alias
    };
    let readers: Vec<_> = users.iter().filter(reads).collect();
    (readers.is_empty() || readers.iter().any(is_plain)).then_some(!readers.is_empty())
}

#[test]
fn every_break_is_found_and_no_harmless_change_is_called_one() {
    let files = example();
    let (base, tables, users) = (warehouse(&files), tables(&files), users(&files));
    let rounds = std::env::var("MUTATIONS").map_or(25, |count| count.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..rounds {
        // The example fills every table by position, so only renaming an unused column is harmless.
        let (mutation, must_break) = (round % 5, round % 5 != 4);
        let (table, at, column) = loop {
            let table = &tables[random.usize(..tables.len())];
            let at = random.usize(1..table.lines.len());
            let line = files[table.file].1.lines().nth(table.lines.start + at);
            let column = line.unwrap().split('`').nth(1).unwrap();
            if mutation < 3 || is_used(&users, table, column) == Some(must_break) {
                break (table, at, column);
            }
        };
        let head = mutated(&files, table, |columns| match mutation {
            0 => drop(columns.remove(at)),
            1 => columns.swap(at - 1, at),
            2 => columns.insert(at, "added int".into()),
            _ => columns[at] = columns[at].replacen(column, "renamed", 1),
        });
        let found = review(&base, &head);
        let what = format!(
            "round {round}, {}.{column}: {:#?}",
            table.name, found.breaks
        );
        assert!(!found.changes.is_empty(), "{what}");
        assert_eq!(!found.breaks.is_empty(), must_break, "{what}");
    }
}

#[test]
fn reformatting_the_example_reports_nothing() {
    let (files, mut random) = (example(), fastrand::Rng::with_seed(7));
    let base = warehouse(&files);
    for _ in 0..3 {
        let mut head = files.clone();
        for (_, text) in head
            .iter_mut()
            .filter(|f| f.0.starts_with("jobs/") || f.0.starts_with("ddl/"))
        {
            let reformat =
                |line: &str| match (line.trim_start().split(' ').next().unwrap(), random.u8(..3)) {
                    (word @ ("select" | "from" | "where" | "join"), 0) => {
                        line.replacen(word, &word.to_uppercase(), 1)
                    }
                    ("from" | "where" | "left" | "group", 1) => format!("\n-- 说明\n\t{line}"),
                    ("select" | "from" | "where", _) => {
                        line.replace(", ", " ,\n").replace(" as ", " ")
                    }
                    _ => line.to_owned(),
                };
            *text = Vec::from_iter(text.lines().map(reformat)).join("\r\n");
        }
        let found = review(&base, &warehouse(&head));
        assert!(
            found.changes.is_empty() && found.breaks.is_empty() && found.warnings.is_empty(),
            "{found:#?}"
        );
    }
}
