//! Makes a position piece by piece.

use super::{Board, Color, FenError, Piece, Position, Square};

/// Pieces and a side to move, which are checked only by [`build`](Setup::build).
///
/// To set castling rights, counters, pockets or a variant too, use a [`LoosePosition`](super::LoosePosition).
///
/// ```
/// use notation_core::{Board, Color, Piece, Role, Setup, Square};
///
/// let setup = Setup::new(Board::empty()).piece(Square::E1, Piece::new(Color::White, Role::King));
/// assert!(setup.clone().build().is_err());
/// let position = setup.piece(Square::E8, Piece::new(Color::Black, Role::King)).turn(Color::Black).build()?;
/// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K3 b - - 0 1");
/// # Ok::<(), notation_core::FenError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup {
    board: Board,
    turn: Color,
}

impl Setup {
    /// Standard chess on this board: White's first move, with no castling rights.
    pub fn new(board: Board) -> Setup {
        Setup { board, turn: Color::White }
    }

    /// Puts a piece on a square, or with `None` clears it.
    pub fn piece(mut self, square: Square, piece: impl Into<Option<Piece>>) -> Setup {
        match piece.into() {
            Some(piece) => self.board.set(square, piece),
            None => self.board.remove(square),
        };
        self
    }

    /// The side to move.
    pub fn turn(self, turn: Color) -> Setup {
        Setup { turn, ..self }
    }

    /// The position, if it can be played. It need not be one that a game can reach.
    pub fn build(self) -> Result<Position, FenError> {
        let mut position = Position { board: self.board, turn: self.turn, ..Position::EMPTY };
        position.validate_material()?;
        position.validate_checks()?;
        position.chess960 = position.has_shuffled_back_rank();
        Ok(position)
    }
}
