//! The ways in which a move is written for people and for engines.

use std::str::FromStr;

use super::{Move, PieceLetters, Position, Role, San, Square};
use crate::text::ParseError;

crate::text::named_enum! {
    name:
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
        San = "san",
        /// Long algebraic notation: `Ng1-f3`, `e7xd8=Q+`, `O-O`.
        Long = "long",
        /// As engines write it: `g1f3`, `e7d8q`, `e1g1`. It has no piece letters to translate.
        Uci = "uci",
    }
}

impl MoveStyle {
    /// Appends a move as UTF-8. `played` is a position of its game and the move that was found; without them it stays SAN.
    pub(crate) fn append_to(
        self,
        san: San,
        played: Option<(&Position, Move)>,
        letters: PieceLetters,
        out: &mut Vec<u8>,
    ) {
        if let (MoveStyle::Uci, Some((position, played))) = (self, played) {
            return position.uci(played).append_to(out);
        }
        // A drop is read in English, where `P` is a pawn and not a Dutch knight.
        let Some(to) = san.to().filter(|_| !san.is_drop() || letters == PieceLetters::Figurines) else {
            return san.append_to(out);
        };
        if let Some(role) = san.role().filter(|&role| role != Role::Pawn || san.is_drop()) {
            out.extend(letters.letter(role).bytes());
        }
        let origin = played.filter(|_| self == MoveStyle::Long).and_then(|(_, played)| played.from());
        if let Some(file) = origin.map(Square::file).or(san.origin_file()) {
            out.push(file.ascii());
        }
        if let Some(rank) = origin.map(Square::rank).or(san.origin_rank()) {
            out.push(rank.ascii());
        }
        match origin {
            _ if san.is_drop() => out.push(b'@'),
            _ if san.is_capture() => out.push(b'x'),
            Some(_) => out.push(b'-'),
            None => {}
        }
        out.extend_from_slice(&to.ascii());
        if let Some(role) = san.promotion() {
            out.push(b'=');
            out.extend(letters.letter(role).bytes());
        }
        if san.is_check() {
            out.push(if san.is_checkmate() { b'#' } else { b'+' });
        }
    }
}

impl FromStr for MoveStyle {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<MoveStyle, ParseError> {
        let found = MoveStyle::ALL.iter().copied().find(|style| style.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| ParseError::new(text, "a way to write moves", "choose san, long or uci"))
    }
}
