//! A board's FEN, and the parts of its position other than the pieces.
//!
//! As in python-chess, setting an attribute keeps the moves so far, and a `set_` method forgets them.

use notation_core::{
    Bitboard, CastlingSide, Color, EnPassant, FenStyle, LoosePosition, Piece, Position, Role, Square, Variant,
};
use pyo3::prelude::*;

use super::{Board, fen_error};
use crate::objects::arguments::{Arg, is_white, value_error};

/// When a FEN names the square that a pawn has just skipped.
#[derive(Clone, Copy)]
pub enum NamesEnPassant {
    Always,
    IfLegal,
    IfPseudoLegal,
}

impl FromPyObject<'_, '_> for NamesEnPassant {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        match object.extract::<&str>()? {
            "legal" => Ok(NamesEnPassant::IfLegal),
            "fen" | "always" => Ok(NamesEnPassant::Always),
            "xfen" => Ok(NamesEnPassant::IfPseudoLegal),
            other => Err(value_error(format!("en_passant is \"legal\", \"fen\" or \"xfen\", not {other:?}"))),
        }
    }
}

fn chess960_start(number: i64) -> Option<Position> {
    Position::chess960(number.try_into().ok()?)
}

#[pymethods]
impl Board {
    /// The FEN. It names the square that a pawn has just skipped only if the pawn can be taken there;
    /// `en_passant="fen"` always names it, as the standard says.
    #[pyo3(
        signature = (*, shredder = false, en_passant = NamesEnPassant::IfLegal, promoted = None),
        text_signature = "($self, *, shredder=False, en_passant='legal', promoted=None)"
    )]
    pub fn fen(&self, shredder: bool, en_passant: NamesEnPassant, promoted: Option<bool>) -> String {
        let en_passant = match en_passant {
            NamesEnPassant::Always => EnPassant::Always,
            NamesEnPassant::IfPseudoLegal if self.now.has_pseudo_legal_en_passant() => EnPassant::Always,
            _ => EnPassant::Legal,
        };
        self.now.to_fen(FenStyle { en_passant, has_rook_files: shredder, marks_promoted: promoted })
    }

    /// The FEN with each castling right as the file of its rook.
    #[pyo3(
        signature = (*, en_passant = NamesEnPassant::IfLegal, promoted = None),
        text_signature = "($self, *, en_passant='legal', promoted=None)"
    )]
    fn shredder_fen(&self, en_passant: NamesEnPassant, promoted: Option<bool>) -> String {
        self.fen(true, en_passant, promoted)
    }

    /// Sets the position of a FEN, with the same rules.
    pub fn set_fen(&mut self, fen: &str) -> PyResult<()> {
        *self = LoosePosition::from_fen(fen, self.now.rules(), self.now.is_chess960()).map_err(fen_error)?.into();
        Ok(())
    }

    /// Sets the start of a game.
    fn reset(&mut self) {
        self.restart(Position::start_of(self.now.rules()).into());
    }

    /// Takes off every piece, and starts again from White's first move.
    fn clear(&mut self) {
        self.restart(LoosePosition::empty(self.now.rules()));
    }

    /// Swaps the colours, and rank 1 with rank 8.
    fn apply_mirror(&mut self) {
        self.restart(self.now.mirrored());
    }

    /// Sets the start of Chess960 with this number, from 0 to 959.
    pub fn set_chess960_pos(&mut self, scharnagl: i64) -> PyResult<()> {
        let start = chess960_start(scharnagl)
            .ok_or_else(|| value_error("the starts of Chess960 are numbered from 0 to 959"))?;
        *self = LoosePosition::from_fen(&start.to_string(), self.now.rules(), true).map_err(fen_error)?.into();
        Ok(())
    }

    /// The number of this start of Chess960, or None if it is none.
    #[pyo3(signature = (*, ignore_turn = false, ignore_castling = false, ignore_counters = true))]
    fn chess960_pos(&self, ignore_turn: bool, ignore_castling: bool, ignore_counters: bool) -> Option<i64> {
        let now = &self.now;
        let is_start = now.en_passant().is_none()
            && (ignore_turn || now.turn() == Color::White)
            && (ignore_castling || now.castling_rooks() == now.board().by_role(Role::Rook))
            && (ignore_counters || now.counters() == (0, 1));
        (0..960).find(|&number| is_start && chess960_start(number).is_some_and(|start| start.board() == now.board()))
    }

    /// The hash that Polyglot books use.
    fn polyglot_key(&self) -> u64 {
        self.now.polyglot_key()
    }

    /// The `Status` flags of all that shows that no game can reach the position.
    fn status<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let flags: u32 = self.now.flaws().into_iter().map(|flaw| 1 << flaw as u32).sum();
        py.import("notation._values")?.getattr("Status")?.call1((flags,))
    }

    /// Whether `status` finds nothing wrong.
    fn is_valid(&self) -> bool {
        self.now.flaws().is_empty()
    }

    /// The side to move: True (`WHITE`) or False (`BLACK`).
    #[getter]
    fn turn(&self) -> bool {
        is_white(self.now.turn())
    }

    #[setter]
    fn set_turn(&mut self, turn: Arg<Color>) {
        self.now.set_turn(turn.0);
    }

    /// The number of the move to be played, from 1.
    #[getter]
    fn fullmove_number(&self) -> u32 {
        self.now.counters().1
    }

    #[setter]
    fn set_fullmove_number(&mut self, number: u32) {
        self.now.set_counters(self.halfmove_clock(), number);
    }

    /// The plies since the last capture or pawn move.
    #[getter]
    fn halfmove_clock(&self) -> u32 {
        self.now.counters().0
    }

    #[setter]
    fn set_halfmove_clock(&mut self, plies: u32) {
        self.now.set_counters(plies, self.fullmove_number());
    }

    /// The plies since White's first move, by the move number.
    pub fn ply(&self) -> u64 {
        2 * u64::from(self.fullmove_number() - 1) + u64::from(!self.turn())
    }

    /// The square that a pawn has just skipped, or None.
    #[getter]
    fn ep_square(&self) -> Option<usize> {
        self.now.en_passant().map(Square::index)
    }

    #[setter]
    fn set_ep_square(&mut self, square: Option<Arg<Square>>) {
        self.now.set_en_passant(square.map(|square| square.0));
    }

    /// Whether a pawn may take en passant.
    fn has_legal_en_passant(&self) -> bool {
        self.now.has_legal_en_passant()
    }

    /// Whether a pawn could take en passant if its king could be left in check.
    fn has_pseudo_legal_en_passant(&self) -> bool {
        self.now.has_pseudo_legal_en_passant()
    }

    /// The squares of the rooks that are said to have the right to castle, as the bits of a number.
    #[getter]
    fn castling_rights(&self) -> u64 {
        self.now.claimed_castling_rooks().bits()
    }

    #[setter]
    fn set_castling_rights(&mut self, rooks: Arg<Bitboard>) {
        self.now.set_castling_rooks(rooks.0);
    }

    /// The `castling_rights` whose rook and king are at home.
    fn clean_castling_rights(&self) -> u64 {
        self.now.castling_rooks().bits()
    }

    /// Sets the castling rights from the third field of a FEN.
    fn set_castling_fen(&mut self, castling_fen: &str) -> PyResult<()> {
        self.now.set_castling_fen(castling_fen).map_err(fen_error).map(|()| self.stack.clear())
    }

    /// The third field of the FEN.
    fn castling_xfen(&self) -> String {
        self.now.castling_fen(false)
    }

    /// The castling rights as the files of their rooks.
    fn castling_shredder_fen(&self) -> String {
        self.now.castling_fen(true)
    }

    /// Whether a side has the right to castle on either wing.
    fn has_castling_rights(&self, color: Arg<Color>) -> bool {
        self.has_kingside_castling_rights(Arg(color.0)) || self.has_queenside_castling_rights(color)
    }

    /// Whether a side has the right to `O-O`, whatever stands in the way now.
    fn has_kingside_castling_rights(&self, color: Arg<Color>) -> bool {
        self.now.has_castling_right(color.0, CastlingSide::Kingside)
    }

    /// Whether a side has the right to `O-O-O`, whatever stands in the way now.
    fn has_queenside_castling_rights(&self, color: Arg<Color>) -> bool {
        self.now.has_castling_right(color.0, CastlingSide::Queenside)
    }

    /// Whether a castling right is possible only in Chess960.
    fn has_chess960_castling_rights(&self) -> bool {
        let [usual, shuffled] = [false, true].map(|is_chess960| {
            let mut position = self.now.clone();
            position.set_chess960(is_chess960);
            position.castling_rooks()
        });
        usual != shuffled
    }

    /// Whether the kings castle as in Chess960.
    #[getter]
    fn chess960(&self) -> bool {
        self.now.is_chess960()
    }

    #[setter]
    fn set_chess960(&mut self, is_chess960: bool) {
        self.now.set_chess960(is_chess960);
        self.stack.iter_mut().for_each(|(earlier, _)| earlier.set_chess960(is_chess960));
    }

    /// The rules, as Lichess's Variant tag names them.
    #[getter]
    fn variant(&self) -> &'static str {
        match self.now.rules() {
            Variant::Standard if self.chess960() => Variant::Chess960.name(),
            rules => rules.name(),
        }
    }

    /// How many of a piece a side has in hand, in Crazyhouse.
    fn in_pocket(&self, piece_type: Arg<Role>, color: Arg<Color>) -> u32 {
        self.now.in_pocket(Piece::new(color.0, piece_type.0))
    }

    fn _set_in_pocket(&mut self, piece_type: Arg<Role>, color: Arg<Color>, count: u32) -> PyResult<()> {
        self.now.set_in_pocket(Piece::new(color.0, piece_type.0), count).map_err(fen_error)
    }

    /// How many checks a side has given, in Three-check.
    fn checks_given(&self, color: Arg<Color>) -> u32 {
        self.now.checks_given(color.0)
    }

    fn _set_checks_given(&mut self, white: u32, black: u32) -> PyResult<()> {
        self.now.set_checks_given([white, black]).map_err(fen_error)
    }
}
