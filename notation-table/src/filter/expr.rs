//! A compiled expression, and whether a game or a move meets it.
//!
//! A test on a null is false, and `not` is its exact opposite, so an expression and its negation
//! together select every game exactly once.

use std::ops::RangeInclusive;

use notation_core::Diagnostic;
use notation_core::search::Search;

use super::operand::Operand;
use super::test::{Comparison, Scratch, Test};
use crate::columns::{Column, MoveReader, MoveRow, Per, Row, Work};

#[derive(Clone)]
pub enum Expr {
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Not(Box<Expr>),
    Test(Column, Test),
    Columns(Column, Comparison, Column),
    /// `any()`, `all()`, `count()` or `streak()`, which is a test of the game.
    Count(Box<MoveCount>),
}

impl Expr {
    pub fn all(parts: Vec<Expr>) -> Expr {
        Expr::cheapest_first(parts.into_iter().flat_map(Expr::into_required).collect(), Expr::All)
    }

    pub fn any(parts: Vec<Expr>) -> Expr {
        Expr::cheapest_first(parts, Expr::Any)
    }

    pub fn negated_if(self, is_negated: bool) -> Expr {
        if is_negated { Expr::Not(Box::new(self)) } else { self }
    }

    /// The parts that must all hold.
    pub fn into_required(self) -> Vec<Expr> {
        if let Expr::All(parts) = self { parts } else { vec![self] }
    }

    fn cheapest_first(mut parts: Vec<Expr>, join: fn(Vec<Expr>) -> Expr) -> Expr {
        parts.sort_by_cached_key(Expr::needs);
        if parts.len() == 1 { parts.remove(0) } else { join(parts) }
    }

    pub fn needs(&self) -> Work {
        match self {
            Expr::All(parts) | Expr::Any(parts) => parts.iter().map(Expr::needs).fold(Work::TAGS, Work::and),
            Expr::Not(inner) => inner.needs(),
            Expr::Test(column, _) => column.needs(),
            Expr::Columns(left, _, right) => left.needs().and(right.needs()),
            Expr::Count(count) => count.needs(),
        }
    }

    /// Whether it has an answer for each move, and so none for the game.
    pub fn is_per_move(&self) -> bool {
        self.reads(Per::Move)
    }

    /// Whether its answer may differ between the moves of a game, or between its players.
    pub fn reads(&self, per: Per) -> bool {
        match self {
            Expr::All(parts) | Expr::Any(parts) => parts.iter().any(|part| part.reads(per)),
            Expr::Not(inner) => inner.reads(per),
            Expr::Test(column, _) => column.per() == per,
            Expr::Columns(left, _, right) => left.per() == per || right.per() == per,
            Expr::Count(count) => per == Per::Player && count.is_per_player,
        }
    }

    pub fn holds(&mut self, row: &mut Row<'_>, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        let decisive = matches!(self, Expr::Any(_));
        match self {
            Expr::All(parts) | Expr::Any(parts) => {
                let answers = parts.iter_mut().map(|part| part.holds(row, scratch).map(Some));
                Ok(join(answers, decisive)? == Some(true))
            }
            Expr::Not(inner) => Ok(!inner.holds(row, scratch)?),
            Expr::Test(column, test) => Ok(test.passes(column, row.cell(column)?, scratch)),
            Expr::Columns(left, comparison, right) => {
                let operand = Operand::of_value(row.cell(right)?, left.column_type(), *comparison != Comparison::Equal);
                let Some(operand) = operand else { return Ok(false) };
                Ok(comparison.holds(left, row.cell(left)?, &operand, scratch))
            }
            Expr::Count(count) => count.holds(row, scratch),
        }
    }
}

/// Joins answers by `or` if `decisive` is true, else by `and`. `None` is an answer that is not known yet.
///
/// A part that finds the game broken counts only if no other decides, so their order does not matter.
#[inline]
fn join(
    answers: impl Iterator<Item = Result<Option<bool>, Diagnostic>>,
    decisive: bool,
) -> Result<Option<bool>, Diagnostic> {
    let (mut joined, mut first_error) = (Some(!decisive), None);
    for answer in answers {
        match answer {
            Ok(Some(holds)) if holds == decisive => return Ok(Some(decisive)),
            Ok(Some(_)) => {}
            Ok(None) => joined = None,
            Err(error) => first_error = first_error.or(Some(error)),
        }
    }
    first_error.map_or(Ok(joined), Err)
}

/// A test that has an answer for each move of a game's main line.
///
/// Its parts that are about the whole game are answered first, once. If they decide it, no move is played.
#[derive(Clone)]
pub struct MoveTest {
    expr: MoveExpr,
    reader: MoveReader,
    needs: Work,
}

/// Whether the number of moves that pass a test lies in one of some ranges.
#[derive(Clone)]
pub struct MoveCount {
    test: MoveTest,
    wanted: Vec<RangeInclusive<usize>>,
    /// From this number on, more moves do not change the answer.
    enough: usize,
    /// Whether only the longest run of such moves counts.
    is_streak: bool,
    is_per_player: bool,
}

#[derive(Clone)]
enum MoveExpr {
    All(Vec<MoveExpr>),
    Any(Vec<MoveExpr>),
    Not(Box<MoveExpr>),
    Test(Column, Test),
    Columns(Column, Comparison, Column),
    /// A test of the game, and its answer for the current one.
    OfGame(Expr, bool),
    /// Compares a column of moves with a column of games, whose value in the current game is kept here.
    WithGame(Column, Comparison, Column, Option<Operand>),
}

impl MoveTest {
    pub fn new(expr: Expr) -> MoveTest {
        let (needs, mut columns) = (expr.needs(), Vec::new());
        let expr = MoveExpr::new(expr, &mut columns);
        MoveTest { expr, reader: MoveReader::new(&columns), needs }
    }

    /// Gives rows only to the moves that pass, or with `is_inverted` to the others. Says whether there may be any.
    pub fn pick(&mut self, row: &mut Row<'_>, is_inverted: bool, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        if let Some(holds) = self.expr.begin_game(row, scratch)? {
            return Ok(holds != is_inverted);
        }
        let expr = &self.expr;
        self.reader.pick(row, |ply| expr.holds(ply, scratch) != is_inverted)
    }
}

impl MoveCount {
    pub fn new(expr: Expr, wanted: Vec<RangeInclusive<usize>>) -> MoveCount {
        let last_change = |range: &RangeInclusive<usize>| range.end().checked_add(1).unwrap_or(*range.start());
        let (enough, is_per_player) = (wanted.iter().map(last_change).max().unwrap_or(0), expr.reads(Per::Player));
        MoveCount { test: MoveTest::new(expr), wanted, enough, is_streak: false, is_per_player }
    }

    pub fn streak(expr: Expr, wanted: Vec<RangeInclusive<usize>>) -> MoveCount {
        MoveCount { is_streak: true, ..MoveCount::new(expr, wanted) }
    }

    pub fn needs(&self) -> Work {
        self.test.needs
    }

    /// A search of the board that every game matches for which this holds. An index answers that with little replay.
    pub fn implied_search(&self) -> Search {
        let required = match &self.test.expr {
            _ if self.wanted.iter().any(|range| range.contains(&0)) => &[],
            MoveExpr::All(parts) => &parts[..],
            only => std::slice::from_ref(only),
        };
        required.iter().fold(Search::new(), |search, part| match part {
            MoveExpr::Test(_, Test::Pattern(pattern)) => search.pattern((**pattern).clone()),
            MoveExpr::Test(_, Test::Compare(Comparison::Equal, Operand::Material(material, _))) => {
                search.material(material.clone())
            }
            _ => search,
        })
    }

    pub fn holds(&mut self, row: &mut Row<'_>, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        let (MoveTest { expr, reader, .. }, enough, mut count) = (&mut self.test, self.enough, 0);
        if expr.begin_game(row, scratch)? != Some(false) {
            let (is_streak, mut run) = (self.is_streak, 0);
            reader.for_each(row, |ply| {
                if count < enough && expr.holds(ply, scratch) {
                    run += 1;
                    count = count.max(run);
                } else if is_streak {
                    run = 0;
                }
            })?;
        }
        Ok(self.wanted.iter().any(|range| range.contains(&count)))
    }
}

impl MoveExpr {
    /// Adds the columns of moves that it reads to `columns`.
    fn new(expr: Expr, columns: &mut Vec<Column>) -> MoveExpr {
        let mut each =
            |parts: Vec<Expr>| parts.into_iter().map(|part| MoveExpr::new(part, columns)).collect::<Vec<_>>();
        match expr {
            _ if !expr.is_per_move() => MoveExpr::OfGame(expr, false),
            Expr::Count(_) => MoveExpr::OfGame(expr, false),
            Expr::All(parts) => MoveExpr::All(each(parts)),
            Expr::Any(parts) => MoveExpr::Any(each(parts)),
            Expr::Not(inner) => MoveExpr::Not(Box::new(MoveExpr::new(*inner, columns))),
            Expr::Test(column, test) => {
                columns.push(column.clone());
                MoveExpr::Test(column, test)
            }
            Expr::Columns(left, comparison, right) => {
                columns.extend([&left, &right].into_iter().filter(|column| column.is_per_move()).cloned());
                match (left.is_per_move(), right.is_per_move()) {
                    (true, true) => MoveExpr::Columns(left, comparison, right),
                    (true, false) => MoveExpr::WithGame(left, comparison, right, None),
                    (false, _) => MoveExpr::WithGame(right, comparison.swapped(), left, None),
                }
            }
        }
    }

    /// Answers the parts that are about the whole game. Gives the result if those parts decide it for every move.
    fn begin_game(&mut self, row: &mut Row<'_>, scratch: &mut Scratch) -> Result<Option<bool>, Diagnostic> {
        let decisive = matches!(self, MoveExpr::Any(_));
        match self {
            // The parts after the one that decides are left as they were, and `holds` does not reach them either.
            MoveExpr::All(parts) | MoveExpr::Any(parts) => {
                join(parts.iter_mut().map(|part| part.begin_game(row, scratch)), decisive)
            }
            MoveExpr::Not(inner) => Ok(inner.begin_game(row, scratch)?.map(|holds| !holds)),
            MoveExpr::Test(..) | MoveExpr::Columns(..) => Ok(None),
            MoveExpr::OfGame(expr, holds) => {
                *holds = expr.holds(row, scratch)?;
                Ok(Some(*holds))
            }
            MoveExpr::WithGame(column, comparison, of_game, operand) => {
                *operand =
                    Operand::of_value(row.cell(of_game)?, column.column_type(), *comparison != Comparison::Equal);
                Ok(operand.is_none().then_some(false))
            }
        }
    }

    fn holds(&self, ply: &MoveRow<'_>, scratch: &mut Scratch) -> bool {
        match self {
            MoveExpr::All(parts) => parts.iter().all(|part| part.holds(ply, scratch)),
            MoveExpr::Any(parts) => parts.iter().any(|part| part.holds(ply, scratch)),
            MoveExpr::Not(inner) => !inner.holds(ply, scratch),
            MoveExpr::Test(column, test) => test.passes(column, ply.get(column), scratch),
            MoveExpr::Columns(left, comparison, right) => {
                Operand::of_value(ply.get(right), left.column_type(), *comparison != Comparison::Equal)
                    .is_some_and(|operand| comparison.holds(left, ply.get(left), &operand, scratch))
            }
            MoveExpr::OfGame(_, holds) => *holds,
            MoveExpr::WithGame(column, comparison, _, operand) => {
                operand.as_ref().is_some_and(|operand| comparison.holds(column, ply.get(column), operand, scratch))
            }
        }
    }
}
