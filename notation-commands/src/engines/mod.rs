//! Shares the games of a scan among engines, and gives the results back in the order of the input.
//!
//! The input is read twice: first to measure the work, so that the time left can be told.

mod earlier;
mod queue;

use std::io;

use notation_core::{Code, Diagnostic};
use notation_engine::{Engine, EngineError, Limit};
use notation_table::{Event, Keep, Observer, Row, Scan, Unprocessed};

pub use self::earlier::{EarlierRun, is_answered};
use self::queue::Queue;
use crate::context::{AnalysisProgress, Context};
use crate::error::Result;
use crate::job::Job;
use crate::options::{EngineChoice, Input, with_advice};
use crate::output::Scratch;

/// Work for an engine. It tells the closure of each part of its size that it has done.
type Work<T> = Box<dyn FnOnce(&mut Engine, Limit, &mut dyn FnMut(usize)) -> Result<T, EngineError> + Send>;

/// What is to be done about one game.
pub enum Task<T> {
    Done(T),
    /// With its size, which is about the number of its searches.
    ForEngine(usize, Work<T>),
}

impl<T> Task<T> {
    pub fn for_engine(
        size: usize,
        work: impl FnOnce(&mut Engine, Limit, &mut dyn FnMut(usize)) -> Result<T, EngineError> + Send + 'static,
    ) -> Task<T> {
        Task::ForEngine(size, Box::new(work))
    }
}

/// Makes the task of a selected game, on any thread. It may append bytes, which come back with the result.
pub trait Prepare<T>: Fn(&mut Row<'_>, &mut Vec<u8>) -> Result<Task<T>, Diagnostic> + Clone + Send + 'static {}

impl<T, F> Prepare<T> for F where
    F: Fn(&mut Row<'_>, &mut Vec<u8>) -> Result<Task<T>, Diagnostic> + Clone + Send + 'static
{
}

/// A piece of the input, in its turn.
pub enum Piece<'a, T> {
    /// The result is `None` if the engine failed, which has been reported, or if the run was stopped.
    Game(&'a [u8], Option<T>),
    Unprocessed(Unprocessed, &'a [u8]),
}

/// A job whose work has been measured.
pub struct EngineRun<F> {
    prepare: F,
    keep: Keep,
    size: u64,
    games: u64,
    /// The scan that measured, which knows how the input is encoded.
    pub measured: Scan,
    _copies_of_pipes: Vec<Scratch>,
}

impl<F> EngineRun<F> {
    /// `inspect` gets the bytes that `prepare` appends for each game that is taken, and the text that is only copied.
    pub fn measure<T: 'static>(
        job: &mut Job,
        context: &Context<'_>,
        keep: Keep,
        prepare: F,
        mut inspect: impl FnMut(&[u8]),
    ) -> Result<EngineRun<F>>
    where
        F: Prepare<T>,
    {
        let scan = job.start(context)?;
        let pipes = scan.sources_mut().iter_mut().filter(|source| source.size().is_none());
        let _copies_of_pipes = pipes.map(Scratch::copy_of).collect::<Result<_>>()?;
        let (mut measured, step) = (scan.query().scan(scan.sources().to_vec())?, prepare.clone());
        let (mut size, mut games) = (0, 0);
        measured.run(
            keep,
            move |row, bytes| Ok(if let Task::ForEngine(size, _) = step(row, bytes)? { Some(size) } else { None }),
            |event| {
                match event {
                    Event::Game(bytes, work) => {
                        inspect(bytes);
                        (size, games) = (size + work.unwrap_or(0) as u64, games + u64::from(work.is_some()));
                    }
                    Event::Unprocessed(_, bytes) => inspect(bytes),
                    Event::Progress(progress) if !progress.is_done => context.host.progress(progress)?,
                    // The second reading reports the findings.
                    _ => {}
                }
                Ok::<(), Diagnostic>(())
            },
        )?;
        Ok(EngineRun { prepare, keep, size, games, measured, _copies_of_pipes })
    }

    /// Does the work, and gives the number of games that a stop left undone. No engine is started if none is needed.
    ///
    /// A stop before any game is done is an error, so that it replaces no older output.
    pub fn run<T: Send + 'static>(
        self,
        job: &mut Job,
        (choice, input): (&EngineChoice, &Input),
        context: &Context<'_>,
        mut consume: impl FnMut(Piece<'_, T>) -> Result<()>,
    ) -> Result<u64>
    where
        F: Prepare<T>,
    {
        let options = choice.options();
        // By default, the engines and their own threads together fill the cores.
        let own_threads =
            options.value("Threads").filter(|_| input.threads.is_none()).and_then(|text| text.parse().ok());
        let engines = (job.scan.query().threads() / own_threads.unwrap_or(1_usize).max(1)).max(1);
        let total = AnalysisProgress { done: 0, total: self.size, games: 0, total_games: self.games };
        let mut queue = Queue::new(context, choice.limit(), total, &mut consume);
        if self.games > 0 {
            queue.start_engines(options, engines).map_err(with_advice)?;
        }
        let prepare = self.prepare;
        let step = move |row: &mut Row<'_>, bytes: &mut Vec<u8>| {
            Ok((prepare(row, bytes)?, row.record().error(Code::Engine, "")))
        };
        let mut last_progress = None;
        job.scan.run(self.keep, step, |event| {
            if let Event::Progress(progress) = event {
                last_progress = Some(progress);
            }
            queue.add(event)
        })?;
        let undone = queue.finish()?;
        if undone > 0 && undone == self.games {
            return Err(io::Error::new(io::ErrorKind::Interrupted, "stopped before any game was done").into());
        }
        // The host takes its progress bar away when the reading is done.
        last_progress.into_iter().for_each(|progress| _ = Observer::progress(&mut &*context, progress));
        Ok(undone)
    }
}
