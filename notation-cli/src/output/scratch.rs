//! A temporary file that other code can open by its path.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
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

    pub fn path(&self) -> &Path {
        self.file.path()
    }
}
