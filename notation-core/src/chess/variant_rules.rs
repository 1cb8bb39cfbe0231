//! How Lichess's variants differ from standard chess, which never comes here.
//!
//! Moves are found the plain way: each piece's steps are listed, and each step is tested.

use std::ops::ControlFlow::{self, Continue};

use super::bitboard::squares;
use super::generate::MoveSink;
use super::{Bitboard, Color, Move, Piece, Position, Rank, Role, Square, Variant, attacks};

const HILL: u64 = Square::D4.bit() | Square::E4.bit() | Square::D5.bit() | Square::E5.bit();
const GOAL: u64 = Rank::EIGHTH.bits();
pub(super) const CHECKS_TO_WIN: u8 = 3;

impl Position {
    /// How many of a piece its side has in hand in Crazyhouse; 0 in other variants.
    ///
    /// ```
    /// use notation_core::{Color, Piece, Position, Role};
    ///
    /// let mut position: Position = "4k3/8/8/8/8/8/8/Q~3K3/NNp w - - 0 1".parse()?;
    /// assert!(position.play("N@f6+")?.is_drop());
    /// assert_eq!(position.in_pocket(Piece::new(Color::White, Role::Knight)), 1);
    /// assert_eq!(position.promoted().len(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn in_pocket(&self, piece: Piece) -> u32 {
        self.pockets[piece.color() as usize].get(piece.role() as usize - 1).map_or(0, |&count| count.into())
    }

    /// The pieces that were pawns, and go to a pocket as pawns, in Crazyhouse; none in other variants.
    pub fn promoted(&self) -> Bitboard {
        Bitboard(self.promoted)
    }

    /// How many checks a side has given in Three-check; 0 in other variants.
    ///
    /// ```
    /// use notation_core::{Color, Position};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/8/R3K3 w - - 0 1 +2+0".parse()?;
    /// assert_eq!(position.checks_given(Color::White), 2);
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn checks_given(&self, color: Color) -> u32 {
        self.checks[color as usize].into()
    }

    pub(super) fn generate_in_variant(&self, sink: &mut impl MoveSink) -> ControlFlow<()> {
        if self.is_variant_end() {
            return Continue(());
        }
        for (from, piece) in self.board.pieces().filter(|(_, piece)| piece.color() == self.turn) {
            let steps = squares(self.targets(piece.role(), from)).map(|to| self.step(piece.role(), from, to));
            for legal in steps.filter(|&step| self.allows(step)) {
                if self.must_promote(legal) {
                    self.promotions().iter().try_for_each(|&role| sink.one(legal.promoting(role)))?;
                } else {
                    sink.one(legal)?;
                }
            }
        }
        for role in Role::ALL.into_iter().filter(|&role| self.in_pocket(Piece::new(self.turn, role)) > 0) {
            squares(!self.occupied()).filter_map(|to| self.drop(role, to).ok()).try_for_each(|drop| sink.one(drop))?;
        }
        self.generate_castling(sink)
    }

    /// A drop for the side to move, or the reason why it is illegal.
    pub(super) fn drop(&self, role: Role, to: Square) -> Result<Move, &'static str> {
        if self.rules != Variant::Crazyhouse {
            Err("pieces are dropped only in variants such as Crazyhouse")
        } else if self.in_pocket(Piece::new(self.turn, role)) == 0 {
            Err("no such piece is in the pocket")
        } else if self.occupied() & to.bit() != 0 {
            Err("a piece is dropped only on an empty square")
        } else if role == Role::Pawn && matches!(to.rank(), Rank::FIRST | Rank::EIGHTH) {
            Err("a pawn is not dropped on the first or last rank")
        } else if self.king_attackers(self.king(self.turn), !self.turn, self.occupied() | to.bit()) != 0 {
            Err("it leaves the king in check")
        } else {
            Ok(Move::new_drop(role, to))
        }
    }

    /// What is wrong with a step to one of a piece's targets, other than a check on its own king.
    pub(super) fn variant_objection(&self, step: Move) -> Option<&'static str> {
        let captures = step.captured().is_some();
        match self.rules {
            Variant::Antichess if !captures && self.can_capture() => Some("a capture is possible, and so is forced"),
            Variant::Atomic if captures && self.blast(step) & self.set_of(self.turn, Role::King) != 0 => {
                Some("it blows up its own king")
            }
            Variant::RacingKings if self.after(step).is_check() => Some("no check may be given"),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn variant_allows(&self, step: Move) -> bool {
        self.variant_objection(step).is_none()
            && match self.rules {
                Variant::Antichess => true,
                Variant::Atomic => self.after(step).checkers_of(self.turn) == 0,
                _ => self.set_of(self.turn, Role::King) == 0 || self.spares_king(step),
            }
    }

    /// The pieces that would check a king on this square.
    #[inline(always)]
    pub(super) fn king_attackers(&self, square: Square, by: Color, occupied: u64) -> u64 {
        // In Atomic no piece can take a king that stands beside its own.
        if self.rules == Variant::Atomic && attacks::king(square) & self.set_of(by, Role::King) != 0 {
            return 0;
        }
        self.board.attackers_through(square, by, occupied)
    }

    #[inline(never)]
    pub(super) fn checkers_in_variant(&self, color: Color) -> u64 {
        match (self.rules, self.board.king(color)) {
            (Variant::Antichess, _) | (_, None) => 0,
            (Variant::Atomic, _) if self.set_of(!color, Role::King) == 0 => 0,
            (_, Some(king)) => self.king_attackers(king, !color, self.occupied()),
        }
    }

    fn can_capture(&self) -> bool {
        let prey = self.side(!self.turn);
        self.en_passant_captures().next().is_some()
            || squares(self.side(self.turn)).any(|from| self.board.attacks_from(from).0 & prey != 0)
    }

    /// The squares that a capture clears in Atomic: those of its own piece, and of all but pawns around it.
    fn blast(&self, capture: Move) -> u64 {
        let around = attacks::king(capture.target()) & !self.board.roles[Role::Pawn as usize];
        capture.target().bit() | around
    }

    #[inline(never)]
    pub(super) fn apply_in_variant(&mut self, played: Move) {
        let us = self.turn;
        if self.rules == Variant::Crazyhouse {
            self.update_pockets(played);
        }
        self.apply_standard(played);
        match self.rules {
            Variant::Atomic if played.captured().is_some() => {
                for square in squares(self.blast(played)) {
                    self.board.remove(square);
                }
                let kings = Color::ALL.into_iter().filter(|&color| self.set_of(color, Role::King) != 0);
                self.castling &= kings.map(|color| self.side(color)).sum::<u64>();
            }
            // A double step from the first rank cannot be taken en passant.
            Variant::Horde => self.skipped &= us.rank(2).bits(),
            Variant::ThreeCheck if self.is_check() => self.checks[us as usize] += 1,
            _ => {}
        }
    }

    fn update_pockets(&mut self, played: Move) {
        // A FEN may mark a rook as promoted although it may castle. The mark must not stay on its square.
        if let Some(rook) = played.castling_side().and_then(|side| self.castling_rook(self.turn, side)) {
            self.promoted &= !rook.bit();
        }
        let (from, to, pocket) = (played.origin().bit(), played.target().bit(), &mut self.pockets[self.turn as usize]);
        if played.is_drop() {
            pocket[played.role_code() as usize - 1] -= 1;
        } else if !played.is_null() && played.castling_side().is_none() {
            if let Some(captured) = played.captured() {
                pocket[if self.promoted & to != 0 { Role::Pawn } else { captured } as usize - 1] += 1;
            }
            let is_promoted = self.promoted & from != 0 || played.promotion().is_some();
            self.promoted = self.promoted & !(from | to) | if is_promoted { to } else { 0 };
        }
    }

    /// Whether a rule of the variant has ended the game, so that no move is legal.
    #[inline]
    pub(super) fn is_variant_end(&self) -> bool {
        !self.has_standard_rules() && Color::ALL.into_iter().any(|color| self.has_met_goal(color))
    }

    /// Whether a side has done what wins in this variant. If both have, the game is drawn.
    pub(super) fn has_met_goal(&self, color: Color) -> bool {
        let king = self.set_of(color, Role::King);
        match self.rules {
            Variant::Atomic => self.set_of(!color, Role::King) == 0,
            Variant::Antichess => self.side(color) == 0,
            Variant::Horde => self.side(!color) == 0,
            Variant::KingOfTheHill => king & HILL != 0,
            Variant::RacingKings => king & GOAL != 0 && !self.black_may_draw_the_race(),
            Variant::ThreeCheck => self.checks[color as usize] >= CHECKS_TO_WIN,
            Variant::Standard | Variant::Chess960 | Variant::Crazyhouse => false,
        }
    }

    /// White began, so Black has one more move if it can reach the goal with it.
    fn black_may_draw_the_race(&self) -> bool {
        let king = self.king(Color::Black);
        self.turn == Color::Black
            && king.bit() & GOAL == 0
            && squares(self.targets(Role::King, king) & GOAL)
                .any(|to| self.spares_king(self.step(Role::King, king, to)))
    }
}
