//! The position keys of Polyglot opening books.

use super::polyglot_numbers::NUMBERS;
use super::{CastlingSide, Color, Move, MoveError, Piece, Position, Role, Square};

const CASTLING: usize = 768;
const EN_PASSANT: usize = 772;
const WHITE_TO_MOVE: usize = 780;

/// By a piece's code: where its numbers start.
const FIRST_NUMBERS: [u16; 16] = [0, 64, 192, 320, 448, 576, 704, 0, 0, 0, 128, 256, 384, 512, 640, 0];

#[inline]
fn piece_number(color: Color, role: Role, square: Square) -> u64 {
    NUMBERS[usize::from(FIRST_NUMBERS[usize::from(Piece::new(color, role).code())]) + square.index()]
}

impl Position {
    /// The Zobrist hash by which a Polyglot book finds this position.
    ///
    /// Unlike [`key`](Position::key) it is not exact, counts en passant even for a pinned pawn, and
    /// knows nothing of variants, pockets or checks given.
    ///
    /// ```
    /// assert_eq!(notation_core::Position::new().polyglot_key(), 0x463b_9618_1691_fc9c);
    /// ```
    pub fn polyglot_key(&self) -> u64 {
        let number = |square: Square| {
            let first = FIRST_NUMBERS[usize::from(self.board.squares[square.index()] & 15)];
            NUMBERS[usize::from(first) + square.index()]
        };
        let turn = if self.turn == Color::White { NUMBERS[WHITE_TO_MOVE] } else { 0 };
        let rest = turn ^ self.castling_number() ^ self.en_passant_number();
        self.board.occupied().iter().map(number).fold(rest, |key, number| key ^ number)
    }

    /// Plays a move, and gives the new Polyglot key from the old one. This is quicker than making it anew.
    ///
    /// ```
    /// let mut position = notation_core::Position::new();
    /// let key = position.polyglot_key();
    /// let key = position.play_move_with_key(position.legal_moves()[0], key)?;
    /// assert_eq!(key, position.polyglot_key());
    /// # Ok::<(), notation_core::MoveError>(())
    /// ```
    pub fn play_move_with_key(&mut self, candidate: Move, key: u64) -> Result<u64, MoveError> {
        self.confirm(candidate)?;
        Ok(self.apply_with_key(candidate, key))
    }

    #[inline]
    pub(crate) fn apply_with_key(&mut self, played: Move, mut key: u64) -> u64 {
        let changes_rights = self.castling & (played.origin().bit() | played.target().bit()) != 0
            || played.role() == Some(Role::King) && self.castling & self.side(self.turn) != 0;
        let is_plain = played.is_simple() && self.has_standard_rules() && !changes_rights;
        let Some(role) = played.role().filter(|_| is_plain) else {
            self.apply(played);
            return self.polyglot_key();
        };
        key ^= piece_number(self.turn, role, played.origin()) ^ piece_number(self.turn, role, played.target());
        key ^= played.captured().map_or(0, |captured| piece_number(!self.turn, captured, played.target()));
        key ^= self.en_passant_number();
        self.apply_standard(played);
        key ^ self.en_passant_number() ^ NUMBERS[WHITE_TO_MOVE]
    }

    fn castling_number(&self) -> u64 {
        let number = |rook: Square| {
            let color = if rook.rank() == Color::White.rank(0) { Color::White } else { Color::Black };
            NUMBERS[CASTLING + 2 * color as usize + CastlingSide::between(self.king(color), rook) as usize]
        };
        self.castling_rooks().iter().map(number).fold(0, |key, number| key ^ number)
    }

    #[inline]
    fn en_passant_number(&self) -> u64 {
        self.en_passant_captures().next().map_or(0, |capture| NUMBERS[EN_PASSANT + capture.target().file().index()])
    }
}
