use std::hash::{Hash, Hasher};

use super::{Color, Move, Piece, Role, Square, attacks};

/// A position of standard chess or Chess960: all that a FEN holds.
///
/// Two positions are equal when their FENs are. To compare them without the move counters, use
/// [`Position::key`].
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
    /// Piece codes by square, 0 for none.
    pub(super) board: [u8; 64],
    /// By role number. Entry 0 is scratch, so that "capturing" an empty square needs no branch.
    pub(super) roles: [u64; 8],
    pub(super) colors: [u64; 2],
    /// The rooks that may still castle.
    pub(super) castling: u64,
    /// The square that a pawn has just skipped, as a set.
    pub(super) skipped: u64,
    pub(super) halfmoves: u32,
    pub(super) fullmoves: u32,
    pub(super) turn: Color,
    pub(super) chess960: bool,
}

pub(super) const BACK_RANK: [Role; 8] =
    [Role::Rook, Role::Knight, Role::Bishop, Role::Queen, Role::King, Role::Bishop, Role::Knight, Role::Rook];

impl Position {
    pub(super) const EMPTY: Position = Position {
        board: [0; 64],
        roles: [0; 8],
        colors: [0; 2],
        castling: 0,
        skipped: 0,
        halfmoves: 0,
        fullmoves: 1,
        turn: Color::White,
        chess960: false,
    };

    /// The position at the start of a standard game.
    #[inline]
    pub const fn new() -> Position {
        const { Position::with_back_rank(BACK_RANK) }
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
        Some(Position { chess960: true, ..Position::with_back_rank(rank) })
    }

    const fn with_back_rank(rank: [Role; 8]) -> Position {
        let mut position = Position::EMPTY;
        let mut file = 0;
        while file < 8 {
            let role = rank[file as usize];
            position.put(Square::wrapping(file), Piece::new(Color::White, role));
            position.put(Square::wrapping(file + 8), Piece::new(Color::White, Role::Pawn));
            position.put(Square::wrapping(file + 48), Piece::new(Color::Black, Role::Pawn));
            position.put(Square::wrapping(file + 56), Piece::new(Color::Black, role));
            file += 1;
        }
        position.castling = position.roles[Role::Rook as usize];
        position
    }

    /// The side to move.
    #[inline]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The piece on a square, if any.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        Piece::from_code(self.board[square.index()])
    }

    /// Every piece with its square, from a1 to h8.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        Square::all().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// The square that a pawn skipped on the last move, whether or not it can be captured there.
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
        self.checkers(self.turn) != 0
    }

    #[inline]
    pub(crate) fn set_of(&self, color: Color, role: Role) -> u64 {
        self.roles[role as usize] & self.colors[color as usize]
    }

    #[inline]
    pub(crate) fn side(&self, color: Color) -> u64 {
        self.colors[color as usize]
    }

    #[inline]
    pub(crate) fn occupied(&self) -> u64 {
        self.colors[0] | self.colors[1]
    }

    #[inline]
    pub(crate) fn king(&self, color: Color) -> Square {
        Square::first_of(self.set_of(color, Role::King))
    }

    #[inline]
    pub(super) fn checkers(&self, color: Color) -> u64 {
        self.attackers(self.king(color), !color, self.occupied())
    }

    #[inline(always)]
    pub(super) fn attackers(&self, square: Square, by: Color, occupied: u64) -> u64 {
        let [_, pawns, knights, bishops, rooks, queens, kings, _] = self.roles;
        let sliders =
            attacks::rook(square, occupied) & (rooks | queens) | attacks::bishop(square, occupied) & (bishops | queens);
        let steppers = attacks::knight(square) & knights | attacks::king(square) & kings;
        (sliders | steppers | attacks::pawn(!by, square) & pawns) & self.side(by)
    }

    pub(super) const fn put(&mut self, square: Square, piece: Piece) {
        self.board[square.index()] = piece.code();
        self.roles[piece.role() as usize] |= square.bit();
        self.colors[piece.color() as usize] |= square.bit();
    }

    fn clear(&mut self, square: Square) {
        let code = std::mem::take(&mut self.board[square.index()]);
        self.roles[usize::from(code & 7)] &= !square.bit();
        self.colors.iter_mut().for_each(|side| *side &= !square.bit());
    }

    /// Plays a move that is known to be legal here.
    #[inline(always)]
    pub(crate) fn apply(&mut self, played: Move) {
        let (us, from, to, role) = (self.turn, played.origin(), played.target(), played.role_code());
        if played.is_simple() {
            self.roles[played.captured_code() as usize] ^= to.bit();
            self.roles[role as usize] ^= from.bit() | to.bit();
            self.colors[us as usize] ^= from.bit() | to.bit();
            self.colors[!us as usize] &= !to.bit();
            self.board[to.index()] = std::mem::take(&mut self.board[from.index()]);
            self.castling &= !(from.bit() | to.bit());
        } else {
            self.rearrange(played);
        }
        let is_pawn = role == Role::Pawn as u32;
        let double_push = is_pawn & (from.index() ^ to.index() == 16);
        self.castling &= !(us.rank(0).bits() * u64::from(role == Role::King as u32));
        self.skipped = u64::from(double_push) << ((from.index() + to.index()) / 2);
        self.halfmoves = self.halfmoves.saturating_add(1) * u32::from(!is_pawn & (played.captured_code() == 0));
        self.fullmoves = self.fullmoves.saturating_add(us as u32);
        self.turn = !us;
    }

    /// Moves the pieces for castling, promotion and en passant.
    #[inline(never)]
    fn rearrange(&mut self, played: Move) {
        let Some(role) = played.role() else { return };
        let (from, to) = (played.origin(), played.target());
        self.clear(from);
        self.clear(if played.is_en_passant() { Square::new(to.file(), from.rank()) } else { to });
        self.castling &= !to.bit();
        if let Some(side) = played.castling_side() {
            self.put(side.king_to(from.rank()), Piece::new(self.turn, Role::King));
            self.put(side.rook_to(from.rank()), Piece::new(self.turn, Role::Rook));
        } else {
            self.put(to, Piece::new(self.turn, played.promotion().unwrap_or(role)));
        }
    }

    fn fen_fields(&self) -> (&[u8; 64], Color, u64, u64, u32, u32) {
        (&self.board, self.turn, self.castling, self.skipped, self.halfmoves, self.fullmoves)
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
