use std::fmt::{self, Write};
use std::ops::Not;
use std::str::FromStr;

use crate::text::ParseError;

use super::Rank;

/// White or Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Color {
    /// The side that moves first.
    White,
    /// The side that moves second.
    Black,
}

/// A kind of piece, of either colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// `P`
    Pawn = 1,
    /// `N`
    Knight,
    /// `B`
    Bishop,
    /// `R`
    Rook,
    /// `Q`
    Queen,
    /// `K`
    King,
}

/// A piece of one colour. It prints as its FEN letter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    color: Color,
    role: Role,
}

/// FEN letters by piece code: a role's number, plus 8 for Black.
pub(super) const FEN_LETTERS: &[u8; 16] = b"1PNBRQK??pnbrqk?";

impl Color {
    /// Both colours, White first.
    pub const ALL: [Color; 2] = [Color::White, Color::Black];

    /// `white` or `black`.
    pub const fn name(self) -> &'static str {
        match self {
            Color::White => "white",
            Color::Black => "black",
        }
    }

    /// The rank that lies `steps` in front of this side's back rank.
    #[inline]
    pub(crate) const fn rank(self, steps: u8) -> Rank {
        Rank(steps ^ (7 * self as u8))
    }
}

impl Not for Color {
    type Output = Color;

    #[inline]
    fn not(self) -> Color {
        match self {
            Color::White => Color::Black,
            Color::Black => Color::White,
        }
    }
}

impl Role {
    /// All roles, from pawn to king.
    pub const ALL: [Role; 6] = [Role::Pawn, Role::Knight, Role::Bishop, Role::Rook, Role::Queen, Role::King];

    /// The English name, in lower case.
    pub const fn name(self) -> &'static str {
        ["pawn", "knight", "bishop", "rook", "queen", "king"][self as usize - 1]
    }

    /// The English capital letter.
    pub const fn letter(self) -> char {
        FEN_LETTERS[self as usize] as char
    }

    pub(crate) fn from_letter(letter: char) -> Option<Role> {
        Role::ALL.into_iter().find(|role| role.letter() == letter)
    }

    /// The role whose number is in the low three bits.
    #[inline]
    pub(crate) const fn from_code(code: u32) -> Option<Role> {
        match code & 7 {
            1 => Some(Role::Pawn),
            2 => Some(Role::Knight),
            3 => Some(Role::Bishop),
            4 => Some(Role::Rook),
            5 => Some(Role::Queen),
            6 => Some(Role::King),
            _ => None,
        }
    }

    #[inline]
    pub(crate) const fn code(role: Option<Role>) -> u32 {
        match role {
            Some(role) => role as u32,
            None => 0,
        }
    }
}

impl Piece {
    /// The piece of this colour and role.
    pub const fn new(color: Color, role: Role) -> Piece {
        Piece { color, role }
    }

    /// Whose piece it is.
    pub const fn color(self) -> Color {
        self.color
    }

    /// What kind of piece it is.
    pub const fn role(self) -> Role {
        self.role
    }

    /// Its letter in a FEN.
    #[inline]
    pub(crate) fn letter(self) -> char {
        FEN_LETTERS[usize::from(self.code())].into()
    }

    pub(crate) fn from_letter(letter: char) -> Option<Piece> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        Some(Piece::new(color, Role::from_letter(letter.to_ascii_uppercase())?))
    }

    #[inline]
    pub(crate) const fn code(self) -> u8 {
        self.role as u8 | (self.color as u8) << 3
    }

    #[inline]
    pub(super) fn from_code(code: u8) -> Option<Piece> {
        let color = if code & 8 == 0 { Color::White } else { Color::Black };
        Some(Piece::new(color, Role::from_code(code.into())?))
    }
}

crate::text::display_as!(name: Color, Role);

impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.letter())
    }
}

impl FromStr for Color {
    type Err = ParseError;

    /// Reads `white` or `black`, in any letter case.
    fn from_str(text: &str) -> Result<Color, ParseError> {
        let named = Color::ALL.into_iter().find(|color| color.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| ParseError::new(text, "a colour", "write white or black"))
    }
}

impl FromStr for Role {
    type Err = ParseError;

    /// Reads a name such as `knight`, in any letter case.
    fn from_str(text: &str) -> Result<Role, ParseError> {
        let named = Role::ALL.into_iter().find(|role| role.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| ParseError::new(text, "a piece", "write pawn, knight, bishop, rook, queen or king"))
    }
}
