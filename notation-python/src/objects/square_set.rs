//! `SquareSet`: a bitboard that acts as a set of squares.

use notation_core::{Bitboard, Square};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyInt, PyIterator, PyTuple};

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
            // `~mask` is a negative number in Python.
            Bitboard::from_bits(object.extract().or_else(|_| object.bitand(u64::MAX)?.extract())?)
        } else if let Some(mask) = object.getattr_opt("mask")?.and_then(|mask| mask.extract().ok()) {
            Bitboard::from_bits(mask)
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

    #[setter]
    fn set_mask(&mut self, squares: Arg<Bitboard>) {
        self.0 = squares.0;
    }

    /// The set of one square.
    #[staticmethod]
    fn from_square(square: Arg<Square>) -> SquareSet {
        SquareSet(square.0.into())
    }

    /// The whole rank, file or diagonal through two squares; empty if they share none.
    #[staticmethod]
    fn ray(a: Arg<Square>, b: Arg<Square>) -> SquareSet {
        SquareSet(Bitboard::line_through(a.0, b.0))
    }

    /// The squares strictly between two on one line.
    #[staticmethod]
    fn between(a: Arg<Square>, b: Arg<Square>) -> SquareSet {
        SquareSet(Bitboard::between(a.0, b.0))
    }

    /// A set that changes apart from this one.
    fn copy(&self) -> SquareSet {
        SquareSet(self.0)
    }

    /// The set with rank 1 swapped for rank 8.
    fn mirror(&self) -> SquareSet {
        SquareSet(self.0.flip_vertical())
    }

    /// Every subset as a number, from 0 upwards.
    fn carry_rippler<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("notation._bitboards")?.call_method1("_subsets", (self.mask(),))
    }

    /// Whether the sets share no square.
    fn isdisjoint(&self, other: Arg<Bitboard>) -> bool {
        (self.0 & other.0).is_empty()
    }

    /// Whether every square of this set is in the other.
    fn issubset(&self, other: Arg<Bitboard>) -> bool {
        (self.0 - other.0).is_empty()
    }

    /// Whether every square of the other set is in this one.
    fn issuperset(&self, other: Arg<Bitboard>) -> bool {
        (other.0 - self.0).is_empty()
    }

    /// The squares that are in either set.
    fn union(&self, other: Arg<Bitboard>) -> SquareSet {
        self.__or__(other)
    }

    /// Changes this set to its `union` with each of the others.
    #[pyo3(signature = (*others))]
    fn update(slf: &Bound<'_, Self>, others: Vec<Arg<Bitboard>>) {
        others.into_iter().for_each(|other| SquareSet::__ior__(slf, other));
    }

    fn __ior__(slf: &Bound<'_, Self>, other: Arg<Bitboard>) {
        let mut set = slf.borrow_mut();
        *set = set.__or__(other);
    }

    /// The squares that are in both sets.
    fn intersection(&self, other: Arg<Bitboard>) -> SquareSet {
        self.__and__(other)
    }

    /// Changes this set to its `intersection` with each of the others.
    #[pyo3(signature = (*others))]
    fn intersection_update(slf: &Bound<'_, Self>, others: Vec<Arg<Bitboard>>) {
        others.into_iter().for_each(|other| SquareSet::__iand__(slf, other));
    }

    fn __iand__(slf: &Bound<'_, Self>, other: Arg<Bitboard>) {
        let mut set = slf.borrow_mut();
        *set = set.__and__(other);
    }

    /// The squares that are in this set and not in the other.
    fn difference(&self, other: Arg<Bitboard>) -> SquareSet {
        self.__sub__(other)
    }

    /// Changes this set to its `difference` with each of the others.
    #[pyo3(signature = (*others))]
    fn difference_update(slf: &Bound<'_, Self>, others: Vec<Arg<Bitboard>>) {
        others.into_iter().for_each(|other| SquareSet::__isub__(slf, other));
    }

    fn __isub__(slf: &Bound<'_, Self>, other: Arg<Bitboard>) {
        let mut set = slf.borrow_mut();
        *set = set.__sub__(other);
    }

    /// The squares that are in exactly one of the sets.
    fn symmetric_difference(&self, other: Arg<Bitboard>) -> SquareSet {
        self.__xor__(other)
    }

    /// Changes this set to its `symmetric_difference` with each of the others.
    #[pyo3(signature = (*others))]
    fn symmetric_difference_update(slf: &Bound<'_, Self>, others: Vec<Arg<Bitboard>>) {
        others.into_iter().for_each(|other| SquareSet::__ixor__(slf, other));
    }

    fn __ixor__(slf: &Bound<'_, Self>, other: Arg<Bitboard>) {
        let mut set = slf.borrow_mut();
        *set = set.__xor__(other);
    }

    /// Takes out every square.
    fn clear(&mut self) {
        self.0 = Bitboard::EMPTY;
    }

    /// Takes a square out. It raises `KeyError` if the square is not there.
    fn remove(&mut self, square: Arg<Square>) -> PyResult<()> {
        self.0.contains(square.0).then(|| self.0.remove(square.0)).ok_or_else(|| PyKeyError::new_err(square.0.index()))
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

    fn __reversed__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyTuple::new(py, self.0.iter().rev().map(Square::index))?.try_iter()
    }

    fn __lshift__(&self, shift: u32) -> SquareSet {
        SquareSet(Bitboard::from_bits(self.mask().unbounded_shl(shift)))
    }

    fn __rshift__(&self, shift: u32) -> SquareSet {
        SquareSet(Bitboard::from_bits(self.mask().unbounded_shr(shift)))
    }

    fn __ilshift__(&mut self, shift: u32) {
        *self = self.__lshift__(shift);
    }

    fn __irshift__(&mut self, shift: u32) {
        *self = self.__rshift__(shift);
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

    fn __index__(&self) -> u64 {
        self.mask()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        (py.get_type::<SquareSet>(), (self.mask(),)).into_pyobject(py)
    }

    fn _repr_svg_<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        py.import("notation.svg")?.call_method("board", (), Some(&[("squares", self.mask())].into_py_dict(py)?))
    }

    fn __str__(&self) -> String {
        self.0.to_string().trim_end().into()
    }

    fn __repr__(&self) -> String {
        let names: Vec<_> = self.0.iter().map(|square| square.to_string().to_uppercase()).collect();
        format!("SquareSet([{}])", names.join(", "))
    }
}
