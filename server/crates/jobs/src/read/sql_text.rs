//! What can be told of SQL before it is parsed: whose it is, and whether it is a dump.

use std::sync::LazyLock;

use catchment_sql::Dialect;
use regex::bytes::Regex;

use crate::tools::Connection;

fn pattern(pattern: &str) -> Regex {
    Regex::new(&format!("(?i-u){pattern}")).expect("the patterns are fixed")
}

/// The engine whose DDL this is, if it is not the warehouse's own and holds none of that.
pub(crate) fn engine_of(sql: &str) -> Option<Connection> {
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(engine\s*=\s*olap|distributed\s+by\s+hash|load\s+label|routine\s+load)|(engine\s*=\s*\w*mergetree)|engine\s*=\s*(?:innodb|myisam)|auto_increment|foreign_key_checks|/\*!4\d{4} |lock tables `",
        )
    });
    static HIVE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"stored\s+as\s|partitioned\s+by|overwrite\s+table|row\s+format\s+(?:delimited|serde)",
        )
    });
    if !OTHER.is_match(sql.as_bytes()) || HIVE.is_match(sql.as_bytes()) {
        return None;
    }
    let marked = |group| {
        OTHER
            .captures_iter(sql.as_bytes())
            .any(|found| found.get(group).is_some())
    };
    let dialect = [(1, Dialect::Doris), (2, Dialect::ClickHouse)]
        .into_iter()
        .find(|(group, _)| marked(*group));
    Some(Connection::of(
        dialect.map_or(Dialect::MySql, |(_, dialect)| dialect),
    ))
}

/// Whether a word holds a statement, rather than a message that mentions one.
pub(crate) fn is_statement(word: &str) -> bool {
    static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?:insert\s+(?:into|overwrite)|create\s+table)\s[\s\S]*select\s|create\s+(?:external\s+)?table\s[^(]*\(|load\s+data\s+(?:local\s+)?inpath",
        )
    });
    STATEMENT.is_match(word.as_bytes())
}

/// Whether a file that is named as a script is SQL all the same.
pub(super) fn begins_as_sql(text: &str) -> bool {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"\A(?:\s|(?:#|--)[^\n]*)*?(?m:^)[ \t]*(?:select|with|use|set\s+\w+[.:]\S+|alter\s+table|insert\s+(?:into|overwrite)|create\s+(?:external\s+)?table|drop\s+table)\s",
        )
    });
    START.is_match(text.as_bytes())
}

/// A dump without its rows, each line where it was. None if the text is no dump.
pub(crate) fn without_rows(sql: &str, is_of_database: bool) -> Option<String> {
    static ROWS: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r#"(?m)(?:^|;)[ \t]*((?:insert|replace)\s+(?:ignore\s+)?into\s+(?:[\w.`"$\x80-\xff{}-])+\s*(?:\([^()]*\))?\s*values?\s*\()|^(copy\s[^\n]*from stdin;)"#,
        )
    });
    let bytes = sql.as_bytes();
    ROWS.find(bytes)?;
    let is_pg_dump = sql.contains("PostgreSQL database dump");
    // Backquoted names with rows and no query are a dump's, though it has no DDL to tell by.
    let is_bare_dump = || sql.contains("INSERT INTO `") && !is_statement(sql);
    if !(is_of_database || is_pg_dump || engine_of(sql).is_some() || is_bare_dump()) {
        return None;
    }
    let (mut kept, mut done) = (String::new(), 0_usize);
    while let Some(found) = ROWS.captures_at(bytes, done.saturating_sub(1)) {
        let (start, end) = match (found.get(1), found.get(2)) {
            (Some(insert), _) => (
                insert.start(),
                statement_end(bytes, insert.end(), !is_pg_dump),
            ),
            (_, copy) => (
                copy?.start(),
                sql[copy?.end()..]
                    .find("\n\\.")
                    .map_or(sql.len(), |length| found.get_match().end() + length + 3),
            ),
        };
        kept.push_str(&sql[done..start]);
        kept.extend(sql[start..end].matches('\n'));
        done = end;
    }
    kept.push_str(&sql[done..]);
    Some(kept)
}

/// Just past the next `;` that is in no string.
fn statement_end(bytes: &[u8], mut at: usize, has_escapes: bool) -> usize {
    let mut quote = None;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match (quote, byte) {
            (None, b';') => break,
            (None, b'\'' | b'"') => quote = Some(byte),
            (Some(_), b'\\') if has_escapes => at += 1,
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
    }
    at.min(bytes.len())
}
