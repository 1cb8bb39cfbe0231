//! Worker threads whose results come back in the order of their jobs.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded, unbounded};

/// As much as a main thread has, so that work which runs inline also runs on a worker.
const STACK_BYTES: usize = 8 << 20;

type JobFn<J, R> = Arc<dyn Fn(J) -> R + Send + Sync>;

/// Holds a fixed number of jobs, so memory is bounded however fast they come.
pub struct Pool<J, R> {
    work: JobFn<J, R>,
    threads: usize,
    most_jobs: usize,
    workers: Vec<JoinHandle<()>>,
    /// `None` only while the pool is dropped.
    jobs: Option<Sender<(J, Sender<R>)>>,
    queue: Receiver<(J, Sender<R>)>,
    pending: VecDeque<Receiver<R>>,
}

impl<J: Send + 'static, R: Send + 'static> Pool<J, R> {
    /// Holds one job a thread. Threads start as they are needed. With `threads` at 1, jobs run inline.
    pub fn new(threads: usize, work: impl Fn(J) -> R + Send + Sync + 'static) -> Self {
        let (work, (jobs, queue)) = (Arc::new(work), unbounded());
        let (workers, pending) = Default::default();
        Pool { work, threads, most_jobs: threads, workers, jobs: Some(jobs), queue, pending }
    }

    /// Holds more jobs, so that a thread that ends one need not wait for the caller to hand it the next.
    pub fn jobs_per_thread(mut self, jobs: usize) -> Self {
        self.most_jobs = self.threads.saturating_mul(jobs);
        self
    }

    /// Adds a job. If the pool is full, this waits for the oldest result and returns it.
    pub fn submit(&mut self, job: J) -> io::Result<Option<R>> {
        if self.threads <= 1 {
            return Ok(Some((self.work)(job)));
        }
        let oldest = if self.pending.len() == self.most_jobs { self.take()? } else { None };
        if self.workers.len() == self.pending.len() && self.workers.len() < self.threads {
            self.start_worker()?;
        }
        let (sender, result) = bounded(1);
        self.jobs.as_ref().and_then(|jobs| jobs.send((job, sender)).ok()).ok_or_else(worker_lost)?;
        self.pending.push_back(result);
        Ok(oldest)
    }

    /// Waits for the oldest result, if a job is pending.
    pub fn take(&mut self) -> io::Result<Option<R>> {
        self.pending.pop_front().map(|result| result.recv().map_err(|_| worker_lost())).transpose()
    }

    fn start_worker(&mut self) -> io::Result<()> {
        let (work, queue) = (self.work.clone(), self.queue.clone());
        let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            for (job, result) in queue {
                // Nobody waits for the result once the pool is dropped.
                let _ = result.send(work(job));
            }
        })?;
        self.workers.push(worker);
        Ok(())
    }
}

impl<J, R> Drop for Pool<J, R> {
    fn drop(&mut self) {
        self.jobs = None;
        // A worker that panicked has already failed its job.
        self.workers.drain(..).for_each(|worker| _ = worker.join());
    }
}

fn worker_lost() -> io::Error {
    io::Error::other("a worker thread stopped")
}
