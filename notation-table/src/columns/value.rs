//! The value of a column, as callers get it.

use std::fmt;

use notation_core::__private::fields::GAP;
use notation_core::{Clock, Date};

use super::Cell;

/// One value of a column. It prints as it would in CSV, before any quoting.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Missing or unknown.
    Null,
    /// True or false.
    Boolean(bool),
    /// A whole number.
    Integer(i64),
    /// A length of time.
    Seconds(Clock),
    /// A date, any part of which may be unknown.
    Date(Date),
    /// Text, which is also the form of a round, an ECO code, a choice and a JSON object.
    Text(String),
    /// A list.
    List(Vec<Value>),
    /// A number with a fraction.
    Number(f64),
}

impl Value {
    pub(crate) fn from_cell(cell: Cell<'_>) -> Value {
        match cell {
            Cell::Null => Value::Null,
            Cell::Bool(truth) => Value::Boolean(truth),
            Cell::Int(number) => Value::Integer(number),
            Cell::Seconds(clock) => Value::Seconds(clock),
            Cell::Thousandths(number) => Value::Number(f64::from(number) / 1000.0),
            Cell::Date(date) => Value::Date(date),
            Cell::List(list) => {
                let mut items = Vec::new();
                list.for_each(|item| items.push(Value::from_cell(item)));
                Value::List(items)
            }
            _ => Value::Text(cell.text(&mut Vec::new()).into()),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Null => f.pad(""),
            Value::Boolean(truth) => truth.fmt(f),
            Value::Integer(number) => number.fmt(f),
            Value::Seconds(clock) => Cell::Seconds(*clock).fmt(f),
            Value::Number(number) => fmt::Debug::fmt(number, f),
            Value::Date(date) => date.fmt(f),
            Value::Text(text) => f.pad(text),
            Value::List(items) => {
                let text = |item: &Value| if *item == Value::Null { GAP.into() } else { item.to_string() };
                let items: Vec<_> = items.iter().map(text).collect();
                f.pad(&items.join(if items.iter().any(|item| item.contains(' ')) { "|" } else { " " }))
            }
        }
    }
}
