//! Reads, checks and writes chess games (PGN) and positions (FEN).
//!
//! A [`Reader`] splits its input into [`Record`]s, and each does only the work that is asked of it:
//!
//! | to get | use | work |
//! |---|---|---|
//! | tags | [`Record::tag`], [`TagSelector`] | none |
//! | the main line, clocks, positions | [`MainLine`] | parse, and replay if asked |
//! | the whole tree | [`Record::to_game`], giving a [`Game`] | parse and replay every variation |
//! | what is wrong with it | [`Record::check`], giving [`Diagnostic`]s | the same |
//!
//! ```
//! use notation_core::{MainLine, Reader};
//!
//! let pgn = "[White \"Ash\"]\n[Black \"Birch\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n";
//! let mut reader = Reader::new(pgn.as_bytes());
//! let mut line = MainLine::new().replay(true);
//! while let Some(record) = reader.next_record() {
//!     let record = record?;
//!     line.read(&record)?;
//!     assert_eq!(record.tag("Black"), Some("Birch"));
//!     assert!(line.end().is_some_and(|end| end.is_checkmate()));
//! }
//! # Ok::<(), notation_core::Diagnostic>(())
//! ```
//!
//! To read games into your own structs, use the `notation-serde` crate.
//!
//! # Features
//!
//! `collection`, `search`, `diagram` and `html` give the modules of their names. They are on by default, but
//! `notation-serde` does not ask for them. `pictures` adds PNG and GIF to `diagram`.
//!
//! `zstd`, `gzip`, `bzip2`, `xz`, `zip`, `7z` and `tar` read compressed input, and are on by default. `arbitrary`
//! generates positions, tag values and whole legal games for property tests. `grow-stack` lets deeply nested
//! variations be read and written on a thread with a small stack.

// Some helpers of the lower modules serve only the optional ones.
#![cfg_attr(not(all(feature = "collection", feature = "html")), allow(dead_code))]

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;
#[cfg(feature = "arbitrary")]
mod arbitrary;
mod chess;
mod code;
#[cfg(feature = "collection")]
pub mod collection;
mod copier;
mod diagnostic;
#[cfg(feature = "diagram")]
pub mod diagram;
#[cfg(feature = "collection")]
mod digest;
mod encoding;
mod epd;
mod game;
#[cfg(feature = "html")]
pub mod html;
mod input;
mod lint;
mod main_line;
mod options;
mod record;
#[cfg(feature = "search")]
pub mod search;
mod shard;
mod simd;
mod split;
mod stack;
mod syntax;
mod text;
mod values;

pub use chess::*;
pub use code::Code;
pub use copier::Copier;
pub use diagnostic::{Diagnostic, Mend, Severity};
#[cfg(feature = "collection")]
pub use digest::Digest;
pub use encoding::{Encoding, Recoding};
pub use epd::Epd;
pub use game::{
    Comment, EditedGame, Editor, Game, History, Line, Movetext, Node, Puzzle, Step, Strip, Tags, Walk, WriteOptions,
};
pub use game::{known_tags, same_name, tag_name};
pub use input::{Batches, Decompressor, Progress, Reader, is_pgn_file};
pub use main_line::MainLine;
pub use main_line::accuracy::Accuracy;
pub use main_line::fens::Fens;
pub use options::ReadOptions;
pub use record::{Entry, Passage, Record, Retagged, TagSelector};
pub use shard::Shard;
pub use split::first_game_len;
pub use text::{ParseError, is_unknown, printable};
pub use values::*;
