//! One name of a user's struct, and where its value comes from.

use std::ops::Range;

use crate::fields::Computed;

/// Where a field's value is in the current game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ValueSource {
    Missing,
    Tag(usize),
    /// The result at the end of the moves.
    Terminator,
    Computed(Computed),
    /// The field's own tag is missing, but it is or may be a struct of other tags.
    Nested,
}

/// What a field's type has turned out to be. serde tells it only when the field is given a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Unknown,
    Single,
    /// A struct, whose fields are the group with this index.
    Struct(usize),
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: &'static str,
    pub source: ValueSource,
    /// Its index in the tag selector, or else what it is computed from.
    pub origin: Result<usize, Computed>,
    pub is_result: bool,
    pub is_fen: bool,
    pub is_rating: bool,
    pub shape: Shape,
    /// Whether the struct has refused a game for the lack of it.
    pub is_required: bool,
    /// The index of the group that it is in.
    pub group: usize,
    /// The struct's own name for it, once it is known to have aliases.
    pub primary_name: Option<&'static str>,
}

/// The fields of the game's struct, or of one nested in it.
#[derive(Clone)]
pub(super) struct Group {
    pub fields: Range<usize>,
    /// The names of the fields that lead to it.
    pub path: Vec<&'static str>,
}
