//! The value of a field that names a tag: the tag's text, or for a struct the tags that begin with its name.

use notation_core::{Record, is_unknown, parse_rating};
use serde::de::{Deserializer, Visitor};

use super::borrow::BorrowSource;
use super::field::Shape;
use super::field_access::FieldAccess;
use super::forward::usual_methods;
use super::layout::StructLayout;
use super::text::TextDeserializer;
use crate::error::{SerdeError, SerdeResult};
use crate::fields::takes_tags;

pub(super) struct TagField<'a, 'r, L> {
    /// Empty if the game has no such tag.
    pub text: TextDeserializer<'r, L>,
    pub record: &'a Record<'r>,
    pub layout: &'a mut StructLayout,
    /// The field's index in the layout.
    pub index: usize,
}

impl<'r, L> TagField<'_, 'r, L> {
    /// The text to read as a number. Of a rating such as `1873?` or `2310.0`, that is its first digits.
    #[inline(always)]
    fn number(self) -> TextDeserializer<'r, L> {
        let TextDeserializer(text, borrow_from) = self.text;
        let digits = text.bytes().take_while(u8::is_ascii_digit).count();
        let has_suffix = (1..text.len()).contains(&digits)
            && self.layout.fields[self.index].is_rating
            && matches!(parse_rating(text), Ok(Some(_)));
        TextDeserializer(if has_suffix { &text[..digits] } else { text }, borrow_from)
    }

    /// An `Option` that may hold a struct, and whose own tag says nothing.
    #[inline(never)]
    fn unknown_option<'de, V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value>
    where
        L: BorrowSource<'de, 'r>,
    {
        if self.layout.needs_probe(self.index) {
            return Err(self.layout.probe(self.index, self.record, |probe| drop(visitor.visit_some(probe))));
        }
        match self.layout.fields[self.index].shape {
            Shape::Struct(group) if self.layout.can_retry && self.layout.has_known_tag(group, self.record) => {
                visitor.visit_some(self)
            }
            Shape::Struct(group) => {
                self.layout.take_aliases(group);
                visitor.visit_none()
            }
            _ => visitor.visit_none(),
        }
    }
}

macro_rules! as_number {
    ($($method:ident)+) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
            self.number().$method(visitor)
        }
    )+};
}

macro_rules! as_text {
    ($($method:ident($($argument:ident: $type:ty),*))+) => {$(
        #[inline(always)]
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> SerdeResult<V::Value> {
            self.text.$method($($argument,)* visitor)
        }
    )+};
}

impl<'de, 'r, L: BorrowSource<'de, 'r>> Deserializer<'de> for TagField<'_, 'r, L> {
    type Error = SerdeError;

    usual_methods!(newtype_struct);

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        if !takes_tags(name) {
            return self.text.deserialize_struct(name, fields, visitor);
        }
        let TagField { text: TextDeserializer(_, borrow_from), record, layout, index } = self;
        let group = layout.group_of(index, fields, record)?;
        FieldAccess::visit(record, borrow_from, layout, group, visitor)
    }

    #[inline(always)]
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if is_unknown(self.text.0) { self.unknown_option(visitor) } else { visitor.visit_some(self) }
    }

    as_number! {
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f32
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f64
    }

    as_text! {
        deserialize_any() deserialize_bool() deserialize_char()
        deserialize_str() deserialize_string() deserialize_bytes() deserialize_byte_buf()
        deserialize_unit() deserialize_seq() deserialize_map() deserialize_identifier() deserialize_ignored_any()
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple(len: usize)
        deserialize_tuple_struct(name: &'static str, len: usize)
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }
}
