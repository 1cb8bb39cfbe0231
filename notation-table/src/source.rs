//! Where games come from: files, folders, bytes and readers.

use std::fs::{self, File};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use notation_core::{Code, Diagnostic, is_pgn_file};
use notation_index::indexed_file;
use walkdir::{DirEntry, WalkDir};

use crate::error::io_failure;
use crate::observer::{Finding, Observer};
use crate::text::shown;

/// One input, plain or compressed.
#[derive(Clone)]
pub struct Source {
    content: Content,
    name: String,
    size: Option<u64>,
    pub(crate) is_export_format: bool,
}

#[derive(Clone)]
enum Content {
    Path(PathBuf),
    Bytes(SharedBytes),
    /// Empty once it has been opened.
    Reader(Arc<Mutex<Option<Box<dyn Read + Send>>>>),
}

#[derive(Clone)]
struct SharedBytes(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl Source {
    fn new(content: Content, name: impl Into<String>, size: Option<u64>) -> Source {
        Source { content, name: name.into(), size, is_export_format: false }
    }

    /// A file. It is an error if there is none, but it is opened only by a scan, at or shortly before its turn.
    pub fn file(path: impl AsRef<Path>) -> Result<Source, Diagnostic> {
        let path = path.as_ref();
        let metadata = fs::metadata(path).map_err(|cause| cannot_read(path, &cause))?;
        Ok(Source::with_metadata(path, &metadata))
    }

    fn with_metadata(path: &Path, metadata: &fs::Metadata) -> Source {
        Source::new(Content::Path(path.into()), path.to_string_lossy(), metadata.is_file().then_some(metadata.len()))
    }

    /// A file, or the [PGN files](is_pgn_file) under a folder in order of name, leaving out hidden ones and backups.
    ///
    /// A subfolder that cannot be read is reported, and costs no other. A folder with no such file is an error, but
    /// an index gives no sources, since a wildcard such as `*` matches it beside its file.
    pub fn find(path: impl AsRef<Path>, observer: impl Observer) -> Result<Vec<Source>, Diagnostic> {
        let path = path.as_ref();
        match path.is_dir() {
            true if indexed_file(path).is_some() => Ok(Vec::new()),
            true => pgn_files_under(path, observer),
            false => Ok(vec![Source::file(path)?]),
        }
    }

    /// Text or bytes in memory, which are not copied.
    pub fn bytes(name: impl Into<String>, bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Source {
        let size = bytes.as_ref().len() as u64;
        Source::new(Content::Bytes(SharedBytes(Arc::new(bytes))), name, Some(size))
    }

    /// A stream, which needs no buffering of its own. It can be read once, by the source or by one of its clones.
    pub fn reader(name: impl Into<String>, reader: impl Read + Send + 'static) -> Source {
        Source::new(Content::Reader(Arc::new(Mutex::new(Some(Box::new(reader))))), name, None)
    }

    /// Gives it another name in diagnostics and in the column `file`.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Source {
        Source { name: name.into(), ..self }
    }

    /// Marks the source as PGN that a program has just written from something else. It is read as UTF-8 with English piece
    /// letters whatever the query says, and its findings name a game but no line.
    #[must_use]
    pub fn in_export_format(self) -> Source {
        Source { is_export_format: true, ..self }
    }

    /// The name as it was given, which may hold control characters.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The path, if it has one.
    pub fn path(&self) -> Option<&Path> {
        if let Content::Path(path) = &self.content { Some(path) } else { None }
    }

    /// The size in bytes. A stream or a pipe has none, and can be read only once.
    pub fn size(&self) -> Option<u64> {
        self.size
    }

    /// The raw bytes.
    pub fn open(&self) -> Result<Box<dyn Read + Send>, Diagnostic> {
        match &self.content {
            Content::Path(path) => Ok(Box::new(File::open(path).map_err(|cause| cannot_read(path, &cause))?)),
            Content::Bytes(bytes) => Ok(Box::new(Cursor::new(bytes.clone()))),
            Content::Reader(reader) => reader.lock().unwrap_or_else(PoisonError::into_inner).take().ok_or_else(|| {
                Diagnostic::new(Code::Io, format_args!("{} is a stream, and has been read already", self.name))
            }),
        }
    }
}

notation_core::debug_fields!(Source { name, size });

fn cannot_read(path: &Path, cause: &io::Error) -> Diagnostic {
    io_failure(format_args!("cannot read {}", shown(path)), cause).into()
}

/// Reading an editor's or a browser's copy of a file would count its games twice.
fn is_backup(path: &Path) -> bool {
    let name = path.to_string_lossy().to_ascii_lowercase();
    ["~", ".bak", ".old", ".orig", ".tmp", ".part", ".crdownload"].iter().any(|end| name.ends_with(end))
}

fn pgn_files_under(folder: &Path, mut observer: impl Observer) -> Result<Vec<Source>, Diagnostic> {
    let is_index = |entry: &DirEntry| entry.file_type().is_dir() && indexed_file(entry.path()).is_some();
    let is_visible = |entry: &DirEntry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".") && !is_index(entry)
    };
    let mut sources = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_visible) {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(cause) => {
                let other = io::Error::other(cause.to_string());
                let error = cannot_read(cause.path().unwrap_or(folder), cause.io_error().unwrap_or(&other));
                if cause.depth() == 0 {
                    return Err(error);
                }
                observer.finding(Finding::Error(error));
                continue;
            }
        };
        match fs::metadata(&path) {
            // Looking into a named pipe would wait for its writer.
            Ok(metadata) if !metadata.is_file() || !is_pgn_file(&path) => {}
            Ok(_) if is_backup(&path) => {
                let message = format_args!("{} looks like a backup, and is passed over", shown(&path));
                observer
                    .finding(Finding::summary(Diagnostic::new(Code::NotPgn, message).with_hint("name it to read it")));
            }
            Ok(metadata) => sources.push(Source::with_metadata(&path, &metadata)),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound && is_pgn_file(&path) => {
                observer.finding(Finding::Error(cannot_read(&path, &cause)));
            }
            Err(_) => {}
        }
    }
    if sources.is_empty() {
        return Err(Diagnostic::new(Code::NotPgn, format_args!("there are no PGN files under {}", shown(folder))));
    }
    Ok(sources)
}
