//! Statistics as JSON.

use notation_core::Date;
use notation_core::collection::{Histogram, Score, Statistics};
use serde::Serialize;

use super::group::{Group, Perspective, named_groups};
use super::own_scores::{OwnScores, top_openings};
use crate::columns::Value;

#[derive(Serialize)]
struct OverviewJson {
    #[serde(flatten)]
    results: WhiteResults,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<PlayerJson>,
    first_date: Option<Date>,
    last_date: Option<Date>,
    players: usize,
    top_players: Vec<GroupJson>,
    top_openings: Vec<GroupJson>,
    ratings: Vec<Bin>,
    lengths: Vec<Bin>,
}

#[derive(Serialize)]
struct PlayerJson {
    #[serde(flatten)]
    results: PlayerResults,
    as_white: PlayerResults,
    as_black: PlayerResults,
}

#[derive(Serialize)]
struct TableJson {
    by: serde_json::Value,
    groups: Vec<GroupJson>,
}

#[derive(Serialize)]
struct GroupJson {
    value: serde_json::Value,
    #[serde(flatten)]
    results: Results,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Results {
    White(WhiteResults),
    Player(PlayerResults),
    /// White's results stay under their names, which programs read.
    Selected {
        #[serde(flatten)]
        white: WhiteResults,
        wins: u64,
        losses: u64,
        score: Option<f64>,
    },
}

#[derive(Serialize)]
struct WhiteResults {
    games: u64,
    white_wins: u64,
    draws: u64,
    black_wins: u64,
    unfinished: u64,
    white_score: Option<f64>,
}

#[derive(Serialize)]
struct PlayerResults {
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    unfinished: u64,
    score: Option<f64>,
}

#[derive(Serialize)]
struct Bin {
    from: u32,
    to: u32,
    count: u64,
}

pub fn overview(statistics: &Statistics, own: Option<&OwnScores>, top: usize) -> String {
    let (players, dates) = (statistics.players(), statistics.dates());
    let (openings, perspective) = top_openings(statistics, own, top);
    let player = own.map(|own| {
        let [as_white, as_black, results] = own.by_color.each_ref().map(|group| of_player(group.score));
        PlayerJson { results, as_white, as_black }
    });
    line(&OverviewJson {
        results: of_white(statistics.results()),
        player,
        first_date: dates.as_ref().map(|dates| *dates.start()),
        last_date: dates.as_ref().map(|dates| *dates.end()),
        players: players.len(),
        top_players: rows(&named_groups(players, top), 1, Perspective::Player),
        top_openings: rows(&openings, 1, perspective),
        ratings: bins(statistics.ratings()),
        lengths: bins(statistics.lengths()),
    })
}

pub fn table(by: &[String], groups: &[Group], perspective: Perspective) -> String {
    let names = one_or_list(by.iter().map(|name| name.as_str().into()).collect());
    line(&TableJson { by: names, groups: rows(groups, by.len(), perspective) })
}

fn line(object: &impl Serialize) -> String {
    // Only a map whose keys are not strings could fail.
    serde_json::to_string(object).unwrap_or_default() + "\n"
}

fn rows(groups: &[Group], columns: usize, perspective: Perspective) -> Vec<GroupJson> {
    let row = |group: &Group| {
        let own = group.score;
        let results = match perspective {
            Perspective::White => Results::White(of_white(own)),
            Perspective::Player => Results::Player(of_player(own)),
            Perspective::Selected => {
                let white = of_white(group.white_score);
                Results::Selected { white, wins: own.wins(), losses: own.losses(), score: own.share() }
            }
        };
        GroupJson { value: one_or_list(group.values(columns).iter().map(to_json).collect()), results }
    };
    groups.iter().map(row).collect()
}

fn one_or_list(mut values: Vec<serde_json::Value>) -> serde_json::Value {
    if values.len() == 1 { values.remove(0) } else { values.into() }
}

fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Boolean(truth) => (*truth).into(),
        Value::Integer(number) => (*number).into(),
        other => other.to_string().into(),
    }
}

fn of_white(of: Score) -> WhiteResults {
    let (games, draws, unfinished) = (of.games(), of.draws(), of.unfinished());
    WhiteResults { games, white_wins: of.wins(), draws, black_wins: of.losses(), unfinished, white_score: of.share() }
}

fn of_player(of: Score) -> PlayerResults {
    let (games, draws, unfinished) = (of.games(), of.draws(), of.unfinished());
    PlayerResults { games, wins: of.wins(), draws, losses: of.losses(), unfinished, score: of.share() }
}

fn bins(histogram: &Histogram) -> Vec<Bin> {
    histogram.bins().map(|(range, count)| Bin { from: *range.start(), to: *range.end(), count }).collect()
}
