//! Ends engines and removes temporary files when a signal ends the run, since no destructor runs then.
//!
//! While engines work, the first signal only asks the command to stop, so that it keeps the games that are done.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};
use std::time::{Duration, Instant};

use notation_commands::clean_up;

static IS_DEFERRING: AtomicBool = AtomicBool::new(false);
/// The signal that waits for the command to end, or 0.
static DEFERRED: AtomicI32 = AtomicI32::new(0);

/// Says whether a signal has asked the command to stop. From the first call on, one signal waits for that.
pub fn wants_stop() -> bool {
    IS_DEFERRING.store(true, SeqCst);
    DEFERRED.load(SeqCst) != 0
}

/// Ends the process if a signal has waited.
pub fn obey_deferred() {
    Some(DEFERRED.load(SeqCst)).filter(|&signal| signal != 0).into_iter().for_each(end);
}

fn on_signal(signal: i32) {
    /// `timeout` and a closing terminal send a signal twice, once to the process and once to its group.
    const ECHO: Duration = Duration::from_millis(300);
    static FIRST: OnceLock<Instant> = OnceLock::new();
    if !IS_DEFERRING.load(SeqCst) || FIRST.get_or_init(Instant::now).elapsed() > ECHO {
        end(signal);
    }
    DEFERRED.store(signal, SeqCst);
}

/// Dying of the signal itself tells a shell's loop to stop too.
#[cfg(unix)]
fn end(signal: i32) {
    clean_up(|| _ = signal_hook::low_level::emulate_default_handler(signal));
}

/// A shell reports 128 more than the signal.
#[cfg(not(unix))]
fn end(signal: i32) {
    clean_up(|| std::process::exit(128 + signal));
}

#[cfg(unix)]
pub fn watch() {
    use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

    // A signal that is ignored on purpose, as SIGHUP is under `nohup`, stays so.
    let fatal = [SIGALRM, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    let wanted = fatal.into_iter().filter(|&signal| !is_ignored(signal));
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) else { return };
    std::thread::spawn(move || {
        // With SIGXFSZ caught, the write that passes the limit on a file's size fails like one to a full disk.
        signals.forever().filter(|&signal| signal != SIGXFSZ).for_each(on_signal);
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
    const SIGINT: i32 = 2;
    let _ = ctrlc::try_set_handler(|| on_signal(SIGINT));
}
