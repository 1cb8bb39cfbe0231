//! The files that the arguments stand for.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::{DirEntry, WalkDir};

use crate::output::{ScratchFile, format_extension};
use crate::report::Report;
use crate::text::shown;

const STDIN_NAME: &str = "<stdin>";

/// One file, or standard input.
#[derive(Clone)]
pub struct Source {
    path: Option<PathBuf>,
    name: String,
    size: Option<u64>,
}

impl Source {
    /// Fails at once for a path that is missing, before any work is done on the others.
    pub fn list(paths: &[PathBuf], report: &Report) -> Result<Vec<Source>> {
        let stdin = || Source { path: None, name: STDIN_NAME.into(), size: None };
        if paths.is_empty() {
            if io::stdin().is_terminal() {
                bail!("no input: name a file or a folder, or pipe games in");
            }
            return Ok(vec![stdin()]);
        }
        let mut sources = Vec::new();
        for path in paths {
            if path == Path::new("-") {
                sources.push(stdin());
            } else if path.is_dir() {
                sources.extend(pgn_files_under(path, report)?);
            } else {
                sources.push(Source::file(path.clone())?);
            }
        }
        Ok(sources)
    }

    fn file(path: PathBuf) -> Result<Source> {
        let metadata = fs::metadata(&path).with_context(|| format!("cannot read {}", shown(&path)))?;
        let size = metadata.is_file().then_some(metadata.len());
        Ok(Source { name: path.to_string_lossy().into_owned(), path: Some(path), size })
    }

    /// The same source, read from a copy.
    pub fn copied_to(&self, copy: &Path) -> Result<Source> {
        Ok(Source { name: self.name.clone(), ..Source::file(copy.to_owned())? })
    }

    /// A copy of a pipe's bytes, for a command that reads them twice. It lasts as long as the guard.
    pub fn spool(&self) -> Result<(Source, ScratchFile)> {
        let mut copy = ScratchFile::new()?;
        io::copy(&mut self.open()?, copy.file()).context("cannot copy the input to a temporary file")?;
        Ok((self.copied_to(copy.path())?, copy))
    }

    /// The name as it was typed, which is not yet safe to show.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The size in bytes. A pipe has none, and can be read only once.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The raw bytes.
    pub fn open(&self) -> Result<Box<dyn Read + Send>> {
        let Some(path) = &self.path else { return Ok(Box::new(io::stdin())) };
        Ok(Box::new(File::open(path).with_context(|| format!("cannot read {}", shown(path)))?))
    }
}

/// In order of name, leaving out what is hidden. A subfolder that cannot be read is reported, and costs no other.
fn pgn_files_under(folder: &Path, report: &Report) -> Result<Vec<Source>> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let mut sources = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(fault) => {
                let cause = fault.io_error().map_or_else(|| fault.to_string(), ToString::to_string);
                let message = format!("cannot read {}: {cause}", shown(fault.path().unwrap_or(folder)));
                if fault.depth() == 0 {
                    bail!(message);
                }
                report.error(message);
                continue;
            }
        };
        // A file whose kind cannot be told is reported, not passed over.
        let is_other_kind =
            fs::metadata(&path).map_or_else(|fault| fault.kind() == io::ErrorKind::NotFound, |found| !found.is_file());
        if matches!(format_extension(&path).as_deref(), Some("pgn" | "zip")) && !is_other_kind {
            Source::file(path).map_or_else(|fault| report.error(format_args!("{fault:#}")), |file| sources.push(file));
        }
    }
    if sources.is_empty() {
        bail!("there are no PGN files under {}", shown(folder));
    }
    Ok(sources)
}
