//! The rows of a score table.

use notation_core::collection::Score;

use crate::columns::Value;

/// The games that have one value.
#[derive(Clone, Debug)]
pub struct Group {
    pub value: Value,
    pub score: Score,
}

/// Whose results a table holds.
#[derive(Clone, Copy, Debug)]
pub enum Perspective {
    White,
    Player,
}

pub fn named_groups(ranked: Vec<(&str, Score)>, top: usize) -> Vec<Group> {
    ranked.into_iter().take(top).map(|(name, score)| Group { value: Value::Text(name.into()), score }).collect()
}
