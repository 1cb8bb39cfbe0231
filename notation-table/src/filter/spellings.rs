//! Tells which spellings a selection by name took, and which similar ones it left.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::error::invalid;
use crate::observer::Finding;
use crate::text::{clip, plural};

/// How many spellings of each kind a message names.
const LISTED: usize = 8;

/// How the name in a game compares with the names that were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatch {
    /// It has the very words that were asked for.
    Literal,
    /// It is another spelling of a name that was asked for.
    Fitting,
    /// It only resembles one, and is not selected.
    Similar,
}

/// A name as a game spells it.
pub type Spelling = (NameMatch, String);

/// By spelling, the number of games.
#[derive(Default)]
pub struct SpellingCounts(BTreeMap<Spelling, u64>);

impl SpellingCounts {
    pub fn add(&mut self, spelling: Spelling, games: u64) {
        *self.0.entry(spelling).or_default() += games;
    }

    /// The spellings that were taken, and the similar ones that were left, each with the commonest first.
    pub fn lists(&self) -> [Vec<&str>; 2] {
        let mut all: Vec<_> = self.0.iter().collect();
        all.sort_by_key(|(_, games)| Reverse(**games));
        [false, true].map(|is_left| {
            let kind = all.iter().filter(|((found, _), _)| (*found == NameMatch::Similar) == is_left);
            kind.map(|((_, name), _)| name.as_str()).collect()
        })
    }

    /// A warning if similar names were left; else a note, unless each of the `asked` names found just one spelling.
    pub fn finding(&self, asked: usize) -> Option<Finding> {
        let (left, taken): (Vec<_>, Vec<_>) = self.0.iter().partition(|((found, _), _)| *found == NameMatch::Similar);
        let is_plain = taken.len() <= asked && taken.iter().all(|((found, _), _)| *found == NameMatch::Literal);
        let [taken, left] = [taken, left].map(|mut spellings| {
            spellings.sort_by_key(|(_, games)| Reverse(**games));
            let listed = spellings.iter().take(LISTED);
            let listed = listed.map(|((_, name), games)| format!("`{}` ({})", clip(name), plural(**games, "game")));
            let more = (spellings.len() > LISTED).then(|| format!("{} more", spellings.len() - LISTED));
            listed.chain(more).collect::<Vec<_>>().join(", ")
        });
        if left.is_empty() {
            return (!is_plain).then(|| Finding::Note(format!("the name matches {taken}")));
        }
        let taken = if taken.is_empty() { "nobody" } else { &taken };
        let warning = invalid(format_args!("the name matches {taken}, but not the similar {left}"));
        Some(Finding::summary(warning.with_option_hint("name those too, or join the spellings with [[aliases]]")))
    }
}
