//! The files that this process has read and written.
//!
//! A list of games or a data frame does not know which file it came from. So the guard remembers every file that was
//! read, and takes it for somebody's only copy unless this process made it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::{env, mem};

use super::original::{Stamp, stamp};

struct Ledger {
    /// By absolute path. They move to `read` when a file is to be replaced, since resolving links takes time.
    unresolved: BTreeSet<PathBuf>,
    /// Files and folders, by canonical path.
    read: BTreeSet<PathBuf>,
    /// By canonical path, as this process left them.
    made: BTreeMap<PathBuf, Stamp>,
    readings: Vec<Weak<[PathBuf]>>,
}

fn ledger() -> MutexGuard<'static, Ledger> {
    static LEDGER: Mutex<Ledger> = Mutex::new(Ledger {
        unresolved: BTreeSet::new(),
        read: BTreeSet::new(),
        made: BTreeMap::new(),
        readings: Vec::new(),
    });
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Tells the guard that files are read. Until it is dropped, they are guarded even if this process made them.
#[derive(Clone, Debug)]
pub struct Reading {
    _paths: Arc<[PathBuf]>,
}

impl Reading {
    /// Records that these files, or all that is in these folders, are read.
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a Path>) -> Reading {
        let folder = env::current_dir().unwrap_or_default();
        let paths: Arc<[_]> = paths.into_iter().map(|path| folder.join(path)).collect();
        let mut ledger = ledger();
        ledger.unresolved.extend(paths.iter().cloned());
        ledger.readings.retain(|reading| reading.strong_count() > 0);
        ledger.readings.push(Arc::downgrade(&paths));
        Reading { _paths: paths }
    }
}

/// Whether the file is as this process made it.
pub fn is_own(path: &Path) -> bool {
    let (Ok(file), Ok(metadata)) = (path.canonicalize(), path.metadata()) else { return false };
    ledger().made.get(&file) == Some(&stamp(&metadata))
}

/// Whether this process has read the file, and did not make it.
pub fn is_only_copy(path: &Path) -> bool {
    let Some(file) = path.canonicalize().ok().filter(|file| file.is_file() && !is_own(file)) else { return false };
    let mut ledger = ledger();
    let newly_read = mem::take(&mut ledger.unresolved);
    ledger.read.extend(newly_read.iter().filter_map(|path| path.canonicalize().ok()));
    file.ancestors().any(|path| ledger.read.contains(path))
}

/// Whether a loop over the file has not come to its end.
pub fn is_being_read(path: &Path) -> bool {
    let Some(file) = path.canonicalize().ok().filter(|file| file.is_file()) else { return false };
    let readings: Vec<_> = ledger().readings.iter().filter_map(Weak::upgrade).collect();
    readings.iter().flat_map(|paths| paths.iter()).any(|path| path.canonicalize().is_ok_and(|path| path == file))
}

pub fn record_made(path: &Path) {
    if let (Ok(file), Ok(metadata)) = (path.canonicalize(), path.metadata()) {
        ledger().made.insert(file, stamp(&metadata));
    }
}
