//! What the page's script needs to draw a position, as attributes.

use std::fmt::{self, Write};

use crate::chess::{Board, Color, Move, Piece, Position, Role, Square, Variant};

/// `data-set`: each square that differs, with the FEN letter of its piece or `-`. The move's own two come first.
pub(super) fn write_changes(before: &Board, played: Option<Move>, after: &Board, out: &mut String) -> fmt::Result {
    let moved = played.and_then(|played| Some([played.from().or(played.to())?, played.to()?]));
    let is_other = |square: &Square| moved.is_none_or(|moved| !moved.contains(square));
    let others = Square::all().filter(|&square| before.piece_at(square) != after.piece_at(square)).filter(is_other);
    out.push_str(r#" data-set=""#);
    for square in moved.into_iter().flatten().chain(others) {
        match after.piece_at(square) {
            Some(piece) => write!(out, "{square}{piece}")?,
            None => write!(out, "{square}-")?,
        }
    }
    out.write_char('"')
}

/// `data-check`, the square of a king in check, and `data-hand`, the letters of Crazyhouse's pieces in hand.
pub(super) fn write_check_and_hand(position: &Position, out: &mut String) -> fmt::Result {
    if let Some(king) = position.board().king(position.turn()).filter(|_| position.is_check()) {
        write!(out, r#" data-check="{king}""#)?;
    }
    if position.variant() == Variant::Crazyhouse {
        let pieces = Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| Piece::new(color, role)));
        let hand: String = pieces.map(|piece| piece.to_string().repeat(position.in_pocket(piece) as usize)).collect();
        write!(out, r#" data-hand="{hand}""#)?;
    }
    Ok(())
}
