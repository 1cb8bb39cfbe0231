//! What one struct wants of every game, worked out once.

use notation_core::{Diagnostic, MainLine, Record, TagSelector, is_unknown, same_name};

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
    /// The struct's own name for it, once it is known to have aliases.
    principal: Option<&'static str>,
}

#[derive(Clone)]
pub(super) struct Plan {
    pub identity: Identity,
    pub fields: Vec<Field>,
    pub line: MainLine,
    pub scratch: String,
    /// Whether the struct may deny unknown fields. It shows that only when it is offered one.
    pub may_deny: bool,
    /// The places of the last two fields that were offered, the later one first.
    pub last_offered: [usize; 2],
    selector: TagSelector,
    reads_line: bool,
    has_aliases: bool,
}

impl Plan {
    #[cold]
    pub fn new(identity: Identity, replay: bool) -> Plan {
        let mut tag_names = Vec::new();
        let describe = |&name: &&'static str| {
            let origin = Computed::named(name).map_or(Ok(tag_names.len()), Err);
            tag_names.extend(origin.is_ok().then_some(name));
            Field { name, source: Source::Nowhere, origin, is_result: same_name(name, "result"), principal: None }
        };
        let fields: Vec<Field> = identity.fields.iter().map(describe).collect();
        let any = |test: fn(Computed) -> bool| fields.iter().any(|field| field.origin.is_err_and(test));
        let line = MainLine::new().annotations(any(Computed::needs_annotations)).replay(any(Computed::needs_replay));
        Plan {
            identity,
            line: line.canonical(replay),
            scratch: String::new(),
            may_deny: !any(|computed| computed == Computed::OtherTags),
            last_offered: [0; 2],
            selector: TagSelector::new(tag_names),
            reads_line: replay || any(Computed::needs_main_line),
            has_aliases: false,
            fields,
        }
    }

    /// Finds every field's source in a game, and does the work that they need.
    #[inline]
    pub fn prepare(&mut self, record: &Record<'_>) -> Result<(), Diagnostic> {
        self.selector.select(record);
        for field in &mut self.fields {
            field.source = match field.origin.map(|place| self.selector.index(place)) {
                Ok(Some(index)) => Source::Tag(index),
                Ok(None) if field.is_result => Source::Terminator,
                Ok(None) => Source::Nowhere,
                Err(computed) => Source::Computed(computed),
            };
        }
        if self.has_aliases {
            self.choose_among_aliases(record);
        }
        if self.reads_line { self.line.read(record) } else { Ok(()) }
    }

    /// Leaves each field one source: a known value before an unknown, its own name before an alias.
    #[inline(never)]
    fn choose_among_aliases(&mut self, record: &Record<'_>) {
        let rank = |field: &Field| {
            let vagueness = match field.source {
                Source::Nowhere => 3,
                Source::Terminator => 1,
                Source::Tag(index) if record.tag_at(index).is_some_and(|(_, value)| is_unknown(value)) => 2,
                Source::Tag(_) | Source::Computed(_) => 0,
            };
            (vagueness, field.principal != Some(field.name))
        };
        for place in 0..self.fields.len() {
            let Some(principal) = self.fields[place].principal else { continue };
            let rivals = (0..self.fields.len()).filter(|&other| self.fields[other].principal == Some(principal));
            if rivals.min_by_key(|&other| rank(&self.fields[other])) != Some(place) {
                self.fields[place].source = Source::Nowhere;
            }
        }
    }

    /// Notes that the last two fields offered were one, and says whether that is news.
    /// serde lists a field's names side by side, so the two are neighbours among those offered.
    pub fn learn_aliases(&mut self, principal: &'static str) -> bool {
        let mut is_news = false;
        for place in self.last_offered {
            if let Some(field) = self.fields.get_mut(place) {
                is_news |= field.principal.replace(principal).is_none();
            }
        }
        self.has_aliases |= is_news;
        is_news
    }

    /// Whether a field took the tag of this name, or a repeat of it.
    pub fn took(&self, record: &Record<'_>, tag: &str) -> bool {
        self.fields.iter().any(|field| match field.source {
            Source::Tag(index) => record.tag_at(index).is_some_and(|(name, _)| name.eq_ignore_ascii_case(tag)),
            _ => false,
        })
    }

    /// The first tag that is no name of any field.
    pub fn unknown_tag<'r>(&self, record: &Record<'r>) -> Option<(usize, &'r str)> {
        let mut names = record.tags().map(|(name, _)| name).enumerate();
        names.find(|(_, tag)| !self.fields.iter().any(|field| same_name(field.name, tag)))
    }
}
