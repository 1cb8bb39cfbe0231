//! A temporary file that other code can open by its path.

use std::fs::File;
use std::io;

use anyhow::{Context, Result};
use notation_table::Source;
use tempfile::NamedTempFile;

use super::interrupt::{Cleanup, remove_on_interrupt};

/// Removed when it is dropped, or by a signal.
pub struct ScratchFile {
    file: NamedTempFile,
    _cleanup: Cleanup,
}

impl ScratchFile {
    pub fn new() -> Result<ScratchFile> {
        let made = remove_on_interrupt(|| NamedTempFile::with_prefix("notation-"));
        let (file, _cleanup) = made.context("cannot make a temporary file")?;
        Ok(ScratchFile { file, _cleanup })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    /// Makes it the content of `source`, which keeps its name.
    pub fn stand_in_for(&self, source: &mut Source) -> Result<()> {
        *source = Source::file(self.file.path())?.named(source.name());
        Ok(())
    }

    /// Copies a pipe, so that it can be read twice for as long as the result lives.
    pub fn copy_of(source: &mut Source) -> Result<ScratchFile> {
        let mut copy = ScratchFile::new()?;
        io::copy(&mut source.open()?, copy.file()).context("cannot copy the input to a temporary file")?;
        copy.stand_in_for(source).map(|()| copy)
    }
}
