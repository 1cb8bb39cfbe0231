//! Removes temporary files on Ctrl-C, when no destructor runs.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, process};

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// While this lives, an interrupt removes its path.
pub struct Cleanup(PathBuf);

/// Registers a temporary file.
pub fn remove_on_interrupt(path: &Path) -> Cleanup {
    static HANDLER: Once = Once::new();
    // This declines where a signal is ignored on purpose, as under `nohup`.
    HANDLER.call_once(|| _ = ctrlc::try_set_handler(clean_up_and_exit));
    temporaries().insert(path.to_owned());
    Cleanup(path.to_owned())
}

impl Drop for Cleanup {
    fn drop(&mut self) {
        temporaries().remove(&self.0);
    }
}

fn temporaries() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static PATHS: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    PATHS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn clean_up_and_exit() {
    let paths = temporaries();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    process::exit(INTERRUPTED);
}
