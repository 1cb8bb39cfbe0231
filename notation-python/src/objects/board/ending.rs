//! Check, mate, draws and the result of a board.

use notation_core::{Color, LoosePosition, Variant};
use pyo3::prelude::*;

use super::Board;
use crate::objects::arguments::{Arg, is_white};
use crate::objects::square_set::SquareSet;

impl Board {
    /// How often a position is among this board's, the present one included.
    fn occurrences(&self, position: &LoosePosition) -> usize {
        let (key, pieces) = (position.key(), position.board().occupied());
        let all = std::iter::once(&self.now).chain(self.stack.iter().rev().map(|(earlier, _)| earlier));
        // Only in Crazyhouse can a position come back after a capture.
        let since_capture =
            all.take_while(|at| at.rules() == Variant::Crazyhouse || at.board().occupied().len() <= pieces.len());
        since_capture.filter(|at| at.board().occupied() == pieces && at.key() == key).count()
    }

    fn positions_after_a_move(&self) -> impl Iterator<Item = LoosePosition> {
        self.now.legal_moves().into_iter().filter_map(|legal| {
            let mut after = self.now.clone();
            after.play(self.now.uci(legal)).ok().map(|_| after)
        })
    }

    /// The plies that count toward a draw. Crazyhouse has no such draw.
    fn quiet_plies(position: &LoosePosition) -> u32 {
        if position.rules() == Variant::Crazyhouse { 0 } else { position.counters().0 }
    }

    /// Whether the side to move, and the other side, have won by a rule of the variant.
    fn variant_wins(&self) -> [bool; 2] {
        [self.now.turn(), !self.now.turn()].map(|color| self.now.has_won_by_variant(color))
    }

    /// The name of the `Termination` and the winner, if the game is over.
    fn termination(&self, claim_draw: bool) -> Option<(&'static str, Option<Color>)> {
        let (turn, is_stuck) = (self.now.turn(), !self.now.has_legal_move());
        Some(match self.variant_wins() {
            [false, true] => ("VARIANT_LOSS", Some(!turn)),
            [true, false] => ("VARIANT_WIN", Some(turn)),
            [true, true] => ("VARIANT_DRAW", None),
            _ if is_stuck && self.is_check() => ("CHECKMATE", Some(!turn)),
            _ if self.is_insufficient_material() => ("INSUFFICIENT_MATERIAL", None),
            _ if is_stuck => ("STALEMATE", None),
            _ if self.is_seventyfive_moves() => ("SEVENTYFIVE_MOVES", None),
            _ if self.is_fivefold_repetition() => ("FIVEFOLD_REPETITION", None),
            _ if claim_draw && self.can_claim_fifty_moves() => ("FIFTY_MOVES", None),
            _ if claim_draw && self.can_claim_threefold_repetition() => ("THREEFOLD_REPETITION", None),
            _ => return None,
        })
    }
}

#[pymethods]
impl Board {
    /// The pieces that check the side to move.
    fn checkers(&self) -> SquareSet {
        SquareSet(self.now.checkers(self.now.turn()))
    }

    /// The squares of `checkers` as the bits of a number.
    fn checkers_mask(&self) -> u64 {
        self.checkers().0.bits()
    }

    /// Whether the side to move is in check.
    pub fn is_check(&self) -> bool {
        self.checkers_mask() != 0
    }

    /// Whether the side to move is in check and has no move.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.now.has_legal_move()
    }

    /// Whether the side to move is stalemated.
    fn is_stalemate(&self) -> bool {
        !self.is_check() && !self.now.has_legal_move() && !self.is_variant_end()
    }

    /// Whether a rule of the variant has ended the game. In Antichess, having pieces and no move is stalemate.
    fn is_variant_end(&self) -> bool {
        match self.now.rules() {
            Variant::Antichess => Color::ALL.into_iter().any(|color| self.now.board().by_color(color).is_empty()),
            _ => self.variant_wins() != [false, false],
        }
    }

    /// Whether the side to move has won by a rule of the variant.
    fn is_variant_win(&self) -> bool {
        self.variant_wins() == [true, false]
    }

    /// Whether the side to move has lost by a rule of the variant.
    fn is_variant_loss(&self) -> bool {
        self.variant_wins() == [false, true]
    }

    /// Whether a rule of the variant has drawn the game.
    fn is_variant_draw(&self) -> bool {
        self.variant_wins() == [true, true]
    }

    /// Whether a side lacks the pieces to win.
    fn has_insufficient_material(&self, color: Arg<Color>) -> bool {
        self.now.has_insufficient_material(color.0)
    }

    /// Whether both sides lack the pieces to win.
    fn is_insufficient_material(&self) -> bool {
        Color::ALL.into_iter().all(|color| self.now.has_insufficient_material(color))
    }

    /// Whether the position has stood at least `count` times.
    #[pyo3(signature = (count = 3))]
    fn is_repetition(&self, count: i64) -> bool {
        self.occurrences(&self.now) as i64 >= count
    }

    /// Whether the position has stood five times, which draws with no claim.
    fn is_fivefold_repetition(&self) -> bool {
        self.is_repetition(5)
    }

    /// Whether each side has made fifty moves with no capture and no pawn move, and a move is left.
    fn is_fifty_moves(&self) -> bool {
        Board::quiet_plies(&self.now) >= 100 && self.now.has_legal_move()
    }

    /// Whether each side has made seventy-five such moves, which draws with no claim.
    fn is_seventyfive_moves(&self) -> bool {
        Board::quiet_plies(&self.now) >= 150 && self.now.has_legal_move()
    }

    /// Whether the side to move may claim a draw by fifty moves, now or with its next move.
    fn can_claim_fifty_moves(&self) -> bool {
        self.is_fifty_moves()
            || Board::quiet_plies(&self.now) == 99
                && self.positions_after_a_move().any(|after| Board::quiet_plies(&after) > 0)
    }

    /// Whether the side to move may claim a draw by repetition, now or with its next move.
    fn can_claim_threefold_repetition(&self) -> bool {
        self.is_repetition(3) || self.positions_after_a_move().any(|after| self.occurrences(&after) >= 2)
    }

    /// Whether the side to move may claim a draw by either rule.
    fn can_claim_draw(&self) -> bool {
        self.can_claim_fifty_moves() || self.can_claim_threefold_repetition()
    }

    /// Whether the game is over. With `claim_draw`, a draw that may be claimed counts too.
    #[pyo3(signature = (*, claim_draw = false))]
    fn is_game_over(&self, claim_draw: bool) -> bool {
        self.termination(claim_draw).is_some()
    }

    /// How the game has ended and who has won, or None.
    ///
    /// >>> notation.Board("R3k3/8/4K3/8/8/8/8/8 b - - 0 1").outcome()
    /// Outcome(termination=<Termination.CHECKMATE: 1>, winner=True)
    #[pyo3(signature = (*, claim_draw = false))]
    fn outcome<'py>(&self, py: Python<'py>, claim_draw: bool) -> PyResult<Option<Bound<'py, PyAny>>> {
        let Some((name, winner)) = self.termination(claim_draw) else { return Ok(None) };
        let values = py.import("notation._values")?;
        values
            .getattr("Outcome")?
            .call1((values.getattr("Termination")?.getattr(name)?, winner.map(is_white)))
            .map(Some)
    }

    /// `1-0`, `0-1`, `1/2-1/2`, or `*` if the game goes on.
    #[pyo3(signature = (*, claim_draw = false))]
    pub fn result(&self, claim_draw: bool) -> &'static str {
        match self.termination(claim_draw) {
            Some((_, Some(Color::White))) => "1-0",
            Some((_, Some(Color::Black))) => "0-1",
            Some((_, None)) => "1/2-1/2",
            None => "*",
        }
    }
}
