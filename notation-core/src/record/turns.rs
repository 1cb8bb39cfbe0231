//! In a variant that is not played, numbers and commas may be the only record of whose move is whose.

use super::Record;
use super::movetext::reparse;
use super::parse::parse;
use super::setup::unplayed_variant;
use crate::chess::{San, Variant};
use crate::code::Code;
use crate::syntax::{Fault, Parsed, Sink};
use crate::text::Span;
use crate::values::Outcome;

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

/// Parses a game into a tree with no board. A tree gives the moves to the sides in turn, so a game of an unknown
/// variant is an `unsupported-variant` fault if it does otherwise, or has a notation of its own.
pub(super) fn parse_unplayed(record: &Record<'_>, tree: &mut impl Sink) -> Result<Option<Outcome>, Fault> {
    let parsed = parse(record, tree);
    if Variant::from_tag(record.tag("Variant")).is_some() {
        return parsed;
    }
    let mut turns = TurnSink { text: record.decoded().text, first: None, outer: Vec::new(), takes_turns: true };
    reparse(record, &mut turns);
    if parsed.as_ref().map_or_else(|fault| fault.code == Code::UnexpectedText, |_| !turns.takes_turns) {
        return Err(unplayed_variant(record).hint("it has turns or a notation of its own, so it can only be copied"));
    }
    record.warnings.push(*unplayed_variant(record));
    parsed
}
