//! Objects of JSON, in an array or one after another.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use std::mem;

use notation_core::{Code, Diagnostic, Game};
use serde_json::{Map, Value};

use super::columns::Role;
use super::row::{self, Cell, Place, RawRow, Remarks};
use crate::error::invalid;

/// Cuts the input into objects without parsing them, so that threads can share that work, and a
/// broken object costs no other.
pub struct Objects<R> {
    reader: BufReader<R>,
    most_bytes: usize,
    line: u64,
    is_in_array: bool,
}

impl<R: Read> Objects<R> {
    pub fn new(reader: R, most_bytes: usize) -> Self {
        Objects { reader: BufReader::with_capacity(64 << 10, reader), most_bytes, line: 1, is_in_array: false }
    }

    /// Moves to the next object, or whatever stands in its place. False at the end.
    fn pass_punctuation(&mut self) -> io::Result<bool> {
        loop {
            match self.reader.fill_buf()?.first() {
                None => return Ok(false),
                Some(b'\n') => self.line += 1,
                Some(b'[') => self.is_in_array = true,
                Some(b']') => self.is_in_array = false,
                Some(b' ' | b'\t' | b'\r' | b',') => {}
                Some(_) => return Ok(true),
            }
            self.reader.consume(1);
        }
    }

    fn next_object(&mut self) -> io::Result<Option<RawRow<Vec<u8>>>> {
        if !self.pass_punctuation()? {
            let unclosed = || RawRow::diagnostic(invalid("the array has no `]`, so it may be cut short"), self.line);
            return Ok(mem::take(&mut self.is_in_array).then(unclosed));
        }
        let (line, mut text, mut size, mut scanner) = (self.line, Vec::new(), 0, Scanner::default());
        loop {
            let buffer = self.reader.fill_buf()?;
            let end = scanner.find_end(buffer);
            let (taken, is_last) = (&buffer[..end.unwrap_or(buffer.len())], end.is_some() || buffer.is_empty());
            let len = taken.len();
            self.line += memchr::memchr_iter(b'\n', taken).count() as u64;
            size += len;
            if size <= self.most_bytes {
                text.extend_from_slice(taken);
            }
            self.reader.consume(len);
            if is_last {
                break;
            }
        }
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

#[derive(Default)]
struct Scanner {
    depth: usize,
    is_in_string: bool,
    previous: u8,
}

impl Scanner {
    /// An object ends at its `}`. A torn one ends before the next `{` that starts a line.
    fn find_end(&mut self, bytes: &[u8]) -> Option<usize> {
        for (index, &byte) in bytes.iter().enumerate() {
            let previous = mem::replace(&mut self.previous, byte);
            match byte {
                b'\n' if self.is_in_string || self.depth == 0 => return Some(index),
                // An escaped backslash escapes nothing itself.
                _ if self.is_in_string && previous == b'\\' => self.previous = 0,
                b'"' => self.is_in_string = !self.is_in_string,
                _ if self.is_in_string => {}
                b'{' if previous == b'\n' => return Some(index),
                b'{' => self.depth += 1,
                b'}' if self.depth <= 1 => return Some(index + 1),
                b'}' => self.depth -= 1,
                _ => {}
            }
        }
        None
    }
}

/// Reads a whole tree, or a flat row.
pub fn to_game(text: &[u8], remarks: &mut Remarks) -> Result<Game, Diagnostic> {
    let as_tree = || serde_json::from_slice(text).map_err(without_place);
    // This spares our own output a second parse.
    let tree = text.starts_with(br#"{"version":"#).then(as_tree);
    if let Some(Ok(game)) = tree {
        return Ok(game);
    }
    let object: Map<String, Value> = serde_json::from_slice(text).map_err(without_place)?;
    let first_move = object.get("moves").and_then(|moves| moves.get(0));
    if object.get("tags").or(first_move).is_some_and(Value::is_object)
        || object.get("version").is_some_and(Value::is_u64)
    {
        return tree.unwrap_or_else(as_tree);
    }
    flat_object_to_game(&object, remarks)
}

fn flat_object_to_game(object: &Map<String, Value>, remarks: &mut Remarks) -> Result<Game, Diagnostic> {
    let cells = object.iter().filter_map(|(name, value)| match value {
        Value::Array(items) => Some((name, Cell::List(items.iter().map(to_text).collect()))),
        _ => Some((name, Cell::Text(to_text(value)?))),
    });
    row::to_game(cells.map(|(name, cell)| Ok((name.as_str(), Role::of(name)?, cell))), remarks)
}

/// The value as CSV would have it.
fn to_text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.into()),
        Value::Array(items) => Some(Cell::List(items.iter().map(to_text).collect()).text().into_owned().into()),
        _ => Some(value.to_string().into()),
    }
}

/// The parser counts lines within the object, which would mislead.
fn without_place(error: serde_json::Error) -> Diagnostic {
    let (message, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    let kind = if error.is_data() { "" } else { "this is not JSON: " };
    invalid(format_args!("{kind}{}", message.strip_suffix(&place).unwrap_or(&message)))
}
