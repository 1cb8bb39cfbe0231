//! Which games of an index's segment an expression selects, as far as that can be told without a row for each.
//!
//! The tests are the very ones that rows get. Here each is asked once for each different value of a column.

use notation_index::__private::{Bounds, Segment};

use super::expr::Expr;
use super::operand::Operand;
use super::test::{Scratch, Test};
use crate::columns::{Cell, Column};

impl Expr {
    pub fn bounds(
        &self,
        segment: &Segment,
        columns: &dyn Fn(&Column) -> Option<usize>,
        scratch: &mut Scratch,
    ) -> Bounds {
        let mut each = |part: &Expr| part.bounds(segment, columns, scratch);
        match self {
            Expr::All(parts) => parts.iter().map(each).fold(Bounds::exactly(segment.all_games()), Bounds::and),
            Expr::Any(parts) => parts.iter().map(each).fold(Bounds::exactly(segment.no_games()), Bounds::or),
            Expr::Not(inner) => each(inner).negated(),
            Expr::Test(column, test @ Test::Compare(_, Operand::Number(wanted))) if column.is_game_number() => {
                by_number(segment, *wanted, |number| test.passes(column, Cell::Int(number as i64), scratch))
            }
            Expr::Test(column, test) => match columns(column) {
                Some(place) => by_value(segment, place, column, test, scratch),
                None => Bounds::unknown(segment),
            },
            Expr::Columns(..) | Expr::Count(_) => Bounds::unknown(segment),
        }
    }
}

fn by_value(segment: &Segment, place: usize, column: &Column, test: &Test, scratch: &mut Scratch) -> Bounds {
    let probes = if let Test::Player(names) = test { Some(names.probes()) } else { None };
    let [sure, mut possible] = segment.column(place).select(probes.as_deref(), |value| {
        let passes = test.passes(column, value, scratch);
        // What a test notices, such as the spelling of a name, is counted by games. So those games get their rows.
        let has_noticed = scratch.not_a_number.take().is_some() | (scratch.names.met.drain(..).len() > 0);
        (!has_noticed).then_some(passes)
    });
    possible |= &sure;
    Bounds { sure, possible }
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
