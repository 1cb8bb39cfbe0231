//! A source that is being read, chunk by chunk.

use std::collections::VecDeque;
use std::fs::File;
use std::io::Read;

use notation_core::{Batches, Code, Diagnostic, Progress, ReadOptions, Reader};
use notation_index::__private::Index;

use super::indexed::IndexedChunks;
use super::state::Scan;
use super::threads::WorkerThreads;
use super::worker::{Chunk, ChunkData, ReadChunk, StepFn, Worker};
use crate::source::Source;

/// A larger source is shared out by blocks.
pub const SMALL_BYTES: u64 = 1 << 20;

pub struct OpenSource<T, S> {
    /// What was read ahead of its turn.
    ready: VecDeque<ReadChunk<T, S>>,
    /// The games that an index has. The rest of the file comes after them.
    indexed: Option<Box<dyn Iterator<Item = ReadChunk<T, S>> + Send>>,
    /// `None` at the end, when the file is closed.
    rest: Option<Reading<T, S>>,
}

/// The order of the fields matters: dropping `chunks` tells the threads to stop, and dropping `_threads` waits for them.
struct Reading<T, S> {
    chunks: Batches<Chunk<T, S>>,
    _threads: WorkerThreads,
    progress: Progress,
    /// The bytes of the source before those that are read.
    start: u64,
    /// A plain file, its length when it was opened, and its name.
    file: Option<(File, u64, String)>,
}

impl Scan {
    pub(super) fn options_for(&self, source: &Source) -> ReadOptions {
        let options =
            if source.is_export_format { self.query.limits().without_lines() } else { self.query.read_options() };
        options.name(source.name())
    }
}

impl<T: Send + 'static, S: ChunkData> OpenSource<T, S> {
    pub fn open(
        source: &Source,
        options: &ReadOptions,
        worker: Worker<impl StepFn<T, S>>,
        thread_count: usize,
    ) -> Result<Self, Diagnostic> {
        let threads = WorkerThreads::default();
        let reading = if let Some(path) = source.size().and(source.path()) {
            let file =
                File::open(path).ok().and_then(|file| length(&file).map(|len| (file, len, source.name().into())));
            Reading { file, ..Reading::start(options.from_path(path)?, worker, thread_count, threads) }
        } else {
            Reading::start(options.from_reader(threads.watch_reads(source.open()?)), worker, thread_count, threads)
        };
        Ok(OpenSource { ready: VecDeque::new(), indexed: None, rest: Some(reading) })
    }

    pub fn through_index(
        index: Index,
        scan: &Scan,
        source: usize,
        worker: Worker<impl StepFn<T, S>>,
        threads: usize,
    ) -> Result<Self, Diagnostic> {
        let (start, left) = index.bytes();
        let rest = index.rest()?.map(|reader| {
            let threads = if left <= SMALL_BYTES { 1 } else { threads };
            Reading { start, ..Reading::start(reader, worker.clone(), threads, WorkerThreads::default()) }
        });
        let indexed = Box::new(IndexedChunks::new(index, scan, source, worker, threads));
        Ok(OpenSource { ready: VecDeque::new(), indexed: Some(indexed), rest })
    }

    pub fn next_chunk(&mut self) -> Option<ReadChunk<T, S>> {
        self.ready.pop_front().or_else(|| self.read())
    }

    /// Reads to the end, or until `budget` bytes of decompressed input are used up.
    pub fn read_ahead(&mut self, budget: &mut usize) {
        while *budget > 0
            && let Some(read) = self.read()
        {
            *budget = budget.saturating_sub(read.as_ref().map_or(0, |(chunk, _)| chunk.input_bytes));
            self.ready.push_back(read);
        }
    }

    /// Closes the source, and gives an error if its file has become shorter since it was opened.
    pub fn stop(&mut self) -> Option<Diagnostic> {
        let (file, before, name) = self.rest.take()?.file?;
        (length(&file)? < before)
            .then(|| Diagnostic::new(Code::Io, format_args!("{name} became shorter while it was read")))
    }

    fn read(&mut self) -> Option<ReadChunk<T, S>> {
        if let Some(read) = self.indexed.as_mut().and_then(Iterator::next) {
            return Some(read);
        }
        self.indexed = None;
        let reading = self.rest.as_mut()?;
        match reading.chunks.next() {
            Some(Ok(chunk)) => Some(Ok((chunk, reading.start + reading.progress.bytes_read()))),
            Some(Err(error)) => self.rest.take().map(|_| Err(error)),
            None => self.stop().map(Err),
        }
    }
}

impl<T: Send + 'static, S: ChunkData> Reading<T, S> {
    fn start(
        reader: Reader<impl Read + Send + 'static>,
        worker: Worker<impl StepFn<T, S>>,
        thread_count: usize,
        threads: WorkerThreads,
    ) -> Self {
        // A tuple drops its parts in order, so the step is gone before its thread counts as ended.
        let (progress, mut state) = (reader.progress(), (worker, threads.register()));
        let chunks = reader.par_fold(thread_count, move |chunk: &mut Chunk<T, S>, entry| {
            // Each thread's clone of this closure holds this until the thread ends.
            let (worker, _running) = &mut state;
            worker.add(chunk, entry);
        });
        Reading { chunks, _threads: threads, progress, start: 0, file: None }
    }
}

fn length(file: &File) -> Option<u64> {
    file.metadata().ok().map(|metadata| metadata.len())
}
