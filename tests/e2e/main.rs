//! End-to-end tests: each starts the real binary and talks to it over HTTP. They use SQLite, or the
//! PostgreSQL server that `CATCHMENT_TEST_POSTGRES` names.

mod access;
mod audit;
mod browsing;
mod consistency;
mod engines;
mod harness;
mod identity;
mod ingest;
mod jobs;
mod lineage;
mod openapi;
mod openlineage;
mod operations;
mod runs;
mod sources;
mod wrapper;
