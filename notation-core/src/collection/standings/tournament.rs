//! The standings of one event.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde::Serialize;

use super::notes::{Doubt, Notes, StandingsNote};
use super::opposition::add_opposition;
use super::pairing::Entry;
use super::roster::Roster;
use super::standing::{RoundResult, Standing};
use super::system::is_all_play_all;
use super::teams::{TeamStanding, team_standings};
use super::tie_break::{TieBreak, rank};
use crate::chess::Color;
use crate::collection::player::fitting_names;
use crate::values::Date;

/// The standings of one event, from a [`StandingsBuilder`](super::StandingsBuilder). It serializes with the names of its methods.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Tournament {
    event: Option<String>,
    section: Option<String>,
    first_date: Option<Date>,
    last_date: Option<Date>,
    games: u64,
    all_play_all: bool,
    tie_breaks: Vec<TieBreak>,
    players: Vec<Standing>,
    teams: Vec<TeamStanding>,
    notes: Vec<StandingsNote>,
}

impl Tournament {
    pub(super) fn new(
        [event, section]: [Option<String>; 2],
        games: &[Entry],
        tie_breaks: Option<&[TieBreak]>,
        mut notes: Notes,
    ) -> Tournament {
        note_doubtful_games(games, &mut notes);
        let (mut players, counted) = enter_results(games, &mut notes);
        let ratings: Vec<_> = players.iter().map(Standing::rating).collect();
        players.iter_mut().for_each(|player| player.count(&ratings));
        let dates = games.iter().filter_map(|game| game.date);
        let (first_date, last_date, all_play_all) = (dates.clone().min(), dates.max(), is_all_play_all(&players));
        add_opposition(&mut players, all_play_all, first_date);
        let usual = [if all_play_all { TieBreak::SonnebornBerger } else { TieBreak::Buchholz }];
        let tie_breaks = tie_breaks.unwrap_or(&usual).to_vec();
        let players = rank(players, &tie_breaks, all_play_all);
        note_missing_rounds(&players, all_play_all, &mut notes);
        note_similar_names(&players, &mut notes);
        let teams = team_standings(games, &mut notes);
        let notes = notes.finish();
        Tournament {
            event,
            section,
            first_date,
            last_date,
            games: counted,
            all_play_all,
            tie_breaks,
            players,
            teams,
            notes,
        }
    }

    /// The Event tag, which may hold any character.
    pub fn event(&self) -> Option<&str> {
        self.event.as_deref()
    }

    /// The Section tag.
    pub fn section(&self) -> Option<&str> {
        self.section.as_deref()
    }

    /// The date of the first game.
    pub fn first_date(&self) -> Option<Date> {
        self.first_date
    }

    /// The date of the last game.
    pub fn last_date(&self) -> Option<Date> {
        self.last_date
    }

    /// How many games the table holds, with forfeits, byes and unfinished ones.
    pub fn games(&self) -> u64 {
        self.games
    }

    /// Whether every player was paired with every other, or would have been if nobody had withdrawn.
    pub fn is_all_play_all(&self) -> bool {
        self.all_play_all
    }

    /// What ranks players with equal points, in order.
    pub fn tie_breaks(&self) -> &[TieBreak] {
        &self.tie_breaks
    }

    /// The players, from the winner down.
    pub fn players(&self) -> &[Standing] {
        &self.players
    }

    /// The teams, from the winner down; none unless in each round every team meets one other.
    pub fn teams(&self) -> &[TeamStanding] {
        &self.teams
    }

    /// What was doubtful in the games, and what was made of it.
    pub fn notes(&self) -> &[StandingsNote] {
        &self.notes
    }
}

/// The players in order of their first games, and how many games went in.
fn enter_results(games: &[Entry], notes: &mut Notes) -> (Vec<Standing>, u64) {
    let roster = Roster::new(games, notes);
    let (mut players, mut indices, mut counted) = (Vec::<Standing>::new(), HashMap::new(), 0);
    let (mut rounds, mut bare_pairings) = (HashSet::new(), HashSet::new());
    for game in games {
        let identities = game.sides.each_ref().map(|side| roster.identify(side));
        if identities[0] == identities[1] {
            notes.add(Doubt::LeftOut, || game.describe());
            continue;
        }
        let seats = identities.map(|identity| {
            let (name, id) = identity?;
            Some(*indices.entry((name, id)).or_insert_with(|| {
                players.push(Standing::new(name, id));
                players.len() - 1
            }))
        });
        if seats.contains(&None) && !game.is_bye() {
            notes.add(Doubt::UnknownPlayer, || game.describe());
        }
        let is_new = match &game.round_text {
            Some(round) => seats.iter().flatten().filter(|&&seat| !rounds.insert((seat, round))).count() == 0,
            None => game.has_moves || bare_pairings.insert(seats),
        };
        if !is_new {
            notes.add(Doubt::Repeated, || game.describe());
        }
        for (ours, theirs, color) in [(0, 1, Color::White), (1, 0, Color::Black)] {
            let Some(player) = seats[ours].map(|seat| &mut players[seat]) else { continue };
            player.rating = player.rating.or(game.sides[ours].rating);
            player.team = player.team.take().or_else(|| game.sides[ours].team.clone());
            player.results.push(RoundResult {
                round: game.round,
                opponent: seats[theirs],
                color: (!game.is_bye()).then_some(color),
                points: game.score.map(|score| f64::from(score[ours]) / 2.0),
                forfeit: game.is_forfeit && !game.is_bye(),
                bye: game.is_bye(),
                opponent_rating: game.sides[theirs].rating,
            });
        }
        counted += 1;
    }
    (players, counted)
}

fn note_doubtful_games(games: &[Entry], notes: &mut Notes) {
    // In a list of results, no game has moves.
    let has_moves = games.iter().any(|game| game.has_moves);
    for game in games {
        let is_bare_win = game.score.is_some_and(|score| score.contains(&2)) && !game.has_moves;
        let doubts = [
            (Doubt::Unfinished, game.score.is_none()),
            (Doubt::DoubtfulResult, game.has_doubtful_result),
            (Doubt::NoMoves, has_moves && is_bare_win && !game.is_forfeit && !game.is_bye()),
            (Doubt::Broken, game.is_broken),
        ];
        doubts.into_iter().filter(|&(_, holds)| holds).for_each(|(doubt, _)| notes.add(doubt, || game.describe()));
    }
}

fn note_missing_rounds(players: &[Standing], all_play_all: bool, notes: &mut Notes) {
    let rounds: BTreeSet<_> = players.iter().flat_map(Standing::results).filter_map(RoundResult::round).collect();
    for (before, round) in [0].into_iter().chain(rounds.iter().copied()).zip(&rounds) {
        if let missing @ 1.. = round - before - 1 {
            let range =
                || if missing == 1 { (round - 1).to_string() } else { format!("{} to {}", before + 1, round - 1) };
            notes.add_many(Doubt::MissingRounds, missing.into(), range);
        }
    }
    // With an odd number of players, each round of an all-play-all leaves one out.
    let most_games = players.iter().map(|player| player.results.len()).max().unwrap_or(0);
    let due = if all_play_all { most_games } else { rounds.len() };
    for player in players.iter().filter(|player| player.results.len() < due) {
        notes.add(Doubt::MissingGames, || player.player.clone());
    }
}

/// Notes names that may be one player. Two who met, played in the same round, or have different ids are surely two.
fn note_similar_names(players: &[Standing], notes: &mut Notes) {
    let fitting = fitting_names(&players.iter().map(Standing::player).collect::<Vec<_>>());
    for (index, (one, others)) in players.iter().zip(fitting).enumerate() {
        let rounds: HashSet<_> = one.results.iter().filter_map(RoundResult::round).collect();
        let rules_out = |result: &RoundResult| {
            result.opponent == Some(index) || result.round.is_some_and(|round| rounds.contains(&round))
        };
        for other in others.into_iter().filter(|&other| other > index).map(|other| &players[other]) {
            if one.fide_id.and(other.fide_id).is_none() && !other.results.iter().any(rules_out) {
                notes.add(Doubt::SimilarNames, || format!("{} and {}", one.player, other.player));
            }
        }
    }
}
