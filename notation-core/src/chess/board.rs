//! Where the pieces stand, with no rules.

use std::hash::{Hash, Hasher};

use super::{Bitboard, Color, File, Piece, Role, Square, attacks};

/// Pieces on squares, in any arrangement: it need not be legal, and may have no king.
///
/// It parses from and prints as the first field of a FEN. A [`Setup`](super::Setup) makes a position of it.
///
/// ```
/// use notation_core::{Board, Color, Piece, Role, Square};
///
/// let mut board = Board::empty();
/// board.set(Square::D4, Piece::new(Color::White, Role::Knight));
/// assert_eq!(board.to_string(), "8/8/8/8/3N4/8/8/8");
/// assert_eq!(board.pieces().count(), 1);
/// assert_eq!(board.remove(Square::D4).map(Piece::role), Some(Role::Knight));
/// assert_eq!((board.piece_at(Square::D4), board), (None, "8/8/8/8/8/8/8/8".parse()?));
/// # Ok::<(), notation_core::FenError>(())
/// ```
#[derive(Clone)]
pub struct Board {
    /// Piece codes by square, 0 for none.
    pub(super) squares: [u8; 64],
    /// By role number. Entry 0 is scratch, so that "capturing" an empty square needs no branch.
    pub(super) roles: [u64; 8],
    pub(super) colors: [u64; 2],
}

pub(super) const BACK_RANK: [Role; 8] =
    [Role::Rook, Role::Knight, Role::Bishop, Role::Queen, Role::King, Role::Bishop, Role::Knight, Role::Rook];

impl Board {
    /// The pieces at the start of a standard game.
    ///
    /// ```
    /// assert_eq!(notation_core::Board::new().occupied().len(), 32);
    /// ```
    pub const fn new() -> Board {
        const { Board::with_back_rank(BACK_RANK) }
    }

    /// What stands on each square from a1 to h8: 0 for nothing, 1 to 6 for White's `PNBRQK`, 7 to 12 for Black's.
    ///
    /// ```
    /// assert_eq!(notation_core::Board::new().to_numbers()[56..], [10, 8, 9, 11, 12, 9, 8, 10]);
    /// ```
    #[inline]
    pub fn to_numbers(&self) -> [u8; 64] {
        let mut numbers = self.squares;
        // Black's codes start at 9.
        numbers.iter_mut().for_each(|code| *code -= (*code & 8) >> 2);
        numbers
    }

    /// A board with no pieces.
    pub const fn empty() -> Board {
        Board { squares: [0; 64], roles: [0; 8], colors: [0; 2] }
    }

    pub(super) const fn with_back_rank(rank: [Role; 8]) -> Board {
        let (mut board, mut file) = (Board::empty(), 0);
        while file < 8 {
            let role = rank[file as usize];
            board.put(Square::wrapping(file), Piece::new(Color::White, role));
            board.put(Square::wrapping(file + 8), Piece::new(Color::White, Role::Pawn));
            board.put(Square::wrapping(file + 48), Piece::new(Color::Black, Role::Pawn));
            board.put(Square::wrapping(file + 56), Piece::new(Color::Black, role));
            file += 1;
        }
        board
    }

    /// The piece on a square, if any.
    #[inline]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        Piece::from_code(self.squares[square.index()])
    }

    /// Every piece with its square, from a1 to h8.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.occupied().iter().filter_map(|square| Some((square, self.piece_at(square)?)))
    }

    /// Puts a piece on a square, and gives the one that stood there.
    pub fn set(&mut self, square: Square, piece: Piece) -> Option<Piece> {
        let replaced = self.remove(square);
        self.put(square, piece);
        replaced
    }

    /// Takes the piece off a square.
    #[inline]
    pub fn remove(&mut self, square: Square) -> Option<Piece> {
        let code = std::mem::take(&mut self.squares[square.index()]);
        self.roles[usize::from(code & 7)] &= !square.bit();
        self.colors.iter_mut().for_each(|side| *side &= !square.bit());
        Piece::from_code(code)
    }

    /// The square must be empty.
    #[inline]
    pub(super) const fn put(&mut self, square: Square, piece: Piece) {
        self.squares[square.index()] = piece.code();
        self.roles[piece.role() as usize] |= square.bit();
        self.colors[piece.color() as usize] |= square.bit();
    }

    /// The squares that hold a piece.
    #[inline]
    pub const fn occupied(&self) -> Bitboard {
        Bitboard(self.colors[0] | self.colors[1])
    }

    /// The squares of one side's pieces.
    ///
    /// ```
    /// use notation_core::{Board, Color, Piece, Role};
    ///
    /// let board = Board::new();
    /// let black_rooks = board.by_color(Color::Black) & board.by_role(Role::Rook);
    /// assert_eq!(black_rooks, board.by_piece(Piece::new(Color::Black, Role::Rook)));
    /// ```
    #[inline]
    pub const fn by_color(&self, color: Color) -> Bitboard {
        Bitboard(self.colors[color as usize])
    }

    /// The squares of both sides' pieces of one kind.
    #[inline]
    pub const fn by_role(&self, role: Role) -> Bitboard {
        Bitboard(self.roles[role as usize])
    }

    /// The squares of one side's pieces of one kind.
    #[inline]
    pub const fn by_piece(&self, piece: Piece) -> Bitboard {
        Bitboard(self.roles[piece.role() as usize] & self.colors[piece.color() as usize])
    }

    /// The square of a side's king, if it has exactly one.
    ///
    /// ```
    /// use notation_core::{Board, Color, Square};
    ///
    /// assert_eq!(Board::new().king(Color::Black), Some(Square::E8));
    /// ```
    #[inline]
    pub fn king(&self, color: Color) -> Option<Square> {
        let kings = self.by_piece(Piece::new(color, Role::King)).0;
        kings.is_power_of_two().then(|| Square::first_of(kings))
    }

    /// The squares that the piece on a square attacks or defends; none if the square is empty.
    ///
    /// ```
    /// use notation_core::{Bitboard, Board, Square};
    ///
    /// assert_eq!(Board::new().attacks_from(Square::A1), Bitboard::from(Square::A2) | Square::B1);
    /// ```
    #[inline]
    pub fn attacks_from(&self, square: Square) -> Bitboard {
        self.piece_at(square).map_or(Bitboard::EMPTY, |piece| piece.attacks(square, self.occupied()))
    }

    /// The pieces of one side that attack or defend a square, pinned or not.
    ///
    /// ```
    /// use notation_core::{Board, Color, Square};
    ///
    /// let attackers = Board::new().attackers(Square::F3, Color::White);
    /// assert_eq!(attackers.iter().collect::<Vec<_>>(), [Square::G1, Square::E2, Square::G2]);
    /// ```
    #[inline]
    pub fn attackers(&self, square: Square, by: Color) -> Bitboard {
        Bitboard(self.attackers_through(square, by, self.occupied().0))
    }

    /// The attackers if only these squares were in the sliders' way.
    #[inline(always)]
    pub(super) fn attackers_through(&self, square: Square, by: Color, occupied: u64) -> u64 {
        let [_, pawns, knights, bishops, rooks, queens, kings, _] = self.roles;
        let sliders =
            attacks::rook(square, occupied) & (rooks | queens) | attacks::bishop(square, occupied) & (bishops | queens);
        let steppers = attacks::knight(square) & knights | attacks::king(square) & kings;
        (sliders | steppers | attacks::pawn(!by, square) & pawns) & self.colors[by as usize]
    }

    /// The squares that one side would attack if only these squares were in the sliders' way. It must have one king.
    #[inline(always)]
    pub(super) fn attacked_through(&self, by: Color, occupied: u64) -> u64 {
        let [_, pawns, knights, bishops, rooks, queens, kings, _] = self.roles;
        let (side, ahead) = (self.colors[by as usize], if by == Color::White { 8 } else { 56 });
        let ahead = (pawns & side).rotate_left(ahead);
        let mut attacked = (ahead & !File::A.bits()) >> 1 | (ahead & !File::H.bits()) << 1;
        for from in Bitboard(knights & side) {
            attacked |= attacks::knight(from);
        }
        for from in Bitboard((bishops | queens) & side) {
            attacked |= attacks::bishop(from, occupied);
        }
        for from in Bitboard((rooks | queens) & side) {
            attacked |= attacks::rook(from, occupied);
        }
        attacked | attacks::king(Square::first_of(kings & side))
    }

    /// The pieces of one side that alone stand between their king and an enemy bishop, rook or queen.
    ///
    /// ```
    /// use notation_core::{Board, Color, Square};
    ///
    /// let board: Board = "4k3/8/2n5/1B6/8/8/8/4K3".parse()?;
    /// assert_eq!(board.pinned(Color::Black), Square::C6.into());
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    #[inline]
    pub fn pinned(&self, color: Color) -> Bitboard {
        Bitboard(self.king(color).map_or(0, |king| self.checks_and_pins(king, color).1))
    }

    /// The bishops, rooks and queens of both sides that would attack a square on an empty board.
    #[inline(always)]
    pub(super) fn aimed_at(&self, square: Square) -> u64 {
        let [_, _, _, bishops, rooks, queens, ..] = self.roles;
        let (straight, diagonal) = attacks::rays(square);
        straight & (rooks | queens) | diagonal & (bishops | queens)
    }

    /// The enemy pieces, kings aside, that check the king on this square, and the pieces that are pinned to it.
    #[inline(always)]
    pub(super) fn checks_and_pins(&self, king: Square, color: Color) -> (u64, u64) {
        let [_, pawns, knights, ..] = self.roles;
        let (ours, theirs) = (self.colors[color as usize], self.colors[!color as usize]);
        let mut checkers = (attacks::knight(king) & knights | attacks::pawn(color, king) & pawns) & theirs;
        let mut pinned = 0;
        for slider in Bitboard(self.aimed_at(king) & theirs) {
            let in_the_way = attacks::between(king, slider) & (ours | theirs);
            if in_the_way == 0 {
                checkers |= slider.bit();
            } else if in_the_way & (in_the_way - 1) == 0 {
                pinned |= in_the_way;
            }
        }
        (checkers, pinned & ours)
    }

    /// The board with the colours swapped and rank 1 swapped with rank 8.
    ///
    /// ```
    /// let board: notation_core::Board = "8/8/8/8/8/8/P7/8".parse()?;
    /// assert_eq!(board.mirrored().to_string(), "8/p7/8/8/8/8/8/8");
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    #[must_use]
    pub fn mirrored(&self) -> Board {
        self.pieces()
            .map(|(square, piece)| (square.flip_vertical(), Piece::new(!piece.color(), piece.role())))
            .collect()
    }
}

impl Piece {
    /// The squares that this piece would attack from a square, with these squares occupied.
    ///
    /// ```
    /// use notation_core::{Bitboard, Color, Piece, Role, Square};
    ///
    /// assert_eq!(Piece::new(Color::White, Role::Queen).attacks(Square::D4, Bitboard::EMPTY).len(), 27);
    /// ```
    #[inline(always)]
    pub fn attacks(self, from: Square, Bitboard(occupied): Bitboard) -> Bitboard {
        Bitboard(match self.role() {
            Role::Pawn => attacks::pawn(self.color(), from),
            Role::Knight => attacks::knight(from),
            Role::Bishop => attacks::bishop(from, occupied),
            Role::Rook => attacks::rook(from, occupied),
            Role::Queen => attacks::bishop(from, occupied) | attacks::rook(from, occupied),
            Role::King => attacks::king(from),
        })
    }
}

impl FromIterator<(Square, Piece)> for Board {
    fn from_iter<I: IntoIterator<Item = (Square, Piece)>>(pieces: I) -> Board {
        let mut board = Board::empty();
        for (square, piece) in pieces {
            board.set(square, piece);
        }
        board
    }
}

impl Default for Board {
    fn default() -> Board {
        Board::new()
    }
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        self.squares == other.squares
    }
}

impl Eq for Board {}

impl Hash for Board {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.squares.hash(state);
    }
}
