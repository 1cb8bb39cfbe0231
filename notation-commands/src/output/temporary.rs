//! Temporary files, listed so that they can be removed when a signal ends the process and no destructor runs.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, process};

use notation_table::__private::io_failure;
use notation_table::Source;
use tempfile::NamedTempFile;

use crate::error::Result;

/// Each path, with the process that made it: a child of `fork` must leave its parent's files alone.
fn listed() -> MutexGuard<'static, BTreeMap<PathBuf, u32>> {
    static PATHS: Mutex<BTreeMap<PathBuf, u32>> = Mutex::new(BTreeMap::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes every temporary file of the commands that are running, and then calls `end`. No new one is made meanwhile.
pub fn remove_temporary_files(end: impl FnOnce()) {
    let paths = listed();
    for (path, _) in paths.iter().filter(|&(_, &maker)| maker == process::id()) {
        let _ = fs::remove_file(path);
    }
    end();
}

/// Keeps a path on the list.
pub struct Listing(PathBuf);

impl Listing {
    /// Makes the file and lists it, with no moment between in which a signal could miss it.
    pub fn of(make: impl FnOnce() -> io::Result<NamedTempFile>) -> io::Result<(NamedTempFile, Listing)> {
        let mut paths = listed();
        let file = make()?;
        let path = file.path().to_owned();
        paths.insert(path.clone(), process::id());
        Ok((file, Listing(path)))
    }
}

impl Drop for Listing {
    fn drop(&mut self) {
        listed().remove(&self.0);
    }
}

/// A file in the system's temporary folder, which stands in for a source.
pub struct Scratch {
    file: NamedTempFile,
    _listing: Listing,
}

impl Scratch {
    pub fn new() -> Result<Scratch> {
        let made = Listing::of(|| NamedTempFile::with_prefix("notation-"));
        let (file, _listing) = made.map_err(|cause| io_failure("cannot make a temporary file", &cause))?;
        Ok(Scratch { file, _listing })
    }

    /// Replaces a pipe by a copy, which can be read twice for as long as the result lives.
    pub fn copy_of(source: &mut Source) -> Result<Scratch> {
        let mut copy = Scratch::new()?;
        io::copy(&mut source.open()?, copy.file())
            .map_err(|cause| io_failure("cannot copy the input to a temporary file", &cause))?;
        *source = copy.source_for(source)?;
        Ok(copy)
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// This file under the name of `original`.
    pub fn source_for(&self, original: &Source) -> Result<Source> {
        Ok(Source::file(self.file.path())?.named(original.name()))
    }
}
