//! The kinds of row.

/// What a row stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Per {
    /// A game.
    #[default]
    Game,
    /// A move of a game's main line. The columns of its game are repeated beside it.
    Move,
    /// One side of a game: each side, or only that of a selected player. The columns of the game are beside it.
    Player,
}

impl Per {
    /// `game`, `move` or `player`.
    pub const fn name(self) -> &'static str {
        match self {
            Per::Game => "game",
            Per::Move => "move",
            Per::Player => "player",
        }
    }
}
