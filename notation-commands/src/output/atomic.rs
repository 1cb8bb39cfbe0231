//! A file that is written under another name and renamed when it is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use notation_table::ParallelWriter;
use tempfile::NamedTempFile;

use super::temporary::Listing;

pub struct AtomicFile {
    /// First, so that its threads have ended when the file is removed.
    pub writer: ParallelWriter,
    /// Where the file is until [`AtomicFile::rename`].
    pub temporary: NamedTempFile,
    path: PathBuf,
    replaces: bool,
    /// What replacing the old file changes besides its text.
    pub side_effects: Vec<&'static str>,
    _listing: Listing,
}

impl AtomicFile {
    pub fn create(path: &Path, threads: usize) -> io::Result<AtomicFile> {
        // Through a link, it is the target that is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // `make_in` gives the permissions of any new file, where `tempfile_in` gives private ones.
        let (temporary, _listing) = Listing::of(|| {
            tempfile::Builder::new().prefix(".notation-").suffix(".tmp").make_in(folder, |path| File::create_new(path))
        })?;
        let mut side_effects = Vec::new();
        if let Some(existing) = &existing {
            // The owner comes first, since a change of owner clears some permissions.
            side_effects = take_over(existing, temporary.as_file());
            temporary.as_file().set_permissions(existing.permissions())?;
        }
        let writer = ParallelWriter::new(temporary.as_file().try_clone()?, threads);
        Ok(AtomicFile { writer, temporary, path, replaces: existing.is_some(), side_effects, _listing })
    }

    /// Puts all that was written in the temporary file.
    pub fn close(&mut self) -> io::Result<()> {
        self.writer.flush()?;
        // A power cut must not leave an empty file in place of somebody's only copy.
        if self.replaces { self.temporary.as_file().sync_all() } else { Ok(()) }
    }

    pub fn rename(self) -> io::Result<()> {
        drop(self.writer);
        self.temporary.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// Gives the new file the old one's owner and group, and says what it cannot take over.
#[cfg(unix)]
fn take_over(old: &fs::Metadata, new: &File) -> Vec<&'static str> {
    use std::os::unix::fs::{MetadataExt, fchown};

    // One at a time: a user may be allowed to set the group but not the owner.
    let _ = (fchown(new, None, Some(old.gid())), fchown(new, Some(old.uid()), None));
    let is_kept = new.metadata().is_ok_and(|new| (new.uid(), new.gid()) == (old.uid(), old.gid()));
    let owner = (!is_kept).then_some("its owner or group cannot be kept");
    owner.into_iter().chain((old.nlink() > 1).then_some("its other hard links keep the old text")).collect()
}

#[cfg(not(unix))]
fn take_over(_: &fs::Metadata, _: &File) -> Vec<&'static str> {
    Vec::new()
}
