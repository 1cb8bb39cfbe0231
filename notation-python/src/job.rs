//! A call's source and keywords, as a scan whose games or rows go to Python.

use std::ffi::OsStr;
use std::path::Path;

use notation_commands::Input;
use notation_core::Diagnostic;
use notation_table::{QueryBuilder, Scan, Source};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::keywords::{Extras, TableOptions, parse};
use crate::problems::command_failure;
use crate::sources::Streams;
use crate::task::{Link, Task};

pub struct Job {
    job: notation_commands::Job,
    streams: Streams,
    reporter: Py<PyAny>,
}

impl Job {
    /// For a call that reads whole games.
    pub fn new(source: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>) -> PyResult<Job> {
        let (input, extras) = parse::<Input>(options)?;
        Job::with(source, input, |query| query, extras)
    }

    /// For a call that makes a table. `are_usual` says that the user did not name its columns.
    pub fn of_table(source: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>, are_usual: bool) -> PyResult<Job> {
        let (TableOptions { table, input }, extras) = parse(options)?;
        Job::with(source, input, |query| table.add_to(query).optional_columns(are_usual), extras)
    }

    fn with(
        source: &Bound<'_, PyAny>,
        mut input: Input,
        add_table: impl FnOnce(QueryBuilder) -> QueryBuilder + Send,
        mut extras: Extras,
    ) -> PyResult<Job> {
        let (py, mut streams) = (source.py(), Streams::new());
        input.alias_table = extras.alias_table.take();
        streams.fill(&mut input, source)?;
        let job = py.detach(|| notation_commands::Job::new(&input, add_table(input.query()?)));
        let job = job.map_err(command_failure)?;
        streams.readings.push(job.reading());
        let reporter =
            extras.reporter(py, job.scan.sources().iter().filter_map(Source::path).map(Path::as_os_str).collect())?;
        Ok(Job { job, streams, reporter })
    }

    pub fn scan(&self) -> &Scan {
        &self.job.scan
    }

    pub fn start<T: Send + 'static>(
        self,
        work: impl FnOnce(Scan, &Link<T>) -> Result<(), Diagnostic> + Send + 'static,
    ) -> Task<T> {
        let Job { mut job, streams, reporter } = self;
        let work = move |link: &Link<T>| {
            job.start(link)?;
            Ok(work(job.scan, link)?)
        };
        Task::new(work, streams, reporter)
    }
}

impl Extras {
    /// The `Reporter` (`python/notation/_reporter.py`) of a call that reads these files.
    pub fn reporter(&self, py: Python<'_>, paths: Vec<&OsStr>) -> PyResult<Py<PyAny>> {
        let reporter = py.import("notation._reporter")?.getattr("Reporter")?;
        Ok(reporter.call1((&self.errors, self.progress, paths))?.unbind())
    }
}
