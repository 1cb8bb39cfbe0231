//! One player's row of the standings.

use serde::Serialize;

use super::performance::performance;
use crate::chess::Color;

/// A player's place in a [`Tournament`](super::Tournament). It serializes with the names of its methods.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Standing {
    pub(super) rank: usize,
    pub(super) player: String,
    pub(super) fide_id: Option<u32>,
    pub(super) rating: Option<u32>,
    pub(super) team: Option<String>,
    pub(super) points: f64,
    games: u32,
    pub(super) wins: u32,
    draws: u32,
    losses: u32,
    unplayed: u32,
    unfinished: u32,
    pub(super) sonneborn_berger: f64,
    pub(super) buchholz: f64,
    pub(super) buchholz_cut_1: f64,
    performance: Option<i32>,
    rated_games: u32,
    pub(super) results: Vec<RoundResult>,
}

/// A game, forfeit or bye, from one player's side: a cell of the crosstable.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RoundResult {
    pub(super) round: Option<u32>,
    pub(super) opponent: Option<usize>,
    pub(super) color: Option<Color>,
    pub(super) points: Option<f64>,
    pub(super) forfeit: bool,
    pub(super) bye: bool,
    /// As this game gives it.
    #[serde(skip)]
    pub(super) opponent_rating: Option<u32>,
}

impl Standing {
    pub(super) fn new(player: &str, fide_id: Option<u32>) -> Standing {
        Standing { player: player.into(), fide_id, ..Standing::default() }
    }

    /// Adds up the results. `ratings` has each player's, for the games that lack it.
    pub(super) fn count(&mut self, ratings: &[Option<u32>]) {
        self.results.sort_by_key(|result| result.round.unwrap_or(u32::MAX));
        let mut rated = Vec::new();
        for result in &self.results {
            self.points += result.points.unwrap_or(0.0);
            let half_points = result.points.map(|points| (2.0 * points) as u8);
            *match half_points {
                None => &mut self.unfinished,
                Some(_) if !result.is_played() => &mut self.unplayed,
                Some(2) => &mut self.wins,
                Some(1) => &mut self.draws,
                Some(_) => &mut self.losses,
            } += 1;
            let rating = result.opponent_rating.or_else(|| ratings[result.opponent?]);
            rated.extend(half_points.zip(rating).filter(|_| result.is_played()));
        }
        self.games = self.wins + self.draws + self.losses;
        (self.performance, self.rated_games) = (performance(&rated), rated.len() as u32);
    }

    /// The place, from 1. Players whom no tie-break separates share one.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The name, which may hold any character.
    pub fn player(&self) -> &str {
        &self.player
    }

    /// The number with FIDE.
    pub fn fide_id(&self) -> Option<u32> {
        self.fide_id
    }

    /// The first rating that the player has in the event.
    pub fn rating(&self) -> Option<u32> {
        self.rating
    }

    /// The first team that the player has in the event.
    pub fn team(&self) -> Option<&str> {
        self.team.as_deref()
    }

    /// One for a win and a half for a draw, with forfeits and byes.
    pub fn points(&self) -> f64 {
        self.points
    }

    /// The games that were played to a result: wins, draws and losses.
    pub fn games(&self) -> u32 {
        self.games
    }

    /// Games won at the board.
    pub fn wins(&self) -> u32 {
        self.wins
    }

    /// Games drawn at the board.
    pub fn draws(&self) -> u32 {
        self.draws
    }

    /// Games lost at the board.
    pub fn losses(&self) -> u32 {
        self.losses
    }

    /// Forfeits, won or lost, and byes.
    pub fn unplayed(&self) -> u32 {
        self.unplayed
    }

    /// Games with no result.
    pub fn unfinished(&self) -> u32 {
        self.unfinished
    }

    /// See [`TieBreak::SonnebornBerger`](super::TieBreak::SonnebornBerger).
    pub fn sonneborn_berger(&self) -> f64 {
        self.sonneborn_berger
    }

    /// See [`TieBreak::Buchholz`](super::TieBreak::Buchholz).
    pub fn buchholz(&self) -> f64 {
        self.buchholz
    }

    /// See [`TieBreak::BuchholzCut1`](super::TieBreak::BuchholzCut1).
    pub fn buchholz_cut_1(&self) -> f64 {
        self.buchholz_cut_1
    }

    /// The average rating of the rated opponents, plus FIDE's difference for the score against them.
    pub fn performance(&self) -> Option<i32> {
        self.performance
    }

    /// How many games were played against a rated opponent, and so count for the performance.
    pub fn rated_games(&self) -> u32 {
        self.rated_games
    }

    /// Each game, forfeit and bye, in order of round.
    pub fn results(&self) -> &[RoundResult] {
        &self.results
    }
}

impl RoundResult {
    pub(super) fn is_played(&self) -> bool {
        !self.forfeit && !self.bye
    }

    /// The first number of the Round tag.
    pub fn round(&self) -> Option<u32> {
        self.round
    }

    /// The opponent's index in [`Tournament::players`](super::Tournament::players), unless unknown or a bye.
    pub fn opponent(&self) -> Option<usize> {
        self.opponent
    }

    /// The player's colour; a bye has none.
    pub fn color(&self) -> Option<Color> {
        self.color
    }

    /// What the player scored; `None` if there is no result.
    pub fn points(&self) -> Option<f64> {
        self.points
    }

    /// Whether a player did not come.
    pub fn is_forfeit(&self) -> bool {
        self.forfeit
    }
}
