//! One reading of a table.

use arrow_array::RecordBatch;
use notation_commands::Error;
use notation_table::arrow_schema::SchemaRef;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::rows::Rows;
use crate::job::Job;
use crate::problems::command_failure;
use crate::task::Task;

#[pyclass(module = "notation._native")]
pub struct Batches {
    task: Task<RecordBatch>,
    schema: SchemaRef,
    /// The names that ask for these columns. A date is one of them, and two fields of Arrow.
    #[pyo3(get)]
    columns: Vec<String>,
}

#[pymethods]
impl Batches {
    #[new]
    #[pyo3(signature = (source, options, are_usual = false))]
    fn new(source: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>, are_usual: bool) -> PyResult<Batches> {
        let job = Job::of_table(source, options, are_usual)?;
        let schema = job.scan().schema();
        let columns = schema.columns().iter().map(|column| column.name().to_owned()).collect();
        let task = job.start(|scan, link| scan.batches(link)?.try_for_each(|batch| link.send(batch?.to_arrow()?)));
        Ok(Batches {
            task,
            schema: schema.to_arrow().map_err(|error| command_failure(Error::Refusal(error.into())))?,
            columns,
        })
    }

    #[getter]
    fn reporter(&self) -> &Py<PyAny> {
        self.task.reporter()
    }

    /// A table of these columns with no rows.
    fn no_rows(&self) -> Rows {
        Rows::new(self.schema.clone(), Vec::new())
    }

    fn next_batch(&mut self, py: Python<'_>) -> PyResult<Option<Rows>> {
        Ok(self.task.next(py)?.map(|batch| Rows::new(self.schema.clone(), vec![batch])))
    }

    fn read_all(&mut self, py: Python<'_>) -> PyResult<Rows> {
        let batches = std::iter::from_fn(|| self.task.next(py).transpose()).collect::<PyResult<_>>()?;
        Ok(Rows::new(self.schema.clone(), batches))
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        self.task.close(py)
    }
}
