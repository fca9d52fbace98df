//! What one statement or job may ask for. Each limit is far above real use, and is named when it is hit.

/// The stack that analysis needs to stay within these limits. Only the part used takes memory.
pub const STACK_SIZE: usize = 256 << 20;

/// Bytes of one statement, without comments and indentation and with its variables put in.
pub const STATEMENT_BYTES: usize = 4 << 20;
/// Brackets within brackets.
pub const NESTING: usize = 200;
/// Expressions within expressions, where a chain such as `a + b + c` counts once.
pub const EXPRESSION_DEPTH: usize = 1_000;
/// Operators in one expression.
pub const OPERATORS: usize = 100_000;
/// Variables whose values name further variables.
pub const VARIABLE_DEPTH: usize = 40;
/// Columns of one query, once its stars are expanded.
pub const COLUMNS: usize = 50_000;
/// Column edges of one statement.
pub const EDGES: usize = 1_000_000;
/// Units of work to resolve one statement: about one for each column passed on or link followed.
pub const WORK: usize = 30_000_000;

/// Columns and edges that all statements of a job define, write or keep in temporary tables.
pub const JOB_SIZE: usize = 2_000_000;
/// Units of work for all statements of a job, where a byte of SQL is one too.
pub const JOB_WORK: usize = 300_000_000;
/// Diagnostics and lint findings of a job.
pub const JOB_DIAGNOSTICS: usize = 50_000;
