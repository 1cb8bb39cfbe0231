//! The ways in which a move is written for people and for engines.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::{Move, PieceLetters, Position, Role, San};
use crate::text::ParseError;

/// How moves are written. It parses from and prints as `san`, `long` or `uci`. All three are read back.
///
/// ```
/// use notation_core::MoveStyle;
///
/// assert_eq!("long".parse(), Ok(MoveStyle::Long));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveStyle {
    /// Standard algebraic notation: `Nf3`, `exd8=Q+`, `O-O`.
    #[default]
    San,
    /// Long algebraic notation: `Ng1-f3`, `e7xd8=Q+`, `O-O`.
    Long,
    /// As engines write it: `g1f3`, `e7d8q`, `e1g1`. It has no piece letters to translate.
    Uci,
}

impl MoveStyle {
    const ALL: [MoveStyle; 3] = [MoveStyle::San, MoveStyle::Long, MoveStyle::Uci];

    fn name(self) -> &'static str {
        match self {
            MoveStyle::San => "san",
            MoveStyle::Long => "long",
            MoveStyle::Uci => "uci",
        }
    }

    /// Writes a move. `played` is the position before it and the move found there; without them it stays SAN.
    pub(crate) fn write(
        self,
        san: San,
        played: Option<(&Position, Move)>,
        letters: PieceLetters,
        out: &mut impl Write,
    ) -> fmt::Result {
        if let (MoveStyle::Uci, Some((before, played))) = (self, played) {
            return write!(out, "{}", before.uci(played));
        }
        // A drop is read in English, where `P` is a pawn and not a Dutch knight.
        let Some(to) = san.to().filter(|_| !san.is_drop() || letters == PieceLetters::Figurines) else {
            return write!(out, "{san}");
        };
        if let Some(role) = san.role().filter(|&role| role != Role::Pawn || san.is_drop()) {
            out.write_str(letters.letter(role))?;
        }
        let origin = played.filter(|_| self == MoveStyle::Long).and_then(|(_, played)| played.from());
        origin.map(|from| from.file()).or(san.origin_file()).into_iter().try_for_each(|file| write!(out, "{file}"))?;
        origin.map(|from| from.rank()).or(san.origin_rank()).into_iter().try_for_each(|rank| write!(out, "{rank}"))?;
        let joint = match origin {
            _ if san.is_drop() => "@",
            _ if san.is_capture() => "x",
            Some(_) => "-",
            None => "",
        };
        write!(out, "{joint}{to}")?;
        san.promotion().into_iter().try_for_each(|role| write!(out, "={}", letters.letter(role)))?;
        out.write_str(["", "+", "#"][usize::from(san.is_check()) + usize::from(san.is_checkmate())])
    }
}

impl FromStr for MoveStyle {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<MoveStyle, ParseError> {
        let found = MoveStyle::ALL.into_iter().find(|style| style.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| ParseError::new(text, "a way to write moves", "choose san, long or uci"))
    }
}

crate::text::display_as!(name: MoveStyle);
