//! A frame of any library, as Parquet for the reader of tables.
//!
//! Arrow has many layouts for text and lists, and each library prefers its own. Parquet has one for each.

use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};
use std::{ffi::CStr, mem};

use arrow_array::cast::AsArray;
use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::types::{TimestampMillisecondType, TimestampSecondType};
use arrow_array::{ArrayRef, RecordBatch, RecordBatchReader};
use notation_table::arrow_schema::{ArrowError, DataType, Field, Schema, TimeUnit};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule};

use crate::problems::NotationError;

pub const STREAM_CAPSULE: &CStr = c"arrow_array_stream";

/// Few enough that Ctrl-C is seen soon.
const STEP_ROWS: usize = 8192;

#[pyclass(module = "notation._native", frozen)]
pub struct ParquetEncoder(Mutex<Option<Encoder>>);

struct Encoder {
    batches: RecordBatchStreamReader,
    /// What is left of the last batch.
    rest: RecordBatch,
    writer: ArrowWriter<Vec<u8>>,
}

#[pymethods]
impl ParquetEncoder {
    #[new]
    #[allow(unsafe_code)]
    fn new(stream: &Bound<'_, PyCapsule>) -> PyResult<ParquetEncoder> {
        let pointer = stream.pointer_checked(Some(STREAM_CAPSULE))?;
        // SAFETY: by Arrow's PyCapsule interface, a capsule of this name holds an `ArrowArrayStream`, which its
        // consumer moves out. This leaves a released one behind, and fails on one that was released before.
        let batches = unsafe { RecordBatchStreamReader::from_raw(pointer.as_ptr().cast()) }.map_err(unreadable)?;
        if let Some(field) = batches.schema().fields().iter().find(|field| has_durations(field.data_type())) {
            return Err(unreadable(format_args!("give `{}` as seconds, not as durations", field.name())));
        }
        let rest = in_milliseconds(&RecordBatch::new_empty(batches.schema())).map_err(unreadable)?;
        let properties =
            WriterProperties::builder().set_coerce_types(true).set_statistics_enabled(EnabledStatistics::None).build();
        let writer = ArrowWriter::try_new(Vec::new(), rest.schema(), Some(properties)).map_err(unreadable)?;
        Ok(ParquetEncoder(Mutex::new(Some(Encoder { batches, rest, writer }))))
    }

    fn next_chunk<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyBytes>>> {
        let bytes = py.detach(|| {
            let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            let Some(mut encoder) = slot.take() else { return Ok(None) };
            let is_open = encoder.step()?;
            // Nothing is lost from the file's offsets: the writer counts its bytes itself.
            encoder.writer.sync().map_err(unreadable)?;
            let bytes = mem::take(encoder.writer.inner_mut());
            *slot = is_open.then_some(encoder);
            PyResult::Ok(Some(bytes))
        })?;
        Ok(bytes.map(|bytes| PyBytes::new(py, &bytes)))
    }
}

impl Encoder {
    /// Writes some rows, or else the footer. Says whether there is more.
    fn step(&mut self) -> PyResult<bool> {
        if self.rest.num_rows() == 0 {
            let Some(batch) = self.batches.next() else {
                return self.writer.finish().map(|_| false).map_err(unreadable);
            };
            self.rest = batch.and_then(|batch| in_milliseconds(&batch)).map_err(unreadable)?;
        }
        let rows = self.rest.num_rows().min(STEP_ROWS);
        self.writer.write(&self.rest.slice(0, rows)).and_then(|()| self.writer.flush()).map_err(unreadable)?;
        self.rest = self.rest.slice(rows, self.rest.num_rows() - rows);
        Ok(true)
    }
}

/// Parquet has no durations, and would hold them as bare numbers of some unit.
fn has_durations(data_type: &DataType) -> bool {
    match data_type {
        DataType::List(item) | DataType::LargeList(item) | DataType::FixedSizeList(item, _) => {
            has_durations(item.data_type())
        }
        other => matches!(other, DataType::Duration(_)),
    }
}

/// Parquet has no timestamps in whole seconds either.
fn in_milliseconds(batch: &RecordBatch) -> Result<RecordBatch, ArrowError> {
    let convert = |(field, array): (&Arc<Field>, &ArrayRef)| match array.data_type() {
        DataType::Timestamp(TimeUnit::Second, _) => {
            let seconds = array.as_primitive::<TimestampSecondType>();
            let millis = seconds.unary::<_, TimestampMillisecondType>(|seconds| seconds.saturating_mul(1000));
            let array: ArrayRef = Arc::new(millis);
            (Arc::new(Field::new(field.name(), array.data_type().clone(), true)), array)
        }
        _ => (field.clone(), array.clone()),
    };
    let (fields, arrays): (Vec<_>, Vec<_>) = batch.schema().fields().iter().zip(batch.columns()).map(convert).unzip();
    RecordBatch::try_new(Arc::new(Schema::new(fields)), arrays)
}

fn unreadable(cause: impl Display) -> PyErr {
    NotationError::new_err(format!("the frame cannot be read: {cause}"))
}
