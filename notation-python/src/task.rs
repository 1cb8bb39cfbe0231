//! Work on a thread that never touches Python, and the wait for its results.
//!
//! The caller waits with the interpreter's lock released. It wakes to look for Ctrl-C, to read Python's streams, and to
//! pass problems and progress to a `Reporter` (`python/notation/_reporter.py`).

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, mem, process, thread};

use crossbeam_channel::{Receiver, Sender, bounded, select};
use notation_commands::{AnalysisProgress, Error, Tally};
use notation_core::{Code, Diagnostic};
use notation_table::{Finding, Observer, ScanProgress};
use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError};
use pyo3::prelude::*;

use crate::problems::{command_failure, problem};
use crate::sources::Streams;

/// How often each side looks whether the other wants to stop.
const TICK: Duration = Duration::from_millis(50);

/// How long a stop waits for the thread, which may be blocked on a silent pipe for ever.
const STOP_WAIT: Duration = Duration::from_millis(250);

const MAX_UNSENT_FINDINGS: usize = 1024;

/// As much as a main thread has, since deep variations are parsed by recursion.
const STACK_BYTES: usize = 8 << 20;

enum Message<T> {
    Report(Vec<Finding>, Option<ScanProgress>),
    Analysing(Vec<Finding>, AnalysisProgress),
    Item(T),
    End(Box<End<T>>),
}

/// All that is left to say when the work is over. Waking the other thread takes as long as a small job, so it is done once.
struct End<T> {
    outcome: thread::Result<Result<(), Error>>,
    findings: Vec<Finding>,
    progress: Option<ScanProgress>,
    unlisted: Unlisted,
    last_item: Option<T>,
}

/// The games with non-standard syntax, which are counted and not listed as problems.
#[derive(Default)]
struct Unlisted {
    tally: Tally,
    /// Whether one of them had a value that became null, which is worth a warning by itself.
    has_bad_value: bool,
}

/// While engines work, the first Ctrl-C only asks for a stop, so that the games that are done are kept.
#[derive(Default)]
struct Stop {
    is_orderly: AtomicBool,
    is_wanted: AtomicBool,
}

/// The working thread's way to the caller.
pub struct Link<T> {
    sender: Sender<Message<T>>,
    findings: RefCell<Vec<Finding>>,
    unlisted: RefCell<Unlisted>,
    last_progress: Cell<Instant>,
    stop: Arc<Stop>,
    /// The latest progress, if it came too soon to be worth a message.
    unsent_progress: Cell<Option<ScanProgress>>,
    last_item: Cell<Option<T>>,
}

impl<T> Link<T> {
    /// Waits until the caller takes the item. It fails once the caller has left.
    pub fn send(&self, item: T) -> Result<(), Diagnostic> {
        self.send_findings()?;
        Ok(self.send_message(Message::Item(item))?)
    }

    /// Leaves an item for the caller to take when the work is over.
    pub fn send_last(&self, item: T) {
        self.last_item.set(Some(item));
    }

    /// Waits until the caller has seen every finding so far. It fails if one of them, or Ctrl-C, made the caller leave.
    pub fn wait_for_caller(&self) -> io::Result<()> {
        // The channel holds no message, so the second is taken only after the first has been handled.
        self.send_findings().and_then(|()| self.send_message(Message::Report(Vec::new(), None)))
    }

    /// Tells how far the engines have come. It fails once the caller has left, or wants them stopped.
    pub fn analysing(&self, progress: AnalysisProgress) -> io::Result<()> {
        self.stop.is_orderly.store(true, SeqCst);
        if self.last_progress.get().elapsed() >= TICK || progress.games == progress.total_games {
            self.last_progress.set(Instant::now());
            self.send_message(Message::Analysing(self.findings.take(), progress))?;
        }
        if self.stop.is_wanted.load(SeqCst) { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
    }

    fn send_findings(&self) -> io::Result<()> {
        let findings = self.findings.take();
        if findings.is_empty() { Ok(()) } else { self.send_message(Message::Report(findings, None)) }
    }

    fn send_message(&self, message: Message<T>) -> io::Result<()> {
        self.sender.send(message).map_err(|_| io::Error::other("the caller has left"))
    }
}

impl<T> Observer for &Link<T> {
    fn finding(&mut self, finding: Finding) {
        if let Finding::NonStandardSyntax(codes) = &finding {
            let mut unlisted = self.unlisted.borrow_mut();
            unlisted.has_bad_value |= codes.contains(&Code::BadValue);
            unlisted.tally.add(&finding);
        } else {
            self.findings.borrow_mut().push(finding);
        }
        if self.findings.borrow().len() >= MAX_UNSENT_FINDINGS {
            // If the caller has left, the next progress stops the scan.
            let _ = self.send_findings();
        }
    }

    fn progress(&mut self, progress: ScanProgress) -> io::Result<()> {
        if self.last_progress.get().elapsed() < TICK {
            self.unsent_progress.set(Some(progress));
            return Ok(());
        }
        self.last_progress.set(Instant::now());
        self.unsent_progress.take();
        self.send_message(Message::Report(self.findings.take(), Some(progress)))
    }
}

type Work<T> = Box<dyn FnOnce(&Link<T>) -> Result<(), Error> + Send>;

/// Work that begins when its first item is asked for, and stays at most one item ahead. Dropping it stops it.
pub struct Task<T> {
    state: State<T>,
    reporter: Py<PyAny>,
}

enum State<T> {
    /// The mutex only makes it `Sync`, as a Python class must be.
    Waiting(Mutex<Work<T>>, Streams),
    Running(Running<T>),
    Ended,
}

struct Running<T> {
    /// `None` only while it is dropped.
    channels: Option<(Receiver<Message<T>>, Streams)>,
    /// It is disconnected when the thread ends.
    thread_end: Option<Receiver<()>>,
    /// A child of `fork` has this value, but not the thread.
    process: u32,
    stop: Arc<Stop>,
    /// The Ctrl-C that is raised when the work has stopped.
    interrupt: Option<PyErr>,
}

impl<T: Send + 'static> Task<T> {
    pub fn new(
        work: impl FnOnce(&Link<T>) -> Result<(), Error> + Send + 'static,
        streams: Streams,
        reporter: Py<PyAny>,
    ) -> Task<T> {
        Task { state: State::Waiting(Mutex::new(Box::new(work)), streams), reporter }
    }

    /// Waits for the next item. After an exception, or the end, there are no more.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        let mut outcome = self.wait(py);
        if let (Err(error), State::Running(running)) = (&outcome, &mut self.state)
            && error.is_instance_of::<PyKeyboardInterrupt>(py)
            && running.stop.is_orderly.load(SeqCst)
            && !running.stop.is_wanted.swap(true, SeqCst)
        {
            running.interrupt = outcome.err();
            outcome = self.wait(py);
        }
        if matches!(outcome, Ok(Some(_))) {
            return outcome;
        }
        if let State::Running(Running { interrupt: interrupt @ Some(_), .. }) = &mut self.state {
            outcome = interrupt.take().map_or(outcome, Err);
        }
        let closed = self.close(py);
        outcome.and_then(|end| closed.map(|()| end))
    }

    /// Stops the work.
    pub fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        let state = mem::replace(&mut self.state, State::Ended);
        py.detach(|| drop(state));
        self.reporter.call_method0(py, "close").map(drop)
    }

    pub fn reporter(&self) -> &Py<PyAny> {
        &self.reporter
    }

    fn wait(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        self.state = match mem::replace(&mut self.state, State::Ended) {
            State::Waiting(work, streams) => {
                State::Running(Running::start(work.into_inner().unwrap_or_else(PoisonError::into_inner), streams)?)
            }
            other => other,
        };
        let State::Running(Running { channels: Some((messages, streams)), process, interrupt, .. }) = &mut self.state
        else {
            return Ok(None);
        };
        if *process != process::id() {
            return Err(PyRuntimeError::new_err("this reading began before a fork: begin another in this process"));
        }
        let reporter = self.reporter.bind(py);
        loop {
            py.check_signals()?;
            let (message, request) = py.detach(|| {
                select! {
                    recv(messages) -> message => (Some(message), None),
                    recv(streams.requests) -> request => (None, request.ok()),
                    default(TICK) => (None, None),
                }
            });
            if let Some(request) = request {
                streams.serve(py, request)?;
            }
            match message {
                None => {}
                Some(Ok(Message::Item(item))) => return Ok(Some(item)),
                Some(Ok(Message::Report(findings, progress))) => report(reporter, &findings, progress)?,
                Some(Ok(Message::Analysing(findings, AnalysisProgress { done, total, games, total_games, .. }))) => {
                    report(reporter, &findings, None)?;
                    reporter.call_method1("show_analysis", (done, total, games, total_games))?;
                }
                Some(Ok(Message::End(end))) => {
                    let End { outcome, findings, progress, unlisted, last_item } = *end;
                    report(reporter, &findings, progress)?;
                    outcome.map_err(|_| stopped_by_bug())?.map_err(command_failure)?;
                    let counts = unlisted.tally.closing_lines().pop().map(|line| line.message().to_owned());
                    reporter.call_method1("finish", (counts, unlisted.has_bad_value))?;
                    let outcome = interrupt.take().map_or(Ok(last_item), Err);
                    return self.close(py).and(outcome);
                }
                Some(Err(_)) => return Err(stopped_by_bug()),
            }
        }
    }
}

fn stopped_by_bug() -> PyErr {
    PyRuntimeError::new_err("the reading stopped because of a bug in Notation")
}

fn report(reporter: &Bound<'_, PyAny>, findings: &[Finding], progress: Option<ScanProgress>) -> PyResult<()> {
    for (finding, diagnostic) in findings.iter().filter_map(|finding| Some((finding, finding.diagnostic()?))) {
        let is_summary = matches!(finding, Finding::Summary(_));
        reporter.call_method1("add", (problem(reporter.py(), diagnostic)?, is_summary))?;
    }
    let figures = progress.map(|progress| (progress.bytes, progress.total_bytes, progress.games));
    figures.map_or(Ok(()), |figures| reporter.call_method1("show_progress", figures).map(drop))
}

impl<T: Send + 'static> Running<T> {
    fn start(work: Work<T>, streams: Streams) -> io::Result<Running<T>> {
        let ((sender, messages), (alive, thread_end)) = (bounded(0), bounded::<()>(0));
        let stop = Arc::new(Stop::default());
        let stop_for_link = stop.clone();
        thread::Builder::new().name("notation".into()).stack_size(STACK_BYTES).spawn(move || {
            let _alive = alive;
            let link = Link {
                sender,
                findings: RefCell::default(),
                unlisted: RefCell::default(),
                last_progress: Cell::new(Instant::now()),
                stop: stop_for_link,
                unsent_progress: Cell::new(None),
                last_item: Cell::new(None),
            };
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&link)));
            let (findings, unlisted) = (link.findings.take(), link.unlisted.take());
            let (progress, last_item) = (link.unsent_progress.take(), link.last_item.take());
            let _ = link.send_message(Message::End(Box::new(End { outcome, findings, progress, unlisted, last_item })));
        })?;
        Ok(Running {
            channels: Some((messages, streams)),
            thread_end: Some(thread_end),
            process: process::id(),
            stop,
            interrupt: None,
        })
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        let (channels, thread_end) = (self.channels.take(), self.thread_end.take());
        if self.process != process::id() {
            // A thread of the parent may have held a channel's lock at the moment of the fork.
            return mem::forget((channels, thread_end));
        }
        drop(channels);
        thread_end.into_iter().for_each(|end| _ = end.recv_timeout(STOP_WAIT));
    }
}
