//! Reads small sources ahead of their turn, several on each thread, since none has enough blocks to share out.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::thread;

use notation_core::{Diagnostic, ReadOptions};

use super::open_source::{OpenSource, SMALL_BYTES};
use super::state::Scan;
use super::worker::{ChunkData, StepFn, Worker};
use crate::pool::Pool;
use crate::source::Source;

/// A job takes sources until it has this many bytes, or this many sources.
const JOB_BYTES: u64 = 256 << 10;
const JOB_SOURCES: usize = 64;

/// A job is short, so with only one a thread would spend much of its time waiting to be woken.
const JOBS_PER_THREAD: usize = 3;

/// A small archive may hold any amount of text. Past this, a job leaves the rest to be read in its turn.
const MAX_DECOMPRESSED_BYTES: usize = 2 << 20;

type Opened<T, S> = Result<OpenSource<T, S>, Diagnostic>;

struct Job<F> {
    sources: Vec<(usize, Source, ReadOptions)>,
    worker: Worker<F>,
}

struct Done<T, S> {
    /// The index after the job's last source.
    end: usize,
    opened: VecDeque<(usize, Opened<T, S>)>,
}

pub struct ReadAhead<T, S, F> {
    pool: Pool<Job<F>, thread::Result<Done<T, S>>>,
    /// The sources that no job has come to.
    unsent: Range<usize>,
    done: Done<T, S>,
}

pub fn is_small(source: &Source) -> bool {
    source.size().is_some_and(|size| size <= SMALL_BYTES)
}

impl<T: Send + 'static, S: ChunkData, F: StepFn<T, S>> ReadAhead<T, S, F> {
    pub fn new(sources: Range<usize>, threads: usize) -> Self {
        let pool = Pool::new(threads, |job: Job<F>| catch_unwind(AssertUnwindSafe(|| job.run())));
        let pool = pool.jobs_per_thread(JOBS_PER_THREAD);
        ReadAhead { pool, unsent: sources, done: Done { end: 0, opened: VecDeque::new() } }
    }

    /// The source at `index`, unless the caller has to open it. Ask for each source in order.
    pub fn take(&mut self, scan: &Scan, index: usize, worker: impl Fn() -> Worker<F>) -> Option<Opened<T, S>> {
        while self.done.end <= index && is_small(&scan.sources[index]) {
            let sources = self.next_sources(scan);
            let done = match sources.is_empty() {
                true => self.pool.take().transpose()?.map(Some),
                false => self.pool.submit(Job { sources, worker: worker() }),
            };
            match done {
                Ok(Some(done)) => self.done = done.unwrap_or_else(|panic| resume_unwind(panic)),
                Ok(None) => {}
                // With no thread to be had, the caller reads the rest.
                Err(_) => self.done = Done { end: usize::MAX, opened: VecDeque::new() },
            }
        }
        self.done.opened.front().filter(|(first, _)| *first == index)?;
        self.done.opened.pop_front().map(|(_, opened)| opened)
    }

    fn next_sources(&mut self, scan: &Scan) -> Vec<(usize, Source, ReadOptions)> {
        let (mut sources, mut bytes) = (Vec::new(), 0);
        while bytes < JOB_BYTES
            && sources.len() < JOB_SOURCES
            && let Some(index) = self.unsent.find(|&index| is_small(&scan.sources[index]))
        {
            let source = &scan.sources[index];
            bytes += source.size().unwrap_or(0);
            sources.push((index, source.clone(), scan.options_for(source)));
        }
        sources
    }
}

impl<F> Job<F> {
    fn run<T: Send + 'static, S: ChunkData>(self) -> Done<T, S>
    where
        F: StepFn<T, S>,
    {
        let end = self.sources.last().map_or(0, |(index, ..)| index + 1);
        let (mut opened, mut budget) = (VecDeque::new(), MAX_DECOMPRESSED_BYTES);
        for (index, source, options) in self.sources {
            // How many games are left to skip is known only in the source's turn.
            let mut open = OpenSource::open(&source, &options, self.worker.clone().for_source(index, 0), 1);
            open.iter_mut().for_each(|open| open.read_ahead(&mut budget));
            opened.push_back((index, open));
            if budget == 0 {
                break;
            }
        }
        Done { end, opened }
    }
}
