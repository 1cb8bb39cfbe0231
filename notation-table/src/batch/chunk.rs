//! Appends games to the arrays of a chunk, on the thread that read them.

use std::ops::Range;
use std::sync::{Arc, Mutex, Weak};

use notation_core::{Code, Diagnostic};

use super::array::Array;
use super::fields::{StoredField, StoredSchema};
use crate::columns::{MoveReader, Per, Row};
use crate::scan::ChunkData;

/// A batch holds whole games, so one game's rows must fit in memory.
const MAX_REPEATED_BYTES: usize = 256 << 20;

/// Enough spare arrays for a steady flow of batches, yet little memory if many batches are dropped at once.
const MOST_SPARES: usize = 8;

/// The arrays of some games. A column of games has one value for each game, even in a table of moves.
#[derive(Clone, Debug, Default)]
pub struct ChunkArrays {
    /// One for each field, once there is a game.
    pub arrays: Vec<Array>,
    games: usize,
    rows: usize,
    pub bytes: usize,
    /// Where the arrays go when they are no longer needed.
    spares: Weak<Spares>,
}

/// Emptied arrays for later chunks. New ones would cost page faults, and leave the allocator with memory in holes.
type Spares = Mutex<Vec<Vec<Array>>>;

/// Where a game is in its arrays.
#[derive(Clone, Debug)]
pub struct GameRows {
    pub index: usize,
    pub rows: Range<usize>,
    /// The memory that the game takes in the arrays.
    pub bytes: usize,
    /// The part of `bytes` that each row of its moves repeats.
    pub shared_bytes: usize,
}

impl GameRows {
    pub fn values_of(&self, field: &StoredField) -> Range<usize> {
        if field.column.is_per_game() { self.index..self.index + 1 } else { self.rows.clone() }
    }

    /// What repeating its columns for each move adds.
    pub fn repeated_bytes(&self) -> usize {
        self.shared_bytes.saturating_mul(self.rows.len().saturating_sub(1))
    }
}

impl ChunkArrays {
    /// Copies a game from other arrays.
    pub fn copy(&mut self, stored: &StoredSchema, other: &ChunkArrays, game: &GameRows) -> GameRows {
        self.prepare(stored);
        for ((array, theirs), field) in self.arrays.iter_mut().zip(&other.arrays).zip(&stored.fields) {
            array.extend(theirs, game.values_of(field));
        }
        self.commit(GameRows { index: self.games, rows: self.rows..self.rows + game.rows.len(), ..*game })
    }

    fn prepare(&mut self, stored: &StoredSchema) {
        if self.arrays.is_empty() {
            self.arrays = stored.fields.iter().map(Array::new).collect();
        }
    }

    fn commit(&mut self, game: GameRows) -> GameRows {
        (self.games, self.rows, self.bytes) = (game.index + 1, game.rows.end, self.bytes + game.bytes);
        game
    }

    /// Removes the values of a game that turned out to be broken.
    fn roll_back(&mut self, stored: &StoredSchema) {
        for (array, field) in self.arrays.iter_mut().zip(&stored.fields) {
            array.truncate(if field.column.is_per_game() { self.games } else { self.rows });
        }
    }
}

impl Drop for ChunkArrays {
    fn drop(&mut self) {
        if let Some(spares) = self.spares.upgrade()
            && let Ok(mut spares) = spares.lock()
            && spares.len() < MOST_SPARES
        {
            self.arrays.iter_mut().for_each(|array| array.truncate(0));
            spares.push(std::mem::take(&mut self.arrays));
        }
    }
}

impl ChunkData for ChunkArrays {
    /// Batches hold on to the arrays and count only what they contain, so the spare room is kept under twice that.
    fn finish(&mut self) {
        self.arrays.iter_mut().for_each(Array::shrink_if_sparse);
    }
}

#[derive(Clone)]
pub struct Appender {
    stored: Arc<StoredSchema>,
    moves: MoveReader,
    spares: Arc<Spares>,
}

impl Appender {
    pub fn new(stored: Arc<StoredSchema>) -> Appender {
        Appender { moves: MoveReader::new(&stored.schema.columns), stored, spares: Arc::default() }
    }

    /// Appends all of the game, or nothing.
    pub fn append(&mut self, row: &mut Row<'_>, chunk: &mut ChunkArrays) -> Result<GameRows, Diagnostic> {
        if chunk.arrays.is_empty() {
            chunk.arrays = self.spares.lock().ok().and_then(|mut spares| spares.pop()).unwrap_or_default();
            chunk.spares = Arc::downgrade(&self.spares);
        }
        chunk.prepare(&self.stored);
        self.push_values(row, chunk).map(|game| chunk.commit(game)).inspect_err(|_| chunk.roll_back(&self.stored))
    }

    fn push_values(&mut self, row: &mut Row<'_>, chunk: &mut ChunkArrays) -> Result<GameRows, Diagnostic> {
        let (fields, index, start) = (&self.stored.fields, chunk.games, chunk.rows);
        let mut bytes = 0;
        for (array, field) in chunk.arrays.iter_mut().zip(fields).filter(|(_, field)| field.column.is_per_game()) {
            array.push(row.cell(&field.column)?);
            bytes += array.bytes_in(index..index + 1);
        }
        if self.stored.schema.per == Per::Game {
            return Ok(GameRows { index, rows: start..start + 1, bytes, shared_bytes: 0 });
        }

        let mut game = GameRows { index, rows: start..start, bytes, shared_bytes: bytes };
        let of_rows = chunk.arrays.iter_mut().zip(fields).filter(|(_, field)| !field.column.is_per_game());
        let mut of_rows: Vec<_> = of_rows.map(|(array, field)| (array, &field.column)).collect();
        if self.stored.schema.per == Per::Player {
            row.for_each_side(|row| {
                game.rows.end += 1;
                of_rows.iter_mut().try_for_each(|(array, column)| row.cell(column).map(|cell| array.push(cell)))
            })?;
        } else {
            self.moves.for_each_picked(row, |move_row| {
                game.rows.end += 1;
                for (array, column) in &mut of_rows {
                    array.push(move_row.get(column));
                }
            })?;
        }
        game.bytes += of_rows.iter().map(|(array, _)| array.bytes_in(game.rows.clone())).sum::<usize>();
        if game.repeated_bytes() > MAX_REPEATED_BYTES {
            let message = format!(
                "the game's columns take {} MiB when repeated for each of its {} plies, and the limit is {} MiB",
                game.repeated_bytes() >> 20,
                game.rows.len(),
                MAX_REPEATED_BYTES >> 20
            );
            let error = row.record().error(Code::GameTooLarge, message);
            return Err(error.with_hint("put long columns in a table of games, and join the two by `game`"));
        }
        Ok(game)
    }
}
