//! Reads tags as the types of their columns.

use std::fmt::Display;

use notation_core::{Code, Date, Diagnostic, Outcome, Record, TagSelector, TimeControl, is_unknown};

use crate::text::clip;

/// The Result tag is not selected as the others are.
const RESULT_SLOT: usize = usize::MAX;

/// The tags of the current game, by slot, and what was wrong with those that were read.
#[derive(Clone)]
pub struct TagReader {
    selector: TagSelector,
    is_selected: bool,
    /// Values that became null, each with its slot.
    pub bad_values: Vec<(usize, Diagnostic)>,
    pub is_non_standard: bool,
}

impl TagReader {
    pub fn new(names: &[String]) -> TagReader {
        TagReader {
            selector: TagSelector::new(names),
            is_selected: false,
            bad_values: Vec::new(),
            is_non_standard: false,
        }
    }

    pub fn next_game(&mut self) {
        (self.is_selected, self.is_non_standard) = (false, false);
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
    fn written<'a>(&mut self, record: &'a Record<'_>, slot: usize) -> Option<&'a str> {
        Some(record.tag_at(self.index(record, slot)?)?.1)
    }

    /// The value, unless it is missing or unknown.
    #[inline]
    pub fn text<'a>(&mut self, record: &'a Record<'_>, slot: usize) -> Option<&'a str> {
        self.written(record, slot).filter(|text| !is_unknown(text))
    }

    /// For a name, the standard knows only `?` as unknown; `-` may be somebody's handle.
    #[inline]
    pub fn name<'a>(&mut self, record: &'a Record<'_>, slot: usize) -> Option<&'a str> {
        self.written(record, slot).filter(|&text| text == "-" || !is_unknown(text))
    }

    pub fn integer(&mut self, record: &Record<'_>, slot: usize) -> Option<i64> {
        let written = self.written(record, slot)?;
        written.parse().ok().or_else(|| {
            let text = self.text(record, slot)?.trim();
            let number = text.parse().map_err(|_| format!("`{}` is not a whole number", clip(text)));
            self.is_non_standard |= number.is_ok();
            self.or_warn(record, slot, number)
        })
    }

    pub fn date(&mut self, record: &Record<'_>, slot: usize) -> Option<Date> {
        let text = self.text(record, slot)?;
        let date = self.or_warn(record, slot, text.parse::<Date>())?;
        self.is_non_standard |= !matches!(text.as_bytes(), [_, _, _, _, b'.', _, _, b'.', _, _]);
        Some(date).filter(|date| *date != Date::UNKNOWN)
    }

    /// Here `-` is a value: the game had no clock.
    pub fn time_control(&mut self, record: &Record<'_>, slot: usize) -> Option<TimeControl> {
        let control = self.written(record, slot)?.parse();
        self.or_warn(record, slot, control)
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
    fn note_bad_value(&mut self, record: &Record<'_>, slot: usize, error: &dyn Display) {
        let Some(index) = self.selector.index(slot) else { return };
        if self.bad_values.iter().all(|(noted, _)| *noted != slot) {
            let name = record.tag_at(index).map_or("", |(name, _)| name);
            let message = format!("{name} counts as null, since {error}");
            self.bad_values.push((slot, record.tag_error(index, Code::BadValue, message)));
        }
    }
}
