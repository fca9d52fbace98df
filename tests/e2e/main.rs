//! End-to-end tests: each starts the real binary and talks to it over HTTP. They use SQLite, or the
//! PostgreSQL server that `CATCHMENT_TEST_POSTGRES` names.

mod access;
mod audit;
mod backup;
mod browsing;
mod bulk;
mod consistency;
mod database;
mod decisions;
mod differences;
mod engines;
mod exposure;
mod faults;
mod harness;
mod hiding;
mod hook_secrets;
mod identity;
mod ingest;
mod insight;
mod jobs;
mod limits;
mod lineage;
mod openapi;
mod openlineage;
mod operations;
mod policies;
mod profiles;
mod replicas;
mod runs;
mod settings;
mod sources;
mod statements;
mod tags;
mod wrapper;
