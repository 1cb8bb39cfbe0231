//! Reads a source or a text into games.

use std::mem;

use notation_core::{Diagnostic, MainLine, PieceLetters, Record};
use notation_table::{BuiltIn, Event, Finding, Keep, Row};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::arguments::value_error;
use super::tree::{Tree, text_options};
use crate::job::Job;
use crate::problems::problem;
use crate::task::Task;

/// Makes a `Tree` of each record.
#[derive(Clone)]
struct TreeMaker {
    validates: bool,
    has_other_letters: bool,
    line: MainLine,
}

impl TreeMaker {
    fn new(validates: bool, has_other_letters: bool) -> TreeMaker {
        TreeMaker { validates, has_other_letters, line: MainLine::new().replay(true) }
    }

    fn make(&mut self, record: &Record<'_>) -> Result<Tree, Diagnostic> {
        // Read again by itself, a game with no result would end its input, and could seem to be cut off.
        match record.terminator().is_none().then(|| record.to_game()) {
            Some(Ok(game)) => return Ok(game.into()),
            Some(Err(error)) if error.code() == notation_core::Code::CutGame => return Err(error),
            _ => {}
        }
        match (self.has_other_letters, self.validates) {
            // A tree reads its text in English.
            (true, _) => record.to_game().map(Tree::from),
            (false, true) => Tree::validated(record, &mut self.line),
            (false, false) => Ok(Tree::unread(record.text().into())),
        }
    }
}

/// The games of a source, a few hundred at a time, since each crossing of threads costs as much as many games.
#[pyclass(module = "notation._objects")]
pub struct Trees(Task<Vec<Tree>>);

#[pymethods]
impl Trees {
    #[new]
    fn new(source: &Bound<'_, PyAny>, validate: bool, options: &Bound<'_, PyDict>) -> PyResult<Trees> {
        let mut maker = TreeMaker::new(validate, options.get_item("pieces")?.is_some_and(|pieces| !pieces.is_none()));
        Ok(Trees(Job::new(source, options)?.start(move |mut scan, mut link| {
            let mut trees = Vec::new();
            let step = move |row: &mut Row<'_>, _: &mut Vec<u8>| maker.make(row.record());
            let outcome = scan.run(Keep::Nothing, step, |event| {
                // Progress comes with each block of input. An error may raise, and must follow the games before it.
                if matches!(event, Event::Progress(_) | Event::Finding(Finding::Error(_))) && !trees.is_empty() {
                    link.send(mem::take(&mut trees))?;
                }
                match event {
                    Event::Game(_, tree) => trees.push(tree),
                    other => other.report_to(&mut link)?,
                }
                Ok(())
            });
            link.send(trees).and(outcome)
        })))
    }

    fn next_batch(&mut self, py: Python<'_>) -> PyResult<Option<Vec<Tree>>> {
        self.0.next(py)
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        self.0.close(py)
    }

    #[getter]
    fn problems<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.0.reporter().bind(py).getattr("problems")
    }
}

/// For each game of a text, a `Tree` or the `Problem` that breaks it. It starts no thread.
#[pyfunction]
pub fn read_text(py: Python<'_>, text: &str, validate: bool, pieces: Option<&str>) -> PyResult<Vec<Py<PyAny>>> {
    let pieces: Option<PieceLetters> = pieces.map(str::parse).transpose().map_err(value_error)?;
    let mut reader = text_options().pieces(pieces.unwrap_or(PieceLetters::English)).from_reader(text.as_bytes());
    let (mut maker, mut found) = (TreeMaker::new(validate, pieces.is_some()), Vec::new());
    while let Some(record) = reader.next_record() {
        found.push(match record.and_then(|record| maker.make(&record)) {
            Ok(tree) => tree.into_py_any(py)?,
            Err(error) => problem(py, &error)?.unbind(),
        });
    }
    Ok(found)
}

/// Whether a column needs a game's moves, and so may find the game broken.
#[pyfunction]
pub fn reads_moves(column: &str) -> bool {
    BuiltIn::find(column).is_some_and(|column| column.work() != "tags")
}
