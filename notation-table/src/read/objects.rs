//! Cuts JSON into objects: those in an array, one after another, or in the `games` list of an archive.

use std::io::{self, BufRead, BufReader, Read};
use std::mem;

use notation_core::{Code, Diagnostic};

use super::row::{Place, RawRow};
use crate::error::invalid;

/// Cuts the input into objects without parsing them, so that threads can share that work, and a
/// broken object costs no other.
pub struct Objects<R> {
    reader: BufReader<R>,
    most_bytes: usize,
    line: u64,
    is_in_array: bool,
    /// Whether this is within `{"games": [`.
    is_in_archive: bool,
}

impl<R: Read> Objects<R> {
    pub fn new(reader: R, most_bytes: usize) -> Self {
        let reader = BufReader::with_capacity(64 << 10, reader);
        Objects { reader, most_bytes, line: 1, is_in_array: false, is_in_archive: false }
    }

    /// Moves to the next object, or whatever stands in its place. False at the end.
    fn pass_punctuation(&mut self) -> io::Result<bool> {
        loop {
            match self.reader.fill_buf()?.first() {
                None => return Ok(false),
                Some(b'\n') => self.line += 1,
                Some(b'[') => self.is_in_array = true,
                Some(b']') if mem::take(&mut self.is_in_archive) => {
                    self.read_to_stop(&mut Scanner { depth: 1, ..Scanner::default() }, &mut Vec::new(), |_| false)?;
                    continue;
                }
                Some(b']') => self.is_in_array = false,
                Some(b' ' | b'\t' | b'\r' | b',') => {}
                Some(_) => return Ok(true),
            }
            self.reader.consume(1);
        }
    }

    /// Reads to the end of an object, or into a list of it if `enters` says so of the text before. It gives the stop
    /// and the number of bytes, and keeps in `text` no more than the limit.
    fn read_to_stop(
        &mut self,
        scanner: &mut Scanner,
        text: &mut Vec<u8>,
        enters: impl Fn(&[u8]) -> bool,
    ) -> io::Result<(Stop, usize)> {
        let mut size = 0;
        loop {
            let buffer = self.reader.fill_buf()?;
            let found = if buffer.is_empty() { Some((0, Stop::End)) } else { scanner.find_stop(buffer) };
            let taken = &buffer[..found.map_or(buffer.len(), |(len, _)| len)];
            let len = taken.len();
            self.line += memchr::memchr_iter(b'\n', taken).count() as u64;
            size += len;
            if size <= self.most_bytes {
                text.extend_from_slice(taken);
            }
            self.reader.consume(len);
            match found {
                Some((_, stop)) if stop == Stop::End || enters(text) => return Ok((stop, size)),
                _ => {}
            }
        }
    }

    fn next_object(&mut self) -> io::Result<Option<RawRow<Vec<u8>>>> {
        let (line, text, size) = loop {
            if !self.pass_punctuation()? {
                let is_open = mem::take(&mut self.is_in_array) | mem::take(&mut self.is_in_archive);
                let unclosed =
                    || RawRow::diagnostic(invalid("the array has no `]`, so it may be cut short"), self.line);
                return Ok(is_open.then(unclosed));
            }
            let (line, mut text) = (self.line, Vec::new());
            match self.read_to_stop(&mut Scanner::default(), &mut text, ends_in_games_list)? {
                (Stop::End, size) => break (line, text, size),
                (Stop::InList, _) => self.is_in_archive = true,
            }
        };
        let content = if size <= self.most_bytes {
            Ok(text)
        } else {
            let error =
                Diagnostic::new(Code::GameTooLarge, format!("the game has more than {} bytes", self.most_bytes));
            Err(error.with_option_hint("raise the limit with [[max_game_bytes]]"))
        };
        Ok(Some(RawRow { content, place: Place::Line(line), bytes: size }))
    }
}

impl<R: Read> Iterator for Objects<R> {
    type Item = io::Result<RawRow<Vec<u8>>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_object().transpose()
    }
}

fn ends_in_games_list(text: &[u8]) -> bool {
    let tokens: [&[u8]; 3] = [b"[", b":", b"\"games\""];
    tokens.into_iter().try_fold(text, |text, token| text.trim_ascii_end().strip_suffix(token)).is_some()
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stop {
    End,
    /// Just inside a member of the object that is a list of objects, or an empty one.
    InList,
}

#[derive(Default)]
struct Scanner {
    depth: usize,
    is_in_string: bool,
    is_after_bracket: bool,
    previous: u8,
}

impl Scanner {
    /// An object ends at its `}`. A torn one ends before the next `{` that starts a line.
    fn find_stop(&mut self, bytes: &[u8]) -> Option<(usize, Stop)> {
        for (index, &byte) in bytes.iter().enumerate() {
            if self.is_after_bracket && !byte.is_ascii_whitespace() {
                self.is_after_bracket = false;
                if matches!(byte, b'{' | b']') {
                    return Some((index, Stop::InList));
                }
            }
            let previous = mem::replace(&mut self.previous, byte);
            match byte {
                b'\n' if self.is_in_string || self.depth == 0 => return Some((index, Stop::End)),
                // An escaped backslash escapes nothing itself.
                _ if self.is_in_string && previous == b'\\' => self.previous = 0,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => {}
                b'[' => self.is_after_bracket = self.depth == 1,
                b'{' if previous == b'\n' => return Some((index, Stop::End)),
                b'{' => self.depth += 1,
                b'}' if self.depth <= 1 => return Some((index + 1, Stop::End)),
                b'}' => self.depth -= 1,
                _ => {}
            }
        }
        None
    }
}
