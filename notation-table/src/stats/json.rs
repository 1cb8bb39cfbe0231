//! Statistics as JSON.

use notation_core::Date;
use notation_core::collection::{Histogram, Score, Statistics};
use serde::Serialize;

use super::group::{Group, Perspective, named_groups};
use crate::columns::Value;

#[derive(Serialize)]
struct OverviewJson {
    #[serde(flatten)]
    results: Results,
    first_date: Option<Date>,
    last_date: Option<Date>,
    players: usize,
    top_players: Vec<GroupJson>,
    top_openings: Vec<GroupJson>,
    ratings: Vec<Bin>,
    lengths: Vec<Bin>,
}

#[derive(Serialize)]
struct TableJson<'a> {
    by: &'a str,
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
    White { games: u64, white_wins: u64, draws: u64, black_wins: u64, unfinished: u64, white_score: Option<f64> },
    Player { games: u64, wins: u64, draws: u64, losses: u64, unfinished: u64, score: Option<f64> },
}

#[derive(Serialize)]
struct Bin {
    from: u32,
    to: u32,
    count: u64,
}

pub fn overview(statistics: &Statistics, top: usize) -> String {
    let (players, dates) = (statistics.players(), statistics.dates());
    line(&OverviewJson {
        results: results(statistics.results(), Perspective::White),
        first_date: dates.as_ref().map(|dates| *dates.start()),
        last_date: dates.as_ref().map(|dates| *dates.end()),
        players: players.len(),
        top_players: rows(&named_groups(players, top), Perspective::Player),
        top_openings: rows(&named_groups(statistics.openings(), top), Perspective::White),
        ratings: bins(statistics.ratings()),
        lengths: bins(statistics.lengths()),
    })
}

pub fn table(by: &str, groups: &[Group], perspective: Perspective) -> String {
    line(&TableJson { by, groups: rows(groups, perspective) })
}

fn line(object: &impl Serialize) -> String {
    // Only a map whose keys are not strings could fail.
    serde_json::to_string(object).unwrap_or_default() + "\n"
}

fn rows(groups: &[Group], perspective: Perspective) -> Vec<GroupJson> {
    groups
        .iter()
        .map(|group| GroupJson { value: to_json(&group.value), results: results(group.score, perspective) })
        .collect()
}

fn to_json(value: &Value) -> serde_json::Value {
    match value {
        Value::Null => serde_json::Value::Null,
        Value::Boolean(truth) => (*truth).into(),
        Value::Integer(number) => (*number).into(),
        other => other.to_string().into(),
    }
}

fn results(of: Score, perspective: Perspective) -> Results {
    let (games, draws, unfinished, score) = (of.games(), of.draws(), of.unfinished(), of.share());
    let (wins, losses) = (of.wins(), of.losses());
    match perspective {
        Perspective::White => {
            Results::White { games, white_wins: wins, draws, black_wins: losses, unfinished, white_score: score }
        }
        Perspective::Player => Results::Player { games, wins, draws, losses, unfinished, score },
    }
}

fn bins(histogram: &Histogram) -> Vec<Bin> {
    histogram.bins().map(|(range, count)| Bin { from: *range.start(), to: *range.end(), count }).collect()
}
