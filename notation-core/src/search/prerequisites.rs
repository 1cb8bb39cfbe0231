//! The material and unmoved pawns that a target needs. A search stops once they are gone.

use crate::chess::{Color, Move, Position, Role, Variant};

/// The second rank for White, the seventh for Black.
pub(super) const PAWN_HOMES: [u64; 2] = [0xff << 8, 0xff << 48];

/// The least that a position must have for a target to lie ahead of it.
#[derive(Clone, Debug, Default)]
pub(super) struct Prerequisites {
    /// By colour, in the order of [`Role::ALL`].
    pub(super) counts: [[u32; 6]; 2],
    /// Pawns that must not have moved yet.
    pub(super) home_pawns: u64,
}

impl Prerequisites {
    pub(super) fn of(target: &Position) -> Prerequisites {
        let counts = Color::ALL.map(|color| Role::ALL.map(|role| target.set_of(color, role).count_ones()));
        Prerequisites { counts, home_pawns: home_pawns(target) }
    }

    #[inline]
    pub(super) fn are_met_by(&self, position: &Position) -> bool {
        // Captured pieces return in Crazyhouse, and in Horde pawns step up to their second rank.
        matches!(position.variant(), Variant::Crazyhouse | Variant::Horde) || self.are_on(position)
    }

    #[inline]
    fn are_on(&self, position: &Position) -> bool {
        self.home_pawns & !home_pawns(position) == 0
            && Color::ALL.into_iter().zip(&self.counts).all(|(color, counts)| {
                let has = |role| position.set_of(color, role).count_ones();
                // Each missing piece costs a pawn, which may still promote.
                let missing: u32 = (1..5).map(|index| counts[index].saturating_sub(has(Role::ALL[index]))).sum();
                has(Role::Pawn) >= counts[0] + missing
            })
    }
}

#[inline]
pub(super) fn home_pawns(position: &Position) -> u64 {
    (position.set_of(Color::White, Role::Pawn) & PAWN_HOMES[0])
        | (position.set_of(Color::Black, Role::Pawn) & PAWN_HOMES[1])
}

/// Whether a move can change the material or the pawns; `None` stands for the start of a game.
#[inline]
pub(super) fn is_irreversible(played: Option<Move>) -> bool {
    played.is_none_or(|played| played.role() == Some(Role::Pawn) || played.captured().is_some() || played.is_drop())
}
