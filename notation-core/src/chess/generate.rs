//! Generates the legal moves of standard chess. Reading a game needs them only to tell check from mate.

use std::ops::ControlFlow::{self, Break, Continue};

use super::bitboard::squares;
use super::moves::Arrival;
use super::{Bitboard, Board, CastlingSide, Color, File, Move, Piece, Position, Role, Square, attacks};

/// Receives legal moves. Returning `Break` stops the generator.
pub(super) trait MoveSink {
    fn one(&mut self, legal: Move) -> ControlFlow<()>;

    /// One move to each of these squares, which are seldom more than `USUAL`. A sink that only counts need not make them.
    #[inline(always)]
    fn each<const USUAL: usize>(
        &mut self,
        board: &Board,
        targets: u64,
        make: impl Fn(Arrival) -> Move,
    ) -> ControlFlow<()> {
        squares(targets).try_for_each(|to| self.one(make(board.arrival(to))))
    }
}

impl<F: FnMut(Move)> MoveSink for F {
    #[inline(always)]
    fn one(&mut self, legal: Move) -> ControlFlow<()> {
        self(legal);
        Continue(())
    }
}

pub(super) struct Count(pub usize);

impl MoveSink for Count {
    #[inline(always)]
    fn one(&mut self, _: Move) -> ControlFlow<()> {
        self.0 += 1;
        Continue(())
    }

    #[inline(always)]
    fn each<const USUAL: usize>(&mut self, _: &Board, targets: u64, _: impl Fn(Arrival) -> Move) -> ControlFlow<()> {
        self.0 += targets.count_ones() as usize;
        Continue(())
    }
}

pub(super) struct List {
    pub moves: Vec<Move>,
    /// By square, and a last one that stands for none.
    arrivals: [Arrival; 65],
}

impl List {
    #[inline(always)]
    pub fn new(board: &Board) -> List {
        let mut arrivals = [Arrival::default(); 65];
        for (index, arrival) in (0..64).zip(&mut arrivals) {
            *arrival = board.arrival(Square::wrapping(index));
        }
        List { moves: Vec::with_capacity(72), arrivals }
    }
}

impl MoveSink for List {
    #[inline(always)]
    fn one(&mut self, legal: Move) -> ControlFlow<()> {
        self.moves.push(legal);
        Continue(())
    }

    /// Makes the usual number of moves and drops the surplus, since a processor cannot foresee where a loop would end.
    #[inline(always)]
    fn each<const USUAL: usize>(
        &mut self,
        _: &Board,
        mut targets: u64,
        make: impl Fn(Arrival) -> Move,
    ) -> ControlFlow<()> {
        let end = self.moves.len() + targets.count_ones() as usize;
        loop {
            let mut moves = [Move::NULL; USUAL];
            for slot in &mut moves {
                *slot = make(self.arrivals[targets.trailing_zeros() as usize]);
                targets &= targets.wrapping_sub(1);
            }
            self.moves.extend_from_slice(&moves);
            if targets == 0 {
                self.moves.truncate(end);
                return Continue(());
            }
        }
    }
}

pub(super) struct StopAtFirst;

impl MoveSink for StopAtFirst {
    #[inline(always)]
    fn one(&mut self, _: Move) -> ControlFlow<()> {
        Break(())
    }
}

impl Position {
    #[inline]
    pub(super) fn generate(&self, sink: &mut impl MoveSink) -> ControlFlow<()> {
        if self.has_standard_rules() { self.generate_standard(sink) } else { self.generate_in_variant(sink) }
    }

    #[inline(always)]
    pub(super) fn generate_standard(&self, sink: &mut impl MoveSink) -> ControlFlow<()> {
        let (us, king) = (self.turn, self.king(self.turn));
        // The king comes first: it is the likeliest way out of a check.
        let attacked = self.board.attacked_through(!us, self.occupied() ^ king.bit());
        sink.each::<4>(&self.board, attacks::king(king) & !self.side(us) & !attacked, |to| to.by(Role::King, king))?;
        let (checkers, pinned) = self.board.checks_and_pins(king, us);
        let allowed = match checkers {
            0 => !self.side(us),
            _ if checkers & (checkers - 1) != 0 => return Continue(()),
            _ => checkers | attacks::between(king, Square::first_of(checkers)),
        };
        self.generate_for(Role::Knight, allowed, pinned, sink)?;
        self.generate_for(Role::Bishop, allowed, pinned, sink)?;
        self.generate_for(Role::Rook, allowed, pinned, sink)?;
        self.generate_for(Role::Queen, allowed, pinned, sink)?;

        let pawns = self.set_of(us, Role::Pawn);
        self.generate_for_pawns(pawns & !pinned, allowed, sink)?;
        for from in squares(pawns & pinned) {
            self.generate_for_pawns(from.bit(), allowed & attacks::ray(king, from), sink)?;
        }
        if self.skipped != 0 {
            self.en_passant_captures().filter(|&capture| self.spares_king(capture)).try_for_each(|m| sink.one(m))?;
        }
        if checkers == 0 { self.generate_castling(sink) } else { Continue(()) }
    }

    #[inline(always)]
    pub(super) fn generate_castling(&self, sink: &mut impl MoveSink) -> ControlFlow<()> {
        let king = self.king(self.turn);
        for rook in squares(self.castling & self.side(self.turn)) {
            if attacks::between(king, rook) & self.occupied() == 0
                && let Ok(castling) = self.castle_with(king, rook, CastlingSide::between(king, rook))
            {
                sink.one(castling)?;
            }
        }
        Continue(())
    }

    #[inline(always)]
    fn generate_for(&self, role: Role, allowed: u64, pinned: u64, sink: &mut impl MoveSink) -> ControlFlow<()> {
        for from in squares(self.set_of(self.turn, role)) {
            let mut targets = Piece::new(self.turn, role).attacks(from, Bitboard(self.occupied())).0 & allowed;
            if pinned & from.bit() != 0 {
                targets &= attacks::ray(self.king(self.turn), from);
            }
            sink.each::<8>(&self.board, targets, |to| to.by(role, from))?;
        }
        Continue(())
    }

    /// Moves all of these pawns at once, in each direction but en passant.
    #[inline(always)]
    fn generate_for_pawns(&self, pawns: u64, allowed: u64, sink: &mut impl MoveSink) -> ControlFlow<()> {
        // Squares are counted modulo 64, so that one rotation serves both colours.
        let ahead: u32 = if self.turn == Color::White { 8 } else { 56 };
        let (empty, prey) = (!self.occupied(), self.side(!self.turn));
        let single = pawns.rotate_left(ahead) & empty;
        let double = (single & self.turn.rank(2).bits()).rotate_left(ahead) & empty;
        let left = (pawns & !File::A.bits()).rotate_left(ahead - 1) & prey;
        let right = (pawns & !File::H.bits()).rotate_left(ahead + 1) & prey;
        let last_rank = self.turn.rank(7).bits();
        let step = |distance: u32| {
            move |to: Arrival| to.by(Role::Pawn, Square::wrapping((to.square().index() as u32).wrapping_sub(distance)))
        };
        sink.each::<8>(&self.board, single & allowed & !last_rank, step(ahead))?;
        sink.each::<4>(&self.board, double & allowed, step(2 * ahead))?;
        sink.each::<1>(&self.board, left & allowed & !last_rank, step(ahead - 1))?;
        sink.each::<1>(&self.board, right & allowed & !last_rank, step(ahead + 1))?;
        if (single | left | right) & last_rank != 0 {
            for (targets, distance) in [(single, ahead), (left, ahead - 1), (right, ahead + 1)] {
                for &role in self.promotions() {
                    sink.each::<1>(&self.board, targets & allowed & last_rank, |to| {
                        step(distance)(to).promoting(role)
                    })?;
                }
            }
        }
        Continue(())
    }
}
