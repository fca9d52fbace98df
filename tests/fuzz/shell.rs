//! A shell script, read as `ingest` reads one. What is found in it must lie within its lines.

#![no_main]

use catchment_jobs::{JobText, Settings, read_job};

// libFuzzer's hook would abort even on the parser's own panics, which the reader turns into diagnostics.
libfuzzer_sys::fuzz_target!(init: std::panic::set_hook(Box::new(|panic| eprintln!("{panic}"))), |script: &str| {
    let job = read_job("job.sh", JobText::Shell(script), &Settings::default());
    let lines = script.split(['\n', '\r']).count() as u32;
    for diagnostic in &job.diagnostics {
        assert!((1..=lines).contains(&diagnostic.place.line), "{diagnostic:?}");
        let (start, end) = diagnostic.highlight.unwrap_or_default();
        assert!(diagnostic.excerpt.get(start as usize..end as usize).is_some());
    }
});
