//! The legal and pseudo-legal moves of a board.

use notation_core::{Bitboard, LoosePosition, MoveStyle, Uci};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

use super::Board;
use crate::objects::arguments::Arg;
use crate::objects::moves::Move;

type CoreMove = notation_core::Move;
type Mask = Arg<Bitboard>;
type Moves<'py> = PyResult<Bound<'py, PyIterator>>;

const ALL: Mask = Arg(Bitboard::FULL);

/// The moves are listed at once, so a loop may push and pop them.
#[inline]
fn iterator<'py>(py: Python<'py>, position: &LoosePosition, moves: &[CoreMove]) -> Moves<'py> {
    let mut objects = Vec::with_capacity(moves.len());
    for &listed in moves {
        objects.push(Move::of(py, position.uci(listed))?);
    }
    PyTuple::new(py, objects)?.try_iter()
}

/// The moves in SAN, and those that are only pseudo-legal in UCI.
fn describe(name: &str, position: &LoosePosition, moves: Vec<CoreMove>) -> String {
    let word =
        |uci| position.resolve(uci).and_then(|_| position.write_move(uci, MoveStyle::San)).unwrap_or(uci.to_string());
    let words: Vec<_> = moves.into_iter().map(|listed| word(position.uci(listed))).collect();
    format!("<{name} ({})>", words.join(", "))
}

/// The legal moves of a board as it now stands, to loop over, count and test with `in`.
#[pyclass(module = "notation", frozen)]
pub struct LegalMoveGenerator {
    #[pyo3(get)]
    board: Py<Board>,
}

#[pymethods]
impl LegalMoveGenerator {
    #[new]
    fn new(board: Py<Board>) -> Self {
        Self { board }
    }

    /// The number of legal moves.
    fn count(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.board.try_borrow(py)?.now.count_legal_moves())
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.count(py)
    }

    fn __contains__(&self, py: Python<'_>, candidate: Arg<Uci>) -> PyResult<bool> {
        Ok(self.board.try_borrow(py)?.now.is_legal(candidate.0))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Moves<'py> {
        let now = &self.board.try_borrow(py)?.now;
        iterator(py, now, &now.legal_moves())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let now = &self.board.try_borrow(py)?.now;
        Ok(describe("LegalMoveGenerator", now, now.legal_moves()))
    }
}

/// The moves of a board that would be legal if the king could be left in check.
#[pyclass(module = "notation", frozen)]
pub struct PseudoLegalMoveGenerator {
    #[pyo3(get)]
    board: Py<Board>,
}

#[pymethods]
impl PseudoLegalMoveGenerator {
    #[new]
    fn new(board: Py<Board>) -> Self {
        Self { board }
    }

    /// The number of pseudo-legal moves.
    fn count(&self, py: Python<'_>) -> PyResult<usize> {
        Ok(self.board.try_borrow(py)?.now.pseudo_legal_moves().len())
    }

    fn __len__(&self, py: Python<'_>) -> PyResult<usize> {
        self.count(py)
    }

    fn __contains__(&self, py: Python<'_>, candidate: Arg<Uci>) -> PyResult<bool> {
        Ok(self.board.try_borrow(py)?.is_pseudo_legal(candidate))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> Moves<'py> {
        self.board.try_borrow(py)?.generate_pseudo_legal_moves(py, ALL, ALL)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let now = &self.board.try_borrow(py)?.now;
        Ok(describe("PseudoLegalMoveGenerator", now, now.pseudo_legal_moves()))
    }
}

impl Board {
    /// The moves that pass a test and go from one set of squares to another. Castling goes to its rook's square.
    fn select<'py>(
        &self,
        py: Python<'py>,
        mut moves: Vec<CoreMove>,
        from: Bitboard,
        to: Bitboard,
        test: fn(CoreMove) -> bool,
    ) -> Moves<'py> {
        let mut speller = self.now.clone();
        speller.set_chess960(true);
        moves.retain(|&listed| {
            let uci = speller.uci(listed);
            let is_in = |set: Bitboard, square: Option<_>| square.is_some_and(|square| set.contains(square));
            test(listed) && is_in(from, uci.from().or(uci.to())) && is_in(to, uci.to())
        });
        iterator(py, &self.now, &moves)
    }
}

fn is_capture(listed: CoreMove) -> bool {
    listed.captured().is_some()
}

#[pymethods]
impl Board {
    /// The legal moves, in no particular order.
    #[getter]
    fn legal_moves(slf: Py<Board>) -> LegalMoveGenerator {
        LegalMoveGenerator::new(slf)
    }

    /// The moves that would be legal if the king could be left in check.
    #[getter]
    fn pseudo_legal_moves(slf: Py<Board>) -> PseudoLegalMoveGenerator {
        PseudoLegalMoveGenerator::new(slf)
    }

    /// The legal moves from one set of squares to another.
    #[pyo3(signature = (from_mask = ALL, to_mask = ALL))]
    fn generate_legal_moves<'py>(&self, py: Python<'py>, from_mask: Mask, to_mask: Mask) -> Moves<'py> {
        self.select(py, self.now.legal_moves(), from_mask.0, to_mask.0, |_| true)
    }

    /// The legal captures.
    #[pyo3(signature = (from_mask = ALL, to_mask = ALL))]
    fn generate_legal_captures<'py>(&self, py: Python<'py>, from_mask: Mask, to_mask: Mask) -> Moves<'py> {
        self.select(py, self.now.legal_moves(), from_mask.0, to_mask.0, is_capture)
    }

    /// The legal captures en passant.
    #[pyo3(signature = (from_mask = ALL, to_mask = ALL))]
    fn generate_legal_ep<'py>(&self, py: Python<'py>, from_mask: Mask, to_mask: Mask) -> Moves<'py> {
        self.select(py, self.now.legal_moves(), from_mask.0, to_mask.0, CoreMove::is_en_passant)
    }

    /// The legal ways to castle. `to_mask` selects by the rook's square.
    #[pyo3(signature = (from_mask = ALL, to_mask = ALL))]
    fn generate_castling_moves<'py>(&self, py: Python<'py>, from_mask: Mask, to_mask: Mask) -> Moves<'py> {
        self.select(py, self.now.pseudo_legal_moves(), from_mask.0, to_mask.0, |listed| {
            listed.castling_side().is_some()
        })
    }

    /// The pseudo-legal moves from one set of squares to another.
    #[pyo3(signature = (from_mask = ALL, to_mask = ALL))]
    fn generate_pseudo_legal_moves<'py>(&self, py: Python<'py>, from_mask: Mask, to_mask: Mask) -> Moves<'py> {
        self.select(py, self.now.pseudo_legal_moves(), from_mask.0, to_mask.0, |_| true)
    }

    /// The pseudo-legal captures.
    #[pyo3(signature = (from_mask = ALL, to_mask = ALL))]
    fn generate_pseudo_legal_captures<'py>(&self, py: Python<'py>, from_mask: Mask, to_mask: Mask) -> Moves<'py> {
        self.select(py, self.now.pseudo_legal_moves(), from_mask.0, to_mask.0, is_capture)
    }

    /// The pseudo-legal captures en passant.
    #[pyo3(signature = (from_mask = ALL, to_mask = ALL))]
    fn generate_pseudo_legal_ep<'py>(&self, py: Python<'py>, from_mask: Mask, to_mask: Mask) -> Moves<'py> {
        self.select(py, self.now.pseudo_legal_moves(), from_mask.0, to_mask.0, CoreMove::is_en_passant)
    }
}
