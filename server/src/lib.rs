//! The Catchment service.

pub mod api;
pub mod cli;
mod connectors;
pub mod error;
pub mod hooks;
pub mod http;
mod secret;
pub mod service;
mod spreadsheet;
mod store;
