//! End-to-end tests: each starts the real binary and talks to it over HTTP. They use SQLite, or the
//! PostgreSQL server that `CATCHMENT_TEST_POSTGRES` names.

mod openapi;
