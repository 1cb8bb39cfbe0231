//! Decimal numbers as scaled integers, so that nothing is lost to floating point.

use std::fmt;

/// One to fifteen digits, which leaves room to scale the number by a thousand.
#[inline]
pub(super) fn digits(text: &[u8]) -> Option<u64> {
    if !(1..=15).contains(&text.len()) {
        return None;
    }
    text.iter().try_fold(0, |number, byte| byte.is_ascii_digit().then(|| number * 10 + u64::from(byte - b'0')))
}

/// What comes before the first `separator`, and what comes after it if there is one.
#[inline]
pub(super) fn split(text: &[u8], separator: u8) -> (&[u8], Option<&[u8]>) {
    match text.iter().position(|&byte| byte == separator) {
        Some(at) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

/// Reads `12`, `12.5` or `.5`, times ten to the power of `PLACES`, rounded to the nearest.
#[inline]
pub(super) fn scaled<const PLACES: usize>(text: &[u8]) -> Option<u64> {
    let (whole, Some(fraction)) = split(text, b'.') else { return Some(digits(text)? * 10u64.pow(PLACES as u32)) };
    if fraction.is_empty() || !fraction.iter().all(u8::is_ascii_digit) {
        return None;
    }
    let digit = |place: usize| fraction.get(place).map_or(0, |byte| u64::from(byte - b'0'));
    let whole = if whole.is_empty() { 0 } else { digits(whole)? };
    Some((0..PLACES).fold(whole, |number, place| number * 10 + digit(place)) + u64::from(digit(PLACES) >= 5))
}

/// Shows the part of some milliseconds that is below a second: `.8`, `.109`, or nothing.
pub(super) struct Fraction(pub(super) u64);

impl fmt::Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 % 1000 {
            0 => Ok(()),
            millis if millis % 100 == 0 => write!(f, ".{}", millis / 100),
            millis if millis % 10 == 0 => write!(f, ".{:02}", millis / 10),
            millis => write!(f, ".{millis:03}"),
        }
    }
}
