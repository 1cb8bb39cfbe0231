//! Searching and keeping a collection.

mod aliases;
mod dedupe;
mod merge;
mod opening_tree;
mod openings;
mod repertoire;
mod search;
mod sort;
mod standings;

use notation_core::{Reader, Record};

/// Hands the first game of a text to `work`.
fn with_record<T>(pgn: &str, work: impl FnOnce(&Record<'_>) -> T) -> T {
    work(&Reader::new(pgn.as_bytes()).next_record().unwrap().unwrap())
}
