//! Counts results, players, openings, ratings and lengths.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use compact_str::CompactString;

use crate::chess::Color;
use crate::diagnostic::Diagnostic;
use crate::main_line::MainLine;
use crate::record::Record;
use crate::search::Opening;
use crate::text::is_unknown;
use crate::values::{Date, MAX_RATING, Outcome};

/// Counts over a collection. Its memory grows with the number of players and openings.
///
/// ```
/// use notation_core::Reader;
/// use notation_core::collection::{Statistics, Summary};
///
/// let mut reader = Reader::new("[White \"Ash\"] [Black \"Birch\"]\n1. f3 e5 2. g4 Qh4# 0-1".as_bytes());
/// let mut statistics = Statistics::new();
/// while let Some(record) = reader.next_record() {
///     statistics.add(Summary::from_record(&record?)?);
/// }
/// assert_eq!(statistics.results.losses, 1);
/// assert_eq!(statistics.players()[0].0, "Birch");
/// # Ok::<(), notation_core::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Statistics {
    /// All the games, from White's side.
    pub results: Score,
    dates: Option<(Date, Date)>,
    players: HashMap<CompactString, Score>,
    openings: HashMap<CompactString, Score>,
    /// The ratings of both players of each game, by hundreds.
    pub ratings: Histogram,
    /// The lengths of the games in moves, by tens. All from 120 on share a bin.
    pub lengths: Histogram,
}

/// What [`Statistics`] need to know of a game. It can be taken on any thread.
#[derive(Clone, Debug)]
pub struct Summary {
    outcome: Outcome,
    date: Option<Date>,
    players: [Option<CompactString>; 2],
    ratings: [Option<u32>; 2],
    opening: Option<CompactString>,
    plies: usize,
}

/// Results, from one side's point of view.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// The games won.
    pub wins: u64,
    /// The games drawn.
    pub draws: u64,
    /// The games lost.
    pub losses: u64,
    /// The games with no result.
    pub unfinished: u64,
}

/// How many numbers fell into each of a row of equal ranges.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Histogram {
    width: u32,
    /// The bin that also takes every number beyond it.
    last_bin: u32,
    counts: Vec<u64>,
    greatest: u32,
}

impl Summary {
    /// Reads the tags and counts the moves, without playing them.
    ///
    /// The opening is the Opening tag, else the ECO tag. A date or rating that cannot be read is left out.
    pub fn from_record(record: &Record<'_>) -> Result<Summary, Diagnostic> {
        let known = |name| record.tag(name).filter(|value| !is_unknown(value));
        let mut line = MainLine::new();
        line.read(record)?;
        let players = Color::ALL.map(|side| (record.player(side), record.rating(side)));
        Ok(Summary::new(
            record.outcome(),
            record.date(),
            players,
            known("Opening").or_else(|| known("ECO")),
            line.len(),
        ))
    }

    /// The same from values that are known already. Each player has a name and a rating.
    #[doc(hidden)]
    pub fn new(
        outcome: Outcome,
        date: Option<Date>,
        players: [(Option<&str>, Option<u32>); 2],
        opening: Option<&str>,
        plies: usize,
    ) -> Summary {
        Summary {
            outcome,
            date: date.filter(|date| date.year().is_some()),
            players: players.map(|(name, _)| name.map(Into::into)),
            ratings: players.map(|(_, rating)| rating),
            opening: opening.map(|name| name.trim().into()),
            plies,
        }
    }

    /// The name that the game's opening is counted under.
    pub fn opening(&self) -> Option<&str> {
        self.opening.as_deref()
    }

    /// Takes the opening from a book instead of the tags.
    #[must_use]
    pub fn with_opening(self, opening: Option<&Opening>) -> Summary {
        Summary { opening: opening.map(|opening| opening.name().into()), ..self }
    }
}

impl Statistics {
    /// The statistics of no games.
    pub fn new() -> Statistics {
        Statistics {
            results: Score::new(),
            dates: None,
            players: HashMap::new(),
            openings: HashMap::new(),
            ratings: Histogram::new(100, MAX_RATING),
            lengths: Histogram::new(10, 120),
        }
    }

    /// Counts a game.
    pub fn add(&mut self, game: Summary) {
        self.results.add(game.outcome, Color::White);
        if let Some(date) = game.date {
            self.dates = Some(self.dates.map_or((date, date), |(first, last)| (first.min(date), last.max(date))));
        }
        for (player, side) in game.players.into_iter().zip(Color::ALL) {
            if let Some(player) = player {
                self.players.entry(player).or_default().add(game.outcome, side);
            }
        }
        if let Some(opening) = game.opening {
            self.openings.entry(opening).or_default().add(game.outcome, Color::White);
        }
        game.ratings.into_iter().flatten().for_each(|rating| self.ratings.add(rating));
        self.lengths.add(game.plies.div_ceil(2).try_into().unwrap_or(u32::MAX));
    }

    /// The earliest and the latest date, if any game has a year.
    pub fn dates(&self) -> Option<RangeInclusive<Date>> {
        self.dates.map(|(first, last)| first..=last)
    }

    /// Each player's own results, from the most games down, and then from the most points.
    pub fn players(&self) -> Vec<(&str, Score)> {
        ranked(&self.players)
    }

    /// White's results in each opening, in the same order.
    pub fn openings(&self) -> Vec<(&str, Score)> {
        ranked(&self.openings)
    }
}

impl Default for Statistics {
    fn default() -> Statistics {
        Statistics::new()
    }
}

fn ranked(scores: &HashMap<CompactString, Score>) -> Vec<(&str, Score)> {
    let mut ranked: Vec<_> = scores.iter().map(|(name, &score)| (name.as_str(), score)).collect();
    ranked.sort_unstable_by_key(|&(name, score)| (Reverse((score.games(), 2 * score.wins + score.draws)), name));
    ranked
}

impl Score {
    /// No games.
    pub fn new() -> Score {
        Score::default()
    }

    pub(super) fn from_counts([wins, draws, losses, unfinished]: [u64; 4]) -> Score {
        Score { wins, draws, losses, unfinished }
    }

    /// Counts a game for the player of `side`.
    pub fn add(&mut self, outcome: Outcome, side: Color) {
        *match outcome.winner() {
            Some(winner) if winner == side => &mut self.wins,
            Some(_) => &mut self.losses,
            None if outcome == Outcome::Draw => &mut self.draws,
            None => &mut self.unfinished,
        } += 1;
    }

    /// The games, finished or not.
    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses + self.unfinished
    }

    /// The share of the points in the finished games, from 0 to 1, if there are any.
    pub fn share(self) -> Option<f64> {
        let finished = self.games() - self.unfinished;
        (finished > 0).then(|| (2 * self.wins + self.draws) as f64 / (2 * finished) as f64)
    }

    /// That share as reports show it, such as `58.3%`.
    pub fn percent(self) -> Option<String> {
        self.share().map(|share| format!("{:.1}%", 100.0 * share))
    }
}

impl Histogram {
    fn new(width: u32, open_from: u32) -> Histogram {
        Histogram { width, last_bin: open_from / width, counts: Vec::new(), greatest: 0 }
    }

    fn add(&mut self, number: u32) {
        let bin = (number / self.width).min(self.last_bin) as usize;
        self.counts.resize(self.counts.len().max(bin + 1), 0);
        self.counts[bin] += 1;
        self.greatest = self.greatest.max(number);
    }

    /// The ranges with their counts, from the first that is not empty to the last.
    pub fn bins(&self) -> impl Iterator<Item = (RangeInclusive<u32>, u64)> {
        (0..).zip(&self.counts).skip_while(|&(_, &count)| count == 0).map(|(bin, &count)| {
            let end = (bin + 1) * self.width - 1;
            (bin * self.width..=if bin == self.last_bin { end.max(self.greatest) } else { end }, count)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_run_without_gaps_and_the_last_takes_the_rest() {
        let mut histogram = Histogram::new(10, 30);
        [10, 19, 30, 500].into_iter().for_each(|number| histogram.add(number));
        assert_eq!(histogram.bins().collect::<Vec<_>>(), [(10..=19, 2), (20..=29, 0), (30..=500, 2)]);
    }

    #[test]
    fn unfinished_games_do_not_lower_a_score() {
        let mut score = Score::new();
        score.add(Outcome::Unknown, Color::Black);
        assert_eq!(score.share(), None);
        ["0-1", "1/2-1/2"].into_iter().for_each(|result| score.add(result.parse().unwrap(), Color::Black));
        assert_eq!((score.games(), score.share()), (3, Some(0.75)));
    }
}
