//! The Catchment service.
