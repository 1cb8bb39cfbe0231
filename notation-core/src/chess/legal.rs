//! Lists legal moves. Reading a game never needs this list, except to tell check from mate.

use std::fmt;
use std::ops::ControlFlow;

use super::square::squares;
use super::{CastlingSide, Color, Move, Position, Role, Square, attacks};

const DARK_SQUARES: u64 = 0xaa55_aa55_aa55_aa55;

/// How a position ends the game by itself, with no claim and no history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ending {
    /// The side to move is mated.
    Checkmate,
    /// The side to move has no move and is not in check.
    Stalemate,
    /// Neither side has the pieces to mate.
    InsufficientMaterial,
}

impl Ending {
    /// `checkmate`, `stalemate` or `insufficient_material`.
    pub const fn name(self) -> &'static str {
        match self {
            Ending::Checkmate => "checkmate",
            Ending::Stalemate => "stalemate",
            Ending::InsufficientMaterial => "insufficient_material",
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Position {
    /// Every legal move, in no particular order. The null move is not among them.
    pub fn legal_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(48);
        let _ = self.each_legal_move(|legal| {
            moves.push(legal);
            ControlFlow::Continue(())
        });
        moves
    }

    /// Whether the side to move is mated.
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && !self.has_legal_move()
    }

    /// Whether the side to move is stalemated.
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && !self.has_legal_move()
    }

    /// How this position ends the game, if it does.
    pub fn ending(&self) -> Option<Ending> {
        if !self.has_legal_move() {
            return Some(if self.is_check() { Ending::Checkmate } else { Ending::Stalemate });
        }
        let [_, pawns, knights, bishops, rooks, queens, _, _] = self.roles;
        let like_bishops = knights == 0 && (bishops & DARK_SQUARES == 0 || bishops & !DARK_SQUARES == 0);
        let lone_knight = bishops == 0 && knights.is_power_of_two();
        (pawns | rooks | queens == 0 && (like_bishops || lone_knight)).then_some(Ending::InsufficientMaterial)
    }

    /// Counts the sequences of `depth` legal moves, which is how move generators are compared.
    pub fn perft(&self, depth: u8) -> u64 {
        let Some(deeper) = depth.checked_sub(1) else { return 1 };
        let mut count = 0;
        let _ = self.each_legal_move(|legal| {
            count += if deeper == 0 { 1 } else { self.after(legal).perft(deeper) };
            ControlFlow::Continue(())
        });
        count
    }

    pub(super) fn after(&self, legal: Move) -> Position {
        let mut next = self.clone();
        next.apply(legal);
        next
    }

    pub(super) fn has_legal_move(&self) -> bool {
        self.each_legal_move(|_| ControlFlow::Break(())).is_break()
    }

    /// The en-passant square, if a pawn may really capture there.
    pub(super) fn legal_en_passant(&self) -> Option<Square> {
        self.en_passant().filter(|&to| {
            let pawns = attacks::pawn(!self.turn, to) & self.set_of(self.turn, Role::Pawn);
            squares(pawns).any(|from| self.spares_king(Move::new_en_passant(from, to)))
        })
    }

    /// Whether a move other than castling leaves the mover's king out of check.
    #[inline(always)]
    pub(super) fn spares_king(&self, candidate: Move) -> bool {
        let (from, to) = (candidate.origin(), candidate.target());
        let taken = if candidate.is_en_passant() { Square::new(to.file(), from.rank()) } else { to };
        let king = self.king(self.turn);
        let king = std::hint::select_unpredictable(king == from, to, king);
        let occupied = self.occupied() & !from.bit() & !taken.bit() | to.bit();
        self.attackers(king, !self.turn, occupied) & !taken.bit() == 0
    }

    /// Where the piece on `from` may go, checks and castling aside.
    pub(super) fn targets(&self, role: Role, from: Square) -> u64 {
        let occupied = self.occupied();
        let reached = match role {
            Role::Pawn => {
                let ahead = |set: u64| !occupied & if self.turn == Color::White { set << 8 } else { set >> 8 };
                let step = ahead(from.bit());
                let prey = self.side(!self.turn) | self.skipped;
                step | ahead(step & self.turn.rank(2).bits()) | attacks::pawn(self.turn, from) & prey
            }
            Role::Knight => attacks::knight(from),
            Role::Bishop => attacks::bishop(from, occupied),
            Role::Rook => attacks::rook(from, occupied),
            Role::Queen => attacks::bishop(from, occupied) | attacks::rook(from, occupied),
            Role::King => attacks::king(from),
        };
        reached & !self.side(self.turn)
    }

    /// The move to one of a piece's `targets`, without its promotion.
    pub(super) fn step(&self, role: Role, from: Square, to: Square) -> Move {
        if role == Role::Pawn && to.bit() == self.skipped {
            return Move::new_en_passant(from, to);
        }
        Move::new(role as u32, from, to, u32::from(self.board[to.index()] & 7))
    }

    fn each_legal_move(&self, mut visit: impl FnMut(Move) -> ControlFlow<()>) -> ControlFlow<()> {
        // The king comes first: it is the likeliest way out of a check.
        for role in Role::ALL.into_iter().rev() {
            for from in squares(self.set_of(self.turn, role)) {
                let steps = squares(self.targets(role, from)).map(|to| self.step(role, from, to));
                for legal in steps.filter(|&step| self.spares_king(step)) {
                    if role == Role::Pawn && legal.target().rank() == self.turn.rank(7) {
                        Role::ALL[1..5].iter().try_for_each(|&promotion| visit(legal.promoting(promotion)))?;
                    } else {
                        visit(legal)?;
                    }
                }
            }
        }
        CastlingSide::ALL.into_iter().filter_map(|side| self.castle(side).ok()).try_for_each(visit)
    }
}
