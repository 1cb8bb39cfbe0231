//! Turns a [short code](Move::short_code) back into a move, with no move generation.

use super::{Move, Position, Role, Square};

impl Position {
    /// The move of standard chess that has this code. Its legality is taken on trust, but it moves a piece of the side
    /// to move and takes no king, so that wrong codes still leave a board that can be played on.
    #[inline(always)]
    pub(crate) fn move_of_code(&self, code: u16) -> Option<Move> {
        let (from, to) = (Square::wrapping(code.into()), Square::wrapping(u32::from(code) >> 6));
        let [role, captured] = [from, to].map(|square| u32::from(self.board.squares[square.index()]) & 7);
        let (ours, kings) = (self.side(self.turn), self.board.roles[Role::King as usize]);
        let is_usual = ours & from.bit() != 0 && (ours | kings | self.skipped) & to.bit() == 0 && code >> 12 == 0;
        if is_usual { Some(Move::new(role, from, to, captured)) } else { self.unusual_move_of_code(code) }
    }

    #[inline(never)]
    fn unusual_move_of_code(&self, code: u16) -> Option<Move> {
        if code == 0 {
            return Some(Move::NULL);
        }
        let (from, to) = (Square::wrapping(code.into()), Square::wrapping(u32::from(code) >> 6));
        let role = self.piece_at(from).filter(|piece| piece.color() == self.turn)?.role();
        match self.piece_at(to) {
            Some(piece) if piece.color() == self.turn => {
                (role == Role::King && self.castling & to.bit() != 0).then(|| Move::new_castling(from, to))
            }
            Some(piece) if piece.role() == Role::King => None,
            None if role == Role::Pawn && self.skipped == to.bit() => Some(Move::new_en_passant(from, to)),
            captured => {
                let played = Move::new(role as u32, from, to, captured.map_or(0, |piece| piece.role() as u32));
                let promotion = Role::from_code(u32::from(code) >> 12).filter(|_| role == Role::Pawn);
                Some(promotion.map_or(played, |role| played.promoting(role)))
            }
        }
    }
}
