//! Compresses output in independent members of a fixed size, so that threads can share the work
//! and their number does not show in the result.

use std::io::{self, Write};
use std::mem;

use crate::format::Compression;
use crate::pool::Pool;

/// Opens the skippable frame in which pzstd gives the length of the next frame.
#[cfg(feature = "zstd")]
const PZSTD_HEADER: [u8; 8] = [0x50, 0x2A, 0x4D, 0x18, 4, 0, 0, 0];

/// Each thread holds a member, and memory must not grow with the machine.
const MAX_THREADS: usize = 16;

impl Compression {
    fn member_bytes(self) -> usize {
        match self {
            Compression::Zstd => 4 << 20,
            Compression::Gzip => 1 << 20,
            Compression::Bzip2 => 880_000,
        }
    }

    fn compress(self, text: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            #[cfg(feature = "zstd")]
            Compression::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                compressor.include_checksum(true)?;
                let frame = compressor.compress(text)?;
                Ok([&PZSTD_HEADER[..], &(frame.len() as u32).to_le_bytes(), &frame].concat())
            }
            #[cfg(feature = "gzip")]
            Compression::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
                encoder.write_all(text)?;
                encoder.finish()
            }
            #[cfg(feature = "bzip2")]
            Compression::Bzip2 => {
                let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best());
                encoder.write_all(text)?;
                encoder.finish()
            }
            #[cfg(not(all(feature = "zstd", feature = "gzip", feature = "bzip2")))]
            _ => {
                let message = format!("cannot compress {} bytes: this build has no {self:?}", text.len());
                Err(io::Error::new(io::ErrorKind::Unsupported, message))
            }
        }
    }
}

/// A writer that compresses on several threads. End it with [`Compressor::finish`].
///
/// ```
/// use std::io::Write;
/// use notation_table::{Compression, Compressor};
///
/// let mut compressor = Compressor::new(Compression::Gzip, 2, Vec::new());
/// compressor.write_all(b"1. e4 *")?;
/// assert!(compressor.finish()?.starts_with(&[0x1f, 0x8b]));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Compressor<W> {
    pool: Pool<Vec<u8>, io::Result<Vec<u8>>>,
    member: Vec<u8>,
    member_bytes: usize,
    sink: W,
}

impl<W: Write> Compressor<W> {
    /// Compresses into `sink`. The bytes are the same for any number of threads.
    pub fn new(compression: Compression, threads: usize, sink: W) -> Compressor<W> {
        let pool = Pool::new(threads.min(MAX_THREADS), move |text: Vec<u8>| compression.compress(&text));
        Compressor { pool, member: Vec::new(), member_bytes: compression.member_bytes(), sink }
    }

    /// Writes what is left, and gives the sink back.
    pub fn finish(mut self) -> io::Result<W> {
        // Even with no text there is one member, since an empty file is no archive.
        self.submit(Vec::new())?;
        while let Some(member) = self.pool.take()? {
            self.sink.write_all(&member?)?;
        }
        Ok(self.sink)
    }

    fn submit(&mut self, next: Vec<u8>) -> io::Result<()> {
        let done = self.pool.submit(mem::replace(&mut self.member, next))?;
        done.map_or(Ok(()), |member| self.sink.write_all(&member?))
    }
}

impl<W: Write> Write for Compressor<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.member.len() == self.member_bytes {
            self.submit(Vec::with_capacity(self.member_bytes))?;
        }
        let taken = bytes.len().min(self.member_bytes - self.member.len());
        self.member.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

notation_core::debug_fields!(Compressor<W> {});
