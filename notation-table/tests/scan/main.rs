//! Queries and scans, through the public interface.

#[cfg(feature = "arrow")]
mod arrow;
mod batches;
mod collection;
mod decoding;
mod indexed;
mod move_columns;
mod novelties;
mod players;
mod query;
mod readings;
mod reports;
mod selecting;
mod stopping;
mod support;
mod themes;
mod whole_games;
