//! Deserializes a whole input, as one game or as a sequence of them.

use std::cell::Cell;
use std::io::Read;

use notation_core::__private::bridge::{GAME, MOVETEXT};
use notation_core::{Code, Diagnostic, Reader};
use serde::de::{self, Deserialize, DeserializeOwned, DeserializeSeed, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::borrow::FromInput;
use super::forward::forward_to_run;
use super::game::{GameDecoder, GameDeserializer};
use crate::Result;
use crate::error::{SerdeError, SerdeResult};

thread_local! {
    /// The decoder of the last call, since working out a struct's layout costs more than reading a game.
    static KEPT_DECODER: Cell<Option<Box<GameDecoder>>> = const { Cell::new(None) };
}

/// Reads PGN text. A struct or a map demands exactly one game; a sequence takes any number, and
/// fails at the first broken one.
///
/// A `&str` field borrows from the text, unless its value has an escape; `Cow<str>` takes both.
///
/// ```
/// #[derive(serde::Deserialize)]
/// struct Game<'a> {
///     white: &'a str,
///     plies: usize,
/// }
///
/// let games: Vec<Game> = notation_serde::from_str("[White \"Ash\"] 1. e4 *\n[White \"Birch\"] *")?;
/// assert_eq!((games[0].plies, games[1].white), (1, "Birch"));
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub fn from_str<'de, T: Deserialize<'de>>(pgn: &'de str) -> Result<T> {
    from_slice(pgn.as_bytes())
}

/// As [`from_str`], for bytes in any supported encoding or compression.
pub fn from_slice<'de, T: Deserialize<'de>>(pgn: &'de [u8]) -> Result<T> {
    // A thread that is ending has lost its decoder, and a call from within a user's `Deserialize` finds it taken.
    let mut decoder =
        KEPT_DECODER.try_with(Cell::take).ok().flatten().unwrap_or_else(|| GameDecoder::new(false).into());
    let value = loop {
        match T::deserialize(InputDeserializer::new(pgn, &mut decoder)) {
            Ok(value) => break value,
            Err(_) if decoder.should_retry() => {}
            Err(error) => return Err(error.into_diagnostic(Diagnostic::new)),
        }
    };
    if decoder.is_small() {
        _ = KEPT_DECODER.try_with(|kept| kept.set(Some(decoder)));
    }
    Ok(value)
}

/// As [`from_slice`], after reading all of the input into memory. To stream, use a [`Reader`](crate::Reader).
pub fn from_reader<R: Read, T: DeserializeOwned>(mut reader: R) -> Result<T> {
    // Meeting a field together with its alias takes a second pass.
    let mut pgn = Vec::new();
    reader.read_to_end(&mut pgn)?;
    from_slice(&pgn)
}

/// A serde deserializer of PGN text, for crates that wrap one, such as `serde_path_to_error` and `serde_ignored`.
///
/// It reads as [`from_slice`] does, but offers a struct every tag that has no field, and a game that has both a
/// field's tag and its alias is an error. To stream, use each [`Record`](crate::Record), which is a deserializer too.
///
/// ```
/// use serde::Deserialize;
///
/// #[derive(Deserialize)]
/// struct Game {
///     white: String,
/// }
///
/// let mut deserializer = notation_serde::Deserializer::from_str("[White \"Ash\"] 1. e4 *");
/// assert_eq!(Game::deserialize(&mut deserializer)?.white, "Ash");
/// # Ok::<(), notation_serde::Error>(())
/// ```
pub struct Deserializer<'de> {
    bytes: &'de [u8],
    decoder: GameDecoder,
}

impl<'de> Deserializer<'de> {
    /// Reads text.
    #[allow(clippy::should_implement_trait, reason = "`FromStr` cannot borrow, and serde formats use this name")]
    pub fn from_str(pgn: &'de str) -> Deserializer<'de> {
        Deserializer::from_slice(pgn.as_bytes())
    }

    /// Reads bytes in any supported encoding or compression.
    pub fn from_slice(pgn: &'de [u8]) -> Deserializer<'de> {
        Deserializer { bytes: pgn, decoder: GameDecoder::new(false) }
    }

    fn run<T>(&mut self, read: impl FnOnce(InputDeserializer<'_, 'de>) -> SerdeResult<T>) -> Result<T> {
        let input = InputDeserializer::new(self.bytes, self.decoder.external());
        read(input).map_err(|error| error.into_diagnostic(Diagnostic::new))
    }
}

notation_core::debug_fields!(Deserializer<'de> {});

impl<'de> de::Deserializer<'de> for &mut Deserializer<'de> {
    type Error = Diagnostic;

    forward_to_run!();
}

struct InputDeserializer<'a, 'de> {
    bytes: &'de [u8],
    reader: Reader<&'de [u8]>,
    decoder: &'a mut GameDecoder,
}

impl<'a, 'de> InputDeserializer<'a, 'de> {
    #[inline(always)]
    fn new(bytes: &'de [u8], decoder: &'a mut GameDecoder) -> Self {
        InputDeserializer { bytes, reader: Reader::from_slice(bytes), decoder }
    }

    fn next_game<T>(
        &mut self,
        read: impl FnOnce(GameDeserializer<'_, '_, FromInput<'de>>) -> SerdeResult<T>,
    ) -> SerdeResult<Option<T>> {
        let Some(record) = self.reader.next_record().transpose()? else { return Ok(None) };
        self.decoder.note_size(&record);
        let game = GameDeserializer {
            record: &record,
            borrow_from: FromInput::new(self.bytes, &record),
            decoder: self.decoder,
        };
        Ok(Some(read(game).map_err(|error| error.at_game(&record))?))
    }

    fn only_game<T>(
        &mut self,
        read: impl FnOnce(GameDeserializer<'_, '_, FromInput<'de>>) -> SerdeResult<T>,
    ) -> SerdeResult<T> {
        let value = self.next_game(read)?.ok_or_else(|| SerdeError::new(Code::GameCount, "the input holds no game"))?;
        self.end().map(|()| value)
    }

    fn end(&mut self) -> SerdeResult<()> {
        let Some(record) = self.reader.next_record().transpose()? else { return Ok(()) };
        let error = record.error(Code::GameCount, "the input holds more games than the type does");
        Err(error.with_hint("read a Vec, or use a Reader").into())
    }
}

impl<'de> SeqAccess<'de> for InputDeserializer<'_, 'de> {
    type Error = SerdeError;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<Option<S::Value>> {
        self.next_game(|game| seed.deserialize(game))
    }
}

impl<'de> de::Deserializer<'de> for InputDeserializer<'_, 'de> {
    type Error = SerdeError;

    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> SerdeResult<V::Value> {
        self.only_game(|game| game.deserialize_any(visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        fields: &'static [&str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        self.only_game(|game| game.deserialize_struct(name, fields, visitor))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(mut self, name: &'static str, visitor: V) -> SerdeResult<V::Value> {
        match name {
            GAME | MOVETEXT => self.only_game(|game| game.deserialize_newtype_struct(name, visitor)),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if Reader::from_slice(self.bytes).next_record().is_some() {
            visitor.visit_some(self)
        } else {
            visitor.visit_none()
        }
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> SerdeResult<V::Value> {
        let value = visitor.visit_seq(&mut self)?;
        self.end().map(|()| value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> SerdeResult<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &'static str, _: usize, visitor: V) -> SerdeResult<V::Value> {
        self.deserialize_seq(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        map enum identifier ignored_any
    }
}
