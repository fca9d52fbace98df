//! The Catchment service.

pub mod api;
pub mod cli;
pub mod error;
pub mod http;
mod secret;
pub mod service;
mod store;
