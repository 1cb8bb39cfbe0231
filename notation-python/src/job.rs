//! A call's source and keywords, as a scan that is ready to start.

use std::path::Path;

use notation_core::Diagnostic;
use notation_table::{Finding, Observer, Query, QueryBuilder, Scan, Source};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::import::Import;
use crate::options::Keywords;
use crate::problems::{keyword_for, mistake, refusal};
use crate::sources::{Inputs, Streams};
use crate::task::{Link, Task};

pub struct Job {
    scan: Scan,
    import: Import,
    streams: Streams,
    findings: Vec<Finding>,
    reporter: Py<PyAny>,
}

impl Job {
    /// For a call that takes the keywords of `Options`.
    pub fn new(source: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>) -> PyResult<Job> {
        Job::with_query(source, Keywords::new(options), Query::builder())
    }

    /// For a call that has keywords of its own, and has asked for those already.
    pub fn with_query(source: &Bound<'_, PyAny>, mut keywords: Keywords<'_>, query: QueryBuilder) -> PyResult<Job> {
        let query = keywords.selecting(query)?;
        let query = keywords.reading(query)?;
        let mut import = Import::new(&mut keywords)?;
        let (errors, progress) = (keywords.get::<String>("errors")?, keywords.flag("progress")?);
        let has_encoding = keywords.get::<String>("encoding")?.is_some();
        keywords.refuse_unknown()?;

        let query = query.build().map_err(|error| mistake(error.name_options(keyword_for)))?;
        let Inputs { sources, streams, findings } = Inputs::new(source, has_encoding)?;
        let (sources, formats): (Vec<_>, _) = sources.into_iter().unzip();
        import.formats = formats;
        let paths: Vec<_> = sources.iter().filter_map(Source::path).map(Path::as_os_str).collect();
        let reporter = source.py().import("notation._reporter")?.getattr("Reporter")?;
        let reporter = reporter.call1((errors, progress, paths))?.unbind();
        Ok(Job { scan: query.scan(sources).map_err(refusal)?, import, streams, findings, reporter })
    }

    pub fn query(&self) -> &Query {
        self.scan.query()
    }

    pub fn scan(&self) -> &Scan {
        &self.scan
    }

    pub fn start<T: Send + 'static>(
        self,
        work: impl FnOnce(Scan, &Link<T>) -> Result<(), Diagnostic> + Send + 'static,
    ) -> Task<T> {
        let Job { mut scan, import, streams, findings, reporter } = self;
        let work = move |mut link: &Link<T>| {
            findings.into_iter().for_each(|finding| link.finding(finding));
            let _copies = import.replace_tables(&mut scan, link)?;
            work(scan, link)
        };
        Task::new(work, streams, reporter)
    }
}
