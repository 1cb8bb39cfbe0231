//! The rows of a score table.

use notation_core::collection::Score;
use notation_core::{Color, Outcome};

use crate::columns::Value;

/// The games that have one value. By several columns, that is a list of their values.
#[derive(Clone, Debug)]
pub struct Group {
    pub value: Value,
    /// From the table's perspective.
    pub score: Score,
    /// White's score in the same games, which counts only for [`Perspective::Selected`].
    pub white_score: Score,
}

/// Whose results a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Perspective {
    White,
    /// The player that each row names.
    Player,
    /// The player whose games were selected.
    Selected,
}

impl Group {
    pub fn new(value: Value) -> Group {
        Group { value, score: Score::new(), white_score: Score::new() }
    }

    pub fn named(name: &str) -> Group {
        Group::new(Value::Text(name.into()))
    }

    pub fn add(&mut self, outcome: Outcome, color: Color) {
        self.score.add(outcome, color);
        self.white_score.add(outcome, Color::White);
    }

    /// The value of each of so many columns.
    pub fn values(&self, columns: usize) -> &[Value] {
        match &self.value {
            Value::List(values) if columns > 1 => values,
            value => std::slice::from_ref(value),
        }
    }
}

pub fn named_groups(ranked: Vec<(&str, Score)>, top: usize) -> Vec<Group> {
    ranked.into_iter().take(top).map(|(name, score)| Group { score, ..Group::named(name) }).collect()
}
