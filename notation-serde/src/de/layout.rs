//! Which tags and how much of the moves one struct needs, worked out once for all games.

use std::any::TypeId;
use std::mem;

use notation_core::__private::bridge::{begins_longer_tag, terminator_overrules};
use notation_core::__private::fields::Work;
use notation_core::{Code, Diagnostic, Record, TagSelector, same_name};

use super::aliases::Aliases;
use super::derived::DerivedFields;
use super::field::{Field, Group, Shape, ValueSource};
use super::lines::Lines;
use super::list::Scratch;
use crate::error::SerdeError;
use crate::fields::{Computed, is_own_tag, nested_name};

/// Tells one struct from another. The fields alone do not, since equal lists may share an address.
#[derive(Clone, Copy)]
pub(super) struct StructId {
    pub visitor: TypeId,
    pub fields: &'static [&'static str],
}

impl PartialEq for StructId {
    #[inline]
    fn eq(&self, other: &StructId) -> bool {
        self.visitor == other.visitor && std::ptr::eq(self.fields, other.fields)
    }
}

#[derive(Clone)]
pub(super) struct StructLayout {
    pub id: StructId,
    /// Those of the struct, and then those of each nested one.
    pub fields: Vec<Field>,
    pub groups: Vec<Group>,
    pub lines: Lines,
    pub derived: Option<Box<DerivedFields>>,
    pub scratch: Scratch,
    /// Whether a tag that has no field is still to be offered, which is the only way to trigger `deny_unknown_fields`.
    pub offers_unknown_tag: bool,
    /// False if a user's own call drives serde. Then a game cannot be read again, and every tag is offered.
    pub can_retry: bool,
    /// Whether more is now known of the struct, and the game is to be read again whatever came of it.
    pub must_retry: bool,
    pub aliases: Aliases,
    pub selector: TagSelector,
    /// The selector's names.
    pub tag_names: Vec<String>,
    reads_line: bool,
}

impl StructLayout {
    #[cold]
    pub fn new(id: StructId, replay: bool, can_retry: bool) -> StructLayout {
        let (mut fields, mut tag_names) = (Vec::<Field>::new(), Vec::new());
        fields.extend(id.fields.iter().map(|name| describe(name, 0, &[], &mut tag_names)));
        // `other_tags` goes last, since it is known only once every nested struct has taken its tags.
        fields.sort_by_key(|field| field.origin == Err(Computed::OtherTags));
        let computed = || fields.iter().filter_map(|field| field.origin.err());
        let work = computed().map(Computed::work).fold(if replay { Work::CANONICAL } else { Work::TAGS }, Work::and);
        StructLayout {
            id,
            groups: vec![Group { fields: 0..fields.len(), path: Vec::new() }],
            lines: Lines::new(work),
            derived: DerivedFields::new(&fields),
            scratch: Scratch::default(),
            offers_unknown_tag: !computed().any(|computed| computed == Computed::OtherTags),
            can_retry,
            must_retry: false,
            aliases: Aliases::default(),
            selector: TagSelector::new(&tag_names),
            tag_names,
            reads_line: replay || computed().any(|computed| computed == Computed::Moves),
            fields,
        }
    }

    pub fn add_group(&mut self, path: Vec<&'static str>, names: &[&'static str]) {
        let (group, first) = (self.groups.len(), self.fields.len());
        self.fields.extend(names.iter().map(|name| describe(name, group, &path, &mut self.tag_names)));
        self.groups.push(Group { fields: first..self.fields.len(), path });
    }

    /// Finds every field's source in a game, and does the work that they need.
    #[inline(always)]
    pub fn prepare(&mut self, record: &Record<'_>) -> Result<(), Diagnostic> {
        self.find_sources(0, record);
        self.lines.next_game();
        if let Some(derived) = &mut self.derived {
            derived.prepare(&mut self.fields, &mut self.lines, record)?;
        }
        if self.aliases.is_active {
            self.aliases.arrange(&mut self.fields, record);
        }
        if self.reads_line { self.lines.read(record).map(drop) } else { Ok(()) }
    }

    /// Finds the sources of the fields from `first` on.
    #[inline(always)]
    pub fn find_sources(&mut self, first: usize, record: &Record<'_>) {
        self.selector.select(record);
        let mut may_be_empty = false;
        for field in &mut self.fields[first..] {
            let slot = match field.origin {
                Ok(slot) => slot,
                Err(computed) => {
                    field.source = ValueSource::Computed(computed);
                    continue;
                }
            };
            field.source = match self.selector.index(slot) {
                Some(index) if field.is_result && is_overruled(record, index) => ValueSource::Terminator,
                Some(index) => ValueSource::Tag(index),
                None if field.is_result => ValueSource::Terminator,
                None if field.shape == Shape::Single => ValueSource::Missing,
                None if field.is_required || begins_longer_tag(&self.selector, slot) => {
                    may_be_empty = true;
                    ValueSource::Nested
                }
                None => ValueSource::Missing,
            };
        }
        if may_be_empty {
            self.drop_empty_structs(first);
        }
    }

    /// An error that only ends this try at the game.
    #[cold]
    pub fn read_again(&mut self) -> SerdeError {
        self.must_retry = true;
        SerdeError::new(Code::UnsupportedType, "the game must be read again, now that more is known of the struct")
    }

    /// Returns whether reading the game again may succeed, since the error may come from an alias or a nested struct.
    #[cold]
    pub fn note_error(&mut self, record: &Record<'_>) -> bool {
        if mem::take(&mut self.must_retry) {
            self.aliases.failed = None;
            return true;
        }
        self.can_retry && self.aliases.note_error(&mut self.fields, record)
    }

    /// Whether a field took the tag of this name, or a repeat of it.
    pub fn has_field_for(&self, record: &Record<'_>, tag: &str) -> bool {
        self.fields.iter().any(|field| match field.source {
            _ if matches!(field.shape, Shape::Struct(_)) => false,
            ValueSource::Tag(index) => record.tag_at(index).is_some_and(|(name, _)| name.eq_ignore_ascii_case(tag)),
            ValueSource::Terminator => tag.eq_ignore_ascii_case("Result"),
            _ => false,
        })
    }

    /// The first tag from index `start` on that is no name of any field.
    pub fn unknown_tag<'r>(&self, record: &Record<'r>, start: usize) -> Option<(usize, &'r str)> {
        let fields = || self.id.fields.iter().copied().chain(self.tag_names.iter().map(String::as_str));
        let mut names = record.tags().map(|(name, _)| name).enumerate().skip(start);
        names.find(|(_, tag)| !fields().any(|field| same_name(field, tag)))
    }
}

/// A field of the struct that `path` leads to. Its tag is added to `tag_names`.
fn describe(name: &'static str, group: usize, path: &[&str], tag_names: &mut Vec<String>) -> Field {
    let tag = nested_name(path, name);
    let origin = match Computed::named(name).filter(|_| path.is_empty()) {
        Some(computed) => Err(computed),
        None => Ok(tag_names.iter().position(|other| *other == tag).unwrap_or_else(|| {
            tag_names.push(tag.to_string());
            tag_names.len() - 1
        })),
    };
    let is_single = origin.is_err() || is_own_tag(path, name);
    Field {
        name,
        source: ValueSource::Missing,
        origin,
        is_result: same_name(&tag, "result"),
        is_fen: same_name(&tag, "FEN"),
        is_rating: same_name(&tag, "WhiteElo") || same_name(&tag, "BlackElo"),
        shape: if is_single { Shape::Single } else { Shape::Unknown },
        is_required: false,
        group,
        primary_name: None,
    }
}

/// Whether the Result tag at `index` is `*` or unknown, and the moves end in a real result.
#[inline]
fn is_overruled(record: &Record<'_>, index: usize) -> bool {
    let opens_with_digit = |(_, value): (&str, &str)| value.as_bytes().first().is_some_and(u8::is_ascii_digit);
    !record.tag_at(index).is_some_and(opens_with_digit) && terminator_overrules(record)
}
