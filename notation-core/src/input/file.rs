//! Reading a file by position, so that threads and shards need not take turns.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// The size of the parts of a plain file, and of the blocks that threads work on.
pub(super) const BLOCK: usize = 256 << 10;

/// How much of the input has been read, before decompression. Any thread may watch it.
#[derive(Clone, Debug)]
pub struct Progress {
    read: Arc<AtomicU64>,
    total: Option<u64>,
}

impl Progress {
    pub(super) fn new(total: Option<u64>) -> Progress {
        Progress { read: Arc::default(), total }
    }

    /// Of a stream that has been read to its end.
    pub(super) fn of_whole(len: usize) -> Progress {
        Progress { read: Arc::new(AtomicU64::new(len as u64)), total: None }
    }

    /// The bytes read so far.
    pub fn bytes_read(&self) -> u64 {
        // Parts of an archive are read twice.
        self.read.load(Ordering::Relaxed).min(self.total.unwrap_or(u64::MAX))
    }

    /// The size of the file or shard; `None` for a stream.
    pub fn total_bytes(&self) -> Option<u64> {
        self.total
    }

    pub(super) fn count<R>(&self, inner: R) -> Counted<R> {
        Counted { inner, read: self.read.clone() }
    }
}

pub(super) struct Counted<R> {
    inner: R,
    read: Arc<AtomicU64>,
}

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.inner.read(buffer).inspect(|&len| _ = self.read.fetch_add(len as u64, Ordering::Relaxed))
    }
}

impl<R: Seek> Seek for Counted<R> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.inner.seek(place)
    }
}

#[derive(Clone)]
pub(crate) struct SharedFile {
    #[cfg(unix)]
    file: Arc<File>,
    #[cfg(not(unix))]
    file: Arc<std::sync::Mutex<File>>,
}

impl SharedFile {
    #[cfg(unix)]
    pub fn new(file: File) -> SharedFile {
        SharedFile { file: Arc::new(file) }
    }

    #[cfg(not(unix))]
    pub fn new(file: File) -> SharedFile {
        SharedFile { file: Arc::new(file.into()) }
    }

    #[cfg(unix)]
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        std::os::unix::fs::FileExt::read_at(&*self.file, buffer, offset)
    }

    #[cfg(not(unix))]
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let mut file = self.file.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        file.read(buffer)
    }

    pub fn range(&self, range: Range<u64>) -> FileRange {
        FileRange { file: self.clone(), range }
    }
}

pub(crate) struct FileRange {
    file: SharedFile,
    range: Range<u64>,
}

impl Read for FileRange {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let wanted = self.range.end.saturating_sub(self.range.start).min(buffer.len() as u64) as usize;
        if wanted == 0 {
            return Ok(0);
        }
        self.file.read_at(&mut buffer[..wanted], self.range.start).inspect(|&len| self.range.start += len as u64)
    }
}

/// Reads until the buffer is full or the input ends. What came before an error is kept.
pub(super) fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> (usize, io::Result<()>) {
    let mut filled = 0;
    while filled < buffer.len() {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(len) => filled += len,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return (filled, Err(error)),
        }
    }
    (filled, Ok(()))
}

/// The first `len` bytes, or all if there are fewer.
pub(super) fn read_start(reader: &mut impl Read, len: usize) -> io::Result<Vec<u8>> {
    let mut start = Vec::with_capacity(len.min(64));
    reader.take(len as u64).read_to_end(&mut start)?;
    Ok(start)
}
