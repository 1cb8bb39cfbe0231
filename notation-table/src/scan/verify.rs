//! Verifies an output before it replaces an input: the new file is read back, and must hold what went in.

use std::path::Path;

use notation_core::{Diagnostic, Digest, Encoding, Entry};

use super::digests::{Edit, ExpectedDigest};
use super::state::Scan;
use crate::error::invalid;

/// How a new file compares with what went into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[must_use]
pub enum Verdict {
    /// It holds the same games and the same text between them, in any order.
    Same,
    /// It holds another number of games.
    GameCount {
        /// The games that went in.
        expected: u64,
        /// The games in the new file.
        found: u64,
    },
    /// It holds as many games, but some text is lost or changed.
    TextDiffers,
}

impl Scan {
    /// Prepares for [`Scan::verify`]: all that is read from now on is to be copied byte for byte, as by
    /// [`Scan::sort`], or by [`Scan::dedupe`] less the duplicates and with what the kept games gain.
    pub fn expect_copy(&mut self) {
        self.expect(None);
    }

    pub(crate) fn expect(&mut self, edit: Option<Edit>) {
        let options = if edit.is_some() { self.query.limits().encoding(Encoding::UTF_8) } else { self.query.limits() };
        self.expectation =
            Some(ExpectedDigest { edit, options, has_other_letters: self.query.options.pieces.is_some() });
        self.expected = Digest::default();
    }

    pub(crate) fn is_verifying(&self) -> bool {
        self.expectation.is_some()
    }

    /// Says that a game which was read is left out on purpose, as a duplicate is.
    pub(crate) fn expect_without(&mut self, game: &[u8]) {
        if self.expectation.is_some() {
            self.expected -= Digest::of_game_bytes(game);
        }
    }

    /// Says that a game is written in place of one that was read, and has been shown to hold all that it did.
    pub(crate) fn expect_instead(&mut self, read: &[u8], written: &[u8]) {
        if self.expectation.is_some() {
            self.expected -= Digest::of_game_bytes(read);
            self.expected += Digest::of_game_bytes(written);
        }
    }

    /// Reads a file back, and compares it with what was read since [`Scan::expect_copy`] or [`Scan::expect_rewrite`].
    ///
    /// Before the file replaces an input, also ask [`Scan::is_incomplete`]: what was not read is not compared.
    pub fn verify(&self, new_file: impl AsRef<Path>) -> Result<Verdict, Diagnostic> {
        let expectation = self.expectation.clone().ok_or_else(|| invalid("the scan was not told what to expect"))?;
        let reader = expectation.options.clone().name("the new file").from_path(new_file)?;
        let add = move |sum: &mut Digest, entry: Entry<'_>| *sum += expectation.of_entry(&entry);
        let mut found = Digest::default();
        for digest in reader.par_fold(self.query.threads(), add) {
            found += digest?;
        }
        Ok(match (self.expected.games(), found.games()) {
            (expected, found) if expected != found => Verdict::GameCount { expected, found },
            _ if found != self.expected => Verdict::TextDiffers,
            _ => Verdict::Same,
        })
    }
}
