//! A set of squares in one machine word.

use std::fmt;
use std::iter::FusedIterator;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Sub, SubAssign};

use super::{File, Rank, Square};

/// A set of squares. Bit 0 is a1, bit 1 is b1 and bit 63 is h8.
///
/// `&`, `|`, `^`, `-` and `!` are the operations on sets; on their right may also stand a
/// [`Square`], a [`File`] or a [`Rank`]. It prints as eight lines, with rank 8 on top.
///
/// ```
/// use notation_core::{Bitboard, File, Square};
///
/// let mut set = Bitboard::from(Square::E4) | Square::D5;
/// set.insert(Square::E7);
/// set.remove(Square::D5);
/// assert!(set.contains(Square::E7) && (set - File::E).is_empty());
/// assert_eq!((set.len(), set.first(), set.last()), (2, Some(Square::E4), Some(Square::E7)));
/// assert_eq!(set.flip_vertical(), Bitboard::from_iter([Square::E5, Square::E2]));
/// assert_eq!(Bitboard::from_bits(set.bits()), set);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bitboard(pub(super) u64);

/// The squares of a [`Bitboard`], from a1 to h8.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Bitboard {
    /// No square.
    pub const EMPTY: Bitboard = Bitboard(0);
    /// Every square.
    pub const FULL: Bitboard = Bitboard(u64::MAX);
    /// The squares of a1's colour.
    pub const DARK_SQUARES: Bitboard = Bitboard(0xaa55_aa55_aa55_aa55);
    /// The squares of h1's colour.
    pub const LIGHT_SQUARES: Bitboard = Bitboard(!Bitboard::DARK_SQUARES.0);

    /// The set with these bits.
    #[inline]
    pub const fn from_bits(bits: u64) -> Bitboard {
        Bitboard(bits)
    }

    /// The set's bits.
    #[inline]
    pub const fn bits(self) -> u64 {
        self.0
    }

    /// The squares strictly between two that share a rank, a file or a diagonal; otherwise none.
    ///
    /// ```
    /// use notation_core::{Bitboard, Square};
    ///
    /// assert_eq!(Bitboard::between(Square::C1, Square::E3), Square::D2.into());
    /// ```
    #[inline]
    pub fn between(a: Square, b: Square) -> Bitboard {
        Bitboard(super::attacks::between(a, b))
    }

    /// The number of squares.
    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has no square.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it has this square.
    #[inline]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit() != 0
    }

    /// Adds a square.
    #[inline]
    pub const fn insert(&mut self, square: Square) {
        self.0 |= square.bit();
    }

    /// Takes a square out.
    #[inline]
    pub const fn remove(&mut self, square: Square) {
        self.0 &= !square.bit();
    }

    /// The square with the lowest index.
    #[inline]
    pub const fn first(self) -> Option<Square> {
        Square::from_index(self.0.trailing_zeros() as usize)
    }

    /// The square with the highest index.
    #[inline]
    pub const fn last(self) -> Option<Square> {
        Square::from_index(63usize.wrapping_sub(self.0.leading_zeros() as usize))
    }

    /// The squares, from a1 to h8.
    #[inline]
    pub const fn iter(self) -> Squares {
        Squares(self)
    }

    /// Swaps rank 1 with rank 8, and so on.
    #[must_use]
    pub const fn flip_vertical(self) -> Bitboard {
        Bitboard(self.0.swap_bytes())
    }
}

impl From<Square> for Bitboard {
    #[inline]
    fn from(square: Square) -> Bitboard {
        Bitboard(square.bit())
    }
}

impl From<File> for Bitboard {
    #[inline]
    fn from(file: File) -> Bitboard {
        Bitboard(file.bits())
    }
}

impl From<Rank> for Bitboard {
    #[inline]
    fn from(rank: Rank) -> Bitboard {
        Bitboard(rank.bits())
    }
}

macro_rules! set_operations {
    ($($name:ident $method:ident, $assign:ident $assign_method:ident: |$a:ident, $b:ident| $bits:expr;)+) => {$(
        impl<T: Into<Bitboard>> $name<T> for Bitboard {
            type Output = Bitboard;

            #[inline]
            fn $method(self, other: T) -> Bitboard {
                let ($a, $b) = (self.0, other.into().0);
                Bitboard($bits)
            }
        }

        impl<T: Into<Bitboard>> $assign<T> for Bitboard {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                *self = self.$method(other);
            }
        }
    )+};
}

set_operations! {
    BitAnd bitand, BitAndAssign bitand_assign: |a, b| a & b;
    BitOr bitor, BitOrAssign bitor_assign: |a, b| a | b;
    BitXor bitxor, BitXorAssign bitxor_assign: |a, b| a ^ b;
    Sub sub, SubAssign sub_assign: |a, b| a & !b;
}

impl Not for Bitboard {
    type Output = Bitboard;

    #[inline]
    fn not(self) -> Bitboard {
        Bitboard(!self.0)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Bitboard {
        squares.into_iter().fold(Bitboard::EMPTY, BitOr::bitor)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline]
    fn into_iter(self) -> Squares {
        self.iter()
    }
}

impl Iterator for Squares {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let Bitboard(set) = &mut self.0;
        let square = (*set != 0).then(|| Square::first_of(*set))?;
        *set &= *set - 1;
        Some(square)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.len(), Some(self.0.len()))
    }
}

impl DoubleEndedIterator for Squares {
    #[inline]
    fn next_back(&mut self) -> Option<Square> {
        self.0.last().inspect(|&square| self.0.remove(square))
    }
}

impl ExactSizeIterator for Squares {}

impl FusedIterator for Squares {}

/// The squares of a set's bits, lowest first.
#[inline]
pub(super) fn squares(set: u64) -> Squares {
    Bitboard(set).iter()
}

impl fmt::Display for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_be_bytes().into_iter().try_for_each(|rank| {
            crate::text::join(f, (0..8).map(|file| if rank >> file & 1 == 1 { '1' } else { '.' }), " ")?;
            writeln!(f)
        })
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
