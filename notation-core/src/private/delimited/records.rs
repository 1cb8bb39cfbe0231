//! Cuts CSV into records, so that a stray quote costs one line.
//!
//! The `csv` crate's reader cannot go back to the line after a quote that turns out never to close.

use std::io::{self, Read};

use memchr::{memchr, memchr2, memchr2_iter, memchr3};

use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::encoding::{Encoding, Guesser};

const READ_BYTES: usize = 64 << 10;

/// Bounds the memory that a line of commas can take.
const MOST_CELLS: usize = 1 << 16;

/// The cells of one record, without their quotes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    text: String,
    ends: Vec<usize>,
    /// The encoding that was guessed for the cells that are not UTF-8.
    pub guessed: Option<Encoding>,
}

impl Row {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The size of all its cells.
    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn get(&self, index: usize) -> Option<&str> {
        let end = *self.ends.get(index)?;
        self.text.get(index.checked_sub(1).map_or(0, |before| self.ends[before])..end)
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).filter_map(|index| self.get(index))
    }

    /// Spreadsheets save the empty rows below a table too, and people fill a row with dashes.
    pub(super) fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || matches!(c, '-' | '\x1a'))
    }

    fn new(text: Vec<u8>, ends: Vec<usize>, guesser: Option<&mut Guesser>) -> Result<Row, Diagnostic> {
        let bytes = match String::from_utf8(text) {
            Ok(text) if ends.iter().all(|&end| text.is_char_boundary(end)) => {
                return Ok(Row { text, ends, guessed: None });
            }
            other => other.map_or_else(|error| error.into_bytes(), String::into_bytes),
        };
        let guesser = guesser.ok_or_else(|| Diagnostic::new(Code::BadEncoding, "the row is not UTF-8"))?;
        let cells = || [0].iter().chain(&ends).zip(&ends).map(|(&start, &end)| &bytes[start..end]);
        let encoding = guesser.guess(cells().filter(|cell| str::from_utf8(cell).is_err()));
        let mut row = Row { guessed: Some(encoding), ..Row::default() };
        for cell in cells() {
            row.text += &str::from_utf8(cell).map_or_else(|_| encoding.decode(cell), Into::into);
            row.ends.push(row.text.len());
        }
        Ok(row)
    }
}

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
    /// The number of cells in the header, once that is read.
    pub width: Option<usize>,
    /// Whether the spaces around a cell are no part of it.
    pub is_padded: bool,
    /// Without one, a row that is not UTF-8 is an error.
    pub guesser: Option<Guesser>,
    cell: Vec<u8>,
}

/// The record at the start of some text.
enum Parsed {
    /// With its length, line break included.
    Whole(Result<Row, Diagnostic>, usize),
    OpenQuote,
    TooWide,
    NeedsMore,
}

/// Counts LF, CRLF and a lone CR.
pub fn line_breaks(text: &[u8]) -> u64 {
    memchr2_iter(b'\n', b'\r', text).filter(|&index| !text[index..].starts_with(b"\r\n")).count() as u64
}

impl<R: Read> Records<R> {
    pub fn new(input: R, delimiter: u8, first_line: u64, most_bytes: usize) -> Records<R> {
        let (input, buffer, cell) = (Some(input), Vec::new(), Vec::new());
        let (failure, width, line) = (None, None, first_line);
        Records {
            input,
            failure,
            buffer,
            start: 0,
            line,
            delimiter,
            most_bytes,
            width,
            is_padded: false,
            guesser: None,
            cell,
        }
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
        let (mut cells, mut ends) = (Vec::with_capacity(256), Vec::with_capacity(self.width.unwrap_or(0)));
        let (mut index, mut spans_lines) = (0, false);
        loop {
            cell.clear();
            let spaces = text[index..].iter().take_while(|&&byte| byte == b' ').count();
            if self.is_padded || text.get(index + spaces) == Some(&b'"') {
                index += spaces;
            }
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
            let unquoted = &text[index..end];
            cells.extend_from_slice(cell);
            cells.extend_from_slice(if self.is_padded { unquoted.trim_ascii_end() } else { unquoted });
            ends.push(cells.len());
            if ends.len() > MOST_CELLS {
                return Parsed::TooWide;
            }
            let is_last = text.get(end) != Some(&self.delimiter);
            if spans_lines && self.width.is_some_and(|width| is_last != (ends.len() == width) || ends.len() > width) {
                return Parsed::OpenQuote;
            }
            index = text.len().min(end + 1 + usize::from(text[end..].starts_with(b"\r\n")));
            if is_last {
                return Parsed::Whole(Row::new(cells, ends, self.guesser.as_mut()), index);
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

    fn next_record(&mut self) -> io::Result<Option<Result<Row, Diagnostic>>> {
        let error = loop {
            let waiting = self.buffer.len() - self.start;
            if waiting == 0 && self.is_complete() {
                return Ok(None);
            }
            match self.parse() {
                Parsed::Whole(record, len) => {
                    self.line += line_breaks(&self.buffer[self.start..][..len]);
                    self.start += len;
                    return Ok(Some(record));
                }
                Parsed::NeedsMore if waiting <= self.most_bytes => self.read_more()?,
                Parsed::NeedsMore => {
                    let message =
                        format!("the row has more than {} bytes, or a quote that is not closed", self.most_bytes);
                    break Diagnostic::new(Code::GameTooLarge, message);
                }
                Parsed::TooWide => {
                    break Diagnostic::new(Code::GameTooLarge, format!("the row has more than {MOST_CELLS} cells"));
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
    type Item = io::Result<(u64, Result<Row, Diagnostic>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = self.line;
        self.next_record().map(|record| record.map(|record| (line, record))).transpose()
    }
}
