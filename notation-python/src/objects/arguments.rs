//! Squares, colours and kinds of piece as python-chess numbers them, and marks as arguments.

use notation_core::{Arrow, Color, Highlight, MarkColor, Role, Square};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// A value of the core, taken from its usual form in Python.
pub struct Arg<T>(pub T);

pub fn is_white(color: Color) -> bool {
    color == Color::White
}

pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

fn numbered<T>(object: &Bound<'_, PyAny>, rule: &str, find: impl FnOnce(usize) -> Option<T>) -> PyResult<Arg<T>> {
    let wrong = || format!("{rule}, not {object:?}");
    let number: i64 = object.extract().map_err(|_| PyTypeError::new_err(wrong()))?;
    usize::try_from(number).ok().and_then(find).map(Arg).ok_or_else(|| value_error(wrong()))
}

impl FromPyObject<'_, '_> for Arg<Square> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        numbered(&object, "a square is a number from 0 (A1) to 63 (H8)", Square::from_index)
    }
}

impl FromPyObject<'_, '_> for Arg<Role> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let role = |number: usize| Role::ALL.get(number.checked_sub(1)?).copied();
        numbered(&object, "a piece type is a number from 1 (PAWN) to 6 (KING)", role)
    }
}

impl FromPyObject<'_, '_> for Arg<Color> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let color = |number: usize| [Color::Black, Color::White].get(number).copied();
        let from_bool = object.extract::<bool>().ok().and_then(|is_white| color(is_white.into()));
        from_bool.map_or_else(|| numbered(&object, "a colour is True (WHITE) or False (BLACK)", color), |c| Ok(Arg(c)))
    }
}

/// An arrow, or a marked square: Python has it as an arrow from a square to itself.
#[derive(Clone, Copy)]
pub enum Mark {
    Arrow(Arrow),
    Highlight(Highlight),
}

const MARK_COLORS: [(&str, MarkColor); 4] =
    [("green", MarkColor::Green), ("red", MarkColor::Red), ("yellow", MarkColor::Yellow), ("blue", MarkColor::Blue)];

impl Mark {
    pub fn to_tuple(self) -> (usize, usize, &'static str) {
        let (tail, head, color) = match self {
            Mark::Arrow(arrow) => (arrow.from(), arrow.to(), arrow.color()),
            Mark::Highlight(mark) => (mark.square(), mark.square(), mark.color()),
        };
        let named = MARK_COLORS.into_iter().find(|&(_, other)| other == color);
        (tail.index(), head.index(), named.unwrap_or(MARK_COLORS[0]).0)
    }
}

/// From `(tail, head, color)`, `(tail, head)` for green, or an arrow of python-chess, which has those as attributes.
impl FromPyObject<'_, '_> for Mark {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let part = |index: usize, name| object.getattr(name).or_else(|_| object.get_item(index));
        let (Arg::<Square>(tail), Arg::<Square>(head)) = (part(0, "tail")?.extract()?, part(1, "head")?.extract()?);
        let name: String = part(2, "color").map_or(Ok("green".into()), |name| name.extract())?;
        let named = MARK_COLORS.into_iter().find(|&(other, _)| other == name);
        let color =
            named.ok_or_else(|| value_error(format!("an arrow is green, red, yellow or blue, not {name:?}")))?.1;
        Ok(if tail == head {
            Mark::Highlight(Highlight::new(color, head))
        } else {
            Mark::Arrow(Arrow::new(color, tail, head))
        })
    }
}

/// The items of any iterable, where a `Vec` as an argument takes only a sequence.
pub fn items<'py, T>(iterable: &Bound<'py, PyAny>) -> PyResult<Vec<T>>
where
    T: for<'a> FromPyObject<'a, 'py, Error = PyErr>,
{
    iterable.try_iter()?.map(|item| item?.extract()).collect()
}
