//! In a variant that is not played, numbers and commas may be the only record of whose move is whose.

use super::Record;
use super::parse::parse;
use crate::chess::San;
use crate::syntax::{Parsed, Sink};
use crate::text::Span;

struct TurnSink<'a> {
    text: &'a str,
    /// The game's first number, and the plies from White's move with that number.
    first: Option<(u64, u64)>,
    /// The same for the lines around a variation.
    outer: Vec<Option<(u64, u64)>>,
    takes_turns: bool,
}

impl Sink for TurnSink<'_> {
    fn move_number(&mut self, span: Span) {
        let (digits, periods) = self.text[span.clone()].split_once('.').unwrap_or((&self.text[span], ""));
        let number = digits.parse::<u32>().map_or(0, u64::from);
        let (first, plies) = *self.first.get_or_insert((number, u64::from(!periods.is_empty())));
        self.takes_turns &= number == first + plies / 2;
    }

    fn san(&mut self, _: San, span: Span, _: usize) -> Parsed {
        self.takes_turns &= !self.text[span.end..].starts_with(',');
        self.first.get_or_insert((1, 0)).1 += 1;
        Ok(())
    }

    fn enter_variation(&mut self) {
        self.outer.push(self.first);
        self.first = self.first.map(|(number, plies)| (number, plies.saturating_sub(1)));
    }

    fn leave_variation(&mut self) {
        self.first = self.outer.pop().flatten();
    }
}

/// Whether the sides move in turn, one move each, so that numbering the moves anew loses nothing.
pub(super) fn takes_turns(record: &Record<'_>) -> bool {
    let mut sink = TurnSink { text: record.text, first: None, outer: Vec::new(), takes_turns: true };
    parse(record, &mut sink).is_ok() && sink.takes_turns
}
