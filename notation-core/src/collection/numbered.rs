//! A line of moves as a message quotes it.

use crate::chess::{Color, Position, San};

/// `2... d6 3. d4 cxd4`, for moves that begin so many plies after `start`.
pub(super) fn numbered_moves(start: &Position, skipped: usize, moves: impl IntoIterator<Item = San>) -> String {
    let first_ply = 2 * u64::from(start.fullmove_number()) + u64::from(start.turn() == Color::Black) + skipped as u64;
    let words = (first_ply..).zip(moves).map(|(ply, san)| match ply % 2 {
        0 => format!("{}. {san}", ply / 2),
        _ if ply == first_ply => format!("{}... {san}", ply / 2),
        _ => san.to_string(),
    });
    words.collect::<Vec<_>>().join(" ")
}
