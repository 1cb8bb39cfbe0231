//! Moves of standard chess as numbers: the origin, the target and a promotion, at 6, 6 and 3 bits.
//!
//! In castling the target is the rook's square. A null move is 0.

use crate::chess::{Color, Move, Piece, Position, Role, Square};
use crate::main_line::MainLine;

/// By colour, in the order of [`Role::ALL`].
pub type PieceCounts = [[u32; 6]; 2];

/// What a game's main line must have to meet one goal of a search.
#[derive(Debug)]
pub enum Clue<'a> {
    /// This position, which also meets the goal.
    Position(&'a Position),
    /// This position, which may have been reached by other moves than those that are wanted.
    EndOfLine(Position),
    /// Material from the first of these to the second, which also meets the goal.
    Material([PieceCounts; 2]),
    /// Each of these pieces on its square, at some time.
    Pieces(Vec<(Piece, Square)>),
}

#[inline]
pub fn code_of(played: Move) -> u16 {
    played.short_code()
}

/// Plays a move that was legal when it was stored. Gives `None` for a number that cannot be a move here.
#[inline(always)]
pub fn play_code(position: &mut Position, code: u16) -> Option<Move> {
    position.move_of_code(code).inspect(|&played| position.apply(played))
}

/// Fills `line` with these moves from the usual start. It must not want comments or annotations.
#[inline]
pub fn read_codes(line: &mut MainLine, codes: impl Iterator<Item = u16>) {
    line.read_codes(codes);
}

#[inline]
pub fn piece_counts(position: &Position) -> PieceCounts {
    Color::ALL.map(|color| Role::ALL.map(|role| position.set_of(color, role).count_ones()))
}
