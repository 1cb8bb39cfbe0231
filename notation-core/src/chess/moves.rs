use std::fmt;

use super::{Board, CastlingSide, Role, Square};
use crate::code::Code;
use crate::diagnostic::Diagnostic;

/// A move that was legal in the [`Position`](super::Position) that gave it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u32);

const TO: u32 = 6;
const PROMOTION: u32 = 12;
const ROLE: u32 = 15;
const CAPTURED: u32 = 18;
const EN_PASSANT: u32 = 1 << 21;
const CASTLING: u32 = 1 << 22;
const DROP: u32 = 1 << 23;

/// A move in which one piece goes to a square, as the parts that playing it needs.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub role: u32,
    pub from: Square,
    pub to: Square,
    /// A role's number, or 0.
    pub captured: u32,
    /// For a pawn, the square that it skips, if any. It is ignored for other pieces.
    pub passed: u64,
}

impl Step {
    #[inline(always)]
    pub fn to_move(self) -> Move {
        Move::new(self.role, self.from, self.to, self.captured)
    }
}

/// The bits of a move that follow from its target: the square, and the piece that is taken there.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival(u32);

impl Arrival {
    #[inline(always)]
    pub fn square(self) -> Square {
        Move(self.0).target()
    }

    #[inline(always)]
    pub fn by(self, role: Role, from: Square) -> Move {
        Move(self.0 | Move::new(role as u32, from, Square::A1, 0).0)
    }
}

impl Board {
    #[inline(always)]
    pub(super) fn arrival(&self, to: Square) -> Arrival {
        Arrival(Move::new(0, Square::A1, to, u32::from(self.squares[to.index()] & 7)).0)
    }
}

impl Move {
    /// Passing the turn, written `--`. Annotators use it to show a threat.
    pub const NULL: Move = Move(0);

    /// Roles are given by number, 0 for none, as the board holds them.
    #[inline]
    pub(super) const fn new(role: u32, from: Square, to: Square, captured: u32) -> Move {
        Move(from.index() as u32 | (to.index() as u32) << TO | role << ROLE | captured << CAPTURED)
    }

    pub(super) const fn new_en_passant(from: Square, to: Square) -> Move {
        Move(Move::new(Role::Pawn as u32, from, to, Role::Pawn as u32).0 | EN_PASSANT)
    }

    pub(super) const fn new_castling(king: Square, rook: Square) -> Move {
        Move(Move::new(Role::King as u32, king, rook, 0).0 | CASTLING)
    }

    pub(super) const fn new_drop(role: Role, to: Square) -> Move {
        Move(Move::new(role as u32, to, to, 0).0 | DROP)
    }

    pub(super) const fn promoting(self, role: Role) -> Move {
        Move(self.0 | (role as u32) << PROMOTION)
    }

    /// The square that the piece leaves (the king, in castling); `None` for a null move and a drop.
    pub fn from(self) -> Option<Square> {
        (!self.is_null() && !self.is_drop()).then(|| self.origin())
    }

    /// The square where the piece lands (the king, in castling); `None` for a null move.
    pub fn to(self) -> Option<Square> {
        match self.castling_side() {
            Some(side) => Some(side.king_to(self.origin().rank())),
            None => (!self.is_null()).then(|| self.target()),
        }
    }

    /// The piece that moves; `None` for a null move.
    #[inline]
    pub fn role(self) -> Option<Role> {
        Role::from_code(self.role_code())
    }

    /// The piece that is taken, if any.
    #[inline]
    pub fn captured(self) -> Option<Role> {
        Role::from_code(self.captured_code())
    }

    /// The piece that a pawn becomes, if any.
    #[inline]
    pub fn promotion(self) -> Option<Role> {
        Role::from_code(self.0 >> PROMOTION)
    }

    /// The side to which the king castles, if it does.
    #[inline]
    pub fn castling_side(self) -> Option<CastlingSide> {
        (self.0 & CASTLING != 0).then(|| CastlingSide::between(self.origin(), self.target()))
    }

    /// Whether a pawn captures en passant.
    #[inline]
    pub fn is_en_passant(self) -> bool {
        self.0 & EN_PASSANT != 0
    }

    /// Whether a piece comes from the pocket, as in Crazyhouse's `N@f3`.
    #[inline]
    pub fn is_drop(self) -> bool {
        self.0 & DROP != 0
    }

    /// Whether this is [`Move::NULL`].
    #[inline]
    pub fn is_null(self) -> bool {
        self.0 == 0
    }

    /// Whether one piece goes from one square to another and nothing else happens.
    #[inline]
    pub(super) fn is_simple(self) -> bool {
        self.0 & (EN_PASSANT | CASTLING | DROP | 7 << PROMOTION) == 0 && !self.is_null()
    }

    #[inline]
    pub(super) fn origin(self) -> Square {
        Square::wrapping(self.0)
    }

    /// Where the piece goes, but the rook's square in castling.
    #[inline]
    pub(super) fn target(self) -> Square {
        Square::wrapping(self.0 >> TO)
    }

    #[inline]
    pub(super) fn role_code(self) -> u32 {
        self.0 >> ROLE & 7
    }

    #[inline]
    pub(super) fn captured_code(self) -> u32 {
        self.0 >> CAPTURED & 7
    }

    /// Two bytes that tell this move from every other in its position.
    #[inline]
    pub(crate) fn short_code(self) -> u16 {
        let dropped = if self.is_drop() { self.role_code() << PROMOTION } else { 0 };
        (self.0 & ((1 << ROLE) - 1) | dropped) as u16
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Move({})", super::Uci::of(*self, false))
    }
}

/// A move that could not be played.
#[derive(Clone, PartialEq, Eq)]
pub struct MoveError {
    kind: MoveErrorKind,
    written: String,
    reason: String,
}

/// Why a move could not be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MoveErrorKind {
    /// The text is neither SAN nor UCI.
    Unreadable,
    /// No legal move fits.
    Illegal,
    /// More than one legal move fits.
    Ambiguous,
}

impl MoveError {
    #[cold]
    pub(crate) fn new(kind: MoveErrorKind, written: impl fmt::Display, reason: impl Into<String>) -> MoveError {
        MoveError { kind, written: written.to_string(), reason: reason.into() }
    }

    /// Whether the move was unreadable, illegal or ambiguous.
    pub fn kind(&self) -> MoveErrorKind {
        self.kind
    }

    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }

    pub(crate) fn verdict(&self) -> &'static str {
        match self.kind {
            MoveErrorKind::Unreadable => "is not a move",
            MoveErrorKind::Illegal => "is illegal",
            MoveErrorKind::Ambiguous => "is ambiguous",
        }
    }
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}: {}", crate::text::quoted(&self.written), self.verdict(), self.reason)
    }
}

crate::text::debug_as_display!(MoveError);

impl std::error::Error for MoveError {}

impl MoveError {
    pub(crate) fn code(&self) -> Code {
        match self.kind() {
            MoveErrorKind::Unreadable => Code::UnexpectedText,
            MoveErrorKind::Illegal => Code::IllegalMove,
            MoveErrorKind::Ambiguous => Code::AmbiguousMove,
        }
    }
}

impl From<MoveError> for Diagnostic {
    fn from(error: MoveError) -> Diagnostic {
        Diagnostic::new(error.code(), error)
    }
}
