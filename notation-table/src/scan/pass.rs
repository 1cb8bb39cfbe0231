//! The part of a scan that runs on the caller's thread: it opens each source, and hands on the workers' chunks.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use notation_core::{Code, Diagnostic};
use notation_index::__private::Index;

use super::event::{Decoding, Event, Keep, Unprocessed};
use super::open_source::OpenSource;
use super::read_ahead::{ReadAhead, is_small};
use super::state::Scan;
use super::worker::{Chunk, ChunkData, Item, StepFn, Worker};
use crate::observer::Finding;
use crate::source::Source;

/// Goes through some sources with one step. Dropping it stops its threads, and waits for them.
pub struct Pass<T, S, F> {
    step: F,
    keep: Keep,
    threads: usize,
    sources: Range<usize>,
    current: Option<OpenSource<T, S>>,
    /// The bytes of the sources before the current one.
    bytes_before: u64,
    read_ahead: Option<ReadAhead<T, S, F>>,
}

impl<T: Send + 'static, S: ChunkData, F: StepFn<T, S>> Pass<T, S, F> {
    pub fn new(scan: &mut Scan, sources: Range<usize>, keep: Keep, step: F) -> Self {
        if scan.next_source == 0 && scan.query.options.shard.is_none() {
            scan.progress.total_bytes = scan.sources.iter().map(Source::size).sum();
        }
        (scan.next_source, scan.is_incomplete, scan.decoding) = (sources.end, false, Decoding::Utf8);
        scan.usable_games.get_or_insert(0);
        let threads = scan.query.threads();
        let small = scan.sources.get(sources.clone()).unwrap_or_default().iter().filter(|source| is_small(source));
        let read_ahead = (threads > 1 && small.count() > 1).then(|| ReadAhead::new(sources.clone(), threads));
        Pass { step, keep, threads, sources, current: None, bytes_before: 0, read_ahead }
    }

    /// Hands on at most one chunk, each event with the chunk's data. Says whether there may be more.
    pub fn advance<E: From<Diagnostic>>(
        &mut self,
        scan: &mut Scan,
        consume: &mut impl FnMut(Event<'_, T>, &Arc<S>) -> Result<(), E>,
    ) -> Result<bool, E> {
        let is_done = scan.is_at_limit(self.keep);
        let error = match &mut self.current {
            Some(source) if is_done => source.stop(),
            Some(source) => match source.next_chunk() {
                Some(Ok((chunk, bytes_read))) => {
                    scan.progress.bytes = self.bytes_before + bytes_read;
                    return scan.hand_on_chunk(chunk, self.keep, consume).map(|()| true);
                }
                Some(Err(error)) => Some(error),
                None => None,
            },
            None => {
                let Some(index) = self.sources.next().filter(|_| !is_done) else { return Ok(false) };
                let found = self.find_index(scan, index, consume)?;
                match self.open(scan, index, found) {
                    Ok(source) => {
                        (self.current, self.bytes_before) = (Some(source), scan.progress.bytes);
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

    fn find_index<E>(
        &self,
        scan: &mut Scan,
        source: usize,
        consume: &mut impl FnMut(Event<'_, T>, &Arc<S>) -> Result<(), E>,
    ) -> Result<Option<Index>, E> {
        if self.read_ahead.is_some() && is_small(&scan.sources[source]) {
            return Ok(None);
        }
        // Checking an index may mean hashing a large file, which the caller must be able to stop.
        let (progress, mut stop) = (scan.progress, None);
        let found = scan.find_index(source, self.keep, &mut || {
            stop = consume(Event::Progress(progress), &Arc::default()).err();
            stop.as_ref().map_or(Ok(()), |_| Err(io::ErrorKind::Interrupted.into()))
        });
        match (found, stop) {
            (_, Some(error)) => Err(error),
            (Err(Some(finding)), _) => consume(Event::Finding(finding), &Arc::default()).map(|()| None),
            (found, _) => Ok(found.ok()),
        }
    }

    fn open(&mut self, scan: &Scan, index: usize, found: Option<Index>) -> Result<OpenSource<T, S>, Diagnostic> {
        let worker = || Worker::new(scan, self.keep, self.step.clone());
        if let Some(found) = found {
            return OpenSource::through_index(
                found,
                scan,
                index,
                worker().for_source(index, scan.to_skip),
                self.threads,
            );
        }
        self.read_ahead.as_mut().and_then(|ahead| ahead.take(scan, index, worker)).unwrap_or_else(|| {
            let source = &scan.sources[index];
            OpenSource::open(source, &scan.options_for(source), worker().for_source(index, scan.to_skip), self.threads)
        })
    }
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
        self.usable_games = self.usable_games.map(|games| games + chunk.usable_games);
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
                self.selected += 1;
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
            Item::Set(set) => {
                self.selected += set.len();
                self.sets.get_or_insert_default().push(*set);
            }
            Item::Unprocessed(reason, range) => consume(Event::Unprocessed(reason, &bytes[range]))?,
            Item::Finding(finding) if finding.concerns_whole_input() => {
                self.is_incomplete = true;
                consume(Event::Finding(finding))?;
            }
            Item::Finding(finding) if is_wanted => consume(Event::Finding(finding))?,
            Item::Finding(_) => {}
            Item::Expected { if_wanted, otherwise } => self.expected += if is_wanted { if_wanted } else { otherwise },
            Item::Guessed(encoding, games) => *self.guessed.entry(encoding.to_string()).or_default() += games,
            Item::SeenSlot(slot) => _ = self.seen_slots.insert(slot),
            Item::Spelling(spelling, games) => self.spellings.add(spelling, games),
            Item::SeenNames(names) => self.seen_names.extend(names),
            Item::NotANumber(found) => self.not_numbers.entry(found.column).or_insert((0, found.text)).0 += 1,
        }
        Ok(())
    }
}
