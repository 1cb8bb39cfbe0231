//! The hashes by which games are compared. They are never 0, which stands for an unknown value.

use std::hash::{BuildHasher, Hash};

#[inline]
pub(super) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::with_seed(0).hash_one(value).max(1)
}

/// Enough for values that are compared only between games with the same players and moves.
#[inline]
pub(super) fn short_hash(value: impl Hash) -> u32 {
    (hash(value) as u32).max(1)
}
