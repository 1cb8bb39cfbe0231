//! Where data goes: standard output, or a file that appears whole or not at all.

mod atomic;
mod descriptor;
mod interrupt;
mod original;
mod scratch;
mod terminal;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};
use notation_table::{Compression, Compressor, Format, format_extension};

use self::atomic::AtomicFile;
pub use self::atomic::abandoned_file;
pub use self::original::Original;
pub use self::scratch::ScratchFile;
use self::terminal::Terminal;
pub use self::terminal::is_on_screen;
use crate::text::shown;

const BUFFER_BYTES: usize = 128 << 10;

const TABLE_EXTENSIONS: [&str; 7] = ["csv", "tsv", "json", "jsonl", "ndjson", "parquet", "xlsx"];

/// The `--output` flag.
#[derive(clap::Args)]
pub struct Destination {
    /// Write to FILE, compressed if it ends in .zst, .gz or .bz2 [default: standard output]
    #[arg(id = "output", short, long, value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl Destination {
    /// The file to write, unless it is standard output.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| !matches!(path.to_str(), Some("-" | "/dev/stdout")))
    }

    /// Refuses a name that promises a table, which would otherwise hold PGN.
    pub fn refuse_table(&self) -> Result<()> {
        let is_table = |path: &&Path| format_extension(path).is_some_and(|name| TABLE_EXTENSIONS.contains(&&*name));
        if let Some(path) = self.file().filter(|path| Format::from_path(path) == Some(Format::Html)) {
            bail!("cannot write {}: this command writes PGN; `notation convert` writes web pages", shown(path));
        }
        if let Some(path) = self.file().filter(is_table) {
            bail!("cannot write {}: this command writes PGN; `notation convert` writes tables and JSON", shown(path));
        }
        Ok(())
    }
}

/// Refuses outputs of one command that would overwrite each other. `flags` names them.
pub fn refuse_shared<'a>(paths: impl IntoIterator<Item = Option<&'a Path>>, flags: &str) -> Result<()> {
    let absolute = |path: &Path| path.canonicalize().or_else(|_| path::absolute(path)).ok();
    let paths: Vec<_> = paths.into_iter().flatten().filter_map(absolute).collect();
    let is_device = |path: &PathBuf| path.exists() && !path.is_file();
    if paths.iter().enumerate().any(|(index, path)| paths[..index].contains(path) && !is_device(path)) {
        bail!("{flags} each need a file of their own");
    }
    Ok(())
}

/// A buffered writer whose errors name it. A file takes its name in [`Output::finish`].
pub struct Output {
    writer: BufWriter<Box<dyn Sink>>,
    name: String,
    side_effects: Vec<String>,
}

/// A writer that has something to do at the end.
trait Sink: Write + Send {
    /// Whether it gathers small writes itself.
    fn has_buffer(&self) -> bool {
        false
    }

    /// Gives the file that still waits for its name, if there is one.
    fn close(mut self: Box<Self>) -> io::Result<Option<AtomicFile>> {
        self.flush().map(|()| None)
    }
}

impl Sink for io::Stdout {}
impl Sink for File {}

impl Sink for Compressor<Box<dyn Sink>> {
    fn close(self: Box<Self>) -> io::Result<Option<AtomicFile>> {
        self.finish()?.close()
    }
}

impl Output {
    pub fn stdout() -> Output {
        let (stdout, name) = (io::stdout(), "standard output".to_owned());
        let writer: BufWriter<Box<dyn Sink>> = if stdout.is_terminal() {
            BufWriter::with_capacity(0, Box::new(Terminal::new(stdout)))
        } else {
            BufWriter::with_capacity(BUFFER_BYTES, Box::new(stdout))
        };
        Output { writer, name, side_effects: Vec::new() }
    }

    /// `threads` write it, or compress it if its extension asks for that.
    pub fn create(path: &Path, threads: usize) -> Result<Output> {
        let name = shown(path);
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_ascii_lowercase());
        if extension.is_some_and(|extension| matches!(&*extension, "zip" | "xz" | "7z" | "rar" | "lz4")) {
            bail!("cannot write {name}: output is compressed as .zst, .gz or .bz2");
        }
        let compression = Compression::from_path(path);
        let writers = if compression.is_some() { 1 } else { threads };
        let (mut sink, side_effects) = open(path, writers).with_context(|| format!("cannot write {name}"))?;
        let side_effects = side_effects.iter().map(|effect| format!("replacing {name}: {effect}")).collect();
        if let Some(compression) = compression {
            sink = Box::new(Compressor::new(compression, threads, sink));
        }
        let capacity = if sink.has_buffer() { 0 } else { BUFFER_BYTES };
        Ok(Output { writer: BufWriter::with_capacity(capacity, sink), name, side_effects })
    }

    /// Warnings of what replacing an older file changes besides its text.
    pub fn side_effects(&self) -> &[String] {
        &self.side_effects
    }

    pub fn finish(self) -> Result<()> {
        self.finish_if(|_| Ok(()))
    }

    /// A file takes its name only if `check`, which may read all of it, agrees.
    pub fn finish_if(self, check: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let named = |error| named(&self.name, &error);
        let sink = self.writer.into_inner().map_err(io::IntoInnerError::into_error);
        let Some(file) = sink.and_then(Sink::close).map_err(named)? else { return Ok(()) };
        check(file.temporary_path())?;
        Ok(file.rename().map_err(named)?)
    }
}

/// Also gives the side effects of replacing the file.
fn open(path: &Path, threads: usize) -> io::Result<(Box<dyn Sink>, Vec<&'static str>)> {
    // A descriptor, a device or a pipe must not be replaced by a file.
    let file = if let Some(descriptor) = descriptor::find(path) {
        descriptor::open(&descriptor)?
    } else if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        File::options().write(true).open(path)?
    } else {
        let file = AtomicFile::create(path, threads)?;
        let side_effects = file.side_effects().to_vec();
        return Ok((Box::new(file), side_effects));
    };
    Ok((if file.is_terminal() { Box::new(Terminal::new(file)) } else { Box::new(file) }, Vec::new()))
}

fn named(name: &str, error: &io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes).map_err(|error| named(&self.name, &error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush().map_err(|error| named(&self.name, &error))
    }
}
