//! The two sides of a game, while their columns are asked for.

use notation_core::{Accuracy, Color};

/// What a game's row knows of its two sides.
pub struct Sides {
    /// The side that the columns of players are about.
    pub current: Color,
    /// By colour, whether the side gets a row.
    pub picked: [bool; 2],
    pub(super) accuracies: Option<[Option<Accuracy>; 2]>,
}

impl Sides {
    pub const BOTH: Sides = Sides { current: Color::White, picked: [true; 2], accuracies: None };
}
