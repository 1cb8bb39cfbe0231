//! Lists, plays and classifies the moves of a loose position.

use super::LoosePosition;
use crate::chess::bitboard::squares;
use crate::chess::moves::Step;
use crate::chess::variant_rules::CHECKS_TO_WIN;
use crate::chess::{CastlingSide, Color, Move, MoveError, MoveErrorKind, Piece, Rank, Role, Square, Uci, Variant};

impl LoosePosition {
    /// The legal moves, in no particular order.
    #[inline]
    pub fn legal_moves(&self) -> Vec<Move> {
        if self.is_playable {
            return self.position.legal_moves();
        }
        self.pseudo_legal_moves().into_iter().filter(|&candidate| self.allows(candidate)).collect()
    }

    /// The number of legal moves, which is quicker than listing them.
    #[inline]
    pub fn count_legal_moves(&self) -> usize {
        if self.is_playable { self.position.count_legal_moves() } else { self.legal_moves().len() }
    }

    /// Whether there is a legal move.
    #[inline]
    pub fn has_legal_move(&self) -> bool {
        if self.is_playable { self.position.has_legal_move() } else { self.count_legal_moves() > 0 }
    }

    /// The moves that would be legal if the king could be left in check. Castling is among them only if it is legal.
    pub fn pseudo_legal_moves(&self) -> Vec<Move> {
        let (position, mut moves) = (&self.position, Vec::new());
        for (from, piece) in position.pieces().filter(|(_, piece)| piece.color() == position.turn) {
            for step in squares(position.targets(piece.role(), from)).map(|to| position.step(piece.role(), from, to)) {
                if position.must_promote(step) {
                    moves.extend(position.promotions().iter().map(|&role| step.promoting(role)));
                } else {
                    moves.push(step);
                }
            }
        }
        for role in Role::ALL.into_iter().filter(|&role| self.in_pocket(Piece::new(self.turn(), role)) > 0) {
            moves.extend(Square::all().filter_map(|to| self.drop(role, to)));
        }
        moves.extend(CastlingSide::ALL.into_iter().filter_map(|side| position.castle(side).ok()));
        moves
    }

    /// A move in UCI, with castling written as this position has it.
    #[inline]
    pub fn uci(&self, played: Move) -> Uci {
        self.position.uci(played)
    }

    /// The pseudo-legal move, or the null move, that `uci` stands for.
    #[inline]
    pub fn find(&self, uci: Uci) -> Option<Move> {
        let position = &self.position;
        let (from, to) = match (uci.from(), uci.to()) {
            (Some(from), Some(to)) => (from, to),
            (None, Some(to)) => return self.drop(uci.dropped()?, to),
            (_, None) => return Some(Move::NULL),
        };
        let role = position.piece_at(from).filter(|piece| piece.color() == position.turn)?.role();
        if position.targets(role, from) & to.bit() == 0 {
            let castling = position.castle(self.castling_side(uci)?).ok();
            return castling.filter(|&castling| uci == Uci::of(castling, true) || uci == self.uci(castling));
        }
        let step = position.step(role, from, to);
        match (position.must_promote(step), uci.promotion()) {
            (false, None) => Some(step),
            (true, Some(role)) if position.promotions().contains(&role) => Some(step.promoting(role)),
            _ => None,
        }
    }

    /// The legal move, or the null move, that `uci` stands for.
    pub fn resolve(&self, uci: Uci) -> Result<Move, MoveError> {
        self.find(uci).filter(|&found| found.is_null() || self.allows(found)).ok_or_else(|| self.refusal(uci))
    }

    /// Whether a move is among the legal ones.
    #[inline]
    pub fn is_legal(&self, uci: Uci) -> bool {
        self.find(uci).is_some_and(|found| !found.is_null() && self.allows(found))
    }

    /// Whether a pawn may take en passant.
    pub fn has_legal_en_passant(&self) -> bool {
        self.position.en_passant_captures().any(|capture| self.allows(capture))
    }

    /// Whether a pawn could take en passant if its king could be left in check.
    pub fn has_pseudo_legal_en_passant(&self) -> bool {
        self.position.en_passant_captures().next().is_some()
    }

    /// Plays a pseudo-legal move or the null move, and gives it as this position writes it. An error changes nothing.
    #[inline(always)]
    pub fn play(&mut self, uci: Uci) -> Result<Uci, MoveError> {
        let is_usual = self.is_playable && self.position.has_standard_rules() && self.promoted == 0;
        let Some(step) = self.usual_step(uci).filter(|_| is_usual) else { return self.play_any(uci) };
        self.position.apply_step(step);
        self.settle_standard_move();
        Ok(uci)
    }

    fn play_any(&mut self, uci: Uci) -> Result<Uci, MoveError> {
        let found = self.find(uci).ok_or_else(|| self.refusal(uci))?;
        self.apply(found);
        Ok(self.uci(found))
    }

    #[inline(always)]
    fn usual_step(&self, uci: Uci) -> Option<Step> {
        self.position.usual_step_between(uci.from()?, uci.to()?).filter(|_| uci.promotion().is_none())
    }

    /// The wing to which a move castles, going by its squares alone.
    pub fn castling_side(&self, uci: Uci) -> Option<CastlingSide> {
        let (from, to) = uci.from().zip(uci.to())?;
        let leaps = from.file().index().abs_diff(to.file().index()) > 1;
        let takes_own_rook = self.position.set_of(self.turn(), Role::Rook) & to.bit() != 0;
        let is_king = self.board().by_role(Role::King).contains(from);
        let side = if to.file() > from.file() { CastlingSide::Kingside } else { CastlingSide::Queenside };
        (is_king && (leaps || takes_own_rook)).then_some(side)
    }

    /// Whether a move takes en passant, going by its squares alone.
    pub fn is_en_passant(&self, uci: Uci) -> bool {
        uci.from().zip(uci.to()).is_some_and(|(from, to)| {
            Some(to) == self.claimed_en_passant
                && self.board().by_role(Role::Pawn).contains(from)
                && matches!(from.index().abs_diff(to.index()), 7 | 9)
                && !self.board().occupied().contains(to)
        })
    }

    /// Whether a move takes a piece, going by its squares alone.
    pub fn is_capture(&self, uci: Uci) -> bool {
        touched(uci) & self.position.side(!self.turn()) != 0 || self.is_en_passant(uci)
    }

    /// Whether a move is a capture or a pawn's move, going by its squares alone.
    pub fn is_zeroing(&self, uci: Uci) -> bool {
        let pawns = self.board().by_role(Role::Pawn).0;
        touched(uci) & (pawns | self.position.side(!self.turn())) != 0 || uci.dropped() == Some(Role::Pawn)
    }

    /// Whether this position can never come back after the move.
    pub fn is_irreversible(&self, uci: Uci) -> bool {
        let moves_castling_king = |color: Color| {
            touched(uci) & self.position.set_of(color, Role::King) != 0
                && self.position.castling & color.rank(0).bits() != 0
        };
        let gives_check = |found| !self.after(found).checkers(!self.turn()).is_empty();
        touched(uci) & self.position.castling != 0
            || self.rules() == Variant::ThreeCheck && self.find(uci).is_some_and(gives_check)
            || Color::ALL.into_iter().any(moves_castling_king)
            || self.rules() != Variant::Crazyhouse && (self.is_zeroing(uci) || self.has_legal_en_passant())
    }

    fn drop(&self, role: Role, to: Square) -> Option<Move> {
        let is_free = !self.board().occupied().contains(to);
        let suits = role != Role::Pawn || !matches!(to.rank(), Rank::FIRST | Rank::EIGHTH);
        (is_free && suits && self.in_pocket(Piece::new(self.turn(), role)) > 0).then(|| Move::new_drop(role, to))
    }

    /// Whether a pseudo-legal move is legal.
    #[inline]
    pub(super) fn allows(&self, candidate: Move) -> bool {
        if self.is_playable {
            return self.position.is_legal(candidate);
        }
        !self.position.is_variant_end()
            && self.position.variant_objection(candidate).is_none()
            && self.after(candidate).checkers(self.turn()).is_empty()
    }

    pub(super) fn after(&self, played: Move) -> LoosePosition {
        let mut next = self.clone();
        next.apply(played);
        next
    }

    #[inline]
    fn apply(&mut self, played: Move) {
        if self.promoted != 0 || played.promotion().is_some() {
            self.move_promoted_mark(played);
        }
        if !(self.is_playable && self.position.has_standard_rules()) {
            return self.apply_with_care(played);
        }
        self.position.apply_standard(played);
        self.settle_standard_move();
    }

    #[inline(always)]
    fn settle_standard_move(&mut self) {
        let position = &self.position;
        (self.claimed_castling, self.claimed_en_passant) = (position.castling, position.en_passant());
        self.is_playable = position.standard_checkers(!position.turn) == 0;
    }

    fn move_promoted_mark(&mut self, played: Move) {
        let Some(to) = played.to() else { return };
        let from = played.from().map_or(0, Square::bit);
        let is_promoted = self.promoted & from != 0 || played.promotion().is_some();
        self.promoted = self.promoted & !from & !played.target().bit() | if is_promoted { to.bit() } else { 0 };
    }

    /// Plays a move that a `Position` never meets, such as the capture of a king, or a move after the game's end.
    #[inline(never)]
    fn apply_with_care(&mut self, mut played: Move) {
        let position = &mut self.position;
        if position.rules == Variant::Crazyhouse && played.captured() == Some(Role::King) {
            // A king goes to no pocket.
            position.board.remove(played.target());
            let step = Move::new(played.role_code(), played.origin(), played.target(), 0);
            played = played.promotion().map_or(step, |role| step.promoting(role));
        }
        let quiet_plies = position.halfmoves.saturating_add(1);
        position.apply(played);
        if played.is_drop() {
            // As in python-chess, not even a pawn's drop sets the clock to 0.
            position.halfmoves = quiet_plies;
        }
        position.checks = position.checks.map(|given| given.min(CHECKS_TO_WIN));
        position.pockets = position.pockets.map(|pocket| pocket.map(|count| count.min(u8::MAX - 1)));
        // A double step from the first rank cannot be taken en passant.
        position.skipped &= (!position.turn).rank(2).bits();
        (self.claimed_castling, self.claimed_en_passant) = (position.castling, position.en_passant());
        self.settle();
    }

    #[cold]
    fn refusal(&self, uci: Uci) -> MoveError {
        let is_explained = self.is_playable && uci.promotion() != Some(Role::Pawn);
        let explained = is_explained.then(|| self.position.resolve_uci(uci).err()).flatten();
        explained.unwrap_or_else(|| MoveError::new(MoveErrorKind::Illegal, uci, "no piece can make that move"))
    }
}

/// The two squares of a move from one square to another.
fn touched(uci: Uci) -> u64 {
    uci.from().zip(uci.to()).map_or(0, |(from, to)| from.bit() ^ to.bit())
}
