//! The fields of a game's struct whose values the core derives.

use notation_core::__private::bridge::{Rules, warn};
use notation_core::__private::fields::{Cell, GameField, GameReader, TagReader, Work};
use notation_core::{Code, Diagnostic, MainLine, Record};
use serde::de::DeserializeSeed;

use super::cell::CellDeserializer;
use super::field::{Field, ValueSource};
use super::lines::Lines;
use super::list::Scratch;
use crate::error::SerdeResult;
use crate::fields::{Computed, derived_hint, unknown_derived};

/// A value that was worked out to see whether it is null, kept until its field's turn.
#[derive(Clone)]
enum Kept {
    Plain(Cell<'static>),
    Text(String),
    /// A value that borrows from the game. It cannot be kept, and is cheap to get again.
    Borrowed,
}

#[derive(Clone)]
pub(super) struct DerivedFields {
    reader: GameReader,
    /// For `$moves`, which must not make `moves` canonical.
    canonical: MainLine,
    /// By [`GameField`].
    values: Vec<Kept>,
    /// The fields that are tags, but are named like a derived value.
    lookalikes: Vec<&'static str>,
}

impl DerivedFields {
    /// `None` if no field has to do with derived values.
    pub fn new(fields: &[Field]) -> Option<Box<DerivedFields>> {
        let is_lookalike = |field: &&Field| field.origin.is_ok() && derived_hint(field.name).is_some();
        let lookalikes: Vec<_> = fields.iter().filter(is_lookalike).map(|field| field.name).collect();
        let is_derived = |field: &Field| matches!(field.origin, Err(Computed::Derived(_) | Computed::Unknown));
        if lookalikes.is_empty() && !fields.iter().any(is_derived) {
            return None;
        }
        let tags = tag_names(fields.iter().filter_map(derived_of).map(GameField::tags));
        Some(Box::new(DerivedFields {
            reader: GameReader::new(&tags),
            canonical: Work::CANONICAL.main_line(),
            values: vec![Kept::Borrowed; GameField::ALL.len()],
            lookalikes,
        }))
    }

    /// Works out each value, and leaves out the fields of those that are null.
    #[inline(never)]
    pub fn prepare(&mut self, fields: &mut [Field], lines: &mut Lines, record: &Record<'_>) -> Result<(), Diagnostic> {
        self.reader.tags.next_game();
        for field in fields {
            let derived = match field.source {
                ValueSource::Computed(Computed::Derived(derived)) => derived,
                ValueSource::Computed(Computed::Unknown) => {
                    let (message, hint) = unknown_derived(field.name);
                    return Err(record.error(Code::UnsupportedType, message).with_hint(hint));
                }
                // Only the first game warns: once is enough, and it is the same on any number of threads.
                ValueSource::Missing
                    if record.number() == 1 && field.group == 0 && self.lookalikes.contains(&field.name) =>
                {
                    let message = format!("the field `{}` stands for a tag, which this game does not have", field.name);
                    warn(record, None, Code::MissingTag, message, derived_hint(field.name));
                    continue;
                }
                _ => continue,
            };
            let canonical = &mut self.canonical;
            let cell = self.reader.value(derived, record, || match derived {
                GameField::Moves => canonical.read(record).map(|()| &*canonical),
                _ => lines.read(record),
            });
            let kept = &mut self.values[derived as usize];
            match cell? {
                Cell::Null => field.source = ValueSource::Missing,
                Cell::Bool(truth) => *kept = Kept::Plain(Cell::Bool(truth)),
                Cell::Int(number) => *kept = Kept::Plain(Cell::Int(number)),
                Cell::Seconds(clock) => *kept = Kept::Plain(Cell::Seconds(clock)),
                Cell::Date(date) => *kept = Kept::Plain(Cell::Date(date)),
                Cell::Text(text) => match kept {
                    Kept::Text(old) => text.clone_into(old),
                    _ => *kept = Kept::Text(text.into()),
                },
                _ => *kept = Kept::Borrowed,
            }
        }
        pass_on_warnings(&mut self.reader.tags, record);
        Ok(())
    }

    pub fn deserialize<'de, S: DeserializeSeed<'de>>(
        &mut self,
        derived: GameField,
        line: &MainLine,
        record: &Record<'_>,
        scratch: &mut Scratch,
        seed: S,
    ) -> SerdeResult<S::Value> {
        let line = if derived == GameField::Moves { &self.canonical } else { line };
        let cell = match &self.values[derived as usize] {
            Kept::Plain(cell) => *cell,
            Kept::Text(text) => Cell::Text(text),
            Kept::Borrowed => self.reader.value(derived, record, || Ok(line))?,
        };
        let rules = if let Cell::Fen(position, _) = cell { Some(Rules::of(position)) } else { None };
        seed.deserialize(CellDeserializer { cell, rules, scratch })
    }
}

fn derived_of(field: &Field) -> Option<GameField> {
    if let Err(Computed::Derived(derived)) = field.origin { Some(derived) } else { None }
}

/// The tags that some values are worked out from, each once.
pub(super) fn tag_names(lists: impl Iterator<Item = &'static [&'static str]>) -> Vec<&'static str> {
    let mut names: Vec<_> = lists.flatten().copied().collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Gives the game a warning for each value that counted as null.
#[inline]
pub(super) fn pass_on_warnings(tags: &mut TagReader, record: &Record<'_>) {
    while let Some((slot, found)) = tags.bad_values.pop() {
        warn(record, tags.index(record, slot), found.code(), found.message().into(), found.hint().map(Into::into));
    }
}
