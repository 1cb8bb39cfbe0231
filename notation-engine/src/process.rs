//! An engine's process and its pipes. Nothing here can block for longer than the caller says.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{self, Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread;
use std::time::{Duration, Instant};

/// A longer line is read in pieces, so that a program which is no engine cannot fill the memory.
const MAX_LINE_BYTES: u64 = 64 << 10;
const MAX_UNREAD_LINES: usize = 256;
const MAX_COMPLAINT_CHARS: usize = 200;

/// How long an engine has to end by itself, and perhaps to save what it has learnt.
const QUIT_WAIT: Duration = Duration::from_millis(500);

/// Dropping it kills the engine.
pub struct Process {
    child: Arc<Mutex<Spawned>>,
    commands: Sender<String>,
    lines: Receiver<String>,
    /// The last line of its standard error, which comes when that is closed.
    complaint: Receiver<String>,
}

struct Spawned {
    child: Child,
    /// A child of `fork` must leave its parent's engines alone.
    parent: u32,
    /// Once it is set, the engine's id may be that of another process.
    is_reaped: bool,
}

static RUNNING: Mutex<Vec<Weak<Mutex<Spawned>>>> = Mutex::new(Vec::new());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills every engine of this process, and then calls `end`. No new one is started meanwhile.
///
/// It is for a program that is about to end with no destructors run, as when a signal ends it.
pub fn kill_engines(end: impl FnOnce()) {
    let running = lock(&RUNNING);
    running.iter().filter_map(Weak::upgrade).for_each(|child| _ = lock(&child).kill());
    end();
}

impl Spawned {
    /// Gives how it ended.
    fn kill(&mut self) -> Option<process::ExitStatus> {
        if self.parent != process::id() {
            return None;
        }
        if !std::mem::replace(&mut self.is_reaped, true) {
            // The program may be a script, of which the engine itself is a child.
            #[cfg(unix)]
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&self.child),
                rustix::process::Signal::KILL,
            );
            let _ = self.child.kill();
        }
        self.child.wait().ok()
    }
}

impl Process {
    pub fn spawn(command: &mut Command) -> io::Result<Process> {
        // In a group of its own, it does not get the terminal's Ctrl-C, which would look like a crash.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let mut running = lock(&RUNNING);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let child = Arc::new(Mutex::new(Spawned { child, parent: process::id(), is_reaped: false }));
        running.retain(|other| other.strong_count() > 0);
        running.push(Arc::downgrade(&child));

        let ((commands, unsent), (heard, lines)) = (mpsc::channel(), mpsc::sync_channel(MAX_UNREAD_LINES));
        let (complained, complaint) = mpsc::channel();
        let process = Process { child, commands, lines, complaint };
        let ((mut stdin, stdout), stderr) = pipes.ok_or_else(|| io::Error::other("it has no pipes"))?;
        let thread = || thread::Builder::new().name("engine pipe".into());
        thread().spawn(move || unsent.iter().try_for_each(|command: String| stdin.write_all(command.as_bytes())))?;
        thread().spawn(move || lines_of(stdout).try_for_each(|line| heard.send(line)))?;
        thread().spawn(move || lines_of(stderr).last().map(|line| complained.send(line)))?;
        Ok(process)
    }

    /// If the engine is gone, the next [`receive`](Process::receive) says so.
    pub fn send(&self, command: &str) {
        let _ = self.commands.send(format!("{command}\n"));
    }

    pub fn receive(&self, wait: Duration) -> Result<String, RecvTimeoutError> {
        self.lines.recv_timeout(wait)
    }

    /// For an engine that has closed its output: how it ended and what it said last, as far as that is known.
    pub fn cause_of_death(&self) -> String {
        let status = lock(&self.child).kill().map(|status| format!(" ({status})")).unwrap_or_default();
        let words = |line: String| format!(": {}", String::from_iter(line.chars().take(MAX_COMPLAINT_CHARS)));
        status + &self.complaint.recv_timeout(QUIT_WAIT).map(words).unwrap_or_default()
    }

    /// Asks the engine to end, and waits a moment for that.
    pub fn quit(self) {
        if lock(&self.child).parent != process::id() {
            // A thread of the parent may have held a channel's lock at the moment of the fork.
            return std::mem::forget(self);
        }
        self.send("quit");
        let deadline = Instant::now() + QUIT_WAIT;
        while deadline.checked_duration_since(Instant::now()).is_some_and(|left| self.receive(left).is_ok()) {}
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        lock(&self.child).kill();
    }
}

/// The lines that are not blank. Engines write their authors' names in any encoding.
fn lines_of(pipe: impl Read) -> impl Iterator<Item = String> {
    let (mut reader, mut bytes) = (BufReader::new(pipe), Vec::new());
    let lines = std::iter::from_fn(move || {
        bytes.clear();
        let len = reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok()?;
        (len > 0).then(|| String::from_utf8_lossy(bytes.trim_ascii()).into_owned())
    });
    lines.filter(|line| !line.is_empty())
}
