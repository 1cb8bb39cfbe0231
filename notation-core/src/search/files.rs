//! The files of an opening book or a repertoire.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::diagnostic::Diagnostic;
use crate::text::printable;

/// The file itself, or in order of their names those of a folder that have one of these extensions.
pub(super) fn files_at(path: &Path, extensions: &[&str]) -> Result<Vec<PathBuf>, Diagnostic> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let files = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = files.map_err(|error| unreadable(path, error))?;
    files.retain(|file| {
        let name = file.to_string_lossy().to_ascii_lowercase();
        extensions.iter().any(|extension| name.strip_suffix(extension).is_some_and(|stem| stem.ends_with('.')))
    });
    files.sort();
    Ok(files)
}

pub(super) fn shown(path: &Path) -> String {
    printable(&path.display().to_string())
}

pub(super) fn unreadable(path: &Path, error: io::Error) -> Diagnostic {
    io::Error::new(error.kind(), format!("cannot read {}: {error}", shown(path))).into()
}
