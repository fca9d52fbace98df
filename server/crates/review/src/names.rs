//! Patterns over the names of tables and columns.

use globset::{Glob, GlobBuilder, GlobSet, GlobSetBuilder};

pub fn glob(pattern: &str) -> Result<Glob, globset::Error> {
    let mut builder = GlobBuilder::new(pattern);
    builder
        .case_insensitive(true)
        .empty_alternates(true)
        .build()
}

/// Broken patterns were refused when the settings were read, and match nothing here.
pub fn globs(patterns: &[impl AsRef<str>]) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for glob in patterns.iter().flat_map(|pattern| glob(pattern.as_ref())) {
        set.add(glob);
    }
    set.build().unwrap_or_default()
}
