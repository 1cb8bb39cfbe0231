//! The files of an opening book or a repertoire.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::diagnostic::Diagnostic;
use crate::text::printable;

/// The file itself, or in order of their names those of a folder that are wanted.
pub(super) fn files_at(path: &Path, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = files.map_err(|error| unreadable(path, error))?;
    files.retain(|file| is_wanted(file));
    files.sort();
    Ok(files)
}

pub(super) fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}

pub(super) fn unreadable(path: &Path, error: io::Error) -> Diagnostic {
    io::Error::new(error.kind(), format!("cannot read {}: {error}", shown(path))).into()
}
