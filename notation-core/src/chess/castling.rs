use super::bitboard::squares;
use super::{Bitboard, Board, Color, File, Move, Position, Rank, Role, Square};

/// The wing to which a king castles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastlingSide {
    /// `O-O`: the king lands on the g-file.
    Kingside,
    /// `O-O-O`: the king lands on the c-file.
    Queenside,
}

impl CastlingSide {
    pub(crate) const ALL: [CastlingSide; 2] = [CastlingSide::Kingside, CastlingSide::Queenside];

    pub(super) fn between(king: Square, rook: Square) -> CastlingSide {
        if rook > king { CastlingSide::Kingside } else { CastlingSide::Queenside }
    }

    pub(crate) fn king_to(self, rank: Rank) -> Square {
        Square::new(File([6, 2][self as usize]), rank)
    }

    pub(crate) fn rook_to(self, rank: Rank) -> Square {
        Square::new(File([5, 3][self as usize]), rank)
    }
}

/// The squares of one rank from `a` to `b`, both included.
fn stretch(a: Square, b: Square) -> u64 {
    a.bit().abs_diff(b.bit()) | a.bit() | b.bit()
}

impl Position {
    /// The rooks that may still castle.
    ///
    /// ```
    /// assert_eq!(notation_core::Position::new().castling_rooks().len(), 4);
    /// ```
    pub fn castling_rooks(&self) -> Bitboard {
        Bitboard(self.castling)
    }

    /// Whether a side still has the right to castle on a wing, whatever stands in the way now.
    pub fn has_castling_right(&self, color: Color, side: CastlingSide) -> bool {
        self.castling_rook(color, side).is_some()
    }

    /// The squares of the back rank on one side of the king; none if the king has left that rank.
    fn wing(&self, color: Color, side: CastlingSide) -> u64 {
        let back_rank = color.rank(0).bits();
        let king = self.set_of(color, Role::King) & back_rank;
        match side {
            _ if king == 0 => 0,
            CastlingSide::Kingside => back_rank & !(king | (king - 1)),
            CastlingSide::Queenside => back_rank & (king - 1),
        }
    }

    pub(super) fn castling_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        squares(self.castling & self.wing(color, side)).next()
    }

    /// The rook that `K` or `Q` means in X-FEN.
    pub(super) fn outermost_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        let mut rooks = squares(self.set_of(color, Role::Rook) & self.wing(color, side));
        if side == CastlingSide::Kingside { rooks.next_back() } else { rooks.next() }
    }

    /// The rook that `K` or `Q` means in standard chess, if it and its king are at home.
    pub(super) fn corner_rook(&self, color: Color, side: CastlingSide) -> Option<Square> {
        let corner = File([7, 0][side as usize]);
        self.outermost_rook(color, side).filter(|rook| rook.file() == corner && self.king(color).file() == File(4))
    }

    /// The rook that a file letter means in Shredder-FEN.
    pub(super) fn rook_on_file(&self, color: Color, file: File) -> Option<Square> {
        let wings = self.wing(color, CastlingSide::Kingside) | self.wing(color, CastlingSide::Queenside);
        squares(self.set_of(color, Role::Rook) & wings & file.bits()).next()
    }

    /// Whether both back ranks hold a full set of pieces, in an order other than the standard one.
    pub(super) fn has_shuffled_back_rank(&self) -> bool {
        const STANDARD: Board = Board::new();
        let at_home = |board: &Board, color: Color, role: Role| {
            board.roles[role as usize] & board.colors[color as usize] & color.rank(0).bits()
        };
        let all = |same: fn(u64, u64) -> bool| {
            let fits = |color, role| same(at_home(&self.board, color, role), at_home(&STANDARD, color, role));
            Color::ALL.into_iter().all(|color| Role::ALL[1..].iter().all(|&role| fits(color, role)))
        };
        Color::ALL.into_iter().all(|color| color.rank(0).bits() & !self.side(color) == 0)
            && !all(|ours, standard| ours == standard)
            && all(|ours, standard| ours.count_ones() == standard.count_ones())
    }

    /// Castling for the side to move, or the reason why it is illegal.
    pub(super) fn castle(&self, side: CastlingSide) -> Result<Move, &'static str> {
        let rook = self.castling_rook(self.turn, side).ok_or("the right to castle on that side is gone")?;
        self.castle_with(self.king(self.turn), rook, side)
    }

    #[inline]
    pub(super) fn castle_with(&self, king: Square, rook: Square, side: CastlingSide) -> Result<Move, &'static str> {
        let (king_to, rook_to) = (side.king_to(king.rank()), side.rook_to(king.rank()));
        let others = self.occupied() ^ king.bit() ^ rook.bit();
        if others & (stretch(king, king_to) | stretch(rook, rook_to)) != 0 {
            return Err("a piece is in the way");
        }
        let attacked = |square, occupied| self.king_attackers(square, !self.turn, occupied) != 0;
        // In Chess960 the rook may have been shielding the king's new square, and in Atomic it may shield it afterwards.
        let left_behind = stretch(king, king_to) & !king_to.bit() | king.bit();
        if squares(left_behind).any(|square| attacked(square, others | rook.bit()))
            || attacked(king_to, others | rook_to.bit())
        {
            return Err("the king may not castle out of, through or into check");
        }
        Ok(Move::new_castling(king, rook))
    }
}
