//! Cuts CSV into records, so that a stray quote costs one line.
//!
//! The `csv` crate's reader cannot go back to the line after a quote that turns out never to close.

use std::io::{self, Read};

use csv::ByteRecord;
use memchr::{memchr, memchr2, memchr2_iter, memchr3};
use notation_core::{Code, Diagnostic};

const READ_BYTES: usize = 64 << 10;

pub struct Records<R> {
    /// `None` once it has ended or failed.
    input: Option<R>,
    /// Held back until the whole rows before it are out.
    failure: Option<io::Error>,
    buffer: Vec<u8>,
    start: usize,
    line: u64,
    delimiter: u8,
    most_bytes: usize,
    /// The number of cells in the first record.
    columns: Option<usize>,
    cell: Vec<u8>,
}

/// The record at the start of some text.
enum Parsed {
    /// With its length, line break included.
    Whole(ByteRecord, usize),
    OpenQuote,
    NeedsMore,
}

/// Counts LF, CRLF and a lone CR.
pub fn line_breaks(text: &[u8]) -> u64 {
    memchr2_iter(b'\n', b'\r', text).filter(|&index| !text[index..].starts_with(b"\r\n")).count() as u64
}

impl<R: Read> Records<R> {
    pub fn new(input: R, delimiter: u8, first_line: u64, most_bytes: usize) -> Records<R> {
        let (input, buffer, cell) = (Some(input), Vec::new(), Vec::new());
        Records { input, failure: None, buffer, start: 0, line: first_line, delimiter, most_bytes, columns: None, cell }
    }

    fn is_complete(&self) -> bool {
        self.input.is_none() && self.failure.is_none()
    }

    /// Doubles the unparsed text, so that parsing a long record again and again stays linear.
    fn read_more(&mut self) -> io::Result<()> {
        self.buffer.drain(..self.start);
        self.start = 0;
        let Some(input) = &mut self.input else {
            self.buffer.clear();
            return self.failure.take().map_or(Ok(()), Err);
        };
        let wanted = self.buffer.len().min(self.most_bytes.saturating_sub(self.buffer.len())).max(READ_BYTES);
        match input.take(wanted as u64).read_to_end(&mut self.buffer) {
            Ok(len) if len == wanted => {}
            ended => (self.input, self.failure) = (None, ended.err()),
        }
        Ok(())
    }

    fn parse(&mut self) -> Parsed {
        let (is_complete, text, cell) = (self.is_complete(), &self.buffer[self.start..], &mut self.cell);
        let mut record = ByteRecord::with_capacity(256, self.columns.unwrap_or(0));
        let (mut index, mut spans_lines) = (0, false);
        loop {
            cell.clear();
            while text.get(index) == Some(&b'"') {
                let Some(len) = memchr(b'"', &text[index + 1..]) else {
                    return if is_complete { Parsed::OpenQuote } else { Parsed::NeedsMore };
                };
                // Two quotes in a row stand for one.
                let is_doubled = text.get(index + len + 2) == Some(&b'"');
                cell.extend_from_slice(&text[index + 1..][..len + usize::from(is_doubled)]);
                index += len + 2;
            }
            let end = memchr3(self.delimiter, b'\n', b'\r', &text[index..]).map_or(text.len(), |len| index + len);
            if matches!(text[end..], [] | [b'\r']) && !is_complete {
                return Parsed::NeedsMore;
            }
            // A quote that is closed on a later line, with text after it, more likely opens a cell there.
            let has_line_break = memchr2(b'\n', b'\r', cell).is_some();
            if has_line_break && !text[index..end].trim_ascii().is_empty() {
                return Parsed::OpenQuote;
            }
            spans_lines |= has_line_break;
            cell.extend_from_slice(&text[index..end]);
            record.push_field(cell);
            let is_last = text.get(end) != Some(&self.delimiter);
            if spans_lines
                && self.columns.is_some_and(|columns| is_last != (record.len() == columns) || record.len() > columns)
            {
                return Parsed::OpenQuote;
            }
            index = text.len().min(end + 1 + usize::from(text[end..].starts_with(b"\r\n")));
            if is_last {
                return Parsed::Whole(record, index);
            }
        }
    }

    fn skip_line(&mut self) -> io::Result<()> {
        loop {
            let text = &self.buffer[self.start..];
            let end = memchr2(b'\n', b'\r', text).unwrap_or(text.len());
            if !matches!(text[end..], [] | [b'\r']) || self.input.is_none() {
                self.start += text.len().min(end + 1 + usize::from(text[end..].starts_with(b"\r\n")));
                self.line += 1;
                return Ok(());
            }
            self.start += end;
            self.read_more()?;
        }
    }

    fn next_record(&mut self) -> io::Result<Option<Result<ByteRecord, Diagnostic>>> {
        let error = loop {
            let waiting = self.buffer.len() - self.start;
            if waiting == 0 && self.is_complete() {
                return Ok(None);
            }
            match self.parse() {
                Parsed::Whole(record, len) => {
                    self.line += line_breaks(&self.buffer[self.start..][..len]);
                    self.start += len;
                    self.columns.get_or_insert(record.len());
                    return Ok(Some(Ok(record)));
                }
                Parsed::NeedsMore if waiting <= self.most_bytes => self.read_more()?,
                Parsed::NeedsMore => {
                    let message =
                        format!("the row has more than {} bytes, or a quote that is not closed", self.most_bytes);
                    break Diagnostic::new(Code::GameTooLarge, message);
                }
                Parsed::OpenQuote => {
                    let error =
                        Diagnostic::new(Code::BadValue, "a quote in this row is not closed where a cell could end");
                    break error.with_hint("put quotes around the whole cell, and double each quote inside it");
                }
            }
        };
        self.skip_line().map(|()| Some(Err(error)))
    }
}

impl<R: Read> Iterator for Records<R> {
    /// The line on which a record starts, and the record or what is wrong with it.
    type Item = io::Result<(u64, Result<ByteRecord, Diagnostic>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.line;
        self.next_record().map(|record| record.map(|record| (line, record))).transpose()
    }
}
