//! What is told of a position by counting its pieces.

use crate::chess::{Board, Color, Position, Role};

/// Each role with its worth in pawns, in the order in which material is written.
const WORTH: [(Role, i64); 6] =
    [(Role::King, 0), (Role::Queen, 9), (Role::Rook, 5), (Role::Bishop, 3), (Role::Knight, 3), (Role::Pawn, 1)];

/// The opening ends after this move at the latest.
const LAST_OPENING_MOVE: u32 = 12;

/// Appends the pieces of each side, White's first: `KRP-KR`.
pub(super) fn append_material(position: &Position, out: &mut Vec<u8>) {
    for color in Color::ALL {
        for (role, _) in WORTH {
            out.resize(out.len() + position.set_of(color, role).count_ones() as usize, role.letter() as u8);
        }
        out.push(b'-');
    }
    out.pop();
}

/// White's material less Black's, in pawns.
pub(super) fn material_balance(position: &Position) -> i64 {
    let count = |color, role| i64::from(position.set_of(color, role).count_ones());
    WORTH.iter().map(|&(role, worth)| worth * (count(Color::White, role) - count(Color::Black, role))).sum()
}

/// The limits on pieces are those that Lichess divides its games by.
pub(super) fn game_phase(position: &Position) -> &'static str {
    let board: &Board = position.board();
    match board.occupied().len() - board.by_role(Role::Pawn).len() - board.by_role(Role::King).len() {
        ..=6 => "endgame",
        11.. if position.fullmove_number() <= LAST_OPENING_MOVE => "opening",
        _ => "middlegame",
    }
}
