//! The Catchment service.

pub mod cli;
