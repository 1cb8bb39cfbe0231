//! The games that a tree lists beside its counts.

use serde::Serialize;

use super::tree::{OpeningTree, TreeMove};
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
    best: Vec<TopGame>,
    of_moves: Vec<TopGame>,
}

impl OpeningTree {
    /// The [top games](super::TreeOptions::top_games), by the sum of their ratings and then in the order of the input.
    /// `None` if none were asked for.
    pub fn top_games(&self) -> Option<&[TopGame]> {
        self.top_games.as_ref().map(|games| &*games.best)
    }

    /// `of_moves` has a game for each move that was played in the tree's position.
    #[doc(hidden)]
    pub fn set_top_games(&mut self, best: Vec<TopGame>, of_moves: Vec<TopGame>) {
        self.top_games = Some(TopGames { best, of_moves });
    }

    /// The game that played one of the tree's first moves, if only one did and top games were asked for.
    pub fn only_game(&self, played: &TreeMove<'_>) -> Option<&TopGame> {
        let games = self.top_games.as_ref().filter(|_| played.ply() == 1 && played.tally().games() == 1)?;
        games.of_moves.iter().find(|game| game.uci == Some(played.uci()))
    }
}
