use std::fmt;
use std::str::FromStr;

use crate::chess::spelling::DASHES;
use crate::text::{ParseError, pad_ascii, whole_number};

const HOW_TO_WRITE: &str = "write it like 1992.08.31, with ?? for what is not known";

/// A date of which any part may be unknown: `1992.08.31`, `1993.??.??`, `????.??.??`.
///
/// It also reads `2024-03-05`, `2024/3/5`, `1902.` and `25.12.2024`, passes over a time that follows,
/// and always prints PGN's form.
/// `03/04/2024` is refused, since it means one day in London and another in New York. Dates are
/// ordered by year, month and day, and an unknown part comes before every known one.
///
/// ```
/// let date: notation_core::Date = "1993.??.??".parse()?;
/// assert_eq!((date.year(), date.month()), (Some(1993), None));
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date {
    year: Option<u16>,
    month: Option<u8>,
    day: Option<u8>,
}

impl Date {
    /// `????.??.??`
    pub const UNKNOWN: Date = Date { year: None, month: None, day: None };

    /// A date from its parts. It is an error if the calendar has no such day.
    pub fn new(year: Option<u16>, month: Option<u8>, day: Option<u8>) -> Result<Date, ParseError> {
        Date { year, month, day }.checked().map_err(|fault| {
            let parts = [year, month.map(u16::from), day.map(u16::from)];
            let text = parts.map(|part| part.map_or("??".into(), |number| format!("{number:02}"))).join(".");
            ParseError::new(&text, "a date", &fault)
        })
    }

    /// The year, from 0 to 9999.
    pub const fn year(self) -> Option<u16> {
        self.year
    }

    /// The month, from 1 to 12.
    pub const fn month(self) -> Option<u8> {
        self.month
    }

    /// The day of the month, from 1.
    pub const fn day(self) -> Option<u8> {
        self.day
    }

    /// Whether the year, the month and the day are all known.
    pub const fn is_complete(self) -> bool {
        self.year.is_some() && self.month.is_some() && self.day.is_some()
    }

    fn checked(self) -> Result<Date, String> {
        let may_leap = self.year.is_none_or(|year| year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
        let days = match self.month {
            Some(0 | 13..) => return Err("months run from 1 to 12".into()),
            Some(2) => 28 + u8::from(may_leap),
            Some(4 | 6 | 9 | 11) => 30,
            _ => 31,
        };
        if self.day.is_some_and(|day| !(1..=days).contains(&day)) {
            return Err(format!("the days of that month run from 1 to {days}"));
        }
        if self.year.is_some_and(|year| year > 9999) {
            return Err("a year has four digits".into());
        }
        Ok(self)
    }

    fn read(text: &str) -> Result<Date, String> {
        if crate::text::is_unknown(text) {
            return Ok(Date::UNKNOWN);
        }
        let text = without_tail(text);
        let mut parts = text.split(|c| c == '.' || c == '/' || DASHES.contains(&c)).map(str::trim);
        let (year, month, day) = match [parts.next(), parts.next(), parts.next(), parts.next()] {
            [Some(year), month, day, None] if year.len() == 4 => (year, month.unwrap_or("?"), day.unwrap_or("?")),
            [Some(month), Some(year), None, None] if year.len() == 4 => (year, month, "?"),
            // Dots are the European way, in which the day always comes first.
            [Some(day), Some(month), Some(year), None] if year.len() == 4 && text.contains('.') => (year, month, day),
            [Some(first), Some(second), Some(year), None] if year.len() == 4 => {
                match (part::<u8>(first, 2)?, part::<u8>(second, 2)?) {
                    (Some(13..), _) => (year, second, first),
                    (_, Some(13..)) => (year, first, second),
                    (one, other) if one == other => (year, first, second),
                    _ => {
                        return Err(format!(
                            "it is ambiguous; write {year}.{first:0>2}.{second:0>2} or {year}.{second:0>2}.{first:0>2}"
                        ));
                    }
                }
            }
            _ => return Err(HOW_TO_WRITE.into()),
        };
        Date { year: part(year, 4)?, month: part(month, 2)?, day: part(day, 2)? }.checked()
    }
}

/// A date without the time or the period that follows it.
fn without_tail(text: &str) -> &str {
    let time = text.find(':').and_then(|colon| {
        let (date, hour) = text[..colon].rsplit_once([' ', 'T'])?;
        whole_number::<u8>(hour).map(|_| date)
    });
    time.unwrap_or(text).trim_end_matches(['.', ',', ' '])
}

/// A number of at most `width` digits; `None` for question marks.
fn part<T: FromStr>(text: &str, width: usize) -> Result<Option<T>, &'static str> {
    match text.len() {
        len if len == 0 || len > width => Err(HOW_TO_WRITE),
        _ if text.bytes().all(|byte| byte == b'?') => Ok(None),
        _ => whole_number(text).map(Some).ok_or(HOW_TO_WRITE),
    }
}

impl FromStr for Date {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Date, ParseError> {
        Date::read(text.trim()).map_err(|fault| ParseError::new(text, "a date", &fault))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = *b"????.??.??";
        for (places, part) in [(0..4, self.year), (5..7, self.month.map(u16::from)), (8..10, self.day.map(u16::from))] {
            let Some(mut number) = part else { continue };
            for digit in text[places].iter_mut().rev() {
                *digit = b'0' + (number % 10) as u8;
                number /= 10;
            }
        }
        pad_ascii(f, &text)
    }
}

crate::text::debug_as_display!(Date);
