//! A compiled expression, and whether a game meets it.
//!
//! A test on a null is false, and `not` is its exact opposite, so an expression and its negation
//! together select every game exactly once.

use std::cmp::Ordering;

use notation_core::Diagnostic;
use regex::Regex;

use super::operand::Operand;
use super::players::Names;
use crate::columns::{Cell, Column, Row, Work};

#[derive(Clone)]
pub enum Expr {
    All(Vec<Expr>),
    Any(Vec<Expr>),
    Not(Box<Expr>),
    Test(Column, Test),
    Columns(Column, Comparison, Column),
}

#[derive(Clone)]
pub enum Test {
    IsNull,
    Compare(Comparison, Operand),
    Matches(Regex),
    HasItem(Operand),
    Player(Names),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

impl Comparison {
    fn accepts(self, order: Option<Ordering>) -> bool {
        order.is_some_and(|order| match self {
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Equal => order.is_eq(),
            Comparison::AtLeast => order.is_ge(),
            Comparison::Greater => order.is_gt(),
        })
    }
}

impl Expr {
    pub fn all(parts: Vec<Expr>) -> Expr {
        Expr::cheapest_first(parts, Expr::All)
    }

    pub fn any(parts: Vec<Expr>) -> Expr {
        Expr::cheapest_first(parts, Expr::Any)
    }

    pub fn negated_if(self, is_negated: bool) -> Expr {
        if is_negated { Expr::Not(Box::new(self)) } else { self }
    }

    fn cheapest_first(mut parts: Vec<Expr>, join: fn(Vec<Expr>) -> Expr) -> Expr {
        parts.sort_by_cached_key(Expr::needs);
        if parts.len() == 1 { parts.remove(0) } else { join(parts) }
    }

    fn needs(&self) -> Work {
        match self {
            Expr::All(parts) | Expr::Any(parts) => parts.iter().map(Expr::needs).fold(Work::TAGS, Work::and),
            Expr::Not(inner) => inner.needs(),
            Expr::Test(column, _) => column.needs(),
            Expr::Columns(left, _, right) => left.needs().and(right.needs()),
        }
    }

    pub fn holds(&self, row: &mut Row<'_>, scratch: &mut Vec<u8>) -> Result<bool, Diagnostic> {
        match self {
            Expr::All(parts) | Expr::Any(parts) => {
                let decisive = matches!(self, Expr::Any(_));
                // A part that finds the game broken counts only if no other decides, so their order does not matter.
                let mut first_error = None;
                for part in parts {
                    match part.holds(row, scratch) {
                        Ok(holds) if holds == decisive => return Ok(decisive),
                        Ok(_) => {}
                        Err(error) => first_error = first_error.or(Some(error)),
                    }
                }
                first_error.map_or(Ok(!decisive), Err)
            }
            Expr::Not(inner) => Ok(!inner.holds(row, scratch)?),
            Expr::Test(column, test) => Ok(test.passes(row.cell(column)?, scratch)),
            Expr::Columns(left, comparison, right) => {
                let Some(operand) = Operand::of_value(row.cell(right)?, left.column_type()) else { return Ok(false) };
                Ok(comparison.accepts(operand.order_of(row.cell(left)?, scratch)))
            }
        }
    }
}

impl Test {
    fn passes(&self, value: Cell<'_>, scratch: &mut Vec<u8>) -> bool {
        match (self, value) {
            (Test::IsNull, _) => value.is_null(),
            (Test::Compare(comparison, operand), _) => comparison.accepts(operand.order_of(value, scratch)),
            (Test::Matches(pattern), _) => !value.is_null() && pattern.is_match(value.text(scratch)),
            (Test::HasItem(operand), Cell::List(list)) => {
                let mut is_found = false;
                list.for_each(|item| is_found = is_found || operand.order_of(item, scratch) == Some(Ordering::Equal));
                is_found
            }
            (Test::Player(names), Cell::Text(name)) => names.include(name),
            (Test::HasItem(_) | Test::Player(..), _) => false,
        }
    }
}
