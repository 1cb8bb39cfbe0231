//! Where data goes: standard output, or a file that appears whole or not at all. Commands get one from the guard.

mod atomic;
pub mod descriptor;
mod temporary;
mod terminal;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;

use notation_table::__private::{io_failure, shown};
use notation_table::{Compression, Compressor};

use self::atomic::AtomicFile;
pub use self::temporary::{Scratch, remove_temporary_files};
use self::terminal::Terminal;
use crate::context::Host;
use crate::error::{Result, refusal};

const BUFFER_BYTES: usize = 128 << 10;

/// A buffered writer whose errors name it. A file takes its name in [`Output::finish_if`].
pub struct Output<'a> {
    writer: BufWriter<Sink<'a>>,
    name: String,
    is_empty: bool,
}

enum Sink<'a> {
    Stream(Box<dyn Write + 'a>),
    File(Box<AtomicFile>),
    Compressed(Box<Compressor<Sink<'a>>>),
}

impl<'a> Output<'a> {
    /// With `is_styled`, the text is our own and safe already, so a terminal gets its colour codes.
    pub fn standard(host: &'a dyn Host, is_styled: bool) -> Output<'a> {
        let stream = host.standard_output().unwrap_or_else(|| Box::new(io::sink()));
        let (stream, capacity) = match host.screen_width() {
            Some(_) if is_styled => (stream, 0),
            Some(_) => (Box::new(Terminal::new(stream)) as Box<dyn Write>, 0),
            None => (stream, BUFFER_BYTES),
        };
        Output::new(Sink::Stream(stream), capacity, "standard output".into())
    }

    /// `threads` write it, or compress it if its extension asks for that.
    pub fn create(path: &Path, threads: usize) -> Result<Output<'a>> {
        let name = shown(path);
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase());
        if extension.is_some_and(|extension| matches!(&*extension, "zip" | "xz" | "7z" | "rar" | "lz4")) {
            return Err(refusal(format_args!("cannot write {name}: output is compressed as .zst, .gz or .bz2")));
        }
        let compression = Compression::from_path(path);
        let writers = if compression.is_some() { 1 } else { threads };
        let mut sink = Sink::open(path, writers).map_err(|cause| cannot_write(&name, &cause))?;
        if let Some(compression) = compression {
            sink = Sink::Compressed(Box::new(Compressor::new(compression, threads, sink)));
        }
        // An atomic file gathers small writes itself.
        let capacity = if matches!(sink, Sink::File(_)) { 0 } else { BUFFER_BYTES };
        Ok(Output::new(sink, capacity, name))
    }

    fn new(sink: Sink<'a>, capacity: usize, name: String) -> Output<'a> {
        Output { writer: BufWriter::with_capacity(capacity, sink), name, is_empty: true }
    }

    /// Whether nothing has been written.
    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    /// A file takes its name only if `check`, which may read all of it, agrees.
    ///
    /// Gives what replacing an older file has changed besides its text.
    pub fn finish_if(self, check: impl FnOnce(&Path) -> Result<()>) -> Result<Vec<&'static str>> {
        let named = |cause| cannot_write(&self.name, &cause);
        let sink = self.writer.into_inner().map_err(io::IntoInnerError::into_error);
        let Some(file) = sink.and_then(Sink::close).map_err(named)? else { return Ok(Vec::new()) };
        check(file.temporary.path())?;
        let side_effects = file.side_effects.clone();
        file.rename().map_err(named)?;
        Ok(side_effects)
    }
}

impl Sink<'_> {
    fn open(path: &Path, threads: usize) -> io::Result<Self> {
        // A descriptor, a device or a pipe must not be replaced by a file.
        let file = if let Some(descriptor) = descriptor::find(path) {
            descriptor::open(&descriptor)?
        } else if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
            File::options().write(true).open(path)?
        } else {
            return AtomicFile::create(path, threads).map(|file| Sink::File(file.into()));
        };
        Ok(Sink::Stream(if file.is_terminal() { Box::new(Terminal::new(file)) } else { Box::new(file) }))
    }

    /// Gives the file that still waits for its name, if there is one.
    fn close(self) -> io::Result<Option<AtomicFile>> {
        match self {
            Sink::Stream(mut stream) => stream.flush().map(|()| None),
            Sink::File(mut file) => file.close().map(|()| Some(*file)),
            Sink::Compressed(compressor) => compressor.finish()?.close(),
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Sink::Stream(stream) => stream,
            Sink::File(file) => &mut file.writer,
            Sink::Compressed(compressor) => compressor,
        }
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

fn cannot_write(name: &str, cause: &io::Error) -> io::Error {
    io_failure(format_args!("cannot write {name}"), cause)
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.is_empty &= bytes.is_empty();
        self.writer.write_all(bytes).map_err(|cause| cannot_write(&self.name, &cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|cause| cannot_write(&self.name, &cause))
    }
}
