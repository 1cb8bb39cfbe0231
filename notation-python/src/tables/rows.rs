//! Batches in memory, and the ways in which they leave Rust.

use arrow_array::ffi::FFI_ArrowSchema;
use arrow_array::ffi_stream::FFI_ArrowArrayStream;
use arrow_array::{ArrayRef, RecordBatch, RecordBatchIterator, new_empty_array};
use arrow_ipc::reader::StreamReader;
use arrow_ipc::writer::StreamWriter;
use notation_table::arrow_schema::{ArrowError, SchemaRef};
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule, PyIterator, PyType};

use super::numpy::{NumpyColumn, to_numpy};
use super::values::to_values;
use crate::frames::STREAM_CAPSULE;

#[pyclass(module = "notation._native", frozen)]
pub struct Rows {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl Rows {
    pub fn new(schema: SchemaRef, batches: Vec<RecordBatch>) -> Rows {
        Rows { schema, batches }
    }

    /// The arrays of a column: at least one, so that its type is known.
    fn arrays(&self, name: &str) -> PyResult<Vec<ArrayRef>> {
        let Some((index, field)) = self.schema.column_with_name(name) else {
            return Err(PyKeyError::new_err(format!("no column `{name}`; the table has {}", self.names().join(", "))));
        };
        Ok(match &self.batches[..] {
            [] => vec![new_empty_array(field.data_type())],
            batches => batches.iter().map(|batch| batch.column(index).clone()).collect(),
        })
    }
}

#[pymethods]
impl Rows {
    /// Reads what `__reduce__` wrote.
    #[new]
    fn from_bytes(py: Python<'_>, data: &[u8]) -> PyResult<Rows> {
        let read = || {
            let reader = StreamReader::try_new(data, None)?;
            Ok(Rows::new(reader.schema(), reader.collect::<Result<_, _>>()?))
        };
        py.detach(read).map_err(arrow_failure)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyType>, (Bound<'py, PyBytes>,))> {
        let write = || {
            let mut writer = StreamWriter::try_new(Vec::new(), &self.schema)?;
            self.batches.iter().try_for_each(|batch| writer.write(batch))?;
            writer.into_inner()
        };
        Ok((py.get_type::<Rows>(), (PyBytes::new(py, &py.detach(write).map_err(arrow_failure)?),)))
    }

    fn __len__(&self) -> usize {
        self.batches.iter().map(RecordBatch::num_rows).sum()
    }

    fn names(&self) -> Vec<&str> {
        self.schema.fields().iter().map(|field| field.name().as_str()).collect()
    }

    fn schema_capsule<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        PyCapsule::new_with_value(py, FFI_ArrowSchema::try_from(&*self.schema).map_err(arrow_failure)?, c"arrow_schema")
    }

    fn stream_capsule<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let reader = RecordBatchIterator::new(self.batches.clone().into_iter().map(Ok), self.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), STREAM_CAPSULE)
    }

    /// A stream with these columns, whose batches come from an iterator of `Rows`.
    fn stream_capsule_of<'py>(&self, parts: Bound<'py, PyIterator>) -> PyResult<Bound<'py, PyCapsule>> {
        let py = parts.py();
        let reader = RecordBatchIterator::new(PythonBatches(Some(parts.unbind())), self.schema.clone());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), STREAM_CAPSULE)
    }

    fn to_list<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let mut values = Vec::with_capacity(self.__len__());
        for array in self.arrays(name)? {
            py.check_signals()?;
            values.append(&mut to_values(py, &array)?);
        }
        Ok(values)
    }

    /// `None` for text and lists, which NumPy holds as objects.
    fn to_numpy(&self, py: Python<'_>, name: &str) -> PyResult<Option<NumpyColumn>> {
        let arrays = self.arrays(name)?;
        Ok(py.detach(|| to_numpy(&arrays)))
    }
}

fn arrow_failure(error: ArrowError) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// A Python iterator of `Rows` with one batch each, as an Arrow stream that its consumer may read on any thread.
struct PythonBatches(Option<Py<PyIterator>>);

impl PythonBatches {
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
