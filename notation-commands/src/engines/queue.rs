//! The pieces of the input that wait for their turn while engines work on the games among them.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use notation_core::Diagnostic;
use notation_engine::{EngineError, EngineOptions, ErrorKind, Limit, Pool};
use notation_table::{Event, Finding, Observer, Unprocessed};

use super::{Piece, Task, Work};
use crate::context::{AnalysisProgress, Context};
use crate::error::Result;
use crate::options::with_advice;

/// How often the host is told of the progress, and so asked whether to stop.
const TICK: Duration = Duration::from_millis(50);

/// While one engine has a long game, the others can each do so many short ones.
const GAMES_PER_ENGINE: usize = 16;
const MAX_WAITING_BYTES: usize = 64 << 20;
const MAX_WAITING_PIECES: usize = 10_000;

/// A job gives `None` if the run was stopped first.
type Outcome<T> = Option<Result<T, EngineError>>;

enum Waiting<T> {
    Finding(Finding),
    Unprocessed(Unprocessed),
    Done(T),
    /// With an error that is placed at the game.
    AtEngine(Receiver<Outcome<T>>, Diagnostic),
}

#[derive(Default)]
struct Shared {
    is_stopped: AtomicBool,
    done: AtomicU64,
    games: AtomicU64,
}

/// Dropping it stops the engines.
pub struct Queue<'a, T> {
    context: &'a Context<'a>,
    consume: &'a mut dyn FnMut(Piece<'_, T>) -> Result<()>,
    limit: Limit,
    total: AnalysisProgress,
    shared: Arc<Shared>,
    pool: Option<Pool>,
    waiting: VecDeque<(Vec<u8>, Waiting<T>)>,
    waiting_bytes: usize,
    /// How many more games the engines may be given before the first in the queue is done.
    room: usize,
    undone: u64,
}

impl<'a, T: Send + 'static> Queue<'a, T> {
    pub fn new(
        context: &'a Context<'a>,
        limit: Limit,
        total: AnalysisProgress,
        consume: &'a mut dyn FnMut(Piece<'_, T>) -> Result<()>,
    ) -> Self {
        let (shared, pool, waiting) = Default::default();
        Queue { context, consume, limit, total, shared, pool, waiting, waiting_bytes: 0, room: 1, undone: 0 }
    }

    /// One engine is started at once, so that a wrong name or option is no error of every game.
    pub fn start_engines(&mut self, options: EngineOptions, count: usize) -> Result<(), EngineError> {
        let shared = self.shared.clone();
        let first = options.stop_if(move || shared.is_stopped.load(Relaxed)).start()?;
        (self.pool, self.room) = (Some(Pool::new(first, count)), count * GAMES_PER_ENGINE);
        Ok(())
    }

    /// Adds what the scan gave, and hands on all that is ready. If the queue is full, it waits.
    pub fn add(&mut self, event: Event<'_, (Task<T>, Diagnostic)>) -> Result<()> {
        let (bytes, piece) = match event {
            Event::Game(bytes, (Task::Done(result), _)) => (bytes, Waiting::Done(result)),
            Event::Game(bytes, (Task::ForEngine(size, work), place)) => {
                (bytes, Waiting::AtEngine(self.submit(size, work)?, place))
            }
            Event::Unprocessed(kind, bytes) => (bytes, Waiting::Unprocessed(kind)),
            Event::Finding(finding) => (&[][..], Waiting::Finding(finding)),
            Event::Progress(progress) if self.pool.is_none() && !progress.is_done => {
                return Ok(self.context.host.progress(progress)?);
            }
            _ => {
                self.tell_host();
                return Ok(());
            }
        };
        self.waiting_bytes += bytes.len();
        self.waiting.push_back((bytes.to_vec(), piece));
        while self.hand_on_first(self.is_full())? {}
        Ok(())
    }

    /// Waits for the rest, and gives the number of games that a stop left undone.
    pub fn finish(mut self) -> Result<u64> {
        while self.hand_on_first(true)? {}
        self.tell_host();
        Ok(self.undone)
    }

    fn is_full(&self) -> bool {
        self.room == 0 || self.waiting_bytes > MAX_WAITING_BYTES || self.waiting.len() > MAX_WAITING_PIECES
    }

    fn submit(&mut self, size: usize, work: Work<T>) -> io::Result<Receiver<Outcome<T>>> {
        let pool = self.pool.as_mut().ok_or_else(|| io::Error::other("the input changed while it was read"))?;
        let (shared, limit) = (self.shared.clone(), self.limit);
        self.room -= 1;
        pool.submit(move |engine| {
            if shared.is_stopped.load(Relaxed) {
                return None;
            }
            let mut left = size;
            let mut progress = |part: usize| {
                shared.done.fetch_add(part.min(left) as u64, Relaxed);
                left = left.saturating_sub(part);
            };
            let result = work(engine, limit, &mut progress);
            if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::Stopped) {
                return None;
            }
            progress(size);
            shared.games.fetch_add(1, Relaxed);
            Some(result)
        })
    }

    /// Hands on the first piece, unless there is none, or it is at an engine and `waits` is false. Says whether it did.
    fn hand_on_first(&mut self, waits: bool) -> Result<bool> {
        let mut outcome = None;
        while let Some((_, Waiting::AtEngine(result, _))) = self.waiting.front() {
            self.tell_host();
            match result.recv_timeout(if waits { TICK } else { Duration::ZERO }) {
                Ok(came) => outcome = came,
                Err(RecvTimeoutError::Timeout) if waits => continue,
                Err(RecvTimeoutError::Timeout) => return Ok(false),
                Err(RecvTimeoutError::Disconnected) => return Err(io::Error::other("a worker thread stopped").into()),
            }
            break;
        }
        let Some((bytes, piece)) = self.waiting.pop_front() else { return Ok(false) };
        self.waiting_bytes -= bytes.len();
        match piece {
            Waiting::Finding(finding) => Observer::finding(&mut self.context, finding),
            Waiting::Unprocessed(kind) => (self.consume)(Piece::Unprocessed(kind, &bytes))?,
            Waiting::Done(result) => (self.consume)(Piece::Game(&bytes, Some(result)))?,
            Waiting::AtEngine(_, place) => {
                self.room += 1;
                self.undone += u64::from(outcome.is_none());
                let report = |error| self.context.error(with_advice(error).placed_as(&place));
                let result = outcome.and_then(|result| result.map_err(report).ok());
                (self.consume)(Piece::Game(&bytes, result))?;
            }
        }
        Ok(true)
    }

    fn tell_host(&self) {
        let Shared { is_stopped, done, games } = &*self.shared;
        let progress = AnalysisProgress { done: done.load(Relaxed), games: games.load(Relaxed), ..self.total };
        if self.pool.is_some() && self.context.host.analysing(progress).is_err() {
            is_stopped.store(true, Relaxed);
        }
    }
}

impl<T> Drop for Queue<'_, T> {
    fn drop(&mut self) {
        self.shared.is_stopped.store(true, Relaxed);
    }
}
