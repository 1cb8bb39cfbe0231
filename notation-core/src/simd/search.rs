//! Finds bytes that lie a few blocks apart.
//!
//! A search that stops at each would be mispredicted every time. So all blocks of a stretch are tested first, with no
//! branch on what they hold, and the processor can then work on several finds side by side.

use std::num::NonZero;

use super::{Block, Flags, Simd};

/// How many blocks make a stretch.
pub(crate) const STRETCH: usize = 64;

/// The indices of the blocks of a stretch in which `test` finds anything.
#[inline(always)]
pub(crate) fn blocks_with<S: Simd>(
    simd: S,
    blocks: &[[u8; 64]],
    test: impl Fn(S::Block) -> <S::Block as Block>::Flags,
) -> impl Iterator<Item = usize> {
    // Appending to a list would take twice as long as a flag for each.
    let mut flags = [0; STRETCH];
    for (flag, block) in flags.iter_mut().zip(blocks) {
        *flag = test(simd.load(block)).any().into();
    }
    let mut found = simd.load(&flags).equal(1).kept_bits();
    std::iter::from_fn(move || {
        let index = NonZero::new(found)?.trailing_zeros() as usize;
        found &= found - 1;
        Some(index)
    })
}

/// How far `bytes` starts into a line of the processor's cache. Blocks that are such lines load quicker.
#[inline(always)]
pub(crate) fn misalignment(bytes: &[u8]) -> usize {
    bytes.as_ptr().addr() % 64
}
