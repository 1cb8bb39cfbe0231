//! A temporary file that other code can open by its path.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

use super::interrupt::{Cleanup, remove_on_interrupt};

/// Removed when it is dropped, or on Ctrl-C.
pub struct ScratchFile {
    file: NamedTempFile,
    _cleanup: Cleanup,
}

impl ScratchFile {
    pub fn new() -> Result<ScratchFile> {
        let file = NamedTempFile::with_prefix("notation-").context("cannot make a temporary file")?;
        Ok(ScratchFile { _cleanup: remove_on_interrupt(file.path()), file })
    }

    pub fn file(&mut self) -> &mut File {
        self.file.as_file_mut()
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }
}
