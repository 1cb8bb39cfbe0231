//! Turns a command's arguments into a scan.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use notation_table::{QueryBuilder, Scan, Source};

use super::outputs::ReadFiles;
use super::replace::Replacement;
use crate::input::Input;
use crate::report::{Report, flag_for};

/// What a command reads.
pub struct Job<'a> {
    pub scan: Scan,
    pub(super) report: &'a Report,
    pub(super) read_files: ReadFiles,
    pub(super) is_sharded: bool,
    /// Only while an input is being replaced.
    pub(super) replacement: Option<Replacement>,
}

impl<'a> Job<'a> {
    pub fn new(input: &Input, report: &'a Report) -> Result<Job<'a>> {
        Job::with_query(input, input.query()?, report)
    }

    /// For a command that adds to [`Input::query`].
    pub fn with_query(input: &Input, query: QueryBuilder, report: &'a Report) -> Result<Job<'a>> {
        let query = query.build().map_err(|error| {
            let place = if error.condition().is_some() { "in --where: " } else { "" };
            anyhow!("{place}{}", error.name_options(flag_for))
        })?;
        let scan = query.scan(sources(&input.files, report)?)?;
        let read_files = ReadFiles::new(input, &scan);
        Ok(Job { scan, report, read_files, is_sharded: input.shard.is_some(), replacement: None })
    }
}

/// Fails at once for a path that is missing, before any work is done on the others.
fn sources(paths: &[PathBuf], report: &Report) -> Result<Vec<Source>> {
    let stdin = || vec![Source::reader("<stdin>", io::stdin())];
    if paths.is_empty() {
        if io::stdin().is_terminal() {
            bail!("no input: name a file or a folder, or pipe games in");
        }
        return Ok(stdin());
    }
    let lists = paths.iter().map(|path| if path == Path::new("-") { Ok(stdin()) } else { Source::find(path, report) });
    Ok(lists.collect::<Result<Vec<_>, _>>()?.concat())
}
