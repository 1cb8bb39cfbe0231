//! Tells when a game can no longer come to any of a set of positions.

use super::prerequisites::home_pawns;
use crate::chess::Position;

/// By set of unmoved pawns, the fewest men of a position that could still follow under standard rules.
#[derive(Clone)]
pub(super) struct Reach(Vec<u8>);

impl Reach {
    pub fn new() -> Reach {
        Reach(vec![u8::MAX; 1 << 16])
    }

    pub fn insert(&mut self, position: &Position) {
        let fewest = &mut self.0[unmoved_pawns(position)];
        *fewest = men(position).min(*fewest);
    }

    /// Copies each entry to the sets with more unmoved pawns, from which its positions can still be reached. Call it
    /// after the last `insert`.
    pub fn finish(&mut self) {
        for pawn in (0..16).map(|index| 1 << index) {
            for block in self.0.chunks_exact_mut(2 * pawn) {
                let (moved, at_home) = block.split_at_mut(pawn);
                at_home.iter_mut().zip(moved).for_each(|(at_home, moved)| *at_home = (*moved).min(*at_home));
            }
        }
    }

    /// Whether one of the positions may be this one, or lie ahead of it.
    #[inline]
    pub fn is_open_from(&self, position: &Position) -> bool {
        men(position) >= self.0[unmoved_pawns(position)]
    }
}

fn men(position: &Position) -> u8 {
    position.occupied().count_ones() as u8
}

/// A bit for each of the sixteen pawns that is still at home.
fn unmoved_pawns(position: &Position) -> usize {
    let ranks = home_pawns(position).to_le_bytes();
    u16::from_le_bytes([ranks[1], ranks[6]]).into()
}
