//! The rules by which a game is drawn.

use std::fmt;

use super::{Bitboard, Color, Position, Role, Variant};

/// A draw that the side to move may claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawClaim {
    /// The position has stood three times.
    Repetition,
    /// Each side has made fifty moves with no capture and no pawn move. Crazyhouse has no such rule.
    FiftyMoves,
}

impl DrawClaim {
    /// `repetition` or `fifty_moves`.
    pub const fn name(self) -> &'static str {
        match self {
            DrawClaim::Repetition => "repetition",
            DrawClaim::FiftyMoves => "fifty_moves",
        }
    }

    /// The claim in a position that has stood so many times.
    pub(crate) fn of(position: &Position, repetitions: u32) -> Option<DrawClaim> {
        if repetitions >= 3 {
            return Some(DrawClaim::Repetition);
        }
        (position.reversible_plies().unwrap_or(0) >= 100).then_some(DrawClaim::FiftyMoves)
    }
}

impl fmt::Display for DrawClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Position {
    /// The plies since the last move that cannot be undone; `None` in Crazyhouse, where any can.
    #[inline]
    pub(crate) fn reversible_plies(&self) -> Option<usize> {
        (self.rules != Variant::Crazyhouse).then_some(self.halfmoves as usize)
    }

    /// Whether a side lacks the pieces to win, however badly the other plays.
    ///
    /// Only the material counts, not a blocked position. In a variant only the plain cases are known,
    /// so `false` does not prove that a win is possible.
    ///
    /// ```
    /// use notation_core::{Color, Position};
    ///
    /// let position: Position = "4k3/8/8/8/8/8/3q4/N5K1 w - - 0 1".parse()?;
    /// assert!(position.has_insufficient_material(Color::White));
    /// assert!(!position.has_insufficient_material(Color::Black));
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn has_insufficient_material(&self, color: Color) -> bool {
        let [_, pawns, knights, bishops, rooks, queens, kings, _] = self.board.roles;
        let (ours, theirs) = (self.side(color) & !kings, self.side(!color) & !kings);
        let on_one_color = |set: u64| set & Bitboard::DARK_SQUARES.0 == 0 || set & Bitboard::LIGHT_SQUARES.0 == 0;
        match self.rules {
            Variant::Standard | Variant::Chess960 => {
                // A lone minor piece mates only with an enemy piece beside the king that cannot take it.
                let lone_knight = ours.is_power_of_two() && ours & knights != 0 && theirs & !queens == 0;
                let like_bishops = ours & !bishops == 0 && on_one_color(bishops) && pawns | knights == 0;
                ours == 0 || lone_knight || like_bishops
            }
            Variant::ThreeCheck => ours == 0 && !self.has_met_goal(color),
            Variant::Atomic => {
                let too_few = ours.count_ones() <= if ours & !knights == 0 { 2 } else { 1 };
                !self.has_met_goal(color) && (ours == 0 || theirs == 0 && pawns | queens == 0 && too_few)
            }
            Variant::Antichess => {
                let [ours, theirs] = [color, !color].map(|color| self.set_of(color, Role::Bishop));
                let never_meet = on_one_color(ours) && on_one_color(theirs) && !on_one_color(bishops);
                bishops == self.occupied() && never_meet
            }
            Variant::Crazyhouse => {
                let held = |roles: [usize; 3]| self.pockets.iter().any(|pocket| roles.iter().any(|&i| pocket[i] > 0));
                let in_hand: u32 = self.pockets.as_flattened().iter().map(|&count| u32::from(count)).sum();
                let may_mate = pawns | rooks | queens | self.promoted != 0
                    || held([Role::Pawn, Role::Rook, Role::Queen].map(|role| role as usize - 1));
                !may_mate && (ours | theirs).count_ones() + in_hand <= 1
            }
            Variant::Horde | Variant::KingOfTheHill | Variant::RacingKings => false,
        }
    }
}
