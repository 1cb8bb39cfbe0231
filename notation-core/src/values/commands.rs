//! The commands that programs embed in comments, such as `[%clk 0:05:00]`.

use std::fmt;

use crate::chess::Square;
use crate::text::Span;

/// Text that is copied from a web page has these for spaces.
const NO_BREAK_SPACE: &[u8] = "\u{a0}".as_bytes();

/// One `[%name value]` in a comment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command<'a> {
    pub(crate) name: &'a str,
    pub(crate) value: &'a str,
}

/// The colour of an [`Arrow`] or a [`Highlight`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MarkColor {
    /// `G`
    Green,
    /// `R`
    Red,
    /// `Y`
    Yellow,
    /// `B`
    Blue,
}

/// An arrow of a `[%cal]` command, such as `Ge2e4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Arrow {
    color: MarkColor,
    from: Square,
    to: Square,
}

/// A marked square of a `[%csl]` command, such as `Rd5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Highlight {
    color: MarkColor,
    square: Square,
}

/// Where a command lies in a text.
pub(crate) struct Found {
    pub whole: Span,
    pub name: Span,
    pub value: Span,
}

/// The commands within a span of `text`.
#[inline]
pub(crate) fn find_commands(text: &[u8], within: Span) -> impl Iterator<Item = Found> {
    let (text, mut index) = (&text[..within.end], within.start);
    let find = move |from: usize, wanted: fn(u8) -> bool| {
        Some(from + text.get(from..)?.iter().position(|&byte| wanted(byte))?)
    };
    std::iter::from_fn(move || {
        loop {
            // A command usually comes at once, and then a call to `memchr` is slow.
            let start = match text.get(index..)? {
                [] | [b' '] => return None,
                [b'[', ..] => index,
                [_, b'[', ..] => index + 1,
                rest => index + memchr::memchr(b'[', rest)?,
            };
            index = start + 1;
            if text.get(index) == Some(&b'%') {
                let name_end = find(start + 2, |byte| byte <= b' ' || byte == b']' || byte == NO_BREAK_SPACE[0])?;
                let close = find(name_end, |byte| byte == b']')?;
                index = close + 1;
                let value = trimmed(text, name_end..close);
                return Some(Found { whole: start..index, name: start + 2..name_end, value });
            }
        }
    })
}

#[inline]
fn trimmed(text: &[u8], mut span: Span) -> Span {
    loop {
        match &text[span.clone()] {
            [first, ..] if first.is_ascii_whitespace() => span.start += 1,
            [.., last] if last.is_ascii_whitespace() => span.end -= 1,
            value if value.starts_with(NO_BREAK_SPACE) => span.start += NO_BREAK_SPACE.len(),
            value if value.ends_with(NO_BREAK_SPACE) => span.end -= NO_BREAK_SPACE.len(),
            _ => return span,
        }
    }
}

impl<'a> Command<'a> {
    /// The name, such as `clk`.
    pub fn name(self) -> &'a str {
        self.name
    }

    /// What follows the name.
    pub fn value(self) -> &'a str {
        self.value
    }
}

impl MarkColor {
    fn letter(self) -> char {
        match self {
            MarkColor::Green => 'G',
            MarkColor::Red => 'R',
            MarkColor::Yellow => 'Y',
            MarkColor::Blue => 'B',
        }
    }

    fn strip(mark: &str) -> Option<(MarkColor, &[u8])> {
        Some(match mark.trim().as_bytes() {
            [b'G', rest @ ..] => (MarkColor::Green, rest),
            [b'R', rest @ ..] => (MarkColor::Red, rest),
            [b'Y', rest @ ..] => (MarkColor::Yellow, rest),
            [b'B', rest @ ..] => (MarkColor::Blue, rest),
            _ => return None,
        })
    }
}

impl Arrow {
    /// An arrow between two squares.
    pub const fn new(color: MarkColor, from: Square, to: Square) -> Arrow {
        Arrow { color, from, to }
    }

    pub(crate) fn parse(mark: &str) -> Option<Arrow> {
        let (color, squares) = MarkColor::strip(mark)?;
        let (from, to) = squares.split_at_checked(2)?;
        Some(Arrow { color, from: Square::from_ascii(from)?, to: Square::from_ascii(to)? })
    }

    /// Its colour.
    pub const fn color(self) -> MarkColor {
        self.color
    }

    /// The square of its tail.
    pub const fn from(self) -> Square {
        self.from
    }

    /// The square of its head.
    pub const fn to(self) -> Square {
        self.to
    }
}

impl Highlight {
    /// A mark on a square.
    pub const fn new(color: MarkColor, square: Square) -> Highlight {
        Highlight { color, square }
    }

    pub(crate) fn parse(mark: &str) -> Option<Highlight> {
        let (color, square) = MarkColor::strip(mark)?;
        Some(Highlight { color, square: Square::from_ascii(square)? })
    }

    /// Its colour.
    pub const fn color(self) -> MarkColor {
        self.color
    }

    /// The marked square.
    pub const fn square(self) -> Square {
        self.square
    }
}

impl fmt::Display for Arrow {
    /// As `[%cal]` has it: `Ge2e4`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.color.letter(), self.from, self.to)
    }
}

impl fmt::Display for Highlight {
    /// As `[%csl]` has it: `Rd5`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.color.letter(), self.square)
    }
}
