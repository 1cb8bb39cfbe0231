use std::hash::{Hash, Hasher};

use super::{Color, Position, Variant};

/// A position without its move counters, for finding transpositions.
///
/// It holds the pieces, the side to move, the castling rights, and the en-passant square only if
/// a capture there is legal. In a variant it also holds the rules, the pockets, the promoted pieces
/// and the checks given. It is exact: different positions never share a key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PositionKey {
    /// Three bitboards spell each square's role number; the fourth marks White's pieces.
    pieces: [u64; 4],
    /// The castling rooks and the en-passant square, which never share a rank.
    rights: u64,
    turn: Color,
    rules: Variant,
    promoted: u64,
    pockets: [[u8; 5]; 2],
    checks: [u8; 2],
}

impl PositionKey {
    /// Whether the pieces, the turn and the rights are the same, whatever the variants.
    #[inline]
    pub(crate) fn has_same_board(&self, other: &PositionKey) -> bool {
        (self.pieces, self.rights, self.turn) == (other.pieces, other.rights, other.turn)
    }
}

impl Hash for PositionKey {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.pieces, self.rights, self.turn).hash(state);
        if self.rules != Variant::Standard {
            (self.rules, self.promoted, self.pockets, self.checks).hash(state);
        }
    }
}

impl Position {
    /// What this position shares with the same position reached by another move order.
    #[inline]
    pub fn key(&self) -> PositionKey {
        let [_, pawns, knights, bishops, rooks, queens, kings, _] = self.board.roles;
        PositionKey {
            pieces: [pawns | bishops | queens, knights | bishops | kings, rooks | queens | kings, self.board.colors[0]],
            rights: self.castling | self.legal_en_passant().map_or(0, |square| square.bit()),
            turn: self.turn,
            rules: self.rules,
            promoted: self.promoted,
            pockets: self.pockets,
            checks: self.checks,
        }
    }
}
