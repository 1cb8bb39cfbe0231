//! A position with the moves that led to it.

use crate::chess::{Color, DrawClaim, Ending, Move, MoveError, Position, San};
use crate::values::Outcome;

/// A position with the moves that led to it, so that they can be taken back and repetitions are known.
///
/// A draw by rule does not stop play: games in real files often go on past one.
///
/// ```
/// use notation_core::{DrawClaim, Ending, History, Outcome, Position};
///
/// let mut history = History::new(Position::new());
/// for text in ["Nf3", "Nf6", "Ng1", "Ng8"].repeat(4) {
///     history.play(text)?;
/// }
/// assert_eq!((history.ending(), history.outcome()), (Some(Ending::FivefoldRepetition), Outcome::Draw));
///
/// let last = history.take_back().unwrap();
/// assert_eq!((history.repetitions(), history.moves().len()), (4, 15));
/// assert_eq!((history.ending(), history.draw_claim()), (None, Some(DrawClaim::Repetition)));
///
/// history.play_move(last)?;
/// assert_eq!(history.position().key(), history.start().key());
/// # Ok::<(), notation_core::MoveError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    position: Position,
    /// The position before each move.
    earlier: Vec<Position>,
    moves: Vec<Move>,
}

impl History {
    /// A history that begins with this position.
    pub fn new(start: Position) -> History {
        History { position: start, earlier: Vec::new(), moves: Vec::new() }
    }

    /// The position after the last move.
    #[inline]
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        self.earlier.first().unwrap_or(&self.position)
    }

    /// The moves so far.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Plays a move as [`Position::play`] does. An error changes nothing.
    pub fn play(&mut self, text: &str) -> Result<Move, MoveError> {
        let legal = self.position.resolve_san(San::from_text(text)?)?;
        self.push(legal);
        Ok(legal)
    }

    /// Plays a legal move, or the null move. An error changes nothing.
    pub fn play_move(&mut self, candidate: Move) -> Result<(), MoveError> {
        self.position.confirm(candidate)?;
        self.push(candidate);
        Ok(())
    }

    pub(super) fn push(&mut self, legal: Move) {
        self.earlier.push(self.position.clone());
        self.moves.push(legal);
        self.position.apply(legal);
    }

    /// Takes back the last move and gives it; `None` at the start.
    pub fn take_back(&mut self) -> Option<Move> {
        self.position = self.earlier.pop()?;
        self.moves.pop()
    }

    /// How often the position has stood, this time counted. Positions are the same if their [keys](Position::key) are.
    pub fn repetitions(&self) -> u32 {
        let (key, plies) = (self.position.key(), self.position.reversible_plies().unwrap_or(usize::MAX));
        let same_side_to_move = self.earlier.iter().rev().take(plies).skip(1).step_by(2);
        same_side_to_move.fold(1, |count, earlier| count + u32::from(earlier.key() == key))
    }

    /// The draw that may be claimed in the position as it stands, repetition first.
    pub fn draw_claim(&self) -> Option<DrawClaim> {
        DrawClaim::of(&self.position, self.repetitions())
    }

    /// How the game is over with no claim, if it is. A mate counts before the seventy-five-move rule.
    pub fn ending(&self) -> Option<Ending> {
        let is_too_long = self.position.reversible_plies().is_some_and(|plies| plies >= 150);
        let by_rule = self.position.ending().or(is_too_long.then_some(Ending::SeventyFiveMoves));
        by_rule.or_else(|| (self.repetitions() >= 5).then_some(Ending::FivefoldRepetition))
    }

    /// The result if the game is [over](History::ending), and otherwise [`Outcome::Unknown`].
    pub fn outcome(&self) -> Outcome {
        match self.position.winner() {
            Some(Color::White) => Outcome::WhiteWins,
            Some(Color::Black) => Outcome::BlackWins,
            None => self.ending().map_or(Outcome::Unknown, |_| Outcome::Draw),
        }
    }
}
