//! Which moves are legal, and how a position ends the game.

use super::bitboard::squares;
use super::generate::{Count, List, StopAtFirst};
use super::{Color, Move, Piece, Position, Role, Square, Variant, attacks};
use crate::simd::with_bit_instructions;

crate::text::named_enum! {
    name:
    /// How a game ends by itself, with no claim.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Ending {
        /// The side to move is mated.
        Checkmate = "checkmate",
        /// The side to move has no move and is not in check.
        Stalemate = "stalemate",
        /// Neither side has the pieces to mate. In a variant, Lichess also counts some locked positions.
        InsufficientMaterial = "insufficient_material",
        /// A rule of the variant ends it: a king is blown up or reaches its goal, the third check is
        /// given, or a side has no piece left.
        VariantEnd = "variant_end",
        /// Each side has made seventy-five moves with no capture and no pawn move. Only a
        /// [`History`](crate::History) reports this.
        SeventyFiveMoves = "seventy_five_moves",
        /// The position has stood five times. Only a [`History`](crate::History) reports this.
        FivefoldRepetition = "fivefold_repetition",
    }
}

impl Position {
    /// Every legal move, in no particular order. The null move is not among them.
    pub fn legal_moves(&self) -> Vec<Move> {
        if !self.has_standard_rules() {
            let mut moves = Vec::new();
            _ = self.generate_in_variant(&mut |legal| moves.push(legal));
            return moves;
        }
        with_bit_instructions(
            #[inline(always)]
            || {
                let mut list = List::new(&self.board);
                _ = self.generate_standard(&mut list);
                list.moves
            },
        )
    }

    /// Calls a function with every legal move. This allocates nothing.
    ///
    /// ```
    /// use notation_core::{Position, Role};
    ///
    /// let mut knight_moves = 0;
    /// Position::new().for_each_legal_move(|legal| knight_moves += u32::from(legal.role() == Some(Role::Knight)));
    /// assert_eq!(knight_moves, 4);
    /// ```
    #[inline]
    pub fn for_each_legal_move(&self, mut visit: impl FnMut(Move)) {
        let _ = self.generate(&mut visit);
    }

    /// The number of legal moves, which is quicker than listing them.
    ///
    /// ```
    /// assert_eq!(notation_core::Position::new().count_legal_moves(), 20);
    /// ```
    pub fn count_legal_moves(&self) -> usize {
        if !self.has_standard_rules() {
            return self.legal_moves().len();
        }
        with_bit_instructions(
            #[inline(always)]
            || {
                let mut count = Count(0);
                _ = self.generate_standard(&mut count);
                count.0
            },
        )
    }

    /// Whether a move is among the [legal moves](Position::legal_moves).
    ///
    /// ```
    /// let mut position = notation_core::Position::new();
    /// let played = position.play("e4")?;
    /// assert!(!position.is_legal(played) && notation_core::Position::new().is_legal(played));
    /// # Ok::<(), notation_core::MoveError>(())
    /// ```
    #[inline]
    pub fn is_legal(&self, candidate: Move) -> bool {
        match self.usual_step_between(candidate.origin(), candidate.target()) {
            Some(step) if self.has_standard_rules() && step.to_move() == candidate => self.spares_king(step.to_move()),
            _ => self.is_any_legal(candidate),
        }
    }

    fn is_any_legal(&self, candidate: Move) -> bool {
        let Some(role) = candidate.role().filter(|_| !self.is_variant_end()) else { return false };
        let (from, to) = (candidate.origin(), candidate.target());
        if let Some(side) = candidate.castling_side() {
            return self.castle(side) == Ok(candidate);
        }
        if candidate.is_drop() {
            return self.drop(role, to).is_ok();
        }
        let step = self.step(role, from, to);
        let is_complete = match candidate.promotion() {
            Some(promotion) => {
                self.must_promote(step)
                    && self.promotions().contains(&promotion)
                    && step.promoting(promotion) == candidate
            }
            None => !self.must_promote(step) && step == candidate,
        };
        is_complete
            && self.set_of(self.turn, role) & from.bit() != 0
            && self.targets(role, from) & to.bit() != 0
            && self.allows(step)
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_legal_move() && !self.is_variant_end()
    }

    /// Whether the side to move is stalemated.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && !self.has_legal_move() && !self.is_variant_end()
    }

    /// How this position ends the game, if it does.
    pub fn ending(&self) -> Option<Ending> {
        if self.is_variant_end() {
            return Some(Ending::VariantEnd);
        }
        if !self.has_free_pawn() && !self.has_legal_move() {
            return Some(if self.is_check() { Ending::Checkmate } else { Ending::Stalemate });
        }
        let has_pawns = self.has_standard_rules() && self.board.roles[Role::Pawn as usize] != 0;
        (!has_pawns && self.is_dead()).then_some(Ending::InsufficientMaterial)
    }

    /// The side that has won on the board; `None` if the game is drawn or goes on.
    ///
    /// ```
    /// use notation_core::{Color, Position};
    ///
    /// let mate: Position = "R3k3/8/4K3/8/8/8/8/8 b - - 0 1".parse()?;
    /// assert_eq!(mate.winner(), Some(Color::White));
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn winner(&self) -> Option<Color> {
        match Color::ALL.map(|color| self.has_met_goal(color)) {
            [true, true] => None,
            [true, false] => Some(Color::White),
            [false, true] => Some(Color::Black),
            _ if self.rules == Variant::Antichess => (!self.has_legal_move()).then_some(self.turn),
            _ => self.is_checkmate().then_some(!self.turn),
        }
    }

    /// Counts the sequences of `depth` legal moves, which is how move generators are compared.
    pub fn perft(&self, depth: u8) -> u64 {
        if depth <= 1 {
            return if depth == 0 { 1 } else { self.count_legal_moves() as u64 };
        }
        let mut count = 0;
        self.for_each_legal_move(|legal| count += self.perft_after(legal, depth - 1));
        count
    }

    /// Not inlined, or the generator would hold a copy of this function for each kind of move.
    #[inline(never)]
    fn perft_after(&self, legal: Move, depth: u8) -> u64 {
        let mut next = self.clone();
        next.apply(legal);
        next.perft(depth)
    }

    #[inline]
    pub(super) fn after(&self, legal: Move) -> Position {
        let mut next = self.clone();
        next.apply(legal);
        next
    }

    #[inline(never)]
    pub(super) fn has_legal_move(&self) -> bool {
        self.generate(&mut StopAtFirst).is_break()
    }

    /// Whether a pawn that cannot be pinned may step ahead, which spares most positions the search for a move.
    #[inline]
    fn has_free_pawn(&self) -> bool {
        let (straight, diagonal) = attacks::rays(self.king(self.turn));
        let pawns = self.set_of(self.turn, Role::Pawn) & !(straight | diagonal);
        let ahead = pawns.rotate_left(if self.turn == Color::White { 8 } else { 56 });
        self.has_standard_rules() && ahead & !self.occupied() != 0 && self.standard_checkers(self.turn) == 0
    }

    /// The en-passant square, if a pawn may really capture there.
    #[inline]
    pub(super) fn legal_en_passant(&self) -> Option<Square> {
        self.en_passant().filter(|_| self.en_passant_captures().any(|capture| self.is_legal(capture)))
    }

    /// The captures en passant, checks aside.
    #[inline]
    pub(super) fn en_passant_captures(&self) -> impl Iterator<Item = Move> + use<> {
        let to = Square::first_of(self.skipped);
        let pawns =
            if self.skipped == 0 { 0 } else { attacks::pawn(!self.turn, to) & self.set_of(self.turn, Role::Pawn) };
        squares(pawns).map(move |from| Move::new_en_passant(from, to))
    }

    /// Whether the rules allow a step to one of a piece's targets.
    #[inline]
    pub(super) fn allows(&self, step: Move) -> bool {
        if self.has_standard_rules() { self.spares_king(step) } else { self.variant_allows(step) }
    }

    #[inline]
    pub(super) fn must_promote(&self, step: Move) -> bool {
        step.role() == Some(Role::Pawn) && step.target().rank() == self.turn.rank(7)
    }

    /// What a pawn may become.
    #[inline]
    pub(super) fn promotions(&self) -> &'static [Role] {
        if self.rules == Variant::Antichess { &Role::ALL[1..] } else { &Role::ALL[1..5] }
    }

    /// Whether a move other than castling leaves the mover's king out of check.
    #[inline(always)]
    pub(super) fn spares_king(&self, candidate: Move) -> bool {
        let (from, to) = (candidate.origin(), candidate.target());
        let taken = if candidate.is_en_passant() { Square::new(to.file(), from.rank()) } else { to };
        let king = self.king(self.turn);
        let king = std::hint::select_unpredictable(king == from, to, king);
        let occupied = self.occupied() & !from.bit() & !taken.bit() | to.bit();
        self.board.attackers_through(king, !self.turn, occupied) & !taken.bit() == 0
    }

    /// Where the piece on `from` may go, checks and castling aside.
    pub(super) fn targets(&self, role: Role, from: Square) -> u64 {
        let occupied = self.occupied();
        let reached = match role {
            Role::Pawn => {
                let ahead = |set: u64| !occupied & if self.turn == Color::White { set << 8 } else { set >> 8 };
                let step = ahead(from.bit());
                let prey = self.side(!self.turn) | self.skipped;
                // Only in Horde does a first step end on the second rank.
                let first_steps = step & (self.turn.rank(1).bits() | self.turn.rank(2).bits());
                step | ahead(first_steps) | attacks::pawn(self.turn, from) & prey
            }
            _ => Piece::new(self.turn, role).attacks(from, self.board.occupied()).0,
        };
        reached & !self.side(self.turn)
    }

    /// The move to one of a piece's `targets`, without its promotion.
    pub(super) fn step(&self, role: Role, from: Square, to: Square) -> Move {
        if role == Role::Pawn && to.bit() == self.skipped {
            return Move::new_en_passant(from, to);
        }
        self.board.arrival(to).by(role, from)
    }
}
