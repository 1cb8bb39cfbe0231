//! An index of a file of chess games: its common tags, its moves and its positions, for repeated questions.
//!
//! [`build`] writes the folder `FILE.index` beside a file. A `Query` of `notation-table` then uses it by itself, and
//! gives the same answers sooner. An index can be deleted at any time, and its format may change in any release.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("games.pgn");
//! std::fs::write(&path, "1. e4 e5 1-0\n\n1. d4 d5 0-1\n")?;
//! let built = notation_index::build(&path, &notation_core::ReadOptions::new(), 0, |_| Ok(()))?;
//! assert_eq!(built.games, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The folder has a manifest, and immutable segments of up to half a million games that are mapped into memory.
//! The manifest is replaced in one step, so a reader is never disturbed by a builder.
//!
//! A segment *holds* each sound game of standard chess from the usual start. It only *lists* any other game, which
//! must then be read from the text.

// What only `notation-table` calls is documented where its name does not say enough.
#![allow(missing_docs)]

#[warn(missing_docs)]
mod build;
mod keys;
mod manifest;
mod moves;
mod open;
mod positions;
mod search;
mod sections;
mod segment;
mod stamp;
mod text;
mod values;

pub use build::{BuildProgress, Built, build};
pub use manifest::{index_path, indexed_file};

/// What `notation-table` reads an index with. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::stamp::Stamp;
    pub use fixedbitset::{FixedBitSet as GameSet, IntoOnes as Games};

    pub use crate::open::{Index, Unusable};
    pub use crate::search::Bounds;
    pub use crate::segment::{IndexedGame, Segment};
    pub use crate::text::{LazyRecord, TextReader};
    pub use crate::values::{FIELDS, Field, Values};
}
