use std::fmt::{self, Write};
use std::str::FromStr;

use crate::text::ParseError;

/// A column of the board, `a` to `h`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct File(pub(super) u8);

/// A row of the board, `1` to `8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(pub(super) u8);

/// One of the 64 squares.
///
/// ```
/// use notation_core::{File, Rank, Square};
///
/// assert_eq!(Square::new(File::E, Rank::FOURTH), Square::E4);
/// assert_eq!(Square::E4.flip_vertical(), Square::E5);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

/// Names the values of a type from 0 up.
macro_rules! constants {
    ($type:ident, $noun:literal: $($name:ident)+) => {
        const _: () = {
            #[allow(clippy::upper_case_acronyms)]
            enum Index { $($name),+ }

            impl $type {$(
                #[doc = concat!("The ", $noun, " `", stringify!($name), "`.")]
                pub const $name: $type = $type(Index::$name as u8);
            )+}
        };
    };
}

constants!(File, "file": A B C D E F G H);
constants!(Rank, "rank": FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH);
constants! {
    Square, "square":
    A1 B1 C1 D1 E1 F1 G1 H1
    A2 B2 C2 D2 E2 F2 G2 H2
    A3 B3 C3 D3 E3 F3 G3 H3
    A4 B4 C4 D4 E4 F4 G4 H4
    A5 B5 C5 D5 E5 F5 G5 H5
    A6 B6 C6 D6 E6 F6 G6 H6
    A7 B7 C7 D7 E7 F7 G7 H7
    A8 B8 C8 D8 E8 F8 G8 H8
}

impl File {
    /// The file with this index: 0 is `a`, 7 is `h`.
    pub const fn from_index(index: usize) -> Option<File> {
        if index < 8 { Some(File(index as u8)) } else { None }
    }

    /// 0 for `a`, 7 for `h`.
    pub const fn index(self) -> usize {
        (self.0 & 7) as usize
    }

    pub(crate) const fn from_ascii(letter: u8) -> Option<File> {
        File::from_index(letter.wrapping_sub(b'a') as usize)
    }

    pub(crate) const fn ascii(self) -> u8 {
        b'a' + self.0
    }

    pub(crate) const fn bits(self) -> u64 {
        0x0101_0101_0101_0101 << self.index()
    }
}

impl Rank {
    /// The rank with this index: 0 is White's back rank, 7 is Black's.
    pub const fn from_index(index: usize) -> Option<Rank> {
        if index < 8 { Some(Rank(index as u8)) } else { None }
    }

    /// 0 for rank 1, 7 for rank 8.
    pub const fn index(self) -> usize {
        (self.0 & 7) as usize
    }

    pub(crate) const fn from_ascii(digit: u8) -> Option<Rank> {
        Rank::from_index(digit.wrapping_sub(b'1') as usize)
    }

    pub(crate) const fn ascii(self) -> u8 {
        b'1' + self.0
    }

    pub(crate) const fn bits(self) -> u64 {
        0xff << (8 * self.index())
    }
}

impl Square {
    /// The square where a file and a rank cross.
    #[inline]
    pub const fn new(file: File, rank: Rank) -> Square {
        Square(rank.0 * 8 + file.0)
    }

    /// The square with this index: 0 is a1, 1 is b1, 63 is h8.
    pub const fn from_index(index: usize) -> Option<Square> {
        if index < 64 { Some(Square(index as u8)) } else { None }
    }

    /// All squares, in the order of their indexes.
    pub fn all() -> impl Iterator<Item = Square> {
        (0..64).map(Square)
    }

    /// 0 for a1, 1 for b1, 63 for h8.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & 63) as usize
    }

    /// The square's file.
    #[inline]
    pub const fn file(self) -> File {
        File(self.0 & 7)
    }

    /// The square's rank.
    #[inline]
    pub const fn rank(self) -> Rank {
        Rank(self.0 >> 3)
    }

    /// The square on the same file, with rank 1 swapped for rank 8 and so on.
    #[inline]
    #[must_use]
    pub const fn flip_vertical(self) -> Square {
        Square(self.0 ^ 56)
    }

    /// The square whose index is the low six bits.
    #[inline]
    pub(crate) const fn wrapping(index: u32) -> Square {
        Square(index as u8 & 63)
    }

    /// The lowest square of a set that is not empty.
    #[inline]
    pub(crate) const fn first_of(set: u64) -> Square {
        Square::wrapping(set.trailing_zeros())
    }

    #[inline]
    pub(crate) const fn bit(self) -> u64 {
        1 << self.index()
    }

    #[inline]
    pub(crate) fn from_ascii(text: &[u8]) -> Option<Square> {
        let &[file, rank] = text else { return None };
        Some(Square::new(File::from_ascii(file)?, Rank::from_ascii(rank)?))
    }

    #[inline]
    pub(crate) const fn ascii(self) -> [u8; 2] {
        [self.file().ascii(), self.rank().ascii()]
    }
}

impl FromStr for Square {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Square, ParseError> {
        Square::from_ascii(text.as_bytes()).ok_or_else(|| ParseError::new(text, "a square", "write it like e4"))
    }
}

impl fmt::Display for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.ascii().into())
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.ascii().into())
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.file(), self.rank())
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
