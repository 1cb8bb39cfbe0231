//! What the page's script needs to let a reader move the pieces: the legal moves, and which of a solution are right.

use std::fmt::{self, Write};

use crate::chess::{Color, Position, Uci};
use crate::game::Step;
use crate::values::Nag;

/// The legal moves with a space between them, such as `e2e4 e1g1=h1 a1a8#`.
///
/// A move is in UCI. Castling has `=` and the other square on which the king may be dropped, and mate has `#`.
#[derive(Debug)]
pub struct LegalMoves<'a>(pub &'a Position);

impl fmt::Display for LegalMoves<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, legal) in self.0.legal_moves().into_iter().enumerate() {
            let uci = self.0.uci(legal);
            write!(f, "{}{uci}", if index > 0 { " " } else { "" })?;
            let mut squares = [legal.to(), Uci::of(legal, true).to()].into_iter().flatten();
            if let Some(other) = squares.find(|&square| ![uci.from(), uci.to()].contains(&Some(square))) {
                write!(f, "={other}")?;
            }
            if self.0.canonical_san(legal).is_checkmate() {
                f.write_char('#')?;
            }
        }
        Ok(())
    }
}

/// Who solves a puzzle, and how its solution is to be read.
#[derive(Clone, Copy)]
pub(super) struct Solver {
    pub side: Color,
    /// Whether a variation is another answer, as each of EPD's best moves is. In PGN it is a failed try unless it has `!`.
    pub has_equal_lines: bool,
}

impl Solver {
    /// The solver's move gets `data-uci`, and `data-right` if it is. The reply gets the `data-legal` that follow it.
    pub fn write_attributes(self, step: &Step<'_>, opens_variation: bool, out: &mut String) -> fmt::Result {
        if step.before().turn() != self.side {
            return write!(out, r#" data-legal="{}""#, LegalMoves(step.after()));
        }
        let has_any = |numbers: [u8; 2]| numbers.map(Nag::new).iter().any(|nag| step.node().nags().contains(nag));
        let (is_good, is_bad) = (has_any([1, 3]), has_any([2, 4]));
        let is_right = !is_bad && (!opens_variation || self.has_equal_lines || is_good);
        write!(out, r#" data-uci="{}"{}"#, step.before().uci(step.played()), if is_right { " data-right" } else { "" })
    }
}
