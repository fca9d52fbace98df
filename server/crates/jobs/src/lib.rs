//! Scripts and scheduler files in, jobs and their lineage out.
