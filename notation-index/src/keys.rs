//! The numbers by which positions are looked up.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;
use notation_core::__private::index::{PieceCounts, code_of, piece_counts};
use notation_core::{Color, Move, Position, Role};

/// How many bits a game's place in its segment takes.
pub const GAME_BITS: u32 = 19;

/// The bits of a hash that are left beside a game's place.
pub const HASH_MASK: u64 = u64::MAX << GAME_BITS;

/// The pawns and the material of a position. Only a pawn's move or a capture changes it, and it never comes back.
#[derive(Clone, Copy)]
pub struct Structure {
    pawns: [u64; 2],
    /// The number of each kind of man, at four bits each.
    pub material: u64,
}

/// Where the number of some men is in [`Structure::material`]. `role` counts from 0.
#[inline(always)]
const fn shift(color: usize, role: usize) -> usize {
    4 * (6 * color + role)
}

impl Structure {
    pub fn of(position: &Position) -> Structure {
        let board = position.board();
        let pawns = Color::ALL.map(|color| (board.by_role(Role::Pawn) & board.by_color(color)).bits());
        Structure { pawns, material: packed(piece_counts(position)) }
    }

    /// It lies within [`HASH_MASK`].
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        let mut hasher = FixedState::with_seed(1).build_hasher();
        [self.pawns[0], self.pawns[1], self.material].into_iter().for_each(|part| hasher.write_u64(part));
        hasher.finish() & HASH_MASK
    }

    /// Follows the move of a game's ply, counted from 0, and says whether it changed the structure.
    ///
    /// Which moves do is too hard to predict, so the usual ones take no branch.
    #[inline(always)]
    pub fn play(&mut self, played: Move, ply: usize) -> bool {
        let (us, them, code) = (ply % 2, 1 - ply % 2, code_of(played));
        let (from, to) = (1_u64 << (code & 63), 1_u64 << (code >> 6 & 63));
        let (is_pawn, captured) =
            (played.role() == Some(Role::Pawn), played.captured().map_or(0, |role| role as usize));
        self.pawns[us] ^= (from | to) * u64::from(is_pawn);
        self.pawns[them] &= !to;
        self.material -= u64::from(captured != 0) << shift(them, captured.saturating_sub(1));
        if let Some(role) = played.promotion() {
            self.pawns[us] ^= to;
            self.material = self.material + (1 << shift(us, role as usize - 1)) - (1 << shift(us, 0));
        } else if played.is_en_passant() {
            self.pawns[them] &= !(if us == 0 { to >> 8 } else { to << 8 });
        }
        is_pawn | (captured != 0)
    }
}

/// Appends the hash and the material of each structure that a game had, from the usual start.
pub fn append_structures(moves: &[Move], out: &mut Vec<(u64, u64)>) {
    let (mut structure, first) = (Structure::of(&Position::new()), out.len());
    let mut len = first + 1;
    out.resize(len + moves.len(), (structure.hash(), structure.material));
    for (ply, &played) in moves.iter().enumerate() {
        let has_changed = structure.play(played, ply);
        out[len] = (structure.hash(), structure.material);
        len += usize::from(has_changed);
    }
    out.truncate(len);
}

/// Numbers of men as a [`Structure::material`]. Nobody has more than 15 of a kind in standard chess.
pub fn packed(counts: PieceCounts) -> u64 {
    counts.as_flattened().iter().rev().fold(0, |material, &count| material << 4 | u64::from(count.min(15)))
}

/// Undoes [`packed`].
pub fn counts_of(material: u64) -> PieceCounts {
    [0, 1].map(|color| std::array::from_fn(|role| (material >> shift(color, role) & 15) as u32))
}

/// A position's hash, of which the first part lies within [`HASH_MASK`]. Together they have 93 bits.
#[inline]
pub fn position_hash(position: &Position) -> (u64, u64) {
    let key = position.key();
    (FixedState::with_seed(2).hash_one(key) & HASH_MASK, FixedState::with_seed(3).hash_one(key) >> 16)
}
