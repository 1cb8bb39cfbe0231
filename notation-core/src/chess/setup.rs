//! Makes a position piece by piece.

use super::{Bitboard, Board, CastlingSide, Color, FenError, FenField, Piece, Position, Square, Variant};

/// The parts of a position, which are checked only by [`build`](Setup::build).
///
/// ```
/// use notation_core::{Board, Color, Piece, Role, Setup, Square};
///
/// let position = Setup::new(Board::empty())
///     .piece(Square::E1, Piece::new(Color::White, Role::King))
///     .piece(Square::H1, Piece::new(Color::White, Role::Rook))
///     .piece(Square::E8, Piece::new(Color::Black, Role::King))
///     .castling_rooks(Square::H1)
///     .turn(Color::Black)
///     .halfmove_clock(3)
///     .fullmove_number(40)
///     .build()?;
/// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/4K2R b K - 3 40");
/// assert!(position.to_setup().piece(Square::E8, None).build().is_err());
/// # Ok::<(), notation_core::FenError>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Setup {
    board: Board,
    turn: Color,
    castling_rooks: Bitboard,
    en_passant: Option<Square>,
    halfmove_clock: u32,
    fullmove_number: u32,
    variant: Variant,
    /// Whether a variant other than Chess960 castles as that does.
    chess960: bool,
    pockets: [[u32; 6]; 2],
    promoted: Bitboard,
    checks: [u32; 2],
}

impl Setup {
    /// Standard chess on this board: White's first move, with no castling rights.
    pub fn new(board: Board) -> Setup {
        Position { board, ..Position::EMPTY }.to_setup()
    }

    /// Puts a piece on a square, or with `None` clears it.
    pub fn piece(mut self, square: Square, piece: impl Into<Option<Piece>>) -> Setup {
        match piece.into() {
            Some(piece) => self.board.set(square, piece),
            None => self.board.remove(square),
        };
        self.promoted.remove(square);
        self
    }

    /// The side to move.
    pub fn turn(self, turn: Color) -> Setup {
        Setup { turn, ..self }
    }

    /// The rooks that may still castle. Outside the standard squares, that makes the position Chess960.
    pub fn castling_rooks(self, rooks: impl Into<Bitboard>) -> Setup {
        Setup { castling_rooks: rooks.into(), ..self }
    }

    /// The square that a pawn has just skipped.
    pub fn en_passant(self, square: impl Into<Option<Square>>) -> Setup {
        Setup { en_passant: square.into(), ..self }
    }

    /// The plies since the last capture or pawn move.
    pub fn halfmove_clock(self, halfmove_clock: u32) -> Setup {
        Setup { halfmove_clock, ..self }
    }

    /// The number of the move to be played, from 1.
    pub fn fullmove_number(self, fullmove_number: u32) -> Setup {
        Setup { fullmove_number, ..self }
    }

    /// The rules.
    ///
    /// ```
    /// use notation_core::{Color, Piece, Position, Role, Square, Variant};
    ///
    /// let setup = Position::new().to_setup();
    /// let queen = Piece::new(Color::Black, Role::Queen);
    /// let crazyhouse = setup.clone().variant(Variant::Crazyhouse).in_pocket(queen, 1).promoted(Square::D1).build()?;
    /// assert!(crazyhouse.to_string().contains("/RNBQ~KBNR/q w"));
    /// let three_check = setup.variant(Variant::ThreeCheck).checks_given(Color::White, 1).build()?;
    /// assert!(three_check.to_string().ends_with(" 0 1 +1+0"));
    /// # Ok::<(), notation_core::FenError>(())
    /// ```
    pub fn variant(self, variant: Variant) -> Setup {
        Setup { variant, chess960: false, ..self }
    }

    /// How many of a piece its side has in hand, in Crazyhouse.
    pub fn in_pocket(mut self, piece: Piece, count: u32) -> Setup {
        self.pockets[piece.color() as usize][piece.role() as usize - 1] = count;
        self
    }

    /// The pieces that were pawns, in Crazyhouse.
    pub fn promoted(self, squares: impl Into<Bitboard>) -> Setup {
        Setup { promoted: squares.into(), ..self }
    }

    /// How many checks a side has given, in Three-check.
    pub fn checks_given(mut self, color: Color, checks: u32) -> Setup {
        self.checks[color as usize] = checks;
        self
    }

    /// The position, if it can be played. It need not be one that a game can reach.
    pub fn build(self) -> Result<Position, FenError> {
        if self.fullmove_number == 0 {
            return Err(FenError::new(FenField::FullmoveNumber, "moves are numbered from 1"));
        }
        let mut position = Position {
            board: self.board,
            turn: self.turn,
            skipped: self.en_passant.map_or(0, Square::bit),
            halfmoves: self.halfmove_clock,
            fullmoves: self.fullmove_number,
            promoted: self.promoted.0,
            ..Position::EMPTY
        };
        position.set_variant(self.variant);
        position.set_pockets(self.pockets)?;
        position.set_checks(self.checks)?;
        position.validate_material()?;
        position.chess960 |= self.chess960 || position.has_shuffled_back_rank();
        for rook in self.castling_rooks {
            let color = if rook.rank() == Color::White.rank(0) { Color::White } else { Color::Black };
            let side = CastlingSide::between(position.king(color), rook);
            let is_at_home = position.rook_on_file(color, rook.file()) == Some(rook);
            if !self.variant.has_castling() || !is_at_home || position.has_castling_right(color, side) {
                return Err(FenError::new(FenField::Castling, format!("no king can castle with a rook on {rook}")));
            }
            position.chess960 |= position.corner_rook(color, side) != Some(rook);
            position.castling |= rook.bit();
        }
        position.validate_en_passant()?;
        position.validate_checks()?;
        Ok(position)
    }
}

impl Position {
    /// This position's parts, to change and build again.
    pub fn to_setup(&self) -> Setup {
        Setup {
            board: self.board.clone(),
            turn: self.turn,
            castling_rooks: self.castling_rooks(),
            en_passant: self.en_passant(),
            halfmove_clock: self.halfmoves,
            fullmove_number: self.fullmoves,
            variant: self.variant(),
            chess960: self.chess960,
            pockets: Color::ALL.map(|color| super::Role::ALL.map(|role| self.in_pocket(Piece::new(color, role)))),
            promoted: self.promoted(),
            checks: self.checks.map(u32::from),
        }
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
}
