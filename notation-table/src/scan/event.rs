//! What a scan hands on.

use std::io::{self, Write};
use std::sync::Arc;

use notation_core::{Copier, Diagnostic};
use notation_index::__private::{GameSet, Segment};

use crate::observer::{Finding, Observer, ScanProgress};

/// What [`Scan::run`](crate::Scan::run) hands on, in the order of the input.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a, T> {
    /// The bytes that the step appended for a selected game, and its value.
    Game(&'a [u8], T),
    /// Input that gave no result, if it is [kept](Keep).
    Unprocessed(Unprocessed, &'a [u8]),
    /// Something that is wrong with the input. A game's findings come before it.
    Finding(Finding),
    /// How far the scan has come.
    Progress(ScanProgress),
}

impl<T> Event<'_, T> {
    /// Tells the observer, if this is a finding or progress.
    pub fn report_to(self, observer: &mut (impl Observer + ?Sized)) -> Result<(), Diagnostic> {
        match self {
            Event::Finding(finding) => observer.finding(finding),
            Event::Progress(progress) => observer.progress(progress)?,
            Event::Game(..) | Event::Unprocessed(..) => {}
        }
        Ok(())
    }
}

/// What becomes of input that gives no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Keep {
    /// It is dropped, and the scan ends as soon as the limit is reached.
    Nothing,
    /// It is handed on as it is in the file.
    Bytes,
    /// It is handed on as UTF-8.
    Text,
}

/// Why a piece of input gave no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unprocessed {
    /// A game that was not selected.
    NotSelected,
    /// A game that cannot be read, or on which a condition or the step failed.
    Broken,
    /// A piece of a game that is too large to read, with its separator.
    Oversized {
        /// Whether the game starts with this piece.
        is_first: bool,
    },
    /// A piece of text between games, with its separator.
    Text,
}

impl Unprocessed {
    /// Writes a piece of input of this kind so that it reads back as the same.
    pub fn copy(self, bytes: &[u8], copier: &mut Copier, out: &mut impl Write) -> io::Result<()> {
        match self {
            Unprocessed::NotSelected | Unprocessed::Broken => copier.write(bytes, out),
            Unprocessed::Oversized { is_first } => copier.write_part(bytes, is_first, out),
            Unprocessed::Text => copier.write_text(bytes, out),
        }
    }
}

/// What it took to turn the input into UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Decoding {
    /// Nothing that could change a letter: it was UTF-8 or UTF-16, or its bytes were copied.
    Utf8,
    /// An older encoding, which was guessed or chosen.
    Legacy,
    /// Some text is not in the encoding that was chosen, or that its file opens with.
    Mixed,
}

/// Some games that a segment holds.
pub struct GameSelection {
    pub source: usize,
    pub segment: Arc<Segment>,
    pub games: GameSet,
}

impl GameSelection {
    pub fn len(&self) -> u64 {
        // Most words are empty, and a processor may have no instruction to count bits.
        self.games.as_slice().iter().filter(|&&word| word != 0).map(|word| u64::from(word.count_ones())).sum()
    }
}
