use std::fmt;
use std::ops::Neg;
use std::str::FromStr;

use super::decimal::{digits, scaled, split};
use crate::text::ParseError;

/// ChessBase's score for a mate on the board.
const CHESSBASE_MATE: u64 = 32_767;

/// An engine's opinion from White's side, as in `[%eval 2.35]` or `[%eval #-4]`.
///
/// `M` may stand for `#`. A depth may follow a comma: `0.17,20`. A score is in pawns, except that a whole number with a
/// depth, such as `17,20`, is ChessBase's form: centipawns, or 32767 less the moves to mate.
///
/// ```
/// let eval: notation_core::Eval = "-0.35,18".parse()?;
/// assert_eq!((eval.centipawns(), eval.mate(), eval.depth()), (Some(-35), None, Some(18)));
/// # Ok::<(), notation_core::ParseError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Eval {
    score: i32,
    is_mate: bool,
    depth: Option<u16>,
}

impl Eval {
    /// An advantage in hundredths of a pawn; negative if it is Black's.
    pub const fn from_centipawns(centipawns: i32) -> Eval {
        Eval { score: centipawns, is_mate: false, depth: None }
    }

    /// A mate in so many moves; negative if Black gives it.
    pub const fn from_mate(moves: i32) -> Eval {
        Eval { score: moves, is_mate: true, depth: None }
    }

    /// The same score, found at this search depth.
    #[must_use]
    pub const fn with_depth(self, depth: u16) -> Eval {
        Eval { depth: Some(depth), ..self }
    }

    /// White's advantage in hundredths of a pawn; `None` for a mate.
    pub fn centipawns(self) -> Option<i32> {
        (!self.is_mate).then_some(self.score)
    }

    /// The number of moves to mate, negative if Black gives it.
    pub fn mate(self) -> Option<i32> {
        self.is_mate.then_some(self.score)
    }

    /// The search depth in plies, if it was given.
    pub fn depth(self) -> Option<u16> {
        self.depth
    }

    /// Reads text that has no white space around it.
    #[inline]
    pub(crate) fn from_ascii(text: &[u8]) -> Option<Eval> {
        let (score, depth) = split(text, b',');
        let depth = match depth {
            Some(depth) => Some(digits(depth.trim_ascii_start())?.try_into().ok()?),
            None => None,
        };
        let (is_mate, sign, number) = match score {
            [b'#' | b'M', b'-', number @ ..] | [b'-', b'#' | b'M', number @ ..] => (true, -1, number),
            [b'#' | b'M', b'+', number @ ..] | [b'+', b'#' | b'M', number @ ..] => (true, 1, number),
            [b'#' | b'M', number @ ..] => (true, 1, number),
            [b'-', number @ ..] => (false, -1, number),
            [b'+', number @ ..] | number => (false, 1, number),
        };
        let (size, is_mate) = match is_mate || depth.is_some() && !number.contains(&b'.') {
            false => (scaled::<2>(number)?, false),
            true => match digits(number)? {
                size @ 32_000..=CHESSBASE_MATE if !is_mate => (CHESSBASE_MATE - size, true),
                size => (size, is_mate),
            },
        };
        Some(Eval { score: (sign * i64::try_from(size).ok()?).try_into().ok()?, is_mate, depth })
    }
}

impl FromStr for Eval {
    type Err = ParseError;

    #[inline]
    fn from_str(text: &str) -> Result<Eval, ParseError> {
        Eval::from_ascii(text.trim().as_bytes())
            .ok_or_else(|| ParseError::new(text, "an evaluation", "write it like 2.35, or #-4 for a mate"))
    }
}

impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_mate {
            write!(f, "#{}", self.score)?;
        } else {
            let size = self.score.unsigned_abs();
            write!(f, "{}{}.{:02}", if self.score < 0 { "-" } else { "" }, size / 100, size % 100)?;
        }
        self.depth.map_or(Ok(()), |depth| write!(f, ",{depth}"))
    }
}

crate::text::debug_as_display!(Eval);

/// The same evaluation from the other side, as an engine that plays Black gives it.
impl Neg for Eval {
    type Output = Eval;

    fn neg(self) -> Eval {
        Eval { score: self.score.saturating_neg(), ..self }
    }
}
