//! The FEN of a position as moves are played on it. Only the ranks that a move touches are written anew.

use super::{EnPassant, Move, Position};
use crate::text::NUMBERS;

/// Room for 16 bytes at any offset that a `u8` can hold, so that no copy needs a bounds check.
const TEXT_BYTES: usize = 256 + 16;

#[derive(Clone, Debug)]
pub(crate) struct RunningFen {
    position: Position,
    en_passant: EnPassant,
    /// The text of each rank with its closing `/`, and its length.
    ranks: [([u8; 16], u8); 8],
    /// The castling field, its length, and the rights that it stands for.
    castling: ([u8; 4], u8, u64),
    text: [u8; TEXT_BYTES],
    /// The length of the FEN in `text`, or `None` if it is in `scratch`.
    len: Option<u8>,
    scratch: Vec<u8>,
}

impl RunningFen {
    pub fn new(position: Position, en_passant: EnPassant) -> RunningFen {
        let (ranks, castling) = ([([0; 16], 0); 8], (*b"-   ", 1, 0));
        let mut fen =
            RunningFen { position, en_passant, ranks, castling, text: [0; TEXT_BYTES], len: None, scratch: Vec::new() };
        (0..8).for_each(|rank| fen.update_rank(rank));
        fen
    }

    /// Plays a move that is known to be legal.
    #[inline]
    pub fn play(&mut self, played: Move) {
        self.position.apply(played);
        // The rook of a castling and the pawn taken en passant stand on the rank that the move starts from.
        self.update_rank(played.origin().index() / 8);
        self.update_rank(played.target().index() / 8);
    }

    #[inline(always)]
    fn update_rank(&mut self, rank: usize) {
        let (text, len) = &mut self.ranks[rank];
        *len = self.position.board.write_rank(rank, text);
    }

    /// What [`Position::append_fen_to`] writes.
    #[inline]
    pub fn text(&mut self) -> &[u8] {
        let counters = [self.position.halfmoves, self.position.fullmoves].map(|number| NUMBERS.get(number as usize));
        let ([Some(halfmoves), Some(fullmoves)], true) = (counters, self.position.has_standard_rules()) else {
            return self.write_whole();
        };
        // In Chess960, the letter of a right also depends on where the other rooks stand.
        if self.castling.2 != self.position.castling || self.position.chess960 && self.position.castling != 0 {
            self.update_castling();
        }
        let is_named = |_: &_| self.en_passant == EnPassant::Always || self.position.legal_en_passant().is_some();
        let en_passant = self.position.en_passant().filter(is_named);
        let (text, mut end) = (&mut self.text, 0);
        for (rank, len) in self.ranks.iter().rev() {
            end = put(text, end, rank, *len);
        }
        end = put(text, end.wrapping_sub(1), [b" w  ", b" b  "][self.position.turn as usize], 3);
        end = put(text, end, &self.castling.0, self.castling.1);
        end = match en_passant.map(|square| square.ascii()) {
            Some([file, rank]) => put(text, end, &[b' ', file, rank, b' '], 4),
            None => put(text, end, b" -  ", 3),
        };
        end = put(text, end, halfmoves, halfmoves[3]);
        end = put(text, end, b" ", 1);
        end = put(text, end, fullmoves, fullmoves[3]);
        self.len = Some(end);
        &text[..usize::from(end)]
    }

    /// What [`text`](RunningFen::text) gave last.
    #[inline]
    pub fn last_text(&self) -> &[u8] {
        self.len.map_or(&self.scratch, |len| &self.text[..usize::from(len)])
    }

    #[inline(never)]
    fn update_castling(&mut self) {
        self.scratch.clear();
        self.position.append_castling(&mut self.scratch);
        let mut letters = *b"-   ";
        letters.iter_mut().zip(&self.scratch).for_each(|(slot, letter)| *slot = *letter);
        self.castling = (letters, self.scratch.len().max(1) as u8, self.position.castling);
    }

    /// A variant's move may change any rank, and its FEN has more in it.
    #[inline(never)]
    fn write_whole(&mut self) -> &[u8] {
        self.scratch.clear();
        self.len = None;
        self.position.append_fen_to(self.en_passant, &mut self.scratch);
        &self.scratch
    }
}

/// Copies all of `piece`, which is quicker than a part, and gives where its first `len` bytes end.
#[inline(always)]
fn put<const N: usize>(text: &mut [u8; TEXT_BYTES], at: u8, piece: &[u8; N], len: u8) -> u8 {
    text[usize::from(at)..][..N].copy_from_slice(piece);
    at.wrapping_add(len)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Variant;

    #[test]
    fn it_is_the_fen_of_every_position_of_random_games() {
        let mut random = fastrand::Rng::with_seed(1);
        let late = "r3k2r/pPp1p1pp/8/3P1P2/3p1p2/8/PpP1P1PP/R3K2R w KQkq - 995 990".parse().unwrap();
        let mut starts = vec![late; 20];
        starts.extend((0..960).step_by(24).filter_map(Position::chess960));
        starts.extend(Variant::ALL.iter().flat_map(|variant| [*variant; 2].map(Position::start_of)));
        for mut position in starts {
            let rule = if random.bool() { EnPassant::Always } else { EnPassant::Legal };
            let mut fen = RunningFen::new(position.clone(), rule);
            for _ in 0..250 {
                assert_eq!(str::from_utf8(fen.text()), Ok(&*position.to_fen(rule)));
                assert_eq!(str::from_utf8(fen.last_text()), Ok(&*position.to_fen(rule)));
                let Some(played) = random.choice(position.legal_moves()) else { break };
                let played = if random.u8(..40) == 0 && !position.is_check() { Move::NULL } else { played };
                position.apply(played);
                fen.play(played);
            }
        }
    }
}
