//! Compresses output in independent members of a fixed size, so that threads can share the work
//! and their number does not show in the result.

use std::io::{self, Write};
use std::mem;
use std::path::Path;

use super::{AtomicFile, Sink, extension};
use crate::pool::Pool;

/// Opens the skippable frame in which pzstd gives the length of the next frame.
const PZSTD_HEADER: [u8; 8] = [0x50, 0x2A, 0x4D, 0x18, 4, 0, 0, 0];

/// Each thread holds a member, and memory must not grow with the machine.
const MOST_THREADS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    Zstd,
    Gzip,
    Bzip2,
}

impl Compression {
    pub fn of_path(path: &Path) -> Option<Compression> {
        match &*extension(path)? {
            "zst" | "zstd" => Some(Compression::Zstd),
            "gz" => Some(Compression::Gzip),
            "bz2" => Some(Compression::Bzip2),
            _ => None,
        }
    }

    fn member_bytes(self) -> usize {
        match self {
            Compression::Zstd => 4 << 20,
            Compression::Gzip => 1 << 20,
            Compression::Bzip2 => 880_000,
        }
    }

    fn compress(self, text: &[u8]) -> io::Result<Vec<u8>> {
        match self {
            Compression::Zstd => {
                let mut compressor = zstd::bulk::Compressor::new(zstd::DEFAULT_COMPRESSION_LEVEL)?;
                compressor.include_checksum(true)?;
                let frame = compressor.compress(text)?;
                Ok([&PZSTD_HEADER[..], &(frame.len() as u32).to_le_bytes(), &frame].concat())
            }
            Compression::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
                encoder.write_all(text)?;
                encoder.finish()
            }
            Compression::Bzip2 => {
                let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best());
                encoder.write_all(text)?;
                encoder.finish()
            }
        }
    }
}

pub struct Compressor {
    pool: Pool<Vec<u8>, io::Result<Vec<u8>>>,
    member: Vec<u8>,
    member_bytes: usize,
    sink: Box<dyn Sink>,
}

impl Compressor {
    pub(super) fn new(compression: Compression, threads: usize, sink: Box<dyn Sink>) -> Compressor {
        let pool = Pool::new(threads.min(MOST_THREADS), move |text: Vec<u8>| compression.compress(&text));
        Compressor { pool, member: Vec::new(), member_bytes: compression.member_bytes(), sink }
    }

    fn submit(&mut self, next: Vec<u8>) -> io::Result<()> {
        let done = self.pool.submit(mem::replace(&mut self.member, next))?;
        done.map_or(Ok(()), |member| self.sink.write_all(&member?))
    }
}

impl Write for Compressor {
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

impl Sink for Compressor {
    fn close(mut self: Box<Self>) -> io::Result<Option<AtomicFile>> {
        // Even with no text there is one member, since an empty file is no archive.
        self.submit(Vec::new())?;
        while let Some(member) = self.pool.take()? {
            self.sink.write_all(&member?)?;
        }
        self.sink.close()
    }
}
