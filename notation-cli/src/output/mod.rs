//! Where data goes: standard output, or a file that appears whole or not at all.

mod atomic;
mod compress;
mod interrupt;
mod scratch;
mod terminal;

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, bail};

use self::atomic::AtomicFile;
pub use self::compress::Compression;
use self::compress::Compressor;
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
}

/// A writer that has something to do at the end.
trait Sink: Write + Send {
    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.flush()
    }
}

impl Sink for io::Stdout {}
impl Sink for File {}

impl Output {
    pub fn stdout() -> Output {
        let (stdout, name) = (io::stdout(), "standard output".to_owned());
        let writer: BufWriter<Box<dyn Sink>> = if stdout.is_terminal() {
            BufWriter::with_capacity(0, Box::new(Terminal::new(stdout)))
        } else {
            BufWriter::with_capacity(BUFFER_BYTES, Box::new(stdout))
        };
        Output { writer, name }
    }

    /// `threads` compress it, if its extension asks for that.
    pub fn create(path: &Path, threads: usize) -> Result<Output> {
        let name = shown(path);
        if extension(path).is_some_and(|extension| matches!(&*extension, "zip" | "xz" | "7z" | "rar" | "lz4")) {
            bail!("cannot write {name}: output is compressed as .zst, .gz or .bz2");
        }
        let mut sink = open(path).with_context(|| format!("cannot write {name}"))?;
        if let Some(compression) = Compression::of_path(path) {
            sink = Box::new(Compressor::new(compression, threads, sink));
        }
        Ok(Output { writer: BufWriter::with_capacity(BUFFER_BYTES, sink), name })
    }

    pub fn finish(self) -> Result<()> {
        let sink = self.writer.into_inner().map_err(io::IntoInnerError::into_error);
        Ok(sink.and_then(Sink::finish).map_err(|error| named(&self.name, &error))?)
    }
}

fn open(path: &Path) -> io::Result<Box<dyn Sink>> {
    // A device or a pipe must not be replaced by a file.
    if fs::metadata(path).is_ok_and(|existing| !existing.is_file()) {
        let file = File::options().write(true).open(path)?;
        return Ok(if file.is_terminal() { Box::new(Terminal::new(file)) } else { Box::new(file) });
    }
    Ok(Box::new(AtomicFile::create(path)?))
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

/// The extension in lower case.
fn extension(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_ascii_lowercase())
}

/// The extension that tells the format: `csv` for `games.CSV.gz`.
pub fn format_extension(path: &Path) -> Option<String> {
    extension(if Compression::of_path(path).is_some() { Path::new(path.file_stem()?) } else { path })
}
