//! Several engines, each with a thread that gives it the next job.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use crate::engine::Engine;

/// As much as a main thread has, since a game with deep variations is copied and written by recursion.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce(&mut Engine) + Send>;

/// Engines that work at the same time. Dropping it waits for the jobs that were given, and ends the engines.
///
/// ```no_run
/// use notation_core::Game;
/// use notation_engine::{EngineOptions, Limit, Pool};
///
/// let mut pool = Pool::new(EngineOptions::new("stockfish").start()?, 4);
/// let mut game: Game = "1. e4 e5 2. Qh5 Ke7 *".parse()?;
/// let result = pool.submit(move |engine| engine.annotate(&mut game, Limit::depth(12), |_| {}).map(|()| game))?;
/// println!("{}", result.recv()??);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Pool {
    /// The engines that have no thread yet, the next one last. Each of them starts with its first job.
    idle: Vec<Engine>,
    workers: Vec<JoinHandle<()>>,
    /// `None` only while the pool is dropped.
    jobs: Option<Sender<Job>>,
    queue: Arc<Mutex<Receiver<Job>>>,
}

impl Pool {
    /// A pool of `size` engines: this one, and others like it.
    pub fn new(first: Engine, size: usize) -> Pool {
        let mut idle: Vec<_> = (1..size).map(|_| Engine::unstarted(first.options().clone())).collect();
        idle.push(first);
        let (jobs, queue) = mpsc::channel();
        Pool { idle, workers: Vec::new(), jobs: Some(jobs), queue: Arc::new(Mutex::new(queue)) }
    }

    /// Gives a job to the next engine that is free. Its result comes through the channel.
    pub fn submit<T: Send + 'static>(
        &mut self,
        job: impl FnOnce(&mut Engine) -> T + Send + 'static,
    ) -> io::Result<Receiver<T>> {
        if let Some(mut engine) = self.idle.pop() {
            let queue = self.queue.clone();
            let next_job = move || queue.lock().ok()?.recv().ok();
            let work = move || std::iter::from_fn(next_job).for_each(|job| job(&mut engine));
            self.workers.push(thread::Builder::new().name("engine".into()).stack_size(STACK_BYTES).spawn(work)?);
        }
        let (sender, result) = mpsc::channel();
        if let Some(jobs) = &self.jobs {
            // The pool itself holds the queue open, and nobody need wait for the result.
            let _ = jobs.send(Box::new(move |engine| _ = sender.send(job(engine))));
        }
        Ok(result)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.jobs = None;
        // A worker that panicked has already closed its job's channel.
        self.workers.drain(..).for_each(|worker| _ = worker.join());
    }
}

notation_core::debug_fields!(Pool { workers });
