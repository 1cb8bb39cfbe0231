//! A whole input, read as one game or as a sequence of them.

use std::io::Read;

use notation_core::__bridge::{GAME, MOVETEXT};
use notation_core::{Code, Diagnostic, Reader};
use serde::de::{Deserialize, DeserializeOwned, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::game::{OneGame, Workspace};
use super::lender::FromInput;
use crate::Result;
use crate::failure::{Attempt, Failure};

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
    let mut workspace = Workspace::new(false);
    loop {
        match T::deserialize(Input { bytes: pgn, reader: Reader::new(pgn), workspace: &mut workspace }) {
            Ok(value) => return Ok(value),
            Err(_) if workspace.should_retry() => {}
            Err(failure) => return Err(failure.finish(Diagnostic::new)),
        }
    }
}

/// As [`from_slice`], after reading all of the input into memory. To stream, use a [`Reader`](crate::Reader).
pub fn from_reader<R: Read, T: DeserializeOwned>(mut reader: R) -> Result<T> {
    // Meeting a field together with its alias takes a second pass.
    let mut pgn = Vec::new();
    reader.read_to_end(&mut pgn)?;
    from_slice(&pgn)
}

struct Input<'a, 'de> {
    bytes: &'de [u8],
    reader: Reader<&'de [u8]>,
    workspace: &'a mut Workspace,
}

impl<'de> Input<'_, 'de> {
    fn next_game<T>(&mut self, read: impl FnOnce(OneGame<'_, '_, FromInput<'de>>) -> Attempt<T>) -> Attempt<Option<T>> {
        let Some(record) = self.reader.next_record().transpose()? else { return Ok(None) };
        let game = OneGame { record: &record, lender: FromInput::new(self.bytes, &record), workspace: self.workspace };
        Ok(Some(read(game).map_err(|failure| failure.at_game(&record))?))
    }

    fn only_game<T>(mut self, read: impl FnOnce(OneGame<'_, '_, FromInput<'de>>) -> Attempt<T>) -> Attempt<T> {
        let value = self.next_game(read)?.ok_or_else(|| Failure::new(Code::GameCount, "the input holds no game"))?;
        self.end().map(|()| value)
    }

    fn end(mut self) -> Attempt<()> {
        let Some(record) = self.reader.next_record().transpose()? else { return Ok(()) };
        let error = record.error(Code::GameCount, "the input holds more games than the type does");
        Err(error.with_hint("read a Vec, or use a Reader").into())
    }
}

impl<'de> SeqAccess<'de> for Input<'_, 'de> {
    type Error = Failure;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Attempt<Option<S::Value>> {
        self.next_game(|game| seed.deserialize(game))
    }
}

impl<'de> Deserializer<'de> for Input<'_, 'de> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        self.only_game(|game| game.deserialize_any(visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&str],
        visitor: V,
    ) -> Attempt<V::Value> {
        self.only_game(|game| game.deserialize_struct(name, fields, visitor))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Attempt<V::Value> {
        match name {
            GAME | MOVETEXT => self.only_game(|game| game.deserialize_newtype_struct(name, visitor)),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        if Reader::new(self.bytes).next_record().is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_seq<V: Visitor<'de>>(mut self, visitor: V) -> Attempt<V::Value> {
        let value = visitor.visit_seq(&mut self)?;
        self.end().map(|()| value)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Attempt<V::Value> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &'static str, _: usize, visitor: V) -> Attempt<V::Value> {
        self.deserialize_seq(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        map enum identifier ignored_any
    }
}
