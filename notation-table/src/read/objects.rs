//! Cuts JSON into objects: those in an array, one after another, or in the `games` list of an archive.

use std::io::{self, BufRead, BufReader, Read};
use std::mem;

use super::cell::Cell;
use super::row::{Limits, Place, RawRow};
use crate::error::invalid;

pub struct Object {
    pub text: Vec<u8>,
    /// Whether this is what was left of an archive once its `games` were read.
    pub had_games: bool,
}

/// Cuts the input into objects without parsing them, so that threads can share that work, and a
/// broken object costs no other.
pub struct Objects<R> {
    reader: BufReader<R>,
    limits: Limits,
    line: u64,
    is_in_array: bool,
    /// Within `{"games": [`, the archive up to there.
    archive: Option<Piece>,
}

/// An object, or the start of one.
#[derive(Default)]
struct Piece {
    line: u64,
    /// It stops growing at the limit on a row.
    text: Vec<u8>,
    bytes: usize,
    scanner: Scanner,
}

impl Piece {
    fn into_row(self, limits: Limits, had_games: bool) -> RawRow<Object> {
        let Piece { line, text, bytes, scanner } = self;
        let content = limits.check(bytes, scanner.values).map(|()| Object { text, had_games });
        RawRow { content, place: Place::Line(line), bytes }
    }
}

impl<R: Read> Objects<R> {
    pub fn new(reader: R, limits: Limits) -> Self {
        let reader = BufReader::with_capacity(64 << 10, reader);
        Objects { reader, limits, line: 1, is_in_array: false, archive: None }
    }

    /// Moves to the next object, or whatever stands in its place, or the `]` of an archive. Gives its first byte.
    fn pass_punctuation(&mut self) -> io::Result<Option<u8>> {
        loop {
            match self.reader.fill_buf()?.first() {
                Some(b'\n') => self.line += 1,
                Some(b'[') => self.is_in_array = true,
                Some(b']') if self.archive.is_none() => self.is_in_array = false,
                Some(b' ' | b'\t' | b'\r' | b',') => {}
                other => return Ok(other.copied()),
            }
            self.reader.consume(1);
        }
    }

    /// Reads to the end of an object, or into its list of games if `may_enter` allows it.
    fn read_to_stop(&mut self, piece: &mut Piece, may_enter: bool) -> io::Result<Stop> {
        loop {
            let buffer = self.reader.fill_buf()?;
            let found = if buffer.is_empty() { Some((0, Stop::End)) } else { piece.scanner.find_stop(buffer) };
            let taken = &buffer[..found.map_or(buffer.len(), |(len, _)| len)];
            let len = taken.len();
            self.line += memchr::memchr_iter(b'\n', taken).count() as u64;
            piece.bytes += len;
            if piece.bytes <= self.limits.bytes {
                piece.text.extend_from_slice(taken);
            }
            self.reader.consume(len);
            match found {
                Some((_, stop)) if stop == Stop::End || (may_enter && ends_in_games_list(&piece.text)) => {
                    return Ok(stop);
                }
                _ => {}
            }
        }
    }

    fn next_object(&mut self) -> io::Result<Option<RawRow<Object>>> {
        while let Some(first) = self.pass_punctuation()? {
            if let Some(mut archive) = self.archive.take_if(|_| first == b']') {
                self.read_to_stop(&mut archive, false)?;
                let row = archive.into_row(self.limits, true);
                let is_blank =
                    |rest: &Object| serde_json::from_slice(&rest.text).is_ok_and(|rest: Cell<'_>| rest.is_blank());
                if !row.content.as_ref().is_ok_and(is_blank) {
                    return Ok(Some(row));
                }
                continue;
            }
            let mut piece = Piece { line: self.line, ..Piece::default() };
            match self.read_to_stop(&mut piece, self.archive.is_none())? {
                Stop::End => return Ok(Some(piece.into_row(self.limits, false))),
                Stop::InList => self.archive = Some(piece),
            }
        }
        let is_open = mem::take(&mut self.is_in_array) | self.archive.take().is_some();
        let unclosed = || invalid("the array has no `]`, so it may be cut short");
        Ok(is_open.then(|| RawRow::diagnostic(unclosed(), self.line)))
    }
}

impl<R: Read> Iterator for Objects<R> {
    type Item = io::Result<RawRow<Object>>;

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

#[derive(Clone, Copy, Default)]
struct Scanner {
    depth: usize,
    is_in_string: bool,
    is_after_bracket: bool,
    /// Whether the next byte of a string follows a backslash.
    is_escaped: bool,
    /// The last byte that was scanned.
    previous: u8,
    /// The commas and opening brackets so far, of which each value has at least one.
    values: usize,
}

impl Scanner {
    /// An object ends at its `}`. A torn one ends before the next `{` that starts a line.
    fn find_stop(&mut self, bytes: &[u8]) -> Option<(usize, Stop)> {
        // A copy can be held in registers.
        let (mut scanner, mut rest) = (*self, bytes);
        let stop = scanner.scan(bytes, &mut rest);
        let len = bytes.len() - rest.len();
        *self = Scanner { previous: bytes[..len].last().copied().unwrap_or(self.previous), ..scanner };
        stop.map(|stop| (len, stop))
    }

    /// Takes from `rest`, which is the end of `bytes`, all that comes before a stop.
    #[inline(always)]
    fn scan(&mut self, bytes: &[u8], rest: &mut &[u8]) -> Option<Stop> {
        if self.is_in_string && !self.close_string(rest) {
            return rest.first().map(|_| Stop::End);
        }
        if self.is_after_bracket && self.opens_list_of_objects(rest) {
            return Some(Stop::InList);
        }
        loop {
            let (&byte, after) = rest.split_first()?;
            let before = mem::replace(rest, after);
            match byte {
                b'"' if !self.close_string(rest) => return rest.first().map(|_| Stop::End),
                b',' => self.values += 1,
                b'}' if self.depth <= 1 => return Some(Stop::End),
                b'}' => self.depth -= 1,
                b'{' if *bytes[..bytes.len() - before.len()].last().unwrap_or(&self.previous) != b'\n' => {
                    (self.depth, self.values) = (self.depth + 1, self.values + 1);
                }
                b'[' => {
                    self.values += 1;
                    if self.depth == 1 && self.opens_list_of_objects(rest) {
                        return Some(Stop::InList);
                    }
                }
                b'{' | b'\n' if byte == b'{' || self.depth == 0 => {
                    *rest = before;
                    return Some(Stop::End);
                }
                _ => {}
            }
        }
    }

    /// Takes the rest of a string with its quote, and says whether it had one before the end of the line or the bytes.
    #[inline(always)]
    fn close_string(&mut self, rest: &mut &[u8]) -> bool {
        let mut end = usize::from(mem::take(&mut self.is_escaped) && rest.first() != Some(&b'\n'));
        loop {
            match rest.get(end) {
                Some(b'"') => {
                    (*rest, self.is_in_string) = (&rest[end + 1..], false);
                    return true;
                }
                Some(b'\\') if rest.get(end + 1) != Some(&b'\n') => end += 2,
                Some(b'\n') | None => break,
                Some(_) => end += 1,
            }
        }
        (self.is_in_string, self.is_escaped) = (true, end > rest.len());
        *rest = rest.get(end..).unwrap_or_default();
        false
    }

    /// Takes the white space after a `[`, and says whether an object or the `]` comes next.
    #[inline(always)]
    fn opens_list_of_objects(&mut self, rest: &mut &[u8]) -> bool {
        *rest = rest.trim_ascii_start();
        self.is_after_bracket = rest.is_empty();
        matches!(rest, [b'{' | b']', ..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths of the pieces between stops, with the values in each, if the text comes so many bytes at a time.
    fn pieces(mut text: &[u8], step: usize) -> Vec<(usize, usize)> {
        let (mut pieces, mut scanner, mut len) = (Vec::new(), Scanner::default(), 0);
        while !text.is_empty() {
            let bytes = &text[..step.min(text.len())];
            let (taken, stop) = scanner.find_stop(bytes).unzip();
            (len, text) = (len + taken.unwrap_or(bytes.len()), &text[taken.unwrap_or(bytes.len())..]);
            if stop == Some(Stop::End) {
                pieces.push((mem::take(&mut len), mem::take(&mut scanner).values));
                text = text.trim_ascii_start();
            }
        }
        pieces
    }

    #[test]
    fn objects_end_at_the_same_places_however_the_bytes_come() {
        let objects = [
            (r#"{"a": "}\"{\\", "b": [ {"c": 1}, {} ]}"#, 6),
            (r#"{"torn": "in a string\"#, 1),
            ("{\"torn\": [1,\n", 3),
            (r#"{"games": [  ]}"#, 2),
        ];
        let text = objects.map(|(object, _)| object.trim_end()).join("\n");
        for step in 1..text.len() {
            assert_eq!(pieces(text.as_bytes(), step), objects.map(|(object, values)| (object.len(), values)), "{step}");
        }
    }
}
