//! Reads games into users' types on many threads.

use std::io::Read;
use std::vec;

use notation_core::{Batches, Diagnostic, Entry, Severity};
use serde::de::DeserializeOwned;

use crate::{Reader, Record, Result};

impl<R: Read + Send + 'static> Reader<R> {
    /// As [`deserialize`](Reader::deserialize), on `threads` threads; 0 means one for each core.
    ///
    /// Games, errors and warnings are those of one thread, in input order. Threads wait for a slow
    /// consumer, so memory is bounded.
    pub fn par_deserialize<T: DeserializeOwned + Send + 'static>(self, threads: usize) -> ParGames<T> {
        let mut decoder = self.decoder.into_inner();
        let batches = self.records.par_fold(threads, move |events: &mut Vec<Event<T>>, entry| match entry {
            Entry::Game(record) => {
                let game = decoder.deserialize(&record);
                if record.has_warnings() {
                    events.extend(record.warnings().into_iter().map(Event::Warning));
                }
                events.push(Event::Game(game));
            }
            Entry::Unreadable(passage) | Entry::Text(passage) => {
                let event = |found| if is_error(&found) { Event::Game(Err(found)) } else { Event::Warning(found) };
                events.extend(passage.diagnostic().cloned().map(event));
            }
        });
        ParGames { batches, events: Vec::new().into_iter(), warnings: Vec::new() }
    }

    /// Runs `step` on every game on `threads` threads, for work that should not wait for one consumer.
    ///
    /// Games are folded into batches, each from a few hundred kilobytes of input, which come out in
    /// input order. `step` gets the error of a game that cannot be split or decoded; an error among
    /// the batches is about the input as a whole. Each thread has its own clone of `step`.
    ///
    /// ```
    /// #[derive(serde::Deserialize)]
    /// struct Length {
    ///     plies: u64,
    /// }
    ///
    /// let reader = notation_serde::Reader::new("1. e4 e5 *\n1. d4 *".as_bytes());
    /// let sums = reader.par_fold(0, |sum: &mut u64, record| match record.and_then(|record| record.deserialize()) {
    ///     Ok(Length { plies }) => *sum += plies,
    ///     Err(error) => eprintln!("{error}"),
    /// });
    /// assert_eq!(sums.sum::<Result<u64, _>>()?, 3);
    /// # Ok::<(), notation_serde::Error>(())
    /// ```
    pub fn par_fold<B, F>(self, threads: usize, mut step: F) -> Batches<B>
    where
        B: Default + Send + 'static,
        F: FnMut(&mut B, Result<Record<'_>>) + Clone + Send + 'static,
    {
        let decoder = self.decoder;
        self.records.par_fold(threads, move |batch, entry| match entry {
            Entry::Game(record) => step(batch, Ok(Record { record, decoder: &decoder })),
            Entry::Unreadable(passage) | Entry::Text(passage) => {
                if let Some(error) = passage.diagnostic().filter(|found| is_error(found)) {
                    step(batch, Err(error.clone()));
                }
            }
        })
    }
}

fn is_error(found: &Diagnostic) -> bool {
    found.severity() == Severity::Error
}

/// A game's warnings come before it.
enum Event<T> {
    Warning(Diagnostic),
    Game(Result<T>),
}

/// The iterator of [`Reader::par_deserialize`]. Dropping it stops the threads.
#[must_use]
pub struct ParGames<T> {
    batches: Batches<Vec<Event<T>>>,
    events: vec::IntoIter<Event<T>>,
    warnings: Vec<Diagnostic>,
}

impl<T> ParGames<T> {
    /// The warnings about the last game, and about any free text before it.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.clone()
    }
}

impl<T> Iterator for ParGames<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        self.warnings.clear();
        loop {
            match self.events.next() {
                Some(Event::Game(game)) => return Some(game),
                Some(Event::Warning(warning)) => self.warnings.push(warning),
                None => match self.batches.next()? {
                    Ok(events) => self.events = events.into_iter(),
                    Err(error) => return Some(Err(error)),
                },
            }
        }
    }
}

notation_core::debug_fields!(ParGames<T> {});
