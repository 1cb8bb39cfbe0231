//! A test on one value.

use std::cmp::Ordering;

use notation_core::search::Pattern;
use regex::Regex;

use super::operand::Operand;
use super::players::{NameScratch, Names};
use crate::columns::{Cell, Column};
use crate::text::clip;

#[derive(Clone)]
pub enum Test {
    /// A list is null if it has no known item.
    IsNull,
    Compare(Comparison, Operand),
    Matches(Regex),
    HasItem(Operand),
    Player(Box<Names>),
    /// Tests the position that a value of `material` is counted from.
    Pattern(Box<Pattern>),
    /// Tests text with one space for each run of white space, since where a comment's lines break means nothing.
    SingleSpaced(Box<Test>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Less,
    AtMost,
    Equal,
    AtLeast,
    Greater,
}

/// A thread's space for testing, and what the tests noticed.
#[derive(Clone, Default)]
pub struct Scratch {
    text: Vec<u8>,
    pub names: NameScratch,
    pub not_a_number: Option<NotANumber>,
}

/// A value that `<` or `>` compared with a number, and that is no number.
#[derive(Clone)]
pub struct NotANumber {
    pub column: String,
    pub text: String,
}

impl Comparison {
    /// The comparison that says the same with its sides swapped.
    pub fn swapped(self) -> Comparison {
        match self {
            Comparison::Less => Comparison::Greater,
            Comparison::AtMost => Comparison::AtLeast,
            Comparison::Equal => Comparison::Equal,
            Comparison::AtLeast => Comparison::AtMost,
            Comparison::Greater => Comparison::Less,
        }
    }

    #[inline]
    pub fn holds(self, column: &Column, value: Cell<'_>, operand: &Operand, scratch: &mut Scratch) -> bool {
        let Some(order) = operand.order_of(value, &mut scratch.text) else {
            if let (Operand::Number(_), Cell::Text(text), false) = (operand, value, self == Comparison::Equal) {
                scratch.note_not_a_number(column, text);
            }
            return false;
        };
        match self {
            Comparison::Less => order.is_lt(),
            Comparison::AtMost => order.is_le(),
            Comparison::Equal => order.is_eq(),
            Comparison::AtLeast => order.is_ge(),
            Comparison::Greater => order.is_gt(),
        }
    }
}

impl Scratch {
    #[cold]
    fn note_not_a_number(&mut self, column: &Column, text: &str) {
        self.not_a_number.get_or_insert_with(|| NotANumber { column: column.name().into(), text: clip(text) });
    }
}

impl Test {
    pub fn passes(&self, column: &Column, value: Cell<'_>, scratch: &mut Scratch) -> bool {
        match (self, value) {
            (Test::IsNull, Cell::List(list)) => {
                let mut is_null = true;
                list.for_each(|item| is_null &= item.is_null());
                is_null
            }
            (Test::IsNull, _) => value.is_null(),
            (Test::Compare(comparison, operand), _) => comparison.holds(column, value, operand, scratch),
            (Test::Matches(pattern), _) => !value.is_null() && pattern.is_match(value.text(&mut scratch.text)),
            (Test::HasItem(operand), Cell::List(list)) => {
                let mut is_found = false;
                list.for_each(|item| {
                    is_found = is_found || operand.order_of(item, &mut scratch.text) == Some(Ordering::Equal);
                });
                is_found
            }
            (Test::Player(names), Cell::Text(name)) => names.test(name, &mut scratch.names),
            (Test::SingleSpaced(test), Cell::Text(text)) if !is_single_spaced(text) => {
                test.passes(column, Cell::Text(&single_spaced(text)), scratch)
            }
            (Test::SingleSpaced(test), _) => test.passes(column, value, scratch),
            (Test::Pattern(pattern), Cell::Material(position)) => pattern.matches(position),
            (Test::HasItem(_) | Test::Player(_) | Test::Pattern(_), _) => false,
        }
    }
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn is_single_spaced(text: &str) -> bool {
    text.split(' ').all(|word| !word.is_empty() && !word.contains(char::is_whitespace))
}
