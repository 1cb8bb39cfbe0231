//! From users' types to lines of EPD.

use std::io::Write;

use notation_core::__private::bridge::{in_game, watch_variant};
use notation_core::{Code, Diagnostic, Epd, Position, same_name};
use serde::Deserialize;
use serde::de::value::StrDeserializer;
use serde::ser::{self, Impossible, Serialize};

use super::{OTHER_OPERATIONS, POSITION};
use crate::Result;
use crate::error::{SerdeError, SerdeResult, unplaced};
use crate::ser::Value;

/// The standard's operations that have no operand, and so stand for a `bool`.
const FLAGS: [&str; 6] = ["draw_accept", "draw_claim", "draw_offer", "draw_reject", "noop", "resign"];

/// Writes a struct, a map or a position as a line, and a sequence as any number of them. To stream, call it for each.
///
/// ```
/// let mut out = Vec::new();
/// notation_serde::epd::to_writer(&mut out, &notation_serde::Position::new())?;
/// assert!(out.ends_with(b"/RNBQKBNR w KQkq -\n"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn to_writer<W: Write, T: Serialize + ?Sized>(out: W, value: &T) -> Result<()> {
    let mut writer = LineWriter { out, lines: 0, line: LineFields::default(), key: String::new() };
    let written = value.serialize(&mut writer);
    written.map_err(|error| in_game(error.into_diagnostic(Diagnostic::new), writer.lines + 1))
}

/// As [`to_writer`], into bytes.
///
/// ```
/// assert!(notation_serde::epd::to_vec(&[notation_serde::Position::new()])?.starts_with(b"rnbqkbnr/"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    to_writer(&mut out, value).map(|()| out)
}

/// As [`to_writer`], into a string.
///
/// ```
/// let line = std::collections::BTreeMap::from([("position", "4k3/8/8/8/8/8/8/4K3 w - - 0 9"), ("id", "bare")]);
/// assert_eq!(notation_serde::epd::to_string(&line)?, "4k3/8/8/8/8/8/8/4K3 w - - fmvn 9; id \"bare\";\n");
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn to_string<T: Serialize + ?Sized>(value: &T) -> Result<String> {
    String::from_utf8(to_vec(value)?).map_err(|error| Diagnostic::new(Code::BadEncoding, error))
}

/// The fields of one line, which wait for its position.
#[derive(Default)]
struct LineFields {
    /// The FEN, and its variant unless that is standard chess.
    position: Option<(String, Option<notation_core::Variant>)>,
    operations: Vec<(String, String)>,
    others: Vec<(String, String)>,
}

impl LineFields {
    fn add<T: Serialize + ?Sized>(&mut self, field: &str, value: &T) -> SerdeResult<()> {
        if same_name(field, POSITION) {
            let (fen, variant) = watch_variant(|| Value::of(value)?.into_text())?;
            self.position = fen.map(|fen| (fen, variant));
        } else if same_name(field, OTHER_OPERATIONS) {
            self.others = pairs(Value::of(value)?)?;
        } else if self.operations.iter().any(|(opcode, _)| opcode == field) {
            return Err(SerdeError::new(Code::RepeatedTag, "another field has written this operation"));
        } else {
            match operands(Value::of(value)?)? {
                Some(truth) if FLAGS.contains(&field) && truth == "0" => {}
                Some(truth) if FLAGS.contains(&field) && truth == "1" => {
                    self.operations.push((field.into(), String::new()))
                }
                text => self.operations.extend(text.map(|text| (field.into(), text))),
            }
        }
        Ok(())
    }

    fn into_epd(self) -> SerdeResult<Epd> {
        let (fen, variant) =
            self.position.ok_or_else(|| SerdeError::new(Code::MissingTag, "a line needs a field `position`"))?;
        let mut operations = self.operations;
        let others: Vec<_> =
            self.others.into_iter().filter(|other| operations.iter().all(|own| own.0 != other.0)).collect();
        operations.extend(others);
        // The variant says how the position is read, so it cannot wait.
        let named =
            operations.iter().find(|(opcode, _)| opcode == "variant").map(|(_, name)| name.replace(['"', '\\'], ""));
        let read = match named.or(variant.map(|variant| variant.name().into())) {
            Some(name) => format!("{fen} variant \"{name}\"").parse(),
            None => fen.parse::<Epd>().or_else(|error| Ok(Epd::new(&fen.parse().map_err(|_| error)?))),
        };
        let mut epd: Epd = read.map_err(|error| unplaced(error).in_field(POSITION))?;
        for (opcode, value) in &operations {
            epd.set(opcode, value).map_err(|error| unplaced(error).in_field(opcode))?;
        }
        Ok(epd)
    }
}

/// `None` for nothing and for an empty list.
fn operands(value: Value) -> SerdeResult<Option<String>> {
    let Value::List(items) = value else { return value.into_text() };
    let word = |item: Value| {
        let word = item.into_text()?.filter(|text| !text.is_empty() && !text.contains(char::is_whitespace));
        word.ok_or_else(|| SerdeError::new(Code::BadValue, "each item of a list must be one word"))
    };
    let words = items.into_iter().map(word).collect::<SerdeResult<Vec<_>>>()?;
    Ok((!words.is_empty()).then(|| words.join(" ")))
}

fn pairs(map: Value) -> SerdeResult<Vec<(String, String)>> {
    let (not_a_map, mut pairs) = (|| SerdeError::new(Code::UnsupportedType, "it must be a map"), Vec::new());
    let Value::List(entries) = map else { return map.into_text()?.map_or(Ok(pairs), |_| Err(not_a_map())) };
    for entry in entries {
        let Value::List(entry) = entry else { return Err(not_a_map()) };
        let [opcode, value] = entry.try_into().map_err(|_| not_a_map())?;
        pairs.extend(opcode.into_text()?.zip(operands(value)?));
    }
    Ok(pairs)
}

struct LineWriter<W> {
    out: W,
    lines: u64,
    line: LineFields,
    key: String,
}

impl<W: Write> LineWriter<W> {
    fn end_line(&mut self) -> SerdeResult<()> {
        let line = format!("{}\n", std::mem::take(&mut self.line).into_epd()?);
        self.out.write_all(line.as_bytes()).map_err(Diagnostic::from)?;
        self.lines += 1;
        Ok(())
    }
}

fn refuse<T>() -> SerdeResult<T> {
    Err(SerdeError::new(Code::UnsupportedType, "a line of EPD is a struct, a map or a position"))
}

macro_rules! refuse {
    ($($method:ident($($kind:ty),*) -> $result:ty;)+) => {$(
        fn $method(self, $(_: $kind),*) -> SerdeResult<$result> {
            refuse()
        }
    )+};
}

type Never = Impossible<(), SerdeError>;

impl<W: Write> ser::Serializer for &mut LineWriter<W> {
    type Ok = ();
    type Error = SerdeError;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Never;
    type SerializeTupleVariant = Never;
    type SerializeStructVariant = Never;

    refuse! {
        serialize_i8(i8) -> (); serialize_i16(i16) -> (); serialize_i32(i32) -> (); serialize_i64(i64) -> ();
        serialize_u8(u8) -> (); serialize_u16(u16) -> (); serialize_u32(u32) -> (); serialize_u64(u64) -> ();
        serialize_f32(f32) -> (); serialize_f64(f64) -> (); serialize_bool(bool) -> (); serialize_char(char) -> ();
        serialize_bytes(&[u8]) -> (); serialize_unit() -> (); serialize_unit_struct(&str) -> ();
        serialize_unit_variant(&str, u32, &str) -> ();
        serialize_tuple_struct(&str, usize) -> Never;
        serialize_tuple_variant(&str, u32, &str, usize) -> Never;
        serialize_struct_variant(&str, u32, &str, usize) -> Never;
    }

    /// A `Position` comes as its FEN, which is all that tells its variant here.
    fn serialize_str(self, fen: &str) -> SerdeResult<()> {
        let position = Position::deserialize(StrDeserializer::<SerdeError>::new(fen))?;
        self.line.add(POSITION, &position).and_then(|()| self.end_line())
    }

    fn serialize_none(self) -> SerdeResult<()> {
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, line: &T) -> SerdeResult<()> {
        line.serialize(self)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, line: &T) -> SerdeResult<()> {
        line.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> SerdeResult<()> {
        refuse()
    }

    fn serialize_seq(self, _: Option<usize>) -> SerdeResult<Self> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> SerdeResult<Self> {
        Ok(self)
    }

    fn serialize_map(self, _: Option<usize>) -> SerdeResult<Self> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> SerdeResult<Self> {
        Ok(self)
    }
}

macro_rules! as_lines {
    ($($shape:ident)+) => {$(
        impl<W: Write> ser::$shape for &mut LineWriter<W> {
            type Ok = ();
            type Error = SerdeError;

            fn serialize_element<T: Serialize + ?Sized>(&mut self, line: &T) -> SerdeResult<()> {
                line.serialize(&mut **self)
            }

            fn end(self) -> SerdeResult<()> {
                Ok(())
            }
        }
    )+};
}

as_lines! { SerializeSeq SerializeTuple }

impl<W: Write> ser::SerializeStruct for &mut LineWriter<W> {
    type Ok = ();
    type Error = SerdeError;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, field: &'static str, value: &T) -> SerdeResult<()> {
        self.line.add(field, value).map_err(|error| error.in_field(field))
    }

    fn end(self) -> SerdeResult<()> {
        self.end_line()
    }
}

impl<W: Write> ser::SerializeMap for &mut LineWriter<W> {
    type Ok = ();
    type Error = SerdeError;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> SerdeResult<()> {
        self.key = Value::of(key)?.into_text()?.unwrap_or_default();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> SerdeResult<()> {
        self.line.add(&self.key, value).map_err(|error| error.in_field(&self.key))
    }

    fn end(self) -> SerdeResult<()> {
        self.end_line()
    }
}
