//! Results, players, openings, ratings and lengths, all at once.

use std::collections::HashMap;

use notation_core::collection::{Histogram, Score, Statistics};
use notation_core::{Color, Date, Diagnostic, Outcome};
use serde::Serialize;
use serde_json::json;

use super::chart::chart;
use super::score_table::{GroupJson, ScoreTable, to_json};
use crate::observer::Observer;
use crate::report::{Perspective, Report, ReportTable, Results, json_line};
use crate::scan::Scan;

const USUAL_TOP: usize = 10;

/// The result of [`Scan::overview`]. It is a [`Report`], whose text has tables and bar charts.
///
/// Its table is a long one: `section` says what a row counts, and `score_of` whether its results are White's or a
/// player's.
#[derive(Debug)]
pub struct Overview {
    statistics: Statistics,
    own: Option<OwnScores>,
    top: Option<usize>,
}

/// The scores of the player whose games were selected.
#[derive(Debug, Default)]
struct OwnScores {
    total: Score,
    by_color: [Score; 2],
    openings: HashMap<String, Score>,
}

impl Scan {
    /// Sums up the selected games. Openings are named by the query's book, if it has one.
    ///
    /// If the query selects [players](crate::QueryBuilder::player), the overview also has their own scores.
    pub fn overview(&mut self, observer: impl Observer) -> Result<Overview, Diagnostic> {
        let (book, mut statistics) = (self.query.columns.book(), Statistics::new());
        let players = self.query.players().cloned();
        let mut own = players.is_some().then(OwnScores::default);
        self.for_each(
            move |row, _| {
                let mut summary = row.summary()?;
                if let Some(book) = &book {
                    summary = summary.with_opening(book.classify(row.record())?);
                }
                Ok((summary, players.as_ref().and_then(|players| Some((row.outcome(), players.color_in(row)?)))))
            },
            |_, (summary, played)| {
                if let (Some(own), Some((outcome, color))) = (&mut own, played) {
                    own.add(outcome, color, summary.opening());
                }
                statistics.add(summary);
                Ok::<(), Diagnostic>(())
            },
            observer,
        )?;
        Ok(Overview { statistics, own, top: None })
    }
}

impl OwnScores {
    fn add(&mut self, outcome: Outcome, color: Color, opening: Option<&str>) {
        self.total.add(outcome, color);
        self.by_color[color as usize].add(outcome, color);
        if let Some(name) = opening {
            self.openings.entry(name.into()).or_default().add(outcome, color);
        }
    }
}

impl Overview {
    /// How many players and openings it lists; by default 10.
    #[must_use]
    pub fn top(self, top: impl Into<Option<usize>>) -> Overview {
        Overview { top: top.into(), ..self }
    }

    /// The selected player's scores by colour, the top players, and the top openings.
    fn score_tables(&self) -> [ScoreTable; 3] {
        let (own, top) = (self.own.as_ref(), self.top.unwrap_or(USUAL_TOP));
        let colors = own.map(|own| [("White", own.by_color[0]), ("Black", own.by_color[1]), ("either", own.total)]);
        let openings = self.statistics.openings().into_iter().take(top).filter_map(|(name, white_score)| {
            Some((name, own.map_or(Some(white_score), |own| own.openings.get(name).copied())?))
        });
        [
            ScoreTable::of_names("playing as", colors.into_iter().flatten(), Perspective::Player),
            ScoreTable::of_names("player", self.statistics.players().into_iter().take(top), Perspective::Player),
            ScoreTable::of_names("opening", openings, own.map_or(Perspective::White, |_| Perspective::Player)),
        ]
    }
}

impl Report for Overview {
    fn table(&self) -> ReportTable {
        let statistics = &self.statistics;
        let mut table = ReportTable::new([
            "section",
            "value",
            "count",
            "wins",
            "draws",
            "losses",
            "unfinished",
            "score",
            "score_of",
        ]);
        let mut push_results = |section: &str, value, results: Results| {
            table.push_row(
                [json!(section), value].into_iter().chain(results.cells()).chain([json!(results.perspective)]),
            );
        };
        push_results("games", json!(null), Perspective::White.of(statistics.results));
        for (section, scores) in ["playing_as", "player", "opening"].into_iter().zip(self.score_tables()) {
            scores.rows().for_each(|(name, score)| push_results(section, to_json(name), scores.perspective.of(score)));
        }
        table.push_row([json!("players"), json!(null), json!(statistics.players().len())]);
        table.push_row([json!("first_date"), json!(statistics.dates().map(|dates| *dates.start()))]);
        table.push_row([json!("last_date"), json!(statistics.dates().map(|dates| *dates.end()))]);
        for (section, histogram) in [("rating", &statistics.ratings), ("length", &statistics.lengths)] {
            bars(histogram)
                .into_iter()
                .for_each(|(range, count)| table.push_row([section.into(), range.into(), count.into()]));
        }
        table
    }

    fn to_text(&self) -> String {
        let (statistics, results) = (&self.statistics, self.statistics.results);
        let mut totals = format!("Games    {}\nPlayers  {}\n", results.games(), statistics.players().len());
        if let Some(dates) = statistics.dates() {
            totals += &format!("Dates    {} to {}\n", dates.start(), dates.end());
        }
        let counts = [results.wins, results.draws, results.losses, results.unfinished];
        let outcomes = ["1-0", "1/2-1/2", "0-1", "*"].map(String::from).into_iter().zip(counts);
        let mut sections = vec![totals, chart("Results", &Vec::from_iter(outcomes.filter(|&(_, count)| count > 0)))];
        sections.extend(self.score_tables().iter().filter(|scores| !scores.groups.is_empty()).map(Report::to_text));
        sections.push(chart("Ratings", &bars(&statistics.ratings)));
        sections.push(chart("Length in moves", &bars(&statistics.lengths)));
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }

    fn to_json(&self) -> String {
        let (statistics, [_, players, openings]) = (&self.statistics, self.score_tables());
        let player = self.own.as_ref().map(|own| {
            let [as_white, as_black] = own.by_color.map(|score| Perspective::Player.of(score));
            PlayerJson { results: Perspective::Player.of(own.total), as_white, as_black }
        });
        let bins = |histogram: &Histogram| {
            histogram.bins().map(|(range, count)| Bin { from: *range.start(), to: *range.end(), count }).collect()
        };
        json_line(&OverviewJson {
            results: Perspective::White.of(statistics.results),
            player,
            first_date: statistics.dates().map(|dates| *dates.start()),
            last_date: statistics.dates().map(|dates| *dates.end()),
            players: statistics.players().len(),
            top_players: players.json_groups(),
            top_openings: openings.json_groups(),
            ratings: bins(&statistics.ratings),
            lengths: bins(&statistics.lengths),
        })
    }
}

/// Each bin's range, such as `2100-2199`, and its count.
fn bars(histogram: &Histogram) -> Vec<(String, u64)> {
    histogram.bins().map(|(range, count)| (format!("{}-{}", range.start(), range.end()), count)).collect()
}

#[derive(Serialize)]
struct OverviewJson {
    #[serde(flatten)]
    results: Results,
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
    results: Results,
    as_white: Results,
    as_black: Results,
}

#[derive(Serialize)]
struct Bin {
    from: u32,
    to: u32,
    count: u64,
}
