use std::borrow::Cow;

use super::Record;
use super::decode::{Decoded, Recoder};
use crate::diagnostic::Diagnostic;
use crate::encoding::{Encoding, Recoding, holds_utf16};
use crate::options::ReadOptions;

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
    pub(super) options: Option<&'a ReadOptions>,
    pub(super) diagnostic: Option<Diagnostic>,
    pub(super) game: Option<u64>,
    pub(super) separator: &'static str,
}

impl<'a> Passage<'a> {
    /// Stands for input that is lost, at the place where it was.
    pub(crate) fn lost(error: Diagnostic) -> Passage<'a> {
        Passage { bytes: &[], options: None, diagnostic: Some(error), game: None, separator: "" }
    }

    /// The bytes as the input has them.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The bytes decoded. A line that is not UTF-8 is read in the chosen encoding, or by a guess.
    pub fn to_text(&self) -> Cow<'a, str> {
        str::from_utf8(self.bytes).map_or_else(|_| self.decode().0.into(), Cow::Borrowed)
    }

    /// How [`Passage::to_text`] comes from the input.
    pub fn recoding(&self) -> Recoding {
        match self.options.and_then(|options| options.transcoded) {
            Some(encoding) => Recoding::of_transcoded(&self.to_text(), encoding),
            None if holds_utf16(self.bytes) => Recoding::Doubtful(Encoding(encoding_rs::UTF_16LE)),
            None if self.bytes.is_ascii() => Recoding::None,
            None => self.decode().1,
        }
    }

    fn decode(&self) -> (String, Recoding) {
        let (mut out, options) = (Decoded::default(), self.options.cloned().unwrap_or_default());
        let recoding = Recoder::default().decode(self.bytes, |cutter, _| cutter.lines(), &options, &mut out);
        (out.text, recoding)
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
