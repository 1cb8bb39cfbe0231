//! A file that is written under another name and renamed when it is whole.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Sink;
use super::interrupt::{Cleanup, remove_on_interrupt};

pub struct AtomicFile {
    temporary: NamedTempFile,
    path: PathBuf,
    replaces: bool,
    _cleanup: Cleanup,
}

impl AtomicFile {
    pub fn create(path: &Path) -> io::Result<AtomicFile> {
        // Through a link, it is the target that is replaced.
        let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let permissions = fs::metadata(&path).ok().map(|existing| existing.permissions());
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // `make_in` gives the permissions of any new file, where `tempfile_in` gives private ones.
        let temporary = tempfile::Builder::new()
            .prefix(".notation-")
            .suffix(".tmp")
            .make_in(folder, |path| File::create_new(path))?;
        let _cleanup = remove_on_interrupt(temporary.path());
        let replaces = permissions.is_some();
        if let Some(permissions) = permissions {
            temporary.as_file().set_permissions(permissions)?;
        }
        Ok(AtomicFile { temporary, path, replaces, _cleanup })
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.temporary.as_file().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Sink for AtomicFile {
    fn finish(self: Box<Self>) -> io::Result<()> {
        // A power cut must not leave an empty file in place of somebody's only copy.
        if self.replaces {
            self.temporary.as_file().sync_all()?;
        }
        self.temporary.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}
