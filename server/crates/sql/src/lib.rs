//! SQL and schemas in, lineage and diagnostics out.
