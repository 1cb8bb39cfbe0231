//! Keeps an output from destroying a file that the command reads.

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use notation_table::{Rewrite, Scan, Source};
use same_file::Handle;

use super::open::Job;
use crate::input::Input;
use crate::output::{Destination, Output};
use crate::text::shown;

/// By canonical path.
pub struct ReadFiles {
    named: HashSet<PathBuf>,
    /// With those that were found in a folder. Thousands take a while to resolve, and few commands need them.
    all: OnceCell<HashSet<PathBuf>>,
    unresolved: Vec<PathBuf>,
    book: Option<PathBuf>,
    repertoire: Option<PathBuf>,
    reads_stdin: bool,
}

impl ReadFiles {
    pub fn new(input: &Input, scan: &Scan) -> ReadFiles {
        let (sources, book) = (scan.sources(), input.openings.as_deref().or(scan.query().found_openings()));
        ReadFiles {
            named: input.files.iter().filter_map(|path| regular_file(path)).collect(),
            all: OnceCell::new(),
            unresolved: sources.iter().filter_map(Source::path).map(Path::to_owned).collect(),
            book: book.and_then(|path| fs::canonicalize(path).ok()),
            repertoire: input.repertoire.as_ref().and_then(|path| fs::canonicalize(path).ok()),
            reads_stdin: sources.iter().any(|source| source.path().is_none()),
        }
    }

    fn is_source(&self, file: &Path) -> bool {
        self.all.get_or_init(|| self.unresolved.iter().filter_map(|path| regular_file(path)).collect()).contains(file)
    }

    /// Whether it was named as an input, or is what standard input reads.
    fn is_given(&self, file: &Path) -> bool {
        let is_stdin = || Handle::stdin().is_ok_and(|stdin| Handle::from_path(file).is_ok_and(|file| file == stdin));
        self.named.contains(file) || self.reads_stdin && is_stdin()
    }
}

fn regular_file(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(path).ok().filter(|path| path.is_file())
}

impl Job<'_> {
    /// Whether the output is to take the place of an input.
    pub fn is_replaced_by(&self, destination: &Destination) -> bool {
        destination.file().and_then(regular_file).is_some_and(|file| self.read_files.is_given(&file))
    }

    /// Fails if the command reads this file in any way.
    pub fn refuse_input(&self, path: &Path) -> Result<()> {
        let (Some(file), read) = (regular_file(path), &self.read_files) else { return Ok(()) };
        let reason = if read.is_given(&file) {
            "it is one of the inputs"
        } else if read.is_source(&file) {
            "it is in a folder that is read, so it is one of the inputs"
        } else if read.book.as_ref().is_some_and(|book| file.starts_with(book)) {
            "it is the opening book"
        } else if read.repertoire.as_ref().is_some_and(|repertoire| file.starts_with(repertoire)) {
            "it is the repertoire"
        } else {
            return Ok(());
        };
        bail!("cannot write {}: {reason}", shown(path))
    }

    /// Opens a file for a side product, such as rejected games.
    pub fn create_beside_input(&self, path: &Path) -> Result<Output> {
        if path == Path::new("-") {
            bail!("cannot write to `-`: standard output is for the main result, so name a file");
        }
        self.refuse_input(path)?;
        let output = Output::create(path, self.scan.query().threads())?;
        output.side_effects().iter().for_each(|effect| self.report.warning(effect));
        Ok(output)
    }

    /// Opens the destination of a result that may hold less than the input.
    pub fn open_output(&self, destination: &Destination) -> Result<Output> {
        destination.file().map_or_else(|| Ok(Output::stdout()), |path| self.create_beside_input(path))
    }

    /// The same for PGN.
    pub fn open_pgn(&self, destination: &Destination) -> Result<Output> {
        destination.refuse_table()?;
        self.open_output(destination)
    }

    /// Opens the destination of PGN that may replace an input. End it with [`Job::finish`].
    pub fn open_replacement(&mut self, destination: &Destination, rewrite: Option<&Rewrite>) -> Result<Output> {
        destination.refuse_table()?;
        self.refuse_loss(destination, self.is_sharded.then_some("the other shards"))?;
        match destination.file().filter(|_| self.is_replaced_by(destination)) {
            Some(path) => self.replace(path, rewrite),
            None => self.open_output(destination),
        }
    }

    /// Refuses to replace an input if that would lose something. `loss` says what, if anything.
    pub fn refuse_loss(&self, destination: &Destination, loss: Option<&str>) -> Result<()> {
        let loss = if self.scan.is_incomplete() { Some("the part that could not be read") } else { loss };
        match destination.file().zip(loss).filter(|_| self.is_replaced_by(destination)) {
            Some((path, loss)) => {
                bail!("{} is left as it was, since {loss} would be lost; write to another file", shown(path))
            }
            None => Ok(()),
        }
    }
}
