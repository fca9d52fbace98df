//! The lineage graph in memory: walks and paths.
