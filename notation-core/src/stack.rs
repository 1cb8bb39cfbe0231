//! Room on the stack for recursion over nested variations.

/// Runs one level of such a recursion.
///
/// The deepest game fits the stack of a Rust thread. A host's threads can be far smaller, as Python's are with musl,
/// so the feature `grow-stack` moves the work to a new stack when little is left.
#[inline(always)]
pub(crate) fn descend<T>(level: impl FnOnce() -> T) -> T {
    #[cfg(feature = "grow-stack")]
    return stacker::maybe_grow(64 << 10, 1 << 20, level);
    #[cfg(not(feature = "grow-stack"))]
    level()
}
