//! Rows of Parquet, read as Arrow batches.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::temporal_conversions::{as_datetime, as_time};
use arrow_array::types::*;
use arrow_array::{Array, RecordBatch, RecordBatchReader};
use arrow_schema::{DataType, Field, Schema, TimeUnit};
use notation_core::{Code, Decompressor, Diagnostic, Game};
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::basic::Compression;
use serde_json::Value;

use super::columns::{Role, is_known};
use super::format::PARQUET_MAGIC;
use super::row::{self, Cell, Place, RawRow, Remarks, in_column};

const BATCH_ROWS: usize = 256;

struct Column {
    name: String,
    role: Role,
    index: usize,
    /// A date that is partly unknown is null, and its text is in a second column.
    text_index: Option<usize>,
}

pub struct Row {
    columns: Arc<[Column]>,
    batch: Arc<RecordBatch>,
    index: usize,
}

pub struct Rows {
    /// `None` after an error.
    batches: Option<ParquetRecordBatchReader>,
    columns: Arc<[Column]>,
    batch: Arc<RecordBatch>,
    next_index: usize,
    row_bytes: usize,
    rows_read: u64,
}

impl Rows {
    /// Reads a plain file in place, and anything else from a copy.
    pub fn of_file(mut file: File) -> Result<Rows, Diagnostic> {
        if !file.metadata()?.is_file() {
            return Rows::of_stream(file);
        }
        let mut start = Vec::new();
        (&file).take(PARQUET_MAGIC.len() as u64).read_to_end(&mut start)?;
        file.rewind()?;
        if start == PARQUET_MAGIC { Rows::open(file) } else { Rows::of_stream(file) }
    }

    pub fn of_stream(input: impl Read) -> Result<Rows, Diagnostic> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut Decompressor::new(input), &mut copy)?;
        Rows::open(copy)
    }

    fn open(file: File) -> Result<Rows, Diagnostic> {
        // Without the writer's own Arrow schema, each Parquet type has one Arrow type: no dictionaries or views.
        let options = ArrowReaderOptions::new().with_skip_arrow_metadata(true);
        let builder = decode(|| ParquetRecordBatchReaderBuilder::try_new_with_options(file, options))?;
        let chunks = builder.metadata().row_groups().iter().flat_map(|group| group.columns());
        if let Some(codec) = chunks.map(|chunk| chunk.compression()).find(|codec| !is_supported(codec)) {
            let codec = format!("{codec:?}").to_lowercase();
            let message =
                format!("the Parquet data is compressed with {}", codec.split('(').next().unwrap_or_default());
            return Err(Diagnostic::new(Code::NotPgn, message).with_hint("write it again with zstd or snappy"));
        }
        let batches = decode(|| builder.with_batch_size(BATCH_ROWS).build())?;
        let (columns, batch) = (columns(&batches.schema())?, Arc::new(RecordBatch::new_empty(batches.schema())));
        Ok(Rows { batches: Some(batches), columns, batch, next_index: 0, row_bytes: 0, rows_read: 0 })
    }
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

fn columns(schema: &Schema) -> Result<Arc<[Column]>, Diagnostic> {
    let fields = schema.fields();
    if !fields.iter().any(|field| is_known(field.name())) {
        let message = "no column is one of games: a table needs columns such as white, black, result and moves";
        return Err(Diagnostic::new(Code::NotPgn, message));
    }
    let text_of = |field: &Field| {
        let is_day = matches!(field.data_type(), DataType::Date32 | DataType::Timestamp(..));
        schema.index_of(&format!("{}_text", field.name())).ok().filter(|_| is_day)
    };
    let texts: Vec<_> = fields.iter().filter_map(|field| text_of(field)).collect();
    let named = fields.iter().enumerate().filter(|(index, field)| {
        // pandas stores its index under this name.
        !texts.contains(index) && !field.name().starts_with("__index_level_")
    });
    named
        .map(|(index, field)| {
            Ok(Column { name: field.name().clone(), role: Role::of(field.name())?, index, text_index: text_of(field) })
        })
        .collect()
}

impl Iterator for Rows {
    type Item = Result<RawRow<Row>, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.next_index == self.batch.num_rows() {
            let mut batches = self.batches.take()?;
            let batch = match decode(|| batches.next().transpose()) {
                Ok(batch) => batch?,
                Err(error) => return Some(Err(error)),
            };
            self.row_bytes = batch.get_array_memory_size() / batch.num_rows().max(1);
            (self.batches, self.batch, self.next_index) = (Some(batches), Arc::new(batch), 0);
        }
        let row = Row { columns: self.columns.clone(), batch: self.batch.clone(), index: self.next_index };
        self.next_index += 1;
        self.rows_read += 1;
        Some(Ok(RawRow { content: Ok(row), place: Place::Row(self.rows_read), bytes: self.row_bytes }))
    }
}

impl Row {
    pub fn to_game(&self, remarks: &mut Remarks) -> Result<Game, Diagnostic> {
        let cell_at = |index: usize| cell(self.batch.column(index), self.index).transpose();
        let cells = self.columns.iter().filter_map(|column| {
            let cell = match column.role {
                Role::RowNumber => return None,
                // Its value is not used, so its type does not matter.
                Role::Computed if self.batch.column(column.index).is_valid(self.index) => Ok(Cell::Text("".into())),
                _ => cell_at(column.index).or_else(|| cell_at(column.text_index?))?,
            };
            let name = column.name.as_str();
            Some(cell.map(|cell| (name, &column.role, cell)).map_err(|reason| in_column(name, reason)))
        });
        row::to_game(cells, remarks)
    }
}

fn cell(array: &dyn Array, row: usize) -> Result<Option<Cell<'_>>, String> {
    let Some(list) = array.as_list_opt::<i32>().filter(|list| list.is_valid(row)) else {
        return Ok(text(array, row)?.map(Cell::Text));
    };
    let items = items(list.value_offsets(), row).map(|item| text(list.values(), item));
    Ok(Some(Cell::List(items.collect::<Result<_, _>>()?)))
}

fn items(offsets: &[i32], row: usize) -> std::ops::Range<usize> {
    offsets[row] as usize..offsets[row + 1] as usize
}

/// The value as CSV would have it, or `None` for a null.
fn text(array: &dyn Array, row: usize) -> Result<Option<Cow<'_, str>>, String> {
    macro_rules! value {
        ($type:ty) => {
            array.as_primitive::<$type>().value(row)
        };
    }
    if array.is_null(row) {
        return Ok(None);
    }
    let printed = match array.data_type() {
        DataType::Null => return Ok(None),
        DataType::Utf8 => return Ok(Some(array.as_string::<i32>().value(row).into())),
        DataType::Binary => {
            let text = str::from_utf8(array.as_binary::<i32>().value(row)).map_err(|_| "the value is not UTF-8")?;
            return Ok(Some(text.into()));
        }
        DataType::Boolean => array.as_boolean().value(row).to_string(),
        DataType::Int8 => value!(Int8Type).to_string(),
        DataType::Int16 => value!(Int16Type).to_string(),
        DataType::Int32 => value!(Int32Type).to_string(),
        DataType::Int64 => value!(Int64Type).to_string(),
        DataType::UInt8 => value!(UInt8Type).to_string(),
        DataType::UInt16 => value!(UInt16Type).to_string(),
        DataType::UInt32 => value!(UInt32Type).to_string(),
        DataType::UInt64 => value!(UInt64Type).to_string(),
        DataType::Float32 if value!(Float32Type).is_nan() => return Ok(None),
        DataType::Float64 if value!(Float64Type).is_nan() => return Ok(None),
        DataType::Float32 => value!(Float32Type).to_string(),
        DataType::Float64 => value!(Float64Type).to_string(),
        DataType::Decimal128(..) => array.as_primitive::<Decimal128Type>().value_as_string(row),
        DataType::Date32 => moment::<Date32Type>(value!(Date32Type).into())?,
        DataType::Timestamp(TimeUnit::Millisecond, _) => {
            moment::<TimestampMillisecondType>(value!(TimestampMillisecondType))?
        }
        DataType::Timestamp(TimeUnit::Microsecond, _) => {
            moment::<TimestampMicrosecondType>(value!(TimestampMicrosecondType))?
        }
        DataType::Timestamp(TimeUnit::Nanosecond, _) => {
            moment::<TimestampNanosecondType>(value!(TimestampNanosecondType))?
        }
        DataType::Time32(TimeUnit::Millisecond) => time::<Time32MillisecondType>(value!(Time32MillisecondType).into())?,
        DataType::Time64(TimeUnit::Microsecond) => time::<Time64MicrosecondType>(value!(Time64MicrosecondType))?,
        DataType::Time64(TimeUnit::Nanosecond) => time::<Time64NanosecondType>(value!(Time64NanosecondType))?,
        DataType::Struct(fields) => {
            let values = fields.iter().zip(array.as_struct().columns());
            object(values.map(|(field, values)| Ok((Some(field.name().into()), text(values, row)?))))?
        }
        DataType::Map(..) => {
            let map = array.as_map();
            object(
                items(map.value_offsets(), row).map(|item| Ok((text(map.keys(), item)?, text(map.values(), item)?))),
            )?
        }
        other => return Err(format!("a value of the type {other} cannot be read")),
    };
    Ok(Some(printed.into()))
}

/// A date as PGN spells it, and after it the time unless that is midnight.
fn moment<T: ArrowPrimitiveType>(value: i64) -> Result<String, &'static str> {
    let moment = as_datetime::<T>(value).ok_or("the date is out of range")?;
    let (date, time) = (moment.date().to_string().replace('-', "."), moment.time().to_string());
    Ok(if time == "00:00:00" { date } else { format!("{date} {time}") })
}

fn time<T: ArrowPrimitiveType>(value: i64) -> Result<String, &'static str> {
    Ok(as_time::<T>(value).ok_or("the time is out of range")?.to_string())
}

type Entry<'a> = (Option<Cow<'a, str>>, Option<Cow<'a, str>>);

/// A map or a struct as a JSON object, without its nulls.
fn object<'a>(entries: impl Iterator<Item = Result<Entry<'a>, String>>) -> Result<String, String> {
    let mut object = serde_json::Map::new();
    for entry in entries {
        if let (Some(name), Some(value)) = entry? {
            object.insert(name.into_owned(), Value::from(value));
        }
    }
    Ok(Value::Object(object).to_string())
}
