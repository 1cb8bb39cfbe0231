//! Arithmetic on masks, in which bit `n` stands for byte `n` of a block.

/// The bits below the lowest one of `mask`; all, if it has none.
#[inline(always)]
pub(crate) fn below_lowest(mask: u64) -> u64 {
    !mask & mask.wrapping_sub(1)
}

/// The last bytes of a text, filled up with spaces.
#[inline(always)]
pub(crate) fn padded<const N: usize>(rest: &[u8]) -> [u8; N] {
    let mut bytes = [b' '; N];
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}

/// Follows `{}` comments from block to block.
#[derive(Clone, Copy, Default)]
pub(crate) struct Braces {
    /// 1 if the last block ended inside a comment, else 0.
    is_open: u64,
}

impl Braces {
    #[inline(always)]
    pub fn new(is_open: bool) -> Braces {
        Braces { is_open: is_open.into() }
    }

    /// Whether all of the next block, which has these `}`, is inside a comment.
    #[inline(always)]
    pub fn hide_block(self, closes: u64) -> bool {
        // One branch: on short comments, either test alone would be a coin toss.
        closes | self.is_open ^ 1 == 0
    }

    /// The comments, from after their `{` up to and including their `}`.
    #[inline(always)]
    pub fn inside(&mut self, opens: u64, closes: u64) -> u64 {
        // These are the borrows of the subtraction: a `{` starts one, and a `}` ends it.
        let inside = closes.wrapping_sub(opens).wrapping_sub(self.is_open) ^ opens ^ closes;
        self.is_open = (opens | inside & !closes) >> 63;
        inside
    }
}
