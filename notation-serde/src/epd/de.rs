//! From lines of EPD to users' types.

use std::fs::File;
use std::io::Read;
use std::marker::PhantomData;
use std::path::Path;

use notation_core::__private::bridge::{Rules, VariantScope};
use notation_core::{Code, Diagnostic, Epd, is_unknown, same_name};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use crate::Result;
use crate::de::{TextDeserializer, usual_methods};
use crate::error::{SerdeError, SerdeResult};
use crate::fields::{OTHER_OPERATIONS, POSITION};

/// Reads lines of FEN or EPD. A struct or a map demands exactly one; a sequence takes any number, and fails at the
/// first broken one.
///
/// ```
/// let line: std::collections::BTreeMap<String, String> = notation_serde::epd::from_str("4k3/8/8/8/8/8/8/4K3 w - - ce 0;")?;
/// assert_eq!((&*line["position"], &*line["ce"]), ("4k3/8/8/8/8/8/8/4K3 w - - 0 1", "0"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn from_str<T: DeserializeOwned>(text: &str) -> Result<T> {
    from_slice(text.as_bytes())
}

/// As [`from_str`], for bytes in any supported encoding or compression.
///
/// ```
/// let lines: Vec<std::collections::HashMap<String, String>> = notation_serde::epd::from_slice(b"4k3/8/8/8/8/8/8/4K3 w - - id \xe9")?;
/// assert_eq!(lines[0]["id"], "é");
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn from_slice<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    from_reader(bytes)
}

/// As [`from_slice`], from any source of bytes. To go on past a broken line, use a [`Reader`].
///
/// ```
/// let lines: Vec<std::collections::HashMap<String, String>> = notation_serde::epd::from_reader(std::io::empty())?;
/// assert!(lines.is_empty());
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn from_reader<R: Read, T: DeserializeOwned>(reader: R) -> Result<T> {
    T::deserialize(Input(Reader::new(reader))).map_err(|error| error.into_diagnostic(Diagnostic::new))
}

/// Streams a file of positions of any size, compressed or not. A broken line costs that line only.
///
/// A game of PGN counts as its last position. For other options, convert a [`notation_core::Reader`] with `from`.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Scored {
///     ce: i32,
/// }
///
/// let text = "4k3/8/8/8/8/8/8/4K3 w - - ce high;\n4k3/8/8/8/8/8/8/R3K3 w - - ce 500;\n";
/// let mut lines = notation_serde::epd::Reader::new(text.as_bytes()).deserialize::<Scored>();
/// assert_eq!(lines.next().unwrap().err().unwrap().line(), Some(1));
/// assert_eq!(lines.next().unwrap()?.ce, 500);
/// # Ok::<(), notation_serde::Error>(())
/// ```
#[derive(Debug)]
pub struct Reader<R>(notation_core::Reader<R>);

impl Reader<File> {
    /// Opens a file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Reader<File>> {
        notation_core::Reader::from_path(path).map(Reader)
    }
}

impl<R: Read> Reader<R> {
    /// Reads from any source of bytes, which needs no buffering of its own.
    pub fn new(reader: R) -> Reader<R> {
        Reader(notation_core::Reader::new(reader))
    }

    /// Each line as a `T`, or the reason why it is none.
    pub fn deserialize<T: DeserializeOwned>(self) -> Lines<R, T> {
        Lines { reader: self, wanted: PhantomData }
    }

    fn next_line<T>(&mut self, read: impl FnOnce(Line<'_>) -> SerdeResult<T>) -> Option<Result<T>> {
        Some(self.0.next_record()?.and_then(|record| {
            let line = read(Line(&record.to_epd()?));
            line.map_err(|error| error.into_diagnostic(|code, cause| record.error(code, cause)))
        }))
    }

    fn only_line<T>(&mut self, read: impl FnOnce(Line<'_>) -> SerdeResult<T>) -> SerdeResult<T> {
        let line =
            self.next_line(read).ok_or_else(|| Diagnostic::new(Code::GameCount, "the text holds no position"))??;
        match self.0.next_record().transpose()? {
            Some(second) => Err(second.error(Code::GameCount, "the text holds more than one position").into()),
            None => Ok(line),
        }
    }
}

impl<R> From<notation_core::Reader<R>> for Reader<R> {
    fn from(reader: notation_core::Reader<R>) -> Reader<R> {
        Reader(reader)
    }
}

/// The iterator of [`Reader::deserialize`].
pub struct Lines<R, T> {
    reader: Reader<R>,
    wanted: PhantomData<fn() -> T>,
}

impl<R: Read, T> Lines<R, T> {
    /// The warnings about the line that was read last, such as a castling right that was dropped.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        self.reader.0.warnings()
    }
}

impl<R: Read, T: DeserializeOwned> Iterator for Lines<R, T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        self.reader.next_line(|line| T::deserialize(line))
    }
}

notation_core::debug_fields!(Lines < R, T > {});

/// A whole input: a sequence of lines, or its only one.
struct Input<R>(Reader<R>);

impl<'de, R: Read> Deserializer<'de> for Input<R> {
    type Error = SerdeError;

    usual_methods!(newtype_struct);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_seq(self)
    }

    fn deserialize_map<V: Visitor<'de>>(mut self, visitor: V) -> SerdeResult<V::Value> {
        self.0.only_line(|line| line.deserialize_any(visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        self.0.only_line(|line| line.deserialize_struct(name, fields, visitor))
    }

    fn deserialize_str<V: Visitor<'de>>(mut self, visitor: V) -> SerdeResult<V::Value> {
        self.0.only_line(|line| line.deserialize_str(visitor))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char string bytes byte_buf option unit unit_struct seq tuple
        tuple_struct enum identifier ignored_any
    }
}

impl<'de, R: Read> SeqAccess<'de> for Input<R> {
    type Error = SerdeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<Option<S::Value>> {
        Ok(self.0.next_line(|line| seed.deserialize(line)).transpose()?)
    }
}

/// One line: a struct, a map, or its position alone.
#[derive(Clone, Copy)]
struct Line<'a>(&'a Epd);

impl<'a> Line<'a> {
    /// The operations, of repeated ones only the last.
    fn operations(self) -> Vec<(&'a str, &'a str)> {
        let mut seen = std::collections::HashSet::new();
        let mut operations: Vec<_> = self.0.operations().rev().filter(|(opcode, _)| seen.insert(*opcode)).collect();
        operations.reverse();
        operations
    }

    fn visit<'de, V: Visitor<'de>>(self, fields: Option<&'a [&'a str]>, visitor: V) -> SerdeResult<V::Value> {
        let field_for = |name| fields?.iter().find(|field| same_name(field, name)).copied();
        let position = if fields.is_some() { field_for(POSITION) } else { Some(POSITION) };
        let (mut entries, mut others) = (Vec::from_iter(position.map(|name| (name, Part::Position))), Vec::new());
        for (opcode, value) in self.operations() {
            let exact = fields.and_then(|fields| fields.iter().find(|field| **field == opcode).copied());
            match exact.or_else(|| field_for(opcode).filter(|field| self.0.get(field).is_none())) {
                Some(field) => entries.push((field, Part::Operation(opcode, value))),
                // The position holds these.
                None if position.is_some()
                    && matches!((opcode, value), ("hmvc" | "fmvn", _) | ("variant", "Chess960")) => {}
                None if field_for(OTHER_OPERATIONS).is_some() => others.push((opcode, value)),
                None => entries.push((opcode, Part::Operation(opcode, value))),
            }
        }
        entries.extend(field_for(OTHER_OPERATIONS).map(|field| (field, Part::Others(others))));
        visitor.visit_map(Fields { line: self, entries: entries.into_iter(), current: None })
    }
}

impl<'de> Deserializer<'de> for Line<'_> {
    type Error = SerdeError;

    usual_methods!(newtype_struct string);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.visit(None, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        self.visit(Some(fields), visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        let fen = self.0.position().to_string();
        let _variant = VariantScope::enter(&fen, Rules::of(self.0.position()));
        visitor.visit_str(&fen)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char bytes byte_buf option unit unit_struct seq tuple
        tuple_struct map enum identifier ignored_any
    }
}

enum Part<'a> {
    Position,
    Operation(&'a str, &'a str),
    Others(Vec<(&'a str, &'a str)>),
}

struct Fields<'a> {
    line: Line<'a>,
    entries: std::vec::IntoIter<(&'a str, Part<'a>)>,
    current: Option<(&'a str, Part<'a>)>,
}

impl<'de> MapAccess<'de> for Fields<'_> {
    type Error = SerdeError;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<Option<S::Value>> {
        self.current = self.entries.next();
        let key = |&(name, _): &(&str, _)| {
            seed.deserialize(TextDeserializer::temporary(name)).map_err(|error| error.within(name))
        };
        self.current.as_ref().map(key).transpose()
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<S::Value> {
        let epd = self.line.0;
        let (name, part) =
            self.current.take().ok_or_else(|| SerdeError::new(Code::UnsupportedType, "a value has no key"))?;
        let value = match part {
            Part::Position => {
                let fen = epd.position().to_string();
                let _variant = VariantScope::enter(&fen, Rules::of(epd.position()));
                seed.deserialize(TextDeserializer::temporary(&fen))
            }
            Part::Operation(opcode, value) => seed.deserialize(Operands { epd, opcode, value }),
            Part::Others(others) => {
                let pairs = others.into_iter().map(|(opcode, value)| (opcode, TextDeserializer::temporary(value)));
                seed.deserialize(MapDeserializer::new(pairs))
            }
        };
        value.map_err(|error| error.in_field(name))
    }
}

/// The value of one operation.
struct Operands<'a> {
    epd: &'a Epd,
    opcode: &'a str,
    value: &'a str,
}

impl Operands<'_> {
    fn text(&self) -> SerdeResult<String> {
        if !Epd::takes_moves(self.opcode) {
            return Ok(self.value.into());
        }
        let moves = self
            .epd
            .moves(self.opcode)
            .map_err(|error| SerdeError::new(Diagnostic::from(error.clone()).code(), error))?;
        Ok(moves.iter().map(ToString::to_string).collect::<Vec<_>>().join(" "))
    }
}

macro_rules! as_text {
    ($($method:ident)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
            TextDeserializer::temporary(&self.text()?).$method(visitor)
        }
    )+};
}

impl<'de> Deserializer<'de> for Operands<'_> {
    type Error = SerdeError;

    usual_methods!(newtype_struct);

    as_text! {
        deserialize_any deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_u8
        deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f32 deserialize_f64
        deserialize_map deserialize_unit
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        TextDeserializer::temporary(if self.value.is_empty() { "1" } else { self.value }).deserialize_bool(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if !self.value.is_empty() && is_unknown(self.value) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        SeqDeserializer::new(self.text()?.split_whitespace().map(TextDeserializer::temporary)).deserialize_any(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> SerdeResult<V::Value> {
        self.deserialize_seq(visitor)
    }

    usual_methods!(enum: |this| this.value);

    /// An illegal move costs only the struct that asks for it.
    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! { char str string bytes byte_buf unit_struct tuple_struct struct identifier }
}
