//! Puts players with equal points in order.

use std::str::FromStr;

use serde::Serialize;

use super::direct_encounter::direct_encounter;
use super::standing::Standing;
use crate::text::ParseError;

crate::text::named_enum! {
    name:
    /// A way to rank players with equal points. It parses from and prints as a name like `sonneborn_berger`.
    ///
    /// Byes, forfeits and withdrawals count as FIDE's handbook says (C.07, articles 15 and 16).
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
    #[serde(rename_all = "snake_case")]
    #[non_exhaustive]
    pub enum TieBreak {
        /// The sum of each opponent's points, times the score in that game.
        SonnebornBerger = "sonneborn_berger",
        /// The sum of the opponents' points.
        Buchholz = "buchholz",
        /// Buchholz without the lowest round that the player chose not to play, or else without the lowest opponent.
        #[serde(rename = "buchholz_cut_1")]
        BuchholzCut1 =  "buchholz_cut_1",
        /// The points from games among the tied players, as far as no missing game could change the order.
        DirectEncounter = "direct_encounter",
        /// The games won at the board, which FIDE calls WON.
        Wins = "wins",
    }
}

impl TieBreak {
    /// Divides tied players into groups, from the best down.
    fn divide(self, tied: &[usize], players: &[Standing], is_all_play_all: bool) -> Vec<Vec<usize>> {
        let value = match self {
            TieBreak::SonnebornBerger => Standing::sonneborn_berger,
            TieBreak::Buchholz => Standing::buchholz,
            TieBreak::BuchholzCut1 => Standing::buchholz_cut_1,
            TieBreak::Wins => |player: &Standing| player.wins.into(),
            TieBreak::DirectEncounter => return direct_encounter(tied, players, is_all_play_all),
        };
        divide_by(value, tied, players)
    }
}

impl FromStr for TieBreak {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<TieBreak, ParseError> {
        let name = text.trim().to_ascii_lowercase().replace('-', "_");
        TieBreak::ALL.iter().copied().find(|known| known.name() == name).ok_or_else(|| {
            let names: Vec<_> = TieBreak::ALL.iter().map(TieBreak::to_string).collect();
            ParseError::new(text, "a tie-break", &format!("choose from {}", names.join(", ")))
        })
    }
}

/// Puts the players in order and gives each a rank. Those who share one are in order of name.
pub(super) fn rank(mut players: Vec<Standing>, tie_breaks: &[TieBreak], is_all_play_all: bool) -> Vec<Standing> {
    let mut groups = divide_by(Standing::points, &Vec::from_iter(0..players.len()), &players);
    for tie_break in tie_breaks {
        groups = groups.iter().flat_map(|tied| tie_break.divide(tied, &players, is_all_play_all)).collect();
    }
    for tied in &mut groups {
        tied.sort_by_key(|&index| (&players[index].player, players[index].fide_id));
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
fn divide_by(value: fn(&Standing) -> f64, tied: &[usize], players: &[Standing]) -> Vec<Vec<usize>> {
    let (mut tied, value) = (tied.to_vec(), |&index: &usize| value(&players[index]));
    tied.sort_by(|one, other| value(other).total_cmp(&value(one)));
    tied.chunk_by(|one, other| value(one) == value(other)).map(<[usize]>::to_vec).collect()
}
