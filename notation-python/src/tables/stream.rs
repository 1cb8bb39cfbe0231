//! A Python iterator as the batches of an Arrow stream, which its consumer may read on any thread.

use arrow_array::RecordBatch;
use notation_table::arrow_schema::ArrowError;
use pyo3::prelude::*;
use pyo3::types::PyIterator;

use super::rows::Rows;

/// The iterator gives `Rows` of one batch each.
pub struct PythonBatches(Option<Py<PyIterator>>);

impl PythonBatches {
    pub fn new(parts: Py<PyIterator>) -> PythonBatches {
        PythonBatches(Some(parts))
    }

    fn next_batch(&self, py: Python<'_>) -> PyResult<Option<RecordBatch>> {
        let part = self.0.as_ref().and_then(|parts| parts.bind(py).clone().next()).transpose()?;
        part.map_or(Ok(None), |part| Ok(part.cast::<Rows>()?.get().batches.first().cloned()))
    }
}

impl Iterator for PythonBatches {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        // The message crosses as a C string, which cannot hold a NUL.
        let next = Python::try_attach(|py| self.next_batch(py).map_err(|error| error.to_string().replace('\0', " ")));
        let next = next.unwrap_or_else(|| Err("Python is shutting down".into()));
        next.map_err(|message| ArrowError::ExternalError(message.into())).transpose()
    }
}

impl Drop for PythonBatches {
    /// Without the interpreter's lock, the iterator and its threads would live on until the next call.
    fn drop(&mut self) {
        Python::try_attach(|_| self.0 = None);
    }
}
