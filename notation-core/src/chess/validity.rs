//! Finds positions that cannot be played, and those that no game can reach, as far as simple rules tell.

use super::bitboard::squares;
use super::variant_rules::CHECKS_TO_WIN;
use super::{Color, FenError, FenField, Position, Role, Square, Variant};

/// With no more pieces than this, on the board and in hand, no capture can overflow a pocket's count.
const MOST_PIECES: u64 = 128;

fn impossible(reason: impl Into<String>) -> Result<(), FenError> {
    Err(FenError::new(FenField::Placement, reason))
}

impl Position {
    /// The rest of the code counts on the right number of kings, so this comes first.
    pub(super) fn validate_material(&self) -> Result<(), FenError> {
        let [_, pawns, _, _, _, _, kings, _] = self.board.roles;
        let mut back_ranks = Color::White.rank(0).bits() | Color::Black.rank(0).bits();
        for color in Color::ALL {
            let ours = self.set_of(color, Role::King);
            match self.rules {
                Variant::Antichess => {}
                Variant::Horde if !kings.is_power_of_two() => {
                    return impossible(format!("Horde has one king, and this has {}", kings.count_ones()));
                }
                Variant::Horde if ours == 0 => back_ranks ^= self.side(color) & color.rank(0).bits(),
                Variant::Atomic if ours == 0 && kings != 0 => {}
                _ if ours.is_power_of_two() => {}
                _ => return impossible(format!("{color} needs one king, and has {}", ours.count_ones())),
            }
        }
        if let Some(square) = squares(pawns & back_ranks).next() {
            return impossible(format!("a pawn cannot stand on {square}"));
        }
        let promotable = if self.rules == Variant::Crazyhouse { self.occupied() & !pawns & !kings } else { 0 };
        match squares(self.promoted & !promotable).next() {
            Some(square) => impossible(format!("no piece on {square} can be marked as promoted")),
            None => Ok(()),
        }
    }

    /// The counts are by colour, from pawn to king.
    pub(super) fn set_pockets(&mut self, counts: [[u32; 6]; 2]) -> Result<(), FenError> {
        match counts.as_flattened().iter().map(|&count| u64::from(count)).sum() {
            0 => Ok(()),
            _ if self.rules != Variant::Crazyhouse => impossible("only Crazyhouse has pockets"),
            _ if counts.iter().any(|[.., kings]| *kings > 0) => impossible("a king cannot be in a pocket"),
            total if total + u64::from(self.occupied().count_ones()) > MOST_PIECES => {
                impossible(format!("the board and the pockets hold more than {MOST_PIECES} pieces"))
            }
            _ => {
                self.pockets = counts.map(|[pocket @ .., _]| pocket.map(|count| count as u8));
                Ok(())
            }
        }
    }

    pub(super) fn set_checks(&mut self, given: [u32; 2]) -> Result<(), FenError> {
        let most = if self.rules == Variant::ThreeCheck { CHECKS_TO_WIN.into() } else { 0 };
        if given.iter().any(|&checks| checks > most) {
            let reason = format!("{} counts at most {most} checks a side", self.variant());
            return Err(FenError::new(FenField::FullmoveNumber, reason));
        }
        self.checks = given.map(|checks| checks as u8);
        Ok(())
    }

    #[inline]
    pub(super) fn validate_en_passant(&self) -> Result<(), FenError> {
        let Some(skipped) = self.en_passant() else { return Ok(()) };
        let mover = !self.turn;
        let on_file = |steps| Square::new(skipped.file(), mover.rank(steps));
        let way_is_clear = self.occupied() & (on_file(1).bit() | on_file(2).bit()) == 0;
        if skipped == on_file(2) && way_is_clear && self.set_of(mover, Role::Pawn) & on_file(3).bit() != 0 {
            return Ok(());
        }
        Err(FenError::new(FenField::EnPassant, format!("no {mover} pawn has just skipped {skipped}")))
    }

    pub(super) fn validate_checks(&self) -> Result<(), FenError> {
        if self.checkers_of(!self.turn) != 0 {
            let reason = format!("it is {}'s move, but the {} king is in check", self.turn, !self.turn);
            return Err(FenError::new(FenField::SideToMove, reason));
        }
        Ok(())
    }

    /// Whether a side has more of some piece than it starts with.
    #[inline]
    fn has_surplus(&self, color: Color) -> bool {
        let beyond = |role, count| (0..count).fold(self.set_of(color, role), |set, _| set & set.wrapping_sub(1));
        beyond(Role::Queen, 1) | beyond(Role::Rook, 2) | beyond(Role::Bishop, 2) | beyond(Role::Knight, 2) != 0
            || self.set_of(color, Role::Pawn).count_ones() > 8
    }

    /// Puzzles and lessons do use such positions, and the rules work in them.
    pub(super) fn validate_reachable(&self) -> Result<(), FenError> {
        let has_usual_men = !matches!(self.rules, Variant::Crazyhouse | Variant::Horde);
        for color in Color::ALL.into_iter().filter(|&color| has_usual_men && self.has_surplus(color)) {
            let count = |role| self.set_of(color, role).count_ones();
            let usual = [(Role::Queen, 1), (Role::Rook, 2), (Role::Bishop, 2), (Role::Knight, 2)];
            let promoted: u32 = usual.into_iter().map(|(role, usual)| count(role).saturating_sub(usual)).sum();
            if count(Role::Pawn) + promoted > 8 {
                let reason = format!("{color} has more than eight pawns and promoted pieces");
                return Err(FenError::new(FenField::Placement, reason));
            }
        }
        let checkers = self.checkers_of(self.turn);
        let steppers = checkers & (self.board.roles[Role::Pawn as usize] | self.board.roles[Role::Knight as usize]);
        let is_impossible = match self.rules {
            _ if checkers == 0 => false,
            // An explosion opens many lines, and a king that steps away from the other is exposed to all.
            Variant::Atomic => false,
            Variant::RacingKings => true,
            _ => checkers.count_ones() > 2 || steppers.count_ones() > 1,
        };
        if is_impossible {
            let reason = format!("no single move gives the checks that the {} king is in", self.turn);
            return Err(FenError::new(FenField::Placement, reason));
        }
        Ok(())
    }
}
