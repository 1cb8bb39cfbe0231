//! A batch: the rows of some games.

use std::sync::Arc;
use std::{fmt, mem};

use super::array::Array;
use super::chunk::{ChunkArrays, GameRows};
use super::fields::{Layout, Scalar};
use crate::columns::{ColumnType, Schema, Value};

/// The games of a smaller chunk are copied, since its arrays would take more memory than their values.
const MIN_SHARED_CHUNK_BYTES: usize = 32 << 10;

/// Some rows of a table, from whole games and never none.
#[derive(Clone)]
pub struct Batch {
    pub(crate) layout: Arc<Layout>,
    pieces: Vec<Piece>,
    rows: usize,
}

/// The games of a batch that are in one chunk.
#[derive(Clone)]
struct Piece {
    chunk: Arc<ChunkArrays>,
    is_copy: bool,
    games: Vec<GameRows>,
}

impl Batch {
    pub(super) fn new(layout: Arc<Layout>) -> Batch {
        Batch { layout, pieces: Vec::new(), rows: 0 }
    }

    pub(super) fn add(&mut self, chunk: &Arc<ChunkArrays>, game: GameRows) {
        self.rows += game.rows.len();
        let is_copy = chunk.bytes < MIN_SHARED_CHUNK_BYTES;
        let fits = |piece: &Piece| if is_copy { piece.is_copy } else { Arc::ptr_eq(&piece.chunk, chunk) };
        if !self.pieces.last().is_some_and(fits) {
            let chunk = if is_copy { Arc::default() } else { chunk.clone() };
            self.pieces.push(Piece { chunk, is_copy, games: Vec::new() });
        }
        let Some(piece) = self.pieces.last_mut() else { return };
        let game = if is_copy { Arc::make_mut(&mut piece.chunk).copy(&self.layout, chunk, &game) } else { game };
        piece.games.push(game);
    }

    /// Its columns.
    pub fn schema(&self) -> &Schema {
        &self.layout.schema
    }

    /// How many rows it has.
    pub fn num_rows(&self) -> usize {
        self.rows
    }

    /// The values of the column of this name, one for each row. Arrow is the faster way to many of them.
    pub fn column(&self, name: &str) -> Option<Vec<Value>> {
        let is_wanted = |index: &usize| {
            let field = &self.layout.fields[*index];
            // Only its text holds a date whole.
            field.column.name() == name && field.scalar != Scalar::Day
        };
        let index = (0..self.layout.fields.len()).find(is_wanted)?;
        let (field, array) = (&self.layout.fields[index], self.array(index));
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
        self.arrays(field, usize::MAX).next().unwrap_or_else(|| Array::new(&self.layout.fields[field]))
    }

    /// The values of a field, in arrays of about `max_bytes`. Where they end does not depend on the chunks.
    pub(super) fn arrays(&self, index: usize, max_bytes: usize) -> impl Iterator<Item = Array> {
        let field = &self.layout.fields[index];
        let is_repeated = self.layout.is_repeated(field);
        let in_piece = move |piece| {
            let piece: &Piece = piece;
            piece.games.iter().map(move |game| (&piece.chunk.arrays[index], game))
        };
        let mut games = self.pieces.iter().flat_map(in_piece).peekable();
        // The rows of the next game that an earlier array took.
        let mut taken = 0;
        std::iter::from_fn(move || {
            games.peek()?;
            let (mut out, mut bytes) = (Array::new(field), 0);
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
        (self.rows > 0).then(|| mem::replace(self, Batch::new(self.layout.clone())))
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("schema", self.schema()).field("rows", &self.rows).finish_non_exhaustive()
    }
}
