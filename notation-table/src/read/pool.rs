//! Worker threads whose results come back in the order of their jobs.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

/// As much as a main thread has, so that work which runs inline also runs on a worker.
const STACK_BYTES: usize = 8 << 20;

/// Holds at most one job a thread, so memory is bounded however fast jobs come.
pub struct Pool<J, R> {
    work: Arc<dyn Fn(J) -> R + Send + Sync>,
    threads: usize,
    pending: VecDeque<JoinHandle<R>>,
}

impl<J: Send + 'static, R: Send + 'static> Pool<J, R> {
    /// With `threads` at 1, jobs run inline.
    pub fn new(threads: usize, work: impl Fn(J) -> R + Send + Sync + 'static) -> Self {
        Pool { work: Arc::new(work), threads, pending: VecDeque::new() }
    }

    /// Adds a job. If the pool is full, this waits for the oldest result and returns it.
    pub fn submit(&mut self, job: J) -> io::Result<Option<R>> {
        if self.threads <= 1 {
            return Ok(Some((self.work)(job)));
        }
        let oldest = if self.pending.len() == self.threads { self.take()? } else { None };
        let work = self.work.clone();
        self.pending.push_back(thread::Builder::new().stack_size(STACK_BYTES).spawn(move || work(job))?);
        Ok(oldest)
    }

    /// Waits for the oldest result, if a job is pending.
    pub fn take(&mut self) -> io::Result<Option<R>> {
        let stopped = |_| io::Error::other("a worker thread stopped");
        self.pending.pop_front().map(|worker| worker.join().map_err(stopped)).transpose()
    }
}

impl<J, R> Drop for Pool<J, R> {
    fn drop(&mut self) {
        self.pending.drain(..).for_each(|worker| drop(worker.join()));
    }
}
