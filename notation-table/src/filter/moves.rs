//! Tests that have an answer for each move of a game's main line.
//!
//! The parts of such a test that are about the whole game are answered first, once. If they decide it, no move is played.

use std::ops::RangeInclusive;

use notation_core::Diagnostic;

use super::expr::{Expr, join};
use super::operand::Operand;
use super::test::{Comparison, Scratch, Test};
use crate::columns::{Column, MoveReader, MoveRow, Row, Work};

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
        MoveCount { test: MoveTest::new(expr), enough: wanted.iter().map(last_change).max().unwrap_or(0), wanted }
    }

    pub fn needs(&self) -> Work {
        self.test.needs
    }

    pub fn holds(&mut self, row: &mut Row<'_>, scratch: &mut Scratch) -> Result<bool, Diagnostic> {
        let (MoveTest { expr, reader, .. }, enough, mut count) = (&mut self.test, self.enough, 0);
        if expr.begin_game(row, scratch)? != Some(false) {
            reader.for_each(row, |ply| count += usize::from(count < enough && expr.holds(ply, scratch)))?;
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
