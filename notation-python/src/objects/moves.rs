//! `Move`, of which there is one object for each move, and the errors of moves.

use notation_core::{FenStyle, LoosePosition, MoveError, MoveErrorKind, Position, Role, Square, Uci};
use pyo3::exceptions::PyTypeError;
use pyo3::import_exception;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyString, PyTuple};

use super::arguments::Arg;

import_exception!(notation._values, AmbiguousMoveError);
import_exception!(notation._values, IllegalMoveError);
import_exception!(notation._values, InvalidMoveError);

/// By promotion and the two squares. The last row is for the null move and, by piece, for drops.
static MOVES: [PyOnceLock<Py<Move>>; 8 * 64 * 64] = [const { PyOnceLock::new() }; 8 * 64 * 64];

#[cold]
pub fn move_error(error: &MoveError, position: &Position) -> PyErr {
    loose_move_error(error, &position.clone().into())
}

#[cold]
pub fn loose_move_error(error: &MoveError, position: &LoosePosition) -> PyErr {
    let message = format!("{error} (in {})", position.to_fen(FenStyle::default()));
    match error.kind() {
        MoveErrorKind::Unreadable => invalid_move(error),
        MoveErrorKind::Ambiguous => AmbiguousMoveError::new_err(message),
        _ => illegal_move(message),
    }
}

pub fn illegal_move(cause: String) -> PyErr {
    IllegalMoveError::new_err(cause)
}

pub fn invalid_move(cause: impl ToString) -> PyErr {
    InvalidMoveError::new_err(cause.to_string())
}

/// A move from one square to another, with no board. It cannot be changed.
///
/// >>> move = notation.Move(notation.E7, notation.E8, promotion=notation.QUEEN)
/// >>> move, move.to_square
/// (Move.from_uci('e7e8q'), 60)
#[pyclass(module = "notation", frozen)]
pub struct Move {
    pub uci: Uci,
    text: Py<PyString>,
}

impl Move {
    /// The one object for this move, so that listing moves allocates nothing.
    #[inline(always)]
    pub fn of(py: Python<'_>, uci: Uci) -> PyResult<Py<Move>> {
        let number = |role: Option<Role>| role.map_or(0, |role| role as usize);
        let (row, from) = match uci.from() {
            Some(from) => (number(uci.promotion()), from.index()),
            None => (7, number(uci.dropped())),
        };
        let make = || Py::new(py, Move { uci, text: PyString::intern(py, &uci.to_string()).unbind() });
        let slot = &MOVES[(row * 64 + from) * 64 + uci.to().map_or(0, Square::index)];
        Ok(slot.get_or_try_init(py, make)?.clone_ref(py))
    }

    /// Castling is written as the position has it.
    pub fn all_of(py: Python<'_>, position: &Position, moves: &[notation_core::Move]) -> PyResult<Vec<Py<Move>>> {
        let mut objects = Vec::with_capacity(moves.len());
        for &played in moves {
            objects.push(Move::of(py, position.uci(played))?);
        }
        Ok(objects)
    }

    /// As in python-chess, `a1a1` is the null move, and `g7g8p` is a move although it is never legal.
    pub fn parse(text: &str) -> PyResult<Uci> {
        let squares = text.strip_suffix('p').filter(|squares| squares.len() == 4);
        let uci: Uci = squares.unwrap_or(text).parse().map_err(invalid_move)?;
        match uci.from().zip(uci.to()) {
            Some((Square::A1, Square::A1)) if text.len() == 4 => Ok(Uci::NULL),
            Some((from, to)) if from == to => Err(invalid_move(format!("`{text}` is no move: it stays on its square"))),
            Some((from, to)) if squares.is_some() => Ok(Uci::new(from, to, Some(Role::Pawn))),
            _ => Ok(uci),
        }
    }
}

#[pymethods]
impl Move {
    #[new]
    #[pyo3(signature = (from_square, to_square, promotion = None, drop = None))]
    fn new(
        py: Python<'_>,
        from_square: Arg<Square>,
        to_square: Arg<Square>,
        promotion: Option<Arg<Role>>,
        drop: Option<Arg<Role>>,
    ) -> PyResult<Py<Move>> {
        let uci = match (from_square.0, to_square.0, promotion.map(|role| role.0), drop) {
            (_, to, _, Some(Arg(role))) => Uci::new_drop(role, to),
            (Square::A1, Square::A1, None, None) => Uci::NULL,
            (from, to, promotion, None) => Uci::new(from, to, promotion),
        };
        Move::of(py, uci)
    }

    /// The move with this text: `e2e4`, `e7e8q`, `N@f3` for a drop, or `0000` for the null move.
    #[staticmethod]
    fn from_uci(py: Python<'_>, uci: &str) -> PyResult<Py<Move>> {
        Move::of(py, Move::parse(uci)?)
    }

    /// The move that passes the turn. It is false, and every other move is true.
    #[staticmethod]
    fn null(py: Python<'_>) -> PyResult<Py<Move>> {
        Move::of(py, Uci::NULL)
    }

    /// The move as engines write it.
    fn uci(&self) -> &Py<PyString> {
        &self.text
    }

    /// The move as XBoard writes it.
    fn xboard(&self) -> String {
        if self.uci.is_null() { "@@@@".into() } else { self.uci.to_string() }
    }

    /// The square that the piece leaves. For a drop it is `to_square`, and for the null move 0.
    #[getter(from_square)]
    fn origin(&self) -> usize {
        self.uci.from().or(self.uci.to()).map_or(0, Square::index)
    }

    /// The square that the piece goes to. In Chess960, a castling king goes to its rook's.
    #[getter]
    fn to_square(&self) -> usize {
        self.uci.to().map_or(0, Square::index)
    }

    /// The piece type that a pawn becomes, or None.
    #[getter]
    fn promotion(&self) -> Option<u8> {
        self.uci.promotion().map(|role| role as u8)
    }

    /// The piece type that is dropped in Crazyhouse, or None.
    #[getter(drop)]
    fn dropped(&self) -> Option<u8> {
        self.uci.dropped().map(|role| role as u8)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let arguments = (self.origin(), self.to_square(), self.promotion(), self.dropped());
        (py.get_type::<Move>(), arguments).into_pyobject(py)
    }

    /// The hash is the same in every process, so that a set of moves has one order.
    fn __hash__(&self) -> usize {
        (usize::from(self.promotion().or(self.dropped()).unwrap_or(0)) * 64 + self.origin()) * 64 + self.to_square()
    }

    /// python-chess's move with the same text is equal too, so that an engine's answer can be compared with a game's.
    fn __eq__(&self, other: Arg<Uci>) -> bool {
        self.uci == other.0
    }

    fn __bool__(&self) -> bool {
        !self.uci.is_null()
    }

    fn __str__(&self) -> &Py<PyString> {
        &self.text
    }

    fn __repr__(&self) -> String {
        format!("Move.from_uci('{}')", self.uci)
    }
}

/// Also a move of python-chess, as its engines give them: anything with `uci` and `to_square`.
impl FromPyObject<'_, '_> for Arg<Uci> {
    type Error = PyErr;

    #[inline]
    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        object.cast_exact::<Move>().map_or_else(|_| Arg::of_foreign_move(object), |ours| Ok(Arg(ours.get().uci)))
    }
}

impl Arg<Uci> {
    #[cold]
    fn of_foreign_move(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let Ok(method) = object.getattr("to_square").and_then(|_| object.getattr("uci")) else {
            return Err(PyTypeError::new_err(format!("a Move is needed, not {:?}", &*object)));
        };
        Move::parse(&method.call0()?.extract::<String>()?).map(Arg)
    }
}
