//! End-to-end tests: each starts the real binary and talks to it over HTTP. They use SQLite, or the
//! PostgreSQL server that `CATCHMENT_TEST_POSTGRES` names.

mod access;
mod audit;
mod browsing;
mod consistency;
mod harness;
mod identity;
mod ingest;
mod jobs;
mod lineage;
mod openapi;
mod operations;
