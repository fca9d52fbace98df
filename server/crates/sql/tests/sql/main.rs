//! The analyser's tests, as one binary.

mod access;
mod fixtures;
mod generator;
mod limits;
mod pitfalls;
mod properties;
mod render;
mod support;
