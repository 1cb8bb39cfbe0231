//! The types of columns.

use std::fmt;

/// A column's type, which says how its values are compared and stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColumnType {
    /// True or false.
    Boolean,
    /// A whole number.
    Integer,
    /// A length of time.
    Seconds,
    /// A date, any part of which may be unknown.
    Date,
    /// Any text.
    Text,
    /// Text that is ordered by its numbers.
    Round,
    /// An opening's code, from `A00` to `E99`.
    Eco,
    /// One of a few words, ordered as they are listed.
    Choice(&'static [&'static str]),
    /// A list of values of one type.
    List(&'static ColumnType),
    /// A JSON object.
    Object,
    /// A number with a fraction.
    Number,
}

impl fmt::Display for ColumnType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            ColumnType::Boolean => "boolean",
            ColumnType::Integer => "integer",
            ColumnType::Seconds => "seconds",
            ColumnType::Number => "number",
            ColumnType::Date => "date",
            ColumnType::Text => "text",
            ColumnType::Round => "round",
            ColumnType::Eco => "ECO code",
            ColumnType::Choice(_) => "choice",
            ColumnType::List(item) => return f.pad(&format!("list of {item}")),
            ColumnType::Object => "object",
        })
    }
}
