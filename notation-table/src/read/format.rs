//! Tells an input's format by its first bytes.

use std::io::{self, Cursor, Read};
use std::iter::Copied;
use std::slice::Iter;

use notation_core::__private::delimited::{Header, decode};

use super::columns::is_known;
use crate::format::Format;

/// The format is decided within this much text.
const MOST_BYTES: usize = 8 << 10;
/// All that is read is kept in memory, and an archive would be read to its end.
const MOST_RAW_BYTES: u64 = 4 << 20;

pub(super) const PARQUET_MAGIC: &[u8; 4] = b"PAR1";

impl Format {
    /// Tells the format by the first bytes, decompressed, and gives the whole input back, so it works on a pipe.
    ///
    /// Whatever is not JSON, Parquet or a header with two known names counts as PGN.
    ///
    /// ```
    /// # use notation_table::{Format, read::ReaderBuilder};
    /// let (format, input) = Format::detect("white;black\nAsh;Birch\n".as_bytes())?;
    /// assert_eq!(format, Format::Csv);
    /// assert_eq!(ReaderBuilder::new().from_reader(input, format)?.games().count(), 1);
    /// # Ok::<(), notation_core::Diagnostic>(())
    /// ```
    pub fn detect<R: Read>(input: R) -> io::Result<(Format, impl Read)> {
        let mut recorder = Recorder { input, bytes: Vec::new(), failure: None };
        let format = Format::of_text(decode(recorder.by_ref().take(MOST_RAW_BYTES), None));
        recorder.failure.map_or(Ok((format, Cursor::new(recorder.bytes).chain(recorder.input))), Err)
    }

    /// Damaged compression only ends the search here. The reader meets it again, and reports it.
    fn of_text(mut text: impl Read) -> Format {
        let (mut start, mut len) = (vec![0; MOST_BYTES], 0);
        loop {
            let more = text.read(&mut start[len..]).unwrap_or(0);
            len += more;
            let is_all = more == 0 || len == MOST_BYTES;
            if let Some(format) = Format::of_start(&start[..len], is_all) {
                return format;
            }
        }
    }

    /// `None` if more text could change the answer.
    fn of_start(start: &[u8], is_all: bool) -> Option<Format> {
        let line_end = start.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
        let line = &start[..line_end.unwrap_or(start.len())];
        match starts_as_json(start) {
            Some(true) => Some(Format::Json),
            None if !is_all => None,
            // A footer or a page follows, and neither starts with a letter.
            _ if start.strip_prefix(PARQUET_MAGIC).and_then(<[u8]>::first).is_some_and(u8::is_ascii_control) => {
                Some(Format::Parquet)
            }
            _ if line.contains(&b'[') => Some(Format::Pgn),
            _ if line_end.is_none() && !is_all => None,
            _ if Header::find(line, b',', is_known).is_some_and(|header| header.known_names > 1) => Some(Format::Csv),
            _ => Some(Format::Pgn),
        }
    }
}

/// Whether the text opens with `[]`, `{"name":` or `[{"name":`. `None` if it ends too soon to tell.
fn starts_as_json(text: &[u8]) -> Option<bool> {
    let mut bytes = text.iter().copied();
    let next_token = |bytes: &mut Copied<Iter<'_, u8>>| bytes.find(|byte| !byte.is_ascii_whitespace());
    let mut first = next_token(&mut bytes)?;
    if first == b'[' {
        first = next_token(&mut bytes)?;
        if first == b']' {
            return Some(true);
        }
    }
    if first != b'{' || next_token(&mut bytes)? != b'"' {
        return Some(false);
    }
    let (name_len, end) = bytes.by_ref().enumerate().find(|(_, byte)| b"\"{}".contains(byte))?;
    Some(name_len > 0 && end == b'"' && next_token(&mut bytes)? == b':')
}

/// Keeps a copy of what is read, and any error, apart from those of decompression.
struct Recorder<R> {
    input: R,
    bytes: Vec<u8>,
    failure: Option<io::Error>,
}

impl<R: Read> Read for Recorder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.failure.is_none() {
            match self.input.read(buffer) {
                Ok(len) => {
                    self.bytes.extend_from_slice(&buffer[..len]);
                    return Ok(len);
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => self.failure = Some(error),
            }
        }
        Ok(0)
    }
}
