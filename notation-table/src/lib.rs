//! Chess games (PGN) as tables: you name the columns, and only the work that they need is done.
//!
//! A [`Query`] says which games and columns are wanted. [`Query::scan`] applies it to [`Source`]s, and the [`Scan`]
//! gives one of these, on all threads and in the order of the input:
//!
//! | to get | call |
//! |---|---|
//! | the number of games | [`Scan::count`] |
//! | typed columns, or Arrow | [`Scan::batches`] |
//! | CSV, TSV, JSON, Parquet or PGN | [`Scan::write`] |
//! | scores by any column | [`Scan::scores_by`], [`Scan::overview`] |
//! | the moves played from a position | [`Scan::tree`] |
//! | the standings of events | [`Scan::standings`] |
//! | the games themselves | [`Scan::sort`], [`Scan::split`], [`Scan::dedupe`], [`Scan::rewrite`], [`Scan::merge`] |
//! | your own work on each game | [`Scan::run`] |
//!
//! A broken game costs only itself, and is reported to an [`Observer`]. [`Filter`] tests one record, and [`read`]
//! turns tables back into games.
//!
//! ```
//! use notation_table::{Format, Query, Source};
//!
//! let pgn = "[White \"Ash\"]\n\n1. e4 e5 1-0\n\n[White \"Birch\"]\n\n1. d4 0-1\n";
//! let query = Query::builder().columns(["white", "plies"]).condition("winner == white").build()?;
//! let mut csv = Vec::new();
//! query.scan([Source::bytes("games", pgn)])?.write(Format::Csv, &mut csv, |finding| eprintln!("{finding}"))?;
//! assert_eq!(csv, b"white,plies\nAsh,2\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Features
//!
//! `zstd`, `gzip`, `bzip2` and `zip` handle compressed files, and are on by default. `arrow` gives batches as Arrow
//! `RecordBatch`es, and `parquet` writes and reads Parquet.

mod batch;
mod collection;
mod columns;
mod error;
mod filter;
mod format;
mod observer;
mod openings;
mod pool;
mod query;
pub mod read;
mod reference;
pub mod report;
mod scan;
mod source;
mod standings;
mod stats;
mod text;
mod tree;
mod write;

#[cfg(feature = "arrow")]
pub use {arrow_array, arrow_schema};
pub use {notation_core, notation_index};

pub use batch::{Batch, BatchReader};
pub use collection::read_aliases;
pub use collection::{DedupeOutputs, DedupeSummary, Edits, MergeSummary, Parts, Rewrite, SortKey, SplitBy};
pub use columns::{BuiltIn, Column, ColumnType, Per, Row, Schema, Value};
pub use error::QueryError;
pub use filter::Filter;
pub use format::{Compression, Format, format_extension};
pub use observer::{Finding, Observer, ScanProgress};
pub use openings::find_openings;
pub use query::{Query, QueryBuilder};
pub use reference::Reference;
pub use report::{Report, ReportTable};
pub use scan::{Decoding, Event, Keep, Scan, Unprocessed, Verdict};
pub use source::Source;
pub use standings::Standings;
pub use stats::{Overview, ScoreTable};
pub use tree::ReportFormat;
pub use write::{Compressor, ParallelWriter, TableOptions};

/// What `notation-commands` shares with this crate. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::error::{invalid, io_failure};
    pub use crate::text::{plural, shown};
}
