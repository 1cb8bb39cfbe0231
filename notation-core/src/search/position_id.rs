//! A short name for a position, for tables that hold millions of them.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use crate::chess::Position;

/// A hash of a position's key. With 112 bits, two of a trillion positions share one with a chance below 1 in 10^10.
///
/// The last 16 bits are zero, which leaves room for a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PositionId(pub u64, pub u64);

impl PositionId {
    #[inline]
    pub fn of(position: &Position) -> PositionId {
        let key = position.key();
        let hash = |seed| FixedState::with_seed(seed).hash_one(key);
        PositionId(hash(0x9e37_79b9_7f4a_7c15), hash(0xd1b5_4a32_d192_ed03) & !0xffff)
    }
}
