//! Finds a board's pieces and their attacks, and sets them up. Changing a piece forgets the moves so far.

use notation_core::{Bitboard, Color, Position, Role, Square};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::{Board, fen_error};
use crate::objects::arguments::{Arg, is_white, items};
use crate::objects::piece::Piece;
use crate::objects::square_set::SquareSet;

type Mask = Arg<Bitboard>;

impl Board {
    fn set_pieces(&mut self, pieces: notation_core::Board, promoted: Bitboard) {
        self.now.set_board(pieces, promoted);
        self.stack.clear();
    }

    fn of_role(&self, role: Role) -> u64 {
        self.now.board().by_role(role).bits()
    }
}

#[pymethods]
impl Board {
    /// The piece on a square, or None.
    fn piece_at(&self, py: Python<'_>, square: Arg<Square>) -> PyResult<Option<Py<Piece>>> {
        self.now.board().piece_at(square.0).map(|piece| Piece::of(py, piece)).transpose()
    }

    /// The type of the piece on a square, or None.
    fn piece_type_at(&self, square: Arg<Square>) -> Option<u8> {
        self.now.board().piece_at(square.0).map(|piece| piece.role() as u8)
    }

    /// The colour of the piece on a square, or None.
    fn color_at(&self, square: Arg<Square>) -> Option<bool> {
        self.now.board().piece_at(square.0).map(|piece| is_white(piece.color()))
    }

    /// The squares of one side's pieces of one type.
    fn pieces(&self, piece_type: Arg<Role>, color: Arg<Color>) -> SquareSet {
        SquareSet(self.now.board().by_piece(notation_core::Piece::new(color.0, piece_type.0)))
    }

    /// The squares of `pieces` as the bits of a number.
    fn pieces_mask(&self, piece_type: Arg<Role>, color: Arg<Color>) -> u64 {
        self.pieces(piece_type, color).0.bits()
    }

    /// The number of pieces, pawns and kings included.
    fn piece_count(&self) -> usize {
        self.now.board().occupied().len()
    }

    /// The squares that hold a piece, as the bits of a number.
    #[getter]
    fn occupied(&self) -> u64 {
        self.now.board().occupied().bits()
    }

    /// The squares that each side occupies: `occupied_co[WHITE]`.
    #[getter]
    fn occupied_co(&self) -> [u64; 2] {
        [Color::Black, Color::White].map(|color| self.now.board().by_color(color).bits())
    }

    /// The squares of both sides' pawns, as the bits of a number.
    #[getter]
    fn pawns(&self) -> u64 {
        self.of_role(Role::Pawn)
    }

    /// The squares of both sides' knights, as the bits of a number.
    #[getter]
    fn knights(&self) -> u64 {
        self.of_role(Role::Knight)
    }

    /// The squares of both sides' bishops, as the bits of a number.
    #[getter]
    fn bishops(&self) -> u64 {
        self.of_role(Role::Bishop)
    }

    /// The squares of both sides' rooks, as the bits of a number.
    #[getter]
    fn rooks(&self) -> u64 {
        self.of_role(Role::Rook)
    }

    /// The squares of both sides' queens, as the bits of a number.
    #[getter]
    fn queens(&self) -> u64 {
        self.of_role(Role::Queen)
    }

    /// The squares of both sides' kings, as the bits of a number.
    #[getter]
    fn kings(&self) -> u64 {
        self.of_role(Role::King)
    }

    /// The squares of the pieces that were pawns, as the bits of a number.
    #[getter]
    fn promoted(&self) -> u64 {
        self.now.promoted().bits()
    }

    #[setter]
    fn set_promoted(&mut self, squares: Mask) {
        self.now.set_board(self.now.board().clone(), squares.0);
    }

    /// The pieces by square, from h8 down to a1.
    #[pyo3(signature = (*, mask = Arg(Bitboard::FULL)))]
    fn piece_map<'py>(&self, py: Python<'py>, mask: Mask) -> PyResult<Bound<'py, PyDict>> {
        let map = PyDict::new(py);
        for square in (self.now.board().occupied() & mask.0).iter().rev() {
            map.set_item(square.index(), self.piece_at(py, Arg(square))?)?;
        }
        Ok(map)
    }

    /// The square of a side's king, or None unless it has exactly one.
    fn king(&self, color: Arg<Color>) -> Option<usize> {
        let kings = self.pieces(Arg(Role::King), color).0 - self.now.promoted();
        kings.first().filter(|_| kings.len() == 1).map(Square::index)
    }

    /// The squares that the piece on a square attacks or defends.
    fn attacks(&self, square: Arg<Square>) -> SquareSet {
        SquareSet(self.now.board().attacks_from(square.0))
    }

    /// The squares of `attacks` as the bits of a number.
    fn attacks_mask(&self, square: Arg<Square>) -> u64 {
        self.attacks(square).0.bits()
    }

    /// The pieces of one side that attack or defend a square, pinned or not. `occupied` is what blocks their lines.
    #[pyo3(signature = (color, square, occupied = None))]
    fn attackers(&self, color: Arg<Color>, square: Arg<Square>, occupied: Option<Mask>) -> SquareSet {
        SquareSet(self.now.attackers(square.0, color.0, occupied.map_or(self.now.board().occupied(), |set| set.0)))
    }

    /// The squares of `attackers` as the bits of a number.
    #[pyo3(signature = (color, square, occupied = None))]
    fn attackers_mask(&self, color: Arg<Color>, square: Arg<Square>, occupied: Option<Mask>) -> u64 {
        self.attackers(color, square, occupied).0.bits()
    }

    /// Whether a side attacks or defends a square.
    #[pyo3(signature = (color, square, occupied = None))]
    fn is_attacked_by(&self, color: Arg<Color>, square: Arg<Square>, occupied: Option<Mask>) -> bool {
        self.attackers_mask(color, square, occupied) != 0
    }

    /// The line to which a piece of this side is pinned on this square, or the whole board.
    fn pin(&self, color: Arg<Color>, square: Arg<Square>) -> SquareSet {
        SquareSet(self.now.pin(color.0, square.0))
    }

    /// The squares of `pin` as the bits of a number.
    fn pin_mask(&self, color: Arg<Color>, square: Arg<Square>) -> u64 {
        self.pin(color, square).0.bits()
    }

    /// Whether a piece of this side on this square is, or would be, pinned to its king.
    fn is_pinned(&self, color: Arg<Color>, square: Arg<Square>) -> bool {
        self.pin_mask(color, square) != u64::MAX
    }

    /// The first field of a FEN: where the pieces stand.
    #[pyo3(signature = (*, promoted = None))]
    fn board_fen(&self, promoted: Option<bool>) -> String {
        self.now.board_fen(promoted)
    }

    /// Sets the pieces from the first field of a FEN.
    fn set_board_fen(&mut self, fen: &str) -> PyResult<()> {
        self.now.set_board_fen(fen).map_err(fen_error).map(|()| self.stack.clear())
    }

    /// Puts a piece on a square, or with None clears it.
    ///
    /// >>> board = notation.Board.empty()
    /// >>> board.set_piece_at(notation.E1, notation.Piece.from_symbol("K"))
    /// >>> board.is_valid(), board.legal_moves.count()
    /// (False, 5)
    #[pyo3(signature = (square, piece, promoted = false))]
    fn set_piece_at(&mut self, square: Arg<Square>, piece: Option<Arg<notation_core::Piece>>, promoted: bool) {
        let (mut pieces, here) = (self.now.board().clone(), Bitboard::from(square.0));
        match piece {
            Some(piece) => pieces.set(square.0, piece.0),
            None => pieces.remove(square.0),
        };
        self.set_pieces(pieces, if promoted { self.now.promoted() | here } else { self.now.promoted() - here });
    }

    /// Takes the piece off a square, and gives it.
    fn remove_piece_at(&mut self, py: Python<'_>, square: Arg<Square>) -> PyResult<Option<Py<Piece>>> {
        let piece = self.piece_at(py, Arg(square.0));
        self.set_piece_at(square, None, false);
        piece
    }

    /// Replaces all the pieces with those of a mapping from squares.
    fn set_piece_map(&mut self, pieces: &Bound<'_, PyAny>) -> PyResult<()> {
        let pairs: Vec<(Arg<Square>, Arg<notation_core::Piece>)> = items(&pieces.call_method0("items")?)?;
        self.set_pieces(pairs.into_iter().map(|(square, piece)| (square.0, piece.0)).collect(), Bitboard::EMPTY);
        Ok(())
    }

    /// Puts the pieces where they start, and leaves the other parts of the position.
    fn reset_board(&mut self) {
        self.set_pieces(Position::start_of(self.now.rules()).board().clone(), Bitboard::EMPTY);
    }

    /// Takes off every piece, and leaves the other parts of the position.
    fn clear_board(&mut self) {
        self.set_pieces(notation_core::Board::empty(), Bitboard::EMPTY);
    }

    /// Passes every set of squares through a function such as `flip_horizontal`.
    pub fn apply_transform(&mut self, f: &Bound<'_, PyAny>) -> PyResult<()> {
        let moved = |set: Bitboard| f.call1((set.bits(),))?.extract::<Mask>().map(|set| set.0);
        let (mut now, mut pieces) = (self.now.clone(), notation_core::Board::empty());
        for piece in
            Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| notation_core::Piece::new(color, role)))
        {
            moved(now.board().by_piece(piece))?.iter().for_each(|square| _ = pieces.set(square, piece));
        }
        now.set_board(pieces, moved(now.promoted())?);
        now.set_castling_rooks(moved(now.claimed_castling_rooks())?);
        now.set_en_passant(moved(now.en_passant().into_iter().collect())?.first());
        self.restart(now);
        Ok(())
    }
}
