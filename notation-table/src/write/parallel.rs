//! Writes a file in blocks, each at its own offset, so that the thread that orders the output need not wait for them.

use std::fs::File;
use std::io::{self, Write};
use std::mem;
use std::sync::Arc;

use crate::pool::Pool;

/// A power of two, since a write that fills whole pages of the system's cache is the cheapest.
const BLOCK_BYTES: usize = 512 << 10;

/// Many file systems take one write to a file at a time, so more threads would only wait.
const MAX_THREADS: usize = 4;

/// A buffered writer that fills a regular file from its start, on several threads. End it with [`Write::flush`].
///
/// The error of a block is returned by a later call, and by every call after that.
///
/// ```
/// use std::io::Write;
/// use notation_table::ParallelWriter;
///
/// let file = tempfile::tempfile()?;
/// let mut writer = ParallelWriter::new(file.try_clone()?, 2);
/// writer.write_all(b"1. e4 *")?;
/// writer.flush()?;
/// assert_eq!(file.metadata()?.len(), 7);
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct ParallelWriter {
    /// A job gives its block back, to be filled again.
    pool: Pool<(Vec<u8>, u64), io::Result<Vec<u8>>>,
    file: Arc<SharedFile>,
    block: Vec<u8>,
    /// Where `block` goes.
    offset: u64,
    failure: Option<io::Error>,
}

impl ParallelWriter {
    /// Writes to `file`, which must not be open for appending. No thread starts for a small output.
    pub fn new(file: File, threads: usize) -> ParallelWriter {
        let file = Arc::new(SharedFile::from(file));
        let shared = file.clone();
        let work = move |(block, offset): (Vec<u8>, u64)| write_at(&shared, &block, offset).map(|()| block);
        let pool = Pool::new(threads.min(MAX_THREADS), work);
        ParallelWriter { pool, file, block: Vec::new(), offset: 0, failure: None }
    }

    fn submit(&mut self) -> io::Result<()> {
        let written = self.pool.submit((mem::take(&mut self.block), self.offset))?.transpose()?;
        self.offset += BLOCK_BYTES as u64;
        self.block = written.unwrap_or_else(|| Vec::with_capacity(BLOCK_BYTES));
        self.block.clear();
        Ok(())
    }

    fn write_rest(&mut self) -> io::Result<()> {
        while self.pool.take()?.transpose()?.is_some() {}
        write_at(&self.file, &self.block, self.offset)?;
        self.offset += self.block.len() as u64;
        self.block.clear();
        Ok(())
    }

    /// A block that was lost leaves a hole, so nothing may succeed after it.
    fn unless_failed(&mut self, action: fn(&mut Self) -> io::Result<()>) -> io::Result<()> {
        if self.failure.is_none() {
            self.failure = action(self).err();
        }
        self.check()
    }

    #[inline]
    fn check(&self) -> io::Result<()> {
        self.failure.as_ref().map_or(Ok(()), |error| Err(io::Error::new(error.kind(), error.to_string())))
    }
}

impl Write for ParallelWriter {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.check()?;
        if self.block.len() == BLOCK_BYTES {
            self.unless_failed(Self::submit)?;
        }
        let taken = bytes.len().min(BLOCK_BYTES - self.block.len());
        self.block.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_failed(Self::write_rest)
    }
}

notation_core::debug_fields!(ParallelWriter {});

#[cfg(unix)]
type SharedFile = File;

#[cfg(not(unix))]
type SharedFile = std::sync::Mutex<File>;

#[cfg(unix)]
fn write_at(file: &SharedFile, bytes: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, bytes, offset)
}

#[cfg(not(unix))]
fn write_at(file: &SharedFile, bytes: &[u8], offset: u64) -> io::Result<()> {
    let mut file = file.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    io::Seek::seek(&mut *file, io::SeekFrom::Start(offset))?;
    file.write_all(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_holds_what_was_written_whatever_the_pieces() {
        let text: Vec<u8> = (0..5 * BLOCK_BYTES as u32 / 4).flat_map(u32::to_le_bytes).collect();
        for (threads, piece, flushed) in [(1, 70_001, 9), (3, 70_001, 9), (3, BLOCK_BYTES, 9), (8, text.len(), 1)] {
            let file = tempfile::NamedTempFile::new().unwrap();
            let mut writer = ParallelWriter::new(file.reopen().unwrap(), threads);
            for (index, piece) in text.chunks(piece).enumerate() {
                writer.write_all(piece).unwrap();
                if index == flushed {
                    writer.flush().unwrap();
                }
            }
            writer.flush().unwrap();
            assert!(std::fs::read(&file).unwrap() == text, "{threads} threads, pieces of {piece}");
        }
    }

    #[test]
    fn nothing_succeeds_after_a_block_is_lost() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = ParallelWriter::new(File::open(&file).unwrap(), 2);
        assert!(writer.write_all(&vec![0; 4 * BLOCK_BYTES]).is_err());
        assert!(writer.write_all(b"more").is_err() && writer.flush().is_err());
    }
}
