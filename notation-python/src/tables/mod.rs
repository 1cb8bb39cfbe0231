//! Tables, held as Arrow.

mod batches;
mod numpy;
mod rows;
mod values;

use pyo3::prelude::*;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<batches::Batches>()?;
    module.add_class::<numpy::Memory>()?;
    module.add_class::<rows::Rows>()
}
