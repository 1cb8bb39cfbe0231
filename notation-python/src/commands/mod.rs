//! The commands for whole collections of games. Each is one call on a `Scan`, with its flags as keywords.

mod copies;
mod figures;
mod output;

use std::path::PathBuf;

use notation_core::Diagnostic;
use notation_table::{Query, Scan};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use self::figures::Figures;
use crate::job::Job;
use crate::options::Keywords;
use crate::problems::mistake;
use crate::task::{Link, Task};

/// What a command hands to Python, which owns the files.
pub enum Item {
    /// Bytes for the output with this number.
    Chunk(usize, Vec<u8>),
    /// The files of `split`, before their bytes.
    FileNames(Vec<String>),
    Done(Figures),
}

type Work = Box<dyn FnOnce(Scan, &Link<Item>) -> Result<Figures, Diagnostic> + Send>;

/// A command's keywords, and the files that they name as further inputs.
pub struct Arguments<'py> {
    keywords: Keywords<'py>,
    given: Bound<'py, PyDict>,
    /// The name of each output that is asked for: `Some(None)` for a file object.
    outputs: Vec<Option<Option<PathBuf>>>,
    inputs: Vec<PathBuf>,
}

#[pyclass(module = "notation._objects")]
pub struct Command {
    task: Task<Item>,
    /// The files that are read.
    #[pyo3(get)]
    paths: Vec<PathBuf>,
}

#[pymethods]
impl Command {
    #[new]
    fn new(
        name: &str,
        source: &Bound<'_, PyAny>,
        options: &Bound<'_, PyDict>,
        outputs: Vec<(bool, Option<PathBuf>)>,
    ) -> PyResult<Command> {
        let outputs = outputs.into_iter().map(|(is_wanted, path)| is_wanted.then_some(path)).collect();
        let mut arguments =
            Arguments { keywords: Keywords::new(options), given: options.clone(), outputs, inputs: Vec::new() };
        let work = match name {
            "aliases" => Ok(figures::aliases()),
            "dedupe" => copies::dedupe(&mut arguments),
            "fmt" => copies::fmt(&mut arguments),
            "merge" => copies::merge(&mut arguments),
            "sort" => copies::sort(&mut arguments),
            "split" => copies::split(&mut arguments),
            "standings" => figures::standings(&mut arguments),
            "stats" => figures::stats(&mut arguments),
            "tree" => figures::tree(&mut arguments),
            "unmerge" => copies::unmerge(&arguments),
            _ => Err(mistake(format_args!("there is no command {name:?}"))),
        }?;
        let (job, mut paths) = (Job::with_query(source, arguments.keywords, Query::builder())?, arguments.inputs);
        paths.extend(job.scan().sources().iter().filter_map(|source| source.path().map(PathBuf::from)));
        Ok(Command { task: job.start(|scan, link| link.send(Item::Done(work(scan, link)?))), paths })
    }

    #[getter]
    fn reporter(&self) -> &Py<PyAny> {
        self.task.reporter()
    }

    fn next_item(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let to_python = |item| match item {
            Item::Chunk(output, bytes) => (output, PyBytes::new(py, &bytes)).into_py_any(py),
            Item::FileNames(names) => names.into_py_any(py),
            Item::Done(figures) => figures::Rendering(figures).into_py_any(py),
        };
        self.task.next(py)?.map(to_python).transpose()
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        self.task.close(py)
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Command>()?;
    module.add_class::<figures::Rendering>()
}
