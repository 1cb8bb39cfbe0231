//! The computed fields that hold one item a ply.

use std::fmt::{Display, Write};

use notation_core::__bridge::{Rules, VariantScope, is_san_visitor, packed_san};
use notation_core::{Clock, Code, Eval, Position, San, Uci};
use serde::de::{DeserializeSeed, Deserializer, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::text::TextDeserializer;
use crate::error::{SerdeError, SerdeResult};
use crate::fields::GAP;

/// What a list holds for one ply.
pub(super) trait Item: Display + Sized {
    /// A `San` as a number, which its visitor takes without the cost of printing and parsing.
    fn packed(&self) -> Option<u128> {
        None
    }

    fn number(&self) -> Option<f64> {
        None
    }

    /// For a position, its rules, which its FEN does not always show.
    fn rules(&self) -> Option<Rules> {
        None
    }
}

impl Item for San {
    #[inline]
    fn packed(&self) -> Option<u128> {
        Some(packed_san(*self))
    }
}

impl Item for Uci {}

impl Item for Position {
    fn rules(&self) -> Option<Rules> {
        Some(Rules::of(self))
    }
}

impl Item for Clock {
    #[inline]
    fn number(&self) -> Option<f64> {
        Some(self.seconds())
    }
}

impl Item for Eval {
    fn number(&self) -> Option<f64> {
        self.centipawns().map(|centipawns| f64::from(centipawns) / 100.0)
    }
}

pub(super) struct List<'a, I> {
    pub items: I,
    pub scratch: &'a mut String,
}

impl<'de, T: Item, I: ExactSizeIterator<Item = Option<T>>> Deserializer<'de> for List<'_, I> {
    type Error = SerdeError;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(mut self, visitor: V) -> SerdeResult<V::Value> {
        let plies = self.items.len();
        let value = visitor.visit_seq(&mut self).map_err(|error| match plies - self.items.len() {
            0 => error,
            ply => error.within(format_args!("ply {ply}")),
        })?;
        match self.items.len() {
            0 => Ok(value),
            _ => Err(SerdeError::new(Code::BadValue, format_args!("the type has no room for {plies} plies"))),
        }
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.scratch.clear();
        for item in self.items {
            let item: &dyn Display = item.as_ref().map_or(&GAP, |item| item);
            write!(self.scratch, "{item} ").map_err(|error| SerdeError::new(Code::BadValue, error))?;
        }
        visitor.visit_str(self.scratch.trim_end())
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier
    }
}

impl<'de, T: Item, I: ExactSizeIterator<Item = Option<T>>> SeqAccess<'de> for List<'_, I> {
    type Error = SerdeError;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<Option<S::Value>> {
        self.items.next().map(|item| seed.deserialize(Element { item, scratch: self.scratch })).transpose()
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

struct Element<'a, T> {
    item: Option<T>,
    scratch: &'a mut String,
}

impl<'a, T: Item> Element<'a, T> {
    fn text(self) -> SerdeResult<&'a str> {
        let item =
            self.item.ok_or_else(|| SerdeError::new(Code::BadValue, "it has no value; make the items `Option`s"))?;
        self.scratch.clear();
        write!(self.scratch, "{item}").map_err(|error| SerdeError::new(Code::BadValue, error))?;
        Ok(self.scratch)
    }
}

macro_rules! numbers {
    ($($method:ident)+) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
            match self.item.as_ref().and_then(Item::number) {
                Some(number) if number >= 0.0 && number as u64 as f64 == number => visitor.visit_u64(number as u64),
                Some(number) => visitor.visit_f64(number),
                None => {
                    let text = self.text()?;
                    Err(SerdeError::new(Code::BadValue, format_args!("`{text}` is not a number")))
                }
            }
        }
    )+};
}

impl<'de, T: Item> Deserializer<'de> for Element<'_, T> {
    type Error = SerdeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        let rules = self.item.as_ref().and_then(Item::rules);
        let text = self.text()?;
        let _variant = rules.map(|rules| VariantScope::enter(text, rules));
        visitor.visit_str(text)
    }

    #[inline]
    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        match self.item.as_ref().and_then(Item::packed) {
            Some(packed) if is_san_visitor::<V>() => visitor.visit_u128(packed),
            _ => self.deserialize_any(visitor),
        }
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if self.item.is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        TextDeserializer::temporary(self.text()?).deserialize_enum(name, variants, visitor)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_unit()
    }

    numbers! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f64
    }

    forward_to_deserialize_any! { bool char string bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier }
}
