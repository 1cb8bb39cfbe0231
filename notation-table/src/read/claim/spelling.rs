//! Restores PGN's spelling of numbers, dates and results that a spreadsheet or a table library has rewritten.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use chrono::Month;
use notation_core::__private::bridge::quoted;
use notation_core::__private::delimited::is_missing;
use notation_core::{Date, Eco, Outcome, is_unknown};

use crate::columns::ColumnType;

/// The cell as PGN spells it, or `None` if it stands for a missing value. The error says why it does not fit.
pub fn respelled(cell: &str, column_type: ColumnType) -> Result<Option<Cow<'_, str>>, String> {
    let text = cell.trim();
    let standard = match column_type {
        _ if is_unknown(text) => return Ok(Some(cell.into())),
        _ if is_standard(cell, column_type) => return Ok(Some(cell.into())),
        ColumnType::Integer => whole_number(text),
        ColumnType::Date => printed::<Date>(&with_month_as_number(text).unwrap_or_else(|| text.into())),
        ColumnType::Eco => printed::<Eco>(text),
        // Of the tags, only Result is a choice.
        ColumnType::Choice(_) => printed::<Outcome>(text),
        _ => return Ok(Some(cell.into())),
    };
    if is_missing(text) { Ok(None) } else { standard.map(|text| Some(text.into())) }
}

/// Whether a cell plainly has PGN's spelling already, as nearly all have.
fn is_standard(cell: &str, column_type: ColumnType) -> bool {
    match (column_type, cell.as_bytes()) {
        (ColumnType::Integer, digits) => digits.len() < 10 && digits.iter().all(u8::is_ascii_digit),
        (ColumnType::Date, [b'0'..=b'9', _, _, _, b'.', _, _, b'.', _, _]) => {
            cell.parse::<Date>().is_ok_and(Date::is_complete) && cell.bytes().filter(u8::is_ascii_digit).count() == 8
        }
        (ColumnType::Eco, [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9']) => true,
        (ColumnType::Choice(_), b"1-0" | b"0-1" | b"1/2-1/2") => true,
        _ => false,
    }
}

/// The time of day in `2024-03-05T18:30:00`, unless it is midnight, which stands for no time.
pub fn time_after_date(text: &str) -> Option<&str> {
    let time = text[text[..text.find(':')?].rfind([' ', 'T'])? + 1..].trim();
    time.split(['+', '-', 'Z']).next()?.contains(|c| !matches!(c, '0' | ':' | '.')).then_some(time)
}

/// `2024.3.5` for a spreadsheet's `5 Mar 2024` or `March 5, 2024`.
fn with_month_as_number(text: &str) -> Option<String> {
    if !text.contains(char::is_alphabetic) {
        return None;
    }
    let words: Vec<_> = text.split([' ', '-', ',', '.']).filter(|word| !word.is_empty()).collect();
    let &[first, second, year] = &words[..] else { return None };
    let dated = |month: &str, day| Some(format!("{year}.{}.{day}", month.parse::<Month>().ok()?.number_from_month()));
    dated(second, first).or_else(|| dated(first, second)).filter(|_| year.len() == 4)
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
