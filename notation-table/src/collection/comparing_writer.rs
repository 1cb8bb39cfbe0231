//! Compares what would be written with what is there, without holding either.

use std::io::{self, BufRead, BufReader, Read, Write};

pub struct ComparingWriter<R> {
    original: BufReader<R>,
    differs: bool,
}

impl<R: Read> ComparingWriter<R> {
    pub fn new(original: R) -> Self {
        ComparingWriter { original: BufReader::new(original), differs: false }
    }

    /// Whether all that was written is all of the original.
    pub fn is_equal(&mut self) -> bool {
        !self.differs && self.original.fill_buf().is_ok_and(<[u8]>::is_empty)
    }
}

impl<R: Read> Write for ComparingWriter<R> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.differs && !bytes.is_empty() {
            // The scan reads the same file, and reports it if that fails.
            let original = self.original.fill_buf().unwrap_or_default();
            let len = original.len().min(bytes.len());
            if len > 0 && original[..len] == bytes[..len] {
                self.original.consume(len);
                return Ok(len);
            }
            self.differs = true;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
