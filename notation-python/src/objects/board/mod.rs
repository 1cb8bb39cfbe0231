//! `Board`: a position with the moves that led to it. This file makes, copies and compares boards.

mod drawing;
mod ending;
mod epd;
pub mod move_lists;
mod parts;
mod pieces;
mod play;

use notation_core::{Bitboard, EnPassant, FenError, FenStyle, LoosePosition, Position, Uci, Variant};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit, intern};

use super::arguments::value_error;
use super::moves::Move;
use crate::problems::to_exception;

const STARTING_FEN: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/// A position with the moves that led to it. It may hold any pieces; `status` says what is wrong with them.
///
/// `Board()` is the start of a game, and `Board(None)` is empty. `variant` names one of Lichess's variants, and
/// gives a board of its class in `notation.variant`.
///
/// >>> board = notation.Board()
/// >>> board.push_san("e4")
/// Move.from_uci('e2e4')
/// >>> board.fen()
/// 'rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1'
/// >>> notation.Board(variant="horde").legal_moves.count()
/// 8
#[pyclass(module = "notation", subclass)]
pub struct Board {
    pub now: LoosePosition,
    /// Each move so far, with the position before it.
    pub stack: Vec<(LoosePosition, Uci)>,
}

/// The first argument of `Board`: left out, a FEN, or None.
enum Start {
    Usual,
    Fen(String),
    Empty,
}

impl FromPyObject<'_, '_> for Start {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(object.extract::<Option<String>>()?.map_or(Start::Empty, Start::Fen))
    }
}

/// A pickled position: its FEN, its claimed castling rights, and the move that was played in it.
type Pickled = (String, u64, String);

pub fn fen_error(error: FenError) -> PyErr {
    to_exception(error.into())
}

/// The variant that a FEN shows by having a pocket or a count of checks.
fn variant_of_fen(fen: &str) -> Variant {
    match fen {
        _ if fen.contains('[') || fen.matches('/').count() == 8 => Variant::Crazyhouse,
        _ if fen.contains('+') => Variant::ThreeCheck,
        _ => Variant::Standard,
    }
}

/// Engines look up a board's rules on its class, so each variant has a class, and a plain `Board` takes it.
fn take_class_of_variant(board: &Bound<'_, Board>) -> PyResult<()> {
    let rules = board.try_borrow()?.now.rules();
    if rules == Variant::Standard || !board.is_exact_instance_of::<Board>() {
        return Ok(());
    }
    board.setattr("__class__", board.py().import("notation.variant")?.call_method1("find_variant", (rules.name(),))?)
}

impl From<LoosePosition> for Board {
    fn from(now: LoosePosition) -> Board {
        Board { now, stack: Vec::new() }
    }
}

impl Board {
    /// As an object of its variant's class.
    pub fn into_object(self, py: Python<'_>) -> PyResult<Bound<'_, Board>> {
        let object = Bound::new(py, self)?;
        take_class_of_variant(&object).map(|()| object)
    }

    /// As an object of the same class as `model`, which may be a user's subclass.
    fn into_object_like<'py>(self, model: &Bound<'py, Board>) -> PyResult<Bound<'py, Board>> {
        if model.is_exact_instance_of::<Board>() {
            return Bound::new(model.py(), self);
        }
        let object = Board::blank(&model.get_type())?;
        *object.try_borrow_mut()? = self;
        Ok(object)
    }

    fn blank<'py>(class: &Bound<'py, PyType>) -> PyResult<Bound<'py, Board>> {
        Ok(class.call1((class.py().None(),))?.cast_into()?)
    }

    /// The position before the first move.
    pub fn start(&self) -> &LoosePosition {
        self.stack.first().map_or(&self.now, |(start, _)| start)
    }

    /// Sets another position with the same way of castling, and forgets the moves.
    fn restart(&mut self, mut position: LoosePosition) {
        position.set_chess960(self.now.is_chess960());
        *self = position.into();
    }
}

#[pymethods]
impl Board {
    /// The work is in `__init__`, so that a subclass can have arguments of its own.
    #[new]
    #[pyo3(signature = (*_args, **_kwargs), text_signature = "(*args, **kwargs)")]
    fn new(_args: &Bound<'_, PyTuple>, _kwargs: Option<&Bound<'_, PyDict>>) -> Board {
        LoosePosition::empty(Variant::Standard).into()
    }

    #[pyo3(signature = (fen = Start::Usual, *, chess960 = false, variant = None))]
    fn __init__(slf: &Bound<'_, Self>, fen: Start, chess960: bool, variant: Option<&str>) -> PyResult<()> {
        let variant = match (variant, &fen) {
            (Some(name), _) => name.parse().map_err(value_error)?,
            _ if !slf.is_exact_instance_of::<Board>() => {
                slf.getattr(intern!(slf.py(), "uci_variant"))?.extract::<&str>()?.parse().map_err(value_error)?
            }
            (None, Start::Fen(fen)) => variant_of_fen(fen),
            (None, _) => Variant::Standard,
        };
        let mut now = match fen {
            Start::Usual => Position::start_of(variant).into(),
            Start::Fen(fen) => LoosePosition::from_fen(&fen, variant, chess960).map_err(fen_error)?,
            Start::Empty => LoosePosition::empty(variant),
        };
        now.set_chess960(chess960 || variant == Variant::Chess960);
        *slf.try_borrow_mut()? = now.into();
        take_class_of_variant(slf)
    }

    #[classattr]
    fn aliases() -> Vec<&'static str> {
        vec!["Standard", "Chess", "Classical", "Normal", "Illegal", "From Position"]
    }

    #[classattr]
    fn uci_variant() -> &'static str {
        "chess"
    }

    #[classattr]
    fn xboard_variant() -> &'static str {
        "normal"
    }

    #[classattr]
    fn starting_fen() -> &'static str {
        STARTING_FEN
    }

    /// A board with no pieces, for `set_piece_at`.
    #[classmethod]
    #[pyo3(signature = (*, chess960 = false, variant = None))]
    fn empty<'py>(cls: &Bound<'py, PyType>, chess960: bool, variant: Option<&str>) -> PyResult<Bound<'py, Board>> {
        let board = Board::blank(cls)?;
        Board::__init__(&board, Start::Empty, chess960, variant).map(|()| board)
    }

    /// The start of Chess960 with this number, from 0 to 959.
    #[classmethod]
    fn from_chess960_pos<'py>(cls: &Bound<'py, PyType>, scharnagl: i64) -> PyResult<Bound<'py, Board>> {
        let board = Board::blank(cls)?;
        board.try_borrow_mut()?.set_chess960_pos(scharnagl)?;
        Ok(board)
    }

    /// A board that changes apart from this one. `stack` is whether it has the moves so far, or how many of the last.
    #[pyo3(signature = (*, stack = None), text_signature = "($self, *, stack=True)")]
    fn copy<'py>(slf: &Bound<'py, Self>, stack: Option<&Bound<'_, PyAny>>) -> PyResult<Bound<'py, Board>> {
        let kept = match stack.map(|stack| (stack.extract::<bool>(), stack)) {
            None | Some((Ok(true), _)) => usize::MAX,
            Some((_, stack)) => stack.extract()?,
        };
        let board = slf.try_borrow()?;
        let stack = board.stack[board.stack.len().saturating_sub(kept)..].to_vec();
        Board { now: board.now.clone(), stack }.into_object_like(slf)
    }

    /// A new board with the position before the first move.
    fn root<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Board>> {
        Board::from(slf.try_borrow()?.start().clone()).into_object_like(slf)
    }

    /// A new board with the colours swapped and rank 1 swapped with rank 8.
    fn mirror<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Board>> {
        Board::from(slf.try_borrow()?.now.mirrored()).into_object_like(slf)
    }

    /// A new board with every set of squares passed through a function such as `flip_horizontal`.
    fn transform<'py>(slf: &Bound<'py, Self>, f: &Bound<'_, PyAny>) -> PyResult<Bound<'py, Board>> {
        let mut board = Board::from(slf.try_borrow()?.now.clone());
        board.apply_transform(f)?;
        board.into_object_like(slf)
    }

    /// The moves that led to the positions do not count.
    fn __eq__(&self, other: &Board) -> bool {
        (self.now.counters(), self.now.key()) == (other.now.counters(), other.now.key())
    }

    fn __copy__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, Board>> {
        Board::copy(slf, None)
    }

    fn __deepcopy__<'py>(slf: &Bound<'py, Self>, memo: &Bound<'_, PyAny>) -> PyResult<Bound<'py, Board>> {
        _ = memo;
        Board::copy(slf, None)
    }

    fn __reduce__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, board) = (slf.py(), slf.try_borrow()?);
        let style = FenStyle { en_passant: EnPassant::Always, has_rook_files: false, marks_promoted: Some(true) };
        let pickled =
            |at: &LoosePosition, uci: Uci| (at.to_fen(style), at.claimed_castling_rooks().bits(), uci.to_string());
        let earlier = board.stack.iter().map(|(position, uci)| pickled(position, *uci));
        let positions: Vec<Pickled> = earlier.chain([pickled(&board.now, Uci::NULL)]).collect();
        let state = (board.now.rules().name(), board.now.is_chess960(), positions, slf.getattr_opt("__dict__")?);
        (py.import("copyreg")?.getattr("__newobj__")?, (slf.get_type(),), state).into_pyobject(py)
    }

    fn __setstate__(
        slf: &Bound<'_, Self>,
        state: (String, bool, Vec<Pickled>, Option<Bound<'_, PyAny>>),
    ) -> PyResult<()> {
        let (rules, is_chess960, positions, attributes) = state;
        let rules = rules.parse().map_err(value_error)?;
        let load = |(fen, rooks, uci): Pickled| {
            let mut position = LoosePosition::from_fen(&fen, rules, is_chess960).map_err(fen_error)?;
            position.set_castling_rooks(Bitboard::from_bits(rooks));
            Ok((position, Move::parse(&uci)?))
        };
        let mut stack = positions.into_iter().map(load).collect::<PyResult<Vec<_>>>()?;
        let (now, _) = stack.pop().ok_or_else(|| value_error("a pickled board has a position"))?;
        *slf.try_borrow_mut()? = Board { now, stack };
        attributes.map_or(Ok(()), |attributes| slf.getattr("__dict__")?.call_method1("update", (attributes,)).map(drop))
    }

    fn __repr__(slf: &Bound<'_, Self>) -> PyResult<String> {
        let now = &slf.try_borrow()?.now;
        let fen = now.to_fen(FenStyle { en_passant: EnPassant::Legal, ..FenStyle::default() });
        Ok(format!("{}('{fen}'{})", slf.get_type().name()?, if now.is_chess960() { ", chess960=True" } else { "" }))
    }

    /// It holds no object. Python lets it take a subclass as its class only if the collector tracks both.
    fn __traverse__(&self, _visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        Ok(())
    }
}
