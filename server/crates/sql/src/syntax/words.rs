//! Which words mean what to the grammar.

use crate::Dialect;

/// Words that are never a column or an alias unless quoted.
pub fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "select"
            | "from"
            | "where"
            | "having"
            | "union"
            | "intersect"
            | "join"
            | "on"
            | "as"
            | "and"
            | "or"
            | "when"
            | "then"
            | "else"
            | "into"
            | "using"
    )
}

/// Words after which an expression or a name starts.
pub fn precedes_operand(word: &str) -> bool {
    is_reserved(word)
        || matches!(
            word,
            "by" | "not" | "distinct" | "case" | "between" | "like" | "set" | "table"
        )
}

/// Whether a word that may also be an alias starts a clause or a join, given the word after it.
pub fn starts_clause(word: &str, next: &str, dialect: Dialect) -> bool {
    match word {
        "group" | "order" | "sort" | "cluster" | "distribute" | "connect" | "distributed"
        | "partition" => matches!(next, "by" | "siblings" | "randomly"),
        "start" => next == "with",
        "semi" | "anti" | "asof" | "any" | "all" | "global" | "array" => matches!(
            next,
            "join" | "left" | "right" | "inner" | "full" | "any" | "all"
        ),
        "use" | "force" | "ignore" => matches!(next, "index" | "key"),
        "lock" => next == "in",
        "prewhere" | "settings" | "format" => dialect == Dialect::ClickHouse,
        "output" | "option" | "end" => dialect == Dialect::TSql,
        "limit" | "offset" | "fetch" | "except" | "minus" | "window" | "qualify" | "lateral"
        | "for" | "returning" | "inner" | "left" | "right" | "full" | "cross" | "outer"
        | "natural" | "straight_join" | "pivot" | "unpivot" | "match_recognize"
        | "match_condition" | "tablesample" | "values" | "with" | "set" | "insert" | "create"
        | "alter" | "drop" => true,
        _ => dialect == Dialect::TSql && starts_statement(word),
    }
}

/// Words that start a statement where the one before needs no semicolon.
pub fn starts_statement(word: &str) -> bool {
    matches!(
        word,
        "select"
            | "with"
            | "insert"
            | "update"
            | "delete"
            | "merge"
            | "create"
            | "alter"
            | "drop"
            | "truncate"
            | "set"
            | "declare"
            | "exec"
            | "execute"
            | "if"
            | "while"
            | "begin"
            | "commit"
            | "rollback"
            | "print"
            | "return"
    )
}

/// Statements that can't change a schema or move rows from one table to another.
pub fn is_inert_statement(word: &str) -> bool {
    matches!(
        word,
        "show"
            | "describe"
            | "desc"
            | "explain"
            | "analyze"
            | "msck"
            | "repair"
            | "refresh"
            | "grant"
            | "revoke"
            | "deny"
            | "lock"
            | "unlock"
            | "set"
            | "reset"
            | "unset"
            | "commit"
            | "rollback"
            | "start"
            | "savepoint"
            | "release"
            | "abort"
            | "kill"
            | "list"
            | "reload"
            | "uncache"
            | "clear"
            | "invalidate"
            | "compute"
            | "optimize"
            | "vacuum"
            | "flush"
            | "enable"
            | "disable"
            | "repl"
            | "prepare"
            | "deallocate"
            | "exit"
            | "quit"
            | "print"
            | "return"
            | "check"
            | "admin"
            | "system"
            | "pause"
            | "resume"
            | "stop"
            | "cancel"
            | "unload"
            | "remove"
            | "attach"
            | "detach"
            | "reindex"
            | "discard"
            | "open"
            | "close"
            | "fetch"
            | "raise"
            | "raiserror"
            | "throw"
            | "null"
            | "assert"
            | "spool"
            | "prompt"
            | "whenever"
            | "purge"
            | "compile"
            | "leave"
    )
}

pub fn is_time_unit(word: &str) -> bool {
    let unit = word.strip_prefix("sql_tsi_").unwrap_or(word);
    let unit = unit.split('_').next().unwrap_or(unit);
    matches!(
        unit.strip_suffix('s').unwrap_or(unit),
        "year"
            | "quarter"
            | "month"
            | "week"
            | "day"
            | "hour"
            | "minute"
            | "second"
            | "millisecond"
            | "microsecond"
            | "nanosecond"
    )
}

/// Also the short forms that date functions take as a bare word.
pub fn is_date_part(word: &str) -> bool {
    is_time_unit(word)
        || matches!(
            word,
            "y" | "yy"
                | "yyyy"
                | "yr"
                | "q"
                | "qq"
                | "m"
                | "mm"
                | "mon"
                | "w"
                | "wk"
                | "ww"
                | "d"
                | "dd"
                | "dy"
                | "dw"
                | "h"
                | "hh"
                | "hr"
                | "n"
                | "mi"
                | "min"
                | "s"
                | "ss"
                | "sec"
                | "ms"
                | "mcs"
                | "us"
                | "ns"
                | "dow"
                | "doy"
                | "dayofweek"
                | "dayofyear"
                | "dayofmonth"
                | "weekday"
                | "weekofyear"
                | "isoweek"
                | "iso_week"
                | "isoyear"
                | "epoch"
                | "epoch_second"
                | "epoch_millisecond"
        )
}

pub fn is_type(word: &str) -> bool {
    matches!(
        word,
        "string"
            | "varchar"
            | "char"
            | "text"
            | "nvarchar"
            | "varchar2"
            | "character"
            | "binary"
            | "tinyint"
            | "smallint"
            | "int"
            | "integer"
            | "bigint"
            | "largeint"
            | "long"
            | "float"
            | "double"
            | "real"
            | "decimal"
            | "numeric"
            | "number"
            | "boolean"
            | "date"
            | "time"
            | "datetime"
            | "timestamp"
            | "array"
            | "map"
            | "struct"
            | "uniontype"
            | "row"
            | "json"
            | "int32"
            | "int64"
            | "uint32"
            | "uint64"
            | "float64"
            | "nullable"
            | "bytes"
    )
}
