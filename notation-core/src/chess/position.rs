use std::hash::{Hash, Hasher};
use std::hint::select_unpredictable;

use super::moves::Step;
use super::{Bitboard, Board, Color, Move, Piece, Role, Square, Variant};

/// A position of any [`Variant`]: all that a FEN holds.
///
/// Two positions are equal when their FENs and their rules are; Chess960 has the rules of standard
/// chess. To compare them without the move counters, use [`Position::key`].
///
/// ```
/// use notation_core::Position;
///
/// let mut position = Position::new();
/// position.play("e4")?;
/// position.play("c7c5")?;
/// assert_eq!(position.to_string(), "rnbqkbnr/pp1ppppp/8/2p5/4P3/8/PPPP1PPP/RNBQKBNR w KQkq c6 0 2");
/// assert!(position.play("Ke3").is_err());
/// # Ok::<(), notation_core::MoveError>(())
/// ```
#[derive(Clone)]
pub struct Position {
    pub(super) board: Board,
    /// The rooks that may still castle.
    pub(super) castling: u64,
    /// The square that a pawn has just skipped, as a set.
    pub(super) skipped: u64,
    pub(super) halfmoves: u32,
    pub(super) fullmoves: u32,
    pub(super) turn: Color,
    pub(super) chess960: bool,
    /// Never `Chess960`, so that one comparison tells standard rules from the others.
    pub(super) rules: Variant,
    /// In Crazyhouse, the pieces that were pawns.
    pub(super) promoted: u64,
    /// In Crazyhouse, the pieces in hand: by colour, from pawn to queen.
    pub(super) pockets: [[u8; 5]; 2],
    /// In Three-check, the checks that each side has given.
    pub(super) checks: [u8; 2],
}

impl Position {
    pub(super) const EMPTY: Position = Position {
        board: Board::empty(),
        castling: 0,
        skipped: 0,
        halfmoves: 0,
        fullmoves: 1,
        turn: Color::White,
        chess960: false,
        rules: Variant::Standard,
        promoted: 0,
        pockets: [[0; 5]; 2],
        checks: [0; 2],
    };

    /// The position at the start of a standard game.
    #[inline]
    pub const fn new() -> Position {
        const { Position::starting_with(Board::new()) }
    }

    /// One of the starting positions of Chess960, by its usual number from 0 to 959.
    pub fn chess960(number: u32) -> Option<Position> {
        let number = usize::try_from(number).ok().filter(|&number| number < 960)?;
        let mut rank = [Role::Pawn; 8];
        rank[number % 4 * 2 + 1] = Role::Bishop;
        rank[number / 4 % 4 * 2] = Role::Bishop;
        let (first, second) = (0..4).flat_map(|a| (a..4).map(move |b| (a, b))).nth(number / 96)?;
        let rest = [(Role::Queen, number / 16 % 6), (Role::Knight, first), (Role::Knight, second)];
        for (role, free) in rest.into_iter().chain([(Role::Rook, 0), (Role::King, 0), (Role::Rook, 0)]) {
            *rank.iter_mut().filter(|role| **role == Role::Pawn).nth(free)? = role;
        }
        Some(Position { chess960: true, ..Position::starting_with(Board::with_back_rank(rank)) })
    }

    const fn starting_with(board: Board) -> Position {
        Position { castling: board.roles[Role::Rook as usize], board, ..Position::EMPTY }
    }

    /// The pieces, with their attacks and pins.
    ///
    /// ```
    /// use notation_core::{Position, Role};
    ///
    /// assert_eq!(Position::new().board().by_role(Role::Pawn).len(), 16);
    /// ```
    #[inline]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The piece on a square, if any.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board.piece_at(square)
    }

    /// Every piece with its square, from a1 to h8.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.board.pieces()
    }

    /// The square that a pawn skipped on the last move, whether or not it can be captured there.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        (self.skipped != 0).then(|| Square::first_of(self.skipped))
    }

    /// The plies since the last capture or pawn move.
    pub fn halfmove_clock(&self) -> u32 {
        self.halfmoves
    }

    /// The number of the move to be played, from 1.
    pub fn fullmove_number(&self) -> u32 {
        self.fullmoves
    }

    /// Whether this is Chess960, where UCI writes castling as "king takes rook".
    pub fn is_chess960(&self) -> bool {
        self.chess960
    }

    /// Whether the side to move is in check.
    #[inline]
    pub fn is_check(&self) -> bool {
        self.checkers_of(self.turn) != 0
    }

    /// The pieces that check the side to move.
    ///
    /// ```
    /// use notation_core::{Position, Square};
    ///
    /// let position: Position = "4k3/8/8/1B6/8/8/8/4K3 b - - 0 1".parse()?;
    /// assert_eq!(position.checkers(), Square::B5.into());
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    #[inline]
    pub fn checkers(&self) -> Bitboard {
        Bitboard(self.checkers_of(self.turn))
    }

    /// The same position with the colours swapped and rank 1 swapped with rank 8.
    ///
    /// In Racing Kings that is another race, since the goal stays on rank 8.
    ///
    /// ```
    /// let position: notation_core::Position = "4k3/8/8/8/4P3/8/8/4K2R b K e3 0 9".parse()?;
    /// assert_eq!(position.mirrored().to_string(), "4k2r/8/8/4p3/8/8/8/4K3 w k e6 0 9");
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    #[must_use]
    pub fn mirrored(&self) -> Position {
        Position {
            board: self.board.mirrored(),
            castling: self.castling.swap_bytes(),
            skipped: self.skipped.swap_bytes(),
            turn: !self.turn,
            promoted: self.promoted.swap_bytes(),
            pockets: [self.pockets[1], self.pockets[0]],
            checks: [self.checks[1], self.checks[0]],
            ..*self
        }
    }

    #[inline]
    pub(crate) fn set_of(&self, color: Color, role: Role) -> u64 {
        self.board.roles[role as usize] & self.board.colors[color as usize]
    }

    #[inline]
    pub(crate) fn side(&self, color: Color) -> u64 {
        self.board.colors[color as usize]
    }

    #[inline]
    pub(crate) fn occupied(&self) -> u64 {
        self.board.colors[0] | self.board.colors[1]
    }

    /// Meaningless in a variant for a side that has no king.
    #[inline]
    pub(crate) fn king(&self, color: Color) -> Square {
        Square::first_of(self.set_of(color, Role::King))
    }

    #[inline]
    pub(super) fn checkers_of(&self, color: Color) -> u64 {
        if self.has_standard_rules() { self.standard_checkers(color) } else { self.checkers_in_variant(color) }
    }

    #[inline(always)]
    pub(super) fn standard_checkers(&self, color: Color) -> u64 {
        self.board.attackers_through(self.king(color), !color, self.occupied())
    }

    /// Plays a move that is known to be legal here.
    #[inline(always)]
    pub(crate) fn apply(&mut self, played: Move) {
        if self.has_standard_rules() { self.apply_standard(played) } else { self.apply_in_variant(played) }
    }

    /// The part of a move that all variants share.
    #[inline(always)]
    pub(super) fn apply_standard(&mut self, played: Move) {
        let (role, from, to, captured) = (played.role_code(), played.origin(), played.target(), played.captured_code());
        let passed = u64::from(from.index() ^ to.index() == 16) << ((from.index() + to.index()) / 2);
        let step = Step { role, from, to, captured, passed };
        if played.is_simple() {
            self.move_piece(step)
        } else {
            self.rearrange(played)
        }
        self.pass_turn(step);
    }

    /// Plays a legal move of standard chess.
    #[inline(always)]
    pub(super) fn apply_step(&mut self, step: Step) {
        self.move_piece(step);
        self.pass_turn(step);
    }

    #[inline(always)]
    fn move_piece(&mut self, Step { role, from, to, captured, .. }: Step) {
        let (us, both) = (self.turn, from.bit() | to.bit());
        self.board.roles[captured as usize] ^= to.bit();
        self.board.roles[role as usize] ^= both;
        self.board.colors[us as usize] ^= both;
        self.board.colors[!us as usize] &= !to.bit();
        self.board.squares[to.index()] = std::mem::take(&mut self.board.squares[from.index()]);
        self.castling &= !both;
    }

    #[inline(always)]
    fn pass_turn(&mut self, Step { role, captured, passed, .. }: Step) {
        /// By colour and role: the castling rights that a move leaves.
        static KEPT: [[u64; 8]; 2] = {
            let mut kept = [[u64::MAX; 8]; 2];
            (kept[0][Role::King as usize], kept[1][Role::King as usize]) = (u64::MAX << 8, u64::MAX >> 8);
            kept
        };
        let (us, is_pawn) = (self.turn, role == Role::Pawn as u32);
        self.castling &= KEPT[us as usize][role as usize];
        self.skipped = select_unpredictable(is_pawn, passed, 0);
        self.halfmoves = select_unpredictable(is_pawn | (captured != 0), 0, self.halfmoves.saturating_add(1));
        self.fullmoves = self.fullmoves.saturating_add(us as u32);
        self.turn = !us;
    }

    /// Moves the pieces for castling, promotion, en passant and drops.
    #[inline(never)]
    fn rearrange(&mut self, played: Move) {
        let Some(role) = played.role() else { return };
        let (from, to) = (played.origin(), played.target());
        self.board.remove(from);
        self.board.remove(if played.is_en_passant() { Square::new(to.file(), from.rank()) } else { to });
        self.castling &= !to.bit();
        if let Some(side) = played.castling_side() {
            self.board.put(side.king_to(from.rank()), Piece::new(self.turn, Role::King));
            self.board.put(side.rook_to(from.rank()), Piece::new(self.turn, Role::Rook));
        } else {
            self.board.put(to, Piece::new(self.turn, played.promotion().unwrap_or(role)));
        }
    }

    fn fen_fields(&self) -> impl Eq + Hash {
        let of_variant = (self.rules, self.promoted, self.pockets, self.checks);
        (&self.board, self.turn, self.castling, self.skipped, self.halfmoves, self.fullmoves, of_variant)
    }
}

impl Default for Position {
    fn default() -> Position {
        Position::new()
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Position) -> bool {
        self.fen_fields() == other.fen_fields()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.fen_fields().hash(state);
    }
}
