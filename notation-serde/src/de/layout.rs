//! Which tags and how much of the moves one struct needs, worked out once for all games.

use notation_core::__bridge::terminator_overrules;
use notation_core::{Diagnostic, MainLine, Record, TagSelector, same_name};

use super::aliases::Aliases;
use super::field::{Field, ValueSource};
use crate::error::SerdeError;
use crate::fields::Computed;

/// Tells one struct from another. The fields alone do not, since equal lists may share an address.
#[derive(Clone, Copy)]
pub(super) struct StructId {
    pub visitor: &'static str,
    pub fields: &'static [&'static str],
}

impl PartialEq for StructId {
    #[inline]
    fn eq(&self, other: &StructId) -> bool {
        std::ptr::eq(self.visitor, other.visitor) && std::ptr::eq(self.fields, other.fields)
    }
}

#[derive(Clone)]
pub(super) struct StructLayout {
    pub id: StructId,
    pub fields: Vec<Field>,
    pub line: MainLine,
    pub scratch: String,
    /// Whether a tag that has no field is still to be offered, which is the only way to trigger `deny_unknown_fields`.
    pub offers_unknown_tag: bool,
    /// Whether to go on offering such tags once the struct has ignored one.
    pub offers_every_tag: bool,
    pub aliases: Aliases,
    selector: TagSelector,
    reads_line: bool,
}

impl StructLayout {
    #[cold]
    pub fn new(id: StructId, replay: bool, offers_every_tag: bool) -> StructLayout {
        let mut tag_names = Vec::new();
        let describe = |&name: &&'static str| {
            let origin = Computed::named(name).map_or(Ok(tag_names.len()), Err);
            tag_names.extend(origin.is_ok().then_some(name));
            Field {
                name,
                source: ValueSource::Missing,
                origin,
                is_result: same_name(name, "result"),
                is_fen: same_name(name, "FEN"),
                primary_name: None,
            }
        };
        let fields: Vec<Field> = id.fields.iter().map(describe).collect();
        let any = |test: fn(Computed) -> bool| fields.iter().any(|field| field.origin.is_err_and(test));
        let line = MainLine::new().annotations(any(Computed::needs_annotations)).replay(any(Computed::needs_replay));
        StructLayout {
            id,
            line: line.canonical(replay),
            scratch: String::new(),
            offers_unknown_tag: !any(|computed| computed == Computed::OtherTags),
            offers_every_tag,
            aliases: Aliases::default(),
            selector: TagSelector::new(tag_names),
            reads_line: replay || any(Computed::needs_main_line),
            fields,
        }
    }

    /// Finds every field's source in a game, and does the work that they need.
    #[inline(always)]
    pub fn prepare(&mut self, record: &Record<'_>) -> Result<(), Diagnostic> {
        self.selector.select(record);
        for field in &mut self.fields {
            field.source = match field.origin.map(|index| self.selector.index(index)) {
                Ok(Some(index)) if field.is_result && is_overruled(record, index) => ValueSource::Terminator,
                Ok(Some(index)) => ValueSource::Tag(index),
                Ok(None) if field.is_result => ValueSource::Terminator,
                Ok(None) => ValueSource::Missing,
                Err(computed) => ValueSource::Computed(computed),
            };
        }
        if self.aliases.is_active {
            self.aliases.arrange(&mut self.fields, record);
        }
        if self.reads_line { self.line.read(record) } else { Ok(()) }
    }

    /// Returns whether the error may come from an alias, so that reading the game again may succeed.
    #[cold]
    pub fn note_error(&mut self, error: &SerdeError, record: &Record<'_>) -> bool {
        self.aliases.note_error(&mut self.fields, error.duplicate_field(), record)
    }

    /// Whether a field took the tag of this name, or a repeat of it.
    pub fn has_field_for(&self, record: &Record<'_>, tag: &str) -> bool {
        self.fields.iter().any(|field| match field.source {
            ValueSource::Tag(index) => record.tag_at(index).is_some_and(|(name, _)| name.eq_ignore_ascii_case(tag)),
            ValueSource::Terminator => tag.eq_ignore_ascii_case("Result"),
            _ => false,
        })
    }

    /// The first tag from index `start` on that is no name of any field.
    pub fn unknown_tag<'r>(&self, record: &Record<'r>, start: usize) -> Option<(usize, &'r str)> {
        let mut names = record.tags().map(|(name, _)| name).enumerate().skip(start);
        names.find(|(_, tag)| !self.fields.iter().any(|field| same_name(field.name, tag)))
    }
}

/// Whether the Result tag at `index` is `*` or unknown, and the moves end in a real result.
#[inline]
fn is_overruled(record: &Record<'_>, index: usize) -> bool {
    let opens_with_digit = |(_, value): (&str, &str)| value.as_bytes().first().is_some_and(u8::is_ascii_digit);
    !record.tag_at(index).is_some_and(opens_with_digit) && terminator_overrules(record)
}
