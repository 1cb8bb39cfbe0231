//! The cells that show each result.

use std::collections::{BTreeMap, BTreeSet};

use notation_core::Color;
use notation_core::collection::{RoundResult, Tournament};

/// A cell with more games than this, as in a long match, shows their sum.
const MOST_GAMES_IN_CELL: usize = 12;

/// What a column of the crosstable holds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Heading {
    /// The games against the player at this index.
    Opponent(usize),
    Round(u32),
    /// The games that have no other column.
    Other,
}

impl Heading {
    fn of(result: &RoundResult, event: &Tournament) -> Heading {
        let heading = if event.is_all_play_all() {
            result.opponent().map(Heading::Opponent)
        } else {
            result.round().map(Heading::Round)
        };
        heading.unwrap_or(Heading::Other)
    }

    pub fn of_event(event: &Tournament) -> BTreeSet<Heading> {
        event.players().iter().flat_map(|player| player.results()).map(|result| Heading::of(result, event)).collect()
    }

    /// The name of its column in CSV.
    pub fn name(self) -> String {
        match self {
            Heading::Opponent(index) => format!("against_{}", index + 1),
            Heading::Round(round) => format!("round_{round}"),
            Heading::Other => "other".into(),
        }
    }

    /// The heading of its column in text.
    pub fn label(self) -> String {
        match self {
            Heading::Opponent(index) => (index + 1).to_string(),
            Heading::Round(round) => format!("R{round}"),
            Heading::Other => "other".into(),
        }
    }
}

/// The cells of the player at `index`, one for each heading.
pub fn row(event: &Tournament, index: usize, headings: &BTreeSet<Heading>) -> Vec<String> {
    let mut cells = BTreeMap::<Heading, Vec<&RoundResult>>::new();
    for result in event.players()[index].results() {
        cells.entry(Heading::of(result, event)).or_default().push(result);
    }
    let cell = |&heading: &Heading| match cells.get(&heading) {
        None if event.is_all_play_all() && heading == Heading::Opponent(index) => "x".into(),
        None => String::new(),
        Some(results) if results.len() > MOST_GAMES_IN_CELL => {
            let points: Vec<_> = results.iter().filter_map(|result| result.points()).collect();
            format!("{} of {}", points.iter().fold(0.0, |sum, points| sum + points), points.len())
        }
        Some(results) => results.iter().map(|result| spell(result, heading)).collect::<Vec<_>>().join(" "),
    };
    headings.iter().map(cell).collect()
}

/// `1` under an opponent, and otherwise `12w1`: the opponent's row, the colour and the score.
fn spell(result: &RoundResult, heading: Heading) -> String {
    let score = match (result.points().map(|points| (2.0 * points) as u8), result.is_forfeit()) {
        (None, _) => "*",
        (Some(1), _) => "½",
        (Some(0), true) => "-",
        (Some(0), false) => "0",
        (Some(_), true) => "+",
        (Some(_), false) => "1",
    };
    let opponent = result.opponent().map_or("?".into(), |index| (index + 1).to_string());
    match (heading, result.color()) {
        (Heading::Opponent(_), _) => score.into(),
        (_, None) => format!("bye{score}"),
        (_, Some(color)) => format!("{opponent}{}{score}", if color == Color::White { 'w' } else { 'b' }),
    }
}
