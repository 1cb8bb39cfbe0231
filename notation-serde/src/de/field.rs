//! One name of a user's struct, and where its value comes from.

use crate::fields::Computed;

/// Where a field's value is in the current game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueSource {
    Missing,
    Tag(usize),
    /// The result at the end of the moves.
    Terminator,
    Computed(Computed),
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: &'static str,
    pub source: ValueSource,
    /// Its index in the tag selector, or else what it is computed from.
    pub origin: Result<usize, Computed>,
    pub is_result: bool,
    pub is_fen: bool,
    /// The struct's own name for it, once it is known to have aliases.
    pub primary_name: Option<&'static str>,
}
