//! Lists all that shows that no game can reach a loose position.

use super::LoosePosition;
use crate::chess::{Bitboard, Color, Piece, Position, Role, Square, Variant};

/// A reason why no game reaches a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flaw {
    /// There is no piece.
    EmptyBoard,
    /// A side lacks its king.
    MissingKing,
    /// A side has more than one king.
    TooManyKings,
    /// A pawn stands on the first or last rank.
    PawnOnBackRank,
    /// A castling right is claimed for a king or rook that is not at home.
    CastlingRights,
    /// No pawn has just skipped the en-passant square.
    EnPassant,
    /// The side that has just moved is in check.
    OppositeCheck,
    /// No single move gives the checks that the side to move is in.
    ImpossibleCheck,
    /// A side has more pieces than promotions could give it.
    TooMuchMaterial,
    /// A rule of the variant would have ended the game earlier.
    Variant,
}

impl LoosePosition {
    /// All the flaws that simple rules find.
    pub fn flaws(&self) -> Vec<Flaw> {
        let (position, rules) = (&self.position, self.rules());
        let kings = |color| position.set_of(color, Role::King).count_ones();
        let either_side = |test: &dyn Fn(Color) -> bool| Color::ALL.into_iter().any(test);
        let lacks_king = |color| match rules {
            Variant::Antichess => false,
            Variant::Horde => kings(color) + kings(!color) == 0,
            // The last move may have blown it up.
            Variant::Atomic => color != self.turn() && kings(color) == 0,
            _ => kings(color) == 0,
        };
        let has_misplaced_pawn = |color: Color| {
            let first_rank = if self.is_horde(color) { 0 } else { color.rank(0).bits() };
            position.set_of(color, Role::Pawn) & (first_rank | color.rank(7).bits()) != 0
        };
        let has_extra_king = |color| match rules {
            Variant::Antichess => false,
            Variant::Horde => kings(color) + kings(!color) > 1,
            _ => kings(color) > 1,
        };
        let has_played_on = match rules {
            Variant::Antichess => position.side(!self.turn()) == 0 && position.occupied() != 0,
            Variant::ThreeCheck => !either_side(&|color| !position.has_met_goal(color)),
            Variant::RacingKings => self.turn() == Color::Black && !either_side(&|color| !position.has_met_goal(color)),
            _ => false,
        };
        let is_check = !self.checkers(self.turn()).is_empty();
        let tests = [
            (Flaw::EmptyBoard, position.occupied() == 0),
            (Flaw::MissingKing, either_side(&lacks_king)),
            (Flaw::TooManyKings, either_side(&has_extra_king)),
            (Flaw::PawnOnBackRank, either_side(&has_misplaced_pawn)),
            (Flaw::CastlingRights, self.claimed_castling != position.castling),
            (Flaw::EnPassant, self.claimed_en_passant != position.en_passant()),
            (Flaw::OppositeCheck, !self.checkers(!self.turn()).is_empty()),
            (Flaw::ImpossibleCheck, is_check && rules != Variant::Atomic && self.has_impossible_check()),
            (Flaw::TooMuchMaterial, either_side(&|color| self.has_too_much_material(color))),
            (Flaw::Variant, has_played_on),
        ];
        tests.into_iter().filter_map(|(flaw, is_there)| is_there.then_some(flaw)).collect()
    }

    fn has_impossible_check(&self) -> bool {
        let (board, mover, checkers) = (self.board(), !self.turn(), self.checkers(self.turn()));
        if self.rules() == Variant::RacingKings {
            return true;
        }
        let Some(king) = board.king(self.turn()) else { return false };
        if let Some(skipped) = self.position.en_passant() {
            // The double step must have given the check itself, or uncovered it.
            let [from, to] = [1, 3].map(|steps| Square::new(skipped.file(), mover.rank(steps)).bit());
            let earlier_checkers = board.attackers_through(king, mover, board.occupied().0 ^ from ^ to) & !to;
            return checkers.len() > 1 || checkers.0 != to && earlier_checkers != 0;
        }
        let steppers = board.by_role(Role::Pawn) | board.by_role(Role::Knight) | board.by_role(Role::King);
        let are_in_line = |(a, b)| Bitboard::line_through(a, b).contains(king);
        checkers.len() > 2
            || (checkers & steppers).len() > 1
            || checkers.first().zip(checkers.last()).is_some_and(are_in_line)
    }

    fn is_horde(&self, color: Color) -> bool {
        self.rules() == Variant::Horde && self.position.set_of(color, Role::King) == 0
    }

    fn has_too_much_material(&self, color: Color) -> bool {
        let (board, start) = (self.board(), Position::start_of(self.rules()));
        let set = |role| self.position.set_of(color, role);
        match self.rules() {
            Variant::Crazyhouse => Role::ALL[..5].iter().any(|&role| {
                let promoted = if role == Role::Pawn { self.promoted().len() } else { 0 };
                let in_hand: u32 = Color::ALL.map(|color| self.in_pocket(Piece::new(color, role))).iter().sum();
                (board.by_role(role) - self.promoted()).len() + promoted + in_hand as usize
                    > start.board.by_role(role).len()
            }),
            Variant::RacingKings => {
                Role::ALL[..5].iter().any(|&role| set(role).count_ones() > start.set_of(color, role).count_ones())
            }
            _ if self.is_horde(color) => board.by_color(color).len() > start.board.by_color(Color::White).len(),
            _ => {
                let [light, dark] =
                    [Bitboard::LIGHT_SQUARES, Bitboard::DARK_SQUARES].map(|half| set(Role::Bishop) & half.0);
                let usual = [(set(Role::King), 1), (set(Role::Queen), 1), (set(Role::Rook), 2), (set(Role::Knight), 2)];
                let all = usual.into_iter().chain([(light, 1), (dark, 1), (set(Role::Pawn), 0)]);
                all.map(|(pieces, usual)| pieces.count_ones().saturating_sub(usual)).sum::<u32>() > 8
            }
        }
    }
}
