//! A compiled expression, and whether a game meets it.
//!
//! A test on a null is false, and `not` is its exact opposite, so an expression and its negation
//! together select every game exactly once.

use notation_core::Diagnostic;

use super::moves::MoveCount;
use super::operand::Operand;
use super::test::{Comparison, Scratch, Test};
use crate::columns::{Column, Row, Work};

#[derive(Clone)]
pub enum Expr {
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Not(Box<Expr>),
    Test(Column, Test),
    Columns(Column, Comparison, Column),
    /// `any()`, `all()` or `count()`, which is a test of the game.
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
        match self {
            Expr::All(parts) | Expr::Any(parts) => parts.iter().any(Expr::is_per_move),
            Expr::Not(inner) => inner.is_per_move(),
            Expr::Test(column, _) => column.is_per_move(),
            Expr::Columns(left, _, right) => left.is_per_move() || right.is_per_move(),
            Expr::Count(_) => false,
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
pub fn join(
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
