use std::fmt;
use std::str::FromStr;

use super::Role;
use crate::text::ParseError;

/// The language in which a file names its pieces. It parses from and prints as a code like `de`.
///
/// Figurines (`♘f3`) are read in every language. What is written is English, unless
/// [`WriteOptions::piece_style`](crate::WriteOptions::piece_style) says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PieceLetters {
    /// `en`: K Q R B N
    #[default]
    English,
    /// `de`: K D T L S
    German,
    /// `fr`: R D T F C
    French,
    /// `es`: R D T A C
    Spanish,
    /// `it`: R D T A C
    Italian,
    /// `nl`: K D T L P
    Dutch,
    /// `ru`: Кр Ф Л С К
    Russian,
    /// `figurines`: ♔ ♕ ♖ ♗ ♘. For reading, it is the same as English.
    Figurines,
}

const FIGURINES: [&str; 6] = ["♔", "♕", "♖", "♗", "♘", "♙"];

impl PieceLetters {
    /// The languages.
    pub(crate) const ALL: [PieceLetters; 7] =
        [Self::English, Self::German, Self::French, Self::Spanish, Self::Italian, Self::Dutch, Self::Russian];

    /// The code, the name, and the spellings of each piece from king to knight.
    const fn facts(self) -> (&'static str, &'static str, [&'static str; 5]) {
        match self {
            Self::English => ("en", "English", ["K", "Q", "R", "B", "N"]),
            Self::German => ("de", "German", ["K", "D", "T", "L", "S"]),
            Self::French => ("fr", "French", ["R", "D", "T", "F", "C"]),
            Self::Spanish => ("es", "Spanish", ["R", "D", "T", "A", "C"]),
            Self::Italian => ("it", "Italian", ["R", "D", "T", "A", "C"]),
            Self::Dutch => ("nl", "Dutch", ["K", "D", "T", "L", "P"]),
            // Typists mix in the Latin letters that look the same.
            Self::Russian => ("ru", "Russian", ["Кр Kp Кp Kр", "Ф", "Л", "С C", "К K"]),
            Self::Figurines => ("figurines", "figurines", Self::English.facts().2),
        }
    }

    pub(crate) const fn name(self) -> &'static str {
        self.facts().1
    }

    /// How a piece is written. A pawn has a figurine, but no letter.
    pub(super) fn letter(self, role: Role) -> &'static str {
        let names = if self == Self::Figurines { &FIGURINES[..] } else { &self.facts().2[..] };
        let spellings = names.get(Role::King as usize - role as usize).copied().unwrap_or_default();
        spellings.bytes().position(|byte| byte == b' ').map_or(spellings, |end| &spellings[..end])
    }

    /// The piece that `text` opens with, and the rest.
    ///
    /// English `P` is no piece: Dutch `Pf3` must never be read as a pawn move.
    #[inline(always)]
    pub(crate) fn strip_role(self, text: &str) -> Option<(Role, &str)> {
        let first = *text.as_bytes().first().filter(|first| !first.is_ascii() || first.is_ascii_uppercase())?;
        if first.is_ascii() && self != Self::Russian {
            let place = self.facts().2.iter().position(|name| name.as_bytes()[0] == first)?;
            return Some((Role::ALL[5 - place], &text[1..]));
        }
        // The figurines are U+2654 to U+265F: White's from king to pawn, and then Black's.
        if let [0xe2, 0x99, last @ 0x94..=0x9f, ..] = text.as_bytes() {
            return Some((Role::ALL[5 - usize::from(last - 0x94) % 6], &text[3..]));
        }
        self.strip_any_spelling(text)
    }

    fn strip_any_spelling(self, text: &str) -> Option<(Role, &str)> {
        let mut roles = Role::ALL.into_iter().rev().zip(self.facts().2);
        roles.find_map(|(role, names)| Some((role, names.split(' ').find_map(|name| text.strip_prefix(name))?)))
    }
}

impl FromStr for PieceLetters {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<PieceLetters, ParseError> {
        let mut choices = PieceLetters::ALL.into_iter().chain([PieceLetters::Figurines]);
        let found = choices.find(|letters| letters.facts().0.eq_ignore_ascii_case(text));
        found.ok_or_else(|| ParseError::new(text, "a known language", "choose en, de, fr, es, it, nl, ru or figurines"))
    }
}

impl fmt::Display for PieceLetters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.facts().0)
    }
}
