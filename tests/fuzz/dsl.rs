//! A query in Atlas's DSL. Spaces around it change nothing.

#![no_main]

use catchment_atlas::parse_dsl;

libfuzzer_sys::fuzz_target!(|query: &str| {
    assert_eq!(parse_dsl(query).ok(), parse_dsl(&format!(" {query}\n")).ok());
});
