use super::{Color, Position};

/// A position without its move counters, for finding transpositions.
///
/// It holds the pieces, the side to move, the castling rights, and the en-passant square only if
/// a capture there is legal. It is exact: different positions never share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PositionKey {
    /// Three bitboards spell each square's role number; the fourth marks White's pieces.
    pieces: [u64; 4],
    /// The castling rooks and the en-passant square, which never share a rank.
    rights: u64,
    turn: Color,
}

impl Position {
    /// What this position shares with the same position reached by another move order.
    #[inline]
    pub fn key(&self) -> PositionKey {
        let [_, pawns, knights, bishops, rooks, queens, kings, _] = self.roles;
        PositionKey {
            pieces: [pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings, self.colors[0]],
            rights: self.castling | self.legal_en_passant().map_or(0, |square| square.bit()),
            turn: self.turn,
        }
    }
}
