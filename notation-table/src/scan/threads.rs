//! Waits for the threads of a source to end, which the reader only tells to stop.

use std::io::{self, Read};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// Dropping it waits until every [`RunningThread`] is dropped, but for one whose thread is blocked on a stream: a pipe may
/// stay silent for ever. That thread ends when its read returns, and the stream is not read again.
#[derive(Default)]
pub struct WorkerThreads(Arc<Shared>);

#[derive(Default)]
struct Shared {
    counts: Mutex<Counts>,
    changed: Condvar,
}

#[derive(Default)]
struct Counts {
    running: usize,
    reading: usize,
    is_stopped: bool,
}

impl Shared {
    fn change(&self, change: impl FnOnce(&mut Counts)) -> MutexGuard<'_, Counts> {
        let mut counts = self.counts.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut counts);
        if counts.is_stopped {
            self.changed.notify_all();
        }
        counts
    }
}

impl WorkerThreads {
    pub fn register(&self) -> RunningThread {
        RunningThread::new(&self.0)
    }

    pub fn watch_reads<R: Read>(&self, stream: R) -> WatchedReader<R> {
        WatchedReader { stream, shared: self.0.clone() }
    }
}

impl Drop for WorkerThreads {
    fn drop(&mut self) {
        // Waking costs a system call, and only this thread ever waits.
        let mut counts = self.0.change(|_| {});
        counts.is_stopped = true;
        drop(self.0.changed.wait_while(counts, |counts| counts.running > counts.reading));
    }
}

/// Held by one thread while it works.
pub struct RunningThread(Arc<Shared>);

impl RunningThread {
    fn new(shared: &Arc<Shared>) -> RunningThread {
        drop(shared.change(|counts| counts.running += 1));
        RunningThread(shared.clone())
    }
}

impl Clone for RunningThread {
    fn clone(&self) -> RunningThread {
        RunningThread::new(&self.0)
    }
}

impl Drop for RunningThread {
    fn drop(&mut self) {
        drop(self.0.change(|counts| counts.running -= 1));
    }
}

pub struct WatchedReader<R> {
    stream: R,
    shared: Arc<Shared>,
}

impl<R: Read> Read for WatchedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.shared.change(|counts| counts.reading += usize::from(!counts.is_stopped)).is_stopped {
            return Err(io::Error::other("the scan was stopped"));
        }
        let read = self.stream.read(buffer);
        drop(self.shared.change(|counts| counts.reading -= 1));
        read
    }
}
