//! Gives a struct the fields of one game, as serde's `MapAccess`.

use std::marker::PhantomData;
use std::ops::Range;

use notation_core::__private::bridge::{Rules, VariantScope};
use notation_core::Record;
use serde::de::value::{BorrowedStrDeserializer, StrDeserializer, UnitDeserializer};
use serde::de::{Deserialize, DeserializeSeed, MapAccess, Visitor};

use super::borrow::BorrowSource;
use super::computed::{Terminator, compute};
use super::field::{Shape, ValueSource};
use super::layout::StructLayout;
use super::tag_field::TagField;
use super::text::TextDeserializer;
use crate::error::{SerdeError, SerdeResult};

pub(super) struct FieldAccess<'a, 'r, L> {
    record: &'a Record<'r>,
    borrow_from: L,
    layout: &'a mut StructLayout,
    /// The index of the next field to consider. Past `end`, it goes on to count the game's tags.
    next: usize,
    end: usize,
    /// The indices of the last two fields that were offered, the later one first.
    last_offered: [usize; 2],
    /// The source of the value for the last key; `Missing` after an unknown tag.
    pending: ValueSource,
    is_fen_pending: bool,
    is_nested: bool,
}

impl<'a, 'r, L> FieldAccess<'a, 'r, L> {
    /// Gives `visitor` the fields of a group.
    #[inline(always)]
    pub fn visit<'de, V: Visitor<'de>>(
        record: &'a Record<'r>,
        borrow_from: L,
        layout: &'a mut StructLayout,
        group: usize,
        visitor: V,
    ) -> SerdeResult<V::Value>
    where
        L: BorrowSource<'de, 'r>,
    {
        let Range { start: next, end } = layout.groups[group].fields;
        let mut access = FieldAccess {
            record,
            borrow_from,
            layout,
            next,
            end,
            last_offered: [next; 2],
            pending: ValueSource::Missing,
            is_fen_pending: false,
            is_nested: group != 0,
        };
        visitor.visit_map(&mut access).map_err(|error| access.note_error(group, error))
    }

    #[cold]
    fn note_error(&mut self, group: usize, error: SerdeError) -> SerdeError {
        let layout = &mut *self.layout;
        if let Some(name) = error.duplicate_field().filter(|_| layout.can_retry) {
            layout.must_retry |= layout.aliases.note_duplicate(&mut layout.fields, self.last_offered, name);
        }
        layout.note_missing_field(group, error, self.record)
    }

    /// Notes that the last field refused its value, unless one nested in it did.
    #[cold]
    fn note_refusal(&mut self, error: SerdeError) -> SerdeError {
        let (index, field) = (self.next - 1, &self.layout.fields[self.next - 1]);
        if matches!(field.shape, Shape::Struct(_)) {
            return error.in_field(field.name);
        }
        self.layout.aliases.failed = Some(index);
        match self.pending {
            ValueSource::Tag(tag) => error.at_tag(self.record, tag),
            _ => error.in_field(field.name),
        }
    }

    #[inline(always)]
    fn tag_field(&mut self, text: &'r str) -> TagField<'_, 'r, L>
    where
        L: Copy,
    {
        let text = TextDeserializer(text, self.borrow_from);
        TagField { text, record: self.record, layout: self.layout, index: self.next - 1 }
    }

    #[inline(never)]
    fn other_value<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<S::Value>
    where
        L: BorrowSource<'de, 'r>,
    {
        let value = match self.pending {
            ValueSource::Computed(computed) => compute(computed, self.record, self.borrow_from, self.layout, seed),
            ValueSource::Terminator => seed.deserialize(Terminator(self.record.terminator())),
            ValueSource::Nested if self.layout.fields[self.next - 1].shape == Shape::Unknown => {
                Err(self.layout.probe(self.next - 1, self.record, |probe| drop(seed.deserialize(probe))))
            }
            ValueSource::Nested => seed.deserialize(self.tag_field("")),
            ValueSource::Tag(_) | ValueSource::Missing => return seed.deserialize(UnitDeserializer::new()),
        };
        value.map_err(|error| self.note_refusal(error))
    }

    /// Offers a tag that has no field. Once a struct has ignored one, it is known not to deny them.
    #[cold]
    fn offer_unknown_tag<'de, K: DeserializeSeed<'de>>(&mut self, seed: K) -> SerdeResult<Option<K::Value>> {
        let Some((index, name)) = self.layout.unknown_tag(self.record, self.next - self.end) else {
            return Ok(None);
        };
        let key = seed.deserialize(StrDeserializer::<SerdeError>::new(name));
        let key = key.map_err(|error| error.at_tag(self.record, index))?;
        (self.layout.offers_unknown_tag, self.pending) = (!self.layout.can_retry, ValueSource::Missing);
        self.next = self.end + index + 1;
        Ok(Some(key))
    }
}

/// Lets a `Position` read the FEN tag in the game's own variant.
#[cold]
fn start_variant(record: &Record<'_>, fen: &str) -> VariantScope {
    VariantScope::enter(fen, record.start_position().map(|start| Rules::of(&start)).unwrap_or_default())
}

/// serde's own impl for `&mut` would keep `next_value` from being inlined.
impl<'de, 'r, L: BorrowSource<'de, 'r>> MapAccess<'de> for &mut FieldAccess<'_, 'r, L> {
    type Error = SerdeError;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> SerdeResult<Option<K::Value>> {
        while self.next < self.end {
            let field = &self.layout.fields[self.next];
            self.next += 1;
            if field.source != ValueSource::Missing {
                (self.pending, self.is_fen_pending) = (field.source, field.is_fen);
                self.last_offered = [self.next - 1, self.last_offered[0]];
                return seed.deserialize(BorrowedStrDeserializer::new(field.name)).map(Some);
            }
        }
        if self.layout.offers_unknown_tag && !self.is_nested { self.offer_unknown_tag(seed) } else { Ok(None) }
    }

    #[inline(always)]
    fn next_value<V: Deserialize<'de>>(&mut self) -> SerdeResult<V> {
        self.next_value_seed(PhantomData)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<S::Value> {
        let ValueSource::Tag(index) = self.pending else { return self.other_value(seed) };
        let (_, value) = self.record.tag_at(index).unwrap_or_default();
        let _variant = self.is_fen_pending.then(|| start_variant(self.record, value));
        seed.deserialize(self.tag_field(value)).map_err(|error| self.note_refusal(error))
    }
}
