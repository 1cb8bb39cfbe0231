//! Reads a source through its index.
//!
//! The index narrows which games get a row, and gives the rows their values. The conditions and the step are those of
//! any scan, and so are the chunks that come out.

use std::io;
use std::iter::Peekable;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::{thread, vec};

use notation_core::{Code, Diagnostic, Entry};
use notation_index::__private::{GameSet, Games, Index, IndexedGame, LazyRecord, Segment, Unusable};

use super::event::{GameSelection, Keep};
use super::state::Scan;
use super::worker::{Chunk, ChunkData, Item, ReadChunk, StepFn, Worker};
use crate::observer::Finding;
use crate::pool::Pool;
use crate::source::Source;

/// A job takes games until their text is this long.
const JOB_TEXT_BYTES: u64 = 1 << 20;

/// From this size on, a file takes long enough to read for an index to be worth a tip.
const LARGE_FILE_BYTES: u64 = 100 << 20;

impl Scan {
    /// The index of a source, if it has one that serves. If not, there may be something to say about that.
    pub(super) fn find_index(
        &mut self,
        source: usize,
        keep: Keep,
        tick: &mut dyn FnMut() -> io::Result<()>,
    ) -> Result<Index, Option<Finding>> {
        let source: &Source = &self.sources[source];
        // An index does not help a scan that hands on all of its input.
        let serves = keep == Keep::Nothing && self.expectation.is_none() && !self.query.options.no_index;
        let (size, path) =
            source.size().zip(source.path()).filter(|_| serves && !source.is_export_format).ok_or(None)?;
        let name = notation_core::printable(source.name());
        Index::open(path, &self.options_for(source), tick).map_err(|unusable| match unusable {
            Unusable::Stale(fault) => Some(Finding::summary(
                Diagnostic::new(Code::Io, format_args!("the index of {name} {fault}, so the file is read without it"))
                    .with_hint("index the file again, or delete its index"),
            )),
            Unusable::Missing
                if size >= LARGE_FILE_BYTES && (self.sets.is_some() || self.query.options.has_tests()) =>
            {
                let is_first = !std::mem::replace(&mut self.has_given_tip, true);
                is_first.then(|| {
                    Finding::Tip(format!("tip: `notation index` makes such questions about {name} much quicker"))
                })
            }
            _ => None,
        })
    }
}

/// A segment, and what its index says of the query.
struct Plan {
    segment: Arc<Segment>,
    sure: GameSet,
    /// The games that must be read from their text.
    listed: GameSet,
}

/// A run of games, of which some get a row.
struct Job<F> {
    index: Index,
    plan: Arc<Plan>,
    range: Range<usize>,
    games: Vec<usize>,
    worker: Worker<F>,
    wants_warnings: bool,
    /// How many bytes of the source are done after it.
    bytes: u64,
}

/// The chunks of the games in an index's segments.
pub struct IndexedChunks<T, S, F> {
    index: Index,
    source: usize,
    worker: Worker<F>,
    /// Whether the games that are sure to be selected are handed on as a set.
    takes_sets: bool,
    has_aliases: bool,
    watched_tags: Vec<(usize, String)>,
    segments: vec::IntoIter<Arc<Segment>>,
    /// The segment that jobs are being made of, its games that still need a row, and the first game of the next job.
    current: Option<(Arc<Plan>, Peekable<Games>, usize)>,
    /// The games of the earlier segments, and of all.
    games: (u64, u64),
    threads: usize,
    pool: Option<JobPool<T, S, F>>,
}

type JobPool<T, S, F> = Pool<Job<F>, thread::Result<ReadChunk<T, S>>>;

impl<T: Send + 'static, S: ChunkData, F: StepFn<T, S>> IndexedChunks<T, S, F> {
    pub fn new(index: Index, scan: &Scan, source: usize, worker: Worker<F>, threads: usize) -> Self {
        let (columns, has_aliases) = (&scan.query.columns, scan.query.aliases().is_some());
        IndexedChunks {
            source,
            worker,
            takes_sets: scan.sets.is_some() && !scan.has_skip_or_limit() && !has_aliases,
            has_aliases,
            watched_tags: columns.watched_slots().map(|slot| (slot, columns.tag_in(slot).into())).collect(),
            segments: Vec::from_iter(index.segments().cloned()).into_iter(),
            current: None,
            games: (0, index.segments().map(|segment| segment.games() as u64).sum()),
            threads,
            pool: None,
            index,
        }
    }

    /// Asks the index about a segment. Gives a chunk with what holds for all of it.
    fn begin(&mut self, segment: Arc<Segment>) -> Chunk<T, S> {
        let (mut listed, mut chunk) = (segment.listed(), Chunk::default());
        let mut bounds = self.worker.bounds(&mut chunk, &segment);
        let seen = self.watched_tags.iter().filter(|(_, tag)| segment.may_have_tag(tag));
        chunk.items.extend(seen.map(|&(slot, _)| Item::SeenSlot(slot)));
        if !self.watched_tags.is_empty() {
            chunk.items.push(Item::SeenNames(segment.tag_names().map(String::from).collect()));
        }
        bounds.sure.difference_with(&listed);
        bounds.possible |= &listed;
        if self.has_aliases {
            // Players are renamed in a game's text.
            listed.insert_range(..);
        }
        if self.takes_sets && !bounds.sure.is_clear() {
            bounds.possible.difference_with(&bounds.sure);
            let games = std::mem::take(&mut bounds.sure);
            chunk.items.push(Item::Set(Box::new(GameSelection {
                source: self.source,
                segment: segment.clone(),
                games,
            })));
        }
        let games = bounds.possible.into_ones();
        self.current = Some((Arc::new(Plan { segment, sure: bounds.sure, listed }), games.peekable(), 0));
        chunk
    }

    fn next_job(&mut self) -> Option<Job<F>> {
        let (plan, unsent, first) = self.current.as_mut()?;
        let (plan, mut games, mut text_bytes) = (plan.clone(), Vec::new(), 0_u64);
        let length = plan.segment.lengths();
        while text_bytes < JOB_TEXT_BYTES
            && let Some(game) = unsent.next()
        {
            games.push(game);
            text_bytes = text_bytes.saturating_add(length(game));
        }
        drop(length);
        // Text may also follow the last game.
        let end = unsent.peek().copied().unwrap_or(plan.segment.games() + 1);
        let (range, done) = (std::mem::replace(first, end)..end, self.games.0 + end.min(plan.segment.games()) as u64);
        if end > plan.segment.games() {
            (self.current, self.games.0) = (None, done);
        }
        let (index, worker, bytes) = (self.index.clone(), self.worker.clone(), self.bytes_of(done));
        Some(Job { index, plan, range, games, worker, wants_warnings: !self.takes_sets, bytes })
    }

    fn next_chunk(&mut self) -> io::Result<Option<ReadChunk<T, S>>> {
        let resume = |done: thread::Result<_>| done.unwrap_or_else(|panic| resume_unwind(panic));
        while let Some(job) = self.next_job() {
            // Most questions leave a few games, which are not worth a thread.
            if job.range.start == 0 {
                return Ok(Some(job.run()));
            }
            let run = |job: Job<F>| catch_unwind(AssertUnwindSafe(|| job.run()));
            let pool = self.pool.get_or_insert_with(|| Pool::new(self.threads, run).jobs_per_thread(2));
            if let Some(done) = pool.submit(job)? {
                return Ok(Some(resume(done)));
            }
        }
        if let Some(done) = self.pool.as_mut().map(Pool::take).transpose()?.flatten() {
            return Ok(Some(resume(done)));
        }
        Ok(self.segments.next().map(|segment| Ok((self.begin(segment), self.bytes_of(self.games.0)))))
    }

    /// About how many bytes of the source the first games take.
    fn bytes_of(&self, games: u64) -> u64 {
        (u128::from(self.index.bytes().0) * u128::from(games) / u128::from(self.games.1.max(1))) as u64
    }
}

impl<T: Send + 'static, S: ChunkData, F: StepFn<T, S>> Iterator for IndexedChunks<T, S, F> {
    type Item = ReadChunk<T, S>;

    fn next(&mut self) -> Option<ReadChunk<T, S>> {
        self.next_chunk().unwrap_or_else(|error| Some(Err(error.into())))
    }
}

impl<F> Job<F> {
    fn run<T, S: ChunkData>(mut self) -> ReadChunk<T, S>
    where
        F: StepFn<T, S>,
    {
        let Plan { segment, sure, listed } = &*self.plan;
        let (mut chunk, mut text) = (Chunk::default(), self.index.text_reader());
        let passages = segment.passages(self.range.clone(), self.wants_warnings, self.index.options());
        let mut passages = passages.into_iter().peekable();
        for &game in &self.games {
            while let Some((_, found)) = passages.next_if(|&(before, _)| before <= game) {
                chunk.add_passage_finding(found);
            }
            if listed.contains(game) {
                self.worker.add(&mut chunk, Entry::Game(text.record(segment, game)));
            } else {
                let record = LazyRecord::new(IndexedGame { segment, game }, &mut text);
                self.worker.add_held(&mut chunk, &record, sure.contains(game));
            }
        }
        passages.for_each(|(_, found)| chunk.add_passage_finding(found));
        if text.has_failed() {
            return Err(self.index.failure());
        }
        chunk.games = (self.range.start..self.range.end.min(segment.games())).len() as u64;
        chunk.usable_games += chunk.games - self.games.len() as u64;
        Ok((chunk, self.bytes))
    }
}
