//! Removes temporary files when a signal ends the run, since no destructor runs then.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::{fs, io};

use tempfile::NamedTempFile;

/// While this lives, a signal removes its path.
pub struct Cleanup(PathBuf);

/// Makes a temporary file and registers it, with no moment between in which a signal could miss it.
pub fn remove_on_interrupt(make: impl FnOnce() -> io::Result<NamedTempFile>) -> io::Result<(NamedTempFile, Cleanup)> {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(watch_signals);
    let mut paths = temporaries();
    let file = make()?;
    let path = file.path().to_owned();
    paths.insert(path.clone());
    Ok((file, Cleanup(path)))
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

/// The lock is held to the end, so that no new file is made.
fn clean_up_and(end: impl FnOnce()) {
    let paths = temporaries();
    for path in paths.iter() {
        let _ = fs::remove_file(path);
    }
    end();
}

#[cfg(unix)]
fn watch_signals() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // A signal that is ignored on purpose, as SIGHUP is under `nohup`, stays so.
    let wanted = [SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        for signal in &mut signals {
            // Dying of the signal itself tells a shell's loop to stop too.
            clean_up_and(|| _ = signal_hook::low_level::emulate_default_handler(signal));
        }
    });
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn watch_signals() {
    /// What a shell reports for a command that Ctrl-C ended.
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::try_set_handler(|| clean_up_and(|| std::process::exit(INTERRUPTED)));
}
