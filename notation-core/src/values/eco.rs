use std::str::FromStr;

use crate::text::ParseError;

/// An opening's code in the *Encyclopaedia of Chess Openings*, `A00` to `E99`.
///
/// It may have Scid's suffix (`D87g`, `B33a1`) or the standard's (`C42/10`). Codes are ordered as
/// in the encyclopaedia.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Eco {
    /// ASCII, padded with zeros.
    text: [u8; 6],
}

impl Eco {
    /// The volume, `A` to `E`.
    pub fn volume(self) -> char {
        self.text[0].into()
    }

    /// The number within the volume, 0 to 99.
    pub fn number(self) -> u8 {
        (self.text[1] - b'0') * 10 + (self.text[2] - b'0')
    }

    /// What follows the number, as in `g` or `/10`.
    pub fn suffix(&self) -> Option<&str> {
        self.as_str().get(3..).filter(|suffix| !suffix.is_empty())
    }

    /// The whole code.
    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.text).unwrap_or_default().trim_end_matches('\0')
    }
}

impl FromStr for Eco {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Eco, ParseError> {
        let code = text.trim().as_bytes();
        match code {
            [b'A'..=b'E' | b'a'..=b'e', b'0'..=b'9', b'0'..=b'9', suffix @ ..] if is_suffix(suffix) => {
                let mut text = [0; 6];
                text[..code.len()].copy_from_slice(code);
                text[0].make_ascii_uppercase();
                Ok(Eco { text })
            }
            _ => Err(ParseError::new(text, "an ECO code", "they run from A00 to E99")),
        }
    }
}

fn is_suffix(suffix: &[u8]) -> bool {
    matches!(suffix, [] | [b'a'..=b'z'] | [b'a'..=b'z' | b'/', b'0'..=b'9'] | [b'/', b'0'..=b'9', b'0'..=b'9'])
}

crate::text::display_as!(as_str: Eco);
crate::text::debug_as_display!(Eco);
