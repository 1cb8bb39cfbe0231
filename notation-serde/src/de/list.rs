//! The computed fields that hold one item a ply.

use std::fmt::{Display, Write};
use std::marker::PhantomData;

use notation_core::__private::bridge::{Rules, VariantScope, is_san_visitor, packed_san};
use notation_core::__private::fields::GAP;
use notation_core::{Clock, Code, Eval, Position, San, Uci};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, SeqAccess, Visitor};
use serde::forward_to_deserialize_any;

use super::forward::usual_methods;
use crate::error::{SerdeError, SerdeResult};

/// Where values are printed.
#[derive(Clone, Default)]
pub(super) struct Scratch {
    pub text: String,
    pub bytes: Vec<u8>,
}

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

/// Fills the structs of a list whose items ask for one.
pub(super) trait Structs {
    /// Gives `visitor` the item that has `later_items` after it.
    fn visit<'de, V: Visitor<'de>>(
        &mut self,
        later_items: usize,
        names: &'static [&'static str],
        scratch: &mut Scratch,
        visitor: V,
    ) -> SerdeResult<V::Value>;
}

pub(super) struct List<'a, I, S> {
    items: I,
    scratch: &'a mut Scratch,
    structs: Option<&'a mut S>,
}

/// For a list that has no structs.
pub(super) enum NoStructs {}

impl Structs for NoStructs {
    fn visit<'de, V: Visitor<'de>>(&mut self, _: usize, _: &[&str], _: &mut Scratch, _: V) -> SerdeResult<V::Value> {
        match *self {}
    }
}

impl<'a, I> List<'a, I, NoStructs> {
    #[inline]
    pub fn new(items: I, scratch: &'a mut Scratch) -> Self {
        List { items, scratch, structs: None }
    }
}

impl<'a, I, S> List<'a, I, S> {
    #[inline]
    pub fn with_structs(items: I, scratch: &'a mut Scratch, structs: &'a mut S) -> Self {
        List { items, scratch, structs: Some(structs) }
    }
}

impl<'de, T: Item, I: ExactSizeIterator<Item = Option<T>>, R: Structs> Deserializer<'de> for List<'_, I, R> {
    type Error = SerdeError;

    usual_methods!(option newtype_struct ignored_any string);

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
        let scratch = &mut self.scratch.text;
        scratch.clear();
        for item in self.items {
            let item: &dyn Display = item.as_ref().map_or(&GAP, |item| item);
            write!(scratch, "{item} ").map_err(|error| SerdeError::new(Code::BadValue, error))?;
        }
        visitor.visit_str(scratch.trim_end())
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char bytes byte_buf unit unit_struct
        seq tuple tuple_struct map struct enum identifier
    }
}

/// serde's own impl for `&mut` would keep `next_element` from being inlined.
impl<'de, T: Item, I: ExactSizeIterator<Item = Option<T>>, R: Structs> SeqAccess<'de> for &mut List<'_, I, R> {
    type Error = SerdeError;

    #[inline(always)]
    fn next_element<V: Deserialize<'de>>(&mut self) -> SerdeResult<Option<V>> {
        self.next_element_seed(PhantomData)
    }

    #[inline(always)]
    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> SerdeResult<Option<S::Value>> {
        let Some(item) = self.items.next() else { return Ok(None) };
        let (later_items, structs) = (self.items.len(), self.structs.as_deref_mut());
        Ok(Some(seed.deserialize(Element { item, later_items, scratch: self.scratch, structs })?))
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.items.len())
    }
}

struct Element<'a, T, R> {
    item: Option<T>,
    later_items: usize,
    scratch: &'a mut Scratch,
    structs: Option<&'a mut R>,
}

impl<'a, T: Item, R> Element<'a, T, R> {
    fn text(self) -> SerdeResult<&'a str> {
        let item = self.item.ok_or_else(no_value)?;
        let scratch = &mut self.scratch.text;
        scratch.clear();
        write!(scratch, "{item}").map_err(|error| SerdeError::new(Code::BadValue, error))?;
        Ok(scratch)
    }
}

#[cold]
fn no_value() -> SerdeError {
    SerdeError::new(Code::BadValue, "it has no value; make the items `Option`s")
}

/// A whole number is given as one, so that an integer can take it.
#[inline]
pub(super) fn visit_number<'de, V: Visitor<'de>>(number: f64, visitor: V) -> SerdeResult<V::Value> {
    if number >= 0.0 && number as u64 as f64 == number {
        visitor.visit_u64(number as u64)
    } else {
        visitor.visit_f64(number)
    }
}

impl<'de, T: Item, R: Structs> Deserializer<'de> for Element<'_, T, R> {
    type Error = SerdeError;

    usual_methods!(newtype_struct ignored_any);

    /// A type that takes anything, such as a value of JSON, takes a gap too.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if self.item.is_none() {
            return visitor.visit_none().map_err(|_: SerdeError| no_value());
        }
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
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> SerdeResult<V::Value> {
        if self.item.is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    usual_methods!(enum: |this| this.text()?);

    #[inline]
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        match self.structs {
            Some(structs) => structs.visit(self.later_items, names, self.scratch, visitor),
            None => self.deserialize_any(visitor),
        }
    }

    usual_methods!(numbers: |this, visitor| match this.item.as_ref().and_then(Item::number) {
        Some(number) => visit_number(number, visitor),
        None => Err(SerdeError::new(Code::BadValue, format_args!("`{}` is not a number", this.text()?))),
    });

    forward_to_deserialize_any! { bool char string bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier }
}
