//! The part of a scan that runs on the caller's thread: it opens each source, and hands on the workers' chunks.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::sync::Arc;

use notation_core::{Batches, Code, Diagnostic, Progress, Reader};

use super::event::{Decoding, Event, Keep, Unprocessed};
use super::state::Scan;
use super::threads::WorkerThreads;
use super::worker::{Chunk, ChunkData, Item, StepFn, Worker};
use crate::observer::Finding;
use crate::source::Source;

/// Goes through some sources with one step. Dropping it stops its threads, and waits for them.
pub struct Pass<T, S, F> {
    step: F,
    keep: Keep,
    sources: Range<usize>,
    current: Option<OpenSource<T, S>>,
}

/// The source that is being read. Fields are dropped in order: `chunks` tells the threads to stop, `_threads` waits.
struct OpenSource<T, S> {
    index: usize,
    chunks: Batches<Chunk<T, S>>,
    _threads: WorkerThreads,
    progress: Progress,
    bytes_before: u64,
    /// A plain file, and its length when it was opened.
    file: Option<(File, u64)>,
}

impl<T: Send + 'static, S: ChunkData, F: StepFn<T, S>> Pass<T, S, F> {
    pub fn new(scan: &mut Scan, sources: Range<usize>, keep: Keep, step: F) -> Self {
        if scan.next_source == 0 && scan.query.options.shard.is_none() {
            scan.progress.total_bytes = scan.sources.iter().map(Source::size).sum();
        }
        (scan.next_source, scan.is_incomplete, scan.decoding) = (sources.end, false, Decoding::Utf8);
        Pass { step, keep, sources, current: None }
    }

    /// Hands on at most one chunk, each event with the chunk's data. Says whether there may be more.
    pub fn advance<E: From<Diagnostic>>(
        &mut self,
        scan: &mut Scan,
        consume: &mut impl FnMut(Event<'_, T>, &Arc<S>) -> Result<(), E>,
    ) -> Result<bool, E> {
        let is_done = scan.is_at_limit(self.keep);
        let error = match &mut self.current {
            Some(source) => match if is_done { None } else { source.chunks.next() } {
                Some(Ok(chunk)) => {
                    scan.progress.bytes = source.bytes_before + source.progress.bytes_read();
                    return scan.hand_on_chunk(chunk, self.keep, consume).map(|()| true);
                }
                Some(Err(error)) => Some(error),
                None => source.shrinking_error(scan),
            },
            None => {
                let Some(index) = self.sources.next().filter(|_| !is_done) else { return Ok(false) };
                match self.open(scan, index) {
                    Ok(source) => {
                        self.current = Some(source);
                        return Ok(true);
                    }
                    Err(error) if scan.query.options.shard.is_some() => return Err(error.into()),
                    Err(error) => Some(error),
                }
            }
        };
        self.current = None;
        let Some(error) = error else { return Ok(true) };
        scan.is_incomplete = true;
        // With nothing else to read, the scan did not run, and must leave no output.
        if scan.sources.len() == 1 && matches!(error.code(), Code::Io | Code::NotPgn) {
            return Err(error.into());
        }
        consume(Event::Finding(Finding::Error(error)), &Arc::default()).map(|()| true)
    }

    fn open(&self, scan: &Scan, index: usize) -> Result<OpenSource<T, S>, Diagnostic> {
        let source = &scan.sources[index];
        let options = if source.is_export_format { scan.query.limits() } else { scan.query.read_options() };
        let (options, threads) = (options.name(source.name()), WorkerThreads::default());
        let Some(path) = source.size().and(source.path()) else {
            return Ok(self.start(scan, index, options.from_reader(threads.watch_reads(source.open()?)), threads));
        };
        let file = File::open(path).ok().and_then(|file| length(&file).map(|length| (file, length)));
        Ok(OpenSource { file, ..self.start(scan, index, options.from_path(path)?, threads) })
    }

    fn start(
        &self,
        scan: &Scan,
        index: usize,
        reader: Reader<impl Read + Send + 'static>,
        threads: WorkerThreads,
    ) -> OpenSource<T, S> {
        let (mut worker, running) = (Worker::new(scan, index, self.keep, self.step.clone()), threads.register());
        let progress = reader.progress();
        let chunks = reader.par_fold(scan.query.threads(), move |chunk: &mut Chunk<T, S>, entry| {
            // Each thread's clone of this closure holds this until the thread ends.
            let _running = &running;
            worker.add(chunk, entry);
        });
        OpenSource { index, chunks, _threads: threads, progress, bytes_before: scan.progress.bytes, file: None }
    }
}

impl<T, S> OpenSource<T, S> {
    fn shrinking_error(&self, scan: &Scan) -> Option<Diagnostic> {
        let (file, before) = self.file.as_ref()?;
        let name = scan.sources[self.index].name();
        (length(file)? < *before)
            .then(|| Diagnostic::new(Code::Io, format_args!("{name} became shorter while it was read")))
    }
}

fn length(file: &File) -> Option<u64> {
    file.metadata().ok().map(|metadata| metadata.len())
}

impl Scan {
    fn is_at_limit(&self, keep: Keep) -> bool {
        self.to_take == 0 && keep == Keep::Nothing
    }

    fn hand_on_chunk<T, S: ChunkData, E>(
        &mut self,
        mut chunk: Chunk<T, S>,
        keep: Keep,
        consume: &mut impl FnMut(Event<'_, T>, &Arc<S>) -> Result<(), E>,
    ) -> Result<(), E> {
        self.progress.games += chunk.games;
        self.decoding = self.decoding.max(chunk.decoding);
        chunk.data.finish();
        let data = Arc::new(chunk.data);
        consume(Event::Progress(self.progress), &data)?;
        for item in chunk.items {
            self.hand_on(item, &chunk.bytes, keep, &mut |event| consume(event, &data))?;
            if self.is_at_limit(keep) {
                break;
            }
        }
        Ok(())
    }

    /// Applies the skip and the limit, which only this thread can count exactly.
    fn hand_on<T, E>(
        &mut self,
        item: Item<T>,
        bytes: &[u8],
        keep: Keep,
        consume: &mut impl FnMut(Event<'_, T>) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_wanted = self.to_skip == 0 && self.to_take > 0;
        match item {
            Item::Selected { result, made, original } => {
                let counter = if self.to_skip > 0 { &mut self.to_skip } else { &mut self.to_take };
                *counter = counter.saturating_sub(1);
                let reason = match result.filter(|_| is_wanted) {
                    Some(Ok(value)) => return consume(Event::Game(&bytes[made], value)),
                    Some(Err(error)) => consume(Event::Finding(error.into())).map(|()| Unprocessed::Broken)?,
                    None => Unprocessed::NotSelected,
                };
                if keep != Keep::Nothing {
                    consume(Event::Unprocessed(reason, &bytes[original]))?;
                }
            }
            Item::Unprocessed(reason, range) => consume(Event::Unprocessed(reason, &bytes[range]))?,
            Item::Finding(finding) if finding.concerns_whole_input() => {
                self.is_incomplete = true;
                consume(Event::Finding(finding))?;
            }
            Item::Finding(finding) if is_wanted => consume(Event::Finding(finding))?,
            Item::Finding(_) => {}
            Item::Expected { if_wanted, otherwise } => self.expected += if is_wanted { if_wanted } else { otherwise },
            Item::SeenSlot(slot) => _ = self.seen_slots.insert(slot),
            Item::SeenNames(names) => self.seen_names.extend(names),
        }
        Ok(())
    }
}
