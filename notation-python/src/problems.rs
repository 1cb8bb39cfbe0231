//! Diagnostics as Python's problems and exceptions.

use std::fmt::Display;
use std::io;

use notation_commands::Error;
use notation_core::{Diagnostic, Mend};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};

pyo3::import_exception!(notation._problems, NotationError);
pyo3::import_exception!(notation._problems, QueryError);

const MODULE: &str = "notation._problems";
static PROBLEM: PyOnceLock<Py<PyType>> = PyOnceLock::new();
static MEND: PyOnceLock<Py<PyType>> = PyOnceLock::new();

/// The keyword for an option that a library's hint names.
pub fn keyword_for(option: &str, value: Option<&str>) -> String {
    let keyword = if option == "max_game_bytes" { "max_game_size" } else { option };
    format!("{keyword}={}", value.map(|value| format!("{value:?}")).unwrap_or_default())
}

/// A `notation.Problem`.
pub fn problem<'py>(py: Python<'py>, diagnostic: &Diagnostic) -> PyResult<Bound<'py, PyAny>> {
    let found = diagnostic.clone().name_options(keyword_for);
    let (severity, code) = (found.severity().to_string(), found.code().as_str());
    let mend = |mend: &Mend| {
        let Mend { line, column, move_number, side, written, replacement, legal_plies, complete, .. } = mend;
        MEND.import(py, MODULE, "Mend")?.call1((
            line,
            column,
            move_number,
            side,
            written,
            replacement,
            legal_plies,
            complete,
        ))
    };
    let mends = PyTuple::new(py, found.mends().iter().map(mend).collect::<PyResult<Vec<_>>>()?)?;
    PROBLEM.import(py, MODULE, "Problem")?.call1((
        found.file(),
        found.game(),
        found.line(),
        found.column(),
        severity,
        code,
        found.message(),
        found.hint(),
        found.players(),
        found.to_string(),
        found.fen(),
        mends,
    ))
}

/// The `OSError` of a failed read or write, and else a `NotationError`.
pub fn to_exception(diagnostic: Diagnostic) -> PyErr {
    if let Some(cause) = diagnostic.io_error() {
        return io::Error::new(cause.kind(), diagnostic.to_string()).into();
    }
    Python::attach(|py| match problem(py, &diagnostic) {
        Ok(problem) => NotationError::new_err((problem.to_string(), problem.unbind())),
        Err(error) => error,
    })
}

/// A mistake in what was asked for.
pub fn mistake(message: impl Display) -> PyErr {
    QueryError::new_err(message.to_string())
}

/// The exception for a command or a reading that could not run.
pub fn command_failure(error: Error) -> PyErr {
    match error.name_options(keyword_for) {
        Error::Refusal(error) => mistake(error),
        Error::Failure(error) => to_exception(error),
    }
}
