//! Turns names into columns, and adds up the tags and the work that they need.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use notation_core::search::OpeningBook;
use notation_core::{known_tags, same_name};

use super::catalog::MoveField;
use super::{BUILT_IN, BuiltIn, Column, Evaluator, Field, Kind, Needs};
use crate::text::nearest;

/// Every column of a command.
#[derive(Default)]
pub struct Plan {
    /// A tag's slot is its place here.
    pub(super) tags: Vec<String>,
    /// The tags that the output holds, which `other_tags` leaves out.
    pub(super) taken: Vec<String>,
    pub(super) condition_needs: Needs,
    /// The same, of only the conditions that play no moves.
    pub(super) parsed_condition_needs: Needs,
    pub(super) output_needs: Needs,
    pub(super) book: Option<Arc<OpeningBook>>,
    watched: Vec<Column>,
}

impl Plan {
    pub fn new(book: Option<Arc<OpeningBook>>) -> Plan {
        Plan { book, ..Plan::default() }
    }

    pub fn book(&self) -> Option<Arc<OpeningBook>> {
        self.book.clone()
    }

    /// A column that selects games.
    pub fn condition(&mut self, name: &str) -> Result<Column> {
        if same_name(name, "player") {
            bail!("`player` is no column: use --player NAME, or test white and black");
        }
        let column = self.resolve(name)?.of_games()?;
        self.condition_needs = self.condition_needs.and(column.main_line_needs());
        if !column.needs.covers(Needs::REPLAY) {
            self.parsed_condition_needs = self.parsed_condition_needs.and(column.needs);
        }
        Ok(column)
    }

    /// A column that is read from the selected games.
    pub fn output(&mut self, name: &str) -> Result<Column> {
        let column = self.resolve(name)?;
        self.output_needs = self.output_needs.and(column.main_line_needs());
        if column.field.is_tag() {
            self.taken.push(self.tags[column.slots[0]].clone());
        }
        Ok(column)
    }

    /// Has the selected games replayed, whatever their columns.
    pub fn replay_output(&mut self) {
        self.output_needs = self.output_needs.and(Needs::REPLAY);
    }

    /// Asks for a warning if no game has this column's tag.
    pub fn watch(&mut self, column: &Column) {
        if column.field == Field::Tag && self.watched_slots().all(|slot| slot != column.slots[0]) {
            self.watched.push(column.clone());
        }
    }

    pub fn watched_slots(&self) -> impl Iterator<Item = usize> {
        self.watched.iter().map(|column| column.slots[0])
    }

    /// A warning for each watched column that was not seen. `seen_names` are tags that games do have.
    pub fn missing(&self, seen_slots: &BTreeSet<usize>, seen_names: &BTreeSet<String>) -> Vec<String> {
        let unseen = self.watched.iter().filter(|column| !seen_slots.contains(&column.slots[0]));
        let warnings = unseen.map(|Column { name, slots, .. }| {
            let tag = &self.tags[slots[0]];
            let candidates = Plan::known_names().chain(seen_names.iter().map(String::as_str));
            match nearest(tag, candidates).filter(|(_, distance)| *distance > 0) {
                Some((other, _)) => format!("no game has `{name}`; the nearest name is `{other}`"),
                None => format!("no game has `{name}`"),
            }
        });
        warnings.collect()
    }

    /// The built-in columns and the usual tags.
    pub fn known_names<'a>() -> impl Iterator<Item = &'a str> {
        BUILT_IN.iter().map(|column| column.name).chain(known_tags().iter().copied()).map(|name| -> &'a str { name })
    }

    /// Whether `name` is one of those, or says that it is a tag's.
    pub fn is_known(name: &str) -> bool {
        name.starts_with("tag:") || Plan::known_names().any(|known| same_name(known, name))
    }

    pub fn evaluator(&self) -> Evaluator {
        Evaluator::new(self)
    }

    fn resolve(&mut self, name: &str) -> Result<Column> {
        let name = name.trim();
        let Some(known) = BuiltIn::find(name) else {
            let tag = name.strip_prefix("tag:").unwrap_or(name);
            if tag.is_empty() || tag.contains(|c: char| c.is_whitespace() || c.is_control() || "\"[],".contains(c)) {
                bail!("`{name}` is not the name of a column or a tag; `notation columns` lists them");
            }
            let slots = [self.slot(tag); 2];
            return Ok(Column { name: name.into(), field: Field::Tag, kind: Kind::Text, needs: Needs::TAGS, slots });
        };
        if matches!(known.field, Field::BookEco | Field::BookName) && self.book.is_none() {
            bail!("`{name}` needs an opening book: pass --openings PATH");
        }
        let tags = if known.field == Field::Move(MoveField::TimeSpent) { &["TimeControl", "Site"] } else { known.tags };
        let mut slots = [0; 2];
        for (slot, tag) in slots.iter_mut().zip(tags) {
            *slot = self.slot(tag);
        }
        Ok(Column { name: name.into(), field: known.field, kind: known.kind, needs: known.needs, slots })
    }

    /// Two spellings have a slot each, since a game with both tags gives each its own.
    fn slot(&mut self, tag: &str) -> usize {
        self.tags.iter().position(|other| other == tag).unwrap_or_else(|| {
            self.tags.push(tag.into());
            self.tags.len() - 1
        })
    }
}

impl Column {
    /// The book and `movetext` replay a game in their own ways.
    fn main_line_needs(&self) -> Needs {
        if matches!(self.field, Field::BookEco | Field::BookName | Field::Movetext) { Needs::TAGS } else { self.needs }
    }
}
