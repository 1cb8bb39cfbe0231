//! The half of a scan that runs on every thread.

use std::ops::Range;

use notation_core::{Code, Diagnostic, Digest, Entry, Passage, Record, Severity};

use super::proof::Expectation;
use super::selection::Selection;
use super::{Decoding, Keep, Rest, Scan, Step};
use crate::columns::Evaluator;
use crate::report::Finding;

/// How many tag names of a file's first game serve to suggest a column.
const SUGGESTED_NAMES: usize = 100;

/// The results for a stretch of input. Where stretches end depends on the number of threads, so
/// whatever is printed comes from `items`, which the consumer can stop in the middle of.
pub struct Batch<T> {
    pub items: Vec<Item<T>>,
    /// The ranges of the items point here.
    pub bytes: Vec<u8>,
    pub games: u64,
    pub decoding: Decoding,
    seen_slots: Vec<usize>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Batch { items: Vec::new(), bytes: Vec::new(), games: 0, decoding: Decoding::Needless, seen_slots: Vec::new() }
    }
}

pub enum Item<T> {
    /// `result` is `None` for a game that is sure to be skipped.
    Selected {
        result: Option<Result<T, Diagnostic>>,
        made: Range<usize>,
        original: Range<usize>,
    },
    Rest(Rest, Range<usize>),
    Finding(Finding),
    /// What a file that replaces an input must hold for the next piece. `--skip` and `--limit` decide which.
    Expected {
        if_wanted: Digest,
        otherwise: Digest,
    },
    /// A game has the tag of this column.
    SeenSlot(usize),
    SeenNames(Vec<String>),
}

#[derive(Clone)]
pub struct Worker<F> {
    step: F,
    selection: Selection,
    evaluator: Evaluator,
    watched_slots: Vec<usize>,
    source: usize,
    keep: Keep,
    to_skip: u64,
    has_window: bool,
    expectation: Option<Expectation>,
}

impl<F> Worker<F> {
    pub fn new(scan: &Scan<'_>, source: usize, keep: Keep, step: F) -> Self {
        Worker {
            step,
            selection: scan.selection.clone(),
            evaluator: scan.plan.evaluator(),
            watched_slots: scan.plan.watched_slots().collect(),
            source,
            keep,
            to_skip: scan.to_skip,
            // No input has so many games that an absent limit counts down to this.
            has_window: scan.to_skip > 0 || scan.to_take < u64::MAX / 2,
            expectation: scan.proof.as_ref().map(|proof| proof.expectation.clone()),
        }
    }

    pub fn keep(&self) -> Keep {
        self.keep
    }

    pub fn add<T>(&mut self, batch: &mut Batch<T>, entry: Entry<'_>)
    where
        F: Step<T>,
    {
        if let Some(expectation) = self.expectation.as_ref().filter(|_| !matches!(entry, Entry::Game(_))) {
            let digest = expectation.of_entry(&entry);
            batch.items.push(Item::Expected { if_wanted: digest, otherwise: digest });
        }
        match entry {
            Entry::Game(record) => self.add_game(batch, &record),
            Entry::Unreadable(passage) if passage.is_whole_game() => {
                batch.add_passage(Rest::Broken, &passage, self.keep)
            }
            Entry::Unreadable(passage) => {
                batch.add_passage(Rest::Oversized { is_first: passage.diagnostic().is_some() }, &passage, self.keep);
            }
            Entry::Text(passage) => batch.add_passage(Rest::Text, &passage, self.keep),
        }
    }

    fn add_game<T>(&mut self, batch: &mut Batch<T>, record: &Record<'_>)
    where
        F: Step<T>,
    {
        batch.games += 1;
        if self.keep == Keep::Text {
            batch.compare(record.bytes(), record.text().as_bytes());
        }
        let mut row = self.evaluator.row(record, self.source);
        for &slot in &self.watched_slots {
            if !batch.seen_slots.contains(&slot) && row.has_tag(slot) {
                batch.seen_slots.push(slot);
                batch.items.push(Item::SeenSlot(slot));
            }
        }
        if record.number() == 1 {
            batch.items.push(Item::SeenNames(record.tags().take(SUGGESTED_NAMES).map(|tag| tag.0.into()).collect()));
        }

        let item = match self.selection.admits(&mut row) {
            Ok(true) => {
                row.begin_output();
                let start = batch.bytes.len();
                // The Nth game of a source is at most the Nth that is selected from it.
                let result = (record.number() > self.to_skip).then(|| (self.step)(&mut row, &mut batch.bytes));
                let is_made = matches!(result, Some(Ok(_)));
                if !is_made {
                    batch.bytes.truncate(start);
                }
                let made = start..batch.bytes.len();
                let original = batch.copy(record, if is_made && !self.has_window { Keep::Nothing } else { self.keep });
                Some(Item::Selected { result, made, original })
            }
            Ok(false) => batch.rest(Rest::Passed, record, self.keep),
            Err(fault) => {
                batch.items.push(Item::Finding(fault.into()));
                batch.rest(Rest::Broken, record, self.keep)
            }
        };

        // Findings go before their game, after which a limit may stop the scan.
        let took_liberty = row.took_liberty();
        batch.items.extend(row.take_misfits().map(|misfit| Item::Finding(Finding::Warning(misfit))));
        if took_liberty || record.has_warnings() {
            batch.items.push(Item::Finding(Finding::Liberty));
        }
        if let Some(expectation) = &self.expectation {
            let is_made = matches!(item, Some(Item::Selected { result: Some(Ok(_)), .. }));
            let if_wanted = if is_made { expectation.of_made(record) } else { expectation.of_copied(record) };
            let otherwise = if is_made && self.has_window { expectation.of_copied(record) } else { if_wanted };
            batch.items.push(Item::Expected { if_wanted, otherwise });
        }
        batch.items.extend(item);
    }
}

impl<T> Batch<T> {
    fn compare(&mut self, raw: &[u8], decoded: &[u8]) {
        if raw != decoded {
            let was_utf8 = str::from_utf8(raw).is_ok();
            self.decoding = self.decoding.max(if was_utf8 { Decoding::Misfit } else { Decoding::Legacy });
        }
    }

    fn copy(&mut self, record: &Record<'_>, keep: Keep) -> Range<usize> {
        let start = self.bytes.len();
        match keep {
            Keep::Nothing => {}
            Keep::Bytes => self.bytes.extend_from_slice(record.bytes()),
            Keep::Text => self.bytes.extend_from_slice(record.text().as_bytes()),
        }
        start..self.bytes.len()
    }

    fn rest(&mut self, rest: Rest, record: &Record<'_>, keep: Keep) -> Option<Item<T>> {
        (keep != Keep::Nothing).then(|| Item::Rest(rest, self.copy(record, keep)))
    }

    fn add_passage(&mut self, rest: Rest, passage: &Passage<'_>, keep: Keep) {
        if let Some(diagnostic) = passage.diagnostic().cloned() {
            if diagnostic.code() == Code::BadEncoding {
                self.decoding = Decoding::Misfit;
            }
            let is_error = diagnostic.severity() == Severity::Error;
            self.items.push(Item::Finding(if is_error {
                Finding::Error(diagnostic)
            } else {
                Finding::Aside(diagnostic)
            }));
        }
        if keep == Keep::Nothing || passage.bytes().is_empty() {
            return;
        }
        let start = self.bytes.len();
        // What cannot be decoded is kept as it is, since a replacement character would lose it.
        let text = (keep == Keep::Text).then(|| passage.to_text());
        let text = text.filter(|text| !text.contains(char::REPLACEMENT_CHARACTER));
        let bytes = text.as_deref().map_or(passage.bytes(), str::as_bytes);
        self.compare(passage.bytes(), bytes);
        self.bytes.extend_from_slice(bytes);
        if rest != Rest::Broken {
            self.bytes.extend_from_slice(passage.separator().as_bytes());
        }
        self.items.push(Item::Rest(rest, start..self.bytes.len()));
    }
}
