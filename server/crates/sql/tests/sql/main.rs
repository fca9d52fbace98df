//! The analyser's tests, as one binary.

mod access;
mod fixtures;
mod limits;
mod pitfalls;
mod properties;
mod render;
mod support;
