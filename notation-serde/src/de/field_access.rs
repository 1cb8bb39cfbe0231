//! Gives a struct the fields of one game, as serde's `MapAccess`.

use std::marker::PhantomData;

use notation_core::__bridge::{Rules, VariantScope};
use notation_core::Record;
use serde::de::value::{BorrowedStrDeserializer, StrDeserializer, UnitDeserializer};
use serde::de::{Deserialize, DeserializeSeed, MapAccess};

use super::borrow::BorrowSource;
use super::computed::{Terminator, compute};
use super::field::ValueSource;
use super::layout::StructLayout;
use super::text::TextDeserializer;
use crate::error::{SerdeError, SerdeResult};

pub(super) struct FieldAccess<'a, 'r, L> {
    record: &'a Record<'r>,
    borrow_from: L,
    layout: &'a mut StructLayout,
    /// The index of the next field to consider. Past the last field, it goes on to count the game's tags.
    next: usize,
    /// The source of the value for the last key; `Missing` after an unknown tag.
    pending: ValueSource,
    is_fen_pending: bool,
}

impl<'a, 'r, L> FieldAccess<'a, 'r, L> {
    #[inline]
    pub fn new(record: &'a Record<'r>, borrow_from: L, layout: &'a mut StructLayout) -> Self {
        FieldAccess { record, borrow_from, layout, next: 0, pending: ValueSource::Missing, is_fen_pending: false }
    }

    #[inline(never)]
    fn computed_value<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<S::Value>
    where
        L: BorrowSource<'de, 'r>,
    {
        let value = match self.pending {
            ValueSource::Computed(computed) => compute(computed, self.record, self.borrow_from, self.layout, seed),
            ValueSource::Terminator => seed.deserialize(Terminator(self.record.terminator())),
            ValueSource::Tag(_) | ValueSource::Missing => return seed.deserialize(UnitDeserializer::new()),
        };
        value.map_err(|error| {
            self.layout.aliases.failed = Some(self.next - 1);
            error.in_field(self.layout.fields[self.next - 1].name)
        })
    }

    /// Offers a tag that has no field. Once a struct has ignored one, it is known not to deny them.
    #[cold]
    fn offer_unknown_tag<'de, K: DeserializeSeed<'de>>(&mut self, seed: K) -> SerdeResult<Option<K::Value>> {
        let field_count = self.layout.fields.len();
        let Some((index, name)) = self.layout.unknown_tag(self.record, self.next - field_count) else {
            return Ok(None);
        };
        let key = seed.deserialize(StrDeserializer::<SerdeError>::new(name));
        let key = key.map_err(|error| error.at_tag(self.record, index))?;
        (self.layout.offers_unknown_tag, self.pending) = (self.layout.offers_every_tag, ValueSource::Missing);
        self.next = field_count + index + 1;
        Ok(Some(key))
    }
}

/// Lets a `Position` read the FEN tag in the game's own variant.
#[cold]
fn start_variant(record: &Record<'_>, fen: &str) -> VariantScope {
    VariantScope::enter(fen, record.start_position().map(|start| Rules::of(&start)).unwrap_or_default())
}

impl<'de, 'r, L: BorrowSource<'de, 'r>> MapAccess<'de> for FieldAccess<'_, 'r, L> {
    type Error = SerdeError;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> SerdeResult<Option<K::Value>> {
        while let Some(field) = self.layout.fields.get(self.next) {
            self.next += 1;
            if field.source != ValueSource::Missing {
                (self.pending, self.is_fen_pending) = (field.source, field.is_fen);
                self.layout.aliases.last_offered = [self.next - 1, self.layout.aliases.last_offered[0]];
                return seed.deserialize(BorrowedStrDeserializer::new(field.name)).map(Some);
            }
        }
        if self.layout.offers_unknown_tag { self.offer_unknown_tag(seed) } else { Ok(None) }
    }

    #[inline(always)]
    fn next_value<V: Deserialize<'de>>(&mut self) -> SerdeResult<V> {
        self.next_value_seed(PhantomData)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<S::Value> {
        let ValueSource::Tag(index) = self.pending else { return self.computed_value(seed) };
        let (_, value) = self.record.tag_at(index).unwrap_or_default();
        let _variant = self.is_fen_pending.then(|| start_variant(self.record, value));
        seed.deserialize(TextDeserializer(value, self.borrow_from)).map_err(|error| {
            self.layout.aliases.failed = Some(self.next - 1);
            error.at_tag(self.record, index)
        })
    }
}
