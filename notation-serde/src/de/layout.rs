//! What one struct wants of every game, worked out once.

use notation_core::__bridge::terminator_overrules;
use notation_core::{Diagnostic, MainLine, Record, TagSelector, same_name};

use super::aliases::Aliases;
use crate::failure::Failure;
use crate::fields::Computed;

/// Tells one struct from another. The fields alone do not, since equal lists may share an address.
#[derive(Clone, Copy)]
pub(super) struct Identity {
    pub visitor: &'static str,
    pub fields: &'static [&'static str],
}

impl PartialEq for Identity {
    #[inline]
    fn eq(&self, other: &Identity) -> bool {
        std::ptr::eq(self.visitor, other.visitor) && std::ptr::eq(self.fields, other.fields)
    }
}

/// Where a field's value is in the current game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Nowhere,
    Tag(usize),
    Terminator,
    Computed(Computed),
}

#[derive(Clone)]
pub(super) struct Field {
    pub name: &'static str,
    pub source: Source,
    /// Its place in the selector, or else what it is computed from.
    origin: Result<usize, Computed>,
    is_result: bool,
    pub is_fen: bool,
    /// The struct's own name for it, once it is known to have aliases.
    pub principal: Option<&'static str>,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub identity: Identity,
    pub fields: Vec<Field>,
    pub line: MainLine,
    pub scratch: String,
    /// Whether the struct may deny unknown fields. It shows that only when it is offered one.
    pub may_deny: bool,
    pub aliases: Aliases,
    selector: TagSelector,
    reads_line: bool,
}

impl Plan {
    #[cold]
    pub fn new(identity: Identity, replay: bool) -> Plan {
        let mut tag_names = Vec::new();
        let describe = |&name: &&'static str| {
            let origin = Computed::named(name).map_or(Ok(tag_names.len()), Err);
            tag_names.extend(origin.is_ok().then_some(name));
            Field {
                name,
                source: Source::Nowhere,
                origin,
                is_result: same_name(name, "result"),
                is_fen: same_name(name, "FEN"),
                principal: None,
            }
        };
        let fields: Vec<Field> = identity.fields.iter().map(describe).collect();
        let any = |test: fn(Computed) -> bool| fields.iter().any(|field| field.origin.is_err_and(test));
        let line = MainLine::new().annotations(any(Computed::needs_annotations)).replay(any(Computed::needs_replay));
        Plan {
            identity,
            line: line.canonical(replay),
            scratch: String::new(),
            may_deny: !any(|computed| computed == Computed::OtherTags),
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
            field.source = match field.origin.map(|place| self.selector.index(place)) {
                Ok(Some(index)) if field.is_result && is_overruled(record, index) => Source::Terminator,
                Ok(Some(index)) => Source::Tag(index),
                Ok(None) if field.is_result => Source::Terminator,
                Ok(None) => Source::Nowhere,
                Err(computed) => Source::Computed(computed),
            };
        }
        if self.aliases.matter {
            self.aliases.arrange(&mut self.fields, record);
        }
        if self.reads_line { self.line.read(record) } else { Ok(()) }
    }

    /// Whether the failure of a game has shown enough that another try may succeed.
    #[cold]
    pub fn learn_from(&mut self, failure: &Failure, record: &Record<'_>) -> bool {
        self.aliases.learn(&mut self.fields, failure.duplicate_field(), record)
    }

    /// Whether a field took the tag of this name, or a repeat of it.
    pub fn took(&self, record: &Record<'_>, tag: &str) -> bool {
        self.fields.iter().any(|field| match field.source {
            Source::Tag(index) => record.tag_at(index).is_some_and(|(name, _)| name.eq_ignore_ascii_case(tag)),
            Source::Terminator => tag.eq_ignore_ascii_case("Result"),
            _ => false,
        })
    }

    /// The first tag that is no name of any field.
    pub fn unknown_tag<'r>(&self, record: &Record<'r>) -> Option<(usize, &'r str)> {
        let mut names = record.tags().map(|(name, _)| name).enumerate();
        names.find(|(_, tag)| !self.fields.iter().any(|field| same_name(field.name, tag)))
    }
}

/// Whether the Result tag at `index` says nothing, and the end of the moves does.
#[inline]
fn is_overruled(record: &Record<'_>, index: usize) -> bool {
    let opens_with_digit = |(_, value): (&str, &str)| value.as_bytes().first().is_some_and(u8::is_ascii_digit);
    !record.tag_at(index).is_some_and(opens_with_digit) && terminator_overrules(record)
}
