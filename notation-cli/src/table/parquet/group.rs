//! Encodes and compresses one row group.

use bytes::{Buf, Bytes};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::WriterPropertiesPtr;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};

use super::schema::Leaf;
use super::shred::{REPEATS, Shredded};

/// How many entries are gathered for the writer at a time.
const BATCH: usize = 4096;

/// The writer ends a page only between batches, so a batch of long values is cut short at this size.
const BATCH_BYTES: usize = 1 << 20;

/// A value that is repeated for each move is held only compressed, by at least about this factor.
const REPEAT_COMPRESSION: usize = 8;

/// What a game costs beside its bytes.
const GAME_OVERHEAD: usize = 96;

/// One column of a row group, ready to be written.
pub type Chunk = (Bytes, ColumnCloseResult);

/// The games of a row group. They are moved here and not copied, since one thread gathers them all.
#[derive(Default)]
pub struct Group {
    games: Vec<Shredded>,
    bytes: usize,
}

impl Group {
    pub fn add(&mut self, game: Shredded) {
        if game.rows > 0 {
            self.bytes += game.bytes.len() + game.repeated / REPEAT_COMPRESSION + GAME_OVERHEAD;
            self.games.push(game);
        }
    }

    /// About how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

pub struct Encoder {
    /// Each leaf, and whether it has a value for each move.
    leaves: Vec<(ColumnDescPtr, bool)>,
    properties: WriterPropertiesPtr,
}

impl Encoder {
    pub fn new(leaves: &[Leaf], schema: &SchemaDescriptor, properties: &WriterPropertiesPtr) -> Encoder {
        let leaves = schema.columns().iter().cloned().zip(leaves.iter().map(|leaf| leaf.column.is_per_move()));
        Encoder { leaves: leaves.collect(), properties: properties.clone() }
    }

    pub fn encode(&self, Group { games, .. }: Group) -> Result<Vec<Chunk>> {
        let mut unread: Vec<&[u8]> = games.iter().map(|game| &*game.bytes).collect();
        let chunks = self.leaves.iter().map(|(leaf, is_per_move)| {
            // Each leaf takes the next run of every game.
            let runs = games.iter().zip(&mut unread).map(|(game, rest)| {
                let len = rest.get_u64_le() as usize;
                let entries = &rest[..len];
                rest.advance(len);
                Run { game: &game.bytes, entries, times: if *is_per_move { 1 } else { game.rows } }
            });
            let mut sink = TrackedWrite::new(Vec::new());
            let pages = Box::new(SerializedPageWriter::new(&mut sink));
            let summary = match get_column_writer(leaf.clone(), self.properties.clone(), pages) {
                ColumnWriter::BoolColumnWriter(writer) => fill(writer, runs, |_, rest| rest.get_u8() != 0),
                ColumnWriter::Int32ColumnWriter(writer) => fill(writer, runs, |_, rest| rest.get_i32_le()),
                ColumnWriter::Int64ColumnWriter(writer) => fill(writer, runs, |_, rest| rest.get_i64_le()),
                ColumnWriter::DoubleColumnWriter(writer) => fill(writer, runs, |_, rest| rest.get_f64_le()),
                ColumnWriter::ByteArrayColumnWriter(writer) => fill(writer, runs, |game, rest| {
                    let len = rest.get_u32_le() as usize;
                    let text = game.slice_ref(&rest[..len]);
                    rest.advance(len);
                    text.into()
                }),
                _ => Err(ParquetError::General(format!("no column is of the type {}", leaf.physical_type()))),
            }?;
            Ok((sink.into_inner()?.into(), summary))
        });
        chunks.collect()
    }
}

/// One game's entries for one leaf, and how many times they are written.
struct Run<'a> {
    game: &'a Bytes,
    entries: &'a [u8],
    times: usize,
}

fn fill<'a, T: DataType>(
    mut writer: ColumnWriterImpl<'_, T>,
    runs: impl Iterator<Item = Run<'a>>,
    read_value: impl Fn(&Bytes, &mut &[u8]) -> T::T,
) -> Result<ColumnCloseResult> {
    let (defined, is_list) = (writer.get_descriptor().max_def_level(), writer.get_descriptor().max_rep_level() > 0);
    let (mut values, mut definitions, mut repetitions) = (Vec::new(), Vec::new(), Vec::new());
    let mut runs = runs.flat_map(|run| std::iter::repeat_n((run.game, run.entries), run.times)).peekable();
    let mut bytes = 0;
    while let Some((game, mut rest)) = runs.next() {
        bytes += rest.len();
        while let Ok(level) = rest.try_get_u8() {
            definitions.push(i16::from(level % REPEATS));
            repetitions.push(i16::from(level / REPEATS));
            if i16::from(level % REPEATS) == defined {
                values.push(read_value(game, &mut rest));
            }
        }
        if definitions.len() >= BATCH || bytes >= BATCH_BYTES || runs.peek().is_none() {
            writer.write_batch(&values, Some(&definitions), is_list.then_some(&repetitions))?;
            bytes = 0;
            values.clear();
            definitions.clear();
            repetitions.clear();
        }
    }
    writer.close()
}
