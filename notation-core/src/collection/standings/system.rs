//! Tells an all-play-all from a Swiss.

use std::collections::{BTreeSet, HashSet};

use super::standing::{RoundResult, Standing};

/// Whether everybody was paired with everybody, or would have been if nobody had withdrawn.
pub(super) fn is_all_play_all(players: &[Standing]) -> bool {
    let opponents: Vec<HashSet<_>> =
        players.iter().map(|player| player.results.iter().filter_map(RoundResult::opponent).collect()).collect();
    let have_all_met = |group: &[usize]| {
        group.iter().all(|one| group.iter().all(|other| one == other || opponents[*one].contains(other)))
    };
    if players.len() > 1 && have_all_met(&Vec::from_iter(0..players.len())) {
        return true;
    }
    let results = || players.iter().flat_map(Standing::results);
    let Some(rounds) = results().map(RoundResult::round).collect::<Option<BTreeSet<_>>>() else { return false };
    // With an odd number of players, each round leaves one out, and so there is one round more.
    let cycle = (players.len().max(1) - 1) | 1;
    // A Swiss gives points for a bye.
    let has_swiss_bye = results().any(|result| result.bye && result.points > Some(0.0));
    let has_stayed =
        |&index: &usize| players[index].results.last().and_then(RoundResult::round) == rounds.last().copied();
    players.len() > 3
        && [cycle, 2 * cycle].contains(&rounds.len())
        && !has_swiss_bye
        && have_all_met(&Vec::from_iter((0..players.len()).filter(has_stayed)))
}
