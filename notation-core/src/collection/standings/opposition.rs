//! Buchholz and Sonneborn-Berger, with unplayed rounds counted as FIDE's handbook says (C.07, articles 15 and 16).

use std::collections::BTreeSet;

use super::standing::{RoundResult, Standing};
use crate::values::Date;

/// The year and month from which the score of a dummy opponent has an upper limit.
const CAPPED_SINCE: (u16, u8) = (2026, 3);

/// What one round, or several alike, adds to a player's tie-breaks.
struct Contribution {
    opponent_score: f64,
    own_points: f64,
    /// Whether the player chose not to play: a requested bye, or a loss by forfeit.
    is_voluntary: bool,
    rounds: usize,
}

struct Rules {
    is_all_play_all: bool,
    caps_dummies: bool,
    /// The rounds in which a game has ended. `None` if some game has no round, so that no absence can be placed.
    rounds: Option<Vec<u32>>,
    /// The most results that one player has.
    most_results: usize,
}

/// Works out the tie-breaks that depend on the opponents' points, by the rules in force on the event's first day.
pub(super) fn add_opposition(players: &mut [Standing], is_all_play_all: bool, first_date: Option<Date>) {
    let finished = || players.iter().flat_map(finished_results);
    let rules = Rules {
        is_all_play_all,
        caps_dummies: first_date
            .is_none_or(|date| (date.year().unwrap_or(u16::MAX), date.month().unwrap_or(12)) >= CAPPED_SINCE),
        rounds: finished().map(RoundResult::round).collect::<Option<BTreeSet<_>>>().map(Vec::from_iter),
        most_results: players.iter().map(|player| finished_results(player).count()).max().unwrap_or(0),
    };
    let scores: Vec<_> = players.iter().map(|player| rules.adjusted_score(player)).collect();
    for player in players {
        let contributions = rules.contributions(player, &scores);
        // An empty `sum` of floats is -0.0, which would print with its sign.
        let sum = |value: fn(&Contribution) -> f64| {
            contributions.iter().fold(0.0, |sum, each| sum + value(each) * each.rounds as f64)
        };
        player.buchholz = sum(|each| each.opponent_score);
        player.sonneborn_berger = sum(|each| each.opponent_score * each.own_points);
        // 16.5: a round that the player chose not to play is cut before any other.
        let rank = |each: &&Contribution| (!each.is_voluntary, each.opponent_score.to_bits());
        let cut = contributions.iter().filter(|each| each.rounds > 0).min_by_key(rank);
        player.buchholz_cut_1 = player.buchholz - cut.map_or(0.0, |each| each.opponent_score);
    }
}

fn finished_results(player: &Standing) -> impl Iterator<Item = &RoundResult> {
    player.results.iter().filter(|result| result.points.is_some())
}

fn is_voluntary(result: &RoundResult) -> bool {
    !result.is_played() && result.points.is_some_and(|points| points < 1.0)
}

impl Rules {
    /// The rounds of a Swiss, where they are known.
    fn swiss_rounds(&self) -> Option<&[u32]> {
        self.rounds.as_deref().filter(|_| !self.is_all_play_all)
    }

    /// How many rounds of a Swiss after this one have nothing for the player. Each is a bye worth no points.
    fn absences_after(&self, player: &Standing, round: u32) -> usize {
        let rounds = self.swiss_rounds().unwrap_or_default();
        let later = &rounds[rounds.partition_point(|&other| other <= round)..];
        let present =
            player.results.iter().filter_map(RoundResult::round).filter(|own| later.binary_search(own).is_ok());
        later.len() - present.collect::<BTreeSet<_>>().len()
    }

    /// 16.3: a player's score as it counts for the opponents. Requested byes after which the player never came back,
    /// as after a withdrawal, count as draws.
    fn adjusted_score(&self, player: &Standing) -> f64 {
        if self.swiss_rounds().is_none() {
            return player.points;
        }
        let available = player.results.iter().filter(|result| !is_voluntary(result));
        let last_available = available.filter_map(RoundResult::round).max().unwrap_or(0);
        let is_late_zero_bye =
            |result: &&RoundResult| result.bye && result.points == Some(0.0) && result.round > Some(last_available);
        let draws =
            self.absences_after(player, last_available) + player.results.iter().filter(is_late_zero_bye).count();
        player.points + draws as f64 / 2.0
    }

    /// 16.4: in a Swiss, an unplayed round is a game against a dummy with the player's own score. That is at most the
    /// score of the opponent who was due, or else that of a draw in every round.
    fn dummy_score(&self, player: &Standing, opponent_score: Option<f64>) -> f64 {
        let all_draws = self.rounds.as_ref().map_or(self.most_results, Vec::len) as f64 / 2.0;
        if self.caps_dummies { player.points.min(opponent_score.unwrap_or(all_draws)) } else { player.points }
    }

    fn contributions(&self, player: &Standing, scores: &[f64]) -> Vec<Contribution> {
        // 15.2: where all play all, a forfeit is a game like any other, and a bye is nothing.
        let results = finished_results(player).filter(|result| !(self.is_all_play_all && result.bye));
        let of_result = |result: &RoundResult| {
            let (opponent_score, is_game) =
                (result.opponent.map(|opponent| scores[opponent]), result.is_played() || self.is_all_play_all);
            Contribution {
                opponent_score: if is_game {
                    opponent_score.unwrap_or(0.0)
                } else {
                    self.dummy_score(player, opponent_score)
                },
                own_points: result.points.unwrap_or(0.0),
                is_voluntary: !is_game && is_voluntary(result),
                rounds: 1,
            }
        };
        let (absences, opponent_score) = (self.absences_after(player, 0), self.dummy_score(player, None));
        let absent = Contribution { opponent_score, own_points: 0.0, is_voluntary: true, rounds: absences };
        // A game that is not finished, or is missing from an event with no rounds, adds nothing and is the one to cut.
        let due = if self.is_all_play_all && self.rounds.is_some() { 0 } else { self.most_results };
        let rounds = due.saturating_sub(finished_results(player).count() + absences);
        let unknown = Contribution { opponent_score: 0.0, own_points: 0.0, is_voluntary: false, rounds };
        results.map(of_result).chain([absent, unknown]).collect()
    }
}
