//! The part of a scan that runs on every thread: it selects games, and runs the step on them.

use std::ops::Range;
use std::sync::Arc;

use notation_core::collection::Aliases;
use notation_core::{Code, Diagnostic, Digest, Encoding, Entry, Passage, Recoding, Record, Severity};
use notation_index::__private::{Bounds, LazyRecord, Segment};

use super::digests::ExpectedDigest;
use super::event::{Decoding, GameSelection, Keep, Unprocessed};
use super::state::Scan;
use crate::columns::{Column, GameSource, Row, RowReader};
use crate::filter::{Conditions, NotANumber, Spelling};
use crate::observer::Finding;

/// The work on one selected game. It may append to its chunk's bytes and to its [`ChunkData`], and gives a value.
pub trait StepFn<T, S>:
    FnMut(&mut Row<'_>, &mut Vec<u8>, &mut S) -> Result<T, Diagnostic> + Clone + Send + 'static
{
}

impl<T, S, F> StepFn<T, S> for F where
    F: FnMut(&mut Row<'_>, &mut Vec<u8>, &mut S) -> Result<T, Diagnostic> + Clone + Send + 'static
{
}

/// What a step builds for all games of a chunk.
pub trait ChunkData: Default + Send + 'static {
    /// Called once the chunk is whole.
    fn finish(&mut self) {}
}

impl ChunkData for () {}

/// How many tag names of a file's first game serve to suggest a column.
const SUGGESTED_NAMES: usize = 100;

/// A chunk, with how many bytes of its source have been read. An error ends the source.
pub type ReadChunk<T, S> = Result<(Chunk<T, S>, u64), Diagnostic>;

/// The results for a part of the input. Where chunks end depends on the number of threads, so
/// whatever is printed comes from `items`, which the consumer can stop in the middle of.
pub struct Chunk<T, S> {
    pub items: Vec<Item<T>>,
    /// The ranges of the items point here.
    pub bytes: Vec<u8>,
    pub data: S,
    pub games: u64,
    /// The games that gave a result, were not selected, or are copied as they are.
    pub usable_games: u64,
    /// The length of its input, after decompression.
    pub input_bytes: usize,
    pub decoding: Decoding,
    seen_slots: Vec<usize>,
}

impl<T, S: Default> Default for Chunk<T, S> {
    fn default() -> Self {
        Chunk {
            items: Vec::new(),
            bytes: Vec::new(),
            data: S::default(),
            games: 0,
            usable_games: 0,
            input_bytes: 0,
            decoding: Decoding::Utf8,
            seen_slots: Vec::new(),
        }
    }
}

pub enum Item<T> {
    /// `result` is `None` for a game that is sure to be skipped.
    Selected {
        result: Option<Result<T, Diagnostic>>,
        made: Range<usize>,
        original: Range<usize>,
    },
    Unprocessed(Unprocessed, Range<usize>),
    /// Selected games that get no rows, since the scan takes them as a set.
    Set(Box<GameSelection>),
    Finding(Finding),
    /// What a file that replaces an input must hold for the next piece. The skip and the limit decide which.
    Expected {
        if_wanted: Digest,
        otherwise: Digest,
    },
    /// A game has the tag of this column.
    SeenSlot(usize),
    SeenNames(Vec<String>),
    /// A spelling of a name that was asked for, in so many games.
    Spelling(Spelling, u64),
    NotANumber(Box<NotANumber>),
    /// The encoding of so many games was guessed: one, or none for text between games.
    Guessed(Encoding, u64),
}

#[derive(Clone)]
pub struct Worker<F> {
    judge: Judge<F>,
    rows: RowReader,
    aliases: Option<Arc<Aliases>>,
    watched_slots: Vec<usize>,
    source: usize,
    /// Whether the output has the bytes of the games, and not their text.
    copies_bytes: bool,
    expectation: Option<ExpectedDigest>,
}

/// What a worker does with a row, wherever the row's values come from.
#[derive(Clone)]
struct Judge<F> {
    step: F,
    conditions: Conditions,
    keep: Keep,
    to_skip: u64,
    has_skip_or_limit: bool,
}

impl<F> Worker<F> {
    pub fn new(scan: &Scan, keep: Keep, step: F) -> Self {
        let (conditions, has_skip_or_limit) = (scan.query.conditions.clone(), scan.has_skip_or_limit());
        Worker {
            judge: Judge { step, conditions, keep, to_skip: 0, has_skip_or_limit },
            rows: RowReader::new(&scan.query.columns),
            aliases: scan.query.aliases(),
            watched_slots: scan.query.columns.watched_slots().collect(),
            source: 0,
            copies_bytes: keep == Keep::Bytes || scan.expectation.as_ref().is_some_and(ExpectedDigest::is_of_copy),
            expectation: scan.expectation.clone(),
        }
    }

    /// Sets it to work on a source, whose first `to_skip` selected games are sure to be skipped.
    pub fn for_source(self, source: usize, to_skip: u64) -> Self {
        Worker { source, judge: Judge { to_skip, ..self.judge }, ..self }
    }

    /// Which games of a segment are selected.
    pub fn bounds<T, S>(&mut self, chunk: &mut Chunk<T, S>, segment: &Segment) -> Bounds {
        // The index has the names as they were before they were renamed.
        let is_renamed = |column: &Column| self.aliases.is_some() && column.is_player();
        let place = |column: &Column| self.rows.stored_columns().place(column).filter(|_| !is_renamed(column));
        let (bounds, spellings) = self.judge.conditions.bounds(segment, &place);
        chunk.items.extend(spellings.into_iter().map(|(spelling, games)| Item::Spelling(spelling, games)));
        bounds
    }

    /// Works on a game that an index holds. It keeps nothing of a game that gives no result.
    #[inline]
    pub fn add_held<'a, T, S>(&'a mut self, chunk: &mut Chunk<T, S>, game: &'a LazyRecord<'a>, is_sure: bool)
    where
        F: StepFn<T, S>,
    {
        let item = self.judge.select(chunk, &mut self.rows.row(GameSource::Index(game), self.source), is_sure);
        if let Some(record) = game.if_read() {
            if record.has_warnings() {
                chunk.items.push(Item::Finding(Finding::NonStandardSyntax(record.warning_codes())));
            }
            chunk.note(record.recoding(), self.copies_bytes, 1);
        }
        chunk.items.extend(item);
    }

    pub fn add<T, S>(&mut self, chunk: &mut Chunk<T, S>, entry: Entry<'_>)
    where
        F: StepFn<T, S>,
    {
        if let Some(expectation) = self.expectation.as_ref().filter(|_| !matches!(entry, Entry::Game(_))) {
            let digest = expectation.of_entry(&entry);
            chunk.items.push(Item::Expected { if_wanted: digest, otherwise: digest });
        }
        if let Entry::Unreadable(passage) | Entry::Text(passage) = &entry
            && (self.judge.keep != Keep::Nothing
                || passage.diagnostic().is_some_and(|error| error.code() == Code::BadEncoding))
        {
            chunk.note(passage.recoding(), self.copies_bytes, passage.is_whole_game().into());
        }
        match entry {
            Entry::Game(record) => match self.aliases.as_ref().and_then(|aliases| aliases.renamed(&record)) {
                Some(renamed) => self.add_game(chunk, &renamed.record(), &record),
                None => self.add_game(chunk, &record, &record),
            },
            Entry::Unreadable(passage) if passage.is_whole_game() => {
                chunk.add_passage(Unprocessed::Broken, &passage, self.judge.keep)
            }
            Entry::Unreadable(passage) => {
                chunk.add_passage(
                    Unprocessed::Oversized { is_first: passage.diagnostic().is_some() },
                    &passage,
                    self.judge.keep,
                );
            }
            Entry::Text(passage) => chunk.add_passage(Unprocessed::Text, &passage, self.judge.keep),
        }
    }

    /// `as_read` is the game before its players were renamed. Only it knows how the text was decoded.
    fn add_game<T, S>(&mut self, chunk: &mut Chunk<T, S>, record: &Record<'_>, as_read: &Record<'_>)
    where
        F: StepFn<T, S>,
    {
        chunk.games += 1;
        chunk.input_bytes += record.bytes().len();
        let mut row = self.rows.row(GameSource::Text(record), self.source);
        for &slot in &self.watched_slots {
            if !chunk.seen_slots.contains(&slot) && row.has_tag(slot) {
                chunk.seen_slots.push(slot);
                chunk.items.push(Item::SeenSlot(slot));
            }
        }
        if record.number() == 1 {
            chunk.items.push(Item::SeenNames(record.tag_names().take(SUGGESTED_NAMES).map(String::from).collect()));
        }

        let item = self.judge.select(chunk, &mut row, false);
        if as_read.has_warnings() {
            chunk.items.push(Item::Finding(Finding::NonStandardSyntax(as_read.warning_codes())));
        }
        if let Some(expectation) = &self.expectation {
            let is_made = matches!(item, Some(Item::Selected { result: Some(Ok(_)), .. }));
            let if_wanted = if is_made { expectation.of_made(record) } else { expectation.of_copied(as_read) };
            let otherwise =
                if is_made && self.judge.has_skip_or_limit { expectation.of_copied(as_read) } else { if_wanted };
            chunk.items.push(Item::Expected { if_wanted, otherwise });
        }
        chunk.note(as_read.recoding(), self.copies_bytes, 1);
        chunk.items.extend(item);
    }
}

impl<F> Judge<F> {
    /// Tests a game unless it `is_sure` to be selected, and runs the step. Gives its item, which must come last.
    #[inline]
    fn select<T, S>(&mut self, chunk: &mut Chunk<T, S>, row: &mut Row<'_>, is_sure: bool) -> Option<Item<T>>
    where
        F: StepFn<T, S>,
    {
        let accepted = if is_sure { Ok(true) } else { self.conditions.accepts(row) };
        let is_tested = accepted.is_ok();
        let item = match accepted {
            Ok(true) => {
                row.begin_output();
                let start = chunk.bytes.len();
                // The Nth game of a source is at most the Nth that is selected from it.
                let result = (row.number() > self.to_skip).then(|| (self.step)(row, &mut chunk.bytes, &mut chunk.data));
                let is_made = matches!(result, Some(Ok(_)));
                if !is_made {
                    chunk.bytes.truncate(start);
                }
                let made = start..chunk.bytes.len();
                let original =
                    chunk.copy(row, if is_made && !self.has_skip_or_limit { Keep::Nothing } else { self.keep });
                Some(Item::Selected { result, made, original })
            }
            Ok(false) => chunk.unprocessed(Unprocessed::NotSelected, row, self.keep),
            Err(error) => {
                row.take_error();
                chunk.items.push(Item::Finding(error.into()));
                chunk.unprocessed(Unprocessed::Broken, row, self.keep)
            }
        };

        let is_broken = !is_tested || matches!(item, Some(Item::Selected { result: Some(Err(_)), .. }));
        chunk.usable_games += u64::from(!is_broken || self.keep != Keep::Nothing);

        // Findings go before their game, after which a limit may stop the scan.
        if let Some(error) = row.take_error()
            && !matches!(item, Some(Item::Selected { result: Some(Err(_)), .. }))
        {
            chunk.items.push(Item::Finding(error.into()));
        }
        chunk.items.extend(
            row.take_bad_values()
                .map(|warning| Item::Finding(Finding::Warning(warning.with_severity(Severity::Warning)))),
        );
        for spelling in self.conditions.take_spellings() {
            chunk.items.push(Item::Spelling(spelling, 1));
        }
        if let Some(found) = self.conditions.take_not_a_number() {
            chunk.items.push(Item::NotANumber(Box::new(found)));
        }
        item
    }
}

impl<T, S> Chunk<T, S> {
    /// Notes how a piece of input was decoded. Call it after all work on a game, since decoding waits to be needed.
    #[inline]
    fn note(&mut self, recoding: Recoding, copies_bytes: bool, games: u64) {
        if let Recoding::Guessed(encoding) = recoding {
            self.items.push(Item::Guessed(encoding, games));
        }
        self.decoding = match recoding {
            Recoding::None => return,
            _ if copies_bytes && !recoding.changes_bytes() => return,
            Recoding::Guessed(_) | Recoding::Chosen(_) => self.decoding.max(Decoding::Legacy),
            _ => Decoding::Mixed,
        };
    }

    fn copy(&mut self, row: &Row<'_>, keep: Keep) -> Range<usize> {
        let start = self.bytes.len();
        match keep {
            Keep::Nothing => {}
            Keep::Bytes => self.bytes.extend_from_slice(row.record().bytes()),
            Keep::Text => self.bytes.extend_from_slice(row.record().text().as_bytes()),
        }
        start..self.bytes.len()
    }

    fn unprocessed(&mut self, unprocessed: Unprocessed, row: &Row<'_>, keep: Keep) -> Option<Item<T>> {
        (keep != Keep::Nothing).then(|| Item::Unprocessed(unprocessed, self.copy(row, keep)))
    }

    pub fn add_passage_finding(&mut self, found: Diagnostic) {
        let is_error = found.severity() == Severity::Error;
        self.items.push(Item::Finding(if is_error { Finding::Error(found) } else { Finding::TextBetweenGames(found) }));
    }

    fn add_passage(&mut self, unprocessed: Unprocessed, passage: &Passage<'_>, keep: Keep) {
        self.input_bytes += passage.bytes().len();
        if let Some(diagnostic) = passage.diagnostic().cloned() {
            self.add_passage_finding(diagnostic);
        }
        if keep == Keep::Nothing || passage.bytes().is_empty() {
            return;
        }
        let start = self.bytes.len();
        // What cannot be decoded is kept as it is, since a replacement character would lose it.
        let text = (keep == Keep::Text).then(|| passage.to_text());
        let text = text.filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
        let bytes = text.as_deref().map_or(passage.bytes(), str::as_bytes);
        self.bytes.extend_from_slice(bytes);
        if unprocessed != Unprocessed::Broken {
            self.bytes.extend_from_slice(passage.separator().as_bytes());
        }
        self.items.push(Item::Unprocessed(unprocessed, start..self.bytes.len()));
    }
}
