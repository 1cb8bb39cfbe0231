//! What a `Board` holds: a position with its moves, or pieces that are being set up and may be no position yet.

use notation_core::{Bitboard, Board, Color, EnPassant, FenError, History, Position, Square, Uci, Variant};
use pyo3::prelude::*;

use super::arguments::{is_white, value_error};
use super::moves::move_error;
use crate::problems::to_exception;

#[derive(Clone)]
pub struct BoardState {
    /// It stays while there is an edit, so that undoing the edit gives back the moves and the castling rights.
    pub unedited: History,
    edit: Option<Box<Edit>>,
}

#[derive(Clone)]
struct Edit {
    pieces: Board,
    turn: Color,
    built: Result<History, FenError>,
}

/// With standard rules, a pocket or a count of checks in the FEN tells the variant.
pub fn read_fen(fen: &str, variant: Variant) -> PyResult<Position> {
    let read = Position::from_variant_fen(fen, variant).map(|(position, _)| position);
    let read = read.or_else(|error| if variant == Variant::Standard { fen.parse() } else { Err(error) });
    read.map_err(|error| to_exception(error.into()))
}

/// In one of Lichess's variants, the FEN alone says how the kings castle.
pub fn read_variant(name: Option<&str>, is_chess960: bool) -> PyResult<Variant> {
    let variant = name.map(str::parse).transpose().map_err(value_error)?.unwrap_or_default();
    Ok(if is_chess960 && variant == Variant::Standard { Variant::Chess960 } else { variant })
}

pub fn resolve(position: &Position, uci: Uci) -> PyResult<notation_core::Move> {
    position.resolve_uci(uci).map_err(|error| move_error(&error, position))
}

impl From<History> for BoardState {
    fn from(unedited: History) -> BoardState {
        BoardState { unedited, edit: None }
    }
}

impl From<Position> for BoardState {
    fn from(position: Position) -> BoardState {
        History::new(position).into()
    }
}

impl BoardState {
    pub fn empty(variant: Variant) -> PyResult<BoardState> {
        let start = Position::start_of(variant).to_setup().castling_rooks(Bitboard::EMPTY);
        let mut state = BoardState::from(start.build().map_err(value_error)?);
        state.arrange(Board::empty(), Color::White);
        Ok(state)
    }

    #[inline]
    pub fn history(&self) -> PyResult<&History> {
        self.edit.as_ref().map_or(Ok(&self.unedited), |edit| edit.built.as_ref().map_err(unplayable))
    }

    #[inline]
    pub fn history_mut(&mut self) -> PyResult<&mut History> {
        if self.edit.is_some() {
            *self = self.history()?.clone().into();
        }
        Ok(&mut self.unedited)
    }

    #[inline]
    pub fn position(&self) -> PyResult<&Position> {
        self.history().map(History::position)
    }

    pub fn pieces(&self) -> &Board {
        self.edit.as_ref().map_or(self.unedited.position().board(), |edit| &edit.pieces)
    }

    pub fn turn(&self) -> Color {
        self.edit.as_ref().map_or(self.unedited.position().turn(), |edit| edit.turn)
    }

    /// The position, or the one that the pieces are being changed from: for the rules and the counters.
    pub fn nearest(&self) -> &Position {
        self.position().unwrap_or(self.unedited.position())
    }

    #[inline]
    pub fn fen(&self, en_passant: EnPassant) -> String {
        self.position().map(|position| position.to_fen(en_passant)).unwrap_or_else(|_| {
            let (turn, counted) = (if is_white(self.turn()) { 'w' } else { 'b' }, self.unedited.position());
            format!("{} {turn} - - {} {}", self.pieces(), counted.halfmove_clock(), counted.fullmove_number())
        })
    }

    #[inline]
    pub fn push(&mut self, uci: Uci) -> PyResult<()> {
        self.push_resolved(resolve(self.position()?, uci)?)
    }

    #[inline]
    pub fn push_resolved(&mut self, legal: notation_core::Move) -> PyResult<()> {
        let history = self.history_mut()?;
        history.play_move(legal).map_err(|error| move_error(&error, history.position()))
    }

    /// Sets the pieces and the side to move. Each castling right stays if the position still has room for it.
    pub fn arrange(&mut self, pieces: Board, turn: Color) {
        let old = self.unedited.position();
        if (old.board(), old.turn()) == (&pieces, turn) {
            self.edit = None;
            return;
        }
        let changed = Square::all().filter(|&square| old.piece_at(square) != pieces.piece_at(square));
        let setup = changed.fold(old.to_setup(), |setup, square| setup.piece(square, pieces.piece_at(square)));
        let build = |rooks: Bitboard| setup.clone().turn(turn).en_passant(None).castling_rooks(rooks).build();
        let stays = |&rook: &Square| build(rook.into()).is_ok_and(|new| new.is_chess960() == old.is_chess960());
        let built = build(old.castling_rooks().iter().filter(stays).collect()).map(History::new);
        self.edit = Some(Box::new(Edit { pieces, turn, built }));
    }
}

#[cold]
fn unplayable(error: &FenError) -> PyErr {
    to_exception(error.clone().into())
}
