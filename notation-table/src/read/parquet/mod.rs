//! Rows of Parquet, read as Arrow batches.

mod projection;
mod types;
mod values;

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{DataType, Schema};
use notation_core::{Code, Decompressor, Diagnostic, Game, Outcome};
use parquet::arrow::ProjectionMask;
use parquet::arrow::arrow_reader::{
    ArrowReaderMetadata, ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder,
};
use parquet::basic::Compression;
use parquet::file::metadata::RowGroupMetaData;

use self::projection::Projection;
use super::cell::Cell;
use super::claim::Draft;
use super::columns::{Meaning, is_known};
use super::format::PARQUET_MAGIC;
use super::row::{Context, Limits, Place, RawRow, in_column};
use super::shape;
use crate::text::plural;

const BATCH_ROWS: usize = 256;

/// About what a value takes in an array, beside its text.
const VALUE_BYTES: usize = 24;

/// Real games do not shrink to less than one part in this many.
const MOST_COMPRESSION: usize = 1000;

#[derive(Clone)]
struct Column {
    name: String,
    /// The type that the writer had, which Parquet may lack.
    written_type: Option<DataType>,
}

pub struct Row {
    columns: Arc<[Column]>,
    batch: Arc<RecordBatch>,
    index: usize,
    is_whole: bool,
}

pub struct Rows {
    file: File,
    metadata: ArrowReaderMetadata,
    limits: Limits,
    columns: Arc<[Column]>,
    /// The columns that are read first, if not all.
    projection: Option<(Projection, Arc<[Column]>)>,
    next_group: usize,
    /// `None` between row groups.
    group: Option<Group>,
    rows_read: u64,
}

/// The row group that is being read.
struct Group {
    batch_rows: usize,
    next_row: usize,
    /// Each is opened when a row needs it.
    projected: Option<Batches>,
    whole: Option<Batches>,
}

/// Some or all of the columns of a row group.
struct Batches {
    reader: ParquetRecordBatchReader,
    batch: Arc<RecordBatch>,
    /// The rows of the group before `batch`.
    passed: usize,
}

impl Rows {
    /// Reads a plain file in place, and anything else from a copy.
    pub fn of_file(mut file: File, limits: Limits) -> Result<Rows, Diagnostic> {
        if !file.metadata()?.is_file() {
            return Rows::of_stream(file, limits);
        }
        let mut start = Vec::new();
        (&file).take(PARQUET_MAGIC.len() as u64).read_to_end(&mut start)?;
        file.rewind()?;
        if start == PARQUET_MAGIC { Rows::open(file, limits) } else { Rows::of_stream(file, limits) }
    }

    pub fn of_stream(input: impl Read, limits: Limits) -> Result<Rows, Diagnostic> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut Decompressor::new(input), &mut copy)?;
        Rows::open(copy, limits)
    }

    fn open(file: File, limits: Limits) -> Result<Rows, Diagnostic> {
        // Without the writer's own Arrow schema, each Parquet type has one Arrow type.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true).with_encoding_stats_as_mask(false);
        let plain = decode(|| ArrowReaderMetadata::load(&file, options.clone()))?;
        let chunks = plain.metadata().row_groups().iter().flat_map(|group| group.columns());
        if let Some(codec) = chunks.map(|chunk| chunk.compression()).find(|codec| !is_supported(codec)) {
            let codec = format!("{codec:?}").to_lowercase();
            let message =
                format!("the Parquet data is compressed with {}", codec.split('(').next().unwrap_or_default());
            return Err(Diagnostic::new(Code::NotPgn, message).with_hint("write it again with zstd or snappy"));
        }
        let written = decode(|| types::written_schema(plain.metadata()))?;
        let columns = columns(plain.schema(), written.as_ref())?;
        let schema = Arc::new(Schema::new(plain.schema().fields().iter().map(types::with_views).collect::<Vec<_>>()));
        let metadata = decode(|| ArrowReaderMetadata::try_new(plain.metadata().clone(), options.with_schema(schema)))?;
        Ok(Rows { file, metadata, limits, columns, projection: None, next_group: 0, group: None, rows_read: 0 })
    }

    /// Reads only the columns that these tags come from, where that can be told.
    pub fn only_tags(self, tags: Option<&[String]>) -> Rows {
        let projection = tags.and_then(|tags| Projection::new(self.metadata.schema(), tags)).map(|projection| {
            let columns = projection.columns.iter().map(|&index| self.columns[index].clone()).collect();
            (projection, columns)
        });
        Rows { projection, ..self }
    }

    fn next_row(&mut self) -> Result<Option<RawRow<Row>>, Diagnostic> {
        let row = loop {
            if let Some(row) = self.next_in_group()? {
                break row;
            }
            self.group = None;
            let Some(group) = self.metadata.metadata().row_groups().get(self.next_group) else { return Ok(None) };
            self.next_group += 1;
            match batch_rows(group, self.limits) {
                Ok(batch_rows) => self.group = Some(Group { batch_rows, next_row: 0, projected: None, whole: None }),
                Err(error) => {
                    let place = Place::Row(self.rows_read + 1);
                    self.rows_read = self.rows_read.saturating_add(count(group.num_rows()) as u64);
                    return Ok(Some(RawRow { content: Err(error), place, bytes: 0 }));
                }
            }
        };
        let mut size = values::Size::default();
        row.batch.columns().iter().for_each(|array| size.add(array, row.index..row.index + 1));
        self.rows_read += 1;
        let content = self.limits.check(size.bytes, size.values).map(|()| row);
        Ok(Some(RawRow { content, place: Place::Row(self.rows_read), bytes: size.bytes + size.values }))
    }

    fn next_in_group(&mut self) -> Result<Option<Row>, Diagnostic> {
        let Some(Group { batch_rows, next_row, projected, whole }) = &mut self.group else { return Ok(None) };
        let wanted = std::mem::replace(next_row, *next_row + 1);
        let read = |batches: &mut Option<Batches>, only: Option<&[usize]>, columns: &Arc<[Column]>| {
            let batches = match batches {
                Some(batches) => batches,
                None => {
                    batches.insert(Batches::open(&self.file, &self.metadata, self.next_group - 1, *batch_rows, only)?)
                }
            };
            let index = batches.seek(wanted)?;
            let row =
                |index| Row { columns: columns.clone(), batch: batches.batch.clone(), index, is_whole: only.is_none() };
            Ok::<_, Diagnostic>(index.map(row))
        };
        if let Some((projection, columns)) = &self.projection {
            let row = read(projected, Some(&projection.columns), columns)?;
            if row.as_ref().zip(projection.result).is_none_or(|(row, result)| row.has_result_in(result)) {
                return Ok(row);
            }
        }
        read(whole, None, &self.columns)
    }
}

impl Batches {
    fn open(
        file: &File,
        metadata: &ArrowReaderMetadata,
        group: usize,
        batch_rows: usize,
        only: Option<&[usize]>,
    ) -> Result<Batches, Diagnostic> {
        let builder = ParquetRecordBatchReaderBuilder::new_with_metadata(file.try_clone()?, metadata.clone());
        let mask = only.map_or(ProjectionMask::all(), |only| {
            ProjectionMask::roots(builder.parquet_schema(), only.iter().copied())
        });
        let builder = builder.with_row_groups(vec![group]).with_batch_size(batch_rows).with_projection(mask);
        let batch = Arc::new(RecordBatch::new_empty(metadata.schema().clone()));
        Ok(Batches { reader: decode(|| builder.build())?, batch, passed: 0 })
    }

    /// Reads on to the batch with this row of the group, and gives its place there. `None` past the last row.
    fn seek(&mut self, row: usize) -> Result<Option<usize>, Diagnostic> {
        while row - self.passed >= self.batch.num_rows() {
            let Some(batch) = decode(|| self.reader.next().transpose())? else { return Ok(None) };
            (self.passed, self.batch) = (self.passed + self.batch.num_rows(), Arc::new(batch));
        }
        Ok(Some(row - self.passed))
    }
}

impl Iterator for Rows {
    type Item = Result<RawRow<Row>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

fn count(number: i64) -> usize {
    number.try_into().unwrap_or(0)
}

/// How many rows to decode at a time, by the sizes in the footer. It is an error if even one would not fit in memory.
fn batch_rows(group: &RowGroupMetaData, limits: Limits) -> Result<usize, Diagnostic> {
    let (rows, budget) = (count(group.num_rows()).max(1), limits.bytes.max(Limits::DEFAULT.bytes).saturating_mul(4));
    let (mut bytes, mut stored) = (0_usize, 0_usize);
    for chunk in group.columns() {
        let (size, values) = (count(chunk.uncompressed_size()), count(chunk.num_values()));
        // A page is unpacked whole.
        let pages =
            chunk.page_encoding_stats().map_or(rows, |stats| stats.iter().map(|kind| count(kind.count.into())).sum());
        if size / pages.max(1) > budget || values / rows > limits.values() {
            let message = format!(
                "`{}` is too large to read in this group of {}",
                chunk.column_path().string(),
                plural(rows as u64, "row")
            );
            let hint = "write the file in smaller row groups, or raise the limit with [[max_game_bytes]]";
            return Err(Diagnostic::new(Code::GameTooLarge, message).with_option_hint(hint));
        }
        bytes = bytes.saturating_add(size).saturating_add(values.saturating_mul(VALUE_BYTES));
        stored = stored.saturating_add(count(chunk.compressed_size()));
    }
    // The footer gives only sums, so a group that shrank this much may have all its bulk in a few rows.
    let is_uneven = bytes > budget && bytes / MOST_COMPRESSION > stored;
    Ok(if is_uneven { 1 } else { (budget / 16 / (bytes / rows).max(1)).clamp(1, BATCH_ROWS) })
}

fn is_supported(codec: &Compression) -> bool {
    matches!(codec, Compression::UNCOMPRESSED | Compression::SNAPPY | Compression::ZSTD(_))
}

/// The `parquet` crate panics on some damaged files.
fn decode<T, E: Display>(step: impl FnOnce() -> Result<T, E>) -> Result<T, Diagnostic> {
    let damaged = |cause: &dyn Display| {
        Diagnostic::new(Code::DamagedArchive, format_args!("the Parquet data is damaged or cut short: {cause}"))
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(step)).map_err(|_| damaged(&"it cannot be decoded"))?;
    outcome.map_err(|error| damaged(&error))
}

fn columns(schema: &Schema, written: Option<&Schema>) -> Result<Arc<[Column]>, Diagnostic> {
    if !schema.fields().iter().any(|field| is_known(field.name())) {
        let message = "no column is one of games: a table needs columns such as white, black, result and moves";
        return Err(Diagnostic::new(Code::NotPgn, message));
    }
    let columns = schema.fields().iter().enumerate().map(|(index, field)| {
        let written = written.and_then(|schema| schema.fields().get(index)).filter(|own| own.name() == field.name());
        let written_type = written.map(|field| field.data_type().clone());
        let is_in_utc = Meaning::of(field.name())?.tag.starts_with("UTC");
        let written_type = written_type.map(|written| match written {
            DataType::Timestamp(unit, _) if is_in_utc => DataType::Timestamp(unit, None),
            other => other,
        });
        Ok(Column { name: field.name().clone(), written_type })
    });
    columns.collect()
}

impl Row {
    fn has_result_in(&self, column: usize) -> bool {
        let cell = values::cell(self.batch.column(column), None, self.index);
        cell.is_ok_and(|cell| cell.text().parse().is_ok_and(|outcome: Outcome| outcome != Outcome::Unknown))
    }

    pub fn to_game(&self, context: &mut Context) -> Result<Game, Diagnostic> {
        let fields = self.columns.iter().zip(self.batch.columns()).map(|(Column { name, written_type }, array)| {
            let cell =
                values::cell(array, written_type.as_ref(), self.index).map_err(|cause| in_column(name, cause))?;
            Ok((name.as_str().into(), cell))
        });
        let fields = fields.collect::<Result<_, Diagnostic>>()?;
        if self.is_whole {
            shape::to_game(Cell::Object(fields), context)
        } else {
            Draft::new(fields, context)?.finish()
        }
    }
}
