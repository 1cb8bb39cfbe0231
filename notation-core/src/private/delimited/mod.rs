//! Reads CSV and TSV as spreadsheets save them and people type them.
//!
//! Tables of games, tables of aliases and opening books are all read here. This is no part of the public interface.

mod header;
mod records;

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
pub use header::Header;
pub use records::Row;

use self::records::{Records, line_breaks};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::encoding::Encoding;
use crate::input::Decompressor;

/// Bounds the search for a header in text that has no line feeds.
const MOST_HEADER_BYTES: u64 = 256 << 10;

/// What R, pandas, spreadsheets and databases write for a missing value.
const MISSING: [&str; 6] = ["NA", "NaN", "<NA>", "N/A", "#N/A", "NULL"];

#[inline]
pub fn is_missing(cell: &str) -> bool {
    // It is asked of every move in a list, and those mostly end in a digit.
    !cell.as_bytes().last().is_some_and(u8::is_ascii_digit) && is_one_of_missing(cell.trim())
}

fn is_one_of_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| missing.eq_ignore_ascii_case(cell))
}

pub type Text<R> = DecodeReaderBytes<Decompressor<R>, Vec<u8>>;

/// With no encoding and no byte-order mark, the bytes pass unchanged, so that each row is checked on its own.
pub fn decode<R: Read>(input: R, encoding: Option<Encoding>) -> Text<R> {
    DecodeReaderBytesBuilder::new()
        .encoding(encoding.map(|encoding| encoding.0))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Decompressor::new(input))
}

/// The lines in which the header was sought, and then the rest.
type Rewound<R> = Chain<Cursor<Vec<u8>>, BufReader<R>>;

#[derive(Clone, Copy, Debug)]
pub struct TableOptions {
    /// Used where the header shows no delimiter.
    pub delimiter: u8,
    pub encoding: Option<Encoding>,
    /// Whether a row that is not UTF-8 is read in a guessed encoding. Otherwise it is an error.
    pub may_guess: bool,
    pub max_row_bytes: usize,
    /// Whether text with no header is read as rows of any width. Its `names` are then empty.
    pub may_lack_header: bool,
}

impl Default for TableOptions {
    fn default() -> TableOptions {
        TableOptions {
            delimiter: b',',
            encoding: None,
            may_guess: false,
            max_row_bytes: 64 << 20,
            may_lack_header: false,
        }
    }
}

/// The rows below a header, each with the line on which it starts. Blank rows are left out.
#[allow(missing_debug_implementations)]
pub struct Table<R: Read> {
    /// For each line above the header: a warning for a title, or an error for a line as wide as the table.
    pub above: Vec<Diagnostic>,
    names: Row,
    records: Records<Rewound<Text<R>>>,
}

impl<R: Read> Table<R> {
    /// Finds the header by the names that `is_known` accepts. `None` if there is text, but no header.
    pub fn open(input: R, options: &TableOptions, is_known: impl Fn(&str) -> bool) -> Result<Option<Self>, Diagnostic> {
        let (mut text, mut start) = (BufReader::new(decode(input, options.encoding)), Vec::new());
        let mut bounded = text.by_ref().take(MOST_HEADER_BYTES);
        (0..header::MOST_LINES).try_for_each(|_| bounded.read_until(b'\n', &mut start).map(drop))?;
        let Some(header) = Header::find(&start, options.delimiter, is_known) else {
            let is_table = options.may_lack_header || start.trim_ascii().is_empty();
            let records = Records::new(Cursor::new(start).chain(text), options.delimiter, 1, options.max_row_bytes);
            return Ok(is_table.then(|| Table { above: Vec::new(), names: Row::default(), records }));
        };
        let table = Cursor::new(start.split_off(header.offset)).chain(text);
        let mut records = Records::new(table, header.delimiter, 1 + line_breaks(&start), options.max_row_bytes);
        records.is_padded = header.is_padded;
        records.guesser = options.may_guess.then(Default::default);
        let names = records.next().transpose()?.map(|(_, names)| names).transpose().map_err(|error| {
            Diagnostic::new(error.code(), format_args!("cannot read the header: {}", error.message()))
        })?;
        let names = names.unwrap_or_default();
        records.width = Some(names.len());
        Ok(Some(Table { above: header.remarks_on(&start), names, records }))
    }

    pub fn names(&self) -> &Row {
        &self.names
    }

    fn with_right_width(&self, row: Row) -> Result<Row, Diagnostic> {
        let Some(width) = self.records.width.filter(|&width| width != row.len()) else { return Ok(row) };
        let cells = if row.len() == 1 { "cell" } else { "cells" };
        let message = format!("the row has {} {cells}, and the header has {width}", row.len());
        Err(Diagnostic::new(Code::BadValue, message))
    }
}

impl<R: Read> Iterator for Table<R> {
    type Item = io::Result<(u64, Result<Row, Diagnostic>)>;

    fn next(&mut self) -> Option<Self::Item> {
        // Tables that were joined end to end repeat their header.
        let holds_nothing = |row: &Row| row.is_blank() || *row == self.names;
        let found = self.records.find(|found| !matches!(found, Ok((_, Ok(row))) if holds_nothing(row)))?;
        Some(found.map(|(line, row)| (line, row.and_then(|row| self.with_right_width(row)))))
    }
}
