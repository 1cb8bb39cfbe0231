//! Teaching diagrams: games with no moves whose board lacks a king, and so is no position.

use crate::chess::{Board, Color, Piece, Role, Variant};

/// The board of a game with these tags, if it makes a teaching diagram of a game with no moves.
pub(crate) fn teaching_board(variant: Option<&str>, fen: Option<&str>) -> Option<Board> {
    Variant::from_tag(variant).filter(|variant| variant.has_standard_rules())?;
    let board: Board = fen?.split_whitespace().next()?.parse().ok()?;
    Color::ALL.into_iter().any(|color| board.by_piece(Piece::new(color, Role::King)).is_empty()).then_some(board)
}
