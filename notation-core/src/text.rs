//! Small helpers for reading and writing text.

use std::borrow::Cow;
use std::fmt::{self, Write};
use std::ops::Range;
use std::str::FromStr;

/// Bytes of a game's text.
pub(crate) type Span = Range<usize>;

/// How many characters of a user's text a message quotes.
const QUOTED_CHARS: usize = 60;

/// Gives types a `Debug` that reads like their `Display`, since that is what `unwrap` shows.
macro_rules! debug_as_display {
    ($($name:ident),+) => {$(
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, concat!(stringify!($name), "({})"), self)
            }
        }
    )+};
}
pub(crate) use debug_as_display;

/// Gives a type that cannot derive `Debug`, or is too large to show, one with only the listed fields.
#[doc(hidden)]
#[macro_export]
macro_rules! debug_fields {
    ($kind:ident $(<$($parameter:tt),+>)? { $($($field:ident).+),* }) => {
        impl $(<$($parameter),+>)? std::fmt::Debug for $kind $(<$($parameter),+>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($kind))
                    $(.field(stringify!($($field).+), &self.$($field).+))*
                    .finish_non_exhaustive()
            }
        }
    };
}
pub(crate) use debug_fields;

/// Gives types a `Display` that pads the text which the named method returns.
macro_rules! display_as {
    ($method:ident: $($name:ty),+) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.$method())
            }
        }
    )+};
}
pub(crate) use display_as;

/// Declares an enum in which each variant has a name. It gets `ALL` and the method that gives the name, and prints
/// as the name.
macro_rules! named_enum {
    ($method:ident: $(#[$attribute:meta])* $visibility:vis enum $kind:ident {
        $($(#[$doc:meta])* $variant:ident = $name:literal,)+
    }) => {
        $(#[$attribute])*
        $visibility enum $kind {
            $($(#[$doc])* #[doc = concat!("\n\nIts name is `", $name, "`.")] $variant,)+
        }

        impl $kind {
            /// All of them, in the order of their declaration.
            #[allow(dead_code)]
            pub const ALL: &'static [$kind] = &[$($kind::$variant),+];

            /// The name that it prints as.
            pub const fn $method(self) -> &'static str {
                match self { $($kind::$variant => $name,)+ }
            }
        }

        crate::text::display_as!($method: $kind);
    };
}
pub(crate) use named_enum;

/// Makes text from a file safe to show: control characters, which a terminal would obey, become
/// visible ones.
///
/// ```
/// assert_eq!(notation_core::printable("a\x1b[2J"), "a␛[2J");
/// ```
pub fn printable(text: &str) -> String {
    into_printable(text.to_owned())
}

pub(crate) fn into_printable(text: String) -> String {
    if is_printable_ascii(&text) { text } else { text.chars().map(printable_char).collect() }
}

/// With no early exit, the compiler tests many bytes at once.
fn is_printable_ascii(text: &str) -> bool {
    text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'))
}

/// Appends `text`, safe to show.
pub(crate) fn push_printable(out: &mut String, text: &str) {
    if is_printable_ascii(text) { out.push_str(text) } else { out.extend(text.chars().map(printable_char)) }
}

fn printable_char(c: char) -> char {
    match c {
        '\t' => ' ',
        '\0'..' ' => char::from_u32(0x2400 + u32::from(c)).unwrap_or('�'),
        // C1 controls, and the marks that reverse the direction of text.
        '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '�',
        _ => c,
    }
}

/// Appends the start of `text`, safe to show.
pub(crate) fn push_clipped(out: &mut String, text: &str) {
    let cut = if text.len() > QUOTED_CHARS { text.char_indices().nth(QUOTED_CHARS) } else { None };
    push_printable(out, cut.map_or(text, |(end, _)| &text[..end]));
    if cut.is_some() {
        out.push('…');
    }
}

/// The start of `text` between backticks, for a message.
pub fn quoted(text: &str) -> String {
    let mut shown = String::with_capacity(text.len().min(QUOTED_CHARS) + 2);
    shown.push('`');
    push_clipped(&mut shown, text);
    shown + "`"
}

/// The text with a space for each line break.
pub(crate) fn one_line(value: &str) -> Cow<'_, str> {
    if value.bytes().any(|byte| matches!(byte, b'\n' | b'\r')) {
        value.replace("\r\n", " ").replace(['\n', '\r'], " ").into()
    } else {
        value.into()
    }
}

/// Digits alone: no sign and no spaces.
pub(crate) fn whole_number<T: FromStr>(text: &str) -> Option<T> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// Appends the first `len` bytes. Copying all and cutting back avoids a call to `memcpy`.
#[inline(always)]
pub(crate) fn append_prefix<const N: usize>(out: &mut Vec<u8>, text: &[u8; N], len: usize) {
    let end = out.len() + len;
    out.extend_from_slice(text);
    out.truncate(end);
}

/// The digits of each number, and in the last byte how many they are.
pub(crate) static NUMBERS: [[u8; 4]; 1000] = {
    let (mut numbers, mut number) = ([[0; 4]; 1000], 0);
    while number < 1000 {
        let [a, b, c] = [b'0' + (number / 100) as u8, b'0' + (number / 10 % 10) as u8, b'0' + (number % 10) as u8];
        numbers[number] = match number {
            ..10 => [c, 0, 0, 1],
            10..100 => [b, c, 0, 2],
            _ => [a, b, c, 3],
        };
        number += 1;
    }
    numbers
};

/// The digits of a number below 1,000, the first in the lowest byte, and how many there are.
#[inline(always)]
pub(crate) fn small_number(number: usize) -> (u64, usize) {
    let digits = u32::from_le_bytes(NUMBERS[number]);
    ((digits & 0xff_ffff).into(), digits as usize >> 24)
}

#[inline(always)]
pub(crate) fn append_number(out: &mut Vec<u8>, number: u64) {
    match usize::try_from(number).ok().and_then(|number| NUMBERS.get(number)) {
        Some(digits) => append_prefix(out, digits, digits[3].into()),
        None => append_long_number(out, number),
    }
}

#[cold]
fn append_long_number(out: &mut Vec<u8>, number: u64) {
    out.extend_from_slice(number.to_string().as_bytes());
}

pub(crate) fn pad_ascii(f: &mut fmt::Formatter<'_>, text: &[u8]) -> fmt::Result {
    f.pad(str::from_utf8(text).map_err(|_| fmt::Error)?)
}

/// Writes items with a separator between them.
pub(crate) fn join<T: fmt::Display>(
    f: &mut impl Write,
    items: impl IntoIterator<Item = T>,
    between: &str,
) -> fmt::Result {
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { between })?;
    }
    Ok(())
}

/// Text that is not a valid value of the type that was asked for.
#[derive(Clone, PartialEq, Eq)]
pub struct ParseError {
    message: String,
}

impl ParseError {
    /// Reads "`text` is not `wanted`: `advice`".
    #[cold]
    pub(crate) fn new(text: &str, wanted: &str, advice: &str) -> ParseError {
        ParseError { message: format!("{} is not {wanted}: {advice}", quoted(text)) }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

debug_as_display!(ParseError);

impl std::error::Error for ParseError {}

/// Whether a tag's value is one of PGN's ways to say nothing: empty, `?`, `-` or `????.??.??`.
#[inline]
pub fn is_unknown(value: &str) -> bool {
    // Most values show by their first byte that they are known.
    !value.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric)
        && matches!(value.trim(), "" | "?" | "-" | "????.??.??")
}
