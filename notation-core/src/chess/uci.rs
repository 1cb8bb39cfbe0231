use std::fmt;
use std::str::FromStr;

use super::{Move, Role, San, Square};
use crate::text::ParseError;

/// A move as engines write it: `e2e4`, `e7e8q`, or `0000` for a null move.
///
/// Castling is the king's move in standard chess (`e1g1`) and "king takes rook" in Chess960.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uci {
    squares: Option<(Square, Square)>,
    promotion: Option<Role>,
}

impl Uci {
    /// The null move, `0000`.
    pub const NULL: Uci = Uci { squares: None, promotion: None };

    /// A move from one square to another.
    pub const fn new(from: Square, to: Square, promotion: Option<Role>) -> Uci {
        Uci { squares: Some((from, to)), promotion }
    }

    #[inline]
    pub(crate) fn of(played: Move, chess960: bool) -> Uci {
        match played.to() {
            Some(to) => Uci::new(played.origin(), if chess960 { played.target() } else { to }, played.promotion()),
            None => Uci::NULL,
        }
    }

    /// The first square; `None` for a null move.
    pub fn from(self) -> Option<Square> {
        self.squares.map(|(from, _)| from)
    }

    /// The second square; `None` for a null move.
    pub fn to(self) -> Option<Square> {
        self.squares.map(|(_, to)| to)
    }

    /// The piece that a pawn becomes, if any.
    pub fn promotion(self) -> Option<Role> {
        self.promotion
    }

    /// Whether this is the null move.
    pub fn is_null(self) -> bool {
        self.squares.is_none()
    }

    /// The same move in long algebraic notation, which is resolved like any other SAN.
    pub(crate) fn to_long_san(self) -> San {
        let Some((from, to)) = self.squares else { return San::NULL };
        San::new(None, Some(from.file()), Some(from.rank()), false, to).promoting(self.promotion)
    }

    #[inline]
    fn spell(self) -> ([u8; 5], usize) {
        let Some((from, to)) = self.squares else { return (*b"0000 ", 4) };
        let ([a, b], [c, d]) = (from.ascii(), to.ascii());
        let promotion = self.promotion.map(|role| role.letter().to_ascii_lowercase() as u8);
        ([a, b, c, d, promotion.unwrap_or(0)], 4 + usize::from(promotion.is_some()))
    }

    /// Appends the move's ASCII text to a buffer. This is quicker than formatting it.
    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        let (text, len) = self.spell();
        crate::text::append_prefix(out, &text, len);
    }

    fn from_ascii(text: &[u8]) -> Option<Uci> {
        if text == b"0000" {
            return Some(Uci::NULL);
        }
        let promotion = match text.get(4..)? {
            [] => None,
            [letter] => Some(Role::from_letter(letter.to_ascii_uppercase().into()).filter(|&role| role != Role::Pawn)?),
            _ => return None,
        };
        Some(Uci::new(Square::from_ascii(&text[..2])?, Square::from_ascii(&text[2..4])?, promotion))
    }
}

impl FromStr for Uci {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Uci, ParseError> {
        Uci::from_ascii(text.trim().as_bytes())
            .ok_or_else(|| ParseError::new(text, "a move in UCI", "write it like e2e4 or e7e8q"))
    }
}

impl fmt::Display for Uci {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, len) = self.spell();
        crate::text::pad_ascii(f, &text[..len])
    }
}

crate::text::debug_as_display!(Uci);
