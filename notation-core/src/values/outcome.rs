use std::str::FromStr;

use crate::chess::Color;
use crate::chess::spelling::DASHES;
use crate::text::ParseError;

crate::text::named_enum! {
    as_str:
    /// The result of a game.
    ///
    /// Besides the standard's four spellings it reads `1/2`, `½-½` and a word processor's dashes.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
    pub enum Outcome {
        /// White won.
        WhiteWins = "1-0",
        /// Black won.
        BlackWins = "0-1",
        /// The game was drawn.
        Draw = "1/2-1/2",
        /// The game goes on, was abandoned, or its result is not known.
        #[default]
        Unknown = "*",
    }
}

impl Outcome {
    /// Who won, if anyone did.
    pub const fn winner(self) -> Option<Color> {
        match self {
            Outcome::WhiteWins => Some(Color::White),
            Outcome::BlackWins => Some(Color::Black),
            Outcome::Draw | Outcome::Unknown => None,
        }
    }

    #[cold]
    fn from_loose_spelling(text: &str) -> Option<Outcome> {
        let is_half = |score| matches!(score, "1/2" | "½" | "0.5");
        if is_half(text) {
            return Some(Outcome::Draw);
        }
        if text == "*" || crate::text::is_unknown(text) {
            return Some(Outcome::Unknown);
        }
        let (white, black) = text.split_once(|c| c == ':' || DASHES.contains(&c))?;
        match (white.trim(), black.trim()) {
            ("1", "0") => Some(Outcome::WhiteWins),
            ("0", "1") => Some(Outcome::BlackWins),
            (white, black) => (is_half(white) && is_half(black)).then_some(Outcome::Draw),
        }
    }
}

impl FromStr for Outcome {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Outcome, ParseError> {
        match text {
            "1-0" => Ok(Outcome::WhiteWins),
            "0-1" => Ok(Outcome::BlackWins),
            "1/2-1/2" => Ok(Outcome::Draw),
            _ => Outcome::from_loose_spelling(text.trim())
                .ok_or_else(|| ParseError::new(text, "a result", "write 1-0, 0-1, 1/2-1/2 or *")),
        }
    }
}
