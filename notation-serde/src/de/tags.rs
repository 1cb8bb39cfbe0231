//! Tags as a map, or as a list of pairs.

use std::cell::Cell;

use notation_core::Record;
use serde::de::value::MapDeserializer;
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::borrow::BorrowSource;
use super::forward::usual_methods;
use super::hidden_fields::flatten_error;
use super::text::TextDeserializer;
use crate::error::{SerdeError, SerdeResult};

/// The tags of a game whose names pass a test.
pub(super) struct TagList<'a, 'r, L, F> {
    pub record: &'a Record<'r>,
    pub borrow_from: L,
    pub wanted: F,
}

impl<'r, L: Copy, F: Fn(&str) -> bool> TagList<'_, 'r, L, F> {
    fn visit<'de, V: Visitor<'de>>(self, as_pairs: bool, visitor: V) -> SerdeResult<V::Value>
    where
        L: BorrowSource<'de, 'r>,
    {
        let current = Cell::new(None);
        let wanted = self.record.tags().enumerate().filter(|(_, (name, _))| (self.wanted)(name));
        let tags = MapDeserializer::new(wanted.map(|(index, (name, value))| {
            current.set(Some(index));
            (Name(TextDeserializer(name, self.borrow_from)), TextDeserializer(value, self.borrow_from))
        }));
        let visited = if as_pairs { tags.deserialize_seq(visitor) } else { tags.deserialize_map(visitor) };
        visited.map_err(|error: SerdeError| match current.get() {
            Some(index) if !error.is_about_type() => error.at_tag(self.record, index),
            _ => error,
        })
    }
}

impl<'de, 'r, L: BorrowSource<'de, 'r>, F: Fn(&str) -> bool> Deserializer<'de> for TagList<'_, 'r, L, F> {
    type Error = SerdeError;

    usual_methods!(option newtype_struct);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.visit(false, visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.visit(true, visitor)
    }

    /// A struct here would match names exactly and miss `white_elo` in silence.
    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &'static [&str], visitor: V) -> SerdeResult<V::Value> {
        Err(serde::de::Error::invalid_type(serde::de::Unexpected::Other("a map or a list of pairs"), &visitor))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        tuple tuple_struct map enum identifier ignored_any
    }
}

/// A tag's name as the key of a map.
struct Name<'r, L>(TextDeserializer<'r, L>);

impl<'de, 'r, L: BorrowSource<'de, 'r>> Deserializer<'de> for Name<'r, L> {
    type Error = SerdeError;

    usual_methods!(newtype_struct);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.0.deserialize_any(visitor)
    }

    /// Only a struct with a flattened field reads a map and asks for identifiers.
    fn deserialize_identifier<V: Visitor<'de>>(self, _: V) -> SerdeResult<V::Value> {
        Err(flatten_error())
    }

    usual_methods!(enum: |this| this.0.0);

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit unit_struct
        seq tuple tuple_struct map struct ignored_any
    }
}

impl<'de, 'r, L: BorrowSource<'de, 'r>> IntoDeserializer<'de, SerdeError> for Name<'r, L> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
