//! The bytes of a file to write, chunk by chunk.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use notation_core::html::PageOptions;
use notation_table::{Compression, Compressor, Format, TableOptions};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::import::format_named;
use crate::job::Job;
use crate::options::Keywords;
use crate::problems::mistake;
use crate::task::{Link, Task};

const CHUNK_BYTES: usize = 1 << 20;

#[pyclass(module = "notation._native")]
pub struct Export {
    task: Task<Vec<u8>>,
    /// Whether the format has rows and columns, even when none are named.
    #[pyo3(get)]
    is_table: bool,
    /// Whether the bytes are UTF-8.
    #[pyo3(get)]
    is_text: bool,
}

#[pymethods]
impl Export {
    #[new]
    fn new(source: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>, path: Option<PathBuf>) -> PyResult<Export> {
        let mut keywords = Keywords::new(options);
        let (format, compression) = format_of(keywords.get("to")?, path.as_deref())?;
        let table = TableOptions::new(format)
            .raw_cells(keywords.flag("raw_cells")?)
            .no_header(keywords.flag("no_header")?)
            .page(page_options(&mut keywords, format)?);
        let query = keywords.table()?;
        let job = Job::with_query(source, keywords, query)?;
        let threads = job.query().threads();
        let task = job.start(move |mut scan, link| {
            let mut out = BufWriter::with_capacity(CHUNK_BYTES, Chunks(link));
            if let Some(compression) = compression {
                let mut compressor = Compressor::new(compression, threads, &mut out);
                scan.write(table, &mut compressor, link)?;
                compressor.finish()?;
            } else {
                scan.write(table, &mut out, link)?;
            }
            Ok(out.flush()?)
        });
        let is_table = matches!(format, Format::Csv | Format::Tsv | Format::Parquet);
        Ok(Export { task, is_table, is_text: format != Format::Parquet && compression.is_none() })
    }

    #[getter]
    fn reporter(&self) -> &Py<PyAny> {
        self.task.reporter()
    }

    fn next_chunk<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyBytes>>> {
        Ok(self.task.next(py)?.map(|bytes| PyBytes::new(py, &bytes)))
    }

    fn close(&mut self, py: Python<'_>) -> PyResult<()> {
        self.task.close(py)
    }
}

/// A file object has no path, and gets PGN unless `to` says otherwise.
fn format_of(to: Option<String>, path: Option<&Path>) -> PyResult<(Format, Option<Compression>)> {
    let to = to.map(|name| format_named("to", &name)).transpose()?;
    let Some(path) = path else { return Ok((to.unwrap_or(Format::Pgn), None)) };
    let refuse = |reason| Err(mistake(format_args!("cannot write {}: {reason}", path.display())));
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase());
    if extension.is_some_and(|extension| matches!(&*extension, "zip" | "xz" | "7z" | "rar" | "lz4")) {
        return refuse("output is compressed as .zst, .gz or .bz2");
    }
    match (to.or_else(|| Format::from_path(path)), Compression::from_path(path)) {
        (None, _) => refuse("the name does not tell the format; pass to="),
        (Some(Format::Parquet), Some(_)) => refuse("Parquet is compressed inside; end the name in .parquet"),
        (Some(format), compression) => Ok((format, compression)),
    }
}

fn page_options(keywords: &mut Keywords<'_>, format: Format) -> PyResult<PageOptions> {
    let (title, puzzles) = (keywords.get::<String>("title")?, keywords.flag("puzzles")?);
    let (moves, pieces) = (keywords.parsed("move_style")?, keywords.parsed("piece_style")?);
    if format != Format::Html && (title.is_some() || puzzles || moves.is_some() || pieces.is_some()) {
        return Err(mistake("title, puzzles, move_style and piece_style are for HTML"));
    }
    let options = title.into_iter().fold(PageOptions::new().puzzles(puzzles), PageOptions::title);
    Ok(pieces.into_iter().fold(moves.into_iter().fold(options, PageOptions::move_style), PageOptions::piece_style))
}

struct Chunks<'a>(&'a Link<Vec<u8>>);

impl Write for Chunks<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.send(bytes.to_vec()).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
