//! Ranks tied players by their games against each other, as FIDE's handbook says (C.07, article 6).

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::standing::Standing;

/// The units of a win. An average of up to 16 games is a whole number of them, so that equal scores compare equal.
const WIN: u64 = 2 * 720_720;

/// A player's row in the table of the tied players alone.
struct Row {
    player: usize,
    score: u64,
    /// The score if the player had also beaten every tied player whom they did not meet.
    best_score: u64,
}

/// Divides tied players into groups, from the best down. The rule is applied again to each group that it leaves tied.
pub(super) fn direct_encounter(tied: &[usize], players: &[Standing], is_all_play_all: bool) -> Vec<Vec<usize>> {
    let (mut pending, mut settled) = (vec![tied.to_vec()], Vec::new());
    while let Some(tied) = pending.pop() {
        match divide(rows(&tied, players, is_all_play_all)) {
            groups if groups.len() > 1 => pending.extend(groups.into_iter().rev()),
            _ => settled.push(tied),
        }
    }
    settled
}

/// 6.1: a forfeit counts only where all play all, and two who met several times get the average of those games.
fn rows(tied: &[usize], players: &[Standing], is_all_play_all: bool) -> Vec<Row> {
    let group: HashSet<_> = tied.iter().copied().collect();
    let row = |&player: &usize| {
        let results = players[player].results.iter().filter(|result| is_all_play_all || result.is_played());
        let mut sums_and_games = HashMap::<usize, (u64, u64)>::new();
        for (opponent, points) in results.filter_map(|result| result.opponent.zip(result.points)) {
            if group.contains(&opponent) {
                let (sum, games) = sums_and_games.entry(opponent).or_default();
                (*sum, *games) = (*sum + (points * WIN as f64) as u64, *games + 1);
            }
        }
        let score = sums_and_games.values().map(|(sum, games)| sum / games).sum();
        let unmet = if is_all_play_all { 0 } else { tied.len() - 1 - sums_and_games.len() };
        Row { player, score, best_score: score + unmet as u64 * WIN }
    };
    tied.iter().map(row).collect()
}

fn divide(mut rows: Vec<Row>) -> Vec<Vec<usize>> {
    let players = |rows: &[Row]| rows.iter().map(|row| row.player).collect::<Vec<_>>();
    rows.sort_by_key(|row| Reverse(row.score));
    // 6.2: if all have met, their scores decide.
    if rows.iter().all(|row| row.score == row.best_score) {
        return rows.chunk_by(|one, other| one.score == other.score).map(players).collect();
    }
    // 6.3: otherwise a player comes next only if no result of the missing games could change that.
    let is_certain = |&place: &usize| rows[place + 1..].iter().all(|other| other.best_score < rows[place].score);
    let (certain, rest) = rows.split_at((0..rows.len() - 1).take_while(is_certain).count());
    certain.chunks(1).chain([rest]).map(players).collect()
}
