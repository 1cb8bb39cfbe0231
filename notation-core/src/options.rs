//! The options of reading.

use std::sync::Arc;

use crate::chess::PieceLetters;
use crate::encoding::Encoding;
use crate::shard::Shard;
use crate::syntax::{DEPTH_CEILING, ParseOptions};
use crate::text::printable;

/// Places within a game are 32 bits wide.
const SIZE_CEILING: usize = 1 << 30;

/// How to read PGN, and the builder of a [`Reader`](crate::Reader).
///
/// ```
/// use notation_core::{PieceLetters, ReadOptions};
///
/// let mut reader = ReadOptions::new().pieces(PieceLetters::German).from_reader("1. Sf3 *".as_bytes());
/// let game = reader.next_record().unwrap()?.to_game()?;
/// assert_eq!(game.movetext().to_string(), "1. Nf3 *");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ReadOptions {
    pub(crate) encoding: Option<Encoding>,
    /// The encoding of an input that is turned into UTF-8 before it is split.
    pub(crate) transcoded: Option<Encoding>,
    pub(crate) parse_options: ParseOptions,
    pub(crate) max_game_bytes: usize,
    pub(crate) shard: Option<Shard>,
    pub(crate) name: Option<Arc<str>>,
    pub(crate) mover_evals: bool,
    /// False for text that was made from a table, whose lines the user has never seen.
    pub(crate) has_lines: bool,
}

impl ReadOptions {
    /// The defaults: detect the encoding, English piece letters, 64 MiB a game, 256 nested variations.
    pub fn new() -> ReadOptions {
        let parse_options = ParseOptions { pieces: PieceLetters::English, max_depth: 256 };
        ReadOptions {
            encoding: None,
            transcoded: None,
            parse_options,
            max_game_bytes: 64 << 20,
            shard: None,
            name: None,
            mover_evals: false,
            has_lines: true,
        }
    }

    /// Reads text that is not UTF-8 in this encoding, with no guessing.
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> ReadOptions {
        ReadOptions { encoding: encoding.into(), ..self }
    }

    /// Reads the piece letters of another language.
    pub fn pieces(self, pieces: impl Into<Option<PieceLetters>>) -> ReadOptions {
        let pieces = pieces.into().unwrap_or_default();
        ReadOptions { parse_options: ParseOptions { pieces, ..self.parse_options }, ..self }
    }

    /// Takes `[%eval]` to be from the side of the player who moved, even in a game whose tags and signs do not show it.
    ///
    /// Evaluations are still given from White's side. The text of the comment stays as it is.
    pub fn mover_evals(self, mover_evals: bool) -> ReadOptions {
        ReadOptions { mover_evals, ..self }
    }

    /// Has diagnostics and the field `line` give no line.
    #[doc(hidden)]
    pub fn without_lines(self) -> ReadOptions {
        ReadOptions { has_lines: false, ..self }
    }

    /// Refuses a game that is longer than this. The limit cannot exceed 1 GiB.
    pub fn max_game_bytes(self, bytes: impl Into<Option<usize>>) -> ReadOptions {
        ReadOptions { max_game_bytes: bytes.into().unwrap_or(self.max_game_bytes).min(SIZE_CEILING), ..self }
    }

    /// Refuses a game whose variations are nested deeper than this. The limit cannot exceed 1,000.
    pub fn max_depth(self, depth: impl Into<Option<usize>>) -> ReadOptions {
        let depth = depth.into().unwrap_or(self.parse_options.max_depth);
        ReadOptions {
            parse_options: ParseOptions { max_depth: depth.min(DEPTH_CEILING), ..self.parse_options },
            ..self
        }
    }

    /// Reads only one share of a plain or pzstd file, which must be opened by its path.
    ///
    /// Game numbers, lines and offsets then count from the start of the share.
    pub fn shard(self, shard: impl Into<Option<Shard>>) -> ReadOptions {
        ReadOptions { shard: shard.into(), ..self }
    }

    /// Names the input in diagnostics. A file's name is its path unless this is set.
    pub fn name(self, name: impl Into<String>) -> ReadOptions {
        ReadOptions { name: Some(printable(&name.into()).into()), ..self }
    }
}

impl Default for ReadOptions {
    fn default() -> ReadOptions {
        ReadOptions::new()
    }
}
