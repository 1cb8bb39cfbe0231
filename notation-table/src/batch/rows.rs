//! A batch: the rows of some games.

use std::mem;
use std::sync::Arc;

use super::array::Array;
use super::chunk::{ChunkArrays, GameRows};
use super::fields::{Scalar, StoredSchema};
use crate::columns::{ColumnType, Schema, Value};

/// The games of a smaller chunk are copied, since its arrays would take more memory than their values.
const MIN_SHARED_CHUNK_BYTES: usize = 32 << 10;

/// The rows of one or more whole games.
#[derive(Clone)]
pub struct Batch {
    pub(crate) stored: Arc<StoredSchema>,
    chunks: Vec<ChunkGames>,
    rows: usize,
}

/// The games of a batch that are in one chunk.
#[derive(Clone)]
struct ChunkGames {
    chunk: Arc<ChunkArrays>,
    is_copy: bool,
    games: Vec<GameRows>,
}

impl Batch {
    pub(super) fn new(stored: Arc<StoredSchema>) -> Batch {
        Batch { stored, chunks: Vec::new(), rows: 0 }
    }

    pub(super) fn add(&mut self, chunk: &Arc<ChunkArrays>, game: GameRows) {
        self.rows += game.rows.len();
        let is_copy = chunk.bytes < MIN_SHARED_CHUNK_BYTES;
        let fits = |last: &ChunkGames| if is_copy { last.is_copy } else { Arc::ptr_eq(&last.chunk, chunk) };
        if !self.chunks.last().is_some_and(fits) {
            let chunk = if is_copy { Arc::default() } else { chunk.clone() };
            self.chunks.push(ChunkGames { chunk, is_copy, games: Vec::new() });
        }
        let Some(last) = self.chunks.last_mut() else { return };
        let game = if is_copy { Arc::make_mut(&mut last.chunk).copy(&self.stored, chunk, &game) } else { game };
        last.games.push(game);
    }

    /// Its columns.
    pub fn schema(&self) -> &Schema {
        &self.stored.schema
    }

    /// How many rows it has.
    pub fn num_rows(&self) -> usize {
        self.rows
    }

    /// The values of the column of this name, one for each row. Arrow is the faster way to many of them.
    pub fn column(&self, name: &str) -> Option<Vec<Value>> {
        let is_wanted = |index: &usize| {
            let field = &self.stored.fields[*index];
            // A date is read from its text field, since the count of days cannot hold `1993.??.??`.
            field.column.name() == name && field.scalar != Scalar::Day
        };
        let index = (0..self.stored.fields.len()).find(is_wanted)?;
        let (field, array) = (&self.stored.fields[index], self.array(index));
        let values = (0..array.len()).map(|row| match array.value(row, field.scalar) {
            Value::Text(text) if field.column.column_type() == ColumnType::Date => {
                text.parse().map_or(Value::Null, Value::Date)
            }
            value => value,
        });
        Some(values.collect())
    }

    /// All values of a field.
    pub(super) fn array(&self, field: usize) -> Array {
        self.arrays(field, usize::MAX).next().unwrap_or_else(|| Array::new(&self.stored.fields[field]))
    }

    /// The values of a field, in arrays of about `max_bytes`. Where they end does not depend on the chunks.
    pub(super) fn arrays(&self, index: usize, max_bytes: usize) -> impl Iterator<Item = Array> {
        let field = &self.stored.fields[index];
        let is_repeated = self.stored.is_repeated(field);
        let mut games = self
            .chunks
            .iter()
            .flat_map(move |ChunkGames { chunk, games, .. }| games.iter().map(move |game| (&chunk.arrays[index], game)))
            .peekable();
        // The rows of the next game that an earlier array took.
        let mut taken = 0;
        std::iter::from_fn(move || {
            games.peek()?;
            let (mut out, mut bytes) = (Array::new(field), 0);
            out.reserve(if max_bytes == usize::MAX { self.rows } else { 0 });
            while let Some(&(array, game)) = games.peek().filter(|_| bytes < max_bytes) {
                let values = game.values_of(field);
                let size = array.bytes_in(values.clone());
                if is_repeated {
                    let times = (game.rows.len() - taken).min((max_bytes - bytes).div_ceil(size));
                    out.repeat(array, game.index, times);
                    (bytes, taken) = (bytes + size * times, taken + times);
                    if taken < game.rows.len() {
                        break;
                    }
                } else {
                    out.extend(array, values);
                    bytes += size;
                }
                taken = 0;
                games.next();
            }
            Some(out)
        })
    }

    /// Gives the rows so far, if there are any, and starts again.
    pub(super) fn take(&mut self) -> Option<Batch> {
        (self.rows > 0).then(|| mem::replace(self, Batch::new(self.stored.clone())))
    }
}

notation_core::debug_fields!(Batch { stored.schema, rows });
