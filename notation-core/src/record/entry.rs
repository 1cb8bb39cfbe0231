use std::borrow::Cow;

use super::Record;
use crate::diagnostic::Diagnostic;
use crate::encoding::Encoding;
use crate::simd::HighBytes;

/// One piece of a PGN input. Together the pieces hold all of it but the white space between games.
#[derive(Debug)]
pub enum Entry<'a> {
    /// A game whose tags could be read.
    Game(Record<'a>),
    /// A game that is too large, has a torn tag or operation, or is not in the chosen encoding.
    /// A large one comes in several pieces.
    Unreadable(Passage<'a>),
    /// A line between games: free text, a `%` line, or a blank line after either. In a file of positions,
    /// a comment, or with an error a line that is no position.
    Text(Passage<'a>),
}

/// Bytes of the input that were not read as a game.
#[derive(Debug)]
pub struct Passage<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) encoding: Option<Encoding>,
    pub(super) diagnostic: Option<Diagnostic>,
    pub(super) game: Option<u64>,
    pub(super) separator: &'static str,
}

impl<'a> Passage<'a> {
    /// Stands for input that is lost, at the place where it was.
    pub(crate) fn lost(error: Diagnostic) -> Passage<'a> {
        Passage { bytes: &[], encoding: None, diagnostic: Some(error), game: None, separator: "" }
    }

    /// The bytes as the input has them.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The bytes decoded, by a guess if they are not UTF-8 and no encoding was chosen.
    pub fn to_text(&self) -> Cow<'a, str> {
        match (self.encoding, str::from_utf8(self.bytes)) {
            (Some(encoding), _) => encoding.decode(self.bytes),
            (None, Ok(text)) => text.into(),
            (None, Err(_)) => {
                let mut high = HighBytes::default();
                high.find_in(self.bytes);
                Encoding::guess(self.bytes, &high, Default::default()).decode(self.bytes)
            }
        }
    }

    /// The error for an unreadable game or the warning for free text, with the first piece only.
    /// Text that may hide games, such as UTF-16 amid another encoding, has an error too.
    pub fn diagnostic(&self) -> Option<&Diagnostic> {
        self.diagnostic.as_ref()
    }

    /// The number of the unreadable game that this is part of.
    pub fn game(&self) -> Option<u64> {
        self.game
    }

    /// Whether this is all of an unreadable game, and not text or one of several pieces.
    pub fn is_whole_game(&self) -> bool {
        self.separator == "\n\n"
    }

    /// What to write after a copy of this piece, so that the next game starts on a line of its own.
    pub fn separator(&self) -> &'static str {
        self.separator
    }
}
