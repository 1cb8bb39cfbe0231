//! Finds positions that cannot be played, and those that no game can reach, as far as simple rules tell.

use super::square::squares;
use super::{Color, FenError, FenField, Position, Role, Square};

impl Position {
    /// The rest of the code counts on one king a side, so this comes first.
    pub(super) fn validate_material(&self) -> Result<(), FenError> {
        let impossible = |reason: String| Err(FenError::new(FenField::Placement, reason));
        for color in Color::ALL {
            let kings = self.set_of(color, Role::King).count_ones();
            if kings != 1 {
                return impossible(format!("{color} needs one king, and has {kings}"));
            }
        }
        let back_ranks = Color::White.rank(0).bits() | Color::Black.rank(0).bits();
        match squares(self.roles[Role::Pawn as usize] & back_ranks).next() {
            Some(square) => impossible(format!("a pawn cannot stand on {square}")),
            None => Ok(()),
        }
    }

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
        if self.checkers(!self.turn) != 0 {
            let reason = format!("it is {}'s move, but the {} king is in check", self.turn, !self.turn);
            return Err(FenError::new(FenField::SideToMove, reason));
        }
        Ok(())
    }

    /// Puzzles and lessons do use such positions, and the rules work in them.
    pub(super) fn validate_reachable(&self) -> Result<(), FenError> {
        for color in Color::ALL {
            let count = |role| self.set_of(color, role).count_ones();
            let usual = [(Role::Queen, 1), (Role::Rook, 2), (Role::Bishop, 2), (Role::Knight, 2)];
            let promoted: u32 = usual.into_iter().map(|(role, usual)| count(role).saturating_sub(usual)).sum();
            if count(Role::Pawn) + promoted > 8 {
                let reason = format!("{color} has more than eight pawns and promoted pieces");
                return Err(FenError::new(FenField::Placement, reason));
            }
        }
        let checkers = self.checkers(self.turn);
        let steppers = checkers & (self.roles[Role::Pawn as usize] | self.roles[Role::Knight as usize]);
        if checkers.count_ones() > 2 || steppers.count_ones() > 1 {
            let reason = format!("no single move gives the checks that the {} king is in", self.turn);
            return Err(FenError::new(FenField::Placement, reason));
        }
        Ok(())
    }
}
