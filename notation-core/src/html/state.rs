//! What the page's script needs to draw a position, as attributes.

use std::fmt::{self, Write};

use crate::chess::{Board, Color, Move, Piece, Position, Role, Square, Variant};

/// `data-set`: each square that differs, with the FEN letter of its piece or `-`. The move's own two come first.
pub(super) fn write_changes(before: &Board, played: Option<Move>, after: &Board, out: &mut String) -> fmt::Result {
    let moved = played.and_then(|played| Some([played.from().or(played.to())?, played.to()?]));
    let mut others =
        Role::ALL.into_iter().fold(before.by_color(Color::White) ^ after.by_color(Color::White), |changed, role| {
            changed | (before.by_role(role) ^ after.by_role(role))
        });
    out.push_str(r#" data-set=""#);
    let mut write = |square: Square| {
        let [file, rank] = square.ascii();
        out.push(file.into());
        out.push(rank.into());
        out.push(after.piece_at(square).map_or('-', Piece::letter));
    };
    for &square in moved.as_ref().map_or(&[][..], |moved| moved) {
        others.remove(square);
        write(square);
    }
    others.iter().for_each(write);
    out.write_char('"')
}

/// `data-check`, the square of a king in check, and `data-hand`, the letters of Crazyhouse's pieces in hand.
pub(super) fn write_check_and_hand(position: &Position, out: &mut String) -> fmt::Result {
    if let Some(king) = position.is_check().then(|| position.board().king(position.turn())).flatten() {
        write!(out, r#" data-check="{king}""#)?;
    }
    if position.variant() == Variant::Crazyhouse {
        let pieces = Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|role| Piece::new(color, role)));
        let hand: String = pieces.map(|piece| piece.to_string().repeat(position.in_pocket(piece) as usize)).collect();
        write!(out, r#" data-hand="{hand}""#)?;
    }
    Ok(())
}
