//! What the page's script needs to draw a position, as attributes.

use std::fmt::{self, Write};

use crate::chess::{Board, Color, EnPassant, Move, Piece, Position, Role, Square, Variant};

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

/// What the script cannot tell of the FEN after a move. `data-rest` has the castling rights, the en passant square and
/// the clock, unless the move is a quiet one. A variant has all of it in `data-fen`.
#[inline]
pub(super) fn write_fen_change(before: &Position, after: &Position, scratch: &mut Vec<u8>, out: &mut String) {
    let is_quiet = before.halfmove_clock().checked_add(1) == Some(after.halfmove_clock())
        && before.castling_rooks() == after.castling_rooks()
        // In Chess960, a right is spelled by its file while another rook stands beyond its own.
        && (!after.is_chess960() || after.castling_rooks().is_empty());
    if is_quiet && after.has_standard_rules() {
        return;
    }
    scratch.clear();
    after.append_fen_to(EnPassant::Always, scratch);
    let [first, last] = [memchr::memchr(b' ', scratch), memchr::memrchr(b' ', scratch)].map(Option::unwrap_or_default);
    let (name, fields) = match after.has_standard_rules() {
        true => (r#" data-rest=""#, &scratch[first + " w ".len()..last]),
        false => (r#" data-fen=""#, &scratch[..]),
    };
    out.extend([name, str::from_utf8(fields).unwrap_or_default(), "\""]);
}
