use std::cmp::Ordering;
use std::str::FromStr;

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::text::{ParseError, whole_number};

/// A playing round: `1`, `3.1`, `4.1.2`, `?` if unknown, `-` if there is none.
///
/// Any other text, such as `Final`, is kept as a round with no parts, so parsing never fails.
/// Rounds are ordered by their numbers, and those without come first.
///
/// ```
/// use notation_core::Round;
///
/// assert!("3.2".parse::<Round>()? < "3.10".parse()?);
/// assert_eq!("4.1.2".parse::<Round>()?.parts(), [4, 1, 2]);
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Round {
    parts: SmallVec<[u32; 4]>,
    text: CompactString,
}

impl Round {
    /// The numbers, the most significant first; empty unless the round is numbers joined by dots.
    pub fn parts(&self) -> &[u32] {
        &self.parts
    }

    /// The round as it was written.
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Default for Round {
    /// `?`
    fn default() -> Round {
        Round { parts: SmallVec::new(), text: "?".into() }
    }
}

impl From<u32> for Round {
    fn from(number: u32) -> Round {
        Round { parts: SmallVec::from_slice(&[number]), text: number.to_string().into() }
    }
}

impl Ord for Round {
    fn cmp(&self, other: &Round) -> Ordering {
        (self.parts(), self.as_str()).cmp(&(other.parts(), other.as_str()))
    }
}

impl PartialOrd for Round {
    fn partial_cmp(&self, other: &Round) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Round {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Round, ParseError> {
        let text = text.trim();
        let parts = text.split('.').map(whole_number::<u32>).collect::<Option<_>>().unwrap_or_default();
        Ok(Round { parts, text: text.into() })
    }
}

crate::text::display_as!(as_str: Round);
crate::text::debug_as_display!(Round);
