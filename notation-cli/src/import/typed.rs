//! Typed cells, as spreadsheets and table libraries rewrite them.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use notation_core::{Date, Eco, Outcome, is_unknown};

use crate::columns::Kind;

/// What R, pandas, spreadsheets and databases write for a missing value.
const MISSING: [&str; 6] = ["NA", "NaN", "<NA>", "N/A", "#N/A", "NULL"];

/// The cell as PGN spells it, or `None` if it stands for a missing value. The error says why it does not fit.
pub fn respelled(cell: &str, kind: Kind) -> Result<Option<Cow<'_, str>>, String> {
    let text = cell.trim();
    let spelling = match kind {
        _ if is_unknown(text) => return Ok(Some(cell.into())),
        Kind::Integer => whole_number(text),
        Kind::Date => printed::<Date>(text),
        Kind::Eco => printed::<Eco>(text),
        // Of the tags, only Result is a choice.
        Kind::Choice(_) => printed::<Outcome>(text),
        _ => return Ok(Some(cell.into())),
    };
    let is_missing = MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(text));
    if is_missing { Ok(None) } else { spelling.map(|text| Some(text.into())) }
}

fn printed<T: FromStr<Err: Display> + Display>(text: &str) -> Result<String, String> {
    text.parse::<T>().map(|value| value.to_string()).map_err(|fault| fault.to_string())
}

/// A column turns into floats once a value is missing, and a spreadsheet may group thousands.
fn whole_number(text: &str) -> Result<String, String> {
    let whole = text.strip_suffix(".0").or(text.strip_suffix(".00")).unwrap_or(text);
    let groups: Vec<_> = whole.split([',', ' ', '\u{a0}', '\u{202f}']).collect();
    let digits = groups.concat();
    if digits.parse::<i64>().is_ok() && groups[1..].iter().all(|group| group.len() == 3) {
        return Ok(digits);
    }
    Err(format!("`{}` is not a whole number", crate::text::clip(text)))
}
