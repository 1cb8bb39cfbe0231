//! What the tags WhiteElo and BlackElo say, for every column and command.

use crate::text::{ParseError, is_unknown, whole_number};

/// No list rates anybody higher, so a larger number is a mistake or a program's mark for "unrated".
pub const MAX_RATING: u32 = 4999;

/// What programs write in words for a player with no rating.
const UNRATED: [&str; 7] = ["unrated", "unr", "unknown", "none", "n/a", "----", "++++"];

/// The rating in a tag's value, or `None` if the value says that there is none, as `?`, `0` and `-1` do.
///
/// A provisional rating, such as `1873?` or `1873P`, is its number.
///
/// ```
/// use notation_core::parse_rating;
///
/// assert_eq!((parse_rating("1873?")?, parse_rating("0")?), (Some(1873), None));
/// assert!(parse_rating("18730").is_err());
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[inline]
pub fn parse_rating(text: &str) -> Result<Option<u32>, ParseError> {
    match text.parse() {
        Ok(rating @ 1..=MAX_RATING) => Ok(Some(rating)),
        _ => parse_unusual(text.trim()),
    }
}

fn parse_unusual(text: &str) -> Result<Option<u32>, ParseError> {
    if is_unknown(text) || UNRATED.iter().any(|word| word.eq_ignore_ascii_case(text)) {
        return Ok(None);
    }
    // A table with a gap in its ratings often holds the others as floats.
    let number = text.strip_suffix(['?', 'P', 'E']).or(text.strip_suffix(".0")).unwrap_or(text).trim_end();
    match whole_number(number) {
        Some(0) => Ok(None),
        Some(rating @ ..=MAX_RATING) => Ok(Some(rating)),
        _ if number.parse::<i64>().is_ok_and(i64::is_negative) => Ok(None),
        _ => Err(ParseError::new(text, "a rating", &format!("write a whole number from 1 to {MAX_RATING}"))),
    }
}
