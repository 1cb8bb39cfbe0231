//! PGN as a serde data format: name the fields you want, and only the work they need is done.
//!
//! ```
//! use notation_serde::San;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Game {
//!     white: String,
//!     white_elo: Option<u16>,
//!     moves: Vec<San>,
//! }
//!
//! let game: Game = notation_serde::from_str("[White \"Ash\"]\n[WhiteElo \"?\"]\n\n1. e4 e5 *")?;
//! assert_eq!((game.white.as_str(), game.white_elo, game.moves.len()), ("Ash", None, 2));
//! assert!(notation_serde::to_string(&game)?.ends_with("1. e4 e5 *\n\n"));
//! # Ok::<(), notation_serde::Error>(())
//! ```
//!
//! [`from_str`] and its kin read a whole input. A [`Reader`] streams one of any size, compressed or
//! not, on one thread or many, and goes on past a broken game. [`to_string`] and its kin write, and
//! a [`Writer`] streams. [`Deserializer`] and [`Serializer`] are for crates that wrap a format.
//!
//! # Fields
//!
//! A field is a tag. It matches exactly, else ignoring case, `_` and `-`: `white_elo` is
//! `WhiteElo`. The field's type decides how the value is read. An `Option` is `None` for a missing
//! tag and for PGN's unknowns: empty, `?`, `-` and `????.??.??`.
//!
//! These names are computed from the game instead:
//!
//! | field | holds | work |
//! |---|---|---|
//! | `other_tags` | the tags that no field took, in order | none |
//! | `movetext` | as a string, the text as written; as [`Movetext`], the whole tree | none; parse |
//! | `moves`, `plies` | the main line in SAN; its length | parse |
//! | `clocks`, `evals` | one `Option` a ply, from `[%clk]` and `[%eval]` | parse |
//! | `uci_moves` | the main line in UCI | replay |
//! | `fens`, `final_fen` | the position after each ply; the last position | replay |
//!
//! A field renamed to `$name` is a value derived from the game, such as `$speed`, `$min_elo` or `$ending`. A
//! field that is a struct takes the tags that begin with its name. An item of `moves` may be a struct whose
//! fields are values of a move, and `variations`.
//!
//! ```
//! use notation_serde::{Clock, San, Speed};
//!
//! #[derive(serde::Deserialize)]
//! struct Game {
//!     white: Side,
//!     moves: Vec<Ply>,
//!     #[serde(rename = "$speed")]
//!     speed: Option<Speed>,
//! }
//!
//! #[derive(serde::Deserialize)]
//! struct Side {
//!     name: String,
//!     elo: Option<u16>,
//! }
//!
//! #[derive(serde::Deserialize)]
//! struct Ply {
//!     san: San,
//!     clock: Option<Clock>,
//!     variations: Vec<Vec<Ply>>,
//! }
//!
//! let pgn = "[White \"Ash\"] [WhiteElo \"2310\"] [TimeControl \"180+2\"] 1. e4 {[%clk 0:03:00]} (1. d4 d5) *";
//! let game: Game = notation_serde::from_str(pgn)?;
//! assert_eq!((game.white.elo, game.speed), (Some(2310), Some(Speed::Blitz)));
//! assert_eq!(game.moves[0].variations[0][1].san.to_string(), "d5");
//! # Ok::<(), notation_serde::Error>(())
//! ```
//!
//! A list reads into a `Vec`, or space-separated into a `String`. A map gets the tags alone, and
//! a [`Game`] gets everything. `#[serde(flatten)]` hides fields from a format, so reading refuses it.
//!
//! # Features
//!
//! `zstd`, `gzip`, `bzip2` and `zip` read compressed input, and are on by default. `xz`, `7z` and `tar` are not.
//! `arbitrary` generates positions, tag values and whole legal games for property tests.

pub mod calendar_date;
mod de;
pub mod epd;
mod error;
mod fields;
mod or_none;
mod parallel;
mod reader;
mod ser;
mod writer;

pub use de::{Deserializer, from_reader, from_slice, from_str};
/// The rest of the library: the rules of chess, the game tree's parts, search and collections.
pub use notation_core;
pub use notation_core::{Clock, Date, Eco, Eval, Outcome, Player, Round, Site, Speed, TimeControl};
pub use notation_core::{Code, Diagnostic, Encoding, PieceLetters, Severity, Shard, WriteOptions};
pub use notation_core::{Color, Game, Movetext, Nag, Position, Role, San, Square, Tags, Uci};
pub use or_none::or_none;
pub use parallel::ParGames;
pub use reader::{Games, Reader, ReaderBuilder, Record};
pub use ser::Serializer;
pub use writer::{Writer, to_string, to_vec, to_writer};

/// What went wrong, in which file, line and game. It is the error type of the whole library.
pub type Error = Diagnostic;

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;
