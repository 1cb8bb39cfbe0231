//! A frame of any library, as Parquet for the reader of tables.
//!
//! Arrow has many layouts for text and lists, and each library prefers its own. Parquet has one for each.

use std::fmt::Display;
use std::sync::{Mutex, PoisonError};
use std::{ffi::CStr, mem};

use arrow_array::ffi_stream::RecordBatchStreamReader;
use arrow_array::{RecordBatch, RecordBatchReader};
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
        let rest = RecordBatch::new_empty(batches.schema());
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
            self.rest = batch.map_err(unreadable)?;
        }
        let rows = self.rest.num_rows().min(STEP_ROWS);
        self.writer.write(&self.rest.slice(0, rows)).and_then(|()| self.writer.flush()).map_err(unreadable)?;
        self.rest = self.rest.slice(rows, self.rest.num_rows() - rows);
        Ok(true)
    }
}

fn unreadable(cause: impl Display) -> PyErr {
    NotationError::new_err(format!("the frame cannot be read: {cause}"))
}
