//! Finds out which fields are nested structs, and gives those their tags.
//!
//! serde shows a field's type only once the field is given a value. Usually that is enough: `white` is given the tag
//! White, and asks for a struct. But a game may have WhiteElo and no White. The field is then tried with a [`Probe`],
//! once for all games, and the game is read again. A field that no other tag begins with is never tried.

use notation_core::__private::bridge::begins_longer_tag;
use notation_core::{Code, Record, TagSelector, is_unknown, tag_name};
use serde::de::{Deserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::field::{Shape, ValueSource};
use super::forward::usual_methods;
use super::layout::StructLayout;
use crate::error::{SerdeError, SerdeResult};
use crate::fields::{nested_name, takes_tags};

/// A type that holds itself could otherwise nest as deep as a tag's name is long.
const MAX_DEPTH: usize = 8;

impl StructLayout {
    /// The group of the struct in the field at `index`. A new one gets its tags in this game.
    #[inline]
    pub fn group_of(&mut self, index: usize, names: &[&'static str], record: &Record<'_>) -> SerdeResult<usize> {
        match self.fields[index].shape {
            Shape::Struct(group) => Ok(group),
            _ => self.nest(index, names, record),
        }
    }

    #[cold]
    fn nest(&mut self, index: usize, names: &[&'static str], record: &Record<'_>) -> SerdeResult<usize> {
        let path = [&self.groups[self.fields[index].group].path[..], &[self.fields[index].name]].concat();
        if path.len() > MAX_DEPTH {
            let message = format!("structs are nested more than {MAX_DEPTH} deep");
            return Err(SerdeError::new(Code::UnsupportedType, message));
        }
        if let Some(name) = names.iter().find(|name| name.starts_with('$')) {
            let message = format!("`{name}` belongs in the game's own struct: a nested one has only tags");
            return Err(SerdeError::new(Code::UnsupportedType, message));
        }
        let (group, first) = (self.groups.len(), self.fields.len());
        self.add_group(path, names);
        self.fields[index].shape = Shape::Struct(group);
        self.selector = TagSelector::new(&self.tag_names);
        self.find_sources(first, record);
        Ok(group)
    }

    /// Whether to probe a field whose own tag is missing or unknown.
    #[inline]
    pub fn needs_probe(&self, index: usize) -> bool {
        let field = &self.fields[index];
        field.shape == Shape::Unknown
            && self.can_retry
            && (field.is_required || field.origin.is_ok_and(|slot| begins_longer_tag(&self.selector, slot)))
    }

    /// Leaves out each field from `first` on that has no tag of its own, and no other to make a struct of.
    #[inline(never)]
    pub fn drop_empty_structs(&mut self, first: usize) {
        // A struct's fields come after it.
        for index in (first..self.fields.len()).rev() {
            let field = &self.fields[index];
            let is_kept = match field.shape {
                _ if field.source != ValueSource::Nested => true,
                Shape::Struct(group) if self.can_retry => {
                    let mut inner = self.fields[self.groups[group].fields.clone()].iter();
                    field.is_required || inner.any(|field| field.source != ValueSource::Missing)
                }
                _ => self.needs_probe(index),
            };
            if !is_kept {
                self.fields[index].source = ValueSource::Missing;
            }
        }
    }

    /// Whether any tag of a group has a value other than PGN's unknowns.
    pub fn has_known_tag(&self, group: usize, record: &Record<'_>) -> bool {
        self.groups[group].fields.clone().any(|index| match (self.fields[index].shape, self.fields[index].source) {
            (Shape::Struct(group), _) => self.has_known_tag(group, record),
            (_, ValueSource::Tag(tag)) => record.tag_at(tag).is_some_and(|(_, value)| !is_unknown(value)),
            (_, ValueSource::Nested) => !self.fields[index].is_required,
            _ => false,
        })
    }

    /// Marks every tag of a struct that is `None` as taken, aliases too. Otherwise `other_tags` would depend on
    /// whether an earlier game had revealed the aliases.
    pub fn take_aliases(&mut self, group: usize) {
        for field in &mut self.fields[self.groups[group].fields.clone()] {
            if let Some(tag) = field.origin.ok().and_then(|slot| self.selector.index(slot)) {
                field.source = ValueSource::Tag(tag);
            }
        }
    }

    /// Learns the shape of a field from `read`, which gives it the probe. The error has the game read again.
    #[cold]
    pub fn probe(&mut self, index: usize, record: &Record<'_>, read: impl FnOnce(Probe<'_>)) -> SerdeError {
        let mut names = None;
        read(Probe(&mut names));
        match names.map(|names| self.nest(index, names, record)) {
            Some(Err(error)) => return error,
            Some(Ok(_)) => {}
            None => self.fields[index].shape = Shape::Single,
        }
        self.read_again()
    }

    /// Notes that a field is required, and has the game read again. The field may be a nested struct whose own fields
    /// are all optional, and such a struct can be made even when the game has none of its tags.
    #[cold]
    pub fn note_missing_field(&mut self, group: usize, error: SerdeError, record: &Record<'_>) -> SerdeError {
        let Some(name) = error.missing_field() else { return error };
        let mut fields = self.fields[self.groups[group].fields.clone()].iter_mut();
        if let Some(field) = fields.find(|field| field.name == name && field.shape != Shape::Single) {
            self.must_retry |= self.can_retry && !std::mem::replace(&mut field.is_required, true);
        }
        match &self.groups[group].path[..] {
            [] => error,
            path => {
                let tag = nested_name(path, name);
                let error = record.error(Code::MissingTag, format_args!("the game has no tag {}", tag_name(&tag)));
                let path = path.join(".");
                error.with_hint(format_args!("if it may be missing, make the field `{path}.{name}` an Option")).into()
            }
        }
    }
}

/// Gives a type no value, but notes its fields if it asks for a struct.
pub(super) struct Probe<'a>(&'a mut Option<&'static [&'static str]>);

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = SerdeError;

    usual_methods!(option newtype_struct);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> SerdeResult<V::Value> {
        Err(SerdeError::new(Code::MissingTag, "the game has no such tag"))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> SerdeResult<V::Value> {
        *self.0 = takes_tags(name).then_some(fields);
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit unit_struct
        seq tuple tuple_struct map enum identifier ignored_any
    }
}
