//! The native part of the Python package. Its public face is in `python/notation`.

#![cfg(feature = "extension")]
// No Rust program can name these types.
#![allow(missing_debug_implementations)]

mod command;
mod engine;
mod frames;
mod job;
mod keywords;
mod layout;
mod objects;
mod problems;
mod sources;
mod tables;
mod task;

use std::ffi::OsString;
use std::io::{self, Write};

use notation_core::Uci;
use pyo3::prelude::*;

/// The UCI text of each move that has a policy index, in their order.
#[pyfunction]
fn policy_moves() -> Vec<String> {
    (0..).map_while(Uci::from_policy_index).map(|uci| uci.to_string()).collect()
}

/// Runs the `notation` command, and gives its exit status.
#[pyfunction]
fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    let status = py.detach(|| notation_cli::run(arguments));
    // Only a program whose `main` is Rust's does this by itself.
    let _ = io::stdout().flush();
    status
}

/// For the end of the interpreter, which does not wait for a thread to end its engines and remove its files.
#[pyfunction]
fn clean_up() {
    notation_commands::clean_up(|| {});
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<command::Command>()?;
    module.add_class::<command::Figures>()?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<frames::ParquetEncoder>()?;
    module.add_function(wrap_pyfunction!(policy_moves, module)?)?;
    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(sources::can_shard, module)?)?;
    module.add_function(wrap_pyfunction!(sources::note_read, module)?)?;
    module.add_function(wrap_pyfunction!(keywords::keywords, module)?)?;
    module.add_function(wrap_pyfunction!(clean_up, module)?)?;
    tables::register(module)?;

    // A module of their own, so that the objects have a stub of their own.
    let objects = PyModule::new(py, "notation._objects")?;
    objects::register(&objects)?;
    py.import("sys")?.getattr("modules")?.set_item(objects.name()?, objects)
}
