//! Which games of an index's segment an expression selects, as far as that can be told without a row for each.
//!
//! The tests are the very ones that rows get. Here each is asked once for each different value of a column.

use std::collections::BTreeMap;

use notation_index::__private::{Bounds, GameSet, Segment, Values};

use super::expr::Expr;
use super::operand::Operand;
use super::spellings::{NameMatch, Spelling};
use super::test::{Scratch, Test};
use crate::columns::{Cell, Column};

/// Asks a segment about the parts of an expression.
pub struct Inquiry<'a> {
    pub segment: &'a Segment,
    /// Finds a column among those that the segment stores.
    pub columns: &'a dyn Fn(&Column) -> Option<usize>,
    pub scratch: &'a mut Scratch,
    pub names: Vec<MetNames<'a>>,
}

/// The names in one column that a selection by name took or found similar, by their places, and the games with them.
pub struct MetNames<'a> {
    values: Values<'a>,
    spellings: Vec<(usize, Spelling)>,
    games: GameSet,
}

impl Inquiry<'_> {
    pub fn bounds(&mut self, expr: &Expr) -> Bounds {
        let segment = self.segment;
        let mut each = |part: &Expr| self.bounds(part);
        match expr {
            Expr::All(parts) => {
                parts.iter().map(each).reduce(Bounds::and).unwrap_or_else(|| Bounds::exactly(segment.all_games()))
            }
            Expr::Any(parts) => {
                parts.iter().map(each).reduce(Bounds::or).unwrap_or_else(|| Bounds::exactly(segment.no_games()))
            }
            Expr::Not(inner) => each(inner).negated(),
            Expr::Test(column, test @ Test::Compare(_, Operand::Number(wanted))) if column.is_game_number() => {
                by_number(segment, *wanted, |number| test.passes(column, Cell::Int(number as i64), self.scratch))
            }
            Expr::Test(column, test) => match (self.columns)(column) {
                Some(place) => self.by_value(place, column, test),
                None => Bounds::unknown(segment),
            },
            Expr::Count(count) => segment.search(&count.implied_search(), Bounds::unknown(segment)),
            Expr::Columns(..) => Bounds::unknown(segment),
        }
    }

    fn by_value(&mut self, place: usize, column: &Column, test: &Test) -> Bounds {
        let (values, scratch, mut spellings) = (self.segment.column(place), &mut *self.scratch, Vec::new());
        let probes = if let Test::Player(names) = test { Some(names.probes()) } else { None };
        let [sure, mut noticed] = values.select(probes.as_deref(), |place, value| {
            let (passes, spelling) = (test.passes(column, value, scratch), scratch.names.met.pop());
            let has_noticed = spelling.is_some() | scratch.not_a_number.take().is_some();
            spellings.extend(spelling.map(|spelling| (place, spelling)));
            [passes, has_noticed]
        });
        if probes.is_some() {
            self.names.push(MetNames { values, spellings, games: noticed });
            return Bounds::exactly(sure);
        }
        // Text that was taken for a number is reported from the rows of its games.
        noticed |= &sure;
        Bounds { sure, possible: noticed }
    }

    /// Counts the spellings in the games that `bounds` settle, as their rows would have.
    pub fn spellings(self, bounds: &Bounds) -> BTreeMap<Spelling, u64> {
        let mut all = BTreeMap::new();
        for MetNames { values, spellings, games } in self.names {
            let mut counts = vec![0; spellings.len()];
            for game in games.ones() {
                let Ok(index) = spellings.binary_search_by_key(&values.place_of(game), |(place, _)| *place) else {
                    continue;
                };
                let is_similar = spellings[index].1.0 == NameMatch::Similar;
                counts[index] +=
                    u64::from(if is_similar { !bounds.possible.contains(game) } else { bounds.sure.contains(game) });
            }
            for ((_, spelling), count) in spellings.into_iter().zip(counts).filter(|&(_, count)| count > 0) {
                *all.entry(spelling).or_default() += count;
            }
        }
        all
    }
}

/// Games are in the order of their numbers, so a comparison has one answer each for those below, at and above `wanted`.
fn by_number(segment: &Segment, wanted: f64, mut passes: impl FnMut(u64) -> bool) -> Bounds {
    let below = segment.partition_by_number(|number| (number as f64) < wanted);
    let above = segment.partition_by_number(|number| number as f64 <= wanted).max(below);
    let mut games = segment.no_games();
    for run in [0..below, below..above, above..segment.games()] {
        if !run.is_empty() && passes(segment.number(run.start)) {
            games.insert_range(run);
        }
    }
    Bounds::exactly(games)
}
