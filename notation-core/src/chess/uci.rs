use std::fmt;
use std::str::FromStr;

use super::{Move, Role, San, Square};
use crate::text::ParseError;

/// A move as engines write it: `e2e4`, `e7e8q`, `N@f3` for a drop, or `0000` for a null move.
///
/// Castling is the king's move in standard chess (`e1g1`) and "king takes rook" in Chess960.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Uci {
    /// With no `from` it is a drop, and with no `to` either the null move.
    from: Option<Square>,
    to: Option<Square>,
    /// The piece that a pawn becomes, or that is dropped.
    role: Option<Role>,
}

impl Uci {
    /// The null move, `0000`.
    pub const NULL: Uci = Uci { from: None, to: None, role: None };

    /// A move from one square to another.
    pub const fn new(from: Square, to: Square, promotion: Option<Role>) -> Uci {
        Uci { from: Some(from), to: Some(to), role: promotion }
    }

    /// A piece dropped on a square, as in Crazyhouse.
    ///
    /// ```
    /// use notation_core::{Role, Square, Uci};
    ///
    /// let drop = Uci::new_drop(Role::Knight, Square::F3);
    /// assert_eq!((drop.to_string().as_str(), drop.dropped()), ("N@f3", Some(Role::Knight)));
    /// ```
    pub const fn new_drop(role: Role, to: Square) -> Uci {
        Uci { from: None, to: Some(to), role: Some(role) }
    }

    #[inline(always)]
    pub(crate) fn of(played: Move, chess960: bool) -> Uci {
        if played.is_simple() {
            Uci::new(played.origin(), played.target(), None)
        } else {
            Uci::of_any(played, chess960)
        }
    }

    fn of_any(played: Move, chess960: bool) -> Uci {
        match played.to() {
            to @ Some(_) if played.is_drop() => Uci { from: None, to, role: played.role() },
            Some(to) => Uci::new(played.origin(), if chess960 { played.target() } else { to }, played.promotion()),
            None => Uci::NULL,
        }
    }

    /// The first square; `None` for a null move and a drop.
    #[inline]
    pub fn from(self) -> Option<Square> {
        self.from
    }

    /// The second square; `None` for a null move.
    #[inline]
    pub fn to(self) -> Option<Square> {
        self.to
    }

    /// The piece that a pawn becomes, if any.
    #[inline]
    pub fn promotion(self) -> Option<Role> {
        self.from.and(self.role)
    }

    /// The piece that is dropped, if any.
    #[inline]
    pub fn dropped(self) -> Option<Role> {
        self.role.filter(|_| self.from.is_none())
    }

    /// Whether this is the null move.
    pub fn is_null(self) -> bool {
        self.to.is_none()
    }

    /// The same move in long algebraic notation, which is resolved like any other SAN.
    #[inline]
    pub(crate) fn to_long_san(self) -> San {
        match (self.from, self.to, self.role) {
            (Some(from), Some(to), role) => {
                San::new(None, Some(from.file()), Some(from.rank()), false, to).promoting(role)
            }
            (None, Some(to), Some(role)) => San::new_drop(role, to),
            _ => San::NULL,
        }
    }

    #[inline]
    pub(crate) fn spell(self) -> ([u8; 5], usize) {
        let Some([c, d]) = self.to.map(Square::ascii) else { return (*b"0000 ", 4) };
        let letter = self.role.map_or(0, |role| role.letter() as u8);
        let Some([a, b]) = self.from.map(Square::ascii) else { return ([letter, b'@', c, d, 0], 4) };
        ([a, b, c, d, letter | 0x20], 4 + usize::from(letter != 0))
    }

    /// Appends the move's ASCII text to a buffer. This is quicker than formatting it.
    #[inline]
    pub fn append_to(self, out: &mut Vec<u8>) {
        let (text, len) = self.spell();
        crate::text::append_prefix(out, &text, len);
    }

    /// Reads four bytes such as `e2e4`, of which the first is the lowest.
    #[inline]
    pub(super) fn from_two_squares(text: u32) -> Option<Uci> {
        let parts = text.wrapping_sub(u32::from_le_bytes(*b"a1a1"));
        let squares = parts | parts >> 5;
        (parts & 0xf8f8_f8f8 == 0).then(|| Uci::new(Square::wrapping(squares), Square::wrapping(squares >> 16), None))
    }

    fn from_any_text(text: &str) -> Option<Uci> {
        let text = text.trim().as_bytes();
        if text == b"0000" {
            return Some(Uci::NULL);
        }
        if let [letter, b'@', to @ ..] = text {
            return Some(Uci::new_drop(Role::from_letter((*letter).into())?, Square::from_ascii(to)?));
        }
        let promotion = match text.get(4..)? {
            [] => None,
            [letter] => Some(Role::from_letter(letter.to_ascii_uppercase().into()).filter(|&role| role != Role::Pawn)?),
            _ => return None,
        };
        Some(Uci { role: promotion, ..Uci::from_two_squares(u32::from_le_bytes(*text.first_chunk()?))? })
    }
}

impl FromStr for Uci {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Uci, ParseError> {
        #[inline(never)]
        fn of_any_form(text: &str) -> Result<Uci, ParseError> {
            Uci::from_any_text(text)
                .ok_or_else(|| ParseError::new(text, "a move in UCI", "write it like e2e4 or e7e8q"))
        }
        let word = text.as_bytes().try_into().ok().map(u32::from_le_bytes);
        word.and_then(Uci::from_two_squares).map_or_else(|| of_any_form(text), Ok)
    }
}

impl fmt::Display for Uci {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, len) = self.spell();
        crate::text::pad_ascii(f, &text[..len])
    }
}

crate::text::debug_as_display!(Uci);
