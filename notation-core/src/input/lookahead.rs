//! A buffered reader that can look a few bytes ahead, however its input is cut into reads.

use std::io::{self, Read};

pub(super) struct Lookahead<R> {
    input: R,
    buffer: Box<[u8]>,
    start: usize,
    end: usize,
}

impl<R: Read> Lookahead<R> {
    pub fn new(input: R) -> Lookahead<R> {
        Lookahead { input, buffer: vec![0; 64 << 10].into(), start: 0, end: 0 }
    }

    /// The bytes that wait: at least `len`, unless the input ends first.
    pub fn peek(&mut self, len: usize) -> io::Result<&[u8]> {
        while self.end - self.start < len {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            match self.input.read(&mut self.buffer[self.end..]) {
                Ok(0) => break,
                Ok(read) => self.end += read,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(&self.buffer[self.start..self.end])
    }

    pub fn consume(&mut self, len: usize) {
        self.start += len;
    }
}

impl<R: Read> Read for Lookahead<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.peek(1)?.read(buffer).inspect(|&len| self.consume(len))
    }
}
