//! The values of the fields that are not tags.

use notation_core::__private::bridge::{MOVETEXT, Tree, offer};
use notation_core::{Outcome, Record};
use serde::de::{DeserializeSeed, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::borrow::BorrowSource;
use super::forward::usual_methods;
use super::layout::StructLayout;
use super::lines::deserialize_moves;
use super::tags::TagList;
use super::text::TextDeserializer;
use crate::error::{SerdeError, SerdeResult};
use crate::fields::Computed;

pub(super) fn compute<'de, 'r, S: DeserializeSeed<'de>>(
    computed: Computed,
    record: &Record<'r>,
    borrow_from: impl BorrowSource<'de, 'r>,
    layout: &mut StructLayout,
    seed: S,
) -> SerdeResult<S::Value> {
    let (line, scratch) = (layout.lines.current(), &mut layout.scratch);
    match computed {
        Computed::OtherTags => {
            seed.deserialize(TagList { record, borrow_from, wanted: |tag: &str| !layout.has_field_for(record, tag) })
        }
        Computed::Movetext => seed.deserialize(MovetextField { record, borrow_from }),
        Computed::Moves => deserialize_moves(&mut layout.lines, record, scratch, seed),
        Computed::Derived(_) | Computed::Unknown => match (computed, &mut layout.derived) {
            (Computed::Derived(field), Some(derived)) => derived.deserialize(field, line, record, scratch, seed),
            _ => unreachable!("`DerivedFields` exists if any field is derived, and has refused an unknown name"),
        },
    }
}

/// The result at the end of the moves, for a game whose Result tag is missing or `*`.
pub(super) struct Terminator(pub Option<Outcome>);

impl<'de> Deserializer<'de> for Terminator {
    type Error = SerdeError;

    usual_methods!(newtype_struct);

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        visitor.visit_borrowed_str(self.0.unwrap_or_default().as_str())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if self.0.is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    usual_methods!(enum: |this| this.0.unwrap_or_default().as_str());

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// The text as written, or the tree if the type is `Movetext`.
struct MovetextField<'a, 'r, L> {
    record: &'a Record<'r>,
    borrow_from: L,
}

impl<'de, 'r, L: BorrowSource<'de, 'r>> Deserializer<'de> for MovetextField<'_, 'r, L> {
    type Error = SerdeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        match self.record.whole_movetext() {
            std::borrow::Cow::Borrowed(text) => TextDeserializer(text, self.borrow_from).deserialize_any(visitor),
            std::borrow::Cow::Owned(text) => visitor.visit_string(text),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if self.record.whole_movetext().is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> SerdeResult<V::Value> {
        match name {
            MOVETEXT => offer(Tree::Movetext(self.record.to_movetext()?), visitor),
            _ => visitor.visit_newtype_struct(self),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
