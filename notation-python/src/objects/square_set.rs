//! `SquareSet`: a bitboard that acts as a set of squares.

use notation_core::{Bitboard, Square};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyIterator, PyTuple};

use super::arguments::{Arg, items};

/// A set of squares. Make it of squares, or of a number whose bit 0 is a1 and bit 63 is h8.
///
/// >>> knights = notation.Board().pieces(notation.KNIGHT, notation.WHITE)
/// >>> len(knights), notation.G1 in knights, list(knights - [notation.G1]), int(knights)
/// (2, True, [1], 66)
#[pyclass(module = "notation")]
pub struct SquareSet(pub Bitboard);

impl FromPyObject<'_, '_> for Arg<Bitboard> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        Ok(Arg(if let Ok(set) = object.cast::<SquareSet>() {
            set.try_borrow()?.0
        } else if object.is_instance_of::<PyInt>() {
            Bitboard::from_bits(object.extract()?)
        } else {
            items::<Arg<Square>>(&object)?.into_iter().map(|square| square.0).collect()
        }))
    }
}

#[pymethods]
impl SquareSet {
    #[new]
    #[pyo3(signature = (squares = Arg(Bitboard::EMPTY)), text_signature = "(squares=0)")]
    fn new(squares: Arg<Bitboard>) -> SquareSet {
        SquareSet(squares.0)
    }

    /// The set as a number.
    #[getter]
    fn mask(&self) -> u64 {
        self.0.bits()
    }

    /// Puts a square in.
    fn add(&mut self, square: Arg<Square>) {
        self.0.insert(square.0);
    }

    /// Takes a square out, if it is there.
    fn discard(&mut self, square: Arg<Square>) {
        self.0.remove(square.0);
    }

    /// Takes out the lowest square, and gives it.
    fn pop(&mut self) -> PyResult<usize> {
        let square = self.0.first().ok_or_else(|| PyKeyError::new_err("the set has no square"))?;
        self.0.remove(square);
        Ok(square.index())
    }

    /// 64 booleans, from a1 to h8.
    fn tolist(&self) -> Vec<bool> {
        Square::all().map(|square| self.0.contains(square)).collect()
    }

    fn __len__(&self) -> usize {
        self.0.len()
    }

    fn __contains__(&self, square: Arg<Square>) -> bool {
        self.0.contains(square.0)
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyTuple::new(py, self.0.iter().map(Square::index))?.try_iter()
    }

    fn __and__(&self, other: Arg<Bitboard>) -> SquareSet {
        SquareSet(self.0 & other.0)
    }

    fn __or__(&self, other: Arg<Bitboard>) -> SquareSet {
        SquareSet(self.0 | other.0)
    }

    fn __xor__(&self, other: Arg<Bitboard>) -> SquareSet {
        SquareSet(self.0 ^ other.0)
    }

    fn __sub__(&self, other: Arg<Bitboard>) -> SquareSet {
        SquareSet(self.0 - other.0)
    }

    fn __rand__(&self, other: Arg<Bitboard>) -> SquareSet {
        self.__and__(other)
    }

    fn __ror__(&self, other: Arg<Bitboard>) -> SquareSet {
        self.__or__(other)
    }

    fn __rxor__(&self, other: Arg<Bitboard>) -> SquareSet {
        self.__xor__(other)
    }

    fn __rsub__(&self, other: Arg<Bitboard>) -> SquareSet {
        SquareSet(other.0 - self.0)
    }

    fn __invert__(&self) -> SquareSet {
        SquareSet(!self.0)
    }

    fn __eq__(&self, other: Arg<Bitboard>) -> bool {
        self.0 == other.0
    }

    fn __int__(&self) -> u64 {
        self.mask()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<SquareSet>(), (self.mask(),)).into_pyobject(py)
    }

    fn __str__(&self) -> String {
        self.0.to_string().trim_end().into()
    }

    fn __repr__(&self) -> String {
        let names: Vec<_> = self.0.iter().map(|square| square.to_string().to_uppercase()).collect();
        format!("SquareSet([{}])", names.join(", "))
    }
}
