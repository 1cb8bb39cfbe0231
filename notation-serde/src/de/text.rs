//! One piece of text, read as whatever type asks for it.

use std::str::FromStr;

use notation_core::{Code, is_unknown};
use serde::de::{Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::borrow::{BorrowSource, NoBorrow};
use super::forward::usual_methods;
use crate::error::{SerdeError, SerdeResult};

#[derive(Clone, Copy)]
pub(crate) struct TextDeserializer<'r, L>(pub &'r str, pub L);

impl<'r> TextDeserializer<'r, NoBorrow> {
    pub fn temporary(text: &'r str) -> Self {
        TextDeserializer(text, NoBorrow)
    }
}

#[cold]
fn not_a_number(least: impl std::fmt::Display, most: impl std::fmt::Display) -> SerdeError {
    SerdeError::new(Code::BadValue, format_args!("expected a whole number from {least} to {most}"))
}

#[cold]
fn not_one_value(visitor: &dyn serde::de::Expected) -> SerdeError {
    SerdeError::new(Code::UnsupportedType, format_args!("one piece of text cannot fill {visitor}"))
}

#[inline(never)]
fn parse_padded<T: FromStr>(text: &str) -> Option<T> {
    text.trim().parse().ok()
}

/// Four digits, as a rating or a year has, are read at once.
#[inline(always)]
fn parse_integer<T: FromStr + TryFrom<u32>>(text: &str) -> Option<T> {
    if let Ok(bytes) = text.as_bytes().try_into() {
        let digits = u32::from_le_bytes(bytes) ^ 0x3030_3030;
        if (digits | digits.wrapping_add(0x0606_0606)) & 0xf0f0_f0f0 == 0 {
            let pairs = digits * 10 + (digits >> 8);
            return T::try_from((pairs & 0xff) * 100 + (pairs >> 16 & 0xff)).ok();
        }
    }
    parse_padded(text)
}

macro_rules! integers {
    ($($method:ident $visit:ident $integer:ty,)+) => {$(
        #[inline]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
            visitor.$visit(parse_integer(self.0).ok_or_else(|| not_a_number(<$integer>::MIN, <$integer>::MAX))?)
        }
    )+};
}

macro_rules! floats {
    ($($method:ident $visit:ident $float:ty,)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
            match parse_padded(self.0).filter(|number: &$float| number.is_finite()) {
                Some(number) => visitor.$visit(number),
                // A clock asks for seconds, but also takes `1:30:00`.
                None => visitor.visit_str(self.0),
            }
        }
    )+};
}

impl<'de, 'r, L: BorrowSource<'de, 'r>> Deserializer<'de> for TextDeserializer<'r, L> {
    type Error = SerdeError;

    usual_methods!(newtype_struct);

    /// The type is never guessed from the text: a player may be called `1e4`.
    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        match self.1.try_borrow(self.0) {
            Some(borrowed) => visitor.visit_borrowed_str(borrowed),
            None => visitor.visit_str(self.0),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_str(self.0)
    }

    integers! {
        deserialize_i8 visit_i8 i8,
        deserialize_i16 visit_i16 i16,
        deserialize_i32 visit_i32 i32,
        deserialize_i64 visit_i64 i64,
        deserialize_i128 visit_i128 i128,
        deserialize_u8 visit_u8 u8,
        deserialize_u16 visit_u16 u16,
        deserialize_u32 visit_u32 u32,
        deserialize_u64 visit_u64 u64,
        deserialize_u128 visit_u128 u128,
    }

    floats! {
        deserialize_f32 visit_f32 f32,
        deserialize_f64 visit_f64 f64,
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        let is_any_of = |words: [&str; 3]| words.iter().any(|word| word.eq_ignore_ascii_case(self.0.trim()));
        match (is_any_of(["1", "true", "yes"]), is_any_of(["0", "false", "no"])) {
            (false, false) => Err(SerdeError::new(Code::BadValue, "expected 1, 0, true, false, yes or no")),
            (truth, _) => visitor.visit_bool(truth),
        }
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if is_unknown(self.0) { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    usual_methods!(enum: |this| this.0);

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        Err(not_one_value(&visitor))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        Err(not_one_value(&visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, _: &'static [&str], visitor: V) -> SerdeResult<V::Value> {
        Err(not_one_value(&visitor))
    }

    forward_to_deserialize_any! { char str bytes byte_buf tuple tuple_struct identifier ignored_any }
}

impl<'de, 'r, L: BorrowSource<'de, 'r>> IntoDeserializer<'de, SerdeError> for TextDeserializer<'r, L> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
