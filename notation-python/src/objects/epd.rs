//! The operations of a line of EPD as a dict of Python values.

use notation_core::{EnPassant, Epd, Position, San, Uci, Variant};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyString, PyTuple};

use super::arguments::Arg;
use super::moves::Move;
use crate::problems::to_exception;

/// The line has no counters, unless `hmvc` and `fmvn` are among the operations.
pub fn write(position: &Position, en_passant: EnPassant, operations: &[&Bound<'_, PyDict>]) -> PyResult<String> {
    let mut fen = position.to_fen(en_passant);
    let variant = position.variant();
    if matches!(variant, Variant::Standard | Variant::Chess960) && operations.iter().all(|dict| dict.is_empty()) {
        fen.truncate(fen.match_indices(' ').nth(3).map_or(fen.len(), |(end, _)| end));
        return Ok(fen);
    }
    let uncounted = Position::from_variant_fen(&fen, variant)
        .and_then(|(read, _)| read.to_setup().halfmove_clock(0).fullmove_number(1).build());
    let mut epd = Epd::new(&uncounted.map_err(|error| to_exception(error.into()))?);
    for pair in operations.iter().flat_map(|dict| dict.items()) {
        let (opcode, value): (String, Bound<'_, PyAny>) = pair.extract()?;
        epd.set(&opcode, &operands(&value)?).map_err(to_exception)?;
    }
    Ok(epd.to_string())
}

fn operands(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let word = |value: Bound<'_, PyAny>| match value.extract::<Arg<Uci>>() {
        Ok(Arg(uci)) => Ok(uci.to_string()),
        Err(_) => value.str()?.extract::<String>(),
    };
    if value.is_none() {
        Ok(String::new())
    } else if value.is_instance_of::<PyList>() || value.is_instance_of::<PyTuple>() {
        Ok(value.try_iter()?.map(|item| word(item?)).collect::<PyResult<Vec<_>>>()?.join(" "))
    } else {
        word(value.clone())
    }
}

pub fn read<'py>(py: Python<'py>, line: &str) -> PyResult<(Position, Bound<'py, PyDict>)> {
    let (epd, dict) = (line.parse::<Epd>().map_err(to_exception)?, PyDict::new(py));
    for (opcode, text) in epd.operations() {
        let value = match opcode {
            "am" | "bm" | "pv" => moves(py, &epd, opcode)?.into_bound_py_any(py)?,
            "pm" | "sm" => moves(py, &epd, opcode)?.into_iter().next().into_bound_py_any(py)?,
            _ if epd.is_string(opcode) => PyString::new(py, text).into_any(),
            _ if text.is_empty() => py.None().into_bound(py),
            _ => match (text.parse::<i128>(), text.parse::<f64>()) {
                (Ok(whole), _) => whole.into_bound_py_any(py)?,
                (_, Ok(number)) if number.is_finite() => number.into_bound_py_any(py)?,
                _ => PyString::new(py, text).into_any(),
            },
        };
        dict.set_item(opcode, value)?;
    }
    Ok((epd.position().clone(), dict))
}

fn moves(py: Python<'_>, epd: &Epd, opcode: &str) -> PyResult<Vec<Py<Move>>> {
    let mut position = epd.position().clone();
    let resolve = |san: San| if opcode == "pv" { position.play_san(san) } else { position.resolve_san(san) };
    let moves = epd.moves(opcode).and_then(|sans| sans.into_iter().map(resolve).collect::<Result<Vec<_>, _>>());
    Move::all_of(py, epd.position(), &moves.map_err(|error| to_exception(error.into()))?)
}
