//! Removes temporary files when a signal ends the run, since no destructor runs then.

use notation_commands::remove_temporary_files;

#[cfg(unix)]
pub fn watch() {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

    // A signal that is ignored on purpose, as SIGHUP is under `nohup`, stays so.
    let fatal = [SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    let wanted = fatal.into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        // With SIGXFSZ caught, the write that passes the limit on a file's size fails like one to a full disk.
        for signal in signals.forever().filter(|&signal| signal != SIGXFSZ) {
            // Dying of the signal itself tells a shell's loop to stop too.
            remove_temporary_files(|| _ = signal_hook::low_level::emulate_default_handler(signal));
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
pub fn watch() {
    /// What a shell reports for a command that Ctrl-C ended.
    const INTERRUPTED: i32 = 130;
    let _ = ctrlc::try_set_handler(|| remove_temporary_files(|| std::process::exit(INTERRUPTED)));
}
