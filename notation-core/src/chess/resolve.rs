//! From a written move to a legal one, backwards from its target square, and the other way.

use super::bitboard::squares;
use super::moves::Step;
use super::{
    CastlingSide, Move, MoveError, MoveErrorKind, Piece, Position, Role, San, Square, Suffix, Uci, attacks, plain_san,
    spelling,
};

impl San {
    /// Reads a move that is about to be played, in SAN or UCI. A glyph such as `!?` after it is passed over.
    #[inline(always)]
    pub(crate) fn from_text(text: &str) -> Result<San, MoveError> {
        plain_san::whole_move(text).map_or_else(|| San::from_any_text(text), Ok)
    }

    fn from_any_text(text: &str) -> Result<San, MoveError> {
        spelling::whole_move(San::split_glyph(text).0)
            .ok_or_else(|| MoveError::new(MoveErrorKind::Unreadable, text, "write it like Nf3 or g1f3"))
    }

    /// The move, and the glyph of one or two marks that follows it, which may be empty.
    pub(crate) fn split_glyph(text: &str) -> (&str, &str) {
        let text = text.trim();
        let marks = text.bytes().rev().take(2).take_while(|byte| matches!(byte, b'!' | b'?')).count();
        text.split_at(text.len() - marks)
    }
}

impl Position {
    /// Plays a move written in SAN or UCI, with or without a glyph such as `!?`. An error leaves the position as it was.
    pub fn play(&mut self, text: &str) -> Result<Move, MoveError> {
        self.play_san(San::from_text(text)?)
    }

    /// Plays a move in SAN. Wrong check and capture marks and a needless origin are forgiven.
    #[inline(always)]
    pub fn play_san(&mut self, san: San) -> Result<Move, MoveError> {
        let Some(step) = self.usual_step(san).filter(|step| self.spares_king(step.to_move())) else {
            return self.play_any(san);
        };
        self.apply_step(step);
        Ok(step.to_move())
    }

    #[inline(never)]
    pub(super) fn play_any(&mut self, san: San) -> Result<Move, MoveError> {
        self.resolve_any(san).inspect(|&legal| self.apply(legal))
    }

    /// Plays a move from [`Position::legal_moves`], or the null move.
    pub fn play_move(&mut self, candidate: Move) -> Result<(), MoveError> {
        self.confirm(candidate)?;
        self.apply(candidate);
        Ok(())
    }

    /// The legal move that `san` stands for, without playing it.
    #[inline]
    pub fn resolve_san(&self, san: San) -> Result<Move, MoveError> {
        let usual = self.usual_step(san).map(Step::to_move).filter(|&candidate| self.spares_king(candidate));
        usual.map_or_else(|| self.resolve_any(san), Ok)
    }

    /// The legal move that `uci` stands for, without playing it.
    pub fn resolve_uci(&self, uci: Uci) -> Result<Move, MoveError> {
        self.resolve_san(uci.to_long_san())
    }

    /// A move's canonical SAN, if it is legal here.
    pub fn san(&self, candidate: Move) -> Result<San, MoveError> {
        self.confirm(candidate)?;
        Ok(self.canonical_san(candidate))
    }

    pub(crate) fn canonical_san(&self, legal: Move) -> San {
        let suffix = if self.may_give_check(legal) { self.after(legal).suffix() } else { Suffix::None };
        self.unmarked_san(legal).with_suffix(suffix)
    }

    /// False for most moves that get no mark, which then need not be played.
    #[inline(always)]
    fn may_give_check(&self, legal: Move) -> bool {
        let (from, to, king) = (legal.origin(), legal.target(), self.king(!self.turn));
        let is_open = attacks::between(king, to) & self.occupied() & !from.bit() == 0;
        let is_aimed = attacks::checking(!self.turn, legal.role_code(), king) & to.bit() != 0;
        let uncovered = attacks::ray(king, from) & self.board.aimed_at(king) & self.side(self.turn) & !from.bit();
        is_open & is_aimed | (uncovered != 0) | !legal.is_simple() | !self.has_standard_rules()
    }

    /// A move in UCI, with castling written as this position's variant has it.
    #[inline]
    pub fn uci(&self, played: Move) -> Uci {
        Uci::of(played, self.chess960)
    }

    /// Words an error of this position with the move's number.
    #[cold]
    pub(crate) fn describe_error(&self, error: &MoveError, written: &str) -> String {
        let periods = if self.turn == super::Color::White { "." } else { "..." };
        format!(
            "move {}{periods} {} {}: {}",
            self.fullmoves,
            crate::text::quoted(written),
            error.verdict(),
            error.reason()
        )
    }

    #[inline]
    pub(crate) fn confirm(&self, candidate: Move) -> Result<(), MoveError> {
        if self.is_legal(candidate) { Ok(()) } else { self.confirm_or_explain(candidate) }
    }

    fn confirm_or_explain(&self, candidate: Move) -> Result<(), MoveError> {
        let uci = Uci::of(candidate, true);
        if self.resolve_uci(uci)? == candidate {
            return Ok(());
        }
        Err(MoveError::new(MoveErrorKind::Illegal, uci, "it is a move of another position"))
    }

    /// Plays a move and gives its canonical SAN. A [`Playout`](super::Playout) is quicker for a line of moves.
    pub(crate) fn play_canonical(&mut self, written: San) -> Result<(Move, San), MoveError> {
        let legal = self.resolve_san(written)?;
        let san = self.unmarked_san(legal);
        self.apply(legal);
        Ok((legal, san.with_suffix(self.suffix())))
    }

    /// The mark of the move that led here. As on Lichess, any move that decides a variant's game has `#`.
    #[inline]
    fn suffix(&self) -> Suffix {
        if self.has_standard_rules() {
            return if self.is_check() { self.check_suffix() } else { Suffix::None };
        }
        match (self.winner(), self.is_check()) {
            (Some(_), _) => Suffix::Mate,
            (None, true) => Suffix::Check,
            (None, false) => Suffix::None,
        }
    }

    /// The mark of a move that gave check in standard chess.
    #[inline]
    pub(super) fn check_suffix(&self) -> Suffix {
        if self.has_legal_move() { Suffix::Check } else { Suffix::Mate }
    }

    /// The usual case of standard chess, checks aside: a single piece fits, and the capture mark is right.
    #[inline(always)]
    pub(super) fn usual_step(&self, san: San) -> Option<Step> {
        if !san.is_simple() || !self.has_standard_rules() {
            return None;
        }
        if let Some(from) = san.bare_origin() {
            return self.usual_step_between(from, san.target());
        }
        let (role, to, ours, occupied) = (san.role_code(), san.target(), self.side(self.turn), self.occupied());
        let reaching = attacks::origins(self.turn, role, san.is_pawn_capture(), to);
        let mut fitting = reaching & san.origins() & self.board.roles[role as usize] & ours;
        if fitting & fitting.wrapping_sub(1) != 0 {
            // This leaves no knight, and two knights that fit are no usual case either.
            fitting &= attacks::bishop(to, occupied) | attacks::rook(to, occupied);
            if fitting & fitting.wrapping_sub(1) != 0 {
                return None;
            }
        }
        let from = Square::wrapping(std::num::NonZero::new(fitting)?.trailing_zeros());
        let (passed, captured) = (attacks::between(to, from), u32::from(self.board.squares[to.index()] & 7));
        let is_free = passed & occupied | ours & to.bit() == 0;
        (is_free && (captured != 0) == san.is_capture()).then_some(Step { role, from, to, captured, passed })
    }

    /// The move between two squares in standard chess, checks aside, unless it is castling, promotion or en passant.
    #[inline(always)]
    pub(super) fn usual_step_between(&self, from: Square, to: Square) -> Option<Step> {
        let role_on = |square: Square| u32::from(self.board.squares[square.index()] & 7);
        let (role, captured, ours) = (role_on(from), role_on(to), self.side(self.turn));
        let reaching = attacks::origins(self.turn, role, (role == Role::Pawn as u32) & (captured != 0), to);
        let passed = attacks::between(to, from);
        let is_free = passed & self.occupied() | ours & to.bit() == 0;
        (is_free && reaching & ours & from.bit() != 0).then_some(Step { role, from, to, captured, passed })
    }

    #[inline(never)]
    pub(super) fn resolve_any(&self, san: San) -> Result<Move, MoveError> {
        let illegal = |reason: &str| MoveError::new(MoveErrorKind::Illegal, san, reason);
        if self.is_variant_end() {
            return Err(illegal(&format!("the game is already over by the rules of {}", self.rules)));
        }
        if let Some(side) = san.castling_side().or_else(|| self.castling_by_squares(san)) {
            return self.castle(side).map_err(illegal);
        }
        if san.is_null() {
            return if self.is_check() { Err(illegal("a side in check cannot pass")) } else { Ok(Move::NULL) };
        }
        if let Some(role) = san.role().filter(|_| san.is_drop()) {
            return self.drop(role, san.target()).map_err(illegal);
        }
        if let Some(captures) = san.captures_by_files() {
            return self.resolve_by_files(san, captures);
        }
        let (to, origin) = (san.target(), Square::first_of(san.origins()));
        let standing = || self.piece_at(origin).filter(|piece| piece.color() == self.turn).map(|piece| piece.role());
        let role =
            san.role().or_else(standing).ok_or_else(|| illegal(&format!("no {} piece is on {origin}", self.turn)))?;
        let pushed = role == Role::Pawn && san.origin_file().is_none();
        let reaching = self.reaching(role, to, san.origins() & if pushed { to.file().bits() } else { u64::MAX });
        let legal = self.allowed(role, to, reaching);
        if !legal.is_power_of_two() {
            return Err(self.refusal(san, role, reaching, legal));
        }
        let step = self.step(role, Square::first_of(legal), to);
        match (self.must_promote(step), san.promotion()) {
            (false, None) => Ok(step),
            (false, Some(_)) => Err(illegal("only a pawn that reaches the last rank is promoted")),
            (true, None) => Err(illegal(&format!("say what the pawn becomes, as in {to}=Q"))),
            (true, Some(promotion)) if self.promotions().contains(&promotion) => Ok(step.promoting(promotion)),
            (true, Some(_)) => Err(illegal("a pawn becomes a queen, rook, bishop or knight")),
        }
    }

    /// The one legal move among the `captures` that two files may stand for.
    #[cold]
    fn resolve_by_files(&self, san: San, captures: [San; 8]) -> Result<Move, MoveError> {
        let legal: Vec<_> = captures.into_iter().filter_map(|capture| self.resolve_any(capture).ok()).collect();
        let (kind, reason) = match legal[..] {
            [only] => return Ok(only),
            [] => (MoveErrorKind::Illegal, format!("no {} pawn can make that capture", self.turn)),
            _ => {
                let choices: Vec<_> = legal.iter().map(|&capture| self.unmarked_san(capture).to_string()).collect();
                (
                    MoveErrorKind::Ambiguous,
                    format!("{} pawns can capture so; write {}", legal.len(), choices.join(" or ")),
                )
            }
        };
        Err(MoveError::new(kind, san, reason))
    }

    /// Castling written with both squares: `e1g1`, or `e1h1` for "king takes rook".
    fn castling_by_squares(&self, san: San) -> Option<CastlingSide> {
        let (king, to) = (self.board.king(self.turn)?, san.to()?);
        if san.origins() != king.bit() || !san.is_simple() || !matches!(san.role(), None | Some(Role::King)) {
            return None;
        }
        let side = CastlingSide::between(king, to);
        let leaps = to == side.king_to(king.rank()) && king.index().abs_diff(to.index()) > 1;
        (self.castling_rook(self.turn, side) == Some(to) || leaps && king.rank() == self.turn.rank(0)).then_some(side)
    }

    /// The pieces among `origins` that could go to `to` if checks did not count.
    fn reaching(&self, role: Role, to: Square, origins: u64) -> u64 {
        let pieces = self.set_of(self.turn, role) & origins;
        if role == Role::Pawn {
            return squares(pieces).filter(|&from| self.targets(role, from) & to.bit() != 0).map(Square::bit).sum();
        }
        let is_free = self.side(self.turn) & to.bit() == 0;
        if is_free { pieces & Piece::new(self.turn, role).attacks(to, self.board.occupied()).0 } else { 0 }
    }

    fn allowed(&self, role: Role, to: Square, pieces: u64) -> u64 {
        squares(pieces).filter(|&from| self.allows(self.step(role, from, to))).map(Square::bit).sum()
    }

    #[cold]
    fn refusal(&self, san: San, role: Role, reaching: u64, legal: u64) -> MoveError {
        let to = san.target();
        if legal != 0 {
            let choices: Vec<_> =
                squares(legal).map(|from| self.unmarked_san(self.step(role, from, to)).to_string()).collect();
            let reason = format!("{} {role}s can go to {to}; write {}", choices.len(), choices.join(" or "));
            return MoveError::new(MoveErrorKind::Ambiguous, san, reason);
        }
        if let Some(reason) = squares(reaching).find_map(|from| self.variant_objection(self.step(role, from, to))) {
            return MoveError::new(MoveErrorKind::Illegal, san, reason);
        }
        let reason = match reaching {
            0 if san.origins() == u64::MAX => format!("no {} {role} can go to {to}", self.turn),
            0 => format!("no {} {role} can go to {to} from there", self.turn),
            _ if self.is_check() => format!("it leaves the {} king in check", self.turn),
            _ => format!("it puts the {} king in check", self.turn),
        };
        MoveError::new(MoveErrorKind::Illegal, san, reason)
    }

    /// A legal move's SAN without its check mark.
    #[inline(always)]
    pub(super) fn unmarked_san(&self, legal: Move) -> San {
        let (role, from, to) = (legal.role_code(), legal.origin(), legal.target());
        let others = self.board.roles[role as usize] & self.side(self.turn) & !from.bit();
        if legal.is_simple() && attacks::origins(self.turn, role, false, to) & others == 0 {
            return San::new_terse(role, from, legal.captured_code() != 0, to);
        }
        self.any_unmarked_san(legal)
    }

    #[inline(never)]
    fn any_unmarked_san(&self, legal: Move) -> San {
        let Some(role) = legal.role() else { return San::NULL };
        if let Some(side) = legal.castling_side() {
            return San::new_castling(side);
        }
        if legal.is_drop() {
            return San::new_drop(role, legal.target());
        }
        let (from, to, capture) = (legal.origin(), legal.target(), legal.captured().is_some());
        if role == Role::Pawn {
            return San::new(Some(role), capture.then(|| from.file()), None, capture, to).promoting(legal.promotion());
        }
        let rivals = match self.reaching(role, to, !from.bit()) {
            0 => 0,
            others => self.allowed(role, to, others),
        };
        let (same_file, same_rank) = (rivals & from.file().bits() != 0, rivals & from.rank().bits() != 0);
        let file = (rivals != 0 && (!same_file || same_rank)).then(|| from.file());
        San::new(Some(role), file, same_file.then(|| from.rank()), capture, to)
    }
}
