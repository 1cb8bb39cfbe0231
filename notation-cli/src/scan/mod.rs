//! Takes the selected games of every source through a command's step, on all threads, and hands
//! on the results in input order.

mod guard;
mod proof;
mod selection;
mod worker;

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;

use anyhow::{Result, bail};
use notation_core::search::{OpeningBook, Search};
use notation_core::{Code, Diagnostic, ReadOptions, Reader};

use self::guard::ReadFiles;
pub use self::proof::Change;
use self::proof::Proof;
use self::selection::Selection;
use self::worker::{Batch, Item, Worker};
use crate::columns::{Column, Plan, Row};
use crate::input::{Input, Source};
use crate::report::{Finding, Report, concerns_whole_input};

/// A command's work on one game: it appends bytes, and gives a value.
pub trait Step<T>: FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static {}

impl<T, F> Step<T> for F where F: FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static {}

/// What becomes of input that gives no result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    /// It is handed on as it is in the file.
    Bytes,
    /// It is handed on as UTF-8.
    Text,
}

/// What it took to turn the input into UTF-8.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Decoding {
    Needless,
    /// An encoding that was guessed or chosen.
    Legacy,
    /// Some text is not in the encoding that was chosen.
    Misfit,
}

pub enum Event<'a, T> {
    /// What the step made of a selected game.
    Game(&'a [u8], T),
    Rest(Rest, &'a [u8]),
    Finding(Finding),
}

/// Input that gave no result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    /// A game that was not selected.
    Passed,
    /// A game that cannot be read, or on which the selection or the step failed.
    Broken,
    /// A piece of a game that is too large to read, with its separator.
    Oversized { is_first: bool },
    /// A piece of text between games, with its separator.
    Text,
}

/// One pass over a command's input.
pub struct Scan<'a> {
    report: &'a Report,
    sources: Vec<Source>,
    converted: BTreeSet<usize>,
    read_files: ReadFiles,
    options: ReadOptions,
    limits: ReadOptions,
    threads: usize,
    is_sharded: bool,
    plan: Plan,
    selection: Selection,
    to_skip: u64,
    to_take: u64,
    /// Games that were read, whether selected or not.
    games: u64,
    seen_slots: BTreeSet<usize>,
    seen_names: BTreeSet<String>,
    is_cut: bool,
    decoding: Decoding,
    has_other_letters: bool,
    /// Only while an input is being replaced.
    proof: Option<Proof>,
}

impl<'a> Scan<'a> {
    pub fn new(input: &Input, report: &'a Report) -> Result<Scan<'a>> {
        let book = input.openings.as_ref().map(OpeningBook::from_path).transpose()?;
        let mut plan = Plan::new(book.map(Arc::new));
        let selection = Selection::new(input, &mut plan)?;
        let sources = Source::list(&input.files, report)?;
        if input.shard.is_some() && sources.iter().any(|source| source.size().is_none()) {
            bail!("--shard needs a file that it can seek in, not a pipe");
        }
        Ok(Scan {
            report,
            read_files: ReadFiles::new(input, &sources),
            sources,
            converted: BTreeSet::new(),
            limits: input.limits(),
            options: input.read_options(),
            threads: input.threads(),
            is_sharded: input.shard.is_some(),
            plan,
            selection,
            to_skip: input.skip.unwrap_or(0),
            to_take: input.limit.unwrap_or(u64::MAX),
            games: 0,
            seen_slots: BTreeSet::new(),
            seen_names: BTreeSet::new(),
            is_cut: false,
            decoding: Decoding::Needless,
            has_other_letters: input.pieces.is_some(),
            proof: None,
        })
    }

    /// A column of games that the user named, for the step to ask its [`Row`] for.
    pub fn column(&mut self, name: &str) -> Result<Column> {
        let column = self.plan.output(name)?.of_games()?;
        self.plan.watch(&column);
        Ok(column)
    }

    pub fn plan(&mut self) -> &mut Plan {
        &mut self.plan
    }

    /// Selects only the games that `search` finds.
    pub fn require(&mut self, search: Search) {
        self.selection.require(search);
    }

    /// Lowers the limit to `games`.
    pub fn stop_after(&mut self, games: u64) {
        self.to_take = self.to_take.min(games);
    }

    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// Reads a source from the PGN that it was converted to, which is in UTF-8 and English.
    pub fn replace_by_conversion(&mut self, index: usize, source: Source) {
        self.converted.insert(index);
        self.replace_source(index, source);
    }

    pub fn replace_source(&mut self, index: usize, source: Source) {
        self.sources[index] = source;
    }

    /// Whether a source could not be read to its end.
    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    /// The worst that was met, under [`Keep::Text`].
    pub fn decoding(&self) -> Decoding {
        self.decoding
    }

    /// Runs `step` on each selected game, and reports what is found on the way.
    pub fn run<T: Send + 'static>(
        &mut self,
        step: impl FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static,
        mut consume: impl FnMut(&[u8], T) -> Result<()>,
    ) -> Result<()> {
        let report = self.report;
        self.run_all(Keep::Nothing, step, |event| {
            match event {
                Event::Game(bytes, value) => consume(bytes, value)?,
                Event::Finding(finding) => report.finding(finding),
                Event::Rest(..) => {}
            }
            Ok(())
        })
    }

    /// Like [`Scan::run`], but findings and the rest of the input go to `consume` too.
    pub fn run_all<T: Send + 'static>(
        &mut self,
        keep: Keep,
        step: impl FnMut(&mut Row<'_>, &mut Vec<u8>) -> Result<T, Diagnostic> + Clone + Send + 'static,
        mut consume: impl FnMut(Event<'_, T>) -> Result<()>,
    ) -> Result<()> {
        self.each_source(|scan, index| scan.run_source(index, keep, step.clone(), &mut consume))
    }

    /// Frames the calls of [`Scan::run_source`], for a command that treats each source apart.
    pub fn each_source(&mut self, mut visit: impl FnMut(&mut Self, usize) -> Result<()>) -> Result<()> {
        let total = self.sources.iter().map(Source::size).sum::<Option<u64>>();
        self.report.start_progress(total.filter(|_| !self.is_sharded));
        (0..self.sources.len()).try_for_each(|index| visit(self, index))?;
        self.report.stop_progress();
        if self.games > 0 {
            for warning in self.plan.missing(&self.seen_slots, &self.seen_names) {
                self.report.warning(warning);
            }
        }
        Ok(())
    }

    /// Forgets what [`Scan::is_cut`] and [`Scan::decoding`] tell of earlier sources.
    pub fn forget_faults(&mut self) {
        (self.is_cut, self.decoding) = (false, Decoding::Needless);
    }

    pub fn run_source<T: Send + 'static>(
        &mut self,
        index: usize,
        keep: Keep,
        step: impl Step<T>,
        mut consume: impl FnMut(Event<'_, T>) -> Result<()>,
    ) -> Result<()> {
        if self.is_done(keep) {
            return Ok(());
        }
        let worker = Worker::new(self, index, keep, step);
        let source = &self.sources[index];
        let options = if self.converted.contains(&index) { &self.limits } else { &self.options };
        let options = options.clone().name(source.name());
        let length = |file: &File| file.metadata().ok().map(|metadata| metadata.len());
        let file = source.size().and(source.path()).and_then(|path| File::open(path).ok());
        let length_before = file.as_ref().and_then(length);
        let fault = match source.path().map(|path| options.clone().from_path(path)) {
            None => self.drain(options.from_reader(io::stdin()), worker, &mut consume)?,
            Some(Ok(reader)) => self.drain(reader, worker, &mut consume)?,
            Some(Err(fault)) if self.is_sharded => return Err(fault.into()),
            Some(Err(fault)) => Some(fault),
        };
        let has_shrunk = file.as_ref().and_then(length).is_some_and(|after| Some(after) < length_before);
        let fault = fault.or_else(|| {
            let name = self.sources[index].name();
            has_shrunk.then(|| Diagnostic::new(Code::Io, format_args!("{name} became shorter while it was read")))
        });
        let Some(fault) = fault else { return Ok(()) };
        self.is_cut = true;
        // With nothing else to read, the command did not run, and must leave no output.
        if self.sources.len() == 1 && matches!(fault.code(), Code::Io | Code::NotPgn) {
            return Err(fault.into());
        }
        consume(Event::Finding(Finding::Error(fault)))
    }

    fn is_done(&self, keep: Keep) -> bool {
        self.to_take == 0 && keep == Keep::Nothing
    }

    /// Returns the fault that ended the source early, if one did.
    fn drain<T: Send + 'static>(
        &mut self,
        reader: Reader<impl Read + Send + 'static>,
        mut worker: Worker<impl Step<T>>,
        consume: &mut impl FnMut(Event<'_, T>) -> Result<()>,
    ) -> Result<Option<Diagnostic>> {
        let (keep, progress, mut bytes_read) = (worker.keep(), reader.progress(), 0);
        for batch in reader.par_fold(self.threads, move |batch: &mut Batch<T>, entry| worker.add(batch, entry)) {
            let batch = match batch {
                Ok(batch) => batch,
                Err(fault) => return Ok(Some(fault)),
            };
            let advance = progress.bytes_read().saturating_sub(bytes_read);
            bytes_read += advance;
            self.report.advance(advance, batch.games);
            self.games += batch.games;
            self.decoding = self.decoding.max(batch.decoding);
            for item in batch.items {
                self.hand_on(item, &batch.bytes, keep, consume)?;
                if self.is_done(keep) {
                    return Ok(None);
                }
            }
        }
        Ok(None)
    }

    /// Applies `--skip` and `--limit`, which only this thread can count exactly.
    fn hand_on<T>(
        &mut self,
        item: Item<T>,
        bytes: &[u8],
        keep: Keep,
        consume: &mut impl FnMut(Event<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let is_wanted = self.to_skip == 0 && self.to_take > 0;
        match item {
            Item::Selected { result, made, original } => {
                let counter = if self.to_skip > 0 { &mut self.to_skip } else { &mut self.to_take };
                *counter = counter.saturating_sub(1);
                let rest = match result.filter(|_| is_wanted) {
                    Some(Ok(value)) => return consume(Event::Game(&bytes[made], value)),
                    Some(Err(fault)) => consume(Event::Finding(fault.into())).map(|()| Rest::Broken)?,
                    None => Rest::Passed,
                };
                if keep != Keep::Nothing {
                    consume(Event::Rest(rest, &bytes[original]))?;
                }
            }
            Item::Rest(rest, range) => consume(Event::Rest(rest, &bytes[range]))?,
            Item::Finding(Finding::Error(error)) if concerns_whole_input(&error) => {
                self.is_cut = true;
                consume(Event::Finding(Finding::Error(error)))?;
            }
            Item::Expected { if_wanted, otherwise } => {
                if let Some(proof) = &mut self.proof {
                    proof.expected += if is_wanted { if_wanted } else { otherwise };
                }
            }
            Item::Finding(finding) if is_wanted => consume(Event::Finding(finding))?,
            Item::Finding(_) => {}
            Item::SeenSlot(slot) => _ = self.seen_slots.insert(slot),
            Item::SeenNames(names) => self.seen_names.extend(names),
        }
        Ok(())
    }
}
