//! Claims the cells that are tags.

use std::borrow::Cow;

use notation_core::__private::bridge::quoted;
use notation_core::{Date, Diagnostic, Outcome, Tags, Variant, is_unknown};

use super::computed::is_same_fen;
use super::spelling::{respelled, time_after_date};
use super::{Claim, Draft};
use crate::columns::ColumnType;
use crate::read::cell::Cell;
use crate::read::row::{Context, from_column, in_column};

/// The most values that a row may give for one tag.
const MOST_VALUES: usize = 100;

/// Two values for one of these leave in doubt which game the row is.
const ESSENTIAL: [&str; 6] = ["White", "Black", "Result", "Date", "Variant", "FEN"];

impl<'a> Draft<'a> {
    pub(super) fn claim_tag(&mut self, claim: Claim<'a>) -> Result<(), Diagnostic> {
        let (name, tag, text) = (&*claim.name, claim.meaning.tag.as_str(), claim.cell.text());
        // Beside a whole game, a `fen` is often its last position.
        if self.has_own_start && tag.eq_ignore_ascii_case("FEN") {
            self.to_prove.push(claim);
            return Ok(());
        }
        // A provisional rating keeps its mark.
        let is_provisional = matches!(tag, "WhiteElo" | "BlackElo")
            && text.ends_with(['?', 'P', 'E'])
            && notation_core::parse_rating(&text).is_ok_and(|rating| rating.is_some());
        let value = respelled(&text, if is_provisional { ColumnType::Text } else { claim.meaning.column_type })
            .unwrap_or_else(|reason| {
                self.context.warn(in_column(name, format_args!("{reason}; it is written as it stands")));
                Some(Cow::Borrowed(&text))
            });
        let Some(value) = value else { return Ok(()) };
        self.add_tag(name, tag, &value)?;
        let is_respelled_date = claim.meaning.column_type == ColumnType::Date && value != text;
        match is_respelled_date.then(|| time_after_date(&text)).flatten() {
            Some(time) => self.add_tag(name, &tag.replace("Date", "Time"), time),
            None => Ok(()),
        }
    }

    /// Takes an object, a list of pairs, or either as JSON in text.
    pub(super) fn claim_other_tags(&mut self, Claim { name, cell, .. }: Claim<'_>) -> Result<(), Diagnostic> {
        let parsed = cell.as_str().map(|text| {
            self.context.limits.check(0, text.bytes().filter(|byte| b",[{".contains(byte)).count())?;
            serde_json::from_str::<Cell<'_>>(text).map_err(|error| in_column(&name, error))
        });
        let parsed = parsed.transpose()?;
        let mut add = |tag: &str, value: &Cell<'_>| match value {
            Cell::Null => Ok(()),
            _ => self.add_tag(&name, tag, &value.text()).map_err(|error| from_column(&name, &error)),
        };
        let not_pairs = || in_column(&name, "it must be an object of tags and their values");
        match parsed.as_ref().unwrap_or(&cell) {
            Cell::Object(fields) => fields.iter().try_for_each(|(tag, value)| add(tag, value)),
            Cell::List(pairs) => pairs.iter().try_for_each(|pair| match pair {
                Cell::List(pair) if pair.len() == 2 => add(&pair[0].text(), &pair[1]),
                _ => Err(not_pairs()),
            }),
            Cell::Null => Ok(()),
            Cell::Text(_) => Err(not_pairs()),
        }
    }

    /// Sets a tag. If it has another value already, the new one is kept under a numbered name.
    pub fn add_tag(&mut self, column: &str, tag: &str, value: &str) -> Result<(), Diagnostic> {
        match self.tags.get(tag) {
            Some(own) if says_nothing(value) || is_same(tag, own, value) => Ok(()),
            Some(own) if !says_nothing(own) => {
                if ESSENTIAL.contains(&tag) {
                    let message = format!("{} is kept beside the {tag} {}, which counts", quoted(value), quoted(own));
                    self.context.warn(in_column(column, message));
                }
                self.keep(column, tag, value)
            }
            _ => self.tags.set(tag, value),
        }
    }

    /// Sets a tag unless the row has given it.
    pub fn add_default_tag(&mut self, tag: &str, value: &str) -> Result<(), Diagnostic> {
        if self.tags.get(tag).is_none_or(says_nothing) { self.tags.set(tag, value) } else { Ok(()) }
    }

    /// Keeps, as a tag, a value that has no other place in the game.
    pub fn keep(&mut self, column: &str, tag: &str, value: &str) -> Result<(), Diagnostic> {
        let tag = free_name(&self.tags, column, tag, self.context)?;
        self.tags.set(&tag, value)
    }

    pub(super) fn keep_claim(&mut self, claim: &Claim<'_>) -> Result<(), Diagnostic> {
        self.keep(&claim.name, &claim.meaning.tag, &claim.cell.text())
    }
}

/// The first of `Tag`, `Tag2`, `Tag3` that is free, noted for the summary. A FEN that is only kept must not start the game.
pub(super) fn free_name(tags: &Tags, column: &str, tag: &str, context: &mut Context) -> Result<String, Diagnostic> {
    let numbers = 1 + usize::from(tag.eq_ignore_ascii_case("FEN"))..=MOST_VALUES;
    let mut names = numbers.map(|number| if number == 1 { tag.into() } else { format!("{tag}{number}") });
    let free = names.find(|name| tags.get(name).is_none());
    let free = free.ok_or_else(|| in_column(column, format_args!("{tag} has more than {MOST_VALUES} values")))?;
    context.kept.entry(free.clone()).or_insert_with(|| column.into());
    Ok(free)
}

fn says_nothing(value: &str) -> bool {
    is_unknown(value) || value == "*"
}

fn is_same(tag: &str, one: &str, other: &str) -> bool {
    fn read_alike<T: std::str::FromStr + PartialEq>(one: &str, other: &str) -> bool {
        one.parse::<T>().is_ok_and(|one| other.parse().is_ok_and(|other: T| one == other))
    }
    one.trim() == other.trim()
        || match tag {
            "Result" => read_alike::<Outcome>(one, other),
            "Variant" => read_alike::<Variant>(one, other),
            "FEN" => is_same_fen(one, other) && other.len() <= one.len(),
            _ if tag.ends_with("Date") => read_alike::<Date>(one, other) && time_after_date(other).is_none(),
            _ => read_alike::<i64>(one, other),
        }
}
