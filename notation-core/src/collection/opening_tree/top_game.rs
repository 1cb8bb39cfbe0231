//! The games that a tree lists beside its counts.

use serde::Serialize;

use crate::chess::Uci;
use crate::values::{Date, Outcome};

/// A game that had a tree's position.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopGame {
    /// Its number in its file.
    pub game: u64,
    /// The name of its file.
    pub file: String,
    /// The place of that file among the sources of the scan.
    #[serde(skip)]
    pub source: usize,
    /// White's name.
    pub white: Option<String>,
    /// Black's name.
    pub black: Option<String>,
    /// White's rating.
    pub white_elo: Option<u32>,
    /// Black's rating.
    pub black_elo: Option<u32>,
    /// Its result.
    pub result: Outcome,
    /// Its date.
    pub date: Option<Date>,
    /// Its tournament or match.
    pub event: Option<String>,
    /// The move that it played in the position; `None` if it ended there.
    pub uci: Option<Uci>,
}

/// The highest-rated games, and a game for each move.
#[derive(Clone)]
pub(super) struct TopGames {
    pub best: Vec<TopGame>,
    pub of_moves: Vec<TopGame>,
}
