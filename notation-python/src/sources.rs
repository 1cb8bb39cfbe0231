//! Python's paths, bytes and streams as sources. `python/notation/_sources.py` tells them apart.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;

use crossbeam_channel::{Receiver, Sender, bounded};
use notation_commands::{Input, Origin, Reading};
use notation_core::{ReadOptions, Shard};
use notation_table::{Format, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyIterator, PyString};

/// Asks for the next bytes of a stream. None at all are its end.
pub struct Request {
    stream: usize,
    reply: Sender<Vec<u8>>,
}

/// Python's streams. They are read by the thread that waits for a result, so no other thread needs the interpreter,
/// and an exception goes straight to the caller.
pub struct Streams {
    /// Each `Stream`, and its chunks once it is open.
    streams: Vec<(Py<PyAny>, Option<Py<PyIterator>>)>,
    has_encoding: bool,
    sender: Sender<Request>,
    pub requests: Receiver<Request>,
    /// They tell the guard which files are in use until the call ends.
    pub readings: Vec<Reading>,
}

impl Streams {
    pub fn new() -> Streams {
        let (sender, requests) = bounded(0);
        Streams { streams: Vec::new(), has_encoding: false, sender, requests, readings: Vec::new() }
    }

    /// Makes `source` the files of `input`, and takes over the streams among them.
    pub fn fill(&mut self, input: &mut Input, source: &Bound<'_, PyAny>) -> PyResult<()> {
        self.has_encoding = input.encoding.is_some();
        for one in source.py().import("notation._sources")?.call_method1("inputs", (source,))?.try_iter()? {
            let one = one?;
            input.files.push(if one.is_instance_of::<PyString>() {
                Origin::Path(one.extract()?)
            } else if one.is_instance_of::<PyBytes>() {
                Origin::Stream(Source::bytes("<bytes>", one.extract::<PyBackedBytes>()?), None)
            } else {
                let name = one.getattr("name")?.str()?.to_string_lossy().into_owned();
                let format = one.getattr("format")?.extract::<Option<String>>()?;
                self.readings.push(Reading::of(one.getattr("path")?.extract::<Option<PathBuf>>()?.as_deref()));
                Origin::Stream(
                    Source::reader(name, self.add(one.unbind())),
                    format.as_deref().and_then(Format::from_name),
                )
            });
        }
        Ok(())
    }

    fn add(&mut self, stream: Py<PyAny>) -> StreamReader {
        self.streams.push((stream, None));
        StreamReader { stream: self.streams.len() - 1, requests: self.sender.clone(), chunk: Cursor::default() }
    }

    pub fn serve(&mut self, py: Python<'_>, request: Request) -> PyResult<()> {
        let (stream, chunks) = &mut self.streams[request.stream];
        let chunks = match chunks {
            Some(chunks) => chunks,
            None => chunks.insert(stream.bind(py).call_method1("open", (self.has_encoding,))?.try_iter()?.unbind()),
        };
        let mut bytes = Vec::new();
        for chunk in chunks.bind(py).clone() {
            bytes.extend_from_slice(chunk?.cast::<PyBytes>()?.as_bytes());
            if !bytes.is_empty() {
                break;
            }
        }
        // A scan that has reached its limit no longer waits for this.
        let _ = request.reply.send(bytes);
        Ok(())
    }
}

struct StreamReader {
    stream: usize,
    requests: Sender<Request>,
    chunk: Cursor<Vec<u8>>,
}

impl Read for StreamReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.chunk.position() == self.chunk.get_ref().len() as u64 {
            let (reply, answer) = bounded(1);
            let bytes =
                self.requests.send(Request { stream: self.stream, reply }).ok().and_then(|()| answer.recv().ok());
            self.chunk = Cursor::new(bytes.ok_or_else(|| io::Error::other("the caller has left"))?);
        }
        self.chunk.read(buffer)
    }
}

/// Tells the guard of a file that Python reads by itself.
#[pyfunction]
pub fn note_read(path: PathBuf) {
    Reading::of([&*path]);
}

/// Whether a file is of a kind that can be read in shards.
#[pyfunction]
pub fn can_shard(py: Python<'_>, path: PathBuf) -> bool {
    let is_pgn = matches!(Format::from_path(&path), None | Some(Format::Pgn | Format::Epd));
    let opens = |shard| ReadOptions::new().shard(shard).from_path(&path).is_ok();
    is_pgn && py.detach(|| path.is_file() && Shard::new(1, 2).is_some_and(opens))
}
