//! Restores PGN's spelling of numbers, dates and results that a spreadsheet or a table library has rewritten.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use notation_core::__bridge::quoted;
use notation_core::__delimited::is_missing;
use notation_core::{Date, Eco, Outcome, is_unknown};

use crate::columns::ColumnType;

/// The cell as PGN spells it, or `None` if it stands for a missing value. The error says why it does not fit.
pub fn respelled(cell: &str, column_type: ColumnType) -> Result<Option<Cow<'_, str>>, String> {
    let text = cell.trim();
    let standard = match column_type {
        _ if is_unknown(text) => return Ok(Some(cell.into())),
        ColumnType::Integer => whole_number(text),
        ColumnType::Date => printed::<Date>(text),
        ColumnType::Eco => printed::<Eco>(text),
        // Of the tags, only Result is a choice.
        ColumnType::Choice(_) => printed::<Outcome>(text),
        _ => return Ok(Some(cell.into())),
    };
    if is_missing(text) { Ok(None) } else { standard.map(|text| Some(text.into())) }
}

fn printed<T: FromStr<Err: Display> + Display>(text: &str) -> Result<String, String> {
    text.parse::<T>().map(|value| value.to_string()).map_err(|error| error.to_string())
}

/// A column turns into floats once a value is missing, and a spreadsheet may group thousands.
fn whole_number(text: &str) -> Result<String, String> {
    let whole = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    let groups: Vec<_> = whole.split([',', ' ', '\u{a0}', '\u{202f}']).collect();
    let digits = groups.concat();
    if digits.parse::<i64>().is_ok() && groups[1..].iter().all(|group| group.len() == 3) {
        return Ok(digits);
    }
    Err(format!("{} is not a whole number", quoted(text)))
}
