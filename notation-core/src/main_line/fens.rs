//! The FENs of a main line, one after another.

use std::slice;

use super::MainLine;
use crate::chess::Move;
use crate::chess::running_fen::RunningFen;

/// The FENs of a main line, as ASCII text. Make it with [`MainLine::fens`].
#[derive(Clone, Debug)]
pub struct Fens<'a> {
    /// `None` without replay.
    fen: Option<RunningFen>,
    moves: slice::Iter<'a, Move>,
    is_at_start: bool,
}

impl MainLine {
    /// The FEN of the start, and then after each ply. Empty without replay.
    ///
    /// This is quicker than writing each of the [`positions`](MainLine::positions).
    ///
    /// ```
    /// use notation_core::{MainLine, Reader};
    ///
    /// let mut line = MainLine::new().replay(true);
    /// line.read(&Reader::new("1. e4 *".as_bytes()).next_record().unwrap()?)?;
    /// let mut fens = line.fens();
    /// assert_eq!(fens.next_fen().unwrap(), b"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1");
    /// assert_eq!(fens.next_fen().unwrap(), b"rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq e3 0 1");
    /// assert_eq!(fens.next_fen(), None);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn fens(&self) -> Fens<'_> {
        Fens { fen: self.running_fen(), moves: self.moves().iter(), is_at_start: true }
    }

    pub(crate) fn running_fen(&self) -> Option<RunningFen> {
        Some(RunningFen::new(self.start()?.clone(), self.en_passant_rule()))
    }
}

impl Fens<'_> {
    /// The next FEN, or `None` after the last.
    pub fn next_fen(&mut self) -> Option<&[u8]> {
        let fen = self.fen.as_mut()?;
        if !std::mem::take(&mut self.is_at_start) {
            fen.play(*self.moves.next()?);
        }
        Some(fen.text())
    }
}
