//! Serializes a struct or a map as a game or a line of EPD, and a sequence as any number of them.

use std::io::Write;

use notation_core::__private::assemble::GameFields;
use notation_core::__private::bridge::{GAME, MOVETEXT, in_game};
use notation_core::{Code, Diagnostic, Game, WriteOptions};
use serde::ser::{self, Impossible, Serialize};

use super::fields::{add_field, append_game};
use super::line::LineFields;
use super::value::{Value, tree_of};
use crate::Result;
use crate::error::{SerdeError, SerdeResult};
use crate::fields::Computed;

/// A serde serializer that writes PGN, for crates that wrap or drive one, such as `serde_path_to_error` and
/// `serde-transcode`. Otherwise a [`Writer`](crate::Writer), which follows the same rules, is simpler.
///
/// ```
/// use serde::Serialize;
///
/// let game = std::collections::BTreeMap::from([("white", "Ash"), ("moves", "e4 e5")]);
/// let mut serializer = notation_serde::Serializer::new(Vec::new());
/// game.serialize(&mut serializer)?;
/// assert!(serializer.into_inner().ends_with(b"1. e4 e5 *\n\n"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
#[derive(Debug)]
pub struct Serializer<W> {
    pub(crate) out: W,
    options: WriteOptions,
    buffer: Vec<u8>,
    /// How many games come before the current one.
    pub(crate) games: u64,
    writes_epd: bool,
}

impl<W: Write> Serializer<W> {
    /// Writes to `out` in export format, with one call a game.
    pub fn new(out: W) -> Serializer<W> {
        Serializer::with_options(out, WriteOptions::new())
    }

    /// The same, with another width or layout.
    pub fn with_options(out: W, options: WriteOptions) -> Serializer<W> {
        Serializer { out, options, buffer: Vec::with_capacity(2048), games: 0, writes_epd: false }
    }

    pub(crate) fn of_positions(out: W) -> Serializer<W> {
        Serializer { writes_epd: true, ..Serializer::new(out) }
    }

    /// Gives the underlying writer back.
    pub fn into_inner(self) -> W {
        self.out
    }

    fn write(&mut self, game: SerdeResult<Game>) -> Result<()> {
        self.buffer.clear();
        game.map_err(|error| self.numbered(error))?.append_to(&self.options, &mut self.buffer);
        self.write_buffer()
    }

    fn write_fields(&mut self, game: GameFields) -> Result<()> {
        self.buffer.clear();
        append_game(game, &self.options, &mut self.buffer).map_err(|error| self.numbered(error))?;
        self.write_buffer()
    }

    fn write_line(&mut self, line: SerdeResult<LineFields>) -> Result<()> {
        let epd = line.and_then(LineFields::into_epd).map_err(|error| self.numbered(error))?;
        self.buffer = format!("{epd}\n").into_bytes();
        self.write_buffer()
    }

    fn write_buffer(&mut self) -> Result<()> {
        self.out.write_all(&self.buffer).map_err(|error| in_game(error.into(), self.games + 1))?;
        self.games += 1;
        Ok(())
    }

    fn numbered(&self, error: SerdeError) -> Diagnostic {
        in_game(error.into_diagnostic(Diagnostic::new), self.games + 1)
    }

    fn refuse<T>(&self, shape: &str) -> Result<T> {
        let rule = if self.writes_epd {
            "a line of EPD is a struct, a map or a position"
        } else {
            "a game is a struct or a map"
        };
        let message = format!("{rule}, not {shape}");
        Err(self.numbered(SerdeError::new(Code::UnsupportedType, message)))
    }
}

macro_rules! refuse {
    ($($shape:literal: $($method:ident $scalar:ty),+;)+) => {$($(
        fn $method(self, _: $scalar) -> Result<()> {
            self.refuse($shape)
        }
    )+)+};
}

impl<'a, W: Write> ser::Serializer for &'a mut Serializer<W> {
    type Ok = ();
    type Error = Diagnostic;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeMap = StructSerializer<'a, W>;
    type SerializeStruct = StructSerializer<'a, W>;
    type SerializeTupleVariant = Impossible<(), Diagnostic>;
    type SerializeStructVariant = Impossible<(), Diagnostic>;

    refuse! {
        "a number": serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_f32 f32;
        "a number": serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64, serialize_f64 f64;
        "text": serialize_char char, serialize_bytes &[u8];
        "a bool": serialize_bool bool;
        "a unit struct": serialize_unit_struct &str;
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<StructSerializer<'a, W>> {
        let line = self.writes_epd.then(LineFields::default);
        Ok(StructSerializer { serializer: self, game: GameFields::default(), line, key: String::new() })
    }

    fn serialize_str(self, fen: &str) -> Result<()> {
        if self.writes_epd { self.write_line(LineFields::of_fen(fen)) } else { self.refuse("text") }
    }

    fn serialize_map(self, _: Option<usize>) -> Result<StructSerializer<'a, W>> {
        self.serialize_struct("", 0)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Result<()> {
        match name {
            GAME | MOVETEXT if self.writes_epd => self.refuse("a game"),
            GAME | MOVETEXT => self.write(tree_of(value).and_then(|tree| Ok(tree.into_game()?))),
            _ => value.serialize(self),
        }
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self> {
        Ok(self)
    }

    fn serialize_none(self) -> Result<()> {
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<()> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<()> {
        self.refuse("a unit")
    }

    fn serialize_unit_variant(self, _: &str, _: u32, _: &str) -> Result<()> {
        self.refuse("an enum")
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: &str, _: u32, _: &str, _: &T) -> Result<()> {
        self.refuse("an enum")
    }

    fn serialize_tuple_variant(self, _: &str, _: u32, _: &str, _: usize) -> Result<Self::SerializeTupleVariant> {
        self.refuse("an enum")
    }

    fn serialize_struct_variant(self, _: &str, _: u32, _: &str, _: usize) -> Result<Self::SerializeStructVariant> {
        self.refuse("an enum")
    }
}

macro_rules! as_games {
    ($($shape:ident $method:ident,)+) => {$(
        impl<W: Write> ser::$shape for &mut Serializer<W> {
            type Ok = ();
            type Error = Diagnostic;

            fn $method<T: Serialize + ?Sized>(&mut self, game: &T) -> Result<()> {
                game.serialize(&mut **self)
            }

            fn end(self) -> Result<()> {
                Ok(())
            }
        }
    )+};
}

as_games! { SerializeSeq serialize_element, SerializeTuple serialize_element, SerializeTupleStruct serialize_field, }

/// Collects the fields of one game, from a struct or a map.
#[derive(Debug)]
pub struct StructSerializer<'a, W> {
    serializer: &'a mut Serializer<W>,
    game: GameFields,
    /// In place of `game`, if the output is EPD.
    line: Option<LineFields>,
    /// The key of a map whose value comes next.
    key: String,
}

impl<W: Write> StructSerializer<'_, W> {
    fn add<T: Serialize + ?Sized>(&mut self, field: &str, computed: Option<Computed>, value: &T) -> Result<()> {
        let added = match &mut self.line {
            Some(line) => line.add(field, value).map_err(|error| error.in_field(field)),
            None => add_field(&mut self.game, field, computed, |holds| Value::holding(holds, value)),
        };
        added.map_err(|error| self.serializer.numbered(error))
    }
}

impl<W: Write> ser::SerializeStruct for StructSerializer<'_, W> {
    type Ok = ();
    type Error = Diagnostic;

    fn serialize_field<T: Serialize + ?Sized>(&mut self, field: &'static str, value: &T) -> Result<()> {
        self.add(field, Computed::named(field), value)
    }

    fn end(self) -> Result<()> {
        match self.line {
            Some(line) => self.serializer.write_line(Ok(line)),
            None => self.serializer.write_fields(self.game),
        }
    }
}

impl<W: Write> ser::SerializeMap for StructSerializer<'_, W> {
    type Ok = ();
    type Error = Diagnostic;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let text = Value::of(key)
            .and_then(Value::into_text)
            .map_err(|error| self.serializer.numbered(error.within("a map's key")))?;
        self.key = text.unwrap_or_default();
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        // A map that was read from a game may hold a real tag such as `Moves`.
        let is_tag = || self.key.starts_with(char::is_uppercase) && matches!(Value::of(value), Ok(Value::Text(_)));
        let computed = Computed::named(&self.key).filter(|_| !is_tag());
        let key = std::mem::take(&mut self.key);
        self.add(&key, computed, value)
    }

    fn end(self) -> Result<()> {
        ser::SerializeStruct::end(self)
    }
}
