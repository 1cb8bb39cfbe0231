//! Pawn structures and other themes, which depend on nothing but where the pieces stand.

use super::{Bitboard, Board, Color, File, Piece, Rank, Role};

/// The squares in front of a set of `color`'s pawns, as far as the edge of the board.
fn ahead_of(pawns: Bitboard, color: Color) -> Bitboard {
    let forward = |set: u64, ranks: u32| if color == Color::White { set << (8 * ranks) } else { set >> (8 * ranks) };
    Bitboard([1, 2, 4].into_iter().fold(forward(pawns.0, 1), |set, ranks| set | forward(set, ranks)))
}

/// The squares that have one of the set in front of them or behind them.
fn in_line_with(set: Bitboard) -> Bitboard {
    ahead_of(set, Color::White) | ahead_of(set, Color::Black)
}

fn beside(set: Bitboard) -> Bitboard {
    Bitboard((set - File::A).0 >> 1 | (set - File::H).0 << 1)
}

impl Board {
    fn pawns_of(&self, color: Color) -> Bitboard {
        self.by_piece(Piece::new(color, Role::Pawn))
    }

    /// The pawns of this colour that have none of their own on a neighbouring file.
    ///
    /// ```
    /// use notation_core::{Color, Position, Square};
    ///
    /// let position: Position = "4k3/pp3ppp/4p3/8/3P4/8/PP3PPP/4K3 w - - 0 1".parse()?;
    /// assert_eq!(position.board().isolated_pawns(Color::White), Square::D4.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn isolated_pawns(&self, color: Color) -> Bitboard {
        let pawns = self.pawns_of(color);
        pawns - beside(pawns | in_line_with(pawns))
    }

    /// The pawns of this colour that have no enemy pawn ahead of them, on their own file or a neighbouring one.
    #[inline]
    pub fn passed_pawns(&self, color: Color) -> Bitboard {
        let blocked = ahead_of(self.pawns_of(!color), !color);
        self.pawns_of(color) - blocked - beside(blocked)
    }

    /// The pawns of this colour that share their file with another of their own.
    #[inline]
    pub fn doubled_pawns(&self, color: Color) -> Bitboard {
        let pawns = self.pawns_of(color);
        pawns & in_line_with(pawns)
    }

    /// The files with no pawn of either colour, from `a` to `h`.
    #[inline]
    pub fn open_files(&self) -> impl Iterator<Item = File> + use<> {
        let pawns = self.by_role(Role::Pawn);
        (Bitboard::from(Rank::FIRST) - pawns - in_line_with(pawns)).iter().map(|square| square.file())
    }

    /// Whether each side has one bishop, and the two are on squares of different colours.
    #[inline]
    pub fn has_opposite_bishops(&self) -> bool {
        let bishops = self.by_role(Role::Bishop);
        bishops.len() == 2
            && (bishops & self.by_color(Color::White)).len() == 1
            && (bishops & Bitboard::LIGHT_SQUARES).len() == 1
    }
}
