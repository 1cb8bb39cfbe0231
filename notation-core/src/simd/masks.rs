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
    is_open: bool,
}

impl Braces {
    /// Whether the last block ended inside a comment.
    #[inline(always)]
    pub fn is_open(self) -> bool {
        self.is_open
    }

    /// The comments with their braces, and the stray braces: a `{` inside a comment or a `}` outside.
    /// Both are exact up to the first stray brace.
    #[inline(always)]
    pub fn comments(&mut self, opens: u64, closes: u64) -> (u64, u64) {
        // If the braces take turns, each borrow runs from a `{` to its `}`.
        let inside = closes.wrapping_sub(opens).wrapping_sub(u64::from(self.is_open));
        let was_inside = inside << 1 | u64::from(self.is_open);
        self.is_open = inside >> 63 != 0;
        (inside | closes, opens & was_inside | closes & !was_inside)
    }
}
