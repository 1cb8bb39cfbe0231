//! The table of teams, for an event whose games make up matches.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::notes::{Doubt, Notes};
use super::pairing::Entry;

/// A team's place in a [`Tournament`](super::Tournament). It serializes with the names of its methods.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TeamStanding {
    rank: usize,
    team: String,
    match_points: u32,
    points: f64,
    matches: u32,
}

impl TeamStanding {
    /// The place, from 1: by match points, and then by points.
    pub fn rank(&self) -> usize {
        self.rank
    }

    /// The name, which may hold any character.
    pub fn team(&self) -> &str {
        &self.team
    }

    /// Two for a match that is won, and one for a tie.
    pub fn match_points(&self) -> u32 {
        self.match_points
    }

    /// The points of its players.
    pub fn points(&self) -> f64 {
        self.points
    }

    /// The matches in which every game has a result. The others give no match points yet.
    pub fn matches(&self) -> u32 {
        self.matches
    }
}

/// One team's side of a match.
struct Match<'a> {
    opponent: &'a str,
    half_points: [u32; 2],
    is_finished: bool,
}

pub(super) fn team_standings(games: &[Entry], notes: &mut Notes) -> Vec<TeamStanding> {
    if games.iter().flat_map(|game| &game.sides).all(|side| side.team.is_none()) {
        return Vec::new();
    }
    let matches = matches(games).inspect_err(|why| notes.add(Doubt::NoTeamTable, || why.clone())).unwrap_or_default();
    let mut teams = BTreeMap::<&str, TeamStanding>::new();
    for ((name, _), Match { half_points: [ours, theirs], is_finished, .. }) in matches {
        let team = teams.entry(name).or_insert_with(|| TeamStanding { team: name.into(), ..TeamStanding::default() });
        team.points += f64::from(ours) / 2.0;
        if is_finished {
            team.matches += 1;
            team.match_points += u32::from(ours > 0) * (u32::from(ours >= theirs) + u32::from(ours > theirs));
        }
    }
    let mut teams: Vec<_> = teams.into_values().collect();
    let score = |team: &TeamStanding| (team.match_points, team.points.to_bits());
    teams.sort_by_key(|team| std::cmp::Reverse(score(team)));
    for index in 0..teams.len() {
        let tied = teams[..index].last().filter(|&above| score(above) == score(&teams[index]));
        teams[index].rank = tied.map_or(index + 1, TeamStanding::rank);
    }
    teams
}

/// Each team's match in each round. The error says why the games make up no matches, as when the tags only name the
/// players' clubs.
fn matches(games: &[Entry]) -> Result<HashMap<(&str, u32), Match<'_>>, String> {
    let mut matches = HashMap::new();
    for game in games {
        let teams = game.sides.each_ref().map(|side| side.team.as_deref());
        let (teams, round) = match (teams, game.round) {
            ([Some(white), Some(black)], Some(round)) if white != black => ([white, black], round),
            _ if game.is_bye() => continue,
            _ => return Err(format!("{} lacks a round or two teams", game.describe())),
        };
        for (ours, theirs) in [(0, 1), (1, 0)] {
            let new = Match { opponent: teams[theirs], half_points: [0, 0], is_finished: true };
            let side = matches.entry((teams[ours], round)).or_insert(new);
            if side.opponent != teams[theirs] {
                return Err(format!("{} meets several teams in round {round}", teams[ours]));
            }
            let score = game.score.unwrap_or_default().map(u32::from);
            side.half_points = [side.half_points[0] + score[ours], side.half_points[1] + score[theirs]];
            side.is_finished &= game.score.is_some();
        }
    }
    Ok(matches)
}
