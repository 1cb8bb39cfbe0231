//! Plays written moves one after another.
//!
//! After each move, the threats to the other king are noted. Most moves then need no search for attackers, neither to
//! be known as legal nor to get their check mark.

use super::moves::Step;
use super::{Move, MoveError, Position, Role, San, Square, Suffix, attacks};

/// A position in which a line of moves is being played.
#[derive(Clone, Debug)]
pub(crate) struct Playout {
    position: Position,
    /// The king of the side to move. `king`, `aimed` and `is_check` are kept only in standard chess.
    king: Square,
    /// The enemy bishops, rooks and queens that would attack that king on an empty board.
    aimed: u64,
    is_check: bool,
}

impl Playout {
    #[inline]
    pub fn new(position: Position) -> Playout {
        let mut playout = Playout { position, king: Square::A1, aimed: 0, is_check: false };
        playout.find_threats();
        playout
    }

    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    #[inline]
    pub fn into_position(self) -> Position {
        self.position
    }

    /// Plays a move, whatever its marks.
    #[inline(always)]
    pub fn play(&mut self, written: San) -> Result<Move, MoveError> {
        match self.play_usual(written) {
            Some(played) => Ok(played),
            None => self.play_any(written),
        }
    }

    /// Plays a move and gives its canonical SAN.
    #[inline(always)]
    pub fn play_canonical(&mut self, written: San) -> Result<(Move, San), MoveError> {
        if let Some(step) = self.position.usual_step(written) {
            // With no origin to narrow the choice, one candidate means that none is needed.
            let unmarked = if written.is_terse() { written } else { self.unmarked_san(step.to_move()) };
            if let Some(played) = self.play_step(step) {
                return Ok((played, unmarked.with_suffix(self.suffix())));
            }
        }
        self.play_canonical_any(written)
    }

    /// Not inlined, since most files need it for few moves.
    #[inline(never)]
    fn unmarked_san(&self, played: Move) -> San {
        self.position.unmarked_san(played)
    }

    /// Plays a move of standard chess if a single piece fits and the capture mark is right.
    #[inline(always)]
    pub fn play_usual(&mut self, written: San) -> Option<Move> {
        self.play_step(self.position.usual_step(written)?)
    }

    /// Gives `None` if the step leaves the king in check.
    #[inline(always)]
    fn play_step(&mut self, step: Step) -> Option<Move> {
        let position = &mut self.position;
        let is_king = step.role == Role::King as u32;
        let may_expose = is_king | self.is_check | (attacks::ray(self.king, step.from) & self.aimed != 0);
        if may_expose && !position.spares_king(step.to_move()) {
            return None;
        }
        position.apply_step(step);

        self.find_aimed();
        let (position, king) = (&self.position, self.king);
        let in_the_way = attacks::between(king, step.to) & position.occupied();
        let checking = attacks::checking(position.turn, step.role, king) & step.to.bit();
        let uncovered = attacks::ray(king, step.from) & self.aimed;
        let may_check = std::hint::select_unpredictable(in_the_way == 0, checking, 0) | uncovered != 0;
        self.is_check = may_check && (uncovered == 0 || position.standard_checkers(position.turn) != 0);
        Some(step.to_move())
    }

    #[inline(never)]
    fn play_any(&mut self, written: San) -> Result<Move, MoveError> {
        self.position.play_any(written).inspect(|_| self.find_threats())
    }

    /// Plays a move that is known to be legal.
    #[inline]
    pub fn apply(&mut self, legal: Move) {
        self.position.apply(legal);
        self.find_threats();
    }

    /// Plays a move of standard chess that is known to be legal, and gives its canonical SAN.
    #[inline]
    pub fn apply_canonical(&mut self, legal: Move) -> San {
        let unmarked = self.position.unmarked_san(legal);
        self.apply(legal);
        if legal.is_null() { unmarked } else { unmarked.with_suffix(self.suffix()) }
    }

    #[inline(never)]
    fn play_canonical_any(&mut self, written: San) -> Result<(Move, San), MoveError> {
        self.position.play_canonical(written).inspect(|_| self.find_threats())
    }

    /// The mark of the move that led here, in standard chess.
    #[inline(always)]
    fn suffix(&self) -> Suffix {
        if self.is_check { self.position.check_suffix() } else { Suffix::None }
    }

    #[inline]
    fn find_threats(&mut self) {
        if self.position.has_standard_rules() {
            self.find_aimed();
            self.is_check = self.position.standard_checkers(self.position.turn) != 0;
        }
    }

    #[inline(always)]
    fn find_aimed(&mut self) {
        let position = &self.position;
        self.king = position.king(position.turn);
        self.aimed = position.board.aimed_at(self.king) & position.side(!position.turn);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::{File, Variant};

    /// `resolve_any` and `Position::play_canonical` are the references, since they have none of the playout's short cuts.
    #[test]
    fn it_plays_and_refuses_what_a_search_for_attackers_does() {
        let (mut random, mut checks) = (fastrand::Rng::with_seed(1), 0);
        let mut starts = vec![Position::new(); 30];
        starts.extend((0..960).step_by(96).filter_map(Position::chess960));
        starts.extend(Variant::ALL.iter().map(|&variant| Position::start_of(variant)));
        for start in starts {
            let mut playout = Playout::new(start);
            for _ in 0..200 {
                let position = playout.position().clone();
                for _ in 0..20 {
                    let (role, to) = (Role::ALL[random.usize(..6)], Square::wrapping(random.u32(..)));
                    let is_capture = position.piece_at(to).is_some();
                    let file = File::from_index(random.usize(..8)).filter(|_| is_capture && role == Role::Pawn);
                    let san = San::new(Some(role), file, None, is_capture, to);
                    assert_eq!(playout.clone().play(san).ok(), position.resolve_any(san).ok(), "{san} in {position}");
                    let from = random.choice(position.board.occupied().iter().collect::<Vec<_>>()).unwrap();
                    let uci = San::new(None, Some(from.file()), Some(from.rank()), false, to);
                    assert_eq!(playout.clone().play(uci).ok(), position.resolve_any(uci).ok(), "{uci} in {position}");
                }
                let Some(legal) = random.choice(position.legal_moves()) else { break };
                let mut after = position.clone();
                let expected = after.play_canonical(position.uci(legal).to_long_san()).unwrap();
                let (from, to) = (legal.origin(), legal.target());
                let long = San::new(legal.role(), Some(from.file()), Some(from.rank()), legal.captured().is_some(), to);
                let written = if legal.is_simple() && random.u8(..4) == 0 { long } else { expected.1 };
                let played = playout.play_canonical(written.with_suffix(Suffix::None)).unwrap();
                assert_eq!((played, playout.position()), (expected, &after), "{position}");
                checks += usize::from(expected.1.is_check());
            }
        }
        assert!(checks > 200, "only {checks} checks were given");
    }
}
