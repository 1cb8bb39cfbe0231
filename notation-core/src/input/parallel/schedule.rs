//! Hands out work so that results stay in order and memory stays bounded.

use std::any::Any;
use std::collections::VecDeque;
use std::io;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::block_edges::EdgeJoiner;
use crate::diagnostic::Diagnostic;
use crate::input::buffer::{ALIGNMENT, End};
use crate::input::file::{BLOCK, fill};
use crate::input::hole::is_hole;
use crate::input::source::{Part, Parts};

/// How far a part may be decompressed ahead of its turn: all of a frame of `pzstd -19`.
const MOST_BLOCKS_AHEAD: usize = (32 << 20) / BLOCK + 1;

pub(super) enum Task {
    /// Take the next part from the input.
    Open(Parts),
    /// Read one block of the part with this number.
    Fill(u64, Part, Vec<u8>),
    /// Work on the block whose turn this is.
    Fold(u64, Block),
}

pub(super) struct Block {
    buffer: Vec<u8>,
    filled: Range<usize>,
    pub end: End,
    pub error: Option<io::Error>,
}

impl Block {
    /// The end of the input, or a hole in it.
    fn stop(error: Option<io::Error>) -> Block {
        Block { buffer: Vec::new(), filled: 0..0, end: error.as_ref().map_or(End::Whole, End::at), error }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.buffer[self.filled.clone()]
    }
}

#[derive(Default)]
struct OpenPart {
    blocks: VecDeque<Block>,
    /// `None` while a thread reads from it, and once it is `finished`.
    reader: Option<Part>,
    finished: bool,
}

struct FoldedBlock<B> {
    batch: B,
    failure: Option<Diagnostic>,
    is_last: bool,
}

struct State<B> {
    /// `None` while a thread takes a part, and after the last.
    unopened: Option<Parts>,
    parts: VecDeque<OpenPart>,
    first_part: u64,
    spare_buffers: Vec<Vec<u8>>,
    /// One slot for each block that is being worked on or waits for the consumer.
    outcomes: VecDeque<Option<FoldedBlock<B>>>,
    first_turn: u64,
    no_more_work: bool,
    idle_threads: usize,
    panic: Option<Box<dyn Any + Send>>,
}

pub(super) struct Shared<B> {
    threads: usize,
    state: Mutex<State<B>>,
    work_ready: Condvar,
    outcome_ready: Condvar,
    /// The number of the block to be joined next, or `None` after a panic, since that block may never come.
    edges: Mutex<(Option<u64>, EdgeJoiner)>,
    turn_passed: Condvar,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<B> State<B> {
    fn take_task(&mut self, threads: usize) -> Option<Task> {
        while self.parts.front().is_some_and(|part| part.finished && part.blocks.is_empty()) {
            self.parts.pop_front();
            self.first_part += 1;
        }
        // Folding comes first: the block is likely still in the cache of the thread that read it.
        if self.outcomes.len() < 2 * threads + 2
            && let Some(block) = self.parts.front_mut().and_then(|part| part.blocks.pop_front())
        {
            self.no_more_work = block.end.is_final();
            self.outcomes.push_back(None);
            return Some(Task::Fold(self.first_turn + self.outcomes.len() as u64 - 1, block));
        }
        for (number, part) in (self.first_part..).zip(&mut self.parts) {
            if let Some(reader) = part.reader.take_if(|_| part.blocks.len() < MOST_BLOCKS_AHEAD) {
                return Some(Task::Fill(number, reader, self.spare_buffers.pop().unwrap_or_default()));
            }
        }
        self.unopened.take_if(|_| self.parts.len() <= threads).map(Task::Open)
    }
}

impl<B> Shared<B> {
    pub fn new(parts: Parts, edges: EdgeJoiner, threads: usize) -> Shared<B> {
        let state = State {
            unopened: Some(parts),
            parts: VecDeque::new(),
            first_part: 0,
            spare_buffers: Vec::new(),
            outcomes: VecDeque::new(),
            first_turn: 0,
            no_more_work: false,
            idle_threads: 0,
            panic: None,
        };
        let (work_ready, outcome_ready, turn_passed) = Default::default();
        Shared { threads, state: state.into(), work_ready, outcome_ready, edges: (Some(0), edges).into(), turn_passed }
    }

    pub fn next_task(&self) -> Option<Task> {
        let mut state = lock(&self.state);
        while !state.no_more_work {
            if let Some(task) = state.take_task(self.threads) {
                // More tasks may be ready, so each thread that takes one wakes another.
                self.wake_worker(&state);
                return Some(task);
            }
            state.idle_threads += 1;
            state = self.work_ready.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.idle_threads -= 1;
        }
        self.wake_worker(&state);
        None
    }

    fn wake_worker(&self, state: &State<B>) {
        if state.idle_threads > 0 {
            self.work_ready.notify_one();
        }
    }

    pub fn open_part(&self, mut parts: Parts) {
        let next = parts.next();
        let mut state = lock(&self.state);
        let part = match next {
            Some(Ok(reader)) => {
                state.unopened = Some(parts);
                OpenPart { reader: Some(reader), ..OpenPart::default() }
            }
            last => OpenPart { blocks: [Block::stop(last.and_then(Result::err))].into(), reader: None, finished: true },
        };
        state.parts.push_back(part);
    }

    pub fn fill_block(&self, number: u64, mut reader: Part, mut buffer: Vec<u8>) {
        buffer.resize(ALIGNMENT + BLOCK, 0);
        let start = buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        // The spare byte shows at once that a part of exactly one block has ended.
        let (len, read) = fill(&mut reader, &mut buffer[start..=start + BLOCK]);
        let reader = (len > BLOCK || read.as_ref().is_err_and(is_hole)).then_some(reader);
        let mut state = lock(&self.state);
        let index = (number - state.first_part) as usize;
        let part = &mut state.parts[index];
        part.blocks.push_back(Block { buffer, filled: start..start + len, end: End::Open, error: None });
        part.blocks.extend(read.err().map(|error| Block::stop(Some(error))));
        (part.finished, part.reader) = (reader.is_none(), reader);
    }

    /// Waits until all earlier blocks are joined, then runs `join`. Gives `None` if a thread has panicked.
    pub fn in_turn(&self, turn: u64, join: impl FnOnce(&mut EdgeJoiner)) -> Option<()> {
        let waiting = self.turn_passed.wait_while(lock(&self.edges), |(due, _)| due.is_some_and(|due| due != turn));
        let mut guard = waiting.unwrap_or_else(PoisonError::into_inner);
        let (due, edges) = &mut *guard;
        *due.as_mut()? += 1;
        join(edges);
        self.turn_passed.notify_all();
        Some(())
    }

    pub fn deliver(&self, turn: u64, batch: B, failure: Option<Diagnostic>, block: Block) {
        let mut state = lock(&self.state);
        let index = (turn - state.first_turn) as usize;
        state.outcomes[index] = Some(FoldedBlock { batch, failure, is_last: block.end.is_final() });
        state.spare_buffers.push(block.buffer);
        if index == 0 {
            self.outcome_ready.notify_one();
        }
    }

    /// Runs a worker, and passes its panic to the consumer.
    pub fn guard(&self, work: impl FnOnce()) {
        let Err(panic) = catch_unwind(AssertUnwindSafe(work)) else { return };
        lock(&self.state).panic = Some(panic);
        lock(&self.edges).0 = None;
        self.turn_passed.notify_all();
        self.stop();
    }

    fn stop(&self) {
        lock(&self.state).no_more_work = true;
        self.work_ready.notify_all();
        self.outcome_ready.notify_all();
    }

    pub fn into_results(self: Arc<Self>) -> Results<B> {
        Results { shared: self, ended: false, failure: None }
    }
}

/// The consumer's end. Threads are not joined, since one may be blocked on a pipe for ever.
pub(super) struct Results<B> {
    shared: Arc<Shared<B>>,
    ended: bool,
    failure: Option<Diagnostic>,
}

impl<B> Iterator for Results<B> {
    type Item = Result<B, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return self.failure.take().map(Err);
        }
        let mut state = lock(&self.shared.state);
        loop {
            if let Some(panic) = state.panic.take() {
                self.ended = true;
                drop(state);
                resume_unwind(panic);
            }
            if let Some(outcome) = state.outcomes.front_mut().and_then(Option::take) {
                state.outcomes.pop_front();
                state.first_turn += 1;
                self.shared.wake_worker(&state);
                (self.ended, self.failure) = (outcome.is_last, outcome.failure);
                return Some(Ok(outcome.batch));
            }
            state = self.shared.outcome_ready.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl<B> Drop for Results<B> {
    fn drop(&mut self) {
        self.shared.stop();
    }
}
