//! Turns batches of rows into games on worker threads, and gives them back in order.

use std::collections::BTreeMap;
use std::vec;

use notation_core::{Diagnostic, Game, Severity, WriteOptions};

use super::objects::Object;
use super::row::{Context, Limits, RawRow, in_input};
use super::{delimited, json};
use crate::pool::Pool;

/// How much input a thread converts at a time.
const BATCH_BYTES: usize = 128 << 10;

/// No more input is read until a batch of this size is done, so that memory does not grow with the threads.
const LARGE_BYTES: usize = 2 << 20;

/// A row as its format has it.
pub enum Content {
    Json(Object),
    Cells(delimited::Cells),
    #[cfg(feature = "parquet")]
    Parquet(super::parquet::Row),
}

/// An error ends the input.
pub type Rows<'a> = Box<dyn Iterator<Item = Result<RawRow<Content>, Diagnostic>> + Send + 'a>;

/// An open table, and how to convert it.
pub struct Input<'a> {
    pub rows: Rows<'a>,
    pub name: Option<String>,
    pub threads: usize,
    pub limits: Limits,
}

/// Collects what a batch of rows gives.
trait Output: Default + Send + 'static {
    fn add_diagnostic(&mut self, diagnostic: Diagnostic);
}

struct Batch<O> {
    output: O,
    rows: u64,
    bytes: u64,
    kept: BTreeMap<String, String>,
}

struct Converter<'a, O> {
    /// `None` once the input has ended or failed.
    rows: Option<Rows<'a>>,
    /// Held back until the rows before it are out.
    failure: Option<Diagnostic>,
    name: Option<String>,
    pool: Pool<Vec<RawRow<Content>>, Batch<O>>,
    has_large_batch: bool,
    kept: BTreeMap<String, String>,
}

impl<'a, O: Output> Converter<'a, O> {
    fn new(input: Input<'a>, add_game: impl Fn(&mut O, Game) + Send + Sync + 'static) -> Self {
        let Input { rows, name, threads, limits } = input;
        let file = name.clone();
        let pool = Pool::new(threads, move |rows| convert(rows, file.as_deref(), limits, &add_game));
        Converter { rows: Some(rows), failure: None, name, pool, kept: BTreeMap::new(), has_large_batch: false }
    }

    fn read_batch(&mut self) -> Vec<RawRow<Content>> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some(rows) = self.rows.as_mut().filter(|_| bytes < BATCH_BYTES) {
            match rows.next().transpose() {
                Ok(Some(row)) => {
                    bytes += row.bytes.max(64);
                    batch.push(row);
                }
                end => (self.rows, self.failure) = (None, end.err()),
            }
        }
        self.has_large_batch = bytes > LARGE_BYTES;
        batch
    }

    fn next_batch(&mut self) -> Result<Option<Batch<O>>, Diagnostic> {
        let mut done = None;
        while done.is_none() && self.rows.is_some() {
            if self.has_large_batch {
                done = self.pool.take()?;
                self.has_large_batch = done.is_some();
                continue;
            }
            let batch = self.read_batch();
            done = self.pool.submit(batch).inspect_err(|_| self.rows = None)?;
        }
        let Some(mut batch) = done.map_or_else(|| self.pool.take(), |batch| Ok(Some(batch)))? else {
            return self.failure.take().map_or(Ok(None), |error| Err(in_input(error, self.name.as_deref(), None)));
        };
        self.kept.append(&mut batch.kept);
        Ok(Some(batch))
    }

    fn kept_columns(&self) -> Vec<(&str, &str)> {
        self.kept.iter().map(|(tag, column)| (column.as_str(), tag.as_str())).collect()
    }
}

fn convert<O: Output>(
    rows: Vec<RawRow<Content>>,
    name: Option<&str>,
    limits: Limits,
    add_game: impl Fn(&mut O, Game),
) -> Batch<O> {
    let (mut output, mut context) = (O::default(), Context::new(limits));
    let (count, bytes) = (rows.len() as u64, rows.iter().map(|row| row.bytes as u64).sum());
    for RawRow { content, place, .. } in rows {
        let game = content.and_then(|content| match content {
            Content::Json(object) => json::to_game(&object, &mut context),
            Content::Cells(cells) => cells.to_game(&mut context),
            #[cfg(feature = "parquet")]
            Content::Parquet(row) => row.to_game(&mut context),
        });
        let placed = |diagnostic| in_input(diagnostic, name, Some(place));
        context.warnings.drain(..).for_each(|warning| output.add_diagnostic(placed(warning)));
        match game {
            Ok(game) => add_game(&mut output, game),
            Err(error) => output.add_diagnostic(placed(error)),
        }
    }
    Batch { output, rows: count, bytes, kept: context.kept }
}

impl Output for Vec<Result<Game, Diagnostic>> {
    fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.push(Err(diagnostic));
    }
}

/// The iterator of [`Reader::games`](super::Reader::games).
///
/// An error about the input as a whole, such as a cut download, is the last item, and
/// [`is_fatal`](Diagnostic::is_fatal) tells it from a broken row.
#[must_use]
pub struct Games<'a> {
    converter: Converter<'a, Vec<Result<Game, Diagnostic>>>,
    ready: vec::IntoIter<Result<Game, Diagnostic>>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Games<'a> {
    pub(super) fn new(input: Input<'a>) -> Games<'a> {
        let converter = Converter::new(input, |games: &mut Vec<_>, game| games.push(Ok(game)));
        Games { converter, ready: Vec::new().into_iter(), warnings: Vec::new() }
    }

    /// The warnings about the last row, and about any text before it.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The columns that did not follow from the rest of some row, each with the tag that keeps its value.
    ///
    /// A `plies` beside no moves is one, and so is the second of two `rating`s. The list is complete at the end.
    pub fn kept_columns(&self) -> Vec<(&str, &str)> {
        self.converter.kept_columns()
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Game, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.warnings.clear();
        loop {
            match self.ready.next() {
                Some(Err(warning)) if warning.severity() == Severity::Warning => self.warnings.push(warning),
                Some(game) => return Some(game),
                None => match self.converter.next_batch().transpose()? {
                    Ok(batch) => self.ready = batch.output.into_iter(),
                    Err(error) => return Some(Err(error)),
                },
            }
        }
    }
}

/// Some consecutive rows as PGN.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct PgnChunk {
    /// The whole games, in UTF-8.
    pub text: Vec<u8>,
    /// The warnings, and an error for each row that is left out, in the order of the input.
    pub diagnostics: Vec<Diagnostic>,
    /// The rows that were read, broken ones too, and about how many bytes they took once decompressed.
    pub(super) rows: u64,
    pub(super) input_bytes: u64,
}

impl Output for PgnChunk {
    fn add_diagnostic(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}

/// The iterator of [`Reader::pgn`](super::Reader::pgn). An error is about the input as a whole, and is the last item.
#[must_use]
pub struct PgnChunks<'a>(Converter<'a, PgnChunk>);

impl<'a> PgnChunks<'a> {
    pub(super) fn new(input: Input<'a>, options: WriteOptions) -> PgnChunks<'a> {
        let add_game = move |chunk: &mut PgnChunk, game: Game| game.append_to(&options, &mut chunk.text);
        PgnChunks(Converter::new(input, add_game))
    }

    /// As [`Games::kept_columns`].
    pub fn kept_columns(&self) -> Vec<(&str, &str)> {
        self.0.kept_columns()
    }
}

impl Iterator for PgnChunks<'_> {
    type Item = Result<PgnChunk, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        let batch = self.0.next_batch().transpose()?;
        Some(batch.map(|Batch { output, rows, bytes, .. }| PgnChunk { rows, input_bytes: bytes, ..output }))
    }
}

notation_core::debug_fields!(Games<'a> { converter.name });

notation_core::debug_fields!(PgnChunks<'a> {});
