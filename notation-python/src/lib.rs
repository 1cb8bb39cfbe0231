//! The native part of the Python package. Its public face is in `python/notation`.

#![cfg(feature = "extension")]

mod objects;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;

    // A module of their own, so that the objects have a stub of their own.
    let objects = PyModule::new(py, "notation._objects")?;
    objects::register(&objects)?;
    py.import("sys")?.getattr("modules")?.set_item(objects.name()?, objects)
}
