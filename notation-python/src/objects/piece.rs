//! `Piece`, of which there are twelve objects.

use notation_core::{Color, Role};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

use super::arguments::{Arg, is_white, value_error};

static PIECES: [[PyOnceLock<Py<Piece>>; 6]; 2] = [const { [const { PyOnceLock::new() }; 6] }; 2];

/// A piece type and a colour. It prints as its letter in a FEN.
///
/// >>> notation.Board().piece_at(notation.G8) == notation.Piece(notation.KNIGHT, notation.BLACK)
/// True
#[pyclass(module = "notation", frozen)]
pub struct Piece(pub notation_core::Piece);

impl Piece {
    pub fn of(py: Python<'_>, piece: notation_core::Piece) -> PyResult<Py<Piece>> {
        let slot = &PIECES[piece.color() as usize][piece.role() as usize - 1];
        Ok(slot.get_or_try_init(py, || Py::new(py, Piece(piece)))?.clone_ref(py))
    }
}

/// Also a piece of python-chess: anything with `piece_type` and `color`.
impl FromPyObject<'_, '_> for Arg<notation_core::Piece> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(ours) = object.cast_exact::<Piece>() {
            return Ok(Arg(ours.get().0));
        }
        let (Ok(color), Ok(role)) = (object.getattr("color"), object.getattr("piece_type")) else {
            return Err(PyTypeError::new_err(format!("a Piece is needed, not {:?}", &*object)));
        };
        Ok(Arg(notation_core::Piece::new(color.extract::<Arg<Color>>()?.0, role.extract::<Arg<Role>>()?.0)))
    }
}

#[pymethods]
impl Piece {
    #[new]
    fn new(py: Python<'_>, piece_type: Arg<Role>, color: Arg<Color>) -> PyResult<Py<Piece>> {
        Piece::of(py, notation_core::Piece::new(color.0, piece_type.0))
    }

    /// The piece with this letter: `PNBRQK` for White, `pnbrqk` for Black.
    #[staticmethod]
    fn from_symbol(py: Python<'_>, symbol: &str) -> PyResult<Py<Piece>> {
        let mut all = Color::ALL.into_iter().flat_map(|c| Role::ALL.map(|role| notation_core::Piece::new(c, role)));
        let wrong = || value_error(format!("a piece is one of the letters PNBRQKpnbrqk, not {symbol:?}"));
        Piece::of(py, all.find(|piece| piece.to_string() == symbol).ok_or_else(wrong)?)
    }

    /// From 1 (`PAWN`) to 6 (`KING`).
    #[getter]
    fn piece_type(&self) -> u8 {
        self.0.role() as u8
    }

    /// True (`WHITE`) or False (`BLACK`).
    #[getter]
    fn color(&self) -> bool {
        is_white(self.0.color())
    }

    /// The letter, a capital for White.
    fn symbol(&self) -> String {
        self.0.to_string()
    }

    /// The figurine, hollow for White.
    #[pyo3(signature = (*, invert_color = false))]
    pub fn unicode_symbol(&self, invert_color: bool) -> char {
        let figurines = [['♙', '♘', '♗', '♖', '♕', '♔'], ['♟', '♞', '♝', '♜', '♛', '♚']];
        figurines[self.0.color() as usize ^ usize::from(invert_color)][self.0.role() as usize - 1]
    }

    fn __eq__(&self, other: Arg<notation_core::Piece>) -> bool {
        self.0 == other.0
    }

    /// From 0 for a white pawn to 11 for a black king, which scripts use as an index.
    fn __hash__(&self) -> usize {
        6 * self.0.color() as usize + self.0.role() as usize - 1
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<Piece>(), (self.piece_type(), self.color())).into_pyobject(py)
    }

    fn __str__(&self) -> String {
        self.symbol()
    }

    fn __repr__(&self) -> String {
        format!("Piece.from_symbol('{}')", self.0)
    }
}
