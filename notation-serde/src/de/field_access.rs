//! Hands a game to a struct, field by field.

use std::marker::PhantomData;

use notation_core::__bridge::VariantScope;
use notation_core::Record;
use serde::de::value::{BorrowedStrDeserializer, StrDeserializer, UnitDeserializer};
use serde::de::{Deserialize, DeserializeSeed, MapAccess};

use super::computed::{Terminator, compute};
use super::lender::Lender;
use super::plan::{Plan, Source};
use super::text::Text;
use crate::failure::{Attempt, Failure};

pub(super) struct Fields<'a, 'r, L> {
    record: &'a Record<'r>,
    lender: L,
    plan: &'a mut Plan,
    /// The place of the next field to consider.
    next: usize,
    /// The source of the value that is due; `Nowhere` after an unknown tag.
    due: Source,
    is_fen_due: bool,
}

impl<'a, 'r, L> Fields<'a, 'r, L> {
    #[inline]
    pub fn new(record: &'a Record<'r>, lender: L, plan: &'a mut Plan) -> Self {
        Fields { record, lender, plan, next: 0, due: Source::Nowhere, is_fen_due: false }
    }

    #[inline(never)]
    fn value_of_no_tag<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Attempt<S::Value>
    where
        L: Lender<'de, 'r>,
    {
        let value = match self.due {
            Source::Computed(computed) => compute(computed, self.record, self.lender, self.plan, seed),
            Source::Terminator => seed.deserialize(Terminator(self.record.terminator())),
            Source::Tag(_) | Source::Nowhere => return seed.deserialize(UnitDeserializer::new()),
        };
        value.map_err(|failure| {
            self.plan.aliases.failed = Some(self.next - 1);
            failure.in_field(self.plan.fields[self.next - 1].name)
        })
    }

    /// `deny_unknown_fields` fires only if it is offered one. A struct that takes it is offered no more.
    #[cold]
    fn offer_unknown_tag<'de, K: DeserializeSeed<'de>>(&mut self, seed: K) -> Attempt<Option<K::Value>> {
        let Some((index, name)) = self.plan.unknown_tag(self.record) else { return Ok(None) };
        let key = seed.deserialize(StrDeserializer::<Failure>::new(name));
        let key = key.map_err(|failure| failure.at_tag(self.record, index))?;
        (self.plan.may_deny, self.due) = (false, Source::Nowhere);
        Ok(Some(key))
    }
}

/// Lets a `Position` read the FEN tag in the game's own variant.
#[cold]
fn start_variant(record: &Record<'_>, fen: &str) -> VariantScope {
    VariantScope::enter(fen, record.start_position().is_ok_and(|start| start.is_chess960()))
}

impl<'de, 'r, L: Lender<'de, 'r>> MapAccess<'de> for Fields<'_, 'r, L> {
    type Error = Failure;

    #[inline]
    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Attempt<Option<K::Value>> {
        while let Some(field) = self.plan.fields.get(self.next) {
            self.next += 1;
            if field.source != Source::Nowhere {
                (self.due, self.is_fen_due) = (field.source, field.is_fen);
                self.plan.aliases.last_offered = [self.next - 1, self.plan.aliases.last_offered[0]];
                return seed.deserialize(BorrowedStrDeserializer::new(field.name)).map(Some);
            }
        }
        if self.plan.may_deny { self.offer_unknown_tag(seed) } else { Ok(None) }
    }

    #[inline(always)]
    fn next_value<V: Deserialize<'de>>(&mut self) -> Attempt<V> {
        self.next_value_seed(PhantomData)
    }

    #[inline(always)]
    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Attempt<S::Value> {
        let Source::Tag(index) = self.due else { return self.value_of_no_tag(seed) };
        let (_, value) = self.record.tag_at(index).unwrap_or_default();
        let _variant = self.is_fen_due.then(|| start_variant(self.record, value));
        seed.deserialize(Text(value, self.lender)).map_err(|failure| {
            self.plan.aliases.failed = Some(self.next - 1);
            failure.at_tag(self.record, index)
        })
    }
}
