//! All that a game must meet to be selected.

use std::collections::BTreeMap;
use std::sync::Arc;

use notation_core::collection::Aliases;
use notation_core::search::Search;
use notation_core::{Color, Diagnostic, Record};
use notation_index::__private::{Bounds, Segment};

use super::bounds::Inquiry;
use super::expr::{Expr, MoveTest};
use super::parser;
use super::players::Players;
use super::sample::Sample;
use super::sides::SideTest;
use super::spellings::{NameMatch, Spelling};
use super::test::{NotANumber, Scratch, Test};
use crate::columns::{Column, ColumnSet, GameSource, Per, Row, RowReader};
use crate::error::QueryError;

/// Tests one record at a time, for a program that does its own reading.
///
/// [`Query::filter`](crate::Query::filter) makes one with players, a sample, a board search or an opening book.
///
/// ```
/// let mut filter = notation_table::Filter::new("white_elo >= 2200 and plies > 1")?;
/// let mut reader = notation_core::Reader::new("[WhiteElo \"2300\"]\n\n1. e4 e5 *".as_bytes());
/// assert!(filter.matches(&reader.next_record().unwrap()?)?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Filter {
    pub(crate) conditions: Conditions,
    pub(crate) rows: RowReader,
    pub(crate) aliases: Option<Arc<Aliases>>,
}

impl Filter {
    /// Compiles one condition.
    pub fn new(condition: &str) -> Result<Filter, QueryError> {
        let mut columns = ColumnSet::default();
        let conditions = Conditions::new(&[condition.into()], None, None, None, &mut columns)?;
        Ok(Filter { conditions, rows: RowReader::new(&columns), aliases: None })
    }

    /// Whether the game is selected. It is an error if the work that the answer needs finds the game broken.
    pub fn matches(&mut self, record: &Record<'_>) -> Result<bool, Diagnostic> {
        let renamed = self.aliases.as_ref().and_then(|aliases| aliases.renamed(record));
        let record = renamed.as_ref().map_or(*record, |renamed| renamed.record());
        self.conditions.accepts(&mut self.rows.row(GameSource::Text(&record), 0))
    }
}

notation_core::debug_fields!(Filter {});

/// The tests that a game must pass, the cheapest first.
#[derive(Clone)]
pub struct Conditions {
    sample: Option<Sample>,
    expr: Expr,
    search: Option<Search>,
    /// Picks the rows of a table of moves.
    moves: Option<MoveTest>,
    /// Picks the rows of a table of players.
    sides: Option<SideTest>,
    is_inverted: bool,
    scratch: Scratch,
}

impl Conditions {
    /// A game must meet all of `expressions` and, if there are `players`, have them.
    pub fn new(
        expressions: &[String],
        players: Option<&Players>,
        sample: Option<Sample>,
        search: Option<Search>,
        columns: &mut ColumnSet,
    ) -> Result<Conditions, QueryError> {
        let mut all = Vec::new();
        for text in expressions {
            let expr = parser::parse(text, columns);
            all.push(expr.map_err(|syntax| QueryError::in_condition(syntax.error, text, syntax.span))?);
        }
        if let Some(players) = players {
            all.push(has_players(players, columns)?);
        }
        let (of_moves, of_games): (Vec<_>, _) = Expr::all(all).into_required().into_iter().partition(Expr::is_per_move);
        let moves = (!of_moves.is_empty()).then(|| MoveTest::new(Expr::all(of_moves)));
        if moves.is_some() {
            columns.share_line_with_output();
        }
        let (of_sides, of_games) = of_games.into_iter().partition(|expr| expr.reads(Per::Player));
        let sides = (columns.per == Per::Player).then(|| SideTest::new(Expr::all(of_sides), players, columns));
        Ok(Conditions {
            sample,
            expr: Expr::all(of_games),
            search,
            moves,
            sides: sides.transpose()?,
            is_inverted: false,
            scratch: Scratch::default(),
        })
    }

    pub fn inverted(self, is_inverted: bool) -> Conditions {
        Conditions { is_inverted, ..self }
    }

    pub fn picks_moves(&self) -> bool {
        self.moves.is_some()
    }

    /// A value of the last game that a test compared with a number, and that is no number.
    pub fn take_not_a_number(&mut self) -> Option<NotANumber> {
        self.scratch.not_a_number.take()
    }

    /// The names in the last game that a selection by name took, or left although they are similar.
    pub fn take_spellings(&mut self) -> impl Iterator<Item = (NameMatch, String)> {
        self.scratch.names.met.drain(..)
    }

    /// Which of the games that a segment holds are selected, and the spellings in those that need no test for that.
    ///
    /// `columns` finds a column among those that it stores.
    pub fn bounds(
        &mut self,
        segment: &Segment,
        columns: &dyn Fn(&Column) -> Option<usize>,
    ) -> (Bounds, BTreeMap<Spelling, u64>) {
        let mut inquiry = Inquiry { segment, columns, scratch: &mut self.scratch, names: Vec::new() };
        let mut bounds = inquiry.bounds(&self.expr);
        if let Some(search) = &self.search {
            bounds = segment.search(search, bounds);
        }
        if self.sample.is_some() || self.moves.is_some() || self.sides.is_some() {
            bounds.sure.clear();
        }
        let spellings = inquiry.spellings(&bounds);
        (if self.is_inverted { bounds.negated() } else { bounds }, spellings)
    }

    /// Whether the game is selected. If rows are tested, it must have one that is picked.
    pub fn accepts(&mut self, row: &mut Row<'_>) -> Result<bool, Diagnostic> {
        self.scratch.names.met.clear();
        let is_met = self.sample.is_none_or(|sample| sample.picks(row.source(), row.number()))
            && self.expr.holds(row, &mut self.scratch)?
            && self.search.as_ref().map_or(Ok(true), |search| row.find(search).map(|found| found.is_some()))?;
        self.scratch.names.met.retain(|(found, _)| is_met != (*found == NameMatch::Similar));
        match (&mut self.moves, &mut self.sides) {
            (Some(moves), _) if is_met => moves.pick(row, self.is_inverted, &mut self.scratch),
            (_, Some(sides)) if is_met => sides.pick(row, self.is_inverted, &mut self.scratch),
            _ => Ok(is_met != self.is_inverted),
        }
    }
}

fn has_players(players: &Players, columns: &mut ColumnSet) -> Result<Expr, Diagnostic> {
    let mut all = Vec::new();
    for (names, colors) in &players.groups {
        let test =
            |color: &Color| Ok(Expr::Test(columns.condition(color.name())?, Test::Player(Box::new(names.clone()))));
        all.push(Expr::any(colors.iter().map(test).collect::<Result<_, Diagnostic>>()?));
    }
    Ok(Expr::all(all))
}
