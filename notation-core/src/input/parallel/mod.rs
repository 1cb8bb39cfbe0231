//! Reading on many threads, with the results of one.
//!
//! Every thread does every job: it reads or decompresses a block, splits it between its first and
//! last split point, and runs the user's step on its games. Only the bytes around the blocks' edges are
//! split in turn, which also numbers the games.

mod block_edges;
mod schedule;

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

use self::block_edges::{EdgeJoiner, Pieces};
use self::schedule::{Shared, Task};
use super::buffer::End;
use super::file::BLOCK;
use super::hole::closing_error;
use super::reader::Reader;
use crate::diagnostic::Diagnostic;
use crate::record::{Entry, Passage, RecordDecoder};

/// More threads than this only cost memory.
const MOST_THREADS: usize = 1024;

/// The batches of [`Reader::par_fold`], in input order. Dropping it stops the threads.
///
/// An error is about the input as a whole, and is the last item.
pub struct Batches<B>(Box<dyn Iterator<Item = Result<B, Diagnostic>> + Send>);

impl<R: Read + Send + 'static> Reader<R> {
    /// Runs `step` on every entry on `threads` threads; 0 means one for each core. WebAssembly uses none.
    ///
    /// Entries are folded into batches, each from a few hundred kilobytes of input. Where batches
    /// end depends on the number of threads, but the entries in them do not. Each thread has its own
    /// clone of `step`, which is the place for scratch space. Threads wait for a slow consumer, so
    /// memory is bounded. A panic in `step` resumes in the consumer.
    ///
    /// ```
    /// use notation_core::{Entry, Reader};
    ///
    /// let reader = Reader::new("1. e4 *\n1. d4 *\n".as_bytes());
    /// let counts = reader.par_fold(4, |games: &mut u64, entry| *games += u64::from(matches!(entry, Entry::Game(_))));
    /// assert_eq!(counts.sum::<Result<u64, _>>()?, 2);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn par_fold<B, F>(mut self, threads: usize, step: F) -> Batches<B>
    where
        B: Default + Send + 'static,
        F: FnMut(&mut B, Entry<'_>) + Clone + Send + 'static,
    {
        let threads = if threads == 0 { thread::available_parallelism().map_or(1, usize::from) } else { threads };
        self.open();
        let (mut archive, games) = (self.archive.take(), Arc::new(AtomicU64::new(0)));
        if archive.is_none() {
            return self.fold_file(threads, step, games);
        }
        let mut batches = self.fold_file(threads, step.clone(), games.clone());
        Batches(Box::new(std::iter::from_fn(move || {
            loop {
                let members = archive.as_mut()?;
                let failure = match batches.next() {
                    Some(Ok(batch)) => return Some(Ok(batch)),
                    last => last.and_then(Result::err),
                };
                let Some((member, options)) = members.next_member(failure) else {
                    return archive.take()?.closing_error().map(Err);
                };
                let threads = if member.is_short { 1 } else { threads };
                let reader = Reader::<R>::of_member(member, options, games.load(Ordering::Relaxed));
                batches = reader.fold_file(threads, step.clone(), games.clone());
            }
        })))
    }

    /// Folds a file or one member of an archive. Before the last batch, it puts the number of its last game in `games`.
    fn fold_file<B, F>(mut self, threads: usize, step: F, games: Arc<AtomicU64>) -> Batches<B>
    where
        B: Default + Send + 'static,
        F: FnMut(&mut B, Entry<'_>) + Clone + Send + 'static,
    {
        self.open();
        if threads == 1 || cfg!(target_family = "wasm") || self.buffer.end != End::Open {
            return self.fold_inline(step, games);
        }
        let (options, is_in_positions) = (self.decoder.options.clone(), self.buffer.splitter.is_in_positions());
        let edges = EdgeJoiner::new(self.buffer);
        let mut source = self.source;
        let parts = Box::new(std::iter::from_fn(move || source.next_part().transpose()));
        let shared = Arc::new(Shared::new(parts, edges, threads.min(MOST_THREADS)));
        for index in 0..threads.min(MOST_THREADS) {
            let (shared, decoder, step) = (shared.clone(), RecordDecoder::new(options.clone()), step.clone());
            let (pieces, games) = (Pieces::new(is_in_positions), games.clone());
            let spawned =
                thread::Builder::new().spawn(move || shared.guard(|| work(&shared, decoder, pieces, &games, step)));
            match spawned {
                Err(error) if index == 0 => return Batches(Box::new(std::iter::once(Err(error.into())))),
                // Fewer threads give the same results.
                Err(_) => break,
                Ok(_) => {}
            }
        }
        Batches(Box::new(shared.into_results()))
    }

    fn fold_inline<B, F>(mut self, mut step: F, games: Arc<AtomicU64>) -> Batches<B>
    where
        B: Default + Send + 'static,
        F: FnMut(&mut B, Entry<'_>) + Send + 'static,
    {
        let mut failure = None;
        Batches(Box::new(std::iter::from_fn(move || {
            let (mut batch, full_at) = (None, self.buffer.splitter.place.offset + BLOCK as u64);
            while failure.is_none() && self.buffer.splitter.place.offset < full_at {
                match self.next_entry() {
                    Some(Ok(entry)) => step(batch.get_or_insert_with(B::default), entry),
                    Some(Err(error)) => failure = Some(error),
                    None => break,
                }
            }
            games.store(self.buffer.splitter.place.games, Ordering::Relaxed);
            batch.map(Ok).or_else(|| failure.take().map(Err))
        })))
    }
}

fn work<B: Default>(
    shared: &Shared<B>,
    mut decoder: RecordDecoder,
    mut pieces: Pieces,
    games: &AtomicU64,
    mut step: impl FnMut(&mut B, Entry<'_>),
) {
    while let Some(task) = shared.next_task() {
        match task {
            Task::Open(parts) => shared.open_part(parts),
            Task::Fill(part, reader, buffer) => shared.fill_block(part, reader, buffer),
            Task::Fold(turn, mut block) => {
                pieces.split_middle(block.bytes(), decoder.options.max_game_bytes);
                if shared.in_turn(turn, |edges| edges.join(block.bytes(), block.end, &mut pieces)).is_none() {
                    return;
                }
                let mut batch = B::default();
                pieces.for_each(block.bytes(), |bytes, segment, tags| {
                    step(&mut batch, decoder.entry(bytes, segment, tags))
                });
                let mut failure =
                    block.error.take().map(|error| Diagnostic::from(error).in_file(&decoder.options.name));
                if block.end.is_final() {
                    games.store(pieces.games, Ordering::Relaxed);
                    failure = closing_error(pieces.holes, failure, &decoder.options);
                } else if let Some(hole) = failure.take() {
                    step(&mut batch, Entry::Text(Passage::lost(hole)));
                }
                shared.deliver(turn, batch, failure, block);
            }
        }
    }
}

impl<B> Iterator for Batches<B> {
    type Item = Result<B, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.0.next()
    }
}

crate::text::debug_fields!(Batches<B> {});
