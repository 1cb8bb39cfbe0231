//! Runs a command of `notation-commands`, with Python as its host.

use std::cell::RefCell;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use notation_commands::{AnalysisProgress, Error, Host, ReportDestination, ReportFormat};
use notation_core::Diagnostic;
use notation_table::{Finding, Observer, ScanProgress};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::keywords::{Extras, parse, parse_command};
use crate::problems::{command_failure, keyword_for, mistake, problem};
use crate::sources::Streams;
use crate::task::{Link, Task};

/// Each crossing of threads costs as much as many findings.
const CHECKED_AT_ONCE: usize = 256;

enum Item {
    /// Bytes for the file object that is the output.
    Chunk(Vec<u8>),
    Checked(Vec<Diagnostic>),
    Done(notation_commands::Report),
}

/// A command that is under way.
#[pyclass(module = "notation._native")]
pub struct Command(Task<Item>);

#[pymethods]
impl Command {
    /// With a `file`, the output is a file object, which Python writes to. It is its path, or empty.
    #[new]
    fn new(
        name: &str,
        source: Option<&Bound<'_, PyAny>>,
        arguments: Vec<OsString>,
        options: &Bound<'_, PyDict>,
        file: Option<PathBuf>,
    ) -> PyResult<Command> {
        let ((mut command, mut extras), mut streams) = (parse_command(name, arguments, options)?, Streams::new());
        if let Some(input) = command.input_mut() {
            input.alias_table = extras.alias_table.take();
            source.map(|source| streams.fill(input, source)).transpose()?;
        }
        Command::start(options.py(), streams, &extras, file, |host| command.run(host).map(Some))
    }

    #[getter]
    fn reporter(&self) -> &Py<PyAny> {
        self.0.reporter()
    }

    /// Bytes for the file object, a list of what `check` found, or at last the report.
    fn next_item(&mut self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let to_python = |item| match item {
            Item::Chunk(bytes) => PyBytes::new(py, &bytes).into_py_any(py),
            Item::Checked(found) => {
                found.iter().map(|found| problem(py, found)).collect::<PyResult<Vec<_>>>()?.into_py_any(py)
            }
            Item::Done(report) => Figures(Arc::new(report)).into_py_any(py),
        };
        self.0.next(py)?.map(to_python).transpose()
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        self.0.close(py)
    }
}

impl Command {
    fn start(
        py: Python<'_>,
        streams: Streams,
        extras: &Extras,
        file: Option<PathBuf>,
        work: impl FnOnce(&dyn Host) -> Result<Option<notation_commands::Report>, Error> + Send + 'static,
    ) -> PyResult<Command> {
        let work = move |link: &Link<Item>| {
            let host = Caller { link, file, checked: RefCell::default() };
            let report = work(&host)?;
            let checked = Some(host.checked.take()).filter(|checked| !checked.is_empty());
            checked.map(|checked| link.send(Item::Checked(checked))).transpose()?;
            report.into_iter().for_each(|report| link.send_last(Item::Done(report)));
            Ok(())
        };
        Ok(Command(Task::new(work, streams, extras.reporter(py, Vec::new())?)))
    }
}

/// A command's report.
#[pyclass(module = "notation._native", frozen)]
pub struct Figures(Arc<notation_commands::Report>);

#[pymethods]
impl Figures {
    fn render(&self, py: Python<'_>, to: &str) -> PyResult<Vec<u8>> {
        let (format, mut bytes) =
            (ReportFormat::from_name(to).ok_or_else(|| mistake("there is no such format"))?, Vec::new());
        py.detach(|| self.0.write(format, &mut bytes)).map_err(command_failure).map(|()| bytes)
    }

    /// The names of the table's columns and its rows, as JSON.
    fn table(&self, py: Python<'_>) -> PyResult<String> {
        let table = py.detach(|| self.0.table());
        serde_json::to_string(&(table.columns(), table.rows())).map_err(mistake)
    }

    fn save(&self, options: &Bound<'_, PyDict>, file: Option<PathBuf>) -> PyResult<Command> {
        let ((to, extras), report) = (parse::<ReportDestination>(options)?, self.0.clone());
        Command::start(options.py(), Streams::new(), &extras, file, move |host| report.save(&to, host).map(|()| None))
    }
}

struct Caller<'a> {
    link: &'a Link<Item>,
    file: Option<PathBuf>,
    checked: RefCell<Vec<Diagnostic>>,
}

impl Host for Caller<'_> {
    fn finding(&self, finding: Finding) {
        Observer::finding(&mut &*self.link, finding);
    }

    fn progress(&self, progress: ScanProgress) -> io::Result<()> {
        Observer::progress(&mut &*self.link, progress)
    }

    fn keeps_findings(&self) -> bool {
        true
    }

    fn analysing(&self, progress: AnalysisProgress) -> io::Result<()> {
        self.link.analysing(progress)
    }

    fn checked(&self, found: &Diagnostic) {
        self.checked.borrow_mut().push(found.clone());
        if self.checked.borrow().len() >= CHECKED_AT_ONCE {
            // If the caller has left, the next progress stops the command.
            let _ = self.link.send(Item::Checked(self.checked.take()));
        }
    }

    fn confirm(&self) -> io::Result<()> {
        self.link.wait_for_caller()
    }

    fn standard_output(&self) -> Option<Box<dyn Write + '_>> {
        self.file.is_some().then(|| Box::new(Chunks(self.link)) as Box<dyn Write>)
    }

    fn standard_output_path(&self) -> Option<PathBuf> {
        self.file.clone().filter(|path| path.is_file())
    }

    fn spell_option(&self, option: &str, value: Option<&str>) -> String {
        keyword_for(option, value)
    }
}

struct Chunks<'a>(&'a Link<Item>);

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(Item::Chunk(bytes.into())).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
