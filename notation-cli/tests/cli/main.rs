//! The `notation` binary, run as a user runs it. One module a topic.

mod aliases;
#[cfg(unix)]
mod analyse;
mod archives;
mod check;
mod columns;
mod convert;
mod copies;
mod dedupe;
#[cfg(feature = "explorer")]
mod explore;
#[cfg(unix)]
mod fake_engine;
mod fen;
mod fmt;
mod help;
mod html;
mod import;
mod index;
mod manual;
mod merge;
mod only_copy;
mod openings;
mod output;
#[cfg(feature = "parquet")]
mod parquet;
mod pictures;
mod positions;
#[cfg(unix)]
mod puzzles;
mod repertoire;
mod search;
mod selecting;
mod show;
mod sort;
mod split;
mod standings;
mod stats;
mod support;
#[cfg(unix)]
mod terminal;
mod threads;
mod tree;
