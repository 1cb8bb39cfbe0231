//! `board.legal_moves`

use notation_core::Uci;
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use super::arguments::Arg;
use super::board::Board;
use super::moves::Move;

/// The legal moves of a board as it now stands, to loop over, count and test with `in`.
#[pyclass(module = "notation", frozen)]
pub struct LegalMoveGenerator(pub Py<Board>);

#[pymethods]
impl LegalMoveGenerator {
    /// The number of legal moves.
    fn count(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.0.try_borrow(py)?.0.position()?.count_legal_moves())
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.count(py)
    }

    fn __contains__(&self, py: Python<'_>, candidate: Arg<Uci>) -> PyResult<bool> {
        self.0.try_borrow(py)?.is_legal(candidate)
    }

    /// The moves are listed at once, so a loop may push and pop them.
    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let board = self.0.try_borrow(py)?;
        let position = board.0.position()?;
        PyTuple::new(py, Move::all_of(py, position, &position.legal_moves())?)?.try_iter()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let board = self.0.try_borrow(py)?;
        let Ok(position) = board.0.position() else { return Ok("<LegalMoveGenerator of no position>".into()) };
        let sans = position.legal_moves().into_iter().filter_map(|legal| Some(position.san(legal).ok()?.to_string()));
        Ok(format!("<LegalMoveGenerator ({})>", sans.collect::<Vec<_>>().join(", ")))
    }
}
