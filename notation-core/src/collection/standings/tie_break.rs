//! Puts players with equal points in order.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::standing::{RoundResult, Standing};
use crate::text::ParseError;

/// A way to rank players with equal points. It parses from and prints as a name like `sonneborn_berger`.
///
/// Unless all play all, a bye or forfeit counts as a game against somebody with the player's own points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "&'static str")]
#[non_exhaustive]
pub enum TieBreak {
    /// The sum of each opponent's points, times the score in that game.
    SonnebornBerger,
    /// The sum of the opponents' points.
    Buchholz,
    /// Buchholz without the lowest opponent. A round with no result is the lowest.
    BuchholzCut1,
    /// The points from games among the tied players, if each has played all the others.
    DirectEncounter,
    /// The games won at the board.
    Wins,
}

impl TieBreak {
    /// Every tie-break.
    pub const ALL: &[TieBreak] =
        &[Self::SonnebornBerger, Self::Buchholz, Self::BuchholzCut1, Self::DirectEncounter, Self::Wins];

    /// For each of the tied players, a number of which more is better.
    fn values(self, tied: &[usize], players: &[Standing]) -> Vec<f64> {
        let each = |value: fn(&Standing) -> f64| tied.iter().map(|&index| value(&players[index])).collect();
        match self {
            TieBreak::SonnebornBerger => each(Standing::sonneborn_berger),
            TieBreak::Buchholz => each(Standing::buchholz),
            TieBreak::BuchholzCut1 => each(Standing::buchholz_cut_1),
            TieBreak::Wins => each(|player| player.wins.into()),
            TieBreak::DirectEncounter => direct_encounter(tied, players).unwrap_or_else(|| each(|_| 0.0)),
        }
    }
}

fn direct_encounter(tied: &[usize], players: &[Standing]) -> Option<Vec<f64>> {
    let group: HashSet<_> = tied.iter().copied().collect();
    let points = |&index: &usize| {
        let results = players[index].results.iter().filter_map(|result| result.opponent.zip(result.points));
        let (met, points): (HashSet<_>, Vec<_>) = results.filter(|(opponent, _)| group.contains(opponent)).unzip();
        (met.len() + 1 == tied.len()).then(|| points.iter().sum())
    };
    tied.iter().map(points).collect()
}

impl From<TieBreak> for &'static str {
    fn from(tie_break: TieBreak) -> &'static str {
        match tie_break {
            TieBreak::SonnebornBerger => "sonneborn_berger",
            TieBreak::Buchholz => "buchholz",
            TieBreak::BuchholzCut1 => "buchholz_cut_1",
            TieBreak::DirectEncounter => "direct_encounter",
            TieBreak::Wins => "wins",
        }
    }
}

impl fmt::Display for TieBreak {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad((*self).into())
    }
}

impl FromStr for TieBreak {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<TieBreak, ParseError> {
        let name = text.trim().to_ascii_lowercase().replace('-', "_");
        TieBreak::ALL.iter().copied().find(|known| known.to_string() == name).ok_or_else(|| {
            let names: Vec<_> = TieBreak::ALL.iter().map(TieBreak::to_string).collect();
            ParseError::new(text, "a tie-break", &format!("choose from {}", names.join(", ")))
        })
    }
}

/// Works out the tie-breaks that depend on the opponents' points.
pub(super) fn add_tie_breaks(players: &mut [Standing], is_all_play_all: bool) {
    let points: Vec<_> = players.iter().map(Standing::points).collect();
    let finished = |player: &Standing| player.results.iter().filter(|result| result.points.is_some()).count();
    let most_games = players.iter().map(finished).max().unwrap_or(0);
    for player in players {
        let opponent_points = |result: &RoundResult| match result.is_played() || is_all_play_all {
            true => result.opponent.map(|opponent| points[opponent]),
            false => Some(player.points),
        };
        let games: Vec<_> =
            player.results.iter().filter_map(|result| result.points.zip(opponent_points(result))).collect();
        let lowest = games.iter().map(|&(_, theirs)| theirs).reduce(f64::min).filter(|_| games.len() == most_games);
        // An empty `sum` of floats is -0.0, which would print with its sign.
        player.sonneborn_berger = games.iter().fold(0.0, |sum, (score, theirs)| sum + score * theirs);
        player.buchholz = games.iter().fold(0.0, |sum, (_, theirs)| sum + theirs);
        player.buchholz_cut_1 = player.buchholz - lowest.unwrap_or(0.0);
    }
}

/// Puts the players in order and gives each a rank. Those who share one are in order of name.
pub(super) fn rank(mut players: Vec<Standing>, tie_breaks: &[TieBreak]) -> Vec<Standing> {
    let mut all: Vec<_> = (0..players.len()).collect();
    all.sort_by_key(|&index| (&players[index].player, players[index].fide_id));
    let mut groups = divide(&all, all.iter().map(|&index| players[index].points).collect());
    for tie_break in tie_breaks {
        groups = groups.iter().flat_map(|tied| divide(tied, tie_break.values(tied, &players))).collect();
    }
    let (mut places, mut ranked) = (vec![0; players.len()], Vec::new());
    for tied in groups {
        let rank = ranked.len() + 1;
        for index in tied {
            (places[index], players[index].rank) = (ranked.len(), rank);
            ranked.push(std::mem::take(&mut players[index]));
        }
    }
    for result in ranked.iter_mut().flat_map(|player| &mut player.results) {
        result.opponent = result.opponent.map(|opponent| places[opponent]);
    }
    ranked
}

/// Groups of equal value, from the highest down. The values are quarters, so they compare exactly.
fn divide(players: &[usize], values: Vec<f64>) -> Vec<Vec<usize>> {
    let mut valued: Vec<_> = values.into_iter().zip(players.iter().copied()).collect();
    valued.sort_by(|one, other| other.0.total_cmp(&one.0));
    valued.chunk_by(|one, other| one.0 == other.0).map(|tied| tied.iter().map(|&(_, index)| index).collect()).collect()
}
