//! The values of the fields that are not tags.

use notation_core::__bridge::{MOVETEXT, Tree, VariantScope, offer};
use notation_core::{EnPassant, Outcome, Record};
use serde::de::{DeserializeSeed, Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::lender::Lender;
use super::list::List;
use super::plan::Plan;
use super::tags::TagList;
use super::text::Text;
use crate::failure::{Attempt, Failure};
use crate::fields::Computed;

pub(super) fn compute<'de, 'r, S: DeserializeSeed<'de>>(
    computed: Computed,
    record: &Record<'r>,
    lender: impl Lender<'de, 'r>,
    plan: &mut Plan,
    seed: S,
) -> Attempt<S::Value> {
    let (line, scratch) = (&plan.line, &mut plan.scratch);
    match computed {
        Computed::OtherTags => {
            seed.deserialize(TagList { record, lender, wanted: |tag: &str| !plan.took(record, tag) })
        }
        Computed::Movetext => seed.deserialize(MovetextField { record, lender }),
        Computed::Moves => seed.deserialize(List { items: line.sans().iter().copied().map(Some), scratch }),
        Computed::Plies => seed.deserialize(Text::transient(&line.len().to_string())),
        Computed::Clocks => seed.deserialize(List { items: line.clocks().iter().copied(), scratch }),
        Computed::Evals => seed.deserialize(List { items: line.evals().iter().copied(), scratch }),
        Computed::UciMoves => seed.deserialize(List { items: line.uci_moves().map(Some), scratch }),
        Computed::Fens => seed.deserialize(List { items: line.positions().map(Some), scratch }),
        Computed::FinalFen => {
            let fen = line.end().map(|end| end.to_fen(EnPassant::Always)).unwrap_or_default();
            let _variant = line.end().map(|end| VariantScope::enter(&fen, end.is_chess960()));
            seed.deserialize(Owned(fen))
        }
    }
}

/// Stands in for a missing Result tag.
pub(super) struct Terminator(pub Option<Outcome>);

impl<'de> Deserializer<'de> for Terminator {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        visitor.visit_borrowed_str(self.0.unwrap_or_default().as_str())
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        if self.0.is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Attempt<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&str],
        visitor: V,
    ) -> Attempt<V::Value> {
        Text::transient(self.0.unwrap_or_default().as_str()).deserialize_enum(name, variants, visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct identifier ignored_any
    }
}

/// Text that a `String` can take over without a copy.
struct Owned(String);

impl<'de> Deserializer<'de> for Owned {
    type Error = Failure;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        visitor.visit_string(self.0)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &'static str, visitor: V) -> Attempt<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier ignored_any
    }
}

/// The text as written, or the tree if the type is `Movetext`.
struct MovetextField<'a, 'r, L> {
    record: &'a Record<'r>,
    lender: L,
}

impl<'de, 'r, L: Lender<'de, 'r>> Deserializer<'de> for MovetextField<'_, 'r, L> {
    type Error = Failure;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        Text(self.record.movetext(), self.lender).deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Attempt<V::Value> {
        if self.record.movetext().is_empty() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Attempt<V::Value> {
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
