//! Positions that need not be legal, as a board editor or a script makes them.

mod fen;
mod flaws;
mod moves;
mod written_moves;

pub use fen::FenStyle;
pub use flaws::Flaw;

use super::bitboard::squares;
use super::{
    Bitboard, Board, CastlingSide, Color, FenError, Piece, Position, PositionKey, Role, Square, Variant, attacks,
};

/// The parts of a position in any state: a king may be missing, or left in check.
///
/// While they make a [`Position`], its rules answer. Otherwise a move is legal if it leaves none of the mover's kings
/// attacked. A castling right or en-passant square that the pieces do not allow is remembered, and has no effect.
///
/// ```
/// use notation_core::{Flaw, LoosePosition, Variant};
///
/// let mut lesson = LoosePosition::from_fen("8/8/8/8/8/8/8/N7 w", Variant::Standard, false)?;
/// assert_eq!((lesson.legal_moves().len(), lesson.flaws()), (2, vec![Flaw::MissingKing]));
/// assert!(lesson.play("a1b3".parse()?).is_ok() && lesson.to_position().is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct LoosePosition {
    /// Holds only the castling rights and the en-passant square that the pieces allow.
    position: Position,
    claimed_castling: u64,
    claimed_en_passant: Option<Square>,
    /// A `Position` follows promoted pieces only in Crazyhouse.
    promoted: u64,
    /// Whether `position` has the kings that its move generator relies on, with the waiting side not in check.
    is_playable: bool,
}

impl From<Position> for LoosePosition {
    #[inline]
    fn from(position: Position) -> LoosePosition {
        LoosePosition {
            claimed_castling: position.castling,
            claimed_en_passant: position.en_passant(),
            promoted: position.promoted,
            is_playable: true,
            position,
        }
    }
}

impl LoosePosition {
    /// A board with no pieces.
    pub fn empty(variant: Variant) -> LoosePosition {
        let mut position = Position::EMPTY;
        position.set_variant(variant);
        LoosePosition { is_playable: false, ..position.into() }
    }

    /// The position, or the reason why it cannot be played.
    pub fn to_position(&self) -> Result<&Position, FenError> {
        if !self.is_playable {
            self.position.validate_material()?;
            self.position.validate_checks()?;
        }
        Ok(&self.position)
    }

    /// The pieces.
    #[inline]
    pub fn board(&self) -> &Board {
        &self.position.board
    }

    /// Replaces the pieces, and says which of them were pawns.
    pub fn set_board(&mut self, board: Board, promoted: Bitboard) {
        (self.position.board, self.promoted) = (board, promoted.0);
        self.settle();
    }

    /// The pieces that were pawns.
    pub fn promoted(&self) -> Bitboard {
        Bitboard(self.promoted)
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.position.turn
    }

    /// Sets the side to move.
    pub fn set_turn(&mut self, turn: Color) {
        self.position.turn = turn;
        self.settle();
    }

    /// The plies since the last capture or pawn move, and the number of the move to be played.
    #[inline]
    pub fn counters(&self) -> (u32, u32) {
        (self.position.halfmoves, self.position.fullmoves)
    }

    /// Sets both counters. Moves are numbered from 1, so 0 counts as 1.
    pub fn set_counters(&mut self, halfmove_clock: u32, fullmove_number: u32) {
        (self.position.halfmoves, self.position.fullmoves) = (halfmove_clock, fullmove_number.max(1));
    }

    /// The squares of the rooks that are said to have the right to castle.
    pub fn claimed_castling_rooks(&self) -> Bitboard {
        Bitboard(self.claimed_castling)
    }

    /// The claimed rooks that stand at home, with their king.
    pub fn castling_rooks(&self) -> Bitboard {
        self.position.castling_rooks()
    }

    /// Claims the right to castle for the rooks on these squares.
    pub fn set_castling_rooks(&mut self, rooks: Bitboard) {
        self.claimed_castling = rooks.0;
        self.settle();
    }

    /// Whether a side may still castle on a wing, whatever stands in the way now.
    pub fn has_castling_right(&self, color: Color, side: CastlingSide) -> bool {
        self.position.has_castling_right(color, side)
    }

    /// The square that a pawn is said to have just skipped.
    pub fn en_passant(&self) -> Option<Square> {
        self.claimed_en_passant
    }

    /// Sets the en-passant square.
    pub fn set_en_passant(&mut self, square: Option<Square>) {
        self.claimed_en_passant = square;
        self.settle();
    }

    /// The rules. Chess960 has those of standard chess.
    #[inline]
    pub fn rules(&self) -> Variant {
        self.position.rules
    }

    /// Whether the kings castle as in Chess960.
    pub fn is_chess960(&self) -> bool {
        self.position.chess960
    }

    /// Sets how the kings castle.
    pub fn set_chess960(&mut self, is_chess960: bool) {
        if std::mem::replace(&mut self.position.chess960, is_chess960) != is_chess960 {
            self.settle();
        }
    }

    /// How many of a piece its side has in hand, in Crazyhouse.
    pub fn in_pocket(&self, piece: Piece) -> u32 {
        self.position.in_pocket(piece)
    }

    /// Sets how many of a piece its side has in hand. It is an error outside Crazyhouse, and for a king.
    pub fn set_in_pocket(&mut self, piece: Piece, count: u32) -> Result<(), FenError> {
        let mut counts = Color::ALL.map(|color| Role::ALL.map(|role| self.in_pocket(Piece::new(color, role))));
        counts[piece.color() as usize][piece.role() as usize - 1] = count;
        let mut changed = Position { pockets: Default::default(), ..self.position.clone() };
        changed.set_pockets(counts).map(|()| self.position = changed)
    }

    /// How many checks a side has given, in Three-check.
    pub fn checks_given(&self, color: Color) -> u32 {
        self.position.checks_given(color)
    }

    /// Sets the checks that White and Black have given. It is an error if the variant counts fewer.
    pub fn set_checks_given(&mut self, given: [u32; 2]) -> Result<(), FenError> {
        self.position.set_checks(given)
    }

    /// What this shares with the same position reached by another move order.
    pub fn key(&self) -> PositionKey {
        self.position.key()
    }

    /// The hash by which a Polyglot book finds it.
    pub fn polyglot_key(&self) -> u64 {
        self.position.polyglot_key()
    }

    /// The same with the colours swapped and rank 1 swapped with rank 8.
    #[must_use]
    pub fn mirrored(&self) -> LoosePosition {
        LoosePosition {
            position: self.position.mirrored(),
            claimed_castling: self.claimed_castling.swap_bytes(),
            claimed_en_passant: self.claimed_en_passant.map(Square::flip_vertical),
            promoted: self.promoted.swap_bytes(),
            is_playable: self.is_playable,
        }
    }

    /// The pieces of one side that would attack a square if only the `occupied` squares blocked lines.
    pub fn attackers(&self, square: Square, by: Color, occupied: Bitboard) -> Bitboard {
        Bitboard(self.board().attackers_through(square, by, occupied.0))
    }

    /// The line to which a piece of this side would be pinned on this square; the whole board if there is no pin.
    pub fn pin(&self, color: Color, square: Square) -> Bitboard {
        let mut line = u64::MAX;
        for king in squares(self.royal_kings(color)) {
            for slider in squares(self.board().aimed_at(king) & self.position.side(!color)) {
                if attacks::between(king, slider) & (self.position.occupied() | square.bit()) == square.bit() {
                    line &= Bitboard::line_through(king, slider).0;
                }
            }
        }
        Bitboard(line)
    }

    /// The pieces that check a side's king.
    #[inline]
    pub fn checkers(&self, color: Color) -> Bitboard {
        let (position, kings) = (&self.position, self.royal_kings(color));
        if kings.is_power_of_two() {
            return Bitboard(position.checkers_of(color));
        }
        Bitboard(squares(kings).fold(0, |all, king| all | position.king_attackers(king, !color, position.occupied())))
    }

    /// Whether a side lacks the pieces to win.
    pub fn has_insufficient_material(&self, color: Color) -> bool {
        self.position.has_insufficient_material(color)
    }

    /// Whether a side has done what wins by a rule of the variant. If both have, the game is drawn.
    pub fn has_won_by_variant(&self, color: Color) -> bool {
        match self.rules() {
            Variant::Antichess if self.position.occupied() != 0 && !self.position.is_variant_end() => {
                color == self.turn() && !self.has_legal_move()
            }
            _ => self.position.has_met_goal(color),
        }
    }

    /// The kings that can be in check. In Antichess a king is an ordinary piece.
    #[inline]
    fn royal_kings(&self, color: Color) -> u64 {
        if self.rules() == Variant::Antichess { 0 } else { self.position.set_of(color, Role::King) }
    }

    /// Works out which claims hold after a change, and whether the position can be played.
    fn settle(&mut self) {
        let position = &mut self.position;
        let [_, pawns, _, _, _, _, kings, _] = position.board.roles;
        self.promoted &= position.occupied();
        position.promoted = if position.rules == Variant::Crazyhouse { self.promoted & !pawns & !kings } else { 0 };

        position.castling = 0;
        for color in Color::ALL.into_iter().filter(|_| position.rules.has_castling()) {
            let Some(king) = position.board.king(color) else { continue };
            let is_at_home = |rook: &Square| {
                let is_usual = king.file().index() == 4 && matches!(rook.file().index(), 0 | 7);
                position.rook_on_file(color, rook.file()) == Some(*rook) && (position.chess960 || is_usual)
            };
            let rooks: Bitboard = squares(self.claimed_castling).filter(is_at_home).collect();
            let outermost = [rooks.first().filter(|&rook| rook < king), rooks.last().filter(|&rook| rook > king)];
            position.castling |= outermost.into_iter().flatten().collect::<Bitboard>().0;
        }

        position.skipped = self.claimed_en_passant.map_or(0, Square::bit);
        if position.validate_en_passant().is_err() {
            position.skipped = 0;
        }
        self.is_playable = position.validate_material().is_ok() && position.validate_checks().is_ok();
    }
}

impl Bitboard {
    /// The whole rank, file or diagonal through two squares; empty if they share none.
    ///
    /// ```
    /// use notation_core::{Bitboard, Square};
    ///
    /// assert_eq!(Bitboard::line_through(Square::B2, Square::D4).len(), 8);
    /// ```
    pub fn line_through(a: Square, b: Square) -> Bitboard {
        let ((straight_a, diagonal_a), (straight_b, diagonal_b)) = (attacks::rays(a), attacks::rays(b));
        Bitboard(match b.bit() {
            bit if bit & straight_a != 0 => straight_a & straight_b | a.bit() | bit,
            bit if bit & diagonal_a != 0 => diagonal_a & diagonal_b | a.bit() | bit,
            _ => 0,
        })
    }
}
