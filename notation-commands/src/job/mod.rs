//! Turns a command's input options into a scan.

mod sources;
mod tables;

use std::mem;
use std::path::PathBuf;

use notation_table::{Finding, Observer, QueryBuilder, Scan, Source};

pub(crate) use self::sources::expand;
use self::tables::Tables;
use crate::error::{Error, Result, refusal};
use crate::guard::inputs::{Inputs, Role};
use crate::guard::ledger::Reading;
use crate::options::{Input, Origin};

/// A scan of a command's input, with a record of the files that it reads.
pub struct Job {
    /// Call [`Job::start`] before it reads.
    pub scan: Scan,
    pub(crate) tables: Tables,
    pub(crate) inputs: Inputs,
    /// About subfolders that cannot be read. They wait for an observer.
    findings: Vec<Finding>,
    reading: Reading,
}

impl Job {
    /// Reads no game yet, but fails at once for a wrong query or a missing file. `query` builds on [`Input::query`].
    pub fn new(input: &Input, query: QueryBuilder) -> Result<Job> {
        let (query, mut inputs, mut findings) = (query.build()?, Inputs::default(), Vec::new());
        let (mut sources, mut formats) = (Vec::new(), Vec::new());
        for origin in if input.files.is_empty() { &[Origin::StandardInput] } else { &input.files[..] } {
            sources.extend(sources::find(origin, input.files.is_empty(), &mut inputs, &mut findings)?);
            formats.resize(sources.len(), if let Origin::Stream(_, format) = origin { *format } else { None });
        }
        if sources.is_empty() {
            return Err(refusal("an index holds no games: name the file that it is of"));
        }
        inputs.add(Role::Book, input.openings.as_deref().or(query.found_openings()));
        inputs.add(Role::Repertoire, input.repertoire.as_deref());
        inputs.add(Role::Reference, input.reference.as_deref());
        inputs.add(Role::Aliases, input.aliases.as_deref());
        let (tables, reading) = (Tables::new(input, formats, query.threads()), Reading::of(inputs.paths()));
        let scan = query.scan(sources).map_err(|error| Error::Refusal(error.into()))?;
        Ok(Job { scan, tables, inputs, findings, reading })
    }

    /// For a command that adds nothing to the query.
    pub(crate) fn of(input: &Input) -> Result<Job> {
        Job::new(input, input.query()?)
    }

    /// Gets the scan ready: it turns each table among the sources into games.
    pub fn start(&mut self, mut observer: impl Observer + Copy) -> Result<&mut Scan> {
        self.report_findings(&mut observer);
        self.tables.replace(&mut self.scan, observer)?;
        Ok(&mut self.scan)
    }

    /// While this lives, the guard takes the job's files to be in use.
    pub fn reading(&self) -> Reading {
        self.reading.clone()
    }

    pub(crate) fn report_findings(&mut self, observer: &mut impl Observer) {
        mem::take(&mut self.findings).into_iter().for_each(|finding| observer.finding(finding));
    }

    /// Finds the files that `dedupe` compares with, and keeps outputs off them.
    pub(crate) fn add_master(&mut self, paths: &[PathBuf]) -> Result<Vec<Source>> {
        let mut master = Vec::new();
        for path in paths.iter().flat_map(|path| sources::expand(path)) {
            master.extend(Source::find(&path, |finding| self.findings.push(finding))?);
            self.inputs.add(Role::Master, Some(&*path));
        }
        self.inputs.add(Role::Master, master.iter().filter_map(Source::path));
        self.reading = Reading::of(self.inputs.paths());
        Ok(master)
    }
}

notation_core::debug_fields!(Job { scan });
