//! Reads tags as typed values.

use std::fmt::Display;

use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::main_line::timing;
use crate::record::tree::warn_of_respelled;
use crate::record::{Record, TagSelector};
use crate::text::{is_unknown, quoted};
use crate::values::{Date, Outcome, TimeControl, parse_rating, player_name};

/// Stands in for a slot in the warning about the Result tag, which need not be selected.
const RESULT_SLOT: usize = usize::MAX;

/// The tags that fields are worked out from.
#[derive(Clone, Copy)]
pub(super) enum Known {
    Date,
    UtcDate,
    White,
    Black,
    WhiteElo,
    BlackElo,
    TimeControl,
}

const KNOWN_NAMES: [&str; 7] = ["Date", "UTCDate", "White", "Black", "WhiteElo", "BlackElo", "TimeControl"];

/// The tags of the current game, by slot, and what was wrong with the values that were read.
#[derive(Clone, Debug)]
pub struct TagReader {
    selector: TagSelector,
    is_selected: bool,
    known_slots: [usize; KNOWN_NAMES.len()],
    /// Values that became null, each with its slot.
    pub bad_values: Vec<(usize, Diagnostic)>,
}

impl TagReader {
    /// A tag's slot is its place in `names`.
    pub fn new(names: &[impl AsRef<str>]) -> TagReader {
        let slot = |known| names.iter().position(|name| name.as_ref() == known).unwrap_or(names.len());
        TagReader {
            selector: TagSelector::new(names),
            is_selected: false,
            known_slots: KNOWN_NAMES.map(slot),
            bad_values: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn slot(&self, tag: Known) -> usize {
        self.known_slots[tag as usize]
    }

    #[inline]
    pub fn next_game(&mut self) {
        self.is_selected = false;
        self.bad_values.clear();
    }

    #[inline]
    pub fn index(&mut self, record: &Record<'_>, slot: usize) -> Option<usize> {
        if !self.is_selected {
            self.selector.select(record);
            self.is_selected = true;
        }
        self.selector.index(slot)
    }

    #[inline]
    fn written<'a>(&mut self, record: &Record<'a>, slot: usize) -> Option<&'a str> {
        Some(record.tag_at(self.index(record, slot)?)?.1)
    }

    /// The value, unless it is missing or unknown.
    #[inline]
    pub fn text<'a>(&mut self, record: &Record<'a>, slot: usize) -> Option<&'a str> {
        self.written(record, slot).filter(|text| !is_unknown(text))
    }

    #[inline]
    pub fn name<'a>(&mut self, record: &Record<'a>, slot: usize) -> Option<&'a str> {
        player_name(self.written(record, slot)?)
    }

    /// White's name and Black's.
    pub(super) fn names<'a>(&mut self, record: &Record<'a>) -> [Option<&'a str>; 2] {
        [Known::White, Known::Black].map(|tag| self.name(record, self.slot(tag)))
    }

    /// White's rating and Black's.
    pub(super) fn ratings(&mut self, record: &Record<'_>) -> [Option<i64>; 2] {
        [Known::WhiteElo, Known::BlackElo].map(|tag| self.rating(record, self.slot(tag)))
    }

    #[inline]
    pub fn rating(&mut self, record: &Record<'_>, slot: usize) -> Option<i64> {
        let rating = parse_rating(self.written(record, slot)?);
        self.or_warn(record, slot, rating)?.map(i64::from)
    }

    /// Programs write 0 or -1 for a player with no id.
    pub fn id(&mut self, record: &Record<'_>, slot: usize) -> Option<i64> {
        self.integer(record, slot).filter(|&number| number > 0)
    }

    pub fn integer(&mut self, record: &Record<'_>, slot: usize) -> Option<i64> {
        let written = self.written(record, slot)?;
        written.parse().ok().or_else(|| {
            let text = self.text(record, slot)?.trim();
            let number = text.parse().map_err(|_| format!("{} is not a whole number", quoted(text)));
            self.or_warn(record, slot, number).inspect(|number| self.note_respelling(record, slot, number))
        })
    }

    pub fn date(&mut self, record: &Record<'_>, slot: usize) -> Option<Date> {
        let text = self.text(record, slot)?;
        let date = self.or_warn(record, slot, text.parse::<Date>())?;
        if !matches!(text.as_bytes(), [_, _, _, _, b'.', _, _, b'.', _, _]) {
            self.note_respelling(record, slot, &date);
        }
        Some(date).filter(|date| *date != Date::UNKNOWN)
    }

    /// Unlike in other tags, `-` is a value here: the game had no clock.
    pub(super) fn time_control(&mut self, record: &Record<'_>) -> Option<TimeControl> {
        let slot = self.slot(Known::TimeControl);
        let text = self.written(record, slot)?;
        self.or_warn(record, slot, timing::time_control(record, text))
    }

    /// The game's result. A Result tag such as `+/-` is passed over with a warning.
    pub fn outcome(&mut self, record: &Record<'_>) -> Outcome {
        let tag = record.tags().enumerate().rfind(|(_, (name, _))| name.eq_ignore_ascii_case("Result"));
        match tag.map(|(index, (_, value))| (index, value.parse())) {
            Some((_, Ok(outcome))) if outcome != Outcome::Unknown => return outcome,
            Some((index, Err(error))) if self.bad_values.iter().all(|(slot, _)| *slot != RESULT_SLOT) => {
                let message = format!("Result counts as `{}`, since {error}", record.outcome());
                self.bad_values.push((RESULT_SLOT, record.tag_error(index, Code::BadValue, message)));
            }
            _ => {}
        }
        record.outcome()
    }

    #[inline]
    fn or_warn<T>(&mut self, record: &Record<'_>, slot: usize, value: Result<T, impl Display>) -> Option<T> {
        value.map_err(|error| self.note_bad_value(record, slot, &error)).ok()
    }

    #[cold]
    fn note_respelling(&self, record: &Record<'_>, slot: usize, value: &dyn Display) {
        if let Some(index) = self.selector.index(slot) {
            warn_of_respelled(record, index, &value.to_string());
        }
    }

    #[cold]
    fn note_bad_value(&mut self, record: &Record<'_>, slot: usize, error: &dyn Display) {
        let Some(index) = self.selector.index(slot) else { return };
        if self.bad_values.iter().all(|(noted, _)| *noted != slot) {
            let name = record.tag_at(index).map_or("", |(name, _)| name);
            let message = format!("{name} counts as null, since {error}");
            self.bad_values.push((slot, record.tag_error(index, Code::BadValue, message)));
        }
    }
}
