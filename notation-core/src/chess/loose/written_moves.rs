//! Reads and writes the moves of a loose position in algebraic notation.

use super::LoosePosition;
use crate::chess::{Color, Move, MoveError, MoveErrorKind, MoveStyle, PieceLetters, Role, San, Suffix, Uci};

impl LoosePosition {
    /// The legal move, or the null move, that a text in SAN or UCI stands for.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let san = San::from_text(text)?;
        let refuse = |kind, reason| Err(MoveError::new(kind, san, reason));
        match san {
            _ if san.is_null() => Ok(Move::NULL),
            _ if self.is_playable => self.position.resolve_san(san),
            _ => match self.legal_moves().into_iter().filter(|&legal| fits(san, legal)).collect::<Vec<_>>()[..] {
                [] => refuse(MoveErrorKind::Illegal, "no piece can make that move"),
                [only] => Ok(only),
                _ => refuse(MoveErrorKind::Ambiguous, "more than one piece can make that move"),
            },
        }
    }

    /// The text of a pseudo-legal move, or of the null move. A pawn's drop is written `@e4`.
    pub fn write_move(&self, uci: Uci, style: MoveStyle) -> Result<String, MoveError> {
        let played = self.find(uci).map_or_else(|| self.resolve(uci), Ok)?;
        let after = self.after(played);
        let has_winner = || after.has_won_by_variant(Color::White) != after.has_won_by_variant(Color::Black);
        let suffix = match after.checkers(after.turn()).is_empty() {
            _ if played.is_null() => Suffix::None,
            _ if has_winner() => Suffix::Mate,
            true => Suffix::None,
            false if after.has_legal_move() => Suffix::Check,
            false => Suffix::Mate,
        };
        let (san, mut text) = (self.unmarked_san(played).with_suffix(suffix), Vec::new());
        style.append_to(san, Some((&self.position, played)), PieceLetters::English, &mut text);
        text.retain(|&letter| letter != b'P');
        Ok(String::from_utf8(text).unwrap_or_default())
    }

    fn unmarked_san(&self, played: Move) -> San {
        let san = self.position.unmarked_san(played);
        let Some(from) = played.from().filter(|_| !self.is_playable && played.role() != Some(Role::Pawn)) else {
            return san;
        };
        let Some(to) = san.to() else { return san };
        // The position's own choice of origin counts on each side having one king.
        let others: Vec<_> = self.legal_moves().into_iter().filter(|&other| other != played).collect();
        let with_origin = |(file, rank)| San::new(played.role(), file, rank, san.is_capture(), to);
        let is_clear = |short: &San| !others.iter().any(|&other| fits(*short, other));
        let shorter = [(None, None), (Some(from.file()), None), (None, Some(from.rank()))].map(with_origin);
        shorter.into_iter().find(is_clear).unwrap_or(with_origin((Some(from.file()), Some(from.rank()))))
    }
}

/// Whether a move is one that `san` could stand for.
fn fits(san: San, candidate: Move) -> bool {
    if san.castling_side().is_some() || candidate.castling_side().is_some() {
        return san.castling_side() == candidate.castling_side();
    }
    let may_capture = san.role() != Some(Role::Pawn) || san.origin_file().is_some();
    (san.to(), san.promotion(), san.is_drop()) == (candidate.to(), candidate.promotion(), candidate.is_drop())
        && san.role().is_none_or(|role| Some(role) == candidate.role())
        && candidate.from().is_none_or(|from| san.origins() & from.bit() != 0)
        && (may_capture || candidate.captured().is_none())
}
