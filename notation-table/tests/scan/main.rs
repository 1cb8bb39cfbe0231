//! Queries and scans, through the public interface.

#[cfg(feature = "arrow")]
mod arrow;
mod batches;
mod collection;
mod query;
mod selecting;
mod stopping;
mod support;
