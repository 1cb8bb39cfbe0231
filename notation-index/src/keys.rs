//! The numbers by which positions are looked up.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use notation_core::__private::index::{PieceCounts, piece_counts, play_code};
use notation_core::{Bitboard, Color, Move, Position, Role};

use crate::moves::Codes;

/// How many bits a game's place in its segment takes.
pub const GAME_BITS: u32 = 19;

/// The bits of a hash that are left beside a game's place.
pub const HASH_MASK: u64 = u64::MAX << GAME_BITS;

/// The pawns and the material of a position. Only a pawn's move or a capture changes it, and it never comes back.
#[derive(Clone, Copy)]
pub struct Structure {
    /// Within [`HASH_MASK`].
    pub hash: u64,
    /// The number of each kind of man, at four bits each.
    pub material: u64,
}

impl Structure {
    #[inline]
    pub fn of(position: &Position) -> Structure {
        let material = piece_counts(position).as_flattened().iter().fold(0, |key, &count| key << 4 | u64::from(count));
        Structure::with_material(position, material)
    }

    #[inline]
    fn with_material(position: &Position, material: u64) -> Structure {
        let pawns = position.board().by_role(Role::Pawn);
        let pawns = [pawns, pawns & position.board().by_color(Color::White)].map(Bitboard::bits);
        let hash = FixedState::with_seed(1).hash_one((pawns[0], pawns[1], material));
        Structure { hash: hash & HASH_MASK, material }
    }

    /// The structure after a move, if the move changed it.
    #[inline(always)]
    fn after(self, played: Move, position: &Position) -> Option<Structure> {
        if position.halfmove_clock() != 0 {
            return None;
        }
        let one = |color: Color, role: Role| 1 << (4 * (12 - 6 * color as u32 - role as u32));
        let (mover, mut material) = (!position.turn(), self.material);
        material -= played.captured().map_or(0, |role| one(!mover, role));
        if let Some(role) = played.promotion() {
            material = material + one(mover, role) - one(mover, Role::Pawn);
        }
        Some(Structure::with_material(position, material))
    }
}

/// Undoes [`Structure::material`].
pub fn counts_of(material: u64) -> PieceCounts {
    [0, 1].map(|color| std::array::from_fn(|role| (material >> (4 * (11 - 6 * color - role)) & 15) as u32))
}

/// A position's hash, of which the first part lies within [`HASH_MASK`]. Together they have 93 bits.
#[inline]
pub fn position_hash(position: &Position) -> (u64, u64) {
    let key = position.key();
    (FixedState::with_seed(2).hash_one(key) & HASH_MASK, FixedState::with_seed(3).hash_one(key) >> 16)
}

/// Visits each position of a game that has just been encoded: with its structure if that is new, and the next move.
#[inline(always)]
pub fn walk(moves: &[u8], mut visit: impl FnMut(&Position, Option<Structure>, Option<u16>)) {
    let (mut position, mut codes) = (Position::new(), Codes::new(moves));
    let mut structure = Structure::of(&position);
    let mut changed = Some(structure);
    loop {
        let next = codes.next();
        visit(&position, changed, next);
        let Some(played) = next.and_then(|code| play_code(&mut position, code)) else { return };
        changed = structure.after(played, &position);
        structure = changed.unwrap_or(structure);
    }
}
