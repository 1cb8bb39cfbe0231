//! Names such as `/dev/stderr` and `/dev/fd/3`, which stand for a file that someone holds open.

use std::fs::{self, File};
use std::io;
use std::path::{self, Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The entry in a folder of descriptors that this path leads to, if any.
pub fn find(path: &Path) -> Option<PathBuf> {
    let mut path = path::absolute(path).ok()?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent()?.canonicalize().ok()?;
        if folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd") {
            return Some(folder.join(path.file_name()?));
        }
        path = folder.join(fs::read_link(&path).ok()?);
    }
    None
}

/// Opens what [`find`] gave, to write after what the file holds.
pub fn open(descriptor: &Path) -> io::Result<File> {
    // Opened anew, these two would have a position of their own, and messages would overwrite the data.
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;

        let is = |name: &str| find(Path::new(name)).is_some_and(|standard| standard == descriptor);
        if is("/dev/fd/1") {
            return Ok(io::stdout().as_fd().try_clone_to_owned()?.into());
        } else if is("/dev/fd/2") {
            return Ok(io::stderr().as_fd().try_clone_to_owned()?.into());
        }
    }
    File::options().append(true).open(descriptor)
}
