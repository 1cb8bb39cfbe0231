//! The names of openings: from a book, or else from what the tags of a position's games agree on.

use std::collections::HashMap;
use std::sync::Arc;

use notation_core::search::OpeningBook;
use notation_core::{Diagnostic, Eco, MainLine, Position, PositionKey, Record, is_unknown};

/// How far into a game its tags name positions.
const NAMED_PLIES: usize = 24;
/// Tags name a position only if so many of its games have them, and only as far as four in five agree.
const LEAST_GAMES: usize = 3;

#[derive(Clone)]
pub struct Name {
    /// Empty if only the name is known.
    pub eco: String,
    /// The code, if only that is known.
    pub name: String,
}

pub enum Names {
    Book(Arc<OpeningBook>),
    Tags(HashMap<PositionKey, Name>),
}

/// What one game's tags call its first positions.
pub struct Label {
    eco: Option<Eco>,
    /// From the family to the finest variation.
    parts: Vec<String>,
    positions: Vec<PositionKey>,
}

impl Label {
    /// `None` if the game has no such tags.
    pub fn of(record: &Record<'_>, line: &mut MainLine) -> Result<Option<Label>, Diagnostic> {
        let tags =
            ["Opening", "Variation"].into_iter().map_while(|tag| record.tag(tag).filter(|text| !is_unknown(text)));
        let parts: Vec<_> = tags.flat_map(|text| text.split([':', ','])).map(|part| part.trim().to_owned()).collect();
        let eco = record.tag("ECO").and_then(|code| code.parse().ok());
        if eco.is_none() && parts.is_empty() {
            return Ok(None);
        }
        line.read(record)?;
        let mut position = record.start_position()?;
        let after = |&played| position.play_move(played).ok().map(|()| position.key());
        Ok(Some(Label { eco, parts, positions: line.moves().iter().take(NAMED_PLIES).map_while(after).collect() }))
    }
}

impl Names {
    pub fn from_labels(labels: &[Label]) -> Names {
        let mut by_position = HashMap::<&PositionKey, Vec<&Label>>::new();
        for label in labels {
            label.positions.iter().for_each(|key| by_position.entry(key).or_default().push(label));
        }
        Names::Tags(by_position.into_iter().filter_map(|(key, labels)| Some((*key, shared_name(&labels)?))).collect())
    }

    /// The name of exactly this position.
    pub fn of(&self, position: &Position) -> Option<Name> {
        match self {
            Names::Book(book) => {
                book.get(position).map(|found| Name { eco: found.eco().to_string(), name: found.name().into() })
            }
            Names::Tags(names) => names.get(&position.key()).cloned(),
        }
    }

    /// The name of the last of some positions that has one.
    pub fn of_line(&self, positions: &[Position]) -> Option<Name> {
        positions.iter().rev().find_map(|position| self.of(position))
    }
}

fn shared_name(labels: &[&Label]) -> Option<Name> {
    let named: Vec<_> = labels.iter().filter(|label| !label.parts.is_empty()).collect();
    let prefix = |length| agreed(named.iter().map(|label| label.parts.get(..length)));
    let eco = agreed(labels.iter().map(|label| label.eco)).map(|eco| eco.to_string());
    let name = (1..=3).map_while(prefix).last().map(|parts| match parts {
        [family] => family.clone(),
        _ => format!("{}: {}", parts[0], parts[1..].join(", ")),
    });
    Some(Name { name: name.or_else(|| eco.clone())?, eco: eco.unwrap_or_default() })
}

/// The value that four in five have. It is then also the median.
fn agreed<T: Ord + Copy>(values: impl Iterator<Item = Option<T>>) -> Option<T> {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    let median = *values.get(values.len() / 2)?;
    let count = values.iter().filter(|&&value| value == median).count();
    median.filter(|_| count >= LEAST_GAMES && count * 5 >= values.len() * 4)
}
